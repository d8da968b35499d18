// Parallel loops, locales and checks. Every region may have several blocks.

def ForallOp : ParOp<"forall", [AttrSizedOperandSegments, RecursiveMemoryEffects]> {
  let summary = "a loop whose iterations may run in any order, or at once";
  let description = [{
    The body takes one position for each extent. In a reduction it also takes the accumulators and
    yields their new values, and `combine` merges two sets of them. The results are the totals.

        %sum = par.forall (%n) reduce(%zero : f64) -> f64 {
        ^body(%p: i64, %partial: f64):
          ...
          par.yield %more : f64
        } combine {
        ^combine(%a: f64, %b: f64):
          %both = arith.addf %a, %b : f64
          par.yield %both : f64
        }

    The loop is shared among *tasks*, each of which runs one or more iterations in turn. A task
    starts with `init`, which yields the first values of its *private* variables, and ends with
    `deinit`. The body takes a reference to each after its other arguments, and `deinit` takes the
    same. An empty loop has no tasks, and a scan has neither region.

        par.forall (%n) init {
          par.yield %zero : f64
        } body {
        ^body(%p: i64, %own: !par.ref<f64>):
          ...
        } deinit {
        ^deinit(%own: !par.ref<f64>):
          ...
        }

    `kind` is the Chapel construct, and `assertion` what the program claims about the loop.
    `mark-gpu-eligibility` adds `eligible`, or the `obstacles` to running on a GPU.
  }];
  let arguments = (ins Variadic<I64>:$extents, Variadic<AnyType>:$identities,
                       OptionalAttr<LoopKindAttr>:$kind,
                       OptionalAttr<WordAttr<["on_gpu", "eligible", "call"]>>:$assertion,
                       UnitAttr:$eligible, OptionalAttr<ArrayAttr>:$obstacles);
  let results = (outs Variadic<AnyType>:$totals);
  let regions = (region AnyRegion:$init, MinSizedRegion<1>:$body, AnyRegion:$deinit,
                        AnyRegion:$combine);
  let assemblyFormat = [{
    ` ` `(` $extents `)` (`reduce` `(` $identities^ `:` type($identities) `)` `->` type($totals))?
    attr-dict-with-keyword (`init` $init^ `body`)? $body (`deinit` $deinit^)? (`combine` $combine^)?
  }];
  let hasRegionVerifier = 1;
}

def ElementalOp : ParOp<"elemental", [RecursiveMemoryEffects, PerDimension<1, "extents", "expr">]> {
  let summary = "an array value whose elements are computed when they are asked for";
  let description = [{
        %squares = par.elemental (%n) : !par.expr<1 x i64> {
        ^body(%p: i64):
          %square = arith.muli %p, %p : i64
          par.yield %square : i64
        }
  }];
  let arguments = (ins Variadic<I64>:$extents);
  let results = (outs Expr:$expr);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "` ` `(` $extents `)` attr-dict `:` qualified(type($expr)) $body";
  let hasRegionVerifier = 1;
}

def ApplyOp : ParOp<"apply", [PerDimension<1, "positions", "expr">,
                              IsElementOf<"value", "expr", "ExprType">]> {
  let summary = "computes one element of an elemental value";
  let description = [{ %square = par.apply %squares[%p] : !par.expr<1 x i64> }];
  let arguments = (ins Expr:$expr, Variadic<I64>:$positions);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$expr `[` $positions `]` attr-dict `:` qualified(type($expr))";
}

def OnOp : ParOp<"on"> {
  let summary = "runs its body on another locale";
  let description = [{ par.on %node, %gpu { ... par.yield } }];
  let arguments = (ins I64:$node, I64:$sublocale);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = "$node `,` $sublocale attr-dict-with-keyword $body";
  let hasRegionVerifier = 1;
}

def SpreadOp : ParOp<"spread"> {
  let summary = "runs its body for each box of some indices, on the locale that owns that";
  let description = [{
    It takes the number of a distribution, the first index, step and count of each dimension, and the
    identities of any reductions. The body takes the first position, stride and count of each dimension of
    a box, and yields its totals, which `combine` merges. Different locales run at once.

        par.spread %map (%first, %step, %count : i64, i64, i64) {
        ^body(%start: i64, %stride: i64, %own: i64):
          par.forall (%own) { ... }
          par.yield
        } combine {
        }
  }];
  let arguments = (ins I64:$map, Variadic<AnyType>:$values);
  let results = (outs Variadic<AnyType>:$totals);
  let regions = (region MinSizedRegion<1>:$body, AnyRegion:$combine);
  let assemblyFormat = [{
    $map ` ` `(` $values `:` type($values) `)` (`->` type($totals)^)? attr-dict-with-keyword $body `combine` $combine
  }];
  let hasRegionVerifier = 1;
}

def YieldOp : ParOp<"yield", [Pure, Terminator,
    ParentOneOf<["ForallOp", "ElementalOp", "OnOp", "SpreadOp", "IterationOp", "MeetOp"]>]> {
  let summary = "leaves a region of this dialect";
  let description = [{ par.yield %value : f64 }];
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def CheckOp : ParOp<"check", [Changes<Failure>,
    Requires<"it has a value for each {}, and at most 32", "CheckOp",
    "op.getMessage().count(\"{}\") == op.getValues().size() && op.getValues().size() <= 32">]> {
  let summary = "stops the program with a message unless a condition holds";
  let description = [{ par.check %same, "sizes {} and {} differ" (%n, %m) }];
  let arguments = (ins I1:$ok, Variadic<I64>:$values, StrAttr:$message);
  let assemblyFormat = "$ok `,` $message (` ` `(` $values^ `)`)? attr-dict";
}

def AssertOnGpuOp : ParOp<"assert_on_gpu", [Changes<HostFailure>]> {
  let summary = "nothing in a kernel, and an error on the host";
  let description = [{ par.assert_on_gpu }];
  let assemblyFormat = "attr-dict";
}
