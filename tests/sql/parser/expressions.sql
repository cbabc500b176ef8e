SELECT 1 + 2 * 3 - 4 % 3 AS a, -2 * -3 AS b, 7 DIV 2 + 1 AS c, 1 | 2 ^ 3 & 4 AS d, 'a' || 1 || 'b' AS e, - - 1 AS f;
--> struct<a:int,b:int,c:bigint,d:int,e:string,f:int>
--> 6	6	4	3	a1b	1
SELECT 1 << 2 + 1 AS a, -8 >> 1 AS b, -8 >>> 28 AS c, 2 > 1 = true AS d, 1 !> 2 AS e, 1 <> 1 AS f, ~5 AS g;
--> struct<a:int,b:int,c:int,d:boolean,e:boolean,f:boolean,g:int>
--> 8	-4	15	true	true	false	-6
SELECT NOT 1 = 2 AND 1 = 2 OR 3 = 3 AS a, ! true AS b, NULL <=> NULL AS c;
--> struct<a:boolean,b:boolean,c:boolean>
--> true	false	true
SELECT 2 BETWEEN 1 AND 3 AND false AS a, 2 NOT BETWEEN 3 AND 4 AS b, 1 NOT IN (2, NULL) AS c, (1, 2) IN ((1, 2), (3, 4)) AS d;
--> struct<a:boolean,b:boolean,c:boolean,d:boolean>
--> false	true	NULL	true
SELECT NULL IS UNKNOWN AS a, NULL IS NOT TRUE AS b, false IS FALSE AS c, 1 IS DISTINCT FROM NULL AS d, NULL IS NOT DISTINCT FROM NULL AS e;
--> struct<a:boolean,b:boolean,c:boolean,d:boolean,e:boolean>
--> true	true	true	true	true
SELECT 'abc' LIKE ANY ('x%', '%c') AS a, 'abc' NOT LIKE ALL ('x%', '%c') AS b, 'a%' LIKE 'a#%' ESCAPE '#' AS c, 'A' ILIKE 'a' AS d, 'ab' REGEXP 'b$' AS e;
--> struct<a:boolean,b:boolean,c:boolean,d:boolean,e:boolean>
--> true	false	true	true	true
SELECT CASE 2 WHEN 1 THEN 'one' WHEN 2 THEN 'two' END AS a, CASE 'x' WHEN 'y' THEN 1 ELSE 0 END AS b;
--> struct<a:string,b:int>
--> two	0
SELECT '12'::INT + 1 AS a, TRY_CAST('x' AS INT) AS b, CAST(array(array(1)) AS ARRAY<ARRAY<BIGINT>>) AS c, CAST('a' AS VARCHAR(3)) AS d;
--> struct<a:int,b:int,c:array<array<bigint>>,d:string>
--> 13	NULL	[[1]]	a
SELECT CAST(NULL AS STRUCT<a: INT, `b c` MAP<STRING, DEC(5, 2)>>) AS s, CAST(NULL AS INTERVAL DAY TO HOUR) AS i, CAST(1 AS NUMERIC) AS n;
--> struct<s:struct<a:int,b c:map<string,decimal(5,2)>>,i:interval day to hour,n:decimal(10,0)>
--> NULL	NULL	1
SELECT CAST(1 AS NOTHING);
--> error UNSUPPORTED_DATATYPE 0A000
SELECT CAST(1 AS ARRAY);
--> error INCOMPLETE_TYPE_DEFINITION.ARRAY 42K01
SELECT CAST(1 AS VARCHAR);
--> error DATATYPE_MISSING_SIZE 42K01
SELECT EXTRACT(YEAR FROM DATE '2020-05-06') AS y, SUBSTRING('hello' FROM 2 FOR 3) AS s, POSITION('l' IN 'hello') AS p;
--> struct<y:int,s:string,p:int>
--> 2020	ell	3
SELECT TRIM(BOTH 'x' FROM 'xax') AS a, TRIM(LEADING FROM ' a') AS b, TRIM(TRAILING 'x' FROM 'xax') AS c, OVERLAY('hello' PLACING '_' FROM 2 FOR 2) AS d;
--> struct<a:string,b:string,c:string,d:string>
--> a	a	xa	h_lo
SELECT TIMESTAMPADD(DAY, 1, TIMESTAMP '2020-01-01') AS a, DATEDIFF(MONTH, DATE '2020-01-01', DATE '2020-03-01') AS b, date_add(day, 1) AS c FROM VALUES (DATE '2020-01-01') t(day);
--> struct<a:timestamp,b:bigint,c:date>
--> 2020-01-02 00:00:00	2	2020-01-02
SELECT array(10, 20)[1] AS a, named_struct('f', map('k', 1)).f['k'] AS b, struct(1 AS x, 2 y) AS c, transform(array(1, 2), (v, i) -> v + i) AS d;
--> struct<a:int,b:int,c:struct<x:int,y:int>,d:array<int>>
--> 20	1	{1, 2}	[1, 3]
SELECT order, group, interval, date, end, limit FROM VALUES (1, 2, 3, 4, 5, 6) AS t(order, group, interval, date, end, limit);
--> struct<order:int,group:int,interval:int,date:int,end:int,limit:int>
--> 1	2	3	4	5	6
SELECT 1 limit, 2 order, 3 end;
--> struct<limit:int,order:int,end:int>
--> 1	2	3
SELECT IDENTIFIER('a') + IDENTIFIER('t.' || 'a') AS b FROM VALUES (1) t(a);
--> struct<b:int>
--> 2
SELECT 1 +;
--> error PARSE_SYNTAX_ERROR 42601
SELECT (1;
--> error PARSE_SYNTAX_ERROR 42601
SELECT 'never closed;
--> error PARSE_SYNTAX_ERROR 42601
SELECT 1 IN ();
--> error INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE 42000
SELECT ?;
--> error UNBOUND_SQL_PARAMETER 42P02
SELEC 1;
--> error PARSE_SYNTAX_ERROR 42601
