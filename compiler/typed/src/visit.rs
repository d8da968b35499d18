//! Walking the tree without naming every kind of node.

use crate::{
    Block, Elemental, Expr, ExprKind, Iterand, LabelId, Loop, Program, Source, Stmt, StmtKind,
    Task, VariableId,
};

/// Defines a reference to any node, once for reading and once for rewriting.
macro_rules! node {
    ($(#[$doc:meta])* $Node:ident $($mut:tt)?) => {
        $(#[$doc])*
        pub enum $Node<'a> {
            Block(&'a $($mut)? Block),
            Stmt(&'a $($mut)? Stmt),
            Expr(&'a $($mut)? Expr),
        }

        impl<'a> $Node<'a> {
            /// The nodes directly below this one, in the order that they run.
            pub fn children(self) -> Vec<$Node<'a>> {
                match self {
                    Self::Block(block) => Self::statements(& $($mut)? block.statements).collect(),
                    Self::Stmt(stmt) => Self::in_statement(& $($mut)? stmt.kind),
                    Self::Expr(expr) => Self::in_expression(& $($mut)? expr.kind),
                }
            }

            fn in_statement(kind: &'a $($mut)? StmtKind) -> Vec<Self> {
                match kind {
                    StmtKind::Declare { value: None, .. }
                    | StmtKind::Return(None)
                    | StmtKind::Exit(_) => vec![],
                    StmtKind::Declare { value: Some(expr), .. }
                    | StmtKind::Initialize { value: expr, .. }
                    | StmtKind::Alias { target: expr, .. }
                    | StmtKind::Return(Some(expr))
                    | StmtKind::Throw(expr)
                    | StmtKind::Yield(expr)
                    | StmtKind::Expr(expr) => vec![Self::Expr(expr)],
                    StmtKind::Block(block) | StmtKind::Defer(block) => vec![Self::Block(block)],
                    StmtKind::If { condition, then, otherwise } => {
                        vec![Self::Expr(condition), Self::Block(then), Self::Block(otherwise)]
                    }
                    StmtKind::Try { body, handler, .. } => {
                        vec![Self::Block(body), Self::Block(handler)]
                    }
                    StmtKind::While { condition: expr, body }
                    | StmtKind::On { locale: expr, body } => {
                        vec![Self::Expr(expr), Self::Block(body)]
                    }
                    StmtKind::Task(task) => {
                        let Task { group, given, body, .. } = & $($mut)? **task;
                        let rest = [Self::Expr(group), Self::Block(body)];
                        Self::statements(given).chain(rest).collect()
                    }
                    StmtKind::Loop(a_loop) => {
                        let Loop { iterands, reductions, privates, body, .. } = & $($mut)? **a_loop;
                        let mut children: Vec<_> = Self::sources(iterands).collect();
                        for reduction in reductions {
                            children.push(Self::Expr(& $($mut)? reduction.target));
                            children.push(Self::Expr(& $($mut)? reduction.identity));
                        }
                        children.extend([Self::Block(privates), Self::Block(body)]);
                        children
                    }
                }
            }

            fn in_expression(kind: &'a $($mut)? ExprKind) -> Vec<Self> {
                match kind {
                    ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Move(_) => vec![],
                    ExprKind::Field(operand, _)
                    | ExprKind::Copy { source: operand, .. }
                    | ExprKind::Unary(_, operand)
                    | ExprKind::Convert(operand)
                    | ExprKind::OrHalt(operand)
                    | ExprKind::IteratorCall(operand)
                    | ExprKind::Materialize { lazy: operand, .. } => vec![Self::Expr(operand)],
                    ExprKind::Component { tuple: left, index: right }
                    | ExprKind::Scan { lazy: left, identity: right, .. }
                    | ExprKind::Binary(_, left, right)
                    | ExprKind::Store { target: left, value: right }
                    | ExprKind::Update { target: left, value: right, .. } => {
                        vec![Self::Expr(left), Self::Expr(right)]
                    }
                    ExprKind::Element { array, indices } => {
                        [Self::Expr(array)].into_iter().chain(Self::expressions(indices)).collect()
                    }
                    ExprKind::Aggregate(arguments)
                    | ExprKind::Referring(arguments)
                    | ExprKind::Call { arguments, .. }
                    | ExprKind::Primitive { arguments, .. } => {
                        Self::expressions(arguments).collect()
                    }
                    ExprKind::If { condition, then, otherwise } => {
                        vec![Self::Expr(condition), Self::Expr(then), Self::Expr(otherwise)]
                    }
                    ExprKind::Sequence { statements, value } => {
                        Self::statements(statements).chain([Self::Expr(value)]).collect()
                    }
                    ExprKind::Elemental(elemental) => {
                        let Elemental { iterands, privates, value, .. } = & $($mut)? **elemental;
                        let rest = [Self::Block(privates), Self::Expr(value)];
                        Self::sources(iterands).chain(rest).collect()
                    }
                }
            }

            fn statements(
                list: impl IntoIterator<Item = &'a $($mut)? Stmt>,
            ) -> impl Iterator<Item = Self> {
                list.into_iter().map(Self::Stmt)
            }

            fn expressions(
                list: impl IntoIterator<Item = &'a $($mut)? Expr>,
            ) -> impl Iterator<Item = Self> {
                list.into_iter().map(Self::Expr)
            }

            fn sources(
                list: impl IntoIterator<Item = &'a $($mut)? Iterand>,
            ) -> impl Iterator<Item = Self> {
                list.into_iter().map(|iterand| match & $($mut)? iterand.source {
                    Source::Indices { axes: expr, .. } | Source::Elements(expr) => Self::Expr(expr),
                })
            }
        }
    };
}

node!(
    /// Any part of a function's body.
    #[derive(Clone, Copy)]
    Node
);
node!(
    /// Any part of a function's body, to be changed.
    NodeMut mut
);

impl<'a> Node<'a> {
    /// The variable that this very node reads, writes or moves.
    pub fn mentioned_variable(self) -> Option<VariableId> {
        match self {
            Node::Expr(Expr {
                kind: ExprKind::Variable(variable) | ExprKind::Move(variable),
                ..
            })
            | Node::Stmt(Stmt { kind: StmtKind::Initialize { variable, .. }, .. }) => {
                Some(*variable)
            }
            _ => None,
        }
    }

    /// The variables that this very node declares.
    pub fn declared_variables(self) -> Vec<VariableId> {
        let indices = |iterands: &'a [Iterand]| iterands.iter().map(|iterand| iterand.index);
        match self {
            Node::Expr(Expr { kind: ExprKind::Elemental(it), .. }) => {
                indices(&it.iterands).collect()
            }
            Node::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => {
                indices(&it.iterands).chain(it.reductions.iter().map(|it| it.accumulator)).collect()
            }
            Node::Stmt(Stmt { kind: StmtKind::Try { error, .. }, .. }) => vec![*error],
            Node::Stmt(stmt) => Vec::from_iter(stmt.declared_variable()),
            _ => Vec::new(),
        }
    }

    /// The variables that this node and those below it declare.
    pub fn inner_variables(self) -> Vec<VariableId> {
        self.descendants().flat_map(Node::declared_variables).collect()
    }

    /// The mentions of all other variables.
    pub fn outer_mentions(self) -> impl Iterator<Item = VariableId> {
        let inner = self.inner_variables();
        self.mentions().filter(move |id| !inner.contains(id))
    }

    /// The variables that this node and those below it mention, once for each time.
    pub fn mentions(self) -> impl Iterator<Item = VariableId> {
        self.descendants().filter_map(Node::mentioned_variable)
    }

    /// Whether an `Exit` in this node goes to `label`.
    pub fn exits_to(self, label: LabelId) -> bool {
        self.descendants().any(|node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Exit(target), .. }) => *target == label,
            _ => false,
        })
    }

    /// Whether an error may be thrown out of this node.
    pub fn may_throw(self, program: &Program) -> bool {
        match self {
            Node::Stmt(Stmt { kind: StmtKind::Throw(_), .. }) => true,
            Node::Stmt(Stmt { kind: StmtKind::Try { handler, .. }, .. }) => {
                Node::Block(handler).may_throw(program)
            }
            Node::Stmt(Stmt { kind: StmtKind::Task(task), .. }) => {
                task.given.iter().any(|stmt| Node::Stmt(stmt).may_throw(program))
            }
            Node::Stmt(Stmt { kind: StmtKind::Defer(_), .. })
            | Node::Expr(Expr { kind: ExprKind::OrHalt(_), .. }) => false,
            Node::Expr(Expr { kind: ExprKind::Call { function, .. }, .. })
                if program.functions[*function].throws =>
            {
                true
            }
            _ => self.children().into_iter().any(|child| child.may_throw(program)),
        }
    }

    /// This node and all below it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }
}

