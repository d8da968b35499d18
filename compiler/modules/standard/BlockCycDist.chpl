// Blocks of indices dealt to the nodes in turn.

public use ChapelDistribution;

record blockCycDist {
  proc type layout type do return chpl_boxLayout;

  proc init() { }
  inline proc init(startIdx, blocksize, targetLocales: [] locale = Locales,
                   dataParTasksPerLocale = 0) do chpl_checkTargets(targetLocales);
}
