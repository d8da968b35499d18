//! `fuse-loops`: runs neighbouring loops that share arrays as one, without their temporaries.
//!
//! ```mlir
//! %T = par.alloc "T" (...)                        scf.if ...%n == %m, and more... {
//! par.launch @a(%n) captures(%T, %A)                par.launch @bfused(%n) captures(%A) reduce(...)
//! par.launch @b(%m) captures(%T) reduce(...)  =>  } else {
//! par.free %T                                       ...as before...
//! ```
//!
//! Iteration `p` of the new loop runs iteration `p` of each in turn, at the place of the last. That
//! is legal if no other two iterations meet at an element that either writes ([`dependence`]), and
//! if the host does nothing in between that could tell. What cannot be proved here is tested before
//! the launch: equal extents, arrays that are distinct and on this locale, and checks that pass. So
//! the first error is still the one that the program would have met first.
//!
//! A reduction ends a group, since the host reads its result. It skips loops that print, use outer
//! variables by reference or work with threads.

mod condition;
mod dependence;
mod merge;

use std::iter::zip;

use belfry_dialects::ops::{AssertOnGpu, Launch, LoopKind, View};
use belfry_dialects::{Block, Module, Operation, SymbolTable, Value};
use indexmap::IndexSet;

use self::dependence::Requirement;
use crate::analysis::accesses::{Access, accesses_of, touches_no_memory};
use crate::analysis::checks::{Proof, checks_of};
use crate::analysis::indices::{Indices, inputs_of};
use crate::analysis::layout::holds_handles;
use crate::analysis::site::Site;
use crate::remarks::{Reason, Recorder, line_of};
use crate::scope::Scope;

/// A longer body would run short of registers.
const MAX_OPERATIONS: usize = 512;
const FIRST_IN_BLOCK: &str = "no loop comes before it in its block";

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut scope = Scope::of(module.body());
    let launches = module.operation().find_all::<Launch>();
    let blocks: IndexSet<_> = launches.iter().map(|launch| launch.block()).collect();
    for block in blocks {
        for group in groups_in(block, &scope.symbols, remarks) {
            merge::fuse(&group, &mut scope, remarks);
        }
    }
}

/// Launches of one block that can be fused, and what that requires at run time.
#[derive(Default)]
struct Group {
    members: Vec<Member>,
    requirements: Vec<Requirement>,
    /// Why the first member did not join the loop before it.
    why_first: String,
}

struct Member {
    site: Site,
    indices: Indices,
    accesses: Vec<Access>,
    proved_checks: Vec<(Operation, Proof)>,
    has_other_checks: bool,
}

fn groups_in(block: Block, symbols: &SymbolTable, remarks: &mut Recorder) -> Vec<Group> {
    let (mut groups, mut open) = (Vec::new(), Group::default());
    // While `open` is empty, why the next loop has nothing to join.
    let mut gap = String::from(FIRST_IN_BLOCK);
    for operation in block.operations() {
        let Some(site) = operation.to().and_then(|launch| Site::of(launch, symbols)) else {
            if let Some(last) = open.members.last().filter(|_| !open.can_follow(operation)) {
                let line = line_of(operation.location());
                gap =
                    not_with(last.line(), &format!("the host's work on line {line} lies between"));
                groups.push(std::mem::take(&mut open));
            }
            continue;
        };
        let (at, shares) = (site.location(), open.shares_an_array_with(&site));
        let member = match Member::of(site) {
            Ok(member) => member,
            Err(reason) => {
                gap = not_with(line_of(at), "that one cannot be fused");
                remarks.declined(at, reason);
                groups.push(std::mem::take(&mut open));
                continue;
            }
        };
        let verdict = match open.members.last() {
            None => Err(gap.clone()),
            Some(last) if !shares => Err(not_with(last.line(), "they share no array")),
            Some(last) => open.admit(last, &member).map_err(|why| not_with(last.line(), &why)),
        };
        match verdict {
            Ok(requirements) => open.requirements.extend(requirements),
            Err(reason) => {
                let next = Group { why_first: reason, ..Group::default() };
                groups.push(std::mem::replace(&mut open, next));
            }
        }
        open.members.push(member);
    }
    groups.push(open);
    for group in &groups {
        // Of a loop that starts its block, being fused with the next says enough.
        let is_news = group.members.len() == 1 || group.why_first != FIRST_IN_BLOCK;
        if let Some(first) = group.members.first().filter(|_| is_news) {
            remarks.declined(first.site.location(), &group.why_first);
        }
    }
    groups.retain(|group| group.members.len() > 1);
    groups
}

