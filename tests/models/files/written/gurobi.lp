\ Model plan
\ LP format - for model browsing. Use MPS format to capture full model detail.
Maximize
  3 x[0,0] + 2 x[1,0] - y + 0.5 z - e1 + 0 idle + 7 Constant
Subject To
 cap[0]: x[0,0] + x[1,0] + e1 <= 6.5
 R1: x[0,0] - y = 2
 band: x[1,0] - z + Rgband = 3
 empty: <= 1
Bounds
\ Note: variable lower bounds are 0 unless specified otherwise
 x[0,0] <= 4
 x[1,0] <= 4
 y free
 -5 <= z <= -1
 e1 >= 1
 idle <= 1
 Rgband <= 2
 Constant = 1
End
