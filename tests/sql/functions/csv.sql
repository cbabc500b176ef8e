SELECT from_csv('1, 2 ,"a""b","c\\"d" ,"e"f,g"h,  "i",,""', 'a int,b int,c string,d string,e string,f string,g string,h string,i string') x;
--> struct<x:struct<a:int,b:int,c:string,d:string,e:string,f:string,g:string,h:string,i:string>>
--> {1, NULL, "a""b", c"d, "e"f, g"h, '  "i"', NULL, NULL}
SELECT from_csv('"a,b', 'a string,b string') x, from_csv('"a"b,c",d', 'a string,b string,c string') y, from_csv('"a\\\\b\\n",\\"', 'a string,b string') z, from_csv('"a" b,"c"', 'a string,b string') w, from_csv('a\nb', 'a string') v, from_csv('"a\nb"', 'a string') u, from_csv('#a', 'a string') t;
--> struct<x:struct<a:string,b:string>,y:struct<a:string,b:string,c:string>,z:struct<a:string,b:string>,w:struct<a:string,b:string>,v:struct<a:string>,u:struct<a:string>,t:struct<a:string>>
--> {a,b, NULL}	{"a"b, c", d}	{a\b\n, \"}	{"a" b, c}	{a\nb}	{a\nb}	{#a}
SELECT from_csv('1,2,3', 'a int,_corrupt_record string,b int') x, from_csv('1', 'a int,b int,_corrupt_record string') y, from_csv('', 'a int,_corrupt_record string') z, from_csv('x,2', 'a int,b int,_corrupt_record string') w;
--> struct<x:struct<a:int,_corrupt_record:string,b:int>,y:struct<a:int,b:int,_corrupt_record:string>,z:struct<a:int,_corrupt_record:string>,w:struct<a:int,b:int,_corrupt_record:string>>
--> {1, 1,2,3, 2}	{1, NULL, 1}	{NULL, NULL}	{NULL, 2, x,2}
SELECT from_csv('+1,TRUE,1d,Inf,NaN,"1,000.5",2020-1-2,2020-01-02 03:04,ab,1.0,Infinity,1 2:3:4', 'a int,b boolean,c double,d double,e float,f decimal(8,2),g date,h timestamp,i binary,j int,k double,l interval day to second') x;
--> struct<x:struct<a:int,b:boolean,c:double,d:double,e:float,f:decimal(8,2),g:date,h:timestamp,i:binary,j:int,k:double,l:interval day to second>>
--> {1, true, 1.0, inf, nan, 1000.50, 2020-01-02, 2020-01-02 03:04:00, X'6162', NULL, inf, 1 day, 2:03:04}
SELECT from_csv('a,NA,"NA",,""', 'a string,b string,c string,d string,e string', map('nullValue','NA')) x, from_csv('"",', 'a string,b string', map('emptyValue','E')) y, from_csv(' a , "b" ', 'a string,b string', map('ignoreLeadingWhiteSpace','true','ignoreTrailingWhiteSpace','true')) z, from_csv('a||"b""c"', 'a string,b string', map('sep','||','escape','"')) w;
--> struct<x:struct<a:string,b:string,c:string,d:string,e:string>,y:struct<a:string,b:string>,z:struct<a:string,b:string>,w:struct<a:string,b:string>>
--> {a, NULL, NULL, NULL, ''}	{E, NULL}	{a, b}	{a, b"c}
SELECT from_csv('1', 'a array<int>');
--> error UNSUPPORTED_DATATYPE 0A000
SELECT from_csv('x', 'a int', map('mode','failfast'));
--> error MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION 22023
SELECT from_csv('x', 'a int', map('mode','dropmalformed'));
--> error PARSE_MODE_UNSUPPORTED 42601
SELECT from_csv('1,a,1.5,2020-01-01', 'a variant,b variant,c variant,d variant') x;
--> struct<x:struct<a:variant,b:variant,c:variant,d:variant>>
--> {1, "a", 1.5, "2020-01-01"}
SELECT schema_of_csv('1,3000000000,12345678901234567890,1.5,1e3,true,2020-01-01,2020-01-01T01:02:03,a,,NaN, 1,2020-01,2020-1-1,1d') x, schema_of_csv('1.50',map('prefersDecimal','true')) y;
--> struct<x:string,y:string>
--> STRUCT<_c0: INT, _c1: BIGINT, _c2: DECIMAL(20,0), _c3: DOUBLE, _c4: DOUBLE, _c5: BOOLEAN, _c6: DATE, _c7: TIMESTAMP, _c8: STRING, _c9: STRING, _c10: DOUBLE, _c11: DOUBLE, _c12: TIMESTAMP, _c13: TIMESTAMP, _c14: DOUBLE>	STRUCT<_c0: DOUBLE>
SELECT to_csv(struct(1,' a ','a,b','q"r','s\\t','',null,'x\ny',1.5e10,1.50,true,date'2020-01-02',timestamp'2020-01-02 03:04:05',timestamp_ntz'2020-01-02 03:04:05',x'0102',array(1,null),map('a',1),struct(1,'a'),interval 1 day,'#a','a\\,b', 0.00000001)) x, to_csv(struct('#a')) y, to_csv(struct(cast(null as int))) z;
--> struct<x:string,y:string,z:string>
--> 1,a,"a,b","q\"r",s\t,"",,"x\ny",1.5E10,1.50,true,2020-01-02,2020-01-02T03:04:05.000Z,2020-01-02T03:04:05.000,[01 02],"[1,]",{a -> 1},"{1, a}",INTERVAL '1' DAY,#a,"a\\,b",1E-8	"#a"	NULL
SELECT to_csv(struct(1,null,'','a"b'),map('quoteAll','true')) x, to_csv(struct(null,'','a"b',' '),map('nullValue','N','emptyValue','E','escapeQuotes','false')) y, to_csv(struct('a"b'),map('escape','"')) z;
--> struct<x:string,y:string,z:string>
--> "1","","","a\"b"	N,E,a"b,E	"a""b"
SELECT to_csv(1);
--> error DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE 42K09
SELECT to_csv(struct(parse_json('1')));
--> error DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE 42K09
