// A variable with a value for each locale: `var x: [rcDomain] int;`

private use ReplicatedDist;

const rcDomainBase = {1..1}, rcDomainMap = new replicatedDist(Locales);
const rcDomain = rcDomainBase dmapped rcDomainMap;

inline proc rcLocal(ref replicatedVar: []) ref do return replicatedVar[1];
inline proc rcRemote(ref replicatedVar: [], remoteLoc: locale) ref do return replicatedVar.replicand(remoteLoc)[1];

proc rcReplicate(ref replicatedVar: [] ?t, valToReplicate: t) do
  coforall place in replicatedVar.targetLocales() do on place do replicatedVar[1] = valToReplicate;

// `collected` has the shape of the target locales.
proc rcCollect(replicatedVar: [] ?t, ref collected: [] t) do
  for (value, place) in zip(collected, replicatedVar.targetLocales()) do on place do value = replicatedVar[1];
