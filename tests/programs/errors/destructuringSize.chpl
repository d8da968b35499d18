// The names do not match the tuple's size.
var (a, b) = (1, 2, 3);
