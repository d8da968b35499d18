//! A loop that finds the largest size of each array that another one makes. It is a copy of that
//! loop, with nothing left but what the sizes depend on.

use belfry_dialects::ops::{
    ArrayOver, BinaryOp, DimField, ExecuteRegion, For, Forall, Load, LoopKind, Store, View, While,
};
use belfry_dialects::{Block, Builder, Operation, Type, Value};
use rustc_hash::FxHashSet;

use crate::analysis::accesses::{reference_of, whole_of};
use crate::analysis::aliases::may_overlap;
use crate::analysis::arrays::{LocalArray, base_of};
use crate::analysis::effects::Effects;
use crate::analysis::nest::is_private;
use crate::analysis::slices::is_inside;
use crate::analysis::variables::first_value;
use crate::rewrite::splice::splice;

/// Puts that loop before `forall`, and returns its results. `None` if a size depends on what the
/// loop itself stores.
pub fn measure(forall: Forall, arrays: &[LocalArray]) -> Option<Vec<Value>> {
    let (b, rank) = (Builder::before(*forall), forall.extents().len());
    let copy = b.clone_op(forall);
    let measuring =
        b.forall(LoopKind::Initializer, &forall.extents(), &vec![b.i64(0); arrays.len()]);
    let inside = b.in_block(measuring.body().entry());
    let parameters = inside.block().arguments();
    let variables = Vec::from_iter(parameters[rank..].iter().map(|&most| {
        let variable = inside.variable(Type::i64(), None);
        inside.store(most, variable);
        variable
    }));

    let twins = forall.descendants().into_iter().zip(copy.descendants());
    let twins = twins.filter(|(it, _)| arrays.iter().any(|array| array.operation == *it));
    let twins = Vec::from_iter(twins.filter_map(|(_, twin)| LocalArray::of(twin)));
    let notes =
        Vec::from_iter(twins.iter().zip(&variables).map(|(array, &most)| note(array, most)));
    if keep_bounds(copy).and_then(|()| keep_only(copy, notes)).is_none() {
        copy.erase();
        measuring.erase();
        return None;
    }
    let unused = copy.body().entry().arguments().split_off(rank);
    let unused = unused.into_iter().map(|it| inside.poison(it.ty()));
    splice(
        &inside,
        copy.body(),
        &Vec::from_iter(parameters[..rank].iter().copied().chain(unused)),
        &[],
    );
    copy.erase();
    inside.par_yield(&Vec::from_iter(variables.iter().map(|&most| inside.load(most))));

    let combine = b.in_block(measuring.combine().entry());
    let both = combine.block().arguments();
    let larger = |(&one, &other)| combine.binary(BinaryOp::MaxSigned, one, other);
    combine.par_yield(&Vec::from_iter(both.iter().zip(&both[arrays.len()..]).map(larger)));
    Some(measuring.set_eligible(true).results())
}

/// Raises the variable `most` to the size of `array`.
fn note(array: &LocalArray, most: Value) -> Operation {
    let b = Builder::before(array.operation);
    let size = b.product(&array.each(DimField::Count));
    *b.make_store(b.binary(BinaryOp::MaxSigned, b.load(most), size), most)
}

/// Leaves the loop's arrays without elements, and has each iteration make those of its task.
fn keep_bounds(forall: Forall) -> Option<()> {
    for LocalArray { operation, bounds, .. } in
        forall.descendants().into_iter().filter_map(LocalArray::of)
    {
        let b = Builder::before(operation);
        operation.replace_with(&[b.array_over(
            operation.result().ty(),
            b.zero(Type::pointer()),
            1,
            &bounds,
        )]);
    }
    for load in forall.find_all::<Load>().into_iter().filter(|it| it.result().ty().is_array()) {
        let is_tasks = forall.privates().contains(&whole_of(load.reference()));
        first_value(load.reference())
            .filter(|_| is_tasks)
            .into_iter()
            .for_each(|it| load.replace_with(&[it]));
    }
    let start = Builder::before(forall.body().entry().first()?);
    (forall.init().blocks().count() <= 1).then_some(())?;
    forall.init().blocks().flat_map(Block::contents).for_each(|it| _ = start.insert(it));
    forall.init().clear();
    Some(())
}

