//! Moving many elements at once, to or from an array that is on other nodes, or on several locales.

use serde::{Deserialize, Serialize};

use super::spans::{self, Span, Spans};
use super::tally;
use super::tiles::Tile;
use crate::array::{self, Region, Storage};
use crate::cluster::traffic::{self, Kind};
use crate::cluster::{self, Atomic, Manner, Message, Pending, request};
use crate::compiled::{Header, Shape, SourceLine};
use crate::memory::{self, Address, HostMemory};
use crate::task::{self, Locale};

/// Some elements of a view that lie in one ordinary array.
pub struct Fragment {
    /// Their positions in the view.
    pub within: Spans,
    pub site: Site,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Site {
    /// That of the ordinary array, on its own node.
    pub header: Address,
    pub region: Region,
}

/// Elements that are on their way here.
#[must_use]
pub struct Arrival {
    line: SourceLine,
    parts: Vec<(Pending, Region)>,
}

/// What a transfer does with each element.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Handling {
    Bits,
    /// Between the two arrays, its pointers are as they travel.
    Pointers(Shape),
    /// It is the operand for the element that it is delivered to.
    Update(Atomic),
}

/// Assigns one array to another of the same shape, wherever they are.
pub fn copy(line: SourceLine, to: Header, from: Header, handling: Handling) {
    task::wait();
    // The two may overlap.
    let buffer = HostMemory::scratch(line, to.region().size());
    let values = to.region().packed_at(Locale::Host, buffer.start());
    gather(line, values, from, handling).wait();
    scatter(line, to, values, handling);
}

/// Starts to copy the elements of `from` to `to`, which is on this node and has their shape.
pub fn gather(line: SourceLine, to: Region, from: Header, handling: Handling) -> Arrival {
    let pack = |mut message: Message| {
        let (line, site, handling): (SourceLine, Site, _) = message.pop();
        let mut bytes = room_for(site.region);
        site.read(
            line,
            site.region.packed_at(Locale::Host, Address::of(bytes.as_mut_ptr())),
            handling,
        );
        Message(bytes)
    };
    let mut parts = Vec::new();
    for Fragment { within, site } in fragments(line, from) {
        let Some(node) = site.header.remote_node() else {
            site.read(line, to.part(&within), handling);
            continue;
        };
        traffic::count(line, Kind::Get, site.region.size());
        parts.push((
            request(node, site.manner(), pack, Message::of(&(line, site, handling))),
            to.part(&within),
        ));
    }
    Arrival { line, parts }
}

impl Arrival {
    pub fn wait(self) {
        for (pending, to) in self.parts {
            let Message(bytes) = pending.wait();
            array::transfer(self.line, to, to.packed_at(Locale::Host, Address::of(bytes.as_ptr())));
        }
    }
}

/// The start of a message, which will not have to move when the rest is added.
fn room_for(region: Region) -> Vec<u8> {
    memory::unwritten_bytes(region.size(), 512)
}

/// The reverse of [`gather`].
pub fn scatter(line: SourceLine, to: Header, from: Region, handling: Handling) {
    let unpack = |mut message: Message| {
        let (line, site, handling): (SourceLine, Site, _) = message.pop();
        site.write(
            line,
            site.region.packed_at(Locale::Host, Address::of(message.0.as_mut_ptr())),
            handling,
        );
        Message::default()
    };
    let (mut pending, mut all) = (Vec::new(), fragments(line, to));
    // Its own come last, and not every node starts with the same other one.
    all.sort_by_key(|it| it.site.header.node().wrapping_sub(cluster::here() + 1));
    for Fragment { within, site } in all {
        let values = from.part(&within);
        let Some(node) = site.header.remote_node() else {
            site.write(line, values, handling);
            continue;
        };
        let mut bytes = room_for(values);
        array::transfer(
            line,
            values.packed_at(Locale::Host, Address::of(bytes.as_mut_ptr())),
            values,
        );
        traffic::count(line, Kind::Put, bytes.len());
        pending.push(request(
            node,
            site.manner(),
            unpack,
            Message(bytes).with(&(line, site, handling)),
        ));
    }
    pending.into_iter().for_each(|it| drop(it.wait()));
}

