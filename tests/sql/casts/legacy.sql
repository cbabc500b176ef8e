SET spark.sql.ansi.enabled = false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	false
SELECT s, CAST(s AS INT) AS i, CAST(s AS DECIMAL(3, 1)) AS m, CAST(s AS DATE) AS d FROM VALUES ('1.9'), ('-.5'), ('.'), ('1e2'), ('x'), ('3000000000'), ('2020') AS t(s);
--> struct<s:string,i:int,m:decimal(3,1),d:date>
--> -.5	0	-0.5	NULL
--> .	0	NULL	NULL
--> 1.9	1	1.9	NULL
--> 1e2	NULL	NULL	NULL
--> 2020	2020	NULL	2020-01-01
--> 3000000000	NULL	NULL	NULL
--> x	NULL	NULL	NULL
SELECT CAST(300 AS TINYINT) AS a, CAST(1e10 AS INT) AS b, CAST(1e10 AS SMALLINT) AS c, CAST(DOUBLE('NaN') AS INT) AS d, CAST(5000000000.5 AS INT) AS e, CAST(100 AS DECIMAL(2, 0)) AS f;
--> struct<a:tinyint,b:int,c:smallint,d:int,e:int,f:decimal(2,0)>
--> 44	2147483647	-1	0	705032704	NULL
SELECT CAST(DATE '2020-01-01' AS INT) AS a, CAST(258 AS BINARY) AS b, CAST(TIMESTAMP '1970-01-01 00:00:00' AS BOOLEAN) AS c, CAST(0.00000001 AS STRING) AS d;
--> struct<a:int,b:binary,c:boolean,d:string>
--> NULL	X'00000102'	false	1E-8
SELECT i + 1, i * 2, -(-i - 1), i / 0, i % 0, i div 0, abs(-i - 1) FROM VALUES (2147483647), (1) AS t(i);
--> struct<(i + 1):int,(i * 2):int,(- ((- i) - 1)):int,(i / 0):double,(i % 0):int,(i div 0):bigint,abs(((- i) - 1)):int>
--> -2147483648	-2	-2147483648	NULL	NULL	NULL	-2147483648
--> 2	2	2	NULL	NULL	NULL	2
SELECT 99999999999999999999999999999999999999 + 1 AS a, 127Y + 1Y AS b, 9223372036854775807L + 1 AS c;
--> struct<a:decimal(38,0),b:tinyint,c:bigint>
--> NULL	-128	-9223372036854775808
SELECT '1' + 2, '1.5' * '2', '1' = 1, '1.5' = 1, '01' = 1.0, true = 1 AS b, '2020-01-01' < DATE '2020-01-02', 1 IN ('1', 2), 'x' > 1;
--> struct<(1 + 2):double,(1.5 * 2):double,(1 = 1):boolean,(1.5 = 1):boolean,(01 = 1.0):boolean,b:boolean,(2020-01-01 < DATE '2020-01-02'):boolean,(1 IN (1, 2)):boolean,(x > 1):boolean>
--> 3.0	3.0	true	true	true	true	true	true	NULL
SELECT typeof(coalesce(1, 'a')), typeof(coalesce(1, 1F)), typeof(array(DATE '2020-01-01', 1, 'a')), typeof(1L + 1F), typeof(if(true, 1.5, 'a'));
--> struct<typeof(coalesce(1, a)):string,typeof(coalesce(1, 1.0)):string,typeof(array(DATE '2020-01-01', 1, a)):string,typeof((1 + 1.0)):string,typeof((IF(true, 1.5, a))):string>
--> string	float	array<string>	float	string
SELECT coalesce(true, 'a');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES 42K09
SELECT 1 AS a UNION ALL SELECT 'x';
--> struct<a:string>
--> 1
--> x
SELECT array(1)[3], element_at(array(1), 2), size(NULL), elt(3, 'a'), to_date('x', 'yyyy'), make_date(2020, 2, 30), next_day(DATE '2020-01-01', 'x');
--> struct<array(1)[3]:int,element_at(array(1), 2):int,size(NULL):int,elt(3, a):string,to_date(x, yyyy):date,make_date(2020, 2, 30):date,next_day(DATE '2020-01-01', x):date>
--> NULL	NULL	-1	NULL	NULL	NULL	NULL
SET spark.sql.legacy.interval.enabled = true;
--> struct<key:string,value:string>
--> spark.sql.legacy.interval.enabled	true
SELECT STRING(DATE '2020-03-01' - DATE '2020-01-31') AS a, STRING(DATE '2020-01-31' - DATE '2020-03-01') AS b, STRING(TIMESTAMP '2020-01-03' - TIMESTAMP '2020-01-01') AS c;
--> struct<a:string,b:string,c:string>
--> 1 months 1 days	-1 months -1 days	48 hours
SELECT STRING(INTERVAL '1-2' YEAR TO MONTH) AS a, STRING(INTERVAL '-1 2:03' DAY TO MINUTE) AS b;
--> struct<a:string,b:string>
--> 1 years 2 months	-1 days -2 hours -3 minutes
