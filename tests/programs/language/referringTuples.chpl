// A tuple that is passed with no intent refers to its records and arrays, and holds the rest.
record counter { var n: int; }

proc bumpThenRead(t, ref same: counter, ref number: int) {
  same.n += 1;
  number += 1;
  writeln(t);
}
var c = new counter(1), k = 1;
bumpThenRead((c, k), c, k);
bumpThenRead(((c, "in"), k), c, k);
var pair = (c, k);
bumpThenRead(pair, pair(0), pair(1));

proc pick(t, which: int, ref second: counter) {
  const ref chosen = t(which);
  second.n = 70;
  return chosen.n;
}
var d = new counter(7);
writeln(pick((c, d), 0, d), " ", pick((c, d), 1, d));

// Only the array that is changed need be mutable.
proc copyInto(t) { t(0)[1] = t(1)[1]; }
var To = [0, 0];
const From = [3, 4];
copyInto((To, From));
writeln(To);

// The components are assigned in order, from the records themselves.
var hand = (new counter(1), new counter(2));
hand = (hand(1), hand(0));
writeln(hand);
