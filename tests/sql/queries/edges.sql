SELECT x, count(*) AS n FROM VALUES (-0.0D), (0.0D), (double('NaN')), (-double('NaN')) AS v(x) GROUP BY x;
--> struct<x:double,n:bigint>
--> 0.0	2
--> nan	2
SELECT DISTINCT x, a, s FROM VALUES (-0.0F, array(-0.0D), named_struct('f', -0.0D)), (-0.0F, array(-0.0D), named_struct('f', -0.0D)) AS v(x, a, s);
--> struct<x:float,a:array<double>,s:struct<f:double>>
--> 0.0	[0.0]	{0.0}
SELECT collect_set(x) AS s, count(DISTINCT x) AS n, min(x) AS least FROM VALUES (-0.0D) AS v(x);
--> struct<s:array<double>,n:bigint,least:double>
--> [0.0]	1	-0.0
SELECT x, count(*) AS n FROM VALUES (-0.0D), (0.0D) AS v(x) GROUP BY ROLLUP (x);
--> struct<x:double,n:bigint>
--> 0.0	2
--> NULL	2
SELECT sum(x) AS total, avg(x) AS mean FROM VALUES (99999999999999999999999999999999999999BD), (-99999999999999999999999999999999999999BD) AS v(x);
--> struct<total:decimal(38,0),mean:decimal(38,4)>
--> 0	0.0000
SELECT sum(x) AS total FROM VALUES (99999999999999999999999999999999999999BD), (1BD) AS v(x);
--> error ARITHMETIC_OVERFLOW 22003
SELECT sum(x) AS total FROM VALUES (9223372036854775807L), (1L) AS v(x);
--> error ARITHMETIC_OVERFLOW 22003
SELECT a.x FROM VALUES (9223372036854775807L), (-9223372036854775808L), (0L) AS a(x) JOIN VALUES (9223372036854775807L), (-9223372036854775808L) AS b(x) USING (x);
--> struct<x:bigint>
--> -9223372036854775808
--> 9223372036854775807
SELECT x, count(*) AS n FROM VALUES (9223372036854775807L), (9223372036854775806L) AS v(x) GROUP BY x;
--> struct<x:bigint,n:bigint>
--> 9223372036854775806	1
--> 9223372036854775807	1
SELECT x, sum(x) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS near FROM VALUES (NULL), (1), (2), (5) AS v(x);
--> struct<x:int,near:bigint>
--> 1	3
--> 2	3
--> 5	5
--> NULL	NULL
-- A column named `all` outranks the keyword, even if it is not selected.
SELECT max(a) AS most FROM VALUES (1, 2), (2, 1) AS v(a, all) GROUP BY all ORDER BY all;
--> struct<most:int>
--> 2
--> 1
SELECT a FROM VALUES (1, 2), (2, 1) AS v(a, all) ORDER BY all;
--> struct<a:int>
--> 2
--> 1
SELECT b, sum(a) AS total FROM VALUES (1, 2), (2, 1) AS v(a, b) GROUP BY all ORDER BY all;
--> struct<b:int,total:bigint>
--> 1	2
--> 2	1
