-- Aggregates: their types, names, nulls, overflows and errors.
CREATE TEMP VIEW plots AS SELECT * FROM VALUES
  (1, 'rye', 3, 1.25, 0.1d, true, DATE'2020-03-01'), (2, 'rye', NULL, 2.50, 0.7d, false, DATE'1999-12-31'),
  (3, 'épeautre', -4, NULL, 2.9d, true, NULL), (4, 'rye', 3, -0.07, NULL, NULL, DATE'2020-03-02'),
  (5, NULL, 12, 99.99, -1.3d, true, DATE'1500-01-01'), (6, 'oats', NULL, NULL, NULL, NULL, NULL),
  (7, 'épeautre', 6, 4.00, 8.25d, true, DATE'2001-01-01') AS t(id, crop, n, price, rain, dry, sown);
SELECT crop, count(*), count(n), count(n, price), count_if(dry), sum(n), sum(price), sum(rain), avg(n), mean(price), avg(rain) FROM plots GROUP BY crop;
--> crop:string,count(1):bigint,count(n):bigint,count(n, price):bigint,count_if(dry):bigint,sum(n):bigint,sum(price):decimal(14,2),sum(rain):double,avg(n):double,mean(price):decimal(8,6),avg(rain):double
--> NULL	1	1	1	1	12	99.99	-1.3	12.0	99.990000	-1.3
--> oats	1	0	0	0	NULL	NULL	NULL	NULL	NULL	NULL
--> rye	3	2	2	1	6	3.68	0.7999999999999999	3.0	1.226667	0.39999999999999997
--> épeautre	2	2	1	2	2	4.00	11.15	1.0	4.000000	5.575
SELECT crop, min(n), max(price), min(rain), max(sown), min(dry), max(array(n, id)), min(named_struct('n', n, 'id', id)), min(cast(price AS decimal(30,2))) FROM plots GROUP BY crop;
--> crop:string,min(n):int,max(price):decimal(4,2),min(rain):double,max(sown):date,min(dry):boolean,max(array(n, id)):array<int>,min(named_struct(n, n, id, id)):struct<n:int,id:int>,min(CAST(price AS DECIMAL(30,2))):decimal(30,2)
--> NULL	12	99.99	-1.3	1500-01-01	true	[12,5]	{"n":12,"id":5}	99.99
--> oats	NULL	NULL	NULL	NULL	NULL	[null,6]	{"n":null,"id":6}	NULL
--> rye	3	2.50	0.1	2020-03-02	false	[3,4]	{"n":null,"id":2}	-0.07
--> épeautre	-4	4.00	2.9	2001-01-01	true	[6,7]	{"n":-4,"id":3}	4.00
SELECT min(crop), max(crop), min(cast(crop AS binary)), max(cast(n AS tinyint)), min(cast(n AS smallint)), max(cast(rain AS float)) FROM plots;
--> min(crop):string,max(crop):string,min(CAST(crop AS BINARY)):binary,max(CAST(n AS TINYINT)):tinyint,min(CAST(n AS SMALLINT)):smallint,max(CAST(rain AS FLOAT)):float
--> oats	épeautre	oats	12	-4	8.25
SELECT crop, bool_and(dry), every(dry), bool_or(NOT dry), any(dry), some(dry), bit_and(n), bit_or(cast(n AS tinyint)), bit_xor(cast(n AS bigint)) FROM plots GROUP BY crop;
--> crop:string,bool_and(dry):boolean,every(dry):boolean,bool_or((NOT dry)):boolean,any(dry):boolean,some(dry):boolean,bit_and(n):int,bit_or(CAST(n AS TINYINT)):tinyint,bit_xor(CAST(n AS BIGINT)):bigint
--> NULL	true	true	false	true	true	12	12	12
--> oats	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> rye	false	false	true	true	true	3	3	0
--> épeautre	true	true	false	true	true	4	-2	-6
SELECT crop, min_by(id, price), max_by(n, sown), max_by(map(id, crop), rain) FROM plots GROUP BY crop;
--> crop:string,min_by(id, price):int,max_by(n, sown):int,max_by(map(id, crop), rain):map<int,string>
--> NULL	5	12	{5:null}
--> oats	NULL	NULL	NULL
--> rye	4	3	{2:"rye"}
--> épeautre	7	6	{7:"épeautre"}
SELECT count(*), count_if(dry), sum(n), avg(price), min(crop), first(n), collect_list(n), collect_set(n), listagg(crop), median(n), mode(n), var_pop(n), corr(n, rain), approx_count_distinct(n), percentile_approx(n, 0.5) FROM plots WHERE id > 9;
--> count(1):bigint,count_if(dry):bigint,sum(n):bigint,avg(price):decimal(8,6),min(crop):string,first(n):int,collect_list(n):array<int>,collect_set(n):array<int>,listagg(crop, NULL):string,median(n):double,mode(n):int,var_pop(n):double,corr(n, rain):double,approx_count_distinct(n):bigint,percentile_approx(n, 0.5, 10000):int
--> 0	0	NULL	NULL	NULL	NULL	[]	[]	NULL	NULL	NULL	NULL	NULL	0	NULL
SELECT sum(NULL), avg(NULL), sum('1'), avg('1'), min(NULL), count(NULL), stddev(NULL), collect_list(NULL), median(NULL), mode(NULL), bool_and(NULL), bit_and(NULL), percentile_approx(NULL, 0.5), listagg(NULL), count_if(NULL), approx_count_distinct(NULL), first(NULL), max_by(NULL, NULL);
--> sum(NULL):double,avg(NULL):double,sum(1):double,avg(1):double,min(NULL):void,count(NULL):bigint,stddev(NULL):double,collect_list(NULL):array<void>,median(NULL):double,mode(NULL):void,bool_and(NULL):boolean,bit_and(NULL):int,percentile_approx(NULL, 0.5, 10000):double,listagg(NULL, NULL):string,count_if(NULL):bigint,approx_count_distinct(NULL):bigint,first(NULL):void,max_by(NULL, NULL):void
--> NULL	NULL	1.0	1.0	NULL	0	NULL	[]	NULL	NULL	NULL	NULL	NULL	NULL	0	0	NULL	NULL
SELECT median('1'), percentile_approx('1', 0.5), percentile(1, '0.5'), bool_and('true'), count_if('true'), stddev('1'), regr_count('1', 2), regr_avgx(1.5, 2.5), regr_avgy(1.5, 2.5), sum(TIMESTAMP'2020-01-01 00:00:00');
--> median(1):double,percentile_approx(1, 0.5, 10000):double,percentile(1, 0.5, 1):double,bool_and(true):boolean,count_if(true):bigint,stddev(1):double,regr_count(1, 2):bigint,regr_avgx(1.5, 2.5):decimal(6,5),regr_avgy(1.5, 2.5):decimal(6,5),sum(TIMESTAMP '2020-01-01 00:00:00'):double
--> 1.0	1.0	1.0	true	1	NULL	1	2.50000	1.50000	1.5778368E9
SELECT first(x), first(x, true), first_value(x) IGNORE NULLS, last(x), last_value(x, true), any_value(x), any_value(x) IGNORE NULLS, array_agg(x) FROM VALUES (NULL), ('a'), ('b'), (NULL) AS t(x);
--> first(x):string,first(x):string,first(x):string,last(x):string,last_value(x):string,any_value(x):string,any_value(x):string,collect_list(x):array<string>
--> NULL	a	a	NULL	b	NULL	a	["a","b"]
SELECT crop, sum(12 / (n - 3)) FILTER (WHERE n <> 3), count(*) FILTER (WHERE dry), first(n) FILTER (WHERE id = 4) FROM plots GROUP BY crop;
--> crop:string,sum((12 / (n - 3))) FILTER (WHERE (NOT (n = 3))):double,count(1) FILTER (WHERE dry):bigint,first(n) FILTER (WHERE (id = 4)):int
--> NULL	1.3333333333333333	1	NULL
--> oats	NULL	0	NULL
--> rye	NULL	1	3
--> épeautre	2.2857142857142856	2	NULL
SELECT crop, sum(DISTINCT n), count(DISTINCT n, dry), percentile(DISTINCT n, 0.3), avg(price) FROM plots GROUP BY crop;
--> crop:string,sum(DISTINCT n):bigint,count(DISTINCT n, dry):bigint,percentile(DISTINCT n, 0.3, 1):double,avg(price):decimal(8,6)
--> NULL	12	1	12.0	99.990000
--> oats	NULL	0	NULL	NULL
--> rye	3	1	3.0	1.226667
--> épeautre	2	2	-1.0	4.000000
SELECT crop, sort_array(collect_list(n)), sort_array(collect_set(n)), sort_array(collect_list(DISTINCT n)), size(collect_set(array(n))) FROM plots GROUP BY crop;
--> crop:string,sort_array(collect_list(n), true):array<int>,sort_array(collect_set(n), true):array<int>,sort_array(collect_list(DISTINCT n), true):array<int>,size(collect_set(array(n))):int
--> NULL	[12]	[12]	[12]	1
--> oats	[]	[]	[]	1
--> rye	[3,3]	[3]	[3]	2
--> épeautre	[-4,6]	[-4,6]	[-4,6]	2

