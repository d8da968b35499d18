// A field may have a name in C that Chapel reserves.
require "renamedField.h";
extern record token { extern "type" var kind: int; var size: int; }
extern proc weight(t: token): int;
var t: token;
(t.kind, t.size) = (4, 2);
writeln(weight(t));
