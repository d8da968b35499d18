// Ranges over small, unsigned, bool and enum types, up to the ends of those types.
proc list(r) { for i in r do write(i, ";"); writeln(r.size, " ", r.idxType: string); }
list(max(int) - 2..max(int));
list(min(int)..min(int) + 1 by -1);
list(min(int)..max(int) by max(int));
list(max(uint) - 1..max(uint));
list(0: uint..2: uint by -1);
list(253: uint(8)..255: uint(8));
list(min(int(8))..max(int(8)) by 100);
list(false..true);

var zero: uint = 0, three: int(32) = 3;
list(0..<zero);
list(zero..#zero);
list(1..three);
list(0..<three);
list(three..#2);

enum day { mon, tue, wed, thu, fri }
list(day.tue..day.thu);
list(day.mon..day.fri by -2);
list(day.mon..<day.wed);
list(day.thu..day.mon);
for d in day.thu.. do write(d, ";");
writeln(day.mon..day.fri);

var Hours: [day.mon..day.wed] int = [8, 6, 4];
Hours[day.tue] += 1;
writeln(Hours, " ", Hours.domain);
var Top: [max(uint) - 1..max(uint)] int;
Top[max(uint)] = 1;
writeln(Top);
