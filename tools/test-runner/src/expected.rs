//! Choosing the expected output, and comparing with it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use crate::outcome::Failure;

/// The variants that describe Belfry, most particular first. `.fast` applies only under `--fast`.
const VARIANTS: [&str; 7] =
    [".fast", ".comm-none.lm-gpu", ".comm-none", ".na-none", ".lm-gpu", ".linux64", ""];

/// Upstream's GPU builds print this, so most of its `.good` files start with it. Belfry keeps its
/// checks, and has nothing to warn of.
const IGNORED_LINE: &[u8] = b"warning: The prototype GPU support implies --no-checks.";

/// The family of names `STEM[.VARIANT][.NUMBERS].good`.
pub(crate) struct GoodFile<'a> {
    pub stem: &'a str,
    /// `2` for a second compilation that runs nothing, or `2-1` for its first execution.
    pub numbers: Option<String>,
    pub is_fast: bool,
    pub has_several_locales: bool,
}

impl GoodFile<'_> {
    /// Compares `output` with the most particular file in `folder`.
    pub fn check(&self, folder: &Path, output: Vec<u8>) -> Result<(), Failure> {
        let Some(good) = self.candidates().find(|name| folder.join(name).is_file()) else {
            return Err(Failure::NoGoodFile { good: format!("{}.good", self.stem), output });
        };
        let path = folder.join(&good);
        let expected = fs::read(&path).map_err(|error| Failure::bad_companion(&path, error))?;
        if agree(&expected, &output) {
            return Ok(());
        }
        Err(Failure::Differs { good, difference: difference(&expected, &output), output })
    }

    fn candidates(&self) -> impl Iterator<Item = String> {
        let numbers = self.numbers.iter().map(|numbers| format!(".{numbers}"));
        numbers.chain([String::new()]).flat_map(move |numbers| {
            let variants = VARIANTS.iter().skip(usize::from(!self.is_fast));
            let variants =
                variants.filter(|it| !(self.has_several_locales && it.contains("comm-none")));
            variants.map(move |variant| format!("{}{variant}{numbers}.good", self.stem))
        })
    }
}

pub(crate) fn agree(expected: &[u8], actual: &[u8]) -> bool {
    compared_lines(expected).eq(compared_lines(actual))
}

fn compared_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.starts_with(IGNORED_LINE))
}

fn difference(expected: &[u8], actual: &[u8]) -> String {
    let [expected, actual] = [expected, actual].map(readable);
    let lines =
        TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &actual);
    lines.unified_diff().context_radius(2).header("expected", "actual").to_string()
}

/// Escapes the bytes that are not UTF-8, so that different ones look different.
fn readable(text: &[u8]) -> String {
    let chunks = compared_lines(text).flat_map(<[u8]>::utf8_chunks);
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
