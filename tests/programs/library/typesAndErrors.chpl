// The rarer parts of Types and Errors, in a module that must handle whatever may throw.
module typesAndErrors {
  import Types, Errors;
  use CTypes;

  enum plain { a, b }
  enum numbered { one = 1, two }
  class Late: Errors.Error { }

  proc rethrowLate() throws {
    try {
      coforall task in 1..3 do if task == 2 then throw new Late(); else throw new Error("other");
    } catch group: TaskErrors {
      for error in group.filter(Late) do throw error;
    }
  }

  proc show() {
    writeln((isAbstractEnumType(plain), isAbstractEnumType(numbered), isAbstractEnumType(int)));
    writeln((isVoidType(void), isNothingValue(none), isGeneric(1), Types.isClassType(Late)));
    writeln(toNilableIfClassType(owned Late): string, " ", toNilableIfClassType(int): string);
    writeln((1.safeCast(bool), true.safeCast(int(8))));

    const r = 4..9, D = {r};
    param facts = r.isAligned() && r.alignment == 0 && D.stride == 1;
    param last = chpl__orderToEnum(1, numbered);
    writeln((facts, last, chpl__enumToOrder(last)));

    const text = "view";
    writeln(string.createBorrowingBuffer(text), " ", bytes.createBorrowingBuffer(text.c_str(), 2));

    try { rethrowLate(); } catch e { writeln(e: borrowed Late? != nil); }
    writeln(new TaskErrors(new unmanaged Error("only")).first()!.message());
  }

  proc main() do show();
}
