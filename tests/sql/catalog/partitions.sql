CREATE TABLE visits (year INT, n INT, place STRING) USING parquet PARTITIONED BY (year, place);
DESCRIBE visits;
--> struct<col_name:string,data_type:string,comment:string>
--> # Partition Information	''	''
--> # col_name	data_type	comment
--> n	int	NULL
--> place	string	NULL
--> place	string	NULL
--> year	int	NULL
--> year	int	NULL
INSERT INTO visits PARTITION (year = 2020, place = 'a/b') VALUES (1);
INSERT INTO visits PARTITION (year = 2020, place) VALUES (2, 'c'), (3, NULL);
INSERT INTO visits VALUES (4, 2021, 'c'), (5, 2022, 'd');
SHOW PARTITIONS visits;
--> struct<partition:string>
--> year=2020/place=__HIVE_DEFAULT_PARTITION__
--> year=2020/place=a%2Fb
--> year=2020/place=c
--> year=2021/place=c
--> year=2022/place=d
SHOW PARTITIONS visits PARTITION (place = 'c');
--> struct<partition:string>
--> year=2020/place=c
--> year=2021/place=c
SELECT * FROM visits;
--> struct<n:int,year:int,place:string>
--> 1	2020	a/b
--> 2	2020	c
--> 3	2020	NULL
--> 4	2021	c
--> 5	2022	d
INSERT OVERWRITE visits PARTITION (year = 2020, place) VALUES (6, 'e');
SELECT * FROM visits;
--> struct<n:int,year:int,place:string>
--> 4	2021	c
--> 5	2022	d
--> 6	2020	e
INSERT OVERWRITE visits PARTITION (year = 2021, place = 'c') IF NOT EXISTS VALUES (0);
SET spark.sql.sources.partitionOverwriteMode = dynamic;
--> struct<key:string,value:string>
--> spark.sql.sources.partitionOverwriteMode	dynamic
INSERT OVERWRITE visits VALUES (7, 2022, 'd'), (8, 2023, 'd');
RESET spark.sql.sources.partitionOverwriteMode;
SELECT * FROM visits;
--> struct<n:int,year:int,place:string>
--> 4	2021	c
--> 6	2020	e
--> 7	2022	d
--> 8	2023	d
ALTER TABLE visits ADD PARTITION (year = 2024, place = 'f');
ALTER TABLE visits ADD PARTITION (year = 2024, place = 'f');
--> error PARTITIONS_ALREADY_EXIST 428FT
ALTER TABLE visits ADD PARTITION (year = 2024);
--> error _LEGACY_ERROR_TEMP_1232 None
ALTER TABLE visits PARTITION (year = 2021, place = 'c') RENAME TO PARTITION (year = 1999, place = 'z');
ALTER TABLE visits DROP PARTITION (year = 2023);
--> error PARTITIONS_NOT_FOUND 428FT
ALTER TABLE visits DROP PARTITION (year = 2023);
--> error PARTITIONS_NOT_FOUND 428FT
ALTER TABLE visits DROP IF EXISTS PARTITION (year = 2023, place = 'd'), PARTITION (year = 1, place = 'd');
TRUNCATE TABLE visits PARTITION (year = 2022);
SHOW PARTITIONS visits;
--> struct<partition:string>
--> year=1999/place=z
--> year=2020/place=e
--> year=2022/place=d
--> year=2024/place=f
SELECT * FROM visits;
--> struct<n:int,year:int,place:string>
--> 4	1999	z
--> 6	2020	e
INSERT INTO visits PARTITION (year = 'soon', place = 'a') VALUES (1);
--> error CAST_INVALID_INPUT 22018
INSERT OVERWRITE visits VALUES (9, 2030, 'g');
SHOW PARTITIONS visits;
--> struct<partition:string>
--> year=2030/place=g
SELECT * FROM visits;
--> struct<n:int,year:int,place:string>
--> 9	2030	g
DROP TABLE visits;
CREATE TABLE visits (a INT) PARTITIONED BY (a);
--> error ALL_PARTITION_COLUMNS_NOT_ALLOWED KD005
CREATE TABLE visits (a INT) PARTITIONED BY (b);
--> error COLUMN_NOT_DEFINED_IN_TABLE 42703
