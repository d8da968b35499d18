// Iterators.
iter evens() { yield 2; }
for i in evens() do writeln(i);
