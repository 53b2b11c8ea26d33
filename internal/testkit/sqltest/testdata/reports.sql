-- Queries as reports and dashboards write them, with many features in each.
CREATE TEMP VIEW e AS SELECT * FROM VALUES (1,'Ann','eng',120000.50,DATE'2019-03-15',NULL,array('go','sql'),map('a',1),named_struct('city','Pune','zip','01234'),TIMESTAMP'2024-01-31 23:59:59.5','12',1.5D),(2,'Bob','eng',95000.00,DATE'2020-02-29',1,array('sql'),map('b',2),named_struct('city','Agra','zip','28200'),TIMESTAMP'2024-02-29 00:00:00','7',2.25D),(3,'cy ','ops',NULL,DATE'2021-12-31',1,array(),map(),named_struct('city',NULL,'zip','1'),TIMESTAMP'2023-12-31 12:00:00','0',NULL),(4,'Dée',NULL,70000.25,NULL,2,NULL,NULL,NULL,NULL,NULL,-0.5D) AS t(id,name,dept,pay,hired,boss,tags,m,addr,ts,s,x);
SELECT dept, round(100.0*count(*)/sum(count(*)) OVER (),2) FROM e GROUP BY dept;
--> dept:string,round(((100.0 * count(1)) / sum(count(1)) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)), 2):decimal(27,2)
--> NULL	25.00
--> eng	50.00
--> ops	25.00
SELECT dept, sum(pay)/nullif(count(pay),0), avg(pay)*1.1, sum(pay*x), avg(id), sum(s), avg(s), max(s) FROM e GROUP BY 1;
--> dept:string,(sum(pay) / nullif(count(pay), 0)):decimal(38,22),(avg(pay) * 1.1):decimal(15,7),sum((pay * x)):double,avg(id):double,sum(s):double,avg(s):double,max(s):string
--> NULL	70000.2500000000000000000000	77000.2750000	-35000.125	4.0	NULL	NULL	NULL
--> eng	107500.2500000000000000000000	118250.2750000	393750.75	1.5	19.0	9.5	7
--> ops	NULL	NULL	NULL	3.0	0.0	0.0	0
SELECT id FROM e WHERE hired BETWEEN '2019-01-01' AND '2020-12-31';
--> id:int
--> 1
--> 2
SELECT id FROM e WHERE ts >= '2024-01-31' AND ts < date '2024-02-29' + 1;
--> id:int
--> 1
--> 2
SELECT id FROM e WHERE hired IN ('2020-02-29','2019-3-15') OR s IN (0, 7.0);
--> id:int
--> 1
--> 2
--> 3
SELECT id, s + 1, s * 1.5, s / 2, s > 8, s || 1, -s, s % 5, s = 12.0 FROM e;
--> id:int,(s + 1):bigint,(s * 1.5):double,(s / 2):double,(s > 8):boolean,concat(s, 1):string,(- s):double,(s % 5):bigint,(s = 12.0):boolean
--> 1	13	18.0	6.0	true	121	-12.0	2	true
--> 2	8	10.5	3.5	false	71	-7.0	2	false
--> 3	1	0.0	0.0	false	01	-0.0	0	false
--> 4	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT hired - INTERVAL 1 MONTH, hired + INTERVAL '1' YEAR, ts - hired, hired - DATE'2019-01-01', ts + INTERVAL '1 day 2 hours', hired + INTERVAL 36 HOURS FROM e;
--> hired - INTERVAL '1' MONTH:date,hired + INTERVAL '1' YEAR:date,(ts - hired):interval day to second,(hired - DATE '2019-01-01'):interval day,ts + INTERVAL '1 02' DAY TO HOUR:timestamp,hired + INTERVAL '36' HOUR:timestamp
--> 2019-02-15	2020-03-15	1783 23:59:59.500000000	73 00:00:00.000000000	2024-02-02 01:59:59.5	2019-03-16 12:00:00
--> 2020-01-29	2021-02-28	1461 00:00:00.000000000	424 00:00:00.000000000	2024-03-01 02:00:00	2020-03-01 12:00:00
--> 2021-11-30	2022-12-31	730 12:00:00.000000000	1095 00:00:00.000000000	2024-01-01 14:00:00	2022-01-01 12:00:00
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT date_trunc('month', hired), trunc(ts,'MM'), last_day(ts), date_format(hired,'MMM yyyy'), weekofyear(ts), extract(dow FROM hired), date_part('quarter', ts) FROM e;
--> date_trunc(month, hired):timestamp,trunc(ts, MM):date,last_day(ts):date,date_format(hired, MMM yyyy):string,weekofyear(ts):int,extract(dow FROM hired):int,date_part(quarter, ts):int
--> 2019-03-01 00:00:00	2024-01-01	2024-01-31	Mar 2019	5	6	1
--> 2020-02-01 00:00:00	2024-02-01	2024-02-29	Feb 2020	9	7	1
--> 2021-12-01 00:00:00	2023-12-01	2023-12-31	Dec 2021	52	6	4
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT floor(datediff('2024-06-01', hired)/365.25), months_between('2024-06-01', hired), datediff(day, hired, ts), timestampdiff(MONTH, hired, ts) FROM e;
--> FLOOR((datediff(2024-06-01, hired) / 365.25)):decimal(13,0),months_between(2024-06-01, hired, true):double,timestampdiff(day, hired, ts):bigint,timestampdiff(MONTH, hired, ts):bigint
--> 2	29.03225806	730	24
--> 4	51.09677419	1461	48
--> 5	62.5483871	1783	58
--> NULL	NULL	NULL	NULL
SELECT CASE WHEN pay > 1e5 THEN 'high' WHEN pay IS NULL THEN NULL ELSE 'low' END, CASE dept WHEN 'eng' THEN 1 ELSE 0.5 END FROM e;
--> CASE WHEN (pay > 100000.0) THEN high WHEN (pay IS NULL) THEN NULL ELSE low END:string,CASE WHEN (dept = eng) THEN 1 ELSE 0.5 END:decimal(11,1)
--> NULL	0.5
--> high	1.0
--> low	0.5
--> low	1.0
SELECT coalesce(pay, 0), coalesce(dept,'-'), nvl(x, pay), ifnull(hired, '1970-01-01'), nvl2(boss, 'y', 'n'), coalesce(hired, ts) FROM e;
--> coalesce(pay, 0):decimal(12,2),coalesce(dept, -):string,nvl(x, pay):double,ifnull(hired, 1970-01-01):date,nvl2(boss, y, n):string,coalesce(hired, ts):timestamp
--> 0.00	ops	NULL	2021-12-31	y	2021-12-31 00:00:00
--> 120000.50	eng	1.5	2019-03-15	n	2019-03-15 00:00:00
--> 70000.25	-	-0.5	1970-01-01	y	NULL
--> 95000.00	eng	2.25	2020-02-29	y	2020-02-29 00:00:00
SELECT coalesce(boss, 'none') FROM e;
--> error CAST_INVALID_INPUT
SELECT a.name, b.name AS boss FROM e a LEFT JOIN e b ON a.boss = b.id ORDER BY b.name NULLS LAST, 1 DESC;
--> name:string,boss:string (in order)
--> cy 	Ann
--> Bob	Ann
--> Dée	Bob
--> Ann	NULL
SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY dept ORDER BY pay DESC) rn FROM e) WHERE rn = 1;
--> id:int,rn:int
--> 1	1
--> 3	1
--> 4	1
SELECT id FROM e QUALIFY row_number() OVER (ORDER BY id) = 1;
--> error PARSE_SYNTAX_ERROR
SELECT TOP 1 id FROM e;
--> error PARSE_SYNTAX_ERROR
SELECT id FROM e ORDER BY id FETCH FIRST 2 ROWS ONLY;
--> error PARSE_SYNTAX_ERROR
SELECT id FROM e ORDER BY id LIMIT 1, 2;
--> error PARSE_SYNTAX_ERROR
SELECT id, sum(pay) OVER (ORDER BY hired RANGE BETWEEN INTERVAL 1 YEAR PRECEDING AND CURRENT ROW), avg(pay) OVER (ORDER BY id ROWS 1 PRECEDING), pay - lag(pay,1,0) OVER (ORDER BY id) FROM e;
--> id:int,sum(pay) OVER (ORDER BY hired ASC NULLS FIRST RANGE BETWEEN INTERVAL '1' YEAR PRECEDING AND CURRENT ROW):decimal(18,2),avg(pay) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW):decimal(12,6),(pay - lag(pay, 1, 0) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING)):decimal(9,2)
--> 1	120000.50	120000.500000	120000.50
--> 2	215000.50	107500.250000	-25000.50
--> 3	NULL	95000.000000	NULL
--> 4	70000.25	70000.250000	NULL
SELECT id, count(*) OVER (ORDER BY hired RANGE BETWEEN 400 PRECEDING AND CURRENT ROW), ntile(3) OVER (ORDER BY id), last(pay, true) OVER (ORDER BY id), first_value(dept) IGNORE NULLS OVER (ORDER BY id DESC) FROM e;
--> id:int,count(1) OVER (ORDER BY hired ASC NULLS FIRST RANGE BETWEEN 400 PRECEDING AND CURRENT ROW):bigint,ntile(3) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int,last(pay) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):decimal(8,2),first(dept) OVER (ORDER BY id DESC NULLS LAST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):string
--> 1	1	1	120000.50	ops
--> 2	2	1	95000.00	ops
--> 3	1	2	95000.00	ops
--> 4	1	3	70000.25	NULL
SELECT tag, count(*) FROM e LATERAL VIEW OUTER explode(tags) x AS tag GROUP BY tag;
--> tag:string,count(1):bigint
--> NULL	2
--> go	1
--> sql	2
SELECT id, explode_outer(m) FROM e;
--> id:int,key:string,value:int
--> 1	a	1
--> 2	b	2
--> 3	NULL	NULL
--> 4	NULL	NULL
SELECT id, t.* FROM e, LATERAL explode(tags) t;
--> id:int,col:string
--> 1	go
--> 1	sql
--> 2	sql
SELECT addr.*, m['a'], size(tags), try_element_at(tags,1), array_contains(tags,'go'), tags IS NULL FROM e;
--> city:string,zip:string,m[a]:int,size(tags):int,try_element_at(tags, 1):string,array_contains(tags, go):boolean,(tags IS NULL):boolean
--> Agra	28200	NULL	1	sql	false	false
--> NULL	1	NULL	0	NULL	false	false
--> NULL	NULL	NULL	NULL	NULL	NULL	true
--> Pune	01234	1	2	go	true	false
SELECT addr.city, count(1) FROM e GROUP BY addr.city ORDER BY addr.city;
--> city:string,count(1):bigint (in order)
--> NULL	2
--> Agra	1
--> Pune	1
SELECT dept, concat_ws(',', sort_array(collect_list(name))), array_join(array_sort(collect_set(id)),'|'), listagg(name, ', ') WITHIN GROUP (ORDER BY name) FROM e GROUP BY dept;
--> dept:string,concat_ws(,, sort_array(collect_list(name), true)):string,array_join(array_sort(collect_set(id), lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())), |):string,listagg(name, , ) WITHIN GROUP (ORDER BY name ASC NULLS FIRST):string
--> NULL	Dée	4	Dée
--> eng	Ann,Bob	1|2	Ann, Bob
--> ops	cy 	3	cy 
SELECT string_agg(DISTINCT dept, ',') FROM e WHERE id < 3;
--> string_agg(DISTINCT dept, ,):string
--> eng
SELECT count(CASE WHEN pay > 80000 THEN 1 END), sum(IF(dept='eng',1,0)), count_if(x>0), count(DISTINCT dept, boss), max_by(name,pay), bool_or(x<0), sum(CAST(x>0 AS int)) FROM e;
--> count(CASE WHEN (pay > 80000) THEN 1 END):bigint,sum((IF((dept = eng), 1, 0))):bigint,count_if((x > 0)):bigint,count(DISTINCT dept, boss):bigint,max_by(name, pay):string,bool_or((x < 0)):boolean,sum(CAST((x > 0) AS INT)):bigint
--> 2	2	2	2	Ann	true	2
SELECT coalesce(dept,'ALL') dept, year(hired) y, sum(pay), grouping(dept) FROM e GROUP BY dept, year(hired) WITH ROLLUP;
--> dept:string,y:int,sum(pay):decimal(18,2),grouping(dept):tinyint
--> ALL	NULL	285000.75	1
--> ALL	NULL	70000.25	0
--> ALL	NULL	70000.25	0
--> eng	2019	120000.50	0
--> eng	2020	95000.00	0
--> eng	NULL	215000.50	0
--> ops	2021	NULL	0
--> ops	NULL	NULL	0
SELECT * FROM (SELECT dept, year(hired) y, pay FROM e) PIVOT (sum(pay) FOR y IN (2019, 2020 AS leap));
--> dept:string,2019:decimal(18,2),leap:decimal(18,2)
--> NULL	NULL	NULL
--> eng	120000.50	95000.00
--> ops	NULL	NULL
SELECT * FROM (SELECT id, name, dept FROM e) UNPIVOT INCLUDE NULLS (v FOR k IN (name, dept));
--> id:int,k:string,v:string
--> 1	dept	eng
--> 1	name	Ann
--> 2	dept	eng
--> 2	name	Bob
--> 3	dept	ops
--> 3	name	cy 
--> 4	dept	NULL
--> 4	name	Dée
SELECT `e`.`id` AS `Employee ID`, "x" AS `a.b`, 'it''s', 'a' 'b' FROM `e` `e` WHERE (1=1) AND (0=0) LIMIT 1;
--> Employee ID:int,a.b:string,it's:string,ab:string
--> 1	x	it's	ab
SELECT * FROM (SELECT * FROM e) `Custom SQL Query` WHERE 1=0;
--> id:int,name:string,dept:string,pay:decimal(8,2),hired:date,boss:int,tags:array<string>,m:map<string,int>,addr:struct<city:string,zip:string>,ts:timestamp,s:string,x:double
SELECT CAST(pay AS VARCHAR(5)), CAST(id AS CHAR(3)), CAST(pay AS INT), pay::string, CAST(ts AS DATE), CAST(ts AS LONG), CAST(x AS DECIMAL), string(hired), int(s), double(pay) FROM e;
--> pay:string,id:string,pay:int,pay:string,ts:date,ts:bigint,x:decimal(10,0),hired:string,s:int,pay:double
--> 120000.50	1	120000	120000.50	2024-01-31	1706745599	2	2019-03-15	12	120000.5
--> 70000.25	4	70000	70000.25	NULL	NULL	-1	NULL	NULL	70000.25
--> 95000.00	2	95000	95000.00	2024-02-29	1709164800	2	2020-02-29	7	95000.0
--> NULL	3	NULL	NULL	2023-12-31	1704024000	NULL	2021-12-31	0	NULL
SELECT format_number(pay,2), format_string('%05d %s', id, name), to_char(pay,'999,999.99'), to_char(hired,'yyyy/MM'), lpad(id,4,'0'), initcap(name), left(name,2), right(id,1) FROM e;
--> format_number(pay, 2):string,format_string(%05d %s, id, name):string,to_char(pay, 999,999.99):string,date_format(hired, yyyy/MM):string,lpad(id, 4, 0):string,initcap(name):string,left(name, 2):string,right(id, 1):string
--> 120,000.50	00001 Ann	120,000.50	2019/03	0001	Ann	An	1
--> 70,000.25	00004 Dée	 70,000.25	NULL	0004	Dée	Dé	4
--> 95,000.00	00002 Bob	 95,000.00	2020/02	0002	Bob	Bo	2
--> NULL	00003 cy 	NULL	2021/12	0003	Cy 	cy	3
SELECT substr(hired,1,7), substring(ts,12,2), concat(year(hired),'-Q',quarter(hired)), length(pay), replace(hired,'-',''), split(hired,'-')[0], hired LIKE '2019%' FROM e;
--> substr(hired, 1, 7):string,substring(ts, 12, 2):string,concat(year(hired), -Q, quarter(hired)):string,length(pay):int,replace(hired, -, ):string,split(hired, -, -1)[0]:string,hired LIKE 2019%:boolean
--> 2019-03	23	2019-Q1	9	20190315	2019	true
--> 2020-02	00	2020-Q1	8	20200229	2020	false
--> 2021-12	12	2021-Q4	NULL	20211231	2021	false
--> NULL	NULL	NULL	8	NULL	NULL	NULL
SELECT name LIKE ANY ('A%','B%'), name NOT LIKE ALL ('A%','B%'), name ILIKE ANY ('a%'), name LIKE ALL ('A%', dept), name NOT LIKE ANY ('A%','%'), name LIKE ALL ('%') FROM e;
--> likeany(name):boolean,notlikeall(name):boolean,likeany(lower(name)):boolean,(name LIKE A% AND name LIKE dept):boolean,notlikeany(name):boolean,likeall(name):boolean
--> false	true	false	false	true	true
--> false	true	false	false	true	true
--> true	false	false	false	true	true
--> true	false	true	false	false	true
SELECT (x>0) IS UNKNOWN, (x>0) IS NOT UNKNOWN, (x>0) IS NOT TRUE, x IS DISTINCT FROM 1.5, id NOT BETWEEN 1 AND 2, id NOT IN (1,2), name NOT RLIKE 'a' FROM e;
--> ((x > 0) IS NULL):boolean,((x > 0) IS NOT NULL):boolean,(NOT ((x > 0) <=> true)):boolean,(NOT (x <=> 1.5)):boolean,(NOT between(id, 1, 2)):boolean,(NOT (id IN (1, 2))):boolean,(NOT RLIKE(name, a)):boolean
--> false	true	false	false	false	false	true
--> false	true	false	true	false	false	true
--> false	true	true	true	true	true	true
--> true	false	true	true	true	true	true
SELECT id IS UNKNOWN FROM e;
--> (id IS NULL):boolean
--> false
--> false
--> false
--> false
SELECT s IS UNKNOWN FROM e;
--> (s IS NULL):boolean
--> false
--> false
--> false
--> true
(SELECT name FROM e ORDER BY id LIMIT 3) ORDER BY x;
--> name:string (in order)
--> cy 
--> Ann
--> Bob
(SELECT name FROM e ORDER BY id LIMIT 2 OFFSET 1) ORDER BY id DESC;
--> name:string (in order)
--> cy 
--> Bob
(SELECT dept FROM e GROUP BY dept LIMIT 3) ORDER BY count(*), dept;
--> error UNSUPPORTED_EXPR_FOR_OPERATOR
SELECT id>1 AND x>0 AND count(*)>0, id>1 OR x>0 FROM e GROUP BY id>1 AND x>0, id>1 OR x>0;
--> (((id > 1) AND (x > 0)) AND (count(1) > 0)):boolean,((id > 1) OR (x > 0)):boolean
--> NULL	true
--> false	true
--> true	true
SELECT size(tags) AS tags FROM e WHERE id<3 ORDER BY tags[0];
--> tags:int (in order)
--> 2
--> 1
SELECT pay*2 AS d, d+1 AS f, f/d FROM e;
--> d:decimal(10,2),f:decimal(11,2),(lateralAliasReference(f) / lateralAliasReference(d)):decimal(24,13)
--> 140000.50	140001.50	1.0000071428316
--> 190000.00	190001.00	1.0000052631579
--> 240001.00	240002.00	1.0000041666493
--> NULL	NULL	NULL
SELECT dept d, sum(pay) total FROM e GROUP BY d HAVING total > 1 ORDER BY total DESC;
--> d:string,total:decimal(18,2) (in order)
--> eng	215000.50
--> NULL	70000.25
SELECT DISTINCT dept FROM e ORDER BY upper(dept);
--> dept:string (in order)
--> NULL
--> eng
--> ops
SELECT DISTINCT upper(dept) FROM e ORDER BY upper(dept);
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT DISTINCT e.dept FROM e ORDER BY e.dept;
--> dept:string (in order)
--> NULL
--> eng
--> ops
SELECT DISTINCT year(hired) AS y FROM e ORDER BY year(hired);
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT DISTINCT dept, count(*) FROM e GROUP BY dept ORDER BY count(*), dept;
--> error UNSUPPORTED_EXPR_FOR_OPERATOR
SELECT DISTINCT(dept), id FROM e;
--> dept:string,id:int
--> NULL	4
--> eng	1
--> eng	2
--> ops	3
SELECT name FROM e WHERE pay > (SELECT avg(pay) FROM e e2 WHERE e2.dept = e.dept);
--> name:string
--> Ann
SELECT name, (SELECT count(*) FROM e r WHERE r.boss = e.id), (SELECT name FROM e r WHERE r.boss=e.id ORDER BY id LIMIT 1) FROM e;
--> name:string,scalarsubquery(id):bigint,scalarsubquery(id):string
--> Ann	2	Bob
--> Bob	1	Dée
--> Dée	0	NULL
--> cy 	0	NULL
SELECT id FROM e WHERE (dept, pay) IN (SELECT dept, max(pay) FROM e GROUP BY dept);
--> id:int
--> 1
SELECT id FROM e WHERE (id, dept) IN ((1,'eng'),(3,'ops'));
--> id:int
--> 1
--> 3
SELECT id FROM e WHERE pay > ALL (SELECT pay FROM e WHERE id=2);
--> error PARSE_SYNTAX_ERROR
SELECT id, name FROM e UNION ALL SELECT '9', 'Total' ORDER BY 1;
--> id:bigint,name:string (in order)
--> 1	Ann
--> 2	Bob
--> 3	cy 
--> 4	Dée
--> 9	Total
SELECT hired FROM e UNION SELECT ts FROM e UNION SELECT '2020-01-01';
--> hired:timestamp
--> 2019-03-15 00:00:00
--> 2020-01-01 00:00:00
--> 2020-02-29 00:00:00
--> 2021-12-31 00:00:00
--> 2023-12-31 12:00:00
--> 2024-01-31 23:59:59.5
--> 2024-02-29 00:00:00
--> NULL
SELECT id FROM e MINUS SELECT boss FROM e;
--> id:int
--> 3
--> 4
SELECT explode(sequence(DATE'2024-01-31', DATE'2024-04-30', INTERVAL 1 MONTH)) AS d;
--> d:date
--> 2024-01-31
--> 2024-02-29
--> 2024-03-31
--> 2024-04-30
SELECT * EXCEPT (tags, m, addr, ts) FROM e WHERE id=1;
--> id:int,name:string,dept:string,pay:decimal(8,2),hired:date,boss:int,s:string,x:double
--> 1	Ann	eng	120000.50	2019-03-15	NULL	12	1.5
SELECT to_json(struct(*)) FROM e;
--> to_json(struct(id, name, dept, pay, hired, boss, tags, m, addr, ts, s, x)):string
--> {"id":1,"name":"Ann","dept":"eng","pay":120000.50,"hired":"2019-03-15","tags":["go","sql"],"m":{"a":1},"addr":{"city":"Pune","zip":"01234"},"ts":"2024-01-31T23:59:59.500Z","s":"12","x":1.5}
--> {"id":2,"name":"Bob","dept":"eng","pay":95000.00,"hired":"2020-02-29","boss":1,"tags":["sql"],"m":{"b":2},"addr":{"city":"Agra","zip":"28200"},"ts":"2024-02-29T00:00:00.000Z","s":"7","x":2.25}
--> {"id":3,"name":"cy ","dept":"ops","hired":"2021-12-31","boss":1,"tags":[],"m":{},"addr":{"zip":"1"},"ts":"2023-12-31T12:00:00.000Z","s":"0"}
--> {"id":4,"name":"Dée","pay":70000.25,"boss":2,"x":-0.5}
SELECT get_json_object('{"a":[{"b":1},{"b":2}]}','$.a[*].b'), from_json('[{"a":1}]','array<struct<a:int>>')[0].a, json_tuple('{"a":1}','a','b');
--> get_json_object({"a":[{"b":1},{"b":2}]}, $.a[*].b):string,from_json([{"a":1}])[0].a:int,c0:string,c1:string
--> [1,2]	1	1	NULL
SELECT transform(tags, t -> upper(t)), filter(tags, (t,i) -> i>0), aggregate(tags, 0, (a,t) -> a+length(t)), exists(tags, t -> t='go'), map_keys(m) FROM e;
--> transform(tags, lambdafunction(upper(namedlambdavariable()), namedlambdavariable())):array<string>,filter(tags, lambdafunction((namedlambdavariable() > 0), namedlambdavariable(), namedlambdavariable())):array<string>,aggregate(tags, 0, lambdafunction((namedlambdavariable() + length(namedlambdavariable())), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())):int,exists(tags, lambdafunction((namedlambdavariable() = go), namedlambdavariable())):boolean,map_keys(m):array<string>
--> NULL	NULL	NULL	NULL	NULL
--> ["GO","SQL"]	["sql"]	5	true	["a"]
--> ["SQL"]	[]	3	false	["b"]
--> []	[]	0	false	[]
SELECT from_unixtime(unix_timestamp(ts),'yyyyMMdd'), unix_timestamp(hired), to_date('03/15/2019','MM/dd/yyyy'), to_timestamp('2024-01-01T10:00:00Z'), from_utc_timestamp(ts,'Asia/Kolkata'), to_date(20240101,'yyyyMMdd') FROM e;
--> from_unixtime(unix_timestamp(ts, yyyy-MM-dd HH:mm:ss), yyyyMMdd):string,unix_timestamp(hired, yyyy-MM-dd HH:mm:ss):bigint,to_date(03/15/2019, MM/dd/yyyy):date,to_timestamp(2024-01-01T10:00:00Z):timestamp,from_utc_timestamp(ts, Asia/Kolkata):timestamp,to_date(20240101, yyyyMMdd):date
--> 20231231	1640908800	2019-03-15	2024-01-01 10:00:00	2023-12-31 17:30:00	2024-01-01
--> 20240131	1552608000	2019-03-15	2024-01-01 10:00:00	2024-02-01 05:29:59.5	2024-01-01
--> 20240229	1582934400	2019-03-15	2024-01-01 10:00:00	2024-02-29 05:30:00	2024-01-01
--> NULL	NULL	2019-03-15	2024-01-01 10:00:00	NULL	2024-01-01
SELECT width_bucket(pay,0,200000,4), floor(pay/10000)*10000, ceil(x), round(pay,-3), bround(x,1), pow(id,2), ln(id), log(2,id), id div 2, mod(id,2), sign(x), greatest(id,x,pay) FROM e;
--> width_bucket(pay, 0, 200000, 4):bigint,(FLOOR((pay / 10000)) * 10000):decimal(13,0),CEIL(x):bigint,round(pay, -3):decimal(7,0),bround(x, 1):double,pow(id, 2):double,ln(id):double,LOG(2, id):double,(id div 2):bigint,mod(id, 2):int,sign(x):double,greatest(id, x, pay):double
--> 2	70000	0	70000	-0.5	16.0	1.3862943611198906	2.0	2	0	-1.0	70000.25
--> 2	90000	3	95000	2.2	4.0	0.6931471805599453	1.0	1	0	1.0	95000.0
--> 3	120000	2	120000	1.5	1.0	0.0	0.0	0	1	1.0	120000.5
--> NULL	NULL	NULL	NULL	NULL	9.0	1.0986122886681096	1.584962500721156	1	1	NULL	3.0
SELECT regexp_extract(name,'([A-Z])(\\w+)',2), regexp_replace(name,'\\s+$',''), split_part('a.b.c','.',-1), translate(name,'AB','xy'), instr(name,'n'), regexp_like(name,'(?i)^a'), startswith(name,'A'), charindex('a',name) FROM e;
--> error UNRESOLVED_ROUTINE
SELECT md5(name), sha2(concat_ws('||',id,name,hired),256), hash(id,name), xxhash64(pay), crc32(name), base64(name), hex(id), soundex(name), levenshtein(name,'Ann') FROM e;
--> md5(name):string,sha2(concat_ws(||, id, name, hired), 256):string,hash(id, name):int,xxhash64(pay):bigint,crc32(name):bigint,base64(name):string,hex(id):string,soundex(name):string,levenshtein(name, Ann):int
--> 2fc1c0beb992cd7096975cfebf9d5c3b	e8639b64c3da5cb2abc9e4242f2158f5e4afb5dddb1a9aa8aa7940d8ada60a73	445046607	8128356323151455777	3448174496	Qm9i	2	B100	3
--> 34f8d8357505677ff8b1cbf65440302c	2fb34046a9cff655c6121c9adda3e2343c9383f5394c93f26abcf1e8418b1d41	-444020619	-7583372973890603804	3838224920	RMOpZQ==	4	D000	3
--> 82e335f7ac0e0e412b2ae15abe662110	103c0be97baa28dc20d85be11101786ab6486960bfe01bb5df056ff0adcdcf2b	428081535	4007151637762350323	3748476051	QW5u	1	A500	0
--> eda0ac6b39571e58304e6927f110f464	fd7b98535a84d2a674539a662861b6248a351c50d82ca2d0bdc353bc976a92cf	-589955066	42	1883459100	Y3kg	3	C000	3
SELECT decode(dept,'eng',1,'ops',2,0), nullifzero(id-1), zeroifnull(x), typeof(pay/3), try_divide(id,id-1), isnan(x), nanvl(x,0) FROM e;
--> decode(dept, eng, 1, ops, 2, 0):int,nullifzero((id - 1)):int,zeroifnull(x):double,typeof((pay / 3)):string,try_divide(id, (id - 1)):double,isnan(x):boolean,nanvl(x, 0):double
--> 0	3	-0.5	decimal(12,6)	1.3333333333333333	false	-0.5
--> 1	1	2.25	decimal(12,6)	2.0	false	2.25
--> 1	NULL	1.5	decimal(12,6)	NULL	false	1.5
--> 2	2	0.0	decimal(12,6)	1.5	false	NULL
SELECT {fn ucase(name)} FROM e;
--> error PARSE_SYNTAX_ERROR
SELECT date_add(hired, -dayofweek(hired)+1), add_months(hired,12), next_day(hired,'Mon'), make_date(year(hired),1,1), date(ts), dayname(hired), monthname(hired), date_sub(ts, '1') FROM e;
--> date_add(hired, ((- dayofweek(hired)) + 1)):date,add_months(hired, 12):date,next_day(hired, Mon):date,make_date(year(hired), 1, 1):date,ts:date,dayname(hired):string,monthname(hired):string,date_sub(ts, 1):date
--> 2019-03-10	2020-03-15	2019-03-18	2019-01-01	2024-01-31	Fri	Mar	2024-01-30
--> 2020-02-23	2021-02-28	2020-03-02	2020-01-01	2024-02-29	Sat	Feb	2024-02-28
--> 2021-12-26	2022-12-31	2022-01-03	2021-01-01	2023-12-31	Fri	Dec	2023-12-30
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT sum(ts - CAST(hired AS timestamp)), avg(ts - TIMESTAMP'2024-01-01'), min(hired), max(addr), extract(day FROM max(ts)-min(ts)) FROM e;
--> sum((ts - CAST(hired AS TIMESTAMP))):interval day to second,avg((ts - TIMESTAMP '2024-01-01 00:00:00')):interval day to second,min(hired):date,max(addr):struct<city:string,zip:string>,extract(day FROM (max(ts) - min(ts))):int
--> 3975 11:59:59.500000000	29 19:59:59.833333000	2019-03-15	{"city":"Pune","zip":"01234"}	59
SELECT avg(ts) FROM e;
--> avg(ts):double
--> 1.7066447998333333E9
FROM e SELECT id WHERE id = 1;
--> id:int
--> 1
TABLE e LIMIT 0;
--> id:int,name:string,dept:string,pay:decimal(8,2),hired:date,boss:int,tags:array<string>,m:map<string,int>,addr:struct<city:string,zip:string>,ts:timestamp,s:string,x:double
SELECT 1 WHERE true;
--> 1:int
--> 1
SELECT id year, name value, dept date, pay order, x end FROM e;
--> year:int,value:string,date:string,order:decimal(8,2),end:double
--> 1	Ann	eng	120000.50	1.5
--> 2	Bob	eng	95000.00	2.25
--> 3	cy 	ops	NULL	NULL
--> 4	Dée	NULL	70000.25	-0.5
SELECT count(*) cnt FROM e HAVING cnt > 1;
--> cnt:bigint
--> 4
SELECT e.*, 1 FROM e JOIN (VALUES (1),(2)) v(id) USING (id);
--> id:int,name:string,dept:string,pay:decimal(8,2),hired:date,boss:int,tags:array<string>,m:map<string,int>,addr:struct<city:string,zip:string>,ts:timestamp,s:string,x:double,1:int
--> 1	Ann	eng	120000.50	2019-03-15	NULL	["go","sql"]	{"a":1}	{"city":"Pune","zip":"01234"}	2024-01-31 23:59:59.5	12	1.5	1
--> 2	Bob	eng	95000.00	2020-02-29	1	["sql"]	{"b":2}	{"city":"Agra","zip":"28200"}	2024-02-29 00:00:00	7	2.25	1
SELECT stack(2,'id',id,'boss',boss) AS (k,v) FROM e;
--> k:string,v:int
--> boss	1
--> boss	1
--> boss	2
--> boss	NULL
--> id	1
--> id	2
--> id	3
--> id	4
SELECT dept, rank() OVER (ORDER BY sum(pay) DESC) r, sum(sum(pay)) OVER (ORDER BY dept) FROM e GROUP BY dept ORDER BY r;
--> dept:string,r:int,sum(sum(pay)) OVER (ORDER BY dept ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):decimal(28,2) (in order)
--> eng	1	285000.75
--> NULL	2	70000.25
--> ops	3	285000.75
SELECT id FROM e ORDER BY row_number() OVER (ORDER BY x);
--> error UNSUPPORTED_EXPR_FOR_OPERATOR
SELECT count(DISTINCT dept) OVER () FROM e;
--> error DISTINCT_WINDOW_FUNCTION_UNSUPPORTED
SELECT size(collect_set(dept) OVER ()) FROM e;
--> size(collect_set(dept) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)):int
--> 2
--> 2
--> 2
--> 2
SELECT id FROM e WHERE (x > 0) = 1;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT id FROM e WHERE (x > 0) = 'true';
--> id:int
--> 1
--> 2
SELECT id FROM e WHERE 'true';
--> error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
SELECT id FROM e WHERE NULL;
--> error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
SELECT id FROM e WHERE name = 0;
--> error CAST_INVALID_INPUT
SELECT id FROM e WHERE year(hired) = '2019' OR pay = '95000' OR id = '3';
--> id:int
--> 1
--> 2
--> 3
SELECT id FROM e WHERE id = '3.0';
--> error CAST_INVALID_INPUT
SELECT 1/3, 1.0/3, 10%3.5, 1e0/3, 5 div 2, 2147483647+1L, .1+.2, 1.0/3*3, 100*1.5F, 0.1F+0.1, 1BD;
--> (1 / 3):double,(1.0 / 3):decimal(7,6),(10 % 3.5):decimal(2,1),(1.0 / 3):double,(5 div 2):bigint,(2147483647 + 1):bigint,(0.1 + 0.2):decimal(2,1),((1.0 / 3) * 3):decimal(9,6),(100 * 1.5):double,(0.1 + 0.1):double,1:decimal(1,0)
--> 0.3333333333333333	0.333333	3.0	0.3333333333333333	2	2147483648	0.3	0.999999	150.0	0.20000000149011612	1
SELECT mask(name), mask(name, lowerChar => 'q', upperChar => NULL), mask(str => 'Ab1-', otherChar => '*') FROM e;
--> mask(name, X, x, n, NULL):string,mask(name, NULL, q, n, NULL):string,mask(Ab1-, X, x, n, *):string
--> Xxx	Aqq	Xxn*
--> Xxx	Bqq	Xxn*
--> Xxx	Dqq	Xxn*
--> xx 	qq 	Xxn*
SELECT * FROM explode(collection => array(1,2));
--> col:int
--> 1
--> 2
SELECT str_to_map('a:1,b:2'), parse_url('http://x.org/p?q=1','QUERY','q'), arrays_zip(tags,tags), map_from_entries(array((1,'a'))), flatten(array(tags,tags)), slice(tags,1,1) FROM e;
--> str_to_map(a:1,b:2, ,, :):map<string,string>,parse_url(http://x.org/p?q=1, QUERY, q):string,arrays_zip(tags, tags):array<struct<tags:string,tags:string>>,map_from_entries(array(named_struct(col1, 1, col2, a))):map<int,string>,flatten(array(tags, tags)):array<string>,slice(tags, 1, 1):array<string>
--> {"a":"1","b":"2"}	1	NULL	{1:"a"}	NULL	NULL
--> {"a":"1","b":"2"}	1	[]	{1:"a"}	[]	[]
--> {"a":"1","b":"2"}	1	[{"tags":"go","tags":"go"},{"tags":"sql","tags":"sql"}]	{1:"a"}	["go","sql","go","sql"]	["go"]
--> {"a":"1","b":"2"}	1	[{"tags":"sql","tags":"sql"}]	{1:"a"}	["sql","sql"]	["sql"]
SELECT /*+ COALESCE(1), MERGE(e), REBALANCE */ id FROM e;
--> id:int
--> 1
--> 2
--> 3
--> 4
WITH a AS (SELECT 1 n), b(k) AS (SELECT n+1 FROM a) SELECT * FROM a, b;
--> n:int,k:int
--> 1	2
SELECT CAST('1,000' AS int);
--> error CAST_INVALID_INPUT
SELECT try_cast('1e3' AS int), try_cast(' 12 ' AS int), try_cast('12.5' AS int), try_cast('y' AS boolean), try_cast('2020-1' AS date), try_cast('20200101' AS date), try_to_number('$1,234.5','$9,999.9'), try_to_timestamp('x');
--> TRY_CAST(1e3 AS INT):int,TRY_CAST( 12  AS INT):int,TRY_CAST(12.5 AS INT):int,TRY_CAST(y AS BOOLEAN):boolean,TRY_CAST(2020-1 AS DATE):date,TRY_CAST(20200101 AS DATE):date,try_to_number($1,234.5, $9,999.9):decimal(5,1),try_to_timestamp(x):timestamp
--> NULL	12	NULL	true	2020-01-01	NULL	1234.5	NULL
SELECT array_agg(struct(id,name)) FILTER (WHERE id=1), map_from_entries(sort_array(collect_list((id,name)))) FROM e;
--> collect_list(struct(id, name)) FILTER (WHERE (id = 1)):array<struct<id:int,name:string>>,map_from_entries(sort_array(collect_list(named_struct(id, id, name, name)), true)):map<int,string>
--> [{"id":1,"name":"Ann"}]	{1:"Ann",2:"Bob",3:"cy ",4:"Dée"}
SELECT id FROM e ORDER BY CASE WHEN dept='ops' THEN 0 ELSE 1 END, pay DESC, id;
--> id:int (in order)
--> 3
--> 1
--> 2
--> 4
SELECT dateadd(month,1,hired), date_diff(ts,hired), timestamp_seconds(id), unix_millis(ts), convert_timezone('UTC','Asia/Tokyo',ts), date_format(ts,'EEEE h:mm a'), hour(hired) FROM e;
--> timestampadd(month, 1, hired):timestamp,date_diff(ts, hired):int,timestamp_seconds(id):timestamp,unix_millis(ts):bigint,convert_timezone(UTC, Asia/Tokyo, ts):timestamp_ntz,date_format(ts, EEEE h:mm a):string,hour(hired):int
--> 2019-04-15 00:00:00	1783	1970-01-01 00:00:01	1706745599500	2024-02-01 08:59:59.5	Wednesday 11:59 PM	0
--> 2020-03-29 00:00:00	1461	1970-01-01 00:00:02	1709164800000	2024-02-29 09:00:00	Thursday 12:00 AM	0
--> 2022-01-31 00:00:00	730	1970-01-01 00:00:03	1704024000000	2023-12-31 21:00:00	Sunday 12:00 PM	0
--> NULL	NULL	1970-01-01 00:00:04	NULL	NULL	NULL	NULL
SELECT trim(BOTH ' ' FROM name), position('n' IN name), name || ' (' || dept || ')', repeat('*',id), ascii(name), reverse(id), len(name), ucase(name), contains(name,'e') FROM e;
--> TRIM(BOTH   FROM name):string,locate(n, name, 1):int,concat(concat(concat(name,  (), dept), )):string,repeat(*, id):string,ascii(name):int,reverse(id):string,len(name):int,ucase(name):string,contains(name, e):boolean
--> Ann	2	Ann (eng)	*	65	1	3	ANN	false
--> Bob	0	Bob (eng)	**	66	2	3	BOB	false
--> Dée	0	NULL	****	68	4	3	DÉE	true
--> cy	0	cy  (ops)	***	99	3	3	CY 	false
SELECT id FROM e a WHERE NOT EXISTS (SELECT * FROM e b WHERE b.boss = a.id OR b.id = a.id + 3);
--> id:int
--> 3
--> 4
SELECT SUM(Pay), Count(*), MAX(E.ID), Upper(max(Name)) FROM E;
--> sum(Pay):decimal(18,2),count(1):bigint,max(ID):int,upper(max(Name)):string
--> 285000.75	4	4	CY 
SELECT sum(pay) OVER w, avg(id) OVER w FROM e WINDOW w AS (PARTITION BY dept ORDER BY id);
--> sum(pay) OVER (PARTITION BY dept ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):decimal(18,2),avg(id) OVER (PARTITION BY dept ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):double
--> 120000.50	1.0
--> 215000.50	1.5
--> 70000.25	4.0
--> NULL	3.0
SELECT INTERVAL 1 DAY * id, make_interval(0,id), hired + id, hired + make_dt_interval(id), CAST(ts - INTERVAL 1 WEEK AS string) FROM e;
--> (INTERVAL '1' DAY * id):interval day to second,make_interval(0, id, 0, 0, 0, 0, 0.000000):interval,date_add(hired, id):date,hired + make_dt_interval(id, 0, 0, 0.000000):timestamp,CAST(ts - INTERVAL '7' DAY AS STRING):string
--> 1 00:00:00.000000000	1 months	2019-03-16	2019-03-16 00:00:00	2024-01-24 23:59:59.5
--> 2 00:00:00.000000000	2 months	2020-03-02	2020-03-02 00:00:00	2024-02-22 00:00:00
--> 3 00:00:00.000000000	3 months	2022-01-03	2022-01-03 00:00:00	2023-12-24 12:00:00
--> 4 00:00:00.000000000	4 months	NULL	NULL	NULL
SELECT * FROM explode(array(1), collection => array(2));
--> error DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED
SELECT * FROM explode(nope => array(2));
--> error UNRECOGNIZED_PARAMETER_NAME
SELECT mask(upperChar => 'Q');
--> error REQUIRED_PARAMETER_NOT_FOUND
SELECT mask(upperChar => 'Q', 'a');
--> error UNEXPECTED_POSITIONAL_ARGUMENT
SELECT mask('a', upperChar => 'Q', upperChar => 'R');
--> error DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE
SELECT mask('aB', UPPERCHAR => 'Q');
--> mask(aB, Q, x, n, NULL):string
--> xQ
SELECT upper(str => 'a');
--> error NAMED_PARAMETERS_NOT_SUPPORTED
SELECT * FROM inline(input => array(struct(1,2)));
--> col1:int,col2:int
--> 1	2
SELECT * FROM posexplode_outer(collection => array(1));
--> pos:int,col:int
--> 0	1
SELECT explode(collection => array(1));
--> col:int
--> 1
SELECT to_varchar(1.5, '9.9'), to_varchar(DATE'2020-01-01', 'y'), to_char(DATE'2020-01-01', 'y'), to_char(x'41', 'hex'), to_varchar(x'41', 'utf-8');
--> to_char(1.5, 9.9):string,date_format(DATE '2020-01-01', y):string,date_format(DATE '2020-01-01', y):string,hex(X'41'):string,to_varchar(X'41', utf-8):string
--> 1.5	2020	2020	41	A
SELECT 'a' LIKE ANY ('a', NULL), 'a' LIKE ANY ('a' || 'b', 'c'), 'a' NOT ILIKE ALL ('a'), 1 LIKE ANY ('1'), 'a' LIKE ANY (1, 2), 'a' ILIKE ANY (lower('A'), 'b');
--> (a LIKE a OR a LIKE NULL):boolean,likeany(a):boolean,notlikeall(lower(a)):boolean,likeany(1):boolean,(a LIKE 1 OR a LIKE 2):boolean,(ilike(a, lower(A)) OR ilike(a, b)):boolean
--> true	false	false	true	false	true
(SELECT id FROM e ORDER BY id LIMIT 2) ORDER BY 6 / (id - 3);
--> id:int (in order)
--> 2
--> 1
((SELECT name FROM e ORDER BY id DESC LIMIT 3) ORDER BY x + id LIMIT 2) ORDER BY pay DESC, 1;
--> name:string (in order)
--> Dée
--> cy 
(SELECT dept, count(*) AS n FROM e GROUP BY dept, boss ORDER BY n, dept, boss LIMIT 3) ORDER BY boss DESC, dept;
--> dept:string,n:bigint (in order)
--> NULL	1
--> eng	1
--> eng	1
SELECT id, (SELECT max(v) FROM ((SELECT b.id AS v FROM e b WHERE b.boss = a.id ORDER BY b.id LIMIT 1) ORDER BY b.name)) AS m FROM e a;
--> id:int,m:int
--> 1	2
--> 2	4
--> 3	NULL
--> 4	NULL
SELECT id FROM e LIMIT id;
--> error INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE
SELECT max(a) FROM VALUES (1, 2), (2, 1) t(a, all) GROUP BY all ORDER BY all;
--> max(a):int (in order)
--> 2
--> 1
SELECT id > 1 OR x > 0 OR boss = 1 OR count(*) > 1 AS b FROM e GROUP BY id > 1 OR x > 0, boss;
--> b:boolean
--> true
--> true
--> true
