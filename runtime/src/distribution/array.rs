//! What stands behind the header of a distributed array.
//!
//! The header's `data` and pitches describe memory that does not exist. Each dimension has some bits of
//! an offset there, so an address shows at once which element it is of, whatever slice it came through.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use belfry_abi::{Array, Dim, MAX_RANK, NODE_SHIFT};
use serde::{Deserialize, Serialize};

use super::Map;
use super::spans::{self, Span, Spans};
use super::tiles::{self, Tile};
use crate::array::{self, Declaration, Storage};
use crate::cluster::traffic::{self, Kind};
use crate::cluster::{self, Manner, ask};
use crate::compiled::{Header, OwnedHeader, SourceLine};
use crate::lock::lock;
use crate::memory::Address;
use crate::task::{self, Locale};

/// All that any node needs to know of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    /// Its top bits name the node that made it.
    pub number: u64,
    /// How often it has been stretched.
    pub revision: u64,
    pub line: SourceLine,
    pub map: i64,
    pub indices: Spans,
    pub element_size: usize,
}

impl Description {
    pub fn boxes(&self, target: usize) -> Vec<Spans> {
        let map = Map::numbered(self.map);
        let boxes = map.boxes(self.line, &self.indices, target);
        if map.is_elastic && boxes.is_empty() { vec![vec![spans::whole(0)]] } else { boxes }
    }
}

pub struct Distributed {
    layout: Arc<Layout>,
    /// Whether the boxes end with this.
    is_owner: AtomicBool,
}

pub struct Layout {
    pub description: Description,
    pub map: &'static Map,
    /// For each dimension, the bit of an offset at which its position starts.
    shifts: Vec<u32>,
    /// How many positions before the first, and after the last, have addresses too.
    margin: i64,
    /// By target, once this node has needed them.
    tiles: Vec<OnceLock<Vec<Tile>>>,
}

/// Held to replace an elastic array's storage, and to read one that another task may be changing.
pub static STRETCHING: RwLock<()> = RwLock::new(());

/// Those that this node has used last, so that it need not ask for their boxes again.
static RECENT: Mutex<Vec<Arc<Layout>>> = Mutex::new(Vec::new());
const MAX_RECENT: usize = 64;

/// An array that the distribution `number` deals out.
pub fn create(declaration: &Declaration, number: i64) -> *mut Array {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    let (map, &Declaration { line, element_size, .. }) = (Map::numbered(number), declaration);
    let only = Some(map.targets.get(0))
        .filter(|it| map.targets.count() == 1 && it.node == cluster::here())
        .filter(|_| !map.has_fluff() && !map.is_elastic);
    let array = match only {
        _ if declaration.size() == 0 && !map.is_elastic => array::create(declaration),
        Some(_) if map.targets.are_just_here() => array::create(declaration),
        Some(only) => {
            task::visit(Locale::from_sublocale(only.sublocale), || array::create(declaration))
        }
        _ => {
            let indices = declaration
                .dims
                .iter()
                .map(|&Dim { first, step, count, .. }| Span { first, step, count })
                .collect();
            let own = (cluster::here() as u64) << NODE_SHIFT | COUNT.fetch_add(1, Relaxed);
            let layout = Layout::of(Description {
                number: own,
                revision: 0,
                line,
                map: number,
                indices,
                element_size,
            });
            tiles::allocate(&layout.description, declaration.name, declaration.is_zeroed);
            let pitched = |(&dim, &shift): (&Dim, &u32)| Dim { pitch: 1 << shift, ..dim };
            let dims = Vec::from_iter(declaration.dims.iter().zip(&layout.shifts).map(pitched));
            let data = layout.start() + layout.offset_of_first() * element_size;
            OwnedHeader::new(
                Storage::Distributed(Distributed { layout, is_owner: true.into() }),
                data,
                element_size,
                &dims,
            )
            .release()
        }
    };
    OwnedHeader::adopt(array).with_map(number).release()
}

impl Distributed {
    pub fn borrowed(description: Description) -> Distributed {
        Distributed { layout: Layout::of(description), is_owner: false.into() }
    }

    /// What takes the place of an elastic array, once its boxes have changed and have `size` in all.
    pub fn stretched(&self, size: i64, map: i64) -> OwnedHeader {
        let (revision, indices) = (self.description.revision + 1, vec![spans::whole(size)]);
        let layout = Layout::of(Description { revision, indices, map, ..self.description.clone() });
        let (data, is_owner) = (layout.start(), self.is_owner.swap(false, Relaxed).into());
        let (storage, dims) = (Distributed { layout, is_owner }, [array::list::dim(size as usize)]);
        OwnedHeader::new(Storage::Distributed(storage), data, self.description.element_size, &dims)
    }

