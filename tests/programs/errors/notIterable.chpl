// An integer cannot be iterated over.
for i in 10 do writeln(i);
