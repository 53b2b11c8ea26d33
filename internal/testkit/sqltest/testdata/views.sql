-- A view keeps the columns that it was made with, and finds them by name when what it reads is replaced.
CREATE TEMP VIEW crops AS SELECT 'rice' AS crop, 30L AS tonnes, 20L AS hectares;
CREATE TEMP VIEW whole AS SELECT * FROM crops;
CREATE TEMP VIEW short (c, t, h) AS SELECT * FROM crops;
CREATE TEMP VIEW twice (c1, t1, h1, c2, t2, h2) AS SELECT * FROM crops, (SELECT 'oats' AS crop, 1L AS tonnes, 2L AS hectares);
CREATE OR REPLACE TEMP VIEW crops AS SELECT 5L AS hectares, 7L AS TONNES, 'jute' AS crop;
SELECT * FROM whole;
--> crop:string,tonnes:bigint,hectares:bigint
--> jute	7	5
SELECT * FROM short;
--> c:string,t:bigint,h:bigint
--> jute	7	5
SELECT * FROM twice;
--> c1:string,t1:bigint,h1:bigint,c2:string,t2:bigint,h2:bigint
--> jute	7	5	oats	1	2
CREATE OR REPLACE TEMP VIEW crops AS SELECT 2024 AS year, 'jute' AS crop, 7L AS tonnes, 5L AS hectares;
SELECT * FROM whole;
--> crop:string,tonnes:bigint,hectares:bigint
--> jute	7	5
SELECT * FROM short;
--> c:string,t:bigint,h:bigint
--> jute	7	5
CREATE OR REPLACE TEMP VIEW crops AS SELECT 'jute' AS crop, 7L AS tonnes, 5L AS acres;
SELECT * FROM whole;
--> error INCOMPATIBLE_VIEW_SCHEMA_CHANGE
SELECT * FROM short;
--> error INCOMPATIBLE_VIEW_SCHEMA_CHANGE
CREATE OR REPLACE TEMP VIEW crops AS SELECT 'jute' AS crop, 7L AS tonnes, 5L AS hectares;
CREATE TEMP VIEW drawn AS SELECT rand(), randn(), uuid(), randstr(2), uniform(1, 2), shuffle(array(1)), now(), transform(array(1), x -> x), (SELECT 1) FROM crops;
SELECT count(*) FROM drawn;
--> count(1):bigint
--> 1

-- It keeps their types too. A temporary view only widens a value.
CREATE OR REPLACE TEMP VIEW crops AS SELECT 1 AS crop, 7 AS tonnes, NULL AS hectares;
SELECT * FROM whole;
--> crop:string,tonnes:bigint,hectares:bigint
--> 1	7	NULL
CREATE OR REPLACE TEMP VIEW crops AS SELECT 'jute' AS crop, 7.5 AS tonnes, 5L AS hectares;
SELECT * FROM whole;
--> error CANNOT_UP_CAST_DATATYPE
CREATE OR REPLACE TEMP VIEW crops AS SELECT 'jute' AS crop, '7' AS tonnes, 5L AS hectares;
SELECT * FROM whole;
--> error CANNOT_UP_CAST_DATATYPE
CREATE VIEW stored_crops AS SELECT 30L AS tonnes;
CREATE VIEW stored_whole AS SELECT * FROM stored_crops;
CREATE OR REPLACE VIEW stored_crops AS SELECT 7.5 AS tonnes;
SELECT * FROM stored_whole;
--> tonnes:bigint
--> 7
CREATE OR REPLACE VIEW stored_crops AS SELECT array(1) AS tonnes;
SELECT * FROM stored_whole;
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
DROP VIEW stored_whole;
DROP VIEW stored_crops;
