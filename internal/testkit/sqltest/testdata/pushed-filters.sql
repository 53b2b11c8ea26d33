-- F41: a filter stays above whatever would change its meaning, or that keeps it from failing.
CREATE TEMP VIEW farms AS SELECT * FROM VALUES (1, 10, 'a'), (2, 0, 'a'), (3, 5, 'b'), (4, NULL, 'b'), (5, 20, NULL) AS t(farm, hectares, district);
CREATE TEMP VIEW harvests AS SELECT * FROM VALUES (1, 50), (1, 20), (3, 10), (3, NULL), (6, 0) AS t(h_farm, tonnes);
-- Outer joins.
SELECT farm, tonnes FROM farms LEFT JOIN harvests ON h_farm = farm WHERE tonnes IS NULL;
--> farm:int,tonnes:int
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, tonnes FROM farms LEFT JOIN harvests ON h_farm = farm WHERE coalesce(tonnes, 0) < 15;
--> farm:int,tonnes:int
--> 2	NULL
--> 3	10
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, tonnes FROM farms LEFT JOIN harvests ON h_farm = farm WHERE tonnes > 15 OR hectares = 0;
--> farm:int,tonnes:int
--> 1	20
--> 1	50
--> 2	NULL
SELECT farm, tonnes FROM farms LEFT JOIN harvests ON h_farm = farm WHERE NOT (tonnes <=> 50);
--> farm:int,tonnes:int
--> 1	20
--> 2	NULL
--> 3	10
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, tonnes FROM farms LEFT JOIN harvests ON h_farm = farm AND hectares > 7 AND tonnes > 30;
--> farm:int,tonnes:int
--> 1	50
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, tonnes FROM farms RIGHT JOIN harvests ON h_farm = farm AND tonnes > 15 WHERE farm IS NULL;
--> farm:int,tonnes:int
--> NULL	0
--> NULL	10
--> NULL	NULL
SELECT farm, tonnes FROM farms FULL JOIN harvests ON h_farm = farm AND farm = 1 WHERE hectares > 7;
--> farm:int,tonnes:int
--> 1	20
--> 1	50
--> 5	NULL
SELECT farm, tonnes FROM farms FULL JOIN harvests ON h_farm = farm AND false;
--> farm:int,tonnes:int
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
--> NULL	0
--> NULL	10
--> NULL	20
--> NULL	50
--> NULL	NULL
SELECT farm FROM farms ANTI JOIN harvests ON h_farm = farm AND hectares > 7;
--> farm:int
--> 2
--> 3
--> 4
--> 5
SELECT farm, one FROM farms LEFT JOIN (SELECT h_farm, 1 AS one FROM harvests) ON h_farm = farm WHERE one IS NULL;
--> farm:int,one:int
--> 2	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, h_farm FROM farms LEFT JOIN (SELECT * FROM harvests WHERE h_farm = 1) ON h_farm = farm;
--> farm:int,h_farm:int
--> 1	1
--> 1	1
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT * FROM (SELECT district, count(tonnes) AS n, count(*) AS every FROM farms LEFT JOIN harvests ON h_farm = farm GROUP BY district) WHERE n > 0;
--> district:string,n:bigint,every:bigint
--> a	2	3
--> b	1	3
-- Windows, limits and groups.
SELECT * FROM (SELECT farm, row_number() OVER (ORDER BY farm) AS place FROM farms) WHERE farm > 3;
--> farm:int,place:int
--> 4	4
--> 5	5
SELECT * FROM (SELECT farm, district, sum(hectares) OVER (PARTITION BY district) AS total FROM farms) WHERE farm > 1 AND district = 'a';
--> farm:int,district:string,total:bigint
--> 2	a	10
SELECT * FROM (SELECT farm, tonnes, count(*) OVER () AS n FROM farms LEFT JOIN harvests ON h_farm = farm) WHERE tonnes > 30;
--> farm:int,tonnes:int,n:bigint
--> 1	50	7
SELECT * FROM (SELECT farm FROM farms ORDER BY farm LIMIT 2) WHERE farm > 1;
--> farm:int
--> 2
SELECT * FROM (SELECT farm FROM farms ORDER BY farm OFFSET 3) WHERE farm > 2;
--> farm:int
--> 4
--> 5
SELECT farm, tonnes FROM (SELECT farm FROM farms ORDER BY farm LIMIT 2) JOIN harvests ON h_farm = farm WHERE h_farm = 3;
--> farm:int,tonnes:int
SELECT * FROM (SELECT farm FROM farms ORDER BY farm LIMIT 2) WHERE farm IN (SELECT h_farm FROM harvests WHERE tonnes = 10);
--> farm:int
SELECT * FROM (SELECT count(*) AS n FROM farms) WHERE false;
--> n:bigint
SELECT * FROM (SELECT district, count(*) AS n FROM farms GROUP BY ROLLUP(district)) WHERE district IS NULL;
--> district:string,n:bigint
--> NULL	1
--> NULL	5
SELECT * FROM (SELECT farm, e FROM farms LATERAL VIEW OUTER explode(filter(array(hectares), x -> x > 7)) v AS e) WHERE e IS NULL;
--> farm:int,e:int
--> 2	NULL
--> 3	NULL
--> 4	NULL
-- Guards.
SELECT farm FROM farms WHERE hectares <> 0 AND 100 / hectares > 7;
--> farm:int
--> 1
--> 3
SELECT farm FROM (SELECT * FROM farms WHERE hectares <> 0) WHERE 100 / hectares > 7;
--> farm:int
--> 1
--> 3
SELECT farm FROM (SELECT farm, 100 / hectares AS share FROM farms WHERE hectares <> 0) WHERE share > 7;
--> farm:int
--> 1
--> 3
SELECT farm FROM farms WHERE CASE WHEN hectares = 0 THEN false ELSE 100 / hectares > 7 END;
--> farm:int
--> 1
--> 3
SELECT farm FROM farms WHERE hectares = 0 OR 100 / hectares > 7;
--> farm:int
--> 1
--> 2
--> 3
SELECT farm, tonnes FROM farms JOIN harvests ON h_farm = farm WHERE tonnes / hectares > 2;
--> farm:int,tonnes:int
--> 1	50
SELECT farm, tonnes FROM farms JOIN harvests ON hectares <> 0 AND 100 div hectares = tonnes;
--> farm:int,tonnes:int
--> 1	10
--> 3	20
SELECT sum(if(hectares > 0, 100 / hectares, 0)) AS a, max(if(hectares > 7, 100 / hectares, 0)) AS b, min(100 / hectares) FILTER (WHERE hectares > 0) AS c FROM farms;
--> a:double,b:double,c:double
--> 35.0	10.0	5.0
SELECT farm, CASE WHEN farm > 9 THEN 1 / 0 END AS never FROM farms;
--> farm:int,never:double
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> 4	NULL
--> 5	NULL
SELECT farm, (SELECT max(100 / tonnes) FROM harvests WHERE h_farm = farm AND tonnes > 0) AS most FROM farms;
--> farm:int,most:double
--> 1	5.0
--> 2	NULL
--> 3	10.0
--> 4	NULL
--> 5	NULL
-- What fails for a row that reaches it still fails.
SELECT farm FROM farms WHERE 100 / hectares > 7;
--> error DIVIDE_BY_ZERO
SELECT farm FROM farms JOIN harvests ON district = h_farm;
--> error CAST_INVALID_INPUT
