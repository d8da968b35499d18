// A domain needs bounded ranges.
var A: [1..] int;
