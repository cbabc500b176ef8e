CREATE TEMP VIEW t AS VALUES (-2147483648, NULL, named_struct('f', 1)), (4, 3, named_struct('f', 2)) AS t(a, b, s);
-- A null operand spares the one that Spark computes after it.
SELECT abs(a) % b, b < abs(a), try_mod(abs(a), b), abs(a) / b FROM t;
--> struct<(abs(a) % b):int,(b < abs(a)):boolean,try_mod(abs(a), b):int,(abs(a) / b):double>
--> 1	true	1	1.3333333333333333
--> NULL	NULL	NULL	NULL
SELECT s.f, f + 1 FROM t;
--> struct<f:int,(lateralAliasReference(f) + 1):int>
--> 1	2
--> 2	3
SELECT 'x' AS s FROM t GROUP BY t.s HAVING s.f > 1 ORDER BY s.f;
--> struct<s:string>
--> x
SELECT a + sum(b) FROM t GROUP BY ALL;
--> error UNRESOLVED_ALL_IN_GROUP_BY 42803
SELECT * FROM t GROUP BY 1, 2, 3;
--> error STAR_GROUP_BY_POS 0A000
SELECT a FROM t QUALIFY a > 0;
--> error QUALIFY_REQUIRES_WINDOW_FUNCTION 42903
SELECT count(t.*) FROM t;
--> error INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT 42000
SELECT a FROM t LIMIT b;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT a FROM t ORDER BY a IN (SELECT b FROM t);
--> error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_IN_EXISTS_SUBQUERY 0A000
SELECT * FROM t, LATERAL (SELECT a + rand(1));
--> error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_DETERMINISTIC_LATERAL_SUBQUERIES 0A000
SELECT * FROM VALUES (int('x'));
--> error INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION 42000
SELECT b, lag(b) OVER (ORDER BY a ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) AS earlier FROM t;
--> error _LEGACY_ERROR_TEMP_1035 None
SELECT count(*) OVER (ORDER BY double(b) RANGE BETWEEN 'inf' PRECEDING AND CURRENT ROW) AS n FROM t;
--> struct<n:bigint>
--> 1
--> 1
SELECT * FROM (SELECT 1 AS k, 2 AS k) NATURAL JOIN (SELECT 1 AS k, 3 AS k);
--> struct<k:int,k:int,k:int,k:int>
--> 1	1	2	3
SELECT 1 ! IN (2);
--> error SYNTAX_DISCONTINUED.BANG_EQUALS_NOT 42601
SET spark.sql.legacy.bangEqualsNot = true;
--> struct<key:string,value:string>
--> spark.sql.legacy.bangEqualsNot	true
SELECT 1 ! IN (2);
--> struct<(NOT (1 IN (2))):boolean>
--> true
SET spark.sql.legacy.consecutiveStringLiterals.enabled = true;
--> struct<key:string,value:string>
--> spark.sql.legacy.consecutiveStringLiterals.enabled	true
SELECT 'it''s';
--> struct<its:string>
--> its
SET spark.sql.groupByAliases = false;
--> struct<key:string,value:string>
--> spark.sql.groupByAliases	false
SELECT b AS k FROM t GROUP BY k;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SET spark.sql.lateralColumnAlias.enableImplicitResolution = false;
--> struct<key:string,value:string>
--> spark.sql.lateralColumnAlias.enableImplicitResolution	false
SELECT b AS k, k + 1 FROM t;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SET spark.sql.leafNodeDefaultParallelism = 3;
--> struct<key:string,value:string>
--> spark.sql.leafNodeDefaultParallelism	3
SELECT id, spark_partition_id() FROM range(6);
--> struct<id:bigint,SPARK_PARTITION_ID():int>
--> 0	0
--> 1	0
--> 2	1
--> 3	1
--> 4	2
--> 5	2
