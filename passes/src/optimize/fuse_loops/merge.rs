//! Making one loop of a group, and launching it where the members were.

use std::iter::successors;

use belfry_dialects::ops::{Alloc, Capture, Free, Loop, LoopKind, View};
use belfry_dialects::{Builder, Operation, SymbolTable, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::group::Group;
use super::member::Member;
use super::prefixes::store_only_wanted_prefixes;
use crate::analysis::arrays::private_allocation;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::scope::Scope;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::{splice, splice_function};
use crate::rewrite::versions::choice_instead_of;

pub(super) fn fuse(group: &Group, scope: &mut Scope, remarks: &mut Recorder) {
    let last = group.last().site.launch;
    let temporaries = group.temporaries();
    let captures = group.captures(&temporaries);
    let condition = group.condition(scope);
    let fused = group.build_loop(&captures, &temporaries, &mut scope.symbols);
    group.remark(&temporaries, remarks);

    let between = successors(Some(*group.members[0].site.launch), |it| it.next());
    let frees: Vec<_> =
        between.take_while(|&it| it != *last).filter(|it| it.is::<Free>()).collect();
    let behind = Builder::after(*last);
    let [together, apart] = choice_instead_of(&behind, *last, condition);
    frees.into_iter().for_each(|free| _ = behind.insert(free));

    let (extents, captures) = (group.last().site.extents(), Vec::from_iter(captures.into_keys()));
    let totals =
        together.launch(fused, &extents, &group.leader().site.launch.identities(), &captures);
    let launch = together.block().first().and_then(Operation::to).expect("it has just been made");
    together.scf_yield(&totals[..last.results().len()]);

    temporaries.iter().for_each(|alloc| _ = apart.insert(**alloc));
    group.members.iter().for_each(|member| _ = apart.insert(*member.site.launch));
    for array in temporaries.iter().map(|alloc| alloc.result()) {
        array.users().into_iter().filter(|it| it.is::<Free>()).for_each(Operation::erase);
        apart.free(array);
    }
    apart.scf_yield(&last.results());
    if group.leader().is_scan() {
        let site = LaunchSite::of(launch, &scope.symbols).expect("it is eligible");
        store_only_wanted_prefixes(&site, apart.block().parent());
    }
}

impl Group {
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

    fn build_loop(
        &self,
        captures: &IndexMap<Value, Capture>,
        temporaries: &[Alloc],
        symbols: &mut SymbolTable,
    ) -> Loop {
        let last = &self.leader().site.source;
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
            b.ret(&fill(&b, leading, &bindings));
            simplify(*function);
            symbols.insert(*function);
            function.symbol()
        };
        let leading = &last.body.inputs()[..rank + totals.len()];
        let body = define("body", leading, &|b, leading, bindings| {
            let (mut stored, mut totals) = (Bindings::default(), Vec::new());
            // Only one member has totals.
            for member in &self.members {
                totals.extend(member.splice_iteration(b, leading, bindings, &mut stored));
            }
            totals
        });
        let combine = last.combine.map(|combine| {
            define("combine", &totals.repeat(2), &|b, leading, bindings| {
                splice_function(b, combine, &[leading, &self.leader().bind_captures(bindings)])
            })
        });
        let fused = top
            .outlined_loop(&name, rank, body)
            .set_eligible(true)
            .set_fused(true)
            .set_batched(last.op.is_batched());
        if let Some(combine) = combine {
            fused.set_combine(combine);
        }
        symbols.insert(*fused);
        let kind = match self.leader() {
            leader if leader.is_scan() => LoopKind::Scan,
            leader if leader.is_foreach() => LoopKind::Foreach,
            _ => LoopKind::Expression,
        };
        fused.set_gpu_only(kind == LoopKind::Scan);
        fused.set_kind(Some(kind)).set_captures(Some(captures.values().cloned().collect()))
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

/// For each of some of the host's values, one in the fused loop.
type Bindings = FxHashMap<Value, Value>;

impl Member {
    /// Adds one iteration. `stored` has the values that arrays' own elements now hold.
    fn splice_iteration(
        &self,
        b: &Builder,
        leading: &[Value],
        bindings: &Bindings,
        stored: &mut Bindings,
    ) -> Vec<Value> {
        let source = &self.site.source;
        let (copy, rank) = (b.clone_op(source.body), source.op.rank());
        let twins: FxHashMap<_, _> =
            source.body.descendants().into_iter().zip(copy.descendants()).collect();
        self.proved_checks.iter().for_each(|(check, _)| twins[check].erase());
        let mut last_stores = self.forward_stored(&twins, stored);

        let leading = &leading[..rank + source.body.outputs().len()];
        let arguments = [leading, &self.bind_captures(bindings)].concat();
        // A temporary is bound to a variable, which stands for its element.
        for (parameter, &argument) in copy.body().entry().arguments().into_iter().zip(&arguments) {
            if parameter.ty() != argument.ty() {
                let elements: IndexSet<_> = parameter.users().into_iter().collect();
                elements.into_iter().for_each(|element| element.replace_with(&[argument]));
            }
        }
        let totals = splice(b, copy.body(), &arguments, &source.body.outputs());
        copy.erase();
        last_stores.retain(|(array, _)| array.ty().as_array().rank == rank);
        stored.extend(last_stores.into_iter().map(|(array, store)| (array, store.operands()[0])));
        totals
    }

    /// In a copy of the body, replaces the loads of what earlier members `stored`, and forgets what
    /// this one changes. Returns each array whose element it ends by overwriting, with that store.
    fn forward_stored(
        &self,
        twins: &FxHashMap<Operation, Operation>,
        stored: &mut Bindings,
    ) -> Vec<(Value, Operation)> {
        let mut last_stores = Vec::new();
        for access in &self.accesses {
            let (array, operation) = (self.array_of(access), twins[&access.operation]);
            let writes_it = |it: &_| self.array_of(it) == array && it.writes();
            if access.writes() {
                stored.remove(&array);
                last_stores.retain(|&(other, _)| other != array);
                last_stores.extend(access.overwrites_with().map(|_| (array, operation)));
            } else if let Some(&value) = stored.get(&array)
                && access.is_whole()
                && (access.is_certain() || !self.accesses.iter().any(writes_it))
            {
                operation.replace_with(&[value]);
            }
        }
        last_stores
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
type Fill<'a> = dyn Fn(&Builder, &[Value], &Bindings) -> Vec<Value> + 'a;
