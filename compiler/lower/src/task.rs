//! Tasks. Each body becomes a function here, so no pass mistakes it for code that runs in order.

use std::mem;

use belfry_dialects::Value;
use belfry_dialects::ops::Function;
use belfry_typed::{Block, Node, StmtKind, Task, VariableId};
use indexmap::IndexMap;

use crate::body::{Body, Consumer};
use crate::implicit::Uses;
use crate::iterator::yields;
use crate::place::Place;
use crate::scope::Blocks;

/// What a task takes from its parent.
#[derive(Default)]
struct Inheritance {
    given: Vec<(VariableId, Value)>,
    outer: Vec<(VariableId, Place)>,
    /// The values that those are made of, each with a name for messages.
    values: IndexMap<Value, &'static str>,
}

impl<'p> Body<'_, 'p> {
    pub fn start_task(&mut self, task: &'p Task) {
        let code = Node::Block(&task.body);
        if yields(code) && !self.may_yield_in_task(code) {
            return self.scoped(|body| {
                body.statements(&task.given);
                body.halting(|body| body.block(&task.body));
            });
        }
        let inheritance = self.inheritance(task);
        let packed = self.b.tuple(&Vec::from_iter(inheritance.values.keys().copied()));
        let body = self.task_function(task, inheritance);
        let start = self.trampoline("start_task", body, packed.ty());
        let (group, slot) = (self.value(&task.group), self.spill(packed));
        let b = self.b;
        let arguments = [group, b.function_address(start), b.address(slot), b.size_of(packed.ty())];
        self.call_with(task.start, arguments.map(Place::Value).to_vec());
    }

    /// Whether all that `code` yields to can move into a task's function.
    fn may_yield_in_task(&self, code: Node) -> bool {
        self.served(code).last().is_some_and(|last| !yields(Node::Block(&last.body)))
    }

    fn inheritance(&mut self, task: &'p Task) -> Inheritance {
        let mut inheritance = Inheritance::default();
        let name = |id: VariableId| self.program.variables[id].name.as_str();
        for stmt in &task.given {
            let StmtKind::Declare { variable, value: Some(value) } = &stmt.kind else {
                unreachable!("a task is given only variables with values")
            };
            let value = self.scoped(|body| body.take(value));
            inheritance.given.push((*variable, value));
            inheritance.values.insert(value, name(*variable));
        }
        for (id, place) in self.outer_places(task) {
            let place = place.map_values(&mut |value| {
                inheritance.values.insert(value, name(id));
                value
            });
            inheritance.outer.push((id, place));
        }
        let source_lines =
            self.consumers.iter().filter_map(Consumer::source_line).chain(self.source_line);
        inheritance.values.extend(source_lines.map(|source_line| (source_line, "")));
        inheritance
    }

    /// How the task sees each outer variable that it uses.
    fn outer_places(&mut self, task: &Task) -> Vec<(VariableId, Place)> {
        let (code, mut shared) = (Node::Block(&task.body), task.shared.clone());
        let mut uses = Uses::of(&[code], self.program);
        for served in self.served(code) {
            let Uses { variables, callees, .. } = Uses::of(&served.task_code(), self.program);
            // The task declares its own of these.
            let own = Node::Block(&served.privates).inner_variables();
            uses.variables.extend(variables.into_iter().filter(|it| !own.contains(it)));
            uses.callees.extend(callees);
            let accumulators = served.reductions.iter().map(|it| it.accumulator);
            uses.variables.extend(accumulators.clone());
            shared.extend(accumulators.chain(served.shared.iter().copied()));
        }
        let used = uses.with_callees(&self.unit.implicit);
        let types = &self.program.types;
        let place_of = |id| {
            let (variable, local) = (&self.program.variables[id], self.variables.get(&id).cloned());
            let ty = self.program.type_of(id);
            let is_visible = local.is_some() || variable.owner.is_none();
            // A nested procedure reaches the variable itself, whatever the task's intents.
            let is_shared = shared.contains(&id)
                || types.holds_synchronizer(ty)
                || !uses.variables.contains(&id);
            if is_visible && !is_shared && types.is_plain(ty) && !types.is_lazy(ty) {
                return Some((id, Place::Value(self.read(id))));
            }
            Some((id, local?))
        };
        used.into_iter().filter_map(place_of).collect()
    }

    fn task_function(&mut self, task: &'p Task, inheritance: Inheritance) -> Function {
        let Inheritance { given, outer, values } = inheritance;
        let inputs: Vec<_> = values.keys().map(|value| value.ty()).collect();
        let function = self.unit.anonymous_function("task", &inputs, self.span);
        function
            .set_argument_names(Some(values.values().copied().collect()))
            .set_no_gpu(self.program.functions[self.function].host_only);
        let entry = function.add_entry();
        let inside = |value| entry.argument(values.get_index_of(&value).expect("it was listed"));

        let variables = outer.into_iter().map(|(id, place)| (id, place.map_values(&mut &inside)));
        let source_line = self.source_line.map(inside);
        let parent = (
            mem::replace(&mut self.variables, variables.collect()),
            mem::take(&mut self.scopes),
            mem::replace(&mut self.source_line, source_line),
        );
        let source_lines: Vec<_> = self
            .consumers
            .iter_mut()
            .map(|it| it.set_source_line(it.source_line().map(inside)))
            .collect();
        self.in_region(entry, Blocks::Several, |body| {
            body.scoped(|body| {
                given.into_iter().for_each(|(id, value)| body.declare(id, Some(inside(value))));
                body.halting(|body| body.serve(&task.body));
            });
            if body.reachable {
                body.b.ret(&[]);
            }
        });
        (self.variables, self.scopes, self.source_line) = parent;
        for (consumer, source_line) in self.consumers.iter_mut().zip(source_lines) {
            consumer.set_source_line(source_line);
        }
        function
    }

    /// Runs `code` with a task's own variables and accumulators for each loop that it yields to.
    fn serve(&mut self, code: &'p Block) {
        let reductions = self.served_reductions(Node::Block(code));
        let parents: Vec<_> = reductions.iter().map(|it| self.variable(it.accumulator)).collect();
        for reduction in &reductions {
            let identity = self.take(&reduction.identity);
            self.declare(reduction.accumulator, Some(identity));
        }
        for served in self.served(Node::Block(code)).into_iter().rev() {
            self.statements(&served.privates.statements);
        }
        self.block(code);
        if reductions.is_empty() || !self.reachable {
            return;
        }
        let exclude = self.program.exclude_others.expect("an iterator has a reduction to serve");
        let exclusion = self.call_with(exclude, Vec::new()).expect("it returns a value");
        for (reduction, parent) in reductions.into_iter().zip(parents) {
            let share = self.read(reduction.accumulator);
            self.merge(reduction, &parent, share);
        }
        self.destroy(Place::Value(exclusion), self.program.result_of(exclude));
    }
}
