* SCIP STATISTICS
*   Problem name     : plan
*   Variables        : 6 (1 binary, 0 integer, 0 implicit integer, 5 continuous)
*   Constraints      : 3
NAME          plan
OBJSENSE
  MAX
ROWS
 N  Obj 
 L  cap 
 E  c2 
 L  band 
COLUMNS
    INTSTART  'MARKER'                            'INTORG'                           
    idle      Obj                              0 
    INTEND    'MARKER'                            'INTEND'                           
    x[0]      cap                              1  c2                               1 
    x[0]      Obj                              3 
    x[1]      cap                              1  Obj                              2 
    x[1]      band                             1 
    y         Obj                             -1  c2                              -1 
    z         Obj                            0.5  band                            -1 
    e1        cap                              1  Obj                             -1 
RHS
    RHS       cap                            6.5  c2                               2 
    RHS       band                             3  Obj                             -7 
RANGES
    RANGE     band                             2 
BOUNDS
 BV Bound     idle                               
 UP Bound     x[1]                             4 
 FR Bound     y                                  
 LO Bound     z                               -5 
 UP Bound     z                               -1 
 LO Bound     e1                               1 
 PL Bound     e1                                 
 UP Bound     x[0]                             4 
ENDATA