impl Site {
    /// A GPU's copies are waited for.
    fn manner(self) -> Manner {
        if self.region.locale == Locale::Host { Manner::Quick } else { Manner::Task }
    }

    pub fn array<'a>(self) -> Header<'a> {
        Header::of_site(self.header)
    }

    fn read(self, line: SourceLine, to: Region, handling: Handling) {
        self.array().device_storage().inspect(|it| it.before_device_access());
        array::transfer(line, to, self.region);
        if let Handling::Pointers(shape) = handling {
            shape.change_all(to, Address::leaving);
        }
    }

    fn write(self, line: SourceLine, from: Region, handling: Handling) {
        match handling {
            Handling::Bits => {}
            Handling::Pointers(shape) => shape.change_all(from, Address::arrived),
            Handling::Update(atomic) => return tally::apply(atomic, self, from),
        }
        let storage = self.array().device_storage().inspect(|it| it.before_device_access());
        array::transfer(line, self.region, from);
        storage.inspect(|it| it.after_device_write());
    }
}

pub fn fragments(line: SourceLine, view: Header) -> Vec<Fragment> {
    let Storage::Distributed(array) = view.storage() else { return vec![whole(view)] };
    let (window, dimensions) = array.window(view);
    let shares = array.cover(line, &window).into_iter();
    shares
        .map(|(tile, share)| fragment(tile, &window, &share, &dimensions, view.element_size))
        .collect()
}

/// The first fragment of `view` that the task's own locale has, if any.
pub fn nearby(view: Header, must_own: bool) -> Option<Fragment> {
    let found = match view.storage() {
        Storage::Distributed(array) => {
            let (window, dimensions) = array.window(view);
            let share_of = |tile: &Tile| {
                spans::all_shared(&window, if must_own { &tile.owned } else { &tile.stored })
            };
            let shares = array.tiles_here().filter_map(|tile| Some((tile, share_of(tile)?)));
            let (tile, share) = shares.max_by_key(|it| spans::size(&it.1))?;
            fragment(tile, &window, &share, &dimensions, view.element_size)
        }
        _ => whole(view),
    };
    Some(found).filter(|it| it.site.header.remote_node().is_none())
}

fn whole(view: Header) -> Fragment {
    let (header, locale) = match *view.storage() {
        Storage::Remote { header, locale } => (header, locale),
        _ => (view.address, view.locale),
    };
    let (mut region, within) =
        (view.region(), view.dims.iter().map(|it| spans::whole(it.count)).collect());
    region.locale = locale;
    Fragment { within, site: Site { header, region } }
}

/// The positions `share` of `window`, which are in `tile`.
fn fragment(
    tile: &Tile,
    window: &[Span],
    share: &[Span],
    dimensions: &[Option<usize>],
    element_size: usize,
) -> Fragment {
    let positions =
        Vec::from_iter(window.iter().zip(share).map(|(&span, &it)| spans::part(span, it)));
    let start =
        tile.address(&Vec::from_iter(positions.iter().map(|it| it.first))).expect("it is in there");
    let axis = |along: &Option<usize>| match along.filter(|&it| positions[it].count > 1) {
        Some(it) => (
            positions[it].count,
            (positions[it].step / tile.stored[it].step) as isize * tile.pitches[it],
        ),
        None => (1, element_size as isize),
    };
    let region = Region::with_axes(tile.locale, start, element_size, dimensions.iter().map(axis));
    Fragment {
        within: dimensions.iter().map(|it| it.map_or(spans::whole(1), |it| share[it])).collect(),
        site: Site { header: tile.header, region },
    }
}
