// A standard module that is not written yet.
use List;
var numbers: list(int);
