//! Host code that reads and writes device arrays.

use belfry_runtime::entry::*;

use crate::kernels::{Arguments, forall};
use crate::support::{Ints, compile, on};

/// Several chunks, and a part of one.
const COUNT: i64 = 9001;

fn double(array: &Ints) {
    let double = forall(|it, index| it.set(0, index, 2 * it.get(0, index)));
    on(0, || double.writing(array).run(array.dim(0).count));
}

#[test]
fn the_host_kernels_and_copies_see_each_others_writes() {
    compile(|| {
        let array = on(0, || Ints::of(0..COUNT));
        let mut expected = Vec::from_iter(0..COUNT);
        for index in [0, 5000, COUNT - 1] {
            array.set(index, -7);
            expected[index as usize] = -7;
            double(&array);
            expected.iter_mut().for_each(|value| *value *= 2);
            assert_eq!(Vec::from_iter((0..COUNT).map(|index| array.get(index))), expected);
        }
        array.set(1, 11);
        array.view(2, &[(2, 1)]).assign(&Ints::of([12, 13]));
        assert_eq!([1, 2, 3].map(|index| array.get(index)), [11, 12, 13]);
        array.set(2, 22);
        assert_eq!(array.values()[1..4], [11, 22, 13]);
    })
    .passes();
}

#[test]
fn a_kernel_reads_what_was_written_before_its_launch_only() {
    compile(|| {
        let [input, output] = on(0, || [Ints::of([1]), Ints::of([0])]);
        input.set(0, 2);
        let copy = forall(|it, index| it.set(0, index, it.get(1, index)));
        on(0, || copy.writing(&output).reading(&input).run(1));
        input.set(0, 3);
        assert_eq!([input.values(), output.values()], [[3], [2]]);
    })
    .passes();
}

#[test]
fn a_host_loop_works_on_a_device_array() {
    compile(|| {
        let array = on(0, || Ints::of(0..COUNT));
        double(&array);
        let backwards = array.view(COUNT - 1, &[(COUNT, -1)]);
        forall(|it, index| it.set(0, index, it.get(0, index) + index))
            .writing(&backwards)
            .run(COUNT);
        double(&array);
        assert_eq!(array.values(), Vec::from_iter((0..COUNT).map(|at| 2 * (at + COUNT - 1))));
    })
    .passes();
}

#[test]
fn a_pinned_element_stays_coherent() {
    compile(|| {
        let array = on(0, || Ints::of(0..COUNT));
        // SAFETY: the element lies in the array, whose mirror does not move.
        unsafe {
            let element = belfry_array_touch(array.0, 8 * 4000, 1, std::ptr::null());
            belfry_array_pin(array.0, element);
            for _ in 0..3 {
                *element.cast::<i64>() += 1;
                double(&array);
            }
            assert_eq!(*element.cast::<i64>(), ((4001 * 2 + 1) * 2 + 1) * 2);
            *element.cast::<i64>() = 5;
            belfry_array_unpin(array.0, element);
        }
        assert_eq!(array.values()[3999..4002], [3999 * 8, 5, 4001 * 8]);
    })
    .passes();
}

#[test]
fn tasks_that_share_a_chunk_keep_each_others_writes() {
    fn update_row(arguments: &Arguments, row: i64) -> i64 {
        // SAFETY: the array outlives the loop.
        let row = unsafe { &*arguments.outer }.view(4 * row, &[(4, 1)]);
        for round in 0..10 {
            row.set(round % 4, row.get(round % 4) + 1);
            double(&row);
            std::thread::yield_now();
        }
        row.set(0, -row.get(0));
        0
    }
    compile(|| {
        let array = on(0, || Ints::new(&[4 * 64], true));
        array.set(3, 0);
        let mut rows = forall(update_row).ineligible(None);
        rows.arguments.outer = &array;
        on(0, || rows.run(64));
        // The increment of round r is doubled 10 - r times.
        let row = [-(1024 + 64 + 4), 512 + 32 + 2, 256 + 16, 128 + 8];
        assert_eq!(array.values(), row.repeat(64));
    })
    .passes();
}
