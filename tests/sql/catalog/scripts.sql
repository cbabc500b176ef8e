BEGIN DECLARE n, total INT DEFAULT 0; WHILE n < 4 DO SET n = n + 1; SET total = total + n; END WHILE; SELECT total; END;
--> struct<total:int>
--> 10
BEGIN DECLARE n = 0; again: LOOP SET n = n + 1; IF n < 3 THEN ITERATE again; ELSEIF n = 5 THEN LEAVE again; END IF; END LOOP again; SELECT n; END;
--> struct<n:int>
--> 5
BEGIN DECLARE n = 9; REPEAT SET n = n + 1; UNTIL true END REPEAT; CASE n WHEN 9 THEN SELECT 'a' AS r; WHEN 10 THEN SELECT 'b' AS r; ELSE SELECT 'c' AS r; END CASE; END;
--> struct<r:string>
--> b
BEGIN DECLARE text = ''; FOR r AS SELECT id FROM range(3) ORDER BY id DESC DO SET text = text || r.id || id; END FOR; SELECT text; END;
--> struct<text:string>
--> 221100
BEGIN up: BEGIN DECLARE x = 1; BEGIN DECLARE x = 2; SET up.x = x + up.x; SELECT up.x AS a, x AS b; END; END up; END;
--> struct<a:int,b:int>
--> 3	2
BEGIN DECLARE name = 'made_in_script'; CREATE TABLE IDENTIFIER(name) (a INT); INSERT INTO IDENTIFIER(name) VALUES (4); IF (SELECT max(a) FROM IDENTIFIER(name)) = 4 THEN SELECT 'found' AS r; END IF; DROP TABLE IDENTIFIER(name); END;
--> struct<r:string>
--> found
BEGIN DECLARE seen = 'nothing'; BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SET seen = 'any'; DECLARE EXIT HANDLER FOR SQLSTATE '22012' SET seen = 'zero'; SELECT 1 / 0; SET seen = 'went on'; END; SELECT seen; END;
--> struct<seen:string>
--> zero
BEGIN DECLARE EXIT HANDLER FOR CAST_INVALID_INPUT SELECT 'outer' AS r; BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT int('x'); SELECT 1 / 0; END; SELECT 'after' AS r; END;
--> struct<r:string>
--> after
BEGIN SELECT 1 / 0; END;
--> error DIVIDE_BY_ZERO 22012
BEGIN END;
BEGIN SELECT 1; DECLARE late INT; END;
--> error INVALID_VARIABLE_DECLARATION.ONLY_AT_BEGINNING 42K0M
BEGIN LEAVE nowhere; END;
--> error INVALID_LABEL_USAGE.DOES_NOT_EXIST 42K0L
BEGIN a: BEGIN SELECT 1; END b; END;
--> error LABELS_MISMATCH 42K0L
BEGIN a: BEGIN a: BEGIN SELECT 1; END; END; END;
--> error LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS 42K0L
BEGIN a: BEGIN ITERATE a; END; END;
--> error INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND 42K0L
BEGIN session: BEGIN SELECT 1; END; END;
--> error LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN 42K0L
BEGIN a: BEGIN FOR a AS SELECT 1 AS x DO SELECT 1; END FOR; END; END;
--> error LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS 42K0L
BEGIN IF 1 THEN SELECT 1; END IF; END;
--> error INVALID_BOOLEAN_STATEMENT 22546
BEGIN DECLARE c CURSOR FOR SELECT 1; END;
--> error UNSUPPORTED_FEATURE.SQL_CURSOR 0A000
SET spark.sql.scripting.cursorEnabled = true;
--> struct<key:string,value:string>
--> spark.sql.scripting.cursorEnabled	true
SET spark.sql.scripting.continueHandlerEnabled = true;
--> struct<key:string,value:string>
--> spark.sql.scripting.continueHandlerEnabled	true
BEGIN DECLARE x, total INT DEFAULT 0; DECLARE done = false; DECLARE c CURSOR FOR SELECT id FROM range(?); DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = true; OPEN c USING 5; WHILE NOT done DO SET total = total + x; FETCH c INTO x; END WHILE; CLOSE c; SELECT total; END;
--> struct<total:int>
--> 10
BEGIN DECLARE x INT; DECLARE c CURSOR FOR SELECT 1; FETCH c INTO x; END;
--> error CURSOR_NOT_OPEN 24501
BEGIN DECLARE c CURSOR FOR SELECT 1; OPEN c; OPEN c; END;
--> error CURSOR_ALREADY_OPEN 24502
OPEN c;
--> error CURSOR_OUTSIDE_SCRIPT 0A000
