// Copies of bytes between the memory of two nodes.

private use CTypes;

private proc copy(to: c_ptr(uint(8)), toNode: int, from: c_ptr(uint(8)), fromNode: int, size: int) {
  if size < 0 then halt("cannot copy ", size, " bytes");
  on Locales[fromNode] {
    var carried: [0..<size] uint(8);
    if size > 0 then memcpy(c_ptrTo(carried), from, size: c_size_t);
    if size > 0 then on Locales[toNode] {
      var arrived = carried;
      memcpy(to, c_ptrTo(arrived), size: c_size_t);
    }
  }
}

private extern proc memcpy(to: c_ptr(void), from: c_ptrConst(void), size: c_size_t): c_ptr(void);

proc get(dest: c_ptr(void), src: c_ptr(void), srcLocID: int, numBytes: integral) do
  copy(dest: c_ptr(uint(8)), here.id, src: c_ptr(uint(8)), srcLocID, numBytes: int);

proc put(dest: c_ptr(void), src: c_ptr(void), destLocID: int, numBytes: integral) do
  copy(dest: c_ptr(uint(8)), destLocID, src: c_ptr(uint(8)), here.id, numBytes: int);
