// A record cannot hold itself.
record R { var next: R; }
var r: R;
