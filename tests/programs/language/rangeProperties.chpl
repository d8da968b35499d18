// Range arithmetic against a search of every number between the bounds: near zero, and at both
// ends of each type.

var cases = 0;

proc check(low, high: low.type, step: int, shift: int) {
  type t = low.type;
  const anchor = (if shift > 0 then high else low), r = low..high by step align anchor;
  var expected: [0..7] t, count = 0;
  if low <= high then
    for distance in 0..(high - low): int {
      const offset = if step > 0 then distance else (high - low): int - distance;
      const number = low + offset: t, isMember = (offset - (anchor - low): int) % step == 0;
      assert(r.contains(number) == isMember, r, " contains ", number);
      assert(r.indexOrder(number) == (if isMember then count else -1), r, " order of ", number);
      if isMember { expected[count] = number; count += 1; }
    }
  assert(r.size == count && r.isEmpty() == (count == 0), r, " size");
  var seen = 0;
  for i in r {
    assert(i == expected[seen] && r.orderToIndex(seen) == i, r, " index ", seen);
    seen += 1;
  }
  assert(seen == count, r, " iterations");
  if count > 0 then assert(r.first == expected[0] && r.last == expected[count - 1], r, " ends");
  assert((r # 0).isEmpty(), r, " # 0");
  for taken in 1..count {
    const head = r # taken, tail = r # -taken;
    assert(head.size == taken && head.first == expected[0], r, " # ", taken);
    assert(tail.size == taken && tail.first == expected[count - taken], r, " # ", -taken);
    assert(r.contains(head) && (head == r) == (taken == count), r, " and its first ", taken);
    assert((r by taken).size == (count + taken - 1) / taken, r, " by ", taken);
  }
  cases += 1;
}

proc checkFrom(base) {
  for (low, high, step, shift) in {0..5, 0..5, -4..4, 0..1} do
    if step != 0 then check(base + low: base.type, base + high: base.type, step, shift);
}

checkFrom(-3);
checkFrom(min(int));
checkFrom(max(int) - 5);
checkFrom(0: uint);
checkFrom(max(uint) - 5);
checkFrom(min(int(8)));
checkFrom(max(uint(8)) - 5);
writeln(cases);

for i in 0: uint..max(uint) {
  writeln(i);
  if i == 1 then break;
}
writeln((0..<max(int)).size, " ", (1: uint..max(uint)).sizeAs(uint));
writeln((min(int)..max(int)).size);
