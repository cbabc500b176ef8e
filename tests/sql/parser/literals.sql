SELECT 1, -1, 2147483648, -2147483648, 9223372036854775808, 1Y, 1S, 1L, -128Y;
--> struct<1:int,-1:int,2147483648:bigint,-2147483648:int,9223372036854775808:decimal(19,0),1:tinyint,1:smallint,1:bigint,-128:tinyint>
--> 1	-1	2147483648	-2147483648	9223372036854775808	1	1	1	-128
SELECT 1.5, .5, 1., 0.00, 00.10, 1e2, 1.5E-2, 1D, 1F, 1BD, 1.50BD, 1e2BD, 1.23e-1BD, -0.001;
--> struct<1.5:decimal(2,1),0.5:decimal(1,1),1:decimal(1,0),0.00:decimal(2,2),0.10:decimal(2,2),100.0:double,0.015:double,1.0:double,1.0:float,1:decimal(1,0),1.50:decimal(3,2),100:decimal(3,0),0.123:decimal(3,3),-0.001:decimal(3,3)>
--> 1.5	0.5	1	0.00	0.10	100.0	0.015	1.0	1.0	1	1.50	100	0.123	-0.001
SELECT 128Y;
--> error INVALID_NUMERIC_LITERAL_RANGE 22003
SELECT 9223372036854775808L;
--> error INVALID_NUMERIC_LITERAL_RANGE 22003
SELECT 1e400;
--> error INVALID_NUMERIC_LITERAL_RANGE 22003
SELECT 123456789012345678901234567890123456789;
--> error DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION 22003
SELECT 'a' 'b' AS joined, "double" AS d, 'it''s' AS q, 'a\'b\tc\u00e9\101\%\_\z' AS e, r'a\tb' AS raw;
--> struct<joined:string,d:string,q:string,e:string,raw:string>
--> ab	double	it's	a'b\tcéA\%\_z	a\tb
SELECT X'1aF' AS b, TRUE, false, NULL;
--> struct<b:binary,true:boolean,false:boolean,NULL:void>
--> X'01AF'	true	false	NULL
SELECT X'XY';
--> error INVALID_TYPED_LITERAL 42604
SELECT DATE '2020-02-29', DATE '2020', TIMESTAMP '2020-01-01 10:00:00.5', TIMESTAMP_NTZ '2020-01-01T01:02:03';
--> struct<DATE '2020-02-29':date,DATE '2020-01-01':date,TIMESTAMP '2020-01-01 10:00:00.5':timestamp,TIMESTAMP_NTZ '2020-01-01 01:02:03':timestamp_ntz>
--> 2020-02-29	2020-01-01	2020-01-01 10:00:00.500000	2020-01-01 01:02:03
SELECT TIMESTAMP '2020-01-01 10:00:00+02:00' AS t;
--> struct<t:timestamp>
--> 2020-01-01 08:00:00
SELECT DATE '2021-02-29';
--> error INVALID_TYPED_LITERAL 42604
SELECT INTERVAL 1 DAY, INTERVAL '2' HOURS, INTERVAL -1 DAY 2 MINUTES, INTERVAL 1.5 SECONDS, INTERVAL 2 WEEKS;
--> struct<INTERVAL '1' DAY:interval day,INTERVAL '02' HOUR:interval hour,INTERVAL '-0 23:58' DAY TO MINUTE:interval day to minute,INTERVAL '01.5' SECOND:interval second,INTERVAL '14' DAY:interval day>
--> 1 day, 0:00:00	2:00:00	-1 day, 0:02:00	0:00:01.500000	14 days, 0:00:00
SELECT INTERVAL '1 2:03:04.5' DAY TO SECOND, INTERVAL -'1:02' HOUR TO MINUTE, INTERVAL '3 days 1 hour';
--> struct<INTERVAL '1 02:03:04.5' DAY TO SECOND:interval day to second,INTERVAL '-01:02' HOUR TO MINUTE:interval hour to minute,INTERVAL '3 01' DAY TO HOUR:interval day to hour>
--> 1 day, 2:03:04.500000	-1 day, 22:58:00	3 days, 1:00:00
SELECT CAST(INTERVAL '1-2' YEAR TO MONTH AS STRING) AS a, CAST(INTERVAL 1 YEAR 3 MONTHS AS STRING) AS b;
--> struct<a:string,b:string>
--> INTERVAL '1-2' YEAR TO MONTH	INTERVAL '1-3' YEAR TO MONTH
SELECT INTERVAL 1 MONTH 1 DAY;
--> error _LEGACY_ERROR_TEMP_0029 None
SELECT INTERVAL '1' SECOND TO DAY;
--> error INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION 22006
SELECT /* a /* nested */ comment */ 1 AS `a``b`, 2 AS 1st, 3 AS select;
--> struct<a`b:int,1st:int,select:int>
--> 1	2	3
