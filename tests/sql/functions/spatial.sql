CREATE TEMP VIEW shapes AS SELECT X'0101000000000000000000F83F0000000000000040' point, X'00000000020000000200000000000000003FF000000000000040690000000000003FF0000000000000' line;
SELECT hex(st_asbinary(st_geogfromwkb(point), 'XDR')), hex(st_asbinary(st_geomfromwkb(line))), st_srid(st_setsrid(st_geomfromwkb(line), 3857)), st_srid(st_geogfromwkb(point)) FROM shapes;
--> struct<hex(st_asbinary(st_geogfromwkb(point), XDR)):string,hex(st_asbinary(st_geomfromwkb(line, 0), NDR)):string,st_srid(st_setsrid(st_geomfromwkb(line, 0), 3857)):int,st_srid(st_geogfromwkb(point)):int>
--> 00000000013FF80000000000004000000000000000	0102000000020000000000000000000000000000000000F03F0000000000006940000000000000F03F	3857	4326
SELECT typeof(array(st_geomfromwkb(point), st_geomfromwkb(point, 4326))) a, typeof(st_geomfromwkb(point, length(line) * 0)) b, typeof(st_geogfromwkb(point)::GEOMETRY(4326)) c FROM shapes;
--> struct<a:string,b:string,c:string>
--> array<geometry(any)>	geometry(any)	geometry(4326)
SELECT st_srid(st_geogfromwkb(line)) FROM shapes;
--> error WKB_PARSE_ERROR 22023
SELECT st_srid(st_geomfromwkb(substr(point, 1, 12))) FROM shapes;
--> error WKB_PARSE_ERROR 22023
SELECT st_srid(st_geomfromwkb(point, 7)) FROM shapes;
--> error ST_INVALID_SRID_VALUE 22023
SELECT st_asbinary(st_geomfromwkb(point), 'big') FROM shapes;
--> error ST_INVALID_ENDIANNESS_VALUE 22023
SELECT CAST(st_geomfromwkb(point) AS GEOGRAPHY(4326)) FROM shapes;
--> error DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION 42K09
SELECT st_geomfromwkb(point) = st_geomfromwkb(point) FROM shapes;
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE 42K09
