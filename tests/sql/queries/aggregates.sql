CREATE TEMP VIEW t AS SELECT * FROM VALUES (1, 'a', 10, 1.5), (1, 'b', 20, 2.25), (2, 'a', NULL, NULL), (2, 'a', 40, -1), (NULL, NULL, 50, 0.01) AS t(k, s, v, m);
SELECT k, count(*), count(v), sum(v), avg(v), min(s), max(m), sum(m), avg(m), count(DISTINCT s), count(DISTINCT s, v), sum(DISTINCT k), sum(v) FILTER (WHERE s = 'a') FROM t GROUP BY k;
--> struct<k:int,count(1):bigint,count(v):bigint,sum(v):bigint,avg(v):double,min(s):string,max(m):decimal(12,2),sum(m):decimal(22,2),avg(m):decimal(16,6),count(DISTINCT s):bigint,count(DISTINCT s, v):bigint,sum(DISTINCT k):bigint,sum(v) FILTER (WHERE (s = a)):bigint>
--> 1	2	2	30	15.0	a	2.25	3.75	1.875000	2	2	1	10
--> 2	2	1	40	40.0	a	-1.00	-1.00	-1.000000	1	1	2	40
--> NULL	1	1	50	50.0	NULL	0.01	0.01	0.010000	0	0	NULL	NULL
SELECT count(*), sum(v), max(s), collect_list(v) FROM t WHERE false;
--> struct<count(1):bigint,sum(v):bigint,max(s):string,collect_list(v):array<int>>
--> 0	NULL	NULL	[]
SELECT k, count(*) FROM t WHERE false GROUP BY k;
--> struct<k:int,count(1):bigint>
SELECT count_if(v > 10), bool_and(v > 10), bool_or(v > 10), min_by(s, v), max_by(k, m), bit_or(v), median(v), percentile(v, 0.25), sort_array(collect_set(s)), first(v), last(s, true) FROM t;
--> struct<count_if((v > 10)):bigint,bool_and((v > 10)):boolean,bool_or((v > 10)):boolean,min_by(s, v):string,max_by(k, m):int,bit_or(v):int,median(v):double,percentile(v, 0.25, 1):double,sort_array(collect_set(s), true):array<string>,first(v):int,last(s):string>
--> 3	false	true	a	1	62	30.0	17.5	[a, b]	10	a
SELECT round(stddev(v), 6) AS a, round(var_pop(v), 6) AS b, round(corr(v, m), 6) AS c, round(covar_samp(v, m), 6) AS d, percentile_cont(0.25) WITHIN GROUP (ORDER BY v DESC) FROM t;
--> struct<a:double,b:double,c:double,d:double,percentile_cont(0.25) WITHIN GROUP (ORDER BY v DESC):double>
--> 18.257419	250.0	-0.778252	-20.766667	42.5
SELECT sum(l) FROM VALUES (9223372036854775807L), (1L) AS t(l);
--> error ARITHMETIC_OVERFLOW 22003
SELECT k + 1, 1 + k + sum(v) FROM t GROUP BY k + 1;
--> struct<(k + 1):int,((1 + k) + sum(v)):bigint>
--> 2	32
--> 3	43
--> NULL	NULL
SELECT upper(s) AS u, count(*) FROM t GROUP BY u;
--> struct<u:string,count(1):bigint>
--> A	3
--> B	1
--> NULL	1
SELECT s, k, count(*) FROM t GROUP BY 2, 1;
--> struct<s:string,k:int,count(1):bigint>
--> NULL	NULL	1
--> a	1	1
--> a	2	2
--> b	1	1
SELECT s, sum(v) + 1, k FROM t GROUP BY ALL;
--> struct<s:string,(sum(v) + 1):bigint,k:int>
--> NULL	51	NULL
--> a	11	1
--> a	41	2
--> b	21	1
SELECT k, sum(v) AS total, total * 2 AS twice FROM t GROUP BY k HAVING total > 30 AND count(*) > 0;
--> struct<k:int,total:bigint,twice:bigint>
--> 2	40	80
--> NULL	50	100
SELECT sum(v) AS k FROM t GROUP BY k HAVING k = 1;
--> struct<k:bigint>
--> 30
SELECT k, 1 / (sum(v) - 30) AS r FROM t GROUP BY k HAVING sum(v) <> 30;
--> struct<k:int,r:double>
--> 2	0.1
--> NULL	0.05
SELECT 1 AS one FROM t HAVING count(*) > 1;
--> struct<one:int>
--> 1
SELECT s FROM t GROUP BY s, k ORDER BY sum(v) DESC, k;
--> struct<s:string>
--> NULL
--> a
--> b
--> a
SELECT k, sum(v) AS v FROM t GROUP BY k ORDER BY v DESC LIMIT 2;
--> struct<k:int,v:bigint>
--> NULL	50
--> 2	40
SELECT d, count(*) FROM VALUES (0D), (-0D), (DOUBLE('NaN')), (DOUBLE('NaN')) AS t(d) GROUP BY d;
--> struct<d:double,count(1):bigint>
--> 0.0	2
--> nan	2
SELECT array(k) AS a, struct(s) AS b, count(*) FROM t GROUP BY 1, 2;
--> struct<a:array<int>,b:struct<s:string>,count(1):bigint>
--> [1]	{a}	1
--> [1]	{b}	1
--> [2]	{a}	2
--> [NULL]	{NULL}	1
SELECT k, v FROM t GROUP BY k;
--> error MISSING_AGGREGATION 42803
SELECT k, sum(v) FROM t;
--> error MISSING_GROUP_BY 42803
SELECT k FROM t GROUP BY k HAVING v > 1;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT k FROM t GROUP BY k ORDER BY v;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT sum(max(v)) FROM t;
--> error NESTED_AGGREGATE_FUNCTION 42607
SELECT sum(v) FROM t GROUP BY 1;
--> error GROUP_BY_POS_AGGREGATE 42903
SELECT k FROM t GROUP BY 3;
--> error GROUP_BY_POS_OUT_OF_RANGE 42805
SELECT k FROM t GROUP BY sum(v);
--> error GROUP_BY_AGGREGATE 42903
SELECT sum(s = 'a') FROM t;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT k, s, sum(v), sum(k), grouping(k), grouping_id() FROM t GROUP BY ROLLUP (k, s);
--> struct<k:int,s:string,sum(v):bigint,sum(k):bigint,grouping(k):tinyint,grouping_id():bigint>
--> 1	NULL	30	2	0	1
--> 1	a	10	1	0	0
--> 1	b	20	1	0	0
--> 2	NULL	40	4	0	1
--> 2	a	40	4	0	0
--> NULL	NULL	120	6	1	3
--> NULL	NULL	50	NULL	0	0
--> NULL	NULL	50	NULL	0	1
SELECT k, s, count(*) FROM t GROUP BY CUBE (k, s) HAVING grouping(s) = 1 ORDER BY grouping_id(k, s), k;
--> struct<k:int,s:string,count(1):bigint>
--> NULL	NULL	1
--> 1	NULL	2
--> 2	NULL	2
--> NULL	NULL	5
SELECT k + 1 AS x, s, count(DISTINCT v) FROM t GROUP BY GROUPING SETS ((k + 1), (s), (s), ());
--> struct<x:int,s:string,count(DISTINCT v):bigint>
--> 2	NULL	2
--> 3	NULL	1
--> NULL	NULL	1
--> NULL	NULL	1
--> NULL	NULL	1
--> NULL	NULL	4
--> NULL	a	2
--> NULL	a	2
--> NULL	b	1
--> NULL	b	1
SELECT id + 1 IS NULL AS n, count(*) FROM range(2) GROUP BY id WITH ROLLUP;
--> struct<n:boolean,count(1):bigint>
--> false	1
--> false	1
--> true	2
SELECT k, count(*) FROM t WHERE false GROUP BY ROLLUP (k);
--> struct<k:int,count(1):bigint>
SELECT grouping(k) FROM t GROUP BY k;
--> error UNSUPPORTED_GROUPING_EXPRESSION 42K0E
SELECT grouping(v) FROM t GROUP BY CUBE (k);
--> error GROUPING_COLUMN_MISMATCH 42803
SELECT struct(1 AS a) AS s FROM VALUES (struct(0 AS a), 1) AS u(s, i) GROUP BY s HAVING s.a > 0;
--> struct<s:struct<a:int>>
SELECT transform(array(k), x -> x + 1) AS a, count(*) FROM t GROUP BY transform(array(k), x -> x + 1);
--> struct<a:array<int>,count(1):bigint>
--> [2]	2
--> [3]	2
--> [NULL]	1
SELECT count(*) FROM VALUES (1), (2) AS u(all) GROUP BY all;
--> struct<count(1):bigint>
--> 1
--> 1
SELECT count() FROM t;
--> error WRONG_NUM_ARGS.WITH_SUGGESTION 42605
-- The order of a map's entries does not tell groups apart.
SELECT count(*) AS n FROM VALUES (map(1, 2, 3, 4)), (map(3, 4, 1, 2)), (map(1, 4, 3, 2)), (map(1, 2)) AS v(m) GROUP BY m;
--> struct<n:bigint>
--> 1
--> 1
--> 2
SELECT count(*) AS n FROM VALUES (array(map('a', 1, 'b', NULL))), (array(map('b', NULL, 'a', 1))) AS v(m) GROUP BY m;
--> struct<n:bigint>
--> 2
