// A slice that a resize leaves out of bounds halts the program when it is used.
var Span = {1..4};
var Data: [Span] int = Span;
ref tail = Data[3..4];
Span = {1..3};
writeln(Data);
tail[4] = 1;
