//! The test on the host that lets a fused loop run in place of its members.

use belfry_abi::HOST;
use belfry_dialects::Value;
use belfry_dialects::ops::{DimField, IntPredicate};

use super::dependence::{Coordinate, Requirement};
use super::group::Group;
use super::member::Member;
use crate::analysis::arrays::is_local_to;
use crate::rewrite::guard::Guard;
use crate::rewrite::scope::Scope;

impl Group {
    /// It is computed just before the last member's launch.
    pub(super) fn condition(&self, scope: &mut Scope) -> Value {
        let launch = *self.last().site.launch;
        let mut guard = Guard::before(launch);
        let (b, extents) = (guard.b, self.last().site.extents());
        for member in &self.members {
            let pairs = member.site.extents().into_iter().zip(&extents);
            pairs.for_each(|(own, &last)| guard.require_that(own, IntPredicate::Equal, last));
            for &(_, proof) in &member.proved_checks {
                guard.of_loop(&member.site, &member.indices).require(proof);
            }
        }
        for requirement in &self.requirements {
            match requirement {
                &Requirement::Apart(one, other) => guard.require_apart(one, other),
                Requirement::Aligned { array, dimension, sides } => {
                    let [one, other] =
                        sides.each_ref().map(|it| self.start(it, *array, *dimension, &mut guard));
                    guard.require_that(one, IntPredicate::Equal, other);
                }
            }
        }

        // Where each loop runs, and on how many of the host's threads, must not change.
        let mut here = None;
        let mut here = || *here.get_or_insert_with(|| scope.current_sublocale(&b));
        for array in self.arrays().into_iter().filter(|&it| !is_local_to(it, launch)) {
            guard.require_that(b.sublocale(array), IntPredicate::Equal, here());
        }
        let differs =
            |it: &Member| it.is_foreach() != self.last().is_foreach() || it.asserts_on_gpu();
        // The host scans in two passes, with nothing else in them.
        if self.members.iter().any(differs) || self.leader().is_scan() {
            guard.require_that(here(), IntPredicate::NotEqual, b.i64(HOST));
        }
        guard.finish().expect("there are extents")
    }

    /// Where along `dimension` the coordinate is in the first iteration.
    fn start(
        &self,
        coordinate: &Coordinate,
        array: Value,
        dimension: usize,
        guard: &mut Guard,
    ) -> Value {
        let member = &self.members[coordinate.member];
        let offset = guard
            .of_loop(&member.site, &member.indices)
            .offset(coordinate.value, &coordinate.linear);
        match coordinate.is_index {
            true => guard.b.sub(offset, guard.dim(array, dimension, DimField::First)),
            false => offset,
        }
    }
}
