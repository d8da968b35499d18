//! A function's statements, and its variables.

use belfry_diagnostics::Span;
use belfry_dialects::{Builder, Purpose, Type, Value};
use belfry_typed::{self as typed, Expr, ExprKind, FunctionId, Holds, Stmt, StmtKind, VariableId};
use rustc_hash::FxHashMap;

use crate::body::Body;
use crate::control::yielding_nothing;
use crate::debug;
use crate::place::Place;
use crate::scope::{Blocks, Cleanup, Handler};
use crate::unit::Unit;

/// A value with more scalars than this is kept in memory even if it never changes.
const LARGEST_IN_REGISTERS: usize = 32;

pub fn define(unit: &mut Unit, id: FunctionId) {
    let (program, declared) = (unit.program, unit.function(id));
    let function = &program.functions[id];
    let typed::Body::Chapel(block) = &function.body else {
        unreachable!("an extern function is never defined")
    };
    let (entry, implicit) = (declared.add_entry(), unit.implicit[id].clone());
    let mut arguments = entry.arguments();
    let error = function.throws.then(|| arguments.pop()).flatten();
    let source_line = implicit.source_line.then(|| arguments.pop()).flatten();
    let mut body = Body {
        unit,
        program,
        function: id,
        b: Builder::at_end(entry, declared.location()),
        span: function.span,
        reachable: true,
        blocks: Blocks::Several,
        variables: FxHashMap::default(),
        live_flags: FxHashMap::default(),
        scopes: Vec::new(),
        handlers: vec![error.map_or(Handler::Halt, Handler::Caller)],
        consumers: Vec::new(),
        inlined_at: None,
        source_line,
        is_rare: false,
    };
    body.scoped(|body| {
        let mut places = arguments.into_iter().map(Place::passed);
        for &parameter in &function.parameters {
            let place = body.join(&mut places, program.variables[parameter].stored);
            body.receive(parameter, place);
        }
        for outer in implicit.variables {
            let place = body.join(&mut places, program.variables[outer].stored);
            body.variables.insert(outer, place);
        }
        body.show_formals();
        if function.is_iterator { body.fiber_body(id) } else { body.block(block) }
    });
    match (body.reachable, program.returns_value(id)) {
        (false, _) => {}
        (true, false) => body.b.ret(&[]),
        // Resolution has shown that a `halt` comes first.
        (true, true) => body.b.unreachable(),
    }
}

