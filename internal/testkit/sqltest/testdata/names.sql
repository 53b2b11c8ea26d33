-- What names mean, and what the columns of a result are called.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);
CREATE TEMPORARY VIEW plots AS SELECT 1 AS id, named_struct('w', 2, 'Depth', 3) AS size, array(named_struct('ph', 7)) AS tests, map('k', 1) AS tags;

SELECT ID, district, Farms.CROP, (tonnes), -tonnes, ID + Tonnes FROM farms WHERE id = 1;
--> ID:int,district:string,CROP:string,tonnes:int,(- tonnes):int,(ID + Tonnes):int
--> 1	north	wheat	10	-10	11
SELECT size.W, plots.size.depth, size.w + 1, size['w'], tests.ph, tests[0].ph, tags.k, tags['k'], tags.k + 1 FROM plots;
--> W:int,depth:int,(size.w + 1):int,size.w:int,ph:array<int>,tests[0].ph:int,k:int,tags[k]:int,(tags[k] + 1):int
--> 2	3	3	2	[7]	7	1	1	2
SELECT CAST(id AS STRING), CAST(size.w AS STRING), CAST(id + 1 AS BIGINT), TRY_CAST(id + 1 AS STRING), id::double, CAST(NULL AS ARRAY<INT>) FROM plots;
--> id:string,CAST(size.w AS STRING):string,CAST((id + 1) AS BIGINT):bigint,TRY_CAST((id + 1) AS STRING):string,id:double,NULL:array<int>
--> 1	2	2	2	1.0	NULL
SELECT 1L, 1.50, 1e3, 1.5F, 0.00000012, 'it', X'4A', DATE '2020-01-31', TIMESTAMP '2020-01-31 10:00:00.5', NULL, true, INTERVAL 2 DAYS, INTERVAL '1-2' YEAR TO MONTH;
--> 1:bigint,1.50:decimal(3,2),1000.0:double,1.5:float,1.2E-7:decimal(8,8),it:string,X'4A':binary,DATE '2020-01-31':date,TIMESTAMP '2020-01-31 10:00:00.5':timestamp,NULL:void,true:boolean,INTERVAL '2' DAY:interval day,INTERVAL '1-2' YEAR TO MONTH:interval year to month
--> 1	1.50	1000.0	1.5	0.00000012	it	J	2020-01-31	2020-01-31 10:00:00.5	NULL	true	2 00:00:00.000000000	1-2
SELECT (id, 1), struct(id, 1, size.w, id + 1 AS next), struct(*) IS NULL, transform(tests, (t, i) -> t.ph + i + id) FROM plots;
--> named_struct(id, id, col2, 1):struct<id:int,col2:int>,struct(id, 1, size.w, (id + 1) AS next):struct<id:int,col2:int,w:int,next:int>,(struct(id, size, tests, tags) IS NULL):boolean,transform(tests, lambdafunction(((namedlambdavariable().ph + namedlambdavariable()) + id), namedlambdavariable(), namedlambdavariable())):array<int>
--> {"id":1,"col2":1}	{"id":1,"col2":1,"w":2,"next":2}	false	[8]
SELECT id > 0.5, id >= 0.5, 1.5 < id, 1.5 >= id, negative(id) FROM plots;
--> (id > 0):boolean,(id >= 1):boolean,(1 < id):boolean,(1 >= id):boolean,negative(id):int
--> true	true	false	true	-1
SELECT IDENTIFIER('si' || 'ze').w FROM IDENTIFIER('plo' || 'ts');
--> size.w:int
--> 2
SELECT crop FROM farms a, farms b;
--> error AMBIGUOUS_REFERENCE
SELECT id FROM (SELECT id, id FROM plots);
--> id:int
--> 1
SELECT x FROM (SELECT id AS x, id AS x FROM plots);
--> error AMBIGUOUS_REFERENCE
SELECT farms.id FROM farms f;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT plots.id FROM (SELECT * FROM plots);
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT tones FROM farms;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT tonnes;
--> error UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
SELECT size.height FROM plots;
--> error FIELD_NOT_FOUND
SELECT id.part FROM plots;
--> error INVALID_EXTRACT_BASE_FIELD_TYPE
SELECT lenght(crop) FROM farms;
--> error UNRESOLVED_ROUTINE
SELECT :missing;
--> error UNBOUND_SQL_PARAMETER

-- Stars.
SELECT size.*, p.* EXCEPT (tests, tags) FROM plots p;
--> w:int,Depth:int,id:int,size:struct<w:int,Depth:int>
--> 2	3	1	{"w":2,"Depth":3}
SELECT * EXCEPT (size.w, plots.tests, TAGS) FROM plots;
--> id:int,size:struct<Depth:int>
--> 1	{"Depth":3}
SELECT * EXCEPT (id, id) FROM plots;
--> error EXCEPT_OVERLAPPING_COLUMNS
SELECT * EXCEPT (id.part) FROM plots;
--> error INVALID_EXTRACT_BASE_FIELD_TYPE
SELECT count(*), count(DISTINCT *), count(f.*, 1) FROM farms f;
--> count(1):bigint,count(DISTINCT id, District, crop, tonnes):bigint,count(id, District, crop, tonnes, 1):bigint
--> 5	3	3
SELECT other.* FROM plots;
--> error CANNOT_RESOLVE_STAR_EXPAND
SELECT id + * FROM plots;
--> error INVALID_USAGE_OF_STAR_OR_REGEX

