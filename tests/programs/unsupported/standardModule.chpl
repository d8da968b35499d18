// A standard module that is not written yet.
use BigInteger;
var huge: bigint;
