//! Type expressions, records, enums and generic types.

mod atomic;
mod builtin;
mod display;
mod enums;
mod generic;
mod query;
mod record;

pub use builtin::Builtin;
pub use enums::Enum;
pub use generic::Generic;
pub use query::{DomainPattern, has_named_query};
pub use record::{FieldDecl, RecordDecl, RecordDeclId, RecordInstance};
