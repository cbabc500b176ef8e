-- get_json_object
CREATE TEMPORARY VIEW shop AS SELECT '{"name":"Ada", "n":1.50, "none":null, "a b":1, "a.b":2, "q?":3, "tags":["x","y"], "one":["x"], "empty":[], "grid":[[1,2],[3,[4,5]],[]], "items":[{"id":1,"t":["a","b"]},{"id":null,"t":[]},{"t":["c"],"k":{"z":true}}], "holes":[null,1]}' AS j;
SELECT p, get_json_object(j, p) FROM shop, (SELECT explode(array('$', '$.name', '$.Name', '$.n', '$.none', '$.missing', '$.a b', "$['a.b']", "$['q?']", '$.tags', '$.tags[1]', '$.tags[2]', '$.tags[*]', '$.one[*]', '$.empty[*]', '$.empty[0]', '$.grid[*]', '$.grid[*][*]', '$.grid[*][0]', '$.grid[0][*]', '$.grid[1][1][0]', '$.grid[*][*][*]', '$.grid[*][1][*]', '$.items[*].id', '$.items[*].t', '$.items[*].t[*]', '$.items[*].t[0]', '$.items[2].t[*]', '$.items[*].k.z', '$.items.id', '$.holes[0]', '$.holes[*]', '$.*', "$['*']", '$.items[*].*', '$[0]', '$..name', '$.', '', 'name', '$.tags[-1]', '$.tags[ 1]', '$.tags[1 ]', '$. name', '$.name ', ' $.name', '$.tags[0] ', "$ ['name']", '$["name"]', '$.name[0]', NULL)) AS p);
--> struct<p:string,get_json_object(j, p):string>
--> $	{"name":"Ada","n":1.5,"none":null,"a b":1,"a.b":2,"q?":3,"tags":["x","y"],"one":["x"],"empty":[],"grid":[[1,2],[3,[4,5]],[]],"items":[{"id":1,"t":["a","b"]},{"id":null,"t":[]},{"t":["c"],"k":{"z":true}}],"holes":[null,1]}
--> $ ['name']	Ada
--> $.	NULL
--> $. name	Ada
--> $.*	NULL
--> $..name	NULL
--> $.Name	NULL
--> $.a b	1
--> $.empty[*]	NULL
--> $.empty[0]	NULL
--> $.grid[*]	[[1,2],[3,[4,5]],[]]
--> $.grid[*][*]	[1,2,3,4,5]
--> $.grid[*][*][*]	[[1,2],[3,4,5]]
--> $.grid[*][0]	[1,3]
--> $.grid[*][1][*]	[4,5]
--> $.grid[0][*]	[1,2]
--> $.grid[1][1][0]	4
--> $.holes[*]	[null,1]
--> $.holes[0]	null
--> $.items.id	NULL
--> $.items[*].*	NULL
--> $.items[*].id	1
--> $.items[*].k.z	true
--> $.items[*].t	[["a","b"],[],["c"]]
--> $.items[*].t[*]	[["a","b"],[],["c"]]
--> $.items[*].t[0]	["a","c"]
--> $.items[2].t[*]	"c"
--> $.missing	NULL
--> $.n	1.5
--> $.name	Ada
--> $.name[0]	NULL
--> $.none	NULL
--> $.one[*]	"x"
--> $.tags	["x","y"]
--> $.tags[ 1]	y
--> $.tags[*]	["x","y"]
--> $.tags[-1]	NULL
--> $.tags[1 ]	NULL
--> $.tags[1]	y
--> $.tags[2]	NULL
--> $["name"]	NULL
--> $['*']	NULL
--> $['a.b']	2
--> $['q?']	3
--> $[0]	NULL
--> ' $.name'	NULL
--> '$.name '	NULL
--> '$.tags[0] '	x
--> ''	NULL
--> NULL	NULL
--> name	NULL
SELECT j, get_json_object(j, '$.a') AS a, get_json_object(j, '$') AS whole FROM VALUES ("{'a':'it\\'s'}"), ('{"a":1} rest'), ('{"a":1'), ('{"a":1,}'), ('{"a":1,"b":x}'), ('{a:1}'), ('{"a":NaN}'), ('{"a":01}'), ('{"a":-0}'), ('{"a":-0.0}'), ('{"a":1e3}'), ('{"a":1e999}'), ('{"a":1.}'), ('{"a":+1}'), ('{"a":123456789012345678901234567890}'), ('{"a":0.12345678901234567890}'), ('{"a":null,"a":2,"a":3}'), ('{"a":"x\ty"}'), (r'{"a":"\u00e9\/\u001f\"\\"}'), (r'{"a":"\ud83d\ude00"}'), ('{"a":["😀"]}'), (r'{"a":"\q"}'), (r'{"a":"\u12"}'), ('"text"'), ('12'), ('12x'), ('12 x'), ('true'), ('truex'), ('null'), (''), (' '), (NULL) AS t(j);
--> struct<j:string,a:string,whole:string>
--> "text"	NULL	text
--> ' '	NULL	NULL
--> ''	NULL	NULL
--> 12	NULL	12
--> 12 x	NULL	12
--> 12x	NULL	NULL
--> NULL	NULL	NULL
--> null	NULL	null
--> true	NULL	true
--> truex	NULL	NULL
--> {"a":"\q"}	NULL	NULL
--> {"a":"\u00e9\/\u001f\"\\"}	'é/\x1f"\\'	{"a":"é/\u001F\"\\"}
--> {"a":"\u12"}	NULL	NULL
--> {"a":"\ud83d\ude00"}	😀	{"a":"\uD83D\uDE00"}
--> {"a":"x\ty"}	x\ty	{"a":"x\ty"}
--> {"a":+1}	NULL	NULL
--> {"a":-0.0}	-0.0	{"a":-0.0}
--> {"a":-0}	0	{"a":0}
--> {"a":0.12345678901234567890}	0.12345678901234568	{"a":0.12345678901234568}
--> {"a":01}	NULL	NULL
--> {"a":1	NULL	NULL
--> {"a":1,"b":x}	NULL	NULL
--> {"a":1,}	NULL	NULL
--> {"a":1.}	NULL	NULL
--> {"a":123456789012345678901234567890}	123456789012345678901234567890	{"a":123456789012345678901234567890}
--> {"a":1e3}	1000.0	{"a":1000.0}
--> {"a":1e999}	"Infinity"	{"a":"Infinity"}
--> {"a":1} rest	1	{"a":1}
--> {"a":NaN}	NULL	NULL
--> {"a":["😀"]}	["\uD83D\uDE00"]	{"a":["\uD83D\uDE00"]}
--> {"a":null,"a":2,"a":3}	2	{"a":null,"a":2,"a":3}
--> {'a':'it\'s'}	it's	{"a":"it's"}
--> {a:1}	NULL	NULL
SELECT get_json_object('["😀","b"]', '$[*]'), get_json_object('[["😀"]]', '$[*][*]'), get_json_object(NULL, NULL);
--> struct<get_json_object(["😀","b"], $[*]):string,get_json_object([["😀"]], $[*][*]):string,get_json_object(NULL, NULL):string>
--> ["😀","b"]	["\uD83D\uDE00"]	NULL
SELECT n, length(get_json_object(repeat('[', n) || repeat(']', n), '$')) AS l, json_array_length(repeat('[', n) || repeat(']', n)) AS m, json_array_length('[' || repeat('1', n) || ']') AS digits FROM VALUES (999), (1000), (1001), (100000) AS t(n);
--> struct<n:int,l:int,m:int,digits:int>
--> 1000	2000	1	1
--> 100000	NULL	NULL	NULL
--> 1001	NULL	NULL	NULL
--> 999	1998	1	1
SELECT get_json_object(1, '$');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
-- json_array_length, json_object_keys and json_tuple
SELECT j, json_array_length(j), json_object_keys(j) FROM VALUES ('[]'), ('[1,[2,3],{"a":4},null]'), ('[1,2'), ('[1,]'), ('[1] x'), ("['a']"), ('{}'), ('{"b":{"c":1},"a":null,"b":2}'), ('{"a"}'), ('3'), (''), (NULL) AS t(j);
--> struct<j:string,json_array_length(j):int,json_object_keys(j):array<string>>
--> ''	NULL	NULL
--> 3	NULL	NULL
--> NULL	NULL	NULL
--> ['a']	1	NULL
--> [1,2	NULL	NULL
--> [1,[2,3],{"a":4},null]	4	NULL
--> [1,]	NULL	NULL
--> [1] x	1	NULL
--> []	0	NULL
--> {"a"}	NULL	NULL
--> {"b":{"c":1},"a":null,"b":2}	NULL	[b, a, b]
--> {}	NULL	[]
SELECT json_array_length(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT json_object_keys(array('{}'));
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT j, json_tuple(j, 'a', k, 'a', CAST(NULL AS STRING)) FROM VALUES ('{"a":"x","b":{"c": [1.0, 2.50]}}', 'b'), ('{"a":1,"a":2,"a":null}', NULL), ('{"a":["😀"],"b":true}', 'b'), ('[1]', 'a'), ('{"a":1', 'a'), (NULL, 'a') AS t(j, k);
--> struct<j:string,c0:string,c1:string,c2:string,c3:string>
--> NULL	NULL	NULL	NULL	NULL
--> [1]	NULL	NULL	NULL	NULL
--> {"a":"x","b":{"c": [1.0, 2.50]}}	x	{"c":[1.0,2.5]}	x	NULL
--> {"a":1	NULL	NULL	NULL	NULL
--> {"a":1,"a":2,"a":null}	2	NULL	2	NULL
--> {"a":["😀"],"b":true}	["\uD83D\uDE00"]	true	["\uD83D\uDE00"]	NULL
SELECT x, y FROM VALUES ('{"a":1,"b":"z"}'), ('bad') AS t(j) LATERAL VIEW json_tuple(j, 'a', 'b') v AS x, y;
--> struct<x:string,y:string>
--> 1	z
--> NULL	NULL
SELECT * FROM json_tuple('{"a":1}', 'a', 'b');
--> struct<c0:string,c1:string>
--> 1	NULL
SELECT json_tuple('{}');
--> error WRONG_NUM_ARGS.WITHOUT_SUGGESTION 42605
SELECT json_tuple('{}', 1);
--> error DATATYPE_MISMATCH.NON_STRING_TYPE 42K09
SELECT json_tuple('{}', NULL);
--> error DATATYPE_MISMATCH.NON_STRING_TYPE 42K09
-- from_json
SELECT j, from_json(j, 'a INT, b STRING, _corrupt_record STRING') FROM VALUES ('{"a":1,"b":"x"}'), ('{"b":2.50,"c":3}'), ('{"A":1}'), ('{"a":"1","b":"kept"}'), ('{"a":1.0}'), ('{"a":""}'), ('{"a":2147483648,"b":true}'), ('{"a":1,"b":{"x": [1e2, null, NaN, "😀"]}}'), ('{"a":1,"a":2}'), ('{"a":1,"a":"x"}'), ('{"a":"x","a":1}'), ('{"a":1,"a":null}'), ('{"a":1,"b":'), ('{"a":1,"b":"open'), ('{"a":1} {"a":2}'), ("{'a':1}"), ('{"_corrupt_record":"mine"}'), ('[{"a":1}]'), ('[]'), ('{}'), ('null'), ('7'), (''), ('  '), (NULL) AS t(j);
--> struct<j:string,from_json(j):struct<a:int,b:string,_corrupt_record:string>>
--> '  '	NULL
--> ''	NULL
--> 7	{NULL, NULL, 7}
--> NULL	NULL
--> []	{NULL, NULL, []}
--> [{"a":1}]	{NULL, NULL, [{"a":1}]}
--> null	{NULL, NULL, null}
--> {"A":1}	{NULL, NULL, NULL}
--> {"_corrupt_record":"mine"}	{NULL, NULL, NULL}
--> {"a":""}	{NULL, NULL, {"a":""}}
--> {"a":"1","b":"kept"}	{NULL, kept, {"a":"1","b":"kept"}}
--> {"a":"x","a":1}	{1, NULL, {"a":"x","a":1}}
--> {"a":1,"a":"x"}	{1, NULL, {"a":1,"a":"x"}}
--> {"a":1,"a":2}	{2, NULL, NULL}
--> {"a":1,"a":null}	{NULL, NULL, NULL}
--> {"a":1,"b":	{NULL, NULL, {"a":1,"b":}
--> {"a":1,"b":"open	{NULL, NULL, {"a":1,"b":"open}
--> {"a":1,"b":"x"}	{1, x, NULL}
--> {"a":1,"b":{"x": [1e2, null, NaN, "😀"]}}	{1, {"x":[100.0,null,"NaN","\uD83D\uDE00"]}, NULL}
--> {"a":1.0}	{NULL, NULL, {"a":1.0}}
--> {"a":1} {"a":2}	{1, NULL, NULL}
--> {"a":2147483648,"b":true}	{NULL, true, {"a":2147483648,"b":true}}
--> {"b":2.50,"c":3}	{NULL, 2.5, NULL}
--> {'a':1}	{1, NULL, NULL}
--> {}	{NULL, NULL, NULL}
SELECT v, from_json(j, 'v TINYINT').v AS y, from_json(j, 'v SMALLINT').v AS s, from_json(j, 'v BIGINT').v AS l, from_json(j, 'v FLOAT').v AS f, from_json(j, 'v DOUBLE').v AS d, from_json(j, 'v DECIMAL(6,2)').v AS m, from_json(j, 'v DECIMAL(30,1)').v AS w, from_json(j, 'v BOOLEAN').v AS b FROM (SELECT v, '{"v":' || v || '}' AS j FROM VALUES ('1'), ('-0'), ('-129'), ('200'), ('256'), ('40000'), ('9223372036854775808'), ('1.005'), ('1e2'), ('"1,234.5"'), ('"1"'), ('NaN'), ('"NaN"'), ('"nan"'), ('-INF'), ('"+Infinity"'), ('Infinity'), ('true'), ('"true"'), ('""'), ('[1]') AS t(v));
--> struct<v:string,y:tinyint,s:smallint,l:bigint,f:float,d:double,m:decimal(6,2),w:decimal(30,1),b:boolean>
--> ""	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> "+Infinity"	NULL	NULL	NULL	inf	inf	NULL	NULL	NULL
--> "1"	NULL	NULL	NULL	NULL	NULL	1.00	1.0	NULL
--> "1,234.5"	NULL	NULL	NULL	NULL	NULL	1234.50	1234.5	NULL
--> "NaN"	NULL	NULL	NULL	nan	nan	NULL	NULL	NULL
--> "nan"	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> "true"	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> -0	0	0	0	0.0	0.0	0.00	0.0	NULL
--> -129	NULL	-129	-129	-129.0	-129.0	-129.00	-129.0	NULL
--> -INF	NULL	NULL	NULL	-inf	-inf	NULL	NULL	NULL
--> 1	1	1	1	1.0	1.0	1.00	1.0	NULL
--> 1.005	NULL	NULL	NULL	1.0049999952316284	1.005	1.01	1.0	NULL
--> 1e2	NULL	NULL	NULL	100.0	100.0	100.00	100.0	NULL
--> 200	-56	200	200	200.0	200.0	200.00	200.0	NULL
--> 256	NULL	256	256	256.0	256.0	256.00	256.0	NULL
--> 40000	NULL	NULL	40000	40000.0	40000.0	NULL	40000.0	NULL
--> 9223372036854775808	NULL	NULL	NULL	9.223372036854776e+18	9.223372036854776e+18	NULL	9223372036854775808.0	NULL
--> Infinity	NULL	NULL	NULL	inf	inf	NULL	NULL	NULL
--> NaN	NULL	NULL	NULL	nan	nan	NULL	NULL	NULL
--> [1]	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> true	NULL	NULL	NULL	NULL	NULL	NULL	NULL	true
SELECT v, string(from_json(j, 'v DATE').v) AS d, string(from_json(j, 'v TIMESTAMP').v) AS t, string(from_json(j, 'v TIMESTAMP_NTZ').v) AS n FROM (SELECT v, '{"v":' || v || '}' AS j FROM VALUES ('"2021-03-04"'), ('"2021-3"'), ('"2021-03-04T05:06:07.891+02:00"'), ('"2021-03-04 05:06:07"'), ('"2021-02-30"'), ('86400'), ('"123"'), ('1.5'), ('""') AS t(v));
--> struct<v:string,d:string,t:string,n:string>
--> ""	NULL	NULL	NULL
--> "123"	1970-05-04	NULL	NULL
--> "2021-02-30"	NULL	NULL	NULL
--> "2021-03-04 05:06:07"	2021-03-04	2021-03-04 05:06:07	2021-03-04 05:06:07
--> "2021-03-04"	2021-03-04	2021-03-04 00:00:00	2021-03-04 00:00:00
--> "2021-03-04T05:06:07.891+02:00"	2021-03-04	2021-03-04 03:06:07.891	NULL
--> "2021-3"	2021-03-01	2021-03-01 00:00:00	2021-03-01 00:00:00
--> 1.5	NULL	NULL	NULL
--> 86400	NULL	1970-01-02 00:00:00	NULL
SELECT v, hex(from_json('{"v":' || v || '}', 'v BINARY').v) AS b FROM VALUES ('"YWJj"'), ('"YWI="'), ('"YQ=="'), ('"YQ"'), ('"Y*Jj"'), ('"YWJj YWJj"'), ('""'), ('1') AS t(v);
--> struct<v:string,b:string>
--> ""	''
--> "Y*Jj"	NULL
--> "YQ"	NULL
--> "YQ=="	61
--> "YWI="	6162
--> "YWJj YWJj"	616263616263
--> "YWJj"	616263
--> 1	NULL
SELECT string(from_json('{"y":"1-2","d":"3 04:05:06"}', 'y INTERVAL YEAR TO MONTH, d INTERVAL DAY TO SECOND')) AS r;
--> struct<r:string>
--> {INTERVAL '1-2' YEAR TO MONTH, INTERVAL '3 04:05:06' DAY TO SECOND}
SELECT j, from_json(j, 'l ARRAY<INT>, s STRUCT<x: INT, y: INT>, m MAP<STRING, INT>, r ARRAY<STRUCT<x: INT>>, z INT') AS r FROM VALUES ('{"l":[1,null],"s":{"y":2},"m":{"k":1,"n":null},"r":[{"x":1},null],"z":9}'), ('{"l":[1,"x",3],"z":9}'), ('{"s":{"x":"x","y":2},"z":9}'), ('{"m":{"k":"x","n":1},"z":9}'), ('{"r":[{"x":"x"},{"x":2}],"z":9}'), ('{"r":[{"x":1},5],"z":9}'), ('{"r":{"x":1},"l":1,"s":[],"m":[],"z":9}'), ('{"l":[],"s":{},"m":{},"r":[]}') AS t(j);
--> struct<j:string,r:struct<l:array<int>,s:struct<x:int,y:int>,m:map<string,int>,r:array<struct<x:int>>,z:int>>
--> {"l":[1,"x",3],"z":9}	{NULL, NULL, NULL, NULL, 9}
--> {"l":[1,null],"s":{"y":2},"m":{"k":1,"n":null},"r":[{"x":1},null],"z":9}	{[1, NULL], {NULL, 2}, {k -> 1, n -> NULL}, [{1}, NULL], 9}
--> {"l":[],"s":{},"m":{},"r":[]}	{[], {NULL, NULL}, {}, [], NULL}
--> {"m":{"k":"x","n":1},"z":9}	{NULL, NULL, NULL, NULL, 9}
--> {"r":[{"x":"x"},{"x":2}],"z":9}	{NULL, NULL, NULL, [{NULL}, {2}], 9}
--> {"r":[{"x":1},5],"z":9}	{NULL, NULL, NULL, NULL, 9}
--> {"r":{"x":1},"l":1,"s":[],"m":[],"z":9}	{NULL, NULL, NULL, NULL, 9}
--> {"s":{"x":"x","y":2},"z":9}	{NULL, {NULL, 2}, NULL, NULL, 9}
SELECT j, from_json(j, 'ARRAY<STRUCT<a: INT>>') AS l, from_json(j, 'MAP<STRING, ARRAY<INT>>') AS m, from_json(j, 'ARRAY<STRING>') AS s FROM VALUES ('[{"a":1},{"a":"x"}]'), ('{"a":1}'), ('{"a":[1],"b":null}'), ('[1,"b",[2]]'), ('[]'), ('null'), ('[1'), ('') AS t(j);
--> struct<j:string,l:array<struct<a:int>>,m:map<string,array<int>>,s:array<string>>
--> ''	NULL	NULL	NULL
--> [1	NULL	NULL	NULL
--> [1,"b",[2]]	NULL	NULL	[1, b, [2]]
--> []	[]	NULL	[]
--> [{"a":1},{"a":"x"}]	[{1}, {NULL}]	NULL	[{"a":1}, {"a":"x"}]
--> null	NULL	NULL	NULL
--> {"a":1}	[{1}]	NULL	NULL
--> {"a":[1],"b":null}	[{NULL}]	{a -> [1], b -> NULL}	NULL
SELECT from_json('{"a":1}', 'MAP<STRING, INT>'), from_json('[1]', 'ARRAY<INT>'), from_json(NULL, 'a INT');
--> struct<entries:map<string,int>,from_json([1]):array<int>,from_json(NULL):struct<a:int>>
--> {a -> 1}	[1]	NULL
SELECT map_keys(from_json('{"a":1,"a":2}', 'MAP<STRING, INT>')) AS k;
--> struct<k:array<string>>
--> [a, a]
SELECT from_json('{"a":[1]}', '{"type":"struct","fields":[{"name":"a","type":{"type":"array","elementType":"long","containsNull":false},"nullable":false,"metadata":{}}]}');
--> struct<from_json({"a":[1]}):struct<a:array<bigint>>>
--> {[1]}
SELECT from_json('{"a":[1.5]}', schema_of_json('{"a":[0.1]}')), from_json('{"a":1}', 'a ' || 'INT');
--> struct<from_json({"a":[1.5]}):struct<a:array<double>>,from_json({"a":1}):struct<a:int>>
--> {[1.5]}	{1}
SELECT string(from_json('{"d":"04/03/2021","t":"04/03/2021 05h","n":"2021.03.04 05","bad":"2021-03-04"}', 'd DATE, t TIMESTAMP, n TIMESTAMP_NTZ, bad DATE', map('dateFormat', 'dd/MM/yyyy', 'TIMESTAMPFORMAT', "dd/MM/yyyy HH'h'", 'timestampNTZFormat', 'yyyy.MM.dd HH', 'timeZone', 'Asia/Tokyo'))) AS r;
--> struct<r:string>
--> {2021-03-04, 2021-03-03 20:00:00, 2021-03-04 05:00:00, null}
SELECT from_json('/* c */ {a: 007, // d\n b-c: "\\q\t"}', 'a INT, `b-c` STRING', map('allowComments', 'true', 'allowUnquotedFieldNames', 'true', 'allowNumericLeadingZeros', 'true', 'allowBackslashEscapingAnyCharacter', 'true', 'allowUnquotedControlChars', 'TRUE')) AS r;
--> struct<r:struct<a:int,b-c:string>>
--> {7, q\t}
SELECT from_json("{'a':1}", 'a INT', map('allowSingleQuotes', 'false')) AS q, from_json('{"a":NaN}', 'a DOUBLE', map('allowNonNumericNumbers', 'false')) AS n, from_json('{"a":"\t"}', 'a STRING') AS c, from_json('x', 'bad STRING, a INT', map('columnNameOfCorruptRecord', 'bad', 'unknown', 'x', 'mode', 'other')) AS b, from_json('{"a":1}', 'a INT', map()) AS e;
--> error INVALID_OPTIONS.NON_STRING_TYPE 42K06
SELECT from_json(j, 'a INT', map('mode', 'failfast')) AS r FROM VALUES ('{"a":1}'), (''), (NULL) AS t(j);
--> struct<r:struct<a:int>>
--> NULL
--> NULL
--> {1}
SELECT from_json('{"a":"x"}', 'a INT', map('mode', 'FAILFAST'));
--> error MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION 22023
SELECT from_json('{"a":', 'a INT', map('mode', 'FAILFAST'));
--> error MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION 22023
SELECT from_json('[{"a":1}]', 'a INT', map('mode', 'FAILFAST'));
--> error MALFORMED_RECORD_IN_PARSING.CANNOT_PARSE_JSON_ARRAYS_AS_STRUCTS 22023
SELECT from_json('{"a":"x"}', 'a DOUBLE', map('mode', 'FAILFAST'));
--> error MALFORMED_RECORD_IN_PARSING.CANNOT_PARSE_STRING_AS_DATATYPE 22023
SELECT from_json('{}', 'a INT', map('mode', 'DROPMALFORMED'));
--> error PARSE_MODE_UNSUPPORTED 42601
SELECT from_json('{}', '_corrupt_record INT');
--> error INVALID_CORRUPT_RECORD_TYPE 42804
SELECT from_json('1', 'INT');
--> error DATATYPE_MISMATCH.INVALID_JSON_SCHEMA 42K09
SELECT from_json('{}', 'MAP<INT, INT>');
--> error DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE 42K09
SELECT from_json('{}', 2);
--> error INVALID_SCHEMA.NON_STRING_LITERAL 42K07
SELECT from_json('{}', s) FROM VALUES ('a INT') AS t(s);
--> error INVALID_SCHEMA.NON_STRING_LITERAL 42K07
SELECT from_json('{}', 'a INT,');
--> error PARSE_SYNTAX_ERROR 42601
SELECT from_json(1, 'a INT');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT from_json('{}', 'a INT', 'mode');
--> error INVALID_OPTIONS.NON_MAP_FUNCTION 42K06
SELECT from_json('{}', 'a INT', map('pretty', true));
--> error INVALID_OPTIONS.NON_STRING_TYPE 42K06
-- to_json
SELECT to_json(named_struct('b', true, 'y', 1Y, 'l', -5L, 'f', 0.1F, 'd', 1e10, 'nan', double('NaN'), 'inf', float('-inf'), 'm', 1.50, 'tiny', 0.00000001, 'wide', 12345678901234567890.123, 's', 'a"\\/\n\u001fé😀', 'x', X'00FF10AB', 'gone', NULL)) AS r;
--> struct<r:string>
--> {"b":true,"y":1,"l":-5,"f":0.1,"d":1.0E10,"nan":"NaN","inf":"-Infinity","m":1.50,"tiny":1E-8,"wide":12345678901234567890.123,"s":"a\"\\/\n\u001Fé😀","x":"AP8Qqw=="}
SELECT to_json(named_struct('d', DATE '2021-03-04', 't', TIMESTAMP '2021-03-04 05:06:07.891234', 'n', TIMESTAMP_NTZ '2021-03-04 05:06:07', 'y', INTERVAL '1-2' YEAR TO MONTH, 's', INTERVAL '1 02' DAY TO HOUR, 'c', make_interval(1, 2, 0, 3))) AS r;
--> struct<r:string>
--> {"d":"2021-03-04","t":"2021-03-04T05:06:07.891Z","n":"2021-03-04T05:06:07.000","y":"INTERVAL '1-2' YEAR TO MONTH","s":"INTERVAL '1 02' DAY TO HOUR","c":"1 years 2 months 3 days"}
SELECT to_json(named_struct('d', DATE '2021-03-04', 't', TIMESTAMP '2021-03-04 05:06:07', 'n', TIMESTAMP_NTZ '2021-03-04 05:06:07'), map('dateFormat', 'd MMM yy', 'timeZone', 'Asia/Kolkata', 'timestampNTZFormat', 'HH:mm')) AS r;
--> struct<r:string>
--> {"d":"4 Mar 21","t":"2021-03-04T10:36:07.000+05:30","n":"05:06"}
SELECT to_json(s), to_json(s, map('ignoreNullFields', 'false')) AS kept, to_json(array(s)) AS l, to_json(map('k', s)) AS m FROM VALUES (named_struct('a', 1, 'b', array(1, NULL))), (named_struct('a', NULL, 'b', NULL)), (NULL) AS t(s);
--> struct<to_json(s):string,kept:string,l:string,m:string>
--> NULL	NULL	[null]	{"k":null}
--> {"a":1,"b":[1,null]}	{"a":1,"b":[1,null]}	[{"a":1,"b":[1,null]}]	{"k":{"a":1,"b":[1,null]}}
--> {}	{"a":null,"b":null}	[{}]	{"k":{}}
SELECT to_json(named_struct('a', x)) AS a, to_json(named_struct('b', x)) AS b FROM VALUES (1), (2) AS t(x);
--> struct<a:string,b:string>
--> {"a":1}	{"b":1}
--> {"a":2}	{"b":2}
SELECT to_json(map(1, 2)), to_json(map(1.5, 2)), to_json(map(true, 2)), to_json(map(DATE '1970-01-05', 2)), to_json(map(struct(1, 'a'), 2)), to_json(map(array(1, 2), 2)), to_json(array()), to_json(map());
--> struct<to_json(map(1, 2)):string,to_json(map(1.5, 2)):string,to_json(map(true, 2)):string,to_json(map(DATE '1970-01-05', 2)):string,to_json(map(struct(1, a), 2)):string,to_json(map(array(1, 2), 2)):string,to_json(array()):string,to_json(map()):string>
--> {"1":2}	{"1.5":2}	{"true":2}	{"4":2}	{"[1,a]":2}	{"[1,2]":2}	[]	{}
SELECT to_json(named_struct('a', array(1, 2), 'b', array(named_struct('c', map('k', 1)), NULL), 'e', array(), 'o', map()), map('pretty', 'true')) AS r;
--> struct<r:string>
--> {\n  "a" : [ 1, 2 ],\n  "b" : [ {\n    "c" : {\n      "k" : 1\n    }\n  }, null ],\n  "e" : [ ],\n  "o" : { }\n}
SELECT to_json(1);
--> error DATATYPE_MISMATCH.INVALID_JSON_SCHEMA 42K09
SELECT to_json(NULL);
--> struct<to_json(NULL):string>
--> NULL
-- schema_of_json
SELECT schema_of_json('{"b":1,"a":1.5,"c":[1,2.5],"d":[1,"x"],"e":null,"f":[],"g":{},"h":"","a b":true,"":1,"i":12345678901234567890123,"j":[1,123456789012345678901],"k":[{"y":1},{"x":null,"y":[1]}],"l":NaN}') AS r;
--> struct<r:string>
--> STRUCT<a: DOUBLE, `a b`: BOOLEAN, b: BIGINT, c: ARRAY<DOUBLE>, d: ARRAY<STRING>, e: STRING, f: ARRAY<STRING>, h: STRING, i: DECIMAL(23,0), j: ARRAY<DECIMAL(21,0)>, k: ARRAY<STRUCT<x: STRING, y: STRING>>, l: DOUBLE>
SELECT schema_of_json('1'), schema_of_json('null'), schema_of_json(''), schema_of_json('{}'), schema_of_json('[]'), schema_of_json('[{}]'), schema_of_json('[[{}]]'), schema_of_json('[[1],[null],[2.0]]'), schema_of_json('{"a":1,"a":"x"}');
--> struct<schema_of_json(1):string,schema_of_json(null):string,schema_of_json():string,schema_of_json({}):string,schema_of_json([]):string,schema_of_json([{}]):string,schema_of_json([[{}]]):string,schema_of_json([[1],[null],[2.0]]):string,schema_of_json({"a":1,"a":"x"}):string>
--> BIGINT	STRING	STRING	STRUCT<>	ARRAY<STRING>	ARRAY<STRUCT<>>	STRING	ARRAY<ARRAY<DOUBLE>>	STRUCT<a: BIGINT, a: STRING>
SELECT schema_of_json('{"a":[1.25,100.5],"b":"1.5","c":0.001,"d":[1,0.5],"e":1e-50}', map('prefersDecimal', 'true')) AS d, schema_of_json('{"a":[1],"b":true}', map('primitivesAsString', 'true')) AS s, schema_of_json('{"a":null,"b":[],"c":1}', map('dropFieldIfAllNull', 'true')) AS n;
--> struct<d:string,s:string,n:string>
--> STRUCT<a: ARRAY<DECIMAL(5,2)>, b: DECIMAL(2,1), c: DECIMAL(3,3), d: ARRAY<DECIMAL(21,1)>, e: DOUBLE>	STRUCT<a: ARRAY<STRING>, b: STRING>	STRUCT<c: BIGINT>
SELECT schema_of_json(CAST(NULL AS STRING));
--> error DATATYPE_MISMATCH.UNEXPECTED_NULL 42K09
SELECT schema_of_json(j) FROM shop;
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT schema_of_json(1);
--> error None None
SELECT from_json("{'a':1}", 'a INT', map('allowSingleQuotes', 'false')) AS q, from_json('{"a":NaN}', 'a DOUBLE', map('allowNonNumericNumbers', 'false')) AS n, from_json('{"a":"\t"}', 'a STRING') AS c, from_json('x', 'bad STRING, a INT', map('columnNameOfCorruptRecord', 'bad', 'unknown', 'x', 'mode', 'other')) AS b;
--> struct<q:struct<a:int>,n:struct<a:double>,c:struct<a:string>,b:struct<bad:string,a:int>>
--> {NULL}	{NULL}	{NULL}	{x, NULL}
SELECT schema_of_json('{"a":');
--> error None None
SELECT from_json('{"a":1,"s":{"x":[1,}, "b":2}', 'a INT, s STRUCT<x: ARRAY<INT>>, b INT') AS r;
--> struct<r:struct<a:int,s:struct<x:array<int>>,b:int>>
--> {NULL, NULL, NULL}
SELECT from_json('{"s":{"x":"no","x":1},"s":{"x":2,"y":3},"s":4}', 's STRUCT<x: INT, y: INT>, _corrupt_record STRING') AS r;
--> struct<r:struct<s:struct<x:int,y:int>,_corrupt_record:string>>
--> {{2, 3}, {"s":{"x":"no","x":1},"s":{"x":2,"y":3},"s":4}}
SELECT from_json('{"a":1}', 'a INT', map('dateFormat', 'bad pattern')) AS r;
--> struct<r:struct<a:int>>
--> {1}
SELECT to_json(named_struct('b', 1, 'a', 2), map('sortKeys', 'false')) AS r;
--> struct<r:string>
--> {"b":1,"a":2}
