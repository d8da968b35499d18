// Rectangular arrays. An *index* is Chapel's; a *position* counts from 0 in iteration order.

def AllocOp : ParOp<"alloc", [PerDimension<5, "bounds">, Changes<Heap>]> {
  let summary = "a new array on the current locale";
  let description = [{
    Takes first, step, count, low and high for each dimension. `capacity` is the number of elements,
    where a pass has found it to be constant: an eligible loop keeps such an array on its stack.

        %A = par.alloc "A" zeroed (%c1, %c1, %n, %c1, %n) : !par.array<1 x f64>
  }];
  let arguments = (ins Variadic<I64>:$bounds, StrAttr:$name, UnitAttr:$zeroed,
                       OptionalAttr<I64Attr>:$capacity);
  let results = (outs Res<Array, "", [MemAlloc]>:$array);
  let assemblyFormat =
      "$name (`zeroed` $zeroed^)? ` ` `(` $bounds `)` attr-dict `:` qualified(type($array))";
}

def ScratchOp : ParOp<"scratch", [PerDimension<5, "bounds">, Changes<Heap>]> {
  let summary = "a new array of an eligible loop, with at most `room` elements";
  let description = [{
    The host knows `room` before the loop, and each thread gets that much for this operation. So
    each execution forgets the array that the one before made.

        %t = par.scratch "t" zeroed %most (%c1, %c1, %n, %c1, %n) : !par.array<1 x f64>
  }];
  let arguments = (ins I64:$room, Variadic<I64>:$bounds, StrAttr:$name, UnitAttr:$zeroed);
  let results = (outs Res<Array, "", [MemAlloc]>:$array);
  let assemblyFormat =
      "$name (`zeroed` $zeroed^)? $room ` ` `(` $bounds `)` attr-dict `:` qualified(type($array))";
}

def ArrayOverOp : ParOp<"array_over", [PerDimension<5, "bounds">, Changes<Heap>]> {
  let summary = "a `par.scratch` that has been given its memory";
  let description = [{
    Each element lies `spacing` elements after the one before, so that other threads' fit between.

        %t = par.array_over %start by 32 (%c1, %c1, %n, %c1, %n) : !par.array<1 x f64>
  }];
  let arguments = (ins Pointer:$start, Variadic<I64>:$bounds, I64Attr:$spacing);
  let results = (outs Array:$array);
  let assemblyFormat =
      "$start `by` $spacing ` ` `(` $bounds `)` attr-dict `:` qualified(type($array))";
}

def ArrayAtOp : ParOp<"array_at", [MemoryEffects<[MemRead<Headers>]>]> {
  let summary = "the array whose header lies at an address";
  let description = [{ %A = par.array_at %address : !par.array<1 x f64> }];
  let arguments = (ins Pointer:$header);
  let results = (outs Array:$array);
  let assemblyFormat = "$header attr-dict `:` qualified(type($array))";
}

