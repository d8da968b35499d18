//! Reductions, scans and atomic updates.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, Role, Variable};
use super::shapes::small_span;
use super::spans::{Span, widened};
use crate::number::Operator::{self, *};
use crate::number::{INT, Scalar};
use crate::program::*;

impl Generator {
    pub(super) fn reduce(&mut self) {
        let ty = self.total_type();
        if let Some(total) = self.total(ty) {
            self.show(total);
        }
    }

    /// Declares the result of a reduction.
    pub(super) fn total(&mut self, ty: Scalar) -> Option<Expr> {
        let name = self.name('r');
        let reduction = |it: &mut Self| {
            let shape = it.loop_shape();
            let (source, _) = it.elemental(&shape, Element::Plain(ty))?;
            it.scope.constants.push((name, ty));
            Some(Statement::Reduce(name, it.reduction(ty), source))
        };
        self.offer(reduction).then(|| Expr::variable(name, ty))
    }

    /// Prints it, or where that would be a race or would stop a pass, adds it to a variable.
    pub(super) fn show(&mut self, number: Expr) {
        let is_quiet = self.scope.is_in_task || self.scope.is_repeated && self.chance(85);
        match self.mutable_variable().filter(|_| is_quiet) {
            Some(variable) => {
                let place = self.part(variable);
                let term = self.tame(number).to(place.ty());
                self.append(Statement::Assign(place, Some(Add), term))
            }
            None => self.append(Statement::Print(number)),
        };
    }

    pub(super) fn loop_with_reduce_intent(&mut self) {
        let ty = self.total_type();
        let (operator, start) = (self.reduction(ty), self.literal(ty));
        let total = self.declare_number('r', start);
        self.parallel_loop(Some((operator, total.name)), |it| {
            Some(Statement::Accumulate(total.clone(), operator, it.stored(ty)))
        });
        self.show(Expr::Read(total.clone()));
        self.scope.variables.push(Variable::new(total, Access::Constant));
    }

    pub(super) fn scan(&mut self) -> Option<Statement> {
        let shape = self.loop_shape();
        let line = vec![self.pick(&shape)];
        let (target, array) = self.view(Role::Write, &line, Array::is_plain)?;
        let (source, _) = self.scoped(|it| {
            // A scan can go straight into its target only if it does not read that.
            if it.scope.contested.is_none() && it.chance(35) {
                (it.scope.contested, it.scope.owed) = (Some(array.root), Some(Role::Read));
            }
            it.elemental(&line, array.element)
        })?;
        self.scope.owed = None;
        let scan = Some(self.reduction(source.value.ty()));
        self.scope.note_written(&array);
        // Enough tiles for both levels of the look-back.
        if self.shape.len() == 1 && self.wanted_sizes.is_empty() && self.can_afford(8) {
            self.want([130_000..=140_000, 2..=2, 2..=2]);
        }
        let update = self.update(array.element).filter(|_| self.chance(30));
        Some(Statement::AssignAll(target, update, Elemental { scan, ..source }))
    }

