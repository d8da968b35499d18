//! The NVIDIA back end, against the stand-in driver of `libcuda.c`.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Barrier, OnceLock};

use belfry_abi::{Grid, GridKind, HOST, LaunchValue};
use belfry_runtime::entry::*;
use pretty_assertions::assert_eq;

use crate::arrays::check_copies;
use crate::kernels::{Arguments, POINTS, forall};
use crate::support::{Executable, Ints, LINE, compile, on, writeln};

/// A folder in which the loader finds the stand-in.
fn install(name: &str, flags: Option<&[&str]>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let library = folder.join("libcuda.so.1");
    let Some(flags) = flags else {
        // The loader stops at an empty file, so this hides a real driver too.
        fs::write(library, "").unwrap();
        return folder;
    };
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/entry_points/libcuda.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-Wall", "-Werror"]).args(flags).arg(source);
    assert!(compiler.arg("-o").arg(library).status().unwrap().success());
    folder
}

pub fn with_stand_in(program: Executable) -> Executable {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| install("stand-in-driver", Some(&[])));
    program.with("LD_LIBRARY_PATH", folder).with("CHPL_GPU", "auto")
}

/// The calls that a program makes, which must succeed.
pub fn calls(program: &Executable) -> Vec<String> {
    let outcome = program.with("STAND_IN_LOG", "1").run();
    assert_eq!(outcome.status, 0, "{outcome:?}");
    outcome.stderr.lines().map(str::to_owned).collect()
}

pub fn count(calls: &[String], name: &str) -> usize {
    calls.iter().filter(|call| call.starts_with(name)).count()
}

fn launch_and_print(iterations: i64) {
    belfry_config_parse(0);
    on(0, || forall(|_, _| 0).run(iterations));
    writeln("done");
}

#[test]
fn a_program_that_needs_no_gpu_leaves_the_driver_alone() {
    let program = with_stand_in(compile(|| _ = forall(|_, _| 0).writing(&Ints::of(0..9)).run(9)));
    assert_eq!(calls(&program), [""; 0]);
}

#[test]
fn the_driver_is_called_in_order_and_waited_for_only_at_output() {
    let program = with_stand_in(compile(|| {
        on(0, || {
            let array = Ints::new(&[1000], true);
            let mut kernel = forall(|_, _| 0).writing(&array).finish();
            kernel([1, 1, 1000]);
            kernel([1, 2, 64]);
        });
        on(0, || Ints::new(&[1000], false));
        writeln("done");
        writeln("still done");
    }));
    let expected = [
        "cuInit",
        "cuDriverGetVersion",
        "cuDeviceGetCount",
        "cuDeviceGet",
        "cuDeviceGetName",
        "cuDevicePrimaryCtxRetain",
        "cuCtxSetCurrent",
        "cuStreamCreate",
        "cuMemHostAlloc",
        "cuMemAlloc_v2",
        "cuMemsetD8Async",
        "cuModuleLoadDataEx",
        "cuModuleGetFunction",
        "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        "cuMemAlloc_v2",
        "cuMemsetD8Async",
        "cuLaunchKernel",
        "  16x1x1 blocks of 64x1x1, 328 bytes",
        "cuLaunchKernel",
        "  1x1x1 blocks of 64x2x1, 328 bytes",
        "cuStreamSynchronize",
    ];
    assert_eq!(calls(&program), expected);
}

#[test]
fn a_reduction_over_rows_fills_the_card_four_times_and_long_arguments_go_through_memory() {
    let calls = calls(&with_stand_in(compile(|| {
        let mut sum = forall(|_, _| 0).summing();
        sum.description.arguments_size = size_of::<Arguments>() as u64;
        on(0, || sum.run(1 << 30));
    })));
    // The stand-in has 10 multiprocessors, each with room for 3 blocks.
    let launch = "  120x1x1 blocks of 64x1x1, 8 bytes";
    let expected = ["cuMemcpyHtoDAsync_v2", "cuLaunchKernel", launch, "cuStreamSynchronize"];
    assert_eq!(calls[calls.len() - 4..], expected);
}

