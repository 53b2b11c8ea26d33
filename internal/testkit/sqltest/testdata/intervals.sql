-- Literals.
SELECT INTERVAL 14 MONTHS, INTERVAL 1 YEAR -1 MONTH, INTERVAL '2' WEEKS 36 HOURS, INTERVAL 90 MINUTES, INTERVAL -1.5 SECONDS,
  INTERVAL 5 MILLISECONDS, INTERVAL '1 day -2 hours', INTERVAL 'interval 3 YEARS';
--> INTERVAL '14' MONTH:interval month,INTERVAL '0-11' YEAR TO MONTH:interval year to month,INTERVAL '15 12' DAY TO HOUR:interval day to hour,INTERVAL '90' MINUTE:interval minute,INTERVAL '-01.5' SECOND:interval second,INTERVAL '00.005' SECOND:interval second,INTERVAL '0 22' DAY TO HOUR:interval day to hour,INTERVAL '3' YEAR:interval year
--> 1-2	0-11	15 12:00:00.000000000	0 01:30:00.000000000	-0 00:00:01.500000000	0 00:00:00.005000000	0 22:00:00.000000000	3-0
SELECT INTERVAL -'1-11' YEAR TO MONTH, INTERVAL '1 2' DAY TO HOUR, INTERVAL '-1 2:3' DAY TO MINUTE, INTERVAL '1 2:3:4.5' DAY TO SECOND,
  INTERVAL '100:5' HOUR TO MINUTE, INTERVAL '+0:0:0.0000019' HOUR TO SECOND, INTERVAL -'-61:01' MINUTE TO SECOND;
--> INTERVAL '-1-11' YEAR TO MONTH:interval year to month,INTERVAL '1 02' DAY TO HOUR:interval day to hour,INTERVAL '-1 02:03' DAY TO MINUTE:interval day to minute,INTERVAL '1 02:03:04.5' DAY TO SECOND:interval day to second,INTERVAL '100:05' HOUR TO MINUTE:interval hour to minute,INTERVAL '00:00:00.000001' HOUR TO SECOND:interval hour to second,INTERVAL '61:01' MINUTE TO SECOND:interval minute to second
--> -1-11	1 02:00:00.000000000	-1 02:03:00.000000000	1 02:03:04.500000000	4 04:05:00.000000000	0 00:00:00.000001000	0 01:01:01.000000000
SELECT INTERVAL '1-12' YEAR TO MONTH;
--> error INVALID_INTERVAL_FORMAT.INTERVAL_PARSING
SELECT INTERVAL '1 24' DAY TO HOUR;
--> error _LEGACY_ERROR_TEMP_0063
SELECT INTERVAL '1:2' DAY TO HOUR;
--> error INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE
SELECT INTERVAL '1' MONTH TO DAY;
--> error INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION
SELECT INTERVAL 1.5 DAYS;
--> error INVALID_INTERVAL_FORMAT.INVALID_FRACTION
SELECT INTERVAL 1 MONTH 1 DAY;
--> error _LEGACY_ERROR_TEMP_0029
SELECT INTERVAL '3 fortnights';
--> error INVALID_TYPED_LITERAL
SELECT INTERVAL 200000000 DAYS;
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
SELECT INTERVAL 200000000 YEARS;
--> error INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION
SELECT make_interval(), make_interval(1, -14, 1, 1, -25, 1, 0.5), make_ym_interval(-1, 1), make_dt_interval(1, -1, 1, 1.000001), try_make_interval(200000000);
--> make_interval(0, 0, 0, 0, 0, 0, 0.000000):interval,make_interval(1, -14, 1, 1, -25, 1, 0.5):interval,make_ym_interval(-1, 1):interval year to month,make_dt_interval(1, -1, 1, 1.000001):interval day to second,try_make_interval(200000000, 0, 0, 0, 0, 0, 0.000000):interval
--> 0 seconds	-2 months 8 days -24 hours -58 minutes -59.5 seconds	-0-11	0 23:01:01.000001000	NULL
SELECT make_ym_interval(200000000);
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
SELECT make_dt_interval(200000000);
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION

CREATE TEMPORARY VIEW spans AS SELECT * FROM VALUES
  (INTERVAL '1-3' YEAR TO MONTH, INTERVAL '1 02:03:04.000005' DAY TO SECOND, make_interval(1, 1, 0, 3, 26, 0, 1.5)),
  (INTERVAL '-0-1' YEAR TO MONTH, INTERVAL '-0 00:00:00.000001' DAY TO SECOND, make_interval(0, -1, 0, 1)),
  (NULL, NULL, NULL) AS t(ym, dt, c);

