//! Where control can go.

use crate::{
    Block, Body, Constant, Expr, ExprKind, FunctionId, Iterand, Node, Primitive, Program, Source,
    Stmt, StmtKind,
};

impl Block {
    /// Whether control may come out at its end.
    pub fn reaches_end(&self, program: &Program) -> bool {
        self.label.is_some() || self.statements.iter().all(|stmt| stmt.falls_through(program))
    }

    /// Whether the only way out of it is to throw or to stop the program.
    pub fn always_fails(&self, program: &Program) -> bool {
        let leaves = |node| match node {
            Node::Stmt(stmt) => {
                matches!(stmt.kind, StmtKind::Return(_) | StmtKind::Exit(_) | StmtKind::Yield(_))
            }
            _ => false,
        };
        let fails = |last: &Stmt| {
            matches!(last.kind, StmtKind::Throw(_) | StmtKind::Expr(_))
                && !last.falls_through(program)
        };
        self.statements.last().is_some_and(fails) && !Node::Block(self).descendants().any(leaves)
    }

    pub fn ends_in_return(&self) -> bool {
        self.label.is_none() && self.statements.last().is_some_and(Stmt::returns)
    }
}

impl Stmt {
    /// Whether this is a `return` or a `throw`, or a plain block that ends in one.
    pub fn returns(&self) -> bool {
        match &self.kind {
            StmtKind::Return(_) | StmtKind::Throw(_) => true,
            StmtKind::Block(block) => block.ends_in_return(),
            _ => false,
        }
    }

    /// The same, or else it goes to the end of a block further out.
    pub fn jumps(&self) -> bool {
        match &self.kind {
            StmtKind::Exit(_) => true,
            StmtKind::Block(block) => {
                block.label.is_none() && block.statements.last().is_some_and(Stmt::jumps)
            }
            _ => self.returns(),
        }
    }

    fn falls_through(&self, program: &Program) -> bool {
        match &self.kind {
            StmtKind::Return(_) | StmtKind::Exit(_) | StmtKind::Throw(_) => false,
            StmtKind::Block(block) => block.reaches_end(program),
            StmtKind::If { then: first, otherwise: second, .. }
            | StmtKind::Try { body: first, handler: second, .. } => {
                first.reaches_end(program) || second.reaches_end(program)
            }
            StmtKind::While { condition, .. } => {
                condition.as_constant() != Some(Constant::Bool(true))
            }
            StmtKind::Loop(a_loop) => !a_loop.iterands.iter().all(|it| program.never_ends(it)),
            StmtKind::Expr(expr) => match expr.kind {
                ExprKind::Primitive { primitive: Primitive::Unreachable, .. } => false,
                ExprKind::Call { function, .. } => !program.stops_in(function),
                _ => true,
            },
            _ => true,
        }
    }
}

impl Program {
    /// Whether the form of the lazy `value` shows that it never runs out of elements.
    pub fn is_endless(&self, value: &Expr) -> bool {
        match &value.last_value().kind {
            ExprKind::Elemental(elemental) => {
                elemental.iterands.iter().all(|it| self.never_ends(it))
            }
            ExprKind::IteratorCall(call) => self.functions[call.callee()].is_endless,
            _ => false,
        }
    }

    fn never_ends(&self, iterand: &Iterand) -> bool {
        match &iterand.source {
            Source::Indices { bounded, .. } => !bounded,
            Source::Elements(elements) => self.is_endless(elements),
        }
    }

    /// The library's procedures that stop the program end in a call or a primitive that does.
    fn stops_in(&self, function: FunctionId) -> bool {
        let function = &self.functions[function];
        let Body::Chapel(body) = &function.body else { return false };
        let stops =
            |last: &Stmt| matches!(last.kind, StmtKind::Expr(_)) && !last.falls_through(self);
        function.in_library && body.statements.last().is_some_and(stops)
    }
}
