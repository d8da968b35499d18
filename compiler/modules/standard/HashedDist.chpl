// The indices of an associative domain, spread over the nodes by their hashes.

public use ChapelDistribution;

record hashedDist {
  proc chpl_distributes() { }

  proc init() { }
  inline proc init(type idxType, mapper: ?t = none, targetLocales: [] locale = Locales) do
    chpl_checkTargets(targetLocales);
}
