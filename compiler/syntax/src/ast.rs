//! The syntax tree: what was written, with no meaning attached.
//!
//! Chapel has no separate grammar of types, so a type is an [`Expr`].

mod declaration;
mod expression;
mod statement;

use belfry_diagnostics::Span;
pub use declaration::*;
pub use expression::*;
pub use statement::*;

/// An interned identifier.
pub type Name = ustr::Ustr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

impl Ident {
    pub fn this(span: Span) -> Self {
        Ident { name: "this".into(), span }
    }

    pub fn unnamed(span: Span) -> Self {
        Ident { name: Name::default(), span }
    }
}

/// What a declaration, a formal or a loop index binds.
#[derive(Debug)]
pub enum Pattern {
    Name(Ident),
    /// `_`
    Ignored(Span),
    /// `(a, (b, _))`
    Tuple(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn names(&self) -> Vec<Ident> {
        match self {
            Pattern::Name(name) => vec![*name],
            Pattern::Ignored(_) => Vec::new(),
            Pattern::Tuple(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Pattern::Name(Ident { span, .. })
            | Pattern::Ignored(span)
            | Pattern::Tuple(_, span) => *span,
        }
    }
}
