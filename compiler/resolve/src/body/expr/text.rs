//! What the compiler itself knows of strings and bytes: their `param`s, and ranges of their indices.

use belfry_diagnostics::Span;
use belfry_syntax::ast;
use belfry_typed::{BinaryOp, Constant, Expr, TypeId};

use super::arithmetic::scalar_op;
use super::fold;
use crate::body::BodyResolver;
use crate::error::Result;
use crate::lang_items::Builtin;

impl BodyResolver<'_, '_> {
    pub(super) fn bytes_constant(&mut self, bytes: &[u8], span: Span) -> Result<Expr> {
        let decl = self.builtin_decl(Builtin::Bytes);
        let text: String = bytes.iter().copied().map(char::from).collect();
        let ty = self.record_type(decl, Vec::new(), span)?;
        Ok(Expr::constant(Constant::Bytes(text.as_str().into()), ty, span))
    }

    /// Replaces each bound that is a `byteIndex` or a `codepointIndex` by its number, and returns
    /// that type.
    pub(super) fn unwrap_text_indices(&self, bounds: &mut [Expr]) -> Option<TypeId> {
        let mut index_type = None;
        for bound in bounds {
            if matches!(
                self.types().builtin_of(bound.ty),
                Some(Builtin::ByteIndex | Builtin::CodepointIndex)
            ) {
                index_type = Some(bound.ty);
                *bound = self.field(bound.clone(), 0);
            }
        }
        index_type
    }
}

/// The bytes of a `param` string or bytes.
pub(super) fn bytes_of(constant: Option<Constant>) -> Vec<u8> {
    match constant {
        Some(Constant::String(text)) => text.as_bytes().to_vec(),
        Some(Constant::Bytes(text)) => text.chars().map(|byte| byte as u8).collect(),
        _ => unreachable!("the library passes a param string or bytes"),
    }
}

pub(super) fn fold_strings(
    op: ast::BinaryOp,
    left: &Expr,
    right: &Expr,
    span: Span,
) -> Option<Expr> {
    let (make, a, b): (fn(_) -> _, _, _) = match (left.as_constant()?, right.as_constant()?) {
        (Constant::String(a), Constant::String(b)) => (Constant::String, a, b),
        (Constant::Bytes(a), Constant::Bytes(b)) => (Constant::Bytes, a, b),
        _ => return None,
    };
    match scalar_op(op)? {
        BinaryOp::Add => {
            Some(Expr::constant(make(format!("{a}{b}").as_str().into()), left.ty, span))
        }
        BinaryOp::Compare(comparison) => {
            let holds = fold::compare(comparison, Constant::String(a), Constant::String(b));
            Some(Expr::bool(holds, span))
        }
        _ => None,
    }
}
