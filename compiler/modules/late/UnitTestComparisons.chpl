// What UnitTest's assertions say about two values. An empty string means that the assertion holds.

private use Math only isNan;

private proc areTuples(a, b) param do return isTuple(a) && isTuple(b);
private proc areArrays(a, b) param do return isArray(a) && isArray(b);
private proc areRanges(a, b) param do return isRange(a) && isRange(b);
private proc areStrings(a, b) param do return isString(a) && isString(b);

// "call resolves" does not see the operators that the compiler provides.
private proc areNumbers(a, b) param do
  return (isNumeric(a) || isBool(a)) && (isNumeric(b) || isBool(b));
private proc areBuiltIn(a, b) param do
  return a.type == b.type && (isEnum(a) || isRecord(a)) ||
         (isClass(a) || a.type == nil.type) && (isClass(b) || b.type == nil.type);

private proc failed(format: string, values...) do
  return "assert failed -" + format.chpl_format((...values));

private proc nameOf(sequence) do
  return if isString(sequence) then "String" else if isArray(sequence) then "Array"
         else "tuple(" + sequence.type: string + ")";

private proc whyNoLength(a, b) do
  return (if a.size == 0 then "First " else "Second ") + nameOf(a) + " has no length.";

private proc isAll(truths): bool do return if isBool(truths) then truths else && reduce truths;

private proc isSame(a, b): bool {
  if areArrays(a, b) {
    if a.rank != b.rank || a.size != b.size || a.isRectangular() && a.shape != b.shape {
      return false;
    } else if a.isAssociative() && b.isAssociative() {
      for key in a.domain do
        if !b.domain.contains(key) || !isSame(a[key], b[key]) then return false;
    } else {
      for (x, y) in zip(a, b) do if !isSame(x, y) then return false;
    }
    return true;
  } else if areRanges(a, b) {
    return a == b;
  } else {
    return isAll(a == b);
  }
}

// Equality

private proc areAlike(a, b) param {
  if areTuples(a, b) then return a.type == b.type;
  else if areArrays(a, b) then return a.rank == b.rank && haveOneElementType(a, b);
  else return areNumbers(a, b) || areBuiltIn(a, b) ||
              __primitive("call resolves", "!=", a, b);
}

private proc haveOneElementType(a: [], b: []) param do
  return a.eltType == b.eltType || isArrayType(a.eltType) && isArrayType(b.eltType);

proc whyNotEqual(a, b): string {
  if areArrays(a, b) {
    proc unlike(what: string) do return failed("\n'%?'\nand\n'%?'\nare not of same %s", a, b, what);
    if !areAlike(a, b) then return unlike(if a.rank != b.rank then "rank" else "type");
    else if a.size != b.size then return unlike("size");
    else if a.isRectangular() && a.shape != b.shape then return unlike("shape");
    else return if isSame(a, b) then "" else failed("\n'%?'\n!=\n'%?'", a, b);
  } else if !areAlike(a, b) {
    return failed(" '%?' and '%?' are not of same type", a, b);
  } else if areTuples(a, b) || areStrings(a, b) {
    return if isSame(a, b) then "" else describeDifference(a, b);
  } else {
    const differ = a != b;
    return if isAll(!differ) then "" else failed(" '%?' != '%?'", a, b);
  }
}

private proc describeDifference(a, b) {
  if a.size == 0 || b.size == 0 then return whyNoLength(a, b);
  var text = "%ss differ: '%?' != '%?'".chpl_format(nameOf(a), a, b);
  const shorter = min(a.size, b.size);
  param format = "\nFirst differing element at index %i:\n'%?'\n'%?'\n";
  if isTuple(a) {
    for param i in 0..<a.size do
      if !isSame(a[i], b[i]) then return text + format.chpl_format(i, a[i], b[i]);
  } else {
    for (x, y, i) in zip(a[0..<shorter], b[0..<shorter], 0..) do
      if x != y { text += format.chpl_format(i, x, y); break; }
    const (which, longer) = if a.size > b.size then ("First", a) else ("Second", b);
    if a.size != b.size then
      text += "\n%s String contains %i additional elements.\n".chpl_format(which,
                                                                           longer.size - shorter) +
              "First extra element is at index %i\n'%s'\n".chpl_format(shorter, longer[shorter]);
  }
  return text;
}

proc whyNotUnequal(a, b): string {
  if !areAlike(a, b) then return "";
  else return if isSame(a, b) then failed("\n'%?'\n==\n'%?'", a, b) else "";
}

// Order. `wanted` is ">" or "<".

private proc isOrdered(x) param do return !isImag(x) && !isComplex(x);

