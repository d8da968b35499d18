//! The exports that return too soon for it to be worth letting Python's other threads run.

use belfry_typed::{
    Body, Dispatch, ExprKind, FunctionId, Node, Primitive, Program, StmtKind, Type,
};

/// With more calls than this, a procedure may be recursive.
const MAX_CALLS: usize = 200;

pub fn is_quick(program: &Program, function: FunctionId) -> bool {
    let (mut pending, mut count) = (vec![function], 0);
    while let Some(function) = pending.pop() {
        count += 1;
        let is_quick = match &program.functions[function].body {
            Body::Extern { libdevice_symbol, .. } => libdevice_symbol.is_some(),
            Body::Chapel(body) => {
                Node::Block(body).descendants().all(|it| takes_a_moment(program, it, &mut pending))
            }
        };
        if !is_quick || count > MAX_CALLS {
            return false;
        }
    }
    true
}

/// Apart from what it adds to `callees`.
fn takes_a_moment(program: &Program, node: Node, callees: &mut Vec<FunctionId>) -> bool {
    use ExprKind::*;
    match node {
        Node::Block(_) => true,
        Node::Stmt(stmt) => !matches!(
            stmt.kind,
            StmtKind::While { .. }
                | StmtKind::Loop(_)
                | StmtKind::On { .. }
                | StmtKind::Task { .. }
        ),
        Node::Expr(expr) => match &expr.kind {
            &Call { function, dispatch, .. } => {
                (callees.push(function), dispatch == Dispatch::Direct).1
            }
            // A module's array or object may be on a GPU.
            &Variable(id) if program.variables[id].owner.is_none() => {
                matches!(program.types[expr.ty], Type::Bool | Type::Int(_) | Type::Real(_))
            }
            Primitive { primitive, .. } => !matches!(
                primitive,
                self::Primitive::ArrayCopy | self::Primitive::ArrayAllocate { .. }
            ),
            Copy { .. } | Elemental(_) | IteratorCall(_) | Materialize { .. } | Scan { .. } => {
                false
            }
            _ => true,
        },
    }
}
