-- The clauses and types with which scripts for other warehouses declare tables.
CREATE TABLE noted (a INT) USING parquet TBLPROPERTIES ('quality' = 'gold', created.by = 'me', 'version' 2);
INSERT INTO noted VALUES (1);
CREATE VIEW noted_view COMMENT 'all of it' TBLPROPERTIES ('quality' = 'gold') AS SELECT * FROM noted;
SELECT * FROM noted_view;
--> a:int
--> 1
CREATE TEMP VIEW fleeting TBLPROPERTIES ('a' = 'b') AS SELECT 1;
--> error _LEGACY_ERROR_TEMP_0035
CREATE TABLE reserved (a INT) USING parquet TBLPROPERTIES ('provider' = 'csv');
--> error UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY
CREATE TABLE twice (a INT) USING parquet TBLPROPERTIES ('a' = 'b') TBLPROPERTIES ('c' = 'd');
--> error DUPLICATE_CLAUSES
DROP VIEW noted_view;
DROP TABLE noted;
