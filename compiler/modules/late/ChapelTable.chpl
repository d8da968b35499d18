// Long array literals, whose elements the compiler packs into a table.
//
// Each number, bool and enum constant is a word of eight bytes, the lowest first. A string is a word
// for its size and then its bytes. A tuple is its components.

proc chpl_unpack(ref array: [], table: bytes) {
  var offset = 0;
  for element in array do element = next(array.eltType, table, offset);
}

private proc next(type t, const ref table: bytes, ref offset: int): t {
  if isTupleType(t) {
    var whole: t;
    for param i in 0..<whole.size do whole[i] = next(whole[i].type, table, offset);
    return whole;
  } else {
    var word: uint;
    for place in 0..7 do word |= table.chpl_byte(offset + place): uint << (8 * place);
    offset += 8;
    if t == string {
      offset += word: int;
      return chpl_copyString(table.chpl_from(offset - word: int), word: int);
    } else if isRealType(t) {
      return __primitive("reinterpret", word, real): t;
    } else {
      return __primitive("convert", word, t);
    }
  }
}
