// Maps that are walked in the order of their keys. A lookup hashes, and each walk sorts.

private use Map;
public use Sort only defaultComparator, reverseComparator;
private use Sort only sort;

record sortedMap {
  type keyType, valType;
  param parSafe = false;
  var comparator: record = new defaultComparator();
  forwarding var _entries: map(keyType, valType, parSafe);

  proc init(type keyType, type valType, param parSafe = false,
            comparator: record = new defaultComparator()) {
    this.keyType = keyType;
    this.valType = valType;
    this.parSafe = parSafe;
    this.comparator = comparator;
  }
}

proc sortedMap.keysToArray() {
  var keys = _entries.keysToArray();
  sort(keys, comparator);
  return keys;
}

iter sortedMap.keys() do for key in keysToArray() do yield key;
iter sortedMap.these() do for key in keys() do yield key;
iter sortedMap.values() do for key in keys() do yield try! _entries[key];
iter sortedMap.items() do for key in keys() do yield (key, try! _entries[key]);

proc sortedMap.toArray() do return for item in items() do item;
proc sortedMap.valuesToArray() do return for value in values() do value;

operator ==(const ref a: sortedMap(?), const ref b: a.type) do return a._entries == b._entries;
operator !=(const ref a: sortedMap(?), const ref b: a.type) do return !(a == b);

proc sortedMap.serialize(writer, ref serializer) throws {
  var pairs = serializer.startMap(writer, _entries.size);
  for (key, value) in items() {
    pairs.writeKey(key);
    pairs.writeValue(value);
  }
  pairs.endMap();
}
