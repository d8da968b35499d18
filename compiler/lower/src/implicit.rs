//! What a function must be passed besides its parameters.

use belfry_typed::{
    Body, Expr, ExprKind, Function, FunctionId, Holds, Node, Primitive, Program, StmtKind,
    VariableId,
};
use index_vec::IndexVec;
use indexmap::IndexSet;

#[derive(Clone, Default, PartialEq)]
pub struct ImplicitArguments {
    /// The locals of enclosing procedures that it, or anything it calls, uses.
    pub variables: IndexSet<VariableId>,
    /// Whether it is a library function that may have to name the line of the user's call.
    pub source_line: bool,
}

/// What a piece of code refers to directly.
#[derive(Default)]
pub struct Uses {
    pub variables: IndexSet<VariableId>,
    pub callees: IndexSet<FunctionId>,
    source_line: bool,
}

pub fn of_functions(program: &Program) -> IndexVec<FunctionId, ImplicitArguments> {
    let uses: IndexVec<FunctionId, Uses> =
        program.functions.iter().map(|it| Uses::of_function(it, program)).collect();
    let mut implicit: IndexVec<FunctionId, ImplicitArguments> =
        uses.iter().map(|_| ImplicitArguments::default()).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // A callee is mostly newer than its caller, so going backwards settles in few rounds.
        for (id, uses) in uses.iter_enumerated().rev() {
            let is_outer = |variable: &VariableId| {
                program.variables[*variable].owner.is_some_and(|owner| owner != id)
            };
            let variables = uses.with_callees(&implicit).into_iter().filter(is_outer).collect();
            let source_line = program.functions[id].in_library
                && (uses.source_line
                    || uses.callees.iter().any(|&callee| implicit[callee].source_line));
            let found = ImplicitArguments { variables, source_line };
            if found != implicit[id] {
                (implicit[id], changed) = (found, true);
            }
        }
    }
    implicit
}

impl Uses {
    pub fn of(code: &[Node], program: &Program) -> Self {
        let mut uses = Uses::default();
        for node in code.iter().flat_map(|node| node.descendants()) {
            let is_thrown = match node {
                Node::Expr(Expr { kind: ExprKind::Call { function, .. }, .. }) => {
                    program.functions[*function].throws
                }
                Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Throw(_)),
                _ => false,
            };
            uses.callees.extend(program.uncaught.filter(|_| is_thrown));
            uses.variables.extend(node.mentioned_variable());
            match node {
                Node::Expr(expr) => {
                    uses.callees.extend(program.destructors.get(&expr.ty));
                    match expr.kind {
                        ExprKind::Scan { combine: function, .. }
                        | ExprKind::Call { function, .. }
                        | ExprKind::Copy { function, .. } => _ = uses.callees.insert(function),
                        ExprKind::Primitive { primitive: Primitive::SourceLine, .. } => {
                            uses.source_line = true
                        }
                        _ => {}
                    }
                }
                Node::Stmt(stmt) if let StmtKind::Loop(a_loop) = &stmt.kind => {
                    uses.callees
                        .extend(a_loop.reductions.iter().map(|reduction| reduction.combine));
                }
                _ => {}
            }
        }
        uses
    }

    /// Its variables, and then those that its callees must be passed.
    pub fn with_callees(
        &self,
        implicit: &IndexVec<FunctionId, ImplicitArguments>,
    ) -> IndexSet<VariableId> {
        let passed = self.callees.iter().flat_map(|&callee| &implicit[callee].variables);
        self.variables.iter().chain(passed).copied().collect()
    }

    /// A function also destroys the arguments that it owns.
    fn of_function(function: &Function, program: &Program) -> Self {
        let Body::Chapel(block) = &function.body else { return Self::default() };
        let mut uses = Self::of(&[Node::Block(block)], program);
        let parameters = function.parameters.iter().map(|&it| &program.variables[it]);
        let owned =
            parameters.filter(|it| matches!(it.holds, Holds::Value | Holds::MaybeInitialized));
        uses.callees.extend(owned.filter_map(|it| program.destructors.get(&it.stored)));
        uses
    }
}
