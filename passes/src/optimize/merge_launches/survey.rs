//! What each launch of a time loop touches, and the sizes for which it may be merged.

use belfry_dialects::ops::{ArrayCopy, DimField, For, IntPredicate, Launch, Load, View};
use belfry_dialects::{Operation, SymbolTable, Value};
use indexmap::{IndexMap, IndexSet};

use super::draft::Draft;
use super::owners::{Frame, ownership};
use crate::analysis::accesses::{Access, accesses_of, reference_of};
use crate::analysis::arrays::{Sharing, base_of, sharing};
use crate::analysis::checks::checks_of;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::is_private;
use crate::report::remarks::Reason;

/// A loop with more iterations runs better by itself, even if the host must wait for it.
pub const MAX_ITERATIONS: i64 = 1 << 19;
/// The same, where the host need not wait.
pub const MAX_ITERATIONS_UNAWAITED: i64 = 1 << 17;
/// An inner loop with more would want a schedule of its own.
const MAX_TRIPS: i64 = 64;

/// A launch, a copy, or the time loop's own use of an element.
#[derive(Default)]
pub struct Phase {
    pub touches: Vec<Touch>,
    pub may_fail: bool,
    /// The indices that its iterations own, if they run in their owners.
    pub owned: Option<Frame>,
    /// The checks of its body that the host has made.
    pub proved: Vec<Operation>,
}

#[derive(Clone, Copy)]
pub struct Touch {
    /// The host's whole array.
    pub array: Value,
    pub writes: bool,
    /// Whether each element is touched by the thread that owns it.
    pub is_own: bool,
}

pub struct Survey<'a> {
    pub draft: &'a mut Draft,
    pub symbols: &'a SymbolTable,
    pub limit: i64,
    pub threads: Value,
    /// By rank.
    pub frames: IndexMap<usize, Frame>,
}

