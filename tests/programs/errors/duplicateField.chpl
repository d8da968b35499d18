// Two fields of one name.
record R { var x: int; var x: real; }
var r: R;
