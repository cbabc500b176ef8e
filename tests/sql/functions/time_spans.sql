SET spark.sql.session.timeZone = America/Los_Angeles;
--> struct<key:string,value:string>
--> spark.sql.session.timeZone	America/Los_Angeles
SELECT t, time_bucket(interval 15 minutes, t), time_bucket(interval 7 hours, t), time_bucket(interval 1 day,
  t), time_bucket(interval 36 hours, t, timestamp'2024-03-01 02:30:00'), time_bucket(interval 2 months, t,
  timestamp'2020-01-31 09:00:00'), time_bucket(interval 7 days, cast(t as timestamp_ntz)) from values
  timestamp'2024-03-10 03:10:00', timestamp'2024-11-03 23:30:00', timestamp'1950-07-01 00:00:00',
  timestamp'2024-03-31 08:00:00', null t(t);
--> struct<t:timestamp,time_bucket(INTERVAL '15' MINUTE, t, TIMESTAMP '1970-01-01 00:00:00'):timestamp,time_bucket(INTERVAL '07' HOUR, t, TIMESTAMP '1970-01-01 00:00:00'):timestamp,time_bucket(INTERVAL '1' DAY, t, TIMESTAMP '1970-01-01 00:00:00'):timestamp,time_bucket(INTERVAL '36' HOUR, t, TIMESTAMP '2024-03-01 02:30:00'):timestamp,time_bucket(INTERVAL '2' MONTH, t, TIMESTAMP '2020-01-31 09:00:00'):timestamp,time_bucket(INTERVAL '7' DAY, CAST(t AS TIMESTAMP_NTZ), TIMESTAMP_NTZ '1970-01-01 00:00:00'):timestamp_ntz>
--> 1950-07-01 07:00:00	1950-07-01 07:00:00	1950-07-01 02:00:00	1950-07-01 07:00:00	1950-06-29 21:30:00	1950-05-31 16:00:00	1950-06-29 00:00:00
--> 2024-03-10 10:10:00	2024-03-10 10:00:00	2024-03-10 06:00:00	2024-03-10 08:00:00	2024-03-08 22:30:00	2024-01-31 17:00:00	2024-03-07 00:00:00
--> 2024-03-31 15:00:00	2024-03-31 15:00:00	2024-03-31 13:00:00	2024-03-31 07:00:00	2024-03-31 09:30:00	2024-01-31 17:00:00	2024-03-28 00:00:00
--> 2024-11-04 07:30:00	2024-11-04 07:30:00	2024-11-04 03:00:00	2024-11-03 07:00:00	2024-11-03 22:30:00	2024-09-30 16:00:00	2024-10-31 00:00:00
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT time_bucket(interval 0 days, now());
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE 42K09
SELECT window(t,'5 minutes'), t from values timestamp'2020-01-01 00:01:00',null t(t);
--> struct<window:struct<start:timestamp,end:timestamp>,t:timestamp>
--> {2020-01-01 08:00:00, 2020-01-01 08:05:00}	2020-01-01 08:01:00
SELECT window(t,'5 minutes','2 minutes','1 minute'), window_time(window) from values
  timestamp_ntz'2020-01-01 00:01:00',null t(t);
--> struct<window:struct<start:timestamp_ntz,end:timestamp_ntz>,window_time(window):timestamp_ntz>
--> {2019-12-31 23:57:00, 2020-01-01 00:02:00}	2020-01-01 00:01:59.999999
--> {2019-12-31 23:59:00, 2020-01-01 00:04:00}	2020-01-01 00:03:59.999999
--> {2020-01-01 00:01:00, 2020-01-01 00:06:00}	2020-01-01 00:05:59.999999
SELECT k, window.start, count(*) from values
  (1,'2020-01-01 00:01:00'),(1,'2020-01-01 00:04:00'),(2,'2020-01-01 00:07:00') t(k,t) group by k,
  window(t,'10 minutes','5 minutes');
