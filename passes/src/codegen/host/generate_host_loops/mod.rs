//! `generate-host-loops`: makes the functions through which the host's threads run each loop.
//!
//! ```mlir
//! par.loop @l rank 1 body @l.body
//! =>
//! func.func private @l.host(%arguments: !llvm.ptr, %begin: i64, %end: i64, %total: !llvm.ptr) {
//!   scf.for %p = %begin to %end step %c1 { ...the body... }
//! ```
//!
//! Iterations are numbered in row-major order. They are run row by row, so that the innermost loop
//! is a plain one that LLVM can vectorise. A reduction also gets a function that merges two totals,
//! and a scan one that adds the total of the earlier threads to the prefixes that a thread stored.
//! Each call of the first function is one task, and the runtime never gives it an empty range.
//! Where the program may have several nodes, an eligible loop has a second, which tests each address.

mod groups;

use belfry_dialects::ops::{AtomicUpdate, BinaryOp, Function, IntPredicate, Loop, Scratch, View};
use belfry_dialects::{Builder, Module, Operation, Optimization, Type, Value};

use crate::Runtime;
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::layout::ArrayForm;
use crate::report::remarks::Remarks;
use crate::rewrite::scan::{Scan, scan_serially};
use crate::rewrite::scope::Scope;
use crate::rewrite::scratch::place;
use crate::rewrite::splice::splice_function;
use crate::rewrite::tasks::run_task;

pub fn run(module: &Module, remarks: &mut Remarks) {
    let (mut scope, target) = (Scope::of(module.body()), module.target());
    for op in
        module.top_level::<Loop>().into_iter().filter(|op| op.host().is_none() && !op.is_gpu_only())
    {
        let source = OutlinedLoop::of(op, &scope.symbols);
        if let Some(scan) = Scan::of(&source) {
            let body = scan.define_correction();
            op.set_host_prefix(define_range(&OutlinedLoop { body, ..source }, "add_prefix", false));
            body.erase();
            scan_serially(*source.body);
        }
        // Without `--fast`, LLVM does not vectorise.
        let is_jammed = target.fast
            && target.allows(Optimization::JamLoops)
            && groups::pay(&source, &mut remarks.about(Optimization::JamLoops));
        op.set_host(define_range(&source, "host", is_jammed));
        if module.names_nodes() && op.is_eligible() {
            op.set_wide_host(define_range(&source, "wide", false));
            let [narrow, wide] =
                [op.host(), op.wide_host()].map(|it| op.look_up(it?)?.to::<Function>());
            narrow.map(|it| it.set_narrow(true));
            wide.map(|it| it.set_defers_updates(only_accumulates(*source.body)));
        }
        if let Some(combine) = source.combine {
            op.set_host_combine(define_merge(&source, combine));
        }
    }
    provide_scratch(module, &mut scope);
}

/// Whether nothing in `body` could tell when its atomic updates happen, or in what order.
fn only_accumulates(body: Operation) -> bool {
    body.descendants().into_iter().all(|it| match it.view() {
        View::Atomic(it) => {
            !it.result().is_used()
                && !matches!(
                    it.update(),
                    AtomicUpdate::Read | AtomicUpdate::Exchange | AtomicUpdate::CompareExchange
                )
        }
        view => !matches!(view, View::Fence(_)),
    })
}

/// A task takes the memory of each scratch array from the heap, once.
fn provide_scratch(module: &Module, scope: &mut Scope) {
    let symbols = module.symbols();
    let loops = module.top_level::<Loop>().into_iter();
    for function in loops
        .flat_map(|it| [it.host(), it.wide_host(), it.host_prefix(), it.host_combine()])
        .flatten()
    {
        let function: Function = symbols.find(function).expect("it has been defined");
        let entry = function.body().entry();
        for scratch in function.find_all::<Scratch>() {
            let b = Builder::before(entry.ancestor_of(*scratch).expect("it has one block"));
            let b = b.located(scratch.location());
            let room = scratch.room().as_constant().map_or(scratch.room(), |it| b.i64(it));
            let bytes = b.mul(room, b.size_of(scratch.result().ty().element()));
            let start = b.call(scope.runtime(Runtime::ScratchNew), &[b.site(), bytes]);
            let start = start.expect("it has a result");
            let end = Builder::before(entry.terminator().expect("it returns"));
            end.call(scope.runtime(Runtime::ScratchFree), &[start]);
            place(scratch, start, 1);
        }
    }
}