impl Loop {
    /// What each of its tasks runs.
    pub fn task_code(&self) -> [Node<'_>; 2] {
        [Node::Block(&self.privates), Node::Block(&self.body)]
    }
}

impl NodeMut<'_> {
    /// Lets `change` replace each variable that is declared or shared here, but no mention of one.
    pub fn for_each_binding(mut self, change: &mut impl FnMut(&mut VariableId)) {
        let mut in_loop = |iterands: &mut [Iterand], shared: &mut [VariableId]| {
            iterands.iter_mut().map(|it| &mut it.index).chain(shared).for_each(&mut *change)
        };
        match &mut self {
            Self::Expr(Expr { kind: ExprKind::Elemental(it), .. }) => {
                in_loop(&mut it.iterands, &mut it.shared)
            }
            Self::Stmt(stmt) => match &mut stmt.kind {
                StmtKind::Declare { variable, .. }
                | StmtKind::Initialize { variable, .. }
                | StmtKind::Alias { variable, .. }
                | StmtKind::Try { error: variable, .. } => change(variable),
                StmtKind::Task(task) => in_loop(&mut [], &mut task.shared),
                StmtKind::Loop(it) => {
                    in_loop(&mut it.iterands, &mut it.shared);
                    it.reductions.iter_mut().for_each(|it| change(&mut it.accumulator));
                }
                _ => {}
            },
            _ => {}
        }
        self.children().into_iter().for_each(|child| child.for_each_binding(change));
    }

    /// Lets `change` rewrite each expression here, children first.
    pub fn for_each_expr(self, change: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Expr(expr) => {
                NodeMut::Expr(expr).children().into_iter().for_each(|it| it.for_each_expr(change));
                change(expr);
            }
            other => other.children().into_iter().for_each(|it| it.for_each_expr(change)),
        }
    }
}
