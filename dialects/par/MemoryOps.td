// Variables, tuples, raw pointers and globals.

def VariableOp : ParOp<"variable"> {
  let summary = "an uninitialised slot";
  let description = [{
    Stands where the variable is declared. Each execution forgets the slot's contents.

        %x = par.variable "x" : !par.ref<f64>
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$name);
  let results = (outs Res<Ref, "", [MemAlloc<AutomaticAllocationScopeResource>]>:$ref);
  let assemblyFormat = "($name^)? attr-dict `:` qualified(type($ref))";
}

def LoadOp : ParOp<"load", [IsElementOf<"value", "ref", "RefType">]> {
  let summary = "reads through a reference";
  let description = [{ %value = par.load %x : !par.ref<f64> }];
  let arguments = (ins Arg<Ref, "", [MemRead]>:$ref);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$ref attr-dict `:` qualified(type($ref))";
}

def StoreOp : ParOp<"store", [IsElementOf<"value", "ref", "RefType">]> {
  let summary = "writes through a reference";
  let description = [{ par.store %value, %x : !par.ref<f64> }];
  let arguments = (ins AnyType:$value, Arg<Ref, "", [MemWrite]>:$ref);
  let assemblyFormat = "$value `,` $ref attr-dict `:` qualified(type($ref))";
}

def FieldOp : ParOp<"field", [Pure, Requires<"the result refers to that part of a tuple", "FieldOp",
    "partOf(pointee(op.getRef()), op.getIndex()) == pointee(op.getPart())">]> {
  let summary = "the address of one part of a tuple";
  let description = [{
    An `owner` holds an array that is its own, as the field of a record or an object does. No
    owner with another index ever holds that array.

        %y = par.field %point[1] : !par.ref<tuple<i64, f64>> -> !par.ref<f64>
  }];
  let arguments = (ins Ref:$ref, I64Attr:$index, UnitAttr:$owner);
  let results = (outs Ref:$part);
  let assemblyFormat =
      "$ref `[` $index `]` attr-dict `:` qualified(type($ref)) `->` qualified(type($part))";
}

def ComponentOp : ParOp<"component", [Pure, Requires<"every part has the result's type",
    "ComponentOp", "isTupleOf(pointee(op.getRef()), pointee(op.getPart()))">]> {
  let summary = "the address of a part chosen at run time";
  let description = [{ %y = par.component %pair[%i] : !par.ref<tuple<f64, f64>> -> !par.ref<f64> }];
  let arguments = (ins Ref:$ref, I64:$index);
  let results = (outs Ref:$part);
  let assemblyFormat =
      "$ref `[` $index `]` attr-dict `:` qualified(type($ref)) `->` qualified(type($part))";
}

def TupleOp : ParOp<"tuple", [Pure, TypesMatchWith<"the parts have the tuple's types", "tuple",
    "parts", "::llvm::cast<::mlir::TupleType>($_self).getTypes()", "::llvm::equal">]> {
  let summary = "a record or tuple made of its parts";
  let description = [{ %point = par.tuple(%i, %y) : tuple<i64, f64> }];
  let arguments = (ins Variadic<AnyType>:$parts);
  let results = (outs AnyTuple:$tuple);
  let assemblyFormat = "`` `(` $parts `)` attr-dict `:` type($tuple)";
}

def ExtractOp : ParOp<"extract", [Pure, Requires<"the result is that part of the tuple",
    "ExtractOp", "partOf(op.getTuple().getType(), op.getIndex()) == op.getPart().getType()">]> {
  let summary = "one part of a tuple";
  let description = [{ %y = par.extract %point[1] : tuple<i64, f64> -> f64 }];
  let arguments = (ins AnyTuple:$tuple, I64Attr:$index);
  let results = (outs AnyType:$part);
  let assemblyFormat = "$tuple `[` $index `]` attr-dict `:` type($tuple) `->` type($part)";
}

def ZeroOp : ParOp<"zero", [Pure]> {
  let summary = "the value whose bits are all zero";
  let description = [{ %origin = par.zero : tuple<f64, f64> }];
  let results = (outs Type<Neg<Ref.predicate>, "anything but a reference">:$value);
  let assemblyFormat = "attr-dict `:` type($value)";
}

def SizeOfOp : ParOp<"size_of", [Pure]> {
  let summary = "the bytes that a type takes in memory, by C's rules";
  let description = [{ %bytes = par.size_of tuple<i1, f64> }];
  let arguments = (ins TypeAttr:$measured);
  let results = (outs I64:$size);
  let assemblyFormat = "$measured attr-dict";
}

def ShapeOfOp : ParOp<"shape_of", [Pure]> {
  let summary = "what the runtime must know of a type to send its values to another node";
  let description = [{ %shape = par.shape_of tuple<i1, !llvm.ptr> }];
  let arguments = (ins TypeAttr:$measured);
  let results = (outs Pointer:$shape);
  let assemblyFormat = "$measured attr-dict";
}

def StringOp : ParOp<"string", [Pure]> {
  let summary = "the address of constant bytes, which a NUL follows";
  let description = [{ %text = par.string "hello" }];
  let arguments = (ins StrAttr:$bytes);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$bytes attr-dict";
}

// The next three are not pure. An address means something else in a kernel, so one made
// inside a parallel loop must not be replaced by its twin outside.

def AddressOp : ParOp<"address", [MemoryEffects<[MemRead<Addresses>]>]> {
  let summary = "a reference as a raw pointer";
  let description = [{
    One that `escapes` is for kernels and C code to keep. For an element of a device array it is
    the address on the device, not in the host's mirror.

        %pointer = par.address %x : !par.ref<f64>
  }];
  let arguments = (ins Ref:$ref, UnitAttr:$escapes);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$ref attr-dict `:` qualified(type($ref))";
}

def DerefOp : ParOp<"deref", [MemoryEffects<[MemRead<Addresses>]>]> {
  let summary = "a raw pointer, plus a number of elements, as a reference";
  let description = [{
    Unless the program has made it `reachable`, the memory is that of a string or a collection.

        %x = par.deref %pointer[%i] : !par.ref<f64>
  }];
  let arguments = (ins Pointer:$pointer, I64:$index, UnitAttr:$reachable);
  let results = (outs Ref:$ref);
  let assemblyFormat = "$pointer `[` $index `]` attr-dict `:` qualified(type($ref))";
}

def ObjectOp : ParOp<"object", [MemoryEffects<[MemRead<Addresses>]>]> {
  let summary = "the object that a class value points to";
  let description = [{
    Its first part is its parent's, or at the root its header. A pointer that a loop is given is
    nil or has such an object, so `gpu-outline` may read the fields before the loop.

        %object = par.object %pointer : !par.ref<tuple<tuple<i32, i32, i64>, f64>>
  }];
  let arguments = (ins Pointer:$pointer);
  let results = (outs Ref:$ref);
  let assemblyFormat = "$pointer attr-dict `:` qualified(type($ref))";
}

def GlobalOp : ParOp<"global", [Symbol]> {
  let summary = "a module-level variable, zero at first";
  let description = [{
    A `constant` is a Chapel `const`: its module's initialiser stores to it once.

        par.global constant @M.n "n" : i64
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, StrAttr:$chapel_name, TypeAttr:$value_type,
                       UnitAttr:$constant);
  let assemblyFormat = "(`constant` $constant^)? $sym_name $chapel_name attr-dict `:` $value_type";
}

def GlobalRefOp : ParOp<"global_ref", [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "the address of a module-level variable";
  let description = [{ %n = par.global_ref @M.n : !par.ref<i64> }];
  let arguments = (ins FlatSymbolRefAttr:$global);
  let results = (outs Ref:$ref);
  let assemblyFormat = "$global attr-dict `:` qualified(type($ref))";
}

def FunctionAddressOp : ParOp<"function_address", [Pure]> {
  let summary = "the address of a function, for the runtime to call on the host";
  let description = [{ %start = par.function_address @task }];
  let arguments = (ins FlatSymbolRefAttr:$function);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$function attr-dict";
}
