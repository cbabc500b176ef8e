CREATE TEMP VIEW staff AS VALUES (1, NULL, 'ana'), (2, 1, 'bo'), (3, 1, 'cy'), (4, 3, 'di'), (5, 9, 'ed') AS s(id, boss, name);
WITH RECURSIVE chain AS (SELECT id, name AS path, 0 AS depth FROM staff WHERE boss IS NULL UNION ALL SELECT s.id, path || '/' || name, depth + 1 FROM staff s JOIN chain c ON s.boss = c.id) SELECT * FROM chain;
--> struct<id:int,path:string,depth:int>
--> 1	ana	0
--> 2	ana/bo	1
--> 3	ana/cy	1
--> 4	ana/cy/di	2
WITH RECURSIVE fib(a, b) AS (VALUES (0L, 1L) UNION ALL SELECT b, a + b FROM fib) SELECT a FROM fib LIMIT 12;
--> struct<a:bigint>
--> 0
--> 1
--> 1
--> 13
--> 2
--> 21
--> 3
--> 34
--> 5
--> 55
--> 8
--> 89
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) FROM up;
--> error RECURSION_LEVEL_LIMIT_EXCEEDED 42836
WITH RECURSIVE up(n) MAX RECURSION LEVEL 5 AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 5) SELECT count(*) FROM up;
--> struct<count(1):bigint>
--> 5
WITH RECURSIVE up(n) MAX RECURSION LEVEL 4 AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 5) SELECT count(*) FROM up;
--> error RECURSION_LEVEL_LIMIT_EXCEEDED 42836
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 4) SELECT a.n, b.n FROM up a JOIN up b ON a.n = b.n + 1 WHERE b.n > 1;
--> struct<n:int,n:int>
--> 3	2
--> 4	3
WITH RECURSIVE up(n) AS (SELECT 1 WHERE false UNION ALL SELECT n + 1 FROM up) SELECT * FROM up;
--> struct<n:int>
WITH RECURSIVE plain AS (SELECT 1 AS n UNION SELECT 1) SELECT * FROM plain;
--> struct<n:int>
--> 1
WITH RECURSIVE up(n) AS (SELECT 1 UNION SELECT n FROM up) SELECT * FROM up;
--> error UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE 42836
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT max(n) FROM up) SELECT * FROM up;
--> error INVALID_RECURSIVE_REFERENCE.PLACE 42836
WITH RECURSIVE up(n) AS (SELECT n FROM up UNION ALL SELECT 1) SELECT * FROM up;
--> error INVALID_RECURSIVE_CTE 42836
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1L FROM up WHERE n < 3) SELECT * FROM up;
--> error CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE 42825
WITH RECURSIVE up(n, r) AS (SELECT 1, rand(3) UNION ALL SELECT n + 1, rand(4) FROM up WHERE n < 4) SELECT * FROM up;
--> struct<n:int,r:double>
--> 1	0.25738143505962285
--> 2	0.9531453492357947
--> 3	0.02390696427502892
--> 4	0.07039836716341774
SET spark.sql.cteRecursionRowLimit = 6;
--> struct<key:string,value:string>
--> spark.sql.cteRecursionRowLimit	6
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 6) SELECT count(*) FROM up;
--> error RECURSION_ROW_LIMIT_EXCEEDED 42836
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 7) SELECT count(*) FROM up;
--> error RECURSION_ROW_LIMIT_EXCEEDED 42836
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 7) SELECT * FROM up LIMIT ALL;
--> struct<n:int>
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7
SET spark.sql.legacy.ctePrecedencePolicy = LEGACY;
--> struct<key:string,value:string>
--> spark.sql.legacy.ctePrecedencePolicy	LEGACY
WITH t AS (SELECT 1 AS x), u AS (WITH t AS (SELECT 2 AS x) SELECT * FROM t) SELECT * FROM u;
--> struct<x:int>
--> 1
