//! The boxes of distributed arrays that this node keeps, each an ordinary array.

use std::collections::BTreeMap;
use std::sync::Mutex;

use belfry_abi::Dim;
use serde::{Deserialize, Serialize};

use super::spans::{self, Span, Spans};
use super::{Description, Map};
use crate::array::{self, Declaration};
use crate::cluster::Message;
use crate::compiled::{Header, Label, OwnedHeader, SourceLine};
use crate::lock::lock;
use crate::memory::Address;
use crate::task::{self, Locale};

/// Where the elements of one box are.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tile {
    /// Positions in the whole array: those that it owns, and those with its fluff.
    pub owned: Spans,
    pub stored: Spans,
    pub header: Address,
    pub locale: Locale,
    pub data: Address,
    /// In bytes.
    pub pitches: Vec<isize>,
}

struct Kept {
    owned: Spans,
    stored: Spans,
    header: Address,
    /// `None` if it is only lent.
    _owner: Option<OwnedHeader>,
}

/// By array and target.
static KEPT: Mutex<BTreeMap<(u64, usize), Vec<Kept>>> = Mutex::new(BTreeMap::new());

impl Tile {
    /// That of the element at `positions` of the whole array, if it has that.
    #[inline]
    pub fn address(&self, positions: &[i64]) -> Option<Address> {
        let mut offsets = self.stored.iter().zip(positions).zip(&self.pitches);
        offsets.try_fold(self.data, |address, ((&span, &it), pitch)| {
            Some(address.offset(spans::position_of(span, it)? as isize * pitch))
        })
    }
}

pub fn of((array, target): (u64, usize)) -> Vec<Tile> {
    let describe = |Kept { owned, stored, header, .. }: &Kept| {
        let region = Header::of_site(*header).region();
        let pitches = region.axes().iter().map(|it| it.pitch).collect();
        let (owned, stored, header) = (owned.clone(), stored.clone(), *header);
        Tile { owned, stored, header, locale: region.locale, data: region.start, pitches }
    };
    lock(&KEPT).get(&(array, target)).into_iter().flatten().map(describe).collect()
}

/// Makes the ordinary array at `header` the one box of an elastic array's `target`, which is here.
pub fn lend(array: u64, target: usize, header: Address) {
    let lent = Kept { owned: Vec::new(), stored: Vec::new(), header, _owner: None };
    let _own = lock(&KEPT).insert((array, target), vec![lent]);
}

/// Has every target make its boxes.
pub fn allocate(description: &Description, name: Label, is_zeroed: bool) {
    fn relay(mut message: Message) -> Message {
        let range = message.pop();
        let (description, name, is_zeroed): (Description, Label, bool) =
            Message(message.0.clone()).pop();
        let map = Map::numbered(description.map);
        map.targets.visit(description.line, range, relay, &message, |target| {
            let make = || {
                let boxes = description.boxes(target).into_iter();
                boxes.map(|owned| make(&description, map, owned, name, is_zeroed)).collect()
            };
            let place = Locale::from_sublocale(map.targets.get(target).sublocale);
            let tiles = if map.targets.are_just_here() { make() } else { task::visit(place, make) };
            task::wait();
            lock(&KEPT).insert((description.number, target), tiles);
        });
        Message::default()
    }
    Map::numbered(description.map).targets.visit_all(
        description.line,
        relay,
        Message::of(&(description, name, is_zeroed)),
    );
}

pub fn free(line: SourceLine, array: u64, map: i64) {
    fn relay(mut message: Message) -> Message {
        let range = message.pop();
        let (line, array, map): (SourceLine, u64, i64) = Message(message.0.clone()).pop();
        Map::numbered(map).targets.visit(line, range, relay, &message, |target| {
            let tiles = lock(&KEPT).remove(&(array, target));
            drop(tiles);
        });
        Message::default()
    }
    task::wait();
    Map::numbered(map).targets.visit_all(line, relay, Message::of(&(line, array, map)));
}

fn make(description: &Description, map: &Map, owned: Spans, name: Label, is_zeroed: bool) -> Kept {
    let grow = |(it, &fluff): (&Span, &i64)| Span {
        first: it.first - fluff,
        count: it.count + 2 * fluff,
        ..*it
    };
    let stored = Vec::from_iter(owned.iter().zip(&map.fluff).map(grow));
    let dim = |(&whole, &positions): (&Span, &Span)| {
        let indices @ Span { first, step, count } = if map.is_elastic {
            spans::whole(positions.count)
        } else {
            spans::part(whole, positions)
        };
        let last = spans::at(indices, count - 1);
        Dim { first, step, count, low: first.min(last), high: first.max(last), pitch: 0 }
    };
    let dims = &Vec::from_iter(description.indices.iter().zip(&stored).map(dim));
    let (line, element_size): (SourceLine, _) = (description.line, description.element_size);
    let is_zeroed = is_zeroed || map.has_fluff();
    let array = OwnedHeader::adopt(array::create(&Declaration {
        line,
        name,
        element_size,
        dims,
        is_zeroed,
        is_unified: false,
    }));
    Kept { owned, stored, header: Address::of(array.pointer()), _owner: Some(array) }
}
