SELECT e(), pi(), sqrt(2), cbrt(100), exp(1), expm1(1), ln(2), log(2), log(2, 10), log10(2), log2(10), log1p(1), pow(1.05, 10), power(2, 0.5), hypot(1, 2);
--> E():double,PI():double,SQRT(2):double,CBRT(100):double,EXP(1):double,EXPM1(1):double,ln(2):double,LOG(E(), 2):double,LOG(2, 10):double,LOG10(2):double,LOG2(10):double,LOG1P(1):double,pow(1.05, 10):double,POWER(2, 0.5):double,HYPOT(1, 2):double
--> 2.718281828459045	3.141592653589793	1.4142135623730951	4.641588833612779	2.7182818284590455	1.718281828459045	0.6931471805599453	0.6931471805599453	3.3219280948873626	0.3010299956639812	3.3219280948873626	0.6931471805599453	1.6288946267774422	1.4142135623730951	2.23606797749979
SELECT sin(1), cos(1), tan(1), csc(1), sec(1), cot(1), asin(0.7), acos(0.7), atan(2), atan2(1, -2), degrees(1), radians(1), sin(pi()), cos(pi() / 2), tan(pi() / 4);
--> SIN(1):double,COS(1):double,TAN(1):double,CSC(1):double,SEC(1):double,COT(1):double,ASIN(0.7):double,ACOS(0.7):double,ATAN(2):double,ATAN2(1, -2):double,DEGREES(1):double,RADIANS(1):double,SIN(PI()):double,COS((PI() / 2)):double,TAN((PI() / 4)):double
--> 0.8414709848078965	0.5403023058681398	1.5574077246549023	1.1883951057781212	1.8508157176809255	0.6420926159343306	0.775397496610753	0.7953988301841436	1.1071487177940904	2.677945044588987	57.29577951308232	0.017453292519943295	1.2246467991473532E-16	6.123233995736766E-17	0.9999999999999999
SELECT sinh(1), cosh(1), tanh(1), asinh(1), acosh(2), atanh(0.5), rint(2.5), sign(-2), signum(interval 1 day), factorial(20), factorial(21), sqrt('4');
--> SINH(1):double,COSH(1):double,TANH(1):double,ASINH(1):double,ACOSH(2):double,ATANH(0.5):double,rint(2.5):double,sign(-2):double,SIGNUM(INTERVAL '1' DAY):double,factorial(20):bigint,factorial(21):bigint,SQRT(4):double
--> 1.1752011936438014	1.543080634815244	0.7615941559557649	0.8813735870195429	1.3169578969248166	0.5493061443340548	2.0	-1.0	1.0	2432902008176640000	NULL	2.0
SELECT x, sqrt(x), cbrt(x), exp(x), ln(x), log10(x), log1p(x), log(x, 2), pow(x, 0.5), pow(x, -3), pow(-1, x), asin(x), atan(x), atan2(x, -1), sinh(x), tanh(x), asinh(x), sign(x), cot(x)
FROM VALUES (0D), (-0D), (-1D), (1000D), (double('inf')), (double('-inf')), (double('nan')), (null) t(x);
--> x:double,SQRT(x):double,CBRT(x):double,EXP(x):double,ln(x):double,LOG10(x):double,LOG1P(x):double,LOG(x, 2):double,pow(x, 0.5):double,pow(x, -3):double,pow(-1, x):double,ASIN(x):double,ATAN(x):double,ATAN2(x, -1):double,SINH(x):double,TANH(x):double,ASINH(x):double,sign(x):double,COT(x):double
--> -0.0	-0.0	-0.0	1.0	NULL	NULL	-0.0	NULL	0.0	-Infinity	1.0	-0.0	-0.0	3.141592653589793	-0.0	-0.0	0.0	-0.0	-Infinity
--> -1.0	NaN	-1.0	0.36787944117144233	NULL	NULL	NULL	NULL	NaN	-1.0	-1.0	-1.5707963267948966	-0.7853981633974483	-2.356194490192345	-1.1752011936438014	-0.7615941559557649	-0.8813735870195428	-1.0	-0.6420926159343306
--> -Infinity	NaN	-Infinity	0.0	NULL	NULL	NULL	NULL	Infinity	-0.0	NaN	NaN	-1.5707963267948966	-1.5707963267948966	-Infinity	-1.0	-Infinity	-1.0	NaN
--> 0.0	0.0	0.0	1.0	NULL	NULL	0.0	NULL	0.0	Infinity	1.0	0.0	0.0	3.141592653589793	0.0	0.0	0.0	0.0	Infinity
--> 1000.0	31.622776601683793	10.0	Infinity	6.907755278982137	3.0	6.90875477931522	0.10034333188799373	31.622776601683793	1.0E-9	1.0	NaN	1.5697963271282298	1.5717963264615635	Infinity	1.0	7.600902709541988	1.0	0.6801221323348698
--> Infinity	Infinity	Infinity	Infinity	Infinity	Infinity	Infinity	0.0	Infinity	0.0	NaN	NaN	1.5707963267948966	1.5707963267948966	Infinity	1.0	Infinity	1.0	NaN
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN	NaN

