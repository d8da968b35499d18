//! Type expressions, records, classes, enums and generic types.

mod atomic;
mod builtin;
mod class;
mod compound;
mod declaration;
mod display;
mod enums;
mod fields;
mod generic;
mod link;
mod query;
mod record;
mod union;

pub use builtin::Builtin;
pub use class::{Class, management};
pub use declaration::{FieldDecl, Forward, RecordDecl, RecordDeclId};
pub use enums::Enum;
pub use generic::Generic;
pub use query::{DomainPattern, has_named_query};
pub use record::{Missing, RecordInstance};
