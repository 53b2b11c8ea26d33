-- Literals.
SELECT DATE '2024-02-29', DATE '2024-2', DATE '2024', DATE ' 2024-3-4T junk', DATE '-0044-03-15', DATE '+12345-01-01', DATE 'epoch';
--> DATE '2024-02-29':date,DATE '2024-02-01':date,DATE '2024-01-01':date,DATE '2024-03-04':date,DATE '-0044-03-15':date,DATE '+12345-01-01':date,DATE '1970-01-01':date
--> 2024-02-29	2024-02-01	2024-01-01	2024-03-04	-0044-03-15	+12345-01-01	1970-01-01
SELECT TIMESTAMP '2024-02-29 1:2:3.4', TIMESTAMP '2024-02-29T23', TIMESTAMP '2024-02-29 01:02:03.1234569 +5:30',
  TIMESTAMP_LTZ '2024-02-29 01:02:03 Asia/Tokyo', TIMESTAMP_NTZ '2024-02-29 01:02:03-08:00', TIMESTAMP 'Epoch';
--> TIMESTAMP '2024-02-29 01:02:03.4':timestamp,TIMESTAMP '2024-02-29 23:00:00':timestamp,TIMESTAMP '2024-02-28 19:32:03.123456':timestamp,TIMESTAMP '2024-02-28 16:02:03':timestamp,TIMESTAMP_NTZ '2024-02-29 01:02:03':timestamp_ntz,TIMESTAMP '1970-01-01 00:00:00':timestamp
--> 2024-02-29 01:02:03.4	2024-02-29 23:00:00	2024-02-28 19:32:03.123456	2024-02-28 16:02:03	2024-02-29 01:02:03	1970-01-01 00:00:00
SELECT DATE '2023-02-29';
--> error INVALID_TYPED_LITERAL
SELECT TIMESTAMP '2024-01-01 24:00:00';
--> error INVALID_TYPED_LITERAL
SELECT TIMESTAMP '2024-01-01 10:00 UTC';
--> error INVALID_TYPED_LITERAL
SELECT TIMESTAMP_NTZ '10:00:00';
--> error INVALID_TYPED_LITERAL
SELECT DATE 'tomorrow' - DATE 'yesterday' AS span, DATE 'today' = current_date AS today, hour(TIMESTAMP_NTZ 'today') AS midnight,
  CAST('today' AS DATE) = curdate() AS by_cast, to_date('today') = curdate() AS by_function, try_to_timestamp('epoch');
--> span:interval day,today:boolean,midnight:int,by_cast:boolean,by_function:boolean,try_to_timestamp(epoch):timestamp
--> 2 00:00:00.000000000	true	0	true	true	1970-01-01 00:00:00
SELECT now() = current_timestamp(), localtimestamp() = CAST(now() AS TIMESTAMP_NTZ), unix_timestamp() = unix_seconds(now()), current_timezone();
--> (now() = current_timestamp()):boolean,(localtimestamp() = CAST(now() AS TIMESTAMP_NTZ)):boolean,(unix_timestamp(current_timestamp(), yyyy-MM-dd HH:mm:ss) = unix_seconds(now())):boolean,current_timezone():string
--> true	true	true	UTC

CREATE TEMPORARY VIEW days AS SELECT * FROM VALUES
  (DATE '2024-02-29'), (DATE '2021-01-03'), (DATE '2024-12-30'), (DATE '1969-12-31'), (DATE '1900-03-01'), (NULL) AS t(d);
CREATE TEMPORARY VIEW times AS SELECT * FROM VALUES
  (TIMESTAMP '2024-01-31 13:14:15.678901'), (TIMESTAMP '1969-12-31 23:59:59.5'), (TIMESTAMP '2023-11-30 00:00:00'), (NULL) AS t(t);

