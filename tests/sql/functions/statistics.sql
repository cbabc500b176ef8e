CREATE TEMP VIEW numbers AS SELECT id, id % 3 AS g, IF(id % 7 = 0, NULL, id * id % 23) AS n FROM range(0, 60, 1, 1);
SELECT g, approx_count_distinct(n) AS n, approx_count_distinct(CAST(id AS STRING), 0.3) AS rough FROM numbers GROUP BY g;
--> struct<g:bigint,n:bigint,rough:bigint>
--> 0	11	19
--> 1	11	19
--> 2	12	22
SELECT approx_count_distinct(n) AS n FROM numbers WHERE id < 0;
--> struct<n:bigint>
--> 0
SELECT approx_count_distinct(id % 450) AS a, approx_count_distinct(id % 900) AS b, approx_count_distinct(id % 1400) AS c, approx_count_distinct(id % 2000) AS d, approx_count_distinct(id) AS e, approx_count_distinct(id / 7, 0.01) AS f, approx_count_distinct(CAST(id AS DECIMAL(25, 2)), 0.03) AS g FROM range(6000);
--> struct<a:bigint,b:bigint,c:bigint,d:bigint,e:bigint,f:bigint,g:bigint>
--> 437	919	1327	1947	5396	6045	6090
SELECT g, percentile_approx(n, 0.5) AS half, approx_percentile(n, array(0, 0.25, 0.9, 1), 1000) AS several FROM numbers GROUP BY g;
--> struct<g:bigint,half:bigint,several:array<bigint>>
--> 0	6	[1, 3, 18, 18]
--> 1	8	[0, 4, 16, 18]
--> 2	8	[0, 3, 18, 18]
SELECT percentile_approx(date_add(DATE '2024-01-01', CAST(n AS INT)), 0.3) AS day, percentile_approx(CAST(n AS DECIMAL(6, 2)), 0.75) AS amount FROM numbers;
--> struct<day:date,amount:decimal(6,2)>
--> 2024-01-05	13.00
SELECT percentile_approx(n, 0.5) AS half, median(n) AS middle, mode(n) AS usual FROM numbers WHERE id < 0;
--> struct<half:bigint,middle:double,usual:bigint>
--> NULL	NULL	NULL
SELECT percentile_approx(n, 1.5) FROM numbers;
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE 42K09
SELECT percentile_approx(n, 0.5, 0) FROM numbers;
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE 42K09
SELECT percentile(n, id / 100) FROM numbers;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT g, percentile(n, array(0.1, 0.55)) AS several, median(n) AS middle, mode(n, true) AS usual FROM numbers GROUP BY g;
--> struct<g:bigint,several:array<double>,middle:double,usual:bigint>
--> 0	[1.6, 7.600000000000001]	6.0	1
--> 1	[1.0, 8.8]	8.0	1
--> 2	[1.6, 8.8]	8.0	2
SELECT mode(word) AS usual FROM VALUES ('b'), ('a'), (NULL), (NULL), (NULL), ('b') AS t(word);
--> struct<usual:string>
--> b
SELECT g, regr_count(n, id) AS pairs, round(regr_slope(n, id), 9) AS slope, round(regr_intercept(n, id), 9) AS intercept, round(regr_sxx(n, id), 6) AS xx, round(regr_syy(n, id), 6) AS yy, round(regr_sxy(n, id), 6) AS xy FROM numbers GROUP BY g;
--> struct<g:bigint,pairs:bigint,slope:double,intercept:double,xx:double,yy:double,xy:double>
--> 0	17	-0.085240357	10.189227116	4904.470588	547.882353	-418.058824
--> 1	17	0.034220006	7.569686894	5095.058824	516.117647	174.352941
--> 2	17	-0.011012907	8.444795174	5031.529412	577.764706	-55.411765
SELECT regr_slope(id, 1) AS slope, regr_intercept(id, 1) AS intercept, regr_sxx(id, NULL) AS xx FROM numbers;
--> struct<slope:double,intercept:double,xx:double>
--> NULL	NULL	NULL
SELECT avg(t) AS mean, sum(t) AS total FROM VALUES (TIMESTAMP '2020-01-01 00:00:00'), (TIMESTAMP '2020-01-01 00:00:03') AS v(t);
--> struct<mean:double,total:double>
--> 1577836801.5	3155673603.0
SELECT CAST(try_avg(i) AS STRING) AS mean FROM VALUES (INTERVAL '2147483647' MONTH), (INTERVAL '1' MONTH) AS v(i);
--> struct<mean:string>
--> NULL
SELECT CAST(avg(i) AS STRING) AS mean FROM VALUES (INTERVAL '2147483647' MONTH), (INTERVAL '1' MONTH) AS v(i);
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION 22015
