// What `extern type name;` declares: bits that only C understands.

record _opaque {
  param name: string;
}

operator ==(const ref a: _opaque(?), const ref b: a.type) {
  const x = __primitive("convert", __primitive("address", a), chpl_cString);
  const y = __primitive("convert", __primitive("address", b), chpl_cString);
  for i in 0..<__primitive("size of", a.type) do
    if __primitive("pointee", x, i) != __primitive("pointee", y, i) then return false;
  return true;
}

operator !=(const ref a: _opaque(?), const ref b: a.type) do return !(a == b);
