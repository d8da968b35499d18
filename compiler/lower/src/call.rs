//! Calls.

use belfry_dialects::Value;
use belfry_typed::{Expr, FunctionId};

use crate::body::Body;
use crate::place::{Pin, Place};
use crate::slot::Passing;

impl<'p> Body<'_, 'p> {
    pub fn call(&mut self, function: FunctionId, arguments: &'p [Expr]) -> Option<Value> {
        self.rare_if(self.program.functions[function].is_rare, |body| {
            let places = body.arguments(function, arguments);
            body.call_with(function, places)
        })
    }

    /// Evaluates the `arguments` of a call.
    pub fn arguments(&mut self, function: FunctionId, arguments: &'p [Expr]) -> Vec<Place> {
        let program = self.program;
        let parameter = |index: usize| program.functions[function].parameters[index];
        let lend = |body: &mut Self, index| {
            let (id, argument) = (parameter(index), &arguments[index]);
            let refers = program.types.referring_parts(program.variables[id].stored).is_some();
            if refers || program.is_reference(id) {
                body.place(argument)
            } else {
                body.operand(argument)
            }
        };
        self.in_turn(arguments, |index| program.variables[parameter(index)].holds.owns(), lend)
    }

    pub fn call_with(&mut self, id: FunctionId, places: Vec<Place>) -> Option<Value> {
        if self.program.foreign.imports.contains_key(&id) {
            return self.call_import(id, places);
        }
        let (arguments, pinned) = self.passed_values(id, places);
        let callee = self.unit.function(id);
        let call = self.b.call_symbol(callee.symbol(), &arguments, &callee.outputs());
        let result = call.set_rare(self.is_rare).results().pop();
        self.unpin(&pinned);
        if let Some(&error) = arguments.last().filter(|_| self.program.functions[id].throws) {
            self.pass_on(self.b.load(error));
        }
        result
    }

    /// All that the function `id` takes, given the `places` of its own arguments.
    pub fn passed_values(&mut self, id: FunctionId, places: Vec<Place>) -> (Vec<Value>, Vec<Pin>) {
        let (program, implicit) = (self.program, self.unit.implicit[id].clone());
        let function = &program.functions[id];

        let outer: Vec<_> = implicit.variables.iter().map(|&id| self.variable(id)).collect();

        let (mut arguments, mut pinned) = (Vec::new(), Vec::new());
        for ((variable, slots), place) in
            self.unit.formals(id).into_iter().zip(places.into_iter().chain(outer))
        {
            for (slot, place) in
                slots.into_iter().zip(self.split(place, program.variables[variable].stored))
            {
                let (argument, pin) = match slot.by {
                    Passing::Value => (self.load(&place), None),
                    // The library never launches a kernel while it holds an element.
                    Passing::Address(purpose) if function.in_library => {
                        (self.address(&place, purpose), None)
                    }
                    Passing::Address(purpose) => self.pinned_address(&place, purpose),
                };
                pinned.extend(pin);
                arguments.push(argument);
            }
        }
        arguments.extend(implicit.source_line.then(|| self.source_line()));
        arguments.extend(function.throws.then(|| self.empty_pointer()));
        (arguments, pinned)
    }

    /// The C string `file:line` of the user's code that is running.
    pub fn source_line(&mut self) -> Value {
        self.source_line
            .unwrap_or_else(|| self.b.string(self.unit.sources.position(self.span).to_string()))
    }
}
