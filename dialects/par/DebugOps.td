// What a debugger is told.

def DebugVariableOp : ParOp<"debug_variable", [Changes<State>]> {
  let summary = "shows a value to a debugger as a Chapel variable";
  let description = [{
    With `by_address`, the operand is where the variable is. The operation counts as an effect, so
    that no pass removes it or the variable. `add-debug-info` replaces it, after every conversion.

        par.debug_variable %x {name = "x", type = {...}, visible = {...}} : f64
  }];
  let arguments = (ins Arg<AnyType, "", [MemRead]>:$value, StrAttr:$name,
                       DictionaryAttr:$type, UnitAttr:$by_address,
                       OptionalAttr<I64Attr>:$formal, OptionalAttr<DictionaryAttr>:$visible,
                       UnitAttr:$holds_headers);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}
