CREATE TEMP VIEW l AS SELECT * FROM VALUES (1, 10), (2, 20), (2, 21), (3, NULL), (NULL, 40) AS l(k, a);
CREATE TEMP VIEW r AS SELECT * FROM VALUES (2, 20), (2, 20), (3, 30), (4, NULL), (NULL, 40) AS r(k, b);
SELECT * FROM r UNION SELECT * FROM l;
--> struct<k:int,b:int>
--> 1	10
--> 2	20
--> 2	21
--> 3	30
--> 3	NULL
--> 4	NULL
--> NULL	40
SELECT * FROM r UNION ALL SELECT * FROM l;
--> struct<k:int,b:int>
--> 1	10
--> 2	20
--> 2	20
--> 2	20
--> 2	21
--> 3	30
--> 3	NULL
--> 4	NULL
--> NULL	40
--> NULL	40
SELECT * FROM r INTERSECT SELECT * FROM l;
--> struct<k:int,b:int>
--> 2	20
--> NULL	40
SELECT * FROM r INTERSECT ALL SELECT * FROM l;
--> struct<k:int,b:int>
--> 2	20
--> NULL	40
SELECT * FROM r EXCEPT SELECT * FROM l;
--> struct<k:int,b:int>
--> 3	30
--> 4	NULL
SELECT * FROM r EXCEPT ALL SELECT * FROM l;
--> struct<k:int,b:int>
--> 2	20
--> 3	30
--> 4	NULL
SELECT k FROM l INTERSECT ALL SELECT k FROM r;
--> struct<k:int>
--> 2
--> 2
--> 3
--> NULL
SELECT k FROM l UNION SELECT 1.5 UNION ALL SELECT NULL ORDER BY k DESC LIMIT 3;
--> struct<k:decimal(11,1)>
--> 3.0
--> 2.0
--> 1.5
SELECT 1 AS a, 1 AS a UNION ALL SELECT k, k FROM l;
--> struct<a:int,a:int>
--> 1	1
--> 1	1
--> 2	2
--> 2	2
--> 3	3
--> NULL	NULL
SELECT DISTINCT k, k + 1 FROM r;
--> struct<k:int,(k + 1):int>
--> 2	3
--> 3	4
--> 4	5
--> NULL	NULL
SELECT 1 UNION SELECT 1, 2;
--> error NUM_COLUMNS_MISMATCH 42826
SELECT 1 UNION SELECT array(1);
--> error INCOMPATIBLE_COLUMN_TYPE 42825
SELECT map(1, 2) UNION SELECT map(1, 2);
--> error UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE 0A000