    pub fn layout(&self) -> Arc<Layout> {
        Arc::clone(&self.layout)
    }
}

impl std::ops::Deref for Distributed {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}

impl Drop for Distributed {
    fn drop(&mut self) {
        if self.is_owner.load(Relaxed) {
            tiles::free(self.description.line, self.description.number, self.description.map);
        }
    }
}

impl Layout {
    fn of(description: Description) -> Arc<Layout> {
        let (map, mut bits) = (Map::numbered(description.map), 0);
        let margin = map.widest_fluff();
        let mut recent = lock(&RECENT);
        let key = |it: &Description| (it.number, it.revision);
        if let Some(known) = recent.iter().rfind(|it| key(&it.description) == key(&description)) {
            return Arc::clone(known);
        }
        let mut shift_for = |span: &Span| {
            let width = ((span.count + 2 * margin).max(2) as u64).next_power_of_two().ilog2();
            (bits, bits += width).0
        };
        let mut shifts = Vec::from_iter(description.indices.iter().rev().map(&mut shift_for));
        shifts.reverse();
        if (description.element_size as u128) << bits >= 1 << NODE_SHIFT {
            task::fail(
                description.line,
                "this array is too large: a distributed one may have about 64 TiB",
            );
        }
        let tiles = (0..map.targets.count()).map(|_| OnceLock::new()).collect();
        let excess = recent.len().saturating_sub(MAX_RECENT);
        recent.drain(..excess);
        Arc::clone(recent.push_mut(Arc::new(Layout { description, map, shifts, margin, tiles })))
    }

    /// Of the memory that does not exist. It lies on the node that made the array.
    pub fn start(&self) -> Address {
        Address(0).on((self.description.number >> NODE_SHIFT) as usize)
    }

    fn offset_of_first(&self) -> usize {
        self.shifts.iter().map(|shift| (self.margin as usize) << shift).sum()
    }

    /// Whether `view` has all of it.
    pub fn is_whole(&self, view: Header) -> bool {
        let own = self
            .description
            .indices
            .iter()
            .zip(&self.shifts)
            .map(|(span, shift)| (span.count, 1 << shift));
        own.eq(view.dims.iter().map(|it| (it.count, it.pitch)))
    }

    pub fn rank(&self) -> usize {
        self.shifts.len()
    }

    /// Those in the whole array of the element at `address`.
    #[inline]
    fn positions_at(&self, address: Address) -> [i64; MAX_RANK] {
        let (bytes, size) = (address - self.start(), self.description.element_size);
        let mut rest = if size.is_power_of_two() { bytes >> size.ilog2() } else { bytes / size };
        let mut positions = [0; MAX_RANK];
        for (position, shift) in positions.iter_mut().zip(&self.shifts) {
            *position = (rest >> shift) as i64 - self.margin;
            rest &= (1 << shift) - 1;
        }
        positions
    }

    /// The positions in the whole array of the elements of `view`, and for each dimension of the view,
    /// the one of the array along which it runs, unless it has one element.
    pub fn window(&self, view: Header) -> (Spans, Vec<Option<usize>>) {
        let first = &self.positions_at(view.data)[..self.rank()];
        let mut window =
            Vec::from_iter(first.iter().map(|&first| Span { first, step: 1, count: 1 }));
        let place = |&Dim { count, pitch, .. }: &Dim| {
            let along =
                self.shifts.iter().position(|&it| pitch.abs() >= 1 << it).filter(|_| count > 1)?;
            window[along] = Span { step: pitch >> self.shifts[along], count, ..window[along] };
            Some(along)
        };
        let dimensions = view.dims.iter().map(place).collect();
        (window, dimensions)
    }

    #[inline]
    pub fn tiles_of(&self, target: usize) -> &[Tile] {
        self.tiles[target].get_or_init(|| {
            let node = self.map.targets.get(target).node;
            if node != cluster::here() {
                traffic::count(self.description.line, Kind::Get, size_of::<Tile>());
            }
            let mut tiles = ask(node, Manner::Quick, tiles::of, (self.description.number, target));
            if self.map.is_elastic {
                // It moves whenever an earlier one grows.
                let positions = self.description.boxes(target).remove(0);
                (tiles[0].owned, tiles[0].stored) = (positions.clone(), positions);
            }
            tiles
        })
    }

