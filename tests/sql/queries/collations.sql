CREATE TEMP VIEW words AS SELECT w, w COLLATE UTF8_LCASE l, w COLLATE UNICODE_CI_AI u, w COLLATE UTF8_BINARY_RTRIM r, w COLLATE sv s FROM VALUES 'Äpfel', 'apfel', 'APFEL', 'apfel  ', 'zebra', 'Öl', 'a much longer Word', 'A MUCH LONGER WORD', NULL t(w);
SELECT count(DISTINCT w), count(DISTINCT l), count(DISTINCT u), count(DISTINCT r), count(DISTINCT array(l)), count(DISTINCT struct(u, 1)), approx_count_distinct(l) FROM words;
--> struct<count(DISTINCT w):bigint,count(DISTINCT l):bigint,count(DISTINCT u):bigint,count(DISTINCT r):bigint,count(DISTINCT array(l)):bigint,count(DISTINCT struct(u, 1)):bigint,approx_count_distinct(l):bigint>
--> 8	6	5	7	7	6	6
SELECT lower(l), count(*) FROM words GROUP BY l;
--> struct<lower(l):string collate UTF8_LCASE,count(1):bigint>
--> 'apfel  '	1
--> NULL	1
--> a much longer word	2
--> apfel	2
--> zebra	1
--> äpfel	1
--> öl	1
SELECT w FROM words ORDER BY s DESC, w;
--> struct<w:string>
--> Öl
--> Äpfel
--> zebra
--> 'apfel  '
--> APFEL
--> apfel
--> A MUCH LONGER WORD
--> a much longer Word
--> NULL
SELECT w FROM words ORDER BY u, w LIMIT 5;
--> struct<w:string>
--> NULL
--> A MUCH LONGER WORD
--> a much longer Word
--> APFEL
--> apfel
SELECT w, l = 'Apfel', u <= 'apfel', r IN ('apfel ', 'x'), u IN ('OL', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'ZEBRA', NULL), l <=> NULL, l BETWEEN 'B' AND 'ZZ' FROM words;
--> struct<w:string,(l = 'Apfel' collate UTF8_LCASE):boolean,(u <= 'apfel' collate UNICODE_CI_AI):boolean,(r IN ('apfel ' collate UTF8_BINARY_RTRIM, 'x' collate UTF8_BINARY_RTRIM)):boolean,(u IN ('OL' collate UNICODE_CI_AI, 'a' collate UNICODE_CI_AI, 'b' collate UNICODE_CI_AI, 'c' collate UNICODE_CI_AI, 'd' collate UNICODE_CI_AI, 'e' collate UNICODE_CI_AI, 'f' collate UNICODE_CI_AI, 'g' collate UNICODE_CI_AI, 'ZEBRA' collate UNICODE_CI_AI, NULL)):boolean,(l <=> NULL):boolean,between(l, B, ZZ):boolean>
--> 'apfel  '	false	false	true	NULL	false	false
--> A MUCH LONGER WORD	false	true	false	NULL	false	false
--> APFEL	true	true	false	NULL	false	false
--> NULL	NULL	NULL	NULL	NULL	true	NULL
--> a much longer Word	false	true	false	NULL	false	false
--> apfel	true	true	true	NULL	false	false
--> zebra	false	false	false	true	false	true
--> Äpfel	false	true	false	NULL	false	false
--> Öl	false	false	false	true	false	false
SELECT a.w, b.w FROM words a JOIN words b ON a.u = b.u WHERE a.l COLLATE UTF8_BINARY = 'APFEL';
--> struct<w:string,w:string>
--> APFEL	APFEL
--> APFEL	apfel
--> APFEL	Äpfel
SELECT a.w, b.w FROM words a JOIN words b ON a.l < b.l AND b.w = 'APFEL';
--> struct<w:string,w:string>
--> A MUCH LONGER WORD	APFEL
--> a much longer Word	APFEL
SELECT w FROM words WHERE 'ZEBRA' IN (SELECT l FROM words) AND l NOT IN (SELECT l FROM words WHERE w = 'APFEL');
--> struct<w:string>
--> 'apfel  '
--> A MUCH LONGER WORD
--> a much longer Word
--> zebra
--> Äpfel
--> Öl
SELECT w, count(*) OVER (PARTITION BY u), rank() OVER (ORDER BY l) FROM words;
--> struct<w:string,count(1) OVER (PARTITION BY u ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):bigint,RANK() OVER (ORDER BY l ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW):int>
--> 'apfel  '	1	6
--> A MUCH LONGER WORD	2	2
--> APFEL	3	4
--> NULL	1	1
--> a much longer Word	2	2
--> apfel	3	4
--> zebra	1	7
--> Äpfel	3	8
--> Öl	1	9
SELECT lower(min(l)), max(s), lower(max(u)) FROM words;
--> struct<lower(min(l)):string collate UTF8_LCASE,max(s):string collate sv,lower(max(u)):string collate UNICODE_CI_AI>
--> a much longer word	Öl	zebra
SELECT count(*) FROM (SELECT l FROM words EXCEPT SELECT 'ZEBRA' COLLATE UTF8_LCASE);
--> struct<count(1):bigint>
--> 6
SELECT l FROM words UNION SELECT w FROM words;
--> error INCOMPATIBLE_COLUMN_TYPE 42825
SELECT array_distinct(array(l, 'ZEBRA', 'x')), array_contains(array('ZEBRA'), l), map(l, 1)['Zebra'], sort_array(array(s, 'ö', 'a')), greatest(l, 'ZZ'), struct(l) = struct('ZEBRA'), hash(l) = hash(w) FROM words WHERE w = 'zebra';
--> struct<array_distinct(array(l, 'ZEBRA' collate UTF8_LCASE, 'x' collate UTF8_LCASE)):array<string collate UTF8_LCASE>,array_contains(array(ZEBRA), l):boolean,map(l, 1)[Zebra]:int,sort_array(array(s, 'ö' collate sv, 'a' collate sv), true):array<string collate sv>,greatest(l, 'ZZ' collate UTF8_LCASE):string collate UTF8_LCASE,(struct(l) = struct(ZEBRA)):boolean,(hash(l) = hash(w)):boolean>
--> [zebra, x]	true	1	[a, zebra, ö]	ZZ	true	true
SELECT map('a' COLLATE UTF8_LCASE, 1, 'A', 2);
--> error DUPLICATED_MAP_KEY 23505
SELECT collation(l), collation(l || 'x'), collation(l || u), collation(l || w COLLATE de), collation(substr(u, 1)), collation(md5(l)), collation(CAST(l AS STRING)), typeof(array(s, 'x')), collation(if(true, l, 'x')), md5(w) = md5(l), CAST(1 AS STRING) = l FROM words WHERE w = 'Öl';
--> struct<collation(l):string,collation(concat(l, 'x' collate UTF8_LCASE)):string,collation(concat(l, u)):string,collation(concat(l, collate(w, de))):string,collation(substr(u, 1, 2147483647)):string,collation(md5(l)):string,collation(CAST(l AS STRING)):string,typeof(array(s, 'x' collate sv)):string,collation((IF(true, l, 'x' collate UTF8_LCASE))):string,(md5(w) = md5(l)):boolean,(1 = l):boolean>
--> SYSTEM.BUILTIN.UTF8_LCASE	SYSTEM.BUILTIN.UTF8_LCASE	null	SYSTEM.BUILTIN.de	SYSTEM.BUILTIN.UNICODE_CI_AI	SYSTEM.BUILTIN.UTF8_BINARY	SYSTEM.BUILTIN.UTF8_BINARY	array<string collate sv>	SYSTEM.BUILTIN.UTF8_LCASE	true	false
SELECT l = u FROM words;
--> error INDETERMINATE_COLLATION_IN_EXPRESSION 42P22
SELECT l = w FROM words;
--> error INDETERMINATE_COLLATION_IN_EXPRESSION 42P22
SELECT upper(l || u) FROM words;
--> error INDETERMINATE_COLLATION_IN_EXPRESSION 42P22
SELECT count(*) FROM words GROUP BY l || u;
--> error INDETERMINATE_COLLATION 42P22
SELECT concat('a' COLLATE de, 'b') = 'ab' COLLATE fr;
--> error COLLATION_MISMATCH.EXPLICIT 42P21
SELECT 'a' COLLATE klingon;
--> error COLLATION_INVALID_NAME 42704
SELECT 'a' COLLATE en_ci_cs;
--> error COLLATION_INVALID_NAME 42704
SELECT collation('a' COLLATE sr_cyrl_srb_ai_ci_rtrim), typeof('a' COLLATE utf8_binary), typeof(CAST('a' AS STRING COLLATE de_cs_as));
--> struct<collation(collate(a, sr_cyrl_srb_ai_ci_rtrim)):string,typeof(collate(a, utf8_binary)):string,typeof(CAST(a AS STRING COLLATE DE)):string>
--> SYSTEM.BUILTIN.sr_Cyrl_SRB_CI_AI_RTRIM	string collate UTF8_BINARY	string collate de
SELECT * FROM collations() WHERE name IN ('UTF8_LCASE', 'de_AUT_CI', 'UNICODE_AI_RTRIM');
--> struct<CATALOG:string,SCHEMA:string,NAME:string,LANGUAGE:string,COUNTRY:string,ACCENT_SENSITIVITY:string,CASE_SENSITIVITY:string,PAD_ATTRIBUTE:string,ICU_VERSION:string>
--> SYSTEM	BUILTIN	UNICODE_AI_RTRIM	NULL	NULL	ACCENT_INSENSITIVE	CASE_SENSITIVE	RTRIM	78.3.0.0
--> SYSTEM	BUILTIN	UTF8_LCASE	NULL	NULL	ACCENT_SENSITIVE	CASE_INSENSITIVE	NO_PAD	NULL
--> SYSTEM	BUILTIN	de_AUT_CI	German	Austria	ACCENT_SENSITIVE	CASE_INSENSITIVE	NO_PAD	78.3.0.0
SELECT contains(l, 'PF'), startswith(u, 'ap'), endswith(r, 'el '), instr(u, 'A'), locate('E', l, 2), replace(u, 'a', '_'), translate(l, 'äF', '1'), split_part(u, 'P', -1), substring_index(l, 'E', 1), find_in_set(l, 'x,APFEL'), btrim(l, 'ÄAL'), rtrim('l', r) FROM words;
--> struct<contains(l, 'PF' collate UTF8_LCASE):boolean,startswith(u, 'ap' collate UNICODE_CI_AI):boolean,endswith(r, 'el ' collate UTF8_BINARY_RTRIM):boolean,instr(u, 'A' collate UNICODE_CI_AI):int,locate('E' collate UTF8_LCASE, l, 2):int,replace(u, 'a' collate UNICODE_CI_AI, '_' collate UNICODE_CI_AI):string collate UNICODE_CI_AI,translate(l, 'äF' collate UTF8_LCASE, '1' collate UTF8_LCASE):string collate UTF8_LCASE,split_part(u, 'P' collate UNICODE_CI_AI, -1):string collate UNICODE_CI_AI,substring_index(l, 'E' collate UTF8_LCASE, 1):string collate UTF8_LCASE,find_in_set(l, 'x,APFEL' collate UTF8_LCASE):int,btrim(l, ÄAL):string collate UTF8_LCASE,TRIM(TRAILING 'l' collate UTF8_BINARY_RTRIM FROM r):string collate UTF8_BINARY_RTRIM>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> false	false	false	0	0	Öl	Öl	Öl	Öl	0	Ö	Ö
--> false	false	false	1	12	_ MUCH LONGER WORD	A MUCH LONGER WORD	A MUCH LONGER WORD	A MUCH LONG	0	' MUCH LONGER WORD'	A MUCH LONGER WORD
--> false	false	false	1	12	_ much longer Word	a much longer Word	a much longer Word	a much long	0	' much longer Word'	a much longer Word
--> false	false	false	5	2	zebr_	zebra	zebra	z	0	zebr	zebra
--> true	true	false	1	4	_PFEL	APEL	FEL	APF	2	PFE	APFEL
--> true	true	true	1	4	'_pfel  '	'apel  '	'fel  '	apf	0	'pfel  '	'apfe  '
--> true	true	true	1	4	_pfel	1pel	fel	Äpf	0	pfe	Äpfe
--> true	true	true	1	4	_pfel	apel	fel	apf	2	pfe	apfe
SELECT l LIKE 'A%D', l RLIKE 'PF', split(l, 'P'), regexp_replace(l, '[AÄ]', '-'), initcap(l), upper(s), lpad(l, 7, 'x'), str_to_map(l, 'M', 'O') FROM words;
--> struct<l LIKE A%D:boolean,RLIKE(l, PF):boolean,split(l, P, -1):array<string collate UTF8_LCASE>,regexp_replace(l, '[AÄ]' collate UTF8_LCASE, '-' collate UTF8_LCASE, 1):string collate UTF8_LCASE,initcap(l):string collate UTF8_LCASE,upper(s):string collate sv,lpad(l, 7, 'x' collate UTF8_LCASE):string collate UTF8_LCASE,str_to_map(l, 'M' collate UTF8_LCASE, 'O' collate UTF8_LCASE):map<string collate UTF8_LCASE,string collate UTF8_LCASE>>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> false	false	[zebra]	zebr-	Zebra	ZEBRA	xxzebra	{zebra -> NULL}
--> false	false	[Öl]	Öl	Öl	ÖL	xxxxxÖl	{Öl -> NULL}
--> false	true	[A, FEL]	-PFEL	Apfel	APFEL	xxAPFEL	{APFEL -> NULL}
--> false	true	[a, 'fel  ']	'-pfel  '	'Apfel  '	'APFEL  '	'apfel  '	{'apfel  ' -> NULL}
--> false	true	[a, fel]	-pfel	Apfel	APFEL	xxapfel	{apfel -> NULL}
--> false	true	[Ä, fel]	-pfel	Äpfel	ÄPFEL	xxÄpfel	{Äpfel -> NULL}
--> true	false	[A MUCH LONGER WORD]	- MUCH LONGER WORD	A Much Longer Word	A MUCH LONGER WORD	'A MUCH '	{'A ' -> NULL, UCH L -> NGER WORD}
--> true	false	[a much longer Word]	- much longer Word	A Much Longer Word	A MUCH LONGER WORD	'a much '	{'a ' -> NULL, uch l -> nger Word}
SELECT contains('İ' COLLATE UTF8_LCASE, 'i') a, 'İ' COLLATE UTF8_LCASE = 'i̇' b, 'ς' COLLATE UTF8_LCASE = 'Σ' c, lower('İ' COLLATE tr) d, initcap('ia b-c' COLLATE tr) e;
--> struct<a:boolean,b:boolean,c:boolean,d:string collate tr,e:string collate tr>
--> false	true	true	i	İa B-C
SELECT s LIKE 'a' FROM words;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT contains('a' COLLATE UNICODE_AI, 'a');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT collect_set(l) FROM words;
--> error DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE 42K09
CREATE TABLE collated_names (plain STRING, exact STRING COLLATE UTF8_BINARY) USING parquet DEFAULT COLLATION UTF8_LCASE;
INSERT INTO collated_names VALUES ('Ann', 'Ann'), ('Bo', 'Bo');
SELECT * FROM collated_names WHERE plain = 'ann' AND exact <> 'ann';
--> struct<plain:string collate UTF8_LCASE,exact:string>
--> Ann	Ann
CREATE VIEW collated_view DEFAULT COLLATION UNICODE_CI AS SELECT 'a' = 'A' same, CAST(1 AS STRING) one, upper('a') up, plain FROM collated_names WHERE plain = 'BO';
SELECT * FROM collated_view;
--> struct<same:boolean,one:string collate UNICODE_CI,up:string collate UNICODE_CI,plain:string collate UTF8_LCASE>
--> true	1	A	Bo
DROP VIEW collated_view;
DROP TABLE collated_names;
SELECT w, (SELECT count(*) FROM words WHERE l = o.l) FROM words o;
--> struct<w:string,scalarsubquery(l):bigint>
--> 'apfel  '	1
--> A MUCH LONGER WORD	2
--> APFEL	2
--> NULL	0
--> a much longer Word	2
--> apfel	2
--> zebra	1
--> Äpfel	1
--> Öl	1
SELECT DISTINCT l || w FROM words;
--> error INDETERMINATE_COLLATION 42P22
SELECT w COLLATE UTF8_LCASE FROM VALUES 'x', 'X', 'X' t(w) EXCEPT ALL SELECT 'X' COLLATE UTF8_LCASE;
--> struct<collate(w, UTF8_LCASE):string collate UTF8_LCASE>
--> x
--> x
CREATE TEMPORARY FUNCTION suffixed(x STRING) RETURNS STRING DEFAULT COLLATION UTF8_LCASE RETURN x || 'a';
SELECT suffixed('b'), suffixed('b') = 'BA';
--> struct<suffixed(b):string collate UTF8_LCASE,(suffixed(b) = 'BA' collate UTF8_LCASE):boolean>
--> ba	true
CREATE TABLE collated_keys (m MAP<STRING COLLATE de, INT>) USING parquet;
--> error UNSUPPORTED_FEATURE.COLLATIONS_IN_MAP_KEYS 0A000
