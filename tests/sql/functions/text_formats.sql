SELECT v, to_char(v,'999,099.99'), to_char(v,'S$9999.9'), to_char(v,'9999.99MI'), to_char(v,'MI9999'),
  to_char(v,'9999.99PR'), to_char(v,'$00,000.'), to_char(v,'.99S'), to_char(v,'9G999D999S'),
  to_char(v,'S9'),to_char(v,'9MI'),to_char(v,'9999.PR') from values
  0,0.5,-0.5,12,-12,1234.5,-1234.56,123456,0.001 t(v);
--> struct<v:decimal(13,3),to_char(v, 999,099.99):string,to_char(v, S$9999.9):string,to_char(v, 9999.99MI):string,to_char(v, MI9999):string,to_char(v, 9999.99PR):string,to_char(v, $00,000.):string,to_char(v, .99S):string,to_char(v, 9G999D999S):string,to_char(v, S9):string,to_char(v, 9MI):string,to_char(v, 9999.PR):string>
--> -0.500	'    000.50'	-$   0.5	'   0.50-'	-####	'    <.50>'	'$## ### '	.50-	'    0.500-'	-#	#-	'<####> '
--> -12.000	'    012.00'	-$  12.0	'  12.00-'	'  -12'	'  <12.00>'	'$00,012 '	.##-	'   12.000-'	-#	#-	'  <12> '
--> -1234.560	'  1,234.56'	-$####.#	1234.56-	-####	<1234.56>	'$## ### '	.##-	1,234.560-	-#	#-	'<####> '
--> 0.000	'    000.00'	+$   0.0	'   0.00 '	'     '	'   0.00  '	'$00,000 '	.00+	'    0.000+'	' +'	'  '	'   0   '
--> 0.001	### ###.##	+$####.#	'####.## '	' ####'	'####.##  '	'$## ### '	.##+	'    0.001+'	+#	'# '	'####   '
--> 0.500	'    000.50'	+$   0.5	'   0.50 '	' ####'	'   0.50  '	'$## ### '	.50+	'    0.500+'	+#	'# '	'####   '
--> 12.000	'    012.00'	+$  12.0	'  12.00 '	'   12'	'  12.00  '	'$00,012 '	.##+	'   12.000+'	+#	'# '	'  12   '
--> 1234.500	'  1,234.50'	+$1234.5	'1234.50 '	' ####'	'1234.50  '	'$## ### '	.##+	1,234.500+	+#	'# '	'####   '
--> 123456.000	123,456.00	+$####.#	'####.## '	' ####'	'####.##  '	'$## ### '	.##+	# ###.###+	+#	'# '	'####   '
SELECT v, try_to_number(v,'9,999.99'), try_to_number(v,'S$999'), try_to_number(v,'999PR'),
  try_to_number(v,'000MI'), try_to_number(v,'0,009'), try_to_number(v,'99.9S') from values
  '1,234.5','1234','','.','.5','<12>','<12','12>','-$12','+$1','012-',' 12 ','1,23',',123','12.','1.234','0,001','1.5-','$',' '
  t(v);
