// RUN: %outlined --separate-formals --no-locations > %t
// RUN: FileCheck %s --implicit-check-not=par.separate < %t
// RUN: belfry --fast --emit=gpu %s | FileCheck %s --check-prefix=ON
// RUN: belfry --fast --disable=separate-formals --emit=gpu %s | FileCheck %s --check-prefix=OFF
// ON-NOT: aliased
// OFF: aliased

config const n = 10;

record Grid {
  var u, v: [1..n] real;
}

// CHECK-DAG: @passedOn_chpl({{.*}} par.separate = {{\[}}[], [0]]
proc passedOn(ref X, ref Y) do
  forall i in 1..n {
    X[i] += 1;
    Y[i] += X[i];
  }

// CHECK-DAG: @alwaysApart_chpl({{.*}} par.separate = {{\[}}[], [], [0]]
proc alwaysApart(ref X, k: int, ref Y) do passedOn(Y, X);

// CHECK-DAG: @partlyApart_chpl({{.*}} par.separate = {{\[}}[], [0], [1]]
proc partlyApart(X, Y, Z) {}

proc onceTheSame(X, Y) {}
proc sameFieldOfTwo(X, Y) {}
proc slices(X, Y) {}
proc fieldAndFormal(X, Y) {}
proc partsOfTuple(X, Y) {}
proc recursive(X, Y, k: int): void {
  if k > 0 then recursive(X, X, k - 1);
}

proc unknown(const ref one: Grid, const ref other: Grid, X) {
  sameFieldOfTwo(one.u, other.u);
  fieldAndFormal(one.u, X);
}

proc main() {
  var A, B: [1..n] real;
  var grid = new Grid();
  alwaysApart(A, n, B);
  alwaysApart(grid.u, n, grid.v);
  partlyApart(A, B, A);
  onceTheSame(A, B);
  onceTheSame(A, A);
  slices(A[1..2], A[2..3]);
  unknown(grid, grid, grid.u);
  var pair = (A, A);
  partsOfTuple(pair(0), pair(1));
  recursive(A, B, n);
}
