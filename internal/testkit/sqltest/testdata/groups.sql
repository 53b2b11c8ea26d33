-- GROUP BY, HAVING, grouping sets and the windows over them.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);

SELECT upper(crop) AS c, tonnes + id > 20, count(*) FROM farms GROUP BY c, id + tonnes;
--> c:string,((tonnes + id) > 20):boolean,count(1):bigint
--> RICE	false	1
--> RICE	true	1
--> WHEAT	NULL	1
--> WHEAT	false	1
--> WHEAT	false	1
SELECT crop, 7, count(DISTINCT tonnes) FILTER (WHERE id > 1) FROM farms GROUP BY 1, 2;
--> crop:string,7:int,count(DISTINCT tonnes) FILTER (WHERE (id > 1)):bigint
--> rice	7	2
--> wheat	7	1
SELECT crop, district IS NULL, sum(tonnes) + 1 FROM farms GROUP BY ALL;
--> crop:string,(district IS NULL):boolean,(sum(tonnes) + 1):bigint
--> rice	false	21
--> rice	true	6
--> wheat	false	21
SELECT transform(array(tonnes), x -> x + 1) AS next FROM farms GROUP BY transform(array(tonnes), y -> y + 1);
--> next:array<int>
--> [11]
--> [21]
--> [6]
--> [null]
SELECT crop FROM farms GROUP BY crop ORDER BY sum(tonnes) DESC;
--> crop:string (in order)
--> rice
--> wheat
SELECT sum(id) AS tonnes FROM farms GROUP BY tonnes HAVING tonnes > 6;
--> tonnes:bigint
--> 2
--> 6
SELECT sum(tonnes) AS tonnes FROM farms GROUP BY crop HAVING tonnes > 20 AND max(tonnes) = 20;
--> tonnes:bigint
--> 25
SELECT id % 2 AS id FROM farms GROUP BY id % 2 HAVING id = 1;
--> id:int
--> 1
SELECT count(*) FROM farms GROUP BY id % 2 HAVING id % 2 = 1;
--> count(1):bigint
--> 3
SELECT 3 AS n, (SELECT 2) AS s, max(id) FROM farms GROUP BY id % n, id % s;
--> n:int,s:int,max(id):int
--> 3	2	1
--> 3	2	2
--> 3	2	3
--> 3	2	4
--> 3	2	5
SELECT plot.crop, 'x' AS plot FROM (SELECT struct(crop) AS plot FROM farms) GROUP BY crop ORDER BY plot.crop;
--> crop:string,plot:string (in order)
--> rice	x
--> wheat	x
SELECT 1 FROM farms HAVING true;
--> 1:int
--> 1
SELECT id, count(*) FROM farms;
--> error MISSING_GROUP_BY
SELECT id FROM farms GROUP BY crop;
--> error MISSING_AGGREGATION
SELECT id FROM farms GROUP BY crop ORDER BY id;
--> error MISSING_AGGREGATION
SELECT crop FROM farms GROUP BY crop HAVING id > 1;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT crop FROM farms GROUP BY crop ORDER BY id;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT count(*) AS n FROM farms GROUP BY n;
--> error GROUP_BY_AGGREGATE
SELECT id + count(*) FROM farms GROUP BY ALL;
--> error UNRESOLVED_ALL_IN_GROUP_BY
SELECT max(count(*)) FROM farms;
--> error NESTED_AGGREGATE_FUNCTION
SELECT id FROM farms WHERE sum(id) > 1;
--> error INVALID_WHERE_CONDITION
SELECT id FROM farms ORDER BY sum(id);
--> error UNSUPPORTED_EXPR_FOR_OPERATOR

