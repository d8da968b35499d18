// A named argument matches no formal.
proc f(width: int) { }
f(height = 1);