-- The last digits, over many arguments.
SELECT sum(hash(exp(x))) exp, sum(hash(expm1(x))) expm1, sum(hash(ln(x))) ln, sum(hash(log10(x))) log10, sum(hash(log2(x))) log2, sum(hash(log1p(x))) log1p,
  sum(hash(pow(abs(x), y))) pow, sum(hash(cbrt(x))) cbrt, sum(hash(hypot(x, y))) hypot, sum(hash(asin(x))) asin, sum(hash(acos(x))) acos, sum(hash(atan(x))) atan,
  sum(hash(atan2(x, y))) atan2, sum(hash(sinh(x))) sinh, sum(hash(cosh(x))) cosh, sum(hash(tanh(x))) tanh, sum(hash(asinh(x))) asinh, sum(hash(acosh(x))) acosh,
  sum(hash(atanh(x))) atanh, sum(hash(degrees(x))) degrees, sum(hash(radians(x))) radians, sum(hash(round(x, 3))) round, sum(hash(bround(float(x), 2))) bround,
  sum(hash(string(x), string(float(x)))) text, sum(hash(round(sin(x), 9), round(cos(x), 9), round(tan(x), 6))) circle
FROM (SELECT (id - 2000) / (1 + id % 7 * 700) x, id % 41 / 3 - 6 y FROM range(5000));
--> exp:bigint,expm1:bigint,ln:bigint,log10:bigint,log2:bigint,log1p:bigint,pow:bigint,cbrt:bigint,hypot:bigint,asin:bigint,acos:bigint,atan:bigint,atan2:bigint,sinh:bigint,cosh:bigint,tanh:bigint,asinh:bigint,acosh:bigint,atanh:bigint,degrees:bigint,radians:bigint,round:bigint,bround:bigint,text:bigint,circle:bigint
--> -93479762615	226850559735	-131143488118	-99225691799	-48041974187	79623052449	-126260074748	9477196610	26746158130	-2228797868898	-2220511277655	-84988930244	-4807678037	449785090563	459820429577	-72376469831	-98557757471	-5006996275602	-2160557513863	-33461551255	-183881038790	-151231551414	-18232647236	-83268632433	-108145899608

