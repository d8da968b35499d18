// A loop over formals is right whether or not the calls let them overlap.
config const n = 100;

record Pair {
  var first, second: [1..n] int = 1;
}

class Holder {
  var left, right: [1..n] int = 1;
}

// Apart, X becomes 2x + y + 2 and Y becomes x + y + 1. As one array, it becomes 4x + 4.
proc update(param version, ref X, ref Y) {
  forall i in 1..n {
    X[i] += 1;
    Y[i] += X[i];
    X[i] += Y[i];
  }
  writeln(X[n], " ", Y[n]);
}

proc crosswise(ref a: Pair, ref b: Pair) do update("crosswise", a.first, b.second);
proc alike(ref a: Pair, ref b: Pair) do update("alike", a.first, b.first);

proc deeper(ref X, ref Y, depth: int): void {
  if depth == 0 then update("recursive", X, Y);
  else deeper(X, X, depth - 1);
}

proc run() {
  var p = new Pair();
  crosswise(p, p);
  alike(p, p);
  p.first <=> p.second;
  crosswise(p, p);

  var holder = new Holder();
  update("object", holder.left, holder.right);

  var A, B: [1..n] int = 1;
  update("both", A, B);
  update("both", B, B);
  deeper(A, B, 1);
}

run();
on here.gpus[0] do run();
