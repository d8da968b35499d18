//! Counting the elements of device arrays that the host's code uses one at a time.
//!
//! There may be millions, so each thread has counters of its own, and takes no lock to add to one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use crate::compiled::{Label, SourceLine};
use crate::lock::lock;

/// One thread's uses of one array on one line.
pub struct Counter {
    pub line: SourceLine,
    pub array: Label,
    pub reads: AtomicU64,
    pub writes: AtomicU64,
}

static COUNTERS: Mutex<Vec<&Counter>> = Mutex::new(Vec::new());

pub fn count_element(line: SourceLine, array: Label, is_write: bool) {
    thread_local! {
        static OWN: RefCell<BTreeMap<[usize; 2], &'static Counter>> = RefCell::default();
    }
    let create = || {
        let [reads, writes] = [0, 0].map(AtomicU64::new);
        let counter: &Counter = Box::leak(Box::new(Counter { line, array, reads, writes }));
        counters().push(counter);
        counter
    };
    let key = [line, array].map(Label::identity);
    let counter = OWN.with_borrow_mut(|own| *own.entry(key).or_insert_with(create));
    let count = if is_write { &counter.writes } else { &counter.reads };
    count.store(count.load(Relaxed) + 1, Relaxed);
}

pub fn counters() -> MutexGuard<'static, Vec<&'static Counter>> {
    lock(&COUNTERS)
}