/// Erases what the `roots` do not need, unless they need what cannot be done ahead of the loop.
fn keep_only(forall: Forall, roots: Vec<Operation>) -> Option<()> {
    let mut stores = forall.descendants();
    stores.retain(|&it| !it.is::<Load>() && !roots.contains(&it));
    let stores =
        stores.into_iter().filter_map(reference_of).filter(|&it| !is_private(it)).collect();
    let exits = forall.body().blocks().filter_map(|block| block.terminator());
    exits.filter(|it| it.successors().next().is_none()).for_each(|it| it.set_operands(&[]));

    let mut needs =
        Needs { forall, stores, found: FxHashSet::default(), values: FxHashSet::default() };
    needs.add_all(roots)?;
    let is_hollow = |it: &Operation| {
        matches!(it.view(), View::Element(_) | View::ElementAt(_))
            && !needs.is_outer(it.operands()[0])
    };
    if needs.found.iter().any(|it| it.is::<ArrayOver>()) && needs.found.iter().any(is_hollow) {
        return None;
    }
    let operations = forall.body().descendants();
    for &operation in operations.iter().rev() {
        match operation.view() {
            View::Element(it) if needs.found.contains(&operation) => _ = it.set_writes(false),
            View::ElementAt(it) if needs.found.contains(&operation) => _ = it.set_writes(false),
            _ => {}
        }
    }
    let (kept, spare): (Vec<_>, Vec<_>) = operations.into_iter().partition(|&it| needs.keeps(it));
    for operation in kept {
        let (b, mut operands) = (Builder::before(operation), operation.operands());
        for value in operands
            .iter_mut()
            .skip(first_passed(operation))
            .filter(|it| !needs.values.contains(it))
        {
            *value = b.poison(value.ty());
        }
        operation.set_operands(&operands);
    }
    // Nothing that is needed lies beyond such a branch.
    for &branch in spare.iter().filter(|it| it.successors().next().is_some()) {
        let (b, owner) = (Builder::before(branch), branch.block().parent());
        if owner == *forall {
            b.par_yield(&[]);
        } else if needs.keeps(owner) {
            b.scf_yield(&Vec::from_iter(owner.results().iter().map(|it| b.poison(it.ty()))));
        }
    }
    spare.iter().for_each(|it| it.set_operands(&[]));
    spare.into_iter().rev().for_each(Operation::erase);
    Some(())
}

struct Needs {
    forall: Forall,
    /// What the loop stores through, apart from its variables.
    stores: Vec<Value>,
    found: FxHashSet<Operation>,
    values: FxHashSet<Value>,
}

impl Needs {
    fn add_all(&mut self, mut pending: Vec<Operation>) -> Option<()> {
        let own = self.forall.body().entry().arguments().split_off(self.forall.extents().len());
        while let Some(operation) = pending.pop() {
            if operation == *self.forall
                || !self.forall.contains(operation)
                || !self.found.insert(operation)
            {
                continue;
            }
            let (mut wanted, mut operands) = (operation.operands(), Vec::new());
            wanted.truncate(first_passed(operation));
            while let Some(value) = wanted.pop() {
                if self.values.insert(value) && is_inside(value, *self.forall) {
                    wanted.extend(passed_to(value));
                    operands.push(value);
                }
            }
            let is_possible = self.forall.body().contains(operation)
                && operands.iter().all(|it| !own.contains(it))
                && self.can_run_early(operation);
            is_possible.then_some(())?;
            pending
                .extend(operands.iter().filter_map(|it| it.definition()).chain(operation.parent()));
            let mut branches =
                Vec::from_iter(operation.block().region().blocks().filter_map(Block::terminator));
            branches.retain(|it| it.successors().any(|target| target == operation.block()));
            pending.extend(branches);
            let whole = operands.iter().filter_map(|it| it.definition());
            let whole = whole.chain(Some(operation).filter(|it| !it.is::<ExecuteRegion>()));
            pending.extend(
                whole
                    .flat_map(|it| it.regions().flat_map(|it| it.blocks()))
                    .filter_map(Block::terminator),
            );
            // Whatever may change a variable.
            for variable in operation
                .results()
                .into_iter()
                .filter(|&it| it.ty().is_reference() && is_private(it))
            {
                let is_idle =
                    |it: &Operation| matches!(it.view(), View::Load(_) | View::DebugVariable(_));
                pending.extend(variable.users().into_iter().filter(|it| !is_idle(it)));
            }
        }
        Some(())
    }

