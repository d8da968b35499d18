//! Variables of the host that a kernel uses. It works on a copy, while other tasks may be using
//! the original, so only what it changed comes back.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Condvar, Mutex};

use crate::array::{self, Region};
use crate::compiled::{Arguments, SourceLine, VariableCapture};
use crate::lock::{held, lock};
use crate::memory::{ALIGNMENT, Address, HostMemory};
use crate::task::{self, Locale};

/// Captures that lead to one variable, or to parts of it. They must share one copy.
pub struct Aliases {
    /// The outermost, with all that the loop does through any of them.
    pub whole: VariableCapture,
    pub captures: Vec<VariableCapture>,
}

impl Aliases {
    pub fn all(arguments: &Arguments) -> Vec<Aliases> {
        let mut captures: Vec<_> = arguments.variables().collect();
        captures.sort_unstable_by_key(|it| (it.address, Reverse(it.size)));
        let mut all = Vec::<Aliases>::new();
        for capture in captures {
            match all
                .last_mut()
                .filter(|last| capture.address - last.whole.address < last.whole.size)
            {
                Some(Aliases { whole, captures }) => {
                    whole.is_written |= capture.is_written;
                    whole.is_atomic |= capture.is_atomic;
                    captures.push(capture);
                }
                None => all.push(Aliases { whole: capture, captures: vec![capture] }),
            }
        }
        all
    }
}

pub struct Written {
    variable: VariableCapture,
    snapshot: HostMemory,
}

impl Written {
    pub fn new(line: SourceLine, variable: VariableCapture) -> Written {
        let snapshot = HostMemory::scratch(line, ALIGNMENT + variable.size);
        let written = Written { variable, snapshot };
        written.before().copy_from(variable.address, variable.size);
        written
    }

    /// What the variable held at the launch, aligned as it is.
    pub fn before(&self) -> Address {
        self.snapshot.start() + self.variable.address.0 % ALIGNMENT
    }

    pub fn take_from(&self, line: SourceLine, gpu: usize, copy: Address) {
        let VariableCapture { address, size, is_atomic, name, .. } = self.variable;
        let after = HostMemory::scratch(line, size);
        let download = Region::bytes(Locale::Host, after.start(), size);
        array::transfer(line, download, Region::bytes(Locale::Gpu(gpu), copy, size));
        for word in words(address, size) {
            let [home, before, after] =
                [address, self.before(), after.start()].map(|it| it + word.start);
            if after.holds_same_as(before, word.len()) {
                continue;
            }
            if !is_atomic {
                let changed =
                    (0..word.len()).filter(|&at| !(after + at).holds_same_as(before + at, 1));
                changed.for_each(|at| (home + at).copy_from(after + at, 1));
            } else if !home.replace_if_same(before, after, word.len()) {
                let message = format_args!(
                    "this kernel and a task on the CPU changed '{name}' at the same time\n\
                     note: give the kernel an atomic variable of its own, and merge that afterwards"
                );
                task::fail(line, message);
            }
        }
    }
}

/// The offsets of the largest aligned pieces, of up to 8 bytes, that make up a variable.
fn words(start: Address, size: usize) -> impl Iterator<Item = Range<usize>> {
    let width = 1 << (start.0 | size | 8).trailing_zeros();
    (0..size).step_by(width).map(move |offset| offset..offset + width)
}

/// The right to launch with some atomic variables. Kernels that share one take turns.
pub struct Claim(Vec<Range<Address>>);

static CLAIMED: Mutex<Vec<Range<Address>>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

impl Claim {
    pub fn of(arguments: &Arguments) -> Option<Claim> {
        let atomics = arguments.variables().filter(|variable| variable.is_atomic);
        let wanted: Vec<_> = atomics.map(|it| it.address..it.address + it.size).collect();
        if wanted.is_empty() {
            return None;
        }
        let is_wanted = |taken: &Range<Address>| {
            wanted.iter().any(|it| it.start < taken.end && taken.start < it.end)
        };
        let claimed = RELEASED.wait_while(lock(&CLAIMED), |claimed| claimed.iter().any(is_wanted));
        held(claimed).extend(wanted.iter().cloned());
        Some(Claim(wanted))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&CLAIMED).retain(|taken| !self.0.contains(taken));
        RELEASED.notify_all();
    }
}
