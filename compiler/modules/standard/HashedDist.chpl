// The indices of an associative domain, spread over the nodes by their hashes.

public use ChapelDistribution;

record hashedDist {
  proc type layout type do return domain(int).chpl_dist;

  proc init() { }
  inline proc init(type idxType, mapper: ?t = none, targetLocales: [] locale = Locales) do
    chpl_checkTargets(targetLocales);
}
