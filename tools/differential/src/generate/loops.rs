//! Parallel loops, and the statements of their bodies.

use super::Generator;
use super::accesses::Aim;
use super::scope::{Array, Role, Variable};
use super::shapes::small_span;
use super::spans::{Linear, Shape, ranges};
use super::themes::Theme;
use crate::number::Operator;
use crate::program::*;

/// A loop's reduce intent.
pub(super) type Reduces = Option<(Operator, Name)>;

impl Generator {
    pub(super) fn storing_loop(&mut self) {
        self.parallel_loop(None, Self::store);
    }

    /// With `last` at the end of its body.
    pub(super) fn parallel_loop(
        &mut self,
        reduces: Reduces,
        last: impl Fn(&mut Self) -> Option<Statement>,
    ) {
        self.offer(|it| {
            let shape = it.loop_shape();
            it.loop_over(&shape, reduces, &last)
        });
    }

    pub(super) fn loop_over(
        &mut self,
        shape: &Shape,
        reduces: Reduces,
        last: impl Fn(&mut Self) -> Option<Statement>,
    ) -> Option<Statement> {
        let (mut iterands, mut body) = self.scoped(|it| {
            let (iterands, _) = it.iterands(shape, Role::Write)?;
            let mut body = Vec::new();
            let is_bare = it.scope.contested.is_some() && it.chance(70);
            for _ in 0..if is_bare { 0 } else { it.pick(&[0, 0, 0, 0, 1, 1, 2]) } {
                body.extend(it.body_statements()?);
            }
            body.push(it.maybe_conditional(last)?);
            Some((iterands, body))
        })?;
        // Sometimes one dimension gets an inner loop of its own, which may be serial.
        if let [Iterand::Indices(names, domain)] = &mut iterands[..]
            && names.len() > 1
            && !self.dialect.is_distributed
            && self.scope.contested.is_none()
            && self.chance(30)
        {
            let (mut outer, at) = (ranges(shape), self.rng.usize(..names.len()));
            let (index, range) = (names.remove(at), outer.remove(at));
            *domain = Domain::Literal(outer);
            body = vec![match self.chance(60) {
                true => Statement::Nest(Header::For(index, range), body),
                false => forall(vec![Iterand::over(index, range)], reduces, body),
            }];
        }
        Some(self.styled_loop(iterands, reduces, body))
    }

    /// In any of the styles that suit it.
    pub(super) fn styled_loop(
        &mut self,
        iterands: Vec<Iterand>,
        reduces: Reduces,
        body: Vec<Statement>,
    ) -> Statement {
        let rank = match &iterands[0] {
            Iterand::Indices(names, _) => Some(names.len()),
            Iterand::Elements(..) => None,
        };
        // An error leaves a serial loop at once, and cannot leave a `foreach`.
        let (is_alone, may_throw) = (iterands.len() == 1, self.scope.is_in_try);
        let is_unusual = self.chance(if self.theme == Theme::Iterators { 85 } else { 20 });
        // An iterator may keep it on the host, where each iteration launches its inner loops.
        let is_flat = !body.iter().any(is_parallel);
        let intent = self.intent();
        let style = match self.rng.u8(..9) {
            _ if !is_unusual => Style::Forall(None),
            0 | 1 if reduces.is_none() && !may_throw => Style::Foreach,
            _ if self.theme != Theme::Iterators && !self.deviates(100) => Style::Forall(intent),
            2 | 3 if is_alone && rank.is_some() => Style::Coforall,
            4 if is_alone => Style::Standalone,
            5 | 6 if is_flat && rank == Some(1) => Style::LeaderFollower,
            7 if is_flat && !may_throw => Style::Serial,
            8 if is_flat && rank == Some(1) && !may_throw => Style::Recursive,
            _ => Style::Forall(intent),
        };
        Statement::Nest(Header::Loop(Loop { iterands, reduces, style }), body)
    }

    /// One for the scalars that tasks only read.
    pub(super) fn intent(&mut self) -> Option<Intent> {
        use Intent::*;
        self.pick(&[None, Some(In), Some(Const), Some(ConstIn), Some(ConstRef)])
    }

    /// Brings their variables into scope, and also returns the indices of the first. The `role` is
    /// that of the first array among them.
    pub(super) fn iterands(&mut self, shape: &Shape, role: Role) -> Option<(Vec<Iterand>, Shape)> {
        let (mut iterands, mut leader) = (Vec::new(), None);
        let zips = self.theme != Theme::Transposes && self.chance(25);
        let zipped = if zips { self.rng.u8(1..=3) } else { 0 };
        let mut elements = Vec::new();
        for role in std::iter::once(role).chain([Role::Read; 2]).take(zipped.into()) {
            let ((view, array), name) = (self.view(role, shape, |_| true)?, self.name('e'));
            let access = if role == Role::Write { Access::Mutable } else { Access::Constant };
            elements.push(Variable::new(Place::whole(name, array.element), access));
            self.scope.changed.extend((role == Role::Write).then_some(array.root));
            self.scope.set_aside(array.name);
            iterands.push(Iterand::Elements(name, view));
            leader.get_or_insert(array.shape);
        }
        self.scope.elements.extend(elements);
        if zipped == 0 || self.rng.bool() {
            iterands.insert(0, self.indices_over(shape));
            leader = Some(shape.clone());
        }
        Some((iterands, leader?))
    }

