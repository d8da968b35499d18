//! Output, which all goes through node 0, and the end of a job.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::{Manner, Message, ask, count, everywhere, here, link, request, traffic};
use crate::lock::lock_if_soon;
use crate::system::{self, Channel};
use crate::{leaks, output, profile, writers};

/// How long the other nodes have to save their files, when a program fails.
const GRACE: Duration = Duration::from_secs(1);

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

/// From then on this node serves no request.
pub fn has_begun() -> bool {
    HAS_BEGUN.load(Relaxed)
}

/// The launchers do not keep the order of what different ranks print.
pub fn print_at_first_node(channel: Channel, bytes: &[u8]) {
    let print = |mut message: Message| {
        output::print(message.pop(), &message.0);
        Message::default()
    };
    system::flush_c_output();
    request(0, Manner::Quick, print, Message(bytes.to_vec()).with(&channel)).wait();
}

/// Has node 0 print `text` and end the program.
pub fn stop_at_first_node(text: String, status: i32) -> ! {
    ask(
        0,
        Manner::Task,
        |(text, status): (String, i32)| -> () { output::stop(&text, status) },
        (text, status),
    );
    unreachable!("node 0 never answers that")
}

/// Ends the job after a failure.
pub fn abandon(status: i32) -> ! {
    if count() > 1 {
        let end = move || {
            // A launcher drops what it has not read when the job ends.
            system::let_pipes_drain();
            // Otherwise a launcher may leave the rest running, or report them as killed. What MPI says of
            // this would be a second message.
            system::discard_errors();
            lock_if_soon(link::get()).iter_mut().for_each(|link| link.mpi.abort(status));
            system::exit_at_once(status)
        };
        if here() == 0
            && thread::Builder::new().spawn(move || (thread::sleep(GRACE), end())).is_ok()
        {
            HAS_BEGUN.store(true, Relaxed);
            let others = super::children()
                .map(|node| super::start_below(node, |()| _ = writers::flush_all(), ()));
            Vec::from_iter(others).into_iter().for_each(|it| drop(it.wait()));
        }
        end();
    }
    system::exit_at_once(status)
}

/// On node 0, ends the other nodes in good order.
pub fn finish() {
    traffic::report();
    if count() > 1 {
        output::flush();
        everywhere(|()| report_unless_first(), ());
        leave();
    }
}

fn report_unless_first() {
    if here() != 0 {
        leaks::report();
        profile::finish();
        if !writers::flush_all() {
            stop_at_first_node(String::new(), system::ERROR_STATUS);
        }
    }
}

fn leave() {
    let follow = |_| {
        leave();
        // MPICH tells its launcher that all is well only in a handler of `exit`.
        std::process::exit(0)
    };
    HAS_BEGUN.store(true, Relaxed);
    super::children()
        .for_each(|node| drop(request(node, Manner::Quick, follow, Message::default())));
    let mut link = link::drained();
    link.mpi.finish();
    // No thread may use MPI again.
    std::mem::forget(link);
}
