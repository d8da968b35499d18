//! Which variables a place or a borrowed class value depends on to stay alive.
//!
//! It takes no account of the order of statements: a borrow depends on whatever it is first given.

use std::rc::Rc;

use belfry_typed::*;
use rustc_hash::FxHashMap;

/// What must stay alive.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The storage of the variable, and any object that it owns.
    Variable(VariableId),
    /// Whatever the borrows in a formal's actual depend on.
    LentTo(VariableId),
}

pub struct Origins<'p> {
    program: &'p Program,
    /// The target of each reference, and the first value of each other variable.
    first: FxHashMap<VariableId, Binding<'p>>,
    /// Of each function's result, in terms of its own formals.
    results: FxHashMap<FunctionId, Rc<[Origin]>>,
}

#[derive(Clone, Copy)]
enum Binding<'p> {
    Given(&'p Expr),
    ElementOf(&'p Expr),
    Formal,
}

impl<'p> Origins<'p> {
    pub fn new(program: &'p Program) -> Self {
        Origins { program, first: FxHashMap::default(), results: FxHashMap::default() }
    }

    /// Learns the variables of `function`, which must come before any question about its code.
    pub fn enter(&mut self, function: FunctionId) {
        let function = &self.program.functions[function];
        self.first.extend(function.parameters.iter().map(|&it| (it, Binding::Formal)));
        let Body::Chapel(body) = &function.body else { return };
        for node in Node::Block(body).descendants() {
            let Node::Stmt(stmt) = node else { continue };
            match &stmt.kind {
                StmtKind::Declare { variable, value: Some(value) }
                | StmtKind::Alias { variable, target: value } => {
                    self.first.insert(*variable, Binding::Given(value));
                }
                StmtKind::Loop(a_loop) => {
                    for Iterand { source, index } in &a_loop.iterands {
                        if let Source::Elements(elements) = source {
                            self.first.insert(*index, Binding::ElementOf(elements));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// What the storage that `place` names depends on.
    pub fn of_place(&mut self, place: &'p Expr) -> Vec<Origin> {
        match &place.kind {
            ExprKind::Variable(id) if self.program.is_reference(*id) => match self.first.get(id) {
                Some(Binding::Given(whole) | Binding::ElementOf(whole)) => self.of_place(whole),
                Some(Binding::Formal) => vec![Origin::Variable(*id)],
                None => Vec::new(),
            },
            ExprKind::Variable(id) => vec![Origin::Variable(*id)],
            ExprKind::Field(whole, _)
            | ExprKind::Component { tuple: whole, .. }
            | ExprKind::Element { array: whole, .. }
            | ExprKind::Sequence { value: whole, .. }
            | ExprKind::OrHalt(whole) => self.of_place(whole),
            ExprKind::If { then, otherwise, .. } if !place.is_temporary(self.program) => {
                [self.of_place(then), self.of_place(otherwise)].concat()
            }
            ExprKind::Primitive { primitive: Primitive::Object, arguments } => {
                self.of_object(&arguments[0])
            }
            ExprKind::Call { arguments, .. } if self.program.types.is_view(place.ty) => {
                arguments.first().map_or(Vec::new(), |array| self.of_place(array))
            }
            ExprKind::Call { function, arguments, .. }
                if self.program.returns_reference(*function) =>
            {
                self.of_result(*function, arguments)
            }
            _ => Vec::new(),
        }
    }

    /// What the object that the class value `pointer` points to depends on.
    fn of_object(&mut self, pointer: &'p Expr) -> Vec<Origin> {
        match self.program.types.class(pointer.ty).map(|class| class.management) {
            Some(Management::Owned) => self.of_place(pointer),
            Some(Management::Borrowed) => self.of_borrows(pointer),
            // Another owner may keep a shared one.
            _ => Vec::new(),
        }
    }

    /// What the borrows in `value` depend on.
    pub fn of_borrows(&mut self, value: &'p Expr) -> Vec<Origin> {
        if !self.program.types.holds_class(value.ty, Management::Borrowed) {
            return Vec::new();
        }
        match &value.kind {
            ExprKind::Variable(id) | ExprKind::Move(id) => match self.first.get(id) {
                Some(Binding::Formal) => vec![Origin::LentTo(*id)],
                // One that changes may have been given something else by now.
                Some(Binding::Given(first)) if !self.program.variables[*id].mutated => {
                    self.of_borrows(first)
                }
                _ => Vec::new(),
            },
            ExprKind::Primitive {
                primitive: Primitive::Borrow | Primitive::Upcast | Primitive::Downcast,
                arguments,
            } => self.of_object(&arguments[0]),
            ExprKind::Sequence { value, .. }
            | ExprKind::OrHalt(value)
            | ExprKind::Copy { source: value, .. } => self.of_borrows(value),
            ExprKind::If { then, otherwise, .. } => {
                [self.of_borrows(then), self.of_borrows(otherwise)].concat()
            }
            ExprKind::Aggregate(parts) => {
                parts.iter().flat_map(|part| self.of_borrows(part)).collect()
            }
            ExprKind::Call { function, arguments, .. }
                if !self.program.returns_reference(*function) =>
            {
                self.of_result(*function, arguments)
            }
            _ => Vec::new(),
        }
    }

    /// What `result`, which `function` returns, depends on.
    pub fn of_returned(&mut self, function: FunctionId, result: &'p Expr) -> Vec<Origin> {
        if self.program.returns_reference(function) {
            self.of_place(result)
        } else {
            self.of_borrows(result)
        }
    }

    fn of_result(&mut self, function: FunctionId, arguments: &'p [Expr]) -> Vec<Origin> {
        let parameters = &self.program.functions[function].parameters;
        let actual = |formal| Some(&arguments[parameters.iter().position(|&it| it == formal)?]);
        let summary = self.summary(function);
        let in_caller = |origin: &Origin| match *origin {
            Origin::Variable(formal) => actual(formal).map(|it| self.of_place(it)),
            Origin::LentTo(formal) => actual(formal).map(|it| self.of_borrows(it)),
        };
        summary.iter().filter_map(in_caller).flatten().collect()
    }

    fn summary(&mut self, id: FunctionId) -> Rc<[Origin]> {
        if let Some(known) = self.results.get(&id) {
            return known.clone();
        }
        // This is what a recursive call gets.
        self.results.insert(id, Rc::default());
        let function = &self.program.functions[id];
        let (Body::Chapel(body), false) = (&function.body, function.is_trusted) else {
            return Rc::default();
        };
        self.enter(id);
        let mut origins = Vec::new();
        for origin in returned_values(body)
            .flat_map(|result| self.of_returned(id, result))
            .collect::<Vec<_>>()
        {
            // The function's own check reports what ends with it.
            let is_own =
                matches!(origin, Origin::Variable(it) if self.program.variables[it].holds.owns());
            if !is_own && !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        self.results.entry(id).insert_entry(origins.into()).get().clone()
    }
}

pub fn returned_values(body: &Block) -> impl Iterator<Item = &Expr> {
    Node::Block(body).descendants().filter_map(|node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Return(result), .. }) => result.as_ref(),
        _ => None,
    })
}
