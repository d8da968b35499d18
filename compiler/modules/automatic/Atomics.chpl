// Atomic variables. `atomic t` is `_atomic(t)`, which the compiler initialises from a `t`.

private extern proc belfry_spin(isWaiting: int);

enum memoryOrder { seqCst, acqRel, release, acquire, relaxed }
private param strict = memoryOrder.seqCst;

record _atomic {
  type valType;
  var _value: valType;

  inline proc const read(param order = strict) do
    return __primitive("atomic", "read", order: string, _value);
  inline proc ref write(val: valType, param order = strict) { exchange(val, order); }
  inline proc ref exchange(val: valType, param order = strict) do
    return chpl_atomic("exchange", order, _value, val);

  inline proc ref compareExchange(ref expected: valType, desired: valType, param order = strict) {
    const old = __primitive("atomic", "compare_exchange", order: string, _value, expected, desired);
    const stored = bitsOf(old) == bitsOf(expected);
    if !stored then expected = old;
    return stored;
  }

  inline proc ref compareExchange(ref expected: valType, desired: valType,
                                  param success: memoryOrder, param failure: memoryOrder) do
    return compareExchange(expected, desired, if success == failure then success else strict);
  inline proc ref compareExchangeWeak(ref expected: valType, desired: valType,
                                      param order = strict) do
    return compareExchange(expected, desired, order);
  inline proc ref compareExchangeWeak(ref expected: valType, desired: valType,
                                      param success: memoryOrder, param failure: memoryOrder) do
    return compareExchange(expected, desired, success, failure);
  inline proc ref compareAndSwap(in expected: valType, desired: valType, param order = strict) do
    return compareExchange(expected, desired, order);

  inline proc ref testAndSet(param order = strict) where valType == bool do
    return exchange(true, order);
  inline proc ref clear(param order = strict) where valType == bool do write(false, order);

  inline proc ref fetchAdd(val: valType, param order = strict) do
    return chpl_atomic("add", order, _value, val);
  inline proc ref fetchSub(val: valType, param order = strict) do
    return chpl_atomic("sub", order, _value, val);
  inline proc ref fetchAnd(val: valType, param order = strict) do
    return chpl_atomic("and", order, _value, val);
  inline proc ref fetchOr(val: valType, param order = strict) do
    return chpl_atomic("or", order, _value, val);
  inline proc ref fetchXor(val: valType, param order = strict) do
    return chpl_atomic("xor", order, _value, val);
  inline proc ref fetchMin(val: valType, param order = strict) do
    return chpl_atomic("min", order, _value, val);
  inline proc ref fetchMax(val: valType, param order = strict) do
    return chpl_atomic("max", order, _value, val);

  inline proc ref add(val: valType, param order = strict) { fetchAdd(val, order); }
  inline proc ref sub(val: valType, param order = strict) { fetchSub(val, order); }
  inline proc ref and(val: valType, param order = strict) { fetchAnd(val, order); }
  inline proc ref or(val: valType, param order = strict) { fetchOr(val, order); }
  inline proc ref xor(val: valType, param order = strict) { fetchXor(val, order); }
  inline proc ref min(val: valType, param order = strict) { fetchMin(val, order); }
  inline proc ref max(val: valType, param order = strict) { fetchMax(val, order); }

  inline proc const waitFor(val: valType, param order = strict) {
    while chpl_waitsOn(read(order) != val) { }
  }
}

// The condition of a loop that does nothing until another task acts.
inline proc chpl_waitsOn(mustWait: bool) {
  belfry_spin(mustWait);
  return mustWait;
}

// Applies `update` to `place`, and returns its old value.
inline proc chpl_atomic(param update: string, param order, ref place: ?t, value: t): t {
  param isBitwise = update == "and" || update == "or" || update == "xor";
  if update != "exchange" && !(isIntegralType(t) || isRealType(t) && !isBitwise) then
    compilerError("there is no atomic '", update, "' on the type ", t: string);
  if update == "sub" then return chpl_atomic("add", order, place, 0 - value);
  param prefix = if isUintType(t) && (update == "min" || update == "max") then "u" else "";
  return __primitive("atomic", prefix + update, order: string, place, value);
}

private inline proc bitsOf(x) do
  return if isReal(x) then __primitive("reinterpret", x, uint(numBits(x.type))) else x;

inline proc atomicFence(param order = strict) do __primitive("fence", order: string);

inline operator =(ref target: _atomic(?), value: target.valType) do target.write(value);

inline operator :(value, type t: _atomic(?)) where value.type == t.valType {
  var made: t = value;
  return made;
}

inline proc chpl_show(text: chpl_address, const ref x: _atomic(?)) do chpl_show(text, x.read());
