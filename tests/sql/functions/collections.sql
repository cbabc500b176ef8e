CREATE TEMP VIEW t AS SELECT * FROM VALUES (array(3, 1, NULL, 3), array(1, 2), 1), (array(), array(NULL), 2), (NULL, array(5), 3), (array(2), NULL, NULL) AS t(a, b, i);
SELECT size(a), array_contains(a, 2), array_position(a, 3), array_max(a), array_min(a), get(a, i), try_element_at(a, -1), array_remove(a, 3), array_compact(a), array_distinct(a) FROM t;
--> struct<size(a):int,array_contains(a, 2):boolean,array_position(a, 3):bigint,array_max(a):int,array_min(a):int,get(a, i):int,try_element_at(a, -1):int,array_remove(a, 3):array<int>,array_compact(a):array<int>,array_distinct(a):array<int>>
--> 0	false	0	NULL	NULL	NULL	NULL	[]	[]	[]
--> 1	true	0	2	2	NULL	2	[2]	[2]	[2]
--> 4	NULL	1	3	1	1	3	[1, NULL]	[3, 1, 3]	[3, 1, NULL]
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT array_union(a, b), array_intersect(a, b), array_except(a, b), arrays_overlap(a, b), concat(a, b), arrays_zip(a, b), flatten(array(a, b)) FROM t;
--> struct<array_union(a, b):array<int>,array_intersect(a, b):array<int>,array_except(a, b):array<int>,arrays_overlap(a, b):boolean,concat(a, b):array<int>,arrays_zip(a, b):array<struct<a:int,b:int>>,flatten(array(a, b)):array<int>>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> [3, 1, NULL, 2]	[1]	[3, NULL]	true	[3, 1, NULL, 3, 1, 2]	[{3, 1}, {1, 2}, {NULL, NULL}, {3, NULL}]	[3, 1, NULL, 3, 1, 2]
--> [NULL]	[]	[]	false	[NULL]	[{NULL, NULL}]	[NULL]
SELECT sort_array(a), sort_array(a, false), array_sort(a) AS s, reverse(a), slice(a, 2, 2), slice(a, -1, 5), array_join(a, ','), array_join(a, ',', '?'), array_repeat(i, i) FROM t;
--> struct<sort_array(a, true):array<int>,sort_array(a, false):array<int>,s:array<int>,reverse(a):array<int>,slice(a, 2, 2):array<int>,slice(a, -1, 5):array<int>,array_join(a, ,):string,array_join(a, ,, ?):string,array_repeat(i, i):array<int>>
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	[3, 3, 3]
--> [2]	[2]	[2]	[2]	[]	[2]	2	2	NULL
--> [NULL, 1, 3, 3]	[3, 3, 1, NULL]	[1, 3, 3, NULL]	[3, NULL, 1, 3]	[1, NULL]	[3]	3,1,3	3,1,?,3	[1]
--> []	[]	[]	[]	[]	[]	''	''	[2, 2]
SELECT array_append(a, i), array_prepend(a, 0), array_insert(a, 3, 9) AS c, array_insert(a, -1, 9) AS d, array_insert(a, -4, 9) AS e FROM t;
--> struct<array_append(a, i):array<int>,array_prepend(a, 0):array<int>,c:array<int>,d:array<int>,e:array<int>>
--> NULL	NULL	NULL	NULL	NULL
--> [2, NULL]	[0, 2]	[2, NULL, 9]	[2, 9]	[9, NULL, NULL, 2]
--> [2]	[0]	[NULL, NULL, 9]	[9]	[9, NULL, NULL, NULL]
--> [3, 1, NULL, 3, 1]	[0, 3, 1, NULL, 3]	[3, 1, 9, NULL, 3]	[3, 1, NULL, 3, 9]	[3, 9, 1, NULL, 3]
SELECT array(1)[1];
--> error INVALID_ARRAY_INDEX 22003
SELECT element_at(array(1), 2);
--> error INVALID_ARRAY_INDEX_IN_ELEMENT_AT 22003
SELECT element_at(array(1), 0);
--> error INVALID_INDEX_OF_ZERO 22003
SELECT sequence(1, 3), sequence(3, 1), sequence(1L, 10, 4), sequence(DATE '2020-01-31', DATE '2020-04-01', INTERVAL 1 MONTH) AS m, sequence(DATE '2020-01-01', DATE '2020-01-02') AS d;
--> struct<sequence(1, 3):array<int>,sequence(3, 1):array<int>,sequence(1, 10, 4):array<bigint>,m:array<date>,d:array<date>>
--> [1, 2, 3]	[3, 2, 1]	[1, 5, 9]	[2020-01-31, 2020-02-29, 2020-03-31]	[2020-01-01, 2020-01-02]
SELECT transform(a, x -> x + i), transform(a, (x, n) -> n) AS n, filter(a, x -> x > i) AS f, exists(a, x -> x = 2) AS e, forall(a, x -> x > 0) AS o, zip_with(a, b, (x, y) -> x + y) AS z FROM t;
--> struct<transform(a, lambdafunction((namedlambdavariable() + i), namedlambdavariable())):array<int>,n:array<int>,f:array<int>,e:boolean,o:boolean,z:array<int>>
--> NULL	NULL	NULL	NULL	NULL	NULL
--> [4, 2, NULL, 4]	[0, 1, 2, 3]	[3, 3]	NULL	NULL	[4, 3, NULL, NULL]
--> [NULL]	[0]	[]	true	true	NULL
--> []	[]	[]	false	true	[NULL]
SELECT aggregate(a, 0, (s, x) -> s + coalesce(x, i)) AS s, aggregate(b, '', (s, x) -> concat(s, x), s -> length(s) + i) AS l, transform(b, x -> filter(a, y -> y > x)) AS n, array_sort(b, (x, y) -> y - x) AS d FROM t;
--> struct<s:int,l:int,n:array<array<int>>,d:array<int>>
--> 0	NULL	[[]]	[NULL]
--> 2	NULL	NULL	NULL
--> 8	3	[[3, 3], [3, 3]]	[2, 1]
--> NULL	4	[NULL]	[5]
SELECT transform(array(1), (x, y, z) -> x);
--> error INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH 42K0D
SELECT upper(x -> x);
--> error INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION 42K0D
CREATE TEMP VIEW u AS SELECT * FROM VALUES (map('a', 1, 'b', NULL), 'a'), (map(), 'b'), (NULL, 'c') AS u(m, k);
SELECT m[k], m.a, element_at(m, 'z'), size(m), map_keys(m), map_values(m), map_entries(m), map_contains_key(m, 'b'), map_concat(m, map('c', 2)), map_from_entries(map_entries(m)) FROM u;
--> struct<m[k]:int,a:int,element_at(m, z):int,size(m):int,map_keys(m):array<string>,map_values(m):array<int>,map_entries(m):array<struct<key:string,value:int>>,map_contains_key(m, b):boolean,map_concat(m, map(c, 2)):map<string,int>,map_from_entries(map_entries(m)):map<string,int>>
--> 1	1	NULL	2	[a, b]	[1, NULL]	[{a, 1}, {b, NULL}]	true	{a -> 1, b -> NULL, c -> 2}	{a -> 1, b -> NULL}
--> NULL	NULL	NULL	0	[]	[]	[]	false	{c -> 2}	{}
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT map_filter(m, (k, v) -> v > 0) AS f, transform_keys(m, (x, v) -> x || k) AS k, transform_values(m, (k, v) -> v * 1.5) AS v, map_from_arrays(array(k), array(1)) AS a FROM u;
--> struct<f:map<string,int>,k:map<string,int>,v:map<string,decimal(13,1)>,a:map<string,int>>
--> NULL	NULL	NULL	{c -> 1}
--> {a -> 1}	{aa -> 1, ba -> NULL}	{a -> 1.5, b -> NULL}	{a -> 1}
--> {}	{}	{}	{b -> 1}
SELECT map(1, 2, 1, 3);
--> error DUPLICATED_MAP_KEY 23505
SELECT map(NULL, 1);
--> error NULL_MAP_KEY 2200E
SELECT s.a, s.b.c, s.b['c'], l.a, l[0].a, struct(s.a, 1, 2 AS x), s.* FROM (SELECT named_struct('a', 1, 'b', named_struct('c', 'x')) AS s, array(named_struct('a', 1), NULL) AS l);
--> struct<a:int,c:string,s.b.c:string,a:array<int>,l[0].a:int,struct(s.a, 1, 2 AS x):struct<a:int,col2:int,x:int>,a:int,b:struct<c:string>>
--> 1	x	x	[1, NULL]	1	{1, 1, 2}	1	{x}
SELECT named_struct('a', 1).b;
--> error FIELD_NOT_FOUND 42704
SELECT i, explode(a) FROM t;
--> struct<i:int,col:int>
--> 1	1
--> 1	3
--> 1	3
--> 1	NULL
--> NULL	2
SELECT i, posexplode_outer(a) AS (p, x) FROM t;
--> struct<i:int,p:int,x:int>
--> 1	0	3
--> 1	1	1
--> 1	2	NULL
--> 1	3	3
--> 2	NULL	NULL
--> 3	NULL	NULL
--> NULL	0	2
SELECT explode(m), k FROM u;
--> struct<key:string,value:int,k:string>
--> a	1	a
--> b	NULL	a
SELECT i, x, v.y FROM t LATERAL VIEW explode(a) AS x LATERAL VIEW OUTER explode(b) v AS y;
--> struct<i:int,x:int,y:int>
--> 1	1	1
--> 1	1	2
--> 1	3	1
--> 1	3	1
--> 1	3	2
--> 1	3	2
--> 1	NULL	1
--> 1	NULL	2
--> NULL	2	NULL
SELECT inline(array(struct(1, 'a'), NULL));
--> struct<col1:int,col2:string>
--> 1	a
--> NULL	NULL
SELECT stack(2, 1, 'a', 2);
--> struct<col0:int,col1:string>
--> 1	a
--> 2	NULL
SELECT * FROM explode(array(1, 2)) AS e(x), LATERAL explode(sequence(1, x));
--> struct<x:int,col:int>
--> 1	1
--> 2	1
--> 2	2
SELECT explode(sort_array(collect_list(i))) AS x FROM t;
--> struct<x:int>
--> 1
--> 2
--> 3
SELECT 1 + explode(array(1));
--> error UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS 42K0E
SELECT explode(array(1, 2)) AS x, count(*) OVER () AS n FROM range(3);
--> struct<x:int,n:bigint>
--> 1	6
--> 1	6
--> 1	6
--> 2	6
--> 2	6
--> 2	6
SELECT explode(array(1, 2)) AS x, count(*) OVER () AS n, count(*) AS c FROM range(3);
--> struct<x:int,n:bigint,c:bigint>
--> 1	1	3
--> 2	1	3
SELECT explode(collect_list(id)) AS x FROM range(2) GROUP BY ALL;
--> struct<x:bigint>
--> 0
--> 1
SELECT id, explode(array(1)) AS x FROM range(2) GROUP BY id, x;
--> error UNRESOLVED_COLUMN.WITH_SUGGESTION 42703
SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
--> struct<key:string,value:string>
--> spark.sql.mapKeyDedupPolicy	LAST_WIN
SELECT map(1, 2, 3, 4, 1, 5);
--> struct<map(1, 2, 3, 4, 1, 5):map<int,int>>
--> {1 -> 5, 3 -> 4}
