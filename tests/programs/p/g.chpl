use GPU;
config const n = 4;
const HostConst = [1, 2, 3, 4];
record Params { var a = 2.0; var t = (1, 2); var name = "x"; }
const gp = new Params();
proc usesConstArr(i) do return HostConst[i];
proc usesRec() do return gp.a;
var glob = 5;
var GA: [0..3] int;
on here.gpus[0] { var A: [0..3] real; @assertOnGpu forall i in 0..3 do A[i] = usesRec() + gp.t(1); writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 do A[i] = usesConstArr(i); writeln(A); }
on here.gpus[0] { var A: [0..3] int; @assertOnGpu forall i in 0..3 do A[i] = glob + HostConst[i]; writeln(A); }
on here.gpus[0] { var A: [0..3] int; @assertOnGpu forall i in A.domain do A[i] = A.size + A.domain.high + A.domain.dim(0).low; writeln(A); }
on here.gpus[0] { var A: [0..3] int; @assertOnGpu forall i in 0..3 { var t: 4*int; for j in 0..i do t[j] = j; A[i] = t[i] + t[3]; } writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 { var L: [0..i] int = 1; A[i] = + reduce L; } writeln(A); }
on here.gpus[0] { var A, B: [0..3] int; @assertOnGpu forall i in 0..3 { ref X = if i % 2 == 0 then A else B; X[i] = 1; } writeln(A, "|", B); }
on here.gpus[0] { var A, B: [0..3] int; const T = (A + 1, 2); var C: [0..3] int = 3; var TT = (C, C); @assertOnGpu forall i in 0..3 do A[i] = TT(i % 2)[i]; writeln(A); }
on here.gpus[0] { var A: [0..3] int; const D = {1..2}; @assertOnGpu forall i in 0..3 do A[i] = D.contains(i) + D.size; writeln(A); }
on here.gpus[0] { var A: [0..3] int; const s = "abc"; forall i in 0..3 do A[i] = s.size; writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 do A[i] = here.id + here.isGpu(); writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..0 do writeln(i, A[i]); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 { if A[i] > 0 then halt("x", i); A[i] = 1; } writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 do GA[i] = i; A = GA * 2; GA = A + 1; writeln(GA); }
on here.gpus[0] { var A: [0..3] int; ref B = A; @assertOnGpu forall i in 0..3 { A[i] = i; B[i] += A[i]; } writeln(A); }
on here.gpus[0] { var A: [0..3] bool; A = [i in 0..3] i > 1; writeln(A, || reduce A, && reduce A); }
on here.gpus[0] { var A = [3.0, 1.0, 1.0]; writeln(minloc reduce zip(A, A.domain), + reduce [a in A] (a, 1)); }
on here.gpus[0] { var A: [1..3] int = [i in 1..3] + reduce (1..i); writeln(A); }
on here.gpus[0] { var big: 600*int; big[599] = 3; var A: [0..1] int; @assertOnGpu forall i in 0..1 do A[i] = big[598 + i]; writeln(A); }
on here.gpus[0] { var A: [0..3] int; on Locales[0] { A += 2; A[1] = 7; } A += 1; writeln(A); }
on here.gpus[0] { var A: [0..3] int; on Locales[0] do forall i in 0..3 do on here.gpus[0] do A[i] = i; A += 1; writeln(A); }
on here.gpus[0] { var A: [0..3] int; forall i in 0..3 with (var t: int) { t = i; A[i] = t; } writeln(A); }
on here.gpus[0] { var A: [0..1] (int, real) = (1, 2.0); A += (1, 1.0); var B = A; writeln(B); }
on here.gpus[0] { var A: [0..1] range; @assertOnGpu forall i in 0..1 do A[i] = i..5; writeln(A); }
on here.gpus[0] { var A: [0..1] int; const p = new Params(); @assertOnGpu forall i in 0..1 do A[i] = p.t[i]; writeln(A); }
on here.gpus[0] { var M: [1..2, 1..2] int = 2; var V: [1..2] int = 3; const Y = [i in 1..2] + reduce [j in 1..2] M[i, j] * V[j]; writeln(Y); }
on here.gpus[0] { var c = 0; forall i in 1..3 with (+ reduce c) do c += 1; var A: [1..c] int = c; writeln(A); }
on here.gpus[0] { var A: [0..3] int; proc inner() { forall i in 0..3 do A[i] += n; } inner(); inner(); writeln(A); }
on here.gpus[0] { var A: [0..3] int; proc get(i) do return A[i]; var B: [0..3] int; A = 1; @assertOnGpu forall i in 0..3 do B[i] = get(i); writeln(B); }
on here.gpus[0] { var A: [0..3] int; var k = 1; proc get() do return k; k = 2; forall i in 0..3 do A[i] = get(); k = 3; writeln(A); }
proc mk() { var r: real; on here.gpus[0] { var A: [1..4] real = 1; r = + reduce A; } return r; } writeln(mk());
record Holder { var A: [1..2] int; } var h: Holder; on here.gpus[0] { var d = h; d.A += 1; h = d; writeln(d.A.locale); } writeln(h);
on here.gpus[0] { var H: [1..2] Holder; forall i in 1..2 do H[i].A[i] = 1; writeln(H); }
proc moved() { var A: [1..2] int; on here.gpus[0] { var B = A; writeln(B.locale); } } moved();
proc splitOn() { var x: int; on here.gpus[0] { x = 1; } var A: [1..2] int; on here.gpus[0] { A = 1; } writeln(x, A.locale); } splitOn();
on here.gpus[0] { var A: [0..3] uint(8) = 250; A += 10; var B = A: real(32) / 2; writeln(A, B); }
on here.gpus[0] { var A: [0..3] int = for i in 0..3 do i; A += 1; writeln(A); }
for gpu in here.gpus do on gpu { var A: [0..3] int; const I = [3, 2, 1, 0]; A = I; var B = A[I]; writeln(B); }
