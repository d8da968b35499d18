// Questions about types, and the limits of each.

public import ChapelClass.{isClassType, isOwnedClass, isSharedClass, isUnmanagedClass,
                           isBorrowedClass, isNilableClass, isNonNilableClass};

proc isSubtype(type sub, type sup) param do return __primitive("is instance", sub, sup);
proc isProperSubtype(type sub, type sup) param do return sub != sup && isSubtype(sub, sup);
proc isGenericType(type t) param do return __primitive("is generic", t);
proc isGeneric(type t) param do return isGenericType(t);
proc isGeneric(e) param do return false;
proc isDefaultInitializable(type t) param do return __primitive("has default", t);
proc isDefaultInitializable(e) param do return isDefaultInitializable(e.type);
proc isCopyable(type t) param do return __primitive("is copyable", t) && !mustKeepObject(t);
proc isAssignable(type t) param do return __primitive("is assignable", t) && !mustKeepObject(t);
proc isConstCopyable(type t) param do return isCopyable(t) && !__primitive("holds owned", t);
proc isConstAssignable(type t) param do return isAssignable(t) && !__primitive("holds owned", t);
proc isCopyable(e) param do return isCopyable(e.type);
proc isAssignable(e) param do return isAssignable(e.type);
proc isConstCopyable(e) param do return isConstCopyable(e.type);
proc isConstAssignable(e) param do return isConstAssignable(e.type);
proc isCopyableType(type t) param do return isCopyable(t);
proc isAssignableType(type t) param do return isAssignable(t);
proc isConstCopyableType(type t) param do return isConstCopyable(t);
proc isConstAssignableType(type t) param do return isConstAssignable(t);
proc isDefaultInitializableType(type t) param do return isDefaultInitializable(t);
// A copy would leave it nil, which it cannot be.
private proc mustKeepObject(type t) param do return __primitive("holds owned", t) && !isDefaultInitializable(t);

proc isNothingType(type t) param do return t == nothing;
proc isVoidType(type t) param do return t == void;
proc isNothingValue(e) param do return e.type == nothing;
proc isNothing(type t) param do return t == nothing;
proc isNothing(e) param do return e.type == nothing;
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

proc isAbstractEnumType(type t) param do return if isEnumType(t) then !chpl_hasValues(t) else false;
proc toNilableIfClassType(type arg) type do return if isClassType(arg) then arg? else arg;

proc isDmapType(type t) param do return chpl_isDistribution(t);
proc isDmap(type t) param do return isDmapType(t);
proc isDmap(e) param do return isDmapType(e.type);
proc isDmapValue(e) param do return isDmapType(e.type);

proc isHomogeneousTupleType(type t) param {
  if !isTupleType(t) then return false;
  else return t == t.size * t(0);
}

