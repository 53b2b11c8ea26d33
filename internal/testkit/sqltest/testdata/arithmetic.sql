-- The names and types of results.
SELECT 1 + 2, 1Y - 2S, 3 * 4L, 7 / 2, 7 div 2, 7 % 2, mod(7, 2), pmod(-7, 2), -(1), +(1), abs(-1), 1F + 1F, 1F + 1, 1F / 2F, 5F % 2Y;
--> (1 + 2):int,(1 - 2):smallint,(3 * 4):bigint,(7 / 2):double,(7 div 2):bigint,(7 % 2):int,mod(7, 2):int,pmod(-7, 2):int,(- 1):int,(+ 1):int,abs(-1):int,(1.0 + 1.0):float,(1.0 + 1):double,(1.0 / 2.0):double,(5.0 % 2):double
--> 3	-1	12	3.5	3	1	1	1	-1	1	1	2.0	2.0	0.5	1.0
SELECT null + null, null / null, null div null, null % null, -null, abs(null), 1.0 / null, null / 1.0, 1.0 + null, 1.0 div null;
--> (NULL + NULL):double,(NULL / NULL):double,(NULL div NULL):bigint,(NULL % NULL):double,(- NULL):double,abs(NULL):double,(1.0 / NULL):decimal(8,6),(NULL / 1.0):double,(1.0 + NULL):decimal(3,1),(1.0 div NULL):bigint
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT '1' + 1, '1' / 2, '4' div 2, 1.5 * '2', -'1.5', abs('-2');
--> (1 + 1):bigint,(1 / 2):double,(4 div 2):bigint,(1.5 * 2):double,(- 1.5):double,abs(-2):double
--> 2	0.5	2	3.0	-1.5	2.0
SELECT '1' + '1';
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
SELECT true + true;
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
SELECT 1.5D div 1;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT 'a' + 1;
--> error CAST_INVALID_INPUT
SELECT -true;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Signs, zeros and what isn't a number.
SELECT a, b, a div b, a % b, pmod(a, b) FROM VALUES (7, 3), (-7, 3), (7, -3), (-7, -3), (-2147483648, -1), (null, 0), (1, null) t(a, b);
--> a:int,b:int,(a div b):bigint,(a % b):int,pmod(a, b):int
--> -2147483648	-1	2147483648	0	0
--> -7	-3	2	-1	-1
--> -7	3	-2	-1	2
--> 1	NULL	NULL	NULL	NULL
--> 7	-3	-2	1	1
--> 7	3	2	1	1
--> NULL	0	NULL	NULL	NULL
SELECT a, b, a + b, a * b, a / b, a % b, pmod(a, b), -a, abs(a)
FROM VALUES (-7.5D, 2D), (-0D, 1D), (-4D, 2D), (double('nan'), 1D), (double('inf'), double('-inf')), (1e308, 0.1D), (-1D, double('inf')) t(a, b);
--> a:double,b:double,(a + b):double,(a * b):double,(a / b):double,(a % b):double,pmod(a, b):double,(- a):double,abs(a):double
--> -0.0	1.0	1.0	-0.0	-0.0	-0.0	-0.0	0.0	0.0
--> -1.0	Infinity	Infinity	-Infinity	-0.0	-1.0	NaN	1.0	1.0
--> -4.0	2.0	-2.0	-8.0	-2.0	-0.0	-0.0	4.0	4.0
--> -7.5	2.0	-5.5	-15.0	-3.75	-1.5	0.5	7.5	7.5
--> 1.0E308	0.1	1.0E308	1.0000000000000001E307	Infinity	0.06093288384329992	0.06093288384329992	-1.0E308	1.0E308
--> Infinity	-Infinity	NaN	-Infinity	NaN	NaN	NaN	-Infinity	Infinity
--> NaN	1.0	NaN	NaN	NaN	NaN	NaN	NaN	NaN
SELECT a, b, a div b, a % b, pmod(a, b), -a, abs(a) FROM VALUES (-7.5, 2.00), (7.5, -0.07), (-7.5, -2.00), (-4.0, 2.00) t(a, b);
--> a:decimal(2,1),b:decimal(3,2),(a div b):bigint,(a % b):decimal(3,2),pmod(a, b):decimal(3,2),(- a):decimal(2,1),abs(a):decimal(2,1)
--> -4.0	2.00	-2	0.00	0.00	4.0	4.0
--> -7.5	-2.00	3	-1.50	-1.50	7.5	7.5
--> -7.5	2.00	-3	-1.50	0.50	7.5	7.5
--> 7.5	-0.07	-107	0.01	0.01	-7.5	7.5
SELECT a / b FROM VALUES (1D, 1D), (1D, -0D) t(a, b);
--> error DIVIDE_BY_ZERO
SELECT 1 div 0;
--> error DIVIDE_BY_ZERO
SELECT 1.0 % 0;
--> error REMAINDER_BY_ZERO
SELECT pmod(1, 0);
--> error REMAINDER_BY_ZERO

