//! Type expressions, records, classes, enums and generic types.

mod atomic;
mod builtin;
mod class;
mod compound;
mod enums;
mod fields;
mod inheritance;
mod interface;
mod link;
mod query;
mod record;
mod union;

pub use class::management;
pub use query::{DomainPattern, has_named_query};
pub use record::Missing;