-- Fields.
SELECT d, year(d), quarter(d), month(d), weekofyear(d), day(d), dayofmonth(d), dayofyear(d), dayofweek(d), weekday(d), dayname(d), monthname(d) FROM days;
--> d:date,year(d):int,quarter(d):int,month(d):int,weekofyear(d):int,day(d):int,dayofmonth(d):int,dayofyear(d):int,dayofweek(d):int,weekday(d):int,dayname(d):string,monthname(d):string
--> 1900-03-01	1900	1	3	9	1	1	60	5	3	Thu	Mar
--> 1969-12-31	1969	4	12	1	31	31	365	4	2	Wed	Dec
--> 2021-01-03	2021	1	1	53	3	3	3	1	6	Sun	Jan
--> 2024-02-29	2024	1	2	9	29	29	60	5	3	Thu	Feb
--> 2024-12-30	2024	4	12	1	30	30	365	2	0	Mon	Dec
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT t, year(t), hour(t), minute(t), second(t), hour(CAST(t AS STRING)), hour(CAST(t AS TIMESTAMP_NTZ)) FROM times;
--> t:timestamp,year(t):int,hour(t):int,minute(t):int,second(t):int,hour(CAST(t AS STRING)):int,hour(CAST(t AS TIMESTAMP_NTZ)):int
--> 1969-12-31 23:59:59.5	1969	23	59	59	23	23
--> 2023-11-30 00:00:00	2023	0	0	0	0	0
--> 2024-01-31 13:14:15.678901	2024	13	14	15	13	13
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT d, extract(YEAROFWEEK FROM d), extract(dow_iso FROM d), date_part('doy', d), datepart('QTR', d), extract(hour FROM d) FROM days;
--> d:date,extract(YEAROFWEEK FROM d):int,extract(dow_iso FROM d):int,date_part(doy, d):int,datepart(QTR FROM d):int,extract(hour FROM d):int
--> 1900-03-01	1900	4	60	1	0
--> 1969-12-31	1970	3	365	4	0
--> 2021-01-03	2020	7	3	1	0
--> 2024-02-29	2024	4	60	1	0
--> 2024-12-30	2025	1	365	4	0
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT t, extract(SECOND FROM t), extract(m FROM t), extract(mon FROM t), date_part(NULL, t) FROM times;
--> t:timestamp,extract(SECOND FROM t):decimal(8,6),extract(m FROM t):int,extract(mon FROM t):int,date_part(NULL, t):double
--> 1969-12-31 23:59:59.5	59.500000	59	12	NULL
--> 2023-11-30 00:00:00	0.000000	0	11	NULL
--> 2024-01-31 13:14:15.678901	15.678901	14	1	NULL
--> NULL	NULL	NULL	NULL	NULL
SELECT extract(century FROM d) FROM days;
--> error INVALID_EXTRACT_FIELD
SELECT date_part(dayname(d), d) FROM days;
--> error NON_FOLDABLE_ARGUMENT
SELECT year(2024);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT year('soon');
--> error CAST_INVALID_INPUT

