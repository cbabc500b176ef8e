CREATE TABLE base (a INT, b STRING);
INSERT INTO base VALUES (1, '2');
CREATE VIEW lenient (x COMMENT 'first', y) AS SELECT * FROM base;
CREATE VIEW bound WITH SCHEMA BINDING AS SELECT a FROM base;
CREATE VIEW typed WITH SCHEMA TYPE EVOLUTION AS SELECT a FROM base;
CREATE VIEW following WITH SCHEMA EVOLUTION AS SELECT * FROM base;
SHOW CREATE TABLE lenient;
--> struct<createtab_stmt:string>
--> CREATE VIEW default.lenient (\n  x COMMENT 'first',\n  y)\nWITH SCHEMA COMPENSATION\nAS SELECT * FROM base\n
DROP TABLE base;
SELECT * FROM lenient;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
CREATE TABLE base (a BIGINT, b INT, c DATE);
INSERT INTO base VALUES (3, 4, NULL);
SELECT * FROM lenient;
--> struct<x:int,y:string>
--> 3	4
SELECT * FROM bound;
--> error CANNOT_UP_CAST_DATATYPE 42846
SELECT * FROM typed;
--> struct<a:bigint>
--> 3
SELECT * FROM following;
--> struct<a:bigint,b:int,c:date>
--> 3	4	NULL
-- A stored view does not see a temporary one.
CREATE TEMP VIEW base AS SELECT 0 AS a;
SELECT * FROM typed;
--> struct<a:bigint>
--> 3
CREATE VIEW leaky AS SELECT * FROM base;
--> error INVALID_TEMP_OBJ_REFERENCE 42K0F
DROP VIEW base;
CREATE VIEW nameless AS SELECT a + 1 FROM base;
--> error CREATE_PERMANENT_VIEW_WITHOUT_ALIAS 0A000
ALTER VIEW typed AS SELECT * FROM typed;
--> error RECURSIVE_VIEW 42K0H
SET spark.sql.ansi.enabled = false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	false
ALTER VIEW typed AS SELECT a / 0 AS ratio FROM base;
RESET spark.sql.ansi.enabled;
SELECT * FROM typed;
--> struct<ratio:double>
--> NULL
INSERT INTO typed VALUES (1);
--> error EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE 42809
ALTER VIEW typed RENAME TO ratios;
SHOW VIEWS LIKE 'ratios|typed';
--> struct<namespace:string,viewName:string,isTemporary:boolean>
--> default	ratios	false
CACHE TABLE kept AS SELECT a FROM base;
INSERT INTO base VALUES (5, 6, NULL);
SELECT * FROM kept;
--> struct<a:bigint>
--> 3
--> 5
UNCACHE TABLE kept;
UNCACHE TABLE absent;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
UNCACHE TABLE IF EXISTS absent;
CLEAR CACHE;
DROP VIEW ratios;
DROP VIEW lenient;
DROP VIEW bound;
DROP VIEW following;
DROP TABLE base;
