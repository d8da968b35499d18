// What the passes turn parallel loops into. The front end emits none of these.

def CountLaunchOp : ParOp<"count_launch", [Changes<State>]> {
  let summary = "records one of the source's launches for GpuDiagnostics";
  let description = [{
    It stays whatever happens to the loop, because programs assert these counts.

        par.count_launch (%rows, %columns)
  }];
  let arguments = (ins Variadic<I64>:$extents, UnitAttr:$initializer);
  let assemblyFormat = "(`initializer` $initializer^)? ` ` `(` $extents `)` attr-dict";
}

def LoopOp : ParOp<"loop", [Symbol]> {
  let summary = "an outlined parallel loop, and the versions of it that exist";
  let description = [{
    `body` runs one iteration: it takes the positions, the accumulators and the captures, and
    returns the accumulators. `combine` takes two sets of accumulators and the captures.

        par.loop @chpl_gpu_kernel_a_line_3_ rank 1 body @body {eligible}

    An `eligible` loop has a kernel of its own name, and `captures` gives the name of each capture
    and whether it is written. It `asserts` if it must not fall back to the host, and says whether
    it `calls_host` or is `recursive`. Another may have a `reason`, for the warning. Later passes add its
    `schedule`, the `grid` and `shared_size` of its kernel, and the functions that the runtime calls.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, I64Attr:$rank, FlatSymbolRefAttr:$body,
                       OptionalAttr<FlatSymbolRefAttr>:$combine, OptionalAttr<LoopKindAttr>:$kind,
                       UnitAttr:$eligible, OptionalAttr<ArrayAttr>:$captures,
                       UnitAttr:$asserts, UnitAttr:$calls_host, UnitAttr:$recursive,
                       OptionalAttr<StrAttr>:$reason, OptionalAttr<DictionaryAttr>:$schedule,
                       OptionalAttr<I64Attr>:$shared_size, OptionalAttr<FlatSymbolRefAttr>:$host,
                       OptionalAttr<FlatSymbolRefAttr>:$host_combine,
                       OptionalAttr<FlatSymbolRefAttr>:$emulated,
                       OptionalAttr<DictionaryAttr>:$grid);
  let assemblyFormat = "$sym_name `rank` $rank `body` $body (`combine` $combine^)? attr-dict";
  let extraClassDeclaration = [{
    bool isPrivate() { return true; }
    bool canDiscardOnUseEmpty() { return true; }
  }];
}

// It declares no effects, so that MLIR keeps it even if it is empty.
def IterationOp : ParOp<"iteration"> {
  let summary = "the part of an outlined loop's body that a task repeats";
  let description = [{
    What comes before it was the loop's `init`, and what comes after was its `deinit`. So the body
    is a task of one iteration, and a mapping to threads puts its own loop here to make a longer
    one. Nothing else in the body uses the positions or the accumulators.

        %own = par.variable : !par.ref<f64>
        ...
        %more = par.iteration -> f64 { ... par.yield %sum : f64 }
        ...
        func.return %more : f64
  }];
  let results = (outs Variadic<AnyType>:$accumulators);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "(`->` type($accumulators)^)? attr-dict-with-keyword $body";
  let hasRegionVerifier = 1;
}

def LaunchOp : ParOp<"launch", [AttrSizedOperandSegments,
                                DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "runs an outlined loop where the current locale says";
  let description = [{
        %sum = par.launch @loop(%n) captures(%A : !par.array<1 x f64>) reduce(%zero : f64) -> f64
  }];
  let arguments = (ins Variadic<I64>:$extents, Variadic<AnyType>:$identities,
                       Variadic<AnyType>:$captures, FlatSymbolRefAttr:$loop);
  let results = (outs Variadic<AnyType>:$totals);
  let assemblyFormat = [{
    $loop `(` $extents `)` (`captures` `(` $captures^ `:` type($captures) `)`)?
    (`reduce` `(` $identities^ `:` type($identities) `)` `->` type($totals))? attr-dict
  }];
}

def SharedOp : ParOp<"shared", [Pure]> {
  let summary = "the address of a piece of a block's shared memory";
  let description = [{ %shared = par.shared : !par.ref<tuple<f64, f64>> }];
  let results = (outs Ref:$ref);
  let assemblyFormat = "attr-dict `:` qualified(type($ref))";
}

def ArriveOp : ParOp<"arrive"> {
  let summary = "adds 1 to a counter that blocks share, and returns its old value";
  let description = [{
    A thread sees whatever those that arrived before it had stored.

        %earlier = par.arrive %finished
  }];
  let arguments = (ins Pointer:$counter);
  let results = (outs I32:$earlier);
  let assemblyFormat = "$counter attr-dict";
}

def MeetOp : ParOp<"meet", [AllTypesMatch<["own", "total"]>, AllTypesMatch<["own", "identity"]>]> {
  let summary = "waits for every thread of the grid, and gives each the total of their values";
  let description = [{
    `combine` merges two values. Only if the meeting is `ordered` does a thread then see what the
    others stored before it.

        %sum = par.meet ordered %own, %zero : f64 { ^combine(%a: f64, %b: f64): ... }
  }];
  let arguments = (ins AnyType:$own, AnyType:$identity, UnitAttr:$ordered);
  let results = (outs AnyType:$total);
  let regions = (region MinSizedRegion<1>:$combine);
  let assemblyFormat =
      "(`ordered` $ordered^)? $own `,` $identity attr-dict `:` type($own) $combine";
}

def PauseOp : ParOp<"pause"> {
  let summary = "lets other threads run, while this one waits for what they will store";
  let description = [{ par.pause }];
  let assemblyFormat = "attr-dict";
}

def MultiplyTilesOp : ParOp<"multiply_tiles"> {
  let summary = "a warp adds the product of a 16 by 4 and a 4 by 8 matrix to one of 16 by 8";
  let description = [{
    Lane `4 * g + t` holds column `t` of the left one's rows `g` and `g + 8`, row `t` of the right
    one's column `g`, and columns `2 * t` and `2 * t + 1` of those two rows of the sum. Each element
    is a chain of four fused multiply-adds, in order.

        %d:4 = par.multiply_tiles %a0, %a1, %b, %c0, %c1, %c2, %c3
  }];
  let arguments = (ins F64:$upper, F64:$lower, F64:$right, F64:$c0, F64:$c1, F64:$c2, F64:$c3);
  let results = (outs F64:$d0, F64:$d1, F64:$d2, F64:$d3);
  let assemblyFormat = "operands attr-dict";
}

def MultiplyStripsOp : ParOp<"multiply_strips"> {
  let summary = "a block of 128 threads adds the product of two strips of `f16` to a square of `f32`";
  let description = [{
    Each strip has 64 trips for each of 128 rows or columns. It lies in shared memory, 1,024-aligned, as
    lines of 64 elements, whose pieces of 8 change places by the line's number. A line runs along the
    trips if `along_trips` has the strip's bit. A thread has 128 of the sums, as `wgmma` gives them.

        %more:128 = par.multiply_strips %rows, %columns {along_trips = 1} (%sums) : f32, ...
  }];
  let arguments = (ins Pointer:$rows, Pointer:$columns, Variadic<F32>:$sums, I64Attr:$along_trips);
  let results = (outs Variadic<F32>:$more);
  let assemblyFormat = "$rows `,` $columns attr-dict `(` $sums `)` `:` type($more)";
}

def StartCopyOp : ParOp<"start_copy"> {
  let summary = "starts to copy 16 aligned bytes into shared memory";
  let description = [{ par.start_copy %to, %from }];
  let arguments = (ins Pointer:$to, Pointer:$from);
  let assemblyFormat = "$to `,` $from attr-dict";
}

def AwaitCopiesOp : ParOp<"await_copies"> {
  let summary = "ends a group of this thread's copies, and waits until at most so many are `pending`";
  let description = [{ par.await_copies 1 }];
  let arguments = (ins I64Attr:$pending);
  let assemblyFormat = "$pending attr-dict";
}
