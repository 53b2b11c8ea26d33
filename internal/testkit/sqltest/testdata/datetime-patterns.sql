SET TIME ZONE 'America/New_York';

SELECT p, date_format(TIMESTAMP '2024-07-04 00:05:09.012345', p) AS summer, date_format(TIMESTAMP '-0044-12-15 12:00:00', p) AS ancient,
  date_format(TIMESTAMP '12345-01-31 23:59:59.9', p) AS distant
FROM VALUES ('y yy yyy yyyy yyyyyy'), ('G GGGG y'), ('M MM MMM MMMM LLL'), ('d dd D DD DDD F'), ('E EEEE'), ('Q QQ QQQ qqqq'),
  ('H HH k kk K KK h hh a'), ('m mm s ss S SSS SSSSSSSSS'), ('X XX XXX XXXX XXXXX'), ('x Z ZZZZ ZZZZZ O OOOO'), ('VV z zzzz'),
  ("h 'o''clock' '' é年[d[M]"), (''), (NULL) AS t(p);
--> p:string,summer:string,ancient:string,distant:string
--> 			
--> E EEEE	Thu Thursday	Sat Saturday	Wed Wednesday
--> G GGGG y	AD Anno Domini 2024	BC Before Christ 45	AD Anno Domini 12345
--> H HH k kk K KK h hh a	0 00 24 24 0 00 12 12 AM	12 12 12 12 0 00 12 12 PM	23 23 23 23 11 11 11 11 PM
--> M MM MMM MMMM LLL	7 07 Jul July Jul	12 12 Dec December Dec	1 01 Jan January Jan
--> NULL	NULL	NULL	NULL
--> Q QQ QQQ qqqq	3 03 Q3 3rd quarter	4 04 Q4 4th quarter	1 01 Q1 1st quarter
--> VV z zzzz	America/New_York EDT Eastern Daylight Time	America/New_York EST Eastern Standard Time	America/New_York EST Eastern Standard Time
--> X XX XXX XXXX XXXXX	-04 -0400 -04:00 -0400 -04:00	-0456 -0456 -04:56 -045602 -04:56:02	-05 -0500 -05:00 -0500 -05:00
--> d dd D DD DDD F	4 04 186 186 186 4	15 15 350 350 350 1	31 31 31 31 031 3
--> h 'o''clock' '' é年[d[M]	12 o'clock ' é年47	12 o'clock ' é年1512	11 o'clock ' é年311
--> m mm s ss S SSS SSSSSSSSS	5 05 9 09 0 012 012345000	0 00 0 00 0 000 000000000	59 59 59 59 9 900 900000000
--> x Z ZZZZ ZZZZZ O OOOO	-04 -0400 GMT-04:00 -04:00 GMT-4 GMT-04:00	-0456 -0456 GMT-04:56:02 -04:56:02 GMT-4:56:02 GMT-04:56:02	-05 -0500 GMT-05:00 -05:00 GMT-5 GMT-05:00
--> y yy yyy yyyy yyyyyy	2024 24 2024 2024 002024	-44 44 -044 -0044 -000044	12345 45 12345 +12345 012345

SELECT s, p, try_to_timestamp(s, p) AS parsed FROM VALUES
  ('2024-07-04', 'yyyy-MM-dd'), ('2024-7-4', 'yyyy-MM-dd'), ('2024-7-4', 'y-M-d'), ('2024-07-04 ', 'yyyy-MM-dd'), ('2023-02-29', 'yyyy-MM-dd'),
  ('20240704130509', 'yyyyMMddHHmmss'), ('20240704130509123', 'yyyyMMddHHmmssSSS'), ('7042024', 'Mddyyyy'), ('70424', 'Mddyy'),
  ('99', 'yy'), ('12345', 'yyyy'), ('+12345', 'yyyy'), ('+2024', 'yyyy'), ('-0044', 'yyyy'), ('44 bc', 'y G'), ('-0', 'y'),
  ('4 JUL 2024', 'd MMM y'), ('4 July 2024', 'd MMM y'), ('4 july 2024', 'd MMMM y'), ('2024 366', 'y D'), ('2023 366', 'y D'), ('2 32', 'M D'), ('1 32', 'M D'),
  ('12:30 AM', 'hh:mm a'), ('12:30 pm', 'hh:mm a'), ('12:30', 'hh:mm'), ('00:30', 'hh:mm'), ('24', 'kk'), ('24', 'HH'), ('12', 'KK'), ('13 AM', 'HH a'), ('PM', 'a'),
  ('1.5', 's.SSS'), ('1.5678', 's.SSS'), ('1.123456789', 's.SSSSSSSSS'), ('60', 'ss'), ('3 4', 'd d'), ('3 3', 'd d'),
  ('10', 'HH[:mm[:ss]]'), ('10:20', 'HH[:mm[:ss]]'), ('10:20:3', 'HH[:mm[:ss]]'), ('t10', "'T'HH"), ('', ''),
  ('10Z', 'HHX'), ('10+0530', 'HHX'), ('10+05', 'HHXX'), ('10-05:30', 'HHXXX'), ('10+0000', 'HHZ'), ('10Z', 'HHZ'), ('10+19', 'HHX'),
  ('10 GMT+5:30', 'HH O'), ('10 GMT-05:00', 'HH OOOO'), ('10 Asia/Tokyo', 'HH VV'), ('10 UTC+01:00', 'HH VV'), ('10 Nowhere', 'HH VV'),
  ('7 10 PST', 'M HH z'), ('1 10 cest', 'M HH z'), ('10 Japan Standard Time', 'HH zzzz'), (NULL, 'y'), ('1', NULL) AS t(s, p);
--> s:string,p:string,parsed:timestamp
--> 		1970-01-01 00:00:00
--> +12345	yyyy	+12345-01-01 00:00:00
--> +2024	yyyy	NULL
--> -0	y	NULL
--> -0044	yyyy	-0044-01-01 00:00:00
--> 00:30	hh:mm	NULL
--> 1	NULL	NULL
--> 1 10 cest	M HH z	1970-01-01 04:00:00
--> 1 32	M D	NULL
--> 1.123456789	s.SSSSSSSSS	1970-01-01 00:00:01.123456
--> 1.5	s.SSS	1970-01-01 00:00:01.5
--> 1.5678	s.SSS	NULL
--> 10	HH[:mm[:ss]]	1970-01-01 10:00:00
--> 10 Asia/Tokyo	HH VV	1969-12-31 20:00:00
--> 10 GMT+5:30	HH O	1969-12-31 23:30:00
--> 10 GMT-05:00	HH OOOO	1970-01-01 10:00:00
--> 10 Japan Standard Time	HH zzzz	1969-12-31 20:00:00
--> 10 Nowhere	HH VV	NULL
--> 10 UTC+01:00	HH VV	1970-01-01 04:00:00
--> 10+0000	HHZ	1970-01-01 05:00:00
--> 10+05	HHXX	NULL
--> 10+0530	HHX	1969-12-31 23:30:00
--> 10+19	HHX	NULL
--> 10-05:30	HHXXX	1970-01-01 10:30:00
--> 10:20	HH[:mm[:ss]]	1970-01-01 10:20:00
--> 10:20:3	HH[:mm[:ss]]	NULL
--> 10Z	HHX	1970-01-01 05:00:00
--> 10Z	HHZ	NULL
--> 12	KK	NULL
--> 12345	yyyy	NULL
--> 12:30	hh:mm	1970-01-01 00:30:00
--> 12:30 AM	hh:mm a	1970-01-01 00:30:00
--> 12:30 pm	hh:mm a	1970-01-01 12:30:00
--> 13 AM	HH a	NULL
--> 2 32	M D	1970-02-01 00:00:00
--> 2023 366	y D	NULL
--> 2023-02-29	yyyy-MM-dd	NULL
--> 2024 366	y D	2024-12-31 00:00:00
--> 2024-07-04	yyyy-MM-dd	2024-07-04 00:00:00
--> 2024-07-04 	yyyy-MM-dd	NULL
--> 2024-7-4	y-M-d	2024-07-04 00:00:00
--> 2024-7-4	yyyy-MM-dd	NULL
--> 20240704130509	yyyyMMddHHmmss	2024-07-04 13:05:09
--> 20240704130509123	yyyyMMddHHmmssSSS	NULL
--> 24	HH	NULL
--> 24	kk	1970-01-01 00:00:00
--> 3 3	d d	1970-01-03 00:00:00
--> 3 4	d d	NULL
--> 4 JUL 2024	d MMM y	2024-07-04 00:00:00
--> 4 July 2024	d MMM y	NULL
--> 4 july 2024	d MMMM y	2024-07-04 00:00:00
--> 44 bc	y G	-0043-01-01 00:00:00
--> 60	ss	NULL
--> 7 10 PST	M HH z	1970-07-01 13:00:00
--> 7042024	Mddyyyy	NULL
--> 70424	Mddyy	2024-07-04 00:00:00
--> 99	yy	2099-01-01 00:00:00
--> NULL	y	NULL
--> PM	a	1970-01-01 12:00:00
--> t10	'T'HH	1970-01-01 10:00:00

SELECT to_date('2024-07-04 01 +09', 'y-M-d H X'), to_timestamp_ntz('2024-07-04 01 +09', 'y-M-d H X'), to_timestamp_ltz('4/7/24', 'd/M/yy'),
  unix_timestamp('1970-01-01 00:00:01'), date_format(DATE '2024-07-04', 'EEE, d MMM'), date_format('2024-07-04', 'XXX');
--> to_date(2024-07-04 01 +09, y-M-d H X):date,to_timestamp_ntz(2024-07-04 01 +09, y-M-d H X):timestamp_ntz,to_timestamp_ltz(4/7/24, d/M/yy):timestamp,unix_timestamp(1970-01-01 00:00:01, yyyy-MM-dd HH:mm:ss):bigint,date_format(DATE '2024-07-04', EEE, d MMM):string,date_format(2024-07-04, XXX):string
--> 2024-07-03	2024-07-04 01:00:00	2024-07-04 00:00:00	18001	Thu, 4 Jul	-04:00
SELECT to_timestamp('2024-7-4', 'yyyy-MM-dd');
--> error CANNOT_PARSE_TIMESTAMP
SELECT to_date('2023-02-29', 'yyyy-MM-dd');
--> error CANNOT_PARSE_TIMESTAMP
SELECT unix_timestamp('2024-07-04');
--> error CANNOT_PARSE_TIMESTAMP
SELECT date_format(now(), 'YYYY-MM-dd');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(now(), 'e');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN
SELECT date_format(now(), 'yyyy-MM-ddTHH');
--> error INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT date_format(now(), 'ddd');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(now(), 'QQQQQ');
--> error INVALID_DATETIME_PATTERN.LENGTH
SELECT date_format(now(), 'n');
--> error INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER
SELECT date_format(now(), "'open");
--> error INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT try_to_timestamp('1', 'Q');
--> error INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER
SELECT try_to_timestamp('Mon', 'E');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
