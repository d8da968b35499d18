// RUN: %outlined --skip-initialization --fuse-loops --cse --canonicalize --symbol-dce --no-locations | FileCheck %s
// RUN: %outlined --skip-initialization --fuse-loops --remarks | sort -t: -k2n | FileCheck %s --check-prefix=REMARK
// RUN: belfry --fast --disable=fuse-loops --emit=gpu %s | FileCheck %s --check-prefix=OFF
// OFF-NOT: _fused

config const n = 10;

// Where all is known, nothing is left of the loops or the temporary.
// CHECK-LABEL: func.func private @{{.*}}fused.body
// CHECK-NOT:     par.store
// CHECK-LABEL: func.func private @known_chpl
// CHECK-NOT:     {{par.alloc|scf.if}}
// CHECK:         par.launch @{{.*}}fused
// CHECK-NOT:     par.launch
// CHECK:         return
proc known() {
  var T: [1..n] real;
  forall i in 1..n do T[i] = i;
  return + reduce T;
}

// The second loop takes the value that the first stored.
// CHECK-LABEL: func.func private @{{.*}}fused.body
// CHECK:         %[[X:.*]] = arith.sitofp
// CHECK:         par.store %[[X]]
// CHECK-NOT:     par.load
// CHECK:         par.store %[[X]]
// CHECK-LABEL: func.func private @formals_chpl
// CHECK-COUNT-2: par.storage
// CHECK-COUNT-2: par.sublocale
// CHECK:         scf.if
// CHECK-NEXT:      par.launch @{{.*}}fused
// CHECK-NEXT:    } else {
// CHECK-COUNT-2:   par.launch
proc formals(ref A, ref B) {
  forall i in 1..n do A[i] = i;
  forall i in 1..n do B[i] = A[i];
}

// CHECK-NOT: fused
proc declined(ref A, ref B) {
  // REMARK: :[[@LINE+1]]: no fuse-loops: no loop comes before it in its block
  forall i in 2..n do A[i] = i;
  // REMARK: :[[@LINE+1]]: no fuse-loops: {{.*}} different iterations may use the same element of 'A'
  forall i in 2..n do B[i] = A[i - 1];
  // REMARK: :[[@LINE+1]]: no fuse-loops: {{.*}} their extents differ
  forall i in 1..n / 2 do B[i] = 0;
  // REMARK: :[[@LINE+1]]: no fuse-loops: it may print
  forall i in 1..n / 2 do writeln(B[i]);

  // REMARK: :[[@LINE+1]]: no fuse-loops: not with line [[@LINE-2]], since that one cannot be fused
  forall i in 1..n do A[i] = 1;
  const first = A[1];
  // REMARK: :[[@LINE+1]]: no fuse-loops: {{.*}} the host's work on line [[@LINE-1]] lies between
  forall i in 1..n do B[i] = A[i] + first;
  // REMARK: :[[@LINE+1]]: no fuse-loops: {{.*}} different iterations may use the same element of 'B'
  forall i in 1..n do A[i] = B[1];
  // REMARK: :[[@LINE+1]]: no fuse-loops: {{.*}} they share no array
  writeln(+ reduce [i in 1..n] i * i);
}

var A, B: [1..n] real;
known();
formals(A, B);
declined(A, B);
