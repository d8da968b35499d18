// The returned values have no common type.
proc f(c: bool) { if c then return 1; else return "one"; }
f(true);