#[test]
fn each_thread_has_a_stream_on_each_card_and_each_card_one_module() {
    static ALL_STARTED: Barrier = Barrier::new(4);
    let program = with_stand_in(compile(|| {
        let visit = forall(|_, _| {
            ALL_STARTED.wait();
            [0, 1, 0].map(|gpu| on(gpu, || forall(|_, _| 0).run(1)))[0]
        });
        visit.ineligible(None).run(4);
    }));
    let calls = calls(&program.with("STAND_IN_CARDS", "2"));
    let names =
        ["cuDevicePrimaryCtxRetain", "cuModuleLoadDataEx", "cuStreamCreate", "cuLaunchKernel"];
    assert_eq!(names.map(|name| count(&calls, name)), [2, 2, 8, 12]);
}

#[test]
fn copies_are_ones_that_the_driver_accepts() {
    let program = with_stand_in(compile(|| {
        [None, Some(HOST), Some(0), Some(1)].into_iter().for_each(|from| check_copies(0, from));
        check_copies(HOST, Some(0));
    }));
    program.with("STAND_IN_CARDS", "2").passes();
}

#[test]
fn columns_and_serial_walks_move_in_bulk() {
    let calls = calls(&with_stand_in(compile(|| {
        let array = on(0, || Ints::new(&[1000, 1000], true));
        array.view(3, &[(1000, 1000), (2, 1)]).assign(&Ints::new(&[1000, 2], true));
        (0..1_000_000).for_each(|offset| array.set(offset, array.get(offset) + 1));
        on(0, || forall(|_, _| 0).reading(&array).run(1));
    })));
    // 489 chunks: fetches of 1, 2, 4 ... 256.
    let names = ["cuMemcpy2D", "cuMemcpyDtoH", "cuMemcpyHtoD"];
    assert_eq!(names.map(|name| count(&calls, name)), [1, 9, 1]);
}

#[test]
fn each_reason_for_having_no_gpu_has_its_own_message() {
    let program = with_stand_in(compile(|| writeln(belfry_gpu_count(0))));
    let library = |name, flags| program.with("LD_LIBRARY_PATH", install(name, flags));
    let cases = [
        (library("no-driver", None), "no NVIDIA driver was found (libcuda.so.1)"),
        (
            library("old-driver", Some(&["-DcuStreamCreate=absent"])),
            "the NVIDIA driver is too old: it lacks cuStreamCreate",
        ),
        (
            program.with("STAND_IN_VERSION", "10020"),
            "the NVIDIA driver is too old: it is for CUDA 10.2, and 11.0 is needed",
        ),
        (program.with("cuInit", "100"), "the NVIDIA driver found no GPU"),
        (program.with("STAND_IN_CARDS", "0"), "the NVIDIA driver found no GPU"),
        (
            program.with("cuInit", "34"),
            "the libcuda on the library path is the toolkit's stub, not a driver",
        ),
        (
            program.with("cuInit", "803"),
            "the NVIDIA driver's library does not match its kernel module \
             (cuInit returned CUDA_ERROR_SYSTEM_DRIVER_MISMATCH)",
        ),
        (
            program.with("TEST_BACK_ENDS", "cpu"),
            "this program was compiled without the NVIDIA back end",
        ),
    ];
    for (program, reason) in cases {
        program.expect(0, "1\n", &format!("note: using the emulated GPU: {reason}\n"));
        let error = format!("error: CHPL_GPU=nvidia, but {reason}\n");
        program.with("CHPL_GPU", "nvidia").expect(1, "", &error);
    }
}

#[test]
fn the_environment_and_the_build_choose_the_back_end() {
    let program =
        with_stand_in(compile(|| writeln(belfry_gpu_count(0)))).with("STAND_IN_CARDS", "3");
    program.expect(0, "3\n", "");
    program.with("TEST_BACK_ENDS", "nvidia cpu empty").expect(0, "3\n", "");
    program.with("CHPL_GPU", "cpu").expect(0, "1\n", "");
    program.with("cuInit", "100").with("BELFRY_QUIET", "1").expect(0, "1\n", "");
    program.with("CHPL_RT_NUM_GPUS_PER_LOCALE", "2").expect(0, "2\n", "");
    let warning = "warning: ignoring CHPL_RT_NUM_GPUS_PER_LOCALE=4: this node has 3\n";
    program.with("CHPL_RT_NUM_GPUS_PER_LOCALE", "4").expect(0, "3\n", warning);

    let program = program.with("TEST_BACK_ENDS", "nvidia");
    let error = "error: the NVIDIA driver found no GPU; \
                 compile with --gpu=auto to run on the emulated GPU\n";
    program.with("cuInit", "100").expect(1, "", error);
    let error = "error: CHPL_GPU=cpu, but this program was compiled with --gpu=nvidia\n";
    program.with("CHPL_GPU", "cpu").expect(1, "", error);
}

