//! Which types of domain the program resizes.

use std::mem;

use belfry_diagnostics::Span;
use belfry_typed::TypeId;
use rustc_hash::FxHashSet;

use super::procedures::Made;

#[derive(Default)]
pub struct Resizing {
    pub assigned: FxHashSet<TypeId>,
    /// Those whose variables have arrays.
    pub followed: FxHashSet<TypeId>,
    /// The instances that have been told that a type is not resized, each with its first call.
    pub provisional: Vec<(TypeId, (Made, Span))>,
}

impl Resizing {
    pub fn is_resized(&self, domain: TypeId) -> bool {
        self.assigned.contains(&domain) && self.followed.contains(&domain)
    }

    /// Those that have been told wrong.
    pub fn take_outdated(&mut self) -> Vec<(Made, Span)> {
        let all = mem::take(&mut self.provisional).into_iter();
        let (outdated, rest): (Vec<_>, _) = all.partition(|&(domain, _)| self.is_resized(domain));
        self.provisional = rest;
        outdated.into_iter().map(|(_, instance)| instance).collect()
    }
}