-- Zeros and NaNs.
SELECT x, count(*) FROM VALUES (0.0d), (-0.0d), (double('nan')), (-double('nan')), (NULL) AS t(x) GROUP BY x;
--> x:double,count(1):bigint
--> 0.0	2
--> NULL	1
--> NaN	2
SELECT x, count(*) FROM VALUES (array(named_struct('a', -0.0f))), (array(named_struct('a', 0.0f))), (array(named_struct('a', float('nan')))), (array(named_struct('a', float('nan')))) AS t(x) GROUP BY x;
--> x:array<struct<a:float>>,count(1):bigint
--> [{"a":0.0}]	2
--> [{"a":NaN}]	2
SELECT min(x), max(x), sum(x), min_by(x, x), max_by(x, x), percentile(x, 0.25), percentile_approx(x, array(0, 1)), approx_count_distinct(x) FROM VALUES (1d), (double('nan')), (double('-inf')), (2d), (3d) AS t(x);
--> min(x):double,max(x):double,sum(x):double,min_by(x, x):double,max_by(x, x):double,percentile(x, 0.25, 1):double,percentile_approx(x, array(0, 1), 10000):array<double>,approx_count_distinct(x):bigint
--> -Infinity	NaN	NaN	-Infinity	NaN	1.0	[-Infinity,NaN]	5
SELECT min(x), max(x), sum(x), size(collect_set(x)), approx_count_distinct(x) FROM VALUES (-0.0d), (0.0d) AS t(x);
--> min(x):double,max(x):double,sum(x):double,size(collect_set(x)):int,approx_count_distinct(x):bigint
--> -0.0	-0.0	0.0	1	1