#[test]
fn a_refused_module_is_tried_as_ptx_and_then_explained() {
    let program = with_stand_in(compile(|| launch_and_print(1000)));
    assert_eq!(count(&calls(&program.with("STAND_IN_REFUSES_CUBINS", "1")), "cuModuleLoad"), 2);
    program.with("cuModuleLoadDataEx", "209").expect(
        1,
        "",
        "t.chpl:7: error: no binary for Stand-in (sm_75): this program was built for \
         sm_80, sm_90; compile with --gpu-arch=sm_75\n\
         note: cuModuleLoadDataEx returned CUDA_ERROR_NO_BINARY_FOR_GPU\n\
         note: the compiler's log\n",
    );
}

#[test]
fn a_failed_call_is_named_with_the_chapel_line() {
    let program = with_stand_in(compile(|| launch_and_print(1000)));
    for call in
        ["cuDevicePrimaryCtxRetain", "cuStreamCreate", "cuModuleGetFunction", "cuLaunchKernel"]
    {
        let error = format!("t.chpl:7: error: {call} returned CUDA_ERROR_INVALID_VALUE\n");
        program.with(call, "1").expect(1, "", &error);
    }
    program.with("cuStreamSynchronize", "700").expect(
        1,
        "",
        "t.chpl:7: error: cuStreamSynchronize returned CUDA_ERROR_ILLEGAL_ADDRESS\n\
         note: the cause is here, or in work that this task gave the GPU earlier\n",
    );
}

