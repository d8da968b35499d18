// RUN: %outlined --skip-initialization | FileCheck %s

config const n = 10;

proc main() {
  // CHECK:      par.alloc "Whole" (
  // CHECK-NEXT: par.count_launch initializer
  var Whole: [1..n, 0..n] int;
  forall (i, j) in Whole.domain do Whole[i, j] = i;

  // CHECK: par.alloc "Short" zeroed
  var Short: [1..n] int;
  forall i in 2..n do Short[i] = i;

  // CHECK: par.alloc "Some" zeroed
  var Some: [1..n] int;
  forall i in 1..n do if i > 2 then Some[i] = i;

  // CHECK: par.alloc "Read" zeroed
  var Read: [1..n] int;
  forall i in 1..n do Read[i] += i;

  // CHECK: par.alloc "Early" zeroed
  var Early: [1..n] int;
  writeln(Early[1]);
  forall i in 1..n do Early[i] = i;

  // CHECK: par.alloc "Maybe" zeroed
  var Maybe: [1..n] int;
  if n > 3 then forall i in 1..n do Maybe[i] = i;
}
