// Loops with the shape of a matrix product, against serial loops on the host. The numbers are whole,
// so no order of a sum rounds.
config const rows = 70, columns = 133, depth = 37;

proc left(i, k) do return (3 * i + 5 * k) % 11 - 4;
proc right(k, j) do return (7 * k + j) % 13 - 6;

proc wrong(const Result, term, type t, start, param least = false) {
  var count = 0;
  for (i, j) in Result.domain {
    var total = start: t;
    for k in 1..depth do
      total = if least then min(total, term(i, j, k): t) else total + term(i, j, k): t;
    if Result[i, j] != total then count += 1;
  }
  return count;
}

record product { proc this(i, j, k) do return left(i, k) * right(k, j); }
record sum { proc this(i, j, k) do return left(i, k) + right(k, j); }
record distance { proc this(i, j, k) do return (left(i, k) - right(k, j)) ** 2; }

proc multiply(type t) {
  var Plain, Turned, InPlace, Shortest, Distances: [1..rows, 1..columns] t;
  on here.gpus[0] {
    const A = [(i, k) in {1..rows, 1..depth}] left(i, k): t;
    const B = [(k, j) in {1..depth, 1..columns}] right(k, j): t;
    const BT = [(j, k) in {1..columns, 1..depth}] right(k, j): t;
    var C: [1..rows, 1..columns] t;

    forall (i, j) in C.domain {
      var total: t;
      for k in 1..depth do total += A[i, k] * B[k, j];
      C[i, j] = total;
    }
    Plain = C;
    forall (i, j) in C.domain do C[i, j] = + reduce [k in 1..depth] A[i, k] * BT[j, k];
    Turned = C;
    C = 2;
    forall i in 1..rows do for j in 1..columns do for k in 1..depth do C[i, j] += A[i, k] * B[k, j];
    InPlace = C;
    forall (i, j) in C.domain {
      var least: t = 100;
      for k in 1..depth do least = min(least, A[i, k] + B[k, j]);
      C[i, j] = least;
    }
    Shortest = C;
    forall (i, j) in C.domain {
      var total: t;
      for k in 1..depth { const gap = A[i, k] - BT[j, k]; total += gap * gap; }
      C[i, j] = total;
    }
    Distances = C;
  }
  writeln(t: string, ": ", (wrong(Plain, new product(), t, 0), wrong(Turned, new product(), t, 0),
                            wrong(InPlace, new product(), t, 2),
                            wrong(Shortest, new sum(), t, 100, least=true),
                            wrong(Distances, new distance(), t, 0)));
}

multiply(real);
multiply(real(32));
multiply(int(32));
