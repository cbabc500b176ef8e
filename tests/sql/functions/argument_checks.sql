SELECT cast('epoch' as timestamp), cast('epoch' as date), to_date('epoch'), timestamp'epoch',
  timestamp'today UTC' = timestamp'today' AS same_day, cast('today' as date) = current_date;
--> struct<CAST(epoch AS TIMESTAMP):timestamp,CAST(epoch AS DATE):date,to_date(epoch):date,TIMESTAMP '1970-01-01 00:00:00':timestamp,same_day:boolean,(CAST(today AS DATE) = current_date()):boolean>
--> 1970-01-01 00:00:00	1970-01-01	1970-01-01	1970-01-01 00:00:00	true	true
SELECT nanvl(1f,null), nanvl(null,1), nanvl(float('nan'),2), nanvl('1',2), nanvl(1f,2f);
--> struct<nanvl(1.0, NULL):float,nanvl(NULL, 1):double,nanvl(nan, 2):double,nanvl(1, 2):double,nanvl(1.0, 2.0):float>
--> 1.0	NULL	2.0	1.0	1.0
SELECT sort_array(array(2,null,1),false), sort_array(array('b','a')), sort_array(array(1),cast(null as
  boolean));
--> struct<sort_array(array(2, NULL, 1), false):array<int>,sort_array(array(b, a), true):array<string>,sort_array(array(1), CAST(NULL AS BOOLEAN)):array<int>>
--> [2, 1, NULL]	[a, b]	NULL
SELECT sort_array(array(1),b) from values true t(b);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT element_at(null,1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT try_element_at(null,1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT map_contains_key(map(1,2),null);
--> error DATATYPE_MISMATCH.NULL_TYPE 42K09
SELECT ceil(2.5,1L);
--> error NON_FOLDABLE_ARGUMENT 42K08
SELECT to_timestamp_ntz('2020','YYYY');
--> error INVALID_DATETIME_PATTERN.WITH_SUGGESTION 22007
SELECT date_format(timestamp_ntz'2020-01-01','YYYY');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION 42K0B
SELECT date_format(now(),'e');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN 42K0B
SELECT date_format(now(),'Y');
--> error INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION 42K0B
SELECT abs(make_ym_interval(0,-2147483648));
--> error ARITHMETIC_OVERFLOW 22003
SELECT null * interval 1 day, interval 1 day / null;
--> struct<(INTERVAL '1' DAY * NULL):interval day to second,(INTERVAL '1' DAY / NULL):interval day to second>
--> NULL	NULL
SELECT null % interval 1 day;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT interval 1 day div null;
--> struct<(INTERVAL '1' DAY div NULL):bigint>
--> NULL
SELECT timestamp_seconds(0.1234560);
--> struct<timestamp_seconds(0.1234560):timestamp>
--> 1970-01-01 00:00:00.123456
SET spark.sql.ansi.enabled = false;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	false
SELECT date_add('2011-11-11', '1.2');
--> error SECOND_FUNCTION_ARGUMENT_NOT_INTEGER 22023
SELECT date'2001-10-01' - '2001-09-28';
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT timestamp'2011-11-11 11:11:11' - '2011-11-11 11:11:10';
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT interval 1 day < '1';
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT make_interval(2147483647), parse_url('a b','HOST'), pmod(cast(1 as int), 2.5);
--> error UNSUPPORTED_DATA_TYPE_FOR_ARROW_CONVERSION None
SET spark.sql.ansi.enabled = true;
--> struct<key:string,value:string>
--> spark.sql.ansi.enabled	true
SELECT '1' + true;
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE 42K09
SELECT -make_ym_interval(0,-2147483648);
--> error INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION 22015
SELECT interval '106751992 04' day to hour;
--> error _LEGACY_ERROR_TEMP_0063 None
SELECT interval '1-2' year to month '1' year;
--> error _LEGACY_ERROR_TEMP_0024 None
SELECT make_timestamp(2021, 7, 11, 6, 30, 60.5);
--> error INVALID_FRACTION_OF_SECOND 22023
SELECT map_contains_key(map('1', 'a'), 1);
--> error DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES 42K09
SELECT nanvl(v, 1/0) from values 1d t(v);
--> struct<nanvl(v, (1 / 0)):double>
--> 1.0
SET spark.sql.legacy.negativeIndexInArrayInsert = true;
--> struct<key:string,value:string>
--> spark.sql.legacy.negativeIndexInArrayInsert	true
SELECT array_insert(array(1,2),-1,9);
--> struct<array_insert(array(1, 2), -1, 9):array<int>>
--> [1, 9, 2]
SET spark.sql.legacy.codingErrorAction = true;
--> struct<key:string,value:string>
--> spark.sql.legacy.codingErrorAction	true
SELECT encode('aé','us-ascii'), decode(x'61ff','utf-8');
--> struct<encode(aé, us-ascii):binary,decode(X'61FF', utf-8):string>
--> X'613F'	a�
SET spark.sql.function.concatBinaryAsString = true;
--> struct<key:string,value:string>
--> spark.sql.function.concatBinaryAsString	true
SELECT concat(x'41',x'42');
--> struct<concat(X'41', X'42'):string>
--> AB
