proc f() ref {
  var pair: 2 * int;
  ref first = pair(0);
  return first;
}
f();
