//! Calls.

use belfry_dialects::Value;
use belfry_typed::{self as typed, Expr, FunctionId, Holds};

use crate::body::Body;
use crate::place::Place;

impl<'p> Body<'_, 'p> {
    pub fn call(&mut self, function: FunctionId, arguments: &'p [Expr]) -> Option<Value> {
        let program = self.program;
        let pairs = program.functions[function].parameters.iter().zip(arguments);
        let places = pairs.map(|(&parameter, argument)| match program.variables[parameter].holds {
            Holds::Reference => self.place(argument),
            Holds::Borrowed => self.operand(argument),
            Holds::Value | Holds::ValueSometimes => Place::Value(self.take(argument)),
        });
        let places = places.collect();
        self.call_with(function, places)
    }

    pub fn call_with(&mut self, id: FunctionId, places: Vec<Place>) -> Option<Value> {
        if self.program.foreign.imports.contains_key(&id) {
            return self.call_import(id, places);
        }
        let (program, needs) = (self.program, self.unit.needs[id].clone());
        let function = &program.functions[id];
        let is_extern = matches!(function.body, typed::Body::Extern { .. });
        let outer =
            needs.variables.iter().map(|&variable| (variable, self.variable(variable), true));
        let outer: Vec<_> = outer.collect();
        let own = function.parameters.iter().zip(places).map(|(&parameter, place)| {
            (parameter, place, program.variables[parameter].holds == Holds::Reference)
        });

        let (mut arguments, mut pinned) = (Vec::new(), Vec::new());
        for (variable, place, by_reference) in own.chain(outer) {
            let variable = &program.variables[variable];
            if !by_reference || program.types.array(variable.ty).is_some() {
                arguments.push(self.load(&place));
                continue;
            }
            let address = self.address(&place, variable.mutated || is_extern && !variable.constant);
            // The library never launches a kernel while it holds an element.
            if !function.in_library {
                pinned.extend(self.pin(&place, address).map(|array| (array, address)));
            }
            arguments.push(address);
        }
        arguments.extend(needs.site.then(|| self.site()));
        let error = function.throws.then(|| self.empty_error());
        arguments.extend(error);
        let result = self.b.call(self.unit.function(id), &arguments);
        for (array, address) in pinned {
            self.b.unpin(array, address);
        }
        if let Some(error) = error {
            self.pass_on(self.b.load(error));
        }
        result
    }

    /// The C string `file:line` of the user's code that is running.
    pub fn site(&mut self) -> Value {
        self.site
            .unwrap_or_else(|| self.b.string(self.unit.sources.position(self.span).to_string()))
    }
}