-- An alias can be read by the items after it, unless the input has that name.
SELECT id + 1 AS a, a * 2 AS b, a + b, id * 10 AS id, id FROM plots;
--> a:int,b:int,(lateralAliasReference(a) + lateralAliasReference(b)):int,id:int,id:int
--> 2	4	6	10	1
SELECT r = again FROM (SELECT rand() AS r, r AS again FROM farms);
--> (r = again):boolean
--> true
--> true
--> true
--> true
--> true
SELECT crop, sum(tonnes) AS total, total / count(*) AS mean, mean + 1 FROM farms GROUP BY crop;
--> crop:string,total:bigint,mean:double,(lateralAliasReference(mean) + 1):double
--> rice	25	12.5	13.5
--> wheat	20	6.666666666666667	7.666666666666667
SELECT id, rank() OVER (ORDER BY id DESC) AS place, place + 1 AS next FROM farms;
--> id:int,place:int,next:int
--> 1	5	6
--> 2	4	5
--> 3	3	4
--> 4	2	3
--> 5	1	2
SELECT 1 AS a, 2 AS a, a;
--> error AMBIGUOUS_LATERAL_COLUMN_ALIAS
SELECT id AS a, sum(a) FROM farms GROUP BY id;
--> error UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC

-- A lambda's parameter hides a column, and an outer lambda's parameter.
SELECT 10 AS k, transform(array(1, 2), id -> transform(array(id * 2), id -> id + plots.id + k)) AS sums, transform(tests, 1) FROM plots;
--> k:int,sums:array<array<int>>,transform(tests, lambdafunction(1, namedlambdavariable())):array<int>
--> 10	[[13],[15]]	[1]

-- ORDER BY prefers the select list, and may read what that leaves out.
SELECT -id AS id FROM farms ORDER BY id;
--> id:int (in order)
--> -5
--> -4
--> -3
--> -2
--> -1
SELECT -id AS id FROM farms ORDER BY farms.id;
--> id:int (in order)
--> -1
--> -2
--> -3
--> -4
--> -5
SELECT id FROM farms ORDER BY tonnes DESC NULLS FIRST, district, 1 DESC;
--> id:int (in order)
--> 3
--> 2
--> 5
--> 1
--> 4
SELECT crop, tonnes FROM farms ORDER BY ALL DESC;
--> crop:string,tonnes:int (in order)
--> wheat	10
--> wheat	10
--> wheat	NULL
--> rice	20
--> rice	5
SELECT DISTINCT crop FROM farms f ORDER BY f.crop;
--> crop:string (in order)
--> rice
--> wheat
SELECT DISTINCT crop FROM farms ORDER BY id;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT id FROM farms ORDER BY 2;
--> error ORDER_BY_POS_OUT_OF_RANGE
SELECT id FROM plots ORDER BY tags;
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT id FROM farms DISTRIBUTE BY crop SORT BY tonnes;
--> id:int
--> 1
--> 2
--> 3
--> 4
--> 5
SELECT /*+ REPARTITION(2, crop), UNHEARD_OF */ id FROM farms ORDER BY id LIMIT 1 + 1 OFFSET 2;
--> id:int (in order)
--> 3
--> 4
SELECT id FROM farms LIMIT 1L;
--> error INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE
SELECT id FROM farms OFFSET -1;
--> error INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE
SELECT count(*) FROM farms TABLESAMPLE (100 PERCENT), farms TABLESAMPLE (2 ROWS);
--> count(1):bigint
--> 10
SELECT id FROM (SELECT * FROM range(0, 20, 1, 1)) TABLESAMPLE (30 PERCENT) REPEATABLE (7);
--> id:bigint
--> 0
--> 11
--> 13
--> 6
--> 8

-- WITH.
WITH farms AS (SELECT id + 1 AS id FROM farms), next(n) AS (SELECT max(id) FROM farms) SELECT * FROM next, (WITH next AS (SELECT 0) SELECT * FROM next);
--> n:int,0:int
--> 6	0
WITH draws AS (SELECT id, rand() AS r FROM range(0, 9, 1, 1)) SELECT count(*) FROM draws a JOIN draws b ON a.id = b.id AND a.r = b.r;
--> count(1):bigint
--> 9
WITH unused AS (SELECT nothing FROM farms) SELECT 1;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
WITH pair(a, b) AS (SELECT 1) SELECT * FROM pair;
--> error ASSIGNMENT_ARITY_MISMATCH
