// Writes as the default serializer does, but gives numbers a precision and a width.

use IO;

record precisionSerializer {
  const precision = 10, padding = 1;
  forwarding const _usual: defaultSerializer;

  proc ref serializeValue(writer, const val: ?t) throws {
    if isRealType(t) then writer.writef("%" + padding: string + "." + precision: string + "dr", val);
    else if isIntegralType(t) then writer.writef("%" + padding: string + "i", val);
    else if isArrayType(t) then writeRows(writer, val);
    else if isTupleType(t) || isRecordType(t) then val.serialize(writer, this);
    else _usual.serializeValue(writer, val);
  }
}

private proc writeRows(writer, const a: []) throws {
  var order = 0;
  for element in a {
    var run = a.shape(a.rank - 1);
    if order % run != 0 then writer.writeLiteral(" ");
    for param d in 0..<a.rank - 1 by -1 {
      if order > 0 && order % run == 0 then writer.writeLiteral("\n");
      run *= a.shape(d);
    }
    writer.write(element);
    order += 1;
  }
}
