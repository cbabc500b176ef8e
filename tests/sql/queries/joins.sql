CREATE TEMP VIEW l AS SELECT * FROM VALUES (1, 10), (2, 20), (2, 21), (3, NULL), (NULL, 40) AS l(k, a);
CREATE TEMP VIEW r AS SELECT * FROM VALUES (2, 20), (2, 20), (3, 30), (4, NULL), (NULL, 40) AS r(k, b);
SELECT * FROM l INNER JOIN r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	3	30
SELECT * FROM l INNER JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int,k:int,b:int>
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> NULL	40	NULL	40
SELECT * FROM l INNER JOIN r ON a > b;
--> struct<k:int,a:int,k:int,b:int>
--> 2	21	2	20
--> 2	21	2	20
--> NULL	40	2	20
--> NULL	40	2	20
--> NULL	40	3	30
SELECT * FROM l INNER JOIN r USING (k);
--> struct<k:int,a:int,b:int>
--> 2	20	20
--> 2	20	20
--> 2	21	20
--> 2	21	20
--> 3	NULL	30
SELECT * FROM l INNER JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
SELECT * FROM l LEFT JOIN r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	3	30
--> NULL	40	NULL	NULL
SELECT * FROM l LEFT JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	NULL	NULL
--> NULL	40	NULL	40
SELECT * FROM l LEFT JOIN r ON a > b;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	NULL	NULL
--> NULL	40	2	20
--> NULL	40	2	20
--> NULL	40	3	30
SELECT * FROM l LEFT JOIN r USING (k);
--> struct<k:int,a:int,b:int>
--> 1	10	NULL
--> 2	20	20
--> 2	20	20
--> 2	21	20
--> 2	21	20
--> 3	NULL	30
--> NULL	40	NULL
SELECT * FROM l LEFT JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 2	21	NULL	NULL
--> 3	NULL	NULL	NULL
--> NULL	40	NULL	NULL
SELECT * FROM l RIGHT JOIN r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	3	30
--> NULL	NULL	4	NULL
--> NULL	NULL	NULL	40
SELECT * FROM l RIGHT JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int,k:int,b:int>
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> NULL	40	NULL	40
--> NULL	NULL	3	30
--> NULL	NULL	4	NULL
SELECT * FROM l RIGHT JOIN r ON a > b;
--> struct<k:int,a:int,k:int,b:int>
--> 2	21	2	20
--> 2	21	2	20
--> NULL	40	2	20
--> NULL	40	2	20
--> NULL	40	3	30
--> NULL	NULL	4	NULL
--> NULL	NULL	NULL	40
SELECT * FROM l RIGHT JOIN r USING (k);
--> struct<k:int,a:int,b:int>
--> 2	20	20
--> 2	20	20
--> 2	21	20
--> 2	21	20
--> 3	NULL	30
--> 4	NULL	NULL
--> NULL	NULL	40
SELECT * FROM l RIGHT JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
SELECT * FROM l FULL JOIN r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	3	30
--> NULL	40	NULL	NULL
--> NULL	NULL	4	NULL
--> NULL	NULL	NULL	40
SELECT * FROM l FULL JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	2	20
--> 2	20	2	20
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	NULL	NULL
--> NULL	40	NULL	40
--> NULL	NULL	3	30
--> NULL	NULL	4	NULL
SELECT * FROM l FULL JOIN r ON a > b;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 2	21	2	20
--> 2	21	2	20
--> 3	NULL	NULL	NULL
--> NULL	40	2	20
--> NULL	40	2	20
--> NULL	40	3	30
--> NULL	NULL	4	NULL
--> NULL	NULL	NULL	40
SELECT * FROM l FULL JOIN r USING (k);
--> struct<k:int,a:int,b:int>
--> 1	10	NULL
--> 2	20	20
--> 2	20	20
--> 2	21	20
--> 2	21	20
--> 3	NULL	30
--> 4	NULL	NULL
--> NULL	40	NULL
--> NULL	NULL	40
SELECT * FROM l FULL JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 2	21	NULL	NULL
--> 3	NULL	NULL	NULL
--> NULL	40	NULL	NULL
SELECT * FROM l LEFT SEMI JOIN r ON l.k = r.k;
--> struct<k:int,a:int>
--> 2	20
--> 2	21
--> 3	NULL
SELECT * FROM l LEFT SEMI JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int>
--> 2	20
--> 2	21
--> NULL	40
SELECT * FROM l LEFT SEMI JOIN r ON a > b;
--> struct<k:int,a:int>
--> 2	21
--> NULL	40
SELECT * FROM l LEFT SEMI JOIN r USING (k);
--> struct<k:int,a:int>
--> 2	20
--> 2	21
--> 3	NULL
SELECT * FROM l LEFT SEMI JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int>
SELECT * FROM l LEFT ANTI JOIN r ON l.k = r.k;
--> struct<k:int,a:int>
--> 1	10
--> NULL	40
SELECT * FROM l LEFT ANTI JOIN r ON l.k <=> r.k AND a >= b;
--> struct<k:int,a:int>
--> 1	10
--> 3	NULL
SELECT * FROM l LEFT ANTI JOIN r ON a > b;
--> struct<k:int,a:int>
--> 1	10
--> 2	20
--> 3	NULL
SELECT * FROM l LEFT ANTI JOIN r USING (k);
--> struct<k:int,a:int>
--> 1	10
--> NULL	40
SELECT * FROM l LEFT ANTI JOIN (SELECT * FROM r WHERE b > 99) AS r ON l.k = r.k;
--> struct<k:int,a:int>
--> 1	10
--> 2	20
--> 2	21
--> 3	NULL
--> NULL	40
SELECT k, l.k, r.k, r.* FROM l FULL JOIN r USING (k) WHERE l.k IS NULL;
--> struct<k:int,k:int,k:int,k:int,b:int>
--> 4	NULL	4	4	NULL
--> NULL	NULL	NULL	NULL	40
--> NULL	NULL	NULL	NULL	NULL
SELECT a FROM l NATURAL LEFT JOIN r ORDER BY r.k, a;
--> struct<a:int>
--> 10
--> 40
--> 20
--> 20
--> 21
--> 21
--> NULL
SELECT count(*) FROM l CROSS JOIN r;
--> struct<count(1):bigint>
--> 25
SELECT * FROM l LEFT JOIN r ON l.k = r.k AND a = 21 WHERE b IS NULL;
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 3	NULL	NULL	NULL
--> NULL	40	NULL	NULL
SELECT * FROM l LEFT JOIN (SELECT k, 1 AS one FROM r) AS r ON l.k = r.k * 1.0;
--> struct<k:int,a:int,k:int,one:int>
--> 1	10	NULL	NULL
--> 2	20	2	1
--> 2	20	2	1
--> 2	21	2	1
--> 2	21	2	1
--> 3	NULL	3	1
--> NULL	40	NULL	NULL
SELECT * FROM l, LATERAL (SELECT b + a AS s FROM r WHERE r.k = l.k);
--> struct<k:int,a:int,s:int>
--> 2	20	40
--> 2	20	40
--> 2	21	41
--> 2	21	41
--> 3	NULL	NULL
SELECT * FROM l LEFT JOIN LATERAL (SELECT b FROM r WHERE r.k > l.k ORDER BY b DESC LIMIT 1) ON true;
--> struct<k:int,a:int,b:int>
--> 1	10	30
--> 2	20	30
--> 2	21	30
--> 3	NULL	NULL
--> NULL	40	NULL
SELECT * FROM l JOIN r USING (a);
--> error UNRESOLVED_USING_COLUMN_FOR_JOIN 42703
SELECT * FROM l JOIN r ON l.k;
--> error JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE 42K0E
