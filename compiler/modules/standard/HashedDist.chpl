// The indices of an associative domain. They stay on the locale that declares it.

public use ChapelDistribution;

record hashedDist {
  proc type layout type do return domain(int).chpl_dist;
  proc type dealing param do return chpl_dealing.whole;

  proc init() { }
  inline proc init(type idxType, mapper: ?t = none, targetLocales: [] locale = Locales) do
    __primitive("check", "not supported yet: a 'hashedDist' over other locales than this one",
                targetLocales.size == 1 && targetLocales.first == here.parent);
}
