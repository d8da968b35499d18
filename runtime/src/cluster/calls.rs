//! Calls of the runtime's own functions on other nodes.
//!
//! Whichever thread is waiting takes the messages that arrive, which spares most of them a change of
//! thread. One more, the *listener*, does nothing else, and sleeps longer the less there is to do.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::link::{self, News};
use super::{Constant, Node, ending, here};
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::task::{self, Group};
use crate::{crash, output, system, workers};

/// How often a thread polls before it lets another have its processor.
const SPINS: u32 = 20;
/// How long after the last message it goes on polling, if others want its processor, and if not.
const POLLING_TIMES: [Duration; 2] = [Duration::from_micros(200), Duration::from_millis(10)];
/// After that the listener sleeps for this part of the time that it has been idle, within these limits.
const SLEEP_DIVISOR: u32 = 4;
const SLEEP_LIMITS: [Duration; 2] = [Duration::from_micros(100), Duration::from_millis(1)];

pub trait Data: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Data for T {}

/// A stack of values. It may start with raw bytes, which then need no copying.
#[derive(Default)]
pub struct Message(pub Vec<u8>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Manner {
    /// The service never waits, so the thread that takes the request answers it.
    Quick,
    Task,
}

type Handler = fn(Message) -> Message;

/// What tops each message.
#[derive(Serialize, Deserialize)]
enum Envelope {
    Request { number: u64, manner: Manner, handler: Constant<Handler> },
    Reply { number: u64 },
}

/// A request that has yet to be answered.
#[must_use]
pub struct Pending(Arc<Slot>);

struct Slot {
    reply: Mutex<Option<Message>>,
    waiter: Thread,
}

/// How many threads are polling, apart from the listener.
static POLLERS: AtomicUsize = AtomicUsize::new(0);
static SLOTS: Mutex<BTreeMap<u64, Arc<Slot>>> = Mutex::new(BTreeMap::new());
/// When a thread last ended a task, or knew of a message.
static LAST_ACTIVE: AtomicU64 = AtomicU64::new(0);

impl Message {
    pub fn of(value: &impl Serialize) -> Message {
        Message(Vec::with_capacity(128)).with(value)
    }

    pub fn with(self, value: &impl Serialize) -> Message {
        let start = self.0.len();
        let mut bytes = postcard::to_extend(value, self.0).expect("a vector has room");
        bytes.extend(start.to_ne_bytes());
        Message(bytes)
    }

    pub fn pop<T: DeserializeOwned>(&mut self) -> T {
        let (rest, &start) = self.0.split_last_chunk().expect("a value has been pushed");
        let start = usize::from_ne_bytes(start);
        let value = postcard::from_bytes(&rest[start..]).expect("every node runs the same program");
        self.0.truncate(start);
        value
    }
}

/// Has `node`, which may be this one, call `service`, and waits for the result.
pub fn ask<A: Data, R: Data>(node: Node, manner: Manner, service: fn(A) -> R, argument: A) -> R {
    if node == here() {
        return service(argument);
    }
    let handler = |mut message: Message| {
        let (Constant::<fn(A) -> R>(service), argument) = message.pop();
        Message::of(&service(argument))
    };
    request(node, manner, handler, Message::of(&(Constant(service), argument))).wait().pop()
}

pub fn request(node: Node, manner: Manner, handler: Handler, message: Message) -> Pending {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let (number, slot) =
        (NEXT.fetch_add(1, Relaxed), Slot { reply: Mutex::default(), waiter: thread::current() });
    let slot = Arc::new(slot);
    lock(&SLOTS).insert(number, Arc::clone(&slot));
    send(node, message, &Envelope::Request { number, manner, handler: Constant(handler) });
    Pending(slot)
}

impl Pending {
    /// Only the thread that made the request may wait.
    pub fn wait(self) -> Message {
        let mut poller = Some(Poller::new());
        loop {
            if let Some(reply) = lock(&self.0.reply).take() {
                return reply;
            }
            match &mut poller {
                Some(Poller(patience)) if patience.is_left() => {
                    patience.poll().into_iter().for_each(start_task)
                }
                Some(_) => poller = None,
                None => thread::park(),
            }
        }
    }
}

fn send(node: Node, message: Message, envelope: &Envelope) {
    let message = message.with(envelope);
    match node == here() {
        true => take(node, message).into_iter().for_each(start_task),
        false => link::send(node, message.0),
    }
}

/// A request that needs a task.
struct Job {
    node: Node,
    number: u64,
    handler: Handler,
    message: Message,
}

impl Job {
    fn answer(self) {
        send(self.node, (self.handler)(self.message), &Envelope::Reply { number: self.number });
    }
}

fn take(node: Node, mut message: Message) -> Option<Job> {
    match message.pop() {
        Envelope::Reply { number } => {
            let slot = lock(&SLOTS).remove(&number).expect("it answers a request");
            *lock(&slot.reply) = Some(message);
            slot.waiter.unpark();
            None
        }
        Envelope::Request { .. } if ending::has_begun() => None,
        Envelope::Request { number, manner, handler: Constant(handler) } => {
            let job = Job { node, number, handler, message };
            if manner == Manner::Task {
                return Some(job);
            }
            job.answer();
            None
        }
    }
}

/// The task's thread then stays a moment, for the request that often follows.
fn start_task(job: Job) {
    Group::start_alone(SourceLine::NONE, || {
        let mut next = Some(job);
        while let Some(job) = next.take() {
            job.answer();
            task::count_as_running(false);
            let Poller(patience) = &mut Poller::new();
            LAST_ACTIVE.store(now(), Relaxed);
            while next.is_none()
                && patience.is_left()
                && POLLERS.load(Relaxed) == 1
                && super::count() > 1
            {
                next = patience.poll();
            }
            task::count_as_running(true);
        }
    });
}

pub fn start_listener() {
    if let Err(error) = thread::Builder::new().spawn(|| {
        crash::prepare_thread();
        listen()
    }) {
        output::fail(
            "",
            format_args!("cannot start a thread for MPI: {}", system::describe(&error)),
        );
    }
}

pub fn listen() -> ! {
    let has_processor = has_processors(1);
    let mut patience = Patience::new(has_processor);
    loop {
        if POLLERS.load(Relaxed) > 0 {
            // It takes over at once when the other stops, if that costs nobody anything.
            patience.since = if has_processor { now() } else { 0 };
            thread::yield_now();
        } else if let Some(job) = patience.poll() {
            start_task(job);
            patience.since *= u64::from(has_processor);
        }
        if !patience.is_left() {
            let idle = Duration::from_nanos(now().saturating_sub(LAST_ACTIVE.load(Relaxed)));
            thread::sleep((idle / SLEEP_DIVISOR).clamp(SLEEP_LIMITS[0], SLEEP_LIMITS[1]));
        }
    }
}

/// Whether this machine has one for each worker of its nodes, and so many `more` for each node.
fn has_processors(more: usize) -> bool {
    static ALL: LazyLock<usize> = LazyLock::new(system::processor_count);
    super::on_host().1 * (workers::count() + more) <= *ALL
}

/// A thread that has nothing better to do, and so relieves the listener.
struct Poller(Patience);

impl Poller {
    fn new() -> Poller {
        Poller(Patience::new(POLLERS.fetch_add(1, Relaxed) == 0 && has_processors(0)))
    }
}

impl Drop for Poller {
    fn drop(&mut self) {
        POLLERS.fetch_sub(1, Relaxed);
    }
}

/// How long one thread has polled in vain.
struct Patience {
    since: u64,
    attempts: u32,
    limit: Duration,
}

impl Patience {
    fn new(has_processor: bool) -> Patience {
        Patience { since: now(), attempts: 0, limit: POLLING_TIMES[usize::from(has_processor)] }
    }

    fn is_left(&self) -> bool {
        Duration::from_nanos(now() - self.since) < self.limit
    }

    fn poll(&mut self) -> Option<Job> {
        let news = link::poll();
        self.attempts += 1;
        if !matches!(news, News::Idle) {
            self.since = now();
            LAST_ACTIVE.store(self.since, Relaxed);
        }
        if let News::Message(node, bytes) = news {
            self.attempts = 0;
            return take(node, Message(bytes));
        }
        if self.attempts >= SPINS && self.is_left() {
            self.attempts = SPINS;
            thread::yield_now();
        }
        None
    }
}

/// In nanoseconds, from a moment long enough ago.
fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    (START.elapsed() + POLLING_TIMES[1]).as_nanos() as u64
}
