// Control flow is structured unless a jump passes through it.
// RUN: belfry --emit=par --no-checks %s > %t
// RUN: FileCheck %s --check-prefix=STRUCTURED < %t
// RUN: FileCheck %s --check-prefix=JUMPING < %t

// STRUCTURED-LABEL: func.func private @structured_chpl
// STRUCTURED-NOT:     {{ cf\.}}
// STRUCTURED:         scf.for
// STRUCTURED-NOT:       {{ cf\.}}
// STRUCTURED:           scf.if
// STRUCTURED-NOT:     {{ cf\.}}
// STRUCTURED:         return
proc structured(n: int) {
  var sum = 0;
  for i in 1..n do if i > 2 then sum += i;
  return sum;
}

// No jump leaves the inner loop, so it keeps its form.
// JUMPING-LABEL: func.func private @jumping_chpl
// JUMPING-NOT:     scf.
// JUMPING:         cf.cond_br
// JUMPING:         scf.for
// JUMPING-NOT:     scf.
// JUMPING:         arith.cmpi sgt
// JUMPING-NEXT:    cf.cond_br
proc jumping(n: int) {
  var sum = 0;
  for i in 1..n {
    for j in 1..i do sum += j;
    if sum > 100 then break;
  }
  return sum;
}

structured(3);
jumping(3);
