CREATE TEMP VIEW docs AS SELECT parse_json('{"b": 1.50, "a": [1e2, null, "x", 12345678901234567890123, 1.0, -0, 70000], "c d": {"e": true}}') v;
SELECT to_json(v), CAST(v AS STRING), schema_of_variant(v), is_variant_null(v), is_valid_variant(v) FROM docs;
--> struct<to_json(v):string,v:string,schema_of_variant(v):string,is_variant_null(v):boolean,is_valid_variant(v):boolean>
--> {"a":[100.0,null,"x",12345678901234567890123,1,0,70000],"b":1.5,"c d":{"e":true}}	{"a":[100.0,null,"x",12345678901234567890123,1,0,70000],"b":1.5,"c d":{"e":true}}	OBJECT<a: ARRAY<VARIANT>, b: DECIMAL(2,1), `c d`: OBJECT<e: BOOLEAN>>	false	true
SELECT v:a[2]::string, v:b::double, v:['c d'].e::boolean, to_json(v:a[1]) n, v:missing::int, v:B::int, v:`c d`::string FROM docs;
--> struct<a:string,b:double,e:boolean,n:string,missing:int,B:int,c d:string>
--> x	1.5	true	null	NULL	NULL	{"e":true}
SELECT variant_get(v, '$.b', 'int'), variant_get(v, '$["c d"]', 'map<string,string>'), try_variant_get(v, '$.a', 'array<smallint>'), variant_get(v, '$', 'struct<b:decimal(4,2),z:int>'), is_variant_null(variant_get(v, '$.a[1]')) FROM docs;
--> struct<variant_get(v, $.b):int,variant_get(v, $["c d"]):map<string,string>,try_variant_get(v, $.a):array<smallint>,variant_get(v, $):struct<b:decimal(4,2),z:int>,is_variant_null(variant_get(v, $.a[1])):boolean>
--> 1	{e -> true}	[100, NULL, NULL, NULL, 1, 0, NULL]	{1.50, NULL}	true
SELECT variant_get(v, '$.a[2]', 'int') FROM docs;
--> error INVALID_VARIANT_CAST 22023
SELECT variant_get(v, 'a', 'int') FROM docs;
--> error INVALID_VARIANT_GET_PATH 22023
SELECT variant_get(v, '$', 'map<int,int>') FROM docs;
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION 42K09
SELECT try_cast(parse_json('1') AS BOOLEAN) a, try_cast(parse_json('1.5') AS TIMESTAMP) b, try_cast(parse_json('1') AS DATE) c, try_cast(parse_json('"2020-01-02"') AS DATE) d, try_cast(parse_json('300') AS TINYINT) e, try_cast(parse_json('{}') AS INT) f;
--> struct<a:boolean,b:timestamp,c:date,d:date,e:tinyint,f:int>
--> true	1970-01-01 00:00:01.500000	NULL	2020-01-02	NULL	NULL
SELECT pos, key, to_json(value) FROM docs, LATERAL variant_explode(v);
--> struct<pos:int,key:string,to_json(value):string>
--> 0	a	[100.0,null,"x",12345678901234567890123,1,0,70000]
--> 1	b	1.5
--> 2	c d	{"e":true}
SELECT pos, key, to_json(value) FROM variant_explode_outer(parse_json('1'));
--> struct<pos:int,key:string,to_json(value):string>
--> NULL	NULL	NULL
SELECT to_json(to_variant_object(named_struct('z', 1.50, 'm', map('k', array(1F, NULL)), 't', TIMESTAMP'2020-01-02 03:04:05.6', 'n', TIMESTAMP_NTZ'2020-01-02 03:04:05', 'd', DATE'2020-01-02', 'x', X'0102', 'nan', double('nan')))) j;
--> struct<j:string>
--> {"d":"2020-01-02","m":{"k":[1.0,null]},"n":"2020-01-02 03:04:05","nan":"NaN","t":"2020-01-02 03:04:05.6+00:00","x":"AQI=","z":1.5}
SELECT schema_of_variant(CAST(1Y AS VARIANT)) a, schema_of_variant(CAST(array(1F) AS VARIANT)) b, schema_of_variant(parse_json('[{"b c": 1}, {"a": 100.0}, null]')) c, schema_of_variant(parse_json('[1, 1.5]')) d, schema_of_variant(parse_json('[]')) e;
--> struct<a:string,b:string,c:string,d:string,e:string>
--> BIGINT	ARRAY<FLOAT>	ARRAY<OBJECT<a: DECIMAL(3,0), `b c`: BIGINT>>	ARRAY<DECIMAL(21,1)>	ARRAY<VOID>
SELECT schema_of_variant_agg(parse_json(j)) FROM VALUES '{"a": 1}', '{"a": "x", "b": [0.001]}', NULL t(j);
--> struct<schema_of_variant_agg(parse_json(j)):string>
--> OBJECT<a: VARIANT, b: ARRAY<DECIMAL(3,3)>>
SELECT CAST(map('a', 1) AS VARIANT);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION 42K09
SELECT to_variant_object(1);
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION 42K09
SELECT to_json(parse_json('{"a": 1, "a": 2}'));
--> error MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION 22023
SELECT try_parse_json('') IS NULL, try_parse_json('NaN') IS NULL, try_parse_json('[1] x') IS NULL;
--> struct<(try_parse_json() IS NULL):boolean,(try_parse_json(NaN) IS NULL):boolean,(try_parse_json([1] x) IS NULL):boolean>
--> true	true	false
SELECT to_json(from_json('{"a": null, "b": {"x": 1}}', 'a variant, b variant, c variant')) a, to_json(from_json('[1]', 'variant')) b;
--> struct<a:string,b:string>
--> {"a":null,"b":{"x":1}}	[1]
SELECT v = v FROM docs;
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE 42K09
SELECT 1 FROM docs GROUP BY v;
--> error GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE 42822
SELECT DISTINCT v FROM docs;
--> error UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE 0A000
SELECT hash(v) FROM docs;
--> error DATATYPE_MISMATCH.HASH_VARIANT_TYPE 42K09
SELECT (v:['c d']):e::boolean, v:`c d.e`::boolean, parse_json('[7]'):[0]::int FROM docs;
--> struct<e:boolean,e:boolean,CAST(variant_get(parse_json([7]), $[0]) AS INT):int>
--> true	true	7
SELECT map(v, 1) FROM docs;
--> error DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE 42K09
SELECT count(*) OVER (PARTITION BY v) FROM docs;
--> error EXPRESSION_TYPE_IS_NOT_ORDERABLE 42822
