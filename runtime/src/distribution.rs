//! Arrays and loops that are divided among locales.
//!
//! Who owns what is the distribution's to say, which is Chapel code: a [`Map`] calls it. A distributed
//! array has an ordinary header, so slices need nothing from here, and an ordinary array for each box of
//! its indices. `docs/clusters.md` has the reasons.

mod array;
mod bulk;
mod map;
mod plan;
mod spans;
mod spread;
pub mod tally;
mod targets;
mod tiles;

pub use array::{Description, Distributed, Layout, STRETCHING, create};
pub use bulk::{Handling, copy, fragments, gather, nearby};
pub use map::{Callbacks, Map};
pub use plan::Plan;
pub use spread::Spread;
pub use targets::{Place, Targets};
pub use tiles::lend;
