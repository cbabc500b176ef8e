SELECT percentile(v,0.3,f), percentile(v,array(0,0.5,1),f), median(v), percentile(v,array()) from values
  (1,2),(5,0),(3,3),(null,4),(9,null),(10,1) t(v,f);
--> struct<percentile(v, 0.3, f):double,percentile(v, array(0, 0.5, 1), f):array<double>,median(v):double,percentile(v, array(), 1):array<double>>
--> 2.0	[1.0, 3.0, 10.0]	5.0	NULL
SELECT percentile(v,0.5,f) from values (1,-2) t(v,f);
--> error NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION 22003
SELECT percentile(make_ym_interval(0,v),0.3), median(make_dt_interval(v)), percentile_cont(0.25) within group
  (order by v desc), percentile_disc(0.25) within group (order by v), percentile_disc(0.25) within group
  (order by v desc), percentile_disc(0) within group (order by v), percentile_disc(0.5) within group (order
  by make_dt_interval(v)) from values 1,2,7,10,null t(v);
--> error UNSUPPORTED_DATA_TYPE_FOR_ARROW_CONVERSION None
SELECT percentile_cont(0.5) from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING 42K0K
SELECT percentile_cont(distinct 0.5) within group (order by v) from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED 42K0K
SELECT percentile_disc(0.5) within group (order by v, v) from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS 42K0K
SELECT percentile_cont(0.5) within group (order by v) over (partition by v%2), median(v) over () from values
  1,2,3 t(v);
--> struct<percentile_cont(0.5) WITHIN GROUP (ORDER BY v) OVER (PARTITION BY (v % 2) ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):double,median(v) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING):double>
--> 2.0	2.0
--> 2.0	2.0
--> 2.0	2.0
SELECT mode(v,true), mode() within group (order by v), mode() within group (order by v desc), mode(v%2),
  mode(v%2,false) from values 1,1,3,3,2,null t(v);
--> struct<mode() WITHIN GROUP (ORDER BY v DESC):int,mode() WITHIN GROUP (ORDER BY v DESC):int,mode() WITHIN GROUP (ORDER BY v):int,mode((v % 2)):int,mode((v % 2)):int>
--> 1	1	3	1	1
SELECT mode() from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING 42K0K
SELECT mode(v) within group (order by v) from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS 42K0K
SELECT mode(v,'true') from values 1 t(v);
--> error UNEXPECTED_INPUT_TYPE 42K09
SELECT mode(v,null) from values 1 t(v);
--> error DATATYPE_MISMATCH.UNEXPECTED_NULL 42K09
SELECT mode(v,v>1) from values 1 t(v);
--> error NON_FOLDABLE_ARGUMENT 42K08
SELECT mode(distinct v) from values 1 t(v);
--> error INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED 42K0K
SELECT mode(map(1,v)) from values 1 t(v);
--> struct<mode(map(1, v)):map<int,int>>
--> {1 -> 1}
SELECT listagg(v,'-') within group (order by k desc), string_agg(distinct v) within group (order by v),
  listagg(k) within group (order by v nulls last, k), listagg(binary(v),x'00') within group (order by k) from
  values ('a',1),('b',2),(null,3),('a',4) t(v,k);
--> struct<listagg(v, -) WITHIN GROUP (ORDER BY k DESC NULLS LAST):string,listagg(DISTINCT v, NULL) WITHIN GROUP (ORDER BY v ASC NULLS FIRST):string,listagg(k, NULL) WITHIN GROUP (ORDER BY v ASC NULLS LAST, k ASC NULLS FIRST):string,listagg(v, X'00') WITHIN GROUP (ORDER BY k ASC NULLS FIRST):binary>
--> a-b-a	ab	1423	X'6100620061'
SELECT listagg(distinct v) within group (order by k) from values ('a',1) t(v,k);
--> error INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT 42K0K
SELECT g, max_by(v,k,2), min_by(v,k,3) from values (1,'a',1),(1,null,5),(1,'c',3),(1,'d',null),(2,'e',null)
  t(g,v,k) group by g;
--> struct<g:int,max_by(v, k, 2):array<string>,min_by(v, k, 3):array<string>>
--> 1	[NULL, c]	[a, c, NULL]
--> 2	NULL	NULL
SELECT max_by(id,(id*7919)%100003,3), min_by(id,(id*7919)%100003,2) from range(50000);
--> struct<max_by(id, ((id * 7919) % 100003), 3):array<bigint>,min_by(id, ((id * 7919) % 100003), 2):array<bigint>>
--> [5367, 10734, 16101]	[0, 47318]
SELECT regr_avgx(y,x), regr_avgy(y,x), regr_r2(y,x), regr_r2(1,x), regr_r2(y,1), regr_count(y,x),
  regr_sxx(y,x) from values (1,2.5),(2,null),(4,3.0),(8,9.0) t(y,x);
--> struct<regr_avgx(y, x):decimal(6,5),regr_avgy(y, x):double,regr_r2(y, x):double,regr_r2(1, x):double,regr_r2(y, 1):double,regr_count(y, x):bigint,regr_sxx(y, x):double>
--> 4.83333	4.333333333333333	0.8677913582372179	1.0	NULL	3	26.166666666666664
SELECT percentile_approx(v,array(0,0.5,1)), approx_percentile(v*1.5,0.25),
  percentile_approx(date_from_unix_date(v),0.5,100), percentile_approx(string(v),0.1) from values
  1,2,3,4,null t(v);
--> struct<percentile_approx(v, array(0, 0.5, 1), 10000):array<int>,approx_percentile((v * 1.5), 0.25, 10000):decimal(13,1),percentile_approx(date_from_unix_date(v), 0.5, 100):date,percentile_approx(v, 0.1, 10000):double>
--> [1, 2, 4]	1.5	1970-01-03	1.0
SELECT histogram_numeric(v,5), histogram_numeric(v/2,5), histogram_numeric(make_dt_interval(v),5) from values
  1,2,2,10,null t(v);
--> struct<histogram_numeric(v, 5):array<struct<x:int,y:double>>,histogram_numeric((v / 2), 5):array<struct<x:double,y:double>>,histogram_numeric(make_dt_interval(v, 0, 0, 0.000000), 5):array<struct<x:interval day to second,y:double>>>
--> [{1, 1.0}, {2, 2.0}, {10, 1.0}]	[{0.5, 1.0}, {1.0, 2.0}, {5.0, 1.0}]	[{1 day, 0:00:00, 1.0}, {2 days, 0:00:00, 2.0}, {10 days, 0:00:00, 1.0}]
SELECT histogram_numeric(1,1);
--> error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE 42K09