impl<'p> Body<'_, 'p> {
    pub fn statements(&mut self, statements: &'p [Stmt]) {
        for stmt in statements {
            if self.reachable {
                self.at(stmt.span, |body| body.statement(stmt));
            }
        }
    }

    /// As [`Self::statements`], for those whose variables the user can name until `block` ends.
    pub fn statements_of(&mut self, block: &'p typed::Block) {
        let text = debug::text_of(block);
        for stmt in &block.statements {
            self.statements(std::slice::from_ref(stmt));
            if let StmtKind::Declare { variable, .. } | StmtKind::Alias { variable, .. } = stmt.kind
            {
                let rest = text.filter(|text| text.file == stmt.span.file);
                let rest = rest.map(|text| Span { start: stmt.span.end, ..text });
                self.at(stmt.span, |body| body.show(variable, rest));
            }
        }
    }

    /// What a statement declares joins the current scope; its temporaries get one of their own.
    fn statement(&mut self, stmt: &'p Stmt) {
        match &stmt.kind {
            StmtKind::Declare { variable, value: None } if self.program.is_reference(*variable) => {
                self.declare_unbound(*variable)
            }
            StmtKind::Initialize { variable, value } if self.program.is_reference(*variable) => {
                self.scoped(|body| body.bind_late(*variable, value))
            }
            StmtKind::Declare { variable, value } => {
                let value = value.as_ref().map(|value| self.first_value(*variable, value));
                self.declare(*variable, value);
            }
            StmtKind::Initialize { variable, value } => {
                let (value, place) = (self.first_value(*variable, value), self.variable(*variable));
                self.store(value, &place);
                self.set_live(*variable, true);
            }
            StmtKind::Alias { variable, target }
                if self.program.variables[*variable].owner.is_none() =>
            {
                self.global_alias(*variable, target)
            }
            StmtKind::Alias { variable, target } => {
                let place = self.place(target);
                self.variables.insert(*variable, place);
            }
            StmtKind::Expr(expr) => self.scoped(|body| body.evaluate(expr)),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.if_statement(stmt, condition, then, otherwise)
            }
            StmtKind::While { condition, body } => self.while_loop(stmt, condition, body),
            StmtKind::Loop(a_loop) => self.scoped(|body| body.for_loop(stmt, a_loop)),
            StmtKind::Exit(label) => self.exit(*label),
            StmtKind::Yield(element) => self.scoped(|body| body.yield_statement(element)),
            StmtKind::Return(None) if let Some(end) = self.end_of_iterator() => self.land(end),
            StmtKind::Return(result) => self.return_statement(result.as_ref()),
            StmtKind::Throw(error) => {
                let error = self.rare_if(true, |body| body.scoped(|body| body.take(error)));
                self.raise(error);
            }
            StmtKind::Try { body, error, handler } => self.try_statement(body, *error, handler),
            StmtKind::Defer(block) => self.add_cleanup(Cleanup::Defer(block)),
            StmtKind::Task(task) => self.start_task(task),
            StmtKind::On { locale, body } => {
                let locale = self.scoped(|body| body.value(locale));
                let on = self.b.on(self.b.extract(locale, 0), self.b.extract(locale, 1));
                self.in_par_region(
                    on.body().entry(),
                    yielding_nothing(|this: &mut Self| this.block(body)),
                );
            }
        }
    }

    /// A variable may borrow from a temporary in its value, which then lasts as long as it does.
    fn first_value(&mut self, id: VariableId, value: &'p Expr) -> Value {
        let variable = &self.program.variables[id];
        if !variable.keeps_temporaries && !self.program.types.holds_borrow(variable.stored) {
            return self.scoped(|body| body.take(value));
        }
        match variable.owner {
            Some(_) => self.take(value),
            None => self.keeping_temporaries(|body| body.take(value)),
        }
    }

    /// Makes the formal or the index `id` name `place` if it is a reference, and else keep its value.
    pub fn receive(&mut self, id: VariableId, place: Place) {
        let stored = self.program.variables[id].stored;
        if self.program.is_reference(id) || self.program.types.referring_parts(stored).is_some() {
            let place = if self.program.is_reference(id) {
                place
            } else {
                self.settled(place, stored, false)
            };
            self.variables.insert(id, place);
        } else {
            let value = self.load(&place);
            self.declare(id, Some(value));
        }
    }

    /// Makes `id` hold `value`, or nothing yet, until the current scope ends.
    pub fn declare(&mut self, id: VariableId, value: Option<Value>) {
        let (variable, types) = (&self.program.variables[id], &self.program.types);
        let is_destroyed =
            variable.holds != Holds::Borrowed && types.needs_destructor(variable.stored);
        let needs_memory = variable.mutated
            || is_destroyed
            || types.scalar_count(variable.stored) > LARGEST_IN_REGISTERS;
        let place = match value {
            _ if variable.owner.is_none() => self.variable(id),
            // What changes in an array is its elements, never the reference to it.
            Some(value) if !needs_memory || types.array(variable.stored).is_some() => {
                Place::Value(value)
            }
            _ => Place::Address(self.b.variable(
                self.unit.ty(variable.stored),
                Some(variable.name.as_str()).filter(|name| !name.is_empty()),
            )),
        };
        if let (Place::Address(address), Some(value)) = (&place, value) {
            self.b.store(value, *address);
        }
        // The entry point destroys the globals.
        if variable.owner.is_none() {
            return;
        }
        if is_destroyed {
            if variable.holds == Holds::MaybeInitialized {
                self.live_flags.insert(id, self.b.variable(Type::i1(), None));
                self.set_live(id, value.is_some());
            }
            self.add_cleanup(Cleanup::Destroy {
                place: place.clone(),
                ty: variable.stored,
                variable: Some(id),
            });
        }
        self.variables.insert(id, place);
    }

    pub fn set_live(&mut self, variable: VariableId, live: bool) {
        if let Some(&flag) = self.live_flags.get(&variable) {
            self.b.store(self.b.bool(live), flag);
        }
    }

    /// A module-level `ref` outlives the function that binds it, and so must any temporary in it.
    fn global_alias(&mut self, variable: VariableId, target: &'p Expr) {
        let (place, ty) = (self.keeping_temporaries(|body| body.place(target)), target.ty);
        let stored = match (self.unit.holds_address(variable), target.root_variable()) {
            (false, _) => self.load(&place),
            (true, None) if target.is_temporary(self.program) => {
                let (value, home) =
                    (self.load(&place), self.unit.anonymous_global(ty, target.span));
                let address = self.b.global_ref(home);
                self.b.store(value, address);
                self.b.address(address)
            }
            (true, _) => {
                let (address, _) = self.pinned_address(&place, Purpose::Write);
                self.b.address(address)
            }
        };
        self.b.store(stored, self.b.global_ref(self.unit.global(variable)));
    }

    /// Makes room for the address that a `ref` gets later, or for the array that it will name.
    fn declare_unbound(&mut self, id: VariableId) {
        let ty = self.program.type_of(id);
        if self.program.variables[id].owner.is_some() {
            let held =
                if self.program.types.is_array(ty) { self.unit.ty(ty) } else { Type::pointer() };
            let cell = self.b.variable(held, None);
            self.variables.insert(
                id,
                if self.program.types.is_array(ty) {
                    Place::Address(cell)
                } else {
                    Place::Indirect(cell)
                },
            );
        }
    }

    fn bind_late(&mut self, id: VariableId, target: &'p Expr) {
        let Some(cell) = self.variables.get(&id).cloned() else {
            return self.global_alias(id, target);
        };
        let place = self.place(target);
        match cell {
            Place::Indirect(cell) => {
                let (address, _) =
                    self.pinned_address(&place, Purpose::write_if(!self.program.is_constant(id)));
                self.b.store(self.b.address(address), cell);
            }
            array => {
                let value = self.load(&place);
                self.store(value, &array);
            }
        }
    }

    fn return_statement(&mut self, result: Option<&'p Expr>) {
        let value = result.map(|result| {
            self.scoped(|body| match body.program.returns_reference(body.function) {
                true => {
                    let place = body.place(result);
                    body.passable(&place, result.ty)
                }
                false => body.take(result),
            })
        });
        let moved = match result {
            Some(Expr { kind: ExprKind::Move(variable), .. }) => Some(*variable),
            _ => None,
        };
        self.clean_up_to(0, moved);
        self.b.ret(value.as_slice());
        self.reachable = false;
    }
}
