//! The locales that a distribution deals to, and the registry through which all nodes learn of such things.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use belfry_abi::HOST;
use serde::{Deserialize, Serialize};

use crate::cluster::traffic::{self, Kind};
use crate::cluster::{self, Manner, Message, Node, ask, request};
use crate::compiled::SourceLine;
use crate::lock::lock;

/// A locale.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Place {
    pub node: Node,
    pub sublocale: i64,
}

/// `None` for every node in order, which then need not be listed.
#[derive(Clone)]
pub struct Targets(Option<Arc<[Place]>>);

impl Targets {
    /// A number that stands for them on every node.
    pub fn number(places: &[Place]) -> i64 {
        let is_usual = |(node, &place)| place == Place { node, sublocale: HOST };
        let are_all = places.len() == cluster::count() && places.iter().enumerate().all(is_usual);
        if are_all { 0 } else { register(Message::of(&places).0) }
    }

    pub fn numbered(number: i64) -> Targets {
        static KNOWN: Mutex<BTreeMap<i64, Targets>> = Mutex::new(BTreeMap::new());
        if number == 0 {
            return Targets(None);
        }
        let known = lock(&KNOWN).get(&number).cloned();
        known.unwrap_or_else(|| {
            let places: Vec<Place> = Message(look_up(number)).pop();
            lock(&KNOWN).entry(number).or_insert(Targets(Some(places.into()))).clone()
        })
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(cluster::count(), |it| it.len())
    }

    pub fn get(&self, target: usize) -> Place {
        self.0.as_ref().map_or(Place { node: target, sublocale: HOST }, |it| it[target])
    }

    /// The first target on this node, if any is.
    pub fn first_here(&self) -> Option<usize> {
        let search =
            |places: &Arc<[Place]>| places.iter().position(|it| it.node == cluster::here());
        self.0.as_ref().map_or(Some(cluster::here()), search)
    }

    /// Their numbers, or none if they are just the nodes in order.
    pub fn listed(&self) -> std::ops::Range<usize> {
        0..self.0.as_ref().map_or(0, |places| places.len())
    }

    /// Whether the only one is this node. A task on one of its GPUs then stays there.
    pub fn are_just_here(&self) -> bool {
        self.count() == 1 && self.get(0) == Place { node: cluster::here(), sublocale: HOST }
    }

    /// Has the first of `range` call `work`, and hands the rest on in halves. There `relay` gets the
    /// message with a range on top, and must call this in turn. So no locale hears from many others.
    /// Returns their answers, in order.
    pub fn visit(
        &self,
        line: SourceLine,
        range: [usize; 2],
        relay: fn(Message) -> Message,
        message: &Message,
        work: impl FnOnce(usize),
    ) -> Vec<Message> {
        let ([first, mut end], mut pending) = (range, Vec::new());
        while end - first > 1 {
            let middle = first + (end - first).div_ceil(2);
            pending.push(self.start(line, [middle, end], relay, message));
            end = middle;
        }
        work(first);
        pending.into_iter().rev().map(cluster::Pending::wait).collect()
    }

    /// Starts that for all, and returns what `relay` does on the first.
    pub fn visit_all(
        &self,
        line: SourceLine,
        relay: fn(Message) -> Message,
        message: Message,
    ) -> Message {
        let all = [0, self.count()];
        if self.get(0).node == cluster::here() {
            relay(message.with(&all))
        } else {
            self.start(line, all, relay, &message).wait()
        }
    }

    fn start(
        &self,
        line: SourceLine,
        range: [usize; 2],
        relay: fn(Message) -> Message,
        message: &Message,
    ) -> cluster::Pending {
        let node = self.get(range[0]).node;
        if node != cluster::here() {
            traffic::count(line, Kind::Spawn, message.0.len());
        }
        request(node, Manner::Task, relay, Message(message.0.clone()).with(&range))
    }
}

struct Registry {
    numbers: BTreeMap<Vec<u8>, i64>,
    entries: BTreeMap<i64, Vec<u8>>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { numbers: BTreeMap::new(), entries: BTreeMap::new() });

/// A number above 0 for `bytes`, which are kept for good. Equal ones get the same. Node 0 gives them out.
pub fn register(bytes: Vec<u8>) -> i64 {
    if let Some(&number) = lock(&REGISTRY).numbers.get(&bytes) {
        return number;
    }
    let given = (cluster::here() != 0).then(|| ask(0, Manner::Quick, register, bytes.clone()));
    let Registry { numbers, entries } = &mut *lock(&REGISTRY);
    let number = *numbers.entry(bytes.clone()).or_insert(given.unwrap_or(entries.len() as i64 + 1));
    entries.insert(number, bytes);
    number
}

pub fn look_up(number: i64) -> Vec<u8> {
    let known = lock(&REGISTRY).entries.get(&number).cloned();
    known.unwrap_or_else(|| {
        let bytes = ask(cluster::parent(), Manner::Task, look_up, number);
        lock(&REGISTRY).entries.entry(number).or_insert(bytes).clone()
    })
}
