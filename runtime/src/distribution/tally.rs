//! Sums that a loop makes on its own locale, for an array that is elsewhere.

use belfry_abi::{UNSHARED, Update};

use super::bulk::{self, Handling, Site};
use crate::array::{self, Declaration, Region};
use crate::cluster::Atomic;
use crate::compiled::{Header, Label, OwnedHeader, SourceLine};
use crate::memory::{Address, HostMemory};
use crate::task::{self, Locale};
use crate::workers;

/// With more elements than this for each iteration, single updates cost less.
const MAX_SPARSENESS: i64 = 8;
/// So small an array always pays.
const SMALL: i64 = 1 << 10;

/// Zeros with the indices of `array`, unless that is at hand or too large.
pub fn start(line: SourceLine, array: Header, iterations: i64) -> Option<OwnedHeader> {
    let &Header { element_size, dims, .. } = &array;
    let size: i64 = dims.iter().map(|it| it.count).product();
    let is_off_card = task::locale().gpu().is_some() && array.locale != task::locale();
    let pays = (array.is_elsewhere() || is_off_card)
        && size <= SMALL.max(iterations.saturating_mul(MAX_SPARSENESS));
    let zeros = Declaration {
        line,
        name: Label::NONE,
        element_size,
        dims,
        is_zeroed: true,
        is_unified: false,
    };
    let map = if workers::count() == 1 { UNSHARED } else { 0 };
    pays.then(|| OwnedHeader::adopt(array::create(&zeros)).with_map(map))
}

pub fn add(line: SourceLine, array: Header, tally: Header, is_real: bool) {
    task::wait();
    let update = if is_real { Update::AddReal } else { Update::Add };
    let atomic = Atomic { update, size: array.element_size as u8 };
    let mut sums = tally.settled_region();
    let copy = (sums.locale != Locale::Host).then(|| HostMemory::scratch(line, sums.size()));
    if let Some(copy) = &copy {
        let on_host = sums.packed_at(Locale::Host, copy.start());
        array::transfer(line, on_host, std::mem::replace(&mut sums, on_host));
    }
    bulk::scatter(line, array, sums, Handling::Update(atomic));
}

/// Applies `atomic` to each element of `site`, with each of the `operands` that is not zero.
pub fn apply(atomic: Atomic, site: Site, mut operands: Region) {
    let (mut places, size) = (site.region, usize::from(atomic.size));
    let device = site.array().device_storage();
    Region::simplify(&mut operands, &mut places);
    for run in 0..places.size() / places.width {
        let (start, values) = (places.run_start(run), operands.run_start(run).read(places.width));
        let place = |offset| -> Address {
            device.map_or(start + offset, |it| it.touch(start + offset, size, true))
        };
        atomic.apply_all(values, place);
    }
}
