-- From text.
SELECT s, try_cast(s AS tinyint), try_cast(s AS bigint), try_cast(s AS float), try_cast(s AS double), try_cast(s AS decimal(5, 2)), try_cast(s AS boolean)
FROM VALUES ('1'), (' +007 '), ('-128'), ('128'), ('1.'), ('-.5e1'), ('1.005'), ('999.995'), ('1e'), ('1d'), ('0x1p3'), ('0x10'), ('1_0'), (''), ('-'), ('.'),
  ('NaN'), ('-nan'), ('-Inf'), ('+infinity'), ('1e400'), ('1e-400'), ('-9223372036854775808'), ('9223372036854775808'), ('Y'), (' false'), ('on'), ('1é'), (null) t(s);
--> s:string,s:tinyint,s:bigint,s:float,s:double,s:decimal(5,2),s:boolean
--> 	NULL	NULL	NULL	NULL	NULL	NULL
-->  +007 	7	7	7.0	7.0	7.00	NULL
-->  false	NULL	NULL	NULL	NULL	NULL	false
--> +infinity	NULL	NULL	Infinity	Infinity	NULL	NULL
--> -	NULL	NULL	NULL	NULL	NULL	NULL
--> -.5e1	NULL	NULL	-5.0	-5.0	-5.00	NULL
--> -128	-128	-128	-128.0	-128.0	-128.00	NULL
--> -9223372036854775808	NULL	-9223372036854775808	-9.223372E18	-9.223372036854776E18	NULL	NULL
--> -Inf	NULL	NULL	-Infinity	-Infinity	NULL	NULL
--> -nan	NULL	NULL	NULL	NULL	NULL	NULL
--> .	NULL	NULL	NULL	NULL	NULL	NULL
--> 0x10	NULL	NULL	NULL	NULL	NULL	NULL
--> 0x1p3	NULL	NULL	8.0	8.0	NULL	NULL
--> 1	1	1	1.0	1.0	1.00	true
--> 1.	NULL	NULL	1.0	1.0	1.00	NULL
--> 1.005	NULL	NULL	1.005	1.005	1.01	NULL
--> 128	NULL	128	128.0	128.0	128.00	NULL
--> 1_0	NULL	NULL	NULL	NULL	NULL	NULL
--> 1d	NULL	NULL	1.0	1.0	NULL	NULL
--> 1e	NULL	NULL	NULL	NULL	NULL	NULL
--> 1e-400	NULL	NULL	0.0	0.0	0.00	NULL
--> 1e400	NULL	NULL	Infinity	Infinity	NULL	NULL
--> 1é	NULL	NULL	NULL	NULL	NULL	NULL
--> 9223372036854775808	NULL	NULL	9.223372E18	9.223372036854776E18	NULL	NULL
--> 999.995	NULL	NULL	999.995	999.995	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NaN	NULL	NULL	NaN	NaN	NULL	NULL
--> Y	NULL	NULL	NULL	NULL	NULL	true
--> on	NULL	NULL	NULL	NULL	NULL	NULL
SELECT cast('1.5' AS int);
--> error CAST_INVALID_INPUT
SELECT cast('1e20' AS decimal);
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT cast('1e40' AS decimal);
--> error NUMERIC_OUT_OF_SUPPORTED_RANGE
SELECT cast('x' AS decimal);
--> error CAST_INVALID_INPUT
SELECT cast('2020-13-01' AS date);
--> error CAST_INVALID_INPUT
SELECT cast('x' AS interval year);
--> error INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING
SELECT cast('2020-2-9' AS date), cast('2020-02-09 1:2:3.5+01:00' AS timestamp), cast('2020-02-09T01:02' AS timestamp_ntz), cast('1-2' AS interval year to month),
  cast('1 02:03' AS interval day to minute), cast('1 month 2 hours' AS interval), cast('x' AS interval), hex(cast('é' AS binary));
