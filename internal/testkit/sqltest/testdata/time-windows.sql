-- Grouping by periods of time.
CREATE TEMP VIEW clicks AS SELECT * FROM VALUES (TIMESTAMP'2024-03-01 10:00:00', 'a', 1), (TIMESTAMP'2024-03-01 10:04:59.9', 'a', 2), (TIMESTAMP'2024-03-01 10:05:00', 'b', 3), (TIMESTAMP'1969-12-31 23:58:00', 'b', 4), (NULL, 'a', 5) t(at, who, n);
SELECT window, sum(n) FROM clicks GROUP BY window(at, '5 minutes');
--> window:struct<start:timestamp,end:timestamp>,sum(n):bigint
--> {"start":1969-12-31 23:55:00,"end":1970-01-01 00:00:00}	4
--> {"start":2024-03-01 10:00:00,"end":2024-03-01 10:05:00}	3
--> {"start":2024-03-01 10:05:00,"end":2024-03-01 10:10:00}	3
SELECT window.start, window.end, who, count(*) FROM clicks GROUP BY who, window(at, '10 minutes', '5 minutes') ORDER BY window.start, who;
--> start:timestamp,end:timestamp,who:string,count(1):bigint (in order)
--> 1969-12-31 23:50:00	1970-01-01 00:00:00	b	1
--> 1969-12-31 23:55:00	1970-01-01 00:05:00	b	1
--> 2024-03-01 09:55:00	2024-03-01 10:05:00	a	2
--> 2024-03-01 10:00:00	2024-03-01 10:10:00	a	2
--> 2024-03-01 10:00:00	2024-03-01 10:10:00	b	1
--> 2024-03-01 10:05:00	2024-03-01 10:15:00	b	1
SELECT window(at, '1 hour').start, count(*) FROM clicks GROUP BY window(at, '1 hour');
--> window.start:timestamp,count(1):bigint
--> 1969-12-31 23:00:00	1
--> 2024-03-01 10:00:00	3
SELECT window(at, '1 week', '1 week', '4 days') AS w, sum(n) FROM clicks GROUP BY w;
--> w:struct<start:timestamp,end:timestamp>,sum(n):bigint
--> {"start":1969-12-29 00:00:00,"end":1970-01-05 00:00:00}	4
--> {"start":2024-02-26 00:00:00,"end":2024-03-04 00:00:00}	6
SELECT window(at, '1 day'), sum(n) FROM clicks GROUP BY 1;
--> window:struct<start:timestamp,end:timestamp>,sum(n):bigint
--> {"start":1969-12-31 00:00:00,"end":1970-01-01 00:00:00}	4
--> {"start":2024-03-01 00:00:00,"end":2024-03-02 00:00:00}	6
SELECT n, window(at, '7 minutes', '3 minutes', '-1 minute') FROM clicks;
--> n:int,window:struct<start:timestamp,end:timestamp>
--> 1	{"start":2024-03-01 09:56:00,"end":2024-03-01 10:03:00}
--> 1	{"start":2024-03-01 09:59:00,"end":2024-03-01 10:06:00}
--> 2	{"start":2024-03-01 09:59:00,"end":2024-03-01 10:06:00}
--> 2	{"start":2024-03-01 10:02:00,"end":2024-03-01 10:09:00}
--> 3	{"start":2024-03-01 09:59:00,"end":2024-03-01 10:06:00}
--> 3	{"start":2024-03-01 10:02:00,"end":2024-03-01 10:09:00}
--> 3	{"start":2024-03-01 10:05:00,"end":2024-03-01 10:12:00}
--> 4	{"start":1969-12-31 23:53:00,"end":1970-01-01 00:00:00}
--> 4	{"start":1969-12-31 23:56:00,"end":1970-01-01 00:03:00}
SELECT window(CAST(at AS timestamp_ntz), '1 day') AS w FROM clicks;
--> w:struct<start:timestamp_ntz,end:timestamp_ntz>
--> {"start":1969-12-31 00:00:00,"end":1970-01-01 00:00:00}
--> {"start":2024-03-01 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-03-01 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-03-01 00:00:00,"end":2024-03-02 00:00:00}
SELECT window(CAST(at AS date), '2 days') AS w FROM clicks;
--> w:struct<start:timestamp,end:timestamp>
--> {"start":1969-12-30 00:00:00,"end":1970-01-01 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
SELECT window(CAST(at AS string), '2 days') AS w FROM clicks;
--> w:struct<start:timestamp,end:timestamp>
--> {"start":1969-12-30 00:00:00,"end":1970-01-01 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
--> {"start":2024-02-29 00:00:00,"end":2024-03-02 00:00:00}
SELECT window(at, INTERVAL 1 HOUR) AS w FROM clicks;
--> error _LEGACY_ERROR_TEMP_1207
SELECT window(at, '1 month') FROM clicks;
--> error _LEGACY_ERROR_TEMP_3231
SELECT window(at, 'soon') FROM clicks;
--> error CANNOT_PARSE_INTERVAL
SELECT window(at, '0 seconds') FROM clicks;
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT window(at, '1 minute', '2 minutes') FROM clicks;
--> error DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION
SELECT window(at, '2 minutes', '1 minute', '1 minute') FROM clicks;
--> error DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION
SELECT window(at, '1 minute'), window(at, '2 minutes') FROM clicks;
--> error _LEGACY_ERROR_TEMP_1039
SELECT window(n, '1 minute') FROM clicks;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
