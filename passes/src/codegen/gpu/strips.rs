//! What a `par.multiply_strips` becomes: on Hopper, on other cards with tensor cores, and emulated.

use belfry_dialects::ops::{BinaryOp, CastOp, MultiplyStrips};
use belfry_dialects::{Builder, Type, Value};

use super::layout::Layout;

pub const THREADS: i32 = 128;
/// The rows or columns of a strip, its trips, and its elements.
pub const SIDE: i32 = 128;
pub const DEPTH: i32 = 64;
pub const STRIP: i32 = SIDE * DEPTH;
/// The elements that stay together in a line.
pub const PIECE: i32 = 8;
/// In bytes: eight lines, after which their pieces are in the same order again.
pub const ALIGNMENT: i32 = 1024;
/// The trips of one instruction.
const STEP: i32 = 16;
/// How many sums a thread has in each of its four rows.
const COLUMNS: usize = 32;

/// Where a strip has the element for a row or column and a trip. Eight lines never meet in a bank.
pub fn offset(b: &Builder, is_along_trips: bool, [place, trip]: [Value; 2]) -> Value {
    let (depth, piece) = (b.i32(DEPTH), b.i32(PIECE));
    let (line, along) = match is_along_trips {
        true => (place, trip),
        false => (b.add(b.mul(b.div(place, depth), depth), trip), b.rem(place, depth)),
    };
    b.add(b.mul(line, depth), b.binary(BinaryOp::Xor, along, b.mul(b.rem(line, piece), piece)))
}

/// A thread's rows and columns.
pub fn layouts(b: &Builder, thread: Value) -> [Layout; 2] {
    let (warp, lane, four) = (b.div(thread, b.i32(32)), b.rem(thread, b.i32(32)), b.i32(4));
    let row = b.add(b.mul(warp, b.i32(16)), b.div(lane, four));
    [
        Layout::new(row, [2, 2], [8, 64]),
        Layout::new(b.mul(b.rem(lane, four), b.i32(2)), [2, 16], [1, 8]),
    ]
}

fn strips_of(product: MultiplyStrips) -> [(Value, bool); 2] {
    [
        (product.rows(), product.along_trips() & 1 != 0),
        (product.columns(), product.along_trips() & 2 != 0),
    ]
}

/// The places among a thread's sums, in the order in which the instructions have them: fours, each for
/// 16 rows and 8 columns.
fn instruction_order() -> Vec<usize> {
    let place = |number: usize| {
        let (half, tile, within) = (number / 64, number % 64 / 4, number % 4);
        (2 * half + within / 2) * COLUMNS + 2 * tile + within % 2
    };
    (0..4 * COLUMNS).map(place).collect()
}

fn replace_in_order(
    product: MultiplyStrips,
    multiply: impl FnOnce(&Builder, Vec<Value>) -> Vec<Value>,
) {
    let (order, mut sums) = (instruction_order(), product.sums());
    let more =
        multiply(&Builder::before(*product), order.iter().map(|&place| sums[place]).collect());
    order.into_iter().zip(more).for_each(|(place, sum)| sums[place] = sum);
    product.replace_with(&sums);
}

/// `wgmma` reads shared memory by itself, given a descriptor.
pub fn multiply_in_group(product: MultiplyStrips) {
    // The bytes from one half of a strip to the other and from eight lines to the next, in sixteens, and
    // that pieces change places within lines of 128 bytes.
    const FORMAT: i64 = (STRIP as i64 / 16) << 16 | (ALIGNMENT as i64 / 16) << 32 | 1 << 62;
    let strips = strips_of(product);
    replace_in_order(product, |b, sums| {
        let descriptor = |(strip, is_along_trips): (Value, bool), half: i32, trip: i32| {
            let start = b.and(b.div(b.shared_address(strip), b.i32(16)), b.i32(0x3fff));
            let elements = half * STRIP / 2 + if is_along_trips { trip } else { trip * DEPTH };
            b.add(b.widen(start), b.i64(FORMAT + i64::from(elements / PIECE)))
        };
        let step = |trip, half| {
            (
                64 * half as usize,
                [descriptor(strips[0], half, trip), descriptor(strips[1], 0, trip)],
            )
        };
        let steps =
            (0..DEPTH).step_by(STEP as usize).flat_map(|trip| [0, 1].map(|half| step(trip, half)));
        b.nvvm_multiply_in_group(&Vec::from_iter(steps), strips.map(|it| !it.1), &sums)
    });
}

/// Each warp loads what `mma.sync` takes.
pub fn multiply_in_warps(product: MultiplyStrips, thread: Value) {
    let [rows, columns] = strips_of(product);
    replace_in_order(product, |b, mut sums| {
        let (warp, lane, eight) = (b.div(thread, b.i32(32)), b.rem(thread, b.i32(32)), b.i32(8));
        // The matrices of 16 places and 16 trips, with the places varying faster.
        let load = |(strip, is_along_trips): (Value, bool), place: Value, trip: i32| {
            let trip = b.add(b.i32(trip), b.mul(b.div(lane, b.i32(16)), eight));
            let mut spot = [b.add(place, b.and(lane, eight)), trip];
            spot[usize::from(!is_along_trips)] =
                b.add(spot[usize::from(!is_along_trips)], b.rem(lane, eight));
            let address = b.offset(strip, offset(b, is_along_trips, spot), Type::f16());
            b.nvvm_load_matrices(b.shared_address(address), !is_along_trips)
        };
        for trip in (0..DEPTH).step_by(STEP as usize) {
            let left =
                [0, 64].map(|half| load(rows, b.add(b.mul(warp, b.i32(16)), b.i32(half)), trip));
            for pair in 0..COLUMNS / 4 {
                let right = load(columns, b.i32(16 * pair as i32), trip);
                for (half, tile) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let own = &mut sums[64 * half + 4 * (2 * pair + tile)..][..4];
                    let more =
                        b.nvvm_multiply_halves(&left[half], &[right[tile], right[tile + 2]], own);
                    own.copy_from_slice(&more);
                }
            }
        }
        sums
    });
}

/// Each thread works out its own sums.
pub fn multiply_alone(product: MultiplyStrips, thread: Value) {
    let (b, strips) = (Builder::before(*product), strips_of(product));
    let sums = b.tuple(&product.sums());
    let all = b.variable(sums.ty(), None);
    b.store(sums, all);
    let layouts = layouts(&b, thread);
    b.for_each(b.times(b.i32(4 * COLUMNS as i32)), |b, point| {
        let own = [b.div(point, b.i32(COLUMNS as i32)), b.rem(point, b.i32(COLUMNS as i32))];
        let places = [0, 1].map(|side| layouts[side].place(&b, own[side]));
        let sum = b.component(all, b.widen(point));
        b.for_each(b.times(b.i32(DEPTH)), |b, trip| {
            let [left, right] = [0, 1].map(|side| {
                let (strip, is_along_trips) = strips[side];
                let at = b.widen(offset(&b, is_along_trips, [places[side], trip]));
                b.cast(CastOp::ExtendFloat, b.load(b.deref(strip, at, Type::f16())), Type::f32())
            });
            let term = b.binary(BinaryOp::MultiplyFloat, left, right);
            b.store(b.binary(BinaryOp::AddFloat, b.load(sum), term), sum);
        });
    });
    product.replace_with(&b.unpack(b.load(all)));
}
