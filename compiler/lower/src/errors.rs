//! Throwing and catching. A function that throws is passed a place for the error, which its caller
//! tests. Unwinding is then one more way out of a scope.

use belfry_dialects::{Type, Value};
use belfry_typed::{self as typed, Expr, ExprKind, Iterand, Node, Source, VariableId};

use crate::body::Body;
use crate::place::Place;
use crate::scope::{Handler, Landing};

impl<'p> Body<'_, 'p> {
    pub fn try_statement(
        &mut self,
        tried: &'p typed::Block,
        error: VariableId,
        handler: &'p typed::Block,
    ) {
        self.branching(|body| {
            let (start, end) = (body.b.new_block(&[Type::pointer()]), body.b.new_block(&[]));
            body.handlers.push(Handler::Catch(Landing { depth: body.scopes.len(), block: start }));
            body.block(tried);
            body.handlers.pop();
            body.jump(end, &[]);
            body.continue_in(start);
            body.rare_if(true, |body| {
                body.scoped(|body| {
                    body.declare(error, Some(start.argument(0)));
                    body.block(handler);
                })
            });
            body.fall_into(end);
        });
    }

    /// Runs `emit` so that an error in it stops the program.
    pub fn halting<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.handlers.push(Handler::Halt);
        let result = emit(self);
        self.handlers.pop();
        result
    }

    /// Whether an error in `code` may make control leave it.
    pub fn unwinds(&self, code: Node) -> bool {
        !matches!(self.handler(), Handler::Halt) && code.may_throw(self.program)
    }

    /// Whether computing an element of `value` may make control leave the loop over it.
    pub fn unwinds_in_elements(&self, value: &Expr) -> bool {
        let ExprKind::Elemental(elemental) = &value.last_value().kind else { return false };
        self.unwinds(Node::Expr(&elemental.value))
            || elemental.iterands.iter().any(|it| self.unwinds_in(it))
    }

    pub fn unwinds_in(&self, iterand: &Iterand) -> bool {
        matches!(&iterand.source, Source::Elements(value) if self.unwinds_in_elements(value))
    }

    /// Throws what a call has left, unless that is nil.
    pub fn pass_on(&mut self, error: Value) {
        let failed = self.b.is_set(error);
        if matches!(self.handler(), Handler::Halt) {
            return self.either(failed, |body| body.raise(error), |_| {});
        }
        let (unwind, go_on) = (self.b.new_block(&[]), self.b.new_block(&[]));
        self.b.branch_if(failed, unwind, go_on);
        self.continue_in(unwind);
        self.raise(error);
        self.continue_in(go_on);
    }

    pub fn raise(&mut self, error: Value) {
        match self.handler() {
            Handler::Halt => {
                let uncaught = self.program.uncaught.expect("the program throws");
                self.rare_if(true, |body| body.call_with(uncaught, vec![Place::Value(error)]));
            }
            Handler::Catch(Landing { depth, block: start }) => {
                if let Some(error) = self.unwind_to(depth, Some(start), error) {
                    self.jump(start, &[error]);
                }
            }
            Handler::Caller(place) => {
                let Some(error) = self.unwind_to(0, None, error) else { return };
                self.b.store(error, place);
                let result = self.unit.result_type(self.function).map(|ty| self.b.poison(ty));
                self.b.ret(result.as_slice());
                self.reachable = false;
            }
        }
    }

    pub fn handler(&self) -> Handler {
        *self.handlers.last().expect("a function starts with one")
    }
}
