//! An iterator that cannot be inlined, because it calls itself or another one drives the loop. It
//! becomes a function that runs on a stack of its own, and hands over each element by address.

use std::rc::Rc;

use belfry_dialects::ops::IntPredicate;
use belfry_dialects::{Type, Value};
use belfry_typed::{Expr, FunctionId};

use crate::body::{Body, Sink};
use crate::iterator::{iterator_call, yields_under_on};
use crate::place::Place;
use crate::runtime::Runtime;
use crate::scope::Cleanup;

pub struct Fiber {
    handle: Value,
    /// What each element is handed over in.
    parcel: Type,
    error: Option<Value>,
}

impl<'p> Body<'_, 'p> {
    /// The fiber lasts until the current scope ends.
    pub fn start_fiber(&mut self, call: &'p Expr) -> Fiber {
        let (id, arguments) = iterator_call(call);
        let places = self.arguments(id, arguments);
        let (values, pinned) = self.passed_values(id, places);
        let (function, packed) = (self.unit.function(id), self.b.tuple(&values));
        let (start, slot) =
            (self.trampoline("start_iterator", function, packed.ty()), self.spill(packed));
        let arguments = [self.source_line(), self.b.function_address(start), self.b.address(slot)];
        let handle = self.call_runtime(Runtime::IteratorNew, &arguments).result();
        self.add_cleanup(Cleanup::EndFiber { handle, pinned });
        let error = values.last().copied().filter(|_| self.program.functions[id].throws);
        Fiber { handle, parcel: self.parcel(id), error }
    }

    fn parcel(&mut self, id: FunctionId) -> Type {
        let iterator = &self.program.functions[id];
        Type::tuple(&[self.unit.ty(iterator.result)])
    }

    /// The next element. `go_on_if` is told whether there is one, and must leave otherwise.
    pub fn resume(&mut self, fiber: &Fiber, go_on_if: impl FnOnce(&mut Self, Value)) -> Place {
        let parcel = self.call_runtime(Runtime::IteratorNext, &[fiber.handle]).result();
        if let Some(error) = fiber.error {
            self.pass_on(self.b.load(error));
        }
        go_on_if(self, self.b.is_set(parcel));
        let b = self.b;
        Place::passed(b.extract(b.load(b.as_reference(parcel, fiber.parcel)), 0))
    }

    pub fn drive_fiber(&mut self, call: &'p Expr, sink: Sink<'p>) {
        self.branching(|body| {
            let end = body.landing();
            body.scoped(|body| {
                let (fiber, again) = (body.start_fiber(call), body.b.new_block(&[]));
                body.fall_into(again);
                let element = body.resume(&fiber, |body, found| body.go_on_if(found, end));
                body.scoped(|body| (sink.receive)(body, element));
                body.jump(again, &[]);
            });
            body.continue_in(end.block);
        });
    }

    /// The body of the iterator `id`, for a fiber to run.
    pub fn fiber_body(&mut self, id: FunctionId) {
        // When its loop ends early it cleans up and returns, or else is simply never resumed.
        let leaves = !yields_under_on(self.code_of(id));
        let end = self.landing();
        let receive = move |body: &mut Body<'_, 'p>, element: Place| {
            let element = match body.program.returns_reference(id) {
                true => body.passable(&element, body.program.result_of(id)),
                false => body.load(&element),
            };
            let parcel = body.spill(body.b.tuple(&[element]));
            let arguments = [body.b.address(parcel), body.b.i64(leaves.into()), body.b.site()];
            let is_wanted = body.call_runtime(Runtime::IteratorYield, &arguments).result();
            if leaves {
                let b = body.b;
                body.go_on_if(b.compare(IntPredicate::NotEqual, is_wanted, b.i64(0)), end);
            }
        };
        self.iterate_here(id, Sink { receive: Rc::new(receive), leaves, parallel: None });
        self.fall_into(end.block);
    }
}
