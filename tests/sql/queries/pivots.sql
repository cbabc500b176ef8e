CREATE TEMP VIEW rain AS SELECT * FROM VALUES ('oslo', 'jan', 4), ('oslo', 'jan', 6), ('oslo', 'feb', NULL), ('lima', 'feb', 1), ('lima', NULL, 2), (NULL, 'mar', 9) AS rain(city, month, mm);
SELECT * FROM rain PIVOT (sum(mm) FOR month IN ('jan', 'feb', 'dec', NULL));
--> struct<city:string,jan:bigint,feb:bigint,dec:bigint,null:bigint>
--> NULL	NULL	NULL	NULL	NULL
--> lima	NULL	1	NULL	2
--> oslo	10	NULL	NULL	NULL
SELECT * FROM rain PIVOT (count(mm) AS n, avg(mm) + 1, max(mm) top FOR month IN ('jan' AS winter, 'feb' f));
--> struct<city:string,winter_n:bigint,winter_(avg(mm) + 1):double,winter_top:int,f_n:bigint,f_(avg(mm) + 1):double,f_top:int>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> lima	NULL	NULL	NULL	1	2.0	1
--> oslo	2	6.0	6	0	NULL	NULL
SELECT * FROM rain PIVOT (count(*) FOR mm IN (4, '6', -1, 1 + 1));
--> struct<city:string,month:string,4:bigint,6:bigint,-1:bigint,2:bigint>
--> NULL	mar	NULL	NULL	NULL	NULL
--> lima	NULL	NULL	NULL	NULL	1
--> lima	feb	NULL	NULL	NULL	NULL
--> oslo	feb	NULL	NULL	NULL	NULL
--> oslo	jan	1	1	NULL	NULL
SELECT * FROM rain PIVOT (sum(mm) FOR (city, month) IN (('oslo', 'jan'), ('lima', 'feb') AS lf));
--> struct<{oslo, jan}:bigint,lf:bigint>
--> 10	1
SELECT * FROM rain PIVOT (min(city), count(mm) FOR month IN ('jan', 'dec'));
--> struct<jan_min(city):string,jan_count(mm):bigint,dec_min(city):string,dec_count(mm):bigint>
--> oslo	2	NULL	0
SELECT * FROM VALUES (1, NULL), (1, 'b'), (2, 'c') AS t(k, v) PIVOT (first(v) FOR k IN (1, 2));
--> struct<1:string,2:string>
--> b	c
SELECT * FROM rain PIVOT (count(DISTINCT mm) FILTER (WHERE mm > 4) AS n FOR month IN ('jan', 'mar'));
--> struct<city:string,jan:bigint,mar:bigint>
--> NULL	NULL	1
--> lima	NULL	NULL
--> oslo	1	NULL
SELECT p.city, p.jan, o.n FROM rain PIVOT (sum(mm) FOR month IN ('jan')) p JOIN VALUES ('oslo', 1) AS o(city, n) ON p.city = o.city;
--> struct<city:string,jan:bigint,n:int>
--> oslo	10	1
SELECT rain.city, jan FROM rain PIVOT (sum(rain.mm) FOR month IN ('jan')) WHERE jan > 0 ORDER BY city;
--> struct<city:string,jan:bigint>
--> oslo	10
SELECT * FROM rain JOIN VALUES ('oslo', 1), ('lima', 2) AS o(city, n) ON rain.city = o.city PIVOT (sum(mm * n) FOR month IN ('jan', 'feb'));
--> struct<city:string,city:string,jan:bigint,feb:bigint>
--> lima	lima	NULL	2
--> oslo	oslo	10	NULL
SELECT * FROM VALUES (array(1, 2, 2)) AS t(a) LATERAL VIEW explode(a) e AS x PIVOT (count(*) FOR x IN (1, 2));
--> error NOT_ALLOWED_IN_FROM.LATERAL_WITH_PIVOT 42601
SELECT * FROM VALUES (DATE '2020-01-02', 1) AS t(d, n) PIVOT (sum(n) FOR d IN (DATE '2020-01-02', '2020-1-3'));
--> struct<2020-01-02:bigint,2020-1-3:bigint>
--> 1	NULL
SELECT * FROM (SELECT month, mm FROM rain WHERE mm > 99) PIVOT (sum(mm) FOR month IN ('jan'));
--> struct<jan:bigint>
--> NULL
SELECT * FROM rain PIVOT (mm + 1 FOR month IN ('jan'));
--> error _LEGACY_ERROR_TEMP_1006 None
SELECT * FROM rain PIVOT (sum(max(mm)) FOR month IN ('jan'));
--> error NESTED_AGGREGATE_FUNCTION 42607
SELECT * FROM rain PIVOT (sum(mm) FOR month IN (city));
--> error NON_LITERAL_PIVOT_VALUES 42K08
SELECT * FROM rain PIVOT (sum(mm) FOR day IN (1));
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT * FROM rain PIVOT (sum(mm) FOR (city, month) IN ('jan'));
--> error PIVOT_VALUE_DATA_TYPE_MISMATCH 42K09
SELECT * FROM rain PIVOT (count(*) FOR mm IN ('wet'));
--> error CAST_INVALID_INPUT 22018
SELECT * FROM (SELECT map(1, 2) AS m, 1 AS n) PIVOT (sum(n) FOR m IN (map(1, 2)));
--> error INCOMPARABLE_PIVOT_COLUMN 42818
SELECT * FROM rain PIVOT (sum(mm) FOR month IN ());
--> error PARSE_SYNTAX_ERROR 42601
CREATE TEMP VIEW wide AS SELECT * FROM VALUES ('oslo', 10, 2L, 1.5, 2.5), ('lima', NULL, 1L, NULL, NULL) AS wide(city, jan, feb, jan_sun, feb_sun);
SELECT * FROM wide UNPIVOT (mm FOR month IN (jan, feb));
--> struct<city:string,jan_sun:decimal(2,1),feb_sun:decimal(2,1),month:string,mm:bigint>
--> lima	NULL	NULL	feb	1
--> oslo	1.5	2.5	feb	2
--> oslo	1.5	2.5	jan	10
SELECT city, month, mm FROM wide UNPIVOT INCLUDE NULLS (mm FOR month IN (JAN AS first, wide.feb second));
--> struct<city:string,month:string,mm:bigint>
--> lima	first	NULL
--> lima	second	1
--> oslo	first	10
--> oslo	second	2
SELECT u.* FROM wide UNPIVOT EXCLUDE NULLS ((mm, sun) FOR month IN ((jan, jan_sun), (feb, feb_sun) AS f)) AS u;
--> struct<city:string,month:string,mm:bigint,sun:decimal(2,1)>
--> lima	f	1	NULL
--> oslo	f	2	2.5
--> oslo	jan_jan_sun	10	1.5
SELECT month, sum(x) FROM wide UNPIVOT (x FOR month IN (jan, FEB, jan_sun)) GROUP BY month;
--> struct<month:string,sum(x):decimal(31,1)>
--> FEB	3.0
--> jan	10.0
--> jan_sun	1.5
SELECT * FROM rain PIVOT (sum(mm) FOR month IN ('jan', 'feb')) UNPIVOT (mm FOR month IN (jan, feb));
--> struct<city:string,month:string,mm:bigint>
--> lima	feb	1
--> oslo	jan	10
SELECT * FROM wide UNPIVOT (x FOR month IN (jan, city));
--> error UNPIVOT_VALUE_DATA_TYPE_MISMATCH 42K09
SELECT * FROM wide UNPIVOT ((x, y) FOR month IN ((jan, feb), (jan_sun)));
--> error None None
SELECT * FROM wide UNPIVOT (x FOR month IN (jan, dec));
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SELECT * FROM wide UNPIVOT (x FOR month IN (jan, feb)) WHERE jan > 0;
--> error MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT XX000
SELECT * FROM (SELECT named_struct('a', 1) AS s) UNPIVOT (x FOR name IN (s.a));
--> error UNPIVOT_REQUIRES_ATTRIBUTES 42K0A
