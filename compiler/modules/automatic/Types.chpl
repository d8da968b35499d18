// Questions about types, and the limits of each.

proc isSubtype(type sub, type sup) param do return __primitive("is instance", sub, sup);
proc isProperSubtype(type sub, type sup) param do return sub != sup && isSubtype(sub, sup);
proc isGenericType(type t) param do return __primitive("is generic", t);
proc isGeneric(type t) param do return isGenericType(t);
proc isDefaultInitializable(type t) param do return __primitive("has default", t);
proc isDefaultInitializable(x) param do return isDefaultInitializable(x.type);
proc isCopyable(type t) param do return __primitive("is copyable", t) && !mustKeepObject(t);
proc isAssignable(type t) param do return __primitive("is assignable", t) && !mustKeepObject(t);
proc isConstCopyable(type t) param do return isCopyable(t) && !__primitive("holds owned", t);
proc isConstAssignable(type t) param do return isAssignable(t) && !__primitive("holds owned", t);
proc isCopyable(x) param do return isCopyable(x.type);
proc isAssignable(x) param do return isAssignable(x.type);
proc isConstCopyable(x) param do return isConstCopyable(x.type);
proc isConstAssignable(x) param do return isConstAssignable(x.type);
// A copy would leave it nil, which it cannot be.
private proc mustKeepObject(type t) param do return __primitive("holds owned", t) && !isDefaultInitializable(t);

proc isNothingType(type t) param do return t == nothing;
proc isNothing(type t) param do return t == nothing;
proc isNothing(x) param do return x.type == nothing;
proc isCoercible(type from, type to) param do return __primitive("converts", from, to);

proc isBoolType(type t) param do return t == bool;
proc isIntType(type t) param do return isSubtype(t, int(?));
proc isUintType(type t) param do return isSubtype(t, uint(?));
proc isIntegralType(type t) param do return isSubtype(t, integral);
proc isRealType(type t) param do return isSubtype(t, real(?));
proc isNumericType(type t) param do return isSubtype(t, numeric);
proc isEnumType(type t) param do return isSubtype(t, enum);
proc isStringType(type t) param do return t == string;
proc isTupleType(type t) param do return isSubtype(t, _tuple);
proc isRecordType(type t) param do return isSubtype(t, record) && !isUnionType(t);
proc isUnionType(type t) param do return __primitive("is union", t);
proc isRangeType(type t) param do return isSubtype(t, range(?));
proc isDomainType(type t) param do return isSubtype(t, domain(?));
proc isArrayType(type t) param do return isSubtype(t, _array);
proc isPODType(type t) param do return __primitive("is pod", t);
proc isImagType(type t) param do return __primitive("is builtin", t, "_imag");
proc isComplexType(type t) param do return __primitive("is builtin", t, "_complex");
proc isBytesType(type t) param do return __primitive("is builtin", t, "_bytes");
proc isFloatType(type t) param do return isRealType(t) || isImagType(t);
proc isPrimitiveType(type t) param do return isNumericType(t) || t == bool || isSubtype(t, chpl_text);

proc isHomogeneousTupleType(type t) param {
  if !isTupleType(t) then return false;
  else return t == t.size * t(0);
}

