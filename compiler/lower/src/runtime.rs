//! What lowering itself asks of the runtime. All else is called by the library or by the passes.

use belfry_dialects::ops::{Call, Function};
use belfry_dialects::{Builder, Type, Value};

use crate::body::Body;

#[derive(Clone, Copy)]
pub enum Runtime {
    IteratorNew,
    IteratorNext,
    IteratorYield,
    IteratorEnd,
    Reallocate,
    Deallocate,
}

impl Runtime {
    fn symbol_and_result(self) -> (&'static str, Option<Type>) {
        match self {
            Self::IteratorNew => ("belfry_iterator_new", Some(Type::pointer())),
            Self::IteratorNext => ("belfry_iterator_next", Some(Type::pointer())),
            Self::IteratorYield => ("belfry_iterator_yield", Some(Type::i64())),
            Self::IteratorEnd => ("belfry_iterator_end", None),
            Self::Reallocate => ("belfry_reallocate", Some(Type::pointer())),
            Self::Deallocate => ("belfry_deallocate", None),
        }
    }
}

impl Body<'_, '_> {
    pub fn call_runtime(&mut self, entry: Runtime, arguments: &[Value]) -> Call {
        let (symbol, result) = entry.symbol_and_result();
        let callee =
            self.unit.runtime_function(symbol, &Value::types(arguments), result.as_slice());
        self.b.call_symbol(symbol, arguments, &callee.outputs())
    }

    /// A function through which the runtime can start `callee`. It takes the address of a tuple of
    /// type `packed`, which holds the arguments.
    pub fn trampoline(&mut self, stem: &str, callee: Function, packed: Type) -> Function {
        let start = self.unit.anonymous_function(stem, &[Type::pointer()], self.span);
        let b = Builder::at_end(start.add_entry(), self.b.location);
        b.call(callee, &b.unpack(b.load(b.as_reference(b.block().argument(0), packed))));
        b.ret(&[]);
        start
    }
}
