//! The nodes that run one program, each a rank of an MPI job. `docs/clusters.md` has the model.
//!
//! Node 0 runs the program, and the others only serve requests. With one node nothing here loads MPI.

mod addresses;
mod atomics;
mod calls;
mod constants;
mod ending;
pub mod headers;
mod launcher;
mod link;
mod moves;
mod mpi;
pub mod traffic;
mod values;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use addresses::{Constant, note_moved_literals};
pub use atomics::Atomic;
pub use calls::{Manner, Message, Pending, ask, request};
pub use constants::replicate;
pub use ending::{abandon, finish, print_at_first_node, stop_at_first_node};
pub use launcher::is_own_job;
pub use moves::{Errand, run_on};
pub use values::{fetch_bytes, flush, get, put, store_bytes, update, update_later};

use crate::compiled::Program;
use crate::{crash, output};

pub type Node = usize;

static HERE: AtomicUsize = AtomicUsize::new(0);
static COUNT: AtomicUsize = AtomicUsize::new(1);
static PLACE_ON_HOST: AtomicUsize = AtomicUsize::new(0);
static COUNT_ON_HOST: AtomicUsize = AtomicUsize::new(1);

#[inline]
pub fn here() -> Node {
    HERE.load(Relaxed)
}

#[inline]
pub fn count() -> usize {
    COUNT.load(Relaxed)
}

/// This node's place among those that share its machine, and their number.
pub fn on_host() -> (usize, usize) {
    (PLACE_ON_HOST.load(Relaxed), COUNT_ON_HOST.load(Relaxed))
}

/// Becomes the launcher of `wanted` nodes, or joins the job that this process is part of.
pub fn start(wanted: Option<usize>) {
    let outcome = match launcher::job() {
        // Any job is its caller's.
        _ if cfg!(feature = "library") => wanted
            .filter(|&it| it > 1)
            .map_or(Ok(()), |_| Err("a library runs on one locale".to_owned())),
        // It could not tell that there are others.
        Some(job) if !Program::get().names_nodes() => return job.keep_first_rank(),
        Some(job) => join(&job, wanted),
        None => match wanted.filter(|&count| count > 1 && Program::get().names_nodes()) {
            Some(count) => Err(launcher::become_launcher(count)),
            None => Ok(()),
        },
    };
    outcome.unwrap_or_else(|message| output::fail("", message));
}

/// Any node but the first stays here until the program ends.
pub fn serve_unless_first() {
    if here() != 0 {
        crate::task::count_as_running(false);
        calls::listen();
    }
}

fn join(job: &launcher::Job, wanted: Option<usize>) -> Result<(), String> {
    if let Some(wanted) = wanted.filter(|&it| it != job.size) {
        job.keep_first_rank();
        return Err(format!(
            "'-nl {wanted}' does not match this job, which has {} ranks",
            job.size
        ));
    }
    if job.size == 1 {
        return Ok(());
    }
    let mut mpi = job.load().inspect_err(|_| job.keep_first_rank())?;
    // MPI may have taken the signals of faults.
    crash::handle_faults();
    let ((rank, size), (place, neighbours)) = (mpi.place_in_world(), mpi.place_on_host());
    Program::get()
        .shift_globals(addresses::shift_to_first(rank, mpi.broadcast(addresses::image_start())));
    for (fact, value) in
        [(&HERE, rank), (&COUNT, size), (&PLACE_ON_HOST, place), (&COUNT_ON_HOST, neighbours)]
    {
        fact.store(value, Relaxed);
    }
    crate::system::keep_freed_memory();
    link::open(mpi);
    if rank == 0 {
        calls::start_listener();
    }
    Ok(())
}

/// Completes this thread's writes to other nodes, and forgets what it has read of their headers.
#[inline]
pub fn synchronize() {
    if count() > 1 {
        flush();
        headers::forget();
    }
}

/// In the tree through which whatever concerns all nodes passes, so that none hears from many.
pub fn parent() -> Node {
    (here() - 1) / 2
}

fn children() -> impl Iterator<Item = Node> {
    (2 * here() + 1..count()).take(2)
}

/// Has every node call `service`, and waits until all have. Node 0 is the last.
pub fn everywhere<A: calls::Data + Copy>(service: fn(A), argument: A) {
    start_below(0, service, argument).wait();
}

fn start_below<A: calls::Data + Copy>(node: Node, service: fn(A), argument: A) -> Pending {
    let relay = |mut message: Message| {
        let (service, argument): (Constant<fn(A)>, A) = message.pop();
        Vec::from_iter(children().map(|it| start_below(it, service.0, argument)))
            .into_iter()
            .for_each(|it| drop(it.wait()));
        service.0(argument);
        Message::default()
    };
    request(node, Manner::Task, relay, Message::of(&(Constant(service), argument)))
}
