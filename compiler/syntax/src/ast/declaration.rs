//! Declarations.

use super::{Block, Expr, Ident, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Private,
}

/// `extern` or `export`, with the C name if one is given.
#[derive(Debug)]
pub enum Linkage {
    Chapel,
    Extern(Option<Expr>),
    Export(Option<Expr>),
}

#[derive(Debug)]
pub struct ModuleDecl {
    pub name: Ident,
    pub prototype: bool,
    pub body: Block,
}

/// A `use` or an `import` statement.
#[derive(Debug)]
pub struct UseDecl {
    pub is_import: bool,
    pub clauses: Vec<UseClause>,
}

/// `A.B as C only x`. The path may start with `this` or `super`.
#[derive(Debug)]
pub struct UseClause {
    pub path: Vec<Ident>,
    /// `_` is an ordinary name here.
    pub rename: Option<Ident>,
    pub limit: Limit,
}

#[derive(Debug)]
pub enum Limit {
    None,
    /// `only a, b as c`, and `import M.{a, b as c}`. `only;` is an empty list.
    Only(Vec<Renamed>),
    /// `except a, b`. A `*` here names the operator.
    Except(Vec<Ident>),
}

impl Limit {
    /// What `name` was called before this limit, if it passes.
    pub fn original(&self, name: super::Name) -> Option<super::Name> {
        match self {
            Limit::None => Some(name),
            Limit::Except(hidden) => hidden.iter().all(|other| other.name != name).then_some(name),
            Limit::Only(listed) => listed
                .iter()
                .find(|item| item.rename.unwrap_or(item.name).name == name)
                .map(|item| item.name.name),
        }
    }
}

#[derive(Debug)]
pub struct Renamed {
    pub name: Ident,
    pub rename: Option<Ident>,
}

/// `var a, b: int, c = 1.0;`, and likewise `const`, `ref`, `param` and `type`.
#[derive(Debug)]
pub struct VarDecl {
    pub kind: VarKind,
    pub config: bool,
    pub linkage: Linkage,
    /// As written: `a` above has neither a type nor a value, and takes them from `b`.
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    Var,
    Const,
    Ref,
    ConstRef,
    Param,
    Type,
}

#[derive(Debug)]
pub struct Declarator {
    pub pattern: Pattern,
    pub ty: Option<Expr>,
    /// `noinit` is the name `noinit`.
    pub init: Option<Expr>,
}

#[derive(Debug)]
pub struct ProcDecl {
    pub kind: ProcKind,
    /// An operator's name is its symbol; `init=` is one name; an anonymous procedure's is empty.
    pub name: Ident,
    pub inline: bool,
    pub is_override: bool,
    pub linkage: Linkage,
    /// `R` in `proc R.f()`.
    pub receiver: Option<Expr>,
    /// `ref` in `proc ref f()`.
    pub this_intent: Intent,
    /// `None` for a procedure without parentheses.
    pub formals: Option<Vec<Formal>>,
    pub return_intent: Intent,
    pub return_type: Option<Expr>,
    pub throws: bool,
    pub where_clause: Option<Expr>,
    pub lifetimes: Vec<Lifetime>,
    pub body: Option<Block>,
}

/// One part of a `lifetime` clause.
#[derive(Clone, Copy, Debug)]
pub enum Lifetime {
    /// `return a`
    Returns(Ident),
    /// `shorter < longer`, `longer > shorter` or `shorter = longer`. Each side of `==` is both.
    Within { shorter: Ident, longer: Ident },
}

impl ProcDecl {
    /// As opposed to a symbol, or to nothing.
    pub fn is_named_by_word(&self) -> bool {
        self.name.name.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcKind {
    Proc,
    Iter,
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intent {
    Default,
    Const,
    ConstIn,
    ConstRef,
    In,
    Out,
    InOut,
    Ref,
    Param,
    Type,
}

impl Intent {
    /// Whether the actual must be a place, which the procedure may change.
    pub fn changes_actual(self) -> bool {
        matches!(self, Self::Ref | Self::Out | Self::InOut)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::Ref | Self::ConstRef)
    }

    /// Whether the argument or the result is known at compile time.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Param | Self::Type)
    }
}

#[derive(Debug)]
pub struct Formal {
    pub intent: Intent,
    pub pattern: Pattern,
    pub ty: Option<Expr>,
    pub default: Option<Expr>,
    pub variadic: Option<Variadic>,
}

/// The `...` after a formal, with its count: `...3`, `...?k` or none.
#[derive(Debug)]
pub struct Variadic {
    pub count: Option<Expr>,
}

#[derive(Debug)]
pub struct AggregateDecl {
    pub kind: AggregateKind,
    pub name: Ident,
    pub linkage: Linkage,
    /// The parent class and the interfaces, after `:`.
    pub parents: Vec<Expr>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggregateKind {
    Record,
    Class,
    Union,
}

#[derive(Debug)]
pub struct EnumDecl {
    pub name: Ident,
    pub constants: Vec<EnumConstant>,
}

#[derive(Debug)]
pub struct EnumConstant {
    pub name: Ident,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct InterfaceDecl {
    pub name: Ident,
    pub formals: Vec<Ident>,
    pub body: Block,
}

#[derive(Debug)]
pub enum Forwarding {
    /// `forwarding var x: T;`
    Field(VarDecl),
    /// `forwarding e only f;`
    Expr { target: Expr, limit: Limit },
}
