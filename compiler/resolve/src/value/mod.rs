//! What can be done to values whatever construct they come from: converting, copying, creating and
//! changing them.

mod array;
mod construct;
mod convert;
mod elision;
mod initialize;
mod initializer;
mod mutability;
mod new;
mod object;
mod ownership;

pub use array::DomainUse;
pub use construct::Construction;
pub use convert::Conversion;
pub use initializer::is_this;
