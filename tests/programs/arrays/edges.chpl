// Unaligned and descending slices, ranges of enums, and sparse arrays of values that own memory.
var Tens: [1..6] int = [i in 1..6] 10 * i;
writeln(Tens[..5 by 2], " | ", Tens[2.. by -2].domain, " | ", Tens.indices);
writeln((..9 by 2).hasLast(), " ", (..9 by 2).contains(3), " ", ((1.. by 2) by -2).isAligned());

var Down: [1..4 by -1] int = 1..4;
for x in Down[Down.domain] do write(x);
for x in Down[1..4 by -1] do write(x);
writeln(" ", (Down # 2).domain);

enum suit { club = 10, heart = 20, spade = 30 }
enum lone { it }
var nobody: range(lone);
param unit = (1..3 by -1).stride;
writeln(suit.club..<suit.club, " ", nobody, " ", (suit.club..suit.heart): range(int), " ",
        (20..30): range(suit), " ", unit, " ", (1: int(16)..9: int(16) by 2).stride.type: string);
try { writeln((10..25): range(suit)); } catch e { writeln(e.message()); }

forall i in (1..6).these(tag = iterKind.standalone) do Tens[i] += i;
forall x in Tens.these(tag = iterKind.standalone) do x += 100;
writeln(Tens);

const Whole = {1..3};
var Some: sparse subdomain(Whole);
var Words: [Some] string, Pairs: [Some] [1..2] int, Spans: [Some] range;
Words.IRV = "-" * 2;
Some += 2;
Words[2] += "x";
Pairs[2][1] = 7;
const Copy = Pairs;
for i in Whole do writeln(Words[i], " ", Pairs[i], " ", Copy[i], " ", Spans[i]);
writeln(Words.indices);

class Key { var id: int; }
var keys: domain(shared Key);
keys += new shared Key(4);
writeln(keys);