--> struct<v:string,try_to_number(v, 9,999.99):decimal(6,2),try_to_number(v, S$999):decimal(3,0),try_to_number(v, 999PR):decimal(3,0),try_to_number(v, 000MI):decimal(3,0),try_to_number(v, 0,009):decimal(4,0),try_to_number(v, 99.9S):decimal(3,1)>
--> $	NULL	NULL	NULL	NULL	NULL	NULL
--> ' '	NULL	NULL	NULL	NULL	NULL	NULL
--> ' 12 '	12.00	NULL	12	NULL	NULL	12.0
--> ''	NULL	NULL	NULL	NULL	NULL	NULL
--> +$1	NULL	1	NULL	NULL	NULL	NULL
--> ,123	123.00	NULL	NULL	NULL	NULL	NULL
--> -$12	NULL	-12	NULL	NULL	NULL	NULL
--> .	NULL	NULL	NULL	NULL	NULL	NULL
--> .5	0.50	NULL	NULL	NULL	NULL	0.5
--> 0,001	1.00	NULL	NULL	NULL	1	NULL
--> 012-	NULL	NULL	NULL	-12	NULL	NULL
--> 1,23	123.00	NULL	NULL	NULL	NULL	NULL
--> 1,234.5	1234.50	NULL	NULL	NULL	NULL	NULL
--> 1.234	NULL	NULL	NULL	NULL	NULL	NULL
--> 1.5-	NULL	NULL	NULL	NULL	NULL	-1.5
--> 12.	12.00	NULL	NULL	NULL	NULL	12.0
--> 1234	NULL	NULL	NULL	NULL	NULL	NULL
--> 12>	NULL	NULL	NULL	NULL	NULL	NULL
--> <12	NULL	NULL	NULL	NULL	NULL	NULL
--> <12>	NULL	NULL	-12	NULL	NULL	NULL
SELECT to_number('1','9$');
--> error INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT 42601
SELECT to_number('1','9,,9');
--> error INVALID_FORMAT.CONT_THOUSANDS_SEPS 42601
SELECT to_number('1','9.9,9');
--> error INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC 42601
SELECT to_number('1','SS9');
--> error INVALID_FORMAT.WRONG_NUM_TOKEN 42601
SELECT to_number('1','9x');
--> error INVALID_FORMAT.UNEXPECTED_TOKEN 42601
SELECT to_number('x','9');
--> error INVALID_FORMAT.MISMATCH_INPUT 42601
SELECT to_number('1',null), to_char(1,null), to_char(1.5d,'9.9'), to_char('1.5','9.9'),
  to_char(date'2020-01-02','y'), to_char(x'41','hex'), to_char(x'41','utf-8'), to_varchar(x'41','base64');
--> struct<to_number(1, NULL):decimal(10,0),to_char(1, NULL):string,to_char(1.5, 9.9):string,to_char(1.5, 9.9):string,date_format(DATE '2020-01-02', y):string,hex(X'41'):string,decode(X'41', utf-8):string,to_varchar(X'41'):string>
--> NULL	NULL	1.5	1.5	2020	41	A	QQ==
SELECT to_char(x'41','x');
--> error INVALID_PARAMETER_VALUE.BINARY_FORMAT 22023
SELECT u, try_parse_url(u,'HOST'), try_parse_url(u,'PATH'), try_parse_url(u,'QUERY'), try_parse_url(u,'REF'),
  try_parse_url(u,'PROTOCOL'), try_parse_url(u,'FILE'), try_parse_url(u,'AUTHORITY'),
  try_parse_url(u,'USERINFO'), try_parse_url(u,'QUERY','k') from values
  'https://me:pw@example.org:8080/a/b%20c?x=1&k=v&k=w#top','example.org/a','mailto:a@example.org','http://under_score.example/p','http://[::1]:80/','file:///tmp/x','http://','a b','','http://example.org?k=','http://1.2.3.400/x','http://example.org/é?k=%zz','//h/p',':x','http://h:x/','http://example.org/a#b#c'
  t(u);
