SELECT typeof(1Y + 1S), typeof(1 + 1L), typeof(1 + 1F), typeof(1F + 1F), typeof(1.5 + 1F), typeof(1 / 1), typeof(1Y div 1Y), typeof(NULL + NULL), typeof(NULL + 1.5), typeof(-NULL);
--> struct<typeof((1 + 1)):string,typeof((1 + 1)):string,typeof((1 + 1.0)):string,typeof((1.0 + 1.0)):string,typeof((1.5 + 1.0)):string,typeof((1 / 1)):string,typeof((1 div 1)):string,typeof((NULL + NULL)):string,typeof((NULL + 1.5)):string,typeof((- NULL)):string>
--> smallint	bigint	double	float	double	double	bigint	double	decimal(3,1)	double
SELECT typeof(m + 1), typeof(m * 100), typeof(m * 100L), typeof(m * i), typeof(m * CAST(2 AS INT)), typeof(m / m), typeof(m % 7), typeof(m * m * m * m), typeof(m - 1Y), typeof(m * (1 + 1)) FROM VALUES (CAST(1 AS DECIMAL(15, 2)), 1) AS t(m, i);
--> struct<typeof((m + 1)):string,typeof((m * 100)):string,typeof((m * 100)):string,typeof((m * i)):string,typeof((m * CAST(2 AS INT))):string,typeof((m / m)):string,typeof((m % 7)):string,typeof((((m * m) * m) * m)):string,typeof((m - 1)):string,typeof((m * (1 + 1))):string>
--> decimal(16,2)	decimal(19,2)	decimal(19,2)	decimal(26,2)	decimal(26,2)	decimal(33,18)	decimal(3,2)	decimal(38,6)	decimal(16,2)	decimal(26,2)
SELECT '1' + 2, '1.5' + 2.0, '3' / 2, '1' = 1, '1.0' = 1.0, 'true' = true, '2020-01-01' = DATE '2020-01-01';
--> struct<(1 + 2):bigint,(1.5 + 2.0):double,(3 / 2):double,(1 = 1):boolean,(1.0 = 1.0):boolean,(true = true):boolean,(2020-01-01 = DATE '2020-01-01'):boolean>
--> 3	3.5	1.5	true	true	true	true
SELECT '1.5' + 2;
--> error CAST_INVALID_INPUT 22018
SELECT '1' + '2';
--> error DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE 42K09
SELECT true + 1;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT true = 1;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT DATE '2020-01-01' > 1;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT map(1, 2) = map(1, 2);
--> error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE 42K09
SELECT 1.5D div 2;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT typeof(coalesce(1, '2')), typeof(coalesce(1.5, '2')), typeof(coalesce(1, 1.5)), typeof(coalesce(DATE '2020-01-01', TIMESTAMP_NTZ '2020-01-01')), typeof(coalesce(array(1), array(1.5))), typeof(coalesce(CAST(1 AS DECIMAL(38, 0)), 0.5)), typeof(coalesce(NULL, NULL));
--> struct<typeof(coalesce(1, 2)):string,typeof(coalesce(1.5, 2)):string,typeof(coalesce(1, 1.5)):string,typeof(coalesce(DATE '2020-01-01', TIMESTAMP_NTZ '2020-01-01 00:00:00')):string,typeof(coalesce(array(1), array(1.5))):string,typeof(coalesce(CAST(1 AS DECIMAL(38,0)), 0.5)):string,typeof(coalesce(NULL, NULL)):string>
--> bigint	double	decimal(11,1)	timestamp_ntz	array<decimal(11,1)>	decimal(38,0)	void
SELECT coalesce(1, DATE '2020-01-01');
--> error DATATYPE_MISMATCH.DATA_DIFF_TYPES 42K09
SELECT CASE WHEN 1 THEN 2 END;
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT 1 AND true;
--> error DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES 42K09
SELECT 1 IN (1.0, NULL), 2 IN (1, NULL), '1' IN (1, 2), (1, 2) IN ((1, 2), (3, 4)), array(1) = array(1L), struct(1, 'a') < struct(1, 'b');
--> struct<(1 IN (1.0, NULL)):boolean,(2 IN (1, NULL)):boolean,(1 IN (1, 2)):boolean,(named_struct(col1, 1, col2, 2) IN (named_struct(col1, 1, col2, 2), named_struct(col1, 3, col2, 4))):boolean,(array(1) = array(1)):boolean,(struct(1, a) < struct(1, b)):boolean>
--> true	NULL	true	true	true	true
SELECT DOUBLE('NaN') = DOUBLE('NaN'), DOUBLE('NaN') > DOUBLE('inf'), 0D = -0D, NULL <=> NULL, 1 <=> NULL, 1 BETWEEN 0 AND NULL;
--> struct<(NaN = NaN):boolean,(NaN > inf):boolean,(0.0 = -0.0):boolean,(NULL <=> NULL):boolean,(1 <=> NULL):boolean,between(1, 0, NULL):boolean>
--> true	true	true	true	false	NULL
SELECT DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00', length(123), upper(true), year('2020-05-06'), substring(12345, '2', 2.7);
--> struct<(DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00'):boolean,length(123):int,upper(true):string,year(2020-05-06):int,substring(12345, 2, 2.7):string>
--> true	3	TRUE	2020	23
SELECT upper(array(1));
--> error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE 42K09
SELECT * FROM VALUES (1), (1.5), (NULL);
--> struct<col1:decimal(11,1)>
--> 1.0
--> 1.5
--> NULL
SELECT * FROM VALUES (1), ('a');
--> error INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE 42000
