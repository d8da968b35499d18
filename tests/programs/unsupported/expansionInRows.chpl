// The parser counts the elements of each row, and an expansion may be any number.
const pair = (1, 2);
var A = [(...pair); (...pair)];
