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
use belfry_dialects::{FloatMode, Module, Operation, Value};
use indexmap::IndexSet;

use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::arrays::{Sharing, sharing};
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Reason, Recorder};
use crate::rewrite::guard::Guard;
use crate::rewrite::versions::assume;

/// For all of a block's bins. More would keep fewer blocks on a multiprocessor.
const SHARED_BYTES: usize = 16 << 10;
/// With fewer updates for each element, there is little contention to avoid.
const MIN_UPDATES_PER_BIN: i64 = 16;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let (mut symbols, float_mode) = (module.symbols(), module.target().float_mode);
    for site in LaunchSite::all(module, &symbols) {
        let chosen = candidates(&site, float_mode, remarks);
        let share = SHARED_BYTES / chosen.len().max(1);
        let mut guard = Guard::before(*site.launch);
        chosen.iter().for_each(|it| it.require(&site, share, &mut guard));
        let Some(condition) = guard.finish() else { continue };
        assume(&site, condition, "unbinned", &mut symbols);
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
            Add | And | Or | Xor | Min | Max | MinUnsigned | MaxUnsigned => !ty.is_float(),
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
        let is_loop = |it: Operation| {
            it.is_serial_loop() || it.regions().any(|region| region.blocks().count() > 1)
        };
        let step = |it: &Atomic| {
            let counts =
                it.update() == AtomicUpdate::Add && it.result().ty().integer_width() == Some(64);
            let step = it.values()[0].as_constant().filter(|step| (1..=16).contains(step));
            step.filter(|_| counts && !it.ancestors().any(is_loop))
        };
        self.updates.iter().map(step).sum()
    }

    fn bins(&self, bytes: usize) -> Bins {
        let is_narrow = self.step_of_count().is_some();
        let bits = if is_narrow { 32 } else { self.updates[0].result().ty().scalar_bits() };
        Bins { count: bytes / (bits as usize / 8), is_narrow }
    }

    fn require(&self, site: &LaunchSite, bytes: usize, guard: &mut Guard) {
        use IntPredicate::LessOrEqualUnsigned as AtMost;
        let (b, rank) = (guard.b, self.array.ty().as_array().rank);
        let counts: Vec<_> =
            (0..rank).map(|it| guard.dim(self.array, it, DimField::Count)).collect();
        let (size, iterations) = (b.product(&counts), b.product(&site.extents()));
        guard.require_that(size, AtMost, b.i64(self.bins(bytes).count as i64));
        guard.require_that(b.mul(size, b.i64(MIN_UPDATES_PER_BIN)), AtMost, iterations);
        if let Some(step) = self.step_of_count() {
            guard.require_that(iterations, AtMost, b.i64(i64::from(u32::MAX) / step));
        }
        self.doubts.iter().for_each(|&other| guard.require_apart(self.array, other));
    }
}
