//! A pattern that is ready for searching.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Hir, Look};

use crate::syntax::{self, Options};

const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Nowhere,
    Start,
    Both,
}

impl Anchor {
    /// As `chpl_anchor` numbers them.
    pub fn numbered(number: i64) -> Self {
        match number {
            0 => Self::Nowhere,
            1 => Self::Start,
            _ => Self::Both,
        }
    }

    fn input(self, text: &[u8], start: usize) -> Option<Input<'_>> {
        let anchored = if self == Self::Nowhere { Anchored::No } else { Anchored::Yes };
        (start <= text.len()).then(|| Input::new(text).range(start..).anchored(anchored))
    }
}

pub struct Compiled {
    pub groups: usize,
    pub is_utf8: bool,
    /// About how many bytes it takes.
    pub size: usize,
    tree: Hir,
    plain: Regex,
    to_the_end: OnceCell<Option<Regex>>,
    stepwise: OnceCell<Option<(DFA, RefCell<Cache>)>>,
}

fn build(tree: &Hir, most_bytes: Option<usize>) -> Option<Regex> {
    let config = Regex::config().utf8_empty(false).nfa_size_limit(most_bytes);
    Regex::builder().configure(config).build_from_hir(tree).ok()
}

impl Compiled {
    pub fn new(pattern: &[u8], options: Options) -> Result<Self, String> {
        let (tree, groups) = syntax::parse(pattern, options)?;
        let plain = build(&tree, Some(MOST_BYTES)).ok_or("pattern too large - compile failed")?;
        let (is_utf8, size) = (options.utf8, plain.memory_usage());
        let (to_the_end, stepwise) = Default::default();
        Ok(Self { groups, is_utf8, size, tree, plain, to_the_end, stepwise })
    }

    /// The first match from `start` on. `slots` gets the ends of that and of the first groups.
    pub fn find(
        &self,
        text: &[u8],
        mut start: usize,
        anchor: Anchor,
        slots: &mut [Option<NonMaxUsize>],
    ) -> Option<Range<usize>> {
        let ended = || build(&Hir::concat(vec![self.tree.clone(), Hir::look(Look::End)]), None);
        let regex = match anchor {
            Anchor::Both => self.to_the_end.get_or_init(ended).as_ref()?,
            _ => &self.plain,
        };
        loop {
            slots.fill(None);
            regex.search_slots(&anchor.input(text, start)?, slots)?;
            let [Some(first), Some(end), ..] = *slots else { return None };
            let found = first.get()..end.get();
            if !found.is_empty() || anchor != Anchor::Nowhere || self.is_boundary(text, found.end) {
                return Some(found);
            }
            start = found.end + 1;
        }
    }

    /// Whether `offset` is not inside a character.
    pub fn is_boundary(&self, text: &[u8], offset: usize) -> bool {
        !self.is_utf8 || text.get(offset).is_none_or(|byte| byte & 0xC0 != 0x80)
    }

    /// Whether a search gives the same, whatever follows `text`. A reader then needs no more input.
    pub fn is_settled(&self, text: &[u8], start: usize, anchor: Anchor) -> bool {
        let walk = || {
            let (dfa, cache) = self.stepwise.get_or_init(|| self.automaton()).as_ref()?;
            let cache = &mut *cache.borrow_mut();
            let mut state = dfa.start_state_forward(cache, &anchor.input(text, start)?).ok()?;
            let mut match_end = None;
            for (offset, &byte) in text.iter().enumerate().skip(start) {
                state = dfa.next_state(cache, state, byte).ok()?;
                if state.is_dead() {
                    // `find` goes on past an empty match inside a character.
                    return Some(match_end.is_none_or(|end| self.is_boundary(text, end)));
                } else if state.is_match() {
                    match_end = Some(offset);
                }
            }
            is_last(dfa, cache, state)
        };
        walk().unwrap_or(false)
    }

    fn automaton(&self) -> Option<(DFA, RefCell<Cache>)> {
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(&self.tree).ok()?;
        let config = DFA::config().skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache().into();
        Some((dfa, cache))
    }
}

/// Whether no further byte matters. The automaton tells of a match one byte late, so this looks two
/// ahead. Without it, a pattern that ends with a newline would wait for a terminal's next line.
fn is_last(dfa: &DFA, cache: &mut Cache, state: LazyStateID) -> Option<bool> {
    // Clearing the cache makes the states that are held here meaningless.
    let clearings = cache.clear_count();
    let step = |cache: &mut Cache, from, byte| {
        let next = match byte {
            Some(byte) => dfa.next_state(cache, from, byte),
            None => dfa.next_eoi_state(cache, from),
        };
        next.ok().filter(|_| cache.clear_count() == clearings)
    };
    let kinds: Vec<_> = dfa.byte_classes().representatives(..).map(|unit| unit.as_u8()).collect();
    let matches_here = step(cache, state, None)?.is_match();
    for &first in kinds.iter().filter(|kind| kind.is_some()) {
        let next = step(cache, state, first)?;
        if next.is_match() != matches_here {
            return Some(false);
        }
        for &second in &kinds {
            if !step(cache, next, second)?.is_dead() {
                return Some(false);
            }
        }
    }
    Some(true)
}
