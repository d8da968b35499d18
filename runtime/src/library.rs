//! A library: a guest in its caller's process, which takes none of its signals and never ends it.

mod arrays;
mod c;
mod dlpack;
mod python;

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use belfry_abi::library::{Interface, Library, Slot};
use corosensei::stack::DefaultStack;

use crate::compiled::Program;
use crate::gpu::{self, Stream};
use crate::lock::lock;
use crate::task::call::{Failure, Lineage};
use crate::task::{self, Group, Locale};
use crate::{config, output, process, writers};
use arrays::{Loans, Tensor};

#[allow(unsafe_code)]
fn own() -> &'static Library {
    unsafe extern "C" {
        static belfry_library: Library;
    }
    // SAFETY: it is a constant of the compiler's.
    unsafe { &belfry_library }
}

static INTERFACE: LazyLock<Interface> = LazyLock::new(|| {
    let bytes = crate::memory::Address::of(own().interface).read(own().interface_size);
    postcard::from_bytes(bytes).expect("the compiler has written it")
});

static START: OnceLock<Result<(), Failure>> = OnceLock::new();

/// Sets the configs by a command line, and initialises the modules, unless that has been done.
#[allow(unsafe_code)]
fn start(arguments: impl FnOnce() -> Vec<Vec<u8>>) -> Result<(), Failure> {
    extern "C" fn after_fork() {
        task::forget_other_threads();
        gpu::note_fork();
        output::forget();
    }
    let first = || {
        config::ARGUMENTS.get_or_init(arguments);
        // SAFETY: the program is a constant, and a library is never unloaded.
        let entry = unsafe {
            libc::pthread_atfork(None, None, Some(after_fork));
            Program::register(&*own().program);
            (*own().program).entry
        };
        run(Locale::Host, None, || entry())
    };
    match START.get() {
        // The modules may call C, and that the library.
        None if Lineage::current().is_some() => Ok(()),
        _ => START.get_or_init(first).clone(),
    }
}

/// Waits for the tasks that calls have left running, and flushes. Calls may follow.
fn finish() -> Result<(), Failure> {
    run(Locale::Host, None, || (Group::of_program().join(), writers::flush_all()).0)
}

/// Calls the export with this `number`, on the GPU that has any of `arrays`. Each of those goes into
/// the slot that it names.
#[allow(unsafe_code)]
fn call(
    number: usize,
    arguments: &mut [Slot],
    arrays: &[(usize, Tensor)],
    results: &mut [Slot],
) -> Result<(), Failure> {
    if !has_started() {
        start(Vec::new)?;
    }
    let locale = arrays.iter().map(|it| it.1.locale).find(|it| it.gpu().is_some());
    // Outside the call, so that they outlast its tasks if it fails.
    let mut loans = Loans::default();
    let work = || {
        loans.lend(arrays, arguments);
        // SAFETY: the table has one for each export, and the slots suit it.
        unsafe { (*own().thunks.add(number))(arguments.as_mut_ptr(), results.as_mut_ptr()) };
    };
    if is_quick(number, arrays) {
        return Lineage::run_call(work);
    }
    // No task may outlive what it has borrowed.
    let group = (INTERFACE.begins_tasks && !arrays.is_empty()).then(Arc::default);
    let outcome = run(locale.unwrap_or(task::locale()), group, work);
    outcome.and(locale.map_or(Ok(()), |_| run_quietly(Locale::Host, None, || loans.write_back())))
}

fn has_started() -> bool {
    matches!(START.get(), Some(Ok(())))
}

/// Whether such a call needs neither a stack nor any lock, and returns in a moment.
fn is_quick(number: usize, arrays: &[(usize, Tensor)]) -> bool {
    let is_at_hand = |it: &(usize, Tensor)| it.1.locale == Locale::Host && it.1.serves_in_place();
    INTERFACE.exports[number].is_quick && has_started() && arrays.iter().all(is_at_hand)
}

fn run<T>(
    locale: Locale,
    group: Option<Arc<Group>>,
    work: impl FnOnce() -> T,
) -> Result<T, Failure> {
    (run_quietly(locale, group, work), output::hand_over_to_c()).0
}

/// The same, but it leaves any output pending.
fn run_quietly<T>(
    locale: Locale,
    group: Option<Arc<Group>>,
    work: impl FnOnce() -> T,
) -> Result<T, Failure> {
    let work = || task::run_call(locale, group, work);
    let mut work = Some(work);
    let on_own_stack = |kit: &RefCell<Kit>| {
        let (mut kit, work) = (kit.try_borrow_mut().ok()?, &mut work);
        Some(corosensei::on_stack(kit.stack.as_mut()?, work.take()?))
    };
    // A call inside another is on that stack already.
    let outcome = KIT.try_with(on_own_stack).ok().flatten().or_else(|| work.map(|it| it()));
    gpu::restore_context();
    outcome.expect("it has run one way or the other")
}

/// What a caller's thread needs. The next one takes it over when that ends.
struct Kit {
    stack: Option<DefaultStack>,
}

struct Spare(Option<DefaultStack>, Vec<Option<Stream>>);

#[allow(unsafe_code)]
// SAFETY: neither is in use, and the driver lets any thread use a stream.
unsafe impl Send for Spare {}

static SPARES: Mutex<Vec<Spare>> = Mutex::new(Vec::new());

thread_local! {
    static KIT: RefCell<Kit> = {
        let spare = lock(&SPARES).pop();
        let Spare(stack, streams) = spare.unwrap_or_else(|| Spare(DefaultStack::new(process::STACK_SIZE).ok(), Vec::new()));
        task::replace_streams(streams);
        RefCell::new(Kit { stack })
    };
}

impl Drop for Kit {
    fn drop(&mut self) {
        lock(&SPARES).push(Spare(self.stack.take(), task::replace_streams(Vec::new())));
    }
}
