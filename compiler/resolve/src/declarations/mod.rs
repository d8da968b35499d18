//! What the source declares, and what a name means from a given scope. Nothing here evaluates an
//! expression or instantiates anything.
//!
//! Each file uses only those before it: [`ids`], [`scope`], [`items`], [`table`], [`lookup`],
//! [`unknown`], [`signatures`], [`declare_proc`], [`declare_record`], [`declare_interface`],
//! [`declare`], [`uses`], [`late`].

mod declare;
mod declare_interface;
mod declare_proc;
mod declare_record;
mod ids;
mod items;
mod late;
mod lookup;
mod scope;
mod signatures;
mod table;
mod unknown;
mod uses;

pub use ids::*;
pub use items::*;
pub use lookup::{Found, Visible};
pub use scope::Binding;
pub use table::{Declarations, Loader};
pub use unknown::{Sought, with_replacement};
