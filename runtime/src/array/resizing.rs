//! The arrays over each domain, so that an assignment to it can resize them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_char;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use belfry_abi::NODE_SHIFT;

use crate::cluster::{self, Constant, Manner, Node};
use crate::compiled::SourceLine;
use crate::lock::lock;
use crate::memory::Address;

/// Takes an array, its model, the domain and a source line.
pub type Resize = extern "C-unwind" fn(*mut u8, *mut u8, *mut u8, *const c_char);
/// Takes an array and a source line.
pub type Destroy = extern "C-unwind" fn(*mut u8, *const c_char);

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

/// For the domains that this node has numbered, each other node that has arrays over them.
static OTHER_NODES: Mutex<BTreeSet<(i64, Node)>> = Mutex::new(BTreeSet::new());

/// The number that a domain keeps in `slot`, which it gets now if it has none.
pub fn number(slot: &AtomicI64) -> i64 {
    let assign =
        |number| (number == 0).then(|| (cluster::here() as i64 + 1) << NODE_SHIFT | new_number());
    _ = slot.fetch_update(Ordering::Relaxed, Ordering::Relaxed, assign);
    slot.load(Ordering::Relaxed)
}

pub fn add(array: Address, domain: i64, method: Method) {
    remove(array);
    let (mut registry, key) = (lock(&REGISTRY), (domain, new_number()));
    registry.keys.insert(array, key);
    let is_first = !registry.has_arrays_of(domain);
    registry.by_domain.insert(key, (array, method));
    drop(registry);
    if is_first {
        tell_home(domain);
    }
}

/// Tells the node that has given `domain` its number whether this one has arrays over it.
fn tell_home(domain: i64) {
    static IN_ORDER: Mutex<()> = Mutex::new(());
    let note = |(entry, has_any): ((i64, Node), bool)| {
        _ = if has_any {
            lock(&OTHER_NODES).insert(entry)
        } else {
            lock(&OTHER_NODES).remove(&entry)
        };
    };
    if home_of(domain) != cluster::here() {
        let (_turn, has_any) = (lock(&IN_ORDER), lock(&REGISTRY).has_arrays_of(domain));
        cluster::ask(home_of(domain), Manner::Quick, note, ((domain, cluster::here()), has_any));
    }
}

fn home_of(domain: i64) -> Node {
    Address(domain as usize).remote_node().unwrap_or(0)
}

impl Registry {
    fn has_arrays_of(&self, domain: i64) -> bool {
        self.by_domain.range((domain, 0)..(domain + 1, 0)).next().is_some()
    }
}

pub fn remove(array: Address) {
    let mut registry = lock(&REGISTRY);
    let key = registry.keys.remove(&array);
    let removed = key.map(|key| registry.by_domain.remove(&key));
    let emptied = key.map(|it| it.0).filter(|&it| !registry.has_arrays_of(it));
    // A model may be registered too, and its end takes the lock.
    drop((registry, removed));
    emptied.into_iter().for_each(tell_home);
}

pub fn method_of(array: Address) -> Option<Method> {
    if let Some(node) = array.remote_node() {
        // Its model is never destroyed, since nothing says when this node is done with it.
        let lend = |array| {
            method_of(array)
                .map(|it| (Constant(it.resize), it.model.map(|it| ManuallyDrop::new(it).array)))
        };
        let (Constant(resize), model) = cluster::ask(node, Manner::Quick, lend, array)?;
        extern "C-unwind" fn keep(_: *mut u8, _: *const c_char) {}
        return Some(Method {
            resize,
            model: model.map(|array| Arc::new(Model { array, destroy: keep })),
        });
    }
    let registry = lock(&REGISTRY);
    Some(registry.by_domain[registry.keys.get(&array)?].1.clone())
}

/// Each array is resized on its own node.
pub fn resize(line: SourceLine, domain: i64, indices: Address) {
    let everywhere = |order @ (_, domain, _): (SourceLine, i64, Address)| {
        resize_here(order);
        let nodes =
            Vec::from_iter(lock(&OTHER_NODES).range((domain, 0)..(domain + 1, 0)).map(|it| it.1));
        nodes.into_iter().for_each(|node| cluster::ask(node, Manner::Task, resize_here, order));
    };
    cluster::synchronize();
    cluster::ask(home_of(domain), Manner::Task, everywhere, (line, domain, indices));
    cluster::synchronize();
}

/// Resizing an array of arrays adds and removes arrays, so each is looked up in its turn.
fn resize_here((line, domain, indices): (SourceLine, i64, Address)) {
    cluster::synchronize();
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
    cluster::synchronize();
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
