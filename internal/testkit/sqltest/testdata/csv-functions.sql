-- Rows of CSV in strings.
SELECT from_csv(c, 'a int, b string, d date') AS r FROM VALUES ('1,x y,2020-01-02'), ('2,"p,q",'), ('x,y,z'), ('3'), ('4,a,2020-01-02,more'), (''), (' '), (NULL), ('5,"",2020-1-2'), (' 6, b ,'), ('7,"a\\"b",'), ('8,"open') t(c);
--> r:struct<a:int,b:string,d:date>
--> NULL
--> {"a":1,"b":"x y","d":2020-01-02}
--> {"a":2,"b":"p,q","d":null}
--> {"a":3,"b":null,"d":null}
--> {"a":4,"b":"a","d":2020-01-02}
--> {"a":5,"b":null,"d":2020-01-02}
--> {"a":7,"b":"a"b","d":null}
--> {"a":8,"b":"open","d":null}
--> {"a":null,"b":" b ","d":null}
--> {"a":null,"b":"y","d":null}
--> {"a":null,"b":null,"d":null}
--> {"a":null,"b":null,"d":null}
SELECT from_csv('1;NA;02/01/2020 10:30', 'a double, b string, t timestamp', map('sep', ';', 'nullValue', 'NA', 'timestampFormat', 'dd/MM/yyyy HH:mm'));
--> from_csv(1;NA;02/01/2020 10:30):struct<a:double,b:string,t:timestamp>
--> {"a":1.0,"b":null,"t":2020-01-02 10:30:00}
SELECT from_csv(c, 'a int, _corrupt_record string, b boolean') AS r FROM VALUES ('1,true'), ('1,maybe'), ('1'), ('') t(c);
--> r:struct<a:int,_corrupt_record:string,b:boolean>
--> {"a":1,"_corrupt_record":"1","b":null}
--> {"a":1,"_corrupt_record":"1,maybe","b":null}
--> {"a":1,"_corrupt_record":null,"b":true}
--> {"a":null,"_corrupt_record":null,"b":null}
SELECT hex(from_csv('a,b\nc,d', 'a string, b string').b) AS r, hex(from_csv('\na,b', 'a string, b string').a) AS s, hex(from_csv('a,"b\nc"', 'a string, b string').b) AS t;
--> r:string,s:string,t:string
--> 620A63	0A61	620A63
SELECT from_csv('a,b', 'a string, b string', map('header', 'true')) AS r, from_csv('1.005,1e2', 'struct<a: decimal(5,2), b: float>') AS s, from_csv(NULL, 'a int') AS n;
--> r:struct<a:string,b:string>,s:struct<a:decimal(5,2),b:float>,n:struct<a:int>
--> {"a":"a","b":"b"}	{"a":1.01,"b":100.0}	NULL
SELECT from_csv('x', 'a int', map('mode', 'DROPMALFORMED'));
--> error PARSE_MODE_UNSUPPORTED
SELECT from_csv('1', 1);
--> error INVALID_SCHEMA.NON_STRING_LITERAL
SELECT from_csv('1', 'a int', map('mode', 1));
--> error INVALID_OPTIONS.NON_STRING_TYPE
SELECT to_csv(struct(a, b, c)) FROM VALUES (1, 'x', 1.50), (NULL, 'p,q', NULL), (2, '', 0.10), (3, ' say "hi" ', 2.00), (4, NULL, 3.00), (5, 'a\nb', 3.00) t(a, b, c);
--> to_csv(struct(a, b, c)):string
--> ,"p,q",
--> 1,x,1.50
--> 2,"",0.10
--> 3,"say \"hi\"",2.00
--> 4,,3.00
--> 5,"a\nb",3.00
SELECT to_csv(struct(DATE'2020-01-02', TIMESTAMP'2020-01-02 03:04:05.678', true, 1e10, TIMESTAMP_NTZ'2020-01-02 03:04:05')) AS r, to_csv(struct(CAST(NULL AS int))) AS lone, to_csv(CAST(NULL AS struct<a: int>)) AS n;
--> r:string,lone:string,n:string
--> 2020-01-02,2020-01-02T03:04:05.678Z,true,1.0E10,2020-01-02T03:04:05.000	NULL	NULL
SELECT to_csv(struct(1, CAST(NULL AS string), DATE'2020-01-02'), map('sep', '|', 'nullValue', 'NA', 'dateFormat', 'd/M/y', 'quoteAll', 'true'));
--> to_csv(struct(1, CAST(NULL AS STRING), DATE '2020-01-02')):string
--> "1"|"NA"|"2/1/2020"
SELECT to_csv(1);
--> error DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE
SELECT schema_of_csv('1,abc,2.5,,true,2020-01-02,2020-01-02 03:04:05,12345678901'), schema_of_csv('1|2', map('sep', '|'));
--> schema_of_csv(1,abc,2.5,,true,2020-01-02,2020-01-02 03:04:05,12345678901):string,schema_of_csv(1|2):string
--> STRUCT<_c0: INT, _c1: STRING, _c2: DOUBLE, _c3: STRING, _c4: BOOLEAN, _c5: DATE, _c6: TIMESTAMP, _c7: BIGINT>	STRUCT<_c0: INT, _c1: INT>
SELECT schema_of_csv(c) FROM VALUES ('1') t(c);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT from_csv('1,a', schema_of_csv('2,b')) AS r;
--> r:struct<_c0:int,_c1:string>
--> {"_c0":1,"_c1":"a"}
SELECT from_csv(' ', 'a string') AS blank, from_csv('#a,b', 'a string, b string', map('comment', '#')) AS comment, to_csv(struct(CAST(NULL AS int))) IS NULL AS lone, to_csv(struct(1, '#a', '', INTERVAL 1 DAY)) AS odd, to_csv(struct('#a')) AS hash, hex(from_csv('"a\r\nb"', 'a string').a) AS breaks;
--> blank:struct<a:string>,comment:struct<a:string,b:string>,lone:boolean,odd:string,hash:string,breaks:string
--> {"a":" "}	{"a":null,"b":null}	true	1,#a,"",INTERVAL '1' DAY	"#a"	610D0A62
SELECT to_csv(s) AS r FROM VALUES (named_struct('a', 1, 'b', 'x')), (NULL) t(s);
--> r:string
--> 1,x
--> NULL
SELECT from_json('{"a": "x"}', 'a varchar(3)');
--> error UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING
SELECT from_csv('x', 'a char(3), b int');
--> error UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING
SELECT from_csv('1', 'int');
--> error INVALID_SCHEMA.NON_STRUCT_TYPE
