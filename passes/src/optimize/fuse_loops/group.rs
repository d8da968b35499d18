//! Loops that can be fused, and whether one more can join them.

use std::iter::zip;

use belfry_dialects::ops::{Variable, View};
use belfry_dialects::{Operation, Value};
use indexmap::IndexSet;

use super::dependence::{self, Requirement};
use super::member::Member;
use crate::analysis::effects::Effects;
use crate::analysis::indices::inputs_of;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::layout::holds_handles;
use crate::analysis::nest::repeats;
use crate::report::remarks::Reason;

/// A longer body would run short of registers.
const MAX_OPERATIONS: usize = 512;

/// Launches of one block that can be fused, and what that requires at run time.
#[derive(Default)]
pub struct Group {
    pub members: Vec<Member>,
    pub requirements: Vec<Requirement>,
    /// Why the first member did not join the loop before it.
    pub why_first: String,
}

impl Group {
    pub fn last(&self) -> &Member {
        self.members.last().expect("a group has members")
    }

    /// The member that has totals, or else the last.
    pub fn leader(&self) -> &Member {
        self.members.iter().find(|it| it.is_scan()).unwrap_or(self.last())
    }

    pub fn arrays(&self) -> IndexSet<Value> {
        self.members.iter().flat_map(|member| member.site.arrays()).collect()
    }

    pub fn shares_an_array_with(&self, site: &LaunchSite) -> bool {
        let arrays = site.arrays();
        self.arrays().iter().any(|it| arrays.contains(it))
    }

    /// What else must hold for `next` to join.
    pub fn admit(&self, last: &Member, next: &Member) -> Result<Vec<Requirement>, Reason> {
        let size = |member: &Member| member.site.source.body.descendants().len();
        let scans = self.leader().is_scan();
        if last.site.source.combine.is_some() && !scans {
            Err("that one reduces".into())
        } else if scans && (next.site.source.combine.is_some() || !self.can_resume(next)) {
            Err("the scan could not carry on with it".into())
        } else if last.has_other_checks {
            Err("a check in that one may fail".into())
        } else if last.site.source.op.rank() != next.site.source.op.rank() {
            Err("their ranks differ".into())
        } else if !zip(last.site.extents(), next.site.extents()).all(|(a, b)| look_alike(a, b)) {
            Err("their extents differ".into())
        } else if self.members.iter().chain([next]).map(size).sum::<usize>() > MAX_OPERATIONS {
            Err("together they are too long".into())
        } else {
            dependence::requirements(&self.members, next)
        }
    }

    /// Whether what comes before the scan's prefix can be computed again, for what comes after.
    fn can_resume(&self, next: &Member) -> bool {
        let scan = self.members.iter().position(Member::is_scan).expect("it has a scan");
        let is_plain = |it: &Operation| !it.is::<Variable>() && !repeats(*it);
        let is_repeatable = |place: usize| {
            let member = &self.members[place];
            let is_overwritten = |array| {
                let mut later = self.members[place..=scan].iter();
                later.any(|it| {
                    it.accesses.iter().any(|access| access.writes() && it.array_of(access) == array)
                })
            };
            member.site.source.body.descendants_and_self().all(|it| is_plain(&it))
                && member.accesses.iter().all(|it| match it.writes() {
                    true => it.overwrites_with().is_some(),
                    false => !is_overwritten(member.array_of(it)),
                })
        };
        let mut accesses = self.members.iter().chain([next]).flat_map(|it| &it.accesses);
        (0..=scan).all(is_repeatable) && accesses.all(|it| it.components().is_empty())
    }

    /// Whether the loops so far may run after `operation` instead of before it.
    pub fn can_follow(&self, operation: Operation) -> bool {
        let mut unseen = Effects::BOUNDS | Effects::ADDRESS | Effects::ALLOCATE | Effects::HEAP;
        // The first failure must stay the first.
        unseen.set(Effects::FAIL, !self.members.iter().any(Member::may_fail));
        operation.descendants_and_self().all(|it| match it.view() {
            View::Check(check) if check.ok().as_constant().is_some_and(|ok| ok != 0) => true,
            // It may take long, or never end.
            View::For(_) | View::While(_) | View::ExecuteRegion(_) => false,
            View::CountLaunch(_) => true,
            // It is moved behind the group.
            View::Free(_) => it == operation,
            View::Load(load) => holds_handles(load.result().ty()) || is_variable(load.reference()),
            View::Store(store) => is_variable(store.reference()),
            _ => Effects::of(it).are_only(unseen),
        })
    }
}

/// Whether two extents are likely to be equal. One that is not would undo its whole group.
fn look_alike(one: Value, other: Value) -> bool {
    let arithmetic = |value: Value| {
        value.definition().filter(|it| it.is_arithmetic() || it.regions().next().is_some())
    };
    let (Some(first), Some(second)) = (arithmetic(one), arithmetic(other)) else { return true };
    one == other
        || first.name() == second.name()
            && one.as_constant() == other.as_constant()
            && zip(inputs_of(first, one), inputs_of(second, other)).all(|(a, b)| look_alike(a, b))
}

/// Whether `reference` is sure not to be to an element, which is all that members touch.
fn is_variable(reference: Value) -> bool {
    match reference.definition().map(Operation::view) {
        Some(View::Field(field)) => is_variable(field.reference()),
        Some(View::Variable(_) | View::GlobalRef(_)) => true,
        _ => holds_handles(reference.ty().element()),
    }
}
