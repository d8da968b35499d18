//! Copy elision: a copy of a local variable becomes a move where nothing can use it afterwards.
//!
//! ```chapel
//! var a = new R();
//! var b = a;        // the last mention of `a`: no `init=` here, and no `deinit` of `a` later
//! ```

use belfry_typed::{
    Block, Body, Expr, ExprKind, Function, Holds, LabelId, Node, NodeMut, Program, Stmt, StmtKind,
    Variable, VariableId,
};
use rustc_hash::FxHashSet;

type Variables = FxHashSet<VariableId>;

pub fn run(program: &mut Program) {
    let Program { functions, variables, .. } = program;
    for Function { body, parameters, .. } in functions {
        let Body::Chapel(body) = body else { continue };
        for variable in elide_in(body, parameters, |id| may_move(&variables[id])) {
            variables[variable].holds = Holds::MaybeInitialized;
        }
    }
}

/// Returns the variables that may now have been moved from when their scope ends.
fn elide_in(
    body: &mut Block,
    parameters: &[VariableId],
    may_move: impl Fn(VariableId) -> bool,
) -> Vec<VariableId> {
    let copied = Node::Block(body).descendants().filter_map(|node| match node {
        Node::Expr(expr) => copied_variable(expr),
        _ => None,
    });
    let mut movable: Variables = copied.filter(|&variable| may_move(variable)).collect();
    let mut moved = Vec::new();
    if movable.is_empty() {
        return moved;
    }
    movable = &movable - &mentioned_under(body, |kind| matches!(kind, StmtKind::Defer(_)));
    move_results(NodeMut::Block(body), &movable);

    // An alias may be read after the variable's last mention.
    movable = &movable - &mentioned_under(body, |kind| matches!(kind, StmtKind::Alias { .. }));
    move_last_copies(body, parameters, &movable, &mut moved);
    moved
}

fn may_move(variable: &Variable) -> bool {
    variable.holds.owns() && variable.owner.is_some() && !variable.captured
}

fn copied_variable(expr: &Expr) -> Option<VariableId> {
    match &expr.kind {
        ExprKind::Copy { source, .. } => source.as_variable(),
        _ => None,
    }
}

fn mentioned_under(body: &Block, is_wanted: impl Fn(&StmtKind) -> bool) -> Variables {
    let wanted = Node::Block(body)
        .descendants()
        .filter(|node| matches!(node, Node::Stmt(stmt) if is_wanted(&stmt.kind)));
    wanted.flat_map(Node::mentions).collect()
}

/// `return a` moves `a` wherever it stands.
fn move_results(node: NodeMut, movable: &Variables) {
    match node {
        NodeMut::Stmt(Stmt { kind: StmtKind::Return(Some(result)), .. }) => {
            if let Some(variable) =
                copied_variable(result).filter(|variable| movable.contains(variable))
            {
                result.kind = ExprKind::Move(variable);
            }
        }
        NodeMut::Expr(_) => {}
        _ => node.children().into_iter().for_each(|child| move_results(child, movable)),
    }
}

/// Treats the variables that `block` and the blocks in it declare, and `parameters`.
fn move_last_copies(
    block: &mut Block,
    parameters: &[VariableId],
    movable: &Variables,
    moved: &mut Vec<VariableId>,
) {
    let declared = block.statements.iter().filter_map(|stmt| match stmt.kind {
        StmtKind::Declare { variable, .. } => Some(variable),
        _ => None,
    });
    let own: Vec<_> = declared
        .chain(parameters.iter().copied())
        .filter(|variable| movable.contains(variable))
        .collect();
    moved.extend(own.into_iter().filter(|&variable| {
        move_before_returns(block, variable, &[]) | move_last_copy(block, variable)
    }));
    for inner in block.statements.iter_mut().flat_map(scopes_in) {
        move_last_copies(inner, &[], movable, moved);
    }
}

/// The blocks of `stmt` whose variables end with them, as those of a loop's tasks do not.
fn scopes_in(stmt: &mut Stmt) -> Vec<&mut Block> {
    if let StmtKind::Loop(ref mut a_loop) = stmt.kind {
        return vec![&mut a_loop.body];
    }
    let blocks = NodeMut::Stmt(stmt).children().into_iter().filter_map(|child| match child {
        NodeMut::Block(block) => Some(block),
        _ => None,
    });
    blocks.collect()
}

/// What follows a branch that returns does not count as a later mention for that branch, unless it
/// may also jump to one of `labels`, after which the variable is still in scope.
fn move_before_returns(block: &mut Block, variable: VariableId, labels: &[LabelId]) -> bool {
    let mut moved = false;
    for stmt in &mut block.statements {
        let branches = match &mut stmt.kind {
            StmtKind::Block(inner) => vec![inner],
            StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
            _ => continue,
        };
        for branch in branches {
            let labels = [labels, branch.label.as_slice()].concat();
            moved |= move_before_returns(branch, variable, &labels);
            let always_returns = branch.ends_in_return()
                && !labels.iter().any(|&label| Node::Block(branch).exits_to(label));
            moved |= always_returns && move_last_copy(branch, variable);
        }
    }
    moved
}

/// Whether the last mention of `variable` in `block` was a copy, which is now a move.
fn move_last_copy(block: &mut Block, variable: VariableId) -> bool {
    let count =
        |stmt: &Stmt| Node::Stmt(stmt).mentions().filter(|&other| other == variable).count();
    let Some(last) = block.statements.iter_mut().rfind(|stmt| count(stmt) > 0) else {
        return false;
    };
    let only_mention = count(last) == 1;
    match &mut last.kind {
        StmtKind::Block(inner) => move_last_copy(inner, variable),
        // Both arms move it, or else the one that does not is the end of the procedure.
        StmtKind::If { then, otherwise, .. } => {
            let mut arms = [then.clone(), otherwise.clone()];
            let moved = arms.each_mut().map(|arm| move_last_copy(arm, variable));
            let agree = arms.iter().zip(moved).all(|(arm, moved)| moved || arm.ends_in_return());
            if agree {
                [*then, *otherwise] = arms;
            }
            agree && moved.contains(&true)
        }
        StmtKind::Declare { .. }
        | StmtKind::Initialize { .. }
        | StmtKind::Expr(_)
        | StmtKind::Throw(_)
        | StmtKind::Yield(_)
        | StmtKind::Return(_) => only_mention && move_in(NodeMut::Stmt(last), variable),
        _ => false,
    }
}

fn move_in(node: NodeMut, variable: VariableId) -> bool {
    match node {
        NodeMut::Expr(expr) if copied_variable(expr) == Some(variable) => {
            expr.kind = ExprKind::Move(variable);
            true
        }
        // These evaluate their parts many times.
        NodeMut::Expr(Expr { kind: ExprKind::Elemental(_), .. })
        | NodeMut::Stmt(Stmt { kind: StmtKind::Loop(_), .. }) => false,
        _ => node.children().into_iter().any(|child| move_in(child, variable)),
    }
}
