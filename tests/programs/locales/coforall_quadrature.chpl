// Four locales: a task on each, config constants read everywhere, and reduce intents across them.
config const panels = 1000;

proc integrand(x: real) do return 4 / (1 + x * x);

var area = 0.0, visited = 0;
var Panels: [LocaleSpace] int;

coforall loc in Locales with (+ reduce area, | reduce visited, ref Panels) do on loc {
  const mine = here.id..<panels by numLocales;
  area += + reduce [i in mine] integrand((i + 0.5) / panels) / panels;
  visited |= 1 << here.id;
  Panels[here.id] = mine.size;
}

writef("%.8dr\n", area);
writeln(visited);
writeln(Panels);
