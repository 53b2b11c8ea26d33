-- Keywords may be names.
SELECT 1 end, 2 select, 3 order, 4 and, 5 in, 6 is, 7 not, 8 like, 9 over, 10 as, 11 between, 12 div, 13 AS from, 14 left, 15 limit;
--> end:int,select:int,order:int,and:int,in:int,is:int,not:int,like:int,over:int,as:int,between:int,div:int,from:int,left:int,limit:int
--> 1	2	3	4	5	6	7	8	9	10	11	12	13	14	15
SELECT case, cast, not, distinct, all, interval + 1 FROM (SELECT 1 case, 2 cast, 3 not, 4 distinct, 5 all, 6 interval);
--> case:int,cast:int,not:int,distinct:int,all:int,(interval + 1):int
--> 1	2	3	4	5	7
SELECT count(distinct) n, max(id) offset FROM (SELECT 1 distinct, 2 id) window WHERE id > 0;
--> n:bigint,offset:int
--> 1	2
SELECT * FROM range(1) order WHERE order.id = 0;
--> id:bigint
--> 0
SELECT * FROM range(1) AS left;
--> error PARSE_SYNTAX_ERROR
SELECT `a``b`, 1a, t.1e FROM (SELECT 1 `a``b`, 2 1a, 3 1e) t;
--> a`b:int,1a:int,1e:int
--> 1	2	3
SELECT 1 AS a-b;
--> error INVALID_IDENTIFIER
SELECT 1 AS é;
--> error INVALID_IDENTIFIER
SELECT IDENTIFIER('t.id'), IDENTIFIER('ab' 's')(-1) FROM range(1) t;
--> id:bigint,abs(-1):int
--> 0	1
SELECT id, FROM t;
--> error TRAILING_COMMA_IN_SELECT

-- Literals.
SELECT 1Y, -128y, 1S, 1L, 1D, 1.F, 1.e1, .5, 1e2BD, 0.00, 00.010, 0e0bd, 1.5e-3bd, 1e-400;
--> 1:tinyint,-128:tinyint,1:smallint,1:bigint,1.0:double,1.0:float,10.0:double,0.5:decimal(1,1),100:decimal(3,0),0.00:decimal(2,2),0.010:decimal(3,3),0:decimal(1,0),0.0015:decimal(4,4),0.0:double
--> 1	-128	1	1	1.0	1.0	10.0	0.5	100	0.00	0.010	0	0.0015	0.0
SELECT 2147483647, 2147483648, - 2147483648, -9223372036854775808, 9223372036854775808, -12345678901234567890.123456789012345678;
--> 2147483647:int,2147483648:bigint,-2147483648:int,-9223372036854775808:bigint,9223372036854775808:decimal(19,0),-12345678901234567890.123456789012345678:decimal(38,18)
--> 2147483647	2147483648	-2147483648	-9223372036854775808	9223372036854775808	-12345678901234567890.123456789012345678
SELECT 128Y;
--> error INVALID_NUMERIC_LITERAL_RANGE
SELECT 1e309;
--> error INVALID_NUMERIC_LITERAL_RANGE
SELECT 1e38BD;
--> error DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION
SELECT 'a''b' a, "a""b" b, 'a' 'b' "c" c, r'a\n' d, hex(x'1') e, hex(X"aB") f;
--> a:string,b:string,c:string,d:string,e:string,f:string
--> a'b	a"b	abc	a\n	01	AB
SELECT hex('\x\%\_\101\u00e9\U0001F600\Z\400\0\08\ud83d\ude00\177\200\ud83d\b\t\\\'') h;
--> h:string
--> 785C255C5F41C3A9F09F98801A343030000038F09F98807F3230303F08095C27
SELECT x'g';
--> error INVALID_TYPED_LITERAL
SELECT int '1';
--> error UNSUPPORTED_TYPED_LITERAL
SELECT INTERVAL 1 DAY days, INTERVAL -'1' DAY a, INTERVAL -'-1' DAY b, INTERVAL 1 DAY + 2 HOURS c, INTERVAL -'1-2' YEAR TO MONTH d;
--> days:interval day,a:interval day,b:interval day,c:interval day to hour,d:interval year to month
--> 1 00:00:00.000000000	-1 00:00:00.000000000	1 00:00:00.000000000	1 02:00:00.000000000	-1-2
SELECT /* a /* nested */ comment */ 1 -- and another
  + 1;
--> (1 + 1):int
--> 2

-- Precedence.
SELECT - 1, -(1), - - 1, -1::string, 1 - -1, 1 -1, +1, 2 + 3 * 4 % 5, 10 - 3 - 2, 7 DIV 2 * 2;
--> -1:int,(- 1):int,(- -1):int,CAST(-1 AS STRING):string,(1 - -1):int,(1 - 1):int,(+ 1):int,(2 + ((3 * 4) % 5)):int,((10 - 3) - 2):int,((7 div 2) * 2):bigint
--> -1	-1	1	-1	2	0	1	4	5	6
SELECT 1 = 1 = true a, 1 < 2 IS TRUE b, NOT 1 = 2 c, ! true d, 1 !> 2 e, 1 !< 2 f, 1 <> 2 g, 1 == 1 h, 1 | 2 ^ 3 & 4 << 1 + 1 i, 1 + 1 || 2 j;
--> a:boolean,b:boolean,c:boolean,d:boolean,e:boolean,f:boolean,g:boolean,h:boolean,i:int,j:string
--> true	true	true	false	true	false	true	true	3	22
SELECT true OR true AND false a, NOT false AND false b, 1 BETWEEN 0 AND 2 AND false c, 1 NOT BETWEEN 1 AND 2 d;
--> a:boolean,b:boolean,c:boolean,d:boolean
--> true	false	false	false
SELECT NULL IS NOT UNKNOWN a, true IS NOT TRUE b, 1 IS DISTINCT FROM NULL c, NULL IS NOT DISTINCT FROM NULL d;
--> a:boolean,b:boolean,c:boolean,d:boolean
--> false	false	true	true
SELECT 1 IS NULL IS NULL;
--> error PARSE_SYNTAX_ERROR
SELECT 1 ! IN (2);
--> error SYNTAX_DISCONTINUED.BANG_EQUALS_NOT
SELECT 'ab' LIKE ANY ('x', 'a%') a, 'ab' LIKE ALL ('x', 'a%') b, 'ab' NOT LIKE ANY ('x', 'a%') c, 'ab' NOT ILIKE ALL ('x', 'A%') d, '%' LIKE '!%' ESCAPE '!' e;
--> a:boolean,b:boolean,c:boolean,d:boolean,e:boolean
--> true	false	true	false	true
SELECT 'a' LIKE 'a' ESCAPE 'ab';
--> error INVALID_ESC
SELECT 1 a UNION ALL SELECT 2 INTERSECT SELECT 3 UNION ALL SELECT 1 MINUS ALL SELECT 1;
--> a:int
--> 1

-- Special forms.
SELECT position('b' IN 'ab'), trim(BOTH FROM ' a'), trim('a' FROM 'ab'), trim(TRAILING 'b' FROM 'bab'), substr('abc' FROM 2), substring('abc', 1 FOR 2);
--> locate(b, ab, 1):int,trim( a):string,TRIM(BOTH a FROM ab):string,TRIM(TRAILING b FROM bab):string,substring(abc, 2, 2147483647):string,substring(abc, 1, 2):string
--> 2	a	b	ba	bc	ab
SELECT overlay('abc' PLACING 'x' FROM 2 FOR 2), extract(year FROM DATE '2020-01-01'), dateadd(day, 1, DATE '2020-01-01');
--> overlay(abc, x, 2, 2):string,extract(year FROM DATE '2020-01-01'):int,timestampadd(day, 1, DATE '2020-01-01'):timestamp
--> ax	2020	2020-01-02 00:00:00
SELECT date_add(day, 1) FROM (SELECT DATE '2020-01-01' day);
--> date_add(day, 1):date
--> 2020-01-02
SELECT timestampadd('day', 1, DATE '2020-01-01');
--> error INVALID_PARAMETER_VALUE.DATETIME_UNIT
SELECT CAST(1 AS decimal) a, 1::dec(5) b, 1::long c, 1::real d, CAST(12 AS char(1)) e, CAST(NULL AS struct<a int, b: map<int, array<int>>>) f;
--> a:decimal(10,0),b:decimal(5,0),c:bigint,d:float,e:string,f:struct<a:int,b:map<int,array<int>>>
--> 1	1	1	1.0	12	NULL
SELECT CAST(1 AS varchar);
--> error DATATYPE_MISSING_SIZE
SELECT CAST(1 AS array);
--> error INCOMPLETE_TYPE_DEFINITION.ARRAY

-- Parentheses hold a query, a relation, a row or a lambda's parameters.
SELECT ((SELECT 1) UNION (SELECT 1)) a, ((SELECT 1) + 1) b, 1 IN ((SELECT 2), 1) c, (VALUES (1)) d, 1 IN (VALUES 1, 2) e, EXISTS ((SELECT 1)) f;
--> a:int,b:int,c:boolean,d:int,e:boolean,f:boolean
--> 1	2	true	1	true	true
SELECT (1 AS a, 2) r, (1, 2) IN (SELECT 1, 2) i, transform(array(5), (x, i) -> x + i) l;
--> r:struct<a:int,col2:int>,i:boolean,l:array<int>
--> {"a":1,"col2":2}	true	[5]
SELECT * FROM ((SELECT 1 a) x JOIN ((SELECT 2 b)) y) z;
--> a:int,b:int
--> 1	2
SELECT id FROM range(2) GROUP BY GROUPING SETS ((id) + 1, (id), ());
--> id:bigint
--> 0
--> 1
--> NULL
--> NULL
--> NULL
SELECT * EXCEPT (b) FROM VALUES (1 AS x, 2), struct(3, 4) t(a, b);
--> a:int
--> 1
--> 3
WITH a(x) (SELECT 1) TABLE a;
--> x:int
--> 1

-- Clauses.
FROM range(3) SELECT id WHERE id > 0 ORDER BY id DESC LIMIT ALL OFFSET 1;
--> id:bigint (in order)
--> 1
SELECT /*+ unknown(1), another third */ a.id FROM range(2) a, range(1) b JOIN range(1) c ON a.id = c.id;
--> id:bigint
--> 0
SELECT sum(id) OVER (w) a, sum(id) OVER v b FROM range(3) ORDER BY a WINDOW w AS (ORDER BY id ROWS 1 PRECEDING), v AS w;
--> a:bigint,b:bigint (in order)
--> 0	0
--> 1	1
--> 3	3
SELECT * FROM range(1) LATERAL VIEW OUTER explode(array(1)) t a WHERE a = 1;
--> id:bigint,a:int
--> 0	1
SELECT count(*) FROM (SELECT * FROM range(5)) TABLESAMPLE (2 ROWS) t;
--> count(1):bigint
--> 2
SELECT 1 ORDER BY 1 DISTRIBUTE BY 1;
--> error UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES
SELECT * FROM range(1) NATURAL CROSS JOIN range(1);
--> error INCOMPATIBLE_JOIN_TYPES
