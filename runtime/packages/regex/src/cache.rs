//! The patterns that a thread has compiled. Each thread has its own, so that no search waits.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use crate::compiled::Compiled;
use crate::syntax::Options;

const MOST_PATTERNS: usize = 512;
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Cache {
    /// By the pattern, and then one for each choice of options.
    entries: HashMap<Vec<u8>, Vec<(i64, Rc<Compiled>)>>,
    bytes: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

pub fn get(pattern: &[u8], options: i64) -> Result<Rc<Compiled>, String> {
    // A thread that is ending has no cache.
    let cached = CACHE.try_with(|cache| cache.borrow_mut().get(pattern, options));
    cached.unwrap_or_else(|_| Cache::default().get(pattern, options))
}

impl Cache {
    fn get(&mut self, pattern: &[u8], options: i64) -> Result<Rc<Compiled>, String> {
        let mut known = self.entries.get(pattern).into_iter().flatten();
        if let Some((_, regex)) = known.find(|(its, _)| *its == options) {
            return Ok(regex.clone());
        }
        let regex = Rc::new(Compiled::new(pattern, Options::from_bits(options))?);
        self.make_room(self.entries.hasher().hash_one(pattern) as usize);
        self.bytes += regex.size;
        self.entries.entry(pattern.to_vec()).or_default().push((options, regex.clone()));
        Ok(regex)
    }

    /// Drops patterns by chance: dropping the oldest would miss every time in a loop over too many.
    fn make_room(&mut self, chance: usize) {
        while self.entries.len() >= MOST_PATTERNS || self.bytes > MOST_BYTES {
            let position = chance % self.entries.len().max(1);
            let Some(pattern) = self.entries.keys().nth(position).cloned() else { return };
            let dropped = self.entries.remove(&pattern).unwrap_or_default();
            self.bytes -= dropped.iter().map(|(_, regex)| regex.size).sum::<usize>();
        }
    }
}
