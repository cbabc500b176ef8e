SELECT sqrt(x), exp(x), ln(x), log(x), log(2, x), log10(x), log2(x), log1p(x), pow(x, 2), power(2, x), sign(x), signum(x), cbrt(x), rint(x) FROM VALUES (8D), (0D), (-1D), (NULL) AS t(x);
--> struct<SQRT(x):double,EXP(x):double,ln(x):double,LOG(E(), x):double,LOG(2, x):double,LOG10(x):double,LOG2(x):double,LOG1P(x):double,pow(x, 2):double,POWER(2, x):double,sign(x):double,SIGNUM(x):double,CBRT(x):double,rint(x):double>
--> 0.0	1.0	NULL	NULL	NULL	NULL	NULL	0.0	0.0	1.0	0.0	0.0	0.0	0.0
--> 2.8284271247461903	2980.9579870417283	2.0794415416798357	2.0794415416798357	3.0	0.9030899869919435	3.0	2.1972245773362196	64.0	256.0	1.0	1.0	2.0	8.0
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> nan	0.36787944117144233	NULL	NULL	NULL	NULL	NULL	NULL	1.0	0.5	-1.0	-1.0	-1.0	-1.0
SELECT sin(0), cos(0), tan(0), asin(1), acos(1), atan(0), atan2(1, 1), sinh(0), cosh(0), tanh(0), degrees(pi()), radians(180), e(), hypot(3, 4), factorial(20), factorial(21), width_bucket(5.3, 0.2, 10.6, 5);
--> struct<SIN(0):double,COS(0):double,TAN(0):double,ASIN(1):double,ACOS(1):double,ATAN(0):double,ATAN2(1, 1):double,SINH(0):double,COSH(0):double,TANH(0):double,DEGREES(PI()):double,RADIANS(180):double,E():double,HYPOT(3, 4):double,factorial(20):bigint,factorial(21):bigint,width_bucket(5.3, 0.2, 10.6, 5):bigint>
--> 0.0	1.0	0.0	1.5707963267948966	0.0	0.0	0.7853981633974483	0.0	1.0	0.0	180.0	3.141592653589793	2.718281828459045	5.0	2432902008176640000	NULL	3
SELECT round(x), round(x, 2), round(x, -1), bround(x), bround(x, 2), floor(x), ceil(x), ceiling(x) FROM VALUES (2.5D), (-2.5D), (2.675D), (0.285D), (15D), (1e300D), (-0.001D), (DOUBLE('NaN')) AS t(x);
--> struct<round(x, 0):double,round(x, 2):double,round(x, -1):double,bround(x, 0):double,bround(x, 2):double,FLOOR(x):bigint,CEIL(x):bigint,ceiling(x):bigint>
--> -3.0	-2.5	0.0	-2.0	-2.5	-3	-2	-2
--> 0.0	0.0	0.0	0.0	0.0	-1	0	0
--> 0.0	0.29	0.0	0.0	0.28	0	1	1
--> 15.0	15.0	20.0	15.0	15.0	15	15	15
--> 1e+300	1e+300	1e+300	1e+300	1e+300	9223372036854775807	9223372036854775807	9223372036854775807
--> 3.0	2.5	0.0	2.0	2.5	2	3	3
--> 3.0	2.68	0.0	3.0	2.68	2	3	3
--> nan	nan	nan	nan	nan	0	0	0
SELECT round(x), round(x, 2), round(x, 5), round(x, -1), round(x, -5), bround(x, 2), floor(x), ceil(x), floor(x, 1), ceil(x, -1) FROM VALUES (2.5), (-2.665), (99.995) AS t(x);
--> struct<round(x, 0):decimal(3,0),round(x, 2):decimal(5,2),round(x, 5):decimal(6,3),round(x, -1):decimal(3,0),round(x, -5):decimal(6,0),bround(x, 2):decimal(5,2),FLOOR(x):decimal(3,0),CEIL(x):decimal(3,0),floor(x, 1):decimal(4,1),ceil(x, -1):decimal(3,0)>
--> -3	-2.67	-2.665	0	0	-2.66	-3	-2	-2.7	0
--> 100	100.00	99.995	100	0	100.00	99	100	99.9	100
--> 3	2.50	2.500	0	0	2.50	2	3	2.5	10
SELECT round(25, -1), bround(25, -1), round(5, 1), floor(5), round(2.675F, 2) AS f, round(1.5, NULL), round('1.5');
--> struct<round(25, -1):int,bround(25, -1):int,round(5, 1):int,FLOOR(5):bigint,f:float,round(1.5, NULL):decimal(2,0),round(1.5, 0):double>
--> 30	20	5	5	2.6700000762939453	NULL	2.0
SELECT round(2147483647, -1);
--> error ARITHMETIC_OVERFLOW 22003
SELECT round(1.5, i) FROM VALUES (1) AS t(i);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT a & b, a | b, a ^ b, ~a, shiftleft(a, b), shiftright(a, b), shiftrightunsigned(a, b), a << 33, bit_count(a), getbit(a, 1) FROM VALUES (12, 2), (-12, 1) AS t(a, b);
--> struct<(a & b):int,(a | b):int,(a ^ b):int,~a:int,shiftleft(a, b):int,shiftright(a, b):int,shiftrightunsigned(a, b):int,(a << 33):int,bit_count(a):int,getbit(a, 1):tinyint>
--> 0	-11	-11	11	-24	-6	2147483642	-24	61	0
--> 0	14	14	-13	48	3	3	24	2	0
SELECT shiftrightunsigned(-1L, 1), bin(-1), bin(5), hex(255), hex('aé'), unhex('141'), unhex('x'), conv('ff', 16, 2), conv('-10', 16, -10), conv('-1', 10, 16), conv('1z', 10, 10);
--> struct<shiftrightunsigned(-1, 1):bigint,bin(-1):string,bin(5):string,hex(255):string,hex(aé):string,unhex(141):binary,unhex(x):binary,conv(ff, 16, 2):string,conv(-10, 16, -10):string,conv(-1, 10, 16):string,conv(1z, 10, 10):string>
--> 9223372036854775807	1111111111111111111111111111111111111111111111111111111111111111	101	FF	61C3A9	X'0141'	NULL	11111111	-16	FFFFFFFFFFFFFFFF	1
SELECT greatest(a, b, 2), least(a, b), nvl(a, b), nvl2(a, b, 0), nullif(a, b), ifnull(a, 0), if(a > b, 'x', 'y'), isnull(a), zeroifnull(a), nullifzero(b) FROM VALUES (1, 1), (NULL, 0), (3, NULL), (NULL, NULL) AS t(a, b);
--> struct<greatest(a, b, 2):int,least(a, b):int,nvl(a, b):int,nvl2(a, b, 0):int,nullif(a, b):int,ifnull(a, 0):int,(IF((a > b), x, y)):string,(a IS NULL):boolean,zeroifnull(a):int,nullifzero(b):int>
--> 2	0	0	0	NULL	0	y	true	0	NULL
--> 2	1	1	1	NULL	1	y	false	1	1
--> 2	NULL	NULL	0	NULL	0	y	true	0	NULL
--> 3	3	3	NULL	3	3	y	false	3	NULL
SELECT greatest(1, 'a');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES 42K09
SELECT isnan(x), nanvl(x, 0), greatest(x, 1D) FROM VALUES (DOUBLE('NaN')), (0.5D), (NULL) AS t(x);
--> struct<isnan(x):boolean,nanvl(x, 0):double,greatest(x, 1.0):double>
--> false	0.5	1.0
--> false	NULL	1.0
--> true	0.0	nan
SELECT rand(42), randn(42), monotonically_increasing_id() AS m, spark_partition_id() AS p FROM range(0, 5, 1, 2);
--> struct<rand(42):double,randn(42):double,m:bigint,p:int>
--> 0.2515595782593636	-0.6653612526641282	8589934594	1
--> 0.5096018842446481	0.1920934041293524	1	0
--> 0.619189370225301	2.384479054241165	0	0
--> 0.6565552949992319	0.5721044623675455	8589934593	1
--> 0.8017532427858894	1.1027054481455365	8589934592	1
SELECT length(uuid()) AS l, uuid() = uuid() AS same, rand() < 1 AS r;
--> struct<l:int,same:boolean,r:boolean>
--> 36	false	true
SELECT raise_error('stop');
--> error USER_RAISED_EXCEPTION P0001
SELECT assert_true(1 < 2) IS NULL AS ok;
--> struct<ok:boolean>
--> true
SELECT uuid(123) AS a, uuid(-5L) AS b FROM range(0, 3, 1, 2);
--> struct<a:string,b:string>
--> 4c99192d-23d6-4d88-b814-a634398120f0	e338c8ff-0ff5-447d-95a9-d0fbf8bc6331
--> a4ab25b4-940b-45c0-96fa-bc7a0760ff0d	2d646eed-b0d8-473d-a25b-281982fcda77
--> d0f269be-5668-4fc9-b1e5-d1eeea893c64	8d98afbe-5469-4e37-b487-354b6cf20da2
-- Every bit of these must be Java's.
SELECT sum(hash(exp(x * 700))) AS a, sum(hash(exp(x))) AS b, sum(hash(ln(abs(x) * 1e6))) AS c, sum(hash(ln(1 + x / 2))) AS d, sum(hash(log10(abs(x) * 50))) AS e, sum(hash(log2(abs(x)))) AS f, sum(hash(g)) AS g FROM (SELECT rand(1) * 2 - 1 AS x, randn(2) AS g FROM range(0, 20000, 1, 1));
--> struct<a:bigint,b:bigint,c:bigint,d:bigint,e:bigint,f:bigint,g:bigint>
--> 27803145046	-69939601206	444757348998	-14858059424	-63677276402	-125866973795	202819482185
SELECT exp(1), ln(3), ln(1.0000001D), ln(4.9e-324D), exp(-745), exp(710), log10(1000), log10(0.001), cosh(1), try_make_timestamp_ntz(2020, 13, 1, 0, 0, 0);
--> struct<EXP(1):double,ln(3):double,ln(1.0000001):double,ln(4.9E-324):double,EXP(-745):double,EXP(710):double,LOG10(1000):double,LOG10(0.001):double,COSH(1):double,try_make_timestamp_ntz(2020, 13, 1, 0, 0, 0):timestamp_ntz>
--> 2.7182818284590455	1.0986122886681096	9.999999505838704e-08	-744.4400719213812	5e-324	inf	3.0	-3.0	1.543080634815244	NULL
SELECT sum(hash(rand(7), id)), sum(hash(randn(7), id)) FROM range(0, 10000, 1, 2);
--> error AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION 42845
