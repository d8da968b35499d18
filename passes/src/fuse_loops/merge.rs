//! Making one loop of a group, and the test that lets it run.

use std::iter::successors;

use belfry_abi::HOST;
use belfry_dialects::ops::{
    Alloc, Capture, DimField, Free, Function, IntPredicate, Loop, LoopKind, View,
};
use belfry_dialects::{Builder, Operation, SymbolTable, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::dependence::{Coordinate, Requirement};
use super::{Group, Member};
use crate::analysis::arrays::{is_local_to, private_allocation};
use crate::lowering::Scope;
use crate::remarks::Recorder;
use crate::rewrite::guard::Guard;
use crate::rewrite::splice::{splice, splice_function};
use crate::simplify_par::simplify;

pub(super) fn fuse(group: &Group, scope: &mut Scope, remarks: &mut Recorder) {
    let last = group.last().site.launch;
    let temporaries = group.temporaries();
    let captures = group.captures(&temporaries);
    let condition = group.guard(scope);
    let fused = group.build_loop(&captures, &temporaries, &mut scope.symbols);
    group.remark(&temporaries, remarks);

    let between = successors(Some(*group.members[0].site.launch), |it| it.next());
    let frees: Vec<_> =
        between.take_while(|&it| it != *last).filter(|it| it.is::<Free>()).collect();
    let behind = Builder::after(*last);
    let choice = behind.scf_if(condition, &Value::types(&last.results()));
    last.results().iter().zip(choice.results()).for_each(|(old, new)| old.replace_uses_with(new));
    frees.into_iter().for_each(|free| _ = behind.insert(free));

    let arm = behind.in_block(choice.then_region().entry());
    let captures: Vec<_> = captures.into_keys().collect();
    arm.scf_yield(&arm.launch(fused, &group.last().site.extents(), &last.identities(), &captures));

    let arm = behind.in_block(choice.else_region().entry());
    temporaries.iter().for_each(|alloc| _ = arm.insert(**alloc));
    group.members.iter().for_each(|member| _ = arm.insert(*member.site.launch));
    for array in temporaries.iter().map(|alloc| alloc.result()) {
        array.users().into_iter().filter(|it| it.is::<Free>()).for_each(Operation::erase);
        arm.free(array);
    }
    arm.scf_yield(&last.results());
}

impl Group {
    fn last(&self) -> &Member {
        self.members.last().expect("a group has members")
    }

    fn arrays(&self) -> IndexSet<Value> {
        self.members.iter().flat_map(|member| member.site.arrays()).collect()
    }

    /// Whether each iteration has one element of `array` to itself, the same in every member. That
    /// follows from the requirements if one member writes it, since all others are aligned with it.
    fn has_own_element(&self, array: Value) -> bool {
        let uses = |member: &&Member| member.accesses.iter().any(|it| member.array_of(it) == array);
        let mut users = self.members.iter().filter(uses);
        let writes_first = |member: &Member| {
            let first = member.accesses.iter().find(|it| member.array_of(it) == array);
            first.is_some_and(|it| it.overwrites_with().is_some())
        };
        users.next().is_some_and(writes_first)
            && users.next().is_some()
            && array.ty().as_array().rank == self.last().site.source.op.rank()
    }

    /// The arrays that exist only to carry a value from one member to another.
    fn temporaries(&self) -> Vec<Alloc> {
        let is_temporary = |alloc: &Alloc| {
            let array = alloc.result();
            let stays_inside = |user: &Operation| {
                user.is::<Free>()
                    || self
                        .members
                        .iter()
                        .any(|it| *it.site.launch == *user && it.only_accesses(array))
            };
            !alloc.is_zeroed()
                && alloc.block() == self.last().site.launch.block()
                && array.users().iter().all(stays_inside)
                && self.has_own_element(array)
        };
        self.arrays().into_iter().filter_map(private_allocation).filter(is_temporary).collect()
    }

    fn captures(&self, temporaries: &[Alloc]) -> IndexMap<Value, Capture> {
        let mut all = IndexMap::<Value, Capture>::new();
        for (value, described) in self.members.iter().flat_map(|member| member.site.captures()) {
            let written = described.written;
            all.entry(value).or_insert(described).written |= written;
        }
        all.retain(|&value, _| !temporaries.iter().any(|alloc| alloc.result() == value));
        all
    }

    fn guard(&self, scope: &mut Scope) -> Value {
        let launch = *self.last().site.launch;
        let mut guard = Guard::before(launch);
        let (b, extents) = (guard.b, self.last().site.extents());
        for member in &self.members {
            let pairs = member.site.extents().into_iter().zip(&extents);
            pairs.for_each(|(own, &last)| guard.require_that(own, IntPredicate::Equal, last));
            for &(_, proof) in &member.proved_checks {
                guard.of_loop(&member.site, &member.indices).require(proof);
            }
        }
        for requirement in &self.requirements {
            match requirement {
                &Requirement::Apart(one, other) => guard.require_apart(one, other),
                Requirement::Aligned { array, dimension, sides } => {
                    let [one, other] =
                        sides.each_ref().map(|it| self.start(it, *array, *dimension, &mut guard));
                    guard.require_that(one, IntPredicate::Equal, other);
                }
            }
        }

        // Where each loop runs, and on how many of the host's threads, must not change.
        let mut here = None;
        let mut here = || *here.get_or_insert_with(|| scope.current_sublocale(&b));
        for array in self.arrays().into_iter().filter(|&it| !is_local_to(it, launch)) {
            guard.require_that(b.sublocale(array), IntPredicate::Equal, here());
        }
        let differs =
            |it: &Member| it.is_foreach() != self.last().is_foreach() || it.asserts_on_gpu();
        if self.members.iter().any(differs) {
            guard.require_that(here(), IntPredicate::NotEqual, b.i64(HOST));
        }
        guard.finish().expect("there are extents")
    }

    /// Where along `dimension` the coordinate is in the first iteration.
    fn start(
        &self,
        coordinate: &Coordinate,
        array: Value,
        dimension: usize,
        guard: &mut Guard,
    ) -> Value {
        let member = &self.members[coordinate.member];
        let offset = guard
            .of_loop(&member.site, &member.indices)
            .offset(coordinate.value, &coordinate.linear);
        match coordinate.is_index {
            true => guard.b.sub(offset, guard.dim(array, dimension, DimField::First)),
            false => offset,
        }
    }

    fn build_loop(
        &self,
        captures: &IndexMap<Value, Capture>,
        temporaries: &[Alloc],
        symbols: &mut SymbolTable,
    ) -> Loop {
        let last = &self.last().site.source;
        let top = Builder::after(*last.op);
        let name = symbols.unused_name(&format!("{}fused", last.op.symbol()));
        let (totals, rank) = (last.body.outputs(), last.op.rank());

        let mut define = |role: &str, leading: &[_], fill: &Fill| {
            let inputs: Vec<_> =
                leading.iter().copied().chain(captures.keys().map(|it| it.ty())).collect();
            let function = top.function(&format!("{name}.{role}"), &inputs, &totals);
            let b = top.in_block(function.set_holds_headers(true).add_entry());
            let parameters = b.block().arguments();
            let (leading, captured) = parameters.split_at(leading.len());
            let mut bindings: Bindings =
                captures.keys().copied().zip(captured.iter().copied()).collect();
            for array in temporaries.iter().map(|alloc| alloc.result()) {
                bindings.insert(array, b.variable(array.ty().element(), None));
            }
            b.ret(&fill(&b, leading, &mut bindings));
            simplify(*function);
            symbols.insert(*function);
            function.symbol()
        };
        let body =
            define("body", &last.body.inputs()[..rank + totals.len()], &|b, leading, bindings| {
                let mut stored = Bindings::default();
                let results = self
                    .members
                    .iter()
                    .map(|it| self.splice_member(b, it, leading, bindings, &mut stored));
                results.fold(Vec::new(), |_, latest| latest)
            });
        let combine = last.combine.map(|combine| {
            define("combine", &totals.repeat(2), &|b, leading, bindings| {
                splice_function(b, combine, &[leading, &self.last().bind_captures(bindings)])
            })
        });
        let fused = top
            .outlined_loop(&name, rank, body)
            .set_eligible(true)
            .set_fused(true)
            .set_batched(last.op.is_batched());
        combine.into_iter().for_each(|combine| _ = fused.set_combine(combine));
        symbols.insert(*fused);
        let kind = if self.last().is_foreach() { LoopKind::Foreach } else { LoopKind::Expression };
        fused.set_kind(Some(kind)).set_captures(Some(captures.values().cloned().collect()))
    }

    /// Adds one iteration of `member`. `stored` has the values that arrays' own elements now hold.
    fn splice_member(
        &self,
        b: &Builder,
        member: &Member,
        leading: &[Value],
        bindings: &Bindings,
        stored: &mut Bindings,
    ) -> Vec<Value> {
        let source = &member.site.source;
        let copy = b.clone_operation(*source.body).to::<Function>().expect("it is a copy of one");
        let twin: FxHashMap<_, _> =
            source.body.descendants().into_iter().zip(copy.descendants()).collect();
        member.proved_checks.iter().for_each(|(check, _)| twin[check].erase());

        let mut last_stores = Vec::new();
        for access in &member.accesses {
            let (array, operation) = (member.array_of(access), twin[&access.operation]);
            let writes_it = |it: &_| member.array_of(it) == array && it.writes();
            if access.writes() {
                stored.remove(&array);
                last_stores.retain(|&(other, _)| other != array);
                last_stores.extend(access.overwrites_with().map(|_| (array, operation)));
            } else if let Some(&value) = stored.get(&array)
                && access.is_whole()
                && (access.is_certain() || !member.accesses.iter().any(writes_it))
            {
                operation.replace_with(&[value]);
            }
        }

        let arguments = [
            &leading[..source.op.rank() + source.body.outputs().len()],
            &member.bind_captures(bindings),
        ]
        .concat();
        // A temporary is bound to a variable, which stands for its element.
        for (parameter, &argument) in copy.body().entry().arguments().into_iter().zip(&arguments) {
            if parameter.ty() != argument.ty() {
                let elements: IndexSet<_> = parameter.users().into_iter().collect();
                elements.into_iter().for_each(|element| element.replace_with(&[argument]));
            }
        }
        let totals = splice(b, copy.body(), &arguments, &source.body.outputs());
        copy.erase();
        let rank = source.op.rank();
        last_stores.retain(|(array, _)| array.ty().as_array().rank == rank);
        stored.extend(last_stores.into_iter().map(|(array, store)| (array, store.operands()[0])));
        totals
    }

    fn remark(&self, temporaries: &[Alloc], remarks: &mut Recorder) {
        let lines: IndexSet<_> = self.members.iter().map(|it| it.line().to_string()).collect();
        let lines = Vec::from_iter(lines).join(", ");
        for member in &self.members {
            let at = member.site.location();
            remarks.applied(
                at,
                format!("the loops of lines {lines} run as one if their extents agree"),
            );
            for alloc in temporaries.iter().filter(|it| member.site.arrays().contains(&it.result()))
            {
                remarks.applied(at, format!("'{}' then takes no memory", alloc.chapel_name()));
            }
        }
    }
}

type Bindings = FxHashMap<Value, Value>;

impl Member {
    fn is_foreach(&self) -> bool {
        self.site.source.op.kind() == Some(LoopKind::Foreach)
    }

    fn bind_captures(&self, bindings: &Bindings) -> Vec<Value> {
        self.site.captures().map(|(value, _)| bindings[&value]).collect()
    }

    /// Whether all that it does with `array`, once the proved checks are gone, is to use elements.
    fn only_accesses(&self, array: Value) -> bool {
        let is_access = |user: &Operation| {
            matches!(user.view(), View::Element(_) | View::ElementAt(_))
                || self.proved_checks.iter().any(|(check, _)| check == user)
        };
        let mut captures = self.site.source.captures().into_iter();
        captures.all(|it| self.site.operand(it) != Some(array) || it.users().iter().all(is_access))
    }
}

/// Emits a function's body, from the parameters before the captures and what stands for each of the
/// host's values.
type Fill<'a> = dyn Fn(&Builder, &[Value], &mut Bindings) -> Vec<Value> + 'a;
