const rows = [[1, 5], [2, 4], [3, 9]];
for row in + scan rows do writeln(row);
writeln((max scan rows)[1]);
