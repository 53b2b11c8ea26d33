-- F39: an outer row that matches nothing still gets what an aggregate gives for no rows.
CREATE TEMP VIEW farms AS SELECT * FROM VALUES (1, 10), (2, 20), (2, 25), (3, NULL), (NULL, 50) AS t(farm, hectares);
CREATE TEMP VIEW harvests AS SELECT * FROM VALUES (1, 5), (1, 7), (2, NULL), (4, 30), (NULL, 9) AS t(h_farm, tonnes);
SELECT farm, (SELECT count(*) FROM harvests WHERE h_farm = farm) AS n FROM farms;
--> farm:int,n:bigint
--> 1	2
--> 2	1
--> 2	1
--> 3	0
--> NULL	0
SELECT farm, (SELECT count(tonnes) + 1 FROM harvests WHERE h_farm = farm) AS n, (SELECT sum(tonnes) FROM harvests WHERE h_farm = farm) AS total FROM farms;
--> farm:int,n:bigint,total:bigint
--> 1	3	12
--> 2	1	NULL
--> 2	1	NULL
--> 3	1	NULL
--> NULL	1	NULL
SELECT farm, (SELECT coalesce(max(tonnes), -1) FROM harvests WHERE h_farm = farm) AS most, (SELECT max(tonnes) IS NULL FROM harvests WHERE h_farm = farm) AS none FROM farms;
--> farm:int,most:int,none:boolean
--> 1	7	false
--> 2	-1	true
--> 2	-1	true
--> 3	-1	true
--> NULL	-1	true
SELECT farm, (SELECT sort_array(collect_list(tonnes)) FROM harvests WHERE h_farm = farm) AS every FROM farms;
--> farm:int,every:array<int>
--> 1	[5,7]
--> 2	[]
--> 2	[]
--> 3	[]
--> NULL	[]
SELECT farm, (SELECT count(DISTINCT tonnes) + count(*) FROM harvests WHERE h_farm <=> farm) AS n FROM farms;
--> farm:int,n:bigint
--> 1	4
--> 2	1
--> 2	1
--> 3	0
--> NULL	2
SELECT farm FROM farms WHERE (SELECT count(*) FROM harvests WHERE h_farm = farm) = 0;
--> farm:int
--> 3
--> NULL
-- HAVING decides whether the row is there, for the empty group as for the others.
SELECT farm, (SELECT count(*) FROM harvests WHERE h_farm = farm HAVING count(*) < 2) AS few, (SELECT count(*) FROM harvests WHERE h_farm = farm HAVING count(*) > 0) AS any FROM farms;
--> farm:int,few:bigint,any:bigint
--> 1	NULL	2
--> 2	1	1
--> 2	1	1
--> 3	0	NULL
--> NULL	0	NULL
-- With GROUP BY there is no empty group.
SELECT farm, (SELECT count(*) FROM harvests WHERE h_farm = farm GROUP BY h_farm) AS n FROM farms;
--> farm:int,n:bigint
--> 1	2
--> 2	1
--> 2	1
--> 3	NULL
--> NULL	NULL
SELECT farm FROM farms WHERE EXISTS (SELECT count(*) FROM harvests WHERE h_farm = farm);
--> farm:int
--> 1
--> 2
--> 2
--> 3
--> NULL
SELECT farm FROM farms WHERE NOT EXISTS (SELECT count(*) FROM harvests WHERE h_farm = farm HAVING count(*) = 0);
--> farm:int
--> 1
--> 2
--> 2
SELECT farm FROM farms WHERE 0 IN (SELECT count(*) FROM harvests WHERE h_farm = farm);
--> farm:int
--> 3
--> NULL
SELECT farm, n FROM farms, LATERAL (SELECT count(*) AS n FROM harvests WHERE h_farm = farm);
--> farm:int,n:bigint
--> 1	2
--> 2	1
--> 2	1
--> 3	0
--> NULL	0
SELECT farm, n FROM farms LEFT JOIN LATERAL (SELECT count(*) AS n FROM harvests WHERE h_farm = farm) ON n < 2;
--> farm:int,n:bigint
--> 1	NULL
--> 2	1
--> 2	1
--> 3	0
--> NULL	0
-- These run once for each distinct outer value.
SELECT farm, hectares, (SELECT count(*) FROM harvests WHERE tonnes > hectares) AS n FROM farms;
--> farm:int,hectares:int,n:bigint
--> 1	10	1
--> 2	20	1
--> 2	25	1
--> 3	NULL	0
--> NULL	50	0
SELECT farm, (SELECT sum(n + 1) FROM (SELECT count(*) AS n FROM harvests WHERE h_farm = farm)) AS n FROM farms;
--> farm:int,n:bigint
--> 1	3
--> 2	2
--> 2	2
--> 3	1
--> NULL	1
SELECT farm, n FROM farms, LATERAL (SELECT count(*) AS n FROM harvests WHERE h_farm = farm UNION ALL SELECT count(*) FROM harvests WHERE h_farm > farm);
--> farm:int,n:bigint
--> 1	2
--> 1	2
--> 2	1
--> 2	1
--> 2	1
--> 2	1
--> 3	0
--> 3	1
--> NULL	0
--> NULL	0
SELECT farm, n, tonnes FROM farms, LATERAL (SELECT * FROM (SELECT count(*) AS n FROM harvests WHERE h_farm = farm) LEFT JOIN harvests ON h_farm = n);
--> farm:int,n:bigint,tonnes:int
--> 1	2	NULL
--> 2	1	5
--> 2	1	5
--> 2	1	7
--> 2	1	7
--> 3	0	NULL
--> NULL	0	NULL
SELECT farm, (SELECT count(*) FROM harvests a WHERE a.h_farm = farm AND (SELECT count(*) FROM harvests b WHERE b.tonnes < a.tonnes) = 0) AS n FROM farms;
--> farm:int,n:bigint
--> 1	1
--> 2	1
--> 2	1
--> 3	0
--> NULL	0
SELECT farm, tonnes, place FROM farms, LATERAL (SELECT tonnes, rank() OVER (ORDER BY tonnes DESC) AS place FROM harvests WHERE h_farm = farm);
--> farm:int,tonnes:int,place:int
--> 1	5	2
--> 1	7	1
--> 2	NULL	1
--> 2	NULL	1
SELECT farm, (SELECT tonnes FROM harvests WHERE h_farm = farm ORDER BY tonnes DESC LIMIT 1) AS most FROM farms;
--> farm:int,most:int
--> 1	7
--> 2	NULL
--> 2	NULL
--> 3	NULL
--> NULL	NULL
-- A second row is an error only for an outer row that asks for it.
SELECT farm, (SELECT tonnes FROM harvests WHERE h_farm = farm) AS only FROM farms WHERE farm > 1;
--> farm:int,only:int
--> 2	NULL
--> 2	NULL
--> 3	NULL
SELECT farm, (SELECT tonnes FROM harvests WHERE h_farm = farm) AS only FROM farms;
--> error SCALAR_SUBQUERY_TOO_MANY_ROWS
