//! The inputs that a program is called with.

use super::Generator;
use crate::interpret::{Stop, interpret};
use crate::program::*;

impl Generator {
    pub(super) fn choose_small_inputs(&mut self) {
        self.inputs = vec![self.input([5, 3, 4], 0, 3), self.input([4, 4, 4], 1, 2)];
        if self.chance(30) && !self.dialect.is_distributed {
            let sizes = self.pick(&[[0, 0, 0], [0, 2, 1], [1, 0, 2], [1, 1, 1], [2, 1, 0]]);
            let input = self.input(sizes, 0, 1);
            self.inputs.push(input);
        }
    }

    fn input(&mut self, [n0, n1, n2]: [i64; 3], shift: i64, steps: i64) -> Input {
        let [o0, o1, o2] = [(); 3].map(|()| self.pick(&[0, 0, 1, 1, -3, 7, -1000, 1 << 33]));
        let near_size = (n0 - i64::from(self.chance(40))).max(0);
        [n0, n1, n2, o0, o1, o2, shift, steps, near_size]
    }

    /// Asks for an input with sizes from these ranges.
    pub(super) fn want(&mut self, ranges: [std::ops::RangeInclusive<i64>; 3]) {
        let sizes = ranges.map(|it| self.rng.i64(it));
        self.wanted_sizes.push(sizes);
    }

    /// Whether to ask for a huge input, which a program does at most once.
    pub(super) fn can_afford(&mut self, percent: u8) -> bool {
        let can = self.may_be_huge && self.chance(percent);
        self.may_be_huge &= !can;
        can
    }

    /// Sizes that need several blocks, whole tiles and their edges, and bins.
    fn want_several_blocks(&mut self) {
        let blocks = self.rng.i64(1..=9) * 1024;
        let edge = self.pick(&[1, 300]);
        match (self.shape.len(), self.dialect.is_distributed) {
            (1, false) => self.want([blocks - edge..=blocks + edge, 1..=4, 2..=2]),
            (2, false) => self.want([63..=70, 63..=135, 2..=2]),
            (_, false) => self.want([1..=3, 63..=68, 63..=68]),
            // Serial code sends a message for each element.
            (1, true) => self.want([100..=700, 1..=4, 2..=2]),
            (2, true) => self.want([9..=24, 9..=36, 2..=2]),
            (_, true) => self.want([4..=8, 4..=8, 4..=8]),
        }
    }

    /// Adds the inputs that would have been too slow to try each proposal with.
    pub(super) fn finish(mut self, seed: u64) -> Program {
        let is_distributed = self.dialect.is_distributed;
        let (mut inputs, own_sizes) = (self.inputs.clone(), std::mem::take(&mut self.wanted_sizes));
        if self.has_time_loop && self.dialect.has_graphs && !is_distributed {
            // A graph is replayed only after several batches of launches.
            let steps = self.rng.i64(300..450);
            inputs.push(self.input([3, 2, 3], 1, steps));
        }
        for most in [3, 3, 9, if is_distributed { 6 } else { 20 }] {
            let (sizes, shift) = ([(); 3].map(|()| self.rng.i64(0..=most)), self.rng.i64(0..=1));
            inputs.push(self.input(sizes, shift, 5));
        }
        self.want_several_blocks();
        self.want_several_blocks();
        self.wanted_sizes.extend(own_sizes.into_iter().filter(|_| !is_distributed));
        for (sizes, shift) in self.wanted_sizes.clone().into_iter().zip([0, 1].iter().cycle()) {
            inputs.push(self.input(sizes, *shift, 3));
        }
        let strays = [2, -1, 3].map(|shift| self.input([5, 3, 4], shift, 2));
        let is_constant = self.chance(12);
        let run = |input, wanted| Some(interpret(&self.body, input)).filter(|it| it.1 == wanted);
        let mut runs = inputs.into_iter().filter_map(|it| run(it, Ok(()))).map(|it| it.0);
        let (runs, stray) = match is_constant {
            true => (Vec::from_iter(runs.next_back()), None),
            false => (runs.collect(), strays.into_iter().find_map(|it| run(it, Err(Stop::Index)))),
        };
        let stray = stray.map(|it| it.0).filter(|_| !self.prints_in_parallel);
        Program { seed, body: self.body, runs, stray, is_constant, is_distributed }
    }
}
