// An index that a stride skips is out of bounds.
var A: [1..9 by 2] int;
A[4] = 1;
