//! `scan-in-place`: scans straight into the array that the result is assigned to.
//!
//! ```mlir
//! %t = par.alloc ...                            %t = scf.if %direct { %S } else { par.alloc ... }
//! par.launch @scan(%n) captures(%A, %t)    =>   par.launch @scan(%n) captures(%A, %t)
//! par.copy %S, %t                               scf.if not %direct { par.copy %S, %t ... }
//! par.free %t
//! ```
//!
//! The host tests that `%S` is on the current locale, has the right shape, and shares no storage
//! with an array that the loop reads. It skips a scan that might reach `%S` in another way: an
//! ineligible one, and one that uses a pointer or a reference. It also skips one after which anything
//! but arithmetic and checks comes before the copy.

use belfry_dialects::ops::{
    Alloc, ArrayCopy, Dereference, Dim, DimField, Free, IntPredicate, View,
};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Value};

use crate::analysis::accesses::whole_of;
use crate::analysis::call_graph::reachable_from;
use crate::analysis::effects::Effects;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::guard::Guard;
use crate::rewrite::scan::Scan;
use crate::rewrite::scope::Scope;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut scope = Scope::of(module.body());
    for site in LaunchSite::all(module, &scope.symbols) {
        let Some(scan) = Scan::of(&site.source) else { continue };
        match Assignment::after(&site, scan, &scope.symbols) {
            Ok(assignment) => {
                assignment.rewrite(&site, &mut scope);
                remarks
                    .applied(site.location(), "it needs no temporary, unless its arrays overlap");
            }
            Err(reason) => remarks.declined(site.location(), reason),
        }
    }
}

/// The copy of a scan's temporary to its target.
struct Assignment {
    temporary: Alloc,
    copy: ArrayCopy,
}

impl Assignment {
    fn after(site: &LaunchSite, scan: Scan, symbols: &SymbolTable) -> Result<Self, &'static str> {
        let temporary = site.operand(scan.destination()).and_then(Value::defined_by::<Alloc>);
        let temporary = temporary.ok_or("its array is not new")?;
        let mut following = std::iter::successors(site.launch.next(), |it| it.next());
        let next =
            following.find(|&it| !can_precede_the_scan(it)).and_then(Operation::to::<ArrayCopy>);
        let array = temporary.result();
        let copy =
            next.filter(|it| it.source() == array).ok_or("it is not assigned to an array")?;
        let is_expected = |user: Operation| match user.view() {
            View::Dim(dim) => dim.field() == DimField::Count,
            _ => user == *site.launch || user == *copy || user.is::<Free>(),
        };
        if !array.users().into_iter().all(is_expected) {
            return Err("its result is used again");
        }
        if copy.destination().ty() != array.ty() {
            return Err("it is assigned to an array with other strides");
        }
        if may_reach_other_arrays(site, symbols) {
            return Err("it uses a pointer or a reference, which may lead to the target");
        }
        Ok(Self { temporary, copy })
    }

    fn rewrite(self, site: &LaunchSite, scope: &mut Scope) {
        let (array, target) = (self.temporary.result(), self.copy.destination());
        for user in array.users() {
            match user.to::<Dim>() {
                Some(dim) => dim.replace_with(&[site.extents()[dim.dimension()]]),
                None if user.is::<Free>() => user.erase(),
                None => {}
            }
        }
        let b = Builder::before(*site.launch);
        move_before(*site.launch, target);
        let is_direct = can_write_directly(site, [array, target], scope);
        let allocate = |b: Builder| vec![b.clone_operation(*self.temporary).result()];
        let chosen = b.if_else(is_direct, &[array.ty()], |_| vec![target], allocate)[0];
        self.temporary.replace_with(&[chosen]);

        let b = Builder::before(*self.copy);
        b.if_then(b.not(is_direct), |b| {
            b.insert(*self.copy);
            b.free(chosen);
        });
    }
}

/// Whether the loop may use an element of an array that it does not capture.
fn may_reach_other_arrays(site: &LaunchSite, symbols: &SymbolTable) -> bool {
    let may_be_element = |value: Value| {
        let origin = whole_of(value).definition().map(Operation::view);
        value.ty().is_reference() && !matches!(origin, Some(View::Variable(_) | View::GlobalRef(_)))
    };
    let mut code =
        reachable_from(*site.source.body, symbols).into_iter().flat_map(Operation::descendants);
    site.launch.operands().into_iter().any(may_be_element) || code.any(|it| it.is::<Dereference>())
}

/// Moves what defines `value` to before `launch`, if it comes after.
fn move_before(launch: Operation, value: Value) {
    let is_late = |it: &Operation| it.block() == launch.block() && launch.precedes(*it);
    if let Some(definition) = value.definition().filter(is_late) {
        definition.operands().into_iter().for_each(|operand| move_before(launch, operand));
        Builder::before(launch).insert(definition);
    }
}

/// Whether `operation` neither sees nor changes any element, and no loop can change its result.
fn can_precede_the_scan(operation: Operation) -> bool {
    match operation.view() {
        View::Load(load) => load.result().ty().is_array(),
        _ if operation.regions().next().is_some() => false,
        _ => Effects::of(operation).are_only(Effects::BOUNDS | Effects::FAIL),
    }
}

fn can_write_directly(
    site: &LaunchSite,
    [temporary, target]: [Value; 2],
    scope: &mut Scope,
) -> Value {
    let mut guard = Guard::before(*site.launch);
    let b = guard.b;
    let here = scope.current_sublocale(&b);
    guard.require_that(b.sublocale(target), IntPredicate::Equal, here);
    for (dimension, extent) in site.extents().into_iter().enumerate() {
        guard.require_that(b.dim(target, dimension, DimField::Count), IntPredicate::Equal, extent);
    }
    let inputs =
        site.launch.operands().into_iter().filter(|it| it.ty().is_array() && *it != temporary);
    inputs.for_each(|input| guard.require_apart(input, target));
    guard.finish().expect("it has conditions")
}
