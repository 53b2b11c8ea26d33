-- Java's regular expressions.
SELECT 'abc' RLIKE 'b', regexp('a', 'b'), regexp_like('a', null), regexp_extract('a-12', '(\\w)-(\\d+)'), regexp_extract('a-12', '(\\w)-(\\d+)', 2), regexp_extract('a', 'b', 5), regexp_extract('a', '(b)?a'), regexp_extract_all('a1 b', '(\\w)(\\d)?', 2), regexp_extract_all('a1 b2', '(\\w)\\d'), regexp_replace('abab', 'b', 'x'), regexp_replace('ébab', 'b|^a', 'x', 3), regexp_replace('ab', '', 'x', 3), regexp_replace('', '', 'x'), regexp_count('abab', 'b'), regexp_instr('é😀b', 'b'), regexp_instr('a', 'b'), regexp_instr('ab', 'a(b)', 1), regexp_substr('a12', '\\d+'), regexp_substr('a', 'b*');
--> RLIKE(abc, b):boolean,REGEXP(a, b):boolean,REGEXP_LIKE(a, NULL):boolean,regexp_extract(a-12, (\w)-(\d+), 1):string,regexp_extract(a-12, (\w)-(\d+), 2):string,regexp_extract(a, b, 5):string,regexp_extract(a, (b)?a, 1):string,regexp_extract_all(a1 b, (\w)(\d)?, 2):array<string>,regexp_extract_all(a1 b2, (\w)\d, 1):array<string>,regexp_replace(abab, b, x, 1):string,regexp_replace(ébab, b|^a, x, 3):string,regexp_replace(ab, , x, 3):string,regexp_replace(, , x, 1):string,regexp_count(abab, b):int,regexp_instr(é😀b, b, 0):int,regexp_instr(a, b, 0):int,regexp_instr(ab, a(b), 1):int,regexp_substr(a12, \d+):string,regexp_substr(a, b*):string
--> true	false	NULL	a	12			["1",""]	["a","b"]	axax	ébxx	ab	x	2	4	0	1	12	NULL
SELECT p, regexp_replace('ab  Éé_1\tx-y.z\n', p, '<$0>') FROM VALUES ('\\s+'), ('\\S+'), ('\\w+'), ('\\W'), ('.'), ('(?s).'), ('$'), ('z$'), ('\\s*$'), ('\\Z'), ('\\z'), ('^'), ('^.'), ('(?m)^.'), ('b*'), (''), ('a*?'), ('\\p{Alpha}+'), ('\\p{L}+'), ('\\P{Lu}+'), ('\\p{Punct}'), ('[[:alpha:]]'), ('[a-z&&[^b]]'), ('[^\\w\\s]'), ('[]a]'), ('[x\\-z]'), ('[\\w-.]+'), ('\\Q.z\\E'), ('\\Qy.'), ('(?i)É|A'), ('(?iu)É'), ('(?i:A)B|X'), ('(?x) a b # c'), ('\\x61\\u0062'), ('\\0141'), ('\\h+'), ('\\v'), ('\\R'), ('\\p{IsLatin}+'), ('(?<n>a)|b{1,2}'), ('a|'), ('\\cI'), ('(?i)[^A-X]'), ('}|]'), ('^a|z$'), ('(a|x)(b|-)?'), ('(?U)\\w+') AS t(p);
--> p:string,regexp_replace(ab  Éé_1	x-y.z\n, p, <$0>, 1):string
--> 	<>a<>b<> <> <>É<>é<>_<>1<>	<>x<>-<>y<>.<>z<>\n<>
--> $	ab  Éé_1	x-y.z<>\n<>
--> (?<n>a)|b{1,2}	<a><b>  Éé_1	x-y.z\n
--> (?U)\w+	<ab>  <Éé_1>	<x>-<y>.<z>\n
--> (?i)[^A-X]	ab< >< ><É><é><_><1><	>x<-><y><.><z><\n>
--> (?i)É|A	<a>b  <É>é_1	x-y.z\n
--> (?i:A)B|X	ab  Éé_1	x-y.z\n
--> (?iu)É	ab  <É><é>_1	x-y.z\n
--> (?m)^.	<a>b  Éé_1	x-y.z\n
--> (?s).	<a><b>< >< ><É><é><_><1><	><x><-><y><.><z><\n>
--> (?x) a b # c	<ab>  Éé_1	x-y.z\n
--> (a|x)(b|-)?	<ab>  Éé_1	<x->y.z\n
--> .	<a><b>< >< ><É><é><_><1><	><x><-><y><.><z>\n
--> [[:alpha:]]	<a>b  Éé_1	x-y.z\n
--> [\w-.]+	<ab>  Éé<_1>	<x-y.z>\n
--> []a]	<a>b  Éé_1	x-y.z\n
--> [^\w\s]	ab  <É><é>_1	x<->y<.>z\n
--> [a-z&&[^b]]	<a>b  Éé_1	<x>-<y>.<z>\n
--> [x\-z]	ab  Éé_1	<x><->y.<z>\n
--> \0141	<a>b  Éé_1	x-y.z\n
--> \P{Lu}+	<ab  >É<é_1	x-y.z\n>
--> \Q.z\E	ab  Éé_1	x-y<.z>\n
--> \Qy.	ab  Éé_1	x-<y.>z\n
--> \R	ab  Éé_1	x-y.z<\n>
--> \S+	<ab>  <Éé_1>	<x-y.z>\n
--> \W	ab< >< ><É><é>_1<	>x<->y<.>z<\n>
--> \Z	ab  Éé_1	x-y.z<>\n<>
--> \cI	ab  Éé_1<	>x-y.z\n
--> \h+	ab<  >Éé_1<	>x-y.z\n
--> \p{Alpha}+	<ab>  Éé_1	<x>-<y>.<z>\n
--> \p{IsLatin}+	<ab>  <Éé>_1	<x>-<y>.<z>\n
--> \p{L}+	<ab>  <Éé>_1	<x>-<y>.<z>\n
--> \p{Punct}	ab  Éé<_>1	x<->y<.>z\n
--> \s*$	ab  Éé_1	x-y.z<\n><>
--> \s+	ab<  >Éé_1<	>x-y.z<\n>
--> \v	ab  Éé_1	x-y.z<\n>
--> \w+	<ab>  Éé<_1>	<x>-<y>.<z>\n
--> \x61\u0062	<ab>  Éé_1	x-y.z\n
--> \z	ab  Éé_1	x-y.z\n<>
--> ^	<>ab  Éé_1	x-y.z\n
--> ^.	<a>b  Éé_1	x-y.z\n
--> ^a|z$	<a>b  Éé_1	x-y.<z>\n
--> a*?	<>a<>b<> <> <>É<>é<>_<>1<>	<>x<>-<>y<>.<>z<>\n<>
--> a|	<a><>b<> <> <>É<>é<>_<>1<>	<>x<>-<>y<>.<>z<>\n<>
--> b*	<>a<b><> <> <>É<>é<>_<>1<>	<>x<>-<>y<>.<>z<>\n<>
--> z$	ab  Éé_1	x-y.<z>\n
--> }|]	ab  Éé_1	x-y.z\n
SELECT s, regexp_replace(s, '\\b', '|'), regexp_replace(s, '\\B.', '|'), regexp_extract_all(s, '\\bcaf\\b', 0) FROM VALUES ('a b_c, d'), ('café caf é'), ('') AS t(s);
--> s:string,regexp_replace(s, \b, |, 1):string,regexp_replace(s, \B., |, 1):string,regexp_extract_all(s, \bcaf\b, 0):array<string>
--> 			[]
--> a b_c, d	|a| |b_c|, |d|	a b||,|d	[]
--> café caf é	|café| |caf| |é|	c||| c|| é	["caf"]
SELECT hex(s), s RLIKE '^a$', s RLIKE 'a.', s RLIKE '(?m)^b$', hex(regexp_replace(s, '$', '|')), hex(regexp_replace(s, '(?m)$', '|')), hex(regexp_replace(s, '(?m)^', '|')), hex(regexp_replace(s, '(?d)$', '|')) FROM VALUES ('a'), ('a\n'), ('a\r\n'), ('a\r'), ('a\n\n'), ('a\nb\n'), ('a\r\nb\r\n'), ('a\u2028'), ('') AS t(s);
--> hex(s):string,RLIKE(s, ^a$):boolean,RLIKE(s, a.):boolean,RLIKE(s, (?m)^b$):boolean,hex(regexp_replace(s, $, |, 1)):string,hex(regexp_replace(s, (?m)$, |, 1)):string,hex(regexp_replace(s, (?m)^, |, 1)):string,hex(regexp_replace(s, (?d)$, |, 1)):string
--> 	false	false	false	7C	7C		7C
--> 61	true	false	false	617C	617C	7C61	617C
--> 610A	true	false	false	617C0A7C	617C0A7C	7C610A	617C0A7C
--> 610A0A	false	false	false	610A7C0A7C	617C0A7C0A7C	7C610A7C0A	610A7C0A7C
--> 610A620A	false	false	true	610A627C0A7C	617C0A627C0A7C	7C610A7C620A	610A627C0A7C
--> 610D	true	false	false	617C0D7C	617C0D7C	7C610D	610D7C
--> 610D0A	true	false	false	617C0D0A7C	617C0D0A7C	7C610D0A	610D7C0A7C
--> 610D0A620D0A	false	false	true	610D0A627C0D0A7C	617C0D0A627C0D0A7C	7C610D0A7C620D0A	610D0A620D7C0A7C
--> 61E280A8	true	false	false	617CE280A87C	617CE280A87C	7C61E280A8	61E280A87C
SELECT r, regexp_replace('ab', '(?<first>a)(x)?', r) FROM VALUES ('$1$1'), ('[$2]'), ('$10'), ('\\$1'), ('$' || '{first}'), ('\\\\'), ('\\n') AS t(r);
--> r:string,regexp_replace(ab, (?<first>a)(x)?, r, 1):string
--> $1$1	aab
--> $10	a0b
--> ${first}	ab
--> [$2]	[]b
--> \$1	$1b
--> \\	\b
--> \n	nb
SELECT regexp_replace('a', 'b', '$');
--> regexp_replace(a, b, $, 1):string
--> a
SELECT regexp_replace('a', 'a', '$');
--> error INVALID_REGEXP_REPLACE
SELECT regexp_replace('a', 'a', '$1');
--> error INVALID_REGEXP_REPLACE
SELECT regexp_replace('a', 'a', 'b', 0);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT regexp_replace('a', 'a', 'b', n) FROM VALUES (1) AS t(n);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT regexp_extract('a', 'a');
--> error INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
SELECT regexp_extract_all('a', '(a)', -1);
--> error INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
SELECT 'a' RLIKE '(';
--> error INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '*a';
--> error INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE 'a{';
--> error INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '[b-a]';
--> error INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '\\y';
--> error INVALID_PARAMETER_VALUE.PATTERN
SELECT p, n, split(',a,,é,', p, n) FROM VALUES (','), (',*'), (''), ('x'), ('\\b'), ('[,a]'), ('^'), ('$') AS a(p), VALUES (-1), (0), (1), (2), (9) AS b(n);
--> p:string,n:int,split(,a,,é,, p, n):array<string>
--> 	-1	[",","a",",",",","é",","]
--> 	0	[",","a",",",",","é",","]
--> 	1	[",a,,é,"]
--> 	2	[",","a,,é,"]
--> 	9	[",","a",",",",","é",","]
--> $	-1	[",a,,é,",""]
--> $	0	[",a,,é,",""]
--> $	1	[",a,,é,"]
--> $	2	[",a,,é,",""]
--> $	9	[",a,,é,",""]
--> ,	-1	["","a","","é",""]
--> ,	0	["","a","","é",""]
--> ,	1	[",a,,é,"]
--> ,	2	["","a,,é,"]
--> ,	9	["","a","","é",""]
--> ,*	-1	["","","a","","é","",""]
--> ,*	0	["","","a","","é","",""]
--> ,*	1	[",a,,é,"]
--> ,*	2	["","a,,é,"]
--> ,*	9	["","","a","","é","",""]
--> [,a]	-1	["","","","","é",""]
--> [,a]	0	["","","","","é",""]
--> [,a]	1	[",a,,é,"]
--> [,a]	2	["","a,,é,"]
--> [,a]	9	["","","","","é",""]
--> \b	-1	[",","a",",,","é",","]
--> \b	0	[",","a",",,","é",","]
--> \b	1	[",a,,é,"]
--> \b	2	[",","a,,é,"]
--> \b	9	[",","a",",,","é",","]
--> ^	-1	[",a,,é,"]
--> ^	0	[",a,,é,"]
--> ^	1	[",a,,é,"]
--> ^	2	[",a,,é,"]
--> ^	9	[",a,,é,"]
--> x	-1	[",a,,é,"]
--> x	0	[",a,,é,"]
--> x	1	[",a,,é,"]
--> x	2	[",a,,é,"]
--> x	9	[",a,,é,"]
SELECT split('a.b', '.'), split('a|b', '\\|'), split('a|b', '|'), split('', ','), str_to_map('a:1,b,c:2:3'), str_to_map('a=1;b=2', '[;]', '='), str_to_map(''), str_to_map('ab', '', '');
--> split(a.b, ., -1):array<string>,split(a|b, \|, -1):array<string>,split(a|b, |, -1):array<string>,split(, ,, -1):array<string>,str_to_map(a:1,b,c:2:3, ,, :):map<string,string>,str_to_map(a=1;b=2, [;], =):map<string,string>,str_to_map(, ,, :):map<string,string>,str_to_map(ab, , ):map<string,string>
--> ["","","",""]	["a","b"]	["a","|","b",""]	[""]	{"a":"1","b":null,"c":"2:3"}	{"a":"1","b":"2"}	{"":null}	{"a":null,"b":null}
SELECT str_to_map('a:1,a:2');
--> error DUPLICATED_MAP_KEY
SELECT 'a b' RLIKE '^(\\w*\\s*)*$', 'aab' RLIKE '(a|)+c', regexp_extract('ab', '((a)|b)+', 2), regexp_extract('abcd', '(a|ab)(c|bcd)', 2), regexp_replace('a😀b', '[\\x{1F600}]', '-'), regexp_replace('a]b^', '[^]a]', '-'), 'a' RLIKE '[^\\s\\S]', 'b' RLIKE '^*b{01}';
--> RLIKE(a b, ^(\w*\s*)*$):boolean,RLIKE(aab, (a|)+c):boolean,regexp_extract(ab, ((a)|b)+, 2):string,regexp_extract(abcd, (a|ab)(c|bcd), 2):string,regexp_replace(a😀b, [\x{1F600}], -, 1):string,regexp_replace(a]b^, [^]a], -, 1):string,RLIKE(a, [^\s\S]):boolean,RLIKE(b, ^*b{01}):boolean
--> true	false	a	bcd	a-b	a]--	false	true