-- Overflow, and exact digits.
SELECT sum(x) FROM VALUES (9223372036854775807), (1) AS t(x);
--> error ARITHMETIC_OVERFLOW
SELECT try_sum(x), avg(x), sum(-x) FROM VALUES (9223372036854775807), (1) AS t(x);
--> try_sum(x):bigint,avg(x):double,sum((- x)):bigint
--> NULL	4.6116860184273879E18	-9223372036854775808
SELECT sum(x), avg(x) FROM VALUES (2147483647), (2147483647) AS t(x);
--> sum(x):bigint,avg(x):double
--> 4294967294	2.147483647E9
SELECT sum(x) FROM VALUES (49999999999999999999999999999999999999), (50000000000000000000000000000000000000) AS t(x);
--> sum(x):decimal(38,0)
--> 99999999999999999999999999999999999999
SELECT sum(x) FROM VALUES (50000000000000000000000000000000000000), (50000000000000000000000000000000000000) AS t(x);
--> error ARITHMETIC_OVERFLOW
SELECT try_sum(x), try_avg(x), try_sum(-x) FROM (SELECT 90000000000000000000000000000000000000 + id * 0 AS x FROM range(4));
--> try_sum(x):decimal(38,0),try_avg(x):decimal(38,4),try_sum((- x)):decimal(38,0)
--> NULL	NULL	NULL
SELECT avg(x) FROM VALUES (90000000000000000000000000000000000000) AS t(x);
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT avg(cast(x AS decimal(38,2))), avg(cast(-x AS decimal(18,0))), avg(cast(x AS decimal(38,36))), sum(cast(x AS decimal(8,1))) FROM VALUES (2), (0), (0) AS t(x);
--> avg(CAST(x AS DECIMAL(38,2))):decimal(38,6),avg(CAST((- x) AS DECIMAL(18,0))):decimal(22,4),avg(CAST(x AS DECIMAL(38,36))):decimal(38,38),sum(CAST(x AS DECIMAL(8,1))):decimal(18,1)
--> 0.666667	-0.6667	0.66666666666666666666666666666666666667	2.0
SELECT g, avg(cast(if(id = 0, g / 100, 0) AS decimal(7,2))), avg(cast(if(id = 0, g / 100, 0) AS decimal(12,2))) FROM range(32), (SELECT id * 2 + 1 AS g FROM range(20)) GROUP BY g;
--> g:bigint,avg(CAST((IF((id = 0), (g / 100), 0)) AS DECIMAL(7,2))):decimal(11,6),avg(CAST((IF((id = 0), (g / 100), 0)) AS DECIMAL(12,2))):decimal(16,6)
--> 1	0.000313	0.000313
--> 11	0.003438	0.003438
--> 13	0.004063	0.004063
--> 15	0.004688	0.004688
--> 17	0.005313	0.005313
--> 19	0.005938	0.005938
--> 21	0.006563	0.006563
--> 23	0.007188	0.007188
--> 25	0.007813	0.007813
--> 27	0.008438	0.008438
--> 29	0.009063	0.009063
--> 3	0.000938	0.000938
--> 31	0.009688	0.009688
--> 33	0.010313	0.010313
--> 35	0.010938	0.010938
--> 37	0.011563	0.011563
--> 39	0.012188	0.012188
--> 5	0.001563	0.001563
--> 7	0.002188	0.002188
--> 9	0.002813	0.002813
SELECT sum(y), avg(y), sum(d), avg(d), avg(-d), median(y), percentile(d, 0.3), percentile_approx(d, 0.5) FROM VALUES (INTERVAL 1 MONTH, INTERVAL '0.000001' SECOND), (INTERVAL 2 MONTH, INTERVAL '0.000002' SECOND) AS t(y, d);
--> sum(y):interval month,avg(y):interval year to month,sum(d):interval second,avg(d):interval day to second,avg((- d)):interval day to second,median(y):interval year to month,percentile(d, 0.3, 1):interval day to second,percentile_approx(d, 0.5, 10000):interval second
--> 0-3	0-2	0 00:00:00.000003000	0 00:00:00.000002000	-0 00:00:00.000002000	0-1	0 00:00:00.000001000	0 00:00:00.000001000
SELECT sum(y) FROM VALUES (INTERVAL '2147483647' MONTH), (INTERVAL 1 MONTH) AS t(y);
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
SELECT try_sum(d), try_avg(d) FROM VALUES (INTERVAL '106751991' DAY), (INTERVAL 1 DAY) AS t(d);
--> try_sum(d):interval day,try_avg(d):interval day to second
--> NULL	NULL

