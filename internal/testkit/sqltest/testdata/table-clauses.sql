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
CREATE TABLE sized (id INT COMMENT 'the key', v VARCHAR(3), p VARCHAR(2) COMMENT 'a part') USING parquet PARTITIONED BY (p);
INSERT INTO sized VALUES (1, 'ab', 'x'), (2, 'éé     ', 'x'), (3, NULL, 'y'), (4, '', 'y');
INSERT INTO sized PARTITION (p = 'zz') (V, id) VALUES (123, 5);
INSERT INTO sized VALUES (6, 'abcd', 'x');
--> error EXCEED_LIMIT_LENGTH
INSERT INTO sized VALUES (6, 1234, 'x');
--> error EXCEED_LIMIT_LENGTH
INSERT OVERWRITE sized PARTITION (p = 'xyz') VALUES (7, 'a');
--> error EXCEED_LIMIT_LENGTH
SELECT id, concat(v, '|') AS v, v = 'ab ' AS padded, typeof(v) AS t, p FROM sized;
--> id:int,v:string,padded:boolean,t:string,p:string
--> 1	ab|	false	string	x
--> 2	éé |	false	string	x
--> 3	NULL	NULL	string	y
--> 4	|	false	string	y
--> 5	123|	false	string	zz
DESCRIBE sized;
--> col_name:string,data_type:string,comment:string
--> # Partition Information	                    	                    
--> # col_name          	data_type           	comment             
--> id                  	int                 	the key             
--> p                   	varchar(2)          	a part              
--> p                   	varchar(2)          	a part              
--> v                   	varchar(3)          	                    
DROP TABLE sized;
CREATE VIEW commented (a COMMENT 'first', b) AS SELECT 1, 2;
DESCRIBE commented;
--> col_name:string,data_type:string,comment:string
--> a                   	int                 	first               
--> b                   	int                 	                    
DROP VIEW commented;