--> struct<k:int,start:timestamp,count(1):bigint>
--> 1	2020-01-01 07:55:00	2
--> 1	2020-01-01 08:00:00	2
--> 2	2020-01-01 08:00:00	1
--> 2	2020-01-01 08:05:00	1
SELECT window(window,'1 hour') w, sum(n) from (select window, count(*) n from values
  timestamp'2020-01-01 00:01:00',timestamp'2020-01-01 00:58:00' t(t) group by window(t,'5 minutes')) group by
  1;
--> struct<w:struct<start:timestamp,end:timestamp>,sum(n):bigint>
--> {2020-01-01 08:00:00, 2020-01-01 09:00:00}	2
SELECT window_time(window), n from (select window, count(*) n from values date'2020-01-01' t(t) group by
  window(t,'5 minutes'));
--> struct<window_time(window):timestamp,n:bigint>
--> 2020-01-01 08:04:59.999999	1
SELECT k, session_window, count(*) from values
  (1,'2020-01-01 00:01:00'),(1,'2020-01-01 00:06:00'),(1,'2020-01-01 00:12:00'),(2,'2020-01-01 00:03:00'),(2,'2020-01-01 00:03:00'),(2,null)
  t(k,t) group by k, session_window(t,if(k=1,'5 minutes','1 hour'));
--> struct<k:int,session_window:struct<start:timestamp,end:timestamp>,count(1):bigint>
--> 1	{2020-01-01 08:01:00, 2020-01-01 08:11:00}	2
--> 1	{2020-01-01 08:12:00, 2020-01-01 08:17:00}	1
--> 2	{2020-01-01 08:03:00, 2020-01-01 09:03:00}	2
SELECT session_window(t,'5 minutes'), t from values timestamp'2020-01-01 00:01:00',null t(t);
--> struct<session_window:struct<start:timestamp,end:timestamp>,t:timestamp>
--> {2020-01-01 08:01:00, 2020-01-01 08:06:00}	2020-01-01 08:01:00
SELECT window(now(),'1 month');
--> error _LEGACY_ERROR_TEMP_3231 None
SELECT window(now(),'x');
--> error CANNOT_PARSE_INTERVAL 22006
SELECT window(now(),'1 second','2 seconds');
--> error DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION 42K09
SELECT window(1,'1 second');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT window(now(),'1 second'), window(now(),'2 second');
--> error _LEGACY_ERROR_TEMP_1039 None
SELECT try_make_interval(2147483647), try_make_interval(1,2), make_interval(), make_dt_interval(1),
  make_ym_interval(), convert_timezone('UTC', timestamp_ntz'2020-01-01 00:00:00');
--> error UNSUPPORTED_DATA_TYPE_FOR_ARROW_CONVERSION None
SELECT make_interval(2147483647);
--> error ARITHMETIC_OVERFLOW 22003
SET spark.sql.legacy.timeParserPolicy = LEGACY;
--> struct<key:string,value:string>
--> spark.sql.legacy.timeParserPolicy	LEGACY
SELECT date_format(t,'G yy yyyyy YYYY w W D F u E EEEEE a'),
  date_format(t,'M MMM MMMMM ddd k K h SSSSS S z Z X XXX ''at'''), from_unixtime(0,'u') from values
  timestamp'2019-12-30 00:05:06.0789', timestamp'1999-07-04 13:00:00' t(t);
