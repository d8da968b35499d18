// Four locales and `blockCycDist`: tiles of two by two dealt over a square of locales.
use BlockCycDist;

const Space = {0..5, 0..7};
const D = Space dmapped new blockCycDist(startIdx = (0, 0), blocksize = (2, 2));
var Owner: [D] int;

forall o in Owner do o = here.id;
writeln(Owner);

for loc in Locales do on loc {
  var elements = 0;
  for tile in Owner.localSubdomains() do elements += tile.size;
  writeln(here.id, " holds ", elements);
}
