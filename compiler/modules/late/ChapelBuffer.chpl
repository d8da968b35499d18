// Raw room on the host's heap, from which the collections are built.

// Its user knows which slots hold values, and ends those before the buffer ends.
record chpl_buffer {
  type eltType;
  var data: __primitive("pointer type", eltType);
  var capacity: int;

  proc init(type eltType, capacity = 0) {
    this.eltType = eltType;
    init this;
    if capacity > 0 then resize(capacity);
  }

  proc deinit() do chpl_freeBytes(address(0));

  // Values keep their slots, but not their addresses.
  proc ref resize(capacity: int) {
    const size = capacity * __primitive("size of", eltType) + 1;
    data = __primitive("convert", chpl_resizeBytes(address(0), size), data.type);
    this.capacity = capacity;
  }

  inline proc this(slot: int) ref do return __primitive("dereference", data, slot);
  inline proc address(slot: int) do
    return __primitive("convert", __primitive("address", this[slot]), chpl_cString);
}

// Each of these takes a slot that holds no value, or leaves one so.

inline proc chpl_put(ref slot, in value: slot.type) do __primitive("initialize", slot, value);
inline proc chpl_take(ref slot) do return __primitive("take", slot);

inline proc chpl_relocate(ref to, ref from: to.type) {
  __primitive("changes", to);
  __primitive("store", to, from);
}

inline proc chpl_discard(ref slot) {
  if __primitive("needs destructor", slot.type) then chpl_destroy(slot);
}

// What a collection holds while it works, if it is `parSafe`.
record chpl_guard {
  param isLocking: bool;
  const flag: __primitive("pointer type", atomic bool);

  inline proc deinit() {
    if isLocking then __primitive("dereference", flag, 0).clear();
  }
}

proc chpl_lockType(param parSafe: bool) type do return if parSafe then atomic bool else nothing;

inline proc chpl_guarding(const ref lock: nothing) do return new chpl_guard(false);

inline proc chpl_guarding(const ref lock: atomic bool) {
  const flag = __primitive("address", lock);
  while __primitive("dereference", flag, 0).testAndSet() do currentTask.yieldExecution();
  return new chpl_guard(true, flag);
}
