//! Atomic accesses.

use belfry_dialects::ops::{AtomicUpdate, MemoryOrder};
use belfry_dialects::{Purpose, Value};
use belfry_typed::Expr;

use crate::body::Body;

impl<'p> Body<'_, 'p> {
    /// `arguments` are a place and then the values that `update` takes.
    pub fn atomic(&mut self, update: &str, order: &str, arguments: &'p [Expr]) -> Value {
        let update = AtomicUpdate::from_name(update).expect("the library names an update");
        let (place, values) = (self.place(&arguments[0]), self.values(&arguments[1..]));
        let address = self.address(&place, Purpose::write_if(update != AtomicUpdate::Read));
        self.b.atomic(update, memory_order(order), address, &values)
    }
}

pub fn memory_order(name: &str) -> MemoryOrder {
    MemoryOrder::from_name(name).expect("the library names a constant of `memoryOrder`")
}
