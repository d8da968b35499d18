// Writes as the default serializer does, but gives numbers a precision and a width.

use IO;

record precisionSerializer {
  const precision = 15, padding = 0;
  forwarding const _usual: defaultSerializer;

  proc type chpl_isPlainText param do return true;

  proc ref serializeValue(writer, const val: ?t) throws {
    if isRealType(t) then writer.writef("%*.*dr", padding, precision, val);
    else if isImagType(t) then writer.writef("%*.*dm", padding, precision, val);
    else if isComplexType(t) then writer.writef("%*.*dz", padding, precision, val);
    else if isIntegralType(t) then writer.writef("%*i", padding, val);
    else if isPrimitiveType(t) || isEnumType(t) || t == nil.type || isPointer(t) then
      _usual.serializeValue(writer, val);
    else if isClassType(t) && val == nil then writer.writeLiteral("nil");
    else chpl_writeParts(writer, this, val);
  }
}

private proc isPointer(type t) param {
  use CTypes;
  return isSubtype(t, c_ptr(?)) || isSubtype(t, c_ptrConst(?));
}
