//! Branches, `on`, tasks and errors.

use super::Generator;
use super::scope::{Array, Variable};
use crate::program::*;

impl Generator {
    pub(super) fn branch(&mut self) {
        let header = |it: &mut Self| {
            Some(if it.chance(65) { Header::If(it.condition()) } else { Header::Block })
        };
        self.nest(header, |it| it.statements(1..=2));
    }

    pub(super) fn elsewhere(&mut self) {
        self.nest(|it| Some(Header::On(it.site())), |it| it.statements(1..=2));
    }

    pub(super) fn tasks(&mut self) {
        self.prints_in_parallel = true;
        // Each task needs an array that no other uses.
        let results = [(); 2].map(|()| {
            let element = self.element();
            self.filled_array(self.shape.clone(), element).map(|it| it.name)
        });
        let header = |it: &mut Self| {
            Some(Header::Tasks(it.pick(&[Spawn::Cobegin, Spawn::Begin]), it.intent()))
        };
        self.nest(header, |it| {
            it.scope.is_in_task = true;
            for others in results {
                let header = |it: &mut Self| {
                    it.scope.arrays.retain(|it| Some(it.root) != others);
                    Some(if it.chance(30) { Header::On(it.site()) } else { Header::Block })
                };
                it.nest(header, |it| {
                    if it.scope.counter.is_some() {
                        it.parallel_loop(None, Self::count);
                        it.offer(Self::count);
                    }
                    it.statements(1..=2)
                });
            }
        });
    }

    /// Statements of which one may throw, and a handler.
    pub(super) fn attempt(&mut self) {
        let code = self.declare_number('v', Expr::int(0));
        let mut victim = None;
        self.nest(
            |_| Some(Header::Try(code.name)),
            |it| {
                if it.chance(30) {
                    it.nest(
                        |_| Some(Header::Defer),
                        |it| {
                            it.scope.is_in_try = false;
                            it.storing_loop();
                        },
                    );
                }
                it.scope.is_in_try = true;
                if it.rng.bool() {
                    it.any_statement();
                }
                match it.rng.u8(..4) {
                    0 => it.call_with(|it| _ = it.throw()),
                    _ => victim = it.throw(),
                }
                it.statements(0..=1);
            },
        );
        // What a loop stored before it threw is not defined.
        if let Some(array) =
            victim.filter(|it| self.scope.arrays.iter().any(|own| own.name == it.name))
        {
            let has_failed = Expr::Read(code.clone()).less_than(Expr::int(0));
            self.nest(|_| Some(Header::If(has_failed.clone())), |it| it.fill(&array));
        }
        self.scope.variables.push(Variable::new(code, Access::Constant));
    }

    /// From the host or from a loop. Gives the array that such a loop also stores in.
    fn throw(&mut self) -> Option<Array> {
        let throw = |it: &mut Self| {
            let mut throw = Statement::Throw(it.rng.u8(1..10));
            for _ in 0..it.rng.u8(1..=2) {
                throw = Statement::Nest(Header::If(it.condition()), vec![throw]);
            }
            throw
        };
        if self.chance(30) {
            self.offer(|it| Some(throw(it)));
            return None;
        }
        let is_declared = |it: &Array| it.home.is_some() && !it.element.is_atomic();
        let victim = self.array(is_declared).filter(|_| self.chance(60));
        self.offer(|it| {
            let shape = it.loop_shape();
            it.scoped(|it| {
                let (indices, mut body) = (it.indices_over(&shape), vec![throw(it)]);
                if let Some(array) = &victim {
                    let value = it.stored(array.element.part(0));
                    body.push(it.store_in(array, value));
                }
                it.rng.shuffle(&mut body);
                Some(it.styled_loop(vec![indices], None, body))
            })
        });
        victim
    }
}
