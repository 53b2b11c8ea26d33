-- Window functions, and aggregates over frames.
CREATE TEMP VIEW days AS SELECT * FROM VALUES
  (1, 'a', 1, 0.1d, 'x', DATE'2020-01-31'), (2, 'a', 1, NULL, NULL, DATE'2020-02-29'), (3, 'a', 2, 0.7d, 'é', DATE'2020-03-01'),
  (4, 'a', 5, 0.2d, NULL, NULL), (5, 'a', NULL, 1e16d, 'b', DATE'2020-03-31'), (6, 'a', 7, 0.3d, 'x', DATE'2020-03-31'),
  (7, 'b', 3, -0.0d, 'q', DATE'2019-01-01'), (8, NULL, NULL, double('nan'), NULL, NULL), (9, NULL, NULL, 0.0d, 'z', DATE'2021-01-01')
  AS t(id, g, k, x, s, d);
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM days WINDOW w AS (PARTITION BY g ORDER BY k DESC);
--> id:int,RANK() OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int,DENSE_RANK() OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int,PERCENT_RANK() OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):double,cume_dist() OVER (PARTITION BY g ORDER BY k DESC NULLS LAST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):double
--> 1	4	4	0.6	0.8333333333333334
--> 2	4	4	0.6	0.8333333333333334
--> 3	3	3	0.4	0.5
--> 4	2	2	0.2	0.3333333333333333
--> 5	6	5	1.0	1.0
--> 6	1	1	0.0	0.16666666666666666
--> 7	1	1	0.0	1.0
--> 8	1	1	0.0	1.0
--> 9	1	1	0.0	1.0
SELECT id, row_number() OVER w, ntile(4) OVER w AS four, ntile(100) OVER w AS many, ntile() OVER w FROM days WINDOW w AS (PARTITION BY g ORDER BY id);
--> id:int,row_number() OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int,four:int,many:int,ntile(1) OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int
--> 1	1	1	1	1
--> 2	2	1	2	1
--> 3	3	2	3	1
--> 4	4	2	4	1
--> 5	5	3	5	1
--> 6	6	4	6	1
--> 7	1	1	1	1
--> 8	1	1	1	1
--> 9	2	2	2	1
SELECT id, lag(s) OVER w, lead(s, 2, g) OVER w, lag(k, -1, 1.5) OVER w, lag(x, 0) OVER w AS same, lead(k, 2147483647) OVER w AS far FROM days WINDOW w AS (PARTITION BY g ORDER BY id);
--> id:int,lag(s, 1, NULL) OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING):string,lead(s, 2, g) OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST ROWS BETWEEN 2 FOLLOWING AND 2 FOLLOWING):string,lag(k, -1, 1.5) OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING):int,same:double,far:int
--> 1	NULL	é	1	0.1	NULL
--> 2	x	NULL	2	NULL	NULL
--> 3	NULL	b	5	0.7	NULL
--> 4	é	x	NULL	0.2	NULL
--> 5	NULL	a	7	1.0E16	NULL
--> 6	b	a	1	0.3	NULL
--> 7	NULL	b	1	-0.0	NULL
--> 8	NULL	NULL	NULL	NaN	NULL
--> 9	NULL	NULL	1	0.0	NULL
SELECT id, lag(s, 2, '-') IGNORE NULLS OVER w AS a, lead(s) IGNORE NULLS OVER w AS b, lag(s, 0, '-') IGNORE NULLS OVER w AS c, nth_value(s, 2) OVER w, nth_value(s, 2) IGNORE NULLS OVER w FROM days WINDOW w AS (PARTITION BY g ORDER BY id);
--> id:int,a:string,b:string,c:string,nth_value(s, 2) OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):string,nth_value(s, 2) ignore nulls OVER (PARTITION BY g ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):string
--> 1	-	é	x	NULL	NULL
--> 2	-	é	NULL	NULL	NULL
--> 3	-	b	é	NULL	é
--> 4	x	b	NULL	NULL	é
--> 5	x	x	b	NULL	é
--> 6	é	NULL	x	NULL	é
--> 7	-	NULL	q	NULL	NULL
--> 8	-	z	NULL	NULL	NULL
--> 9	-	NULL	z	z	NULL
SELECT id, sum(x) OVER w AS a, avg(x) OVER w AS b, stddev(k) OVER w AS c, max(s) OVER w AS d, first(s) OVER w AS e, last(s, true) OVER w AS f, collect_list(s) OVER w AS h, nth_value(s, 2) IGNORE NULLS OVER w AS i FROM days WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
--> id:int,a:double,b:double,c:double,d:string,e:string,f:string,h:array<string>,i:string
--> 1	0.1	0.1	0.0	x	x	x	["x"]	NULL
--> 2	0.7999999999999999	0.39999999999999997	0.5773502691896258	é	x	é	["x","é"]	é
--> 3	1.0	0.3333333333333333	1.8929694486000912	é	x	é	["x","é"]	é
--> 4	1.0E16	3.3333333333333335E15	2.0816659994661326	é	NULL	b	["é","b"]	b
--> 5	1.0E16	2.5E15	2.516611478423583	é	é	x	["é","b","x"]	b
--> 6	1.0E16	3.3333333333333335E15	1.4142135623730951	x	NULL	x	["b","x"]	x
--> 7	0.0	0.0	NULL	q	q	q	["q"]	NULL
--> 8	NaN	NaN	NULL	z	NULL	z	["z"]	NULL
--> 9	NaN	NaN	NULL	z	NULL	z	["z"]	NULL
SELECT id, count(*) OVER w AS a, sum(k) OVER w AS b, collect_list(id) OVER w AS c, first(id) OVER w AS d FROM days WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING);
--> id:int,a:bigint,b:bigint,c:array<int>,d:int
--> 1	4	14	[3,4,5,6]	3
--> 2	3	12	[4,5,6]	4
--> 3	2	7	[5,6]	5
--> 4	1	7	[6]	6
--> 5	0	NULL	[]	NULL
--> 6	0	NULL	[]	NULL
--> 7	0	NULL	[]	NULL
--> 8	0	NULL	[]	NULL
--> 9	0	NULL	[]	NULL
SELECT id, count(*) OVER w AS a, min(id) OVER w AS b, sort_array(collect_set(s) OVER w) AS c, percentile(id, 0.5) OVER w AS d, approx_count_distinct(s) OVER w AS e, percentile_approx(id, 0.5) OVER w AS f FROM days WINDOW w AS (PARTITION BY g ORDER BY k NULLS LAST);
--> id:int,a:bigint,b:int,c:array<string>,d:double,e:bigint,f:int
--> 1	2	1	["x"]	1.5	1	1
--> 2	2	1	["x"]	1.5	1	1
--> 3	3	1	["x","é"]	2.0	2	2
--> 4	4	1	["x","é"]	2.5	2	2
--> 5	6	1	["b","x","é"]	3.5	3	3
--> 6	5	1	["x","é"]	3.0	2	3
--> 7	1	7	["q"]	7.0	1	7
--> 8	2	8	["z"]	8.5	1	8
--> 9	2	8	["z"]	8.5	1	8
SELECT id, sum(id) OVER (PARTITION BY g ORDER BY k RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING) AS a, sum(id) OVER (PARTITION BY g ORDER BY k DESC RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS b, sum(id) OVER (ORDER BY k NULLS LAST RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS c FROM days;
--> id:int,a:bigint,b:bigint,c:bigint
--> 1	NULL	6	42
--> 2	NULL	6	42
--> 3	3	6	39
--> 4	3	10	28
--> 5	5	5	22
--> 6	4	6	22
--> 7	NULL	7	32
--> 8	17	17	22
--> 9	17	17	22
SELECT id, sum(id) OVER (ORDER BY x RANGE BETWEEN 0.15 PRECEDING AND CURRENT ROW) AS a, sum(id) OVER (ORDER BY d RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW) AS b, sum(id) OVER (ORDER BY d DESC RANGE BETWEEN 30 PRECEDING AND 1 FOLLOWING) AS c, sum(id) OVER (ORDER BY cast(d AS timestamp) RANGE BETWEEN INTERVAL 24 HOURS PRECEDING AND CURRENT ROW) AS e FROM days;
--> id:int,a:bigint,b:bigint,c:bigint,e:bigint
--> 1	17	1	6	1
--> 2	2	3	5	2
--> 3	3	5	16	5
--> 4	5	12	12	12
--> 5	5	16	11	11
--> 6	10	16	11	11
--> 7	16	7	7	7
--> 8	8	12	12	12
--> 9	16	9	9	9
SELECT id, count(*) OVER (), median(k) OVER (PARTITION BY g), listagg(s, '+') WITHIN GROUP (ORDER BY id DESC) OVER (PARTITION BY g) AS a, max(id) OVER (PARTITION BY x) AS b FROM days;
--> id:int,count(1) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):bigint,median(k) OVER (PARTITION BY g ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):double,a:string,b:int
--> 1	9	2.0	x+b+é+x	1
--> 2	9	2.0	x+b+é+x	2
--> 3	9	2.0	x+b+é+x	3
--> 4	9	2.0	x+b+é+x	4
--> 5	9	2.0	x+b+é+x	5
--> 6	9	2.0	x+b+é+x	6
--> 7	9	3.0	q	9
--> 8	9	NULL	z	8
--> 9	9	NULL	z	9
SELECT sum(a), sum(b), sum(c), sum(d) FROM (
  SELECT sum(v) OVER w AS a, min(v * 7 % 1013) OVER w AS b, int(max(string(v)) OVER w) AS c, first(v, true) OVER w AS d
  FROM (SELECT id, if(id % 7 = 0, NULL, id * 31 % 5003) AS v FROM range(9000)) WINDOW w AS (ORDER BY id ROWS BETWEEN 300 PRECEDING AND 20 FOLLOWING));
--> sum(a):bigint,sum(b):bigint,sum(c):bigint,sum(d):bigint
--> 6078694127	202578	8887067	21742578
SELECT sum(x) OVER (ORDER BY x DESC) FROM VALUES (9223372036854775807), (1) AS t(x);
--> error ARITHMETIC_OVERFLOW
SELECT ntile(0) OVER (ORDER BY id) FROM days;
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT ntile(k) OVER (ORDER BY id) FROM days;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT nth_value(s, 0) OVER (ORDER BY id) FROM days;
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT lag(s, k) OVER (ORDER BY id) FROM days;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT lag(k, 1, d) OVER (ORDER BY id) FROM days;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT median(k) OVER (ORDER BY id) FROM days;
--> error INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

-- A bound keeps every digit of the widest decimals, though their sum would lose the last.
CREATE TEMP VIEW fine AS SELECT CAST(col1 AS decimal(38,10)) AS x FROM VALUES (0.0000000001), (0.0000000002), (0.0000000007), (1.0000000001), (1.0000000002), (1.0000000007);
SELECT x, count(*) OVER (ORDER BY x RANGE 1 PRECEDING) AS up, count(*) OVER (ORDER BY x DESC RANGE BETWEEN 1 FOLLOWING AND 1 FOLLOWING) AS down FROM fine;
--> x:decimal(38,10),up:bigint,down:bigint
--> 0.0000000001	1	0
--> 0.0000000002	2	0
--> 0.0000000007	3	0
--> 1.0000000001	4	1
--> 1.0000000002	4	1
--> 1.0000000007	4	1
