// A declaration without a value is initialised by its first assignment on every path.
config const flag = true;
proc main() {
  const a;
  a = 1.5;
  const b: string;
  if flag then b = "yes"; else b = "no";
  var c;
  { { c = [1, 2]; } }
  writeln((a, b, c));


  const e: int;
  if !flag then return; else e = 4;
  const f: int;
  select e { when 4 do f = 40; otherwise f = 0; }
  var g: int;
  if !flag then g = 1;
  var h: real;
  h = 2;
  var Sized: [1..2] real;
  Sized = 3;
  writeln((e, f, g, h, Sized));
}
