//! Calls whose formals overlap each other, or what the callee names at module level.

use super::Generator;
use super::scope::{Array, Role, Scope, Variable};
use crate::program::*;

impl Generator {
    pub(super) fn call(&mut self) {
        self.call_with(|it| it.statements(1..=2));
    }

    pub(super) fn call_with(&mut self, fill: impl FnOnce(&mut Self)) {
        self.nest(Self::call_header, fill);
    }

    fn call_header(&mut self) -> Option<Header> {
        let (mut arguments, mut arrays, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        let contested = self.scope.contested;
        for at in 0..if contested.is_some() { 4 } else { self.rng.u8(2..=3) } {
            let root = match contested {
                Some(root) if at < 2 => Some(root),
                Some(_) => self.array_to(Role::Read, |_| true).map(|it| it.root),
                None => arrays.last().map(|it: &Array| it.root).filter(|_| self.chance(45)),
            };
            let (argument, formal) = self.array_argument(root, &arguments)?;
            arguments.push(argument);
            arrays.push(formal);
        }
        let mut actual = None;
        for _ in 0..self.pick(&[0, 0, 1, 2, 2]) {
            actual = actual.filter(|_| self.chance(60)).or_else(|| self.referent());
            let (argument, formal) = self.scalar_argument(actual.clone()?, &arguments);
            arguments.push(argument);
            variables.push(formal);
        }
        self.scope.enter_callee(arrays, variables);
        Some(Header::Call(self.name('p'), arguments))
    }

    fn array_argument(
        &mut self,
        root: Option<Name>,
        earlier: &[Argument],
    ) -> Option<(Argument, Array)> {
        let array =
            self.array(|it| !it.element.is_atomic() && root.is_none_or(|root| root == it.root))?;
        let shape = if self.chance(55) { array.shape.clone() } else { self.loop_shape() };
        let (formal, (view, array)) = (self.name('F'), self.slice(array, &shape)?);
        let intent = match self.rng.u8(..14) {
            0 => Intent::In,
            1 => Intent::InOut,
            2..=4 if !earlier.is_empty() => Intent::ConstRef,
            _ => Intent::Ref,
        };
        let intent = permitted(intent, array.access, earlier);
        let root =
            if matches!(intent, Intent::Ref | Intent::ConstRef) { array.root } else { formal };
        self.scope.changed.extend(intent.changes_actual().then_some(array.root));
        let array = Array { access: intent.access(), root, follows: None, ..array.alias(formal) };
        Some((Argument { formal, intent, actual: Actual::Array(view) }, array))
    }

    fn scalar_argument(&mut self, actual: Variable, earlier: &[Argument]) -> (Argument, Variable) {
        use Intent::*;
        let intent = self.pick(&[Ref, Ref, Ref, Ref, ConstRef, ConstRef, In, ConstIn, InOut, Out]);
        let (formal, intent) = (self.name('f'), permitted(intent, actual.access, earlier));
        let place = if self.rng.bool() { self.part(actual.place) } else { actual.place };
        let variable = Variable::new(Place::whole(formal, place.content()), intent.access());
        (Argument { formal, intent, actual: Actual::Scalar(place) }, variable)
    }

    /// It passes the iteration's own element, often twice.
    pub(super) fn call_in_loop(&mut self) -> Option<Statement> {
        let own = Variable::new(self.own_place()?, Access::Mutable);
        let other = if self.chance(65) { own.clone() } else { self.referent()? };
        let (first, one) = self.scalar_argument(own, &[]);
        let other = Variable {
            access: if other.place.indices.is_empty() { Access::Constant } else { other.access },
            ..other
        };
        let (second, another) = self.scalar_argument(other, std::slice::from_ref(&first));
        let body = self.scoped(|it| {
            it.scope.enter_callee(Vec::new(), vec![one, another]);
            // A callee that uses a module's variable would keep the loop from being a kernel.
            it.scope.arrays.clear();
            it.scope.variables.retain(|it| it.storage != Storage::Module);
            let store = |_| it.mutable_variable().map(|place| it.store_to(place));
            (0..3).map(store).collect::<Option<_>>()
        })?;
        Some(Statement::Nest(Header::Call(self.name('p'), vec![first, second]), body))
    }
}

impl Scope {
    /// Constants, domains and objects stay in scope, since the printer passes them on.
    fn enter_callee(&mut self, arrays: Vec<Array>, variables: Vec<Variable>) {
        self.arrays.retain(|it| matches!(it.home, Some(Home::Module(_))));
        self.arrays.extend(arrays);
        self.variables.retain(|it| it.storage == Storage::Module);
        self.variables.extend(variables);
        self.elements.clear();
        self.counter = None;
    }
}

/// A constant cannot be changed, and Chapel leaves open in which order copies are written back.
fn permitted(intent: Intent, actual: Access, earlier: &[Argument]) -> Intent {
    let copies_back = |it| matches!(it, Intent::InOut | Intent::Out);
    match actual {
        Access::Constant if intent.changes_actual() => Intent::ConstRef,
        _ if copies_back(intent) && earlier.iter().any(|it| copies_back(it.intent)) => Intent::Ref,
        _ => intent,
    }
}
