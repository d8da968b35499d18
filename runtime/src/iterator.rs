//! Iterators that run on stacks of their own, so that a loop can take one element at a time.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};

use crate::compiled::SourceLine;
use crate::memory::{Address, Bytes};
use crate::task::{self, Locale};

/// As much as a thread has. The system provides only the pages that are used.
const STACK_SIZE: usize = 8 << 20;
const MOST_SPARE_STACKS: usize = 64;

/// What an iterator stops with: its element, and whether it can be told to end from there.
type Pause = (Address, bool);

thread_local! {
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
    /// That of the innermost iterator that is running.
    static RUNNING: Cell<*const Yielder<bool, Pause>> = const { Cell::new(ptr::null()) };
}

pub struct Iterator {
    /// Compiled code cannot be unwound, so `end` is the only way to be rid of this.
    fiber: ManuallyDrop<Coroutine<bool, Pause, ()>>,
    locale: Locale,
    can_end: bool,
}

impl Iterator {
    pub fn new(line: SourceLine, body: impl FnOnce() + 'static) -> Iterator {
        let stack =
            SPARE_STACKS.with_borrow_mut(Vec::pop).or_else(|| DefaultStack::new(STACK_SIZE).ok());
        let stack = stack.unwrap_or_else(|| {
            let size = Bytes(STACK_SIZE as u64);
            let message = format_args!(
                "out of memory: too many iterators are running at once\n\
                 note: this one reserves a stack of {size}, and so does each level of a recursion"
            );
            task::fail(line, message)
        });
        let fiber = Coroutine::with_stack(stack, move |yielder, _| {
            RUNNING.set(yielder);
            body()
        });
        Iterator { fiber: ManuallyDrop::new(fiber), locale: task::locale(), can_end: false }
    }

    pub fn next_element(&mut self) -> Option<Address> {
        self.resume(true)
    }

    /// Lets it clean up, if it has not finished.
    pub fn end(mut self) {
        if self.can_end {
            self.resume(false);
        }
        // SAFETY: what is left on the stack is compiled code's, and our own frames own nothing.
        unsafe { self.fiber.force_reset() };
        let stack = ManuallyDrop::into_inner(self.fiber).into_stack();
        SPARE_STACKS.with_borrow_mut(|spare| {
            if spare.len() < MOST_SPARE_STACKS {
                spare.push(stack);
            }
        });
    }

    fn resume(&mut self, is_wanted: bool) -> Option<Address> {
        if self.fiber.done() {
            return None;
        }
        let (outer, locale) = (RUNNING.get(), task::move_to(self.locale));
        let pause = self.fiber.resume(is_wanted).as_yield();
        RUNNING.set(outer);
        self.locale = task::move_to(locale);
        self.can_end = pause.is_some_and(|(_, can_end)| can_end);
        pause.map(|(element, _)| element)
    }
}

/// Hands `element` to the loop, and returns whether that wants another.
///
/// # Safety
/// The caller is the body of the running iterator.
pub unsafe fn hand_over(line: SourceLine, element: Address, can_end: bool) -> bool {
    let yielder = RUNNING.get();
    if yielder.is_null() {
        crate::task::fail(
            line,
            "not supported yet: a 'yield' on another node, in an iterator that is recursive or zipped",
        );
    }
    // SAFETY: the yielder lives on the stack that we are on.
    let is_wanted = unsafe { &*yielder }.suspend((element, can_end));
    RUNNING.set(yielder);
    is_wanted
}
