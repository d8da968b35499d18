//! The regular expressions behind `RegexEngine.chpl`. Every call names its pattern and options.

#![allow(unsafe_code, reason = "Chapel calls these by name")]

mod cache;
mod compiled;
mod replace;
mod syntax;

use belfry_parcel::Parcel;
use compiled::Anchor;

/// The number of the pattern's groups, or -1 and the `problem`.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_regex_check(
    pattern: &Parcel<u8>,
    options: i64,
    problem: &mut Parcel<u8>,
) -> i64 {
    let groups = cache::get(pattern, options).map(|regex| regex.groups as i64);
    groups.unwrap_or_else(|reason| fail(&reason, problem))
}

/// Fills `spans` with the start and the end of the first match from `start` on, and of its first
/// groups. What did not match has -1.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_regex_find(
    pattern: &Parcel<u8>,
    options: i64,
    text: &Parcel<u8>,
    start: usize,
    anchor: i64,
    spans: &mut Parcel<i64>,
) {
    spans.fill(-1);
    let Ok(regex) = cache::get(pattern, options) else { return };
    let mut slots = vec![None; spans.len()];
    if regex.find(text, start, Anchor::numbered(anchor), &mut slots).is_some() {
        for (span, slot) in spans.iter_mut().zip(slots) {
            *span = slot.map_or(-1, |offset| offset.get() as i64);
        }
    }
}

/// 1 if nothing that may follow `text` can change what `chpl_regex_find` gives, and otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_regex_is_settled(
    pattern: &Parcel<u8>,
    options: i64,
    text: &Parcel<u8>,
    start: usize,
    anchor: i64,
) -> i64 {
    let regex = cache::get(pattern, options);
    regex.is_ok_and(|regex| regex.is_settled(text, start, Anchor::numbered(anchor))).into()
}

/// How many matches, up to `most`, were replaced to give `result`. With -1 that is the problem.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_regex_replace(
    pattern: &Parcel<u8>,
    options: i64,
    text: &Parcel<u8>,
    replacement: &Parcel<u8>,
    most: usize,
    result: &mut Parcel<u8>,
) -> i64 {
    let regex = cache::get(pattern, options);
    match regex.and_then(|regex| replace::replace(&regex, text, replacement, most)) {
        Ok((replaced, count)) => {
            result.set(&replaced);
            count as i64
        }
        Err(reason) => fail(&reason, result),
    }
}

fn fail(reason: &str, problem: &mut Parcel<u8>) -> i64 {
    problem.set(reason.as_bytes());
    -1
}
