CREATE TEMPORARY VIEW v AS SELECT 1 AS a, array('x') AS b;
CREATE TEMPORARY VIEW v AS SELECT 2 AS a;
--> error TEMP_TABLE_OR_VIEW_ALREADY_EXISTS 42P07
DESCRIBE v;
--> struct<col_name:string,data_type:string,comment:string>
--> a	int	NULL
--> b	array<string>	NULL
DESCRIBE QUERY SELECT 1.5 AS d;
--> struct<col_name:string,data_type:string,comment:string>
--> d	decimal(2,1)	NULL
CREATE OR REPLACE TEMP VIEW v (c) AS SELECT 2;
SELECT * FROM v;
--> struct<c:int>
--> 2
CREATE TEMP VIEW w (c, d) AS SELECT 2;
--> error CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS 21S01
SHOW VIEWS;
--> struct<namespace:string,viewName:string,isTemporary:boolean>
--> ''	v	true
SHOW TABLES;
--> struct<namespace:string,tableName:string,isTemporary:boolean>
--> ''	v	true
CREATE GLOBAL TEMP VIEW shared_view AS SELECT 3 AS a;
SELECT * FROM global_temp.shared_view;
--> struct<a:int>
--> 3
DROP VIEW global_temp.shared_view;
DROP VIEW v;
DROP VIEW v;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
DROP VIEW IF EXISTS v;
SET spark.sql.ansi.enabled=false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	false
SELECT CAST('x' AS INT) AS i;
--> struct<i:int>
--> NULL
RESET spark.sql.ansi.enabled;
SET spark.sql.ansi.enabled;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	true
SET my.key = two words;
--> struct<key:string,value:string>
--> my.key	two words
SET my.other;
--> struct<key:string,value:string>
--> my.other	<undefined>
SET spark.sql.ansi.enabled=perhaps;
--> error INVALID_CONF_VALUE.TYPE_MISMATCH 22022
SET TIME ZONE 'Asia/Tokyo';
--> struct<key:string,value:string>
--> spark.sql.session.timeZone	Asia/Tokyo
SELECT CAST(CAST(0 AS TIMESTAMP) AS STRING) AS t;
--> struct<t:string>
--> 1970-01-01 09:00:00
SET TIME ZONE INTERVAL '-1:30' HOUR TO MINUTE;
--> struct<key:string,value:string>
--> spark.sql.session.timeZone	-01:30
SET TIME ZONE 'Nowhere/Land';
--> error INVALID_CONF_VALUE.TIME_ZONE 22022
-- A view follows the views that it reads, but keeps its columns and its settings.
CREATE TEMP VIEW base AS SELECT '1' AS a;
CREATE TEMP VIEW above AS SELECT *, CAST(a AS INT) AS i FROM base;
CREATE OR REPLACE TEMP VIEW base AS SELECT 0 AS extra, '2' AS a;
SELECT * FROM above;
--> struct<a:string,i:int>
--> 2	2
WITH base AS (SELECT '9' AS a) SELECT * FROM above;
--> struct<a:string,i:int>
--> 2	2
CREATE OR REPLACE TEMP VIEW base AS SELECT * FROM above;
--> error RECURSIVE_VIEW 42K0H
CREATE OR REPLACE TEMP VIEW base AS SELECT 'x' AS a;
SET spark.sql.ansi.enabled=false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	false
SELECT * FROM above;
--> error CAST_INVALID_INPUT 22018
DROP VIEW base;
SELECT * FROM above;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
SET my.number=41;
--> struct<key:string,value:string>
--> my.number	41
SELECT ${my.number} + 1 AS a, '${hivevar:my.number}|${my.unset}|${not closed}|${}' AS b;
--> struct<a:int,b:string>
--> 42	41||${not closed}|${}
SET spark.sql.variable.substitute=false;
--> struct<key:string,value:string>
--> spark.sql.variable.substitute	false
SELECT '${my.number}' AS b;
--> struct<b:string>
--> ${my.number}
