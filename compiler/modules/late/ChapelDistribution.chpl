// What the distributions share. Every one gives all indices to the only node, and so has no state.

inline proc chpl_checkTargets(targetLocales: [] locale) {
  __primitive("check", "not supported yet: a distribution that is made on a GPU", !here.isGpu());
  for target in targetLocales do
    __primitive("check", "not supported yet: distributing over GPUs", !target.isGpu());
}

// `indices` is a domain, or a range for each dimension.
private inline proc domainFrom(indices...) do
  return if isDomain(indices(0)) then indices(0) else {(...indices)};

private inline proc arrayOver(indices: domain(?), type eltType) {
  var array: [indices] eltType;
  return array;
}

// From a value for all elements, an array, or an iterator.
private inline proc arrayOver(indices: domain(?), type eltType, initExpr) {
  var array: [indices] eltType = initExpr;
  return array;
}

inline proc (record).createDomain(indices...) where chpl_isDistribution(this.type) do
  return domainFrom((...indices)) dmapped this;

inline proc type (record).createDomain(indices: range(?)...) where chpl_isDistribution(this) do
  return this.createDomain({(...indices)});

inline proc type (record).createDomain(indices: range(?)..., targetLocales: [] locale)
where chpl_isDistribution(this) do
  return this.createDomain({(...indices)}, targetLocales);

inline proc type (record).createDomain(dom: domain(?), targetLocales: [] locale = Locales)
where chpl_isDistribution(this) {
  chpl_checkTargets(targetLocales);
  return chpl_distributed(dom, this);
}

inline proc type (record).createArray(dom: domain(?), type eltType,
                                      targetLocales: [] locale = Locales)
where chpl_isDistribution(this) do
  return arrayOver(this.createDomain(dom, targetLocales), eltType);

inline proc type (record).createArray(dom: domain(?), type eltType, initExpr,
                                      targetLocales: [] locale = Locales)
where chpl_isDistribution(this) && !isSubtype(initExpr.type, Locales.type) do
  return arrayOver(this.createDomain(dom, targetLocales), eltType, initExpr);

inline proc type (record).createArray(indices: range(?)..., type eltType)
where chpl_isDistribution(this) do
  return this.createArray({(...indices)}, eltType);

inline proc type (record).createArray(indices: range(?)..., type eltType, initExpr)
where chpl_isDistribution(this) do
  return this.createArray({(...indices)}, eltType, initExpr);

pragma "last resort"
proc (record).boundingBox where chpl_isDistribution(this.type) do
  chpl_unsupported("questions to a distribution");

proc (record).targetLocales() where chpl_isDistribution(this.type) do return Locales;
