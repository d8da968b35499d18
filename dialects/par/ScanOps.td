// Scans.

def StorePrefixOp : ParOp<"store_prefix", [PerDimension<1, "positions">, Changes<Threads>,
                                           IsElementOf<"value", "array", "ArrayType">]> {
  let summary = "stores the total of this iteration and all before it";
  let description = [{
    It ends the body of a `par.forall` of the kind `scan`, and takes that loop's own positions and
    the one accumulator that it yields. Run serially it is a plain store. The loop uses the array in
    no other way, and its own result is undefined.

        par.store_prefix %total, %Sums[%p] : !par.array<1 x i64>
  }];
  let arguments = (ins AnyType:$value, Arg<Array, "", [MemRead<Headers>, MemWrite]>:$array,
                       Variadic<I64>:$positions);
  let assemblyFormat = "$value `,` $array `[` $positions `]` attr-dict `:` qualified(type($array))";
}

def StorageOp : ParOp<"storage"> {
  let summary = "a number that two arrays have in common if they may share elements";
  let description = [{ %storage = par.storage %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs I64:$value);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}
