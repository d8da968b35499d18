//! Local headers that stand for the arrays of other nodes.
//!
//! A header changes only when its array is resized or swapped, which a task can learn of only by
//! synchronising. So a thread keeps those that it has fetched until it next does. The headers that
//! come with an `on` statement last as long as it does, unless their domain may change.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use belfry_abi::{Array, Dim};
use serde::{Deserialize, Serialize};

use super::traffic::{self, Kind};
use super::{Manner, ask};
use crate::array::Storage;
use crate::compiled::{Header, OwnedHeader, SourceLine};
use crate::distribution::{self, Distributed};
use crate::memory::Address;
use crate::task::Locale;

/// How many stand-ins a thread keeps. Compiled code uses each at once.
const KEPT: usize = 1024;

/// A header, as it travels.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    original: Address,
    /// Whether its owner has given a [`Loan`].
    is_lent: bool,
    home: Home,
    /// From the start of a distributed array, and otherwise from nowhere.
    data: usize,
    element_size: usize,
    dims: Vec<[i64; 6]>,
    domain: i64,
    /// A sparse array's is an address.
    spare: Result<Address, usize>,
    map: i64,
}

#[derive(Clone, Serialize, Deserialize)]
enum Home {
    /// That of a header, on the node that has the elements.
    One(Address, Locale),
    Several(distribution::Description),
}

#[derive(Default)]
struct StandIns {
    fresh: BTreeMap<Address, *mut Array>,
    /// All of those, and the stale ones, by age.
    fetched: VecDeque<(Address, OwnedHeader)>,
    lent: Vec<(Address, OwnedHeader)>,
}

thread_local! {
    static STAND_INS: RefCell<StandIns> = RefCell::default();
}

/// `array` if it is this node's, and else a stand-in for it.
#[inline]
pub fn in_reach(line: SourceLine, array: *const Array) -> *const Array {
    let original = Address::of(array);
    if original.remote_node().is_none() { array } else { stand_in(line, original) }
}

fn stand_in(line: SourceLine, original: Address) -> *const Array {
    let known = STAND_INS.with_borrow(|StandIns { fresh, lent, .. }| {
        lent.iter()
            .rfind(|it| it.0 == original)
            .map(|it| it.1.pointer())
            .or(fresh.get(&original).copied())
    });
    known.unwrap_or_else(|| {
        traffic::count(line, Kind::Get, size_of::<Array>());
        keep(ask(original.node(), Manner::Quick, Image::of, original))
    })
}

fn keep(image: Image) -> *mut Array {
    let (original, header) = (image.original, image.into_header());
    let array = header.pointer();
    let _oldest = STAND_INS.with_borrow_mut(|StandIns { fresh, fetched, .. }| {
        let oldest = (fetched.len() >= KEPT).then(|| fetched.pop_front()).flatten();
        oldest.iter().for_each(|it| _ = fresh.remove(&it.0));
        fresh.insert(original, array);
        fetched.push_back((original, header));
        oldest
    });
    array
}

/// To be called when this thread synchronises.
pub fn forget() {
    STAND_INS.with_borrow_mut(|it| it.fresh.clear());
}

/// Runs `work` with stand-ins made of `images`.
pub fn with_loans<T>(mut images: Vec<Image>, work: impl FnOnce() -> T) -> T {
    forget();
    images.retain(|it| it.original.remote_node().is_some());
    images.extract_if(.., |it| !it.is_lasting()).for_each(|it| _ = keep(it));
    let loans = Vec::from_iter(images.into_iter().map(|it| (it.original, it.into_header())));
    let before = STAND_INS.with_borrow_mut(|it| (it.lent.len(), it.lent.extend(loans)).0);
    let result = work();
    drop(STAND_INS.with_borrow_mut(|it| it.lent.split_off(before)));
    result
}

/// While it lasts, a swap leaves the array's elements where they are.
pub struct Loan {
    original: Address,
    _view: Option<OwnedHeader>,
}

impl Loan {
    pub fn of(original: Address) -> Loan {
        let is_own = original.remote_node().is_none();
        Loan {
            original,
            // SAFETY: the program passes only live arrays.
            _view: is_own.then(|| unsafe { Header::new(original.pointer().cast()) }.whole_view()),
        }
    }

    pub fn image(&self) -> Image {
        let image =
            Image::of(Address::of(in_reach(SourceLine::NONE, self.original.pointer().cast())));
        let is_lent = STAND_INS.with_borrow(|it| it.lent.iter().any(|it| it.0 == self.original));
        Image { original: self.original, is_lent: is_lent || self._view.is_some(), ..image }
    }
}

impl Image {
    fn of(original: Address) -> Image {
        let (array, _steady) =
            (original.pointer().cast::<Array>(), distribution::STRETCHING.read());
        // SAFETY: the program uses only live arrays.
        let (header, &Array { domain, spare, map, .. }) = unsafe { (Header::new(array), &*array) };
        header.require_elements(SourceLine::NONE);
        let (home, data) = match header.storage() {
            &Storage::Remote { header: home, locale } => (Home::One(home, locale), header.data.0),
            Storage::Distributed(it) => {
                (Home::Several(it.description.clone()), header.data - it.start())
            }
            _ => (Home::One(original, header.locale), header.data.0),
        };
        let dims = header
            .dims
            .iter()
            .map(|it| [it.first, it.step, it.count, it.low, it.high, it.pitch])
            .collect();
        let spare = if domain == 0 { Err(spare.addr()) } else { Ok(Address::of(spare)) };
        Image {
            original,
            is_lent: false,
            home,
            data,
            element_size: header.element_size,
            dims,
            domain,
            spare,
            map,
        }
    }

    /// The keys of a domain have a `spare`, and change as it does.
    fn is_lasting(&self) -> bool {
        self.is_lent && self.spare == Err(0)
    }

    fn into_header(self) -> OwnedHeader {
        let dim = |&[first, step, count, low, high, pitch]: &[i64; 6]| Dim {
            first,
            step,
            count,
            low,
            high,
            pitch,
        };
        let dims = Vec::from_iter(self.dims.iter().map(dim));
        let header = match self.home {
            // It has come back, by way of a slice that another node has made.
            Home::One(home, _) if home.remote_node().is_none() => {
                // SAFETY: a slice does not outlive its array.
                unsafe { Header::new(home.pointer().cast()) }
                    .at(Address(self.data).on(home.node()), &dims)
                    .whole_view()
            }
            Home::One(header, locale) => OwnedHeader::new(
                Storage::Remote { header, locale },
                Address(self.data).on(header.node()),
                self.element_size,
                &dims,
            ),
            Home::Several(description) => {
                let whole = Distributed::borrowed(description);
                let data = whole.start().offset(self.data as isize);
                OwnedHeader::new(Storage::Distributed(whole), data, self.element_size, &dims)
            }
        };
        // SAFETY: it is new.
        let array = unsafe { &mut *header.pointer() };
        (array.domain, array.map) = (self.domain, self.map);
        array.spare = self.spare.unwrap_or_else(Address).pointer();
        header
    }
}