    /// Flags, their running count, and a loop that scatters by that.
    pub(super) fn compaction(&mut self) -> Option<()> {
        let line = vec![self.shape[0].clone()];
        let flag = |it: &mut Self| Some(it.number_below(Expr::int(2)));
        let flags = self.computed(&line[0], None, flag)?;
        let places = self.computed(&line[0], Some(Add), |it| Some(it.read_of(&flags, INT)))?;
        let (span, element) = (Span::new(1, line[0].count.clone()), self.element());
        let packed = self.declare('A', vec![span], element)?;
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&line);
                let is_kept = Expr::int(0).less_than(it.read_of(&flags, INT));
                let place = packed.at(vec![it.read_of(&places, INT)]);
                let store = Statement::Nest(Header::If(is_kept), vec![it.store_to(place)]);
                Some(it.styled_loop(vec![indices], None, vec![store]))
            })
        });
        self.scope.note_written(&packed);
        self.scope.arrays.push(packed);
        Some(())
    }

    /// Declares an array of integers, or of their running totals. It is not in scope.
    pub(super) fn computed(
        &mut self,
        span: &Span,
        scan: Option<Operator>,
        value: impl Fn(&mut Self) -> Option<Expr>,
    ) -> Option<Array> {
        let (name, shape, element) = (self.name('T'), vec![span.clone()], Element::Plain(INT));
        let is_kept = self.offer(|it| {
            let values =
                it.scoped(|it| Some(Elemental::looped(vec![it.indices_over(&shape)], value(it)?)))?;
            let (domain, value) =
                (Some(Domain::Literal(vec![span.range()])), Some(Elemental { scan, ..values }));
            Some(Statement::Array(Declaration { name, domain, element, value, home: Home::Here }))
        });
        is_kept.then(|| Array::new(name, shape, element, Home::Here))
    }

    /// Runs `add` with an atomic variable in scope, and then shows its total.
    pub(super) fn with_counter(&mut self, add: impl FnOnce(&mut Self)) {
        let (name, ty) = (self.name('v'), self.pick(&[INT, Scalar::Uint(32), Scalar::Real(64)]));
        let (element, value) = (Element::Atomic(ty), self.literal(ty));
        self.append(Statement::Variable { name, element, value, storage: Storage::Local });
        let outer = self.scope.counter.replace(Place::whole(name, element));
        add(self);
        self.scope.counter = outer;
        self.show(Expr::Read(Place::whole(name, element)));
    }

    pub(super) fn count(&mut self) -> Option<Statement> {
        let counter = self.scope.counter.clone()?;
        let value = self.stored(counter.ty());
        Some(Statement::Atomic(counter, Add, value))
    }

    /// Atomic updates of a few bins, or a reduce intent on them.
    pub(super) fn histogram(&mut self) -> Option<()> {
        use Scalar::*;
        let ty = self.pick(&[INT, INT, Int(32), Uint(32), Uint(64), Real(32), Real(64)]);
        let is_intent = self.chance(25);
        let is_atomic = !is_intent && (self.dialect.is_distributed || self.chance(70));
        let element = if is_atomic { Element::Atomic(ty) } else { Element::Plain(ty) };
        let counts = self.pick(&[&[1][..], &[7], &[60], &[3, 5]]);
        let shape = counts.iter().copied().map(small_span).collect();
        let bins = self.declare_at(Home::Here, 'A', shape, element)?;
        if self.rng.bool() {
            self.fill(&bins);
        }
        let operator = self.reduction(ty);
        self.parallel_loop(is_intent.then_some((operator, bins.name)), |it| {
            let update = |it: &mut Self, operator| {
                let value = if it.chance(35) { it.literal(ty) } else { it.stored(ty) };
                let update = if is_intent { Statement::Accumulate } else { Statement::Atomic };
                update(it.element_of(&bins, Aim::Any), operator, value)
            };
            let mut updates = vec![update(it, operator)];
            match it.rng.u8(..8) {
                0 => updates.push(update(it, operator)),
                1 | 2 if !is_intent => updates = it.updates_that_defy_bins(&bins)?,
                _ => {}
            }
            Some(Statement::Nest(Header::Block, updates))
        });
        self.scope.note_written(&bins);
        self.scope.arrays.push(bins);
        Some(())
    }

    /// Sums into all but the first row of bins, beside another operator or a read at that row.
    fn updates_that_defy_bins(&mut self, bins: &Array) -> Option<Vec<Statement>> {
        let (ty, rows) = (bins.element.part(0), &bins.shape[0]);
        let rest = Span::new(rows.first.clone() + 1, rows.count.clone() - 1);
        let [mut first, mut other] = [(); 2].map(|()| self.element_of(bins, Aim::Any));
        (first.indices[0], other.indices[0]) = (rows.first.expr(), self.any_index(&rest));
        Some(match self.rng.bool() {
            true => vec![Statement::Atomic(other, Add, Expr::Read(first))],
            false => vec![
                Statement::Atomic(other, Add, self.stored(ty)),
                Statement::Atomic(first, Max, self.stored(ty)),
            ],
        })
    }

    /// Atomic sums at indices from memory, which come in runs but need not be sorted.
    pub(super) fn segmented_sum(&mut self) -> Option<()> {
        let (line, ty) = (vec![self.shape[0].clone()], self.pick(&[INT, Scalar::Real(64)]));
        let (length, modulus) =
            (Expr::int(self.pick(&[1, 3, 10, 50])), self.pick(&[2, 5, 1 << 20]));
        let keys = self.computed(&line[0], None, |it| {
            let (index, span) = it.scope.indices.last()?;
            let run = span.position_of(*index).with(Divide, length.clone());
            Some(run.with(Remainder, Expr::int(modulus)))
        })?;
        let shape = widened(&[Span::new(0, line[0].count.clone())], 1);
        let sums = self.declare_at(Home::Here, 'A', shape, Element::Atomic(ty))?;
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&line);
                let place = sums.at(vec![it.read_of(&keys, INT)]);
                let add = it.maybe_conditional(|it| {
                    Some(Statement::Atomic(place.clone(), Add, it.stored(ty)))
                })?;
                Some(it.styled_loop(vec![indices], None, vec![add]))
            })
        });
        self.scope.note_written(&sums);
        self.scope.arrays.push(sums);
        Some(())
    }
}
