// A forall sees outer scalars as constants.
var sum = 0;
forall i in 1..3 do sum += i;
