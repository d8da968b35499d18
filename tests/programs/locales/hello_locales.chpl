// Three locales: `Locales`, `here`, nested `on`, and output from each in program order.
writeln("locales: ", numLocales, ", space: ", LocaleSpace);

for loc in Locales do on loc {
  writeln("hello from ", here.id, ", which is Locales[", loc.id, "]: ", here == loc);
  on Locales[(here.id + 1) % numLocales] do writeln("  my right neighbour is ", here.id);
  writef("  back on %i\n", here.id);
}
writeln("main ends on ", here.id);
