// A copy of every index on each node.

public use ChapelDistribution;

record replicatedDist {
  proc type layout type do return chpl_boxLayout;

  inline proc init(targetLocales: [] locale = Locales) do chpl_checkTargets(targetLocales);
}

inline proc _array.replicand(loc: locale) ref do return this;
inline proc _array.replicand(loc: locale) const ref do return this;
