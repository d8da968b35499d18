//! A reference or a borrow may not outlive the variable that it depends on.
//!
//! ```chapel
//! proc fresh(): borrowed C { var made = new C(); return made.borrow(); }    // refused
//! var kept: borrowed C?; { var brief = new C(); kept = brief.borrow(); }    // refused
//! ```

use belfry_diagnostics::{Diagnostic, Span};
use belfry_typed::*;
use rustc_hash::FxHashMap;

use crate::origins::{Origin, Origins, returned_values};

pub fn check<'p>(
    program: &'p Program,
    origins: &mut Origins<'p>,
    function: FunctionId,
    body: &'p Block,
) -> Vec<Diagnostic> {
    origins.enter(function);
    let mut depths = FxHashMap::default();
    let owned = program.functions[function]
        .parameters
        .iter()
        .filter(|&&it| program.variables[it].holds.owns());
    depths.extend(owned.map(|&formal| (formal, 1)));
    note_depths(Node::Block(body), 0, &mut depths);
    // How many blocks are around a local that owns its value. Anything else outlives the call.
    let depth = |origin: &Origin| match origin {
        Origin::Variable(id)
            if program.variables[*id].holds.owns() && program.variables[*id].owner.is_some() =>
        {
            Some((*depths.get(id)?, *id))
        }
        _ => None,
    };
    let refuse = |span: Span, what: String, brief: VariableId| {
        let Variable { name, span: declared, .. } = program.variables[brief];
        let owner =
            if name.is_empty() { "a temporary value".to_owned() } else { format!("'{name}'") };
        Diagnostic::error(span, format!("{what} would outlive {owner}"))
            .with_note(declared, format!("{owner} is declared here, and ends with its block"))
    };

    let mut mistakes = Vec::new();
    for result in returned_values(body) {
        if let Some((_, brief)) = origins.of_returned(function, result).iter().find_map(depth) {
            let what = if program.returns_reference(function) { "reference" } else { "borrow" };
            mistakes.push(refuse(result.span, format!("the {what} that is returned"), brief));
        }
    }
    for node in Node::Block(body).descendants() {
        let (holders, value, span) = match node {
            Node::Expr(Expr { kind: ExprKind::Store { target, value }, span, .. }) => {
                (origins.of_place(target), &**value, span)
            }
            Node::Stmt(Stmt { kind: StmtKind::Initialize { variable, value }, span }) => {
                (vec![Origin::Variable(*variable)], value, span)
            }
            _ => continue,
        };
        let Some((inner, brief)) = origins.of_borrows(value).iter().filter_map(depth).max() else {
            continue;
        };
        let lasts_longer = |holder: &Origin| match *holder {
            Origin::Variable(id) if is_given(program, function, id) => Some(id),
            Origin::Variable(id) => depth(holder).filter(|&(outer, _)| outer < inner).map(|_| id),
            Origin::LentTo(id) => Some(id),
        };
        if let Some(holder) = holders.iter().find_map(lasts_longer) {
            mistakes.push(refuse(
                *span,
                format!("the borrow in '{}'", program.variables[holder].name),
                brief,
            ));
        }
    }
    mistakes
}

/// Whether `variable` is a global, or a formal that names its actual.
fn is_given(program: &Program, function: FunctionId, variable: VariableId) -> bool {
    let is_formal = program.functions[function].parameters.contains(&variable);
    program.variables[variable].owner.is_none()
        || is_formal && !program.variables[variable].holds.owns()
}

fn note_depths(node: Node, depth: usize, depths: &mut FxHashMap<VariableId, usize>) {
    depths.extend(node.declared_variables().into_iter().map(|variable| (variable, depth)));
    let depth = depth + usize::from(matches!(node, Node::Block(_)));
    node.children().into_iter().for_each(|child| note_depths(child, depth, depths));
}
