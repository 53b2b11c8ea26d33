-- F40: NOT IN is true only if no row equals the value, and none could.
CREATE TEMP VIEW l AS SELECT * FROM VALUES (1, 1), (2, 1), (2, 2), (3, NULL), (NULL, 2), (NULL, 3), (NULL, NULL), (5, 5) AS t(a, b);
CREATE TEMP VIEW r AS SELECT * FROM VALUES (1, 1), (3, 1), (NULL, 2), (4, NULL) AS t(c, d);
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r);
--> a:int,b:int
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE c IS NOT NULL);
--> a:int,b:int
--> 2	1
--> 2	2
--> 5	5
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE c > 100);
--> a:int,b:int
--> 1	1
--> 2	1
--> 2	2
--> 3	NULL
--> 5	5
--> NULL	2
--> NULL	3
--> NULL	NULL
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE false);
--> a:int,b:int
--> 1	1
--> 2	1
--> 2	2
--> 3	NULL
--> 5	5
--> NULL	2
--> NULL	3
--> NULL	NULL
SELECT * FROM l WHERE a IN (SELECT c FROM r);
--> a:int,b:int
--> 1	1
--> 3	NULL
SELECT * FROM l WHERE NOT (a IN (SELECT c FROM r) AND b = 1);
--> a:int,b:int
--> 2	2
--> 5	5
--> NULL	2
--> NULL	3
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r) OR b = 5;
--> a:int,b:int
--> 5	5
SELECT * FROM l WHERE a + 1 NOT IN (SELECT c * 2 FROM r WHERE d = 1);
--> a:int,b:int
--> 2	1
--> 2	2
--> 3	NULL
SELECT * FROM l WHERE 7 NOT IN (SELECT d FROM r);
--> a:int,b:int
-- Each outer row has its own set, which may be empty or hold a null.
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE d = b);
--> a:int,b:int
--> 2	1
--> 3	NULL
--> 5	5
--> NULL	3
--> NULL	NULL
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE d < b);
--> a:int,b:int
--> 1	1
--> 2	1
--> 2	2
--> 3	NULL
--> NULL	NULL
SELECT * FROM l WHERE a NOT IN (SELECT max(c) FROM r WHERE d = b);
--> a:int,b:int
--> 1	1
--> 2	1
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE d = b UNION SELECT d FROM r WHERE c = b);
--> a:int,b:int
--> 2	1
--> 3	NULL
--> 5	5
--> NULL	NULL
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE d NOT IN (SELECT b FROM l WHERE b > 1));
--> a:int,b:int
--> 2	1
--> 2	2
--> 5	5
-- Of several columns, one that differs settles it.
SELECT * FROM l WHERE (a, b) NOT IN (SELECT c, d FROM r);
--> a:int,b:int
--> 2	1
--> 5	5
SELECT * FROM l WHERE (a, b) NOT IN (SELECT c, d FROM r WHERE c > 100);
--> a:int,b:int
--> 1	1
--> 2	1
--> 2	2
--> 3	NULL
--> 5	5
--> NULL	2
--> NULL	3
--> NULL	NULL
SELECT * FROM l WHERE (a, b) NOT IN (SELECT c, d FROM r WHERE c IS NOT NULL AND d IS NOT NULL);
--> a:int,b:int
--> 2	1
--> 2	2
--> 5	5
--> NULL	2
--> NULL	3
SELECT * FROM l WHERE (a, b) NOT IN (SELECT c, d FROM r WHERE c >= a);
--> a:int,b:int
--> 2	1
--> 2	2
--> 5	5
--> NULL	2
--> NULL	3
--> NULL	NULL
SELECT * FROM l WHERE (a, b) IN (SELECT c, d FROM r);
--> a:int,b:int
--> 1	1
-- As a value, an IN or a NOT IN that a null leaves undecided is false.
SELECT a, a IN (SELECT c FROM r) AS x, a NOT IN (SELECT c FROM r) AS y, (a IN (SELECT c FROM r)) IS NULL AS z FROM l;
--> a:int,x:boolean,y:boolean,z:boolean
--> 1	true	false	false
--> 2	false	false	false
--> 2	false	false	false
--> 3	true	false	false
--> 5	false	false	false
--> NULL	false	false	false
--> NULL	false	false	false
--> NULL	false	false	false
SELECT a, b, (a, b) IN (SELECT c, d FROM r) AS x, (a, b) NOT IN (SELECT c, d FROM r) AS y FROM l;
--> a:int,b:int,x:boolean,y:boolean
--> 1	1	true	false
--> 2	1	false	true
--> 2	2	false	false
--> 3	NULL	false	false
--> 5	5	false	true
--> NULL	2	false	false
--> NULL	3	false	false
--> NULL	NULL	false	false
SELECT a, a IN (SELECT max(c) FROM r) AS x, a NOT IN (SELECT max(c) FROM r WHERE d = b) AS y FROM l;
--> a:int,x:boolean,y:boolean
--> 1	false	true
--> 2	false	false
--> 2	false	true
--> 3	false	false
--> 5	false	false
--> NULL	false	false
--> NULL	false	false
--> NULL	false	false
SELECT a, (a IN (SELECT c FROM r)) = false AS x, (a IN (SELECT c FROM r)) IS FALSE AS y, NOT coalesce(a IN (SELECT c FROM r), true) AS z FROM l;
--> a:int,x:boolean,y:boolean,z:boolean
--> 1	false	false	false
--> 2	false	true	true
--> 2	false	true	true
--> 3	false	false	false
--> 5	false	true	true
--> NULL	false	true	true
--> NULL	false	true	true
--> NULL	false	true	true
SELECT a FROM (SELECT a, a IN (SELECT c FROM r) AS x FROM l) WHERE NOT x;
--> a:int
SELECT a, x FROM (SELECT a, a IN (SELECT c FROM r) AS x FROM l) WHERE NOT x;
--> a:int,x:boolean
SELECT a, one FROM l LEFT JOIN (SELECT 1 AS one) ON (a IN (SELECT c FROM r)) IS NULL;
--> a:int,one:int
--> 1	NULL
--> 2	NULL
--> 2	NULL
--> 3	NULL
--> 5	NULL
--> NULL	NULL
--> NULL	NULL
--> NULL	NULL
SELECT int(NULL) IN (SELECT c FROM r) AS x, int(NULL) NOT IN (SELECT c FROM r) AS y, int(NULL) IN (SELECT c FROM r WHERE c > 100) AS z;
--> x:boolean,y:boolean,z:boolean
--> NULL	NULL	false
