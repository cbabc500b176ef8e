SELECT to_xml(named_struct('_id',1,'a','x<&>"y','b',array(1,2),'c',named_struct('_k','v"','_VALUE',2),'d',map('k',1),'e',null,'f',x'01','g',timestamp'2020-01-02 03:04:05','h','','i',array(array(1)),'j',named_struct('z',null),'k',1.5e10)) x;
--> struct<x:string>
--> <ROW id="1">\n    <a>x&lt;&amp;>"y</a>\n    <b>1</b>\n    <b>2</b>\n    <c k="v&quot;">2</c>\n    <d>\n        <k>1</k>\n    </d>\n    <f>[01]</f>\n    <g>2020-01-02T03:04:05.000Z</g>\n    <h></h>\n    <i>\n        <item>1</item>\n    </i>\n    <j/>\n    <k>1.5E10</k>\n</ROW>
SELECT to_xml(named_struct('a',cast(null as int),'b',array(1,null)),map('nullValue','N','indent','')) x, to_xml(named_struct('a',cast(null as int))) y, to_xml(named_struct('v',parse_json('{"a":[1,2],"_b":"c"}'))) z;
--> struct<x:string,y:string,z:string>
--> <ROW><a>N</a><b>1</b><b>N</b></ROW>\n	<ROW/>	<ROW>\n    <v b="c">\n        <a>1</a>\n        <a>2</a>\n    </v>\n</ROW>
SELECT from_xml('<r id="7"><a> 1 </a><s> x </s><e/><f></f><n k="1">t</n><m><p>1</p></m><o k="2">3</o>u<c><![CDATA[<]]>&amp;</c></r>','_id int,a int,s string,e string,f int,n struct<_k:int,_VALUE:string>,m string,o int,_VALUE string,c string') x;
--> struct<x:struct<_id:int,a:int,s:string,e:string,f:int,n:struct<_k:int,_VALUE:string>,m:string,o:int,_VALUE:string,c:string>>
--> {7, 1, x, '', NULL, {1, t}, <p>1</p>, 3, u, <&}
SELECT from_xml('<r><a>1</a><b>x</b><c>3</c></r>','a int,b int,c int,_corrupt_record string') x, from_xml('<r><a>1</a>','a int,_corrupt_record string') y, from_xml('','a int') z, from_xml('<r><a>1</a><a>2</a></r>','a int') w, from_xml('<r><a/></r>','a struct<b:int>') v, from_xml('<r><a>1</a><b>1,000.5</b><c>+3</c></r>','a boolean,b double,c int') u;
--> struct<x:struct<a:int,b:int,c:int,_corrupt_record:string>,y:struct<a:int,_corrupt_record:string>,z:struct<a:int>,w:struct<a:int>,v:struct<a:struct<b:int>>,u:struct<a:boolean,b:double,c:int>>
--> {1, NULL, NULL, <r><a>1</a><b>x</b><c>3</c></r>}	{NULL, <r><a>1</a>}	{NULL}	{2}	{{NULL}}	{true, 1000.5, 3}
SELECT from_xml('<r><a>x</a></r>','a int',map('mode','FAILFAST'));
--> error MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION 22023
SELECT from_xml('<r><a>x</a></r>','array<int>');
--> error DATATYPE_MISMATCH.INVALID_XML_SCHEMA 42K09
SELECT from_xml('<r k="1"><a>1</a><a>x</a><b><c>1.50</c></b><d/></r>','variant') x;
--> struct<x:variant>
--> {"_k":1,"a":[1,"x"],"b":{"c":1.50},"d":null}
SELECT schema_of_xml('<r id="1">t<a>1</a><a>1.5</a><b k="x">true</b><c/><d>2020-01-01</d><e><f>1</f></e><g>12345678901234567890123</g><h>1d</h>u</r>') x, schema_of_xml('<r>1</r>') y, schema_of_xml('<r/>') z, schema_of_xml('<r><a>1</a><a><b>1</b></a><c k="1"/></r>') w;
--> struct<x:string,y:string,z:string,w:string>
--> STRUCT<_VALUE: ARRAY<STRING>, _id: BIGINT, a: ARRAY<DOUBLE>, b: STRUCT<_VALUE: BOOLEAN, _k: STRING>, c: STRING, d: DATE, e: STRUCT<f: BIGINT>, g: DOUBLE, h: STRING>	STRUCT<_VALUE: BIGINT>	STRUCT<>	STRUCT<a: ARRAY<STRING>, c: STRUCT<_k: BIGINT>>
SELECT xpath('<a><b>1</b><b k="v">2</b></a>','a/b/text()') a, xpath('<a><b>1</b></a>','a/b') b, xpath('<a k="1"/>','//@k') c, xpath_string('<a> <b>1</b>x</a>','a') d, xpath_int('<a>1.9</a>','a') e, xpath_int('<a>x</a>','a') f, xpath_double('<a>x</a>','a') g, xpath_boolean('<a/>','a/b') h, xpath_short('<a>70000</a>','a') i, xpath_long('<a><b>1</b><b>2</b></a>','sum(a/b)') j, xpath_string('','a') k, xpath_string('<a/>','') l, xpath_float('<a>1.1</a>','a') m;
--> struct<a:array<string>,b:array<string>,c:array<string>,d:string,e:int,f:int,g:double,h:boolean,i:smallint,j:bigint,k:string,l:string,m:float>
--> [1, 2]	[NULL]	[1]	' 1x'	1	0	nan	false	4464	3	NULL	NULL	1.100000023841858
SELECT xpath_string('<a/>',string(id)) from range(1);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT from_xml('<r><x>1</x><y>2</y></r>', 'X int, xs_any string') a, from_xml('<r><a><b>x</b></a><c>1</c></r>', 'a struct<b:int>, c int') b, from_xml('<r><a>&x;</a></r>', 'a string') c, from_xml('<r><a>x<!-- & -->y</a></r>', 'a string') d;
--> struct<a:struct<X:int,xs_any:string>,b:struct<a:struct<b:int>,c:int>,c:struct<a:string>,d:struct<a:string>>
--> {1, 2}	{NULL, NULL}	{NULL}	{xy}
SELECT xpath_string('<a>x<![CDATA[&]]></a>', 'a/text()') a, xpath('<a><!--c--><b/></a>', '//comment()') b;
--> struct<a:string,b:array<string>>
--> x&	[c]