-- Intervals with intervals and numbers.
SELECT ym, -ym, +ym, abs(ym), ym + INTERVAL 1 YEAR, NULL - ym, ym * 2, 0.5 * ym, ym * '1.5', ym / 2, ym / -0.4, ym / 2D, ym div INTERVAL 2 MONTHS FROM spans;
--> ym:interval year to month,(- ym):interval year to month,(+ ym):interval year to month,abs(ym):interval year to month,(ym + INTERVAL '1' YEAR):interval year to month,(NULL - ym):interval year to month,(ym * 2):interval year to month,(ym * 0.5):interval year to month,(ym * 1.5):interval year to month,(ym / 2):interval year to month,(ym / -0.4):interval year to month,(ym / 2.0):interval year to month,(ym div INTERVAL '2' MONTH):bigint
--> -0-1	0-1	-0-1	0-1	0-11	NULL	-0-2	-0-1	-0-2	-0-1	0-3	-0-1	0
--> 1-3	-1-3	1-3	1-3	2-3	NULL	2-6	0-8	1-11	0-8	-3-2	0-8	7
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT dt, -dt, abs(dt), dt - INTERVAL 1 HOUR, 3Y * dt, dt * 0.5, dt * 0.5F, dt / 2L, dt / 0.3, dt / NULL, dt div INTERVAL 1 MINUTE FROM spans;
--> dt:interval day to second,(- dt):interval day to second,abs(dt):interval day to second,(dt - INTERVAL '01' HOUR):interval day to second,(dt * 3):interval day to second,(dt * 0.5):interval day to second,(dt * 0.5):interval day to second,(dt / 2):interval day to second,(dt / 0.3):interval day to second,(dt / NULL):interval day to second,(dt div INTERVAL '01' MINUTE):bigint
--> -0 00:00:00.000001000	0 00:00:00.000001000	0 00:00:00.000001000	-0 01:00:00.000001000	-0 00:00:00.000003000	-0 00:00:00.000001000	-0 00:00:00.000001000	-0 00:00:00.000001000	-0 00:00:00.000003000	NULL	0
--> 1 02:03:04.000005000	-1 02:03:04.000005000	1 02:03:04.000005000	1 01:03:04.000005000	3 06:09:12.000015000	0 13:01:32.000003000	0 13:01:32.000003000	0 13:01:32.000003000	3 14:50:13.333350000	NULL	1563
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT c, -c, c + c, c - make_interval(1), c * 1.5, 2 * c, c / 2 FROM spans;
--> c:interval,(- c):interval,(c + c):interval,(c - make_interval(1, 0, 0, 0, 0, 0, 0.000000)):interval,multiply_interval(c, 1.5):interval,multiply_interval(c, 2):interval,divide_interval(c, 2):interval
--> -1 months 1 days	1 months -1 days	-2 months 2 days	-1 years -1 months 1 days	-1 months 1 days 12 hours	-2 months 2 days	12 hours
--> 1 years 1 months 3 days 26 hours 1.5 seconds	-1 years -1 months -3 days -26 hours -1.5 seconds	2 years 2 months 6 days 52 hours 3 seconds	1 months 3 days 26 hours 1.5 seconds	1 years 7 months 4 days 51 hours 2.25 seconds	2 years 2 months 6 days 52 hours 3 seconds	6 months 1 days 25 hours 0.75 seconds
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT INTERVAL 1 DAY + INTERVAL 1 MINUTE, INTERVAL 1 HOUR - INTERVAL 0.5 SECONDS, INTERVAL 1 HOUR - INTERVAL 1 HOUR, INTERVAL 1 YEAR + INTERVAL 1 YEAR;
--> (INTERVAL '1' DAY + INTERVAL '01' MINUTE):interval day to minute,(INTERVAL '01' HOUR - INTERVAL '00.5' SECOND):interval hour to second,(INTERVAL '01' HOUR - INTERVAL '01' HOUR):interval hour,(INTERVAL '1' YEAR + INTERVAL '1' YEAR):interval year
--> 1 00:01:00.000000000	0 00:59:59.500000000	0 00:00:00.000000000	2-0
SELECT extract(YEAR FROM ym), extract(MONTH FROM ym), extract(DAY FROM dt), extract(HOUR FROM dt), extract(MINUTE FROM dt), extract(SECOND FROM dt),
  extract(YEAR FROM c), extract(MONTH FROM c), extract(DAY FROM c), extract(HOUR FROM c), extract(SECOND FROM c) FROM spans;
