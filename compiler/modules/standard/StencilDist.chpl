// Blocks of indices with copies of their neighbours' edges. The only block has no neighbour.

public use ChapelDistribution;

record stencilDist {
  proc type layout type do return chpl_boxLayout;

  proc init() { }
  inline proc init(boundingBox: domain(?), targetLocales: [] locale = Locales,
                   dataParTasksPerLocale = 0, dataParIgnoreRunningTasks = false,
                   dataParMinGranularity = 1, fluff: ?t = none, periodic = false) {
    chpl_checkTargets(targetLocales);
    __primitive("check", "not supported yet: a periodic 'stencilDist'", !periodic);
  }
}

inline proc type stencilDist.createDomain(dom: domain(?), targetLocales: [] locale = Locales,
                                          fluff: _tuple, periodic = false) do
  return dom dmapped new stencilDist(dom, targetLocales, fluff = fluff, periodic = periodic);

inline proc type stencilDist.createArray(dom: domain(?), type eltType,
                                         targetLocales: [] locale = Locales, fluff: _tuple,
                                         periodic = false) do
  return createArray(createDomain(dom, targetLocales, fluff, periodic), eltType);

inline proc _array.updateFluff() { }
