CREATE TEMP VIEW t AS SELECT * FROM VALUES (1, 10, 'x'), (2, 30, 'y'), (3, 20, NULL) AS t(a, b, c);
SELECT A, T.b, a, CAST(a AS STRING), CAST(a + 1 AS STRING), 'it', NULL, 1.50, 1L, a > 1 AND b > 1 OR NOT c IS NULL, a != 1, a IN (1, 2), a BETWEEN 1 AND 2, CASE a WHEN 1 THEN 2 ELSE 3 END FROM t;
--> struct<A:int,b:int,a:int,a:string,CAST((a + 1) AS STRING):string,it:string,NULL:void,1.50:decimal(3,2),1:bigint,(((a > 1) AND (b > 1)) OR (NOT (c IS NULL))):boolean,(NOT (a = 1)):boolean,(a IN (1, 2)):boolean,between(a, 1, 2):boolean,CASE WHEN (a = 1) THEN 2 ELSE 3 END:int>
--> 1	10	1	1	2	it	NULL	1.50	1	true	false	true	true	2
--> 2	30	2	2	3	it	NULL	1.50	1	true	true	true	true	3
--> 3	20	3	3	4	it	NULL	1.50	1	true	true	false	false	3
SELECT missing FROM t;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT missing;
--> error UNRESOLVED_COLUMN.WITHOUT_SUGGESTION 42703
SELECT a FROM t, t AS u;
--> error AMBIGUOUS_REFERENCE 42704
SELECT u.* FROM t;
--> error CANNOT_RESOLVE_STAR_EXPAND 42704
SELECT * FROM missing;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
SELECT missing(1);
--> error UNRESOLVED_ROUTINE 42883
SELECT upper('a', 'b');
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION 42605
SELECT a.b FROM t;
--> error INVALID_EXTRACT_BASE_FIELD_TYPE 42000
SELECT * EXCEPT (b) FROM t;
--> struct<a:int,c:string>
--> 1	x
--> 2	y
--> 3	NULL
SELECT * FROM t AS u(x, y);
--> error ASSIGNMENT_ARITY_MISMATCH 42802
SELECT y FROM t AS u(x, y, z) WHERE u.x > 1;
--> struct<y:int>
--> 20
--> 30
SELECT a + 1 AS x, x * 2 AS y, y + x, b AS a, a AS z FROM t;
--> struct<x:int,y:int,(lateralAliasReference(y) + lateralAliasReference(x)):int,a:int,z:int>
--> 2	4	6	10	1
--> 3	6	9	30	2
--> 4	8	12	20	3
SELECT a FROM t ORDER BY b DESC;
--> struct<a:int>
--> 2
--> 3
--> 1
SELECT -a AS b FROM t ORDER BY b;
--> struct<b:int>
--> -3
--> -2
--> -1
SELECT c, a FROM t ORDER BY 1 DESC NULLS FIRST, t.b + 1;
--> struct<c:string,a:int>
--> NULL	3
--> y	2
--> x	1
SELECT b, a FROM t ORDER BY ALL;
--> struct<b:int,a:int>
--> 10	1
--> 20	3
--> 30	2
SELECT a FROM t ORDER BY 2;
--> error ORDER_BY_POS_OUT_OF_RANGE 42805
SELECT DISTINCT a FROM t ORDER BY b;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT * FROM (SELECT a FROM t) AS u ORDER BY b;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT a FROM t ORDER BY a LIMIT 1 + 1 OFFSET 1;
--> struct<a:int>
--> 2
--> 3
SELECT a FROM t LIMIT -1;
--> error INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE 42K0E
SELECT a FROM t WHERE a;
--> error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN 42K09
SELECT a FROM t WHERE sum(a) > 1;
--> error INVALID_WHERE_CONDITION 42903
WITH u AS (SELECT a FROM t), t AS (SELECT a + 1 AS a FROM u) SELECT * FROM t JOIN u ON t.a = u.a JOIN u AS v ON v.a = u.a;
--> struct<a:int,a:int,a:int>
--> 2	2	2
--> 3	3	3
WITH u(x) AS (SELECT 1) SELECT (WITH u AS (SELECT 2 AS x) SELECT x FROM u) AS inner_x, x FROM u;
--> struct<inner_x:int,x:int>
--> 2	1
WITH u AS (SELECT t.*, a FROM t) SELECT a FROM u;
--> struct<a:int>
--> 1
--> 2
--> 3
SELECT (SELECT max(b) FROM t AS u WHERE u.a = t.a), (a, 1), int(b), int('1'), -a, negative(a) FROM t;
--> struct<scalarsubquery(a):int,named_struct(a, a, col2, 1):struct<a:int,col2:int>,b:int,1:int,(- a):int,negative(a):int>
--> 10	{1, 1}	10	1	-1	-1
--> 20	{3, 1}	20	1	-3	-3
--> 30	{2, 1}	30	1	-2	-2
SELECT `ÉTÉ` FROM VALUES (1, 2) AS u(`été`, `ète`);
--> struct<ÉTÉ:int>
--> 1