-- Days and months.
SELECT d, date_add(d, 366), dateadd(d, '-1'), date_sub(d, 1Y), datediff(d, '2000-01-01'), add_months(d, -12), last_day(d), next_day(d, 'su') FROM days;
--> d:date,date_add(d, 366):date,date_add(d, -1):date,date_sub(d, 1):date,datediff(d, 2000-01-01):int,add_months(d, -12):date,last_day(d):date,next_day(d, su):date
--> 1900-03-01	1901-03-02	1900-02-28	1900-02-28	-36465	1899-03-01	1900-03-31	1900-03-04
--> 1969-12-31	1971-01-01	1969-12-30	1969-12-30	-10958	1968-12-31	1969-12-31	1970-01-04
--> 2021-01-03	2022-01-04	2021-01-02	2021-01-02	7673	2020-01-03	2021-01-31	2021-01-10
--> 2024-02-29	2025-03-01	2024-02-28	2024-02-28	8825	2023-02-28	2024-02-29	2024-03-03
--> 2024-12-30	2025-12-31	2024-12-29	2024-12-29	9130	2023-12-30	2024-12-31	2025-01-05
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT d, d + 1, 2S + d, d - 3, d - DATE '2024-01-01', '2024-01-01' - d, d - NULL, d + NULL FROM days;
--> d:date,date_add(d, 1):date,date_add(d, 2):date,date_sub(d, 3):date,(d - DATE '2024-01-01'):interval day,(2024-01-01 - d):interval day,(d - NULL):interval day,d + NULL:timestamp
--> 1900-03-01	1900-03-02	1900-03-03	1900-02-26	-45231 00:00:00.000000000	45231 00:00:00.000000000	NULL	NULL
--> 1969-12-31	1970-01-01	1970-01-02	1969-12-28	-19724 00:00:00.000000000	19724 00:00:00.000000000	NULL	NULL
--> 2021-01-03	2021-01-04	2021-01-05	2020-12-31	-1093 00:00:00.000000000	1093 00:00:00.000000000	NULL	NULL
--> 2024-02-29	2024-03-01	2024-03-02	2024-02-26	59 00:00:00.000000000	-59 00:00:00.000000000	NULL	NULL
--> 2024-12-30	2024-12-31	2025-01-01	2024-12-27	364 00:00:00.000000000	-364 00:00:00.000000000	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT date_add(d, 1L) FROM days;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT d + '1' FROM days;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT d + d FROM days;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT d * 2 FROM days;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT add_months(d, 2147483647) FROM days;
--> error ARITHMETIC_OVERFLOW
SELECT next_day(d, 'Sund') FROM days;
--> error ILLEGAL_DAY_OF_WEEK
SELECT t, months_between(t, DATE '2023-02-28'), months_between('2024-03-31 12:00:00', t, false), months_between(t, '2020-06-15 06:00:00') FROM times;
--> t:timestamp,months_between(t, DATE '2023-02-28', true):double,months_between(2024-03-31 12:00:00, t, false):double,months_between(t, 2020-06-15 06:00:00, true):double
--> 1969-12-31 23:59:59.5	-638.0	651.0	-605.45967779
--> 2023-11-30 00:00:00	9.0	4.0	41.47580645
--> 2024-01-31 13:14:15.678901	11.0	2.0	43.52585685
--> NULL	NULL	NULL	NULL
SELECT u, trunc(DATE '2024-08-15', u), date_trunc(u, TIMESTAMP '2024-08-15 13:14:15.678901'), date_trunc(u, '1969-12-31 23:59:59.999999')
FROM VALUES ('YYYY'), ('quarter'), ('mm'), ('Week'), ('dd'), ('hour'), ('minute'), ('second'), ('millisecond'), ('microsecond'), ('eon'), (NULL) AS t(u);
--> u:string,trunc(DATE '2024-08-15', u):date,date_trunc(u, TIMESTAMP '2024-08-15 13:14:15.678901'):timestamp,date_trunc(u, 1969-12-31 23:59:59.999999):timestamp
--> NULL	NULL	NULL	NULL
--> Week	2024-08-12	2024-08-12 00:00:00	1969-12-29 00:00:00
--> YYYY	2024-01-01	2024-01-01 00:00:00	1969-01-01 00:00:00
--> dd	NULL	2024-08-15 00:00:00	1969-12-31 00:00:00
--> eon	NULL	NULL	NULL
--> hour	NULL	2024-08-15 13:00:00	1969-12-31 23:00:00
--> microsecond	NULL	2024-08-15 13:14:15.678901	1969-12-31 23:59:59.999999
--> millisecond	NULL	2024-08-15 13:14:15.678	1969-12-31 23:59:59.999
--> minute	NULL	2024-08-15 13:14:00	1969-12-31 23:59:00
--> mm	2024-08-01	2024-08-01 00:00:00	1969-12-01 00:00:00
--> quarter	2024-07-01	2024-07-01 00:00:00	1969-10-01 00:00:00
--> second	NULL	2024-08-15 13:14:15	1969-12-31 23:59:59
SELECT t, timestampadd(MONTH, 1, t), timestampadd(week, -2, t), dateadd(MICROSECOND, 5000000000, t), timestampadd(QUARTER, 1, CAST(t AS TIMESTAMP_NTZ)) FROM times;
--> t:timestamp,timestampadd(MONTH, 1, t):timestamp,timestampadd(week, -2, t):timestamp,timestampadd(MICROSECOND, 5000000000, t):timestamp,timestampadd(QUARTER, 1, CAST(t AS TIMESTAMP_NTZ)):timestamp_ntz
--> 1969-12-31 23:59:59.5	1970-01-31 23:59:59.5	1969-12-17 23:59:59.5	1970-01-01 01:23:19.5	1970-03-31 23:59:59.5
--> 2023-11-30 00:00:00	2023-12-30 00:00:00	2023-11-16 00:00:00	2023-11-30 01:23:20	2024-02-29 00:00:00
--> 2024-01-31 13:14:15.678901	2024-02-29 13:14:15.678901	2024-01-17 13:14:15.678901	2024-01-31 14:37:35.678901	2024-04-30 13:14:15.678901
--> NULL	NULL	NULL	NULL	NULL
SELECT t, timestampdiff(YEAR, t, '2024-01-31 13:14:15'), timestampdiff(MONTH, t, DATE '2024-02-29'), datediff(WEEK, '2024-02-07', t),
  timestampdiff(HOUR, '2024-02-01 13:14:15', t), timestampdiff(MILLISECOND, t, '1970-01-01') FROM times;
