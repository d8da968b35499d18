//! Storage, views and copies.

use belfry_abi::HOST;

use crate::kernels::forall;
use crate::support::{Ints, compile, on};

/// An offset, then a count and a pitch for each dimension.
type Layout = (i64, [(i64, i64); 3]);

/// Views of 2 x 3 x 4 elements among 200.
const LAYOUTS: [Layout; 7] = [
    (0, [(2, 12), (3, 4), (4, 1)]),
    (5, [(2, 12), (3, 4), (4, 1)]),
    (3, [(2, 50), (3, 10), (4, 1)]),
    (1, [(2, 90), (3, 20), (4, 3)]),
    (30, [(2, -12), (3, -4), (4, -1)]),
    (40, [(2, 60), (3, -10), (4, 2)]),
    (2, [(2, 1), (3, 2), (4, 6)]),
];

fn offsets((start, axes): Layout) -> impl Iterator<Item = usize> {
    let [plane, row, column] = axes.map(|(_, pitch)| pitch);
    (0..24).map(move |at| (start + at / 12 * plane + at / 4 % 3 * row + at % 4 * column) as usize)
}

/// Copies between every two layouts, each time between fresh arrays on these locales.
pub fn check_copies(to_locale: i64, from_locale: Option<i64>) {
    for (to, from) in LAYOUTS.into_iter().flat_map(|to| LAYOUTS.map(|from| (to, from))) {
        let target = on(to_locale, || Ints::of(0..200));
        let other = from_locale.map(|locale| on(locale, || Ints::of(1000..1200)));
        let source = other.as_ref().unwrap_or(&target);
        let (mut expected, before) = (target.values(), source.values());
        offsets(to).zip(offsets(from)).for_each(|(to, from)| expected[to] = before[from]);
        target.view(to.0, &to.1).assign(&source.view(from.0, &from.1));
        assert_eq!(target.values(), expected, "{to:?} on {to_locale}, {from:?} on {from_locale:?}");
    }
}

#[test]
fn any_layout_copies_to_any_other_in_every_direction_and_overlapping() {
    compile(|| {
        for to in [HOST, 0] {
            [None, Some(HOST), Some(0), Some(1)]
                .into_iter()
                .for_each(|from| check_copies(to, from));
        }
    })
    .with("CHPL_RT_NUM_GPUS_PER_LOCALE", "2")
    .passes();
}

#[test]
fn new_arrays_are_row_major_and_views_keep_them_alive() {
    compile(|| {
        for sublocale in [HOST, 0] {
            let array = on(sublocale, || Ints::new(&[2, 3, 4], true));
            assert_eq!([0, 1, 2].map(|index| array.dim(index).pitch), [12, 4, 1]);
            array.set(13, 7);
            let view = array.view(12, &[(3, 1)]);
            drop(array);
            let _other = on(sublocale, || Ints::of(0..24));
            assert_eq!(view.values(), [0, 7, 0]);
        }
    })
    .passes();
}

#[test]
fn reused_device_memory_is_poisoned_or_zeroed_after_the_kernels_that_used_it() {
    compile(|| {
        on(0, || {
            for (is_zeroed, fresh) in [(false, -1), (true, 0), (false, -1)] {
                let array = Ints::new(&[3], is_zeroed);
                assert_eq!(array.values(), [fresh; 3]);
                forall(|it, index| it.set(0, index, 5)).writing(&array).run(3);
            }
        })
    })
    .passes();
}

#[test]
fn shapes_must_match() {
    compile(|| Ints::new(&[2, 3], true).assign(&Ints::new(&[3, 2], true))).expect(
        1,
        "",
        "t.chpl:7: error: halt reached - cannot assign 3 x 2 elements to an array of 2 x 3\n",
    );
}

#[test]
fn a_size_that_overflows_is_an_error_unless_the_array_is_empty() {
    compile(|| {
        let empty = Ints::new(&[1 << 40, 0, 1 << 40, 1 << 40], true);
        empty.assign(&empty);
        Ints::new(&[1 << 31, 1 << 30], true);
    })
    .expect(
        1,
        "",
        "t.chpl:7: error: array 'A' is too large: 2147483648 x 1073741824 elements of 8 bytes\n",
    );
}

#[test]
fn running_out_of_host_memory_gives_the_sizes() {
    let outcome = compile(|| drop(Ints::new(&[1 << 57], true))).run();
    let start = "t.chpl:7: error: out of memory: array 'A' needs 1.0 EiB, and this machine has ";
    assert!(outcome.status == 1 && outcome.stderr.starts_with(start), "{outcome:?}");
}