/// Defines a function that merges one set of accumulators into another, and returns its name.
fn define_merge(source: &OutlinedLoop, combine: Function) -> &'static str {
    define(source, "merge", &[Type::pointer(); 3], |b, arguments, parameters| {
        let (into, from) = (parameters[1], parameters[2]);
        let other = b.unpack(b.load(b.as_reference(from, source.accumulator())));
        update(b, source, into, |totals| {
            splice_function(b, combine, &[totals, &other, &arguments.captures])
        });
    })
}

/// Defines a function that runs a range of iterations, and returns its name.
fn define_range(source: &OutlinedLoop, role: &str, is_jammed: bool) -> &'static str {
    let inputs = [Type::pointer(), Type::i64(), Type::i64(), Type::pointer()];
    define(source, role, &inputs, |b, arguments, parameters| {
        update(b, source, parameters[3], |totals| {
            run_task(b, source, arguments, |b, source, arguments| {
                run_range(b, source, arguments, [parameters[1], parameters[2]], totals, is_jammed)
            })
        });
    })
}

/// Defines a function whose first parameter is the argument buffer, and returns its name.
fn define(
    source: &OutlinedLoop,
    role: &str,
    inputs: &[Type],
    fill: impl FnOnce(&Builder, &Arguments, &[Value]),
) -> &'static str {
    let top = Builder::before(*source.op);
    let function = top.function(&format!("{}.{role}", source.op.symbol()), inputs, &[]);
    let b = top.in_block(function.set_holds_headers(source.form == ArrayForm::Header).add_entry());
    let parameters = b.block().arguments();
    fill(&b, &source.divide(source.load_parts(&b, parameters[0])), &parameters);
    b.ret(&[]);
    function.symbol()
}

/// Replaces the accumulators at `address`, if the loop has any, by what `compute` makes of them.
fn update(
    b: &Builder,
    source: &OutlinedLoop,
    address: Value,
    compute: impl FnOnce(&[Value]) -> Vec<Value>,
) {
    if source.combine.is_none() {
        compute(&[]);
        return;
    }
    let totals = b.as_reference(address, source.accumulator());
    b.store(b.tuple(&compute(&b.unpack(b.load(totals)))), totals);
}

fn run_range(
    b: &Builder,
    source: &OutlinedLoop,
    arguments: &Arguments,
    [begin, end]: [Value; 2],
    totals: &[Value],
    is_jammed: bool,
) -> Vec<Value> {
    let run_row = |b: &Builder, row: &[Value], [from, to]: [Value; 2], totals: &[Value]| {
        let parameters = |column| [row, &[column], &arguments.captures].concat();
        let from = if is_jammed { groups::run(b, source, [from, to], parameters) } else { from };
        let body = |b: Builder, column, totals: &[Value]| {
            splice_function(&b, source.body, &[row, &[column], totals, &arguments.captures])
        };
        b.fold([from, to, b.i64(1)], totals, body).results()
    };
    let (&width, outer_extents) = arguments.extents.split_last().expect("the rank is at least 1");
    if outer_extents.is_empty() {
        return run_row(b, &[], [begin, end], totals);
    }

    let row_of = |number| b.binary(BinaryOp::DivideUnsigned, number, width);
    let one = b.i64(1);
    let rows = [row_of(begin), row_of(b.add(end, b.sub(width, one))), one];
    let body = |b: Builder, row, totals: &[Value]| {
        let start = b.mul(row, width);
        let is_whole = b.compare(IntPredicate::LessUnsigned, begin, start);
        let from = b.select(is_whole, b.i64(0), b.sub(begin, start));
        let to = b.binary(BinaryOp::MinUnsigned, b.sub(end, start), width);
        run_row(&b, &b.delinearize(row, outer_extents), [from, to], totals)
    };
    b.fold(rows, totals, body).results()
}
