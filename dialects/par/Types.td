// The dialect, its types, and the constraints that its operations share.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def ParDialect : Dialect {
  let name = "par";
  let summary = "Chapel's arrays, locales and data-parallel loops";
  let cppNamespace = "::par";
  let useDefaultTypePrinterParser = 1;
}

class ParType<string name, string keyword> : TypeDef<ParDialect, name> {
  let mnemonic = keyword;
}

class ParOp<string mnemonic, list<Trait> traits = []> : Op<ParDialect, mnemonic, traits>;

// What an effect may be on, besides variables and elements, which are MLIR's default resource. An
// operation that declares no effects may have any. One that declares none on an operand may keep it.
class ParResource<string name> : Resource<"::par::" # name # "Resource">;

// The bounds of arrays, and all else in their headers.
def Headers : ParResource<"Headers">;
// The host's copies of the elements of device arrays.
def Mirrors : ParResource<"Mirrors">;
// What an address means, which is something else in a kernel.
def Addresses : ParResource<"Addresses">;
def Heap : ParResource<"Heap">;
// A write may stop the program: anywhere, or only on the host.
def Failure : ParResource<"Failure">;
def HostFailure : ParResource<"HostFailure">;
// What only the runtime or a debugger sees.
def State : ParResource<"State">;
// What other threads see, and when.
def Threads : ParResource<"Threads">;

class Changes<Resource resource> : MemoryEffects<[MemWrite<resource>]>;

def Ref : ParType<"Ref", "ref"> {
  let summary = "the address of a value";
  let description = [{ `!par.ref<f64>` is the address of an `f64`. }];
  let parameters = (ins "::mlir::Type":$element);
  let assemblyFormat = "`<` $element `>`";
}

def StridedParameter : DefaultValuedParameter<"bool", "false"> {
  let parser = [{ ::mlir::FailureOr<bool>(succeeded($_parser.parseOptionalKeyword("strided"))) }];
  let printer = [{ $_printer << "strided" }];
}

def Array : ParType<"Array", "array"> {
  let summary = "a reference to an array";
  let description = [{
    In a `!par.array<2 x f64>` every step is 1 and the last pitch is 1. A
    `!par.array<2 x f64, strided>` has any steps and pitches. The bounds do not change during a
    parallel loop, but a call on the host may rewrite them.
  }];
  let parameters = (ins "unsigned":$rank, "::mlir::Type":$element, StridedParameter:$strided);
  let assemblyFormat = "`<` $rank `x` $element (`,` $strided^)? `>`";
}

def Expr : ParType<"Expr", "expr"> {
  let summary = "a lazy elemental value";
  let description = [{ A `!par.expr<2 x f64>` computes an `f64` for each pair of positions. }];
  let parameters = (ins "unsigned":$rank, "::mlir::Type":$element);
  let assemblyFormat = "`<` $rank `x` $element `>`";
}

def Pointer : Type<CPred<"::llvm::isa<::mlir::LLVM::LLVMPointerType>($_self)">, "a raw pointer">,
              BuildableType<"::mlir::LLVM::LLVMPointerType::get($_builder.getContext())">;

// One of a few words, as a string.
class WordAttr<list<string> words> : StringBasedAttr<
    And<[StrAttr.predicate, Or<!foreach(word, words,
        CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"" # word # "\"">)>]>,
    "one of " # !interleave(words, ", ")>;

def LoopKindAttr : WordAttr<["forall", "foreach", "expression", "initializer", "scan"]>;

// A rule for the verifier. `condition` is C++ in which `op` is the operation.
class Requires<string rule, string class_, code condition> : PredOpTrait<rule,
    CPred<"[](" # class_ # " op) -> bool { return " # condition # "; }(::llvm::cast<" # class_
          # ">($_op))">>;

// `value` has the element type of `container`, a `class_`.
class IsElementOf<string value, string container, string class_> : TypesMatchWith<
    "the " # value # " has the element type", container, value,
    "::llvm::cast<" # class_ # ">($_self).getElement()">;

// `ref` is the address of an element of `array`.
def RefersToElement : TypesMatchWith<"the reference has the element type", "array", "ref",
    "RefType::get($_ctxt, ::llvm::cast<ArrayType>($_self).getElement())">;

// The variadic `operands` are `count` for each dimension of `array`.
class PerDimension<int count, string operands, string array = "array"> : PredOpTrait<
    "it has " # count # " of '" # operands # "' for each dimension",
    CPred<"$" # operands # ".size() == " # count # " * rankOf($" # array # ".getType())">>;