--> extract(YEAR FROM ym):int,extract(MONTH FROM ym):tinyint,extract(DAY FROM dt):int,extract(HOUR FROM dt):tinyint,extract(MINUTE FROM dt):tinyint,extract(SECOND FROM dt):decimal(8,6),extract(YEAR FROM c):int,extract(MONTH FROM c):tinyint,extract(DAY FROM c):int,extract(HOUR FROM c):tinyint,extract(SECOND FROM c):decimal(8,6)
--> 0	-1	0	0	0	-0.000001	0	-1	1	0	0.000000
--> 1	3	1	2	3	4.000005	1	1	4	2	1.500000
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT extract(DAY FROM INTERVAL 30 HOURS);
--> error INVALID_EXTRACT_FIELD
SELECT ym / 0 FROM spans;
--> error INTERVAL_DIVIDED_BY_ZERO
SELECT dt / 0D FROM spans;
--> error INTERVAL_DIVIDED_BY_ZERO
SELECT c / 0 FROM spans;
--> error INTERVAL_DIVIDED_BY_ZERO
SELECT dt div INTERVAL 0 DAYS FROM spans;
--> error DIVIDE_BY_ZERO
SELECT ym + INTERVAL 2147483647 MONTHS FROM spans;
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
SELECT -INTERVAL '-2147483648' MONTH;
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
SELECT ym + dt FROM spans;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT ym + 1 FROM spans;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT dt / dt FROM spans;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT try_add(ym, INTERVAL 2147483647 MONTHS), try_subtract(dt, INTERVAL -106751991 DAYS), try_multiply(dt, 1e18), try_multiply(ym, 2000000000),
  try_divide(ym, 0), try_divide(dt, 0.0), try_divide(c, 0) FROM spans;
--> try_add(ym, INTERVAL '2147483647' MONTH):interval year to month,try_subtract(dt, INTERVAL '-106751991' DAY):interval day to second,try_multiply(dt, 1.0E18):interval day to second,try_multiply(ym, 2000000000):interval year to month,try_divide(ym, 0):interval year to month,try_divide(dt, 0.0):interval day to second,try_divide(c, 0):interval
--> 178956970-6	106751990 23:59:59.999999000	-11574074 01:46:40.000000000	-166666666-8	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL

-- Intervals with dates and timestamps.
SELECT DATE '2024-03-31' + ym, DATE '2024-03-31' - ym, dt + DATE '2024-03-31', TIMESTAMP '2024-03-31 12:00:00' + ym,
  TIMESTAMP_NTZ '2024-03-31 12:00:00' - dt, TIMESTAMP '2024-03-31 12:00:00' - c, '2024-03-31' + dt FROM spans;
--> DATE '2024-03-31' + ym:date,DATE '2024-03-31' - ym:date,DATE '2024-03-31' + dt:timestamp,TIMESTAMP '2024-03-31 12:00:00' + ym:timestamp,TIMESTAMP_NTZ '2024-03-31 12:00:00' - dt:timestamp_ntz,TIMESTAMP '2024-03-31 12:00:00' - c:timestamp,2024-03-31 + dt:string
--> 2024-02-29	2024-04-30	2024-03-30 23:59:59.999999	2024-02-29 12:00:00	2024-03-31 12:00:00.000001	2024-04-29 12:00:00	2024-03-30 23:59:59.999999
--> 2025-06-30	2022-12-31	2024-04-01 02:03:04.000005	2025-06-30 12:00:00	2024-03-30 09:56:55.999995	2023-02-24 09:59:58.5	2024-04-01 02:03:04.000005
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT DATE '2024-03-01' - INTERVAL 1 DAY, INTERVAL 2 WEEKS + DATE '2024-03-01', DATE '2024-03-01' - INTERVAL 24 HOURS, DATE '2024-03-31' - make_interval(0, 1, 0, 1);
--> date_add(DATE '2024-03-01', (- extractansiintervaldays(INTERVAL '1' DAY))):date,date_add(DATE '2024-03-01', extractansiintervaldays(INTERVAL '14' DAY)):date,DATE '2024-03-01' - INTERVAL '24' HOUR:timestamp,DATE '2024-03-31' - make_interval(0, 1, 0, 1, 0, 0, 0.000000):date
--> 2024-02-29	2024-03-15	2024-02-29 00:00:00	2024-02-28
SELECT TIMESTAMP '2024-03-01 00:00:00' - DATE '2024-02-28', TIMESTAMP_NTZ '2024-03-01 00:00:00' - '2024-03-01 00:00:00.5', NULL - TIMESTAMP '2024-03-01';
--> (TIMESTAMP '2024-03-01 00:00:00' - DATE '2024-02-28'):interval day to second,(TIMESTAMP_NTZ '2024-03-01 00:00:00' - 2024-03-01 00:00:00.5):interval day to second,(NULL - TIMESTAMP '2024-03-01 00:00:00'):interval day to second
--> 2 00:00:00.000000000	-0 00:00:00.500000000	NULL
SELECT DATE '2024-03-31' + c FROM spans;
--> error INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION
SELECT '2024-03-31' + ym FROM spans;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT TIMESTAMP '2024-03-01' - 1;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT try_add(TIMESTAMP '2024-01-01', INTERVAL 106751991 DAYS), try_subtract(DATE '2024-01-01', INTERVAL 2147483647 MONTHS),
  try_add(DATE '2024-01-01', 1), try_add('never', INTERVAL 1 HOUR);
--> try_add(TIMESTAMP '2024-01-01 00:00:00', INTERVAL '106751991' DAY):timestamp,try_subtract(DATE '2024-01-01', INTERVAL '2147483647' MONTH):date,try_add(DATE '2024-01-01', 1):date,try_add(never, INTERVAL '01' HOUR):string
--> NULL	NULL	2024-01-02	NULL
