//! The types that have been made from declarations, and the sets of types that stand for others.

use std::ops::Deref;
use std::rc::Rc;

use belfry_typed::{Expr, IteratorId, Management, RecordId, TypeId, Types, VariableId};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::procedures::Made;
use crate::declarations::{Declarations, InterfaceId, RecordDeclId};
use crate::operand::Static;

#[derive(Default)]
pub struct TypeInstances {
    pub records: IndexVec<RecordId, RecordInstance>,
    pub by_arguments: FxHashMap<(RecordDeclId, Vec<Static>), TypeId>,
    pub iterators: IndexVec<IteratorId, IteratorInstance>,
    pub generics: IndexSet<Generic>,
}

/// Answers questions about types, and can make none.
#[derive(Clone, Copy)]
pub struct TypeFacts<'r, 'a> {
    pub types: &'r Types,
    pub made: &'r TypeInstances,
    pub decls: &'r Declarations<'a>,
}

impl Deref for TypeFacts<'_, '_> {
    type Target = Types;

    fn deref(&self) -> &Types {
        self.types
    }
}

pub struct RecordInstance {
    pub decl: RecordDeclId,
    /// One for each generic field.
    pub arguments: Vec<Static>,
    /// The object type of a class's parent.
    pub parent: Option<TypeId>,
    pub layout: Layout,
}

pub struct IteratorInstance {
    /// What it was instantiated from, unless it is a loop expression or a promoted call. Its parallel
    /// overloads are found from this.
    pub origin: Option<Made>,
    /// The lazy value that a record stands for, in terms of a variable for each of its fields.
    pub template: Option<Rc<(Expr, Vec<VariableId>)>>,
}

/// How far working out the fields has got.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Waiting,
    Begun,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    /// `?`
    Any,
    Integral,
    Numeric,
    /// `int(?)`, `uint(?)` or `real(?)`, given the type of the default width.
    AnyWidth(TypeId),
    /// `string` and `bytes`, which share most of their methods.
    Text,
    Enum,
    /// A record of the user's, or one of the library's that is not built in.
    AnyRecord,
    Tuple,
    Array,
    Iterator,
    /// A record with some of its generic fields left open.
    Record(RecordDeclId, Vec<Option<Static>>),
    Class(Class),
    /// Whatever implements it, which only a body's resolver can tell.
    Interface(InterfaceId),
}

/// A class type, any part of which may be left open: `C` alone says nothing of management.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub object: TypeId,
    pub management: Option<Management>,
    pub nilable: Option<bool>,
}
