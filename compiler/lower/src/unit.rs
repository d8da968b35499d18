//! The module being built: its functions, globals and types, each made when first needed.

use std::collections::VecDeque;
use std::iter::{repeat, repeat_n};

use belfry_abi::Runtime;
use belfry_diagnostics::{SourceMap, Span};
use belfry_dialects::ops::{Function, Global};
use belfry_dialects::{Builder, Location, Module, Purpose, Type};
use belfry_typed::{self as typed, Body, FunctionId, Name, Program, TypeId, VariableId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::implicit::{self, ImplicitArguments};
use crate::slot::{Passing, Slot};

pub struct Unit<'p> {
    pub program: &'p Program,
    pub sources: &'p SourceMap,
    pub checks: bool,
    pub shows_variables: bool,
    /// Whether the program could tell that there are several nodes.
    pub names_nodes: bool,
    pub module: Module,
    pub implicit: IndexVec<FunctionId, ImplicitArguments>,
    pub functions: FxHashMap<FunctionId, Function>,
    externs: FxHashMap<Name, Function>,
    pub globals: FxHashMap<VariableId, Global>,
    types: FxHashMap<TypeId, Type>,
    /// How many symbols have been made from each stem.
    stems: FxHashMap<String, usize>,
    undefined: VecDeque<FunctionId>,
}

impl<'p> Unit<'p> {
    pub fn new(program: &'p Program, sources: &'p SourceMap, options: &Options) -> Self {
        Unit {
            program,
            sources,
            checks: options.checks,
            shows_variables: options.debug.as_ref().is_some_and(|debug| debug.variables),
            names_nodes: program.functions.iter().any(|it| {
                matches!(it.body, Body::Extern { symbol, .. } if matches!(Runtime::of(&symbol), Some(Runtime::NodeCount | Runtime::Locales)))
            }),
            module: Module::new(),
            implicit: implicit::of_functions(program),
            functions: FxHashMap::default(),
            externs: FxHashMap::default(),
            globals: FxHashMap::default(),
            types: FxHashMap::default(),
            stems: FxHashMap::default(),
            undefined: VecDeque::new(),
        }
    }

    pub fn next_to_define(&mut self) -> Option<FunctionId> {
        self.undefined.pop_front()
    }

    pub fn function(&mut self, id: FunctionId) -> Function {
        if let Some(&declared) = self.functions.get(&id) {
            return declared;
        }
        let declared = match self.program.functions[id].body {
            _ if self.program.foreign.imports.contains_key(&id) => self.declare_import(id),
            Body::Extern { symbol, libdevice_symbol } => {
                self.declare_extern(id, symbol, libdevice_symbol)
            }
            Body::Chapel(_) => self.declare_chapel(id),
        };
        self.functions.insert(id, declared);
        declared
    }

    /// Several externs may have one symbol.
    fn declare_extern(
        &mut self,
        id: FunctionId,
        symbol: Name,
        libdevice: Option<Name>,
    ) -> Function {
        let (function, inputs, result) =
            (&self.program.functions[id], self.inputs(id), self.result_type(id));
        let top = self.at_end(function.span);
        *self.externs.entry(symbol).or_insert_with(|| {
            top.function(&symbol, &inputs, result.as_slice())
                .set_chapel_name(Some(function.name.as_str()))
                .set_libdevice_twin(libdevice.map(|twin| twin.as_str()))
        })
    }

    fn declare_chapel(&mut self, id: FunctionId) -> Function {
        self.undefined.push_back(id);
        let (program, function) = (self.program, &self.program.functions[id]);
        let (inputs, result) = (self.inputs(id), self.result_type(id));
        let symbol = match id == Program::ENTRY {
            true => Function::ENTRY_POINT.to_owned(),
            false => self.symbol(function.name),
        };
        let formals = self.formals(id);
        let takes_arrays =
            formals.iter().flat_map(|it| &it.1).any(|it| program.types.is_array(it.ty));
        let names = formals
            .iter()
            .flat_map(|(id, slots)| repeat_n(program.variables[*id].name.as_str(), slots.len()));
        let names = names.chain(repeat("")).take(inputs.len());
        self.at_end(function.span)
            .function(&symbol, &inputs, result.as_slice())
            .set_chapel_name(function.is_declared.then(|| function.name.as_str()))
            .set_argument_names(takes_arrays.then(|| names.collect()))
            .set_inline(function.inline && !function.is_iterator)
            .set_no_gpu(function.host_only)
    }

    /// A function's parameters, and then the outer variables that it needs, each with its slots.
    pub fn formals(&self, id: FunctionId) -> Vec<(VariableId, Vec<Slot>)> {
        let (program, function) = (self.program, &self.program.functions[id]);
        let (types, is_extern) = (&program.types, matches!(function.body, Body::Extern { .. }));
        let own = function
            .parameters
            .iter()
            .map(|&parameter| (parameter, program.is_reference(parameter)));
        let outer = self.implicit[id].variables.iter().map(|&outer| (outer, true));
        let slots = |(id, by_reference): (VariableId, bool)| {
            let variable = &program.variables[id];
            let purpose =
                Purpose::write_if(variable.mutated || is_extern && !program.is_constant(id));
            match by_reference && types.referring_parts(variable.stored).is_none() {
                true => (id, vec![Slot::reference(types, program.type_of(id), purpose)]),
                false => (id, Slot::all(types, variable.stored)),
            }
        };
        own.chain(outer).map(slots).collect()
    }

