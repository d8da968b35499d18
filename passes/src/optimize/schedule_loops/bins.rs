//! `bin-atomics`: has each block collect its atomic updates of a small array in shared memory.
//!
//! ```mlir
//! par.launch @k(%n) captures(%Bins)       // The body has par.atomic "add" on %Bins[...].
//! =>
//! scf.if ...%Bins has at most 4096 elements, and %n is far more... {
//!   par.launch @k(%n) captures(%Bins)     // The body has par.atomic "add" ... {bins = 4096}.
//! } else { par.launch @kunbinned(%n) captures(%Bins) }
//! ```
//!
//! `convert-par-to-gpu` then gives the block its bins, and merges them into the array once. No
//! iteration can tell, if the loop only ever updates the array, with one operator whose order does
//! not matter, and never looks at an old value. Under `--ieee-float` a sum of reals is not such.

use belfry_dialects::ops::{Atomic, AtomicUpdate, Bins, DimField, IntPredicate};
use belfry_dialects::{FloatMode, Optimization, Value};
use indexmap::IndexSet;

use super::Scheduler;
use super::sizes::Sizes;
use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::nest::{Nest, repeats};
use crate::report::remarks::{Reason, Recorder};
use crate::rewrite::guard::Guard;
use crate::rewrite::versions::assume;

/// For all of a block's bins. More would keep fewer blocks on a multiprocessor.
const SHARED_BYTES: usize = 16 << 10;
/// The same, for updates that a GPU must retry if they meet, and that get several copies of a bin.
const SHARED_BYTES_FOR_COPIES: usize = 32 << 10;
/// With fewer updates for each element, there is little contention to avoid.
const MIN_UPDATES_PER_BIN: i64 = 16;

impl Scheduler<'_> {
    pub(super) fn bin_atomics(&mut self, site: &LaunchSite, nest: &Nest) {
        let float_mode = self.target.float_mode;
        let chosen = candidates(site, float_mode, &mut self.about(Optimization::BinAtomics));
        if chosen.is_empty() {
            return;
        }
        let has_copies = chosen.iter().any(Candidate::retries);
        let share = if has_copies { SHARED_BYTES_FOR_COPIES } else { SHARED_BYTES } / chosen.len();
        let mut sizes = Sizes::of(site, nest);
        let trips =
            sizes.trips(chosen.iter().flat_map(|it| &it.updates).filter_map(|it| it.enclosing()));
        let b = sizes.guard.b;
        let updates = b.mul(sizes.iterations, b.max(trips, b.i64(1)));
        chosen.iter().for_each(|it| it.require(updates, share, &mut sizes.guard));
        let condition = sizes.guard.finish().expect("it has conditions");
        let unbinned = assume(site, condition, "unbinned", &mut self.scope.symbols);
        self.quietly(|this| this.map(&unbinned));
        for candidate in chosen {
            candidate.updates.iter().for_each(|it| _ = it.set_bins(Some(candidate.bins(share))));
        }
    }
}

fn candidates(site: &LaunchSite, float_mode: FloatMode, remarks: &mut Recorder) -> Vec<Candidate> {
    let (at, mut chosen) = (site.source.op, Vec::new());
    if site.source.body.find_all::<Atomic>().is_empty() {
        return chosen;
    }
    let Ok(accesses) = accesses_of(&site.source).map_err(|why| remarks.declined(at, why)) else {
        return chosen;
    };
    let updated = accesses.iter().filter(|it| it.operation.is::<Atomic>()).map(Access::array);
    for array in updated.collect::<IndexSet<_>>() {
        let name = site.name_of(array);
        match Candidate::of(array, site, &accesses, float_mode) {
            Ok(candidate) => {
                chosen.push(candidate);
                remarks.applied(at, format!("if {name} is small, each block has bins for it"));
            }
            Err(reason) => remarks.declined(at, format!("{name} {reason}")),
        }
    }
    chosen
}

/// An array that can have bins, if it is small.
struct Candidate {
    /// The host's.
    array: Value,
    updates: Vec<Atomic>,
    /// The other arrays, if they might be this one.
    doubts: Vec<Value>,
}

impl Candidate {
    fn of(
        capture: Value,
        site: &LaunchSite,
        all: &[Access],
        float_mode: FloatMode,
    ) -> Result<Self, Reason> {
        use AtomicUpdate::*;
        let (own, others): (Vec<&Access>, Vec<_>) =
            all.iter().partition(|it| it.array() == capture);
        let updates: Option<Vec<Atomic>> = own.iter().map(|it| it.operation.to()).collect();
        let updates = updates.ok_or("is also read or written")?;
        let (update, ty, shape) =
            (updates[0].update(), updates[0].result().ty(), capture.ty().as_array());
        let commutes = match update {
            Add if ty.is_float() => float_mode != FloatMode::Ieee,
            Add | And | Or | Xor | Min | Max | MinUnsigned | MaxUnsigned => true,
            _ => false,
        };
        if !commutes || updates.iter().any(|it| it.update() != update) {
            return Err("has updates whose order matters".into());
        }
        let size_of = |ty| site.source.form.size_of(ty);
        if shape.strided || ty.scalar_bits() < 32 || size_of(shape.element) != size_of(ty) {
            return Err(
                "is strided, or its elements are not single numbers of 32 or 64 bits".into()
            );
        }
        let (array, mut doubts) = (site.on_host(capture), Vec::new());
        for other in others.iter().map(|it| site.on_host(it.array())) {
            match sharing(array, other) {
                Sharing::Same => return Err("is also used through a slice".into()),
                Sharing::Apart => {}
                Sharing::Unknown => doubts.push(other),
            }
        }
        Ok(Self { array, updates, doubts })
    }

    /// The most that an iteration adds, if it counts in 64 bits. A GPU's shared memory has a quick
    /// addition only for 32.
    fn step_of_count(&self) -> Option<i64> {
        let step = |it: &Atomic| {
            let counts =
                it.update() == AtomicUpdate::Add && it.result().ty().integer_width() == Some(64);
            let step = it.values()[0].as_constant().filter(|step| (1..=16).contains(step));
            step.filter(|_| {
                counts && !it.ancestors().take_while(|it| it.parent().is_some()).any(repeats)
            })
        };
        self.updates.iter().map(step).sum()
    }

    fn retries(&self) -> bool {
        let ty = self.updates[0].result().ty();
        ty.is_float() || ty.scalar_bits() == 64 && self.step_of_count().is_none()
    }

    fn bins(&self, bytes: usize) -> Bins {
        let is_narrow = self.step_of_count().is_some();
        let bits = if is_narrow { 32 } else { self.updates[0].result().ty().scalar_bits() };
        Bins { count: bytes / (bits as usize / 8), is_narrow, has_copies: self.retries() }
    }

    fn require(&self, updates: Value, bytes: usize, guard: &mut Guard) {
        use IntPredicate::LessOrEqualUnsigned as AtMost;
        let (b, rank) = (guard.b, self.array.ty().as_array().rank);
        let counts: Vec<_> =
            (0..rank).map(|it| guard.dim(self.array, it, DimField::Count)).collect();
        let size = b.product(&counts);
        guard.require_that(size, AtMost, b.i64(self.bins(bytes).count as i64));
        guard.require_that(b.mul(size, b.i64(MIN_UPDATES_PER_BIN)), AtMost, updates);
        if let Some(step) = self.step_of_count() {
            guard.require_that(updates, AtMost, b.i64(i64::from(u32::MAX) / step));
        }
        self.doubts.iter().for_each(|&other| guard.require_apart(self.array, other));
    }
}