    fn can_run_early(&self, operation: Operation) -> bool {
        match operation.view() {
            View::Load(load) => !self.stores.iter().any(|&it| may_be_same(it, load.reference())),
            View::Store(store) => self.is_own(store),
            View::Forall(_) => true,
            View::Thread(_) => false,
            _ => Effects::of(operation)
                .are_only(Effects::INDEXING | Effects::HEAP | Effects::ADDRESS),
        }
    }

    /// Whether `array` is surely none that the loop makes.
    fn is_outer(&self, array: Value) -> bool {
        let base = base_of(array);
        match base.definition().filter(|&it| self.forall.contains(it)).map(Operation::view) {
            None => !is_inside(base, *self.forall),
            Some(View::Load(load)) => !is_private(load.reference()),
            Some(View::Extract(part)) => self.is_outer(part.tuple()),
            Some(view) => matches!(view, View::ArrayAt(_)),
        }
    }

    /// Whether it is to a variable, be that the loop's or one that notes a size.
    fn is_own(&self, store: Store) -> bool {
        is_private(store.reference()) && !store.value().ty().is_reference()
    }

    /// A check of what is kept stays too.
    fn keeps(&self, operation: Operation) -> bool {
        let is_kept = |it: Operation| it == *self.forall || self.found.contains(&it);
        let has = |value: Value| {
            let is_position = value.definition().is_none() && passed_to(value).is_empty();
            !is_inside(value, *self.forall) || is_position || self.values.contains(&value)
        };
        let is_exit = operation.block().terminator() == Some(operation)
            && operation.successors().next().is_none();
        is_kept(operation)
            || is_exit && operation.parent().is_some_and(is_kept)
            || matches!(operation.view(), View::Check(_) | View::CheckBounds(_))
                && operation.parent().is_some_and(is_kept)
                && operation.operands().into_iter().all(has)
    }
}

/// From this operand on, `operation` only passes values to others, which may not be needed.
fn first_passed(operation: Operation) -> usize {
    match operation.view() {
        View::For(inner) => operation.operands().len() - inner.initial().len(),
        View::ScfYield(_) if !operation.block().parent().is::<While>() => 0,
        _ => usize::MAX,
    }
}

/// The values that are passed to `value`, if it is a result of a choice or is carried by a loop.
fn passed_to(value: Value) -> Vec<Value> {
    let owner = value.definition().unwrap_or(value.block().parent());
    let carried = owner.to::<For>().map(For::carried).unwrap_or_default();
    let Some(place) =
        [owner.results(), carried].iter().find_map(|all| all.iter().position(|&it| it == value))
    else {
        return Vec::new();
    };
    let ends = owner.regions().flat_map(|it| it.blocks()).filter_map(|it| it.terminator());
    let passing = ends
        .chain([owner])
        .filter_map(|it| it.operands().get(first_passed(it).checked_add(place)?).copied());
    passing.collect()
}

/// Arrays that go by different names are taken to differ. If they do not, the room is checked.
fn may_be_same(one: Value, other: Value) -> bool {
    let name_of = |reference: Value| {
        let element = whole_of(reference).definition()?;
        matches!(element.view(), View::Element(_) | View::ElementAt(_)).then_some(())?;
        let array = base_of(element.operands()[0]);
        Some(array.defined_by::<Load>().map_or(array, Load::reference))
    };
    name_of(one) == name_of(other) && !is_private(other) && may_overlap(one, other)
}
