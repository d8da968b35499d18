// What the library gives a package of the runtime, and gets back: plain elements in the memory of
// the node that calls. `runtime/packages/parcel` is the other side.

private extern proc calloc(count: int, size: int): chpl_cString;
private extern proc free(memory: chpl_cString);

record parcel {
  type eltType;
  var data: __primitive("pointer type", eltType);
  var size: int;

  // Of zeros.
  proc init(type eltType, size = 0) {
    this.eltType = eltType;
    this.size = size;
    init this;
    if size == 0 then return;
    const memory = calloc(size, __primitive("size of", eltType)), null: chpl_cString;
    if memory == null then halt("out of memory");
    data = __primitive("convert", memory, data.type);
  }

  proc init(text: chpl_text) {
    this.init(uint(8), text._size);
    chpl_moveBytes(address, text._data, size);
  }

  proc init=(other: parcel(?)) {
    this.init(other.eltType, other.size);
    chpl_moveBytes(address, other.address, size * __primitive("size of", eltType));
  }

  proc deinit() do free(address);

  inline proc address do return __primitive("convert", data, chpl_cString);
  inline proc this(position: int) ref do return __primitive("dereference", data, position);

  proc toString() do return chpl_copyString(address, size);
}

operator =(ref target: parcel(?), in value: target.type) {
  target.data <=> value.data;
  target.size <=> value.size;
}
