//! Loops whose iterations each make a few passes along a row: to reduce it, to store it, or to
//! sweep it with a recurrence. Rows may be ragged, and may go through a scratch array.

use super::Generator;
use super::accesses::Aim;
use super::loops::forall;
use super::scope::{Array, Role, Variable};
use super::shapes::small_span;
use super::spans::{Linear, Span};
use crate::number::Operator::*;
use crate::number::{INT, Scalar};
use crate::program::*;

/// The indices of an inner loop.
#[derive(Clone)]
pub(super) struct Line {
    /// All that it can have.
    pub span: Span,
    /// Those that this iteration has.
    pub range: Range,
}

impl From<Span> for Line {
    fn from(span: Span) -> Self {
        Self { range: span.range(), span }
    }
}

impl Generator {
    /// Statements that reduce the terms along the line in one of several ways, and the total.
    pub(super) fn fold(
        &mut self,
        line: &Line,
        ty: Scalar,
        term: impl FnOnce(&mut Self) -> Expr,
    ) -> (Vec<Statement>, Expr) {
        let (name, operator) = (self.name('s'), self.reduction(ty));
        let (index, term) = self.along(line, term);
        let (total, iterands) =
            (Place::variable(name, ty), vec![Iterand::over(index, line.range.clone())]);
        let form = self.rng.u8(..10);
        if form < 5 {
            self.scope.constants.push((name, ty));
            let reduction = Statement::Reduce(name, operator, Elemental::looped(iterands, term));
            return (vec![reduction], Expr::Read(total));
        }
        let start = Statement::variable(name, self.literal(ty));
        let inner = if form < 7 {
            let body = vec![Statement::Accumulate(total.clone(), operator, term)];
            forall(iterands, Some((operator, name)), body)
        } else {
            let step = Statement::Assign(
                total.clone(),
                None,
                Expr::Read(total.clone()).with(operator, term),
            );
            Statement::Nest(Header::For(index, line.range.clone()), vec![step])
        };
        self.scope.variables.push(Variable::new(total.clone(), Access::Constant));
        (vec![start, inner], Expr::Read(total))
    }

    /// Makes the body of a loop along the line, and gives its index.
    pub(super) fn along<T>(&mut self, line: &Line, body: impl FnOnce(&mut Self) -> T) -> (Name, T) {
        let index = self.name('j');
        self.scoped(|it| {
            it.scope.indices.push((index, line.span.clone()));
            (index, body(it))
        })
    }

