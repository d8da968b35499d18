//! What passes yield besides the IR, even when they fail.

use super::remarks::Remarks;

#[derive(Default)]
pub struct Byproducts {
    /// Intermediate files, by name. `None` if they are not wanted.
    pub files: Option<Vec<(String, Vec<u8>)>>,
    pub warnings: Vec<String>,
    pub remarks: Remarks,
}

impl Byproducts {
    pub fn keep<T: Into<Vec<u8>>>(&mut self, name: &str, contents: impl FnOnce() -> T) {
        if let Some(files) = &mut self.files {
            files.push((name.to_owned(), contents().into()));
        }
    }
}
