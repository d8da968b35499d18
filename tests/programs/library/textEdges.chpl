// Ranges of bytes, casts that fail, and reading what has a syntax of its own.
use IO;

const digits = "0123456789", start: byteIndex = 1, word = "año";
writeln(digits[start.. by 4], " ", digits[start..start + 3 by -1], " ", b"abc"[start..], " ", !start);
writeln(digits.find("57", start.. by 2), " ", digits.rfind("43", start.. by -1), " ", "aaaa".count("aa"));
for i in start..#2 do write(digits[i]);
try { writeln(word[..start]); } catch e: CodepointSplitError { writeln(" split"); }
writeln("éCOLE".capitalize(), " ", "ıx".toUpper(), " ", word.isASCII(), " ", digits.isASCII());
writeln((nan, 1.0): complex, " ", (1.0, nan): complex: string);

enum level { unset, low = 1, high }
var chosen = level.unset, other: level;
try { writeln(chosen: int); } catch e { writeln(e.message()); }

// These names hide the queries on an enum's type.
enum hiding { last, size = 4, first }
for constant in hiding do write(constant, " ");
writeln(word.size + 1, " ", (word.size + 1): hiding, " ", ("fir" + digits[0..<0] + "st"): hiding);

class Shape { var sides: int; }
class Tile: Shape { var name: level; }
var tile = new Tile(), span: range(strides = strideKind.any), levels: range(level), box: domain(2);
var head, tail: string;
const reader = openStringReader("{sides = 6, name = high} 2..9 by 3 align 0 low..high {1..2, 0..4} " +
                                "high 1 abcd ef g");
reader.read(tile, span, levels, box);
reader.readf(" %s %i %3s%.4s", chosen, other, head, tail);
writeln(tile, " ", span, " ", levels, " ", box, " ", chosen, " ", other, " ", head, "|", tail);

try { openStringReader("1.0 + 2.0 j").read(complex); } catch e: BadFormatError { writeln("no i"); }
try { open("/dev/null", ioMode.r).writer(); } catch e: SystemError { writeln(e.message()); }
