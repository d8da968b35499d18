// A real does not convert to an integer implicitly.
var x: int = 1.5;
