// One path returns no value.
proc f(c: bool): int { if c then return 1; }
f(true);
