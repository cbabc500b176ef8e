CREATE TEMP VIEW pairs AS SELECT * FROM VALUES (1, 10), (1, 20), (2, 30) AS t(k, v);
CREATE FUNCTION area(width DOUBLE, height DOUBLE DEFAULT 2) RETURNS DOUBLE RETURN width * area.height;
SELECT area(3), area('3', 4), area(height => 5, width => k) FROM pairs;
--> struct<spark_catalog.default.area(3):double,spark_catalog.default.area(3, 4):double,spark_catalog.default.area(k, 5):double>
--> 6.0	12.0	10.0
--> 6.0	12.0	5.0
--> 6.0	12.0	5.0
SELECT k, area(sum(v)) AS a, sum(area(v)) AS b FROM pairs GROUP BY k;
--> struct<k:int,a:double,b:double>
--> 1	60.0	60.0
--> 2	60.0	60.0
SELECT area();
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION 42605
SELECT * FROM area(1);
--> error NOT_A_TABLE_FUNCTION 42887
DESCRIBE FUNCTION area;
--> struct<function_desc:string>
--> '          height DOUBLE'
--> Function: spark_catalog.default.area
--> Input:    width  DOUBLE
--> Returns:  DOUBLE
--> Type:     SCALAR
CREATE FUNCTION area() RETURN 1;
--> error ROUTINE_ALREADY_EXISTS 42723
CREATE OR REPLACE FUNCTION area(x INT) RETURN area(x);
--> error CYCLIC_FUNCTION_REFERENCE 42887
CREATE FUNCTION leaky() RETURN SELECT count(*) FROM pairs;
--> error INVALID_TEMP_OBJ_REFERENCE 42K0F
CREATE TEMP FUNCTION total(key INT) RETURN SELECT sum(v) FROM pairs WHERE k = key;
SELECT k, total(k + 1) FROM pairs;
--> struct<k:int,total((k + 1)):bigint>
--> 1	30
--> 1	30
--> 2	NULL
SELECT k, total(min(k) + 1) AS next FROM pairs GROUP BY k;
--> struct<k:int,next:bigint>
--> 1	30
--> 2	NULL
-- An argument is computed once.
CREATE TEMP FUNCTION gap(x DOUBLE) RETURN x - x;
SELECT gap(rand()) AS g FROM range(3);
--> struct<g:double>
--> 0.0
--> 0.0
--> 0.0
CREATE TEMP FUNCTION above(least INT) RETURNS TABLE (big STRING) RETURN SELECT v FROM pairs WHERE v > least;
SELECT above.big FROM above(15);
--> struct<big:string>
--> 20
--> 30
SELECT k, big FROM pairs, LATERAL above(v);
--> struct<k:int,big:string>
--> 1	20
--> 1	30
--> 1	30
SELECT above(1);
--> error NOT_A_SCALAR_FUNCTION 42887
CREATE TEMP FUNCTION upper(x STRING) RETURN 'mine';
SELECT upper('a') AS a, session.upper('a') AS b, system.builtin.upper('a') AS c;
--> struct<a:string,b:string,c:string>
--> A	mine	A
SHOW USER FUNCTIONS LIKE 'area|gap';
--> struct<function:string>
--> gap
--> spark_catalog.default.area
CREATE TEMP FUNCTION odd(a INT DEFAULT 1, b INT) RETURN a;
--> error USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION 42601
DROP FUNCTION lower;
--> error FORBIDDEN_OPERATION 42809
DROP TEMPORARY FUNCTION gap;
DROP TEMPORARY FUNCTION gap;
--> error ROUTINE_NOT_FOUND 42883
SET PATH = system.builtin;
--> error UNSUPPORTED_FEATURE.SET_PATH_WHEN_DISABLED 0A000
SET spark.sql.path.enabled = true;
--> struct<key:string,value:string>
--> spark.sql.path.enabled	true
SET PATH = system.session, system.builtin;
SELECT upper('a') AS a, current_path();
--> struct<a:string,current_path():string>
--> mine	system.session,system.builtin
SELECT area(1);
--> error UNRESOLVED_ROUTINE 42883
SET PATH = PATH, system.builtin;
--> error DUPLICATE_SQL_PATH_ENTRY 42732
SET PATH = DEFAULT_PATH;
DROP FUNCTION area;
