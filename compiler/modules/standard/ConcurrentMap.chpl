// A map that many tasks may use at once. Its keys are spread over tables that each have a lock.

private use ChapelBuffer, ChapelHash;

private param stripeBits = 6, stripeCount = 1 << stripeBits;

// The locks decide when memory is freed, so a token has nothing to keep track of.
class TokenWrapper { }

record chpl_stripe {
  type keyType, valType;
  var table: chpl_table(keyType, valType);
  var lock: atomic bool;
}

class ConcurrentMap: writeSerializable {
  type keyType, valType;
  var _stripes: [0..<stripeCount] chpl_stripe(keyType, valType);

  proc init(type keyType, type valType) {
    this.keyType = keyType;
    this.valType = valType;
  }

  proc getToken(): owned TokenWrapper do return new TokenWrapper();
  proc tryReclaim() { }

  // By the high bits of the hash, since a table goes by the low ones.
  inline proc _stripeOf(const key: keyType) ref do
    return _stripes[(chpl_hash(key) >> (64 - stripeBits)): int];

  // Queries

  proc contains(const key: keyType, tok: borrowed TokenWrapper? = nil): bool throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock);
    return stripe.table.find(key) >= 0;
  }

  // Whether the key is there, and then its value or else a default one.
  proc getValue(key: keyType, tok: borrowed TokenWrapper? = nil): (bool, valType) throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock), entry = stripe.table.find(key);
    if entry >= 0 then return (true, stripe.table.values[entry]);
    var default: valType;
    return (false, default);
  }

  // Changes

  // False if the key is there already.
  proc add(key: keyType, val: valType, tok: borrowed TokenWrapper? = nil): bool throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock);
    if stripe.table.find(key) >= 0 then return false;
    stripe.table.add(key, val);
    return true;
  }

  // False if the key is missing.
  proc set(key: keyType, in val: valType, tok: borrowed TokenWrapper? = nil): bool throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock), entry = stripe.table.find(key);
    if entry >= 0 then stripe.table.values[entry] = val;
    return entry >= 0;
  }

  proc addOrSet(key: keyType, val: valType, tok: borrowed TokenWrapper? = nil) throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock), entry = stripe.table.find(key);
    if entry < 0 then stripe.table.add(key, val); else stripe.table.values[entry] = val;
  }

  // A key that is missing comes with a default value. The updater must not use this map.
  proc update(key: keyType, updater, tok: borrowed TokenWrapper? = nil) throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock);
    var entry = stripe.table.find(key);
    if entry < 0 {
      var default: valType;
      entry = stripe.table.add(key, default);
    }
    return updater(stripe.table.values[entry]);
  }

  proc extend(m: borrowed ConcurrentMap(keyType, valType)) throws do
    for (key, val) in m do addOrSet(key, val);

  // False if the key is missing.
  proc remove(key: keyType, tok: borrowed TokenWrapper? = nil): bool throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock), slot = stripe.table.slotOf(key);
    if slot >= 0 then stripe.table.remove(slot);
    return slot >= 0;
  }

  proc getAndRemove(key: keyType, tok: borrowed TokenWrapper? = nil) throws {
    ref stripe = _stripeOf(key);
    const guard = chpl_guarding(stripe.lock), slot = stripe.table.slotOf(key);
    if slot < 0 then halt("map index ", key, " out of bounds");
    return stripe.table.remove(slot);
  }

  proc clearMap(tok: borrowed TokenWrapper? = nil) throws {
    for stripe in _stripes {
      const guard = chpl_guarding(stripe.lock);
      stripe.table.clear();
    }
  }

  // Loops walk a copy of each table in turn, so their bodies may use the map.

  proc _copyOf(number: int) {
    const guard = chpl_guarding(_stripes[number].lock), copy = _stripes[number].table;
    return copy;
  }

  iter _itemsOf(number: int) {
    const table = _copyOf(number);
    for entry in table.entries() do yield (table.keys[entry], table.values[entry]);
  }

  iter these(): (keyType, valType) do
    for number in 0..<stripeCount do for item in _itemsOf(number) do yield item;

  iter items(): (keyType, valType) do for item in these() do yield item;
  iter keys(): keyType do for item in these() do yield item(0);
  iter values(): valType do for item in these() do yield item(1);

  iter these(param tag: iterKind) where tag == iterKind.standalone do
    forall number in 0..<stripeCount do for item in _itemsOf(number) do yield item;

  iter items(param tag: iterKind) where tag == iterKind.standalone do
    forall number in 0..<stripeCount do for item in _itemsOf(number) do yield item;

  iter keys(param tag: iterKind) where tag == iterKind.standalone do
    forall number in 0..<stripeCount do for item in _itemsOf(number) do yield item(0);

  iter values(param tag: iterKind) where tag == iterKind.standalone do
    forall number in 0..<stripeCount do for item in _itemsOf(number) do yield item(1);

  proc toArray() throws do return for item in items() do item;
  proc keysToArray() throws do return for key in keys() do key;
  proc valuesToArray() throws do return for val in values() do val;

  override proc serialize(writer, ref serializer) throws {
    const all = toArray();
    var pairs = serializer.startMap(writer, all.size);
    for (key, val) in all {
      pairs.writeKey(key);
      pairs.writeValue(val);
    }
    pairs.endMap();
  }
}

// Unlike those of other classes, these go by the contents.

operator =(ref lhs: ConcurrentMap(?), const ref rhs: ConcurrentMap(?)) {
  const all = try! rhs.toArray();
  try! lhs.clearMap();
  for (key, val) in all do try! lhs.add(key, val);
}

private proc isWithin(a, b) throws {
  for (key, val) in a {
    const (isThere, twin) = b.getValue(key);
    if !isThere || twin != val then return false;
  }
  return true;
}

pragma "replaces built-in"
operator ==(const ref a: ConcurrentMap(?), const ref b: ConcurrentMap(?)): bool throws do
  return isWithin(a.borrow(), b.borrow()) && isWithin(b.borrow(), a.borrow());

pragma "replaces built-in"
operator !=(const ref a: ConcurrentMap(?), const ref b: ConcurrentMap(?)): bool throws do
  return !(a == b);
