SELECT hex(count_min_sketch(v,0.5d,0.8d,7)), hex(count_min_sketch(string(v),0.4d,0.8d,7L)) from values
  1,-2,1,50000 t(v);
--> struct<hex(count_min_sketch(v, 0.5, 0.8, 7)):string,hex(count_min_sketch(v, 0.4, 0.8, 7)):string>
--> 0000000100000000000000040000000300000004000000005D878BCC0000000051BB9A0C000000005FE4CA2D000000000000000200000000000000000000000000000000000000000000000200000000000000020000000000000000000000000000000000000000000000020000000000000000000000000000000400000000000000000000000000000000	0000000100000000000000040000000300000005000000005D878BCC0000000051BB9A0C000000005FE4CA2D000000000000000000000000000000000000000000000001000000000000000300000000000000000000000000000000000000000000000100000000000000000000000000000002000000000000000100000000000000010000000000000000000000000000000100000000000000020000000000000000
SELECT bitmap_bucket_number(v), bitmap_bit_position(v) from values 0,1,-1,32768,32769,-32768 t(v);
--> struct<bitmap_bucket_number(v):bigint,bitmap_bit_position(v):bigint>
--> -1	0
--> 0	0
--> 0	1
--> 1	0
--> 1	32767
--> 2	0
SELECT bitmap_count(bitmap_construct_agg(v)), bitmap_count(bitmap_or_agg(unhex(hex(v)))),
  bitmap_count(bitmap_and_agg(unhex(hex(v)))) from values 1,3,3,19 t(v);
--> struct<bitmap_count(bitmap_construct_agg(v)):bigint,bitmap_count(bitmap_or_agg(unhex(hex(v)))):bigint,bitmap_count(bitmap_and_agg(unhex(hex(v)))):bigint>
--> 3	3	1
SELECT bitmap_construct_agg(40000);
--> error INVALID_BITMAP_POSITION 22003
SELECT hll_sketch_estimate(hll_sketch_agg(id%5)), hll_sketch_estimate(hll_sketch_agg(string(id%90))),
  hll_sketch_agg(1), hll_union_agg(cast(null as binary)) from range(200);
--> struct<hll_sketch_estimate(hll_sketch_agg((id % 5), 12)):bigint,hll_sketch_estimate(hll_sketch_agg((id % 90), 12)):bigint,hll_sketch_agg(1, 12):binary,hll_union_agg(CAST(NULL AS BINARY), false):binary>
--> 5	90	X'0201070C030001082BF2FB0600000000000000000000000000000000000000000000000000000000'	X'0201070C030400080000000000000000000000000000000000000000000000000000000000000000'
SELECT
  hll_sketch_estimate(x'0A0107040000000AEF64B30E802C254000000000008026400000000000000000090000000000000000010100030103000000000202000000');
--> struct<hll_sketch_estimate(X'0A0107040000000AEF64B30E802C254000000000008026400000000000000000090000000000000000010100030103000000000202000000'):bigint>
--> 11
SELECT theta_sketch_agg(id,4), theta_sketch_estimate(theta_sketch_agg(string(id),5)),
  theta_sketch_agg(array(id%2,1)), theta_sketch_agg(float(id%3)), theta_sketch_agg(1), theta_sketch_agg('')
  from range(500);
