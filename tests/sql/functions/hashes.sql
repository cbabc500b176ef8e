SELECT hash(1), hash(1L), hash(true), hash(1.5F), hash(-0D), hash(1.5), hash(-12345678901234567890.5), hash('héllo'), hash(DATE '2020-01-01'), hash(NULL), hash(array(1, 2), struct('a', NULL));
--> struct<hash(1):int,hash(1):int,hash(true):int,hash(1.5):int,hash(-0.0):int,hash(1.5):int,hash(-12345678901234567890.5):int,hash(héllo):int,hash(DATE '2020-01-01'):int,hash(NULL):int,hash(array(1, 2), struct(a, NULL)):int>
--> -559580957	-1712319331	-559580957	-221251528	-1670924195	-18083236	-777928638	1212979866	-725858435	42	956189905
SELECT xxhash64(1), xxhash64(1L), xxhash64(1.5D), xxhash64(12345678901234567890.5), xxhash64('a string that is longer than thirty-two bytes'), xxhash64(NULL, 'a', 2Y);
--> struct<xxhash64(1):bigint,xxhash64(1):bigint,xxhash64(1.5):bigint,xxhash64(12345678901234567890.5):bigint,xxhash64(a string that is longer than thirty-two bytes):bigint,xxhash64(NULL, a, 2):bigint>
--> -6698625589789238999	-7001672635703045582	7738255526519901366	8221516556699326764	183656323002158976	-8209314916407280043
SELECT hash(*), hash(m * m) FROM VALUES (1, CAST(2 AS DECIMAL(15, 2))), (NULL, -1.28) AS t(i, m);
--> struct<hash(i, m):int,hash((m * m)):int>
--> 1911779806	1219527713
--> 684229342	1543630981
SELECT hash(map(1, 2));
--> error DATATYPE_MISMATCH.HASH_MAP_TYPE 42K09
SELECT md5('a'), sha1('a'), sha2('a', 256), sha2('a', 224), sha2('a', 1), crc32('a');
--> struct<md5(a):string,sha1(a):string,sha2(a, 256):string,sha2(a, 224):string,sha2(a, 1):string,crc32(a):bigint>
--> 0cc175b9c0f1b6a831c399e269772661	86f7e437faa5a7fce15d1ddcb9eaeaea377667b8	ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb	abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5	NULL	3904355907
