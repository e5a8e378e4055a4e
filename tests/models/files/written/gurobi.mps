NAME plan
OBJSENSE MAX
ROWS
 N  OBJ
 L  cap[0]  
 E  R1      
 E  band    
 L  empty   
COLUMNS
    x[0,0]    OBJ       3
    x[0,0]    cap[0]    1
    x[0,0]    R1        1
    x[1,0]    OBJ       2
    x[1,0]    cap[0]    1
    x[1,0]    band      1
    y         OBJ       -1
    y         R1        -1
    z         OBJ       0.5
    z         band      -1
    e1        OBJ       -1
    e1        cap[0]    1
    idle      OBJ       0
    Rgband    band      1
RHS
    RHS1      OBJ       -7
    RHS1      cap[0]    6.5
    RHS1      R1        2
    RHS1      band      3
    RHS1      empty     1
BOUNDS
* Note: variable lower bounds are 0 unless specified otherwise
 UP BND1      x[0,0]    4
 UP BND1      x[1,0]    4
 FR BND1      y       
 LO BND1      z         -5
 UP BND1      z         -1
 LO BND1      e1        1
 UP BND1      idle      1
 UP BND1      Rgband    2
ENDATA