--> struct<theta_sketch_agg(id, 4):binary,theta_sketch_estimate(theta_sketch_agg(id, 5)):bigint,theta_sketch_agg(array((id % 2), 1), 12):binary,theta_sketch_agg((id % 3), 12):binary,theta_sketch_agg(1, 12):binary,theta_sketch_agg(, 12):binary>
--> X'02040339011ACC9345A54733ACACDD041032ECF0F0B5D66F0235CD1AD1F2070099BFA719C9F9A9345868CD7031D2C614152C12D130520ED1FDF10DF8363284A443A6E61B7AE7612686BE3FEB52EF1B8F6DE1C4CEF1CE9F9EC048A6D0DB3C2541FB12A574D24AD1476073817FFC68012C5AC94BFF5912AB37B0048B3E38DECF371232FA'	407	X'0104033F011ACC9302E22C62660E4CCA061CED777DBCBDCD08'	X'0104033F011ACC93033A534A659DDF948E0C6B6E587DC6867AE2FAB80FBB6B3500'	X'01030300003ACC9315F97DCBBD86A105'	X'01030300001E0000'
SELECT theta_union(a,b,4), theta_intersection(a,b), theta_difference(a,b), theta_difference(a,a),
  theta_intersection(a,e), theta_union(e,e), theta_difference(s,s) from (select theta_sketch_agg(id,4) a,
  theta_sketch_agg(id+30,5) b, theta_sketch_agg('') e, theta_sketch_agg(id%3) s from range(100));
--> struct<theta_union(a, b, 4):binary,theta_intersection(a, b):binary,theta_difference(a, b):binary,theta_difference(a, a):binary,theta_intersection(a, e):binary,theta_union(e, e, 12):binary,theta_difference(s, s):binary>
--> X'0204033A011ACC93B26F45601710360C1057E1C72DF6C88282F9CF6D19E16F188993241A609050D48321D8AC4AD90E37B3CDC48CBE847CF84CD7D310B26B31AD78C3B4A027F8C606FBD5E208E2A84314369CDF9230678CF87F915EBA7A2652B374198CEEB08AAD291BA36B2185FEA283850207B4C8BCB9277AFE25B433D02759FD19422FAF'	X'0204033A011ACC936A918B0B0BE72C0F0B57E1C72DF6C882A5201BFD8363B053520C8762B12B6480AE54048F640530B14C594B30C28238AA10C50DA737E48C19E33E1FE761F819C4F0ED4F09D67F46508BEBCC690D52A7821515252F89AFB52744'	X'0204033A011ACC936A918B0B0BE72C0F0563C904E25E4E3EF2FC6BA1656A1E738A6FC0AEB878CE9C550C15B0E52B06633BAC22AB4A40'	X'03030300001ACC93000000000000803F6A918B0B0BE72C0F'	X'01030300001E0000'	X'01030300001E0000'	X'01030300001E0000'
SELECT theta_sketch_estimate(theta_union_agg(s)), theta_sketch_estimate(theta_intersection_agg(s)) from
  (select theta_sketch_agg(id%7) s from range(16) group by id%3);
--> struct<theta_sketch_estimate(theta_union_agg(s, 12)):bigint,theta_sketch_estimate(theta_intersection_agg(s)):bigint>
--> 7	2
SELECT tuple_sketch_estimate_double(a), tuple_sketch_theta_double(a), tuple_sketch_summary_double(a),
  tuple_sketch_summary_double(a,'max'), tuple_sketch_summary_integer(b,'min'),
  tuple_sketch_summary_integer(b,'alwaysone'), tuple_sketch_summary_double(tuple_union_double(a,a,5,'max')),
  tuple_sketch_summary_double(tuple_intersection_theta_double(a,t)),
  tuple_sketch_summary_integer(tuple_union_theta_integer(b,t,12,'min'),'max'),
  tuple_sketch_estimate_integer(tuple_difference_theta_integer(b,t)), c,
  tuple_sketch_summary_integer(tuple_difference_integer(b,b),'min') from (select
  tuple_sketch_agg_double(id%50,id,4) a, tuple_sketch_agg_integer(id%9,id,12,'max') b,
  theta_sketch_agg(id%20+5) t, tuple_sketch_agg_integer(1,1,12,'min') c from range(100));