    /// Brings them into scope.
    pub(super) fn indices_over(&mut self, shape: &Shape) -> Iterand {
        let names: Vec<_> = shape.iter().map(|_| self.name('i')).collect();
        self.scope.indices.extend(names.iter().copied().zip(shape.clone()));
        Iterand::Indices(names, self.loop_domain(shape))
    }

    fn body_statements(&mut self) -> Option<Vec<Statement>> {
        Some(vec![match self.rng.u8(..14) {
            0 if self.scope.contested.is_none() && self.deviates(100) => {
                let (ty, count) = (self.total_type(), self.pick(&[2, 5, 11, 63, 64, 97]));
                let mut span = small_span(count);
                span.count = span.count + self.pick(&[0.into(), Linear::from(SHIFT)]);
                return Some(self.fold(&span.into(), ty, |it| it.stored(ty)).0);
            }
            1 | 2 => self.constant(),
            3 | 4 => self.private_variable(),
            5 | 6 => self.reference_to_own()?,
            7 => self.call_in_loop()?,
            8 | 9 if let Some(statement) = self.in_first_iteration() => statement,
            _ => self.maybe_conditional(Self::store)?,
        }])
    }

    pub(super) fn maybe_conditional(
        &mut self,
        propose: impl Fn(&mut Self) -> Option<Statement>,
    ) -> Option<Statement> {
        if !self.deviates(20) {
            return propose(self);
        }
        Some(Statement::Nest(Header::If(self.condition()), vec![propose(self)?]))
    }

    pub(super) fn constant(&mut self) -> Statement {
        let (name, ty) = (self.name('c'), self.scalar_type());
        let value = self.stored(ty);
        self.scope.constants.push((name, ty));
        Statement::Constant(name, value)
    }

    fn private_variable(&mut self) -> Statement {
        let (name, element) = (self.name('w'), self.element());
        let (value, storage) = (self.value(element), self.pick(&[Storage::Local, Storage::Task]));
        self.scope.variables.push(Variable::new(Place::whole(name, element), Access::Constant));
        Statement::Variable { name, element, value, storage }
    }

    /// The kernel then has a variable of the host's to bring back, or needs the host to print.
    fn in_first_iteration(&mut self) -> Option<Statement> {
        let positions = self.scope.indices.iter().map(|(index, span)| span.position_of(*index));
        let distance = positions.reduce(|sum, it| sum.with(Operator::Add, it))?;
        let statement = match self.mutable_variable().filter(|_| self.chance(70)) {
            Some(place) => self.store_to(place),
            None => {
                self.prints_in_parallel = true;
                Statement::Print(self.leaf())
            }
        };
        Some(Statement::Nest(Header::If(distance.less_than(Expr::int(1))), vec![statement]))
    }

    /// An element that the iteration is likely to have to itself.
    pub(super) fn own_place(&mut self) -> Option<Place> {
        let mutable = self.scope.elements.iter().rfind(|it| it.access == Access::Mutable);
        match mutable.map(|it| it.place.clone()) {
            Some(place) if self.scope.indices.is_empty() || self.chance(80) => Some(place),
            _ => {
                let array = self.array_to(Role::Write, |_| true)?;
                self.scope.changed.push(array.root);
                Some(self.element_of(&array, Aim::Own))
            }
        }
    }

    pub(super) fn store(&mut self) -> Option<Statement> {
        let place = self.own_place()?;
        Some(self.store_to(place))
    }

    pub(super) fn store_to(&mut self, place: Place) -> Statement {
        let array = self.scope.arrays.iter().find(|it| it.name == place.name).cloned();
        if self.chance(70) {
            self.scope.set_aside(place.name);
        }
        let place = if self.chance(40) { self.part(place) } else { place };
        let (operator, value) = (self.update(place.content()), self.value(place.content()));
        array.inspect(|it| self.scope.note_written(it));
        Statement::Assign(place, operator, value)
    }

    /// Stores a number in the iteration's own element of the array.
    pub(super) fn store_in(&mut self, array: &Array, value: Expr) -> Statement {
        let place = self.element_of(array, Aim::Own);
        let place = self.part(place);
        let (operator, value) = (self.update(place.content()), self.tame(value.to(place.ty())));
        self.scope.note_written(array);
        Statement::Assign(place, operator, value)
    }
}

fn is_parallel(statement: &Statement) -> bool {
    use Statement::*;
    matches!(statement, Reduce(..) | AssignAll(..) | Array(_) | Nest(Header::Loop(_), _))
}

pub(super) fn forall(iterands: Vec<Iterand>, reduces: Reduces, body: Vec<Statement>) -> Statement {
    Statement::Nest(Header::Loop(Loop { iterands, reduces, style: Style::Forall(None) }), body)
}
