// Each independent mistake is reported once, and nothing that only follows from one is.
record point { var x, y: real; }

proc area(p: point): real {
  const width = p.x * scale;
  const height = p.z;
  return width * height * scale;
}

proc label2(n: int) {
  var text: string = n;
  text += "!";
  for i in 1..count do
    n = i;
  return text;
}

proc total(values: [] real, unit) {
  var sum = 0.0;
  for v in values do sum += v * unit;
  writeln(sum.size);
  return sum;
}

const a = area(new point(1, 2));
const wrong: int = a;
writeln(label2(1), label2(2), wrong + 1);
const samples = missing();
writeln(total(samples, 2), samples[1]);