-- Rounding.
SELECT x, round(x), bround(x), round(x, 2), bround(x, -1), ceil(x), floor(x), round(float(x), 1)
FROM VALUES (2.5D), (-2.5D), (1.005D), (-0.4D), (25D), (1e300), (double('nan')), (null) t(x);
--> x:double,round(x, 0):double,bround(x, 0):double,round(x, 2):double,bround(x, -1):double,CEIL(x):bigint,FLOOR(x):bigint,round(x, 1):float
--> -0.4	0.0	0.0	-0.4	0.0	0	-1	-0.4
--> -2.5	-3.0	-2.0	-2.5	0.0	-2	-3	-2.5
--> 1.005	1.0	1.0	1.01	0.0	2	1	1.0
--> 1.0E300	1.0E300	1.0E300	1.0E300	1.0E300	9223372036854775807	9223372036854775807	Infinity
--> 2.5	3.0	2.0	2.5	0.0	3	2	2.5
--> 25.0	25.0	25.0	25.0	20.0	25	25	25.0
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NaN	NaN	NaN	NaN	NaN	0	0	NaN
SELECT x, round(x), bround(x, 1), round(x, -1), round(x, 5), round(x, -9), ceil(x), floor(x), ceiling(x, 1), floor(x, -2) FROM VALUES (999.95), (-0.25), (0.00), (null) t(x);
--> x:decimal(5,2),round(x, 0):decimal(4,0),bround(x, 1):decimal(5,1),round(x, -1):decimal(4,0),round(x, 5):decimal(6,2),round(x, -9):decimal(10,0),CEIL(x):decimal(4,0),FLOOR(x):decimal(4,0),ceiling(x, 1):decimal(5,1),floor(x, -2):decimal(4,0)
--> -0.25	0	-0.2	0	-0.25	0	0	-1	-0.2	-100
--> 0.00	0	0.0	0	0.00	0	0	0	0.0	0
--> 999.95	1000	1000.0	1000	999.95	0	1000	999	1000.0	900
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT round(25, -1), bround(25, -1), round(-25L, -1), round(5Y, 3), round(5, -100), round(1.5, null), round('1.5'), ceil(1), ceiling(1.5F), ceil(15, -1), floor(1.25D, 1);
--> round(25, -1):int,bround(25, -1):int,round(-25, -1):bigint,round(5, 3):tinyint,round(5, -100):int,round(1.5, NULL):decimal(2,0),round(1.5, 0):double,CEIL(1):bigint,ceiling(1.5):bigint,ceil(15, -1):decimal(11,0),floor(1.25, 1):decimal(17,1)
--> 30	20	-30	5	0	NULL	2.0	1	2	20	1.2
SELECT round(127Y, -1);
--> error ARITHMETIC_OVERFLOW
SELECT round(99999999999999999999999999999999999999, -1);
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION
SELECT round(1.5, id) FROM range(1);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT ceil(1.5, 1L);
--> error NON_FOLDABLE_ARGUMENT
SELECT x, width_bucket(x, 0, 10, 5), width_bucket(x, 10, 0, 5), width_bucket(x, 1, 1, 5), width_bucket(x, 0, 10, 0) FROM VALUES (-1), (0), (2), (9.9), (10), (null) t(x);
--> x:decimal(11,1),width_bucket(x, 0, 10, 5):bigint,width_bucket(x, 10, 0, 5):bigint,width_bucket(x, 1, 1, 5):bigint,width_bucket(x, 0, 10, 0):bigint
--> -1.0	0	6	NULL	NULL
--> 0.0	1	6	NULL	NULL
--> 10.0	6	1	NULL	NULL
--> 2.0	2	5	NULL	NULL
--> 9.9	5	1	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL
SELECT width_bucket(interval 3 years, interval 0 years, interval 10 years, 5);
--> width_bucket(INTERVAL '3' YEAR, INTERVAL '0' YEAR, INTERVAL '10' YEAR, 5):bigint
--> 2

-- Other bases.
SELECT bin(13), bin(-1), hex(255), hex(-1), hex('é'), hex(x'00ff'), hex(unhex('abC')), unhex('g'), hex(unhex(''));
--> bin(13):string,bin(-1):string,hex(255):string,hex(-1):string,hex(é):string,hex(X'00FF'):string,hex(unhex(abC)):string,unhex(g):binary,hex(unhex()):string
--> 1101	1111111111111111111111111111111111111111111111111111111111111111	FF	FFFFFFFFFFFFFFFF	C3A9	00FF	0ABC	NULL	
SELECT s, conv(s, 10, 16), conv(s, 10, -2), conv(s, 16, -10) FROM VALUES ('255'), (' 12z'), ('-10'), ('-0'), (''), ('ffffffffffffffff'), ('+1') t(s);
--> s:string,conv(s, 10, 16):string,conv(s, 10, -2):string,conv(s, 16, -10):string
--> 	NULL	NULL	NULL
-->  12z	C	1100	18
--> +1	0	0	0
--> -0	0	-0	-0
--> -10	FFFFFFFFFFFFFFF6	-1010	-16
--> 255	FF	11111111	597
--> ffffffffffffffff	0	0	-1
SELECT conv('zz', 36, 10), conv('1', 1, 10), conv('1', 10, 37), conv('-9223372036854775809', 10, 10), conv('-9223372036854775809', 10, -10);
--> conv(zz, 36, 10):string,conv(1, 1, 10):string,conv(1, 10, 37):string,conv(-9223372036854775809, 10, 10):string,conv(-9223372036854775809, 10, -10):string
--> 1295	NULL	NULL	18446744073709551615	-9223372036854775807
SELECT conv('18446744073709551616', 10, 16);
--> error ARITHMETIC_OVERFLOW

