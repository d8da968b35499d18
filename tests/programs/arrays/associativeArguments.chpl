// An expression over an associative domain is passed as an array over that domain.
const Keys = {10, 20}, Some = {20};
var A: [Keys] int;
for k in Keys do A[k] = k + 1;

proc show(X: []) do writeln(X.size, " ", X.domain.contains(20), " ", X[20]);
show(A * 2);
show([k in Keys] -k);
show(A[Some]);