--> t:timestamp,timestampdiff(YEAR, t, 2024-01-31 13:14:15):bigint,timestampdiff(MONTH, t, DATE '2024-02-29'):bigint,timestampdiff(WEEK, 2024-02-07, t):bigint,timestampdiff(HOUR, 2024-02-01 13:14:15, t):bigint,timestampdiff(MILLISECOND, t, 1970-01-01):bigint
--> 1969-12-31 23:59:59.5	54	649	-2822	-474109	500
--> 2023-11-30 00:00:00	0	2	-9	-1525	-1701302400000
--> 2024-01-31 13:14:15.678901	0	0	0	-23	-1706706855678
--> NULL	NULL	NULL	NULL	NULL	NULL
SELECT timestampadd(YEAR, 300000, t) FROM times;
--> error DATETIME_OVERFLOW

-- Counts since 1970.
SELECT t, unix_seconds(t), unix_millis(t), unix_micros(t), unix_timestamp(t), unix_date(CAST(t AS DATE)), from_unixtime(unix_seconds(t)) FROM times;
--> t:timestamp,unix_seconds(t):bigint,unix_millis(t):bigint,unix_micros(t):bigint,unix_timestamp(t, yyyy-MM-dd HH:mm:ss):bigint,unix_date(CAST(t AS DATE)):int,from_unixtime(unix_seconds(t), yyyy-MM-dd HH:mm:ss):string
--> 1969-12-31 23:59:59.5	-1	-500	-500000	0	-1	1969-12-31 23:59:59
--> 2023-11-30 00:00:00	1701302400	1701302400000	1701302400000000	1701302400	19691	2023-11-30 00:00:00
--> 2024-01-31 13:14:15.678901	1706706855	1706706855678	1706706855678901	1706706855	19753	2024-01-31 13:14:15
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT date_from_unix_date(-1), timestamp_seconds(-1.5), timestamp_seconds(1e-7), timestamp_seconds(double('inf')), timestamp_seconds(7Y),
  timestamp_millis(-1), timestamp_micros(1L), timestamp_seconds(1.50000000), from_unixtime(86400, 'd MMM'), to_unix_timestamp('2', 'd');
--> date_from_unix_date(-1):date,timestamp_seconds(-1.5):timestamp,timestamp_seconds(1.0E-7):timestamp,timestamp_seconds(inf):timestamp,timestamp_seconds(7):timestamp,timestamp_millis(-1):timestamp,timestamp_micros(1):timestamp,timestamp_seconds(1.50000000):timestamp,from_unixtime(86400, d MMM):string,to_unix_timestamp(2, d):bigint
--> 1969-12-31	1969-12-31 23:59:58.5	1970-01-01 00:00:00	NULL	1970-01-01 00:00:07	1969-12-31 23:59:59.999	1970-01-01 00:00:00.000001	1970-01-01 00:00:01.5	2 Jan	86400
SELECT unix_seconds(DATE '2024-01-01');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT timestamp_millis(1.5);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Constructors.
SELECT make_date(2024, 2, 29), make_date('1', 1.9, 1L), make_date(NULL, 13, 1), make_timestamp(2024, 12, 31, 23, 59, 60),
  make_timestamp_ltz(2024, 1, 1, 0, 0, 1.25, '+01:00'), make_timestamp_ntz(2024, 1, 1, 0, 0, 0.000001), make_timestamp(DATE '2024-01-01');
