CREATE TEMP VIEW t AS SELECT * FROM VALUES (1, 30), (2, 10), (2, 5), (3, 20) AS t(a, b);
-- ORDER BY looks past a name that several items share, to the input's column.
SELECT -a AS a, a FROM t ORDER BY a DESC;
--> struct<a:int,a:int>
--> -3	3
--> -2	2
--> -2	2
--> -1	1
SELECT b AS a, -b AS a FROM t ORDER BY a, b;
--> struct<a:int,a:int>
--> 30	-30
--> 5	-5
--> 10	-10
--> 20	-20
SELECT a AS a, a AS a FROM t ORDER BY a DESC;
--> struct<a:int,a:int>
--> 3	3
--> 2	2
--> 2	2
--> 1	1
SELECT a, a FROM t ORDER BY a DESC;
--> struct<a:int,a:int>
--> 3	3
--> 2	2
--> 2	2
--> 1	1
SELECT a + 1 AS x, a + 1 AS x FROM t ORDER BY x DESC;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT a AS x, b AS x FROM t ORDER BY x;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT t.a, u.a FROM t JOIN t AS u ON t.b = u.b ORDER BY a;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT DISTINCT a AS a, -a AS a FROM t ORDER BY a;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT array(0) AS v, v FROM VALUES (array(2)), (array(1)) AS u(v) ORDER BY v[0];
--> struct<v:array<int>,v:array<int>>
--> [0]	[1]
--> [0]	[2]
SELECT sum(b) AS a, a FROM t GROUP BY a ORDER BY a DESC;
--> struct<a:bigint,a:int>
--> 20	3
--> 15	2
--> 30	1
SELECT sum(b) AS s, sum(b) AS s FROM t GROUP BY a ORDER BY s;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT sum(b) AS a, max(b) AS a FROM t GROUP BY a HAVING a > 1 ORDER BY a DESC;
--> struct<a:bigint,a:int>
--> 20	20
--> 15	10
SELECT a, a, sum(b) FROM t GROUP BY a HAVING a > 1;
--> struct<a:int,a:int,sum(b):bigint>
--> 2	2	15
--> 3	3	20
SELECT sum(b) AS s, sum(b) AS s FROM t GROUP BY a HAVING s > 15;
--> error AMBIGUOUS_REFERENCE 42704
SELECT sum(b) AS b, max(b) AS b FROM t GROUP BY a HAVING b > 15;
--> error AMBIGUOUS_REFERENCE 42704
SELECT sum(b) AS b, max(b) AS b FROM t GROUP BY a HAVING min(b) > 15;
--> struct<b:bigint,b:int>
--> 20	20
--> 30	30
SELECT named_struct('n', 0) AS s, s FROM VALUES (named_struct('n', 1)) AS u(s) GROUP BY s HAVING s.n > 0;
--> struct<s:struct<n:int>,s:struct<n:int>>
--> {0}	{1}
-- GROUP BY takes the first item of a name, which may be a generated one.
SELECT a % 2, count(*) FROM t GROUP BY `(a % 2)`;
--> struct<(a % 2):int,count(1):bigint>
--> 0	2
--> 1	2
SELECT a % 2, a % 2, count(*) FROM t GROUP BY ROLLUP(`(a % 2)`);
--> struct<(a % 2):int,(a % 2):int,count(1):bigint>
--> 0	0	2
--> 1	1	2
--> NULL	NULL	4
SELECT upper('x'), sum(b) FROM t GROUP BY `UPPER(x)`;
--> struct<upper(x):string,sum(b):bigint>
--> X	65
SELECT a AS k, a AS k, count(*) FROM t GROUP BY k;
--> struct<k:int,k:int,count(1):bigint>
--> 1	1	1
--> 2	2	2
--> 3	3	1
SELECT a AS k, b AS k FROM t GROUP BY k;
--> error MISSING_AGGREGATION 42803
SELECT s.n, count(*) FROM VALUES (named_struct('n', 1)), (named_struct('n', 1)) AS u(s) GROUP BY n;
--> struct<n:int,count(1):bigint>
--> 1	2
SELECT sum(b) FROM t GROUP BY `sum(b)`;
--> error GROUP_BY_AGGREGATE 42903
SELECT a + 1 FROM t GROUP BY `(a + 2)`;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
