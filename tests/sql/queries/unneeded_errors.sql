-- Work that is moved or done early raises only where Spark does.
CREATE TEMP VIEW cells AS SELECT id % 4 AS kind, IF(id % 4 = 0, 'text', CAST(id % 7 AS STRING)) AS cell FROM range(4000);
CREATE TEMP VIEW kinds AS SELECT IF(id < 3, id + 1, id + 10) AS kind FROM range(3000);
SELECT count(*) FROM cells c JOIN kinds k ON c.kind = k.kind JOIN range(2) r ON CAST(c.cell AS BIGINT) = r.id;
--> struct<count(1):bigint>
--> 858
SELECT count(*) FROM cells c LEFT SEMI JOIN kinds k ON c.kind = k.kind JOIN range(2) r ON CAST(c.cell AS BIGINT) = r.id;
--> struct<count(1):bigint>
--> 858
SELECT count(*) FROM cells c JOIN range(2) r ON CAST(c.cell AS BIGINT) = r.id;
--> error CAST_INVALID_INPUT 22018
SELECT count(*) FROM cells WHERE kind <> 0 AND CAST(cell AS INT) > 3;
--> struct<count(1):bigint>
--> 1284
SELECT count(*) FROM cells WHERE kind = 0 OR CAST(cell AS INT) > 3;
--> struct<count(1):bigint>
--> 2284
SELECT sum(CASE WHEN cell <> 'text' THEN CAST(cell AS INT) END) AS total FROM cells;
--> struct<total:bigint>
--> 8994
SELECT sum(CAST(cell AS INT)) FILTER (WHERE kind > 0) AS total FROM cells;
--> struct<total:bigint>
--> 8994
SELECT sum(coalesce(nullif(kind, 1), CAST(cell AS INT))) AS total FROM cells;
--> struct<total:bigint>
--> 7999
SELECT sum(nullif(kind, 0) + CAST(cell AS INT)) AS total FROM cells;
--> struct<total:bigint>
--> 14994
SELECT IF(id < 5, id, 1 DIV 0) AS x FROM range(2);
--> struct<x:bigint>
--> 0
--> 1
SELECT 6 DIV (3 - id) AS x FROM range(0, 9, 1, 1) LIMIT 2;
--> struct<x:bigint>
--> 2
--> 3
SELECT a FROM (SELECT id AS a, 1 DIV (id - id) AS b FROM range(2));
--> struct<a:bigint>
--> 0
--> 1
