//! Writing out an inner loop.

use belfry_dialects::ops::For;
use belfry_dialects::{Builder, Operation};

use super::copier::Copier;

/// How many operations `code` would be, if `trips` gives the count of each loop in it.
pub fn unrolled_size(code: Operation, trips: &impl Fn(For) -> Option<usize>) -> Option<usize> {
    let blocks = code.regions().flat_map(|region| region.blocks());
    let mut sizes = blocks.flat_map(|block| block.operations()).map(|it| unrolled_size(it, trips));
    let inside = sizes.try_fold(0_usize, |sum, size| sum.checked_add(size?))?;
    match code.is_serial_loop() {
        true => inside.checked_mul(trips(code.to()?)?),
        false => inside.checked_add(1),
    }
}

pub fn constant_trips(serial: For) -> Option<usize> {
    usize::try_from(serial.end().as_constant()?).ok().filter(|_| serial.counts())
}

pub fn unroll(serial: For, trips: usize) {
    let (b, mut carried) = (Builder::before(*serial), serial.initial());
    for trip in 0..trips {
        let counter = b.int(serial.start().ty(), trip as i64);
        let mut copier = Copier::binding(&serial.carried(), &carried);
        copier.bind(&[serial.counter()], &[counter]);
        copier.copy_all(&b, &serial.trip());
        carried = copier.get_all(&serial.yielded());
    }
    serial.replace_with(&carried);
}