--> CAST(2020-2-9 AS DATE):date,CAST(2020-02-09 1:2:3.5+01:00 AS TIMESTAMP):timestamp,CAST(2020-02-09T01:02 AS TIMESTAMP_NTZ):timestamp_ntz,CAST(1-2 AS INTERVAL YEAR TO MONTH):interval year to month,CAST(1 02:03 AS INTERVAL DAY TO MINUTE):interval day to minute,CAST(1 month 2 hours AS INTERVAL):interval,CAST(x AS INTERVAL):interval,hex(CAST(é AS BINARY)):string
--> 2020-02-09	2020-02-09 00:02:03.5	2020-02-09 01:02:00	1-2	1 02:03:00.000000000	1 months 2 hours	NULL	C3A9

-- To text.
SELECT string(d), string(float(d)) FROM VALUES (0.5D), (-0D), (100D), (1e7), (0.001D), (0.0009765625D), (1.2345e-5), (2e23), (0.1D + 0.2D), (double('-inf')) t(d);
--> d:string,d:string
--> -0.0	-0.0
--> -Infinity	-Infinity
--> 0.001	0.001
--> 0.30000000000000004	0.3
--> 0.5	0.5
--> 1.0E7	1.0E7
--> 1.2345E-5	1.2345E-5
--> 1.9999999999999998E23	2.0E23
--> 100.0	100.0
--> 9.765625E-4	9.765625E-4
SELECT string(-0.05), string(0.000000010), string(-99999999999999999999999999999999999.999), string(true), string(x'4142'), string(date'0001-01-01'),
  string(timestamp'2020-01-01 00:00:00.120'), string(interval '1 2' day to hour), string(make_interval(1, 2));
--> -0.05:string,1.0E-8:string,-99999999999999999999999999999999999.999:string,true:string,X'4142':string,DATE '0001-01-01':string,TIMESTAMP '2020-01-01 00:00:00.12':string,INTERVAL '1 02' DAY TO HOUR:string,make_interval(1, 2, 0, 0, 0, 0, 0.000000):string
--> -0.05	0.000000010	-99999999999999999999999999999999999.999	true	AB	0001-01-01	2020-01-01 00:00:00.12	INTERVAL '1 02' DAY TO HOUR	1 years 2 months
SELECT string(array(null, 1)), string(map('a', array(1.5), 'b', null)), string(struct(1, null, 'a', struct())), string(array());
--> array(NULL, 1):string,map(a, array(1.5), b, NULL):string,struct(1, NULL, a, struct()):string,array():string
--> [null, 1]	{a -> [1.5], b -> null}	{1, null, a, {}}	[]

