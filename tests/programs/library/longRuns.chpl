// Arrays that take several blocks, bytes that are passed or rewritten, and text read from its end.
use IO;

const f = openTempFile();

proc roundTrip(ref A: [], endian: endianness) {
  var B: [A.domain] A.eltType, one: A.eltType, inOrder = true;
  f.writer(serializer = new binarySerializer(endian)).write(A);
  f.reader(deserializer = new binaryDeserializer(endian)).read(B);
  const reader = f.reader(deserializer = new binaryDeserializer(endian));
  for a in A do inOrder &&= reader.read(one) && one == a;
  writeln(A.equals(B), " ", inOrder);
}

var wide = [(i, j, k) in {1..2, 0..2 by 2, 1..140_000}] (3 * i + j) * 1_000_000 + k;
var flags = [i in 1..9] i % 3 == 0;
roundTrip(wide, endianness.big);
roundTrip(flags, endianness.big);

// Any byte but zero is true.
f.writer().writeBinary(b"\x00\x01\x02\xFE\x00\x00\x00\x00\x80");
f.reader(deserializer = new binaryDeserializer()).read(flags);
writeln(flags: int);

const writer = f.writer();
writer.mark();
writer.write("abcdef");
writer.revert();
writer.write("12");
writer.mark();
writer.write("XYZXYZ");
writer.revert();
writer.write("3");
writer.advance(5);
writer.write("." * 200_000, "end");
writer.close();

const reader = f.reader();
writeln(reader.readString(9));
reader.mark();
reader.advanceTo("end");
writeln(reader.offset());
reader.revert();
reader.advance(199_998);
writeln(reader.readString(4));

const s = "añb€c😀d";
writeln(s[5], s[6], s[3], " ", s[4..], " ", s[.. by -1], " ", s[1.. by 2], " ", s[..5 by -4], " ",
        s.find("d", 5..), " ", s.codepoint(4));

const long = "abaabaaab" + "a" * 40;
for pattern in ("b", "aab", "ba", "aba", "aaaa", "bb") do write(long.rfind(pattern), " ");
writeln(long.rfind("ab", 1..7), " ", long.rfind("ab", 4..7));
