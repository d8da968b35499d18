// Scans.

def PrefixOp : ParOp<"prefix", [Changes<Threads>, AllTypesMatch<["total", "prefix"]>]> {
  let summary = "the total of this iteration and all before it";
  let description = [{
    It is in the body of a `par.forall` of the kind `scan`, and takes the one accumulator that the
    loop yields. Run serially it changes nothing. The body then stores the prefix at its own
    positions, in an array that it uses in no other way, and the loop's own result is undefined.
    Only in a loop that is `gpu_only` may other code follow instead.

        %prefix = par.prefix %total : i64
  }];
  let arguments = (ins AnyType:$total);
  let results = (outs AnyType:$prefix);
  let assemblyFormat = "$total attr-dict `:` type($total)";
}

def StorageOp : ParOp<"storage"> {
  let summary = "a number that two arrays have in common if they may share elements";
  let description = [{ %storage = par.storage %A : !par.array<1 x f64> }];
  let arguments = (ins Arg<Array, "", [MemRead<Headers>]>:$array);
  let results = (outs I64:$value);
  let assemblyFormat = "$array attr-dict `:` qualified(type($array))";
}
