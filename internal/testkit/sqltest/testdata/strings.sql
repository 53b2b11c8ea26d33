-- Strings and bytes.
SELECT upper('straße ǆ ŉ é'), ucase('a'), lower('ΟΔΟΣ İ É Σ'), lcase('A'), initcap('hELLO wORLD-x  éa ǆa ßa 1a ΑΣ'), upper(12), initcap('');
--> upper(straße ǆ ŉ é):string,ucase(a):string,lower(ΟΔΟΣ İ É Σ):string,lcase(A):string,initcap(hELLO wORLD-x  éa ǆa ßa 1a ΑΣ):string,upper(12):string,initcap():string
--> STRASSE Ǆ ʼN É	A	οδος i̇ é σ	a	Hello World-x  Éa ǅa Ssa 1a Ας	12	
SELECT length('héé😀'), len(x'0102'), char_length(1.50), character_length(''), octet_length('é'), bit_length('é'), length(null), length(cast(x'e261f0' AS string));
--> length(héé😀):int,len(X'0102'):int,char_length(1.50):int,character_length():int,octet_length(é):int,bit_length(é):int,length(NULL):int,length(CAST(X'E261F0' AS STRING)):int
--> 4	2	4	0	2	16	NULL	1
SELECT ascii('é'), ascii(''), ascii('😀'), chr(65), char(233), hex(chr(256)), chr(-1), chr(321), ascii(cast(x'80' AS string));
--> ascii(é):int,ascii():int,ascii(😀):int,chr(65):string,char(233):string,hex(chr(256)):string,chr(-1):string,chr(321):string,ascii(CAST(X'80' AS STRING)):int
--> 233	0	128512	A	é	00		A	65533
SELECT s, n, substring(s, n), substr(s, n, 2), substring(s, 2, n), left(s, n), right(s, n) FROM VALUES ('héllo'), (''), (null) AS a(s), VALUES (-7), (-6), (-2), (0), (1), (5), (9), (null) AS b(n);
--> s:string,n:int,substring(s, n, 2147483647):string,substr(s, n, 2):string,substring(s, 2, n):string,left(s, n):string,right(s, n):string
--> 	-2					
--> 	-6					
--> 	-7					
--> 	0					
--> 	1					
--> 	5					
--> 	9					
--> 	NULL	NULL	NULL	NULL	NULL	NULL
--> NULL	-2	NULL	NULL	NULL	NULL	NULL
--> NULL	-6	NULL	NULL	NULL	NULL	NULL
--> NULL	-7	NULL	NULL	NULL	NULL	NULL
--> NULL	0	NULL	NULL	NULL	NULL	NULL
--> NULL	1	NULL	NULL	NULL	NULL	NULL
--> NULL	5	NULL	NULL	NULL	NULL	NULL
--> NULL	9	NULL	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> héllo	-2	lo	lo			
--> héllo	-6	héllo	h			
--> héllo	-7	héllo				
--> héllo	0	héllo	hé			
--> héllo	1	héllo	hé	é	h	o
--> héllo	5	o	o	éllo	héllo	héllo
--> héllo	9			éllo	héllo	héllo
--> héllo	NULL	NULL	NULL	NULL	NULL	NULL
SELECT hex(substring(x'010203', -2)), hex(left(x'010203', 2)), right(x'616263', 2), substring('abc', -2147483648, 2147483647), substring('abc', 2147483647, 2147483647), substring('abc', -2147483648, -5);
--> hex(substring(X'010203', -2, 2147483647)):string,hex(left(X'010203', 2)):string,right(X'616263', 2):string,substring(abc, -2147483648, 2147483647):string,substring(abc, 2147483647, 2147483647):string,substring(abc, -2147483648, -5):string
--> 0203	0102	bc	ab		
SELECT trim('  a b '), ltrim('\t a'), rtrim(' a  '), trim('éx', 'xéaéx'), ltrim('x', 'xxa'), rtrim('x', 'axx'), btrim('xax', 'x'), btrim(' a '), trim('' FROM ' a '), trim(LEADING FROM ' a '), trim(null FROM 'a');
--> trim(  a b ):string,ltrim(	 a):string,rtrim( a  ):string,TRIM(BOTH éx FROM xéaéx):string,TRIM(LEADING x FROM xxa):string,TRIM(TRAILING x FROM axx):string,btrim(xax, x):string,btrim( a ):string,TRIM(BOTH  FROM  a ):string,ltrim( a ):string,TRIM(BOTH NULL FROM a):string
--> a b		 a	 a	a	a	a	a	a	 a 	a 	NULL
SELECT lpad('é', 4, 'àb'), rpad('é', 4, 'àb'), lpad('héllo', 2), rpad('a', 3), lpad('a', 3, ''), lpad('a', -1), lpad(7, 3, 0), hex(rpad(x'01', 3));
--> lpad(é, 4, àb):string,rpad(é, 4, àb):string,lpad(héllo, 2,  ):string,rpad(a, 3,  ):string,lpad(a, 3, ):string,lpad(a, -1,  ):string,lpad(7, 3, 0):string,hex(rpad(X'01', 3, X'00')):string
--> àbàé	éàbà	hé	a  	a		007	010000
SELECT locate('l', 'héllo'), locate('l', 'héllo', 4), locate('l', 'héllo', 0), locate('', 'abc', 2), locate('', 'abc', 9), locate('', ''), locate('a', 'a', null), locate(null, 'a', null), locate(null, 'a', 0), position('b', 'abc', -1), instr('héllo', 'lo'), instr('a', ''), instr('', 'a');
--> locate(l, héllo, 1):int,locate(l, héllo, 4):int,locate(l, héllo, 0):int,locate(, abc, 2):int,locate(, abc, 9):int,locate(, , 1):int,locate(a, a, NULL):int,locate(NULL, a, NULL):int,locate(NULL, a, 0):int,position(b, abc, -1):int,instr(héllo, lo):int,instr(a, ):int,instr(, a):int
--> 3	4	0	1	1	1	0	0	NULL	0	4	1	0
SELECT replace('aXbX', 'X', 'é'), replace('abc', '', 'x'), replace('aaa', 'aa'), translate('héllo', 'éll', 'E1'), translate('abc', 'ab', ''), translate('a😀', '😀', 'xyz'), translate('abc', '', 'x');
--> replace(aXbX, X, é):string,replace(abc, , x):string,replace(aaa, aa, ):string,translate(héllo, éll, E1):string,translate(abc, ab, ):string,translate(a😀, 😀, xyz):string,translate(abc, , x):string
--> aébé	abc	a	hE11o	c	ax	abc
SELECT overlay('héllo' PLACING '_' FROM 2), overlay('hello', 'XY', 2, 0), overlay('hello', 'XY', 0), overlay('hello', 'XY', -2, 1), overlay('hello', 'XY', 9, 3), hex(overlay(x'010203', x'ff', 2));
--> overlay(héllo, _, 2, -1):string,overlay(hello, XY, 2, 0):string,overlay(hello, XY, 0, -1):string,overlay(hello, XY, -2, 1):string,overlay(hello, XY, 9, 3):string,hex(overlay(X'010203', X'FF', 2, -1)):string
--> h_llo	hXYello	XYello	XYo	helloXY	01FF03
SELECT overlay('abc', x'61', 1);
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT n, substring_index('a.é.c', '.', n), substring_index('aaaa', 'aa', n), substring_index('a', '', n), split_part('a,,é', ',', if(n = 0, 4, n)), split_part('aaa', 'aa', if(n = 0, 4, n)) FROM VALUES (-4), (-2), (-1), (0), (1), (2), (3) AS t(n);
--> n:int,substring_index(a.é.c, ., n):string,substring_index(aaaa, aa, n):string,substring_index(a, , n):string,split_part(a,,é, ,, (IF((n = 0), 4, n))):string,split_part(aaa, aa, (IF((n = 0), 4, n))):string
--> -1	c			é	a
--> -2	é.c	a			
--> -4	a.é.c	aaaa			
--> 0					
--> 1	a			a	
--> 2	a.é	a			a
--> 3	a.é.c	aa		é	
SELECT concat(), concat('a', 1, true, 1.50), concat('a', null), concat(x'61', x'62'), concat(x'61', 'b'), concat(null), concat(x'61', null);
--> concat():string,concat(a, 1, true, 1.50):string,concat(a, NULL):string,concat(X'61', X'62'):binary,concat(X'61', b):string,concat(NULL):string,concat(X'61', NULL):string
--> 	a1true1.50	NULL	ab	ab	NULL	NULL
SELECT concat('a', map(1, 2));
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT concat_ws('-', 'a', null, array('b', null, 'c'), 1), concat_ws(null, 'a'), concat_ws('-'), concat_ws('-', array()), concat_ws('', '', 'a'), concat_ws('-', '', '');
--> concat_ws(-, a, NULL, array(b, NULL, c), 1):string,concat_ws(NULL, a):string,concat_ws(-):string,concat_ws(-, array()):string,concat_ws(, , a):string,concat_ws(-, , ):string
--> a-b-c-1	NULL			a	-
SELECT concat_ws('-', array(1, 2));
--> concat_ws(-, array(1, 2)):string
--> 1-2
SELECT repeat('é', 3), repeat('a', -1), space(2), space(-1), reverse('hé😀'), reverse(123), reverse(array(1, null, 2)), reverse(null);
--> repeat(é, 3):string,repeat(a, -1):string,space(2):string,space(-1):string,reverse(hé😀):string,reverse(123):string,reverse(array(1, NULL, 2)):array<int>,reverse(NULL):string
--> ééé		  		😀éh	321	[2,null,1]	NULL
SELECT elt(2, 'a', 1), elt('1', x'61', x'62'), find_in_set('b', 'a,b'), find_in_set('', 'a,,b'), find_in_set('a,b', 'a,b'), find_in_set('c', 'a'), find_in_set('', '');
--> elt(2, a, 1):string,elt(1, X'61', X'62'):binary,find_in_set(b, a,b):int,find_in_set(, a,,b):int,find_in_set(a,b, a,b):int,find_in_set(c, a):int,find_in_set(, ):int
--> 1	a	2	2	0	0	1
SELECT elt(1);
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT levenshtein('kitten', 'sitting'), levenshtein('é', ''), levenshtein('kitten', 'sitting', 2), levenshtein('kitten', 'sitting', 3), levenshtein('a', 'a', -1), levenshtein('a', 'b', null);
--> levenshtein(kitten, sitting):int,levenshtein(é, ):int,levenshtein(kitten, sitting, 2):int,levenshtein(kitten, sitting, 3):int,levenshtein(a, a, -1):int,levenshtein(a, b, NULL):int
--> 3	1	-1	3	-1	NULL
SELECT s, soundex(s) FROM VALUES ('Robert'), ('Tymczak'), ('Pfister'), ('Ashcraft'), ('a'), (''), ('1a'), ('éa'), ('b-b b'), ('bwb'), ('byb') AS t(s);
--> s:string,soundex(s):string
--> 	
--> 1a	1a
--> Ashcraft	A261
--> Pfister	P236
--> Robert	R163
--> Tymczak	T522
--> a	A000
--> b-b b	B110
--> bwb	B000
--> byb	B100
--> éa	éa
SELECT contains('héllo', 'él'), startswith('abc', ''), endswith(x'0102', x'02'), quote('it''s'), quote('a\\b'), luhn_check('79927398713');
--> contains(héllo, él):boolean,startswith(abc, ):boolean,endswith(X'0102', X'02'):boolean,quote(it's):string,quote(a\b):string,luhn_check(79927398713):boolean
--> true	true	true	'it\'s'	'a\b'	true
SELECT mask('AbC-12é Ǆ'), mask('Ab1-', 'Q'), mask('Ab1-', null, 'q', null, '*'), mask(null), mask('a😀', 'X', 'x', 'n', '*');
--> mask(AbC-12é Ǆ, X, x, n, NULL):string,mask(Ab1-, Q, x, n, NULL):string,mask(Ab1-, NULL, q, NULL, *):string,mask(NULL, X, x, n, NULL):string,mask(a😀, X, x, n, *):string
--> XxX-nnx X	Qxn-	Aq1*	NULL	x**
SELECT mask('a', 'XX');
--> error DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE
SELECT mask(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT s, p, s LIKE p, s ILIKE p FROM VALUES ('héllo'), ('HÉ'), (''), ('a%\nb'), (null) AS a(s), VALUES ('h_llo'), ('%'), (''), ('h%'), ('%l_'), ('%l%l%'), ('%_l_o%'), ('__'), ('_\\%%'), ('hé%éllo') AS b(p);
--> s:string,p:string,s LIKE p:boolean,ilike(s, p):boolean
--> 		true	true
--> 	%	true	true
--> 	%_l_o%	false	false
--> 	%l%l%	false	false
--> 	%l_	false	false
--> 	_\%%	false	false
--> 	__	false	false
--> 	h%	false	false
--> 	h_llo	false	false
--> 	hé%éllo	false	false
--> HÉ		false	false
--> HÉ	%	true	true
--> HÉ	%_l_o%	false	false
--> HÉ	%l%l%	false	false
--> HÉ	%l_	false	false
--> HÉ	_\%%	false	false
--> HÉ	__	true	true
--> HÉ	h%	false	true
--> HÉ	h_llo	false	false
--> HÉ	hé%éllo	false	false
--> NULL		NULL	NULL
--> NULL	%	NULL	NULL
--> NULL	%_l_o%	NULL	NULL
--> NULL	%l%l%	NULL	NULL
--> NULL	%l_	NULL	NULL
--> NULL	_\%%	NULL	NULL
--> NULL	__	NULL	NULL
--> NULL	h%	NULL	NULL
--> NULL	h_llo	NULL	NULL
--> NULL	hé%éllo	NULL	NULL
--> a%\nb		false	false
--> a%\nb	%	true	true
--> a%\nb	%_l_o%	false	false
--> a%\nb	%l%l%	false	false
--> a%\nb	%l_	false	false
--> a%\nb	_\%%	true	true
--> a%\nb	__	false	false
--> a%\nb	h%	false	false
--> a%\nb	h_llo	false	false
--> a%\nb	hé%éllo	false	false
--> héllo		false	false
--> héllo	%	true	true
--> héllo	%_l_o%	true	true
--> héllo	%l%l%	true	true
--> héllo	%l_	true	true
--> héllo	_\%%	false	false
--> héllo	__	false	false
--> héllo	h%	true	true
--> héllo	h_llo	true	true
--> héllo	hé%éllo	false	false
SELECT 'a%' LIKE 'a/%' ESCAPE '/', 'a%' ILIKE 'A/%' ESCAPE '/', like('a', 'a'), 'a' NOT LIKE 'b', 12 LIKE '1%', 'a_' LIKE 'a__' ESCAPE '_';
--> a% LIKE a/% ESCAPE '/':boolean,ilike(a%, A/%):boolean,a LIKE a:boolean,(NOT a LIKE b):boolean,12 LIKE 1%:boolean,a_ LIKE a__ ESCAPE '_':boolean
--> true	true	true	true	true	true
SELECT 'a' LIKE 'a\\';
--> error INVALID_FORMAT.ESC_AT_THE_END
SELECT 'a' LIKE '\\a';
--> error INVALID_FORMAT.ESC_IN_THE_MIDDLE
SELECT base64('é'), base64(repeat('a', 57)), replace(base64(repeat('a', 120)), '\r\n', '|'), string(unbase64('w6k=')), string(unbase64('Y W*J\nj')), string(unbase64('YQ')), unbase64('');
--> base64(é):string,base64(repeat(a, 57)):string,replace(base64(repeat(a, 120)), \r\n, |):string,unbase64(w6k=):string,unbase64(Y W*J\nj):string,unbase64(YQ):string,unbase64():binary
--> w6k=	YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh	YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh|YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh|YWFhYWFh	é	abc	a	
SELECT unbase64('a');
--> error None
SELECT unbase64('YQ=');
--> error None
SELECT unbase64('YQ==YQ==');
--> error None
SELECT c, hex(encode('aé', c)), decode(encode('aé', c), c), hex(encode('', c)) FROM VALUES ('utf-8'), ('ISO-8859-1'), ('UTF-16'), ('utf-16le'), ('UTF-16BE'), ('UTF-32') AS t(c);
--> c:string,hex(encode(aé, c)):string,decode(encode(aé, c), c):string,hex(encode(, c)):string
--> ISO-8859-1	61E9	aé	
--> UTF-16	FEFF006100E9	aé	
--> UTF-16BE	006100E9	aé	
--> UTF-32	00000061000000E9	aé	
--> utf-16le	6100E900	aé	
--> utf-8	61C3A9	aé	
SELECT decode(x'fffe6100', 'UTF-16'), decode(x'd83dde00', 'UTF-16'), hex(encode('😀', 'UTF-16LE')), decode(x'fffe000061000000', 'UTF-32'), hex(encode(cast(x'80' AS string), 'utf-8')), hex(encode(cast(x'80' AS string), 'utf-16be'));
--> decode(X'FFFE6100', UTF-16):string,decode(X'D83DDE00', UTF-16):string,hex(encode(😀, UTF-16LE)):string,decode(X'FFFE000061000000', UTF-32):string,hex(encode(CAST(X'80' AS STRING), utf-8)):string,hex(encode(CAST(X'80' AS STRING), utf-16be)):string
--> a	😀	3DD800DE	a	EFBFBD	FFFD
SELECT decode(x'80', 'utf-8');
--> error MALFORMED_CHARACTER_CODING
SELECT decode(x'd83d', 'UTF-16BE');
--> error MALFORMED_CHARACTER_CODING
SELECT encode('a', 'utf8');
--> error INVALID_PARAMETER_VALUE.CHARSET
SELECT decode(n, 1, 'one', null, 'none', 'many'), decode(n, 2, 2.5) FROM VALUES (1), (2), (null) AS t(n);
--> decode(n, 1, one, NULL, none, many):string,decode(n, 2, 2.5):double
--> many	2.5
--> none	NULL
--> one	NULL
SELECT hex(to_binary('abc')), try_to_binary('zz'), try_to_binary('a', 'base64'), try_to_binary('YQ==', 'BASE64'), try_to_binary('a', 'other');
--> hex(to_binary(abc)):string,try_to_binary(zz):binary,try_to_binary(a, base64):binary,try_to_binary(YQ==, BASE64):binary,try_to_binary(a, other):binary
--> 0ABC	NULL	NULL	a	NULL
SELECT hex(b), is_valid_utf8(b), hex(make_valid_utf8(b)), hex(try_validate_utf8(b)) FROM VALUES (x'e28261'), (x'f09f98'), (x'eda080'), (x'c080'), (x'e080'), (x'f4908080'), (x'c3a9') AS t(b);
--> hex(b):string,is_valid_utf8(b):boolean,hex(make_valid_utf8(b)):string,hex(try_validate_utf8(b)):string
--> C080	false	EFBFBDEFBFBD	NULL
--> C3A9	true	C3A9	C3A9
--> E080	false	EFBFBDEFBFBD	NULL
--> E28261	false	EFBFBD61	NULL
--> EDA080	false	EFBFBDEFBFBDEFBFBD	NULL
--> F09F98	false	EFBFBD	NULL
--> F4908080	false	EFBFBDEFBFBDEFBFBDEFBFBD	NULL
SELECT md5('é'), sha('a'), sha1(''), sha2('a', 224), sha2('a', 0), sha2('a', 384), sha2('a', 512), sha2('a', 1), crc32('abc');
--> md5(é):string,sha(a):string,sha1():string,sha2(a, 224):string,sha2(a, 0):string,sha2(a, 384):string,sha2(a, 512):string,sha2(a, 1):string,crc32(abc):bigint
--> 66ddcd97cfdeabb2f6fb8a999b4bc76f	86f7e437faa5a7fce15d1ddcb9eaeaea377667b8	da39a3ee5e6b4b0d3255bfef95601890afd80709	abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5	ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb	54a59b9f22b0b80880d8427e548b7c23abd873486e1f035dce9cd697e85175033caa88e6d57bc35efae0b5afd3145f31	1f40fc92da241694750979ee6cf582f2d5d7d28e18335de05abc54d0560e0f5302860c652bf08d560252aa5e74210546f369fbbbce8c12cfc7957b2652fe9a75	NULL	891568578
SELECT md5(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT url_encode('a b+é*~-_./'), url_decode('a+b%2B%c3%A9'), try_url_decode('%'), try_url_decode('%zz'), hex(url_decode('%80'));
--> url_encode(a b+é*~-_./):string,url_decode(a+b%2B%c3%A9):string,try_url_decode(%):string,try_url_decode(%zz):string,hex(url_decode(%80)):string
--> a+b%2B%C3%A9*%7E-_.%2F	a b+é	NULL	NULL	EFBFBD
SELECT url_decode('%1');
--> error CANNOT_DECODE_URL
SELECT u, try_parse_url(u, 'PROTOCOL') AS a, try_parse_url(u, 'HOST') AS b, try_parse_url(u, 'PATH') AS c, try_parse_url(u, 'QUERY') AS d, try_parse_url(u, 'REF') AS e, try_parse_url(u, 'FILE') AS f, try_parse_url(u, 'AUTHORITY') AS g, try_parse_url(u, 'USERINFO') AS h, try_parse_url(u, 'QUERY', 'k') AS i
FROM VALUES ('https://me:pw@example.com:80/a%20b?kk=0&k=1&k=2#top'), ('example.com/a'), ('mailto:a@example.com?k=1'), ('http://a_b.example/x'), ('http://[::1]:8/'), ('http://example.com/a b'), ('file:///a'), (''), ('http://example.com?k='), ('http://192.0.2.1'), ('http://192.0.2.999'), ('http://example.com:x/'), ('http://'), ('//h/é'), ('1a:b'), ('http://h/%z'), ('http://h/a[1]'), ('http://h?k=[1]'), ('http://h/?k=a|b'), ('http://h.1a/'), ('http://-h/'), ('a:'), ('http://h./#a#b') AS t(u);
--> u:string,a:string,b:string,c:string,d:string,e:string,f:string,g:string,h:string,i:string
--> 	NULL	NULL		NULL	NULL		NULL	NULL	NULL
--> //h/é	NULL	h	/é	NULL	NULL	/é	h	NULL	NULL
--> 1a:b	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> a:	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> example.com/a	NULL	NULL	example.com/a	NULL	NULL	example.com/a	NULL	NULL	NULL
--> file:///a	file	NULL	/a	NULL	NULL	/a	NULL	NULL	NULL
--> http://	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://-h/	http	NULL	/	NULL	NULL	/	-h	NULL	NULL
--> http://192.0.2.1	http	192.0.2.1		NULL	NULL		192.0.2.1	NULL	NULL
--> http://192.0.2.999	http	NULL		NULL	NULL		192.0.2.999	NULL	NULL
--> http://[::1]:8/	http	[::1]	/	NULL	NULL	/	[::1]:8	NULL	NULL
--> http://a_b.example/x	http	NULL	/x	NULL	NULL	/x	a_b.example	NULL	NULL
--> http://example.com/a b	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://example.com:x/	http	NULL	/	NULL	NULL	/	example.com:x	NULL	NULL
--> http://example.com?k=	http	example.com		k=	NULL	?k=	example.com	NULL	
--> http://h./#a#b	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://h.1a/	http	NULL	/	NULL	NULL	/	h.1a	NULL	NULL
--> http://h/%z	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://h/?k=a|b	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://h/a[1]	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://h?k=[1]	http	h		k=[1]	NULL	?k=[1]	h	NULL	[1]
--> https://me:pw@example.com:80/a%20b?kk=0&k=1&k=2#top	https	example.com	/a%20b	kk=0&k=1&k=2	top	/a%20b?kk=0&k=1&k=2	me:pw@example.com:80	me:pw	1
--> mailto:a@example.com?k=1	mailto	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT parse_url('http://h/', 'host'), parse_url('http://h/?a=1', 'PATH', 'a'), parse_url('http://h/?ab=1', 'QUERY', 'a.');
--> parse_url(http://h/, host):string,parse_url(http://h/?a=1, PATH, a):string,parse_url(http://h/?ab=1, QUERY, a.):string
--> NULL	NULL	1
SELECT parse_url('a b', 'HOST');
--> error INVALID_URL
SELECT try_to_binary('g'), try_to_binary('!12'), hex(to_binary('F12')), contains(x'ff00', x'00'), upper(cast(x'61ff' AS string)), initcap('ΣΑΣ ǆ'), lpad(null, 2), elt(1, null), concat_ws(',', array(null)), array_join(array(1.5, null), ',', '0');
--> try_to_binary(g):binary,try_to_binary(!12):binary,hex(to_binary(F12)):string,contains(X'FF00', X'00'):boolean,upper(CAST(X'61FF' AS STRING)):string,initcap(ΣΑΣ ǆ):string,lpad(NULL, 2,  ):string,elt(1, NULL):string,concat_ws(,, array(NULL)):string,array_join(array(1.5, NULL), ,, 0):string
--> NULL	NULL	0F12	true	A�	Σας ǅ	NULL	NULL		1.5,0
SELECT array_join(array('a'), ',', 0);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_join(array('a'), 0);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
