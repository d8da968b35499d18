//! Parallel loops on the host and on the emulated GPU.

use std::sync::atomic::{AtomicI64, Ordering};

use belfry_abi::HOST;
use belfry_runtime::entry::*;

use crate::kernels::{Arguments, forall};
use crate::support::{Ints, LINE, compile, on, writeln};

#[test]
fn every_iteration_runs_once() {
    compile(|| {
        for sublocale in [HOST, 0] {
            for extents in [[1, 1, 1], [1, 1, 1001], [1, 300, 3], [70, 2, 5], [4, 0, 4]] {
                let count = extents.iter().product();
                let array = on(sublocale, || Ints::new(&[count], true));
                let add = forall(|it, index| it.set(0, index, it.get(0, index) + index + 1));
                on(sublocale, || add.writing(&array).finish()(extents));
                assert_eq!(array.values(), Vec::from_iter(1..=count));
            }
        }
    })
    .passes();
}

#[test]
fn a_reduction_can_run_again_and_at_any_size() {
    compile(|| {
        let mut sum = forall(|_, index| index << 20).summing().finish();
        for sublocale in [HOST, 0] {
            for extents in [[1, 1, 10], [1, 1, 5001], [9, 7, 50], [1, 1, 0], [1, 1, 1]] {
                let count: i64 = extents.iter().product();
                assert_eq!(on(sublocale, || sum(extents)), (count * (count - 1) / 2) << 20);
            }
        }
    })
    .passes();
}

#[test]
fn host_parts_are_merged_in_order() {
    unsafe extern "C-unwind" fn append(_buffer: *const u8, into: *mut u8, from: *const u8) {
        // SAFETY: both are accumulators.
        unsafe { *into.cast::<i64>() = *into.cast::<i64>() * 100 + *from.cast::<i64>() }
    }
    let program = compile(|| {
        belfry_config_parse(0);
        let mut sum = forall(|_, index| index).summing();
        sum.description.combine = Some(append);
        writeln(sum.run(8));
    });
    program.expect(0, "1050913\n", "");
    program.with("CHPL_RT_NUM_THREADS_PER_LOCALE", "1").expect(0, "28\n", "");
    program.arguments("--dataParTasksPerLocale=2").expect(0, "622\n", "");
    program.arguments("--dataParMinGranularity=3").expect(0, "622\n", "");
}

#[test]
fn the_test_mode_holds_launches_until_a_wait() {
    static RUNS: AtomicI64 = AtomicI64::new(0);
    let program = compile(|| {
        on(0, || forall(|_, _| RUNS.fetch_add(1, Ordering::Relaxed)).run(5));
        let before = RUNS.load(Ordering::Relaxed);
        belfry_clock();
        writeln(format_args!("{before} {}", RUNS.load(Ordering::Relaxed)));
    });
    assert_eq!(program.run().stdout, "5 5\n");
    assert_eq!(program.with("BELFRY_DEFER_LAUNCHES", "1").run().stdout, "0 5\n");
}

#[test]
fn a_written_variable_comes_back() {
    compile(|| {
        let mut variable = 20;
        // SAFETY: the runtime points `variable` at a copy.
        let double = forall(|it, _| unsafe { it.variable.replace(*it.variable * 2) });
        on(0, || double.updating(&mut variable).run(1));
        assert_eq!(variable, 40);
    })
    .passes();
}

#[test]
fn an_array_from_elsewhere_is_copied_for_each_launch() {
    let program = compile(|| {
        for home in [HOST, 1] {
            let (input, output) = (on(home, || Ints::of(0..6)), on(0, || Ints::new(&[3], false)));
            let copy = forall(|it, index| it.set(0, index, it.get(1, index) + it.sublocale_of(1)));
            let backwards = input.view(5, &[(3, -2)]);
            let mut copy = copy.writing(&output).reading(&backwards).finish();
            on(0, || copy([1, 1, 3]));
            input.set(3, 30);
            on(0, || copy([1, 1, 3]));
            input.set(3, 99);
            assert_eq!(output.values(), [5, 30, 1].map(|it| it + home));
        }
    });
    let program = program.with("CHPL_RT_NUM_GPUS_PER_LOCALE", "2");
    let warning = |home| {
        format!(
            "t.chpl:7: warning: 'In' is on {home}, so it is copied to GPU 0 each time this loop runs\n"
        )
    };
    program.expect(0, "", &(warning("the host") + &warning("GPU 1")));
    program.with("BELFRY_QUIET", "1").passes();
}