--> make_date(2024, 2, 29):date,make_date(1, 1.9, 1):date,make_date(NULL, 13, 1):date,make_timestamp(2024, 12, 31, 23, 59, 60):timestamp,make_timestamp_ltz(2024, 1, 1, 0, 0, 1.25, +01:00):timestamp,make_timestamp_ntz(2024, 1, 1, 0, 0, 0.000001):timestamp_ntz,make_timestamp(DATE '2024-01-01'):timestamp
--> 2024-02-29	0001-01-01	NULL	2025-01-01 00:00:00	2023-12-31 23:00:01.25	2024-01-01 00:00:00.000001	2024-01-01 00:00:00
SELECT try_make_timestamp(2023, 2, 29, 0, 0, 0), try_make_timestamp_ntz(2024, 1, 1, 24, 0, 0), try_make_timestamp_ltz(2024, 1, 1, 0, 0, -1),
  try_make_timestamp(2024, 1, 1, 0, 0, 60.5), try_make_timestamp(2024, 1, 1, 1, 1, 1, 'UTC');
--> try_make_timestamp(2023, 2, 29, 0, 0, 0):timestamp,try_make_timestamp_ntz(2024, 1, 1, 24, 0, 0):timestamp_ntz,try_make_timestamp_ltz(2024, 1, 1, 0, 0, -1):timestamp,try_make_timestamp(2024, 1, 1, 0, 0, 60.5):timestamp,try_make_timestamp(2024, 1, 1, 1, 1, 1):timestamp
--> NULL	NULL	NULL	NULL	2024-01-01 01:01:01
SELECT try_make_timestamp_ltz(2024, 1, 1, 1, 1, 1, 'CET'), try_make_timestamp(DATE '2024-01-01'), make_timestamp_ltz(DATE '2024-01-01', NULL);
--> try_make_timestamp_ltz(2024, 1, 1, 1, 1, 1, CET):timestamp,try_make_timestamp(DATE '2024-01-01'):timestamp,make_timestamp(DATE '2024-01-01', NULL):timestamp
--> 2024-01-01 00:01:01	2024-01-01 00:00:00	NULL
SELECT try_make_timestamp(2024, 1, 1, 0, 0, 0, 'Mars/Olympus');
--> error INVALID_TIMEZONE
SELECT make_date(2023, 2, 29);
--> error DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION
SELECT make_timestamp(2024, 1, 1, 0, 0, 60.5);
--> error INVALID_FRACTION_OF_SECOND
SELECT make_timestamp(2024, 1, 1, 0, 60, 0);
--> error DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION
SELECT make_timestamp(2024, 1, 1, 0, 0, 0, 'Mars/Olympus');
--> error INVALID_TIMEZONE
SELECT to_date('2024-03-04 05:06'), to_date(20240304, 'yyyyMMdd'), to_date(TIMESTAMP '2024-03-04 05:06:07'), try_to_date('4 March'),
  to_timestamp(1.5), to_timestamp(DATE '2024-03-04', 'y'), to_timestamp_ntz('2024-03-04 05:06:07Z'), try_to_timestamp('never');
--> to_date(2024-03-04 05:06):date,to_date(20240304, yyyyMMdd):date,to_date(TIMESTAMP '2024-03-04 05:06:07'):date,try_to_date(4 March):date,to_timestamp(1.5):timestamp,to_timestamp(DATE '2024-03-04', y):timestamp,to_timestamp_ntz(2024-03-04 05:06:07Z):timestamp_ntz,try_to_timestamp(never):timestamp
--> 2024-03-04	2024-03-04	2024-03-04	NULL	1970-01-01 00:00:01.5	2024-03-04 00:00:00	2024-03-04 05:06:07	NULL
SELECT to_date('4 March');
--> error CAST_INVALID_INPUT
