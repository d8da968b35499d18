// A base class for containers that several tasks may use.

class CollectionImpl {
  type eltType;

  proc add(elt: eltType): bool do halt("this collection has no 'add'");
  proc remove(): (bool, eltType) do halt("this collection has no 'remove'");
  proc getSize(): int do halt("this collection has no 'size'");
  iter these(): eltType do halt("this collection has no 'these'");

  proc size: int do return getSize();
  proc length: int do return getSize();
  proc isEmpty(): bool do return getSize() == 0;
  proc clear() do while remove()(0) { }

  proc contains(elt: eltType): bool {
    for element in this do if element == elt then return true;
    return false;
  }

  // Returns how many it could add.
  proc addBulk(elts): int {
    var added = 0;
    for elt in elts do if add(elt) then added += 1; else break;
    return added;
  }

  proc removeBulk(nElts: int) {
    var places = {0..<nElts}, removed: [places] eltType;
    for place in 0..<nElts {
      const (isThere, elt) = remove();
      if !isThere { places = {0..<place}; break; }
      removed[place] = elt;
    }
    return removed;
  }
}

inline operator +=(ref c: CollectionImpl(?), elt: c.eltType) { c.add(elt); }
