//! The array of a fused scan, when the host reads only an element or two of it, such as the last.

use belfry_dialects::ops::{DimField, IntPredicate, Prefix, Store, View};
use belfry_dialects::{Builder, Operation, Value};

use crate::analysis::accesses::Access;
use crate::analysis::arrays::private_allocation;
use crate::analysis::effects::is_speculable;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::slices::inputs;
use crate::rewrite::copier::Copier;
use crate::rewrite::outline::add_capture;

const MAX_WANTED: usize = 2;

/// `choice` holds the launch, and the loops as they were.
pub(super) fn store_only_wanted_prefixes(site: &LaunchSite, choice: Operation) -> Option<()> {
    let prefix = site.source.body.find_all::<Prefix>().pop()?;
    let stores = prefix.result().users().into_iter().filter(|it| it.is::<Store>());
    let is_only_access = |it: &Access| {
        let uses = it
            .array()
            .users()
            .into_iter()
            .filter(|user| matches!(user.view(), View::Element(_) | View::ElementAt(_)));
        uses.flat_map(|element| element.result().users()).eq([it.operation]) && !it.is_by_index()
    };
    let store = stores.filter_map(Access::of).find(is_only_access)?;
    let array = private_allocation(site.operand(store.array())?)
        .filter(|it| it.block() == choice.block())?
        .result();

    let mut reads = array.users();
    reads.retain(|&it| {
        !choice.contains(it)
            && !matches!(
                it.view(),
                View::Free(_)
                    | View::Dim(_)
                    | View::CheckBounds(_)
                    | View::Sublocale(_)
                    | View::Storage(_)
            )
    });
    let is_known = |read: &Operation| {
        let only_reads = matches!(read.view(), View::Element(it) if !it.writes());
        only_reads
            && choice.block().ancestor_of(*read).is_some()
            && read.operands().into_iter().all(|it| is_known_before(it, choice))
    };
    (reads.len() <= MAX_WANTED && reads.iter().all(is_known) && !array.ty().as_array().strided)
        .then_some(())?;

    let (host, b, mut copier) =
        (Builder::before(*site.launch), Builder::before(store.operation), Copier::default());
    let is_wanted = reads.into_iter().fold(b.bool(false), |any, read| {
        let places = read.operands().into_iter().skip(1).zip(store.coordinates()).enumerate();
        let matches = places.map(|(dimension, (index, position))| {
            let index = compute_before(&host, index, choice, &mut copier);
            let wanted =
                add_capture(site, host.sub(index, host.dim(array, dimension, DimField::First)));
            b.compare(IntPredicate::Equal, position, wanted)
        });
        b.or(any, b.all(matches))
    });
    b.if_then(is_wanted, |b| _ = b.insert(store.operation));
    Some(())
}

fn comes_after(value: Value, choice: Operation) -> bool {
    let place = value.definition().unwrap_or(value.block().parent());
    choice.block().ancestor_of(place).is_some_and(|it| it == choice || choice.precedes(it))
}

fn is_known_before(value: Value, choice: Operation) -> bool {
    !comes_after(value, choice)
        || value.definition().is_some_and(|it| {
            is_speculable(it) && inputs(it).into_iter().all(|it| is_known_before(it, choice))
        })
}

fn compute_before(b: &Builder, value: Value, choice: Operation, copier: &mut Copier) -> Value {
    if let Some(definition) = value.definition().filter(|_| comes_after(value, choice)) {
        inputs(definition).into_iter().for_each(|it| _ = compute_before(b, it, choice, copier));
        copier.copy(b, definition);
    }
    copier.get(value)
}
