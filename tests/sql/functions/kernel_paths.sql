SELECT locate(null,s,null), position('b','abc',p), locate('b',s,1) from values (2,'ab'),(null,null) t(p,s);
--> struct<locate(NULL, s, NULL):int,position(b, abc, p):int,locate(b, s, 1):int>
--> 0	0	NULL
--> 0	2	2
SELECT ceil('2',3), array_remove(array(1),null), sort_array(array(1),null), format_number(12.5,'1 #.0+'),
  format_number(12.5,'2');
--> struct<ceil(2, 3):decimal(24,3),array_remove(array(1), NULL):array<int>,sort_array(array(1), NULL):array<int>,format_number(12.5, 1 #.0+):string,format_number(12.5, 2):string>
--> 2.000	NULL	NULL	1 12.5+	212
SELECT array_union(array(1),null);
--> error DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES 42K09
SELECT array_distinct(a), array_intersect(a,array(3,40,null,1)), array_except(a,sequence(1,30)),
  array(id,null,2), greatest(id,1,-id), least(id/2,0.7d) from (select id,
  concat(sequence(1,40),array(3,null,33,null)) a from range(3));
--> struct<array_distinct(a):array<int>,array_intersect(a, array(3, 40, NULL, 1)):array<int>,array_except(a, sequence(1, 30)):array<int>,array(id, NULL, 2):array<bigint>,greatest(id, 1, (- id)):bigint,least((id / 2), 0.7):double>
--> [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[1, 3, 40, NULL]	[31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[0, NULL, 2]	1	0.0
--> [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[1, 3, 40, NULL]	[31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[1, NULL, 2]	1	0.5
--> [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[1, 3, 40, NULL]	[31, 32, 33, 34, 35, 36, 37, 38, 39, 40, NULL]	[2, NULL, 2]	2	0.7
SELECT split('a,b,,',','), split('a,b,c',',',2), split('a.b','.'), str_to_map('a:1,b'), 'é' rlike
  '\\p{javaLowerCase}', levenshtein('kitten','sitté');
--> struct<split(a,b,,, ,, -1):array<string>,split(a,b,c, ,, 2):array<string>,split(a.b, ., -1):array<string>,str_to_map(a:1,b, ,, :):map<string,string>,RLIKE(é, \p{javaLowerCase}):boolean,levenshtein(kitten, sitté):int>
--> [a, b, '', '']	[a, b,c]	['', '', '', '']	{a -> 1, b -> NULL}	true	3
SELECT format_string('%s %d %s', 'a', 5, 7L), round(2.675d,2), cast(0.125d as decimal(4,2)), round(-0.001d,2);
--> struct<format_string(%s %d %s, a, 5, 7):string,round(2.675, 2):double,CAST(0.125 AS DECIMAL(4,2)):decimal(4,2),round(-0.001, 2):double>
--> a 5 7	2.68	0.13	0.0
SET spark.sql.legacy.timeParserPolicy = LEGACY;
--> struct<key:string,value:string>
--> spark.sql.legacy.timeParserPolicy	LEGACY
SELECT from_json('{"d":"26/October/2015"}', 'd DATE', map('dateFormat', 'dd/MMMMM/yyyy'));
--> struct<from_json({"d":"26/October/2015"}):struct<d:date>>
--> {2015-10-26}
SELECT hll_sketch_estimate(hll_sketch_agg(s)), theta_sketch_estimate(theta_sketch_agg(s)),
  approx_top_k(s,1)[0].count from (select v collate utf8_lcase_rtrim s from values 'a','A ','b',' ' t(v));
--> struct<hll_sketch_estimate(hll_sketch_agg(s, 12)):bigint,theta_sketch_estimate(theta_sketch_agg(s, 12)):bigint,approx_top_k(s, 1, 10000)[0].count:bigint>
--> 2	2	2
SET spark.sql.timestampType = TIMESTAMP_NTZ;
--> struct<key:string,value:string>
--> spark.sql.timestampType	TIMESTAMP_NTZ
SELECT make_timestamp(date'2020-01-01');
--> struct<make_timestamp(DATE '2020-01-01'):timestamp>
--> 2020-01-01 00:00:00
SET spark.sql.binaryOutputStyle = BASE64;
--> struct<key:string,value:string>
--> spark.sql.binaryOutputStyle	BASE64
SELECT to_xml(named_struct('b', x'41')) like '%QQ<%' AS styled;
--> struct<styled:boolean>
--> true
