//! `unroll-loops`: writes out the short inner loops of a parallel loop, such as those over a stencil.
//!
//! ```mlir
//! scf.for %k = 0 to 3 { ...%k... }    =>    ...0...  ...1...  ...2...
//! ```
//!
//! LLVM would do the same, but too late for the passes that want a body without loops: a thread can
//! then take several iterations at once. So it unrolls only where no loop is left and the body stays
//! small. It is always legal.

use belfry_dialects::ops::For;
use belfry_dialects::{Builder, Module, Operation, Value};

use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::simplify::simplify;

const MAX_OPERATIONS: usize = 160;

pub fn run(module: &Module, remarks: &mut Recorder) {
    for site in LaunchSite::all(module, &module.symbols()) {
        let body = site.source.body;
        let loops = body.find_all::<For>();
        if loops.is_empty() || unrolled_size(*body).is_none_or(|size| size > MAX_OPERATIONS) {
            continue;
        }
        while let Some(innermost) = body.find_all::<For>().pop() {
            unroll(innermost);
        }
        simplify(*body);
        remarks.applied(site.source.op, "its short inner loops are written out");
    }
}

/// How many operations `code` would be. `None` if a loop in it has no known count.
fn unrolled_size(code: Operation) -> Option<usize> {
    let blocks = code.regions().flat_map(|region| region.blocks());
    let mut sizes = blocks.flat_map(|block| block.operations()).map(unrolled_size);
    let inside = sizes.try_fold(0_usize, |sum, size| sum.checked_add(size?))?;
    match code.is_serial_loop() {
        true => inside.checked_mul(trips(code.to()?)?),
        false => inside.checked_add(1),
    }
}

fn trips(serial: For) -> Option<usize> {
    let counts = (serial.start().as_constant()?, serial.step().as_constant()?) == (0, 1);
    usize::try_from(serial.end().as_constant()?).ok().filter(|_| counts)
}

fn unroll(serial: For) {
    let b = Builder::before(*serial);
    let mut carried: Vec<Value> = serial.operands().split_off(3);
    for trip in 0..trips(serial).expect("its size is known") {
        let copy = b.clone_operation(*serial).to::<For>().expect("it is a copy of one");
        let block = copy.body().entry();
        block.bind_arguments(&[vec![b.int(serial.start().ty(), trip as i64)], carried].concat());
        let mut operations = block.operations();
        carried = operations.pop().expect("it yields").operands();
        operations.into_iter().for_each(|operation| _ = b.insert(operation));
        copy.erase();
    }
    serial.replace_with(&carried);
}
