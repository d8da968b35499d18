// A standard module that is not written yet.
use GMP;
var huge: mpz_t;
