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
//! A reduction ends a group, since the host reads its result. A scan does not, on a GPU: it takes in
//! the loops that make its elements and those that use its prefixes. It skips loops that print, use outer
//! variables by reference, work with threads, or have private variables that `sink-privates` left.

mod condition;
mod dependence;
mod group;
mod member;
mod merge;
mod prefixes;

use belfry_dialects::ops::Launch;
use belfry_dialects::{Block, Module, SymbolTable};
use indexmap::IndexSet;

use self::group::Group;
use self::member::Member;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Recorder, line_of};
use crate::rewrite::scope::Scope;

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

fn groups_in(block: Block, symbols: &SymbolTable, remarks: &mut Recorder) -> Vec<Group> {
    let (mut groups, mut open) = (Vec::new(), Group::default());
    // While `open` is empty, why the next loop has nothing to join.
    let mut gap = String::from(FIRST_IN_BLOCK);
    for operation in block.operations() {
        let Some(site) = operation.to().and_then(|launch| LaunchSite::of(launch, symbols)) else {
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
