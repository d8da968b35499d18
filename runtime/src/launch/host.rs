//! A loop on the host's threads.

use std::sync::atomic::Ordering::Relaxed;

use super::Launch;
use crate::array::User;
use crate::compiled::{Arguments, Program};
use crate::memory::{ALIGNMENT, Address, HostMemory};
use crate::task;
use crate::{settings, workers};

/// The fewest iterations that are worth a thread when each only stores a value.
const TRIVIAL_GRANULARITY: usize = 1 << 15;

pub fn run(launch: &Launch) {
    let source = launch.arguments.of;
    let total = launch.extents.iter().try_fold(1_i64, |total, &extent| total.checked_mul(extent));
    let total = total.unwrap_or_else(|| {
        task::fail(source.line(), "this loop has more iterations than an int can count")
    });
    let _turns = launch.take_turns(User::Loop);
    let arguments = with_arrays_on_host(&launch.arguments);
    let parts = if launch.is_parallel { part_count(total, source.is_trivial()) } else { 1 };
    let is_wide =
        launch.absent.is_some() || source.follows_pointers() && Program::get().names_nodes();
    if parts == 1 {
        return arguments.run_on_host(0..total, launch.result, is_wide);
    }
    // The other threads have streams of their own, which do not follow ours.
    task::wait();
    let share = |part| {
        let share = workers::share(total as u64, part, parts);
        share.start as i64..share.end as i64
    };
    let run_part = |part, accumulator| arguments.run_on_host(share(part), accumulator, is_wide);
    let size = source.result_size();
    if size == 0 {
        return workers::run(parts, &|part| run_part(part, Address::NULL));
    }
    let pitch = size.next_multiple_of(2 * ALIGNMENT);
    let accumulators = HostMemory::scratch(source.line(), parts * pitch);
    let accumulator = |part| accumulators.start() + part * pitch;
    workers::run(parts, &|part| {
        accumulator(part).copy_from(launch.result, size);
        run_part(part, accumulator(part));
    });
    for part in 0..parts {
        arguments.combine(launch.result, accumulator(part));
        accumulator(part).copy_from(launch.result, size);
    }
    if source.is_scan() {
        workers::run(parts - 1, &|part| arguments.add_prefix(share(part + 1), accumulator(part)));
    }
}

fn part_count(iterations: i64, is_trivial: bool) -> usize {
    let least = if is_trivial { TRIVIAL_GRANULARITY } else { 1 };
    let most = iterations as usize / settings::MIN_GRANULARITY.load(Relaxed).max(least);
    if most <= 1 || task::shares_loop() || task::is_serial() {
        return 1;
    }
    match settings::TASKS_PER_LOOP.load(Relaxed) {
        0 => most.min(workers::count()),
        limit => most.min(workers::count()).min(limit),
    }
}

/// Points each captured device array at its mirror.
fn with_arrays_on_host(original: &Arguments) -> Arguments {
    let mut arguments = original.share();
    for array in original.arrays() {
        if let Some(storage) = array.header.device_storage() {
            let data = storage.make_resident(&array.header.region(), array.is_written);
            arguments.redirect_array(&array, data);
        }
    }
    arguments
}
