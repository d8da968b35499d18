// A type that leaves generic fields open takes arguments for those.
record pair { type first, second; param size = 2; }
class holder { type t; }

type partial = pair(int, ?), managed = shared holder?;
writeln(partial(real): string, " ", partial(size = 3, second = bool): string);
writeln(managed(int): string);
