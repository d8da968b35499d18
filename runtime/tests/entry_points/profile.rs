//! `--gpuProfile` and `--gpuTrace`. The stand-in driver's clock is exact, so its times are checked.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Barrier;

use belfry_runtime::entry::*;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::driver::{calls, count, with_stand_in};
use crate::kernels::{Forall, forall};
use crate::support::{Executable, Ints, LINE, compile, on, text, writeln};

/// A loop of which the stand-in runs 64 iterations in a millisecond.
fn loop_at(line: &'static std::ffi::CStr) -> Forall {
    let mut forall = forall(|_, _| 0);
    forall.description.line = line.as_ptr();
    forall
}

/// The profile, up to where its title tells how long the run took, and from the end of that line.
fn profile(program: &Executable) -> String {
    let outcome = program.arguments("--gpuProfile -q").run();
    let (title, rest) = outcome.stderr.split_once(", in a run of ").expect(&outcome.stderr);
    format!("{title}\n{}", rest.split_once(" ms\n").unwrap().1)
}

/// The events, once it has been checked that no two on a track overlap.
fn trace(program: &Executable) -> Vec<Value> {
    let file = NamedTempFile::new().unwrap();
    program.arguments(&format!("--gpuTrace={}", file.path().display())).run();
    let events: Vec<Value> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let mut ends = BTreeMap::new();
    for event in slices(&events) {
        let [start, length] = ["ts", "dur"].map(|it| (event[it].as_f64().unwrap() * 1e3).round());
        let earlier_end = ends.insert(event["tid"].as_u64().unwrap(), start + length);
        assert!(earlier_end.unwrap_or(0.0) <= start, "{event}");
    }
    events
}

fn slices(events: &[Value]) -> Vec<&Value> {
    events.iter().filter(|event| event["ph"] == "X").collect()
}

fn names(events: &[Value]) -> Vec<&str> {
    slices(events).iter().map(|event| event["name"].as_str().unwrap()).collect()
}

fn copy_and_launch(iterations: i64) {
    belfry_config_parse(0);
    let host = Ints::new(&[250_000], true);
    on(0, || {
        Ints::new(&[125_000], true);
        Ints::new(&[250_000], false).assign(&host);
        let mut kernel = loop_at(c"a\"b\\.chpl:12").finish();
        [64, iterations].into_iter().for_each(|size| _ = kernel([1, 1, size]));
    });
}

#[test]
fn the_table_has_a_row_for_each_kind_of_work_on_a_line() {
    let expected = r#"GPU profile: 10.000 ms on GPU 0 (Stand-in)
  line           work         calls      time  share  grid  block  registers      bytes  GB/s
  a"b\.chpl:12  kernel           2  7.000 ms  70.0%    *6     64         24
  t.chpl:7       copy to GPU      1  2.000 ms  20.0%                            1.9 MiB   1.0
  t.chpl:7       zeroing          1  1.000 ms  10.0%                          976.6 KiB   1.0
  * ran at several sizes, of which this took longest
"#;
    assert_eq!(words(&profile(&with_stand_in(compile(|| copy_and_launch(384))))), words(expected));
}

