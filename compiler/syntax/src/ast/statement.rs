//! Statements.

use belfry_diagnostics::Span;

use super::{
    Actual, AggregateDecl, BinaryOp, EnumDecl, Expr, Forwarding, Ident, Intent, InterfaceDecl,
    ModuleDecl, Pattern, ProcDecl, ReduceOp, UseDecl, VarDecl, Visibility,
};

/// A run of statements with a scope of its own: `{ ... }`, or the one after `do` or `then`.
/// A whole file is one too.
#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Starts after the attributes and pragmas.
    pub span: Span,
    pub attributes: Vec<Attribute>,
    /// The text of each `pragma "..."`.
    pub pragmas: Vec<String>,
    pub visibility: Option<Visibility>,
}

/// `@gpu.blockSize(64)`; the name keeps its dots.
#[derive(Debug)]
pub struct Attribute {
    pub name: Ident,
    pub actuals: Vec<Actual>,
}

#[derive(Debug)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Assign {
        op: AssignOp,
        target: Expr,
        value: Expr,
    },
    Block(Block),

    Module(ModuleDecl),
    /// `include module M;`
    Include(Ident),
    Use(UseDecl),
    Require(Vec<Expr>),
    Var(VarDecl),
    Proc(Box<ProcDecl>),
    Aggregate(AggregateDecl),
    Enum(EnumDecl),
    Interface(InterfaceDecl),
    /// `T implements I;` or `implements I(T);`
    Implements {
        ty: Option<Expr>,
        interface: Expr,
    },
    Forwarding(Forwarding),
    /// The C code in `extern { ... }`.
    ExternBlock(String),

    If {
        condition: Condition,
        then: Block,
        otherwise: Option<Block>,
    },
    Select {
        subject: Expr,
        cases: Vec<When>,
    },
    While {
        condition: Condition,
        body: Block,
    },
    DoWhile {
        body: Block,
        condition: Expr,
    },
    /// `for`, `for param`, `foreach`, `forall`, `coforall` and `[i in D] statement`.
    Loop {
        header: Box<LoopHeader>,
        body: Block,
    },
    Labeled {
        label: Ident,
        body: Box<Stmt>,
    },
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Return(Option<Expr>),
    Yield(Expr),

    Throw(Expr),
    /// `try`, or with `halts`, `try!`.
    Try {
        body: Block,
        catches: Vec<Catch>,
        halts: bool,
    },
    Defer(Block),
    Delete(Vec<Expr>),
    Manage {
        managers: Vec<Manager>,
        body: Block,
    },
    /// `init this;`
    InitThis,

    On {
        target: Expr,
        body: Block,
    },
    /// `on target var x = ...;`
    RemoteVar {
        target: Expr,
        declaration: VarDecl,
    },
    Local {
        condition: Option<Expr>,
        body: Block,
    },
    Serial {
        condition: Option<Expr>,
        body: Block,
    },
    Sync(Block),
    Begin {
        intents: Vec<TaskIntent>,
        body: Block,
    },
    Cobegin {
        intents: Vec<TaskIntent>,
        body: Block,
    },

    /// Stands for text that did not parse; an error has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Plain,
    /// `+=` and its kin.
    Compound(BinaryOp),
    /// `<=>`
    Swap,
    /// `reduce=`
    Reduce,
}

#[derive(Debug)]
pub enum Condition {
    Expr(Expr),
    /// `if const c = e`, or with `mutable`, `if var c = e`.
    Binding {
        name: Ident,
        mutable: bool,
        value: Expr,
    },
}

/// A `when`; with no `values`, the `otherwise`.
#[derive(Debug)]
pub struct When {
    pub values: Vec<Expr>,
    pub body: Block,
}

/// All of a loop but its body, shared by loop statements and loop expressions.
#[derive(Debug)]
pub struct LoopHeader {
    pub kind: LoopKind,
    pub index: Option<Pattern>,
    pub iterand: Expr,
    pub intents: Vec<TaskIntent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    ForParam,
    Foreach,
    Forall,
    /// `[i in D]`
    Bracket,
    Coforall,
}

/// One item of a `with (...)` clause.
#[derive(Debug)]
pub struct TaskIntent {
    pub name: Ident,
    pub kind: TaskIntentKind,
}

#[derive(Debug)]
pub enum TaskIntentKind {
    /// `ref x`, `const in x`...: how the outer variable is seen.
    Outer(Intent),
    /// `+ reduce x`
    Reduce(ReduceOp),
    /// `var x: T = e`, and `const` or `ref` with a type or a value: a new variable in each task.
    Private { kind: super::VarKind, ty: Option<Expr>, init: Option<Expr> },
}

#[derive(Debug)]
pub struct Catch {
    pub name: Option<Ident>,
    pub ty: Option<Expr>,
    pub body: Block,
}

/// `manager as ref resource`
#[derive(Debug)]
pub struct Manager {
    pub manager: Expr,
    pub kind: Option<super::VarKind>,
    pub resource: Option<Ident>,
}

impl Stmt {
    /// The blocks directly in it, in order, but for that of a module.
    pub fn blocks(&self) -> Vec<&Block> {
        use StmtKind::*;
        match &self.kind {
            Block(body)
            | Defer(body)
            | Sync(body)
            | While { body, .. }
            | DoWhile { body, .. }
            | Loop { body, .. }
            | Manage { body, .. }
            | On { body, .. }
            | Local { body, .. }
            | Serial { body, .. }
            | Begin { body, .. }
            | Cobegin { body, .. } => vec![body],
            Proc(decl) => Vec::from_iter(&decl.body),
            Aggregate(decl) => vec![&decl.body],
            If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
            Select { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            Try { body, catches, .. } => {
                [body].into_iter().chain(catches.iter().map(|it| &it.body)).collect()
            }
            Labeled { body, .. } => body.blocks(),
            _ => Vec::new(),
        }
    }
}
