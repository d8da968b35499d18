//! A copy of a time loop on its way to being a kernel, and the host's code that will launch it.
//!
//! What is the same in every trip is *steady*. The host computes that once, and passes it.

use belfry_dialects::ops::{
    ArrayView, Capture, Check, Function, IntPredicate, Load, Mapping, Return, Schedule, Store, View,
};
use belfry_dialects::{Builder, Operation, Type, Value};
use indexmap::IndexSet;

use super::hoist::hoist_addresses;
use super::phases;
use super::time_loop::TimeLoop;
use crate::Runtime;
use crate::analysis::accesses::whole_of;
use crate::analysis::aliases::may_overlap;
use crate::analysis::call_graph::CallGraph;
use crate::analysis::captures::{chapel_name, may_store_into};
use crate::analysis::effects::is_speculable;
use crate::analysis::layout::{holds_handles, holds_pointers};
use crate::analysis::slices::inputs;
use crate::report::remarks::Reason;
use crate::rewrite::constants::is_number;
use crate::rewrite::copier::Copier;
use crate::rewrite::guard::Guard;
use crate::rewrite::normalize::promote_variables;
use crate::rewrite::outline::loop_name;
use crate::rewrite::scope::Scope;
use crate::rewrite::simplify::simplify;
use crate::rewrite::splice::{inline_calls, splice};
use crate::rewrite::stores::sink_all;

pub struct Draft {
    pub body: Function,
    /// It stands on the host, where the launch will.
    pub guard: Guard,
    /// It knows the host's equal of each parameter.
    host: Copier,
    steady: IndexSet<Value>,
}

const NEEDS_HOST: &str = "uses a variable or an array that only the host can reach";

impl Draft {
    pub fn merge(time_loop: &TimeLoop, calls: &CallGraph, scope: &mut Scope) -> Result<(), Reason> {
        let b = Builder::before(time_loop.start());
        let attempt = b.scf_if(b.poison(Type::i1()), &[Type::i1()]);
        let [tried, skipped] =
            [attempt.then_region(), attempt.else_region()].map(|it| b.in_block(it.entry()));
        let no = skipped.bool(false);
        skipped.scf_yield(&[no]);
        tried.scf_yield(&[]);
        let end = tried.block().terminator().expect("it has just been made");

        let draft = Self::of(time_loop, calls, Guard::before(end));
        let (body, outcome) = (draft.body, draft.finish(scope));
        body.erase();
        let is_done = outcome.inspect_err(|_| attempt.erase())?;
        attempt
            .find_all::<ArrayView>()
            .into_iter()
            .rev()
            .for_each(|it| Builder::before(end).free(it.result()));
        end.set_operands(&[is_done]);

        let mut guard = Guard::before(*attempt);
        guard.require_on_gpu(&[], scope);
        let counts =
            guard.b.call(scope.runtime(Runtime::CountsLaunches), &[]).expect("it has a result");
        guard.require(guard.b.equals(counts, 0));
        attempt.set_operands(guard.finish().as_slice());
        time_loop.skip_if(attempt.result());
        Ok(())
    }

    fn of(time_loop: &TimeLoop, calls: &CallGraph, guard: Guard) -> Self {
        let parent = time_loop.start().enclosing::<Function>().expect("a loop is in a function");
        let (known, given): (Vec<_>, Vec<_>) =
            time_loop.inputs().into_iter().partition(|it| it.definition().is_some_and(is_number));
        let top = Builder::before(*parent).located(time_loop.location());
        let body = top.function("draft", &Value::types(&given), &[]);
        let b = top.in_block(body.add_entry());
        let mut copier = Copier::binding(&given, &b.block().arguments());
        known.into_iter().for_each(|constant| _ = copier.compute(&b, constant));
        time_loop.copy(&b, copier);
        inline_calls(*body, calls, |_| true);
        body.descendants().into_iter().rev().for_each(drop_hosts_part);
        simplify(*body);
        promote_variables(*body);
        body.canonicalize();
        let parameters = body.body().entry().arguments();
        Self {
            body,
            guard,
            host: Copier::binding(&parameters, &given),
            steady: parameters.into_iter().collect(),
        }
    }

