//! What lowering itself asks of the runtime. All else is called by the library or by the passes.

pub use belfry_abi::Runtime;
use belfry_dialects::ops::{Call, Function};
use belfry_dialects::{Builder, Type, Value};

use crate::body::Body;

impl Body<'_, '_> {
    pub fn call_runtime(&mut self, entry: Runtime, arguments: &[Value]) -> Call {
        let (inputs, outputs) = Type::signature_of(entry);
        let callee = self.unit.runtime_function(entry.symbol(), &inputs, &outputs);
        self.b.call_symbol(entry.symbol(), arguments, &callee.outputs())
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
