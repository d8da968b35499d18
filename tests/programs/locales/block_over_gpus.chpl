// A block-distributed array whose target locales are the four GPUs of two locales.
use BlockDist;

config const n = 12;

const perNode = here.gpus.size;
const Cards = for k in 0..<numLocales * perNode do Locales[k / perNode].gpus[k % perNode];

const D = {1..n} dmapped new blockDist({1..n}, targetLocales = Cards);
var X, Y: [D] real;

forall i in D do X[i] = i;
forall (x, y) in zip(X, Y) do y = 2 * x + 0.5;

writeln(Y);
writeln(+ reduce Y);
for i in 1..n by 3 do
  for k in Cards.domain do
    if D.distribution.idxToLocale(i) == Cards[k] then writeln(i, " is on card ", k);
