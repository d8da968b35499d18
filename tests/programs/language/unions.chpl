// A union holds one of its fields at a time.
use Reflection;

union Value {
  var count: int;
  var weight: real;
  var label_: string;
}

var v: Value;
writeln(v, " ", v.getActiveIndex(), " ", isUnion(v), " ", isRecord(v), " ", getNumFields(Value));
v.label_ = "many" * 2;
const copy = v;
v.count = 3;
v.count += 1;
writeln(v, " ", copy, " ", v == copy, " ", v == new Value(count = 4));
v.visit(proc(n: int) { writeln("count ", n); }, proc(w: real) { writeln("weight ", w); },
        proc(s: string) { writeln("label ", s); });

union Number {
  var whole: int, part: real;
  proc init() { }
  proc init(x: real) {
    if x == floor(x) then whole = x: int; else part = x;
  }
}

on here.gpus[0] {
  var numbers: [1..3] Number;
  @assertOnGpu foreach i in 1..3 do numbers[i] = new Number(i / 2.0);
  writeln(numbers);
}

writeln(v.weight);
