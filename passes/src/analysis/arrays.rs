//! What is known about the host's arrays from where they are made.

use belfry_dialects::ops::{Alloc, ArrayView, DimField, Field, Function, Launch, Load, On, View};
use belfry_dialects::{Operation, Position, Value};

use super::effects::Effects;

/// What the header of an array says for its sublocale, if an eligible loop has made it.
pub const OWN_SUBLOCALE: i64 = i64::MIN;

/// Where `array` is made, if no other value can be it or a view of it. Its bounds never change.
pub fn private_allocation(array: Value) -> Option<Alloc> {
    let keeps_it =
        |&user: &Operation| !user.is::<Launch>() && Effects::on(user, array).may(Effects::OTHER);
    array.defined_by().filter(|_| !array.users().iter().any(keeps_it))
}

/// A fact about a dimension of a private array, as it was given.
pub fn given_dim(array: Value, dimension: usize, field: DimField) -> Option<Value> {
    private_allocation(array)?.dim(dimension, field)
}

/// An operation that makes an array, and that an eligible loop may hold.
#[derive(Clone)]
pub struct LocalArray {
    pub operation: Operation,
    /// Empty unless the user has given it.
    pub name: &'static str,
    pub is_zeroed: bool,
    pub bounds: Vec<Value>,
}

impl LocalArray {
    pub fn of(operation: Operation) -> Option<Self> {
        let (name, is_zeroed, bounds) = match operation.view() {
            View::Alloc(it) => (it.chapel_name(), it.is_zeroed(), it.bounds()),
            View::Scratch(it) => (it.chapel_name(), it.is_zeroed(), it.bounds()),
            _ => return None,
        };
        let is_librarys =
            operation.location().frames().first().is_some_and(Position::is_in_library);
        Some(Self { operation, name: if is_librarys { "" } else { name }, is_zeroed, bounds })
    }

    /// What it is given for each dimension. That leaves out the pitch.
    pub fn each(&self, field: DimField) -> Vec<Value> {
        let dims = self.bounds.chunks(DimField::Pitch as usize);
        dims.filter_map(|dim| dim.get(field as usize).copied()).collect()
    }
}

/// What an array's type says about one of its dimensions.
pub fn known_dim(array: Value, dimension: usize, field: DimField) -> Option<i64> {
    let array = array.ty().as_array();
    let is_one = field == DimField::Step || field == DimField::Pitch && dimension + 1 == array.rank;
    (is_one && !array.strided).then_some(1)
}

/// Whether two arrays share their storage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Apart,
    /// They are one array, or views of one.
    Same,
    /// Only their `par.storage` can tell.
    Unknown,
}

pub fn sharing(one: Value, other: Value) -> Sharing {
    let bases = [one, other].map(base_of);
    if bases[0] == bases[1] {
        return Sharing::Same;
    }
    // A swap may leave a view with what is now another array's storage.
    let are_apart = [one, other].iter().all(|it| it.defined_by::<Alloc>().is_some())
        || owner_of(one).zip(owner_of(other)).is_some_and(|(one, other)| one != other)
        || are_separate_arguments(one, other)
        || bases.iter().any(|&it| private_allocation(it).is_some());
    if are_apart { Sharing::Apart } else { Sharing::Unknown }
}

/// Whether `array` is sure to live on the locale where `user` runs.
pub fn is_local_to(array: Value, user: Operation) -> bool {
    private_allocation(array).is_some_and(|made| made.enclosing::<On>() == user.enclosing())
}

pub fn base_of(array: Value) -> Value {
    array.defined_by::<ArrayView>().map_or(array, |view| base_of(view.array()))
}

/// The index of the field that owns `array`, if it was read from there.
fn owner_of(array: Value) -> Option<usize> {
    let field = array.defined_by::<Load>()?.reference().defined_by::<Field>()?;
    field.is_owner().then(|| field.index())
}

/// Whether `separate-formals` has found that they are.
fn are_separate_arguments(one: Value, other: Value) -> bool {
    let found = || {
        let function = one.block().parent().to::<Function>()?;
        let (separate, arguments) =
            (function.separate_arguments()?, function.body().entry().arguments());
        let [one, other] = [one, other].map(|array| arguments.iter().position(|&it| it == array));
        Some(separate.get(one?.max(other?))?.contains(&one?.min(other?)))
    };
    found().unwrap_or(false)
}
