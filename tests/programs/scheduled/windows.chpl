// Filters whose width is known only at run time, and elements that are long tuples or records.
config const n = 67, radius = 2;

record particle { var place, speed: 3*int; var mass: int(32); }

proc pixel(i, j) do return (i * i + 3 * j) % 17;
proc weight(a, b) do return 2 * a - b + 1;

var Filtered: [1..n, 1..n] int, Shifted: [0..<n] 9*int, Moved: [0..<n] particle;
on here.gpus[0] {
  const Window = {-radius..radius, -radius..radius};
  const Image = [(i, j) in {1..n, 1..n}.expand(radius)] pixel(i, j);
  const Weights = [(a, b) in Window] weight(a, b);
  var Out: [1..n, 1..n] int;
  forall (i, j) in Out.domain {
    var total = 0;
    for (a, b) in Window do total += Weights[a, b] * Image[i + a, j + b];
    Out[i, j] = total;
  }
  Filtered = Out;

  var From, To: [0..<n] 9*int, Particles: [0..<n] particle;
  forall i in 0..<n do for q in 0..<9 do From[i][q] = pixel(i, q);
  forall i in 0..<n do for q in 0..<9 do To[i][q] = From[i][8 - q] + From[(i + 1) % n][q];
  Shifted = To;
  forall (p, i) in zip(Particles, 0..) do p = new particle((i, 1, 2), (3, i, 4), i: int(32));
  forall p in Particles do p.place += p.speed * p.mass;
  Moved = Particles;
}

var wrong: 3*int;
for (i, j) in Filtered.domain {
  var total = 0;
  for a in -radius..radius do for b in -radius..radius do total += weight(a, b) * pixel(i + a, j + b);
  wrong[0] += Filtered[i, j] != total;
}
for i in 0..<n {
  for q in 0..<9 do wrong[1] += Shifted[i][q] != pixel(i, 8 - q) + pixel((i + 1) % n, q);
  wrong[2] += Moved[i] != new particle((4 * i, 1 + i * i, 2 + 4 * i), (3, i, 4), i: int(32));
}
writeln(wrong);
