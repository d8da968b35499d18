//! Serial loops that launch kernels in each step: time steps, solvers and wavefronts.

use super::Generator;
use super::scope::{Array, Role, Variable};
use super::spans::widened;
use super::themes::Theme;
use crate::number::INT;
use crate::number::Operator::*;
use crate::program::*;

impl Generator {
    pub(super) fn time_loop(&mut self) {
        if self.scope.is_repeated {
            return;
        }
        self.has_time_loop = true;
        let buffers = self.chance(55).then(|| self.buffers()).flatten();
        let (ty, start) = (self.total_type(), self.rng.i128(1..9));
        let residual = self.declare_number('v', Expr::Literal(ty, start * ty.one()));
        self.scope.variables.push(Variable::new(residual.clone(), Access::Mutable));
        if self.chance(45) {
            self.solver(&residual, buffers.as_ref());
        } else {
            self.counted_loop(buffers.as_ref());
        }
    }

    /// Two arrays with margins, between which a stencil goes to and fro.
    fn buffers(&mut self) -> Option<[Array; 2]> {
        let shape = widened(&self.shape, 1);
        let old = self.operand(Role::Write, &shape)?;
        let new = self.filled_array(old.shape.clone(), old.element)?;
        Some([old, new])
    }

    fn solver(&mut self, residual: &Place, buffers: Option<&[Array; 2]>) {
        let (trips, ty) = (self.declare_number('v', Expr::int(0)), residual.ty());
        let condition = match self.rng.bool() {
            true => self.literal(ty).less_than(Expr::Read(residual.clone())),
            false => Expr::Read(residual.clone()).less_than(Expr::Literal(ty, 50 * ty.one())),
        };
        let header =
            Header::While { trips: trips.name, condition, is_tested_first: self.rng.bool() };
        self.scope.variables.push(Variable::new(trips, Access::Constant));
        self.nest(
            |_| Some(header.clone()),
            |it| {
                it.step(buffers);
                if let Some(total) = it.total(ty) {
                    let total = it.tame(total);
                    it.append(Statement::Assign(residual.clone(), None, total));
                }
                if it.chance(60) {
                    it.steady_statement();
                }
            },
        );
    }

    fn counted_loop(&mut self, buffers: Option<&[Array; 2]>) {
        let step = self.name('t');
        let range = Range { low: Expr::int(1), high: Expr::variable(STEPS, INT), stride: 1 };
        self.nest(
            |_| Some(Header::For(step, range.clone())),
            |it| {
                // With the step among their arguments, no two launches are equal.
                if it.chance(35) {
                    it.scope.constants.push((step, INT));
                }
                if it.theme == Theme::Resizing {
                    it.resize_by(step);
                }
                it.step(buffers);
                match it.rng.u8(..8) {
                    0 | 1 => {
                        let now = Expr::variable(step, INT)
                            .with(Remainder, Expr::int(it.pick(&[2, 130])));
                        it.nest(
                            |_| Some(Header::If(now.clone().less_than(Expr::int(1)))),
                            Self::host_access,
                        );
                    }
                    2 => {
                        it.reduce();
                        it.offer(|it| {
                            Some(Statement::Nest(
                                Header::If(it.condition()),
                                vec![Statement::Break],
                            ))
                        });
                    }
                    3 => it.reduce(),
                    _ => {}
                }
            },
        );
    }

    fn step(&mut self, buffers: Option<&[Array; 2]>) {
        self.scope.is_repeated = true;
        match buffers {
            Some([old, new]) => {
                self.offer(|it| it.stencil_loop(old, new));
                if self.chance(35) {
                    self.steady_statement();
                }
                self.offer(|it| it.hand_over(new, old));
            }
            None if self.chance(45) => self.chain(),
            None => (0..self.rng.u8(1..=3)).for_each(|_| self.steady_statement()),
        }
    }

    /// Makes the new values the old ones.
    fn hand_over(&mut self, new: &Array, old: &Array) -> Option<Statement> {
        let [from, to] = [new, old].map(|it| View(it.name, Vec::new()));
        self.scope.note_written(new);
        self.scope.note_written(old);
        match self.rng.u8(..4) {
            0 => self.stencil_loop(new, old),
            1 => {
                let element = Place::whole(self.name('e'), new.element);
                let copy = Elemental::promoted(
                    vec![Iterand::Elements(element.name, from)],
                    Expr::Read(element),
                );
                Some(Statement::AssignAll(to, None, copy))
            }
            _ => Some(Statement::Swap(to, from)),
        }
    }

    /// Mostly one that leaves a time loop fit to be a single kernel.
    fn steady_statement(&mut self) {
        match self.rng.u8(..14) {
            0..=4 => self.storing_loop(),
            5..=7 => _ = self.offer(Self::assign_all),
            8 => self.reduce(),
            9 => self.loop_with_reduce_intent(),
            10 => _ = self.offer(Self::swap),
            11 => _ = self.offer(Self::store),
            _ => self.any_statement(),
        }
    }

    /// The host walks along the first dimension, and each launch reads what the last one stored.
    pub(super) fn wavefront(&mut self) -> Option<()> {
        let plane = self.axes[..2].to_vec();
        let array = self.operand(Role::Write, &widened(&plane, 1))?;
        let (row, usual) =
            (self.name('t'), std::mem::replace(&mut self.shape, plane[1..].to_vec()));
        self.nest(
            |_| Some(Header::For(row, plane[0].range())),
            |it| {
                it.scope.is_repeated = true;
                it.scope.indices.push((row, plane[0].clone()));
                it.offer(|it| {
                    it.loop_over(&it.shape.clone(), None, |it| {
                        let ty = it.types[0];
                        let sum = it.read_of(&array, ty).with(Add, it.term(&array, ty));
                        Some(it.store_in(&array, sum))
                    })
                });
                if it.rng.bool() {
                    it.steady_statement();
                }
            },
        );
        self.shape = usual;
        self.want([3..=9, 300..=1500, 2..=2]);
        Some(())
    }
}
