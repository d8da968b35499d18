// Indices dealt to the nodes in turn.

public use ChapelDistribution;

record cyclicDist {
  proc type layout type do return chpl_boxLayout;

  proc init() { }
  inline proc init(startIdx, targetLocales: [] locale = Locales, dataParTasksPerLocale = 0,
                   dataParIgnoreRunningTasks = false, dataParMinGranularity = 1) do
    chpl_checkTargets(targetLocales);
}
