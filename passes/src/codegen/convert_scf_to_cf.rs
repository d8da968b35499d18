//! `convert-scf-to-cf`: MLIR's pass of that name, after long blocks have been cut into short ones.
//!
//! For each `scf.if` or loop, MLIR moves the whole rest of the block to a new one, and keeps a
//! record of every move. Uncut, a procedure of a thousand array accesses would take gigabytes.

use belfry_dialects::ops::View;
use belfry_dialects::{Block, Builder, Module, Operation, Region, Value};

use crate::Outcome;

/// How many structured operations a block may keep.
const LONGEST_RUN: usize = 16;

pub fn run(module: &Module) -> Outcome {
    cut_long_blocks(module.operation());
    module.run_mlir_passes("convert-scf-to-cf")
}

pub fn cut_long_blocks(scope: Operation) {
    let regions = scope.descendants().into_iter().flat_map(Operation::regions);
    let blocks: Vec<_> = regions.flat_map(Region::blocks).collect();
    for block in blocks {
        if block.operations().into_iter().filter(|&it| is_structured(it)).count() > LONGEST_RUN {
            cut(if holds_single_blocks(block.parent()) { wrapped(block) } else { block });
        }
    }
}

fn holds_single_blocks(operation: Operation) -> bool {
    matches!(operation.view(), View::If(_) | View::For(_) | View::While(_))
}

fn is_structured(operation: Operation) -> bool {
    holds_single_blocks(operation) || matches!(operation.view(), View::ExecuteRegion(_))
}

/// Moves the contents of `block` into a region that may have several, and returns where they are.
fn wrapped(block: Block) -> Block {
    let mut contents = block.operations();
    let terminator = contents.pop().expect("the block is terminated");
    let (b, passed_on) = (Builder::before(terminator), terminator.operands());
    let holder = b.execute_region(&Value::types(&passed_on));
    let inside = b.in_block(holder.body().entry());
    contents.into_iter().for_each(|operation| _ = inside.insert(operation));
    inside.scf_yield(&passed_on);
    terminator.set_operands(&holder.results());
    inside.block()
}

fn cut(block: Block) {
    let (mut current, mut run) = (block, 0);
    for operation in block.operations() {
        let mut end = Builder::at_end(current, operation.location());
        if run == LONGEST_RUN {
            (current, run) = (end.new_block(&[]), 0);
            end.branch(current, &[]);
            end = end.in_block(current);
        }
        if current != block {
            end.insert(operation);
        }
        run += usize::from(is_structured(operation));
    }
}
