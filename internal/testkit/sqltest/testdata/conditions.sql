-- Comparisons.
SELECT a, b, a = b, a != b, a <=> b, a < b, a <= b, a > b, a >= b
FROM VALUES (0D, -0D), (double('nan'), double('nan')), (double('nan'), double('inf')), (1D, double('nan')), (null, 1D), (null, null) t(a, b);
--> a:double,b:double,(a = b):boolean,(NOT (a = b)):boolean,(a <=> b):boolean,(a < b):boolean,(a <= b):boolean,(a > b):boolean,(a >= b):boolean
--> 0.0	-0.0	true	false	true	false	true	false	true
--> 1.0	NaN	false	true	false	true	true	false	false
--> NULL	1.0	NULL	NULL	false	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	true	NULL	NULL	NULL	NULL
--> NaN	Infinity	false	true	false	false	false	true	true
--> NaN	NaN	true	false	true	false	true	false	true
SELECT a, b, a = b, a < b, equal_null(a, b) FROM VALUES ('a', 'B'), ('é', 'z'), ('', 'a'), ('😀', 'ﬁ'), (null, '') t(a, b);
--> a:string,b:string,(a = b):boolean,(a < b):boolean,equal_null(a, b):boolean
--> 	a	false	true	false
--> NULL		NULL	NULL	false
--> a	B	false	false	false
--> é	z	false	false	false
--> 😀	ﬁ	false	false	false
SELECT a < b, a = b, a <=> b FROM VALUES (array(1, null), array(1, null)), (array(1), array(1, 0)), (array(null), array(0)), (null, array(1)) t(a, b);
--> (a < b):boolean,(a = b):boolean,(a <=> b):boolean
--> NULL	NULL	false
--> false	true	true
--> true	false	false
--> true	false	false
SELECT named_struct('a', 1) = named_struct('b', 1), array(1) < array(2L), false < true, x'00' < x'ff', null = null, null <=> null;
--> (named_struct(a, 1) = named_struct(b, 1)):boolean,(array(1) < array(2)):boolean,(false < true):boolean,(X'00' < X'FF'):boolean,(NULL = NULL):boolean,(NULL <=> NULL):boolean
--> true	true	true	true	NULL	true
SELECT 1 = '1', 1.5 < '1.51', date'2020-01-01' < '2020-01-02', date'2020-01-01' = timestamp'2020-01-01', true = 'yes', 16777217 = 16777216F;
--> (1 = 1):boolean,(1.5 < 1.51):boolean,(DATE '2020-01-01' < 2020-01-02):boolean,(DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00'):boolean,(true = yes):boolean,(16777217 = 1.6777216E7):boolean
--> true	true	true	true	true	false
SELECT a, a < 1.005, a = 1.000, a > 1000000000000L, a IN (1, 2.5, 1e2BD), a BETWEEN 0.06 - 0.01 AND 1 FROM VALUES (1.00), (1.01), (2.50), (null) t(a);
--> a:decimal(3,2),(a < 1.005):boolean,(a = 1.000):boolean,(a > 1000000000000):boolean,(a IN (1, 2.5, 100)):boolean,between(a, (0.06 - 0.01), 1):boolean
--> 1.00	true	true	false	true	true
--> 1.01	false	false	false	false	false
--> 2.50	false	false	false	true	false
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT a FROM VALUES (1Y), (127Y), (null) t(a) WHERE a < 300 AND a != 1.5 AND a NOT IN (1, 257);
--> a:tinyint
--> 127
SELECT 0.5000000000000000000000000000000000001 = cast(1 AS decimal(38, 0));
--> (0.5000000000000000000000000000000000001 = CAST(1 AS DECIMAL(38,0))):boolean
--> true
SELECT n, n > 0.5, n >= 0.5, n < -0.5, n <= -0.5, 0.5 > n, 0.5 <= n, n < 99999999999999999999.5 FROM VALUES (-1), (0), (1), (null) t(n);
--> n:int,(n > 0):boolean,(n >= 1):boolean,(n < 0):boolean,(n <= -1):boolean,(1 > n):boolean,(1 <= n):boolean,true:boolean
--> -1	false	false	true	true	true	false	true
--> 0	false	false	false	false	true	false	true
--> 1	true	true	false	false	false	true	true
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	true
SELECT 99999999999999999999.5 BETWEEN n AND n, null BETWEEN n AND 1, 1 BETWEEN 0.5 AND n FROM VALUES (1), (null) t(n);
--> between(99999999999999999999.5, n, n):boolean,between(NULL, n, 1):boolean,between(1, 0.5, n):boolean
--> NULL	NULL	NULL
--> false	NULL	true
SELECT 1 = true;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT 1 = 'a';
--> error CAST_INVALID_INPUT
SELECT array(1) = array(1.0);
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT map(1, 1) = map(1, 1);
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

-- Three truth values.
SELECT a, b, a AND b, a OR b, NOT a, a IS NULL, a IS NOT NULL FROM VALUES (true), (false), (null) x(a), VALUES (true), (false), (null) y(b);
--> a:boolean,b:boolean,(a AND b):boolean,(a OR b):boolean,(NOT a):boolean,(a IS NULL):boolean,(a IS NOT NULL):boolean
--> NULL	NULL	NULL	NULL	NULL	true	false
--> NULL	false	false	NULL	NULL	true	false
--> NULL	true	NULL	true	NULL	true	false
--> false	NULL	false	NULL	true	false	true
--> false	false	false	false	true	false	true
--> false	true	false	true	true	false	true
--> true	NULL	NULL	true	false	false	true
--> true	false	false	true	false	false	true
--> true	true	true	true	false	false	true
SELECT 'true' AND true, NOT 'f', null OR null;
--> (true AND true):boolean,(NOT f):boolean,(NULL OR NULL):boolean
--> true	true	NULL
SELECT 1 AND true;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT 1 OR 1;
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
SELECT a, a IN (1, 2), a IN (1, null), a NOT IN (2, null), a IN (b, 3), a IN ('1', 2.0) FROM VALUES (1, 1), (3, null), (4, null), (null, 1) t(a, b);
--> a:int,(a IN (1, 2)):boolean,(a IN (1, NULL)):boolean,(NOT (a IN (2, NULL))):boolean,(a IN (b, 3)):boolean,(a IN (1, 2.0)):boolean
--> 1	true	true	NULL	true	true
--> 3	false	NULL	NULL	true	false
--> 4	false	NULL	NULL	NULL	false
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT s, s IN ('a', 'b'), (s, 1) IN (('a', 1), ('c', 2)) FROM VALUES ('a'), ('c') t(s);
--> s:string,(s IN (a, b)):boolean,(named_struct(s, s, col2, 1) IN (named_struct(col1, a, col2, 1), named_struct(col1, c, col2, 2))):boolean
--> a	true	true
--> c	false	false
SELECT 1 IN (date'2020-01-01');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES

-- An earlier argument guards a later one.
SELECT a, a != 0 AND 1 / a > 0, a = 0 OR 1 / a > 0, if(a = 0, -1, 1 / a), coalesce(nullif(a, 1), 1 / a), nvl2(nullif(a, 0), 1 / a, 0),
  CASE WHEN a = 0 THEN 'none' WHEN 1 / a < 1 THEN 'some' END, nanvl(a, 1 / a) FROM VALUES (0), (1), (2) t(a);
--> a:int,((NOT (a = 0)) AND ((1 / a) > 0)):boolean,((a = 0) OR ((1 / a) > 0)):boolean,(IF((a = 0), -1, (1 / a))):double,coalesce(nullif(a, 1), (1 / a)):double,nvl2(nullif(a, 0), (1 / a), 0):double,CASE WHEN (a = 0) THEN none WHEN ((1 / a) < 1) THEN some END:string,nanvl(a, (1 / a)):double
--> 0	false	true	-1.0	0.0	0.0	none	0.0
--> 1	true	true	1.0	1.0	1.0	NULL	1.0
--> 2	true	true	0.5	2.0	0.5	some	2.0
SELECT a + int(s), a = bigint(s), double(s) / a, nullif(length, 0) * (1 / length) FROM VALUES (null, 'x', 0), (2, '4', 1) t(a, s, length);
--> (a + s):int,(a = s):boolean,(s / a):double,(nullif(length, 0) * (1 / length)):double
--> 6	false	2.0	1.0
--> NULL	NULL	NULL	NULL

-- Choices.
SELECT CASE a WHEN 1 THEN 1.5 WHEN 2 THEN 10 ELSE null END, if(a > 1, array(a), array(1.5)), if(null, 1, 2L) FROM VALUES (1), (2), (null) t(a);
--> CASE WHEN (a = 1) THEN 1.5 WHEN (a = 2) THEN 10 ELSE NULL END:decimal(11,1),(IF((a > 1), array(a), array(1.5))):array<decimal(11,1)>,(IF(NULL, 1, 2)):bigint
--> 1.5	[1.5]	2
--> 10.0	[2.0]	2
--> NULL	[1.5]	2
SELECT coalesce(null, a, b, 0), nvl(a, '7'), ifnull(a, b), nullif(a, b), nullifzero(b), zeroifnull(a), coalesce(null)
FROM VALUES (1, 1L), (null, 0L), (null, null) t(a, b);
--> coalesce(NULL, a, b, 0):bigint,nvl(a, 7):bigint,ifnull(a, b):bigint,nullif(a, b):int,nullifzero(b):bigint,zeroifnull(a):int,coalesce(NULL):void
--> 0	7	0	NULL	NULL	0	NULL
--> 0	7	NULL	NULL	NULL	0	NULL
--> 1	1	1	NULL	1	1	NULL
SELECT least(a, b, 1), greatest(a, b), isnan(a), nanvl(a, b) FROM VALUES (double('nan'), 2D), (null, 0D), (null, null), (0D, -0D) t(a, b);
--> least(a, b, 1):double,greatest(a, b):double,isnan(a):boolean,nanvl(a, b):double
--> 0.0	0.0	false	0.0
--> 0.0	0.0	false	NULL
--> 1.0	NULL	false	NULL
--> 1.0	NaN	true	2.0
SELECT least('b', 'a', null), greatest(array(1), array(1, 0)), least(1, 2.5), greatest(date'2020-01-02', timestamp'2020-01-01'), nanvl(1F, null);
--> least(b, a, NULL):string,greatest(array(1), array(1, 0)):array<int>,least(1, 2.5):decimal(11,1),greatest(DATE '2020-01-02', TIMESTAMP '2020-01-01 00:00:00'):timestamp,nanvl(1.0, NULL):float
--> a	[1,0]	1.0	2020-01-02 00:00:00	1.0
SELECT CASE WHEN 1 THEN 1 END;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT if(true, 1, date'2020-01-01');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT coalesce(map('1', 1), map(1, 1));
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT greatest(1, '2');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT least(1);
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION

-- Errors on purpose.
SELECT assert_true(1 < 2), assert_true(true, 'never'), if(true, 1, raise_error('never'));
--> assert_true((1 < 2), '(1 < 2)' is not true!):void,assert_true(true, never):void,(IF(true, 1, raise_error(USER_RAISED_EXCEPTION, map(errorMessage, never)))):int
--> NULL	NULL	1
SELECT assert_true(a > 0) FROM VALUES (1), (null) t(a);
--> error USER_RAISED_EXCEPTION
SELECT raise_error('stop');
--> error USER_RAISED_EXCEPTION

SELECT typeof(1), typeof(null), typeof(1.5), typeof(array(map('a', struct(1 AS b)))), typeof(1 / 0), current_database(), current_catalog();
--> typeof(1):string,typeof(NULL):string,typeof(1.5):string,typeof(array(map(a, struct(1 AS b)))):string,typeof((1 / 0)):string,current_schema():string,current_catalog():string
--> int	void	decimal(2,1)	array<map<string,struct<b:int>>>	double	default	spark_catalog

-- Lambdas read the columns of their row, and the variables of the lambdas around them.
SELECT transform(a, (x, i) -> if(i = 0, n, x - a[i - 1]) * size(a)), transform(a, x -> filter(a, y -> y > x + n)), filter(a, x -> n != 0 AND x / n > 1)
FROM VALUES (array(1, 4, 9), 2), (null, 1), (array(), 1), (array(5, null), 0) t(a, n) WHERE n IS NOT NULL;
--> transform(a, lambdafunction(((IF((namedlambdavariable() = 0), n, (namedlambdavariable() - a[(namedlambdavariable() - 1)]))) * size(a)), namedlambdavariable(), namedlambdavariable())):array<int>,transform(a, lambdafunction(filter(a, lambdafunction((namedlambdavariable() > (namedlambdavariable() + n)), namedlambdavariable())), namedlambdavariable())):array<array<int>>,filter(a, lambdafunction(((NOT (n = 0)) AND ((namedlambdavariable() / n) > 1)), namedlambdavariable())):array<int>
--> NULL	NULL	NULL
--> [0,null]	[[],[]]	[]
--> [6,9,15]	[[4,9],[9],[]]	[4,9]
--> []	[]	[]
SELECT k, map('a', 1, 'b', 2)[k], array_contains(array('b', null), k), transform(array(1, 2), x -> nullif(nullif(x, 1), length(k) + 1)) FROM VALUES ('a'), ('b'), ('cc'), (null) t(k);
--> k:string,map(a, 1, b, 2)[k]:int,array_contains(array(b, NULL), k):boolean,transform(array(1, 2), lambdafunction(nullif(nullif(namedlambdavariable(), 1), (length(k) + 1)), namedlambdavariable())):array<int>
--> NULL	NULL	NULL	[null,2]
--> a	1	NULL	[null,null]
--> b	2	true	[null,null]
--> cc	NULL	NULL	[null,2]
