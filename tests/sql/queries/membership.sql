CREATE TEMP VIEW a AS VALUES (1, 'x'), (2, 'y'), (NULL, 'z'), (2, 'x') AS t(k, s);
CREATE TEMP VIEW b AS VALUES (1), (3), (NULL) AS t(k);
-- As a value, IN of a subquery is never null.
SELECT k, k IN (TABLE b) AS found, k NOT IN (TABLE b) AS missing, NOT (k IN (TABLE b) AND s = 'y') AS mixed, NOT coalesce(k IN (TABLE b), true) AS wrapped FROM a;
SELECT k FROM a WHERE (k IN (TABLE b)) IS NULL;
SELECT k FROM a WHERE k NOT IN (TABLE b) OR s = 'z';
SELECT a.k, c.k FROM a LEFT JOIN b c ON a.k = c.k AND c.k NOT IN (SELECT k + 5 FROM b);
SELECT s LIKE ANY ('x%', 'y'), s NOT LIKE ALL ('x', 'y'), s ILIKE ALL ('X'), s LIKE ANY ('x', NULL) FROM a;
SELECT s LIKE 'x' ESCAPE '##' FROM a;
SELECT first_value(k) IGNORE NULLS FROM a WHERE k = 1;
SELECT count(*) FROM a TABLESAMPLE BERNOULLI (100 PERCENT);
