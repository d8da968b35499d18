// C files and flags on the command line, a header that is C++, and flags that only chpl needs.
extern proc answer(): int(32);
extern const FROM_FLAG: int;
writeln(answer(), " ", FROM_FLAG);
