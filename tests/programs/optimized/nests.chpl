// Loops inside loops give what serial code gives, however their trips are spread over threads.
config const rows = 37, columns = 101;

proc initial(i, j) do return (i * 31 + j * 17) % 23 - 9;

proc check(name, A, expected) {
  var wrong = 0;
  for (a, e) in zip(A, expected) do wrong += a != e;
  writeln(name, ": ", wrong, " wrong");
}

// The arrays may be one, and then each trip needs the one before.
proc shift(ref To, const ref From, m) {
  forall i in 1..rows do for j in 2..m do To[i, j] = From[i, j - 1] + 1;
}

proc test(m) {
  const D = {1..rows, 1..m};
  var A, B: [D] int, X: [1..rows] int;
  forall i in 1..rows do forall j in 1..m do A[i, j] = initial(i, j);
  check("nested", A, for (i, j) in D do initial(i, j));

  shift(B, A, m);
  check("apart", B, for (i, j) in D do if j == 1 then 0 else initial(i, j - 1) + 1);
  shift(B, B, m);
  check("aliased", B, for (i, j) in D do j - 1);

  forall i in 1..rows do B[i, ..] = i * A[i, ..];
  check("slices", B, for (i, j) in D do i * initial(i, j));

  var sums, largest: [1..rows] int, places: [1..rows] (int, int), all = 0;
  for i in 1..rows {
    largest[i] = min(int);
    for j in 1..m {
      sums[i] += initial(i, j);
      all += initial(i, j);
      if initial(i, j) > largest[i] then (largest[i], places[i]) = (initial(i, j), (initial(i, j), j));
    }
  }

  forall i in 1..rows do X[i] = + reduce A[i, ..];
  check("sums", X, sums);
  forall i in 1..rows {
    var sum = i, most = min(int);
    forall j in 1..m with (+ reduce sum, max reduce most) {
      sum += A[i, j];
      most reduce= A[i, j];
      B[i, j] = 2 * A[i, j];
    }
    X[i] = sum - i + (if m > 0 then most else 0);
  }
  check("intents", X, for i in 1..rows do sums[i] + (if m > 0 then largest[i] else 0));
  check("stores", B, for (i, j) in D do 2 * initial(i, j));
  if m > 0 {
    var found: [1..rows] (int, int);
    forall i in 1..rows do found[i] = maxloc reduce zip(A[i, ..], 1..m);
    check("places", found, places);
  }

  forall i in 1..rows { const unused = + reduce A[i, ..]; X[i] = i; }
  check("unused", X, 1..rows);

  var bySerial = 5, byParallel = 5;
  forall i in 1..rows with (+ reduce bySerial) do for j in 1..m do bySerial += A[i, j];
  forall i in 1..rows with (+ reduce byParallel) do byParallel += 1 + (+ reduce A[i, ..]);
  writeln(bySerial - all, " ", byParallel - all);
}

for place in [here, here.gpus[0]] do on place do for m in [columns, 3, 0] do test(m);
