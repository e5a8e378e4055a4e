\ SCIP STATISTICS
\   Problem name     : plan
\   Variables        : 6 (1 binary, 0 integer, 0 implicit integer, 5 continuous)
\   Constraints      : 3
Maximize
 Obj: +2 x[1] -1 y +0.5 z -1 e1 +3 x[0] +7
Subject to
 cap: +1 x[0] +1 x[1] +1 e1 <= +6.5
 c2: +1 x[0] -1 y = +2
 band_lhs: +1 x[1] -1 z >= +1
 band_rhs: +1 x[1] -1 z <= +3
Bounds
 0 <= idle <= 1
 0 <= x[1] <= 4
 y free
 -5 <= z <= -1
 1 <= e1
 0 <= x[0] <= 4
Binaries
 idle
End
