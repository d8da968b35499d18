// Arrays that follow a domain. The compiler calls these only if the domain may be assigned to.

private extern proc belfry_domain_number(const ref number: int): int;
private extern proc belfry_domain_resize(site: chpl_cString, number: int, indices: chpl_address);
private extern proc belfry_array_follow(array: chpl_address, number: int, resize: chpl_address,
                                        model: chpl_address, destroy: chpl_address);
private extern proc belfry_array_follow_like(array: chpl_address, other: chpl_address, number: int);
private extern proc belfry_array_reallocate(site: chpl_cString, array: chpl_address,
                                            axes: chpl_address, zeroed: int);

private inline proc numberOf(a: []) do return __primitive("array domain", a);
private inline proc numberOf(const ref d: domain(?)) do
  return if d.isRectangular() then belfry_domain_number(d._number) else d.chpl_table.number;

inline proc chpl_resizeFollowers(const ref d) {
  if !d.isRectangular() || d._number != 0 then
    belfry_domain_resize(chpl_site, numberOf(d), __primitive("address", d));
}

inline proc chpl_enlist(a: [], const ref leader, resize: chpl_address) {
  const nowhere: chpl_address;
  if isArray(leader) && leader.type == a.type then
    belfry_array_follow_like(a.chpl_header, leader.chpl_header, numberOf(leader));
  else belfry_array_follow(a.chpl_header, numberOf(leader), resize, nowhere, nowhere);
  if !a.isRectangular() then a.chpl_table.retain();
}

inline proc chpl_enlist(a: [], const ref leader, resize: chpl_address, model: [],
                        destroy: chpl_address) {
  belfry_array_follow(a.chpl_header, numberOf(leader), resize, model.chpl_header, destroy);
  if !a.isRectangular() then a.chpl_table.retain();
}

inline proc chpl_transferFollower(a: [], const ref from, const ref to) {
  if numberOf(a) == 0 || numberOf(a) != numberOf(from) then return;
  belfry_array_follow_like(a.chpl_header, a.chpl_header, numberOf(to));
  if !a.isRectangular() {
    to.chpl_table.retain();
    from.chpl_table.release();
  }
}

// Gives `a` the indices of `d`. The runtime calls it, with `a` again if there is no `model`.
proc chpl_resize(ref a: [], model: [], const ref d) {
  type t = a.eltType;
  param zeroed = __primitive("defaults to zero", t);
  const before = a.domain, kept = before[d];
  if __primitive("needs destructor", t) then
    for i in before do if !kept.contains(i) then chpl_destroy(a[i]);

  // This slice keeps the old elements in memory, and their bits are all that moves.
  const ref old = ascending(a, kept);
  chpl_reallocate(a, d, zeroed);
  __primitive("array copy", ascending(a, kept), old);
  if !zeroed && kept.size < d.size then on a do
    for i in d do if !kept.contains(i) then __primitive("initialize", a[i], chpl_newElement(a, model));
}

// Gives `a` the indices of `d` and new memory, and destroys nothing.
proc chpl_reallocate(ref a: [], d: domain(?), zeroed: bool) {
  const axes = chpl_axes(d);
  belfry_array_reallocate(chpl_site, a.chpl_header, __primitive("address", axes), zeroed);
}

proc chpl_destroyModel(ref model: []) do chpl_destroy(model);

private inline proc ascending(a: [], d: domain(?)) {
  if a.strides == strideKind.one then return a[d];
  var steps: d.rank * int;
  for param i in 0..<d.rank do steps(i) = sgn(d.dim(i).stride) * sgn(a.dim(i).stride);
  return a[d by steps];
}

proc chpl_newElement(a: [], model: []): a.eltType {
  if isArrayType(a.eltType) {
    if a.chpl_header != model.chpl_header then return model;
  } else if __primitive("has default", a.eltType) {
    var element: a.eltType;
    return element;
  }
  halt("an array cannot grow, since its elements of type '", a.eltType: string,
       "' have no default value");
}