def FreeOp : ParOp<"free", [Changes<Heap>]> {
  let summary = "releases an array or a view";
  let description = [{ par.free %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemFree]>:$array);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def ViewOp : ParOp<"view", [PerDimension<6, "bounds", "view">,
    MemoryEffects<[MemRead<Headers>, MemWrite<Heap>]>,
    Requires<"the element types are the same", "ViewOp",
             "op.getArray().getType().getElement() == op.getView().getType().getElement()">]> {
  let summary = "an array that shares another's storage";
  let description = [{
    Starts `offset` elements after the array's first, and takes first, step, count, low, high and
    pitch for each dimension of the result.

        %odd = par.view %A[%c0] (%c1, %c2, %half, %c1, %n, %c2)
            : !par.array<1 x f64> -> !par.array<1 x f64, strided>
  }];
  let arguments = (ins Array:$array, I64:$offset, Variadic<I64>:$bounds);
  let results = (outs Array:$view);
  let assemblyFormat = [{
    $array `[` $offset `]` ` ` `(` $bounds `)` attr-dict
    `:` qualified(type($array)) `->` qualified(type($view))
  }];
}

def DimOp : ParOp<"dim", [Requires<"the array has that dimension", "DimOp",
                                   "op.getDimension() < op.getArray().getType().getRank()">]> {
  let summary = "one fact about a dimension";
  let description = [{ %rows = par.dim "count" %A[0] : !par.array<2 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array, I64Attr:$dimension,
                       WordAttr<["first", "step", "count", "low", "high", "pitch"]>:$field);
  let results = (outs I64:$value);
  let assemblyFormat = "$field $array `[` $dimension `]` attr-dict `:` qualified(type($array))";
}

def SublocaleOp : ParOp<"sublocale"> {
  let summary = "where an array lives: -1 for the host, or a GPU's number";
  let description = [{ %home = par.sublocale %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs I64:$value);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def DomainOp : ParOp<"domain"> {
  let summary = "the number of the domain that resizes an array, or 0 if none does";
  let description = [{ %followed = par.domain %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs I64:$value);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def MapOp : ParOp<"map"> {
  let summary = "the number of an array's distribution, or 0 if it has none";
  let description = [{ %map = par.map %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs I64:$value);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def DataOp : ParOp<"data"> {
  let summary = "an address on the node that an array belongs to, which must not be followed";
  let description = [{ %somewhere = par.data %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def SpareOp : ParOp<"spare"> {
  let summary = "where a sparse array keeps its value for the indices that it lacks, or whose keys it holds";
  let description = [{ %zero = par.spare %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

def ListedOp : ParOp<"listed", [MemoryEffects<[MemRead<Headers>]>]> {
  let summary = "the position of `key` in a sparse or associative array, if that needs no search";
  let description = [{
    It may always be -1. `gpu-outline` knows better where a loop has read the key from its domain.

        %position = par.listed %key : i64 in %A : !par.array<1 x f64>
  }];
  let arguments = (ins AnyType:$key, Array:$array);
  let results = (outs I64:$position);
  let assemblyFormat = "$key `:` type($key) `in` $array attr-dict `:` qualified(type($array))";
}

def HeaderOp : ParOp<"header"> {
  let summary = "an array as a raw pointer, for the runtime";
  let description = [{
    From then on, any call may use the array or give it other bounds and elements.

        %pointer = par.header %A : !par.array<1 x f64>
  }];
  let arguments = (ins Array:$array);
  let results = (outs Pointer:$pointer);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}

class AccessOp<string mnemonic> : ParOp<mnemonic, [PerDimension<1, "indices">, RefersToElement]> {
  let arguments = (ins Arg<Array, "", [MemRead<Headers>, MemRead<Mirrors>]>:$array,
                       Variadic<I64>:$indices, UnitAttr:$write);
  let results = (outs Ref:$ref);
  let assemblyFormat =
      "(`write` $write^)? $array `[` $indices `]` attr-dict `:` qualified(type($array))";
}

def ElementOp : AccessOp<"element"> {
  let summary = "the address of the element with these indices, unchecked";
  let description = [{
    Without `write`, nothing may be stored through the result. Host code that names an element of
    a device array gets its place in the host's mirror.

        %a = par.element write %A[%i, %j] : !par.array<2 x f64>
  }];
}

def ElementAtOp : AccessOp<"element_at"> {
  let summary = "the address of the element at these positions, unchecked";
  let description = [{ %a = par.element_at %A[%p] : !par.array<1 x f64> }];
}

def CheckBoundsOp : ParOp<"check_bounds", [PerDimension<1, "indices">, Changes<Failure>]> {
  let summary = "stops the program unless the array has these indices";
  let description = [{ par.check_bounds %A[%i] : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array, Variadic<I64>:$indices);
  let assemblyFormat = "$array `[` $indices `]` attr-dict `:` qualified(type($array))";
}

class PinningOp<string mnemonic> : ParOp<mnemonic, [RefersToElement]> {
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array,
                       Arg<Ref, "", [MemWrite<Mirrors>]>:$ref);
  let assemblyFormat = "$array `,` $ref attr-dict `:` qualified(type($array))";
}

def PinOp : PinningOp<"pin"> {
  let summary = "keeps an element's address coherent across launches and copies";
  let description = [{ par.pin %A, %a : !par.array<1 x f64> }];
}

def UnpinOp : PinningOp<"unpin"> {
  let summary = "ends a `par.pin`";
  let description = [{ par.unpin %A, %a : !par.array<1 x f64> }];
}

def CopyOp : ParOp<"copy", [MemoryEffects<[MemWrite<Threads>, MemWrite<Mirrors>]>,
    Requires<"the ranks and element types are the same", "CopyOp", [{
    op.getTo().getType().getRank() == op.getFrom().getType().getRank() &&
    op.getTo().getType().getElement() == op.getFrom().getType().getElement() }]>]> {
  let summary = "copies between arrays with the same counts, on any locales";
  let description = [{ par.copy %to, %from : !par.array<1 x f64>, !par.array<1 x f64, strided> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>, MemWrite]>:$to,
                       Arg<Array, "", [MemRead<Headers>, MemRead]>:$from);
  let assemblyFormat =
      "$to `,` $from attr-dict `:` qualified(type($to)) `,` qualified(type($from))";
}
