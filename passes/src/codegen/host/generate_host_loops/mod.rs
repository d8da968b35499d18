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
//! is a plain one that LLVM can vectorise, or tile by tile if it transposes. A reduction also gets a function that merges two totals,
//! and a scan one that adds the total of the earlier threads to the prefixes that a thread stored.
//! Each call of the first function is one task, and the runtime never gives it an empty range.
//! Where the program may have several nodes, an eligible loop has a second, which tests each address.

mod groups;

use belfry_abi::UNSHARED;
use belfry_dialects::ops::{Atomic, AtomicUpdate, BinaryOp, Function, Loop, Scratch};
use belfry_dialects::{Builder, Module, Optimization, Type, Value};

use crate::Runtime;
use crate::analysis::accesses::{Access, only_accumulates};
use crate::analysis::arguments::{Arguments, OutlinedLoop};
use crate::analysis::layout::ArrayForm;
use crate::analysis::nest::Nest;
use crate::report::remarks::Remarks;
use crate::rewrite::scan::{Scan, scan_serially};
use crate::rewrite::scope::Scope;
use crate::rewrite::scratch::place;
use crate::rewrite::splice::splice_function;
use crate::rewrite::tasks::run_task;

/// How a task goes through its iterations.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rows,
    Groups,
    Tiles,
}

/// The rows and the columns of a tile.
const TILE: [i64; 2] = [64, 16];

pub fn run(module: &Module, remarks: &mut Remarks) {
    let (mut scope, target) = (Scope::of(module.body()), module.target());
    for op in
        module.top_level::<Loop>().into_iter().filter(|op| op.host().is_none() && !op.is_gpu_only())
    {
        let source = OutlinedLoop::of(op, &scope.symbols);
        if let Some(scan) = Scan::of(&source) {
            let body = scan.define_correction();
            op.set_host_prefix(define_range(
                &OutlinedLoop { body, ..source },
                "add_prefix",
                Order::Rows,
            ));
            body.erase();
            scan_serially(*source.body);
        }
        // Without `--fast`, LLVM does not vectorise.
        let may = |optimization| target.fast && target.allows(optimization);
        let order = if may(Optimization::JamLoops)
            && groups::pay(&source, &mut remarks.about(Optimization::JamLoops))
        {
            Order::Groups
        } else if may(Optimization::TileLoops) && walks_down_columns(&source) {
            Order::Tiles
        } else {
            Order::Rows
        };
        op.set_host(define_range(&source, "host", order));
        if module.names_nodes() && op.is_eligible() {
            op.set_wide_host(define_range(&source, "wide", Order::Rows));
            let [narrow, wide] =
                [op.host(), op.wide_host()].map(|it| op.look_up(it?)?.to::<Function>());
            narrow
                .map(|it| it.set_narrow(true))
                .filter(|_| op.is_distant())
                .inspect(add_plainly_if_unshared);
            wide.map(|it| it.set_defers_updates(only_accumulates(*source.body)));
        }
        if let Some(combine) = source.combine {
            op.set_host_combine(define_merge(&source, combine));
        }
    }
    provide_scratch(module, &mut scope);
}

/// Whether the next iteration of a row uses another line of the cache, which the next row uses again.
fn walks_down_columns(source: &OutlinedLoop) -> bool {
    let [.., row, column] = source.positions()[..] else { return false };
    let nest =
        Nest::of(source).ok().filter(|_| source.op.is_eligible() && source.combine.is_none());
    nest.is_some_and(|nest| nest.accesses.iter().any(|it| nest.is_crosswise(it, [row, column])))
}

/// An atomic instruction takes several times as long as a load and a store.
fn add_plainly_if_unshared(function: &Function) {
    let adds = |it: &Atomic| it.update() == AtomicUpdate::Add && !it.result().is_used();
    for atomic in function.find_all::<Atomic>().into_iter().filter(adds) {
        let Some(access) = Access::of(*atomic) else { continue };
        let (b, place, value) = (Builder::before(*atomic), atomic.reference(), atomic.values()[0]);
        let add = if value.ty().is_float() { BinaryOp::AddFloat } else { BinaryOp::Add };
        let plainly = |b: Builder| {
            b.store(b.binary(add, b.load(place), value), place);
            Vec::new()
        };
        let atomically = |b: Builder| {
            b.insert(*atomic);
            Vec::new()
        };
        let anchor = Builder::after(*atomic);
        anchor.if_else(b.equals(b.array_map(access.array()), UNSHARED), &[], plainly, atomically);
    }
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
fn define_range(source: &OutlinedLoop, role: &str, order: Order) -> &'static str {
    let inputs = [Type::pointer(), Type::i64(), Type::i64(), Type::pointer()];
    define(source, role, &inputs, |b, arguments, parameters| {
        update(b, source, parameters[3], |totals| {
            run_task(b, source, arguments, |b, source, arguments| {
                run_range(b, source, arguments, [parameters[1], parameters[2]], totals, order)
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
    order: Order,
) -> Vec<Value> {
    let run_row = |b: &Builder, row: &[Value], [from, to]: [Value; 2], totals: &[Value]| {
        let parameters = |column| [row, &[column], &arguments.captures].concat();
        let from = if order == Order::Groups {
            groups::run(b, source, [from, to], parameters)
        } else {
            from
        };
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
    let [top, bottom] = [row_of(begin), row_of(b.add(end, b.sub(width, one)))];
    let run_box = |b: &Builder, [top, bottom, left, right]: [Value; 4], totals: &[Value]| {
        let body = |b: Builder, row, totals: &[Value]| {
            let start = b.mul(row, width);
            let from = b.binary(BinaryOp::MaxSigned, b.sub(begin, start), left);
            let to = b.binary(BinaryOp::MinSigned, b.sub(end, start), right);
            run_row(&b, &b.delinearize(row, outer_extents), [from, to], totals)
        };
        b.fold([top, bottom, one], totals, body).results()
    };
    if order != Order::Tiles {
        return run_box(b, [top, bottom, b.i64(0), width], totals);
    }
    let [rows, columns] = TILE.map(|it| b.i64(it));
    b.for_each([top, bottom, rows], |b, top| {
        b.for_each([b.i64(0), width, columns], |b, left| {
            let end = |start, step, limit| b.binary(BinaryOp::MinSigned, b.add(start, step), limit);
            run_box(&b, [top, end(top, rows, bottom), left, end(left, columns, width)], &[]);
        });
    });
    Vec::new()
}
