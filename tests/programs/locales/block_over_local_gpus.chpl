// A block-distributed array whose target locales are the two GPUs of one locale.
use BlockDist;

config const n = 8;

const D = {1..n} dmapped new blockDist({1..n}, targetLocales = here.gpus);
var X, Y: [D] real;

forall i in D do X[i] = i * i;
forall (x, y) in zip(X, Y) do y = x / 4;

writeln(Y);
writeln(max reduce Y);
for gpu in here.gpus do writeln(D.localSubdomain(gpu));
