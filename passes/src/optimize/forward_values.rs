//! `forward-values`: gives one name to each array and size that the host reads more than once.
//!
//! ```mlir
//! %A = par.load %field
//! par.launch @k(%n) captures(%A)
//! %B = par.load %field                       =>     %B is %A
//! %count = par.dim "count" %T[0]             =>     what %T was made with
//! ```
//!
//! The passes after it tell arrays and extents apart by their values, and MLIR's `cse` stops at a
//! launch. No eligible loop stores an array, so a variable that holds one keeps it until a call or
//! such a store. A whole record that holds one also ends at any store that may reach its other fields.
//! A module-level constant is stored only once.

use belfry_dialects::ops::{Forall, Function, Global, GlobalRef, Launch, View};
use belfry_dialects::{Block, Builder, Module, Operation, SymbolTable, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::accesses::whole_of;
use crate::analysis::arrays::given_dim;
use crate::analysis::effects::Effects;
use crate::analysis::launch_site::LaunchSite;
use crate::analysis::layout::holds_handles;
use crate::report::remarks::Recorder;

pub fn run(module: &Module, _: &mut Recorder) {
    let forwarder = Forwarder { symbols: module.symbols() };
    for function in module.top_level::<Function>() {
        if !function.find_all::<Launch>().is_empty() {
            function.body().blocks().for_each(|block| forwarder.visit(block, Known::default()));
        }
    }
    LaunchSite::all(module, &forwarder.symbols).iter().for_each(pass_constants);
}

/// How much it takes to change a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    /// Of a field that lies beside an array.
    Fields,
    Arrays,
    Constants,
}

/// What two operations must share to give the same value.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    name: &'static str,
    operands: Vec<Value>,
    /// Of a field or a part.
    index: usize,
    result: Type,
}

/// The first value for each key, and the least change that outdates it.
type Known = FxHashMap<Key, (Value, Change)>;

struct Forwarder {
    symbols: SymbolTable,
}

impl Forwarder {
    fn visit(&self, block: Block, mut known: Known) {
        for operation in block.operations() {
            if let Some((key, lasts)) = self.key_of(operation) {
                let first = known.entry(key).or_insert((operation.result(), lasts)).0;
                if first != operation.result() {
                    operation.replace_with(&[first]);
                }
                continue;
            }
            let nested = operation.descendants_and_self();
            let change = nested.map(|it| self.change_by(it)).fold(Change::Nothing, Ord::max);
            known.retain(|_, &mut (_, lasts)| lasts > change);
            for block in operation.regions().flat_map(|region| region.blocks()) {
                // A value from outside would be one more capture.
                let inherited =
                    if operation.is::<Forall>() { Known::default() } else { known.clone() };
                self.visit(block, inherited);
            }
            if let View::Dim(dim) = operation.view()
                && let Some(given) = given_dim(dim.array(), dim.dimension(), dim.field())
            {
                operation.replace_with(&[given]);
            }
        }
    }

    /// What makes a second such operation redundant, and the change that ends that.
    fn key_of(&self, operation: Operation) -> Option<(Key, Change)> {
        let (index, lasts) = match operation.view() {
            View::Load(load) if holds_handles(load.result().ty()) => {
                let is_lasting =
                    load.result().ty().is_array() || self.is_constant(load.reference());
                (0, if is_lasting { Change::Arrays } else { Change::Fields })
            }
            View::Load(load) if self.is_constant(load.reference()) => (0, Change::Constants),
            View::Field(field) => (field.index(), Change::Arrays),
            View::Extract(extract) => (extract.index(), Change::Arrays),
            View::Dereference(it) if holds_handles(it.result().ty().element()) => {
                (0, Change::Arrays)
            }
            _ => return None,
        };
        let (name, operands, result) =
            (operation.name(), operation.operands(), operation.result().ty());
        Some((Key { name, operands, index, result }, lasts))
    }

    fn change_by(&self, operation: Operation) -> Change {
        use View::*;
        match operation.view() {
            Store(store) if self.is_constant(store.reference()) => Change::Constants,
            // It may be the initialiser.
            Call(call) if call.arguments().iter().any(|&it| self.is_constant(it)) => {
                Change::Constants
            }
            Store(store) if holds_handles(store.value().ty()) => Change::Arrays,
            Store(store) if may_reach_a_field(store.reference()) => Change::Fields,
            Launch(launch) if launch.operands().into_iter().any(may_reach_a_field) => {
                Change::Fields
            }
            Store(_) | Launch(_) | On(_) => Change::Nothing,
            _ if Effects::of(operation).may(Effects::WRITE | Effects::SYNCHRONIZE) => {
                Change::Arrays
            }
            _ => Change::Nothing,
        }
    }

    /// Whether it refers to a module-level constant, or a part of one.
    fn is_constant(&self, reference: Value) -> bool {
        let named = whole_of(reference).defined_by::<GlobalRef>();
        named.and_then(|it| self.symbols.find(it.global())).is_some_and(Global::is_constant)
    }
}

/// Whether a store through `value` may change part of a record that holds an array.
fn may_reach_a_field(value: Value) -> bool {
    use View::{Element, ElementAt, GlobalRef, Variable};
    if !value.ty().is_reference() {
        return value.ty() == Type::pointer();
    }
    let whole = whole_of(value);
    let origin = whole.definition().map(Operation::view);
    let is_outermost =
        matches!(origin, Some(Variable(_) | GlobalRef(_) | Element(_) | ElementAt(_)));
    !is_outermost || holds_handles(whole.ty().element())
}

/// Gives a loop its own copy of each capture that has turned out to be a constant.
fn pass_constants(site: &LaunchSite) {
    let b = Builder::at_start(site.source.body.body().entry(), site.location());
    for (parameter, (value, _)) in site.source.captures().into_iter().zip(site.captures()) {
        if let Some(constant) = value.as_constant() {
            parameter.replace_uses_with(b.int(value.ty(), constant));
        }
    }
}
