//! Functions and serial control flow.

use super::{Builder, segments};
use crate::ir::Recipe;
use crate::ops::{Call, ExecuteRegion, For, Function, If, Return, ScfYield, Unreachable, While};
use crate::{Attribute, Block, Type, Value, intern};

impl Builder {
    /// Declares a function, which is an extern until [`Function::add_entry`]. All but the entry
    /// point are private.
    pub fn function(&self, symbol: &str, inputs: &[Type], outputs: &[Type]) -> Function {
        self.make_from::<Function>(Recipe { regions: 1, ..Recipe::default() })
            .set_symbol(intern(symbol))
            .set_signature(Type::function(inputs, outputs))
            .set_visibility((symbol != Function::ENTRY_POINT).then_some("private"))
    }

    /// Calls `callee`, and returns its result if it has one.
    pub fn call(&self, callee: Function, arguments: &[Value]) -> Option<Value> {
        self.call_symbol(callee.symbol(), arguments, &callee.outputs()).results().pop()
    }

    pub fn call_symbol(&self, callee: &str, arguments: &[Value], results: &[Type]) -> Call {
        self.make::<Call>(arguments, results).set_callee(callee)
    }

    pub fn ret(&self, values: &[Value]) {
        self.make::<Return>(values, &[]);
    }

    /// Ends a block of a function or a `par` region that is never left.
    pub fn unreachable(&self) {
        self.make::<Unreachable>(&[], &[]);
    }

    pub fn branch(&self, to: Block, arguments: &[Value]) {
        let successors = &[to];
        self.emit(Recipe { name: "cf.br", operands: arguments, successors, ..Recipe::default() });
    }

    /// Branches to one of two blocks that take no arguments.
    pub fn branch_if(&self, condition: Value, if_true: Block, if_false: Block) {
        self.emit(Recipe {
            name: "cf.cond_br",
            operands: &[condition],
            attributes: &[segments(&[&[condition], &[], &[]])],
            successors: &[if_true, if_false],
            ..Recipe::default()
        });
    }

    /// Both arms end in [`Builder::scf_yield`].
    pub fn scf_if(&self, condition: Value, results: &[Type]) -> If {
        let operands = &[condition];
        let op: If = self.make_from(Recipe { operands, results, regions: 2, ..Recipe::default() });
        op.then_region().add_block(&[]);
        op.else_region().add_block(&[]);
        op
    }

    /// Counts from `start` while below `end`, as unsigned numbers. The body takes the counter and
    /// the `carried` values, and ends in [`Builder::scf_yield`] of their next values.
    pub fn scf_for(&self, start: Value, end: Value, step: Value, carried: &[Value]) -> For {
        let results = Value::types(carried);
        let op: For = self.make_from(Recipe {
            operands: &[&[start, end, step], carried].concat(),
            results: &results,
            attributes: &[("unsignedCmp", Attribute::unit())],
            regions: 1,
            ..Recipe::default()
        });
        op.body().add_block(&[&[start.ty()], &results[..]].concat());
        op
    }

    /// Both regions take the `carried` values. `before` ends in [`Builder::scf_condition`] and
    /// `after` in [`Builder::scf_yield`].
    pub fn scf_while(&self, carried: &[Value]) -> While {
        let results = &Value::types(carried);
        let op: While =
            self.make_from(Recipe { operands: carried, results, regions: 2, ..Recipe::default() });
        op.before().add_block(results);
        op.after().add_block(results);
        op
    }

    pub fn scf_condition(&self, proceed: Value, carried: &[Value]) {
        let operands = &[&[proceed], carried].concat();
        self.emit(Recipe { name: "scf.condition", operands, ..Recipe::default() });
    }

    /// A place for several blocks where only one is allowed. It is left by [`Builder::scf_yield`].
    pub fn execute_region(&self, results: &[Type]) -> ExecuteRegion {
        let op: ExecuteRegion = self.make_from(Recipe { results, regions: 1, ..Recipe::default() });
        op.body().add_block(&[]);
        op
    }

    pub fn scf_yield(&self, values: &[Value]) {
        self.make::<ScfYield>(values, &[]);
    }

    /// A whole `scf.if` without results, and with nothing in its second arm.
    pub fn if_then(&self, condition: Value, then: impl FnOnce(Builder)) {
        self.either(condition, then, |_| {});
    }

    /// A whole `scf.if` without results.
    pub fn either(
        &self,
        condition: Value,
        then: impl FnOnce(Builder),
        otherwise: impl FnOnce(Builder),
    ) {
        let op = self.scf_if(condition, &[]);
        let [first, second] =
            [op.then_region(), op.else_region()].map(|arm| self.in_block(arm.entry()));
        then(first);
        first.scf_yield(&[]);
        otherwise(second);
        second.scf_yield(&[]);
    }

    /// A whole `scf.if`, whose arms yield what the closures return.
    pub fn if_else(
        &self,
        condition: Value,
        results: &[Type],
        then: impl FnOnce(Builder) -> Vec<Value>,
        otherwise: impl FnOnce(Builder) -> Vec<Value>,
    ) -> Vec<Value> {
        let op = self.scf_if(condition, results);
        let arm = self.in_block(op.then_region().entry());
        arm.scf_yield(&then(arm));
        let arm = self.in_block(op.else_region().entry());
        arm.scf_yield(&otherwise(arm));
        op.results()
    }

    /// The bounds of a loop that has so many trips.
    pub fn times(&self, trips: Value) -> [Value; 3] {
        [self.int(trips.ty(), 0), trips, self.int(trips.ty(), 1)]
    }

    /// A whole `scf.for` over start, end and step. `body` takes the counter.
    pub fn for_each(&self, bounds: [Value; 3], body: impl FnOnce(Builder, Value)) -> For {
        self.fold(bounds, &[], |b, counter, _| {
            body(b, counter);
            Vec::new()
        })
    }

    /// As [`Builder::for_each`], where `body` also takes the carried values and returns their next.
    pub fn fold(
        &self,
        [start, end, step]: [Value; 3],
        carried: &[Value],
        body: impl FnOnce(Builder, Value, &[Value]) -> Vec<Value>,
    ) -> For {
        let op = self.scf_for(start, end, step, carried);
        let inside = self.in_block(op.body().entry());
        let arguments = inside.block().arguments();
        inside.scf_yield(&body(inside, arguments[0], &arguments[1..]));
        op
    }
}