--> struct<u:string,try_parse_url(u, HOST):string,try_parse_url(u, PATH):string,try_parse_url(u, QUERY):string,try_parse_url(u, REF):string,try_parse_url(u, PROTOCOL):string,try_parse_url(u, FILE):string,try_parse_url(u, AUTHORITY):string,try_parse_url(u, USERINFO):string,try_parse_url(u, QUERY, k):string>
--> ''	NULL	''	NULL	NULL	NULL	''	NULL	NULL	NULL
--> //h/p	h	/p	NULL	NULL	NULL	/p	h	NULL	NULL
--> :x	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> a b	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> example.org/a	NULL	example.org/a	NULL	NULL	NULL	example.org/a	NULL	NULL	NULL
--> file:///tmp/x	NULL	/tmp/x	NULL	NULL	file	/tmp/x	NULL	NULL	NULL
--> http://	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://1.2.3.400/x	NULL	/x	NULL	NULL	http	/x	1.2.3.400	NULL	NULL
--> http://[::1]:80/	[::1]	/	NULL	NULL	http	/	[::1]:80	NULL	NULL
--> http://example.org/a#b#c	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://example.org/é?k=%zz	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> http://example.org?k=	example.org	''	k=	NULL	http	?k=	example.org	NULL	''
--> http://h:x/	NULL	/	NULL	NULL	http	/	h:x	NULL	NULL
--> http://under_score.example/p	NULL	/p	NULL	NULL	http	/p	under_score.example	NULL	NULL
--> https://me:pw@example.org:8080/a/b%20c?x=1&k=v&k=w#top	example.org	/a/b%20c	x=1&k=v&k=w	top	https	/a/b%20c?x=1&k=v&k=w	me:pw@example.org:8080	me:pw	v
--> mailto:a@example.org	NULL	NULL	NULL	NULL	mailto	NULL	NULL	NULL	NULL
SELECT parse_url('a b','HOST');
--> error INVALID_URL 22P02
SELECT url_encode('a b&é*~'), url_decode('a+b%C3%A9%FF'), try_url_decode('%4'), try_url_decode('%41');
--> struct<url_encode(a b&é*~):string,url_decode(a+b%C3%A9%FF):string,try_url_decode(%4):string,try_url_decode(%41):string>
--> a+b%26%C3%A9*%7E	a bé�	NULL	A
SELECT hex(aes_encrypt('secret','0123456789abcdef','ECB')),
  aes_encrypt('secret','0123456789abcdef','CBC','PKCS',unhex(repeat('01',16))),
  aes_encrypt('secret','0123456789abcdef','gcm','none',unhex(repeat('01',12)),'more'),
  aes_decrypt(aes_encrypt('s','0123456789abcdef'),'0123456789abcdef'),
  try_aes_decrypt('abc','0123456789abcdef');
--> struct<hex(aes_encrypt(secret, 0123456789abcdef, ECB, DEFAULT, , )):string,aes_encrypt(secret, 0123456789abcdef, CBC, PKCS, unhex(repeat(01, 16)), ):binary,aes_encrypt(secret, 0123456789abcdef, gcm, none, unhex(repeat(01, 12)), more):binary,aes_decrypt(aes_encrypt(s, 0123456789abcdef, GCM, DEFAULT, , ), 0123456789abcdef, GCM, DEFAULT, ):binary,try_aes_decrypt(abc, 0123456789abcdef, GCM, DEFAULT, ):binary>
--> 88DA3EE1113B9C49E9937DFC0981A173	X'0101010101010101010101010101010153C76C032DF7E5FAA08943EE4303832F'	X'010101010101010101010101402D6F90CE1C597E60B77BCD4F03E4A80D8DA48876FE'	X'73'	NULL
SELECT aes_encrypt('s','short');
--> error INVALID_PARAMETER_VALUE.AES_KEY_LENGTH 22023
SELECT aes_encrypt('s','0123456789abcdef','CTR');
--> error UNSUPPORTED_FEATURE.AES_MODE 0A000
SELECT aes_encrypt('s','0123456789abcdef','ECB','PKCS','iv');
--> error UNSUPPORTED_FEATURE.AES_MODE_IV 0A000
SELECT aes_encrypt('s','0123456789abcdef','CBC','PKCS','iv');
--> error INVALID_PARAMETER_VALUE.AES_IV_LENGTH 22023
SELECT aes_decrypt(repeat('x',40),'0123456789abcdef');
--> error INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR 22023
SELECT sentences('It rains. Does it? A well-known fact, isn''t it: 3.5 mm\nfell!') a, sentences(''),
  sentences('a b','en'), sentences(null,null,null);
