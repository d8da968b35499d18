//! What the threads of an emulated kernel do together. Each passes its own `thread`.

use belfry_abi::Thread;

use crate::gpu::Fiber;

const ALL_LANES: u32 = u32::MAX;

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_emulated_barrier(thread: *mut Thread) {
    // SAFETY: a kernel passes its own thread.
    unsafe { Fiber::of(&*thread) }.wait_for_block();
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_emulated_pause(thread: *mut Thread) {
    // SAFETY: a kernel passes its own thread.
    unsafe { Fiber::of(&*thread) }.let_others_run();
}

/// While the thread waits for the host.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn belfry_emulated_yield() {
    std::thread::yield_now();
}

/// The `value` that the source passes, or the caller's own if that lane takes no part.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_emulated_shuffle(
    thread: *mut Thread,
    value: u32,
    source_lane: u32,
    lanes: u32,
) -> u32 {
    // SAFETY: a kernel passes its own thread.
    unsafe { Fiber::of(&*thread) }.exchange(lanes, [value.into(), 0, 0], |offers| {
        offers[source_lane as usize % offers.len()].map_or(value, |words| words[0] as u32)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_emulated_ballot(thread: *mut Thread, vote: u32) -> u32 {
    // SAFETY: a kernel passes its own thread.
    unsafe { Fiber::of(&*thread) }.exchange(ALL_LANES, [vote.into(), 0, 0], |offers| {
        offers.iter().rfold(0, |lanes, offer| lanes << 1 | offer.map_or(0, |words| words[0] as u32))
    })
}

/// Takes the operands of a `par.multiply_tiles`, and updates the last four.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn belfry_emulated_multiply(
    thread: *mut Thread,
    operands: *mut [f64; 7],
) {
    // SAFETY: a kernel passes its own thread, and a variable of its own.
    let (fiber, lane, [upper, lower, right, sums @ ..]) =
        unsafe { (Fiber::of(&*thread), (*thread).thread_index[0] as usize % 32, &mut *operands) };
    fiber.exchange(ALL_LANES, [*upper, *lower, *right].map(f64::to_bits), |offers| {
        let real =
            |lane: usize, word: usize| offers[lane].map_or(0.0, |it| f64::from_bits(it[word]));
        for (place, sum) in sums.iter_mut().enumerate() {
            let (row, column) = (lane / 4, lane % 4 * 2 + place % 2);
            let step = |sum, k| real(4 * row + k, place / 2).mul_add(real(4 * column + k, 2), sum);
            *sum = (0..4).fold(*sum, step);
        }
    });
}
