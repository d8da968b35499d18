// `#` cannot take more indices than a range has.
for param i in 1..3 # 5 do writeln(i);