--> struct<tuple_sketch_estimate_double(a):double,tuple_sketch_theta_double(a):double,tuple_sketch_summary_double(a, sum):double,tuple_sketch_summary_double(a, max):double,tuple_sketch_summary_integer(b, min):bigint,tuple_sketch_summary_integer(b, alwaysone):bigint,tuple_sketch_summary_double(tuple_union_double(a, a, 5, max), sum):double,tuple_sketch_summary_double(tuple_intersection_theta_double(a, t, sum), sum):double,tuple_sketch_summary_integer(tuple_union_theta_integer(b, t, 12, min), max):bigint,tuple_sketch_estimate_integer(tuple_difference_theta_integer(b, t)):double,c:binary,tuple_sketch_summary_integer(tuple_difference_integer(b, b), min):bigint>
--> 62.6057735705037	0.25556748343635666	1286.0	148.0	91	9	1286.0	696.0	2147483647	5.0	X'01030901000ACC9315F97DCBBD86A1050100000001'	0
SELECT tuple_sketch_summary_double(tuple_sketch_agg_double(1,1d),'x');
--> error DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT 42K09
SELECT tuple_intersection_double(tuple_sketch_agg_double(1,1d),tuple_sketch_agg_double(1,1d),'x');
--> error DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT 42K09
SELECT kll_sketch_get_n_bigint(s), kll_sketch_get_quantile_bigint(s,0.5),
  kll_sketch_get_quantile_bigint(s,array(0,0.1,0.3,1)), kll_sketch_get_rank_bigint(s,array(-1,3,99)),
  kll_sketch_get_rank_double(d,2.5), kll_sketch_get_n_double(kll_sketch_merge_double(d,d)),
  kll_sketch_to_string_double(d) from (select kll_sketch_agg_bigint(int(id)) s,
  kll_sketch_agg_double(float(id),100) d from range(10));
--> struct<kll_sketch_get_n_bigint(s):bigint,kll_sketch_get_quantile_bigint(s, 0.5):bigint,kll_sketch_get_quantile_bigint(s, array(0, 0.1, 0.3, 1)):array<bigint>,kll_sketch_get_rank_bigint(s, array(-1, 3, 99)):array<double>,kll_sketch_get_rank_double(d, 2.5):double,kll_sketch_get_n_double(kll_sketch_merge_double(d, d)):bigint,kll_sketch_to_string_double(d):string>
--> 10	4	[0, 0, 2, 9]	[0.0, 0.4, 1.0]	0.3	20	\n### KllKllDoublesSketch Summary:\n   K                      : 100\n   Dynamic min K          : 100\n   M                      : 8\n   N                      : 10\n   Epsilon                : 2.608%\n   Epsilon PMF            : 3.176%\n   Empty                  : false\n   Estimation Mode        : false\n   Levels                 : 1\n   Level 0 Sorted         : false\n   Capacity Items         : 100\n   Retained Items         : 10\n   Free Space             : 90\n   ReadOnly               : false\n   Updatable Storage Bytes: 844\n   Compact Storage Bytes  : 120\n   Min Item               : 0.0\n   Max Item               : 9.0\n### End sketch summary\n
SELECT kll_sketch_get_quantile_float(kll_merge_agg_float(s),0.5),
  kll_sketch_get_n_float(kll_merge_agg_float(s,50)) from (select kll_sketch_agg_float(float(id)) s from
  range(30) group by id%3);
--> struct<kll_sketch_get_quantile_float(kll_merge_agg_float(s), 0.5):float,kll_sketch_get_n_float(kll_merge_agg_float(s, 50)):bigint>
--> 14.0	30
SELECT abs(kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(id),0.5)-5000)<300,
  kll_sketch_get_n_bigint(kll_sketch_agg_bigint(id)) from range(10000);
