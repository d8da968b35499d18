//! Bringing within a loop's reach what it captures from other nodes, or from distributed arrays.

use super::Launch;
use crate::array::{self, Declaration};
use crate::compiled::{Arguments, ArrayCapture, Label, OwnedHeader};
use crate::memory::HostMemory;
use crate::{cluster, distribution, task};

/// An array is copied whole if it has at most this many elements for each iteration, or is small.
const ELEMENTS_FOR_EACH: i64 = 256;
const SMALL_SIZE: usize = 64 << 10;

pub struct Nearby {
    pub arguments: Arguments,
    /// The name of something that is still out of reach.
    pub absent: Option<Label>,
    _arrays: Vec<OwnedHeader>,
    _variables: Vec<HostMemory>,
}

/// `None` if all is in reach as it is.
pub fn bring_near(launch: &Launch) -> Option<Nearby> {
    let original = &launch.arguments;
    let mut remote =
        original.variables().filter(|it| it.address.remote_node().is_some()).peekable();
    let mut distant = original.arrays().filter(|it| it.header.is_elsewhere()).peekable();
    (remote.peek().is_some() || distant.peek().is_some()).then_some(())?;
    task::wait();
    let (mut arguments, mut absent) = (original.duplicate(), None);
    let arrays = distant.map(|array| {
        let near =
            in_place(&array).or_else(|| may_copy(launch, &array).then(|| copy_of(launch, &array)));
        absent = absent.or(near.is_none().then_some(array.name));
        let near = near.unwrap_or_else(|| array.header.whole_view());
        arguments.replace_elements(&array, near.header());
        near
    });
    let _arrays = arrays.collect();
    let is_read_only = original.of.is_plain() && original.variables().all(|it| !it.is_written);
    let variables = remote.filter_map(|variable| {
        let may_copy = is_read_only && !variable.holds_pointers;
        absent = absent.or((!may_copy).then_some(variable.name));
        let copy = may_copy.then(|| HostMemory::scratch(original.of.line(), variable.size))?;
        copy.start().write(&cluster::fetch_bytes(variable.address, variable.size));
        arguments.redirect_variable(&variable, copy.start());
        Some(copy)
    });
    let _variables = variables.collect();
    Some(Nearby { arguments, absent, _arrays, _variables })
}

/// Compiled code may know that the last pitch is 1, if it is.
fn in_place(array: &ArrayCapture) -> Option<OwnedHeader> {
    let site = distribution::nearby(array.header, !array.may_use_fluff)?.site;
    let view = site.array().over(&site.region);
    let is_dense =
        |header: crate::compiled::Header| header.dims.last().is_some_and(|it| it.pitch == 1);
    (site.region.size() == array.header.region().size() && is_dense(view.header())).then_some(view)
}

fn may_copy(launch: &Launch, array: &ArrayCapture) -> bool {
    let (header, arguments) = (array.header, &launch.arguments);
    let wanted = launch.extents.iter().fold(ELEMENTS_FOR_EACH, |all, &it| all.saturating_mul(it));
    let size = header.region().size();
    let is_worth_it = size <= SMALL_SIZE.max((wanted as usize).saturating_mul(header.element_size))
        || task::locale().gpu().is_some();
    let may_change =
        arguments.arrays().any(|it| it.is_written && it.header.shares_elements_with(header))
            || arguments.variables().any(|it| it.is_written && it.address.remote_node().is_some());
    let reads_fluff = header.has_fluff() && array.may_use_fluff;
    is_worth_it
        && arguments.of.is_plain()
        && !array.holds_pointers
        && !array.is_atomic
        && !may_change
        && !reads_fluff
}

fn copy_of(launch: &Launch, array: &ArrayCapture) -> OwnedHeader {
    let (line, ArrayCapture { header, name, .. }) = (launch.arguments.of.line(), array);
    let copy = OwnedHeader::adopt(array::create(&Declaration {
        line,
        name: *name,
        element_size: header.element_size,
        dims: header.dims,
        is_zeroed: false,
        is_unified: false,
    }));
    if header.region().size() > 0 {
        distribution::gather(line, copy.header().region(), *header, distribution::Handling::Bits)
            .wait();
    }
    copy
}
