CREATE TEMP VIEW fruit AS VALUES ('fig', 3, 2.5), ('kiwi', 1, 0.5), ('fig', 4, NULL), ('lime', NULL, 1.0) AS f(name, n, price);
FROM fruit |> WHERE n > 1 |> EXTEND n * price AS cost, cost + 1 |> DROP price;
--> struct<name:string,n:int,cost:decimal(13,1),(lateralAliasReference(cost) + 1):decimal(14,1)>
--> fig	3	7.5	8.5
--> fig	4	NULL	NULL
FROM fruit |> AGGREGATE sum(n) AS total, count(*) GROUP BY upper(name) AS label |> ORDER BY total DESC |> LIMIT 2;
--> struct<label:string,total:bigint,count(1):bigint>
--> FIG	7	2
--> KIWI	1	1
FROM fruit |> AGGREGATE max(price) GROUP BY 1;
--> struct<name:string,max(price):decimal(2,1)>
--> fig	2.5
--> kiwi	0.5
--> lime	1.0
FROM fruit |> AGGREGATE GROUP BY name;
--> struct<name:string>
--> fig
--> kiwi
--> lime
FROM fruit |> AGGREGATE n GROUP BY n;
--> error PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION 0A000
FROM fruit |> AGGREGATE sum(n) GROUP BY ROLLUP (name);
--> error UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE 0A000
FROM fruit |> EXTEND max(n);
--> error PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION 0A000
FROM fruit |> SET n = n + 1, n = n * 10 |> SELECT n, fruit.n;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
FROM fruit |> SET weight = 1;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
FROM fruit |> SELECT name |> WHERE n > 1;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
FROM fruit |> SELECT name |> ORDER BY n;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
FROM fruit |> AS a |> LEFT JOIN (SELECT 'fig' AS name, 1 AS sweet) b USING (name) |> SELECT a.name, b.name, sweet;
--> struct<name:string,name:string,sweet:int>
--> fig	fig	1
--> fig	fig	1
--> kiwi	NULL	NULL
--> lime	NULL	NULL
FROM fruit |> SELECT name |> UNION ALL (SELECT 'plum') |> EXCEPT DISTINCT (SELECT 'fig');
--> struct<name:string>
--> kiwi
--> lime
--> plum
FROM fruit |> SELECT name, rank() OVER w AS r WINDOW w AS (ORDER BY name) |> WHERE r < 4;
--> struct<name:string,r:int>
--> fig	1
--> fig	1
--> kiwi	3
FROM fruit |> DROP price |> PIVOT (sum(n) FOR name IN ('fig', 'kiwi'));
--> struct<fig:bigint,kiwi:bigint>
--> 7	1
FROM fruit | SELECT n | 4 AS bits | WHERE bits > 5;
--> struct<bits:int>
--> 7
FROM fruit |> ORDER BY n LIMIT 1;
--> error MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS 42000
SELECT name FROM fruit WHERE n IN (VALUES (1), (2) |> EXTEND col1 * 2 AS twice |> SELECT twice);
--> struct<name:string>
--> fig
