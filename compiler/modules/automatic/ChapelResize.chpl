// Arrays that follow a domain. A program pays for that only with a type of domain that it resizes.

private extern proc belfry_domain_number(const ref number: int): int;
private extern proc belfry_domain_resize(site: chpl_cString, number: int, indices: chpl_address);
private extern proc belfry_array_follow(array: chpl_address, number: int, resize: chpl_address,
                                        model: chpl_address, destroy: chpl_address);
private extern proc belfry_array_follow_like(array: chpl_address, other: chpl_address, number: int);
private extern proc belfry_array_reallocate(site: chpl_cString, array: chpl_address,
                                            axes: chpl_address, zeroed: int, kept: chpl_address);

private inline proc numberOf(a: []) do return __primitive("array domain", a);
private inline proc numberOf(const ref d: domain(?)) do
  return if d.isRectangular() then belfry_domain_number(d._number) else d.chpl_table.number;

// What must come after a change of `d`.
inline proc chpl_resizeArrays(const ref d) {
  __primitive("note assigned", d.type);
  if __primitive("is resized", d.type) then
    if !d.isRectangular() || d._number != 0 then
      belfry_domain_resize(chpl_site, numberOf(d), __primitive("address", d));
}

// Notes that `a` follows `followed`, and returns the type of its domain.
private proc noteFollowed(a: [], followed) type {
  type t = __primitive("domain type", a.type);
  if isDomain(followed) then __primitive("note followed", t);
  if !a.isRectangular() then __primitive("note assigned", t);
  return t;
}

// A type such as `D.type` says which kind of distribution a domain has, but not which one.
private inline proc checkMapped(const ref followed) do
  if isDomain(followed) then if followed.chpl_isDealt && followed.isRectangular() then
    __primitive("check", "not supported yet: on several locales, an array over a domain that has its " +
                "distribution only from a type; initialise that domain from a distributed one",
                followed._map != 0 || numLocales == 1);

// Gives the other replicands of the new array `a` their elements.
inline proc chpl_startReplicas(a: [], const model: []) do a.domain.distribution.chpl_start(a, model);

inline proc chpl_startReplicas(a: []) {
  if !isArrayType(a.eltType) then chpl_startReplicas(a, a);
  else if !a.isEmpty() then chpl_startReplicas(a, a[a.domain.first]);
}

// Makes the new array `a` follow a domain, or the one that another array follows.
inline proc chpl_attach(a: [], const ref followed) {
  checkMapped(followed);
  type t = noteFollowed(a, followed);
  if __primitive("is resized", t) {
    const nowhere: chpl_address;
    const resize = __primitive("address of procedure", "chpl_resize", a.type,
                               if isArrayType(a.eltType) then a.eltType else a.type, t);
    // An eligible loop resizes nothing, and its arrays end with it.
    if chpl_inEligibleLoop() != 0 { }
    else if isArray(followed) && followed.type == a.type then
      belfry_array_follow_like(a.chpl_header, followed.chpl_header, numberOf(followed));
    else belfry_array_follow(a.chpl_header, numberOf(followed), resize, nowhere, nowhere);
    if !a.isRectangular() then a.chpl_table.retain();
    if a.isSparse() then chpl_startIRV(a, followed);
  }
}

// The same for an array of arrays, whose new elements will copy `model`.
inline proc chpl_attach(a: [], const ref followed, in model: []) {
  checkMapped(followed);
  type t = noteFollowed(a, followed);
  if __primitive("is resized", t) {
    const irv = if a.isSparse() then model else none;
    belfry_array_follow(a.chpl_header, numberOf(followed),
                        __primitive("address of procedure", "chpl_resize", a.type, a.eltType, t),
                        __primitive("give up", model).chpl_header,
                        __primitive("address of procedure", "chpl_destroyModel", a.eltType));
    if !a.isRectangular() then a.chpl_table.retain();
    if a.isSparse() then chpl_makeIRV(a, irv);
  }
}

// Makes `a` follow `to`, if it follows `from`.
inline proc chpl_reattach(a: [], const ref from, const ref to) {
  if __primitive("is resized", to.type) {
    if numberOf(a) == 0 || numberOf(a) != numberOf(from) then return;
    var irv = if a.isSparse() then chpl_takeIRV(a) else none;
    belfry_array_follow_like(a.chpl_header, a.chpl_header, numberOf(to));
    if a.isSparse() then chpl_makeIRV(a, irv);
    if !a.isRectangular() {
      if a.chpl_isDealt then to.chpl_dist.dsiAdopt(a, to);
      to.chpl_table.retain();
      from.chpl_table.release();
    }
  }
}

// Has each resize of `followed`, a domain or an array, store the new ranges in `bounds[0]`.
inline proc chpl_watch(bounds: [], const ref followed) {
  type t = if isDomain(followed) then followed.type else __primitive("domain type", followed.type);
  if isDomain(followed) then __primitive("note followed", t);
  if __primitive("is resized", t) {
    const nowhere: chpl_address;
    belfry_array_follow(bounds.chpl_header, numberOf(followed),
                        __primitive("address of procedure", "chpl_noteBounds", bounds.type, bounds.type, t),
                        nowhere, nowhere);
  }
}

inline proc chpl_watchLike(bounds: [], other: bounds.type) do
  belfry_array_follow_like(bounds.chpl_header, other.chpl_header, numberOf(other));

proc chpl_noteBounds(ref bounds: [], model: [], const ref d) do bounds[0] = d.dims();

// The runtime calls this, with `a` again if there is no `model`.
proc chpl_resize(ref a: [], model: [], const ref d) do d.chpl_dist.layout.dsiResize(a, model, d);

// Gives `a` the indices of `d` and new memory, and destroys nothing. Its slices follow. `kept` is nil,
// or the header of the one whose bits come along.
proc chpl_reallocate(ref a: [], d: domain(?), zeroed: bool, kept: chpl_address) {
  const axes = d.chpl_dist.layout.dsiAxes(d);
  belfry_array_reallocate(chpl_site, a.chpl_header, __primitive("address", axes), zeroed, kept);
}

proc chpl_destroyModel(ref model: []) do chpl_destroy(model);

proc chpl_newElement(a: [], model: []): a.eltType {
  if isArrayType(a.eltType) {
    if a.chpl_header != model.chpl_header then return model;
  } else if __primitive("has default", a.eltType) {
    var element: a.eltType;
    return element;
  }
  halt("Can't resize domains whose arrays' elements don't have default values");
}