--> struct<date_format(t, G yy yyyyy YYYY w W D F u E EEEEE a):string,date_format(t, M MMM MMMMM ddd k K h SSSSS S z Z X XXX 'at'):string,from_unixtime(0, u):string>
--> AD 19 02019 2020 1 5 364 5 1 Mon Monday AM	12 Dec December 030 24 0 12 00078 78 PST -0800 -08 -08:00 at	3
--> AD 99 01999 1999 28 2 185 1 7 Sun Sunday PM	7 Jul July 004 13 1 1 00000 0 PDT -0700 -07 -07:00 at	3
SELECT s, p, try_to_timestamp(s,p) from values
  ('2020-1-2 3:4:5 and more','yyyy-MM-dd HH:mm:ss'),('2020-02-30','yyyy-MM-dd'),('20200102','yyyyMMdd'),('99 Jan','yy MMMM'),('12 12','yy S'),('2020 10 Tue','yyyy w E'),('2020 60','yyyy D'),('Mon 2020-01-01','E yyyy-MM-dd'),('Wed 2020-01-01','E yyyy-MM-dd'),('12:30 AM','hh:mm a'),('24','kk'),('25','HH'),('2020 +0530','yyyy Z'),('2020 -08:00','yyyy XXX'),('2020 UTC','yyyy z'),('2020-06-15','YYYY-MM-dd'),('1.123456','s.SSSSSS'),('2020','y'),('20','yyyy'),('3 2 Fri','M F E'),('3 2 5','M W u'),('','yyyy'),('2020 3','YYYY w'),('13 PM','HH a'),('13 AM','HH a'),('2020-366-12','yyyy-DD-MM')
  t(s,p);
--> struct<s:string,p:string,try_to_timestamp(s, p):timestamp>
--> ''	yyyy	NULL
--> 1.123456	s.SSSSSS	NULL
--> 12 12	yy S	2012-01-01 08:00:00.012000
--> 12:30 AM	hh:mm a	1970-01-01 08:30:00
--> 13 AM	HH a	NULL
--> 13 PM	HH a	1970-01-01 21:00:00
--> 20	yyyy	0020-01-01 07:52:58
--> 2020	y	2020-01-01 08:00:00
--> 2020 +0530	yyyy Z	2019-12-31 18:30:00
--> 2020 -08:00	yyyy XXX	2020-01-01 08:00:00
--> 2020 10 Tue	yyyy w E	2020-03-03 08:00:00
--> 2020 3	YYYY w	2020-01-12 08:00:00
--> 2020 60	yyyy D	2020-02-29 08:00:00
--> 2020 UTC	yyyy z	2020-01-01 00:00:00
--> 2020-02-30	yyyy-MM-dd	NULL
--> 2020-06-15	YYYY-MM-dd	2019-12-29 08:00:00
--> 2020-1-2 3:4:5 and more	yyyy-MM-dd HH:mm:ss	2020-01-02 11:04:05
--> 2020-366-12	yyyy-DD-MM	2020-12-31 08:00:00
--> 20200102	yyyyMMdd	2020-01-02 08:00:00
--> 24	kk	1970-01-01 08:00:00
--> 25	HH	NULL
--> 3 2 5	M W u	1970-03-13 08:00:00
--> 3 2 Fri	M F E	1970-03-13 08:00:00
--> 99 Jan	yy MMMM	1999-01-01 08:00:00
--> Mon 2020-01-01	E yyyy-MM-dd	NULL
--> Wed 2020-01-01	E yyyy-MM-dd	2020-01-01 08:00:00
SELECT date_format(now(),'V');
--> error INVALID_DATETIME_PATTERN.WITH_SUGGESTION 22007
SET spark.sql.legacy.timeParserPolicy = EXCEPTION;
--> struct<key:string,value:string>
--> spark.sql.legacy.timeParserPolicy	EXCEPTION
SELECT to_date('2020-1-2 x','yyyy-MM-dd');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER 42K0B
SELECT try_to_timestamp('x','yyyy'), to_date('2020','yyyy');
--> struct<try_to_timestamp(x, yyyy):timestamp,to_date(2020, yyyy):date>
--> NULL	2020-01-01
SET spark.sql.legacy.timeParserPolicy = CORRECTED;
--> struct<key:string,value:string>
--> spark.sql.legacy.timeParserPolicy	CORRECTED
SET spark.sql.session.timeZone = UTC;
--> struct<key:string,value:string>
--> spark.sql.session.timeZone	UTC
