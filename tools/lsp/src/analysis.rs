//! What the server and a worker tell each other.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use belfry_passes::report::Loop;
use belfry_resolve::Declared;
use serde::{Deserialize, Serialize};

use crate::text::Text;

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// As `belfry check` takes them.
    pub arguments: Vec<String>,
    pub unsaved: HashMap<PathBuf, String>,
}

/// A worker sends these as it learns them.
#[derive(Serialize, Deserialize)]
pub enum Finding {
    /// All so far.
    Problems(Vec<Problem>),
    Names(Names),
    /// Each with the path of its file.
    Loops(Vec<(PathBuf, Loop)>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// `None` if it is about the whole program.
    pub at: Option<Spot>,
    pub is_error: bool,
    pub message: String,
    pub notes: Vec<(Spot, String)>,
}

pub type Spot = (PathBuf, lsp_types::Range);

/// As the resolver's index, with the text that its positions are in.
#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    pub files: Vec<File>,
    pub declared: Vec<(Place, Declared)>,
    pub mentions: Vec<(Place, usize)>,
    pub groups: Vec<Vec<usize>>,
    pub imported: Vec<(usize, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    /// Only the name of one of the library's.
    pub path: PathBuf,
    pub is_users: bool,
    pub text: Text,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: usize,
    pub bytes: Range<usize>,
}
