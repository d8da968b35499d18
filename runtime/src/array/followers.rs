//! The arrays that follow each domain, so that an assignment to it can resize them.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use crate::compiled::Site;
use crate::lock::lock;
use crate::memory::{Address, HostMemory};

/// Takes an array, its model, the domain and a site.
pub type Resize = extern "C" fn(*mut u8, *mut u8, *mut u8, *const c_char);
/// Takes an array and a site.
pub type Destroy = extern "C" fn(*mut u8, *const c_char);

/// How the program resizes one array.
#[derive(Clone)]
pub struct Method {
    pub resize: Resize,
    pub model: Option<Arc<Model>>,
}

/// In an array of arrays, what each new element is a copy of.
pub struct Model {
    pub array: Address,
    pub destroy: Destroy,
}

/// A domain's number, and then one that orders its arrays by age.
type Key = (i64, i64);

struct Followers {
    by_domain: BTreeMap<Key, (Address, Method)>,
    keys: BTreeMap<Address, Key>,
    /// For each sparse array, its value at the indices that its domain lacks.
    spares: BTreeMap<Address, HostMemory>,
}

static FOLLOWERS: Mutex<Followers> = Mutex::new(Followers {
    by_domain: BTreeMap::new(),
    keys: BTreeMap::new(),
    spares: BTreeMap::new(),
});

/// The number that a domain keeps in `slot`, which it gets now if it has none.
pub fn number(slot: &AtomicI64) -> i64 {
    let assign = |number| (number == 0).then(new_number);
    _ = slot.fetch_update(Ordering::Relaxed, Ordering::Relaxed, assign);
    slot.load(Ordering::Relaxed)
}

pub fn add(array: Address, domain: i64, method: Method) {
    remove(array);
    let (mut followers, key) = (lock(&FOLLOWERS), (domain, new_number()));
    followers.keys.insert(array, key);
    followers.by_domain.insert(key, (array, method));
}

pub fn remove(array: Address) {
    let mut followers = lock(&FOLLOWERS);
    followers.spares.remove(&array);
    let removed = followers.keys.remove(&array).map(|key| followers.by_domain.remove(&key));
    // A model may be a follower too.
    drop((followers, removed));
}

pub fn spare(array: Address, size: usize) -> Address {
    lock(&FOLLOWERS)
        .spares
        .entry(array)
        .or_insert_with(|| HostMemory::sparse(Site::NONE, size))
        .start()
}

pub fn method_of(array: Address) -> Option<Method> {
    let followers = lock(&FOLLOWERS);
    Some(followers.by_domain[followers.keys.get(&array)?].1.clone())
}

/// Resizing an array of arrays adds and removes followers, so each is looked up in its turn.
pub fn resize(site: Site, domain: i64, indices: Address) {
    let next = |after: Key| {
        let followers = lock(&FOLLOWERS);
        let mut later = followers.by_domain.range((domain, after.1 + 1)..(domain + 1, 0));
        later.next().map(|(key, follower)| (*key, follower.clone()))
    };
    let mut last = (domain, 0);
    while let Some((key, (array, method))) = next(last) {
        let model = method.model.as_ref().map_or(array, |model| model.array);
        let site = site.as_c_str().as_ptr();
        (method.resize)(array.pointer(), model.pointer(), indices.pointer(), site);
        last = key;
    }
}

fn new_number() -> i64 {
    static NEXT: AtomicI64 = AtomicI64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Drop for Model {
    fn drop(&mut self) {
        (self.destroy)(self.array.pointer(), c"".as_ptr());
    }
}
