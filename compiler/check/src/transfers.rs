//! An `owned` variable that cannot be nil may not be used once it has given its object away.
//!
//! ```chapel
//! var first = new C();
//! var second = first;
//! first.f();             // refused
//! ```

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::*;
use rustc_hash::FxHashMap;

/// The variables that have given their object away on every path here, and where.
type Emptied = FxHashMap<VariableId, Span>;

pub fn check(program: &Program, body: &Block) -> Vec<Diagnostic> {
    let mut walk = Walk { program, emptied: Emptied::default(), mistakes: Vec::new() };
    walk.node(Node::Block(body));
    walk.mistakes
}

struct Walk<'p> {
    program: &'p Program,
    emptied: Emptied,
    mistakes: Vec<Diagnostic>,
}

impl Walk<'_> {
    fn node(&mut self, node: Node) {
        match node {
            Node::Expr(expr) => self.expr(expr),
            Node::Stmt(Stmt { kind: StmtKind::If { condition, then, otherwise }, .. }) => {
                self.expr(condition);
                let arms = [then, otherwise]
                    .map(|arm| (self.maybe(Node::Block(arm)), arm.reaches_end(self.program)));
                self.emptied = match arms {
                    [(mut both, true), (other, true)] => {
                        both.retain(|variable, _| other.contains_key(variable));
                        both
                    }
                    [(only, true), _] | [_, (only, _)] => only,
                };
            }
            Node::Stmt(Stmt {
                kind:
                    StmtKind::While { .. }
                    | StmtKind::Loop(_)
                    | StmtKind::Try { .. }
                    | StmtKind::Task(_)
                    | StmtKind::Defer(_),
                ..
            })
            | Node::Block(Block { label: Some(_), .. }) => self.uncertain(node),
            Node::Stmt(Stmt { kind: StmtKind::Initialize { variable, value }, .. }) => {
                self.expr(value);
                self.emptied.remove(variable);
            }
            _ => node.children().into_iter().for_each(|child| self.node(child)),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Copy { source, .. } if let Some(variable) = self.tracked(source) => {
                self.expr(source);
                self.emptied.insert(variable, expr.span);
            }
            ExprKind::Variable(variable) if let Some(given) = self.emptied.remove(variable) => {
                let name = self.program.variables[*variable].name;
                let mistake = Diagnostic::error(
                    expr.span,
                    format!("'{name}' is used after it has given its object away"),
                );
                self.mistakes.push(
                    mistake.with_note(given, "it does that here, and its type cannot be nil"),
                );
            }
            // A procedure that may change its actual may give it another object.
            ExprKind::Call { function, arguments, .. } => {
                let changed = |(argument, &formal): (&Expr, &VariableId)| {
                    argument.as_variable().filter(|_| {
                        self.program.is_reference(formal) && !self.program.is_constant(formal)
                    })
                };
                let refilled: Vec<_> = arguments
                    .iter()
                    .zip(&self.program.functions[*function].parameters)
                    .filter_map(changed)
                    .collect();
                let is_read = |argument: &&Expr| {
                    argument.as_variable().is_none_or(|it| !refilled.contains(&it))
                };
                arguments.iter().filter(is_read).for_each(|argument| self.expr(argument));
                self.emptied.retain(|variable, _| !refilled.contains(variable));
            }
            ExprKind::If { .. } | ExprKind::Elemental(_) => self.uncertain(Node::Expr(expr)),
            _ => Node::Expr(expr).children().into_iter().for_each(|child| self.node(child)),
        }
    }

    /// For code whose parts may each run or not. What any of them refills counts as refilled.
    fn uncertain(&mut self, node: Node) {
        let parts = match node {
            Node::Block(_) => vec![node.children()],
            _ => node.children().into_iter().map(|child| vec![child]).collect(),
        };
        for part in parts {
            let before = self.emptied.clone();
            part.into_iter().for_each(|child| self.node(child));
            self.emptied.retain(|variable, _| before.contains_key(variable));
        }
    }

    /// What is emptied if `node` runs.
    fn maybe(&mut self, node: Node) -> Emptied {
        let before = self.emptied.clone();
        self.node(node);
        std::mem::replace(&mut self.emptied, before)
    }

    /// A local that nothing else can reach, and so refill.
    fn tracked(&self, place: &Expr) -> Option<VariableId> {
        let class = self.program.types.class(place.ty)?;
        let variable = &self.program.variables[place.as_variable()?];
        let is_local = variable.holds.owns() && variable.owner.is_some() && !variable.captured;
        place
            .as_variable()
            .filter(|_| is_local && class.management == Management::Owned && !class.nilable)
    }
}
