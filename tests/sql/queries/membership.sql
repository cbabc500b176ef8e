CREATE TEMP VIEW a AS VALUES (1, 'x'), (2, 'y'), (NULL, 'z'), (2, 'x') AS t(k, s);
CREATE TEMP VIEW b AS VALUES (1), (3), (NULL) AS t(k);
-- As a value, IN of a subquery is never null.
SELECT k, k IN (TABLE b) AS found, k NOT IN (TABLE b) AS missing, NOT (k IN (TABLE b) AND s = 'y') AS mixed, NOT coalesce(k IN (TABLE b), true) AS wrapped FROM a;
--> struct<k:int,found:boolean,missing:boolean,mixed:boolean,wrapped:boolean>
--> 1	true	false	true	false
--> 2	false	false	false	true
--> 2	false	false	true	true
--> NULL	false	false	true	true
SELECT k FROM a WHERE (k IN (TABLE b)) IS NULL;
--> struct<k:int>
SELECT k FROM a WHERE k NOT IN (TABLE b) OR s = 'z';
--> struct<k:int>
--> NULL
SELECT a.k, c.k FROM a LEFT JOIN b c ON a.k = c.k AND c.k NOT IN (SELECT k + 5 FROM b);
--> struct<k:int,k:int>
--> 1	NULL
--> 2	NULL
--> 2	NULL
--> NULL	NULL
SELECT s LIKE ANY ('x%', 'y'), s NOT LIKE ALL ('x', 'y'), s ILIKE ALL ('X'), s LIKE ANY ('x', NULL) FROM a;
--> struct<likeany(s):boolean,notlikeall(s):boolean,likeall(lower(s)):boolean,(s LIKE x OR s LIKE NULL):boolean>
--> false	true	false	NULL
--> true	false	false	NULL
--> true	false	true	true
--> true	false	true	true
SELECT s LIKE 'x' ESCAPE '##' FROM a;
--> error INVALID_ESC 42604
SELECT first_value(k) IGNORE NULLS FROM a WHERE k = 1;
--> struct<first(k):int>
--> 1
SELECT count(*) FROM a TABLESAMPLE BERNOULLI (100 PERCENT);
--> struct<count(1):bigint>
--> 4
SELECT a.k, c.k FROM a LEFT JOIN b c ON (a.k IN (TABLE b)) IS NULL AND c.k = 3;
--> struct<k:int,k:int>
--> 1	NULL
--> 2	NULL
--> 2	NULL
--> NULL	NULL
SELECT a.k, c.k FROM a LEFT JOIN b c ON (5 IN (TABLE b)) IS NULL AND c.k = 3;
--> struct<k:int,k:int>
--> 1	3
--> 2	3
--> 2	3
--> NULL	3
