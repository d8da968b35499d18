//! The attributes that concern GPUs. Those of other tools are ignored.

use belfry_syntax::ast::{self, LoopKind, StmtKind};
use belfry_typed::{Assertion, Expr, ExprKind, NodeMut, Stmt};

use crate::error::{Result, error, unsupported};
use crate::resolver::Resolver;

fn assertion(attribute: &ast::Attribute) -> Option<Assertion> {
    match attribute.name.name.as_str() {
        "assertOnGpu" => Some(Assertion::OnGpu),
        "gpu.assertEligible" => Some(Assertion::Eligible),
        _ => None,
    }
}

impl Resolver<'_> {
    pub(super) fn check_attributes(&self, stmt: &ast::Stmt) -> Result<()> {
        for (position, attribute) in stmt.attributes.iter().enumerate() {
            let ast::Ident { name, span } = attribute.name;
            if assertion(attribute).is_none() {
                match name.as_str() {
                    "gpu.blockSize" | "gpu.itersPerThread" => {
                        return unsupported(span, format!("@{name}"));
                    }
                    other if other.starts_with("gpu.") => {
                        return error(span, format!("unknown attribute '@{name}'"));
                    }
                    _ => continue,
                }
            }
            if stmt.attributes[..position].iter().any(|earlier| earlier.name.name == name) {
                return error(span, "can apply this attribute only once per loop");
            }
            let keyword = match &stmt.kind {
                StmtKind::Loop { header, .. } => match header.kind {
                    LoopKind::Forall | LoopKind::Foreach | LoopKind::Bracket => continue,
                    LoopKind::For | LoopKind::ForParam => "for",
                    LoopKind::Coforall => "coforall",
                },
                StmtKind::While { .. } => "while",
                StmtKind::DoWhile { .. } => "do-while",
                StmtKind::Var(_) => continue,
                StmtKind::Proc(_) => {
                    return error(
                        stmt.span,
                        format!("functions do not currently support the @{name} attribute"),
                    );
                }
                _ => {
                    return error(
                        stmt.span,
                        format!("@{name} applies only to loops and variable declarations"),
                    );
                }
            };
            return error(
                stmt.span,
                format!(
                    "loop marked with @{name}, but '{keyword}' loops don't support GPU execution"
                ),
            );
        }
        Ok(())
    }

    /// Marks the outermost parallel loops in `resolved` with the assertion that `stmt` carries.
    pub(super) fn apply_assertion(&self, stmt: &ast::Stmt, resolved: &mut [Stmt]) -> Result<()> {
        let strongest = stmt
            .attributes
            .iter()
            .filter_map(assertion)
            .max_by_key(|&assertion| assertion == Assertion::OnGpu);
        let Some(assertion) = strongest else { return Ok(()) };
        match resolved.iter_mut().map(|stmt| mark(NodeMut::Stmt(stmt), assertion)).sum::<usize>() {
            0 if matches!(stmt.kind, StmtKind::Var(_)) => error(
                stmt.span,
                "Found GPU attributes on a variable declaration, but no subexpression to apply them to",
            ),
            _ => Ok(()),
        }
    }
}

/// Returns how many loops it marked.
fn mark(node: NodeMut, assertion: Assertion) -> usize {
    match node {
        NodeMut::Stmt(Stmt { kind: belfry_typed::StmtKind::Loop(a_loop), .. })
            if a_loop.kind != belfry_typed::LoopKind::Serial =>
        {
            a_loop.assertion = Some(assertion);
            1
        }
        NodeMut::Expr(Expr { kind: ExprKind::Materialize { assertion: slot, .. }, .. }) => {
            *slot = Some(assertion);
            1
        }
        _ => node.children().into_iter().map(|child| mark(child, assertion)).sum(),
    }
}
