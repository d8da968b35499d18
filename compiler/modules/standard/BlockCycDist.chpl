// Blocks of indices dealt to the nodes in turn.

public use ChapelDistribution;

record blockCycDist {
  proc chpl_distributes() { }

  proc init() { }
  inline proc init(startIdx, blocksize, targetLocales: [] locale = Locales,
                   dataParTasksPerLocale = 0) do chpl_checkTargets(targetLocales);
}
