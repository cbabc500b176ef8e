CREATE DATABASE shop COMMENT 'goods';
CREATE DATABASE shop;
--> error SCHEMA_ALREADY_EXISTS 42P06
CREATE TABLE shop.items (id INT COMMENT 'key', name STRING DEFAULT 'unnamed', price DECIMAL(5, 2)) USING parquet;
CREATE TABLE shop.items (id INT);
--> error TABLE_OR_VIEW_ALREADY_EXISTS 42P07
CREATE TABLE IF NOT EXISTS shop.items (id INT);
CREATE TABLE nowhere.items (id INT);
--> error SCHEMA_NOT_FOUND 42704
SELECT * FROM shop.items;
--> struct<id:int,name:string,price:decimal(5,2)>
INSERT INTO shop.items VALUES (1, 'pen', 1.5), (2, DEFAULT, 2.255);
INSERT INTO shop.items (price, id) VALUES (3, 3);
INSERT INTO shop.items BY NAME SELECT 'ink' AS name, 4L AS ID;
WITH more AS (SELECT 5 AS id) INSERT INTO shop.items (id) SELECT id FROM more;
SELECT spark_catalog.shop.items.id, shop.items.name, items.price FROM shop.items;
--> struct<id:int,name:string,price:decimal(5,2)>
--> 1	pen	1.50
--> 2	unnamed	2.26
--> 3	unnamed	3.00
--> 4	ink	NULL
--> 5	unnamed	NULL
INSERT INTO shop.items VALUES (1);
--> error INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS 21S01
INSERT INTO shop.items VALUES ('1', 'a', 1);
--> error INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST KD000
INSERT INTO shop.items VALUES (3000000000, 'a', 1);
--> error CAST_OVERFLOW_IN_TABLE_INSERT 22003
INSERT INTO shop.items VALUES (1, 'a', 1000);
--> error CAST_OVERFLOW_IN_TABLE_INSERT 22003
INSERT INTO shop.items VALUES (1, DEFAULT || 'x', 1);
--> error DEFAULT_PLACEMENT_INVALID 42608
INSERT INTO shop.items (id, colour) VALUES (1, 'red');
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
INSERT INTO shop.items BY NAME SELECT 1 AS colour;
--> error INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS KD000
SET spark.sql.storeAssignmentPolicy = STRICT;
--> struct<key:string,value:string>
--> spark.sql.storeAssignmentPolicy	STRICT
INSERT INTO shop.items (id) VALUES (6L);
--> error INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST KD000
SET spark.sql.storeAssignmentPolicy = LEGACY;
--> struct<key:string,value:string>
--> spark.sql.storeAssignmentPolicy	LEGACY
INSERT INTO shop.items (id) VALUES ('six');
RESET spark.sql.storeAssignmentPolicy;
USE shop;
SELECT current_database(), count(*), count(id) FROM items;
--> struct<current_schema():string,count(1):bigint,count(id):bigint>
--> shop	6	5
-- Older files get the default of the moment when the column was added.
ALTER TABLE items ADD COLUMNS (stock INT DEFAULT 7, added DATE DEFAULT DATE '2020-01-02', note STRING);
ALTER TABLE items ALTER COLUMN stock SET DEFAULT 8;
INSERT INTO items (id) VALUES (8);
INSERT INTO items (id, stock) VALUES (9, NULL);
SELECT id, stock, added, note FROM items;
--> struct<id:int,stock:int,added:date,note:string>
--> 1	7	2020-01-02	NULL
--> 2	7	2020-01-02	NULL
--> 3	7	2020-01-02	NULL
--> 4	7	2020-01-02	NULL
--> 5	7	2020-01-02	NULL
--> 8	8	2020-01-02	NULL
--> 9	NULL	2020-01-02	NULL
--> NULL	7	2020-01-02	NULL
SELECT count(*) FROM items WHERE stock = 7;
--> struct<count(1):bigint>
--> 6
ALTER TABLE items ALTER COLUMN id TYPE BIGINT;
--> error NOT_SUPPORTED_CHANGE_COLUMN 0A000
ALTER TABLE items DROP COLUMN note;
--> error UNSUPPORTED_FEATURE.TABLE_OPERATION 0A000
ALTER TABLE items SET TBLPROPERTIES (tier = 'gold', 'api.token' = 'hush');
ALTER TABLE items RENAME TO goods;
SHOW TBLPROPERTIES goods;
--> struct<key:string,value:string>
--> api.token	*********(redacted)
--> tier	gold
SHOW COLUMNS IN goods;
--> struct<col_name:string>
--> added
--> id
--> name
--> note
--> price
--> stock
DESCRIBE goods;
--> struct<col_name:string,data_type:string,comment:string>
--> # Column Default Values	''	''
--> ''	''	''
--> added	date	DATE '2020-01-02'
--> added	date	NULL
--> id	int	key
--> name	string	'unnamed'
--> name	string	NULL
--> note	string	NULL
--> price	decimal(5,2)	NULL
--> stock	int	8
--> stock	int	NULL
SHOW CREATE TABLE goods;
--> struct<createtab_stmt:string>
--> CREATE TABLE spark_catalog.shop.goods (\n  id INT COMMENT 'key',\n  name STRING COLLATE UTF8_BINARY DEFAULT 'unnamed',\n  price DECIMAL(5,2),\n  stock INT DEFAULT 8,\n  added DATE DEFAULT DATE '2020-01-02',\n  note STRING COLLATE UTF8_BINARY)\nUSING parquet\nTBLPROPERTIES (\n  'api.token' = '*********(redacted)',\n  'tier' = 'gold')\n
ANALYZE TABLE goods COMPUTE STATISTICS FOR COLUMNS id, name;
DESCRIBE EXTENDED goods id;
--> struct<info_name:string,info_value:string>
--> avg_col_len	4
--> col_name	id
--> comment	key
--> data_type	int
--> distinct_count	7
--> histogram	'NULL'
--> max	9
--> max_col_len	4
--> min	1
--> num_nulls	1
DESCRIBE EXTENDED goods name;
--> struct<info_name:string,info_value:string>
--> avg_col_len	6
--> col_name	name
--> comment	'NULL'
--> data_type	string
--> default	'unnamed'
--> distinct_count	3
--> histogram	'NULL'
--> max	'NULL'
--> max_col_len	7
--> min	'NULL'
--> num_nulls	0
CREATE TABLE cheap AS SELECT id FROM goods WHERE price < 3;
CREATE TABLE twin LIKE cheap;
FROM goods INSERT INTO twin SELECT id WHERE id > 7 INSERT OVERWRITE cheap SELECT -id WHERE id = 1;
SELECT * FROM cheap UNION ALL SELECT * FROM twin;
--> struct<id:int>
--> -1
--> 8
--> 9
TRUNCATE TABLE twin;
SELECT count(*) FROM twin;
--> struct<count(1):bigint>
--> 0
SHOW TABLES LIKE 'c*|tw*';
--> struct<namespace:string,tableName:string,isTemporary:boolean>
--> shop	cheap	false
--> shop	twin	false
CREATE TABLE nested (s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<a: INT, b: INT>>);
INSERT INTO nested BY NAME SELECT named_struct('b', 'x', 'a', 1) AS s, array(named_struct('b', 2, 'a', 1)) AS l;
INSERT INTO nested SELECT named_struct('p', 2, 'q', 'y'), array(named_struct('b', 2, 'a', 1));
SELECT * FROM nested;
--> struct<s:struct<a:int,b:string>,l:array<struct<a:int,b:int>>>
--> {1, x}	[{1, 2}]
--> {2, y}	[{2, 1}]
CREATE TABLE codes (fixed CHAR(4), loose VARCHAR(3), many ARRAY<CHAR(2)>);
INSERT INTO codes VALUES ('ab', 'abc  ', array('a'));
INSERT INTO codes VALUES ('abcde', 'a', NULL);
--> error EXCEED_LIMIT_LENGTH 54006
SELECT length(fixed), length(loose), length(many[0]), fixed = 'ab', fixed IN ('ab    ', 'c'), loose = 'abc ' FROM codes;
--> struct<length(fixed):int,length(loose):int,length(many[0]):int,(fixed = ab):boolean,(fixed IN (ab    , c)):boolean,(loose = abc ):boolean>
--> 4	3	2	true	true	false
DESCRIBE codes;
--> struct<col_name:string,data_type:string,comment:string>
--> fixed	char(4)	NULL
--> loose	varchar(3)	NULL
--> many	array<char(2)>	NULL
CREATE TABLE bad (a INT DEFAULT 'text');
--> error INVALID_DEFAULT_VALUE.DATA_TYPE 42623
CREATE TABLE bad (a INT, A INT);
--> error COLUMN_ALREADY_EXISTS 42711
CREATE TABLE `b-a-d` (a INT);
--> error INVALID_SCHEMA_OR_RELATION_NAME 42602
DELETE FROM twin;
--> error UNSUPPORTED_FEATURE.TABLE_OPERATION 0A000
DROP VIEW codes;
--> error WRONG_COMMAND_FOR_OBJECT_TYPE 42809
USE default;
DROP DATABASE shop;
--> error SCHEMA_NOT_EMPTY 2BP01
DROP DATABASE shop CASCADE;
SELECT * FROM shop.goods;
--> error TABLE_OR_VIEW_NOT_FOUND 42P01