-- Between numbers.
SELECT d, try_cast(d AS tinyint), try_cast(d AS int), try_cast(d AS bigint), try_cast(d AS decimal(12, 2)), float(d), boolean(d)
FROM VALUES (-128.9D), (128D), (1.005D), (-0D), (2147483647.9D), (9223372036854775807D), (1e300), (double('nan')), (null) t(d);
--> d:double,d:tinyint,d:int,d:bigint,d:decimal(12,2),d:float,d:boolean
--> -0.0	0	0	0	0.00	-0.0	false
--> -128.9	-128	-128	-128	-128.90	-128.9	true
--> 1.005	1	1	1	1.01	1.005	true
--> 1.0E300	NULL	NULL	NULL	NULL	Infinity	true
--> 128.0	NULL	128	128	128.00	128.0	true
--> 2.1474836479E9	NULL	2147483647	2147483647	2147483647.90	2.14748365E9	true
--> 9.223372036854776E18	NULL	NULL	9223372036854775807	NULL	9.223372E18	true
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NaN	NULL	NULL	NULL	NULL	NaN	true
SELECT n, try_cast(n AS smallint), try_cast(n AS bigint), try_cast(n AS decimal(4, 1)), try_cast(n AS decimal(38, 18)), float(n), double(n), boolean(n)
FROM VALUES (0.00), (-0.95), (999.95), (32767.99), (9223372036854775807.99), (-123456789012345678901234567890.12) t(n);
--> n:decimal(32,2),n:smallint,n:bigint,n:decimal(4,1),n:decimal(38,18),n:float,n:double,n:boolean
--> -0.95	0	0	-1.0	-0.950000000000000000	-0.95	-0.95	true
--> -123456789012345678901234567890.12	NULL	NULL	NULL	NULL	-1.2345679E29	-1.2345678901234568E29	true
--> 0.00	0	0	0.0	0.000000000000000000	0.0	0.0	false
--> 32767.99	32767	32767	NULL	32767.990000000000000000	32767.99	32767.99	true
--> 9223372036854775807.99	NULL	9223372036854775807	NULL	9223372036854775807.990000000000000000	9.223372E18	9.223372036854776E18	true
--> 999.95	999	999	NULL	999.950000000000000000	999.95	999.95	true
SELECT n, try_cast(n AS int), try_cast(n AS decimal(18, 2)), cast(n AS decimal(25, 5)), float(n), double(n) FROM VALUES (-1L), (9007199791611905L), (-9223372036854775808L) t(n);
--> n:bigint,n:int,n:decimal(18,2),n:decimal(25,5),n:float,n:double
--> -1	-1	-1.00	-1.00000	-1.0	-1.0
--> -9223372036854775808	NULL	NULL	-9223372036854775808.00000	-9.223372E18	-9.223372036854776E18
--> 9007199791611905	NULL	9007199791611905.00	9007199791611905.00000	9.0072003E15	9.007199791611904E15
SELECT int(true), double(false), cast(true AS decimal(3, 1)), cast(0.1F AS decimal(20, 18)), double(0.1F), cast(double('inf') AS decimal), decimal(1.5), smallint(1), bigint(1Y);
--> true:int,false:double,CAST(true AS DECIMAL(3,1)):decimal(3,1),CAST(0.1 AS DECIMAL(20,18)):decimal(20,18),0.1:double,CAST(inf AS DECIMAL(10,0)):decimal(10,0),1.5:decimal(10,0),1:smallint,1:bigint
--> 1	0.0	1.0	0.100000001490116120	0.10000000149011612	NULL	2	1	1
SELECT cast(128 AS tinyint);
--> error CAST_OVERFLOW
SELECT cast(double('nan') AS int);
--> error CAST_OVERFLOW
SELECT cast(99.95 AS decimal(3, 1));
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT cast(1e10 AS decimal);
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- Times and intervals.
SELECT timestamp(1), timestamp(-1.9999999), timestamp(1.5D), bigint(timestamp(-1.5)), double(timestamp(1.25)), cast(timestamp(1.25) AS decimal(5, 1));
--> 1:timestamp,-1.9999999:timestamp,1.5:timestamp,-1.5:bigint,1.25:double,CAST(1.25 AS DECIMAL(5,1)):decimal(5,1)
--> 1970-01-01 00:00:01	1969-12-31 23:59:58.000001	1970-01-01 00:00:01.5	-2	1.25	1.3
SELECT timestamp(double('nan'));
--> error CAST_INVALID_INPUT
SELECT timestamp(1e30);
--> error CAST_OVERFLOW
SELECT int(timestamp'2100-01-01');
--> error CAST_OVERFLOW
SELECT int(interval '1-2' year to month), int(interval '-1.9' second), cast(interval '1.55' second AS decimal(3, 1)), cast(interval '1 02' day to hour AS decimal(4, 1)),
  cast(14 AS interval year to month), cast(1.5 AS interval hour to second), cast(cast(1.55 AS interval day) AS interval second),
  cast(cast(interval '-1-11' year to month AS interval year) AS interval month), try_cast(2147483647 AS interval year),
  cast(interval '1.5' second AS interval day to second), cast(cast(interval '-61.5' second AS interval minute) AS interval second);
