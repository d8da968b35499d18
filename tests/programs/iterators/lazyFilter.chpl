iter noisy() {
  for i in 1..4 {
    writeln("made ", i);
    yield i;
  }
}

proc first(values) {
  for value in values do return value;
  return 0;
}

writeln(first(for i in noisy() do if i % 2 == 0 then i));
const odd = for i in 1..5 do if i % 2 == 1 then i: string;
writeln(odd, " over ", odd.domain);
