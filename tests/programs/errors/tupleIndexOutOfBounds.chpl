// A param index is checked against the tuple's size.
writeln((1, 2)(2));
