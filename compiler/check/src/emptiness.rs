//! A local variable may not be used for an object that it surely lacks.
//!
//! ```chapel
//! var maybe: owned C?; maybe!.f();                                  // refused
//! var first = new C(); var second = first; first.f();               // refused
//! var own = new C(), lent = own.borrow(); consume(own); lent.f();   // refused
//! ```

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::{
    Block, Body, Expr, ExprKind, Function, Management, Node, Primitive, Program, Stmt, StmtKind,
    Type, TypeId, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::origins::{Origin, Origins};

/// How a variable has come to have no object.
#[derive(Clone, Copy, PartialEq)]
enum Loss {
    Nil,
    /// Though its type cannot be nil.
    GivenAway,
    /// The same, to a procedure that has ended its life.
    Destroyed,
}

/// The variables that are empty on every path here, and since where.
type Emptied = FxHashMap<VariableId, (Loss, Span)>;

pub fn check(origins: &Origins, body: &Block) -> Vec<Diagnostic> {
    let (aliases, escaped, emptied, mistakes) = Default::default();
    let mut walk = Walk { program: origins.program, origins, aliases, escaped, emptied, mistakes };
    walk.node(Node::Block(body));
    walk.mistakes
}

struct Walk<'p> {
    program: &'p Program,
    origins: &'p Origins<'p>,
    /// The variable that each `ref` is another name for.
    aliases: FxHashMap<VariableId, VariableId>,
    /// Those that some other `ref` may name.
    escaped: FxHashSet<VariableId>,
    emptied: Emptied,
    mistakes: Vec<Diagnostic>,
}

