CREATE TEMP VIEW t (a, b) AS VALUES (1, 'x'), (2, 'y'), (2, 'z');
TABLE t;
--> struct<a:int,b:string>
--> 1	x
--> 2	y
--> 2	z
FROM t SELECT a WHERE a > 1;
--> struct<a:int>
--> 2
--> 2
SELECT * EXCEPT (a) FROM t;
--> struct<b:string>
--> x
--> y
--> z
SELECT 1 AS one WHERE false;
--> struct<one:int>
SELECT /*+ BROADCAST(u), COALESCE(1) */ count(*) AS n FROM t JOIN t u USING (a);
--> struct<n:bigint>
--> 5
SELECT 1 AS n UNION ALL SELECT 2 INTERSECT SELECT 2 UNION ALL SELECT 1 EXCEPT SELECT 3;
--> struct<n:int>
--> 1
--> 2
((SELECT a FROM t) UNION (SELECT 5)) ORDER BY 1 DESC LIMIT 2 OFFSET 1;
--> struct<a:int>
--> 2
--> 1
SELECT ((SELECT max(a) FROM t) + 1) AS m, 2 IN ((SELECT 1) UNION (SELECT 2)) AS i;
--> struct<m:int,i:boolean>
--> 3	true
SELECT x.a, y.b FROM ((SELECT a FROM t WHERE a = 1) x JOIN t y ON x.a = y.a);
--> struct<a:int,b:string>
--> 1	x
SELECT count(*) AS n FROM t x, t y JOIN t z ON x.a = z.a;
--> struct<n:bigint>
--> 15
SELECT * FROM t NATURAL LEFT JOIN (SELECT 1 AS a, 9 AS c);
--> struct<a:int,b:string,c:int>
--> 1	x	9
--> 2	y	NULL
--> 2	z	NULL
SELECT * FROM t ANTI JOIN range(2) r ON a = id;
--> struct<a:int,b:string>
--> 2	y
--> 2	z
SELECT a, c FROM t, LATERAL (SELECT a + 1 AS c);
--> struct<a:int,c:int>
--> 1	2
--> 2	3
--> 2	3
SELECT a, p, e FROM t LATERAL VIEW OUTER posexplode(array(a, 7)) v AS p, e WHERE b = 'x';
--> struct<a:int,p:int,e:int>
--> 1	0	1
--> 1	1	7
WITH u (k) AS (SELECT a FROM t), v AS (SELECT max(k) AS k FROM u) SELECT * FROM v;
--> struct<k:int>
--> 2
WITH u AS (SELECT 1), U AS (SELECT 2) SELECT * FROM u;
--> error DUPLICATED_CTE_NAMES 42602
SELECT a, b, count(*) AS n FROM t GROUP BY a, b WITH ROLLUP;
--> struct<a:int,b:string,n:bigint>
--> 1	NULL	1
--> 1	x	1
--> 2	NULL	2
--> 2	y	1
--> 2	z	1
--> NULL	NULL	3
SELECT a, b, count(*) AS n FROM t GROUP BY a, CUBE (b);
--> struct<a:int,b:string,n:bigint>
--> 1	NULL	1
--> 1	x	1
--> 2	NULL	2
--> 2	y	1
--> 2	z	1
SELECT a, b, count(*) AS n FROM t GROUP BY GROUPING SETS ((a, b), a, (), ROLLUP (b));
--> struct<a:int,b:string,n:bigint>
--> 1	NULL	1
--> 1	x	1
--> 2	NULL	2
--> 2	y	1
--> 2	z	1
--> NULL	NULL	3
--> NULL	NULL	3
--> NULL	x	1
--> NULL	y	1
--> NULL	z	1
SELECT a, count(DISTINCT b) FILTER (WHERE b > 'x') AS n FROM t GROUP BY ALL HAVING a > 0;
--> struct<a:int,n:bigint>
--> 1	0
--> 2	2
SELECT b, sum(a) OVER w AS s, rank() OVER v AS r FROM t WINDOW w AS (ORDER BY b DESC ROWS 1 PRECEDING), v AS (PARTITION BY a ORDER BY b);
--> struct<b:string,s:bigint,r:int>
--> x	3	1
--> y	4	1
--> z	2	2
SELECT sum(a) OVER w FROM t;
--> error MISSING_WINDOW_SPECIFICATION 42P20
SELECT count(*) AS n FROM t TABLESAMPLE (2 ROWS);
--> struct<n:bigint>
--> 2
SELECT a FROM t DISTRIBUTE BY a SORT BY a LIMIT ALL;
--> struct<a:int>
--> 1
--> 2
--> 2
SELECT * FROM t WHERE;
--> struct<a:int,b:string>
--> 1	x
--> 2	y
--> 2	z
SELECT * FROM t x y z;
--> error PARSE_SYNTAX_ERROR 42601
