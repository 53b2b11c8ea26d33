-- JSON in strings.
SELECT p, get_json_object('{"a": {"b": [1, 2.50, {"c": "x\\u00e9\\n"}], "n": null}, "l": [{"k": 1}, {"k": "two"}, {"j": 3}], "m": [[1, 2], [3, [4]]], "o": [{"k": [5]}], "e": [], "a b": 1e2, "d": 1, "d": 2}', p)
FROM VALUES ('$.a'), ('$.a.b'), ('$.a.b[1]'), ('$.a.b[2].c'), ('$.a.b[9]'), ('$.a.n'), ('$.l[*].k'), ('$.l[*].j'), ('$.l[*]'), ('$.l.k'), ('$.m[*][*]'), ('$.m[*][0]'), ('$.m[0][*]'), ('$.o[*].k'), ('$.o[*].k[*]'), ('$.o[0].k[*]'), ('$.e[*]'), ('$[\'a b\']'), ('$.a b'), ('$.*'), ('$.d'), ('a'), ('$.'), ('$..a'), ('$.l[-1]'), ('$.l[*].z'), ('$. a.b[0]'), ('$.l[ 0]'), (null) AS t(p);
--> p:string,get_json_object({"a": {"b": [1, 2.50, {"c": "x\u00e9\n"}], "n": null}, "l": [{"k": 1}, {"k": "two"}, {"j": 3}], "m": [[1, 2], [3, [4]]], "o": [{"k": [5]}], "e": [], "a b": 1e2, "d": 1, "d": 2}, p):string
--> $.	NULL
--> $. a.b[0]	1
--> $.*	NULL
--> $..a	NULL
--> $.a	{"b":[1,2.5,{"c":"xé\n"}],"n":null}
--> $.a b	100.0
--> $.a.b	[1,2.5,{"c":"xé\n"}]
--> $.a.b[1]	2.5
--> $.a.b[2].c	xé\n
--> $.a.b[9]	NULL
--> $.a.n	NULL
--> $.d	1
--> $.e[*]	NULL
--> $.l.k	NULL
--> $.l[ 0]	{"k":1}
--> $.l[*]	[{"k":1},{"k":"two"},{"j":3}]
--> $.l[*].j	3
--> $.l[*].k	[1,"two"]
--> $.l[*].z	NULL
--> $.l[-1]	NULL
--> $.m[*][*]	[1,2,3,4]
--> $.m[*][0]	[1,3]
--> $.m[0][*]	[1,2]
--> $.o[*].k	[5]
--> $.o[*].k[*]	[5]
--> $.o[0].k[*]	5
--> $['a b']	100.0
--> NULL	NULL
--> a	NULL
SELECT j, get_json_object(j, '$'), get_json_object(j, '$[0]'), get_json_object(j, '$.a'), json_array_length(j), json_object_keys(j) FROM VALUES ('[null, 1]'), ('"s"'), ('null'), ('{"a": 1} x'), ('{"a": 1'), ('{\'a\': \'b\'}'), (''), ('{"a": "x\ty"}'), ('{"a": NaN}'), ('{"a": -0}'), ('{"a": 1.0E400}'), ('{"a": 123456789012345678901234567890}'), ('{"a": 0.12345678901234567890}'), (null) AS t(j);
--> j:string,get_json_object(j, $):string,get_json_object(j, $[0]):string,get_json_object(j, $.a):string,json_array_length(j):int,json_object_keys(j):array<string>
--> 	NULL	NULL	NULL	NULL	NULL
--> "s"	s	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL
--> [null, 1]	[null,1]	null	NULL	2	NULL
--> null	null	NULL	NULL	NULL	NULL
--> {"a": "x	y"}	{"a":"x\ty"}	NULL	x	y	NULL	["a"]
--> {"a": -0}	{"a":0}	NULL	0	NULL	["a"]
--> {"a": 0.12345678901234567890}	{"a":0.12345678901234568}	NULL	0.12345678901234568	NULL	["a"]
--> {"a": 1	NULL	NULL	NULL	NULL	NULL
--> {"a": 1.0E400}	{"a":"Infinity"}	NULL	"Infinity"	NULL	["a"]
--> {"a": 123456789012345678901234567890}	{"a":123456789012345678901234567890}	NULL	123456789012345678901234567890	NULL	["a"]
--> {"a": 1} x	{"a":1}	NULL	1	NULL	["a"]
--> {"a": NaN}	NULL	NULL	NULL	NULL	NULL
--> {'a': 'b'}	{"a":"b"}	NULL	b	NULL	["a"]
SELECT j, json_tuple(j, 'a', 'b', 'a') FROM VALUES ('{"a": "x", "b": {"c": [1, 2.50]}}'), ('{"a": null, "b": 1.50}'), ('[1]'), ('{"a": 1, "a": 2, "b": true, "b": null}'), ('{"a": 1, '), ('{"a": "x\ty"}'), (null) AS t(j);
--> j:string,c0:string,c1:string,c2:string
--> NULL	NULL	NULL	NULL
--> [1]	NULL	NULL	NULL
--> {"a": "x	y"}	x	y	NULL	x	y
--> {"a": "x", "b": {"c": [1, 2.50]}}	x	{"c":[1,2.5]}	x
--> {"a": 1, 	NULL	NULL	NULL
--> {"a": 1, "a": 2, "b": true, "b": null}	2	true	2
--> {"a": null, "b": 1.50}	NULL	1.5	NULL
SELECT json_tuple('{}');
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT json_tuple('{}', 1);
--> error DATATYPE_MISMATCH.NON_STRING_TYPE
SELECT j, from_json(j, 'a INT, b ARRAY<STRING>'), from_json(j, 'map<string, string>'), from_json(j, 'array<struct<a: double>>') FROM VALUES ('{"a": 1, "b": ["x", 2]}'), ('{"a": "x"}'), ('{'), (''), ('[{"a": 1}]'), (null) AS t(j);
--> j:string,from_json(j):struct<a:int,b:array<string>>,entries:map<string,string>,from_json(j):array<struct<a:double>>
--> 	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL
--> [{"a": 1}]	{"a":null,"b":null}	NULL	[{"a":1.0}]
--> {	{"a":null,"b":null}	NULL	NULL
--> {"a": "x"}	{"a":null,"b":null}	{"a":"x"}	[{"a":null}]
--> {"a": 1, "b": ["x", 2]}	{"a":1,"b":["x","2"]}	{"a":"1","b":"["x",2]"}	[{"a":1.0}]
SELECT from_json('{}', 'a INT', map('mode', 'dropmalformed'));
--> error PARSE_MODE_UNSUPPORTED
SELECT from_json('{"a": "x"}', 'a INT, _corrupt_record STRING');
--> from_json({"a": "x"}):struct<a:int,_corrupt_record:string>
--> {"a":null,"_corrupt_record":"{"a": "x"}"}
SELECT from_json('1', 'int');
--> error DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
SELECT from_json('{}', 'map<int, int>');
--> error DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE
SELECT from_json(1, 'a INT');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT from_json('{"a": 1}', 'a INT NOT NULL'), from_json(null, 'a INT');
--> from_json({"a": 1}):struct<a:int>,from_json(NULL):struct<a:int>
--> {"a":1}	NULL
SELECT to_json(named_struct('a', null, 'b', array(1.5, null), 'c', map(1, 'é"'), 'd', date'2020-01-02', 'e', x'61')), to_json(named_struct('a', null), map('ignoreNullFields', 'false')), to_json(array(timestamp'2020-01-02 03:04:05Z'), map('timeZone', 'Asia/Tokyo')), to_json(cast(null AS array<int>));
--> to_json(named_struct(a, NULL, b, array(1.5, NULL), c, map(1, é"), d, DATE '2020-01-02', e, X'61')):string,to_json(named_struct(a, NULL)):string,to_json(array(TIMESTAMP '2020-01-02 03:04:05')):string,to_json(NULL):string
--> {"b":[1.5,null],"c":{"1":"é\""},"d":"2020-01-02","e":"YQ=="}	{"a":null}	["2020-01-02T12:04:05.000+09:00"]	NULL
SELECT to_json(1);
--> error DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
SELECT schema_of_json('{"b": [1, 2.5], "a b": {"c": null}, "e": {}}'), schema_of_json('[]'), schema_of_json('1'), schema_of_json(''), schema_of_json('{}');
--> schema_of_json({"b": [1, 2.5], "a b": {"c": null}, "e": {}}):string,schema_of_json([]):string,schema_of_json(1):string,schema_of_json():string,schema_of_json({}):string
--> STRUCT<`a b`: STRUCT<c: STRING>, b: ARRAY<DOUBLE>>	ARRAY<STRING>	BIGINT	STRING	STRUCT<>
SELECT from_json('{"a": -0, "b": -0.0}', 'a DOUBLE, b DOUBLE') AS zeros;
--> zeros:struct<a:double,b:double>
--> {"a":0.0,"b":-0.0}
