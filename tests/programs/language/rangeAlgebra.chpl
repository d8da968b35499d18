// Every small range, and its slices and counts, agrees with a plain test of membership.
proc isMember(i, low, high, stride, alignment) do
  return low <= i && i <= high && (i - alignment) % stride == 0;

const strides = (-3, -2, -1, 1, 2, 4);
var cases = 0, wrong = 0;
proc expect(holds: bool) { cases += 1; wrong += !holds; }

for (low, high, alignment) in {-3..0, -2..5, -1..1} do for stride in strides {
  const r = low..high by stride align alignment;
  var members = 0;
  for i in -6..8 do members += isMember(i, low, high, stride, alignment);
  expect(r.size == members);
  expect(&& reduce for (i, k) in zip(r, 0..) do
           isMember(i, low, high, stride, alignment) && i == r.first + k * stride && r.indexOrder(i) == k);
  expect(&& reduce for count in 1..members do
           (r # count).size == count && (r # count).first == r.first && (r # -count).last == r.last);
  for step in strides {
    const common = r[-2..4 by step align 1];
    expect(&& reduce for i in -6..8 do
             common.contains(i) == (isMember(i, low, high, stride, alignment) && isMember(i, -2, 4, step, 1)));
    expect((r by step).size == (members + abs(step) - 1) / abs(step));
  }
}
// 4 * 8 * 3 * 6 ranges, with 3 + 2 * 6 checks each.
writeln(cases, " cases, ", wrong, " wrong");
