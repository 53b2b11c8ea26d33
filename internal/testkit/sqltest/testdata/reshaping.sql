-- Inline tables, generators, PIVOT and UNPIVOT.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);

VALUES (1, 'a', NULL), (2.5, NULL, array(1)), (3L, upper('c'), array(NULL));
--> col1:decimal(21,1),col2:string,col3:array<int>
--> 1.0	a	NULL
--> 2.5	NULL	[1]
--> 3.0	C	[null]
VALUES (1), (1.5F);
--> col1:float
--> 1.0
--> 1.5
VALUES (1 / 0);
--> error INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION
VALUES (1), ('a');
--> error INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE
VALUES (1, 2), (3);
--> error INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH
VALUES (rand());
--> error INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE
SELECT * FROM range(3), range(10, 0, -4) AS down(n);
--> id:bigint,n:bigint
--> 0	10
--> 0	2
--> 0	6
--> 1	10
--> 1	2
--> 1	6
--> 2	10
--> 2	2
--> 2	6
SELECT * FROM range(1, 2, 0);
--> error FAILED_FUNCTION_CALL
SELECT * FROM ranges(1);
--> error UNRESOLVABLE_TABLE_VALUED_FUNCTION

SELECT * FROM explode(map('a', 1, 'b', 2)), posexplode_outer(array()) AS none(i, x);
--> key:string,value:int,i:int,x:void
--> a	1	NULL	NULL
--> b	2	NULL	NULL
SELECT id, posexplode(array(crop, district)) AS (i, word), length(word) FROM farms WHERE id > 3 ORDER BY tonnes, i;
--> id:int,i:int,word:string,length(word):int (in order)
--> 4	0	rice	4
--> 4	1	NULL	NULL
--> 5	0	wheat	5
--> 5	1	north	5
SELECT explode(array(1, 2)) AS a, explode(array(a, 10)) AS b;
--> a:int,b:int
--> 1	1
--> 1	10
--> 2	10
--> 2	2
SELECT explode(array(id, id)) AS n, count(*) OVER () AS total FROM farms WHERE id < 3;
--> n:int,total:bigint
--> 1	4
--> 1	4
--> 2	4
--> 2	4
SELECT crop, explode(array(min(id), max(id))) FROM farms GROUP BY crop;
--> crop:string,col:int
--> rice	2
--> rice	4
--> wheat	1
--> wheat	5
SELECT id, e.n, m FROM farms LATERAL VIEW OUTER explode(filter(array(id), x -> x > 3)) e AS n LATERAL VIEW inline(array(struct(id * 2 AS m))) i WHERE id > 2;
--> id:int,n:int,m:int
--> 3	NULL	6
--> 4	4	8
--> 5	5	10
SELECT explode(array(1)) + 1;
--> error UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS
SELECT explode(map(1, 2)) AS only;
--> error UDTF_ALIAS_NUMBER_MISMATCH
SELECT id FROM farms WHERE explode(array(true));
--> error UNSUPPORTED_GENERATOR.OUTSIDE_SELECT
SELECT * FROM farms LATERAL VIEW abs(id) a;
--> error UNSUPPORTED_GENERATOR.NOT_GENERATOR

SELECT * FROM (SELECT district, crop, tonnes FROM farms) PIVOT (sum(tonnes) FOR crop IN ('wheat', 'rice' AS paddy, 'oats'));
--> district:string,wheat:bigint,paddy:bigint,oats:bigint
--> NULL	NULL	5	NULL
--> north	20	20	NULL
--> south	NULL	NULL	NULL
SELECT * FROM (SELECT district, crop, tonnes FROM farms) PIVOT (count(*) AS n, coalesce(max(tonnes), 0) FOR district IN ('south', NULL));
--> crop:string,south_n:bigint,south_coalesce(max(tonnes), 0):int,null_n:bigint,null_coalesce(max(tonnes), 0):int
--> rice	NULL	NULL	1	5
--> wheat	1	0	NULL	NULL
SELECT * FROM (SELECT district, crop, id FROM farms) PIVOT (count(*) AS n, max(district) FOR id IN (1, '2'));
--> crop:string,1_n:bigint,1_max(district):string,2_n:bigint,2_max(district):string
--> rice	0	NULL	1	north
--> wheat	1	north	0	NULL
SELECT * FROM (SELECT district, crop, tonnes FROM farms) PIVOT (avg(tonnes) FOR (district, crop) IN (('north', 'wheat'), ('north', 'rice') AS other));
--> {north, wheat}:double,other:double
--> 10.0	20.0
SELECT * FROM farms PIVOT (tonnes FOR crop IN ('wheat'));
--> error _LEGACY_ERROR_TEMP_1006
SELECT * FROM farms PIVOT (sum(tonnes) FOR crop IN (district));
--> error NON_LITERAL_PIVOT_VALUES
SELECT * FROM (SELECT id, tonnes, id * 0.5 AS half FROM farms) UNPIVOT (amount FOR measure IN (tonnes AS t, half));
--> id:int,measure:string,amount:decimal(12,1)
--> 1	half	0.5
--> 1	t	10.0
--> 2	half	1.0
--> 2	t	20.0
--> 3	half	1.5
--> 4	half	2.0
--> 4	t	5.0
--> 5	half	2.5
--> 5	t	10.0
SELECT * FROM (SELECT id, district, crop FROM farms WHERE id = 4) UNPIVOT INCLUDE NULLS (word FOR kind IN (district, crop));
--> id:int,kind:string,word:string
--> 4	crop	rice
--> 4	district	NULL
SELECT * FROM (SELECT * FROM farms WHERE id = 3) UNPIVOT INCLUDE NULLS ((n, word) FOR pair IN ((id, crop), (tonnes, district) AS second));
--> pair:string,n:int,word:string
--> id_crop	3	wheat
--> second	NULL	south
SELECT * FROM farms UNPIVOT (amount FOR measure IN (id, crop));
--> error UNPIVOT_VALUE_DATA_TYPE_MISMATCH
