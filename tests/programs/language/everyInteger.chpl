// A range may have more indices than any integer type can count.
for i in min(int)..max(int) { writeln(i); if i == min(int) + 1 then break; }
for i in min(int)..max(int) by -1 { writeln(i); break; }
for i in 0..max(uint) { writeln(i); break; }