private proc haveOrder(a, b) param {
  if areTuples(a, b) then return a.type == b.type;
  else if areArrays(a, b) then return a.rank == b.rank;
  else if isTuple(a) || isTuple(b) then return false;
  else if areNumbers(a, b) then return isOrdered(a) && isOrdered(b);
  else return areRanges(a, b) || areBuiltIn(a, b) && !isClass(a) ||
              __primitive("call resolves", "<=", a, b);
}

// Of arrays and ranges, whether that is so for every pair of elements.
private proc isContrary(param wanted: string, a, b): bool {
  if isReal(a) && isNan(a) || isReal(b) && isNan(b) then return true;
  else if wanted == ">" then return isAll(a <= b);
  else return isAll(a >= b);
}

proc whyNotInOrder(param wanted: string, a, b): string {
  param contrary = if wanted == ">" then "<=" else ">=";
  if !haveOrder(a, b) {
    return failed(" First element is of type %s and Second is of type %s", a.type: string,
                  b.type: string);
  } else if areArrays(a, b) {
    if a.shape != b.shape then
      return failed(" First element is of shape %? and Second is of shape %?", a.shape, b.shape);
    if a.rank == 1 then return whyNotInSequence(wanted, a, b);
    else return if isContrary(wanted, a, b) then failed("\n'%?'\n%s\n'%?'", a, contrary, b) else "";
  } else if areTuples(a, b) || areStrings(a, b) {
    return if a.size == b.size then whyNotInSequence(wanted, a, b)
           else failed(" %s are not of same length", "Strings");
  } else {
    if areRanges(a, b) && a.size != b.size then
      return failed(" %s are not of same length", "Ranges");
    param between = if wanted == ">" then " <= " else ">=";
    return if isContrary(wanted, a, b) then failed(" '%?'%s'%?'", a, between, b) else "";
  }
}

// The first elements that differ decide.
private proc whyNotInSequence(param wanted: string, a, b): string {
  param found = if wanted == ">" then "<" else ">";
  param larger = if wanted == ">" then "second" else "first";
  proc shown(x) do
    return if isArray(x) then "[" + ", ".join(for y in x do "%?".chpl_format(y)) + "]"
           else "%?".chpl_format(x);
  proc both(sign: string) do return "'" + shown(a) + "'" + sign + "'" + shown(b) + "'";
  proc verdict(i: int, x, y) do
    return if !isContrary(wanted, x, y) then "" else
      "First %s %s Second %s :\n%s\nFirst larger element in %s %s is at index %i:\n'%?'\n'%?'\n"
        .chpl_format(nameOf(a), found, nameOf(a), both(found), larger, nameOf(a), i, x, y);

  if a.size == 0 then return whyNoLength(a, b);
  if isTuple(a) {
    for param i in 0..<a.size do if a[i] != b[i] then return verdict(i, a[i], b[i]);
  } else {
    for (x, y, i) in zip(a, b, 0..) do if x != y then return verdict(i, x, y);
  }
  return "Both " + nameOf(a) + " are equal\n" + both("==");
}

// Closeness

record tolerance {
  const relative, absolute: real;
  const equalNan: bool;

  proc allows(actual, expected): bool {
    if isImag(actual) {
      return allows(actual: real, expected: real);
    } else if isComplex(actual) {
      if isNan(actual.re) || isNan(actual.im) then
        return allows(actual.re, expected.re) && allows(actual.im, expected.im);
    } else if isNan(actual) {
      return equalNan && isNan(expected);
    }
    return abs(actual - expected) <= absolute + relative * abs(expected);
  }
}

proc toleranceOf(relTol: real, absTol: real, equalNan: bool) throws {
  if relTol < 0 || absTol < 0 then
    throw new IllegalArgumentError("relTol and absTol must both be nonnegative.");
  return new tolerance(relTol, absTol, equalNan);
}

proc whyNotClose(actual, expected, limit: tolerance) {
  const error: real = abs(actual - expected);
  return if limit.allows(actual, expected) then "" else
    "assert failed for actual=%n, expected=%n\nRel. Error: %r %%\nAbs. Error: %r"
      .chpl_format(actual, expected, 100 * (error / abs(expected)), error);
}

proc whyNotClose(actual: [], expected: [], limit: tolerance) throws {
  if actual.rank != expected.rank || actual.shape != expected.shape {
    throw new IllegalArgumentError("Actual array shape %? does not match expected: %?"
                                     .chpl_format(actual.shape, expected.shape));
    return "";
  } else {
    var count = 0, absolute, relative = min(real);
    for (x, y) in zip(actual, expected) {
      count += !limit.allows(x, y);
      absolute = max(absolute, abs(x - y));
      if x != y then relative = max(relative, abs(x - y) / abs(y));
    }
    return if count == 0 then "" else
      "assert failed for %i/%i elements (%r%%)\nMax Rel. Error: %r%%\nMax Abs. Error: %r"
        .chpl_format(count, actual.size, 100.0 * count / actual.size, 100 * relative, absolute);
  }
}
