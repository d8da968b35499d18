//! What a program has most of, and its outline.

use fastrand::Rng;

use super::spans::widened;
use super::statements::{Add, FUSIBLE};
use super::{Dialect, Generator};
use crate::program::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Theme {
    Chains,
    Rows,
    Products,
    Stencils,
    Transposes,
    Collectives,
    TimeLoops,
    Temporaries,
    Aliases,
    Calls,
    Resizing,
    Objects,
    Iterators,
    Tasks,
    Errors,
    Mixture,
}

/// Each with its weight, for programs on one card and for distributed ones.
const THEMES: [(Theme, [usize; 2]); 16] = {
    use Theme::*;
    [
        (Chains, [7, 3]),
        (Rows, [5, 0]),
        (Products, [2, 0]),
        (Stencils, [2, 3]),
        (Transposes, [2, 2]),
        (Collectives, [3, 2]),
        (TimeLoops, [4, 3]),
        (Temporaries, [2, 1]),
        (Aliases, [3, 1]),
        (Calls, [2, 1]),
        (Resizing, [2, 1]),
        (Objects, [1, 0]),
        (Iterators, [1, 0]),
        (Tasks, [2, 1]),
        (Errors, [1, 1]),
        (Mixture, [1, 1]),
    ]
};

impl Theme {
    pub(super) fn choose(rng: &mut Rng, dialect: Dialect) -> Self {
        let column = usize::from(dialect.is_distributed);
        let weighted =
            THEMES.iter().flat_map(|&(theme, weights)| std::iter::repeat_n(theme, weights[column]));
        rng.choice(Vec::from_iter(weighted)).expect("some have a weight")
    }

    pub(super) fn ranks(self) -> &'static [usize] {
        match self {
            Self::Rows | Self::Products => &[2],
            Self::Transposes => &[2, 2, 3],
            Self::Stencils => &[1, 2, 2, 3],
            Self::Collectives | Self::Iterators => &[1, 1, 1, 2],
            _ => &[1, 1, 1, 1, 2, 2, 2, 3],
        }
    }

    pub(super) fn has_long_sums(self) -> bool {
        matches!(self, Self::Rows | Self::Products)
    }
}

impl Generator {
    pub(super) fn program(&mut self) {
        self.named_domain(self.shape.clone());
        if self.dialect.is_distributed || self.chance(30) {
            self.named_domain(widened(&self.shape, 1));
        }
        self.filled_array(self.shape.clone(), Element::Plain(self.types[0]));
        if self.theme == Theme::Chains {
            self.filled_array(self.shape.clone(), Element::Plain(self.types[0]));
        }
        let is_sparing = self.theme.has_long_sums() || self.theme == Theme::Chains;
        for _ in 0..if is_sparing { 0 } else { self.rng.u8(1..=2) } {
            let (shape, element) = (self.array_shape(), self.element());
            self.filled_array(shape, element);
        }
        if self.chance(60) {
            self.offer(Self::variable);
        }
        self.develop_theme();
        if self.chance(30) && !is_sparing {
            self.any_statement();
        }
        self.show_since(&[], 0);
    }

    fn develop_theme(&mut self) {
        let theme = self.theme;
        match theme {
            Theme::Mixture => self.statements(3..=3),
            Theme::Chains => {
                self.chain();
                self.some(1..=2, |it| {
                    // The next chain might overwrite a wrong result.
                    it.digest_all_but(&[]);
                    it.chain();
                });
            }
            Theme::Aliases => {
                self.offer(Self::variable);
                self.some(1..=2, |it| _ = it.offer(Self::alias));
                self.some(1..=3, |it| _ = it.offer(Self::reference));
                self.loops_and_host_accesses();
            }
            Theme::Calls => self.call_with(Self::loops_and_host_accesses),
            Theme::Transposes => self.perhaps_in_call(Self::transposes),
            Theme::Stencils => self.some(1..=2, |it| {
                match it.chance(if it.dialect.is_distributed { 80 } else { 45 }) {
                    true => _ = it.stencil(),
                    false => _ = it.window(),
                }
            }),
            Theme::Rows if self.chance(12) => _ = self.packed_rows(),
            Theme::Rows if self.chance(40) => {
                self.may_be_huge = false;
                self.perhaps_in_call(|it| it.some(2..=2, |it| _ = it.rows()));
            }
            Theme::Rows => self.perhaps_in_call(|it| _ = it.rows()),
            Theme::Products => self.perhaps_in_call(|it| _ = it.product()),
            Theme::Collectives => self.some(1..=2, Self::collective),
            Theme::TimeLoops if self.shape.len() < 3 && self.chance(15) => _ = self.wavefront(),
            Theme::TimeLoops => self.perhaps_in_call(Self::time_loop),
            Theme::Resizing => self.resizing(),
            Theme::Objects => {
                self.objects();
                self.offer(Self::alias);
                self.loops_and_host_accesses();
            }
            Theme::Iterators => self.some(2..=3, |it| match it.chance(70) {
                true => it.storing_loop(),
                false => it.loop_with_reduce_intent(),
            }),
            Theme::Tasks if self.chance(40) => self.with_counter(Self::tasks),
            Theme::Tasks => self.tasks(),
            Theme::Temporaries => self.some(3..=4, Self::new_array),
            Theme::Errors => self.attempt(),
        }
    }

    /// In a call, only the run can tell which arrays overlap.
    fn perhaps_in_call(&mut self, add: Add) {
        if !self.chance(30) {
            return add(self);
        }
        self.call_with(|it| it.showing(add));
    }

    fn loops_and_host_accesses(&mut self) {
        self.showing(|it| {
            it.some(2..=3, |it| {
                it.statement(FUSIBLE);
                it.some(0..=2, Self::host_access);
            });
        });
    }

    /// Also copies of long tuples, whose accesses lie far apart too.
    fn transposes(&mut self) {
        if self.chance(25) {
            let element = Element::Vector(self.types[0], self.rng.u8(3..=MAX_PARTS as u8));
            self.scope.contested = self.filled_array(self.shape.clone(), element).map(|it| it.root);
            self.filled_array(self.shape.clone(), element);
            self.storing_loop();
            self.scope.contested = None;
        }
        self.some(1..=2, |it| it.statement(2));
    }

    fn resizing(&mut self) {
        self.some(0..=1, |it| _ = it.offer(Self::alias));
        self.some(1..=2, |it| {
            it.statement(FUSIBLE);
            match it.rng.u8(..6) {
                0 => it.call_with(Self::resize),
                1 => it.nest(|it| Some(Header::If(it.condition())), Self::resize),
                _ => it.resize(),
            }
            it.some(0..=1, Self::host_access);
        });
        if self.chance(25) { self.time_loop() } else { self.statement(FUSIBLE) }
    }
}
