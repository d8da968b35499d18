// Each case fails one run-time check.
config const which = "";
var A: [1..4] int, B: [1..3] int, zero = 0, t = (1, 2);
enum coin { penny = 1 }
select which {
  when "divide" do writeln(1 / zero);
  when "modulus" do writeln(1 % zero);
  when "shift" do writeln(1 << (zero + 64));
  when "assignSize" do A = B;
  when "promotionSize" do writeln(A + B);
  when "zipSize" do for (a, b) in zip(A, B) do a = b;
  when "slice" do writeln(A[2..5]);
  when "tupleIndex" do writeln(t(zero + 2));
  when "zeroStep" do writeln(1..5 by zero);
  when "count" do writeln((1..3) # (zero + 4));
  when "stringCast" do writeln("12x": int);
  when "enumCast" do writeln(zero: coin);
  when "safeCast" do writeln((zero - 1).safeCast(uint));
  when "formalDomain" { proc four(X: [1..4] int) { } four(B); }
  when "stringIndex" do writeln("abc"[zero + 3]);
  when "formatArguments" do writef("%i %i\n", 1);
  when "kernelDivide" do on here.gpus[0] { var D: [1..2] int; D = 1 / D; }
  when "kernelAssert" do on here.gpus[0] do forall i in 1..9 do assert(i != 5);
  when "sliceIndex" do writeln(A[2..3][4]);
  when "assignShape" { var Wide: [1..2, 1..3] int, Tall: [1..3, 1..2] int; Wide = Tall; }
  when "returnSize" { proc three(): [1..3] int do return A; writeln(three()); }
  when "castRange" do writeln("300": uint(8));
  when "hugeArray" { var Huge: [1..max(int) / 2] int; writeln(Huge[1]); }
  when "formatType" do writef("%i\n", "text");
  when "divideOverflow" do writeln(min(int) / (zero - 1));
}
