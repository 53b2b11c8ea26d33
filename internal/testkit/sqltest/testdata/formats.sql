-- Numbers as text, and text as numbers.
SELECT format_number(1234567.891, 2), format_number(0.5, 0), format_number(1.5d, 0), format_number(2.675d, 2), format_number(-0.001d, 2), format_number(-0.001, 2), format_number(12, 3), format_number(1, -1), format_number(1e20d, 1), format_number(1.1f, 10), format_number(double('nan'), 1), format_number(double('-inf'), 1), format_number(0.1d, 20);
--> format_number(1234567.891, 2):string,format_number(0.5, 0):string,format_number(1.5, 0):string,format_number(2.675, 2):string,format_number(-0.001, 2):string,format_number(-0.001, 2):string,format_number(12, 3):string,format_number(1, -1):string,format_number(1.0E20, 1):string,format_number(1.1, 10):string,format_number(nan, 1):string,format_number(-inf, 1):string,format_number(0.1, 20):string
--> 1,234,567.89	0	2	2.67	-0.00	-0.00	12.000	NULL	100,000,000,000,000,000,000.0	1.1000000238	NaN	-∞	0.10000000000000000000
SELECT p, format_number(12345.678, p), format_number(-0.5d, p), format_number(0, p) FROM VALUES ('#,###.##'), ('000000.0000'), ('#'), (''), ('$#,##0.00'), ('0.0%'), ('#.00'), ('#,##,###'), ('#.'), ('.##') AS t(p);
--> p:string,format_number(12345.678, p):string,format_number(-0.5, p):string,format_number(0, p):string
--> 	12,346	-0	0
--> #	12346	-0	0
--> #,###.##	12,345.68	-0.5	0
--> #,##,###	12,346	-0	0
--> #.	12346.	-0.	0.
--> #.00	12345.68	-.50	.00
--> $#,##0.00	$12,345.68	-$0.50	$0.00
--> .##	12345.68	-.5	.0
--> 0.0%	1234567.8%	-50.0%	0.0%
--> 000000.0000	012345.6780	-000000.5000	000000.0000
SELECT format_string('%s|%5s|%-5s|%.2s|%S|%%|%n|%b|%b|%c', 'é', 'é', 'a', 'abc', 'a', null, 1, 97), printf('%2$s %1$s %<s %s', 'a', 'b'), format_string('%s %s %s %s %s', 1.0d, 1.50, true, null, 1.5f), format_string(null, 1);
--> format_string(%s|%5s|%-5s|%.2s|%S|%%|%n|%b|%b|%c, é, é, a, abc, a, NULL, 1, 97):string,printf(%2$s %1$s %<s %s, a, b):string,format_string(%s %s %s %s %s, 1.0, 1.50, true, NULL, 1.5):string,format_string(NULL, 1):string
--> é|    é|a    |ab|A|%|\n|false|true|a	b a a a	1.0 1.50 true null 1.5	NULL
SELECT format_string('%d|%5d|%-5d|%05d|%,d|%+d|% d|%(d|%x|%X|%o|%#x|%x|%x|%d|%08x|%,010d', 1, 2, 3, -4, 1234567L, 5, 6, -7, 255, 255, 8, 255, -1, -1Y, null, 255, 12345);
--> format_string(%d|%5d|%-5d|%05d|%,d|%+d|% d|%(d|%x|%X|%o|%#x|%x|%x|%d|%08x|%,010d, 1, 2, 3, -4, 1234567, 5, 6, -7, 255, 255, 8, 255, -1, -1, NULL, 255, 12345):string
--> 1|    2|3    |-0004|1,234,567|+5| 6|(7)|ff|FF|10|0xff|ffffffff|ff|null|000000ff|000012,345
SELECT format_string('%f|%.2f|%.0f|%8.1f|%08.2f|%,.2f|%+.1f|%.20f|%.2f|%f|%5f|%.10f|%.2f', 1.5d, 2.675d, 0.5d, -1.25d, -1.5d, 1234567.891d, 0d, 0.1d, -0.001d, double('nan'), double('-inf'), 1.1f, null);
--> format_string(%f|%.2f|%.0f|%8.1f|%08.2f|%,.2f|%+.1f|%.20f|%.2f|%f|%5f|%.10f|%.2f, 1.5, 2.675, 0.5, -1.25, -1.5, 1234567.891, 0.0, 0.1, -0.001, nan, -inf, 1.1, NULL):string
--> 1.500000|2.68|1|    -1.3|-0001.50|1,234,567.89|+0.0|0.10000000000000000000|-0.00|NaN|-Infinity|1.1000000238|nu
SELECT format_string('%e|%.2E|%.0e|%e|%g|%g|%.3g|%g', 12345.678d, 0.00012345d, 95d, 0d, 12345.678d, 1e-5d, 999.9d, 0d);
--> format_string(%e|%.2E|%.0e|%e|%g|%g|%.3g|%g, 12345.678, 1.2345E-4, 95.0, 0.0, 12345.678, 1.0E-5, 999.9, 0.0):string
--> 1.234568e+04|1.23E-04|1e+02|0.000000e+00|12345.7|1.00000e-05|1.00e+03|0.00000
SELECT format_string('%.1f', 1.25);
--> error None
SELECT format_string('%s %s', date'2020-01-02', timestamp'2020-01-02 00:00:00Z');
--> format_string(%s %s, DATE '2020-01-02', TIMESTAMP '2020-01-02 00:00:00'):string
--> 18263 1577923200000000
SELECT format_string('%d', 'a');
--> error None
SELECT format_string('%f', 1);
--> error None
SELECT format_string('%s %s', 1);
--> error None
SELECT format_string('%q', 1);
--> error None
SELECT format_string('%0$s', 1);
--> error INVALID_PARAMETER_VALUE.ZERO_INDEX
SELECT n, to_char(n, '9999.99') AS a, to_char(n, '0000.00') AS b, to_char(n, '9,999.99S') AS c, to_char(n, 'S$9,999.99') AS d, to_char(n, 'MI9G999D99') AS e, to_char(n, '9999.99PR') AS f, to_char(n, '9999.99MI') AS g, to_varchar(n, '99') AS h, to_char(n, '0,000.9') AS i, to_char(n, '.99') AS j, to_char(n, '9990.00') AS k, to_char(n, 'S999.') AS l, '|' FROM VALUES (1234.5), (-12.34), (0), (0.5), (-7), (100), (12345) AS t(n);
--> n:decimal(12,2),a:string,b:string,c:string,d:string,e:string,f:string,g:string,h:string,i:string,j:string,k:string,l:string,|:string
--> -12.34	  12.34	0012.34	   12.34-	-$   12.34	   -12.34	  <12.34>	  12.34-	##	# ###.#	.##	  12.34	-### 	|
--> -7.00	   7.00	0007.00	    7.00-	-$    7.00	    -7.00	   <7.00>	   7.00-	 7	0,007.0	.##	   7.00	  -7 	|
--> 0.00	   0.00	0000.00	    0.00+	+$    0.00	     0.00	   0.00  	   0.00 	  	0,000.0	.00	   0.00	   + 	|
--> 0.50	   0.50	0000.50	    0.50+	+$    0.50	     0.50	   0.50  	   0.50 	##	0,000.5	.50	   0.50	+### 	|
--> 100.00	 100.00	0100.00	  100.00+	+$  100.00	   100.00	 100.00  	 100.00 	##	0,100.0	.##	 100.00	+100 	|
--> 1234.50	1234.50	1234.50	1,234.50+	+$1,234.50	 1,234.50	1234.50  	1234.50 	##	1,234.5	.##	1234.50	+### 	|
--> 12345.00	####.##	####.##	# ###.##+	+$# ###.##	 # ###.##	####.##  	####.## 	##	# ###.#	.##	####.##	+### 	|
SELECT to_char(date'2020-01-02', 'yyyy/MM'), to_char(x'6162', 'hex'), to_char(x'6162', 'base64'), to_varchar(x'6162', 'utf-8'), to_char(12, '999'), to_char(1.5d, '9.9'), to_char('1', '9'), to_char(1, null);
--> date_format(DATE '2020-01-02', yyyy/MM):string,hex(X'6162'):string,base64(X'6162'):string,to_varchar(X'6162', utf-8):string,to_char(12, 999):string,to_char(1.5, 9.9):string,to_char(1, 9):string,to_char(1, NULL):string
--> 2020/01	6162	YWI=	ab	 12	1.5	1	NULL
SELECT to_char(x'61', 'other');
--> error INVALID_PARAMETER_VALUE.BINARY_FORMAT
SELECT s, try_to_number(s, '999') AS a, try_to_number(s, '000') AS b, try_to_number(s, '9,999.99') AS c, try_to_number(s, 'S999.9') AS d, try_to_number(s, '$99') AS e, try_to_number(s, '99MI') AS f, try_to_number(s, '99PR') AS g, try_to_number(s, '0,000') AS h, try_to_number(s, '9.00') AS i, try_to_number(s, '.9') AS j
FROM VALUES ('12'), ('012'), ('1234'), ('1,234'), ('1,234.5'), (',234'), ('1,23'), ('-1.5'), ('+1'), ('$12'), ('12-'), ('<12>'), ('<12'), (' 1 2 '), (''), ('.5'), ('1.'), ('1.234'), ('-'), ('x'), ('.') AS t(s);
--> s:string,a:decimal(3,0),b:decimal(3,0),c:decimal(6,2),d:decimal(4,1),e:decimal(2,0),f:decimal(2,0),g:decimal(2,0),h:decimal(4,0),i:decimal(3,2),j:decimal(1,1)
--> 	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
-->  1 2 	12	NULL	12.00	12.0	NULL	12	12	NULL	NULL	NULL
--> $12	NULL	NULL	NULL	NULL	12	NULL	NULL	NULL	NULL	NULL
--> +1	NULL	NULL	NULL	1.0	NULL	NULL	NULL	NULL	NULL	NULL
--> ,234	NULL	NULL	234.00	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> -	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> -1.5	NULL	NULL	NULL	-1.5	NULL	NULL	NULL	NULL	NULL	NULL
--> .	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> .5	NULL	NULL	0.50	0.5	NULL	NULL	NULL	NULL	0.50	0.5
--> 012	12	12	12.00	12.0	NULL	NULL	NULL	NULL	NULL	NULL
--> 1,23	NULL	NULL	123.00	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> 1,234	NULL	NULL	1234.00	NULL	NULL	NULL	NULL	1234	NULL	NULL
--> 1,234.5	NULL	NULL	1234.50	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> 1.	NULL	NULL	1.00	1.0	NULL	NULL	NULL	NULL	1.00	NULL
--> 1.234	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> 12	12	NULL	12.00	12.0	NULL	12	12	NULL	NULL	NULL
--> 12-	NULL	NULL	NULL	NULL	NULL	-12	NULL	NULL	NULL	NULL
--> 1234	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> <12	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> <12>	NULL	NULL	NULL	NULL	NULL	NULL	-12	NULL	NULL	NULL
--> x	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT to_number('1', null), to_number(null, '9'), to_number('1.5', '9d9');
--> to_number(1, NULL):decimal(10,0),to_number(NULL, 9):decimal(1,0),to_number(1.5, 9d9):decimal(2,1)
--> NULL	NULL	1.5
SELECT to_number('x', '9');
--> error INVALID_FORMAT.MISMATCH_INPUT
SELECT to_number('1', '');
--> error INVALID_FORMAT.EMPTY
SELECT to_number('1', '9x');
--> error INVALID_FORMAT.UNEXPECTED_TOKEN
SELECT to_number('1', '9.9.9');
--> error INVALID_FORMAT.WRONG_NUM_TOKEN
SELECT to_number('1', '$');
--> error INVALID_FORMAT.WRONG_NUM_DIGIT
SELECT to_number('1', '9$9');
--> error INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT
SELECT to_number('1', '9,,9');
--> error INVALID_FORMAT.CONT_THOUSANDS_SEPS
SELECT to_number('1', ',9');
--> error INVALID_FORMAT.CONT_THOUSANDS_SEPS
SELECT to_number('1', '9.9,9');
--> error INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC
SELECT to_number('1', '9S9');
--> error INVALID_FORMAT.UNEXPECTED_TOKEN
SELECT to_number('1', 'PR9');
--> error INVALID_FORMAT.UNEXPECTED_TOKEN
SELECT to_number('1', '9M');
--> error INVALID_FORMAT.UNEXPECTED_TOKEN
SELECT to_number('1', '.$9');
--> error INVALID_FORMAT.CUR_MUST_BEFORE_DEC
SELECT to_number('1', f) FROM VALUES ('9') AS t(f);
--> error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT format_string('%s %s %d %x %(,.1f %010.1e %-4b| %#o', 0.00000001, -0.0000000000, -9223372036854775808, -1L, -1234.56d, -1e-300d, false, 8), format_string('%.3f %.0f %.1f', 1e-300d, 1e23d, 0.05d), format_number(-9223372036854775808, 1), format_number(1e-300d, 2), format_number(99999999999999999999.995, 2), format_number(0.125d, '0.00');
--> format_string(%s %s %d %x %(,.1f %010.1e %-4b| %#o, 1E-8, 0E-10, -9223372036854775808, -1, -1234.56, -1.0E-300, false, 8):string,format_string(%.3f %.0f %.1f, 1.0E-300, 9.999999999999999E22, 0.05):string,format_number(-9223372036854775808, 1):string,format_number(1.0E-300, 2):string,format_number(99999999999999999999.995, 2):string,format_number(0.125, 0.00):string
--> 1E-8 0E-10 -9223372036854775808 ffffffffffffffff (1,234.6) -01.0e-300 false| 010	0.000 99999999999999990000000 0.1	-9,223,372,036,854,775,808.0	0.00	100,000,000,000,000,000,000.00	0.12
