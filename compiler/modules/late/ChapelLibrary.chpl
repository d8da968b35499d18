// The arguments and the results of a library's exports. Each part that is not a tuple has a slot, whose
// layout is in `runtime/abi/src/library.rs`.

private extern proc belfry_text_throw(text: chpl_address);

private record slot {
  var first, second, isGiven, padding: int;
}

private inline proc slotAt(slots: chpl_address, param number: int) ref do
  return __primitive("dereference", __primitive("convert", slots, __primitive("pointer type", slot)), number);

private inline proc valueAt(slots: chpl_address, param number: int, type t) ref do
  return chpl_at(__primitive("address", slotAt(slots, number)), t);

// Of the first `count` parts.
private proc slotCount(type t, param count = if isTupleType(t) then t.size else 1) param {
  if !isTupleType(t) then return 1;
  else if count == 0 then return 0;
  else return slotCount(t, count - 1) + slotCount(t(count - 1));
}

proc chpl_slotsType() type do return chpl_address;

inline proc chpl_isGiven(slots: chpl_address, param number: int) do return slotAt(slots, number).isGiven != 0;

inline proc chpl_argument(slots: chpl_address, param number: int, type t): t {
  var value: t;
  if isTupleType(t) {
    for param k in 0..<t.size do value(k) = chpl_argument(slots, number + slotCount(t, k), t(k));
  } else if t == string || t == bytes {
    const size = slotAt(slots, number).second;
    value = chpl_wrap(t, chpl_copyBytes(valueAt(slots, number, chpl_cString), size), size, true);
  } else {
    value = valueAt(slots, number, t);
  }
  return value;
}

inline proc chpl_arrayArgument(slots: chpl_address, param number: int, type t) ref do
  return valueAt(slots, number, t);

inline proc chpl_referredArgument(slots: chpl_address, param number: int, type t) ref do
  return chpl_at(valueAt(slots, number, chpl_address), t);

proc chpl_domainOfRank(param rank: int) type do return domain(rank);

inline proc chpl_giveResult(slots: chpl_address, in result) do give(slots, 0, result);

inline proc chpl_storeResult(slots: chpl_address, in result) do
  __primitive("initialize", chpl_referredArgument(slots, 0, result.type), result);

// An array's caller gets a view of its elements, which outlasts it.
private extern proc belfry_array_keep(array: chpl_address): chpl_address;

private inline proc give(slots: chpl_address, param number: int, const ref result: ?t) {
  if isTupleType(t) {
    for param k in 0..<t.size do give(slots, number + slotCount(t, k), result(k));
  } else if isArrayType(t) {
    valueAt(slots, number, chpl_address) = belfry_array_keep(result.chpl_header);
  } else if t == string || t == bytes {
    valueAt(slots, number, chpl_cString) = chpl_copyBytes(result._data, result._size);
    slotAt(slots, number).second = result._size;
  } else {
    valueAt(slots, number, t) = result;
  }
}

proc chpl_giveError(in error: owned Error) do
  belfry_text_throw(chpl_textOf(error._site, ": ", chpl_describeError(error), "\n"));
