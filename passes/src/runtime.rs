//! What the runtime's entry points mean to a kernel.

use belfry_abi::{Runtime, Subject};
use belfry_dialects::ops::ObstacleKind;

/// What a kernel would lack if it called `entry`.
pub fn obstacle_of(entry: Runtime) -> ObstacleKind {
    match entry.subject() {
        Subject::Strings | Subject::Casts | Subject::Characters => ObstacleKind::StringMemory,
        Subject::Objects => ObstacleKind::ObjectMemory,
        Subject::Locales | Subject::Nodes | Subject::Distributions => ObstacleKind::Locale,
        Subject::Writers => ObstacleKind::Output,
        Subject::Iterators => ObstacleKind::Iterator,
        Subject::Tasks => ObstacleKind::Tasks,
        Subject::Domains | Subject::Transfers => ObstacleKind::IndirectArray,
        _ => ObstacleKind::Runtime,
    }
}
