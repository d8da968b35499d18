//! Statements.

use belfry_diagnostics::Span;

use crate::{Expr, FunctionId, VariableId};

index_vec::define_index_type! { pub struct LabelId = u32; }

/// A scope: its variables are destroyed, last first, however control leaves it.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// Set if a [`StmtKind::Exit`] names this block.
    pub label: Option<LabelId>,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// A variable that keeps the temporary `value`; with none, `Initialize` comes later.
    Declare {
        variable: VariableId,
        value: Option<Expr>,
    },
    /// Takes a temporary, or a place if the variable is a reference.
    Initialize {
        variable: VariableId,
        value: Expr,
    },
    /// Another name for `target`. The temporaries in `target` live as long as the name does.
    Alias {
        variable: VariableId,
        target: Expr,
    },
    Expr(Expr),
    Block(Block),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    /// Repeats `body` while `condition` holds.
    While {
        condition: Expr,
        body: Block,
    },
    Loop(Box<Loop>),
    /// Goes to the end of an enclosing block: one around a loop for `break`, its body for `continue`.
    Exit(LabelId),
    Return(Option<Expr>),
    /// Takes a temporary, or a place if the iterator returns references.
    Yield(Expr),
    /// Takes an `owned Error` to the nearest `Try`, or else to the caller. It stops the program
    /// rather than leave a function that does not throw, a `Defer`, an `On` or anything parallel.
    Throw(Expr),
    /// Runs `handler` if `body` throws, with what was thrown in `error`.
    Try {
        body: Block,
        error: VariableId,
        handler: Block,
    },
    /// Runs when control leaves the enclosing block.
    Defer(Block),
    /// `locale` is a record of two `int`s, the node and the sublocale.
    On {
        locale: Expr,
        body: Block,
    },
    Task(Box<Task>),
}

/// Starts a task, and does not wait for it.
#[derive(Clone, Debug)]
pub struct Task {
    /// Takes `group`, the address of a function, and the address and size of that function's
    /// argument, which it copies.
    pub start: FunctionId,
    /// The runtime's record of who waits for the task.
    pub group: Expr,
    /// Declarations whose values the parent computes, and whose variables are the task's.
    pub given: Vec<Stmt>,
    /// Outer variables that it may store to. Of the others it copies those of plain type.
    pub shared: Vec<VariableId>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub kind: LoopKind,
    /// Zipped together. The first gives the shape.
    pub iterands: Vec<Iterand>,
    /// What each task does before its first iteration. What this declares or defers lasts until after
    /// the task's last.
    pub privates: Block,
    pub body: Block,
    /// Outer variables that a parallel loop may store to. It sees the others as they were when it
    /// began.
    pub shared: Vec<VariableId>,
    pub reductions: Vec<Reduction>,
    pub assertion: Option<Assertion>,
}

impl Loop {
    pub fn new(kind: LoopKind, iterands: Vec<Iterand>, body: Block) -> Self {
        Self {
            kind,
            iterands,
            privates: Block::default(),
            body,
            shared: Vec::new(),
            reductions: Vec::new(),
            assertion: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    Serial,
    Foreach,
    Forall,
    /// The parallel loop that a promoted statement or a reduction stands for.
    Expression,
    /// The parallel loop that gives a new array its default values.
    Initializer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertion {
    /// `@assertOnGpu`
    OnGpu,
    /// `@gpu.assertEligible`
    Eligible,
}

#[derive(Clone, Debug)]
pub struct Iterand {
    pub source: Source,
    /// Names the current index or element in the body.
    pub index: VariableId,
}

impl Iterand {
    pub fn is_stream(&self) -> bool {
        matches!(&self.source, Source::Elements(elements) if elements.is_stream())
    }

    /// Whether its elements can only be computed one after the other.
    pub fn is_serial(&self) -> bool {
        matches!(&self.source, Source::Elements(elements) if elements.is_serial())
    }
}

#[derive(Clone, Debug)]
pub enum Source {
    /// The indices of a range or a domain, given as a tuple of axes (see [`crate::AxisField`]). An
    /// unbounded range follows whatever it is zipped with.
    Indices { axes: Expr, bounded: bool, dealing: crate::Dealing },
    /// The elements of an array, a lazy value or a homogeneous tuple.
    Elements(Expr),
}

impl Source {
    pub fn expression(&self) -> &Expr {
        let (Source::Indices { axes: expression, .. } | Source::Elements(expression)) = self;
        expression
    }
}

/// `with (op reduce target)`
#[derive(Clone, Debug)]
pub struct Reduction {
    pub target: Expr,
    /// Stands for `target` in the body, where it holds one task's share.
    pub accumulator: VariableId,
    pub identity: Expr,
    /// Takes two accumulators and returns their combination.
    pub combine: FunctionId,
}

impl Block {
    pub fn new(statements: Vec<Stmt>) -> Self {
        Self { statements, label: None }
    }
}

impl Stmt {
    pub fn new(kind: StmtKind, span: Span) -> Self {
        Self { kind, span }
    }

    pub fn declare(variable: VariableId, value: Expr) -> Self {
        let span = value.span;
        Self::new(StmtKind::Declare { variable, value: Some(value) }, span)
    }

    pub fn alias(variable: VariableId, target: Expr) -> Self {
        let span = target.span;
        Self::new(StmtKind::Alias { variable, target }, span)
    }

    pub fn block(statements: Vec<Stmt>, span: Span) -> Self {
        Self::new(StmtKind::Block(Block::new(statements)), span)
    }

    pub fn branch(condition: Expr, then: Block, otherwise: Block, span: Span) -> Self {
        Self::new(StmtKind::If { condition, then, otherwise }, span)
    }

    pub fn of_loop(a_loop: Loop, span: Span) -> Self {
        Self::new(StmtKind::Loop(a_loop.into()), span)
    }

    pub fn defer(statements: Vec<Stmt>, span: Span) -> Self {
        Self::new(StmtKind::Defer(Block::new(statements)), span)
    }

    pub fn declared_variable(&self) -> Option<VariableId> {
        match self.kind {
            StmtKind::Declare { variable, .. } | StmtKind::Alias { variable, .. } => Some(variable),
            _ => None,
        }
    }
}

impl From<Expr> for Stmt {
    fn from(expr: Expr) -> Self {
        let span = expr.span;
        Self::new(StmtKind::Expr(expr), span)
    }
}