--> struct<(abs((kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(id), 0.5) - 5000)) < 300):boolean,kll_sketch_get_n_bigint(kll_sketch_agg_bigint(id)):bigint>
--> true	10000
SELECT kll_sketch_agg_bigint(1.5);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_agg_float(1d);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_agg_double(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_agg_bigint(1,7);
--> error DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT 42K09
SELECT kll_sketch_agg_bigint(1,null);
--> error DATATYPE_MISMATCH.UNEXPECTED_NULL 42K09
SELECT kll_sketch_agg_bigint(1,cast(null as int));
--> error DATATYPE_MISMATCH.UNEXPECTED_NULL 42K09
SELECT kll_sketch_agg_bigint(1,'100') is null;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_agg_bigint(1,100L) is null;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_agg_bigint(null);
--> struct<kll_sketch_agg_bigint(NULL):binary>
--> X'02010F01C8000800'
SELECT kll_sketch_agg_bigint(1,v) from values 100 t(v);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT kll_merge_agg_bigint(x'01');
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_merge_agg_bigint(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_merge_agg_bigint('a');
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_get_n_bigint(x'deadbeef');
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_n_bigint('a');
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_n_bigint(1);
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT kll_sketch_get_n_bigint(null), kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1),null),
  kll_sketch_get_rank_float(null,1);
--> struct<kll_sketch_get_n_bigint(NULL):bigint,kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1), NULL):bigint,kll_sketch_get_rank_float(NULL, 1):double>
--> NULL	NULL	NULL
SELECT kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1),1.5);
--> error KLL_SKETCH_INVALID_QUANTILE_RANGE 22003
SELECT kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1),array(0.5,-1));
--> error KLL_SKETCH_INVALID_QUANTILE_RANGE 22003
SELECT kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1),'x');
--> error CAST_INVALID_INPUT 22018
SELECT kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(1),max(v)) from values 0.5d t(v);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT kll_sketch_get_rank_bigint(kll_sketch_agg_bigint(1),max(v)) from values 5L t(v);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT 42K09
SELECT kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(id),0.5) from range(0);
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_rank_bigint(kll_sketch_agg_bigint(id),5) from range(0);
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_n_bigint(kll_sketch_agg_float(float(id))) from range(5);
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_n_float(kll_sketch_agg_bigint(id)) from range(5);
--> struct<kll_sketch_get_n_float(kll_sketch_agg_bigint(id)):bigint>
--> 5
SELECT kll_sketch_merge_bigint(kll_sketch_agg_bigint(id),kll_sketch_agg_float(float(id))) from range(5);
--> error KLL_INVALID_INPUT_SKETCH_BUFFER 22000
SELECT kll_sketch_get_quantile_float(kll_sketch_agg_bigint(id),0.5) is null from range(5);
--> struct<(kll_sketch_get_quantile_float(kll_sketch_agg_bigint(id), 0.5) IS NULL):boolean>
--> false
SELECT approx_top_k(v), approx_top_k(string(v),2), approx_top_k(v>1), approx_top_k(v/2,1,10),
  approx_top_k(cast(v as decimal(30,2)),2) from values 3,1,1,1,1,null,null,7,7,7 t(v);
--> struct<approx_top_k(v, 5, 10000):array<struct<item:int,count:bigint>>,approx_top_k(v, 2, 10000):array<struct<item:string,count:bigint>>,approx_top_k((v > 1), 5, 10000):array<struct<item:boolean,count:bigint>>,approx_top_k((v / 2), 1, 10):array<struct<item:double,count:bigint>>,approx_top_k(CAST(v AS DECIMAL(30,2)), 2, 10000):array<struct<item:decimal(30,2),count:bigint>>>
--> [{1, 4}, {7, 3}, {NULL, 2}, {3, 1}]	[{1, 4}, {7, 3}]	[{true, 4}, {false, 4}, {NULL, 2}]	[{0.5, 4}]	[{1.00, 4}, {7.00, 3}]
SELECT approx_top_k_estimate(approx_top_k_combine(s),2) from (select approx_top_k_accumulate(v,100) s from
  values (1,'a'),(1,'b'),(2,'a') t(g,v) group by g);
--> struct<approx_top_k_estimate(approx_top_k_combine(s, -1), 2):array<struct<item:string,count:bigint>>>
--> [{a, 2}, {b, 1}]
SELECT approx_top_k(1,0);
--> error APPROX_TOP_K_NON_POSITIVE_ARG 22023
SELECT approx_top_k(1,5,2);
--> error APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K 22023
SELECT approx_top_k(array(1));
--> error DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT 42K09
