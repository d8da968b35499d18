// Blocks of indices, one for each node.

public use ChapelDistribution;

record blockDist {
  proc type layout type do return chpl_boxLayout;

  proc init() { }
  inline proc init(boundingBox: domain(?), targetLocales: [] locale = Locales,
                   dataParTasksPerLocale = 0, dataParIgnoreRunningTasks = false,
                   dataParMinGranularity = 1) do chpl_checkTargets(targetLocales);
}
