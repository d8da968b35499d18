//! Calls of the generated C, and records that are laid out as C's are.

use belfry_dialects::ops::Function;
use belfry_dialects::{Purpose, Type, Value};
use belfry_typed::{CLayout, Foreign, FunctionId, TypeId};

use crate::body::Body;
use crate::place::Place;
use crate::unit::Unit;

/// One part of the tuple that stands for a C struct.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Field(usize),
    /// What Chapel does not declare, as `count` integers of `size` bytes.
    Padding {
        count: usize,
        size: usize,
    },
}

fn slots(layout: &CLayout) -> Vec<Slot> {
    let mut fields: Vec<_> = layout.fields.iter().cloned().zip((0..).map(Some)).collect();
    fields.sort_by_key(|(bytes, _)| bytes.start);
    let (mut slots, mut end) = (Vec::new(), 0);
    for (bytes, field) in fields.into_iter().chain([(layout.size..layout.size, None)]) {
        let size = 1 << (end | bytes.start | layout.alignment | 8).trailing_zeros();
        let count = (bytes.start - end) / size;
        slots.extend((count > 0).then_some(Slot::Padding { count, size }));
        slots.extend(field.map(Slot::Field));
        end = bytes.end;
    }
    slots
}

impl Unit<'_> {
    pub fn declare_import(&mut self, id: FunctionId) -> Function {
        let (program, function) = (self.program, &self.program.functions[id]);
        let parameters = function.parameters.iter().map(|&parameter| program.type_of(parameter));
        let result = self.imported_result(id).map(Type::reference);
        let mut address = |ty| match program.types.array(ty) {
            Some(_) => Type::pointer(),
            None => Type::reference(self.ty(ty)),
        };
        let inputs: Vec<_> = result.into_iter().chain(parameters.map(&mut address)).collect();
        self.at_end(function.span)
            .function(&Foreign::symbol(id), &inputs, &[])
            .set_chapel_name(Some(function.name.as_str()))
            .set_on_device(program.foreign.on_device.contains(&id))
    }

    /// What the generated C stores through its first argument. For a reference, that is a pointer.
    fn imported_result(&mut self, id: FunctionId) -> Option<Type> {
        match self.program.returns_reference(id) {
            true => Some(Type::pointer()),
            false => self.result_type(id),
        }
    }

    pub fn declare_exports(&mut self) {
        let Foreign { exports, library, .. } = &self.program.foreign;
        for id in
            exports.iter().map(|it| it.0).chain(library.iter().flatten().map(|it| it.function))
        {
            let symbol = belfry_dialects::intern(&Foreign::symbol(id));
            self.function(id).set_symbol(symbol).set_visibility(None);
        }
    }

    pub fn c_struct(&mut self, ty: TypeId, layout: &CLayout) -> Type {
        let fields = self.program.types.parts(ty);
        let part = |slot| match slot {
            Slot::Field(index) => self.ty(fields[index]),
            Slot::Padding { count, size } => {
                Type::tuple(&vec![Type::integer(8 * size as u32); count])
            }
        };
        Type::tuple(&slots(layout).into_iter().map(part).collect::<Vec<_>>())
    }

    /// Where a field or a component is in the lowered tuple.
    pub fn position(&self, ty: TypeId, index: usize) -> usize {
        let layout = self.program.foreign.layouts.get(&ty);
        let find = |layout| slots(layout).iter().position(|&slot| slot == Slot::Field(index));
        layout.and_then(find).unwrap_or(index)
    }
}

impl Body<'_, '_> {
    /// A tuple or a record of these parts.
    pub fn aggregate(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let Some(layout) = self.program.foreign.layouts.get(&ty) else {
            return self.b.tuple(parts);
        };
        let part = |(slot, lowered)| match slot {
            Slot::Field(index) => parts[index],
            Slot::Padding { .. } => self.b.zero(lowered),
        };
        let slots = slots(layout).into_iter().zip(self.unit.ty(ty).parts());
        self.b.tuple(&slots.map(part).collect::<Vec<_>>())
    }

    pub fn call_import(&mut self, id: FunctionId, places: Vec<Place>) -> Option<Value> {
        let (program, function) = (self.program, &self.program.functions[id]);
        let result = self.unit.imported_result(id).map(|ty| self.b.variable(ty, None));
        let mut arguments = Vec::from_iter(result);
        for (&parameter, place) in function.parameters.iter().zip(places) {
            let variable = &program.variables[parameter];
            arguments.push(match program.types.array(program.type_of(parameter)) {
                Some(array) => {
                    let origin = vec![self.b.i64(0); array.rank];
                    let first = Place::at(self.load(&place), &origin);
                    let first =
                        self.address(&first, Purpose::write_if(!program.is_constant(parameter)));
                    self.b.escaping_address(first)
                }
                None => self.address(&place, Purpose::write_if(variable.mutated)),
            });
        }
        self.b.call(self.unit.function(id), &arguments);
        let result = self.b.load(result?);
        Some(match program.returns_reference(id) {
            true => self.b.as_reference(result, self.unit.ty(program.result_of(id))),
            false => result,
        })
    }
}
