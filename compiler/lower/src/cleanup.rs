//! What must run when control leaves a scope. Each jump gets its own copy of that code.

use std::cell::OnceCell;

use belfry_dialects::{Block, Value};
use belfry_typed::{Expr, Node, TypeId, VariableId};

use crate::body::Body;
use crate::place::Place;
use crate::runtime::Runtime;
use crate::scope::{Bindings, Cleanup, Scope};

impl<'p> Body<'_, 'p> {
    pub fn scoped<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let result = emit(self);
        if self.reachable {
            self.clean_up_to(self.scopes.len() - 1, None);
        }
        self.scopes.pop();
        result
    }

    /// Runs `emit` so that its temporaries are never destroyed, for a global that may refer to them.
    pub fn keeping_temporaries<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let result = emit(self);
        self.scopes.pop();
        result
    }

    /// Runs `emit` in a scope whose clean-ups it returns, for another region to run.
    pub fn leaving_cleanups(&mut self, emit: impl FnOnce(&mut Self)) -> Vec<Cleanup<'p>> {
        self.scopes.push(Scope::default());
        emit(self);
        self.scopes.pop().expect("it was just pushed").cleanups
    }

    pub fn add_cleanup(&mut self, cleanup: Cleanup<'p>) {
        self.scopes.last_mut().expect("a function's body has a scope").cleanups.push(cleanup);
    }

    /// Evaluates `operands` in order. Those for which `is_taken` become the caller's to keep, but are
    /// destroyed if a later one throws.
    pub fn in_turn(
        &mut self,
        operands: &'p [Expr],
        is_taken: impl Fn(usize) -> bool,
        mut other: impl FnMut(&mut Self, usize) -> Place,
    ) -> Vec<Place> {
        let program = self.program;
        let (mut places, mut flags) = (Vec::new(), Vec::new());
        let last_to_throw = OnceCell::new();
        let find_last = || operands.iter().rposition(|it| Node::Expr(it).may_throw(program));
        for (index, operand) in operands.iter().enumerate() {
            if !is_taken(index) {
                places.push(other(self, index));
                continue;
            }
            let (value, ty) = (self.take(operand), operand.ty);
            if program.types.needs_destructor(ty)
                && Some(index) < *last_to_throw.get_or_init(find_last)
            {
                let (place, flag) =
                    (Place::Address(self.spill(value)), self.spill(self.b.bool(true)));
                self.add_cleanup(Cleanup::DestroyIf { place, ty, flag });
                flags.push(flag);
            }
            places.push(Place::Value(value));
        }
        flags.into_iter().for_each(|flag| self.b.store(self.b.bool(false), flag));
        places
    }

    /// Emits what leaving every scope from `depth` inwards takes, except for a variable that `moved`.
    pub fn clean_up_to(&mut self, depth: usize, moved: Option<VariableId>) {
        let mut current = None;
        for (scope, position) in self.pending_cleanups(depth) {
            match self.scopes[scope].cleanups[position].clone() {
                Cleanup::Destroy { variable, .. } if variable.is_some() && variable == moved => {}
                cleanup => self.clean_up(cleanup, &mut current),
            }
        }
        current.iter().for_each(|current| self.restore(current));
    }

    /// The same for `error`, on its way to the handler that starts at `catch`, or to the caller.
    /// Any call may throw, so all share one copy of this code. Returns the error, unless control has
    /// joined a way that is there already.
    pub fn unwind_to(
        &mut self,
        depth: usize,
        catch: Option<Block>,
        mut error: Value,
    ) -> Option<Value> {
        let mut current = None;
        for (scope, position) in self.pending_cleanups(depth) {
            if let Some(&start) = self.scopes[scope].unwinding.get(&(position, catch)) {
                self.jump(start, &[error]);
                break;
            }
            let start = self.b.new_block(&[error.ty()]);
            self.scopes[scope].unwinding.insert((position, catch), start);
            self.jump(start, &[error]);
            self.continue_in(start);
            error = start.argument(0);
            self.clean_up(self.scopes[scope].cleanups[position].clone(), &mut current);
        }
        current.iter().for_each(|current| self.restore(current));
        self.reachable.then_some(error)
    }

    /// The scope and the position of each, in the order that they run.
    fn pending_cleanups(&self, depth: usize) -> Vec<(usize, usize)> {
        let scopes = self.scopes.iter().enumerate().skip(depth);
        let all = scopes
            .flat_map(|(scope, it)| (0..it.cleanups.len()).map(move |position| (scope, position)));
        all.rev().collect()
    }

    /// `current` keeps the bindings to come back to, if this is the first to replace them.
    fn clean_up(&mut self, cleanup: Cleanup<'p>, current: &mut Option<Bindings>) {
        match cleanup {
            Cleanup::Restore(bindings) => {
                current.get_or_insert_with(|| self.bindings());
                self.restore(&bindings);
            }
            Cleanup::EndFiber { handle, pinned } => {
                self.call_runtime(Runtime::IteratorEnd, &[handle]);
                self.unpin(&pinned);
            }
            Cleanup::Buffer(buffer) => self.free_buffer(buffer),
            Cleanup::Defer(block) => self.as_copy(|body| body.halting(|body| body.block(block))),
            Cleanup::DestroyIf { place, ty, flag } => {
                self.either(self.b.load(flag), |body| body.destroy(place, ty), |_| {})
            }
            Cleanup::Destroy { place, ty, variable } => {
                match variable.and_then(|variable| self.live_flags.get(&variable)) {
                    Some(&flag) => {
                        self.either(self.b.load(flag), |body| body.destroy(place, ty), |_| {})
                    }
                    None => self.destroy(place, ty),
                }
            }
        }
    }

    /// Runs `emit` on code that is lowered more than once, so that no copy sees another's variables.
    pub fn as_copy(&mut self, emit: impl FnOnce(&mut Self)) {
        let bindings = self.bindings();
        emit(self);
        self.restore(&bindings);
    }

    pub fn bindings(&self) -> Bindings {
        Bindings { variables: self.variables.clone(), live_flags: self.live_flags.clone() }
    }

    pub fn restore(&mut self, bindings: &Bindings) {
        Bindings { variables: self.variables, live_flags: self.live_flags } = bindings.clone();
    }

    pub fn destroy(&mut self, place: Place, ty: TypeId) {
        self.call_with(self.program.destructors[&ty], vec![place]);
    }
}
