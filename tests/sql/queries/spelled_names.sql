SELECT IDENTIFIER('t.' 'a') AS IDENTIFIER('b') FROM VALUES (1) AS IDENTIFIER('t')(IDENTIFIER('a'));
--> struct<b:int>
--> 1
SELECT IDENTIFIER(lower('UP') || 'per')(IDENTIFIER(concat('col', 1))) FROM VALUES ('x');
--> struct<upper(col1):string>
--> X
SELECT 1 AS IDENTIFIER('a.b');
--> error IDENTIFIER_TOO_MANY_NAME_PARTS 42601
SELECT IDENTIFIER(7);
--> error NOT_A_CONSTANT_STRING.WRONG_TYPE 42601
SELECT IDENTIFIER(uuid());
--> error NOT_A_CONSTANT_STRING.NOT_CONSTANT 42601
SELECT * FROM posexplode(collection => array(5, 6));
--> struct<pos:int,col:int>
--> 0	5
--> 1	6
SELECT * FROM explode(items => array(5, 6));
--> error UNRECOGNIZED_PARAMETER_NAME 4274K
SELECT upper(text => 'a');
--> error NAMED_PARAMETERS_NOT_SUPPORTED 4274K
SELECT * FROM range(2) AS t(a, b);
--> error NUM_TABLE_VALUE_ALIASES_MISMATCH 42826
SELECT count(*), count_if(reserved) FROM sql_keywords();
--> struct<count(1):bigint,count_if(reserved):bigint>
--> 423	0
SELECT * FROM VALUES (1), (NULL), (9) a(x) LEFT JOIN VALUES (1), (3), (NULL), (8) b(y) EXACT NEAREST 2 BY DISTANCE abs(x - y);
--> struct<x:int,y:int>
--> 1	1
--> 1	3
--> 9	3
--> 9	8
--> NULL	NULL
SELECT * FROM VALUES (1) a(x) JOIN VALUES (1), (3) b(y) APPROX NEAREST BY SIMILARITY x * y;
--> struct<x:int,y:int>
--> 1	3
SELECT * FROM VALUES (1) a(x), LATERAL (SELECT x + 1, x);
--> struct<x:int,(outer(a.x) + 1):int,x:int>
--> 1	2	1
SET spark.sql.parser.quotedRegexColumnNames = true;
--> struct<key:string,value:string>
--> spark.sql.parser.quotedRegexColumnNames	true
SELECT `a.*`, t.`(?!a).*` FROM VALUES (1, 2, 3) t(a1, a2, b);
--> struct<a1:int,a2:int,b:int>
--> 1	2	3
SET spark.sql.ansi.enforceReservedKeywords = true;
--> struct<key:string,value:string>
--> spark.sql.ansi.enforceReservedKeywords	true
SELECT 1 AS order;
--> error PARSE_SYNTAX_ERROR 42601
SELECT left('abc', 1) AS `order`;
--> struct<order:string>
--> a
SET spark.sql.ansi.enforceReservedKeywords = false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enforceReservedKeywords	false
SELECT (s).f FROM VALUES (1, named_struct('f', 2)) AS (n, s);
--> struct<f:int>
--> 2
SET hivevar:wanted = 7;
--> struct<key:string,value:string>
--> hivevar:wanted	7
SELECT ${wanted} AS a, ${hivevar:wanted} AS b;
--> struct<a:int,b:int>
--> 7	7