    /// The target that owns the element at `positions`, or the nearest one if that is outside.
    #[inline]
    fn owner(&self, line: SourceLine, positions: &[i64]) -> usize {
        let mut index = [0; MAX_RANK];
        for ((index, &span), position) in
            index.iter_mut().zip(&self.description.indices).zip(positions)
        {
            *index = spans::at(span, (*position).clamp(0, span.count - 1));
        }
        self.map.owner(line, &index)
    }

    /// The box that has the element at `address`, and where.
    #[inline]
    pub fn locate(
        &self,
        line: SourceLine,
        address: Address,
        may_use_fluff: bool,
    ) -> (&Tile, Address) {
        let positions = &self.positions_at(address)[..self.rank()];
        let held = |tile| Some((tile, Tile::address(tile, positions)?));
        let copy = (may_use_fluff && self.map.has_fluff() || self.map.is_elastic)
            .then(|| self.tiles_here().find_map(held));
        copy.flatten().unwrap_or_else(|| {
            let tiles = self.tiles_of(self.owner(line, positions));
            // Boxes mostly come in the order of their indices.
            let is_before = |tile: &Tile| {
                let mut sides = tile.owned.iter().zip(positions).map(|(&span, &it)| (it > spans::at(span, span.count - 1), it < span.first));
                sides.find(|&(after, before)| after || before).is_some_and(|it| it.0)
            };
            let likely = if tiles.len() > 1 { tiles.partition_point(is_before) } else { 0 };
            tiles[likely..].iter().chain(&tiles[..likely]).find_map(held).unwrap_or_else(|| {
                let message = "halt reached - an index into a distributed array is out of bounds, or no locale has it";
                task::fail(line.present().unwrap_or(self.description.line), message)
            })
        })
    }

    /// The boxes of the task's own locale, or else of the first target on its node.
    pub fn tiles_here(&self) -> impl Iterator<Item = &Tile> {
        let targets = &self.map.targets;
        let own = targets.first_here().map(|first| {
            let here =
                super::Place { node: cluster::here(), sublocale: task::locale().sublocale() };
            if targets.get(first) == here {
                first
            } else {
                (first..targets.count()).find(|&it| targets.get(it) == here).unwrap_or(first)
            }
        });
        own.into_iter().flat_map(|target| self.tiles_of(target))
    }

    /// The boxes that the GPUs of this node have.
    pub fn tiles_on_cards(&self) -> impl Iterator<Item = &Tile> {
        let targets = &self.map.targets;
        let is_card = |&target: &usize| {
            let place = targets.get(target);
            place.node == cluster::here() && place.sublocale != belfry_abi::HOST
        };
        targets.listed().filter(is_card).flat_map(|target| self.tiles_of(target))
    }

    /// The boxes that own the elements at the positions `window`, each with their positions in that.
    pub fn cover(&self, line: SourceLine, window: &[Span]) -> Vec<(&Tile, Spans)> {
        let (mut found, mut asked, mut missing) =
            (Vec::new(), BTreeSet::new(), spans::size(window));
        // Where a box leaves off, the next owner begins. Only boxes with gaps need a search of all.
        let (mut unknown, mut all) = (
            vec![Vec::from_iter(window.iter().map(|it| spans::whole(it.count)))],
            0..self.tiles.len(),
        );
        while missing > 0 {
            let probe = unknown.pop();
            let corner = probe.as_ref().map(|it| {
                Vec::from_iter(
                    window.iter().zip(it).map(|(&span, part)| spans::at(span, part.first)),
                )
            });
            let Some(target) = corner.map(|it| self.owner(line, &it)).or_else(|| all.next()) else {
                break;
            };
            let shares = self
                .tiles_of(target)
                .iter()
                .filter_map(|tile| Some((tile, spans::all_shared(window, &tile.owned)?)));
            let shares = Vec::from_iter(shares);
            if let ([(_, share)], Some(probe)) = (&shares[..], probe)
                && share.iter().all(|it| it.step == 1)
                && let Some(inner) = spans::all_shared(&probe, share)
            {
                unknown.extend(spans::around(
                    &probe,
                    &Vec::from_iter(
                        probe.iter().zip(inner).map(|(&span, it)| spans::part(span, it)),
                    ),
                ));
            }
            if asked.insert(target) {
                missing -= shares.iter().map(|it| spans::size(&it.1)).sum::<i64>();
                found.extend(shares);
            }
        }
        found
    }
}
