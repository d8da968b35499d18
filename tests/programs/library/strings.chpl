// Strings: joining, comparing, searching and slicing, with Unicode.
var s = "Hello", copy = s;
s += ", wörld";
writeln((s, copy, s.size, s.numBytes, "".isEmpty(), "ab" * 3, "ab" * 0));
writeln((copy < "Help", copy < "Hell", copy == "Hel" + "lo", "" < copy, "Z" < "a"));
writeln('it\'s "quoted"\t\x41\\', """ raw\n""");
writeln((s[1], s[8], s[7..9], s[..1], s[10..]));
writeln((s.startsWith("He"), s.endsWith("x")));
writeln("%i-%s".format(7, "up"));
s = s; s += s;
writeln(s.size);
