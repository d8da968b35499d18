// A scan reads the old elements of the array that it is assigned to, however it reaches them.
use CTypes;

proc throughPointer() {
  var S: [0..3] int = 1..4;
  const p = c_ptrTo(S[0]);
  S = + scan [i in 0..3] p[3 - i];
  writeln(S);
}

proc throughReference(ref S: [] int, ref first: int) {
  proc plusFirst(i) do return first + i;
  S = + scan [i in 1..4] plusFirst(i);
  writeln(S);
}

throughPointer();
var S: [0..3] int = 1..4;
throughReference(S, S[0]);