impl Walk<'_> {
    fn node(&mut self, node: Node) {
        match node {
            Node::Expr(expr) => self.expr(expr),
            Node::Stmt(stmt) => self.statement(stmt),
            Node::Block(Block { label: Some(_), .. }) => self.uncertain(node),
            Node::Block(_) => self.children(node),
        }
    }

    fn children(&mut self, node: Node) {
        node.children().into_iter().for_each(|child| self.node(child));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::If { condition, then, otherwise } => {
                let tested = self.only_tested(condition, [then, otherwise]);
                self.expr(condition);
                let arms = [then, otherwise]
                    .map(|arm| (self.maybe(Node::Block(arm)), arm.reaches_end(self.program)));
                self.emptied = match arms {
                    [(mut both, true), (other, true)] => {
                        both.retain(|variable, (loss, _)| {
                            other.get(variable).is_some_and(|it| it.0 == *loss)
                        });
                        both
                    }
                    [(only, true), _] | [_, (only, _)] => only,
                };
                self.emptied.extend(tested);
            }
            // Its handler runs straight after.
            StmtKind::Try { body, handler, .. }
                if matches!(body.statements[..], [Stmt { kind: StmtKind::Throw(_), .. }]) =>
            {
                [body, handler].into_iter().for_each(|block| self.node(Node::Block(block)))
            }
            StmtKind::While { .. }
            | StmtKind::Loop(_)
            | StmtKind::Try { .. }
            | StmtKind::Task(_)
            | StmtKind::Defer(_) => self.uncertain(Node::Stmt(stmt)),
            StmtKind::Initialize { variable, value }
            | StmtKind::Alias { variable, target: value }
                if self.program.is_reference(*variable) =>
            {
                match self.local(value).filter(|_| stmt.declared_variable().is_some()) {
                    Some(target) => _ = self.aliases.insert(*variable, target),
                    None => {
                        self.expr(value);
                        let may_refill = !self.program.is_constant(*variable)
                            && value
                                .root_variable()
                                .is_none_or(|it| self.program.type_of(it) == value.ty);
                        self.escaped.extend(
                            self.mentioned(Node::Expr(value)).into_iter().filter(|_| may_refill),
                        );
                    }
                }
            }
            StmtKind::Initialize { variable, value }
            | StmtKind::Declare { variable, value: Some(value) } => {
                self.assign(*variable, value, stmt.span)
            }
            _ => self.children(Node::Stmt(stmt)),
        }
    }

    /// The nil variables that a conditional at most compares. They are nil after it too, if both its `arms` get there.
    fn only_tested(&self, condition: &Expr, arms: [&Block; 2]) -> Emptied {
        let is_comparison = matches!(condition.kind, ExprKind::Binary(..))
            && !Node::Expr(condition)
                .descendants()
                .any(|it| matches!(it, Node::Expr(Expr { kind: ExprKind::Call { .. }, .. })));
        let mut nil = self.emptied.clone();
        nil.retain(|variable, (loss, _)| {
            *loss == Loss::Nil
                && is_comparison
                && arms.iter().all(|arm| {
                    arm.reaches_end(self.program)
                        && !self.mentioned(Node::Block(arm)).contains(variable)
                })
        });
        nil
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Copy { source, .. } if let Some(variable) = self.local(source) => {
                self.expr(source);
                let loss = self.loss_by_copy(source.ty);
                self.emptied.extend(loss.map(|loss| (variable, (loss, expr.span))));
            }
            ExprKind::Variable(variable) => self.used(*variable, expr.span),
            ExprKind::Store { target, value } if let Some(variable) = self.local(target) => {
                self.assign(variable, value, expr.span)
            }
            ExprKind::Call { .. } if self.nil_since(expr).is_some() => {}
            ExprKind::Call { function, arguments, .. } => {
                self.call(&self.program.functions[*function], arguments, expr.span)
            }
            ExprKind::If { .. } | ExprKind::Elemental(_) => self.uncertain(Node::Expr(expr)),
            _ => self.children(Node::Expr(expr)),
        }
    }

    fn assign(&mut self, variable: VariableId, value: &Expr, span: Span) {
        let is_nil = self.nil_since(value).is_some();
        self.expr(value);
        self.emptied.remove(&variable);
        self.emptied.extend(is_nil.then_some((variable, (Loss::Nil, span))));
    }

    fn call(&mut self, callee: &Function, arguments: &[Expr], span: Span) {
        match arguments {
            [target, value]
                if callee.in_library
                    && callee.name == "="
                    && self.program.types.class(target.ty).is_some()
                    && let Some(variable) = self.local(target) =>
            {
                return self.assign(variable, value, span);
            }
            [object, ..]
                if callee.needs_object
                    && let Some(since) = self.nil_since(object) =>
            {
                let mistake = Diagnostic::error(span, "'!' is applied to a value that is nil");
                self.mistakes.push(mistake.with_note(since, "it has been nil since here"));
            }
            _ => {}
        }
        let (mut refilled, mut destroyed) = (Vec::new(), Vec::new());
        for (argument, &formal) in arguments.iter().zip(&callee.parameters) {
            // A procedure that may change its actual may give it another object.
            let may_change = self.program.is_reference(formal) && !self.program.is_constant(formal);
            match self.local(argument).filter(|_| may_change) {
                Some(variable) => refilled.push(variable),
                None => self.expr(argument),
            }
            if let ExprKind::Copy { source, .. } = &argument.kind
                && self.ends_in(callee, formal)
            {
                destroyed.extend(self.local(source));
            }
        }
        self.emptied.retain(|variable, _| !refilled.contains(variable));
        for variable in destroyed {
            if let Some((loss @ Loss::GivenAway, _)) = self.emptied.get_mut(&variable) {
                *loss = Loss::Destroyed;
            }
        }
    }

    /// Whether the object that `formal` takes surely ends with the call.
    fn ends_in(&self, callee: &Function, formal: VariableId) -> bool {
        let (Body::Chapel(body), variable) = (&callee.body, &self.program.variables[formal]) else {
            return false;
        };
        let hands_on = |node| match node {
            Node::Expr(Expr { kind: ExprKind::Copy { source, .. }, .. }) => Node::Expr(source)
                .mentions()
                .any(|it| it == formal || self.program.is_reference(it)),
            Node::Expr(Expr { kind: ExprKind::Move(moved), .. }) => *moved == formal,
            _ => false,
        };
        !callee.in_library
            && !variable.mutated
            && !variable.captured
            && !Node::Block(body).descendants().any(hands_on)
    }

    fn used(&mut self, name: VariableId, span: Span) {
        let variable = self.aliases.get(&name).copied().unwrap_or(name);
        let own = &self.program.variables[name];
        // A use of nil is forgotten, since it may be a test.
        if let Some((Loss::GivenAway | Loss::Destroyed, at)) =
            self.emptied.remove(&variable).filter(|_| !self.escaped.contains(&variable))
        {
            let mistake = Diagnostic::error(
                span,
                format!("'{}' is used after it has given its object away", own.name),
            );
            self.mistakes
                .push(mistake.with_note(at, "it does that here, and its type cannot be nil"));
        } else if let [Origin::Variable(owner)] = self.origins.held_by(name)[..]
            && let Some(&(Loss::Destroyed, at)) = self.emptied.get(&owner).filter(|_| !own.mutated)
        {
            let owner = self.program.variables[owner].name;
            let mistake = Diagnostic::error(
                span,
                format!("'{}' borrows an object that has been destroyed", own.name),
            );
            self.mistakes.push(mistake.with_note(
                at,
                format!("'{owner}' gives it to this procedure, which does not keep it"),
            ));
        }
    }

    /// Where `value` became nil, if it surely is.
    fn nil_since(&self, value: &Expr) -> Option<Span> {
        match &value.kind {
            ExprKind::Primitive { primitive: Primitive::Zero, .. } => {
                matches!(self.program.types[value.ty], Type::Class(_) | Type::Nil)
                    .then_some(value.span)
            }
            ExprKind::Primitive { primitive: Primitive::Borrow, arguments } => {
                self.nil_since(&arguments[0])
            }
            ExprKind::Call { function, arguments, .. } => {
                let callee = &self.program.functions[*function];
                self.nil_since(
                    arguments.first().filter(|_| callee.in_library && callee.name == "borrow")?,
                )
            }
            ExprKind::Copy { source, .. } => self.nil_since(source),
            _ => {
                self.emptied.get(&self.local(value)?).filter(|it| it.0 == Loss::Nil).map(|it| it.1)
            }
        }
    }

    /// What copying a `ty` does to the original.
    fn loss_by_copy(&self, ty: TypeId) -> Option<Loss> {
        let types = &self.program.types;
        let class = types.class(types.array(ty).map_or(ty, |array| array.element))?;
        match (class.management, class.nilable) {
            (Management::Owned, false) => Some(Loss::GivenAway),
            (Management::Owned, true) if !types.is_array(ty) => Some(Loss::Nil),
            _ => None,
        }
    }

    /// For code whose parts may each run any number of times. What any of them refills counts as refilled.
    fn uncertain(&mut self, node: Node) {
        if self.emptied.values().any(|it| it.0 == Loss::Nil) {
            let mentioned = self.mentioned(node);
            self.emptied.retain(|variable, it| it.0 != Loss::Nil || !mentioned.contains(variable));
        }
        let parts = match node {
            Node::Block(_) => vec![node.children()],
            _ => node.children().into_iter().map(|child| vec![child]).collect(),
        };
        for part in parts {
            let before = self.emptied.clone();
            part.into_iter().for_each(|child| self.node(child));
            self.emptied.retain(|variable, loss| before.get(variable) == Some(loss));
        }
    }

    /// What is emptied if `node` runs.
    fn maybe(&mut self, node: Node) -> Emptied {
        let before = self.emptied.clone();
        self.node(node);
        std::mem::replace(&mut self.emptied, before)
    }

    fn mentioned(&self, node: Node) -> Vec<VariableId> {
        node.mentions().map(|it| self.aliases.get(&it).copied().unwrap_or(it)).collect()
    }

    /// The local that `place` is, if nothing else can reach it, and so refill it.
    fn local(&self, place: &Expr) -> Option<VariableId> {
        let name = place.as_variable()?;
        let id = self.aliases.get(&name).copied().unwrap_or(name);
        let variable = &self.program.variables[id];
        let is_local = variable.holds.owns() && variable.owner.is_some() && !variable.captured;
        (is_local && !self.escaped.contains(&id)).then_some(id)
    }
}