    /// Returns whether the kernel has run.
    fn finish(mut self, scope: &mut Scope) -> Result<Value, Reason> {
        self.find_steady(|_| false);
        let stores = self.body.find_all::<Store>().into_iter().map(Store::reference);
        let changed: IndexSet<_> = stores.filter(|&it| self.is_steady(it)).collect();
        let references =
            Vec::from_iter(self.steady.iter().copied().filter(|it| it.ty().is_reference()));
        let outside: Vec<_> = references.iter().map(|&it| self.on_host(it)).collect();
        let host = Copier::binding(&references, &outside);
        let is_untouched = |reference: Value| {
            let (own, mut others) =
                (host.get(reference), changed.iter().filter(|&&it| it != reference));
            is_no_element(own) && !others.any(|&it| may_overlap(host.get(it), own))
        };
        if !changed.iter().all(|&it| is_untouched(it)) {
            return Err(NEEDS_HOST.into());
        }
        self.find_steady(|load| {
            !changed.contains(&load.reference()) && is_untouched(load.reference())
        });
        let outside =
            changed.iter().map(|&it| self.privatize(it)).collect::<Result<Vec<_>, _>>()?;
        for check in self.body.find_all::<Check>() {
            if self.is_steady(check.ok()) && check.ok().as_constant() != Some(0) {
                let holds = self.on_host(check.ok());
                self.guard.require(holds);
                check.erase();
            }
        }
        let threads = phases::expand(&mut self, &scope.symbols)?;
        self.launch(threads, &outside, scope)
    }

    fn find_steady(&mut self, is_unchanged: impl Fn(Load) -> bool) {
        let mut pending = self.body.descendants();
        pending.retain(|&it| {
            !it.results().is_empty()
                && match it.view() {
                    View::Load(load) => is_unchanged(load),
                    View::ArrayView(_) => true,
                    View::Call(call) => call.callee() == Runtime::Sublocale.symbol(),
                    _ => is_speculable(it),
                }
        });
        let mut count = None;
        while count.replace(pending.len()) != Some(pending.len()) {
            pending.retain(|&it| {
                let is_steady = inputs(it).iter().all(|it| self.steady.contains(it));
                self.steady.extend(it.results().into_iter().filter(|_| is_steady));
                !is_steady
            });
        }
    }

    pub fn is_steady(&self, value: Value) -> bool {
        self.steady.contains(&value)
    }

    /// The host's equal of a steady value.
    pub fn on_host(&mut self, value: Value) -> Value {
        self.host.compute(&self.guard.b, value)
    }

    /// The kernel's equal of one of the host's values.
    pub fn in_kernel(&mut self, value: Value) -> Value {
        let parameter = self.body.insert_parameter(self.body.inputs().len(), value.ty());
        self.host.bind(&[parameter], &[value]);
        self.steady.insert(parameter);
        parameter
    }

    /// Gives each thread its own copy of a variable, which the kernel returns. Returns the host's.
    fn privatize(&mut self, reference: Value) -> Result<Value, Reason> {
        let (outside, ty) = (self.on_host(reference), reference.ty().element());
        let is_direct = reference.users().into_iter().all(|it| it.is::<Load>() || it.is::<Store>());
        if !is_direct || holds_handles(ty) || holds_pointers(ty) {
            return Err(NEEDS_HOST.into());
        }
        let (first, b) = (
            self.in_kernel(self.guard.b.load(outside)),
            Builder::at_start(self.body.body().entry(), self.body.location()),
        );
        let own = b.variable(ty, None);
        reference.replace_uses_with(own);
        b.store(first, own);
        for exit in self.body.find_all::<Return>() {
            exit.set_operands(&[exit.values(), vec![Builder::before(*exit).load(own)]].concat());
        }
        Ok(outside)
    }

