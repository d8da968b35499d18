//! `size-local-arrays`: finds the arrays of constant size that parallel loops make.
//!
//! ```mlir
//! par.forall ... { par.alloc "t" (...) }     =>     par.forall ... { par.alloc "t" (...) {capacity = 10} }
//! ```
//!
//! Such an array lies on the stack, where its elements may become registers. A size shows as a constant
//! only after inlining and folding, which must not come before the verdicts. So the pass does both
//! to a copy of the program, and only if some loop makes an array.
//!
//! An array that several loops or calls make gets the largest of its sizes, and none unless all are
//! constant. It skips a large array, and any that a loop with a recursive callee makes.

use belfry_dialects::ops::{Alloc, ArrayView, Dim, DimField, Forall};
use belfry_dialects::{Builder, Location, Module, Operation, SymbolTable, Value};
use indexmap::IndexSet;

use crate::Outcome;
use crate::analysis::call_graph::reachable_from;
use crate::analysis::eligibility::Eligibility;
use crate::analysis::layout::bytes_of;
use crate::rewrite::constants::forward_constants;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::inline_for_kernel;
use crate::rewrite::tasks::merge_all_tasks;

/// A GPU sets this much aside for every thread that it can run at once.
const MAX_BYTES: usize = 16 << 10;
/// Enough for an array that has the size of one that has the size of a constant's.
const ROUNDS: usize = 4;

pub fn run(module: &Module) -> Outcome {
    let symbols = module.symbols();
    let loops = module.operation().find_all::<Forall>();
    let arrays: IndexSet<_> = loops.iter().flat_map(|&it| made_by(it, &symbols)).collect();
    if arrays.is_empty() {
        return Ok(());
    }
    // In the copy, an array's capacity is its number.
    arrays.iter().enumerate().for_each(|(number, it)| _ = it.set_capacity(Some(number)));
    let copy = folded_copy(module)?;

    let (symbols, mut sizes) = (copy.symbols(), vec![Vec::new(); arrays.len()]);
    for forall in copy.operation().find_all::<Forall>() {
        let recurses = reachable_from(*forall, &symbols).len() > 1;
        for array in made_by(forall, &symbols) {
            let number = array.capacity().expect("a loop reaches it");
            sizes[number].push(constant_size(array).filter(|_| !recurses));
        }
    }
    for (array, sizes) in arrays.into_iter().zip(sizes) {
        let sizes: Option<Vec<_>> = sizes.into_iter().collect();
        array.set_capacity(sizes.and_then(|sizes| sizes.into_iter().max()));
    }
    Ok(())
}

fn made_by(forall: Forall, symbols: &SymbolTable) -> impl Iterator<Item = Alloc> + use<> {
    reachable_from(*forall, symbols).into_iter().flat_map(Operation::find_all)
}

fn constant_size(array: Alloc) -> Option<usize> {
    let ty = array.result().ty().as_array();
    let count = |dimension| local_dim(array.result(), dimension, DimField::Count)?.as_constant();
    let size = (0..ty.rank).try_fold(1_usize, |all, it| all.checked_mul(count(it)? as usize))?;
    (size.checked_mul(bytes_of(ty.element).max(1))? <= MAX_BYTES).then_some(size)
}

/// What the operation that made `array` inside a loop was given. Any other array may be resized.
fn local_dim(array: Value, dimension: usize, field: DimField) -> Option<Value> {
    array.definition()?.enclosing::<Forall>()?;
    match array.defined_by::<ArrayView>() {
        Some(view) => Some(view.dim(dimension, field)),
        None => array.defined_by::<Alloc>()?.dim(dimension, field),
    }
}

fn folded_copy(module: &Module) -> Outcome<Module> {
    let copy = Module::new();
    let top = Builder::at_end(copy.body(), Location::unknown());
    module.body().operations().into_iter().for_each(|it| _ = top.clone_operation(it));

    let facts = Eligibility::of(&copy);
    for forall in copy.operation().find_all::<Forall>().into_iter().rev() {
        if made_by(forall, &facts.symbols).next().is_some() {
            inline_for_kernel(*forall, &facts);
        }
    }
    merge_all_tasks(copy.operation());
    for _ in 0..ROUNDS {
        simplify(copy.operation());
        for dim in copy.operation().find_all::<Dim>() {
            if let Some(given) = local_dim(dim.array(), dim.dimension(), dim.field()) {
                dim.replace_with(&[given]);
            }
        }
        forward_constants(&copy);
        simplify(copy.operation());
        copy.run_mlir_passes("canonicalize")?;
    }
    Ok(copy)
}