-- F43: nothing wraps round.
SELECT a + b, a - b FROM VALUES (2147483646, 1), (-2147483647, 1), (null, 2147483647) t(a, b);
--> (a + b):int,(a - b):int
--> -2147483646	-2147483648
--> 2147483647	2147483645
--> NULL	NULL
SELECT a * b FROM VALUES (3037000499L, 3037000499L), (-4611686018427387904L, 2L), (-1L, 9223372036854775807L) t(a, b);
--> (a * b):bigint
--> -9223372036854775807
--> -9223372036854775808
--> 9223372030926249001
SELECT 127Y + 1Y;
--> error BINARY_ARITHMETIC_OVERFLOW
SELECT 200S * 200S;
--> error BINARY_ARITHMETIC_OVERFLOW
SELECT a + 1 FROM VALUES (1), (2147483647) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a - 2 FROM VALUES (1L), (-9223372036854775807L) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a * a FROM VALUES (1), (46341) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a * a FROM VALUES (1L), (4294967296L) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a * -1 FROM VALUES (-9223372036854775808L) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a div -1 FROM VALUES (-9223372036854775808L) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT -a FROM VALUES (-128Y) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT abs(a) FROM VALUES (-2147483648) t(a);
--> error ARITHMETIC_OVERFLOW
SELECT a, b, try_add(a, b), try_subtract(a, b), try_multiply(a, b), try_divide(a, b), try_mod(a, b)
FROM VALUES (2147483647, 1), (-2147483648, 2), (5, 0), (null, 1) t(a, b);
--> a:int,b:int,try_add(a, b):int,try_subtract(a, b):int,try_multiply(a, b):int,try_divide(a, b):double,try_mod(a, b):int
--> -2147483648	2	-2147483646	NULL	NULL	-1.073741824E9	0
--> 2147483647	1	NULL	2147483646	2147483647	2.147483647E9	0
--> 5	0	5	5	0	NULL	NULL
--> NULL	1	NULL	NULL	NULL	NULL	NULL
SELECT s, try_add(1, s), try_divide(1, s) FROM VALUES ('1'), ('a'), ('0'), (null), ('9223372036854775807') t(s);
--> s:string,try_add(1, s):bigint,try_divide(1, s):double
--> 0	1	NULL
--> 1	2	1.0
--> 9223372036854775807	NULL	1.0842021724855044E-19
--> NULL	NULL	NULL
--> a	NULL	NULL
SELECT try_add(1, 2147483647 + 1);
--> error ARITHMETIC_OVERFLOW

