param p;
writeln(p);
p = 1;
