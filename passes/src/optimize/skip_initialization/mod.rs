//! `skip-initialization`: does not zero a new array whose every element is about to be stored.
//!
//! ```mlir
//! %A = par.alloc "A" zeroed (..., %n, ...)        %A = par.alloc "A" (..., %n, ...)
//! par.launch @k(%n) captures(%A)            =>    par.count_launch initializer (%n)
//! ```
//!
//! The array's first use must be a copy into it, or a loop of the same extents in which each
//! iteration starts by overwriting the element at its own positions. The initialisation is still
//! counted, since programs assert those counts. A scratch array is zeroed only where the first serial
//! loop that sweeps over it stores nothing.

mod scratch;

use belfry_dialects::ops::{Alloc, DimField, Function, Scratch, View};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Value};

use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::effects::Effects;
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::linear::Linear;
use crate::report::remarks::Recorder;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let symbols = module.symbols();
    for alloc in module.operation().find_all::<Alloc>().into_iter().filter(|it| it.is_zeroed()) {
        if let Some(user) = first_use(alloc).filter(|&it| overwrites(it, alloc, &symbols)) {
            alloc.set_zeroed(false);
            Builder::after(*alloc)
                .count_launch(&each(alloc, DimField::Count))
                .set_initializer(true);
            remarks
                .applied(user.location(), format!("'{}' is not zeroed first", alloc.chapel_name()));
        }
    }
    for array in module.operation().find_all::<Scratch>().into_iter().filter(|it| it.is_zeroed()) {
        if scratch::zero_the_rest(array).is_some() {
            let body = array.enclosing::<Function>().expect("a loop's body has it");
            remarks.applied(
                body.location(),
                format!(
                    "'{}' is zeroed only where its first loop stores nothing",
                    array.chapel_name()
                ),
            );
        }
    }
}

/// The first operation of the array's block that is, or holds, a use of its elements.
fn first_use(alloc: Alloc) -> Option<Operation> {
    let mut users = alloc.result().users();
    users.retain(|&user| !Effects::on(user, alloc.result()).are_only(Effects::BOUNDS));
    let in_block = users.into_iter().filter_map(|user| alloc.block().ancestor_of(user));
    in_block.reduce(|a, b| if b.precedes(a) { b } else { a })
}

fn overwrites(user: Operation, alloc: Alloc, symbols: &SymbolTable) -> bool {
    match user.view() {
        View::ArrayCopy(copy) => copy.source() != alloc.result(),
        View::Launch(launch) => {
            LaunchSite::of(launch, symbols).is_some_and(|site| fills(&site, alloc))
        }
        _ => false,
    }
}

fn fills(site: &LaunchSite, alloc: Alloc) -> bool {
    let Ok(mut accesses) = accesses_of(&site.source) else { return false };
    accesses.retain(|access| site.operand(access.array()) == Some(alloc.result()));
    let indices = Indices::of(&site.source);
    site.extents() == each(alloc, DimField::Count)
        && accesses.first().is_some_and(|first| first.overwrites_with().is_some())
        && accesses.iter().all(|access| is_own_element(access, site, alloc, &indices))
}

/// Whether the element is the one at the iteration's own positions.
fn is_own_element(access: &Access, site: &LaunchSite, alloc: Alloc, indices: &Indices) -> bool {
    let is_strided = alloc.result().ty().as_array().strided;
    let matches = |((coordinate, position), first): ((Value, Value), Value)| {
        let Some(linear) = Linear::of(coordinate, indices) else { return false };
        let starts_at_first = match (&linear.invariants[..], linear.constant) {
            ([], constant) if !access.is_by_index() => constant == 0,
            _ if !access.is_by_index() || is_strided => false,
            ([], constant) => first.as_constant() == Some(constant),
            (&[(capture, 1)], 0) => site.operand(capture) == Some(first),
            _ => false,
        };
        starts_at_first && !linear.may_wrap && linear.position() == Some((position, 1))
    };
    let coordinates = access.coordinates().into_iter().zip(site.source.positions());
    coordinates.zip(each(alloc, DimField::First)).all(matches)
}

fn each(alloc: Alloc, field: DimField) -> Vec<Value> {
    let rank = alloc.result().ty().as_array().rank;
    (0..rank).filter_map(|dimension| alloc.dim(dimension, field)).collect()
}
