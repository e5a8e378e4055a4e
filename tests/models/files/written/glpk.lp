\* Problem: Unknown *\

Maximize
 obj: + 3 x(0) + 2 x(1) - y + 0.5 z - e1 + 0 idle
\* constant term = 7 *\

Subject To
 cap: + e1 + x(1) + x(0) <= 6.5
 tie: - y + x(0) = 2
 band: - z + x(1) - ~r_3 = 1

Bounds
 0 <= ~r_3 <= 2
 0 <= x(0) <= 4
 0 <= x(1) <= 4
 y free
 -5 <= z <= -1
 e1 >= 1
 0 <= idle <= 1

End
