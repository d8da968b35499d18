//! What is known so far of the methods that may be overridden.

use belfry_typed::{FunctionId, TypeId};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::procedures::Made;
use crate::declarations::ProcId;

#[derive(Default)]
pub struct Overrides {
    /// The object types that the program makes.
    classes: IndexSet<TypeId>,
    /// Each with how many of the classes have been looked at.
    methods: Vec<(Made, usize)>,
    /// What stands for a method without some of its formals.
    shortened: FxHashMap<(FunctionId, Vec<usize>), FunctionId>,
}

impl Overrides {
    pub fn note_class(&mut self, object: TypeId) {
        self.classes.insert(object);
    }

    pub fn note_method(&mut self, method: Made) {
        self.methods.push((method, 0));
    }

    pub fn note_shortened(&mut self, method: FunctionId, made: Made) {
        self.shortened.insert((method, made.omitted.clone()), made.function);
        self.note_method(made);
    }

    pub fn shortened(&self, method: FunctionId, omitted: &[usize]) -> Option<FunctionId> {
        self.shortened.get(&(method, omitted.to_vec())).copied()
    }

    pub fn classes(&self) -> impl Iterator<Item = TypeId> {
        self.classes.iter().copied()
    }

    pub fn is_called(&self, proc: ProcId) -> bool {
        self.methods.iter().any(|(method, _)| method.proc == proc)
    }

    /// Each method with each class, but for the pairs that an earlier call has given.
    pub fn take_new_pairs(&mut self) -> Vec<(Made, TypeId)> {
        let mut pairs = Vec::new();
        for (method, seen) in &mut self.methods {
            pairs.extend(self.classes.iter().skip(*seen).map(|&object| (method.clone(), object)));
            *seen = self.classes.len();
        }
        pairs
    }
}
