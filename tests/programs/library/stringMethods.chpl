// The methods of strings and bytes. "é" takes two bytes, "€" three and "𝄞" four.
use CTypes;

const s = "héllo €𝄞 wörld";
writeln(s.size, " ", s.numBytes, " ", s[1], s[7], " ", s[6..8], "|", s[..4 by -2], " ", s.byte(1));
writeln(s.codepoint(6), " ", "𝄞".toCodepoint(), " ", codepointToString(0x20AC), codepointToString(65));

const space = s.find(" ");
writeln(space, " ", space.type: string, " ", s[..<space], "|", s[space + 1], "|", s[space + 1..#7]);
writeln(s.find("l", 4..), " ", s.find("l", space..), " ", s.rfind("l"), " ", s.rfind("l", ..5), " ",
        s.find("x") == -1, " ", s.count("l"), " ", "aaaa".count("aa"), " ", s.contains("€"));
var position: byteIndex = 1;
position += 2;
writeln(s[position], s[1: codepointIndex], " ", space - position, " ", position: int < space);

writeln(s.startsWith("x", "hé"), " ", s.endsWith("rld"), " ", "d".endsWith("ld"));
writeln("a.b.c".replace(".", "->"), " ", "a.b.c".replace(".", "", 1), " ", "k=v=w".partition("="),
        " ", "k".partition("="));
writeln("[", " \t x y\n".strip(), "|", "ééaé".strip("é", trailing = false), "|", "  ".strip(), "]");
writeln("-".join("a", "b", "c"), " ", ", ".join(["x", "y"]), " ", "".join(("p", "q")));
writeln(s.toUpper(), " ", "ÉCOLE d'été".toLower(), " ", "éCOLE d'été".toTitle());
for t in ("Ab Cd", "ÉÀ1", "é2", "42", " \n", "") do
  writeln((t.isUpper(), t.isLower(), t.isTitle(), t.isAlpha(), t.isAlnum(), t.isDigit(), t.isSpace(),
           t.isPrintable()): (8 * int));

var grown = "é";
grown += grown;
grown.appendCodepointValues(33, 0xE9);
writeln(grown, " ", grown.size, " ", (grown * 3).size);

param word = "naïve";
param third = word[2], first = word.byte(0), letter = "A".toByte(), both = b"a" + b"\xff";
writeln(third, " ", first, " ", letter, " ", isParam(word.numBytes), " ", both.size, " ", both[1]);

const raw = b"caf\xc3\xa9\xff!";
writeln(raw.size, " ", raw[3], " ", raw[..2].toUpper(), " ", raw.find(b"!"), " ", raw.item(1), " ",
        raw[3..5].toHexadecimal(), " ", raw[..2] == "caf");
writeln(raw.decode(decodePolicy.drop), " ", raw.decode(decodePolicy.replace), " ",
        raw.decode(decodePolicy.escape).encode(encodePolicy.unescape) == raw);
var b: bytes = "é";
b.appendByteValues(0x21);
writeln(b, " ", b.size, " ", b"12": int + 1, " ", 2.5: bytes, " ", b" x ".strip(), b.type: string);

const buffer = allocate(c_char, 4, clear = true);
buffer[0] = 104;
buffer[1] = 105;
const borrowing = string.createBorrowingBuffer(buffer), copy = string.createCopyingBuffer(buffer, 1);
buffer[0] = 72;
writeln(borrowing, " ", copy, " ", bytes.createAdoptingBuffer(buffer));