-- Hashes.
SELECT hash(1Y), hash(-1), hash(1L), hash(true), hash(1.5F), hash(-0D), hash(double('nan')), hash(1.5), hash(-99999999999999999999.5), hash(cast(128 AS decimal(20))), hash(null);
--> hash(1):int,hash(-1):int,hash(1):int,hash(true):int,hash(1.5):int,hash(-0.0):int,hash(nan):int,hash(1.5):int,hash(-99999999999999999999.5):int,hash(CAST(128 AS DECIMAL(20,0))):int,hash(NULL):int
--> -559580957	-1604776387	-1712319331	-559580957	-221251528	-1670924195	-1281358385	-18083236	564454047	-544401882	42
SELECT hash(''), hash('abcdé'), hash(date'2020-01-01', timestamp'2020-01-01'), hash(array(1, null, 2)), hash(struct(1, 'a')), hash(interval 1 day), hash(make_interval(1, 2, 3, 4, 5));
--> hash():int,hash(abcdé):int,hash(DATE '2020-01-01', TIMESTAMP '2020-01-01 00:00:00'):int,hash(array(1, NULL, 2)):int,hash(struct(1, a)):int,hash(INTERVAL '1' DAY):int,hash(make_interval(1, 2, 3, 4, 5, 0, 0.000000)):int
--> 142593372	1633936390	1925834668	-222940379	-936062819	892267096	58902042
SELECT xxhash64(1Y), xxhash64(1L, 'a'), xxhash64(1.5F, 1.5D, 1.5), xxhash64(repeat('é', 41)), xxhash64(-99999999999999999999.5), xxhash64(array(1, 2)), xxhash64(make_interval(1, 2, 3, 4, 5));
--> xxhash64(1):bigint,xxhash64(1, a):bigint,xxhash64(1.5, 1.5, 1.5):bigint,xxhash64(repeat(é, 41)):bigint,xxhash64(-99999999999999999999.5):bigint,xxhash64(array(1, 2)):bigint,xxhash64(make_interval(1, 2, 3, 4, 5, 0, 0.000000)):bigint
--> -6698625589789238999	-8527884376001292090	337679670480799334	-1771852762009670884	2954880024863912356	-8133857028838179022	2277779084959284036
SELECT hash(map(1, 1));
--> error DATATYPE_MISMATCH.HASH_MAP_TYPE

-- Random numbers.
SELECT rand(7), random(7L), randn(-1), rand(null), uniform(1, 100, 3), uniform(1.0, 2.50, 3), randstr(12, 5), uuid(9), monotonically_increasing_id(), spark_partition_id() FROM range(0, 3, 1, 1);
--> rand(7):double,rand(7):double,randn(-1):double,rand(NULL):double,uniform(1, 100, 3):int,uniform(1.0, 2.50, 3):decimal(3,2),randstr(12, 5):string,uuid():string,monotonically_increasing_id():bigint,SPARK_PARTITION_ID():int
--> 0.28188121484885875	0.28188121484885875	-1.1760378827493814	0.7604953758285915	26	1.39	R0TmgfhbaigB	60503cd5-aaf1-4b40-9188-7f75ac224932	0	0
--> 0.45998819035056326	0.45998819035056326	-1.0679011132022822	0.5234194256885571	67	2.00	2YFKmvhyVelp	728c8ea9-e5db-4d5a-bf35-e017c7c4292b	1	0
--> 0.7690971666031955	0.7690971666031955	-0.20628006257477927	0.0953472826424725	94	2.41	yU7hLNlh9gco	08c0614e-b263-4396-8a6a-fc83cffef7ee	2	0
SELECT count(DISTINCT u), min(u), max(u) FROM (SELECT uuid(-5) u FROM range(0, 500, 1, 1));
--> count(DISTINCT u):bigint,min(u):string,max(u):string
--> 500	0014c083-672c-401a-87cf-849c5b4d8578	ff3723e7-8c79-46c0-b8c3-149ceb4aa2fa
SELECT sum(int(b)) FROM (SELECT rand(1) BETWEEN 0.25 AND 0.5 b FROM range(0, 100, 1, 1));
--> sum(b):bigint
--> 19
SELECT rand() = rand(), uuid() = uuid();
--> (rand() = rand()):boolean,(uuid() = uuid()):boolean
--> false	false
SELECT rand(id) FROM range(1);
--> error SEED_EXPRESSION_IS_UNFOLDABLE
SELECT rand('1');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- The inverse hyperbolic functions take arguments whose squares overflow.
SELECT x, asinh(x), acosh(x) FROM VALUES (1e308), (-1e308), (1.4e154), (-1.4e154), (1.3e154), (-3e8), (double('inf')), (double('-inf')), (double('nan')) AS t(x);
--> x:double,ASINH(x):double,ACOSH(x):double
--> -1.0E308	-709.889355822726	NaN
--> -1.4E154	-355.6277237382642	NaN
--> -3.0E8	-Infinity	NaN
--> -Infinity	-Infinity	NaN
--> 1.0E308	709.889355822726	709.889355822726
--> 1.3E154	355.55361576611045	355.55361576611045
--> 1.4E154	355.6277237382642	355.6277237382642
--> Infinity	Infinity	Infinity
--> NaN	NaN	NaN
