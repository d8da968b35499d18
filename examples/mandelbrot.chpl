// Draws the Mandelbrot set: in colour into a PPM file, and as a sketch on the terminal.
//
//     belfry run --fast examples/mandelbrot.chpl -- --width=3840 --limit=2000
use IO;

config const width = 480, height = width * 3 / 4, limit = 100, picture = "mandelbrot.ppm";

// How many steps z takes to escape, for the point in the middle of a pixel.
proc escapeTime(row: int, column: int, rows: int, columns: int) {
  const c = -2.2 + 3.2 * (column + 0.5) / columns + (1.2 - 2.4 * (row + 0.5) / rows) * 1.0i;
  var z: complex, steps = 0;
  while steps < limit && z.re ** 2 + z.im ** 2 <= 4 {
    z = z * z + c;
    steps += 1;
  }
  return steps;
}

var Pixels: [0..<height, 0..<width, 0..2] uint(8);

on here.gpus[0] {
  var Colours: [Pixels.domain] uint(8);
  var inside = 0;
  forall (row, column) in {0..<height, 0..<width} with (+ reduce inside) {
    const steps = escapeTime(row, column, height, width);
    inside += steps == limit;
    // From night blue through orange to white, and black inside.
    const glow = if steps == limit then 0.0 else sqrt(steps: real / limit);
    const colour = (2.2 * glow - 0.2, 1.5 * glow - 0.2, abs(4 * glow * (0.6 - glow)));
    for param k in 0..2 do Colours[row, column, k] = (255 * min(1, max(0, colour[k]))): uint(8);
  }
  Pixels = Colours;
  writef("The black part has an area of about %.2dr.\n", 3.2 * 2.4 * inside / (width * height));
}

// The same procedure runs on the CPU.
for row in 0..<20 {
  for column in 0..<64 {
    const steps = escapeTime(row, column, 20, 64);
    write(if steps == limit then "#" else if steps > 5 then "+" else ".");
  }
  writeln();
}

const file = openWriter(picture);
file.write("P6 ", width, " ", height, " 255\n");
file.writeBinary(Pixels);
writeln("Wrote ", file.offset(), " bytes to ", picture, ".");
file.close();
