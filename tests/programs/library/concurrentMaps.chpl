use ConcurrentMap, Sort;

record adding {
  const amount: int;
  proc this(ref total: int) do total += amount;
}

var totals = new ConcurrentMap(string, int);
forall i in 1..3000 with (var token = totals.getToken()) do
  totals.update("k" + (i % 3): string, new adding(i), token);
var pairs = totals.toArray();
sort(pairs);
writeln(pairs);

var a = new shared ConcurrentMap(int, int), b = new shared ConcurrentMap(int, int);
forall i in 1..1000 do a.add(i, i * i);
writeln(+ reduce a.keys(), " ", + reduce a.values(), " ", a.keysToArray().size);
writeln((a.add(1, 0), a.set(0, 0), a.set(2, 5), a.getValue(2), a.getValue(0), a.contains(3)));
b.extend(a);
writeln(b.getAndRemove(3), " ", b.valuesToArray().size);

// A loop may change the map, and may end early.
for (key, _) in a do if key > 1 then a.remove(key);
for a do break;
on Locales[numLocales - 1] do a.addOrSet(1, 7);
b = a;
a.clearMap();
writeln(a, " ", b);

var twin = new shared ConcurrentMap(int, int), other = new shared ConcurrentMap(int, int);
for each in (twin, other) do each.add(1, 2);
writeln(twin == other, " ", twin != other);
