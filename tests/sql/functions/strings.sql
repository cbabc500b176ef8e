CREATE TEMP VIEW t AS SELECT * FROM VALUES ('hello wORLD, and more'), ('  ñandú ß '), (''), (NULL) AS t(s);
SELECT length(s), octet_length(s), bit_length(s), upper(s), lower(s), initcap(s), reverse(s), ascii(s), soundex(s) FROM t;
--> struct<length(s):int,octet_length(s):int,bit_length(s):int,upper(s):string,lower(s):string,initcap(s):string,reverse(s):string,ascii(s):int,soundex(s):string>
--> 0	0	0	''	''	''	''	0	''
--> 10	13	104	'  ÑANDÚ SS '	'  ñandú ß '	'  Ñandú Ss '	' ß údnañ  '	32	'  ñandú ß '
--> 21	21	168	HELLO WORLD, AND MORE	hello world, and more	Hello World, And More	erom dna ,DLROw olleh	104	H464
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT substring(s, 3), substring(s, 0, 2), substr(s, -3, 2), substring(s, -30, 12), substring(s, 2, -1), left(s, 4), right(s, 4), right(s, -1), overlay(s PLACING '_' FROM 2) FROM t;
--> struct<substring(s, 3, 2147483647):string,substring(s, 0, 2):string,substr(s, -3, 2):string,substring(s, -30, 12):string,substring(s, 2, -1):string,left(s, 4):string,right(s, 4):string,right(s, -1):string,overlay(s, _, 2, -1):string>
--> ''	''	''	''	''	''	''	''	_
--> 'ñandú ß '	'  '	' ß'	''	''	'  ña'	'ú ß '	''	' _ñandú ß '
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> llo wORLD, and more	he	or	hel	''	hell	more	''	h_llo wORLD, and more
SELECT trim(s), ltrim(s), rtrim(s), trim(BOTH ' ßh' FROM s), btrim(s, 'he'), lpad(s, 12, 'é-'), rpad(s, 3), repeat(s, 2) FROM t;
--> struct<trim(s):string,ltrim(s):string,rtrim(s):string,TRIM(BOTH  ßh FROM s):string,btrim(s, he):string,lpad(s, 12, é-):string,rpad(s, 3,  ):string,repeat(s, 2):string>
--> ''	''	''	''	''	é-é-é-é-é-é-	'   '	''
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> hello wORLD, and more	hello wORLD, and more	hello wORLD, and more	ello wORLD, and more	llo wORLD, and mor	hello wORLD,	hel	hello wORLD, and morehello wORLD, and more
--> ñandú ß	'ñandú ß '	'  ñandú ß'	ñandú	'  ñandú ß '	'é-  ñandú ß '	'  ñ'	'  ñandú ß   ñandú ß '
SELECT instr(s, 'd'), locate('d', s, 7), position('' IN s), replace(s, 'l', 'LL'), replace(s, 'l'), translate(s, 'lñd', 'é1'), substring_index(s, ' ', 2), substring_index(s, ' ', -1), split_part(s, ' ', 2), split_part(s, ' ', -1) FROM t;
--> struct<instr(s, d):int,locate(d, s, 7):int,locate(, s, 1):int,replace(s, l, LL):string,replace(s, l, ):string,translate(s, lñd, é1):string,substring_index(s,  , 2):string,substring_index(s,  , -1):string,split_part(s,  , 2):string,split_part(s,  , -1):string>
--> 0	0	1	''	''	''	''	''	''	''
--> 16	16	1	heLLLLo wORLD, and more	heo wORLD, and more	heééo wORLD, an more	hello wORLD,	more	wORLD,	more
--> 6	0	1	'  ñandú ß '	'  ñandú ß '	'  1anú ß '	' '	''	''	''
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT concat(s, '!', 1), s || s, concat_ws('-', s, NULL, array('a', NULL), 2), startswith(s, 'hello w'), endswith(s, ' '), contains(s, 'dú'), contains(s, s), levenshtein(s, 'hello') FROM t;
--> struct<concat(s, !, 1):string,concat(s, s):string,concat_ws(-, s, NULL, array(a, NULL), 2):string,startswith(s, hello w):boolean,endswith(s,  ):boolean,contains(s, dú):boolean,contains(s, s):boolean,levenshtein(s, hello):int>
--> !1	''	-a-2	false	false	false	true	5
--> '  ñandú ß !1'	'  ñandú ß   ñandú ß '	'  ñandú ß -a-2'	false	true	true	true	10
--> NULL	NULL	a-2	NULL	NULL	NULL	NULL	NULL
--> hello wORLD, and more!1	hello wORLD, and morehello wORLD, and more	hello wORLD, and more-a-2	true	false	false	true	16
SELECT chr(65), chr(233), space(2), find_in_set('b', 'a,b'), elt(2, 'a', 'b'), concat(), concat(X'01', X'02'), substring(X'010203', 2, 1), length(X'C3A9');
--> struct<chr(65):string,chr(233):string,space(2):string,find_in_set(b, a,b):int,elt(2, a, b):string,concat():string,concat(X'01', X'02'):binary,substring(X'010203', 2, 1):binary,length(X'C3A9'):int>
--> A	é	'  '	2	b	''	X'0102'	X'02'	2
SELECT s, s LIKE 'ab%', s LIKE '%ab', s LIKE '%special%requests%', s LIKE 'a_', s LIKE 'ab%ab', s LIKE '%', s LIKE 'a\\%', s LIKE 'a!_' ESCAPE '!', s ILIKE 'AB', s NOT LIKE '%_b%', 'ab' LIKE s FROM VALUES ('ab'), ('abab'), ('aé'), ('a%'), ('a_'), (''), (NULL), ('requests special'), ('specialrequests'), ('a long run of text that fills one register before spacial special words and then, at last, requests') AS t(s);
--> struct<s:string,s LIKE ab%:boolean,s LIKE %ab:boolean,s LIKE %special%requests%:boolean,s LIKE a_:boolean,s LIKE ab%ab:boolean,s LIKE %:boolean,s LIKE a\%:boolean,s LIKE a!_ ESCAPE '!':boolean,ilike(s, AB):boolean,(NOT s LIKE %_b%):boolean,ab LIKE s:boolean>
--> ''	false	false	false	false	false	true	false	false	false	true	false
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> a long run of text that fills one register before spacial special words and then, at last, requests	false	false	true	false	false	true	false	false	false	false	false
--> a%	false	false	false	true	false	true	true	false	false	true	true
--> a_	false	false	false	true	false	true	false	true	false	true	true
--> ab	true	true	false	true	false	true	false	false	true	false	true
--> abab	true	true	false	false	true	true	false	false	false	false	false
--> aé	false	false	false	true	false	true	false	false	false	true	false
--> requests special	false	false	false	false	false	true	false	false	false	true	false
--> specialrequests	false	false	true	false	false	true	false	false	false	true	false
SELECT 'a' LIKE 'a\\';
--> error INVALID_FORMAT.ESC_AT_THE_END 42601
SELECT 'a' LIKE '\\a';
--> error INVALID_FORMAT.ESC_IN_THE_MIDDLE 42601
SELECT s RLIKE '^\\d+-', regexp_extract(s, '(\\d+)-(\\w+)?', 2), regexp_extract_all(s, '(\\d)'), regexp_replace(s, '(\\d)(\\d)', '$2\\$$1'), regexp_replace(s, 'x*', '-'), regexp_count(s, '\\d'), regexp_substr(s, '[a-z]+'), regexp_instr(s, '-') FROM VALUES ('12-ab 34-'), ('é-'), (''), (NULL) AS t(s);
--> struct<RLIKE(s, ^\d+-):boolean,regexp_extract(s, (\d+)-(\w+)?, 2):string,regexp_extract_all(s, (\d), 1):array<string>,regexp_replace(s, (\d)(\d), $2\$$1, 1):string,regexp_replace(s, x*, -, 1):string,regexp_count(s, \d):int,regexp_substr(s, [a-z]+):string,regexp_instr(s, -, 0):int>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> false	''	[]	''	-	0	NULL	0
--> false	''	[]	é-	-é---	0	NULL	2
--> true	ab	[1, 2, 3, 4]	2$1-ab 4$3-	-1-2---a-b- -3-4---	4	ab	3
SELECT split(s, ','), split(s, ',', 2), split(s, ''), split(s, '(?=b)'), split(s, p) FROM VALUES ('a,b,,', ','), (',é', 'é'), ('', 'x') AS t(s, p);
--> struct<split(s, ,, -1):array<string>,split(s, ,, 2):array<string>,split(s, , -1):array<string>,split(s, (?=b), -1):array<string>,split(s, p, -1):array<string>>
--> ['', é]	['', é]	[,, é]	[,é]	[,, '']
--> ['']	['']	['']	['']	['']
--> [a, b, '', '']	[a, b,,]	[a, ,, b, ,, ,]	[a,, b,,]	[a, b, '', '']
SELECT 'a.b' RLIKE '^[\\w-.]+$' AS a, 'b' RLIKE '[a-z&&[^b]]' AS b, 'A1' RLIKE '\\p{Upper}\\p{Digit}' AS c, 'é' RLIKE '\\u00e9' AS d, str_to_map('a:1,b') AS m;
--> struct<a:boolean,b:boolean,c:boolean,d:boolean,m:map<string,string>>
--> true	false	true	true	{a -> 1, b -> NULL}
SELECT regexp_extract('a', 'a', 2);
--> error INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX 22023
SELECT regexp_replace('a', '(', '');
--> error INVALID_PARAMETER_VALUE.PATTERN 22023
SELECT base64('hello'), unbase64('aGVsbG8='), base64(repeat('x', 60)) AS long, encode('é', 'UTF-16'), decode(X'E9', 'ISO-8859-1');
--> struct<base64(hello):string,unbase64(aGVsbG8=):binary,long:string,encode(é, UTF-16):binary,decode(X'E9', ISO-8859-1):string>
--> aGVsbG8=	X'68656C6C6F'	eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4\r\neHh4	X'FEFF00E9'	é
SELECT format_number(x, 2), format_number(x, 0) FROM VALUES (1234567.891D), (-0.125D), (2.5D), (1e20D) AS t(x);
--> struct<format_number(x, 2):string,format_number(x, 0):string>
--> -0.12	-0
--> 1,234,567.89	1,234,568
--> 100,000,000,000,000,000,000.00	100,000,000,000,000,000,000
--> 2.50	2
SELECT format_number(1234.565, 2), format_number(5, 1), format_string('%d|%5s|%-5s|%05d|%.2f|%,d|%x|%e|%%|%s|%1$+d', 1, 'a', 'b', -42, 2.675D, 1234567, -1, 12345.678D, NULL) AS f;
--> struct<format_number(1234.565, 2):string,format_number(5, 1):string,f:string>
--> 1,234.56	5.0	1|    a|b    |-0042|2.68|1,234,567|ffffffff|1.234568e+04|%|null|+1
