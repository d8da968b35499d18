//! The parts of an outlined scan, which each back end puts together in its own way.

use belfry_dialects::ops::{Function, LoopKind, StorePrefix};
use belfry_dialects::{Builder, Operation, Purpose, Value};

use super::splice::{splice, splice_function};
use crate::analysis::arguments::OutlinedLoop;

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub source: &'a OutlinedLoop,
    pub store: StorePrefix,
    /// The place among the captures of the array that gets the prefixes.
    pub destination: usize,
}

impl<'a> Scan<'a> {
    pub fn of(source: &'a OutlinedLoop) -> Option<Self> {
        (source.op.kind() == Some(LoopKind::Scan)).then(|| {
            let store = own_store(source.body);
            let destination = source.captures().iter().position(|&it| it == store.array());
            Self { source, store, destination: destination.expect("it is made before the loop") }
        })
    }

    /// Runs one iteration without its store, and returns `total` with that iteration's element.
    pub fn accumulate(
        self,
        b: &Builder,
        positions: &[Value],
        total: Value,
        captures: &[Value],
    ) -> Value {
        let copy = b.clone_op(self.source.body);
        own_store(copy).erase();
        let total =
            splice(b, copy.body(), &[positions, &[total], captures].concat(), &[total.ty()]);
        copy.erase();
        total[0]
    }

    pub fn combine(self, b: &Builder, sides: [Value; 2], captures: &[Value]) -> Value {
        splice_function(b, self.source.combine.expect("a scan combines"), &[&sides, captures])[0]
    }

    /// Defines a function like the body, which instead puts its accumulator before a stored prefix.
    pub fn define_correction(self) -> Function {
        let (body, rank) = (self.source.body, self.source.op.rank());
        let top = Builder::before(*body);
        let function =
            top.function(&format!("{}.prefix", body.symbol()), &body.inputs(), &body.outputs());
        let b = top.in_block(function.add_entry());
        let parameters = b.block().arguments();
        let (earlier, captures) = (parameters[rank], &parameters[rank + 1..]);
        let place = b.element_at(captures[self.destination], &parameters[..rank], Purpose::Write);
        b.store(self.combine(&b, [earlier, b.load(place)], captures), place);
        b.ret(&[earlier]);
        function
    }
}

/// Makes each `par.store_prefix` in `code` the plain store that it is when iterations run in order.
pub fn store_plainly(code: Operation) {
    for store in code.find_all::<StorePrefix>() {
        let b = Builder::before(*store);
        b.store(store.value(), b.element_at(store.array(), &store.positions(), Purpose::Write));
        store.erase();
    }
}

/// Any other belongs to a scan inside this one's element, and comes earlier.
fn own_store(body: Function) -> StorePrefix {
    body.find_all().pop().expect("a scan stores its prefixes")
}
