//! A distribution, as the runtime sees it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::spans::{self, Span, Spans};
use super::targets::{Targets, look_up, register};
use crate::cluster::{Constant, Message};
use crate::compiled::{Shape, SourceLine};
use crate::lock::lock;
use crate::memory::{Address, HostMemory};
use crate::task;

/// The distribution's own code. Each takes its record first, and a source line last.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Callbacks {
    /// The target that owns an index.
    pub owner: Constant<extern "C-unwind" fn(*mut u8, *const i64, SourceLine) -> i64>,
    /// Adds to a list the boxes that a target owns of a box. All of these rise.
    pub boxes: Constant<extern "C-unwind" fn(*mut u8, *const Span, i64, &mut Spans, SourceLine)>,
}

pub struct Map {
    pub targets: Targets,
    /// How many of its neighbours' elements a box has copies of, on each side of each dimension.
    pub fluff: Vec<i64>,
    /// Whether each target has one box, which grows and shrinks in place and may be empty.
    pub is_elastic: bool,
    pub state: HostMemory,
    callbacks: Callbacks,
}

impl Map {
    /// A number that stands for the distribution at `state` on every node, for good. Its top half
    /// has its widest fluff, for the checks of bounds.
    pub fn number(
        state: Address,
        shape: Shape,
        callbacks: Callbacks,
        targets: i64,
        fluff: &[i64],
        is_elastic: bool,
    ) -> i64 {
        register(
            Message(shape.packed(state)).with(&(shape, callbacks, targets, fluff, is_elastic)).0,
        ) | fluff.iter().max().map_or(0, |it| it << 32)
    }

    pub fn numbered(number: i64) -> &'static Map {
        static KNOWN: Mutex<BTreeMap<i64, &Map>> = Mutex::new(BTreeMap::new());
        let known = lock(&KNOWN).get(&number).copied();
        known.unwrap_or_else(|| {
            let mut message = Message(look_up(number & i64::from(u32::MAX)));
            let (shape, callbacks, targets, fluff, is_elastic): (Shape, _, _, _, _) = message.pop();
            let (state, targets) =
                (HostMemory::scratch(SourceLine::NONE, shape.size()), Targets::numbered(targets));
            shape.unpack(&mut message.0, state.start());
            *lock(&KNOWN).entry(number).or_insert_with(|| {
                Box::leak(Box::new(Map { targets, fluff, is_elastic, state, callbacks }))
            })
        })
    }

    #[inline]
    pub fn owner(&self, line: SourceLine, index: &[i64]) -> usize {
        let target = self.callbacks.owner.0(self.state.start().pointer(), index.as_ptr(), line);
        if target as usize >= self.targets.count() {
            let count = self.targets.count();
            task::fail(
                line,
                format_args!(
                    "a distribution has given an index to target {target}, but it has {count}"
                ),
            );
        }
        target as usize
    }

    /// The boxes that `target` owns of the indices `whole`, as rising positions in those.
    pub fn boxes(&self, line: SourceLine, whole: &[Span], target: usize) -> Vec<Spans> {
        let (rising, mut list) =
            (Vec::from_iter(whole.iter().copied().map(spans::rising)), Vec::new());
        if spans::size(whole) > 0 {
            self.callbacks.boxes.0(
                self.state.start().pointer(),
                rising.as_ptr(),
                target as i64,
                &mut list,
                line,
            );
        }
        list.chunks(whole.len()).filter_map(|indices| spans::all_shared(whole, indices)).collect()
    }

    pub fn widest_fluff(&self) -> i64 {
        self.fluff.iter().copied().max().unwrap_or(0)
    }

    pub fn has_fluff(&self) -> bool {
        self.fluff.iter().any(|&it| it > 0)
    }
}