    /// Also along columns, where a thread's neighbours have the neighbouring elements.
    pub(super) fn rows(&mut self) -> Option<()> {
        let plane = self.axes[..2].to_vec();
        let matrix = self.operand(Role::Read, &plane)?;
        let result = self.operand(Role::Write, &plane)?;
        let is_turned = self.chance(20);
        let [outer, inner] = [is_turned, !is_turned].map(|it| plane[usize::from(it)].clone());
        let totals = self.operand(Role::Write, std::slice::from_ref(&outer))?;
        let is_plain = self.chance(if self.may_be_huge { 30 } else { 10 });
        let has_scratch = !is_plain && self.chance(30);
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&vec![outer.clone()]);
                let body = match is_plain {
                    true => it.normalization(&inner.clone().into(), &matrix, &result),
                    false => it.passes(&inner, [&matrix, &result, &totals], has_scratch)?,
                };
                // Every thread of a team repeats a serial loop, which is slow to emulate.
                it.may_be_huge &=
                    !body.iter().any(|it| matches!(it, Statement::Nest(Header::For(..), _)));
                Some(it.styled_loop(vec![indices], None, body))
            })
        });
        let mut sizes = vec![[16..=70, 16..=70], [2..=20, 70..=600], [130..=300, 24..=40]];
        if is_plain && !is_turned && self.can_afford(60) {
            // Teams hold their rows only if they fill the card.
            sizes.push([1024..=1030, 513..=520]);
        } else if !has_scratch && self.can_afford(if is_plain { 70 } else { 35 }) {
            // Inner loops then become launches of their own.
            sizes.push(self.pick(&[[3..=3, 350_000..=350_100], [129..=131, 8130..=8200]]));
        }
        for [rows, trips] in sizes {
            self.want(if is_turned { [trips, rows, 2..=2] } else { [rows, trips, 2..=2] });
        }
        Some(())
    }

    /// Reduces a row, perhaps twice, and then stores it anew with the help of the totals.
    fn normalization(&mut self, line: &Line, matrix: &Array, result: &Array) -> Vec<Statement> {
        let (ty, mut body) = (self.types[0], Vec::new());
        let mut total = self.literal(ty);
        for _ in 0..self.rng.u8(1..=2) {
            let (name, operator) = (self.name('s'), self.pick(&[Add, Add, Max, Min]));
            let (index, term) =
                self.along(line, |it| it.read_of(matrix, ty).with(it.pick(&[Min, Max]), total));
            let terms = Elemental::looped(vec![Iterand::over(index, line.range.clone())], term);
            body.push(Statement::Reduce(name, operator, terms));
            total = Expr::variable(name, ty);
        }
        let (index, store) = self.along(line, |it| {
            let value = it.read_of(matrix, ty).with(Add, total);
            it.store_in(result, value)
        });
        body.push(forall(vec![Iterand::over(index, line.range.clone())], None, vec![store]));
        body
    }

    fn passes(
        &mut self,
        span: &Span,
        [matrix, result, totals]: [&Array; 3],
        has_scratch: bool,
    ) -> Option<Vec<Statement>> {
        let (mut body, ty) = (Vec::new(), self.total_type());
        let line = self.line(span, &mut body);
        let mut source = matrix.clone();
        if self.chance(15) {
            let (name, (alias, row)) =
                (self.name('S'), self.direct_alias(source, &vec![span.clone()])?);
            body.push(Statement::Alias(name, alias));
            source = row.alias(name);
        }
        if has_scratch {
            source = self.scratch(&line, &source, &mut body);
        }
        let passes = self.pick(&[1, 1, 1, 2, 2, 3]);
        for pass in 1..=passes {
            let target = if has_scratch && pass < passes { &source } else { result };
            match self.rng.u8(..10) {
                0..=2 => {
                    let (fold, total) = self.fold(&line, ty, |it| it.term(&source, ty));
                    body.extend(fold);
                    body.extend(
                        (pass == passes || self.chance(25)).then(|| self.store_in(totals, total)),
                    );
                }
                3 => body.extend(self.whole_row_pass(&line.span, totals)?),
                4 => {
                    let (index, store) = self.along(&line, |it| {
                        let value = it.term(&source, ty);
                        it.store_in(target, value)
                    });
                    body.push(forall(
                        vec![Iterand::over(index, line.range.clone())],
                        None,
                        vec![store],
                    ));
                }
                _ => body.extend(self.sweep(&line, [&source, target, totals])),
            }
        }
        Some(body)
    }

    /// An element of the array, perhaps with more.
    pub(super) fn term(&mut self, array: &Array, ty: Scalar) -> Expr {
        let element = self.read_of(array, ty);
        match self.rng.u8(..4) {
            0 => element,
            1 if let Some(scalar) = self.scalar() => element.with(Add, scalar.to(ty)),
            _ => self.combine(element, |it| Some(it.expr(ty, 0))),
        }
    }

    /// All of the span, or as much as the iteration's index or an element says.
    fn line(&mut self, span: &Span, body: &mut Vec<Statement>) -> Line {
        let mut line = Line::from(span.clone());
        let (index, own) = self.scope.indices.last().cloned().expect("it is in a loop");
        let count = match self.rng.u8(..10) {
            _ if span.stride != 1 => return line,
            0 => own.position_of(index).with(Add, Expr::int(1)).with(Min, span.count.expr()),
            1 => {
                let less = self.number_below(Expr::int(5));
                span.count.expr().with(Subtract, less).with(Max, Expr::int(0))
            }
            2 if self.deviates(100) => return small_span(self.pick(&[3, 10, 40])).into(),
            _ => return line,
        };
        let name = self.name('c');
        body.push(Statement::Constant(name, count));
        line.range.high = (span.first.clone() + name - 1).expr();
        line
    }

    /// Declares an array of the iteration's own, and copies all or most of the row into it.
    fn scratch(&mut self, line: &Line, source: &Array, body: &mut Vec<Statement>) -> Array {
        let (name, element) = (self.name('W'), Element::Plain(self.types[0]));
        let (span, home) = match self.rng.u8(..6) {
            0 => (line.span.clone(), Home::Task),
            1 | 2 => (line.span.widened(1), Home::Here),
            _ => (line.span.clone(), Home::Here),
        };
        let is_exact = home == Home::Here && span == line.span;
        let domain =
            Some(Domain::Literal(vec![if is_exact { line.range.clone() } else { span.range() }]));
        body.push(Statement::Array(Declaration { name, domain, element, value: None, home }));
        let scratch = Array::new(name, vec![span], element, home);
        let (index, store) = self.along(line, |it| {
            let value = it.term(source, element.part(0));
            let store = it.store_in(&scratch, value);
            if it.chance(15) {
                Statement::Nest(Header::If(it.condition()), vec![store])
            } else {
                store
            }
        });
        body.push(Statement::Nest(Header::For(index, line.range.clone()), vec![store]));
        self.scope.arrays.push(scratch.clone());
        scratch
    }

    /// An assignment, a scan or a reduction of slices.
    fn whole_row_pass(&mut self, span: &Span, totals: &Array) -> Option<Vec<Statement>> {
        let shape = vec![span.clone()];
        if self.chance(40) {
            let (name, ty) = (self.name('s'), self.total_type());
            let (terms, _) = self.promotion(&shape, Element::Plain(ty))?;
            let reduction = Statement::Reduce(name, self.reduction(ty), terms);
            return Some(vec![reduction, self.store_in(totals, Expr::variable(name, ty))]);
        }
        let (target, array) = self.view(Role::Write, &shape, Array::is_plain)?;
        let (values, _) = self.promotion(&shape, array.element)?;
        let scan = self.rng.bool().then(|| self.reduction(values.value.ty()));
        self.scope.note_written(&array);
        Some(vec![Statement::AssignAll(target, None, Elemental { scan, ..values })])
    }

    /// A serial loop whose trips may depend on each other, through an element or a variable.
    fn sweep(&mut self, line: &Line, [source, target, totals]: [&Array; 3]) -> Vec<Statement> {
        let (ty, mut line, mut statements) = (self.types[0], line.clone(), Vec::new());
        let (form, distance) = (self.rng.u8(..8), self.pick(&[1, 1, 1, 1, 2, -1]));
        let is_recurrence = form < 4;
        if is_recurrence {
            // It leaves room for the element that each trip looks back or ahead to.
            let margin = Expr::int(i64::abs(distance) * line.span.stride.abs());
            line.range.low = line.range.low.with(Add, margin.clone());
            line.range.high = line.range.high.with(Subtract, margin);
        }
        if self.chance(25) {
            line.range.stride *= -1;
        }
        let running = Place::variable(self.name('s'), ty);
        let (index, body) = self.along(&line, |it| {
            let (term, operator) = (it.term(source, ty), it.pick(&[Add, Add, Subtract, Max]));
            let mut body = match form {
                _ if is_recurrence => {
                    vec![it.recurrence(target, distance * line.range.stride, term)]
                }
                4 => vec![it.store_in(target, term)],
                5 => {
                    let place = it.element_of(totals, Aim::Own);
                    let place = it.part(place);
                    it.scope.note_written(totals);
                    vec![Statement::Assign(place.clone(), Some(Add), term.to(place.ty()))]
                }
                _ => {
                    statements.push(Statement::variable(running.name, it.literal(ty)));
                    let next = Expr::Read(running.clone()).with(operator, term);
                    let store = it.store_in(target, Expr::Read(running.clone()));
                    vec![Statement::Assign(running.clone(), None, next), store]
                }
            };
            match it.rng.u8(..14) {
                0..=2 => body.extend(it.store()),
                3 => body.push(Statement::Nest(Header::If(it.condition()), vec![Statement::Break])),
                _ => {}
            }
            it.rng.shuffle(&mut body);
            body
        });
        statements.push(Statement::Nest(Header::For(index, line.range), body));
        statements
    }

    /// `U[i, j] = f(U[i, j - step])`, where the read may use another name for the array.
    fn recurrence(&mut self, target: &Array, step: i64, term: Expr) -> Statement {
        let place = self.element_of(target, Aim::Own);
        let place = self.part(place);
        let (index, _) = *self.scope.indices.last().expect("it is in a loop");
        let step = if self.chance(15) { Linear::from(SHIFT) * step } else { step.into() };
        let before = (Linear::from(index) - step).expr();
        let mut earlier = place.clone();
        earlier.indices.iter_mut().for_each(|it| substitute(it, index, &before));
        let same = |it: &Array| (it.element, &it.shape) == (target.element, &target.shape);
        if let Some(other) = self.array(same).filter(|_| self.chance(35)) {
            earlier.name = other.name;
        }
        let next =
            Expr::Read(earlier).with(self.pick(&[Add, Add, Subtract, Max]), term.to(place.ty()));
        self.scope.note_written(target);
        Statement::Assign(place, None, self.tame(next))
    }

    /// Rows that lie one after another in one array, as those of a sparse matrix do.
    pub(super) fn packed_rows(&mut self) -> Option<()> {
        let (rows, most) = (Span::new(0, self.axes[0].count.clone()), self.pick(&[4, 64]));
        let starts = Span::new(0, rows.count.clone() + 1);
        let ends = self.computed(&starts, Some(Add), |it| {
            let (index, _) = *it.scope.indices.last()?;
            let spread =
                Expr::variable(index, INT).with(Multiply, Expr::int(it.pick(&[7, 13, 37])));
            Some(spread.with(Remainder, Expr::int(most + 1)))
        })?;
        let (span, ty) = (Span::new(0, rows.count.clone() * most), self.types[0]);
        let values = self.filled_array(vec![span.clone()], Element::Plain(ty))?;
        let totals = self.operand(Role::Write, std::slice::from_ref(&rows))?;
        self.offer(|it| {
            it.scoped(|it| {
                let indices = it.indices_over(&vec![rows.clone()]);
                let row = Linear::from(it.scope.indices.last()?.0);
                let [low, end] =
                    [0, 1].map(|it| Expr::Read(ends.at(vec![(row.clone() + it).expr()])));
                let range = Range { low, high: end.with(Subtract, Expr::int(1)), stride: 1 };
                let line = Line { span: span.clone(), range };
                let (mut body, total) = it.fold(&line, ty, |it| it.term(&values, ty));
                body.push(it.store_in(&totals, total));
                if it.chance(30) {
                    body.extend(it.sweep(&line, [&values, &values, &totals]));
                }
                Some(it.styled_loop(vec![indices], None, body))
            })
        });
        Some(())
    }
}

fn substitute(expr: &mut Expr, name: Name, value: &Expr) {
    match expr {
        Expr::Read(place) if place.name == name => *expr = value.clone(),
        Expr::Cast(_, operand) => substitute(operand, name, value),
        Expr::Binary(_, both) => both.iter_mut().for_each(|it| substitute(it, name, value)),
        _ => {}
    }
}
