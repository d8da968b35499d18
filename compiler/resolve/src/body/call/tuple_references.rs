//! Chapel's tuple arguments refer to their records and arrays, and ours hold copies. A program
//! could tell if the procedure changed an original, so such a call is refused.

use belfry_typed::{Expr, ExprKind, FunctionId, Type, VariableId};

use crate::body::BodyResolver;
use crate::error::{Result, unsupported};

impl BodyResolver<'_, '_> {
    pub fn note_change(&mut self, variable: VariableId) {
        let function = self.id;
        if self.program.variables[variable].owner != Some(function) {
            self.instances.outer_changes.entry(function).or_default().insert(variable);
        }
    }

    pub(super) fn note_changes_of(&mut self, callee: FunctionId) {
        let changed = self.instances.outer_changes.get(&callee).cloned().unwrap_or_default();
        changed.into_iter().for_each(|variable| self.note_change(variable));
    }

    /// `argument` is passed to `callee` with the default intent.
    pub(super) fn check_tuple_argument(&self, argument: &Expr, callee: FunctionId) -> Result<()> {
        let (Type::Tuple(types), Some(changed)) =
            (&self.types()[argument.ty], self.instances.outer_changes.get(&callee))
        else {
            return Ok(());
        };
        let is_referred_to = |ty| {
            self.types().is_array(ty)
                || matches!(self.types()[ty], Type::Record(_))
                    && self.types().builtin_of(ty).is_none()
        };
        let original = |position: usize| match &argument.kind {
            ExprKind::Aggregate(parts) => match &parts[position].kind {
                ExprKind::Copy { source, .. } => source.root_variable(),
                _ => parts[position].root_variable(),
            },
            _ => argument.root_variable(),
        };
        let referred = (0..types.len()).filter(|&position| is_referred_to(types[position]));
        match referred.filter_map(original).find(|variable| changed.contains(variable)) {
            None => Ok(()),
            Some(variable) => unsupported(
                argument.span,
                format!(
                    "passing a tuple that refers to '{}' to a procedure that changes that",
                    self.program.variables[variable].name
                ),
            ),
        }
    }
}