    /// A function takes its formals, any source line, and last the place for an error.
    fn inputs(&mut self, id: FunctionId) -> Vec<Type> {
        let program = self.program;
        let slots = self.formals(id).into_iter().flat_map(|(_, slots)| slots);
        let mut inputs: Vec<_> = slots.map(|slot| self.slot_type(slot)).collect();
        inputs.extend(self.implicit[id].source_line.then(Type::pointer));
        inputs.extend(program.functions[id].throws.then(|| Type::reference(Type::pointer())));
        inputs
    }

    pub fn result_type(&mut self, id: FunctionId) -> Option<Type> {
        self.program.returns_value(id).then(|| self.ty(self.program.functions[id].result))
    }

    /// One of the runtime's functions, which the library may have declared too.
    pub fn runtime_function(
        &mut self,
        symbol: &str,
        inputs: &[Type],
        outputs: &[Type],
    ) -> Function {
        let top = Builder::at_end(self.module.body(), Location::unknown());
        *self.externs.entry(symbol.into()).or_insert_with(|| top.function(symbol, inputs, outputs))
    }

    /// A function that the typed program does not have, and that returns nothing.
    pub fn anonymous_function(&mut self, stem: &str, inputs: &[Type], span: Span) -> Function {
        self.at_end(span).function(&self.symbol(stem.into()), inputs, &[])
    }

    /// An array is a reference already, so it is never passed by address.
    pub fn reference_type(&mut self, ty: TypeId) -> Type {
        let lowered = self.ty(ty);
        if self.program.types.array(ty).is_none() { Type::reference(lowered) } else { lowered }
    }

    pub fn slot_type(&mut self, slot: Slot) -> Type {
        let lowered = self.ty(slot.ty);
        if slot.by == Passing::Value { lowered } else { Type::reference(lowered) }
    }

    pub fn global(&mut self, id: VariableId) -> Global {
        if let Some(&global) = self.globals.get(&id) {
            return global;
        }
        let variable = &self.program.variables[id];
        let holds_address = self.holds_address(id);
        let ty = if holds_address { Type::pointer() } else { self.ty(self.program.type_of(id)) };
        let top = Builder::at_start(self.module.body(), self.location(variable.span));
        let global = top.global(&self.symbol(variable.name), &variable.name, ty);
        self.globals
            .insert(id, global.set_constant(self.program.is_constant(id) && !holds_address));
        global
    }

    pub fn anonymous_global(&mut self, ty: TypeId, span: Span) -> Global {
        let top = Builder::at_start(self.module.body(), self.location(span));
        top.global(&self.symbol("temporary".into()), "", self.ty(ty))
    }

    /// Whether a global stores the address of its value, rather than the value.
    pub fn holds_address(&self, id: VariableId) -> bool {
        self.program.is_reference(id) && !self.program.types.is_array(self.program.type_of(id))
    }

    /// A symbol that no other has, and that cannot clash with one of C's.
    fn symbol(&mut self, name: Name) -> String {
        let stem: String = name
            .chars()
            .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_')
            .collect();
        let stem = if stem.starts_with(|first: char| !first.is_ascii_digit()) {
            stem
        } else {
            "operator".to_owned()
        };
        let count = self.stems.entry(stem.clone()).or_default();
        *count += 1;
        if *count == 1 { format!("{stem}_chpl") } else { format!("{stem}_chpl{count}") }
    }

    pub fn ty(&mut self, id: TypeId) -> Type {
        if let Some(&ty) = self.types.get(&id) {
            return ty;
        }
        let types = &self.program.types;
        let ty = match types[id] {
            _ if let Some(layout) = self.program.foreign.layouts.get(&id) => {
                self.c_struct(id, layout)
            }
            typed::Type::Bool => Type::i1(),
            typed::Type::Int(int) => Type::integer(int.bits.into()),
            typed::Type::Enum(_) => Type::i64(),
            typed::Type::Real(16) => Type::f16(),
            typed::Type::Real(32) => Type::f32(),
            typed::Type::Real(_) => Type::f64(),
            typed::Type::Pointer(_) | typed::Type::Class(_) | typed::Type::Nil => Type::pointer(),
            typed::Type::Array(array) => {
                Type::array(array.rank, self.ty(array.element), array.strided)
            }
            typed::Type::Void
            | typed::Type::Nothing
            | typed::Type::Tuple(_)
            | typed::Type::Record(_) => Type::tuple(
                &types.parts(id).into_iter().map(|part| self.ty(part)).collect::<Vec<_>>(),
            ),
            typed::Type::Ref(reference) => self.reference_type(reference.target),
            typed::Type::Iterator(_) => {
                let slots = Slot::all(types, id).into_iter();
                Type::tuple(&slots.map(|slot| self.slot_type(slot)).collect::<Vec<_>>())
            }
            typed::Type::Generic(_) | typed::Type::Error => {
                unreachable!("no value has such a type")
            }
        };
        self.types.insert(id, ty);
        ty
    }

    /// Where a new function goes.
    pub fn at_end(&self, span: Span) -> Builder {
        Builder::at_end(self.module.body(), self.location(span))
    }

    pub fn location(&self, span: Span) -> Location {
        let position = self.sources.position(span);
        Location::file(position.file, position.line, position.column)
    }
}