-- F43: a decimal has the digits that its type says, and rounds half up where that has too few.
SELECT 1.0 + 1Y, 1.0 + 1S, 1.0 * 100L, 1.0 * (50 + 50), 1.0 + cast(1 AS int), 1.5 + 1F, 1 / 3.0, 2.00 / 3;
--> (1.0 + 1):decimal(5,1),(1.0 + 1):decimal(3,1),(1.0 * 100):decimal(6,1),(1.0 * (50 + 50)):decimal(13,1),(1.0 + CAST(1 AS INT)):decimal(12,1),(1.5 + 1.0):double,(1 / 3.0):decimal(8,6),(2.00 / 3):decimal(7,6)
--> 2.0	2.0	100.0	100.0	2.0	2.5	0.333333	0.666667
SELECT p * (1 - d), p * (1 - d) * (1 + d), p / d, p + d, p % d
FROM (SELECT cast(p AS decimal(15, 2)) p, cast(d AS decimal(15, 2)) d FROM VALUES (9999999999999.99, -99999.99), (-12.34, 0.07), (null, 1) t(p, d));
--> (p * (1 - d)):decimal(32,4),((p * (1 - d)) * (1 + d)):decimal(38,6),(p / d):decimal(33,18),(p + d):decimal(16,2),(p % d):decimal(15,2)
--> -11.4762	-12.279534	-176.285714285714285714	-12.27	-0.02
--> 1000009899999998999.9901	-99999979990000900000020.009999	-100000010.000000900000090000	9999999900000.00	0.09
--> NULL	NULL	NULL	NULL	NULL
SELECT a + b, a - b, a * b, a / b, a % b, a div b FROM (SELECT cast(a AS decimal(38, 18)) a, cast(b AS decimal(38, 10)) b
FROM VALUES ('12345678901234567890.123456789012345678', '-98765.4321098765'), ('0.000000500000000000', '1'), ('-0.000000000050000000', '3') t(a, b));
--> (a + b):decimal(38,9),(a - b):decimal(38,9),(a * b):decimal(38,6),(a / b):decimal(38,8),(a % b):decimal(38,18),(a div b):bigint
--> 1.000000500	-0.999999500	0.000001	0.00000050	0.000000500000000000	0
--> 12345678901234469124.691346913	12345678901234666655.555566666	-1219326311370217418792871.741879	-124999998860937.55470314	54785.495712508512345678	-124999998860937
--> 3.000000000	-3.000000000	0.000000	0.00000000	-0.000000000050000000	0
SELECT a * a, a + a, a / 7, 1 / a FROM VALUES (0.99999999999999999999999999999999999999), (-0.00000000000000000005000000000000000000) t(a);
--> (a * a):decimal(38,37),(a + a):decimal(38,37),(a / 7):decimal(38,38),(1 / a):decimal(38,6)
--> 0.0000000000000000000000000000000000000	-0.0000000000000000001000000000000000000	-0.00000000000000000000714285714285714286	-20000000000000000000.000000
--> 1.0000000000000000000000000000000000000	2.0000000000000000000000000000000000000	0.14285714285714285714285714285714285714	1.000000
SELECT a * b FROM VALUES (9999999999999999999BD, 9999999999999999999BD), (-9223372036854775808BD, -9223372036854775808BD) t(a, b);
--> (a * b):decimal(38,0)
--> 85070591730234615865843651857942052864
--> 99999999999999999980000000000000000001
SELECT a, try_add(a, 1), try_subtract(-1, a), try_multiply(a, 1.1), try_divide(a, 0.1) FROM VALUES (99999999999999999999999999999999999999), (1) t(a);
--> a:decimal(38,0),try_add(a, 1):decimal(38,0),try_subtract(-1, a):decimal(38,0),try_multiply(a, 1.1):decimal(38,1),try_divide(a, 0.1):decimal(38,6)
--> 1	2	-2	1.1	10.000000
--> 99999999999999999999999999999999999999	NULL	NULL	NULL	NULL
SELECT 99999999999999999999999999999999999999 + 1;
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT 10000000000000000000 * 10000000000000000000;
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT 99999999999999999999999999999999999999 / 0.1;
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- Bits.
SELECT a, b, a & b, a | b, a ^ b, ~a, a << b, a >> b, a >>> b, bit_count(a) FROM VALUES (12, 10), (-1, 33), (-2147483648, -1), (null, 1) t(a, b);
--> a:int,b:int,(a & b):int,(a | b):int,(a ^ b):int,~a:int,(a << b):int,(a >> b):int,(a >>> b):int,bit_count(a):int
--> -1	33	33	-1	-34	0	-2	-1	2147483647	64
--> -2147483648	-1	-2147483648	-1	2147483647	2147483647	0	-1	1	33
--> 12	10	8	14	6	-13	12288	0	0	2
--> NULL	1	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT shiftleft(1L, 63), shiftright(-8L, 65), shiftrightunsigned(-1L, 1), 1Y << 7, 1Y & 3L, '6' & 3, ~1Y, bit_count(true), bit_get(5, 2), getbit(-1Y, 7);
--> shiftleft(1, 63):bigint,shiftright(-8, 65):bigint,shiftrightunsigned(-1, 1):bigint,(1 << 7):int,(1 & 3):bigint,(6 & 3):bigint,~1:tinyint,bit_count(true):int,bit_get(5, 2):tinyint,getbit(-1, 7):tinyint
--> -9223372036854775808	-4	9223372036854775807	128	1	2	-2	1	1	1
SELECT bit_get(1Y, 8);
--> error INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE
SELECT 1.5 & 1.5;
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
