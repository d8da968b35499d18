//! Running a closure as a program, and safe spellings of the entry points.

use std::ffi::{CStr, CString, OsStr};
use std::io::{self, Write};
use std::process::{self, Command};
use std::sync::OnceLock;
use std::{any, env, ptr};

use belfry_abi::{Array, Check, Dim, HOST, Program};
use belfry_runtime::entry::*;

pub const LINE: &CStr = c"t.chpl:7";

/// A container with a cubin and PTX, neither of which holds anything.
const FATBIN: &[u8] = b"\x50\xed\x55\xba\x01\0\x10\0\x20\0\0\0\0\0\0\0\
    \x02\0\x01\x01\x10\0\0\0\0\0\0\0\0\0\0\0\x01\0\x01\x01\x10\0\0\0\0\0\0\0\0\0\0\0";

/// The test that is running, as a program to run in a new process.
#[derive(Clone)]
pub struct Executable {
    test: String,
    environment: Vec<(String, std::ffi::OsString)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// In the new process, this runs `body` under `belfry_main` and exits.
pub fn compile(body: impl Fn() + Send + Sync + 'static) -> Executable {
    if let Ok(arguments) = env::var("TEST_ARGUMENTS") {
        run_as_main(Box::new(body), &arguments);
    }
    let path = any::type_name_of_val(&body).trim_end_matches("::{{closure}}");
    let test = path.split_once("::").unwrap().1.to_owned();
    let executable = Executable { test, environment: Vec::new() };
    executable.with("CHPL_GPU", "cpu").with("CHPL_RT_NUM_THREADS_PER_LOCALE", "4").arguments("")
}

fn run_as_main(body: Box<dyn Fn() + Send + Sync>, arguments: &str) -> ! {
    static BODY: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();
    extern "C-unwind" fn entry() {
        BODY.get().unwrap()();
    }
    BODY.get_or_init(|| body);
    let back_ends = env::var("TEST_BACK_ENDS").unwrap_or("nvidia cpu".to_owned());
    let (has_nvidia, has_kernels) = (back_ends.contains("nvidia"), !back_ends.contains("empty"));
    let checks = [Check { line: c"t.chpl:9".as_ptr(), message: ptr::null(), value_count: 4 }];
    let fatbin_size = FATBIN.len() as u64;
    let program = Program {
        entry,
        fatbin: if has_nvidia && has_kernels { FATBIN.as_ptr() } else { ptr::null() },
        fatbin_size: if has_nvidia && has_kernels { &raw const fatbin_size } else { ptr::null() },
        architectures: if has_nvidia { c"sm_80, sm_90".as_ptr() } else { ptr::null() },
        emulated: back_ends.contains("cpu").into(),
        block_size: 512,
        checks: checks.as_ptr(),
        services: ptr::null(),
        literals: ptr::null_mut(),
        globals_shift: std::ptr::null_mut(),
    };
    let words = ["t"].into_iter().chain(arguments.split_whitespace());
    let words: Vec<_> = words.map(|word| CString::new(word).unwrap()).collect();
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    // This parts the test harness's output from the program's.
    io::stdout().write_all(b"\0").and_then(|()| io::stdout().flush()).unwrap();
    // SAFETY: all of it lives until the process exits.
    process::exit(unsafe { belfry_main(pointers.len() as i32, pointers.as_ptr(), &program) })
}

impl Executable {
    pub fn with(&self, name: &str, value: impl AsRef<OsStr>) -> Executable {
        let mut changed = self.clone();
        changed.environment.push((name.to_owned(), value.as_ref().to_owned()));
        changed
    }

    pub fn arguments(&self, line: &str) -> Executable {
        self.with("TEST_ARGUMENTS", line)
    }

