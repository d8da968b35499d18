use IO;

record probe { var id: int(8); var name: string; }

// As version 0.1 wrote `new probe(1, "hi")` and then "é": each string after its size, in eight bytes.
const stored = b"\x01\x02\x00\x00\x00\x00\x00\x00\x00hi\x02\x00\x00\x00\x00\x00\x00\x00\xc3\xa9";
const reader = openBytesReader(stored, deserializer = new binaryDeserializer(_structured = true));
writeln(reader.read(probe), " ", reader.read(string));

for param isStructured in false..true {
  const f = openMemFile();
  f.writer(serializer = new binarySerializer(_structured = isStructured)).write(new probe(1, "hi"), "é");
  writeln(f.reader().readAll() == if isStructured then stored else b"\x01hi\xc3\xa9");
}
