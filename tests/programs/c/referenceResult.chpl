// A pointer that C returns may be taken as a reference.
require "referenceResult.h";
extern proc counter() ref : int;
extern proc twice(): int;
counter() = 20;
ref same = counter();
same += 1;
writeln(counter(), " ", twice());

use CTypes;
extern "counter" proc handle() ref : opaque;
extern proc peek(ref h: opaque): int;
ref kept = handle();
writeln(peek(kept));
