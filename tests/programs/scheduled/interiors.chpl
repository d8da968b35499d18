// A stencil's threads are moved along the row. Each point must still be updated just once.
on here.gpus[0] do
  for (margin, width) in [(1, 3), (1, 31), (3, 32), (5, 64), (15, 65), (7, 256), (9, 257)] {
    const Grid = {-1..70, 0..<width + 2 * margin}, Inner = Grid.expand(-1, -margin);
    var A, B: [Grid] int;
    forall (i, j) in Grid do A[i, j] = j;
    forall (i, j) in Inner do B[i, j] += A[i - 1, j] + A[i + 1, j] + A[i, j] - A[i, j + 1];
    writeln(+ reduce B);
  }
