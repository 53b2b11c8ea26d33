-- What is written to each format comes back, and partitions keep their values.
CREATE TEMPORARY VIEW everything AS SELECT * FROM VALUES
  (1Y, 2S, 3, 4L, 1.5F, 1e-9D, 12.50BD, 0.000000001234567890123456789012BD, true, 'a,"b"\\ é', DATE'1500-03-01', TIMESTAMP'2024-03-05 10:00:00.123', TIMESTAMP_NTZ'1066-10-14 09:00:00', INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1 02' DAY TO HOUR),
  (NULL, NULL, NULL, NULL, float('NaN'), double('-inf'), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE in_parquet USING parquet AS SELECT *, x'00ff' AS bytes, array(col3) AS a, map('k', named_struct('d', col11)) AS m FROM everything;
SELECT * EXCEPT (bytes), hex(bytes) FROM in_parquet;
--> col1:tinyint,col2:smallint,col3:int,col4:bigint,col5:float,col6:double,col7:decimal(4,2),col8:decimal(30,30),col9:boolean,col10:string,col11:date,col12:timestamp,col13:timestamp_ntz,col14:interval year to month,col15:interval day to hour,a:array<int>,m:map<string,struct<d:date>>,hex(bytes):string
--> 1	2	3	4	1.5	1.0E-9	12.50	0.000000001234567890123456789012	true	a,"b"\ é	1500-03-01	2024-03-05 10:00:00.123	1066-10-14 09:00:00	1-2	1 02:00:00.000000000	[3]	{"k":{"d":1500-03-01}}	00FF
--> NULL	NULL	NULL	NULL	NaN	-Infinity	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	[null]	{"k":{"d":null}}	00FF
CREATE TABLE in_json USING json OPTIONS (compression 'gzip') AS SELECT *, x'00ff' AS bytes, array(col3) AS a, map('k', named_struct('d', col11)) AS m FROM everything;
SELECT * EXCEPT (bytes), hex(bytes) FROM in_json;
--> col1:tinyint,col2:smallint,col3:int,col4:bigint,col5:float,col6:double,col7:decimal(4,2),col8:decimal(30,30),col9:boolean,col10:string,col11:date,col12:timestamp,col13:timestamp_ntz,col14:interval year to month,col15:interval day to hour,a:array<int>,m:map<string,struct<d:date>>,hex(bytes):string
--> 1	2	3	4	1.5	1.0E-9	12.50	0.000000001234567890123456789012	true	a,"b"\ é	1500-03-01	2024-03-05 10:00:00.123	1066-10-14 09:00:00	1-2	1 02:00:00.000000000	[3]	{"k":{"d":1500-03-01}}	00FF
--> NULL	NULL	NULL	NULL	NaN	-Infinity	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	[null]	{"k":{"d":null}}	00FF
CREATE TABLE in_csv USING csv OPTIONS (header true, sep ';', nullValue 'NA', dateFormat 'dd/MM/yyyy') AS SELECT * FROM everything;
INSERT INTO in_csv SELECT * FROM in_csv WHERE col1 = 1;
SELECT * FROM in_csv;
--> col1:tinyint,col2:smallint,col3:int,col4:bigint,col5:float,col6:double,col7:decimal(4,2),col8:decimal(30,30),col9:boolean,col10:string,col11:date,col12:timestamp,col13:timestamp_ntz,col14:interval year to month,col15:interval day to hour
--> 1	2	3	4	1.5	1.0E-9	12.50	0.000000001234567890123456789012	true	a,"b"\ é	1500-03-01	2024-03-05 10:00:00.123	1066-10-14 09:00:00	1-2	1 02:00:00.000000000
--> 1	2	3	4	1.5	1.0E-9	12.50	0.000000001234567890123456789012	true	a,"b"\ é	1500-03-01	2024-03-05 10:00:00.123	1066-10-14 09:00:00	1-2	1 02:00:00.000000000
--> NULL	NULL	NULL	NULL	NaN	-Infinity	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT count(*), count(col12) FROM in_csv;
--> count(1):bigint,count(col12):bigint
--> 3	2
CREATE TABLE in_text USING text AS SELECT * FROM VALUES ('a'), (NULL), (' b ') AS t(line);
SELECT concat('[', line, ']') FROM in_text;
--> concat([, line, ]):string
--> [ b ]
--> []
--> [a]
CREATE TABLE nothing USING parquet OPTIONS (compression 'none') AS SELECT * FROM everything WHERE false;
SELECT count(*), max(col7) FROM nothing;
--> count(1):bigint,max(col7):decimal(4,2)
--> 0	NULL
-- F49
CREATE TABLE odd USING parquet PARTITIONED BY (p, d) AS SELECT * FROM VALUES
  (1, 'a/b', DATE'2024-03-05'), (2, 'a=b', NULL), (3, '5%25', DATE'2024-03-05'), (4, ' a b ', DATE'2024-03-06'), (5, NULL, NULL), (6, '', NULL), (7, '007', NULL) AS t(n, p, d);
SELECT n, concat('[', p, ']'), d FROM odd;
--> n:int,concat([, p, ]):string,d:date
--> 1	[a/b]	2024-03-05
--> 2	[a=b]	NULL
--> 3	[5%25]	2024-03-05
--> 4	[ a b ]	2024-03-06
--> 5	NULL	NULL
--> 6	NULL	NULL
--> 7	[007]	NULL
SELECT n FROM odd WHERE p IS NULL OR length(p) = 3 AND d > '2024-01-01';
--> n:int
--> 1
--> 5
--> 6
INSERT INTO odd VALUES (8, 'a/b', DATE'2024-03-05');
INSERT OVERWRITE odd PARTITION (p = 'a=b', d) VALUES (9, DATE'2024-03-07');
INSERT OVERWRITE odd PARTITION (p = '007', d = NULL) SELECT 10 WHERE false;
SELECT * FROM odd WHERE n > 0;
--> n:int,p:string,d:date
--> 1	a/b	2024-03-05
--> 3	5%25	2024-03-05
--> 4	 a b 	2024-03-06
--> 5	NULL	NULL
--> 6	NULL	NULL
--> 8	a/b	2024-03-05
--> 9	a=b	2024-03-07
SET spark.sql.sources.partitionOverwriteMode=dynamic;
INSERT OVERWRITE odd VALUES (11, 'a/b', DATE'2024-03-05');
SELECT * FROM odd;
--> n:int,p:string,d:date
--> 11	a/b	2024-03-05
--> 3	5%25	2024-03-05
--> 4	 a b 	2024-03-06
--> 5	NULL	NULL
--> 6	NULL	NULL
--> 9	a=b	2024-03-07
SELECT count(*) FROM odd WHERE p = 'absent';
--> count(1):bigint
--> 0
-- More partitions than a task keeps files open for.
CREATE TABLE many USING csv PARTITIONED BY (p) AS SELECT id, concat('s', id % 3) AS s, id % 20 AS p FROM range(10000);
SELECT count(DISTINCT p), sum(id), count_if(id % 20 <> p OR s <> concat('s', id % 3)) FROM many;
--> count(DISTINCT p):bigint,sum(id):bigint,count_if(((NOT ((id % 20) = p)) OR (NOT (s = concat(s, (id % 3)))))):bigint
--> 20	49995000	0
CREATE TABLE nested USING csv AS SELECT array(1) AS a;
--> error UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
CREATE TABLE numbers USING text AS SELECT 1 AS a;
--> error UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE
DROP TABLE in_parquet;
DROP TABLE in_json;
DROP TABLE in_csv;
DROP TABLE in_text;
DROP TABLE nothing;
DROP TABLE odd;
DROP TABLE many;