-- A key that a set leaves out is null, even if its column has no nulls, but aggregates still read it.
SELECT crop, id > 2, crop IS NULL, coalesce(crop, 'all'), count(crop), grouping(crop), grouping_id() FROM farms GROUP BY ROLLUP(crop, id > 2);
--> crop:string,(id > 2):boolean,(crop IS NULL):boolean,coalesce(crop, all):string,count(crop):bigint,grouping(crop):tinyint,grouping_id():bigint
--> NULL	NULL	true	all	5	1	3
--> rice	NULL	false	rice	2	0	1
--> rice	false	false	rice	1	0	0
--> rice	true	false	rice	1	0	0
--> wheat	NULL	false	wheat	3	0	1
--> wheat	false	false	wheat	1	0	0
--> wheat	true	false	wheat	2	0	0
SELECT district, crop, sum(tonnes) FROM farms GROUP BY CUBE(district, crop) HAVING grouping(crop) = 1 ORDER BY grouping(district), district;
--> district:string,crop:string,sum(tonnes):bigint (in order)
--> NULL	NULL	5
--> north	NULL	40
--> south	NULL	NULL
--> NULL	NULL	45
SELECT crop, count(*) FROM farms GROUP BY GROUPING SETS ((crop), (crop), ());
--> crop:string,count(1):bigint
--> NULL	5
--> rice	2
--> rice	2
--> wheat	3
--> wheat	3
SELECT 'x' AS k, count(*) FROM farms GROUP BY ROLLUP(1);
--> k:string,count(1):bigint
--> NULL	5
--> x	5
SELECT crop, district, grouping__id FROM farms GROUP BY crop, ROLLUP(district);
--> crop:string,district:string,grouping__id:bigint
--> rice	NULL	0
--> rice	NULL	1
--> rice	north	0
--> wheat	NULL	1
--> wheat	north	0
--> wheat	south	0
SELECT count(*) FROM farms WHERE false GROUP BY ROLLUP(crop);
--> count(1):bigint
SELECT grouping(id) FROM farms GROUP BY ROLLUP(crop);
--> error GROUPING_COLUMN_MISMATCH
SELECT grouping(crop) FROM farms GROUP BY crop;
--> error UNSUPPORTED_GROUPING_EXPRESSION

-- Windows come after the groups and HAVING.
SELECT crop, district, sum(sum(tonnes)) OVER (PARTITION BY crop), rank() OVER (ORDER BY sum(tonnes) DESC) FROM farms GROUP BY crop, district HAVING district IS NOT NULL;
--> crop:string,district:string,sum(sum(tonnes)) OVER (PARTITION BY crop ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):bigint,RANK() OVER (ORDER BY sum(tonnes) DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int
--> rice	north	20	1
--> wheat	north	20	1
--> wheat	south	20	3
SELECT crop, district, rank() OVER (PARTITION BY grouping(crop) + grouping(district) ORDER BY count(*), crop, district) AS place FROM farms GROUP BY ROLLUP(crop, district);
--> crop:string,district:string,place:int
--> NULL	NULL	1
--> rice	NULL	1
--> rice	NULL	1
--> rice	north	2
--> wheat	NULL	2
--> wheat	north	4
--> wheat	south	3
SELECT id, sum(tonnes) OVER near, lag(id) OVER (ORDER BY -id), sum(rank() OVER (ORDER BY crop)) OVER () FROM farms WINDOW near AS (ORDER BY id + 1 DESC RANGE BETWEEN 1 PRECEDING AND CURRENT ROW);
--> id:int,sum(tonnes) OVER (ORDER BY (id + 1) DESC NULLS LAST RANGE BETWEEN 1 PRECEDING AND CURRENT ROW):bigint,lag(id, 1, NULL) OVER (ORDER BY (- id) ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING):int,sum(RANK() OVER (ORDER BY crop ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):bigint
--> 1	30	2	11
--> 2	20	3	11
--> 3	5	4	11
--> 4	15	5	11
--> 5	10	NULL	11
SELECT id, count(*) OVER (ORDER BY DATE '2020-01-01' + id * 20 RANGE INTERVAL '1' MONTH PRECEDING) AS n, count(*) OVER (ORDER BY id * 1.5 RANGE 2 PRECEDING) FROM farms;
--> id:int,n:bigint,count(1) OVER (ORDER BY (id * 1.5) ASC NULLS FIRST RANGE BETWEEN (- 2) FOLLOWING AND CURRENT ROW):bigint
--> 1	1	1
--> 2	2	2
--> 3	2	2
--> 4	2	2
--> 5	2	2
SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM farms;
--> error DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON
SELECT sum(id) OVER (ORDER BY crop RANGE 1 PRECEDING) FROM farms;
--> error DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE
SELECT sum(id) OVER nowhere FROM farms;
--> error MISSING_WINDOW_SPECIFICATION
SELECT rank() FROM farms;
--> error WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE
SELECT id FROM farms WHERE rank() OVER (ORDER BY id) = 1;
--> error _LEGACY_ERROR_TEMP_1034

-- The settings that bring back older readings.
SET spark.sql.groupByOrdinal=false;
SELECT crop FROM farms GROUP BY 1;
--> error MISSING_AGGREGATION
SET spark.sql.groupByAliases=false;
SELECT crop AS c FROM farms GROUP BY c;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SET spark.sql.legacy.parser.havingWithoutGroupByAsWhere=true;
SELECT id FROM farms HAVING id > 4;
--> id:int
--> 5
