CREATE TEMP VIEW t AS SELECT t, DATE(t) AS d FROM VALUES (TIMESTAMP '2021-01-03 15:04:05.678'), (TIMESTAMP '1968-02-29 00:00:00'), (NULL) AS v(t);
SELECT year(d), quarter(d), month(t), day(d), dayofmonth(d), dayofyear(d), dayofweek(d), weekday(d), weekofyear(d), hour(t), minute(t), second(t), dayname(d), monthname(d) FROM t;
--> struct<year(d):int,quarter(d):int,month(t):int,day(d):int,dayofmonth(d):int,dayofyear(d):int,dayofweek(d):int,weekday(d):int,weekofyear(d):int,hour(t):int,minute(t):int,second(t):int,dayname(d):string,monthname(d):string>
--> 1968	1	2	29	29	60	5	3	9	0	0	0	Thu	Feb
--> 2021	1	1	3	3	3	1	6	53	15	4	5	Sun	Jan
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT extract(YEAR FROM d), extract(YEAROFWEEK FROM d), extract(DOW FROM d), extract(SECOND FROM t), date_part('hour', t), extract(HOUR FROM INTERVAL '1 02:03' DAY TO MINUTE) AS h FROM t;
--> struct<extract(YEAR FROM d):int,extract(YEAROFWEEK FROM d):int,extract(DOW FROM d):int,extract(SECOND FROM t):decimal(8,6),date_part(hour, t):int,h:tinyint>
--> 1968	1968	5	0.000000	0	2
--> 2021	2020	1	5.678000	15	2
--> NULL	NULL	NULL	NULL	NULL	2
SELECT extract(AGE FROM DATE '2020-01-01');
--> error INVALID_EXTRACT_FIELD 42601
SELECT date_add(d, 1), date_sub(d, 1), datediff(d, '2000-01-01'), add_months(d, 12), last_day(d), next_day(d, 'Sun'), months_between(t, '2000-03-31'), trunc(d, 'MM'), trunc(d, 'week'), trunc(d, 'day') FROM t;
--> struct<date_add(d, 1):date,date_sub(d, 1):date,datediff(d, 2000-01-01):int,add_months(d, 12):date,last_day(d):date,next_day(d, Sun):date,months_between(t, 2000-03-31, true):double,trunc(d, MM):date,trunc(d, week):date,trunc(d, day):date>
--> 1968-03-01	1968-02-28	-11629	1969-02-28	1968-02-29	1968-03-03	-385.0	1968-02-01	1968-02-26	NULL
--> 2021-01-04	2021-01-02	7673	2022-01-03	2021-01-31	2021-01-10	249.11702696	2021-01-01	2020-12-28	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT date_trunc('year', t), date_trunc('quarter', t), date_trunc('hour', t), date_trunc('second', t), date_trunc('x', t), timestampadd(MONTH, 1, t), timestampdiff(MONTH, t, TIMESTAMP '2021-03-03 15:00:00') AS m, timestampdiff(HOUR, t, d) AS h FROM t;
--> struct<date_trunc(year, t):timestamp,date_trunc(quarter, t):timestamp,date_trunc(hour, t):timestamp,date_trunc(second, t):timestamp,date_trunc(x, t):timestamp,timestampadd(MONTH, 1, t):timestamp,m:bigint,h:bigint>
--> 1968-01-01 00:00:00	1968-01-01 00:00:00	1968-02-29 00:00:00	1968-02-29 00:00:00	NULL	1968-03-29 00:00:00	636	0
--> 2021-01-01 00:00:00	2021-01-01 00:00:00	2021-01-03 15:00:00	2021-01-03 15:04:05	NULL	2021-02-03 15:04:05.678000	1	-15
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT date_format(t, 'yyyy-MM-dd\'T\'HH:mm:ss.SSSXXX') AS a, date_format(t, 'yy M MMM MMMM d D E EEEE h K k a Q QQQ QQQQ G') AS b, date_format(d, 'Z x O VV z [y]') AS c FROM t;
--> struct<a:string,b:string,c:string>
--> 1968-02-29T00:00:00.000Z	68 2 Feb February 29 60 Thu Thursday 12 0 24 AM 1 Q1 1st quarter AD	+0000 +00 GMT UTC UTC 1968
--> 2021-01-03T15:04:05.678Z	21 1 Jan January 3 3 Sun Sunday 3 3 15 PM 1 Q1 1st quarter AD	+0000 +00 GMT UTC UTC 2021
--> NULL	NULL	NULL
SELECT date_format(DATE '2020-01-01', 'YYYY');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION 42K0B
SELECT date_format(DATE '2020-01-01', 'yyyy-MM-ddTHH');
--> error INVALID_DATETIME_PATTERN.WITH_SUGGESTION 22007
SELECT s, p, try_to_timestamp(s, p) AS t FROM VALUES ('20200102', 'yyyyMMdd'), ('1/2/20', 'M/d/yy'), ('1/2/2020', 'MM/dd/yyyy'), ('02 feb 2020', 'dd MMM yyyy'), ('12:30 AM', 'hh:mm a'), ('930', 'Hmm'), ('2020-02-30', 'yyyy-MM-dd'), ('2020-01-02 x', 'yyyy-MM-dd'), ('2020-060', 'yyyy-DDD'), ('05.12', 'ss.SSS'), ('2020 +01:00', 'yyyy XXX'), ('2020 Z', 'yyyy X'), ('2020 +0000', 'yyyy Z'), ('2020 Asia/Tokyo', 'yyyy VV'), ('2020', 'yyyy[-MM]'), ('2020-03', 'yyyy[-MM]') AS t(s, p);
--> struct<s:string,p:string,t:timestamp>
--> 02 feb 2020	dd MMM yyyy	2020-02-02 00:00:00
--> 05.12	ss.SSS	1970-01-01 00:00:05.120000
--> 1/2/20	M/d/yy	2020-01-02 00:00:00
--> 1/2/2020	MM/dd/yyyy	NULL
--> 12:30 AM	hh:mm a	1970-01-01 00:30:00
--> 2020	yyyy[-MM]	2020-01-01 00:00:00
--> 2020 +0000	yyyy Z	2020-01-01 00:00:00
--> 2020 +01:00	yyyy XXX	2019-12-31 23:00:00
--> 2020 Asia/Tokyo	yyyy VV	2019-12-31 15:00:00
--> 2020 Z	yyyy X	2020-01-01 00:00:00
--> 2020-01-02 x	yyyy-MM-dd	NULL
--> 2020-02-30	yyyy-MM-dd	NULL
--> 2020-03	yyyy[-MM]	2020-03-01 00:00:00
--> 2020-060	yyyy-DDD	2020-02-29 00:00:00
--> 20200102	yyyyMMdd	2020-01-02 00:00:00
--> 930	Hmm	1970-01-01 09:30:00
SELECT to_date('2020-01-02 03:04'), to_date('02/01/2020', 'dd/MM/yyyy'), to_timestamp('2020-01-02 03:04:05'), to_timestamp(1), to_timestamp_ntz('2020-01-02'), try_to_timestamp('x');
--> struct<to_date(2020-01-02 03:04):date,to_date(02/01/2020, dd/MM/yyyy):date,to_timestamp(2020-01-02 03:04:05):timestamp,to_timestamp(1):timestamp,to_timestamp_ntz(2020-01-02):timestamp_ntz,try_to_timestamp(x):timestamp>
--> 2020-01-02	2020-01-02	2020-01-02 03:04:05	1970-01-01 00:00:01	2020-01-02 00:00:00	NULL
SELECT to_date('x', 'yyyy');
--> error CANNOT_PARSE_TIMESTAMP 22007
SELECT to_date('x');
--> error CAST_INVALID_INPUT 22018
SELECT unix_timestamp(t), unix_timestamp('2020-01-02', 'yyyy-MM-dd'), from_unixtime(86400), from_unixtime(0, 'yyyy'), unix_seconds(t), unix_millis(t), unix_micros(t), unix_date(d) FROM t;
--> struct<unix_timestamp(t, yyyy-MM-dd HH:mm:ss):bigint,unix_timestamp(2020-01-02, yyyy-MM-dd):bigint,from_unixtime(86400, yyyy-MM-dd HH:mm:ss):string,from_unixtime(0, yyyy):string,unix_seconds(t):bigint,unix_millis(t):bigint,unix_micros(t):bigint,unix_date(d):int>
--> -58060800	1577923200	1970-01-02 00:00:00	1970	-58060800	-58060800000	-58060800000000	-672
--> 1609686245	1577923200	1970-01-02 00:00:00	1970	1609686245	1609686245678	1609686245678000	18630
--> NULL	1577923200	1970-01-02 00:00:00	1970	NULL	NULL	NULL	NULL
SELECT timestamp_seconds(1.5), timestamp_millis(-1), timestamp_micros(1), date_from_unix_date(1), from_utc_timestamp('2020-07-01', 'Europe/Oslo'), to_utc_timestamp('2020-01-01', '+05:30'), convert_timezone('UTC', 'Asia/Tokyo', TIMESTAMP_NTZ '2020-01-01');
--> struct<timestamp_seconds(1.5):timestamp,timestamp_millis(-1):timestamp,timestamp_micros(1):timestamp,date_from_unix_date(1):date,from_utc_timestamp(2020-07-01, Europe/Oslo):timestamp,to_utc_timestamp(2020-01-01, +05:30):timestamp,convert_timezone(UTC, Asia/Tokyo, TIMESTAMP_NTZ '2020-01-01 00:00:00'):timestamp_ntz>
--> 1970-01-01 00:00:01.500000	1969-12-31 23:59:59.999000	1970-01-01 00:00:00.000001	1970-01-02	2020-07-01 02:00:00	2019-12-31 18:30:00	2020-01-01 09:00:00
SELECT from_utc_timestamp('2020-07-01', 'Mars/Base');
--> error INVALID_TIMEZONE 22009
SELECT make_date(2020, 2, 29), make_timestamp(2020, 1, 2, 3, 4, 5.5), make_timestamp(2020, 1, 2, 3, 4, 60, 'CET'), make_dt_interval(1, 2, 3, 4.5), STRING(make_ym_interval(1, 2)) AS y;
--> struct<make_date(2020, 2, 29):date,make_timestamp(2020, 1, 2, 3, 4, 5.5):timestamp,make_timestamp(2020, 1, 2, 3, 4, 60, CET):timestamp,make_dt_interval(1, 2, 3, 4.5):interval day to second,y:string>
--> 2020-02-29	2020-01-02 03:04:05.500000	2020-01-02 02:05:00	1 day, 2:03:04.500000	INTERVAL '1-2' YEAR TO MONTH
SELECT make_date(2021, 2, 29);
--> error DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION 22023
SELECT current_date = DATE(now()) AS a, current_timestamp() = now() AS b, current_timezone();
--> struct<a:boolean,b:boolean,current_timezone():string>
--> true	true	UTC
SELECT try_to_timestamp('30-365', 'dd-DDD') AS a, try_to_timestamp('12-365', 'MM-DDD') AS b, try_to_timestamp('1 2', 'd d') AS c, DATE '2020-01-01' + NULL, DATE '2020-01-01' - NULL;
--> struct<a:timestamp,b:timestamp,c:timestamp,DATE '2020-01-01' + NULL:timestamp,(DATE '2020-01-01' - NULL):interval day>
--> NULL	1970-12-31 00:00:00	NULL	NULL	NULL
