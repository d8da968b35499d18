// Atomic accesses. They are atomic among the host's threads, and among those of one GPU.

def MemoryOrderAttr : WordAttr<["relaxed", "acquire", "release", "acqRel", "seqCst"]>;

def AtomicOp : ParOp<"atomic", [IsElementOf<"old", "ref", "RefType">, Changes<Threads>,
    Requires<"it has the values that its operation takes, of the element type", "AtomicOp", [{
      op.getValues().size() == (op.getUpdate() == "read" ? 0u :
                                op.getUpdate() == "compare_exchange" ? 2u : 1u) &&
      llvm::count(op.getValues().getTypes(), op.getOld().getType()) == op.getValues().size() }]>]> {
  let summary = "reads a scalar and updates it in one step, and returns its old value";
  let description = [{
    `add`, `min` and `max` take floats too. `inc` wraps to 0 after its value, and `dec` wraps to its
    value after 0. `compare_exchange` takes the expected bits and the new value.

        %old = par.atomic "add" "relaxed" %bin (%one : i32) : !par.ref<i32>
  }];
  let arguments = (ins Arg<Ref, "", [MemRead, MemWrite]>:$ref, Variadic<AnyType>:$values,
                       WordAttr<["read", "exchange", "compare_exchange", "add", "and", "or", "xor",
                                 "min", "max", "umin", "umax", "inc", "dec"]>:$update,
                       MemoryOrderAttr:$order);
  let results = (outs AnyTypeOf<[AnySignlessInteger, AnyFloat]>:$old);
  let assemblyFormat = [{
    $update $order $ref (` ` `(` $values^ `:` type($values) `)`)? attr-dict
    `:` qualified(type($ref))
  }];
}

def FenceOp : ParOp<"fence", [Changes<Threads>]> {
  let summary = "orders this thread's accesses as other threads see them";
  let description = [{ par.fence "seqCst" }];
  let arguments = (ins MemoryOrderAttr:$order);
  let assemblyFormat = "$order attr-dict";
}

def ShareOp : ParOp<"share", [IsElementOf<"start", "total", "ArrayType">, Changes<State>]> {
  let summary = "says that a task's next private variable is its share of a reduction into an array";
  let description = [{
    It stands in the `init` of a `par.forall`, and does nothing. Each element of the share is `start`
    at first, and `deinit` merges it into `total` as the atomic `update` would.

        par.share "add" %Sums, %zero : !par.array<1 x f64>
  }];
  let arguments = (ins Array:$total, AnyType:$start, StrAttr:$update);
  let assemblyFormat = "$update $total `,` $start attr-dict `:` qualified(type($total))";
}