#[test]
fn whichever_call_fails_the_program_ends_with_its_output_and_a_message() {
    let program = with_stand_in(compile(|| {
        writeln("before");
        check_copies(0, Some(HOST));
        check_copies(HOST, Some(0));
        check_copies(0, Some(1));
        launch_and_print(1000);
    }));
    let program = program.with("STAND_IN_CARDS", "2").with("CHPL_GPU", "nvidia");
    let made: BTreeSet<_> = calls(&program).into_iter().filter(|it| it.starts_with("cu")).collect();
    assert!(made.len() > 20, "{made:?}");
    for call in made {
        let outcome = program.with(&call, "999").run();
        assert_eq!((outcome.status, &*outcome.stdout), (1, "before\n"), "{call}: {outcome:?}");
        let (documented, _version) = call.split_once("_v").unwrap_or((&call, ""));
        assert!(
            outcome.stderr.contains(&format!("{documented} returned CUDA_ERROR_UNKNOWN")),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_kernel_that_recurses_gets_a_stack_and_a_fault_mentions_it() {
    let program = with_stand_in(compile(|| {
        let mut kernel = forall(|_, _| 0);
        kernel.description.recursive = 1;
        on(0, || kernel.run(1));
    }));
    assert_eq!(count(&calls(&program), "  limit 0 is 16384"), 1);
    assert_eq!(count(&calls(&program.with("BELFRY_GPU_STACK_KIB", "3")), "  limit 0 is 3072"), 1);
    let error = "error: BELFRY_GPU_STACK_KIB must be a number from 1 to 511, not '0'\n";
    program.with("BELFRY_GPU_STACK_KIB", "0").expect(1, "", error);
    program.with("cuStreamSynchronize", "700").expect(
        1,
        "",
        "t.chpl:7: error: cuStreamSynchronize returned CUDA_ERROR_ILLEGAL_ADDRESS\n\
         note: a recursion may have overflowed its stack; set BELFRY_GPU_STACK_KIB above 16\n\
         note: the cause is here, or in work that this task gave the GPU earlier\n",
    );
}

#[test]
fn the_pool_is_emptied_before_memory_is_said_to_have_run_out() {
    // The stand-in has 64 MiB.
    with_stand_in(compile(|| {
        let mebibytes = |count: i64| on(0, || Ints::new(&[count << 17], false));
        drop(mebibytes(40));
        let _kept = mebibytes(48);
        mebibytes(20);
    }))
    .expect(
        1,
        "",
        "t.chpl:7: error: out of memory on GPU 0: array 'A' needs 20.0 MiB, and 16.0 MiB is free\n",
    );
}

#[test]
fn debug_gpu_traces_each_step() {
    with_stand_in(compile(|| launch_and_print(1000))).arguments("--debugGpu").expect(
        0,
        "done\n",
        "gpu: started the driver, for CUDA 12.4\n\
         gpu: found Stand-in (sm_75), with 10 multiprocessors\n\
         gpu: retained the context of Stand-in (sm_75)\n\
         gpu: made a context current on this thread\n\
         gpu: created a stream on Stand-in (sm_75)\n\
         gpu: load a module of 48 bytes on Stand-in (sm_75)\n\
         gpu: found kernel kernel; 3 blocks fit on a multiprocessor\n\
         gpu: t.chpl:7: allocate 512 bytes on GPU 0\n\
         gpu: t.chpl:7: launch on GPU 0, grid [16, 1, 1], block [64, 1, 1]\n\
         gpu: wait for GPU 0\n",
    );
}

#[test]
fn peer_access_is_enabled_once_and_only_where_the_cards_allow_it() {
    let program = with_stand_in(compile(|| {
        belfry_config_parse(0);
        check_copies(0, Some(1));
        // SAFETY: the source line is a constant.
        unsafe {
            assert_eq!(belfry_can_access_peer(LINE.as_ptr(), 0, 2), 0);
            [1, 0, 0].into_iter().for_each(|on| belfry_set_peer_access(LINE.as_ptr(), 1, 0, on));
        }
    }));
    let calls = calls(&program.with("STAND_IN_CARDS", "3").arguments("--enableGpuP2P"));
    let names = ["cuCtxEnablePeerAccess", "cuCtxDisablePeerAccess"];
    assert_eq!(names.map(|name| count(&calls, name)), [2, 1]);
    assert!(count(&calls, "cuMemcpyPeerAsync") > 0 && count(&calls, "cuMemcpy3DPeerAsync") > 0);
}

/// A time loop of 500 launches, whose sizes `size` gives.
fn launch_in_batches(size: fn(i64) -> i64) {
    on(0, || {
        let mut early = forall(|_, _| 0);
        early.description.overlaps = 1;
        let mut kernels = [forall(|_, _| 0).finish(), early.finish()];
        belfry_batch_begin();
        (0..500).for_each(|step| _ = kernels[step as usize % 2]([1, 1, size(step)]));
        writeln("all have run");
        belfry_batch_end();
    });
}

#[test]
fn a_batch_that_repeats_becomes_a_graph_and_a_wait_sends_the_rest() {
    let program = with_stand_in(compile(|| launch_in_batches(|step| 1 + step % 2)));
    let made = calls(&program);
    let names = ["cuGraphCreate", "  graph of 96", "cuLaunchKernel"];
    assert_eq!(names.map(|name| count(&made, name)), [1, 4, 500 - 4 * 96]);
    assert_eq!(["  edge of type 0", "  edge of type 1"].map(|name| count(&made, name)), [47, 48]);
    assert_eq!(made.last().unwrap(), "cuStreamSynchronize");

    let refused = calls(&program.with("cuGraphInstantiateWithFlags", "2"));
    assert_eq!(["cuGraphLaunch", "cuLaunchKernel"].map(|name| count(&refused, name)), [0, 500]);
}

#[test]
fn launches_whose_arguments_change_make_no_graph() {
    let made = calls(&with_stand_in(compile(|| launch_in_batches(|step| 1 + step))));
    assert_eq!(["cuGraph", "cuLaunchKernel"].map(|name| count(&made, name)), [0, 500]);
}

#[test]
fn a_large_copy_goes_through_pinned_chunks() {
    let made = calls(&with_stand_in(compile(|| {
        let original = Ints::of(0..4_500_000);
        let back = Ints::new(&[4_500_000], false);
        on(0, || {
            let remote = Ints::new(&[4_500_000], false);
            remote.assign(&original);
            back.assign(&remote);
        });
        assert!(back.values() == original.values());
    })));
    assert_eq!(["cuMemcpyHtoD", "cuMemcpyDtoH"].map(|name| count(&made, name)), [5, 5]);
}

/// Calls a function of the driver as a program's C would. It takes up to three words.
fn call_from_c(name: &CStr, [first, second, third]: [usize; 3]) {
    belfry_before_extern();
    // SAFETY: the stand-in has the function, and words that it does not take are ignored.
    unsafe {
        let function =
            libc::dlsym(libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY), name.as_ptr());
        let function: extern "C" fn(usize, usize, usize) -> i32 = std::mem::transmute(function);
        assert_eq!(function(first, second, third), 0);
    }
    belfry_after_extern();
}

#[test]
fn a_stream_waits_for_what_c_code_gives_the_default_one() {
    let made = calls(&with_stand_in(compile(|| launch_and_print(1))));
    assert_eq!(["cuStreamCreate", "  ignores stream 0"].map(|name| count(&made, name)), [1, 0]);
}

#[test]
fn c_code_may_select_another_card() {
    let program = with_stand_in(compile(|| {
        on(0, || {
            call_from_c(c"cuCtxSetCurrent", [2, 0, 0]);
            assert_eq!(Ints::of(1..4).values(), [1, 2, 3]);
        });
    }));
    program.with("STAND_IN_CARDS", "2").passes();
}

#[test]
fn the_toolkits_stub_does_not_hide_the_driver() {
    let program = with_stand_in(compile(|| launch_and_print(1)));
    let folder = install("driver-and-stub", Some(&[]));
    let stub = install("stub", Some(&["-DcuInit=absent"]));
    fs::rename(stub.join("libcuda.so.1"), folder.join("libcuda.so")).unwrap();
    assert_eq!(count(&calls(&program.with("LD_LIBRARY_PATH", folder)), "cuLaunchKernel"), 1);
}

#[test]
fn an_upload_from_memory_that_c_has_pinned_is_waited_for() {
    let program = with_stand_in(compile(|| {
        let (pinned, pageable) = (Ints::of([1]), Ints::of([3]));
        let copy = on(0, || Ints::new(&[1], true));
        // SAFETY: a live header.
        call_from_c(c"cuMemHostRegister_v2", [unsafe { (*pinned.0).data.addr() }, 8, 0]);
        copy.assign(&pinned);
        pinned.set(0, 2);
        assert_eq!(copy.values(), [1]);
        copy.assign(&pageable);
        copy.assign(&pageable);
    }));
    let mut made = calls(&program);
    made.retain(|call| call.starts_with("cuMemcpy") || call == "cuStreamSynchronize");
    let (upload, wait) = ("cuMemcpyHtoDAsync_v2", "cuStreamSynchronize");
    assert_eq!(made[made.len() - 3..], [upload, upload, wait]);
}

#[test]
fn a_block_whose_registers_do_not_fit_is_explained() {
    let program = with_stand_in(compile(|| {
        let threads = LaunchValue { offset: 0, constant: 1024 };
        let grid = Grid { kind: GridKind::Fixed, threads, ..POINTS };
        let mut kernel = forall(|_, _| 0);
        kernel.description.grid = &grid;
        on(0, || kernel.run(4096));
    }));
    program.with("STAND_IN_REGISTERS", "64").passes();
    program.with("STAND_IN_REGISTERS", "104").expect(
        1,
        "",
        "t.chpl:7: error: a block of 1024 threads is too large: this kernel takes 104 registers a \
         thread, which allows 512\n\
         note: use a smaller block size or a constant one, or compile with --gpu-max-registers=64\n",
    );
}

#[test]
fn a_pitch_that_the_card_refuses_is_copied_the_slow_way() {
    let program = with_stand_in(compile(|| {
        let (to, from) = on(0, || (Ints::new(&[7], true), Ints::of(1..4)));
        to.view(0, &[(3, 3)]).assign(&from);
        assert_eq!(to.values(), [1, 0, 0, 2, 0, 0, 3]);
    }));
    assert_eq!(count(&calls(&program), "cuMemcpy2DUnaligned"), 0);
    assert_eq!(count(&calls(&program.with("STAND_IN_PITCH", "512")), "cuMemcpy2DUnaligned"), 1);
}