proc isBool(type t) param do return isBoolType(t);
proc isBool(x) param do return isBoolType(x.type);
proc isBoolValue(x) param do return isBoolType(x.type);
proc isInt(type t) param do return isIntType(t);
proc isInt(x) param do return isIntType(x.type);
proc isIntValue(x) param do return isIntType(x.type);
proc isUint(type t) param do return isUintType(t);
proc isUint(x) param do return isUintType(x.type);
proc isUintValue(x) param do return isUintType(x.type);
proc isIntegral(type t) param do return isIntegralType(t);
proc isIntegral(x) param do return isIntegralType(x.type);
proc isIntegralValue(x) param do return isIntegralType(x.type);
proc isReal(type t) param do return isRealType(t);
proc isReal(x) param do return isRealType(x.type);
proc isRealValue(x) param do return isRealType(x.type);
proc isFloat(type t) param do return isFloatType(t);
proc isFloat(x) param do return isFloatType(x.type);
proc isFloatValue(x) param do return isFloatType(x.type);
proc isNumeric(type t) param do return isNumericType(t);
proc isNumeric(x) param do return isNumericType(x.type);
proc isNumericValue(x) param do return isNumericType(x.type);
proc isEnum(type t) param do return isEnumType(t);
proc isEnum(x) param do return isEnumType(x.type);
proc isEnumValue(x) param do return isEnumType(x.type);
proc isString(type t) param do return isStringType(t);
proc isString(x) param do return isStringType(x.type);
proc isStringValue(x) param do return isStringType(x.type);
proc isTuple(type t) param do return isTupleType(t);
proc isTuple(x) param do return isTupleType(x.type);
proc isTupleValue(x) param do return isTupleType(x.type);
proc isHomogeneousTuple(type t) param do return isHomogeneousTupleType(t);
proc isHomogeneousTuple(x) param do return isHomogeneousTupleType(x.type);
proc isHomogeneousTupleValue(x) param do return isHomogeneousTupleType(x.type);
proc isRecord(type t) param do return isRecordType(t);
proc isRecord(x) param do return isRecordType(x.type);
proc isRecordValue(x) param do return isRecordType(x.type);
proc isUnion(type t) param do return isUnionType(t);
proc isUnion(x) param do return isUnionType(x.type);
proc isUnionValue(x) param do return isUnionType(x.type);
proc isRange(type t) param do return isRangeType(t);
proc isRange(x) param do return isRangeType(x.type);
proc isRangeValue(x) param do return isRangeType(x.type);
proc isDomain(type t) param do return isDomainType(t);
proc isDomain(x) param do return isDomainType(x.type);
proc isDomainValue(x) param do return isDomainType(x.type);
proc isArray(type t) param do return isArrayType(t);
proc isArray(x) param do return isArrayType(x.type);
proc isArrayValue(x) param do return isArrayType(x.type);
proc isPOD(type t) param do return isPODType(t);
proc isPOD(x) param do return isPODType(x.type);
proc isPODValue(x) param do return isPODType(x.type);
proc isPrimitive(type t) param do return isPrimitiveType(t);
proc isPrimitive(x) param do return isPrimitiveType(x.type);
proc isPrimitiveValue(x) param do return isPrimitiveType(x.type);
proc isComplex(type t) param do return isComplexType(t);
proc isComplex(x) param do return isComplexType(x.type);
proc isComplexValue(x) param do return isComplexType(x.type);
proc isImag(type t) param do return isImagType(t);
proc isImag(x) param do return isImagType(x.type);
proc isImagValue(x) param do return isImagType(x.type);
proc isClass(type t) param do return isClassType(t);
proc isClass(x) param do return isClassType(x.type);
proc isClassValue(x) param do return isClassType(x.type);
proc isBytes(type t) param do return isBytesType(t);
proc isBytes(x) param do return isBytesType(x.type);
proc isBytesValue(x) param do return isBytesType(x.type);

proc isType(type t) param do return true;
proc isType(x) param do return false;
proc isParam(param x) param do return true;
proc isParam(x) param do return false;

proc numBits(type t: numeric) param do return __primitive("num bits", t);
proc numBytes(type t: numeric) param do return numBits(t) / 8;

proc min(type t: bool) param do return false;
proc max(type t: bool) param do return true;
proc min(type t: int(?)) param do return (1 << (numBits(t) - 1)): t;
proc max(type t: int(?)) param do return ~min(t);
proc min(type t: uint(?)) param do return 0: t;
proc max(type t: uint(?)) param do return ~min(t);
proc min(type t: real(?)) param do return -max(t);
proc max(type t: real(64)) param do return 0x1.fffffffffffffp1023;
proc max(type t: real(16)) param do return 65504.0: real(16);
proc max(type t: real(32)) param do return 0x1.fffffep127: real(32);

inline proc min(type t: _tuple) {
  var least: t;
  for param i in 0..<t.size do least(i) = min(t(i));
  return least;
}

inline proc max(type t: _tuple) {
  var most: t;
  for param i in 0..<t.size do most(i) = max(t(i));
  return most;
}

inline proc integral.safeCast(type t: integral) {
  param start = "halt reached - bad cast from " + this.type: string, end = " to " + t: string;
  param below = if isUintType(t) then " less than 0" else " with a value less than the minimum of " + t: string;
  if boundsChecking {
    __primitive("check", start + below + end, this >= min(t));
    __primitive("check", start + " with a value greater than the maximum of " + t: string + end,
                this <= max(t));
  }
  return this: t;
}
