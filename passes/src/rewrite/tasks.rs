//! A loop's `init` and `deinit`, from its regions to the code that runs once for each task.
//!
//! Outlining makes one function of all three regions, so that the analyses see the whole of a task:
//!
//! ```mlir
//! par.forall (%n) init { a } body { b } deinit { c }    =>    a; par.iteration { b }; c
//! ```
//!
//! A mapping then either [puts its loop](run_task) at the `par.iteration`, or
//! [drops that](task_of_one_iteration) and repeats the whole.

use belfry_dialects::ops::{Forall, Function};
use belfry_dialects::{Builder, Operation, Value};
use indexmap::IndexSet;

use super::outline::into_function;
use super::simplify::simplify;
use super::splice::splice;
use crate::analysis::arguments::{Arguments, OutlinedLoop, iteration_of};
use crate::analysis::captures::free_values;

/// Moves the `init` and `deinit` of `forall` to the insertion point, around what `run` puts there.
/// That takes the private variables, and its result is returned.
pub fn splice_task<T>(b: &Builder, forall: Forall, run: impl FnOnce(&[Value]) -> T) -> T {
    let types: Vec<_> = forall.privates().iter().map(|it| it.ty().element()).collect();
    let declare = |value: Value| {
        let variable = b.variable(value.ty(), None);
        b.store(value, variable);
        variable
    };
    let privates: Vec<_> = splice(b, forall.init(), &[], &types).into_iter().map(declare).collect();
    let result = run(&privates);
    if !forall.deinit().is_empty() {
        splice(b, forall.deinit(), &privates, &[]);
    }
    [forall.init(), forall.deinit()].iter().for_each(|region| region.clear());
    result
}

/// Makes the body of `forall` a whole task, with a `par.iteration`. It must be outlined next.
pub fn merge_task(forall: Forall) {
    if !forall.has_init() {
        return;
    }
    // The second only holds the new body until the old one has left.
    let (outside, totals) = (Builder::before(*forall), Value::types(&forall.results()));
    let (iteration, task) = (outside.iteration(&totals), outside.iteration(&totals));
    let b = outside.in_block(task.body().add_block(&Value::types(&forall.operands())));
    splice_task(&b, forall, |privates| {
        iteration.body().take_blocks(forall.body());
        iteration.body().entry().bind_arguments(&[&b.block().arguments(), privates].concat());
        b.insert(*iteration);
    });
    b.par_yield(&iteration.results());
    forall.body().take_blocks(task.body());
    task.erase();
}

/// As [`merge_task`], for every loop in a `scope` that is only there to be analysed.
pub fn merge_all_tasks(scope: Operation) {
    scope.find_all::<Forall>().into_iter().for_each(merge_task);
}

/// Runs one task, whose iterations `repeat` runs, and returns the accumulators that it does.
/// `repeat` is given the loop without its `init` and `deinit`, and the arguments of that.
pub fn run_task(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    repeat: impl FnOnce(&Builder, &OutlinedLoop, &Arguments) -> Vec<Value>,
) -> Vec<Value> {
    if !source.has_tasks() {
        return repeat(b, source, arguments);
    }
    let task = b.clone_op(source.body);
    let iteration = iteration_of(task).expect("it is a copy");
    let mut own = task.body().entry().arguments();
    own.truncate(own.len() - arguments.captures.len());
    let used: IndexSet<_> = own.iter().copied().chain(free_values([iteration.body()])).collect();
    let mut parameters = Vec::from_iter(used);

    let (top, outputs) = (Builder::before(*source.body), task.outputs());
    let body = into_function(&top, "iteration", iteration.body(), &parameters, &outputs);
    let inner = Arguments { captures: parameters.split_off(own.len()), ..arguments.clone() };
    let totals = repeat(&Builder::before(*iteration), &OutlinedLoop { body, ..*source }, &inner);
    iteration.replace_with(&totals);
    body.erase();

    let unused: Vec<_> = own.iter().map(|it| b.poison(it.ty())).collect();
    let totals = splice(b, task.body(), &[&unused[..], &arguments.captures].concat(), &outputs);
    task.erase();
    totals
}

/// A copy of the loop's body in which each iteration is a task, if it has tasks. The caller erases it.
pub fn task_of_one_iteration(source: &OutlinedLoop) -> Option<Function> {
    let task = source.has_tasks().then(|| Builder::before(*source.body).clone_op(source.body))?;
    let iteration = iteration_of(task).expect("it is a copy");
    let b = Builder::before(*iteration);
    iteration.replace_with(&splice(&b, iteration.body(), &[], &task.outputs()));
    simplify(*task);
    Some(task)
}
