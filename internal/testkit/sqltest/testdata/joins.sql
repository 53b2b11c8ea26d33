-- Joins, set operations and subqueries.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);
CREATE TEMPORARY VIEW rain AS SELECT * FROM VALUES ('north', 700), ('north', 650), ('east', 300), (NULL, 1) AS r(district, mm);

-- F45: the two sides of a self-join stay apart.
SELECT a.id, b.id FROM farms a JOIN (SELECT * FROM farms WHERE tonnes > 5) b ON a.crop = b.crop AND a.id < b.id;
--> id:int,id:int
--> 1	5
--> 3	5
WITH big AS (SELECT * FROM farms WHERE tonnes > 5) SELECT a.id, b.id, b.tonnes - a.tonnes FROM big a LEFT JOIN big b ON a.id + 1 = b.id;
--> id:int,id:int,(tonnes - tonnes):int
--> 1	2	10
--> 2	NULL	NULL
--> 5	NULL	NULL
SELECT id FROM farms WHERE tonnes > (SELECT min(tonnes) FROM farms inside WHERE inside.crop = farms.crop);
--> id:int
--> 2

SELECT * FROM farms JOIN rain USING (DISTRICT);
--> District:string,id:int,crop:string,tonnes:int,mm:int
--> north	1	wheat	10	650
--> north	1	wheat	10	700
--> north	2	rice	20	650
--> north	2	rice	20	700
--> north	5	wheat	10	650
--> north	5	wheat	10	700
SELECT district, farms.district, rain.*, id FROM farms FULL JOIN rain USING (district);
--> district:string,district:string,district:string,mm:int,id:int
--> NULL	NULL	NULL	1	NULL
--> NULL	NULL	NULL	NULL	4
--> east	NULL	east	300	NULL
--> north	north	north	650	1
--> north	north	north	650	2
--> north	north	north	650	5
--> north	north	north	700	1
--> north	north	north	700	2
--> north	north	north	700	5
--> south	south	NULL	NULL	3
SELECT * FROM (SELECT id, district FROM farms) f NATURAL RIGHT JOIN rain WHERE f.district IS NULL;
--> district:string,id:int,mm:int
--> NULL	NULL	1
--> east	NULL	300
SELECT count(*) FROM farms NATURAL JOIN rain;
--> count(1):bigint
--> 20
SELECT * FROM farms ANTI JOIN rain USING (district);
--> District:string,id:int,crop:string,tonnes:int
--> NULL	4	rice	5
--> south	3	wheat	NULL
SELECT id FROM farms LEFT JOIN rain USING (district) WHERE id < 4 ORDER BY rain.district, id;
--> id:int (in order)
--> 3
--> 1
--> 1
--> 2
--> 2
SELECT * FROM (SELECT 1 AS k) a FULL JOIN (SELECT 2.5 AS k) b USING (k);
--> k:decimal(11,1)
--> 1.0
--> 2.5
SELECT /*+ BROADCAST(f) */ id, mm FROM farms f LEFT JOIN rain ON f.district = rain.district AND mm > 660;
--> id:int,mm:int
--> 1	700
--> 2	700
--> 3	NULL
--> 4	NULL
--> 5	700
SELECT * FROM farms JOIN rain USING (crop);
--> error UNRESOLVED_USING_COLUMN_FOR_JOIN
SELECT mm FROM farms SEMI JOIN rain USING (district);
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT * FROM farms JOIN rain ON mm;
--> error JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE
SELECT * FROM farms JOIN rain ON rand() < 0.5;
--> error INVALID_NON_DETERMINISTIC_EXPRESSIONS