fn words(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_trace_has_a_slice_for_each_piece_of_work_on_both_back_ends() {
    let program = compile(|| copy_and_launch(384));
    let kernel = "a\"b\\.chpl:12 kernel";
    let expected = ["t.chpl:7 zeroing", "t.chpl:7 copy to GPU", kernel, kernel];
    for defers in ["0", "1"] {
        assert_eq!(names(&trace(&program.with("BELFRY_DEFER_LAUNCHES", defers))), expected);
    }
    let events = trace(&with_stand_in(program));
    assert_eq!(names(&events), expected);
    let details =
        json!({"kernel": "kernel", "grid": [6, 1, 1], "block": [64, 1, 1], "registers": 24});
    assert_eq!(
        [&slices(&events)[3]["dur"], &slices(&events)[3]["args"]],
        [&json!(6000.0), &details]
    );
}

#[test]
fn each_stream_has_a_track_under_its_gpu() {
    static ALL_STARTED: Barrier = Barrier::new(2);
    let program = with_stand_in(compile(|| {
        belfry_config_parse(0);
        let visit = forall(|_, _| {
            ALL_STARTED.wait();
            [0, 1].map(|gpu| on(gpu, || forall(|_, _| 0).run(1)))[0]
        });
        visit.ineligible(None).run(2);
    }));
    let events = trace(&program.with("STAND_IN_CARDS", "2"));
    let title = |slice: &Value, what: &str, id: &str| {
        let named = events.iter().find(|event| event["name"] == what && event[id] == slice[id]);
        named.unwrap()["args"]["name"].as_str().unwrap()
    };
    let titles = |what, id| {
        let mut all: Vec<_> = slices(&events).iter().map(|it| title(it, what, id)).collect();
        all.sort();
        all
    };
    let (first, second) = ("GPU 0 (Stand-in)", "GPU 1 (Stand-in)");
    assert_eq!(titles("process_name", "pid"), [first, first, second, second]);
    assert_eq!(titles("thread_name", "tid"), ["stream 1", "stream 2", "stream 3", "stream 4"]);
}

#[test]
fn timing_adds_no_wait_between_launches_and_reuses_its_events() {
    let program = with_stand_in(compile(|| {
        belfry_config_parse(0);
        let mut kernel = forall(|_, _| 0).finish();
        on(0, || (0..1000).for_each(|_| _ = kernel([1, 1, 64])));
    }));
    let made = calls(&program);
    assert_eq!(["cuEvent", "cuFunc", "cuStreamSynchronize"].map(|it| count(&made, it)), [0, 0, 1]);
    let made = calls(&program.arguments("--gpuProfile"));
    // One more wait, when the stream is made.
    assert_eq!(["cuEventRecord", "cuStreamSynchronize"].map(|it| count(&made, it)), [2001, 2]);
    assert!(count(&made, "cuEventCreate") < 200);
    assert_eq!(words(&profile(&program))[2], "t.chpl:7 kernel 1000 1000.000 ms 100.0% 1 64 24");
}

#[test]
fn graphs_are_kept_and_their_time_is_divided_among_their_kernels() {
    let program = with_stand_in(compile(|| {
        belfry_config_parse(0);
        let [mut short, mut long] = [c"t.chpl:1", c"t.chpl:2"].map(|it| loop_at(it).finish());
        on(0, || {
            belfry_batch_begin();
            (0..3 * 48).for_each(|_| _ = (short([1, 1, 64]), long([1, 1, 192])));
            belfry_batch_end();
        });
    }));
    // 48 launches of each by themselves, and then two graphs of 48 ms, divided as 1 to 3.
    let expected = [
        "t.chpl:2 kernel 144 ~216.000 ms 75.0% 3 64 24",
        "t.chpl:1 kernel 144 ~72.000 ms 25.0% 1 64 24",
    ];
    assert_eq!(words(&profile(&program))[2..4], expected);
    let events = trace(&program);
    assert_eq!(
        names(&events)[95..],
        ["t.chpl:2 kernel", "graph of 96 kernels", "graph of 96 kernels"]
    );
    assert_eq!(slices(&events)[96]["args"], json!({"t.chpl:1": 48, "t.chpl:2": 48}));
}

#[test]
fn loops_on_the_cpu_and_single_elements_stand_out() {
    let program = compile(|| {
        belfry_config_parse(0);
        let host = Ints::new(&[4], true);
        on(0, || {
            let mut fallback = loop_at(c"t.chpl:3").writing(&host).finish();
            (0..2).for_each(|_| _ = fallback([1, 1, 4]));
            let array = Ints::new(&[10], true);
            (0..10).for_each(|index| array.set(index, array.get(0) + array.get(1)));
        });
    });
    let lines = words(&profile(&program));
    let marked: Vec<_> = lines.iter().filter(|line| line.starts_with("! t.chpl")).collect();
    let why = " ms it writes 'Out', which is on the host and not on GPU 0";
    assert!(marked[0].starts_with("! t.chpl:3 2 ") && marked[0].ends_with(why), "{lines:?}");
    assert_eq!(marked[1..], ["! t.chpl:7 A 20 0", "! t.chpl:8 A 0 10"]);
    assert!(lines.iter().any(|line| line.starts_with("t.chpl:7 mirror to host 1 ")), "{lines:?}");
    assert_eq!(names(&trace(&program))[..2], ["t.chpl:3 on the CPU"; 2]);
}

#[test]
fn a_program_that_ends_early_still_has_both() {
    let program = with_stand_in(compile(|| {
        belfry_config_parse(0);
        on(0, || forall(|_, _| 0).run(64));
        match &*std::env::var("ENDING").unwrap() {
            "exit" => belfry_exit(3),
            // SAFETY: the source line is a constant.
            "halt" => unsafe { belfry_text_fail(text("halt reached"), LINE.as_ptr()) },
            _ => {
                belfry_before_extern();
                std::process::exit(4)
            }
        }
    }));
    let endings = [("exit", 3, ""), ("halt", 1, "t.chpl:7: error: halt reached\n"), ("C", 4, "")];
    for (ending, status, error) in endings {
        let program = program.with("ENDING", ending);
        assert_eq!(program.arguments("--gpuProfile").run().status, status);
        assert!(profile(&program).starts_with(&format!("{error}GPU profile: 1.000 ms on")));
        assert_eq!(names(&trace(&program)), ["t.chpl:7 kernel"]);
    }
}

#[test]
fn a_failed_call_for_timing_is_reported() {
    let program = with_stand_in(compile(|| copy_and_launch(384))).arguments("--gpuProfile");
    for call in ["cuEventCreate", "cuEventRecord", "cuEventElapsedTime", "cuFuncGetAttribute"] {
        let outcome = program.with(call, "999").run();
        let error = format!("error: {call} returned CUDA_ERROR_UNKNOWN");
        assert!(outcome.status == 1 && outcome.stderr.contains(&error), "{outcome:?}");
    }
}

#[test]
fn a_program_without_gpu_work_says_so_and_a_trace_that_cannot_be_written_is_an_error() {
    let program = compile(|| {
        belfry_config_parse(0);
        writeln("done");
    });
    assert_eq!(profile(&program), "GPU profile: no work on a GPU\n");
    assert_eq!(trace(&program), [Value::Null; 0]);
    let error = "<command-line arg>:1: error: cannot write 'no/such': No such file or directory\n";
    program.arguments("--gpuTrace=no/such").expect(1, "", error);
    let error = "error: cannot write '/dev/full': No space left on device\n";
    program.arguments("--gpuTrace=/dev/full").expect(1, "done\n", error);
}
