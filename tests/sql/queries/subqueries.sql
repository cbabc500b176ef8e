CREATE TEMP VIEW l AS SELECT * FROM VALUES (1, 10), (2, 20), (2, 21), (3, NULL), (NULL, 40) AS l(k, a);
CREATE TEMP VIEW r AS SELECT * FROM VALUES (2, 20), (2, 20), (3, 30), (4, NULL), (NULL, 40) AS r(k, b);
SELECT (SELECT max(b) FROM r), (SELECT b FROM r WHERE false) AS n;
--> struct<scalarsubquery():int,n:int>
--> 40	NULL
SELECT (SELECT b FROM r);
--> error SCALAR_SUBQUERY_TOO_MANY_ROWS 21000
SELECT (SELECT k, b FROM r);
--> error INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN 42823
SELECT * FROM l WHERE k IN (SELECT k FROM r);
--> struct<k:int,a:int>
--> 2	20
--> 2	21
--> 3	NULL
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r);
--> struct<k:int,a:int>
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r WHERE k IS NOT NULL);
--> struct<k:int,a:int>
--> 1	10
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r WHERE b > 99);
--> struct<k:int,a:int>
--> 1	10
--> 2	20
--> 2	21
--> 3	NULL
--> NULL	40
SELECT * FROM l WHERE a NOT IN (SELECT b FROM r WHERE r.k > l.k);
--> struct<k:int,a:int>
--> NULL	40
SELECT * FROM l WHERE (k, a) NOT IN (SELECT k, b FROM r WHERE k > 0);
--> struct<k:int,a:int>
--> 1	10
--> 2	21
SELECT * FROM l WHERE (k, a) IN (SELECT k * 1.0, b FROM r) OR a = 10;
--> struct<k:int,a:int>
--> 1	10
--> 2	20
SELECT k, k IN (SELECT k FROM r WHERE k > 2) AS i FROM l WHERE k IS NOT NULL;
--> struct<k:int,i:boolean>
--> 1	false
--> 2	false
--> 2	false
--> 3	true
SELECT * FROM l WHERE k IN (SELECT k, b FROM r);
--> error DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH 42K09
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE r.k = l.k AND b <> a);
--> struct<k:int,a:int>
--> 2	21
SELECT * FROM l WHERE NOT EXISTS (SELECT 1 FROM r WHERE r.k = l.k) OR a = 21;
--> struct<k:int,a:int>
--> 1	10
--> 2	21
--> NULL	40
SELECT k, EXISTS (SELECT 1 FROM r WHERE b > a) AS e FROM l;
--> struct<k:int,e:boolean>
--> 1	true
--> 2	true
--> 2	true
--> 3	false
--> NULL	false
-- A group without rows counts 0, not NULL.
SELECT k, (SELECT count(*) FROM r WHERE r.k = l.k) AS c, (SELECT coalesce(sum(b), -1) + 1 FROM r WHERE r.k = l.k) AS s FROM l;
--> struct<k:int,c:bigint,s:bigint>
--> 1	0	0
--> 2	2	41
--> 2	2	41
--> 3	1	31
--> NULL	0	0
SELECT * FROM l WHERE (SELECT count(*) FROM r WHERE r.k = l.k) = 0;
--> struct<k:int,a:int>
--> 1	10
--> NULL	40
SELECT k, (SELECT count(*) FROM r WHERE r.k = l.k GROUP BY r.k) AS g, (SELECT count(*) FROM r WHERE r.k = l.k HAVING count(*) < 2) AS h FROM l;
--> struct<k:int,g:bigint,h:bigint>
--> 1	NULL	0
--> 2	2	NULL
--> 2	2	NULL
--> 3	1	1
--> NULL	NULL	0
SELECT k, (SELECT sum(b) FROM r WHERE r.k < l.k) AS s, (SELECT a + 1) AS n FROM l;
--> struct<k:int,s:bigint,n:int>
--> 1	NULL	11
--> 2	NULL	21
--> 2	NULL	22
--> 3	40	NULL
--> NULL	NULL	41
SELECT k, (SELECT b FROM r WHERE r.k >= l.k ORDER BY b DESC LIMIT 1) AS top FROM l;
--> struct<k:int,top:int>
--> 1	30
--> 2	30
--> 2	30
--> 3	30
--> NULL	NULL
SELECT k, (SELECT b FROM r WHERE r.k = l.k) FROM l;
--> error SCALAR_SUBQUERY_TOO_MANY_ROWS 21000
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE r.k = l.k UNION ALL SELECT 1 FROM r WHERE b = a);
--> struct<k:int,a:int>
--> 2	20
--> 2	21
--> 3	NULL
--> NULL	40
SELECT k, sum(a) FROM l GROUP BY k HAVING sum(a) > (SELECT min(b) FROM r WHERE r.k = l.k);
--> struct<k:int,sum(a):bigint>
--> 2	41
SELECT k FROM l GROUP BY k HAVING EXISTS (SELECT 1 FROM r WHERE b < sum(a));
--> struct<k:int>
--> 2
--> NULL
SELECT * FROM l WHERE k IN (SELECT k FROM r WHERE b IN (SELECT a FROM l AS m WHERE m.k = r.k));
--> struct<k:int,a:int>
--> 2	20
--> 2	21
SELECT * FROM l LEFT JOIN r ON l.k = r.k AND b > (SELECT min(b) FROM r);
--> struct<k:int,a:int,k:int,b:int>
--> 1	10	NULL	NULL
--> 2	20	NULL	NULL
--> 2	21	NULL	NULL
--> 3	NULL	3	30
--> NULL	40	NULL	NULL
