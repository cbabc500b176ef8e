SET spark.sql.timeType.enabled=true;
--> struct<key:string,value:string>
--> spark.sql.timeType.enabled	true
SELECT make_time(6, 7, 8.25), to_time('6:07'), to_time('07 06', 'mm HH'), try_to_time('late'), time('6:7:8'), TIME'12:05 AM', TIME'12:05 pm';
--> struct<make_time(6, 7, 8.25):time(6),to_time(6:07):time(6),to_time(07 06, mm HH):time(6),try_to_time(to_time(late)):time(6),6:7:8:time(6),TIME '00:05:00':time(6),TIME '12:05:00':time(6)>
--> 06:07:08.250000	06:07:00	06:07:00	NULL	06:07:08	00:05:00	12:05:00
SELECT make_time(24, 0, 0);
--> error DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION 22023
SELECT to_time('late');
--> error CANNOT_PARSE_TIME 22010
SELECT time_trunc('minute', CAST('6:7:8.91' AS TIME(2))), time_diff('SECOND', TIME'6:07', TIME'5:00:00.5');
--> struct<time_trunc(minute, CAST(6:7:8.91 AS TIME(2))):time(2),time_diff(SECOND, TIME '06:07:00', TIME '05:00:00.5'):bigint>
--> 06:07:00	-4019
SELECT time_trunc('week', TIME'6:07');
--> error INVALID_PARAMETER_VALUE.TIME_UNIT 22023
SELECT time_from_seconds(1.5D), time_from_seconds(61.0000019), time_from_millis(7), time_from_micros(7), time_to_seconds(TIME'0:1:2.5'), time_to_millis(TIME'0:1:2.0009'), time_to_micros(TIME'0:1');
--> struct<time_from_seconds(1.5):time(6),time_from_seconds(61.0000019):time(6),time_from_millis(7):time(6),time_from_micros(7):time(6),time_to_seconds(TIME '00:01:02.5'):decimal(14,6),time_to_millis(TIME '00:01:02.0009'):bigint,time_to_micros(TIME '00:01:00'):bigint>
--> 00:00:01.500000	00:01:01.000001	00:00:00.007000	00:00:00.000007	62.500000	62000	60000000
SELECT time_from_seconds(-1);
--> error DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION 22023
SELECT time_from_millis(1.5);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT make_timestamp(DATE'2021-03-28'), make_timestamp(DATE'2021-03-28', TIME'2:30', 'Europe/Oslo'), make_timestamp_ntz(DATE'2021-03-28', TIME'2:30'), make_timestamp_ltz(DATE'2021-03-28', TIME'2:30');
--> struct<make_timestamp(DATE '2021-03-28'):timestamp,make_timestamp(DATE '2021-03-28', TIME '02:30:00', Europe/Oslo):timestamp,make_timestamp_ntz(DATE '2021-03-28', TIME '02:30:00'):timestamp_ntz,make_timestamp(DATE '2021-03-28', TIME '02:30:00'):timestamp>
--> 2021-03-28 00:00:00	2021-03-28 01:30:00	2021-03-28 02:30:00	2021-03-28 02:30:00
SELECT typeof(current_time(2)) a, typeof(current_time) b, current_time() = current_time(6) c;
--> struct<a:string,b:string,c:boolean>
--> time(2)	time(6)	true
SELECT current_time(9);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE 42K09
SELECT extract(YEAR FROM TIME'6:07');
--> error INVALID_EXTRACT_FIELD 42601
SELECT TIME'6:07' - '5:00', TIME'6:07' + INTERVAL '2' HOUR, hour(TIME'6:07');
--> struct<TIME '06:07:00' - 5:00:interval hour to second,TIME '06:07:00' + INTERVAL '02' HOUR:time(6),hour(TIME '06:07:00'):int>
--> 1:07:00	08:07:00	6
