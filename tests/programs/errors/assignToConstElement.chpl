// The elements of a constant array are constant, through a slice and a loop too.
const A = [1, 2, 3];
for a in A[0..1] do a = 0;
