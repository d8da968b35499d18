//! The IR: the `par` dialect, handles to MLIR's objects, typed views of operations, and a builder.
//!
//! ```
//! use belfry_dialects::{Builder, Location, Module, Type};
//!
//! let module = Module::new();
//! let top = Builder::at_end(module.body(), Location::file("a.chpl", 1, 1));
//! let twice = top.function("twice", &[Type::i64()], &[Type::i64()]);
//! let entry = twice.add_entry();
//! let b = Builder::at_end(entry, twice.location());
//! b.ret(&[b.mul(entry.argument(0), b.i64(2))]);
//! assert_eq!(module.verify(), Ok(()));
//! ```
//!
//! Each operation and attribute name is spelled once, in this crate. It knows no pass.

/// Defines an enum whose variants each have a spelling in the IR.
macro_rules! named_enum {
    ($(#[$doc:meta])* $enum:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum { $($(#[$about])* $variant,)* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }

        impl $crate::ir::AttributeValue for $enum {
            fn read(attribute: Option<$crate::Attribute>) -> Option<Self> {
                Self::from_name(attribute?.as_str()?)
            }

            fn write(self) -> Option<$crate::Attribute> {
                Some($crate::Attribute::string(self.name()))
            }
        }
    };
}

/// Defines a struct that the IR holds as a dictionary attribute, keyed by its fields' names.
macro_rules! record {
    ($(#[$doc:meta])* $record:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $record { $($(#[$about])* pub $field: $type,)* }

        impl $crate::ir::AttributeValue for $record {
            fn read(attribute: Option<$crate::Attribute>) -> Option<Self> {
                let dictionary = attribute?;
                Some(Self { $($field: <$type>::read(dictionary.entry(stringify!($field)))?,)* })
            }

            fn write(self) -> Option<$crate::Attribute> {
                let entries = [$((stringify!($field), self.$field.write())),*];
                Some($crate::Attribute::dictionary(&entries))
            }
        }
    };
}

mod builder;
mod debug;
mod diagnostic;
mod ir;
pub mod ops;
mod optimization;
mod runtime;
mod target;

pub use builder::{Builder, Linkage, MemoryClass, Purpose, Reach};
pub use debug::{SourceGlobal, SourceInfo, SourceProcedure, SourceRange, SourceType};
pub use diagnostic::{Diagnostic, Note};
pub use ir::{
    Action, ArrayType, Attribute, Block, DeclaredEffect, Location, Module, Operation, Position,
    Region, Resource, SymbolTable, Type, TypeKind, Value, dwarf, intern,
};
pub use optimization::Optimization;
pub use target::{FloatMode, Target};
