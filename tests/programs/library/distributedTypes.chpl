// A domain's type names its distribution, and what is made from the domain keeps that.
use BlockDist, CyclicDist;

var Space = {1..4} dmapped new blockDist({1..4});
var Values: [Space] int = 1..4;
writeln(Space.type: string);
writeln(Values.domain.distribution.type: string, " ", Space.expand(-1).type == Space.type, " ",
        Values[2..3].domain.type == Space.type);
writeln(cyclicDist.createArray(1..2, real).domain.distribution.type: string);

// A formal takes it as it is, and a variable of the plain type takes its indices.
proc grow(ref D: domain(1)) do D = {1..D.high + 1};
grow(Space);
const Plain: domain(1) = Space;
writeln(Values, " ", Plain, " ", Plain.type: string);
