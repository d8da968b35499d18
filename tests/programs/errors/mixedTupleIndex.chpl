// A tuple of several types needs a param index.
var t = (1, "two"), i = 0;
writeln(t(i));
