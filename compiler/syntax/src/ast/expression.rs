//! Expressions, types included.

use belfry_diagnostics::Span;

use super::{Ident, LoopHeader, Name, ProcDecl, VarDecl};

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// Whether this is just the identifier `name`.
    pub fn is_name(&self, name: &str) -> bool {
        matches!(self.kind, ExprKind::Name(own) if own == name)
    }

    /// Whether this is `?` alone.
    pub fn is_question_mark(&self) -> bool {
        matches!(self.kind, ExprKind::Query(None))
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    /// An identifier, or a reserved word that names a value or a type: `this`, `nil`, `none`,
    /// `int`, `domain`, `locale`, `owned`, `record`, `enum`...
    Name(Name),
    /// `_` in a tuple that is assigned to.
    Ignored,
    /// `?t`, or `?` alone.
    Query(Option<Ident>),
    /// `base.member`, also for `.type`, `.domain` and `.locale`.
    Member {
        base: Box<Expr>,
        member: Ident,
    },
    /// `f(a)`, or with `square`, `f[a]`.
    Call {
        callee: Box<Expr>,
        actuals: Vec<Actual>,
        square: bool,
    },
    /// `__primitive("name", a)`
    Primitive {
        name: String,
        actuals: Vec<Actual>,
    },
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `value: ty`
    Cast {
        value: Box<Expr>,
        ty: Box<Expr>,
    },
    /// `a..b`, `a..`, `..b`, `..`, or with `open`, `a..<b`.
    Range {
        low: Option<Box<Expr>>,
        high: Option<Box<Expr>>,
        open: bool,
    },
    /// `(a, b)` or `(a,)`. Plain parentheses leave no node.
    Tuple(Vec<Expr>),
    /// `(...tuple)`
    Expand(Box<Expr>),
    /// `[a, b]`
    Array(Vec<Expr>),
    /// `[a, b; c, d]`, with the elements in row-major order.
    ShapedArray {
        shape: Vec<usize>,
        elements: Vec<Expr>,
    },
    /// `[key => value]`
    AssociativeArray(Vec<(Expr, Expr)>),
    /// `{a..b, c..d}`
    Domain(Vec<Expr>),
    /// `[a..b, c..d] T`, `[D] T`, `[?D]`, `[]`. Where a value is wanted, `[D] e` is a `forall`
    /// expression with no index; only resolution can tell.
    ArrayType {
        domain: Vec<Expr>,
        element: Option<Box<Expr>>,
    },
    /// `else` is absent only in the body of a loop expression, where this filters.
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    /// `for i in D do e`, `forall`, `foreach`, and `[i in D] e`.
    Loop {
        header: Box<LoopHeader>,
        body: Box<Expr>,
    },
    /// `zip(a, b)`
    Zip(Vec<Expr>),
    Reduce {
        op: ReduceOp,
        operand: Box<Expr>,
    },
    Scan {
        op: ReduceOp,
        operand: Box<Expr>,
    },
    /// `new R(a)`, where `ty` is `R`; in `new owned C(a)` it is `owned C`.
    New {
        ty: Box<Expr>,
        actuals: Vec<Actual>,
    },
    /// `owned C`, `atomic int`...
    Decorated {
        decorator: TypeDecorator,
        ty: Box<Expr>,
    },
    /// `let a = 1, b = 2 in body`
    Let {
        declaration: Box<VarDecl>,
        body: Box<Expr>,
    },
    /// `try e`, or with `halts`, `try! e`.
    Try {
        operand: Box<Expr>,
        halts: bool,
    },
    /// An anonymous procedure or, with no body, a procedure type.
    Proc(Box<ProcDecl>),
    /// `T implements I`, or `implements I(T)`, in a `where` clause.
    Implements {
        ty: Option<Box<Expr>>,
        interface: Box<Expr>,
    },
    /// Stands for text that did not parse; an error has been reported.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Int(u64),
    Real(f64),
    Imag(f64),
    /// With escapes decoded.
    String(String),
    Bytes(Vec<u8>),
    /// `c"text"`
    CString(String),
}

/// An argument at a call: `value` or `name = value`.
#[derive(Debug)]
pub struct Actual {
    pub name: Option<Ident>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    /// Postfix `!`
    Unwrap,
    /// Postfix `?`
    Nilable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    By,
    Align,
    /// `#`
    Count,
    Dmapped,
}

impl UnaryOp {
    /// The operator as written, which is also the name of its overloads.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not | Self::Unwrap => "!",
            Self::BitNot => "~",
            Self::Nilable => "?",
        }
    }
}

impl BinaryOp {
    pub fn with_symbol(symbol: &str) -> Option<Self> {
        use BinaryOp::*;
        let all = [
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
            Power,
            ShiftLeft,
            ShiftRight,
            BitAnd,
            BitOr,
            BitXor,
            Equal,
            NotEqual,
            Less,
            LessEqual,
            Greater,
            GreaterEqual,
            By,
            Align,
            Count,
        ];
        all.into_iter().find(|op| op.symbol() == symbol)
    }

    /// The operator as written, which is also the name of its overloads.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::By => "by",
            Self::Align => "align",
            Self::Count => "#",
            Self::Dmapped => "dmapped",
        }
    }
}

/// What stands before `reduce` or `scan`.
#[derive(Debug)]
pub enum ReduceOp {
    /// `+ * && || & | ^`
    Operator(BinaryOp),
    /// `min`, `maxloc`, or a user's class.
    Named(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDecorator {
    Owned,
    Shared,
    Borrowed,
    Unmanaged,
    Atomic,
    Sync,
    Single,
    Sparse,
}
