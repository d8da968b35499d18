// An enum lacks the constant.
enum colour { red }
writeln(colour.blue);
