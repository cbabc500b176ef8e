SELECT a + b, a - b, a * b, a / b, a div b, a % b, pmod(a, b), -a, abs(a) FROM VALUES (7, 2), (-7, 3), (7, -3), (-7, -3), (NULL, 0) AS t(a, b);
--> struct<(a + b):int,(a - b):int,(a * b):int,(a / b):double,(a div b):bigint,(a % b):int,pmod(a, b):int,(- a):int,abs(a):int>
--> -10	-4	21	2.3333333333333335	2	-1	-1	7	7
--> -4	-10	-21	-2.3333333333333335	-2	-1	2	7	7
--> 4	10	-21	-2.3333333333333335	-2	1	1	-7	7
--> 9	5	14	3.5	3	1	1	-7	7
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT a + b, a - b, a * b, a / b, a div b, a % b, pmod(a, b), -a, abs(a) FROM VALUES (7.25, 2.1), (-7.25, 3), (0.01, -300), (NULL, 0) AS t(a, b);
--> struct<(a + b):decimal(13,2),(a - b):decimal(13,2),(a * b):decimal(15,3),(a / b):decimal(16,14),(a div b):bigint,(a % b):decimal(3,2),pmod(a, b):decimal(3,2),(- a):decimal(3,2),abs(a):decimal(3,2)>
--> -299.99	300.01	-3.000	-0.00003333333333	0	0.01	0.01	-0.01	0.01
--> -4.25	-10.25	-21.750	-2.41666666666667	-2	-1.25	1.75	7.25	7.25
--> 9.35	5.15	15.225	3.45238095238095	3	0.95	0.95	-7.25	7.25
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT a + b, a * b, a / b, a % b, pmod(a, b) FROM VALUES (7.5D, 2D), (-7.5D, 2D), (1e308D, 1e308D) AS t(a, b);
--> struct<(a + b):double,(a * b):double,(a / b):double,(a % b):double,pmod(a, b):double>
--> -5.5	-15.0	-3.75	-1.5	0.5
--> 9.5	15.0	3.75	1.5	1.5
--> inf	inf	1.0	0.0	0.0
SELECT 0.1F + 0.2F AS a, 0.1F * 3F AS b, 1F / 3F AS c, 5.5F % 2F AS d;
--> struct<a:float,b:float,c:double,d:float>
--> 0.30000001192092896	0.30000001192092896	0.3333333333333333	1.5
SELECT i + 1 FROM VALUES (2147483647) AS t(i);
--> error ARITHMETIC_OVERFLOW 22003
SELECT 127Y + 1Y;
--> error BINARY_ARITHMETIC_OVERFLOW 22003
SELECT l * 2 FROM VALUES (4611686018427387904L) AS t(l);
--> error ARITHMETIC_OVERFLOW 22003
SELECT l * 2, l + l, -l * 2 - 2 FROM VALUES (4611686018427387903L), (1L) AS t(l);
--> struct<(l * 2):bigint,(l + l):bigint,(((- l) * 2) - 2):bigint>
--> 2	2	-4
--> 9223372036854775806	9223372036854775806	-9223372036854775808
SELECT -9223372036854775808L div -1;
--> error ARITHMETIC_OVERFLOW 22003
SELECT abs(-2147483648);
--> error ARITHMETIC_OVERFLOW 22003
SELECT 1 / 0;
--> error DIVIDE_BY_ZERO 22012
SELECT 1D / 0;
--> error DIVIDE_BY_ZERO 22012
SELECT 1.5 % 0;
--> error REMAINDER_BY_ZERO 22012
SELECT pmod(1, 0);
--> error REMAINDER_BY_ZERO 22012
SELECT -2147483648 % -1, mod(7, 2), +1, negative(1);
--> struct<(-2147483648 % -1):int,mod(7, 2):int,(+ 1):int,negative(1):int>
--> 0	1	1	-1
SELECT try_add(2147483647, 1), try_subtract(1, 2), try_multiply(1e20BD, 1e20BD), try_divide(1, 0), try_mod(1, 0), try_divide(3, 2);
--> struct<try_add(2147483647, 1):int,try_subtract(1, 2):int,try_multiply(100000000000000000000, 100000000000000000000):decimal(38,0),try_divide(1, 0):double,try_mod(1, 0):int,try_divide(3, 2):double>
--> NULL	-1	NULL	NULL	NULL	1.5
-- Values on both sides of 64 and of 128 bits.
SELECT a * b AS p, a + b AS s, a - b AS d, a / b AS q, a % b AS r FROM VALUES (CAST(1.5 AS DECIMAL(38, 10)), CAST(2.25 AS DECIMAL(38, 10))), (922337203.6854775807, 922337203.6854775807), (1234567890123456.0123456789, -987654321098765.9876543215), (0.0000000001, 9999999999999999999999999999.9999999998) AS t(a, b);
--> struct<p:decimal(38,6),s:decimal(38,9),d:decimal(38,9),q:decimal(38,6),r:decimal(38,10)>
--> -1219326311370217871040994109891.346985	246913569024690.024691357	2222222211222222.000000000	-1.250000	246913569024690.0246913574
--> 1000000000000000000.000000	10000000000000000000000000000.000000000	-10000000000000000000000000000.000000000	0.000000	0.0000000001
--> 3.375000	3.750000000	-0.750000000	0.666667	1.5000000000
--> 850705917302346158.473969	1844674407.370955161	0.000000000	1.000000	0.0000000000
SELECT a * b AS p, a + b AS s, a * (1 - b) * (1 + b) AS c FROM VALUES (CAST(104949.50 AS DECIMAL(15, 2)), CAST(0.07 AS DECIMAL(15, 2))), (9999999999999.99, 99999999.99), (-21474836.48, -21474836.48) AS t(a, b);
--> struct<p:decimal(31,4),s:decimal(16,2),c:decimal(38,6)>
--> 461168601842738.7904	-42949672.96	9903520314283020724356.513792
--> 7346.4650	104949.57	104435.247450
--> 999999999899999000000.0001	10000099999999.98	-99999999979999890001000020000.009999
SELECT 99999999999999999999999999999999999999 + 1;
--> error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION 22003
SELECT 1 / 3.0, 2.0 / 3, CAST(1 AS DECIMAL(38, 0)) / CAST(0.3 AS DECIMAL(38, 38)) AS w;
--> struct<(1 / 3.0):decimal(8,6),(2.0 / 3):decimal(7,6),w:decimal(38,6)>
--> 0.333333	0.666667	3.333333
SELECT CASE WHEN b = 0 THEN NULL ELSE a / b END AS q, b <> 0 AND a / b > 1 AS t, coalesce(a, 1 / b) AS c FROM VALUES (1, 0), (4, 2) AS t(a, b);
--> struct<q:double,t:boolean,c:double>
--> 2.0	true	4.0
--> NULL	false	1.0
SELECT d + 1, 1 + d, d - 1, d + INTERVAL 1 MONTH, d - INTERVAL '1' DAY, d + INTERVAL 1 HOUR, d - DATE '2019-12-31', INTERVAL 1 YEAR + d FROM VALUES (DATE '2020-01-31'), (NULL) AS t(d);
--> struct<date_add(d, 1):date,date_add(d, 1):date,date_sub(d, 1):date,d + INTERVAL '1' MONTH:date,date_add(d, (- extractansiintervaldays(INTERVAL '1' DAY))):date,d + INTERVAL '01' HOUR:timestamp,(d - DATE '2019-12-31'):interval day,d + INTERVAL '1' YEAR:date>
--> 2020-02-01	2020-02-01	2020-01-30	2020-02-29	2020-01-30	2020-01-31 01:00:00	31 days, 0:00:00	2021-01-31
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT t + INTERVAL '1-1' YEAR TO MONTH AS a, t - INTERVAL '1 02:03:04.5' DAY TO SECOND AS b, t - DATE '2020-01-01' AS c, t + make_interval(0, 1, 0, 1, 1) AS d, '2020-01-01' + INTERVAL 1 DAY AS e FROM VALUES (TIMESTAMP '2020-01-31 10:00:00') AS v(t);
--> struct<a:timestamp,b:timestamp,c:interval day to second,d:timestamp,e:string>
--> 2021-02-28 10:00:00	2020-01-30 07:56:55.500000	30 days, 10:00:00	2020-03-01 11:00:00	2020-01-02 00:00:00
SELECT STRING(INTERVAL 1 YEAR + INTERVAL 2 MONTH) AS a, INTERVAL 1 DAY * 1.5 AS b, 2 * INTERVAL 1 HOUR AS c, INTERVAL 1 DAY / 7 AS d, STRING(INTERVAL 1 YEAR / 5D) AS e, INTERVAL 1 DAY div INTERVAL 5 HOUR AS f, -INTERVAL 1 DAY AS g;
--> struct<a:string,b:interval day to second,c:interval day to second,d:interval day to second,e:string,f:bigint,g:interval day>
--> INTERVAL '1-2' YEAR TO MONTH	1 day, 12:00:00	2:00:00	3:25:42.857143	INTERVAL '0-2' YEAR TO MONTH	4	-1 day, 0:00:00
SELECT INTERVAL 1 DAY / 0;
--> error INTERVAL_DIVIDED_BY_ZERO 22012
SELECT INTERVAL 1 DAY + INTERVAL 1 MONTH;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT DATE '2020-01-01' + 1L;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
