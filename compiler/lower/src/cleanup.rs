//! Scopes, and what must run when control leaves one. Each way out gets its own copy of that code.

use belfry_dialects::Block;
use belfry_typed::{self as typed, LabelId, TypeId, VariableId};

use crate::body::Body;
use crate::place::Place;

#[derive(Default)]
pub struct Scope<'p> {
    cleanups: Vec<Cleanup<'p>>,
    /// If jumps may leave it: their label, and the block where they land.
    pub exit: Option<(LabelId, Block)>,
}

#[derive(Clone)]
pub enum Cleanup<'p> {
    /// Of `variable`, or of a temporary.
    Destroy {
        place: Place,
        ty: TypeId,
        variable: Option<VariableId>,
    },
    Defer(&'p typed::Block),
}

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

    pub fn add_cleanup(&mut self, cleanup: Cleanup<'p>) {
        self.scopes.last_mut().expect("a function's body has a scope").cleanups.push(cleanup);
    }

    /// Emits what leaving every scope from `depth` inwards takes, except for a variable that `moved`.
    pub fn clean_up_to(&mut self, depth: usize, moved: Option<VariableId>) {
        let cleanups: Vec<_> =
            self.scopes[depth..].iter().flat_map(|scope| scope.cleanups.clone()).collect();
        for cleanup in cleanups.into_iter().rev() {
            match cleanup {
                Cleanup::Defer(block) => self.halting(|body| body.block(block)),
                Cleanup::Destroy { variable, .. } if variable.is_some() && variable == moved => {}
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
    }

    fn destroy(&mut self, place: Place, ty: TypeId) {
        self.call_with(self.program.destructors[&ty], vec![place]);
    }
}
