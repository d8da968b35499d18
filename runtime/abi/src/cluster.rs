//! What a program that may run on several nodes says about its data.

use std::env;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Array, MAX_RANK};

/// A pointer to another node's memory has that node's number, plus one, from this bit up. A pointer to
/// the node's own has nothing there.
pub const NODE_SHIFT: u32 = 48;

/// The sublocale in a header that stands for an array on another node, or on several. One on GPU `g`
/// of that node has `g + 1` less.
pub const ELSEWHERE: i64 = -3;

/// The release of MPICH that `belfry setup` installs.
pub const MPICH_VERSION: &str = "5.0.2";

/// Where `belfry setup` installs things, each in a folder that is named after its release.
pub fn installation_home() -> Option<PathBuf> {
    let named = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let data_home =
        || named("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")));
    named("BELFRY_HOME").or_else(|| Some(data_home()?.join("belfry")))
}

pub fn mpich_folder() -> Option<PathBuf> {
    Some(installation_home()?.join(format!("mpich-{MPICH_VERSION}")))
}

/// The size of a value, and where its pointers are, since those change as it crosses to another node.
#[repr(C)]
pub struct Shape {
    pub size: u64,
    /// Offsets. Those of the pointers to headers come first.
    pub pointers: *const u64,
    pub pointer_count: u64,
    pub array_count: u64,
}

/// An arithmetic progression, of indices or of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Span {
    pub first: i64,
    pub step: i64,
    pub count: i64,
}

/// What an atomic operation on another node's memory does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Update {
    Read,
    Exchange,
    CompareExchange,
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    MinUnsigned,
    MaxUnsigned,
    Increment,
    Decrement,
    AddReal,
    MinReal,
    MaxReal,
}

/// The elements of one array that a loop uses, where those follow from its positions.
#[repr(C)]
pub struct Footprint {
    pub array: *const Array,
    /// 1 if it loads any, if it stores any, and if it surely stores each.
    pub is_read: i64,
    pub is_written: i64,
    pub is_filled: i64,
    /// 1 if a copy would serve.
    pub may_copy: i64,
    /// 1 if fluff would.
    pub may_use_fluff: i64,
    /// 1 if the loop takes neighbours along the last dimension to be next to each other in memory.
    pub is_dense: i64,
    pub reaches: [Reach; MAX_RANK],
}

/// How one coordinate of a [`Footprint`] moves.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reach {
    /// The dimension of the loop that moves it, or -1.
    pub dimension: i64,
    /// The least position in the array of the loop's first iteration, and how much further the next is.
    pub first: i64,
    pub step: i64,
    /// How many further steps an iteration reaches.
    pub halo: i64,
}

/// Why the host wants an element that is not in its own memory.
#[derive(Clone, Copy)]
pub enum Touch {
    Read,
    Write,
    /// By its index, so that the fluff of a distributed array may serve.
    ReadAnyCopy,
}

/// In place of a distribution's number, for a tally that only one thread will add to.
pub const UNSHARED: i64 = -1;

/// An array that a loop uses at indices which no [`Footprint`] describes.
#[repr(C)]
pub struct OtherArray {
    pub array: *const crate::Array,
    pub is_written: i64,
}