    /// Makes the loop and its launch, whose results go to the host's `variables`.
    fn launch(
        mut self,
        threads: Value,
        variables: &[Value],
        scope: &mut Scope,
    ) -> Result<Value, Reason> {
        let passed = self.take_steady()?;
        let (captures, b) =
            (Vec::from_iter(passed.iter().map(|&it| self.on_host(it))), self.guard.b);
        let totals = Vec::from_iter(variables.iter().map(|it| b.zero(it.ty().element())));
        let (top, outputs) = (Builder::before(*self.body), Value::types(&totals));
        let name = scope
            .symbols
            .unused_name(&format!("{}merged", loop_name(top.location, "chpl_gpu_kernel")));
        let body = top.function(
            &format!("{name}.body"),
            &Value::types(&[&[threads], &totals[..], &captures].concat()),
            &outputs,
        );
        let inside = top.in_block(body.set_holds_headers(true).add_entry());
        let parameters = inside.block().arguments().split_off(1 + totals.len());
        let given = Copier::binding(&passed, &parameters);
        let own = self.body.body().entry().arguments();
        let own = own
            .into_iter()
            .map(|it| if it.is_used() { given.get(it) } else { inside.poison(Type::i1()) });
        inside.ret(&splice(&inside, self.body.body(), &own.collect::<Vec<_>>(), &outputs));

        let describe = |(&value, parameter): (&Value, Value)| match value.ty().is_array() {
            true => Capture {
                name: chapel_name(value, &scope.symbols),
                written: may_store_into(parameter, *body),
            },
            false => Capture { name: None, written: false },
        };
        let op = top.outlined_loop(&name, 1, body.symbol()).set_eligible(true).set_gpu_only(true);
        op.set_captures(Some(captures.iter().zip(parameters).map(describe).collect()));
        op.set_schedule(Some(Schedule::new(Mapping::Resident, 1)));
        [*body, *op].into_iter().for_each(|it| scope.symbols.insert(it));
        promote_variables(*body);
        body.canonicalize();
        sink_all(body.find_all::<Store>());
        hoist_addresses(body);

        let arrays = Vec::from_iter(captures.iter().copied().filter(|it| it.ty().is_array()));
        self.guard.require_on_gpu(&arrays, scope);
        self.guard.require_that(threads, IntPredicate::GreaterSigned, b.i64(0));
        let condition = self.guard.finish().expect("it has conditions");
        b.if_then(condition, |b| {
            let results = b.launch(op, &[threads], &totals, &captures);
            results
                .into_iter()
                .zip(variables)
                .for_each(|(value, &variable)| b.store(value, variable));
        });
        Ok(condition)
    }

    /// Makes a parameter of each steady value that the rest uses, and returns all that are used.
    fn take_steady(&mut self) -> Result<Vec<Value>, Reason> {
        let is_hosts = |it: &Operation| {
            !is_number(*it) && it.results().first().is_some_and(|it| self.steady.contains(it))
        };
        let mut computed = Vec::from_iter(self.body.descendants().into_iter().filter(is_hosts));
        let all = computed.clone();
        computed.retain(|&it| !it.ancestors().skip(1).any(|outer| all.contains(&outer)));
        let is_needed = |value: &Value| {
            value.users().iter().any(|user| !user.ancestors().any(|it| all.contains(&it)))
        };
        let needed = Vec::from_iter(computed.iter().flat_map(|it| it.results()).filter(is_needed));
        let outside = Vec::from_iter(needed.iter().map(|&it| self.on_host(it)));
        for (value, outside) in needed.into_iter().zip(outside) {
            value.replace_uses_with(self.in_kernel(outside));
        }
        while let Some(place) =
            computed.iter().rposition(|it| !it.results().into_iter().any(Value::is_used))
        {
            computed.remove(place).erase();
        }
        let mut passed = self.body.body().entry().arguments();
        passed.retain(|it| it.is_used());
        let is_plain = |it: &Value| {
            it.ty().is_array() && !holds_handles(it.ty().element()) || !holds_handles(it.ty())
        };
        if passed.iter().all(is_plain) { Ok(passed) } else { Err(NEEDS_HOST.into()) }
    }
}

/// Drops what means nothing in a kernel. A swap of two arrays then takes its other way, by elements.
fn drop_hosts_part(operation: Operation) {
    match operation.view() {
        View::Call(call) => match Runtime::of(call.callee()) {
            Some(Runtime::ArraySwap) => {
                operation.replace_with(&[Builder::before(operation).i64(0)])
            }
            Some(Runtime::BatchBegin | Runtime::BatchEnd) => operation.erase(),
            _ => {}
        },
        View::ArrayHeader(it) if !it.result().is_used() => operation.erase(),
        View::Free(it) if it.array().defined_by::<ArrayView>().is_some() => operation.erase(),
        View::CountLaunch(_) => operation.erase(),
        _ => {}
    }
}

/// Whether the host's `reference` is sure not to be to an element, which a kernel may change.
fn is_no_element(reference: Value) -> bool {
    let whole = whole_of(reference);
    matches!(whole.definition().map(Operation::view), Some(View::Variable(_) | View::GlobalRef(_)))
        || holds_handles(whole.ty().element())
}