-- Statistics. Their last digits depend on how the rows are divided, so the view says how.
CREATE TEMP VIEW pairs AS SELECT id % 3 AS g, 1e9 + id * id / 7 AS x, if(id % 5 = 0, NULL, id * 0.3d - id % 4) AS y FROM range(0, 42, 1, 3);
SELECT g, variance(x), var_pop(x), std(y), stddev_pop(y), skewness(x), kurtosis(y) FROM pairs GROUP BY g;
--> g:bigint,variance(x):double,var_pop(x):double,std(y):double,stddev_pop(y):double,skewness(x):double,kurtosis(y):double
--> 0	5259.214286979738	4883.556123624042	3.9965667083817653	3.810576841866412	0.6678536598808485	-0.9236901066264975
--> 1	5773.500001815649	5361.107144543103	3.690011086457847	3.51828752483904	0.6406997899325451	-1.150079101406901
--> 2	6313.499999064665	5862.535713417188	4.0963620223537145	3.9057279403206837	0.6154351900685583	-1.1552254162533857
SELECT g, corr(y, x), covar_samp(y, x), covar_pop(x, y), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x) FROM pairs GROUP BY g;
--> g:bigint,corr(y, x):double,covar_samp(y, x):double,covar_pop(x, y):double,regr_slope(y, x):double,regr_intercept(y, x):double,regr_r2(y, x):double
--> 0	0.8994525499581703	272.8846754714034	248.07697768375564	0.04735343629915047	-4.735343537667726E7	0.8090148896262548
--> 1	0.9263862134405374	236.8815584349142	215.34687132505815	0.049329675299218834	-4.932967456340273E7	0.8581914164526969
--> 2	0.9467947000564361	316.0994806107762	287.3631642026326	0.047586582493837404	-4.758658171165864E7	0.8964202040549567
SELECT g, regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x) FROM pairs GROUP BY g;
--> g:bigint,regr_sxx(y, x):double,regr_syy(y, x):double,regr_sxy(y, x):double,regr_count(y, x):bigint,regr_avgx(y, x):double,regr_avgy(y, x):double
--> 0	57627.21711011854	159.72545454545457	2728.846754714034	11	1.000000081116883E9	4.763636363636364
--> 1	48020.09277797033	136.1618181818182	2368.8155843491422	11	1.0000000728051949E9	4.327272727272727
--> 2	66426.17814881571	167.80181818181813	3160.994806107762	11	1.0000000892077922E9	5.027272727272727
SELECT corr(1, 1), covar_samp(1, 1), covar_pop(1, 1), var_samp(1), var_pop(1), skewness(1), regr_r2(1, 1), regr_sxx(1, 1);
--> corr(1, 1):double,covar_samp(1, 1):double,covar_pop(1, 1):double,var_samp(1):double,var_pop(1):double,skewness(1):double,regr_r2(1, 1):double,regr_sxx(1, 1):double
--> NULL	NULL	0.0	NULL	0.0	NULL	NULL	0.0
SELECT regr_r2(a, b), regr_r2(b, a), regr_slope(b, a), regr_intercept(b, a), kurtosis(a) FROM VALUES (1, 1), (1, 2) AS t(a, b);
--> regr_r2(a, b):double,regr_r2(b, a):double,regr_slope(b, a):double,regr_intercept(b, a):double,kurtosis(a):double
--> 1.0	NULL	NULL	NULL	NULL
SELECT corr(a, b) FROM VALUES (1, 1), (1, 2) AS t(a, b);
--> error DIVIDE_BY_ZERO

