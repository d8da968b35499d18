//! Output, errors, configs and locales.

use std::ffi::CStr;
use std::fs::{self, File};
use std::hint::black_box;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

use belfry_runtime::entry::*;

use crate::support::{LINE, compile, on, text, writeln};

fn redirect(descriptor: i32, to: &impl AsRawFd) {
    // SAFETY: both descriptors are open.
    assert_eq!(unsafe { libc::dup2(to.as_raw_fd(), descriptor) }, descriptor);
}

#[test]
fn output_is_flushed_before_errors_and_warnings() {
    let program = compile(|| {
        belfry_config_parse(0);
        redirect(2, &io::stdout());
        writeln("one");
        // SAFETY: the source line is a constant.
        unsafe { belfry_text_warn(text("two"), LINE.as_ptr()) };
        writeln("three");
        // SAFETY: as above.
        unsafe { belfry_text_fail(text("halt reached"), LINE.as_ptr()) };
    });
    program.expect(1, "one\nt.chpl:7: warning: two\nthree\nt.chpl:7: error: halt reached\n", "");
    program.arguments("-q").expect(1, "one\nthree\nt.chpl:7: error: halt reached\n", "");
}

#[test]
fn exit_flushes_and_long_output_keeps_its_order() {
    let long = "x".repeat(100_000);
    compile(|| {
        ["a", &"x".repeat(100_000), "b"].into_iter().for_each(writeln);
        belfry_exit(3);
    })
    .expect(3, &format!("a\n{long}\nb\n"), "");
}

#[test]
fn a_closed_pipe_ends_the_program_in_silence() {
    compile(|| {
        let (_, writer) = io::pipe().unwrap();
        redirect(1, &writer);
        (0..1_000_000).for_each(writeln);
    })
    .expect(141, "", "");
}

#[test]
fn a_full_disk_is_an_error() {
    compile(|| {
        redirect(1, &File::options().write(true).open("/dev/full").unwrap());
        writeln("lost");
    })
    .expect(1, "", "error: cannot write to standard output: No space left on device\n");
}

#[test]
fn a_panic_is_an_internal_error() {
    let outcome = compile(|| {
        writeln("kept");
        belfry_format_end(&mut text(""));
    })
    .run();
    assert_eq!((outcome.status, &*outcome.stdout), (2, "kept\n"));
    assert!(outcome.stderr.starts_with("internal error: "), "{outcome:?}");
}

#[test]
fn the_stack_is_large() {
    compile(|| assert_eq!(black_box(&[black_box(1_u8); 20 << 20])[12345], 1)).passes();
}

#[test]
fn numbers_are_written_and_formatted_and_a_bad_format_is_located() {
    compile(|| {
        let (mut line, mut parsed) = (text(""), MaybeUninit::uninit());
        // SAFETY: constants with their lengths; the parse sets `parsed` if it returns 1.
        unsafe {
            assert_eq!(belfry_parse_real(b"2.5e5".as_ptr(), 5, &mut parsed), 1);
            belfry_text_real(&mut line, parsed.assume_init());
            belfry_text_int(&mut line, -1);
            belfry_format_begin(&mut line, LINE.as_ptr(), b" %u %.1dr\n".as_ptr(), 10);
            belfry_format_uint(&mut line, u64::MAX);
            belfry_format_real(&mut line, 0.75);
            assert_eq!(belfry_format_end(&mut line), 1);
            belfry_text_print(line, 1);
            let mut line = text("");
            belfry_format_begin(&mut line, LINE.as_ptr(), b"%i".as_ptr(), 2);
            belfry_format_string(&mut line, b"x".as_ptr(), 1);
            assert_eq!(belfry_format_end(&mut line), 0);
            belfry_text_fail(line, LINE.as_ptr());
        }
    })
    .expect(
        1,
        "2.5e+05-1 18446744073709551615 0.8\n",
        "t.chpl:7: error: '%i' cannot format a string (argument 1)\n",
    );
}

#[test]
fn the_command_line_sets_configs() {
    let program = compile(|| {
        let [module, name, type_name] = [c"M", c"n", c"int(64)"].map(CStr::as_ptr);
        // SAFETY: C strings, as is a value that is not null.
        unsafe {
            belfry_config_declare(module, name, type_name);
            belfry_config_parse(0);
            match belfry_config_value(module, name).as_ref().map(|start| CStr::from_ptr(start)) {
                None => writeln(belfry_max_task_par(0)),
                Some(value) if value == c"x" => {
                    belfry_config_invalid(name, type_name, value.as_ptr())
                }
                Some(value) => writeln(value.to_string_lossy()),
            }
        }
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "n = 12\n").unwrap();
    program.arguments(&format!("--n=1 -f {}", file.path().display())).expect(0, "12\n", "");
    program.arguments("-nl 1 -ECHPL_RT_NUM_THREADS_PER_LOCALE=3").expect(0, "3\n", "");
    for (line, error) in [
        ("-q --n=x", "2: error: bad cast from string 'x' to int(64) for 'n'"),
        ("--m=1", "1: error: Unexpected flag:  \"--m=1\""),
        (
            "--numLocales=0",
            "1: error: bad cast from string '0' to a number from 1 to 32767 for 'numLocales'",
        ),
    ] {
        program.arguments(line).expect(1, "", &format!("<command-line arg>:{error}\n"));
    }
    let help = program.arguments("--n=5 --help").run();
    let configs = format!("\nM config vars:\n{:>27}: int(64) (configured to 5)\n", "n");
    assert!(help.status == 0 && help.stdout.starts_with("FLAGS:\n"), "{help:?}");
    assert!(help.stdout.ends_with(&configs), "{help:?}");
}

#[test]
fn the_environment_says_how_many_gpus_to_emulate() {
    const COUNT: &str = "CHPL_RT_NUM_GPUS_PER_LOCALE";
    let program = compile(|| writeln(on(2, || belfry_sublocale() * 10 + belfry_gpu_count(0))));
    program.with(COUNT, "3").expect(0, "23\n", "");
    program.expect(1, "", "t.chpl:7: error: there is no GPU 2: this node has 1\n");
    let error = format!("error: {COUNT} must be a number from 0 to 65535, not '-1'\n");
    program.with(COUNT, "-1").expect(1, "", &error);
    let error = "error: CHPL_GPU must be auto, nvidia or cpu, not 'amd'\n";
    program.with("CHPL_GPU", "amd").expect(1, "", error);
}
