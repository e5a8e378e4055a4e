* Problem:
* Class:      LP
* Rows:       3
* Columns:    6
* Non-zeros:  7
* Format:     Free MPS
*
NAME
ROWS
 N R0000000
 L cap
 E tie
 E band
COLUMNS
 x[0] R0000000 3 tie 1
 x[0] cap 1
 x[1] R0000000 2 band 1
 x[1] cap 1
 y R0000000 -1 tie -1
 z R0000000 0.5 band -1
 e1 R0000000 -1 cap 1
 idle cap 0 $ empty column
RHS
 RHS1 R0000000 7 cap 6.5
 RHS1 tie 2 band 1
RANGES
 RNG1 band 2
BOUNDS
 UP BND1 x[0] 4
 UP BND1 x[1] 4
 FR BND1 y
 LO BND1 z -5
 UP BND1 z -1
 LO BND1 e1 1
 UP BND1 idle 1
ENDATA
