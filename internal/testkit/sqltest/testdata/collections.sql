-- Arrays, maps, structs and generators.
CREATE TEMPORARY VIEW lists AS SELECT * FROM VALUES (array(3, 1, null, 3), array(3, null, 4)), (array(), array(1)), (null, array(2)), (array(2, 1), array(5, 1)), (array(7), array(null)) AS t(a, b);
SELECT a, size(a), cardinality(a), array_size(a), array_contains(a, 1), array_contains(a, 9), array_position(a, 3), array_remove(a, 3), array_distinct(a), array_compact(a), array_min(a), array_max(a), sort_array(a), sort_array(a, false), array_sort(a), reverse(a) FROM lists;
--> a:array<int>,size(a):int,cardinality(a):int,array_size(a):int,array_contains(a, 1):boolean,array_contains(a, 9):boolean,array_position(a, 3):bigint,array_remove(a, 3):array<int>,array_distinct(a):array<int>,array_compact(a):array<int>,array_min(a):int,array_max(a):int,sort_array(a, true):array<int>,sort_array(a, false):array<int>,array_sort(a, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())):array<int>,reverse(a):array<int>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> [2,1]	2	2	2	true	false	0	[2,1]	[2,1]	[2,1]	1	2	[1,2]	[2,1]	[1,2]	[1,2]
--> [3,1,null,3]	4	4	4	true	NULL	1	[1,null]	[3,1,null]	[3,1,3]	1	3	[null,1,3,3]	[3,3,1,null]	[1,3,3,null]	[3,null,1,3]
--> [7]	1	1	1	false	false	0	[7]	[7]	[7]	7	7	[7]	[7]	[7]	[7]
--> []	0	0	0	false	false	0	[]	[]	[]	NULL	NULL	[]	[]	[]	[]
SELECT a, b, array_union(a, b), array_intersect(a, b), array_except(a, b), arrays_overlap(a, b), arrays_zip(a, b), concat(a, b), flatten(array(a, b)), array_append(a, b[0]), array_prepend(a, 0L), array_repeat(a, 2) FROM lists;
--> a:array<int>,b:array<int>,array_union(a, b):array<int>,array_intersect(a, b):array<int>,array_except(a, b):array<int>,arrays_overlap(a, b):boolean,arrays_zip(a, b):array<struct<a:int,b:int>>,concat(a, b):array<int>,flatten(array(a, b)):array<int>,array_append(a, b[0]):array<int>,array_prepend(a, 0):array<bigint>,array_repeat(a, 2):array<array<int>>
--> NULL	[2]	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	[null,null]
--> [2,1]	[5,1]	[2,1,5]	[1]	[2]	true	[{"a":2,"b":5},{"a":1,"b":1}]	[2,1,5,1]	[2,1,5,1]	[2,1,5]	[0,2,1]	[[2,1],[2,1]]
--> [3,1,null,3]	[3,null,4]	[3,1,null,4]	[3,null]	[1]	true	[{"a":3,"b":3},{"a":1,"b":null},{"a":null,"b":4},{"a":3,"b":null}]	[3,1,null,3,3,null,4]	[3,1,null,3,3,null,4]	[3,1,null,3,3]	[0,3,1,null,3]	[[3,1,null,3],[3,1,null,3]]
--> [7]	[null]	[7,null]	[]	[7]	NULL	[{"a":7,"b":null}]	[7,null]	[7,null]	[7,null]	[0,7]	[[7],[7]]
--> []	[1]	[1]	[]	[]	false	[{"a":null,"b":1}]	[1]	[1]	[1]	[0]	[[],[]]
SELECT n, slice(array(1, 2, 3), n, 2), array_insert(array(1, 2, 3), n, 9), try_element_at(array(1, 2, 3), n), get(array(1, 2, 3), n), array_repeat('a', n) FROM VALUES (-5), (-4), (-3), (-1), (1), (3), (4), (6), (null) AS t(n);
--> n:int,slice(array(1, 2, 3), n, 2):array<int>,array_insert(array(1, 2, 3), n, 9):array<int>,try_element_at(array(1, 2, 3), n):int,get(array(1, 2, 3), n):int,array_repeat(a, n):array<string>
--> -1	[3]	[1,2,3,9]	3	NULL	[]
--> -3	[1,2]	[1,9,2,3]	1	NULL	[]
--> -4	[]	[9,1,2,3]	NULL	NULL	[]
--> -5	[]	[9,null,1,2,3]	NULL	NULL	[]
--> 1	[1,2]	[9,1,2,3]	1	2	["a"]
--> 3	[3]	[1,2,9,3]	3	NULL	["a","a","a"]
--> 4	[]	[1,2,3,9]	NULL	NULL	["a","a","a","a"]
--> 6	[]	[1,2,3,null,null,9]	NULL	NULL	["a","a","a","a","a","a"]
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT slice(array(1), 0, 1);
--> error INVALID_PARAMETER_VALUE.START
SELECT slice(array(1), 1, -1);
--> error INVALID_PARAMETER_VALUE.LENGTH
SELECT array_join(array('a', null, 'b'), '-'), array_join(array('a', null), '-', '?'), array_join(array(), '-'), array_join(array('a'), '-', null);
--> array_join(array(a, NULL, b), -):string,array_join(array(a, NULL), -, ?):string,array_join(array(), -):string,array_join(array(a), -, NULL):string
--> a-b	a-?		NULL
SELECT array_join(array(1, 2), '-');
--> array_join(array(1, 2), -):string
--> 1-2
SELECT array_contains(array(1), 1.0), array_position(array(1L), 1), array_remove(array(1), 1.5d), array_union(array(1), array(2.5d)), concat(array(1), array(2.5)), array_distinct(array(-0d, 0d, double('nan'), double('nan'))), array_max(array(1d, double('nan'))), array_contains(array(0d), -0d), array_distinct(array(array(1), array(1), array(null)));
--> array_contains(array(1), 1.0):boolean,array_position(array(1), 1):bigint,array_remove(array(1), 1.5):array<double>,array_union(array(1), array(2.5)):array<double>,concat(array(1), array(2.5)):array<decimal(11,1)>,array_distinct(array(-0.0, 0.0, nan, nan)):array<double>,array_max(array(1.0, nan)):double,array_contains(array(0.0), -0.0):boolean,array_distinct(array(array(1), array(1), array(NULL))):array<array<int>>
--> true	1	[1.0]	[1.0,2.5]	[1.0,2.5]	[-0.0,0.0,NaN]	NaN	true	[[1],[null]]
SELECT array_contains(array(1), 1.0d), array_position(array(1L), 1), array_remove(array(1), 1.5d), array_union(array(1), array(2.5d)), array_position(array(1), null), array_remove(array(1), null), size(null), array_repeat(null, 1);
--> array_contains(array(1), 1.0):boolean,array_position(array(1), 1):bigint,array_remove(array(1), 1.5):array<double>,array_union(array(1), array(2.5)):array<double>,array_position(array(1), NULL):bigint,array_remove(array(1), NULL):array<int>,size(NULL):int,array_repeat(NULL, 1):array<void>
--> true	1	[1.0]	[1.0,2.5]	NULL	NULL	NULL	[null]
SELECT array_contains(array(1), null);
--> error DATATYPE_MISMATCH.NULL_TYPE
SELECT array_contains(array(1), '1');
--> error DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_contains(null, 1);
--> error DATATYPE_MISMATCH.NULL_TYPE
SELECT array_contains(1, 1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_contains(array(map(1, 1)), map(1, 1));
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT array_union(array(1), array('a'));
--> error DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
SELECT array_union(array(1), null);
--> error DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
SELECT array_union(array(1), array(2.5));
--> error DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
SELECT array_append(array(1), 2.5);
--> error DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_append(1, 2);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_append(null, 2);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_position(1, 2);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_remove(null, 2);
--> error DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_max(null);
--> array_max(NULL):void
--> NULL
SELECT array_distinct(null);
--> array_distinct(NULL):array<void>
--> NULL
SELECT sort_array(null);
--> sort_array(NULL, true):array<void>
--> NULL
SELECT slice(null, 1, 1);
--> slice(NULL, 1, 1):array<void>
--> NULL
SELECT flatten(array(1));
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT flatten(null);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT map_keys(null);
--> map_keys(NULL):array<void>
--> NULL
SELECT map_from_arrays(null, null);
--> map_from_arrays(NULL, NULL):map<void,void>
--> NULL
SELECT map_from_entries(null);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT transform(null, x -> x);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT sort_array(array(map(1, 1)));
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT concat(array(1), null);
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT array(1)[1.5];
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array(1)['0'];
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT element_at(array(1), 1L);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT element_at(array(1), '1');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT element_at(map(1, 2), 1L), element_at(map(1L, 2), 1), map(1, 2)[1L], element_at(map('a', 1), null), element_at(array(1), 1Y);
--> element_at(map(1, 2), 1):int,element_at(map(1, 2), 1):int,map(1, 2)[1]:int,element_at(map(a, 1), NULL):int,element_at(array(1), 1):int
--> 2	2	2	NULL	1
SELECT element_at(map(1, 2), '1');
--> error DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES
SELECT element_at(1, 1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT map(1, 2)[1.5], map(1, 2)['1'];
--> map(1, 2)[1.5]:int,map(1, 2)[1]:int
--> 2	2
SELECT map(1, 2)[5000000000];
--> error CAST_OVERFLOW
SELECT arrays_zip(array(1), s.x, array(2, 3)), arrays_zip() FROM VALUES (named_struct('x', array('a'))) AS t(s);
--> arrays_zip(array(1), s.x, array(2, 3)):array<struct<0:int,x:string,2:int>>,arrays_zip():array<struct<>>
--> [{"0":1,"x":"a","2":2},{"0":null,"x":null,"2":3}]	[]
SELECT sequence(1, 3), sequence(3, 1), sequence(1Y, 6Y, 2Y), sequence(1, 1, 0), sequence(1, 2L), sequence(9223372036854775806, 9223372036854775807), sequence(1, null), sequence(5, 0, -2);
--> sequence(1, 3):array<int>,sequence(3, 1):array<int>,sequence(1, 6, 2):array<tinyint>,sequence(1, 1, 0):array<int>,sequence(1, 2):array<bigint>,sequence(9223372036854775806, 9223372036854775807):array<bigint>,sequence(1, NULL):array<int>,sequence(5, 0, -2):array<int>
--> [1,2,3]	[3,2,1]	[1,3,5]	[1]	[1,2]	[9223372036854775806,9223372036854775807]	NULL	[5,3,1]
SELECT sequence(date'2020-01-31', date'2020-04-30', interval 1 month), sequence(date'2020-01-02', date'2020-01-01'), sequence(date'2020-03-07', date'2020-03-11', interval 2 days), sequence(timestamp'2020-03-07 12:00:00', timestamp'2020-03-09 12:00:00'), sequence(timestamp'2020-03-08 00:00:00', timestamp'2020-03-08 04:00:00', interval 90 minutes), sequence(timestamp_ntz'2020-01-01 00:00:00', timestamp_ntz'2020-03-05 00:00:00', make_interval(0, 1, 0, 1)), sequence(date'2020-01-01', date'2020-01-04', interval 36 hours), sequence(date'2020-01-01', timestamp'2020-01-02 00:00:00');
--> sequence(DATE '2020-01-31', DATE '2020-04-30', INTERVAL '1' MONTH):array<date>,sequence(DATE '2020-01-02', DATE '2020-01-01'):array<date>,sequence(DATE '2020-03-07', DATE '2020-03-11', INTERVAL '2' DAY):array<date>,sequence(TIMESTAMP '2020-03-07 12:00:00', TIMESTAMP '2020-03-09 12:00:00'):array<timestamp>,sequence(TIMESTAMP '2020-03-08 00:00:00', TIMESTAMP '2020-03-08 04:00:00', INTERVAL '90' MINUTE):array<timestamp>,sequence(TIMESTAMP_NTZ '2020-01-01 00:00:00', TIMESTAMP_NTZ '2020-03-05 00:00:00', make_interval(0, 1, 0, 1, 0, 0, 0.000000)):array<timestamp_ntz>,sequence(DATE '2020-01-01', DATE '2020-01-04', INTERVAL '36' HOUR):array<date>,sequence(DATE '2020-01-01', TIMESTAMP '2020-01-02 00:00:00'):array<timestamp>
--> [2020-01-31,2020-02-29,2020-03-31,2020-04-30]	[2020-01-02,2020-01-01]	[2020-03-07,2020-03-09,2020-03-11]	[2020-03-07 12:00:00,2020-03-08 12:00:00,2020-03-09 12:00:00]	[2020-03-08 00:00:00,2020-03-08 01:30:00,2020-03-08 03:00:00]	[2020-01-01 00:00:00,2020-02-02 00:00:00,2020-03-03 00:00:00]	[2020-01-01,2020-01-02,2020-01-04]	[2020-01-01 00:00:00,2020-01-02 00:00:00]
SELECT sequence(1, 3, -1);
--> error None
SELECT sequence(1.5, 3);
--> error DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
SELECT sequence(1, '3');
--> sequence(1, 3):array<bigint>
--> [1,2,3]
SELECT sequence(date'2020-01-01', date'2020-01-02', interval 1 hour);
--> error _LEGACY_ERROR_TEMP_3242
SELECT sequence(date'2020-01-01', date'2020-01-02', 1);
--> error DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
SELECT size(shuffle(array(1, 2))), sort_array(shuffle(array(3, null, 1)));
--> size(shuffle(array(1, 2))):int,sort_array(shuffle(array(3, NULL, 1)), true):array<int>
--> 2	[null,1,3]
SELECT m, map_keys(m), map_values(m), map_entries(m), size(m), m['a'], map_contains_key(m, 'b'), map_concat(m, map('z', 1.5)), map_from_entries(map_entries(m)), map_from_arrays(map_keys(m), map_values(m)) FROM VALUES (map('a', 1, 'b', null)), (map()), (null) AS t(m);
--> m:map<string,int>,map_keys(m):array<string>,map_values(m):array<int>,map_entries(m):array<struct<key:string,value:int>>,size(m):int,m[a]:int,map_contains_key(m, b):boolean,map_concat(m, map(z, 1.5)):map<string,decimal(11,1)>,map_from_entries(map_entries(m)):map<string,int>,map_from_arrays(map_keys(m), map_values(m)):map<string,int>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> {"a":1,"b":null}	["a","b"]	[1,null]	[{"key":"a","value":1},{"key":"b","value":null}]	2	1	true	{"a":1.0,"b":null,"z":1.5}	{"a":1,"b":null}	{"a":1,"b":null}
--> {}	[]	[]	[]	0	NULL	false	{"z":1.5}	{}	{}
SELECT map_concat(), map_from_entries(array(struct(1, 2), null)), map(), array(), map(-0d, 1), struct(1, 'a' AS b), array(named_struct('a', 1), null).a;
--> map_concat():map<string,string>,map_from_entries(array(struct(1, 2), NULL)):map<int,int>,map():map<void,void>,array():array<void>,map(-0.0, 1):map<double,int>,struct(1, a AS b):struct<col1:int,b:string>,array(named_struct(a, 1), NULL).a:array<int>
--> {}	NULL	{}	[]	{0.0:1}	{"col1":1,"b":"a"}	[1,null]
SELECT map_concat(map(1, 1), map(1, 2));
--> error DUPLICATED_MAP_KEY
SELECT map_concat(map(1, 1), 1);
--> error DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES
SELECT map_from_arrays(array(1), array(1, 2));
--> error _LEGACY_ERROR_TEMP_2128
SELECT map_from_arrays(array(null), array(1));
--> error NULL_MAP_KEY
SELECT map_contains_key(map(1, 1), null);
--> error DATATYPE_MISMATCH.NULL_TYPE
SELECT map(1, 1, true, 1);
--> error DATATYPE_MISMATCH.CREATE_MAP_KEY_DIFF_TYPES
SELECT a, transform(a, x -> x + size(b)), transform(a, (x, i) -> i), filter(a, x -> x > 1), filter(a, (x, i) -> i > 0), exists(a, x -> x > 2), exists(a, x -> x = 9), forall(a, x -> x > 0), aggregate(a, 0, (s, x) -> s + coalesce(x, 0)), reduce(a, '', (s, x) -> concat_ws('/', s, x), s -> length(s)), zip_with(a, b, (x, y) -> x + y), transform(a, x -> filter(b, y -> y > x)) FROM lists;
--> a:array<int>,transform(a, lambdafunction((namedlambdavariable() + size(b)), namedlambdavariable())):array<int>,transform(a, lambdafunction(namedlambdavariable(), namedlambdavariable(), namedlambdavariable())):array<int>,filter(a, lambdafunction((namedlambdavariable() > 1), namedlambdavariable())):array<int>,filter(a, lambdafunction((namedlambdavariable() > 0), namedlambdavariable(), namedlambdavariable())):array<int>,exists(a, lambdafunction((namedlambdavariable() > 2), namedlambdavariable())):boolean,exists(a, lambdafunction((namedlambdavariable() = 9), namedlambdavariable())):boolean,forall(a, lambdafunction((namedlambdavariable() > 0), namedlambdavariable())):boolean,aggregate(a, 0, lambdafunction((namedlambdavariable() + coalesce(namedlambdavariable(), 0)), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())):int,reduce(a, , lambdafunction(concat_ws(/, namedlambdavariable(), namedlambdavariable()), namedlambdavariable(), namedlambdavariable()), lambdafunction(length(namedlambdavariable()), namedlambdavariable())):int,zip_with(a, b, lambdafunction((namedlambdavariable() + namedlambdavariable()), namedlambdavariable(), namedlambdavariable())):array<int>,transform(a, lambdafunction(filter(b, lambdafunction((namedlambdavariable() > namedlambdavariable()), namedlambdavariable())), namedlambdavariable())):array<array<int>>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> [2,1]	[4,3]	[0,1]	[2]	[1]	false	false	true	3	4	[7,2]	[[5],[5]]
--> [3,1,null,3]	[6,4,null,6]	[0,1,2,3]	[3,3]	[1,null,3]	true	NULL	NULL	7	6	[6,null,null,null]	[[4],[3,4],[],[4]]
--> [7]	[8]	[0]	[7]	[]	true	false	true	7	2	[null]	[[]]
--> []	[]	[]	[]	[]	false	false	true	0	0	[null]	[]
SELECT array_sort(array('bb', 'a', 'ccc', 'dd', 'e'), (x, y) -> length(y) - length(x)), exists(array(1, 0), x -> 1 / x > 0), forall(array(1, 0), x -> 1 / x < 0), aggregate(array(1, 2), array(0), (s, x) -> s || array(x));
--> array_sort(array(bb, a, ccc, dd, e), lambdafunction((length(namedlambdavariable()) - length(namedlambdavariable())), namedlambdavariable(), namedlambdavariable())):array<string>,exists(array(1, 0), lambdafunction(((1 / namedlambdavariable()) > 0), namedlambdavariable())):boolean,forall(array(1, 0), lambdafunction(((1 / namedlambdavariable()) < 0), namedlambdavariable())):boolean,aggregate(array(1, 2), array(0), lambdafunction(concat(namedlambdavariable(), array(namedlambdavariable())), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())):array<int>
--> ["ccc","bb","dd","a","e"]	true	false	[0,1,2]
SELECT array_sort(array(1, 2), (x, y) -> 1L);
--> error DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE
SELECT aggregate(array(1.5), 0, (s, x) -> s + x);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT filter(array(1), x -> x);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT filter(array(1), x -> null);
--> filter(array(1), lambdafunction(NULL, namedlambdavariable())):array<int>
--> []
SELECT m, map_filter(m, (k, v) -> v > 1), transform_keys(m, (k, v) -> k * 2), transform_values(m, (k, v) -> k + v), map_zip_with(m, map(2L, 'x', 5L, 'y'), (k, v, w) -> concat_ws('/', k, v, w)) FROM VALUES (map(1, 1, 2, 5, 3, null)), (map()), (null) AS t(m);
--> m:map<int,int>,map_filter(m, lambdafunction((namedlambdavariable() > 1), namedlambdavariable(), namedlambdavariable())):map<int,int>,transform_keys(m, lambdafunction((namedlambdavariable() * 2), namedlambdavariable(), namedlambdavariable())):map<int,int>,transform_values(m, lambdafunction((namedlambdavariable() + namedlambdavariable()), namedlambdavariable(), namedlambdavariable())):map<int,int>,map_zip_with(m, map(2, x, 5, y), lambdafunction(concat_ws(/, namedlambdavariable(), namedlambdavariable(), namedlambdavariable()), namedlambdavariable(), namedlambdavariable(), namedlambdavariable())):map<bigint,string>
--> NULL	NULL	NULL	NULL	NULL
--> {1:1,2:5,3:null}	{2:5}	{2:1,4:5,6:null}	{1:2,2:7,3:null}	{1:"1/1",2:"2/5/x",3:"3",5:"5/y"}
--> {}	{}	{}	{}	{2:"2/x",5:"5/y"}
SELECT transform_keys(map(1, 1, 2, 2), (k, v) -> 0);
--> error DUPLICATED_MAP_KEY
SELECT map_zip_with(map(1, 1), map(true, 1), (k, v, w) -> 1);
--> error DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES
SELECT b, posexplode_outer(a) FROM lists;
--> b:array<int>,pos:int,col:int
--> [1]	NULL	NULL
--> [2]	NULL	NULL
--> [3,null,4]	0	3
--> [3,null,4]	1	1
--> [3,null,4]	2	NULL
--> [3,null,4]	3	3
--> [5,1]	0	2
--> [5,1]	1	1
--> [null]	0	7
SELECT explode(map('a', 1, 'b', null));
--> key:string,value:int
--> a	1
--> b	NULL
SELECT inline_outer(array(named_struct('a', 1, 'b', 'x'), null));
--> a:int,b:string
--> 1	x
--> NULL	NULL
SELECT stack(2, 1, 'a', null, 'b', 3, null);
--> error DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES
SELECT stack(2, 1, 'a', 2);
--> col0:int,col1:string
--> 1	a
--> 2	NULL
SELECT array_union(array(0d), array(-0d)), array_except(array(0d), array(-0d)), array_intersect(array(0f), array(-0f)), arrays_overlap(array(0d), array(-0d)), array_distinct(array(array(0d), array(-0d))), array_remove(array(0d), -0d), array_position(array(0d), -0d), sort_array(array(0d, -0d, 0d)), array_sort(array(0d, -0d)), map(0d, 1)[-0d];
--> array_union(array(0.0), array(-0.0)):array<double>,array_except(array(0.0), array(-0.0)):array<double>,array_intersect(array(0.0), array(-0.0)):array<float>,arrays_overlap(array(0.0), array(-0.0)):boolean,array_distinct(array(array(0.0), array(-0.0))):array<array<double>>,array_remove(array(0.0), -0.0):array<double>,array_position(array(0.0), -0.0):bigint,sort_array(array(0.0, -0.0, 0.0), true):array<double>,array_sort(array(0.0, -0.0), lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())):array<double>,map(0.0, 1)[-0.0]:int
--> [0.0,-0.0]	[0.0]	[]	false	[[0.0]]	[]	1	[0.0,-0.0,0.0]	[0.0,-0.0]	1
SELECT n, array_sort(transform(sequence(1, n), x -> x * 37 % 101), (x, y) -> x % 5 - y % 5) AS sorted FROM VALUES (1), (2), (7), (16), (21) AS t(n);
--> n:int,sorted:array<int>
--> 1	[37]
--> 16	[10,20,30,40,50,37,47,57,67,77,87,3,13,74,84,94]
--> 2	[37,74]
--> 21	[10,20,30,40,50,60,70,37,47,57,67,77,87,97,3,13,23,33,74,84,94]
--> 7	[10,20,37,47,57,74,84]
SELECT transform(a, (x, i) -> x - get(a, i - 1)), str_to_map(concat_ws(',', a), ',', if(size(a) > 1, '1', null)) FROM lists WHERE size(a) < 4;
--> transform(a, lambdafunction((namedlambdavariable() - get(a, (namedlambdavariable() - 1))), namedlambdavariable(), namedlambdavariable())):array<int>,str_to_map(concat_ws(,, a), ,, (IF((size(a) > 1), 1, NULL))):map<string,string>
--> []	NULL
--> [null,-1]	{"":"","2":null}
--> [null]	NULL
SET TIME ZONE 'America/Los_Angeles';
SELECT sequence(timestamp'2020-03-07 12:00:00', timestamp'2020-03-09 12:00:00', interval 1 day), sequence(timestamp'2020-03-07 12:00:00', timestamp'2020-03-09 12:00:00', interval 25 hours), sequence(date'2020-03-31', date'2020-01-01', interval -1 month);
--> sequence(TIMESTAMP '2020-03-07 12:00:00', TIMESTAMP '2020-03-09 12:00:00', INTERVAL '1' DAY):array<timestamp>,sequence(TIMESTAMP '2020-03-07 12:00:00', TIMESTAMP '2020-03-09 12:00:00', INTERVAL '25' HOUR):array<timestamp>,sequence(DATE '2020-03-31', DATE '2020-01-01', INTERVAL '-1' MONTH):array<date>
--> [2020-03-07 12:00:00,2020-03-08 12:00:00,2020-03-09 12:00:00]	[2020-03-07 12:00:00,2020-03-08 13:00:00]	[2020-03-31,2020-02-29,2020-01-31]
CREATE TEMPORARY VIEW many AS SELECT id, if(id % 7 = 0, null, transform(slice(sequence(1, 9), 1, int(id % 6)), x -> nullif(x * id % 11, 3))) AS a, concat('k', id % 5, ',é', id % 3) AS s FROM range(9000);
SELECT sum(hash(array_distinct(a))) AS a, sum(hash(array_sort(a, (x, y) -> int(nvl(y, -1) - nvl(x, -1))))) AS b, sum(aggregate(a, id, (t, x) -> t * 2 + nvl(x, 0), t -> t - id)) AS c, count_if(exists(a, x -> x > id % 11)) AS d, sum(hash(array_except(a, reverse(slice(a, 2, 2))))) AS e, sum(hash(zip_with(a, split(s, ','), (x, y) -> y || x))) AS f, sum(hash(to_json(map_zip_with(str_to_map(s), map('k1', a), (k, v, w) -> size(w))))) AS g, sum(hash(from_json(to_json(struct(a, s)), 'a ARRAY<INT>, s STRING').a)) AS h FROM many WHERE id % 4 > 0;
--> a:bigint,b:bigint,c:bigint,d:bigint,e:bigint,f:bigint,g:bigint,h:bigint
--> -1082826264466	-718276669786	278120419	2514	-534421822293	185802406634	-315322319847	1384157588632
SELECT upper(word), count(*), sum(pos), max(regexp_replace(s, word, '<$0>')) AS marked FROM many LATERAL VIEW posexplode(split(s, ',')) AS pos, word GROUP BY 1;
--> upper(word):string,count(1):bigint,sum(pos):bigint,marked:string
--> K0	1800	0	<k0>,é2
--> K1	1800	0	<k1>,é2
--> K2	1800	0	<k2>,é2
--> K3	1800	0	<k3>,é2
--> K4	1800	0	<k4>,é2
--> É0	3000	3000	k4,<é0>
--> É1	3000	3000	k4,<é1>
--> É2	3000	3000	k4,<é2>

-- get casts its index, which a subscript doesn't.
SELECT get(array(4, 5), '1') AS text, get(array(4, 5), 1.7) AS fraction, get(array(4, 5), NULL) AS none;
--> text:int,fraction:int,none:int
--> 5	5	NULL