impl Survey<'_> {
    pub fn phase_of(&mut self, operation: Operation) -> Result<Option<Phase>, Reason> {
        Ok(Some(match operation.view() {
            View::Launch(launch) => self.launch(launch)?,
            View::ArrayCopy(copy) => self.copy(copy)?,
            _ if let Some(access) = Access::of(operation) => Phase {
                touches: vec![self.touch(access.array(), access.writes())?],
                ..Phase::default()
            },
            View::Free(_) | View::ArrayHeader(_) => return Err("frees or resizes an array".into()),
            _ if reference_of(operation).is_some_and(|it| !is_private(it)) => {
                if !operation.is::<Load>() || !self.draft.is_steady(operation.result()) {
                    return Err("uses a variable that only the host can reach".into());
                }
                return Ok(None);
            }
            View::Check(_) | View::CheckBounds(_) => Phase { may_fail: true, ..Phase::default() },
            _ => return Ok(None),
        }))
    }

    fn touch(&mut self, array: Value, writes: bool) -> Result<Touch, Reason> {
        if !self.draft.is_steady(array) {
            return Err("uses other arrays from trip to trip".into());
        }
        Ok(Touch { array: base_of(self.draft.on_host(array)), writes, is_own: false })
    }

    fn counts(&mut self, array: Value) -> Vec<Value> {
        (0..array.ty().as_array().rank)
            .map(|it| self.draft.guard.dim(array, it, DimField::Count))
            .collect()
    }

    /// Requires that a box of iterations is small.
    pub fn allow(&mut self, extents: &[Value]) {
        let (b, guard) = (self.draft.guard.b, &mut self.draft.guard);
        let size = b.product(extents);
        for &factor in extents.iter().chain([&size]) {
            guard.require_that(factor, IntPredicate::LessOrEqualUnsigned, b.i64(self.limit));
        }
        self.threads = b.max(self.threads, size);
    }

    fn copy(&mut self, copy: ArrayCopy) -> Result<Phase, Reason> {
        let touches =
            vec![self.touch(copy.destination(), true)?, self.touch(copy.source(), false)?];
        if touches[0].array == touches[1].array {
            return Err("copies within one array".into());
        }
        let [to, from] = [copy.destination(), copy.source()].map(|it| self.draft.on_host(it));
        let counts = self.counts(to);
        self.allow(&counts);
        for (one, other) in counts.into_iter().zip(self.counts(from)) {
            self.draft.guard.require_that(one, IntPredicate::Equal, other);
        }
        Ok(Phase { touches, ..Phase::default() })
    }

    fn launch(&mut self, launch: Launch) -> Result<Phase, Reason> {
        let site = LaunchSite::of(launch, self.symbols).expect("it has been screened");
        let accesses = accesses_of(&site.source)?;
        let touches = accesses.iter().map(|it| self.touch(site.on_host(it.array()), it.writes()));
        let mut phase = Phase { touches: touches.collect::<Result<_, _>>()?, ..Phase::default() };

        // The host reasons about a launch of its own, which lacks what varies from trip to trip.
        let (b, operands) = (self.draft.guard.b, launch.operands());
        let steady = Vec::from_iter(
            operands.iter().map(|&it| self.draft.is_steady(it).then(|| self.draft.on_host(it))),
        );
        let stand_ins = Vec::from_iter(
            steady
                .iter()
                .zip(&operands)
                .map(|(known, it)| known.unwrap_or_else(|| b.poison(it.ty()))),
        );
        let model = LaunchSite { launch: b.clone_op(launch), source: site.source };
        model.launch.set_operands(&stand_ins);
        let unknown =
            model.source.parameters().into_iter().zip(&steady).filter(|it| it.1.is_none());
        let indices = Indices::of(&model.source).without(unknown.map(|it| it.0));
        let is_boxed = steady[..model.source.op.rank()].iter().all(Option::is_some);
        let outcome = self.limit_work(&model, &accesses, &indices, is_boxed);
        for (check, proof) in checks_of(&model.source, &indices) {
            phase.may_fail |= proof.is_err();
            if let Ok(proof) = proof {
                self.draft.guard.of_loop(&model, &indices).require(proof);
                phase.proved.push(check);
            }
        }
        if let Some((frame, are_own)) =
            ownership(&model, &accesses, &indices, &mut self.draft.guard)
        {
            phase.touches.iter_mut().zip(are_own).for_each(|(touch, is_own)| touch.is_own = is_own);
            let all = self
                .frames
                .get(&frame.low.len())
                .map_or(frame.clone(), |it| it.covering(&frame, &b));
            self.frames.insert(frame.low.len(), all);
            phase.owned = Some(frame);
        }
        self.draft.guard.forget_loop();
        model.launch.erase();
        outcome.map(|()| phase)
    }

    fn limit_work(
        &mut self,
        site: &LaunchSite,
        accesses: &[Access],
        indices: &Indices,
        is_boxed: bool,
    ) -> Result<(), Reason> {
        let (b, rank) = (self.draft.guard.b, site.source.op.rank());
        let arrays: IndexSet<_> = accesses.iter().map(|it| site.on_host(it.array())).collect();
        let shapes = Vec::from_iter(arrays.into_iter().map(|it| self.counts(it)));
        if is_boxed {
            self.allow(&site.extents());
        } else {
            // A loop whose extents vary is taken to run along a line or a plane of its arrays.
            shapes
                .iter()
                .flat_map(|it| it.windows(rank.min(it.len())))
                .for_each(|part| self.allow(part));
        }
        for inner in site.source.body.descendants().into_iter().filter(|it| it.is_serial_loop()) {
            let trips = match inner.to::<For>() {
                Some(inner) if indices.is_invariant(inner.end()) => {
                    self.draft.guard.of_loop(site, indices).repeat(inner.end())
                }
                // Rows whose bounds come from memory cover some array between them.
                Some(inner)
                    if is_boxed
                        && !indices.follows_a_term(inner.end())
                        && shapes.iter().all(|it| it.len() == 1) =>
                {
                    let longest = shapes.iter().fold(b.i64(0), |most, it| b.max(most, it[0]));
                    b.div(longest, b.max(b.product(&site.extents()), b.i64(1)))
                }
                _ => return Err("has an inner loop of unknown length".into()),
            };
            self.draft.guard.require_that(
                trips,
                IntPredicate::LessOrEqualUnsigned,
                b.i64(MAX_TRIPS),
            );
        }
        Ok(())
    }

    /// Requires that no array that is written overlaps another, and returns those.
    pub fn separate(&mut self, touches: Vec<Touch>) -> IndexSet<Value> {
        let all: IndexSet<_> = touches.iter().map(|it| it.array).collect();
        let written: IndexSet<_> =
            touches.iter().filter(|it| it.writes).map(|it| it.array).collect();
        for &one in &written {
            let doubts =
                all.iter().filter(|&&other| other != one && sharing(one, other) != Sharing::Apart);
            doubts.for_each(|&other| self.draft.guard.require_apart(one, other));
        }
        written
    }
}
