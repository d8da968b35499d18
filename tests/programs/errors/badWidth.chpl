// Integers have four widths.
var x: int(12);
