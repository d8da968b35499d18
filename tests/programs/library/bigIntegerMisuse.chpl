use BigInteger;

config const mistake = "";
var x: bigint;

if mistake == "zero" then x = 1 / x;
if mistake == "root" then sqrt(x, x - 1);
if mistake == "size" then x = (x + 1) << max(int);