-- Subqueries, wherever they may be.
SELECT id, (SELECT count(*) FROM rain r WHERE r.district = f.district), EXISTS (SELECT 1 FROM rain WHERE mm = tonnes * 70), district IN (SELECT district FROM rain) FROM farms f;
--> id:int,scalarsubquery(district):bigint,exists(tonnes):boolean,(district IN (listquery())):boolean
--> 1	2	true	true
--> 2	2	false	true
--> 3	0	false	false
--> 4	0	false	false
--> 5	2	true	true
SELECT id FROM farms WHERE (district, tonnes) IN (SELECT district, mm / 70 FROM rain);
--> id:int
--> 1
--> 5
SELECT id, mm FROM farms f FULL JOIN rain r ON f.district = r.district AND mm = (SELECT max(mm) FROM rain) AND id IN (SELECT 1);
--> id:int,mm:int
--> 1	700
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
--> NULL	1
--> NULL	300
--> NULL	650
SELECT id, mm FROM farms f LEFT JOIN rain r ON id = 1 AND EXISTS (SELECT 1 FROM farms g WHERE g.tonnes * 70 = r.mm);
--> id:int,mm:int
--> 1	700
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT id FROM farms LEFT JOIN rain ON id + mm IN (SELECT 1);
--> error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
SELECT crop, sum(CASE WHEN district IN (SELECT district FROM rain) THEN 1 ELSE 0 END) AS wet FROM farms GROUP BY crop;
--> crop:string,wet:bigint
--> rice	1
--> wheat	2
SELECT crop FROM farms GROUP BY crop HAVING sum(tonnes) > (SELECT avg(tonnes) * 2 FROM farms);
--> crop:string
--> rice
SELECT crop FROM farms GROUP BY crop HAVING EXISTS (SELECT 1 FROM rain WHERE mm = max(tonnes) * 70);
--> crop:string
--> wheat
SELECT id FROM farms ORDER BY abs(id - (SELECT avg(id) FROM farms)), id;
--> id:int (in order)
--> 3
--> 2
--> 4
--> 1
--> 5
SELECT (SELECT district, mm FROM rain);
--> error INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN
SELECT 1 IN (SELECT district, mm FROM rain);
--> error DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH
SELECT (SELECT (SELECT id)) FROM farms;
--> error UNRESOLVED_COLUMN.WITHOUT_SUGGESTION

-- Lateral joins.
SELECT id, wettest, twice FROM farms f, LATERAL (SELECT max(mm) AS wettest FROM rain r WHERE r.district = f.district), LATERAL (SELECT wettest * 2 AS twice);
--> id:int,wettest:int,twice:int
--> 1	700	1400
--> 2	700	1400
--> 3	NULL	NULL
--> 4	NULL	NULL
--> 5	700	1400
SELECT id, copy.* FROM farms f LEFT JOIN LATERAL (SELECT f.crop, tonnes) copy ON id > 3;
--> id:int,crop:string,tonnes:int
--> 1	NULL	NULL
--> 2	NULL	NULL
--> 3	NULL	NULL
--> 4	rice	5
--> 5	wheat	10
SELECT * FROM (SELECT id FROM farms) f, LATERAL (SELECT id + 1);
--> id:int,(outer(f.id) + 1):int
--> 1	2
--> 2	3
--> 3	4
--> 4	5
--> 5	6
SELECT id FROM farms, LATERAL (SELECT rand());
--> error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_DETERMINISTIC_LATERAL_SUBQUERIES
SELECT id, n FROM farms JOIN LATERAL explode(array(1, id)) AS e(n) ON n > 3;
--> id:int,n:int
--> 4	4
--> 5	5
SELECT id, n FROM farms LEFT JOIN LATERAL explode(array(1, id)) AS e(n) ON n > 3;
--> id:int,n:int
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> 4	4
--> 5	5

-- Set operations.
SELECT district FROM farms UNION SELECT district FROM rain;
--> district:string
--> NULL
--> east
--> north
--> south
SELECT id, tonnes FROM farms WHERE id = 1 UNION ALL SELECT 2.5, NULL UNION ALL SELECT 3L, 1e0 ORDER BY id DESC;
--> id:decimal(21,1),tonnes:double (in order)
--> 3.0	1.0
--> 2.5	NULL
--> 1.0	10.0
SELECT district FROM farms INTERSECT SELECT district FROM rain;
--> district:string
--> NULL
--> north
SELECT district FROM farms INTERSECT ALL SELECT district FROM rain;
--> district:string
--> NULL
--> north
--> north
SELECT district FROM farms EXCEPT SELECT district FROM rain;
--> district:string
--> south
SELECT district FROM farms EXCEPT ALL SELECT district FROM rain EXCEPT ALL SELECT 'south';
--> district:string
--> north
SELECT id FROM farms UNION SELECT district, mm FROM rain;
--> error NUM_COLUMNS_MISMATCH
SELECT id FROM farms UNION SELECT true;
--> error INCOMPATIBLE_COLUMN_TYPE
SELECT map(1, 2) UNION SELECT map(1, 2);
--> error UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE
