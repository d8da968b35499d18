// Procedures as arguments, variables and elements, in kernels too.
proc square(x: real) do return x * x;
proc negate(x: real) do return -x;
proc bump(ref n: int) { n += 1; }

proc midpoint(f, low: real, high: real, steps: int) {
  const h = (high - low) / steps;
  var sum = 0.0;
  @gpu.assertEligible forall i in 0..<steps with (+ reduce sum) do sum += f(low + (i + 0.5) * h);
  return sum * h;
}

on here.gpus[0] do writeln(midpoint(square, 0, 2, 2), " ", midpoint(proc(x: real) { return x + 1; }, 0, 2, 4));

var chosen: proc(x: real): real = square;
const both = [chosen, negate];
chosen = negate;
for f in both do writeln(f(3), " ", chosen(f(x = 2)));

var count = 0;
const step = bump;
step(count);
writeln(count, " ", chosen.type: string);
