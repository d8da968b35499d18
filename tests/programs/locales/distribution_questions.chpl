// A distribution on one locale to say who owns an index, and to arrange its locales in its own rank.
use BlockDist;

const Space = {1..4, 1..4};
const Dist = new blockDist(Space);
const D = Dist.createDomain(Space);

writeln(D.targetLocales().shape);
writeln(Dist.idxToLocale((2, 3)).id);
writeln(D.distribution.idxToLocale((4, 4)) == here);