    pub fn run(&self) -> Outcome {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", &self.test]).env_clear().envs(self.environment.clone());
        let output = command.output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        Outcome {
            status: output.status.code().expect("the program is not killed"),
            stdout: stdout.split_once('\0').expect("the program starts").1.to_owned(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Checks the outcome with launches run at once, and with launches held back.
    #[track_caller]
    pub fn expect(&self, status: i32, stdout: &str, stderr: &str) {
        let expected = Outcome { status, stdout: stdout.to_owned(), stderr: stderr.to_owned() };
        for defers in ["0", "1"] {
            let outcome = self.with("BELFRY_DEFER_LAUNCHES", defers).run();
            pretty_assertions::assert_eq!(outcome, expected, "BELFRY_DEFER_LAUNCHES={defers}");
        }
    }

    /// For a program that makes its own assertions.
    #[track_caller]
    pub fn passes(&self) {
        self.expect(0, "", "");
    }
}

pub fn text(content: &str) -> Box<Text> {
    let mut text = belfry_text_new();
    // SAFETY: a string's bytes.
    unsafe { belfry_text_bytes(&mut text, content.as_ptr(), content.len() as i64) };
    text
}

pub fn writeln(line: impl std::fmt::Display) {
    belfry_text_print(text(&format!("{line}\n")), 1);
}

pub fn on<T>(sublocale: i64, work: impl FnOnce() -> T) -> T {
    // SAFETY: the source line is a constant.
    let previous = unsafe { belfry_on_enter(LINE.as_ptr(), 0, sublocale) };
    let value = work();
    belfry_on_exit(previous);
    value
}

/// An array of `int`, or a view of one.
pub struct Ints(pub *mut Array);

fn dim(count: i64, pitch: i64) -> Dim {
    Dim { first: 0, step: 1, count, low: 0, high: count - 1, pitch }
}

impl Ints {
    pub fn new(counts: &[i64], is_zeroed: bool) -> Ints {
        let dims: Vec<_> = counts.iter().map(|&count| dim(count, 0)).collect();
        let (line, name, rank) = (LINE.as_ptr(), c"A".as_ptr(), dims.len() as i64);
        // SAFETY: constants, and `rank` dimensions.
        Ints(unsafe { belfry_array_new(line, name, 8, rank, dims.as_ptr(), is_zeroed.into(), 0) })
    }

    /// One-dimensional, and filled by a copy from the host.
    pub fn of(values: impl IntoIterator<Item = i64>) -> Ints {
        let values: Vec<_> = values.into_iter().collect();
        let counts = [values.len() as i64];
        let (array, source) = (Ints::new(&counts, false), on(HOST, || Ints::new(&counts, false)));
        (0..).zip(values).for_each(|(index, value)| source.set(index, value));
        array.assign(&source);
        array
    }

    /// With a count and a pitch for each dimension.
    pub fn view(&self, offset: i64, axes: &[(i64, i64)]) -> Ints {
        let dims: Vec<_> = axes.iter().map(|&(count, pitch)| dim(count, pitch)).collect();
        // SAFETY: a live array, and as many dimensions as stated.
        Ints(unsafe { belfry_array_view(self.0, offset, dims.len() as i64, dims.as_ptr()) })
    }

    pub fn assign(&self, from: &Ints) {
        // SAFETY: live arrays.
        unsafe { belfry_array_copy(LINE.as_ptr(), self.0, from.0, std::ptr::null()) }
    }

    pub fn dim(&self, index: usize) -> Dim {
        // SAFETY: the dimensions follow the header.
        unsafe { *self.0.add(1).cast::<Dim>().add(index) }
    }

    pub fn get(&self, offset: i64) -> i64 {
        get(self.0, offset)
    }

    pub fn set(&self, offset: i64, value: i64) {
        set(self.0, offset, value);
    }

    /// The elements of a whole one-dimensional array, read through a copy to the host.
    pub fn values(&self) -> Vec<i64> {
        let count = self.dim(0).count;
        let copy = on(HOST, || Ints::new(&[count], false));
        copy.assign(self);
        (0..count).map(|index| copy.get(index)).collect()
    }
}

impl Drop for Ints {
    fn drop(&mut self) {
        // SAFETY: the header is ours.
        unsafe { belfry_array_free(self.0) }
    }
}

/// Reads an element as serial host code does.
fn get(array: *mut Array, offset: i64) -> i64 {
    // SAFETY: tests pass live arrays and stay within them.
    unsafe { *belfry_array_touch(array, 8 * offset, 0, ptr::null()).cast() }
}

fn set(array: *mut Array, offset: i64, value: i64) {
    // SAFETY: as above.
    unsafe { *belfry_array_touch(array, 8 * offset, 1, c"t.chpl:8".as_ptr()).cast() = value }
}