--> struct<a:array<array<string>>,sentences(, , ):array<array<string>>,sentences(a b, en, ):array<array<string>>,sentences(NULL, NULL, NULL):array<array<string>>>
--> [[It, rains], [Does, it], [A, well-known, fact, isn't, it, 3.5, mm, fell]]	[]	[[a, b]]	NULL
SELECT mask('Aé1É-😀'), mask('Ab1-',null,'*',null,'#'), quote('a''b'), luhn_check('79927398713'),
  is_valid_utf8(x'eda080'), make_valid_utf8(x'41e282f0'), try_validate_utf8(x'ff'), validate_utf8('a');
--> struct<mask(Aé1É-😀, X, x, n, NULL):string,mask(Ab1-, NULL, *, NULL, #):string,quote(a'b):string,luhn_check(79927398713):boolean,is_valid_utf8(X'EDA080'):boolean,make_valid_utf8(X'41E282F0'):string,try_validate_utf8(X'FF'):string,validate_utf8(a):string>
--> XxnX-😀	A*1#	'a\'b'	true	false	A��	NULL	a
SELECT format_number(1234.567,'#,###.#'), format_number(0.5d,'0.00%'), format_number(12345L,''),
  format_number(-0.04,'#.#'), format_number(1234.5f,'$#,##0.00;(#)'), format_number(12345.678d,'0.00E0');
--> struct<format_number(1234.567, #,###.#):string,format_number(0.5, 0.00%):string,format_number(12345, ):string,format_number(-0.04, #.#):string,format_number(1234.5, $#,##0.00;(#)):string,format_number(12345.678, 0.00E0):string>
--> 1,234.6	50.00%	12,345	-0	$1,234.50	1.23E4
SELECT format_string('%c %g %g %(d %#x %<s %5.2s|%-5d|%b', 65, 12.5d, 1e10d, -3, 255, 'abc', 7, null),
  format_string('%s %s %s %.2f', date'2020-01-01', 1.50, array(1), 1.5d);
--> struct<format_string(%c %g %g %(d %#x %<s %5.2s|%-5d|%b, 65, 12.5, 1.0E10, -3, 255, abc, 7, NULL):string,format_string(%s %s %s %.2f, DATE '2020-01-01', 1.50, array(1), 1.5):string>
--> A 12.5000 1.00000e+10 (3) 0xff 255    ab|7    |false	18262 1.50 [1] 1.50
SELECT decode(1,1,2,3), decode(2,1,2), encode('é','utf-16'), encode('é','iso-8859-1'),
  decode(x'00e9','utf-16'), decode(x'000000e9','utf-32'), unbase64('YQ'), base64(repeat('a',60)),
  unhex('abc'), to_binary('YQ==','base64'), try_to_binary('Y','base64'), initcap(' aB  éa c');
--> struct<decode(1, 1, 2, 3):int,decode(2, 1, 2):bigint,encode(é, utf-16):binary,encode(é, iso-8859-1):binary,decode(X'00E9', utf-16):string,decode(X'000000E9', utf-32):string,unbase64(YQ):binary,base64(repeat(a, 60)):string,unhex(abc):binary,to_binary(YQ==, base64):binary,try_to_binary(Y, base64):binary,initcap( aB  éa c):string>
--> 2	NULL	X'FEFF00E9'	X'E9'	é	é	X'61'	YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh\r\nYWFh	X'0ABC'	X'61'	NULL	' Ab  Éa C'
SELECT lpad(x'01',3), md5('a'), sha2('a',384), sha1(''), 'hawk' like 'h%k', contains('abc','b'),
  concat_ws('-','a','b'), reverse('abc');
--> struct<lpad(X'01', 3, X'00'):binary,md5(a):string,sha2(a, 384):string,sha1():string,hawk LIKE h%k:boolean,contains(abc, b):boolean,concat_ws(-, a, b):string,reverse(abc):string>
--> X'000001'	0cc175b9c0f1b6a831c399e269772661	54a59b9f22b0b80880d8427e548b7c23abd873486e1f035dce9cd697e85175033caa88e6d57bc35efae0b5afd3145f31	da39a3ee5e6b4b0d3255bfef95601890afd80709	true	true	a-b	cba