fn not_with(line: u32, reason: &str) -> String {
    format!("not with line {line}, since {reason}")
}

impl Group {
    fn last(&self) -> &Member {
        self.members.last().expect("a group has members")
    }

    fn arrays(&self) -> IndexSet<Value> {
        self.members.iter().flat_map(|member| member.site.arrays()).collect()
    }
    fn shares_an_array_with(&self, site: &Site) -> bool {
        let arrays = site.arrays();
        self.arrays().iter().any(|it| arrays.contains(it))
    }

    /// What else must hold for `next` to join.
    fn admit(&self, last: &Member, next: &Member) -> Result<Vec<Requirement>, Reason> {
        let size = |member: &Member| member.site.source.body.descendants().len();
        if last.site.source.combine.is_some() {
            Err("that one reduces".into())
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

    /// Whether the loops so far may run after `operation` instead of before it.
    fn can_follow(&self, operation: Operation) -> bool {
        let is_harmless = |it: Operation| match it.view() {
            View::Check(check) if check.ok().as_constant().is_some_and(|ok| ok != 0) => true,
            View::Check(_) | View::CheckBounds(_) => !self.members.iter().any(Member::may_fail),
            View::Element(_) | View::ElementAt(_) | View::AssertOnGpu(_) => false,
            View::For(_) | View::While(_) | View::ExecuteRegion(_) => false,
            View::Alloc(_) | View::ArrayView(_) | View::CountLaunch(_) => true,
            View::Dereference(_) => true,
            // It is moved behind the group.
            View::Free(_) => it == operation,
            View::Load(load) => holds_handles(load.result().ty()) || is_variable(load.reference()),
            View::Store(store) => is_variable(store.reference()),
            _ => touches_no_memory(it),
        };
        operation.descendants_and_self().all(is_harmless)
    }
}

/// Whether two extents are likely to be equal. One that is not would undo its whole group.
fn look_alike(one: Value, other: Value) -> bool {
    let arithmetic = |value: Value| value.definition().filter(|it| it.is_arithmetic_or_control());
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

impl Member {
    fn of(site: Site) -> Result<Self, Reason> {
        let (accesses, indices) = (accesses_of(&site.source)?, Indices::of(&site.source));
        let checks = checks_of(&site.source, &indices);
        let has_other_checks = checks.iter().any(|(_, proof)| proof.is_err());
        let proved = checks.into_iter().filter_map(|(check, proof)| Some((check, proof.ok()?)));
        Ok(Self { proved_checks: proved.collect(), site, indices, accesses, has_other_checks })
    }

    /// The array of the host's that an access is to.
    fn array_of(&self, access: &Access) -> Value {
        self.site.on_host(access.array())
    }

    fn is_foreach(&self) -> bool {
        self.site.source.op.kind() == Some(LoopKind::Foreach)
    }

    fn asserts_on_gpu(&self) -> bool {
        !self.site.source.body.find_all::<AssertOnGpu>().is_empty()
    }

    fn may_fail(&self) -> bool {
        self.has_other_checks || !self.proved_checks.is_empty() || self.asserts_on_gpu()
    }

    fn line(&self) -> u32 {
        line_of(self.site.location())
    }
}