--> INTERVAL '1-2' YEAR TO MONTH:int,INTERVAL '-01.9' SECOND:int,CAST(INTERVAL '01.55' SECOND AS DECIMAL(3,1)):decimal(3,1),CAST(INTERVAL '1 02' DAY TO HOUR AS DECIMAL(4,1)):decimal(4,1),CAST(14 AS INTERVAL YEAR TO MONTH):interval year to month,CAST(1.5 AS INTERVAL HOUR TO SECOND):interval hour to second,CAST(CAST(1.55 AS INTERVAL DAY) AS INTERVAL SECOND):interval second,CAST(CAST(INTERVAL '-1-11' YEAR TO MONTH AS INTERVAL YEAR) AS INTERVAL MONTH):interval month,TRY_CAST(2147483647 AS INTERVAL YEAR):interval year,CAST(INTERVAL '01.5' SECOND AS INTERVAL DAY TO SECOND):interval day to second,CAST(CAST(INTERVAL '-61.5' SECOND AS INTERVAL MINUTE) AS INTERVAL SECOND):interval second
--> 14	-1	1.6	26.0	1-2	0 00:00:01.500000000	1 13:12:00.000000000	-1-0	NULL	0 00:00:01.500000000	-0 00:01:00.000000000
SET spark.sql.session.timeZone = America/New_York;
SELECT date(timestamp'2021-03-14 03:00:00Z'), bigint(timestamp(date'2021-03-14')), cast(timestamp'2021-11-07 06:30:00Z' AS timestamp_ntz),
  bigint(timestamp(timestamp_ntz'2021-03-14 02:30:00')), bigint(timestamp(timestamp_ntz'2021-11-07 01:30:00')), string(timestamp(0)), date(timestamp_ntz'1969-12-31 23:59:59');
--> TIMESTAMP '2021-03-13 22:00:00':date,DATE '2021-03-14':bigint,CAST(TIMESTAMP '2021-11-07 01:30:00' AS TIMESTAMP_NTZ):timestamp_ntz,TIMESTAMP_NTZ '2021-03-14 02:30:00':bigint,TIMESTAMP_NTZ '2021-11-07 01:30:00':bigint,0:string,TIMESTAMP_NTZ '1969-12-31 23:59:59':date
--> 2021-03-13	1615698000	2021-11-07 01:30:00	1615707000	1636263000	1969-12-31 19:00:00	1969-12-31
SET spark.sql.session.timeZone = UTC;

-- Nested values.
SELECT cast(a AS array<int>) FROM VALUES (array('1', null)), (null), (array()) t(a);
--> a:array<int>
--> NULL
--> [1,null]
--> []
SELECT cast(map('1', 1.5) AS map<int, string>), cast(struct(1, '2') AS struct<x: double, y: int>), cast(null AS array<date>), cast(array(null) AS array<array<int>>);
--> map(1, 1.5):map<int,string>,struct(1, 2):struct<x:double,y:int>,NULL:array<date>,array(NULL):array<array<int>>
--> {1:"1.5"}	{"x":1.0,"y":2}	NULL	[null]
SELECT try_cast(array('a', '1') AS array<int>), try_cast(struct('a') AS struct<x: int>), try_cast(map(1, 'a') AS map<bigint, int>);
--> array(a, 1):array<int>,struct(a):struct<x:int>,map(1, a):map<bigint,int>
--> [null,1]	{"x":null}	{1:null}
SELECT cast(if(s = 'a', null, struct(s)) AS struct<n: int>) FROM VALUES ('a'), ('1') t(s);
--> (IF((s = a), NULL, struct(s))):struct<n:int>
--> NULL
--> {"n":1}
SELECT cast(array('a') AS array<int>);
--> error CAST_INVALID_INPUT

-- Casts that aren't allowed.
SELECT try_cast(map('1', 1) AS map<int, int>);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT cast(1 AS binary);
--> error DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION
SELECT cast(1 AS date);
--> error DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION
SELECT cast(timestamp_ntz'2020-01-01' AS bigint);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT cast(1.5D AS interval day);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT cast(struct(1, 2) AS struct<a: int>);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
