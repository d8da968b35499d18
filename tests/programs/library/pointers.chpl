// C pointers on the host.
use CTypes;

record point { var tag: int(8); var x, y: real; }
record link { var value: int; var next: c_ptr(link); }

var x = 5;
const p = c_ptrTo(x);
p.deref() += 2;
writeln(x, " ", p.type: string, " ", p.eltType: string);

var A = [i in 1..5] i * i;
const first = c_ptrTo(A), third = first + 2;
third[1] = -1;
(third - 1).deref() = 0;
writeln(A, " | ", third - first, " ", third == c_ptrTo(A[3]), " ", third != first);

proc sum(values: c_ptrConst(?t), count: int) {
  var total: t;
  for i in 0..<count do total += values[i];
  return total;
}
writeln(sum(c_ptrToConst(A), 5), " ", sum(first: c_ptrConst(int), 3));

proc isNull(any: c_ptr(void)) do return !any;
var unset: c_ptr(real);
writeln(isNull(unset), " ", isNull(p), " ", unset, " ", if p then "set" else "unset");
writeln(255: c_ptr(int), " ", (16: c_ptr(int(32)) + 3): int);

var word = 0x0403_0201: uint(32);
writeln((c_ptrTo(word): c_ptr(void): c_ptr(uint(8)))[2]);
writeln(c_sizeof(c_int), " ", c_sizeof(point), " ", c_offsetof(point, "y"), " ",
        c_sizeof(c_array(c_short, 5)));

var fixed: c_array(int, 3);
for i in 0..<fixed.size do fixed[i] = 10 + i;
var copy = fixed;
const decayed: c_ptr(int) = fixed;
decayed[0] = 1;
writeln(fixed, " ", copy);

var head: c_ptr(link);
for i in 1..3 {
  const node = allocate(link, 1);
  node.deref() = new link(i, head);
  head = node;
}
while head {
  const node = head;
  write(node.deref().value, " ");
  head = node.deref().next;
  deallocate(node);
}
writeln();

var grown = allocate(int, 2, clear = true);
grown[1] = 7;
grown = reallocate(grown, 1000);
const aligned = allocate(real, 3, alignment = 256);
writeln(grown[0], " ", grown[1], " ", aligned: int % 256, " ", isNull(allocate(int, max(uint))));
deallocate(grown);
deallocate(aligned);

var text = "cat";
c_ptrTo(text)[0] = 98;
const literal: c_ptrConst(c_char) = "literal";
writeln(text, " ", strLen(text.c_str()), " ", strLen(literal));
