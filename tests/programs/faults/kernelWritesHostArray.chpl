// The loop runs on the host instead, and says so.
var A: [1..10] int;
on here.gpus[0] do foreach i in 1..10 do A[i] = i;
writeln(A);
