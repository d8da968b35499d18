// The sum of two bools is an `int`.
var flag = true;
flag += true;
