\* plan *\
Maximize
OBJ: - e1 + 3 x_0_ + 2 x_1_ - y + 0.5 z
Subject To
_C1: x_0_ - y = 2
_C2: x_1_ - z >= 1
_C3: x_1_ - z <= 3
cap: e1 + x_0_ + x_1_ <= 6.5
Bounds
 1 <= e1
 x_0_ <= 4
 x_1_ <= 4
 y free
 -5 <= z <= -1
End
