//! The arrays over each domain, so that an assignment to it can resize them.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Address;

/// Takes an array, its model, the domain and a source line.
pub type Resize = extern "C" fn(*mut u8, *mut u8, *mut u8, *const c_char);
/// Takes an array and a source line.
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

struct Registry {
    by_domain: BTreeMap<Key, (Address, Method)>,
    keys: BTreeMap<Address, Key>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { by_domain: BTreeMap::new(), keys: BTreeMap::new() });

/// The number that a domain keeps in `slot`, which it gets now if it has none.
pub fn number(slot: &AtomicI64) -> i64 {
    let assign = |number| (number == 0).then(new_number);
    _ = slot.fetch_update(Ordering::Relaxed, Ordering::Relaxed, assign);
    slot.load(Ordering::Relaxed)
}

pub fn add(array: Address, domain: i64, method: Method) {
    remove(array);
    let (mut registry, key) = (lock(&REGISTRY), (domain, new_number()));
    registry.keys.insert(array, key);
    registry.by_domain.insert(key, (array, method));
}

pub fn remove(array: Address) {
    let mut registry = lock(&REGISTRY);
    let removed = registry.keys.remove(&array).map(|key| registry.by_domain.remove(&key));
    // A model may be registered too, and its end takes the lock.
    drop((registry, removed));
}

pub fn method_of(array: Address) -> Option<Method> {
    let registry = lock(&REGISTRY);
    Some(registry.by_domain[registry.keys.get(&array)?].1.clone())
}

/// Resizing an array of arrays adds and removes arrays, so each is looked up in its turn.
pub fn resize(line: SourceLine, domain: i64, indices: Address) {
    let next = |after: Key| {
        let registry = lock(&REGISTRY);
        let mut later = registry.by_domain.range((domain, after.1 + 1)..(domain + 1, 0));
        later.next().map(|(key, entry)| (*key, entry.clone()))
    };
    let mut last = (domain, 0);
    while let Some((key, (array, method))) = next(last) {
        let model = method.model.as_ref().map_or(array, |model| model.array);
        let line = line.as_c_str().as_ptr();
        (method.resize)(array.pointer(), model.pointer(), indices.pointer(), line);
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
