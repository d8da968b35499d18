//! What can be done to values whatever construct they come from: converting, copying, creating and
//! changing them.

mod array;
mod companions;
mod construct;
mod convert;
mod deserialize;
mod initialize;
mod initializer;
mod irregular;
mod iterator_record;
mod location;
mod mutability;
mod new;
mod object;
mod ownership;
mod phases;
mod referring;
mod resizing;

pub use array::Contents;
pub use construct::Construction;
pub use convert::Conversion;
pub use location::Move;
pub use object::is_super;
pub use resizing::is_path;