#[test]
fn a_loop_that_writes_a_host_array_runs_on_the_host() {
    compile(|| {
        let (output, input) = (Ints::new(&[4], true), on(0, || Ints::of(1..5)));
        let add = forall(|it, index| it.set(0, index, it.get(0, index) + it.get(1, index)));
        let mut add = add.writing(&output).reading(&input).finish();
        on(0, || [add([1, 1, 4]), add([1, 1, 4])]);
        assert_eq!(output.values(), [2, 4, 6, 8]);
    })
    .expect(
        0,
        "",
        "t.chpl:7: warning: this loop runs on the CPU: \
         it writes 'Out', which is on the host and not on GPU 0\n",
    );
}

#[test]
fn an_ineligible_loop_warns_once_and_keeps_its_locale() {
    compile(|| {
        let sum = forall(|_, _| belfry_sublocale() + 1).summing();
        let mut sum = sum.ineligible(Some(c"function is recursive")).finish();
        assert_eq!([HOST, 0, 0].map(|place| on(place, || sum([1, 1, 9]))), [0, 9, 9]);
        on(0, || forall(|_, _| 0).ineligible(None).run(1));
    })
    .expect(0, "", "t.chpl:7: warning: this loop runs on the CPU: function is recursive\n");
}

#[test]
fn a_failed_check_in_a_kernel_stops_all_later_output() {
    fn fail(arguments: &Arguments, _index: i64) -> i64 {
        // SAFETY: the header points at the stream's record, and the kernel has one thread.
        let failure = unsafe { &mut *arguments.header.failure };
        failure.values[..4].copy_from_slice(&[11, 1, 10, 1]);
        failure.raised.swap(1, Ordering::Relaxed).into()
    }
    compile(|| {
        writeln("before");
        on(0, || forall(fail).run(1));
        writeln("after");
    })
    .expect(
        1,
        "before\n",
        "t.chpl:9: error: halt reached - array index out of bounds\n\
         note: index was 11 but array bounds are 1..10\n",
    );
}

#[test]
fn of_many_threads_that_fail_one_is_heard() {
    fn fail(_: &Arguments, _index: i64) -> i64 {
        let (line, message) = (LINE.as_ptr(), c"cannot divide {} by zero".as_ptr());
        // SAFETY: constants, and one value.
        unsafe { belfry_check_failed(&belfry_abi::Check { line, message, value_count: 1 }, &3) }
    }
    let program = compile(|| _ = on(0, || forall(fail).summing().run(5000)));
    program.expect(1, "", "t.chpl:7: error: cannot divide 3 by zero\n");
}

#[test]
fn diagnostics_count_what_the_source_states() {
    compile(|| {
        // SAFETY: the source line is a constant.
        let count = |iterations| unsafe { belfry_count_launch(LINE.as_ptr(), iterations, 0) };
        let counts = || [0, 1, 2, 3, 4].map(|which| belfry_diagnostics_get(which));
        on(0, || count(1));
        belfry_diagnostics_count(1);
        count(1);
        on(0, || {
            [5, 0, 5].into_iter().for_each(count);
            let (array, _empty) = (Ints::new(&[10], true), Ints::new(&[0], true));
            array.set(0, 1);
            array.assign(&Ints::of(0..10));
            belfry_diagnostics_verbose(1);
            array.values();
            count(1);
        });
        assert_eq!(counts(), [3, 1, 1, 1, 1]);
        belfry_diagnostics_reset();
        assert_eq!(counts(), [0; 5]);
    })
    .expect(
        0,
        "0 (gpu 0): t.chpl:7: copy from device to host, 80 bytes, commid 0\n\
         0 (gpu 0): t.chpl:7: kernel launch (block size: 512x1x1)\n",
        "",
    );
}
