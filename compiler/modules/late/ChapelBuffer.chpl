// Raw room on the host's heap, from which the collections are built.

// A reference to an array does not reach the slot that holds it, but one to this does.
record chpl_box {
  type eltType;
  var value: eltType;
}

// Its user knows which slots hold values, and ends those before the buffer ends.
record chpl_buffer {
  type eltType;
  var data: __primitive("pointer type", chpl_box(eltType));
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

  inline proc box(slot: int) ref lifetime return this do return __primitive("dereference", data, slot);
  inline proc this(slot: int) ref do return box(slot).value;
  inline proc address(slot: int) do
    return __primitive("convert", __primitive("address", box(slot)), chpl_cString);
}

// Each of these takes a box that holds no value, or leaves one so.

inline proc chpl_put(ref box, in value: box.eltType) do __primitive("initialize", box.value, value);
inline proc chpl_take(ref box) do return __primitive("take", box.value);

inline proc chpl_discard(ref box) {
  if __primitive("needs destructor", box.eltType) then chpl_destroy(box.value);
}

// Moves the bits of a box, or of any value but an array.
inline proc chpl_relocate(ref to, ref from: to.type) {
  if isArray(to) then chpl_unsupported("sorting arrays as elements");
  __primitive("store", to, from);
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
