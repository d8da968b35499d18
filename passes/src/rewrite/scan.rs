//! The parts of an outlined scan, which each back end puts together in its own way.

use belfry_dialects::ops::{Function, LoopKind, Prefix, Store};
use belfry_dialects::{Builder, Operation, Purpose, Value};

use super::copier::Copier;
use super::splice::{splice, splice_function};
use crate::analysis::accesses::Access;
use crate::analysis::arguments::OutlinedLoop;
use crate::analysis::slices::needs;

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub source: &'a OutlinedLoop,
    prefix: Prefix,
}

impl<'a> Scan<'a> {
    pub fn of(source: &'a OutlinedLoop) -> Option<Self> {
        (source.op.kind() == Some(LoopKind::Scan))
            .then(|| Self { source, prefix: own_prefix(source.body) })
    }

    /// The capture that gets the prefixes, unless other loops have been fused with this one.
    pub fn destination(self) -> Value {
        let store = self.prefix.result().users().into_iter().find(|it| it.is::<Store>());
        store.and_then(Access::of).expect("a scan stores its prefixes").array()
    }

    /// Runs one iteration up to its prefix, and returns `total` with that iteration's element.
    pub fn accumulate(
        self,
        b: &Builder,
        positions: &[Value],
        total: Value,
        captures: &[Value],
    ) -> Value {
        let copy = b.clone_op(self.source.body);
        let prefix = own_prefix(copy);
        rest_after(prefix).into_iter().rev().for_each(Operation::erase);
        prefix.erase();
        let total =
            splice(b, copy.body(), &[positions, &[total], captures].concat(), &[total.ty()]);
        copy.erase();
        total[0]
    }

    /// What an iteration does once it has its prefix.
    pub fn rest(self) -> Vec<Operation> {
        rest_after(self.prefix)
    }

    /// Computes again what [`Scan::rest`] needs from the start of an iteration.
    pub fn resume(
        self,
        b: &Builder,
        positions: &[Value],
        prefix: Value,
        captures: &[Value],
    ) -> Copier {
        let parameters = [positions, &[prefix], captures].concat();
        let mut copier = Copier::binding(&self.source.parameters(), &parameters);
        copier.bind(&[self.prefix.result()], &[prefix]);
        needs(&self.rest()).into_iter().for_each(|value| _ = copier.compute(b, value));
        copier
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
        let array = Copier::binding(&self.source.captures(), captures).get(self.destination());
        let place = b.element_at(array, &parameters[..rank], Purpose::Write);
        b.store(self.combine(&b, [earlier, b.load(place)], captures), place);
        b.ret(&[earlier]);
        function
    }
}

/// Makes each `par.prefix` in `code` the plain total that it is when iterations run in order.
pub fn scan_serially(code: Operation) {
    code.find_all::<Prefix>().into_iter().for_each(|prefix| prefix.replace_with(&[prefix.total()]));
}

/// Any other belongs to a scan inside this one's element, and comes earlier.
fn own_prefix(body: Function) -> Prefix {
    body.find_all().pop().expect("a scan has a prefix")
}

fn rest_after(prefix: Prefix) -> Vec<Operation> {
    prefix.block().contents().into_iter().skip_while(|&it| it != *prefix).skip(1).collect()
}
