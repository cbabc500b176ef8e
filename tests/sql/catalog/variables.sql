DECLARE width INT DEFAULT 3;
DECLARE width STRING;
--> error VARIABLE_ALREADY_EXISTS 42723
DECLARE VARIABLE label, other = 'none';
SELECT width, session.label, width + 1;
--> struct<width:int,label:string,(variablereference(system.session.width=3) + 1):int>
--> 3	none	4
SELECT width FROM VALUES (9) AS t(width);
--> struct<width:int>
--> 9
SET VAR width = '12', label = width;
SELECT width, label;
--> struct<width:int,label:string>
--> 12	12
SET VAR label = other, other = label;
SELECT label, other;
--> struct<label:string,other:string>
--> none	12
SET VAR (width, label) = (SELECT 1, 'x' WHERE false);
SELECT width, label;
--> struct<width:int,label:string>
--> NULL	NULL
SET VAR width = DEFAULT;
CREATE TEMP VIEW shown AS SELECT width AS w;
SET VAR width = width * 2;
SELECT * FROM shown;
--> struct<w:int>
--> 6
SET VAR width = 'wide';
--> error CAST_INVALID_INPUT 22018
SET VAR (width) = (SELECT id FROM range(2));
--> error ROW_SUBQUERY_TOO_MANY_ROWS 21000
SET VAR missing = 1;
--> error UNRESOLVED_VARIABLE 42883
SET width = 1;
--> error UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET 0A000
CREATE VIEW stored AS SELECT width AS w;
--> error INVALID_TEMP_OBJ_REFERENCE 42K0F
EXECUTE IMMEDIATE 'SELECT ? + ? AS total' USING width, 1;
--> struct<total:int>
--> 7
EXECUTE IMMEDIATE 'SELECT :a, :width' INTO label, other USING 'text' AS a, width;
SELECT label, other;
--> struct<label:string,other:string>
--> text	6
EXECUTE IMMEDIATE 'SELECT :a' USING 1;
--> error ALL_PARAMETERS_MUST_BE_NAMED 07001
EXECUTE IMMEDIATE width;
--> error INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE 42K09
SET VAR label = 'shown';
SELECT * FROM IDENTIFIER(label);
--> struct<w:int>
--> 6
DROP TEMPORARY VARIABLE width;
SELECT width;
--> error UNRESOLVED_COLUMN.WITHOUT_SUGGESTION 42703
