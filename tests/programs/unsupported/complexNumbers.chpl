// Complex numbers.
var z = 1.0 + 2.0i;
