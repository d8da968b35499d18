// Three locales that each keep a piece of a rod, trade its ends by hand and meet at barriers.
use BlockDist, Collectives;

config const perLocale = 4, steps = 5;

const Ranks = blockDist.createDomain(LocaleSpace);
var FromLeft, FromRight: [Ranks] int;
var Rod: [0..<perLocale * numLocales] int;
var everyone = new barrier(numLocales);

coforall loc in Locales with (ref FromLeft, ref FromRight, ref Rod) do on loc {
  const me = here.id;
  var U: [0..perLocale + 1] int;
  if me == numLocales / 2 then U[1] = 1;

  for 1..steps {
    if me > 0 then FromRight[me - 1] = U[1];
    if me < numLocales - 1 then FromLeft[me + 1] = U[perLocale];
    everyone.barrier();
    U[0] = FromLeft[me];
    U[perLocale + 1] = FromRight[me];
    everyone.barrier();

    const Old = U;
    forall i in 1..perLocale do U[i] = Old[i - 1] + 2 * Old[i] + Old[i + 1];
  }
  Rod[me * perLocale..#perLocale] = U[1..perLocale];
}
writeln(Rod);
