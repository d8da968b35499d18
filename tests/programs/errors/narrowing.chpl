// An integer does not narrow implicitly.
var wide = 1, narrow: int(8);
narrow = wide;