proc isBool(type t) param do return isBoolType(t);
proc isBool(e) param do return isBoolType(e.type);
proc isBoolValue(e) param do return isBoolType(e.type);
proc isInt(type t) param do return isIntType(t);
proc isInt(e) param do return isIntType(e.type);
proc isIntValue(e) param do return isIntType(e.type);
proc isUint(type t) param do return isUintType(t);
proc isUint(e) param do return isUintType(e.type);
proc isUintValue(e) param do return isUintType(e.type);
proc isIntegral(type t) param do return isIntegralType(t);
proc isIntegral(e) param do return isIntegralType(e.type);
proc isIntegralValue(e) param do return isIntegralType(e.type);
proc isReal(type t) param do return isRealType(t);
proc isReal(e) param do return isRealType(e.type);
proc isRealValue(e) param do return isRealType(e.type);
proc isFloat(type t) param do return isFloatType(t);
proc isFloat(e) param do return isFloatType(e.type);
proc isFloatValue(e) param do return isFloatType(e.type);
proc isNumeric(type t) param do return isNumericType(t);
proc isNumeric(e) param do return isNumericType(e.type);
proc isNumericValue(e) param do return isNumericType(e.type);
proc isEnum(type t) param do return isEnumType(t);
proc isEnum(e) param do return isEnumType(e.type);
proc isEnumValue(e) param do return isEnumType(e.type);
proc isString(type t) param do return isStringType(t);
proc isString(e) param do return isStringType(e.type);
proc isStringValue(e) param do return isStringType(e.type);
proc isTuple(type t) param do return isTupleType(t);
proc isTuple(e) param do return isTupleType(e.type);
proc isTupleValue(x) param do return isTupleType(x.type);
proc isHomogeneousTuple(type t) param do return isHomogeneousTupleType(t);
proc isHomogeneousTuple(e) param do return isHomogeneousTupleType(e.type);
proc isHomogeneousTupleValue(x) param do return isHomogeneousTupleType(x.type);
proc isRecord(type t) param do return isRecordType(t);
proc isRecord(e) param do return isRecordType(e.type);
proc isRecordValue(e) param do return isRecordType(e.type);
proc isUnion(type t) param do return isUnionType(t);
proc isUnion(e) param do return isUnionType(e.type);
proc isUnionValue(e) param do return isUnionType(e.type);
proc isRange(type t) param do return isRangeType(t);
proc isRange(e) param do return isRangeType(e.type);
proc isRangeValue(r) param do return isRangeType(r.type);
proc isDomain(type t) param do return isDomainType(t);
proc isDomain(e) param do return isDomainType(e.type);
proc isDomainValue(e) param do return isDomainType(e.type);
proc isArray(type t) param do return isArrayType(t);
proc isArray(e) param do return isArrayType(e.type);
proc isArrayValue(e) param do return isArrayType(e.type);
proc isPOD(type t) param do return isPODType(t);
proc isPOD(e) param do return isPODType(e.type);
proc isPODValue(e) param do return isPODType(e.type);
proc isPrimitive(type t) param do return isPrimitiveType(t);
proc isPrimitive(e) param do return isPrimitiveType(e.type);
proc isPrimitiveValue(e) param do return isPrimitiveType(e.type);
proc isComplex(type t) param do return isComplexType(t);
proc isComplex(e) param do return isComplexType(e.type);
proc isComplexValue(e) param do return isComplexType(e.type);
proc isImag(type t) param do return isImagType(t);
proc isImag(e) param do return isImagType(e.type);
proc isImagValue(e) param do return isImagType(e.type);
proc isClass(type t) param do return isClassType(t);
proc isClass(e) param do return isClassType(e.type);
proc isClassValue(e) param do return isClassType(e.type);
proc isBytes(type t) param do return isBytesType(t);
proc isBytes(e) param do return isBytesType(e.type);
proc isBytesValue(e) param do return isBytesType(e.type);

proc isAtomicType(type t) param do return isSubtype(t, _atomic(?));
proc isAtomic(type t) param do return isAtomicType(t);
proc isAtomic(e) param do return isAtomicType(e.type);
proc isAtomicValue(e) param do return isAtomicType(e.type);

proc isSyncType(type t) param do return isSubtype(t, _sync(?));
proc isSync(type t) param do return isSyncType(t);
proc isSync(e) param do return isSyncType(e.type);
proc isSyncValue(x) param do return isSyncType(x.type);

proc isProcedureType(type t) param do return isSubtype(t, _proc(?));
proc isProcedure(type t) param do return isProcedureType(t);
proc isProcedure(e) param do return isProcedureType(e.type);
proc isProcedureValue(e) param do return isProcedureType(e.type);

proc isType(type t) param do return true;
proc isType(e) param do return false;
proc isParam(param e) param do return true;
proc isParam(e) param do return false;
proc isParam(type e) param do return false;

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

inline proc integral.safeCast(type T: integral) {
  param start = "halt reached - bad cast from " + this.type: string, end = " to " + T: string;
  param below = if isUintType(T) then " less than 0"
                else " with a value less than the minimum of " + T: string;
  if boundsChecking {
    __primitive("check", start + below + end, this >= min(T));
    __primitive("check", start + " with a value greater than the maximum of " + T: string + end,
                this <= max(T));
  }
  return this: T;
}

inline proc integral.safeCast(type T: bool) {
  if boundsChecking then
    __primitive("check", "halt reached - casting " + this.type: string + " to 'bool' requires it " +
                "to have a value of either 0 or 1", this == 0 || this == 1);
  return this: bool;
}

inline proc bool.safeCast(type T) where isIntegralType(T) || T == bool do return this: T;

// The same bits, between a real and an unsigned integer of one width.
inline proc (real(?)).transmute(type t: uint(?)) do return reinterpreted(this, t);
inline proc (uint(?)).transmute(type t: real(?)) do return reinterpreted(this, t);
proc param (real(?)).transmute(type t: uint(?)) param do return reinterpreted(this, t);
proc param (uint(?)).transmute(type t: real(?)) param do return reinterpreted(this, t);

private inline proc reinterpreted(x, type t) where isOfOneWidth(x.type, t) do
  return __primitive("reinterpret", x, t);
private proc reinterpreted(param x, type t) param where isOfOneWidth(x.type, t) do
  return __primitive("reinterpret", x, t);

private proc isOfOneWidth(type from, type to) param {
  if numBits(from) != numBits(to) then
    compilerError("cannot transmute a '", from: string, "' to a '", to: string, "'");
  return true;
}
