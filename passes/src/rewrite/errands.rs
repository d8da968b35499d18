//! Regions that may run on another node, as functions that take their arguments from one tuple.

use belfry_dialects::ops::{Function, Global, GlobalRef, Load, Store};
use belfry_dialects::{Builder, Operation, Region, SymbolTable, Type, Value};
use rustc_hash::FxHashMap;

use super::outline::{into_function, loop_name, sink_constants};
use crate::analysis::captures::{chapel_name, free_values};

/// What the regions of one operation use from outside, gathered for the runtime.
pub struct Errand {
    owner: Operation,
    captures: Vec<Value>,
    /// The address of the tuple, and its `belfry_abi::Shape`.
    pub arguments: [Value; 2],
}

impl Errand {
    pub fn of(owner: Operation, symbols: &SymbolTable) -> Self {
        forward_globals(owner, symbols);
        sink_constants(owner);
        let (b, captures) = (Builder::before(owner), free_values(owner.regions()));
        Self { owner, arguments: spill(&b, b.tuple(&captures)), captures }
    }

    /// Moves `region` into a function that takes its arguments and then the captures.
    pub fn outline(
        &self,
        region: Region,
        role: &str,
        results: &[Type],
        symbols: &mut SymbolTable,
    ) -> Function {
        let parent = self.owner.enclosing::<Function>().expect("code is in a function");
        let own = std::iter::repeat_n("", region.entry().arguments().len());
        let names = own
            .chain(self.captures.iter().map(|&it| chapel_name(it, symbols).unwrap_or_default()))
            .collect();
        let function =
            into_function(&self.top(), &self.name(role, symbols), region, &self.captures, results);
        symbols.insert(
            *function
                .set_chapel_name(parent.chapel_name())
                .set_no_gpu(parent.is_no_gpu())
                .set_argument_names(Some(names)),
        );
        function
    }

    /// The address of a new function that takes that of the tuple, and `more` pointers. `fill` gets those,
    /// and the captures.
    pub fn entry(
        &self,
        more: usize,
        symbols: &mut SymbolTable,
        fill: impl FnOnce(&Builder, &[Value], &[Value]),
    ) -> Value {
        let function = self.top().function(
            &self.name("entry", symbols),
            &vec![Type::pointer(); 1 + more],
            &[],
        );
        let b = self.top().in_block(function.add_entry());
        let parameters = b.block().arguments();
        let tuple = b.as_reference(parameters[0], Type::tuple(&Value::types(&self.captures)));
        fill(&b, &parameters[1..], &b.unpack(b.load(tuple)));
        b.ret(&[]);
        symbols.insert(*function);
        Builder::before(self.owner).function_address(function)
    }

    fn top(&self) -> Builder {
        Builder::before(*self.owner.enclosing::<Function>().expect("code is in a function"))
            .located(self.owner.location())
    }

    fn name(&self, role: &str, symbols: &SymbolTable) -> String {
        symbols.unused_name(&loop_name(self.owner.location(), &format!("chpl_{role}")))
    }
}

/// The address of a copy of `value`, and its shape.
pub fn spill(b: &Builder, value: Value) -> [Value; 2] {
    let variable = b.variable(value.ty(), None);
    b.store(value, variable);
    [b.address(variable), b.shape_of(value.ty())]
}

/// Whether `global` never changes once it has its value. Of an array it holds only the header's address.
pub fn is_fixed(global: Global) -> bool {
    global.is_constant() || global.value_type().is_array()
}

/// Reads those before `owner`, so that they travel with it.
fn forward_globals(owner: Operation, symbols: &SymbolTable) {
    let global_of = |reference: Value| Some(reference.defined_by::<GlobalRef>()?.global());
    let stored = Vec::from_iter(
        owner.find_all::<Store>().into_iter().filter_map(|it| global_of(it.reference())),
    );
    let (b, mut values) = (Builder::before(owner), FxHashMap::default());
    for load in owner.find_all::<Load>() {
        let global = global_of(load.reference())
            .filter(|it| !stored.contains(it))
            .and_then(|it| symbols.find::<Global>(it));
        if let Some(global) = global.filter(|&it| is_fixed(it)) {
            load.replace_with(&[*values
                .entry(global)
                .or_insert_with(|| b.load(b.global_ref(global)))]);
        }
    }
    for reference in free_values(owner.regions()).into_iter().filter(|&it| global_of(it).is_some())
    {
        for region in owner.regions().filter(|it| !it.is_empty()) {
            let own = Builder::at_start(region.entry(), owner.location())
                .clone_operation(reference.definition().expect("it has one"));
            reference.replace_uses_within(region, own.result());
        }
    }
}
