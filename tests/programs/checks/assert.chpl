// Only a false assertion stops the program.
assert(1 < 2, "unseen");
assert(2 < 1, "two is ", 2);