-- Percentiles, modes and joined text.
SELECT crop, median(n), percentile(price, array(0, 0.33, 1)), percentile(rain, 0.6, id), percentile(n, 0.5, 0), percentile(n, array()) FROM plots GROUP BY crop;
--> crop:string,median(n):double,percentile(price, array(0, 0.33, 1), 1):array<double>,percentile(rain, 0.6, id):double,percentile(n, 0.5, 0):double,percentile(n, array(), 1):array<double>
--> NULL	12.0	[99.99,99.99,99.99]	-1.3	NULL	NULL
--> oats	NULL	NULL	NULL	NULL	NULL
--> rye	3.0	[-0.07,0.8012,2.5]	0.7	NULL	NULL
--> épeautre	1.0	[4.0,4.0,4.0]	8.25	NULL	NULL
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY rain), percentile_cont(0.3) WITHIN GROUP (ORDER BY rain DESC), percentile_disc(0.4) WITHIN GROUP (ORDER BY price), percentile_disc(array(0, 0.4, 1)) WITHIN GROUP (ORDER BY n DESC) FROM plots;
--> percentile_cont(0.3) WITHIN GROUP (ORDER BY rain):double,percentile_cont(0.3) WITHIN GROUP (ORDER BY rain DESC):double,percentile_disc(0.4) WITHIN GROUP (ORDER BY price):double,percentile_disc(array(0, 0.4, 1)) WITHIN GROUP (ORDER BY n DESC):array<double>
--> 0.21999999999999997	2.46	1.25	[12.0,6.0,-4.0]
SELECT mode(crop), mode(n, false), mode(id, true), mode() WITHIN GROUP (ORDER BY price), mode() WITHIN GROUP (ORDER BY sown DESC) FROM plots;
--> mode(crop):string,mode(n):int,mode() WITHIN GROUP (ORDER BY id DESC):int,mode() WITHIN GROUP (ORDER BY price DESC):decimal(4,2),mode() WITHIN GROUP (ORDER BY sown):date
--> rye	3	1	-0.07	2020-03-02
SELECT listagg(crop, ', ') WITHIN GROUP (ORDER BY n DESC, id), string_agg(id) WITHIN GROUP (ORDER BY price NULLS LAST, id DESC), listagg(DISTINCT crop, '/') WITHIN GROUP (ORDER BY crop DESC), hex(listagg(cast(crop AS binary), x'00') WITHIN GROUP (ORDER BY id)) AS bytes FROM plots;
--> listagg(crop, , ) WITHIN GROUP (ORDER BY n DESC NULLS LAST, id ASC NULLS FIRST):string,listagg(id, NULL) WITHIN GROUP (ORDER BY price ASC NULLS LAST, id DESC NULLS LAST):string,listagg(DISTINCT crop, /) WITHIN GROUP (ORDER BY crop DESC NULLS LAST):string,bytes:string
--> épeautre, rye, rye, épeautre, rye, oats	4127563	épeautre/rye/oats	7279650072796500C3A97065617574726500727965006F61747300C3A970656175747265
SELECT percentile_approx(price, array(0.9, 0, 0.5)), approx_percentile(sown, 0.5), percentile_approx(cast(n AS tinyint), 0.5, 100), percentile_approx(cast(rain AS float), 1) FROM plots;
--> percentile_approx(price, array(0.9, 0, 0.5), 10000):array<decimal(4,2)>,approx_percentile(sown, 0.5, 10000):date,percentile_approx(CAST(n AS TINYINT), 0.5, 100):tinyint,percentile_approx(CAST(rain AS FLOAT), 1, 10000):float
--> [99.99,-0.07,2.50]	2001-01-01	3	8.25
SELECT percentile_approx(id * 7919 % 1000, array(0.01, 0.25, 0.77), 10) AS coarse, percentile_approx(id * 7919 % 120011, array(0.01, 0.5, 0.77)) AS fine FROM range(0, 120000, 1, 1);
--> coarse:array<bigint>,fine:array<bigint>
--> [0,283,705]	[1189,60005,92403]
SELECT approx_count_distinct(id), approx_count_distinct(id % 10), approx_count_distinct(cast(id % 1000 AS int)), approx_count_distinct(cast(id AS string), 0.1), approx_count_distinct(id / 3), approx_count_distinct(cast(id - 9000 AS decimal(30,3))), approx_count_distinct(array(id, 1)), approx_count_distinct(id % 13000, 0.01) FROM range(20000);
--> approx_count_distinct(id):bigint,approx_count_distinct((id % 10)):bigint,approx_count_distinct(CAST((id % 1000) AS INT)):bigint,approx_count_distinct(CAST(id AS STRING)):bigint,approx_count_distinct((id / 3)):bigint,approx_count_distinct(CAST((id - 9000) AS DECIMAL(30,3))):bigint,approx_count_distinct(array(id, 1)):bigint,approx_count_distinct((id % 13000)):bigint
--> 19522	10	1026	18946	19175	21120	19336	12950
SELECT histogram_numeric(id * 37 % 101, 4) AS ties, histogram_numeric(id * id / 7, 3) AS doubles, histogram_numeric(cast(id / 8 AS decimal(5,2)), 2) AS decimals FROM range(0, 300, 1, 3);
--> ties:array<struct<x:bigint,y:double>>,doubles:array<struct<x:double,y:double>>,decimals:array<struct<x:decimal(5,2),y:double>>
--> [{"x":13,"y":81.0},{"x":40,"y":83.0},{"x":66,"y":70.0},{"x":89,"y":66.0}]	[{"x":963.5714285714284,"y":143.0},{"x":5533.071428571429,"y":104.0},{"x":10680.42857142857,"y":53.0}]	[{"x":12.44,"y":200.0},{"x":31.19,"y":100.0}]
SELECT crop, histogram_numeric(n, 5), histogram_numeric(sown, 2) FROM plots GROUP BY crop;
--> crop:string,histogram_numeric(n, 5):array<struct<x:int,y:double>>,histogram_numeric(sown, 2):array<struct<x:date,y:double>>
--> NULL	[{"x":12,"y":1.0}]	[{"x":1500-01-01,"y":1.0}]
--> oats	NULL	NULL
--> rye	[{"x":3,"y":2.0}]	[{"x":1999-12-31,"y":1.0},{"x":2020-03-01,"y":2.0}]
--> épeautre	[{"x":-4,"y":1.0},{"x":6,"y":1.0}]	[{"x":2001-01-01,"y":1.0}]
SELECT percentile_approx(id * 7919 % 1000, array(0.01, 0.25, 0.77), 50) AS merged FROM range(0, 3000, 1, 3);
--> merged:array<bigint>
--> [0,255,751]

-- Mistakes.
SELECT histogram_numeric(1, 1);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT count();
--> error WRONG_NUM_ARGS.WITH_SUGGESTION
SELECT sum(true);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT sum(sown) FROM plots;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT bit_and('1');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT max(map(1, 1));
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT max_by(1, map(1, 1));
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT collect_set(array(map(1, 1)));
--> error DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE
SELECT percentile(1, 1.5);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT percentile(1, NULL);
--> error DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT percentile(1, array(0.5, NULL));
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT percentile(n, rain) FROM plots;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT percentile(id, 0.5, n) FROM plots;
--> error NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION
SELECT percentile_approx(1, 0.5, 0);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT percentile_cont(0.5) FROM plots;
--> error INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY n, id) FROM plots;
--> error INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS
SELECT mode(DISTINCT n) FROM plots;
--> error INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED
SELECT mode(n, dry) FROM plots;
--> error NON_FOLDABLE_ARGUMENT
SELECT listagg(crop, crop) FROM plots;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT listagg(DISTINCT crop) WITHIN GROUP (ORDER BY id) FROM plots;
--> error INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT
SELECT approx_count_distinct(1, 0.5);
--> error FAILED_FUNCTION_CALL
