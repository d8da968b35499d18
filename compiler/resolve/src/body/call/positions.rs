//! Which actual goes to which formal or field, before any type is looked at.

use belfry_typed::Name;

use super::Call;
use super::unresolved::Mismatch;
use crate::declarations::Formal;

/// For each formal, the positions of its actuals.
pub fn assign_actuals(formals: &[Formal], call: &Call) -> Result<Vec<Vec<usize>>, Mismatch> {
    let mut assigned = vec![Vec::new(); formals.len()];
    let mut positional = Vec::new();
    for (index, actual) in call.actuals.iter().enumerate() {
        let Some(name) = actual.name else {
            positional.push(index);
            continue;
        };
        let formal = formals.iter().position(|formal| formal.name.name == name);
        let formal = formal.filter(|&formal| assigned[formal].is_empty());
        assigned[formal.ok_or(Mismatch::Name(name))?].push(index);
    }
    let unnamed: Vec<_> =
        (0..formals.len()).filter(|&formal| assigned[formal].is_empty()).collect();
    let mut positional = positional.into_iter();
    for (order, &formal) in unnamed.iter().enumerate() {
        // Variable arguments leave one actual for each later formal.
        let later = unnamed.len() - order - 1;
        let count = if formals[formal].variadic.is_some() {
            positional.len().saturating_sub(later)
        } else {
            1
        };
        assigned[formal].extend(positional.by_ref().take(count));
    }
    let unserved = formals
        .iter()
        .zip(&assigned)
        .find(|(formal, actuals)| actuals.is_empty() && formal.default.is_none());
    match (unserved, positional.len()) {
        (Some((formal, _)), _) => Err(Mismatch::Missing(formal.name.name)),
        (None, 0) => Ok(assigned),
        (None, _) => Err(Mismatch::Count),
    }
}

/// For each actual, the position of the field that it names, or else of the next one that no actual
/// names. `None` if there is no such field left.
pub fn assign_fields(fields: &[Name], actuals: &[Option<Name>]) -> Vec<Option<usize>> {
    let mut is_taken = vec![false; fields.len()];
    let position = |actual: &Option<Name>| {
        let suits = |field| actual.map_or(!actuals.contains(&Some(field)), |name| name == field);
        let free = (0..fields.len()).find(|&index| !is_taken[index] && suits(fields[index]))?;
        is_taken[free] = true;
        Some(free)
    };
    actuals.iter().map(position).collect()
}
