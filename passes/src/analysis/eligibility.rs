//! Whether a parallel loop can run on a GPU, and every reason why not.

use belfry_dialects::ops::{CallStep, Forall, Function, Global, Obstacle, ObstacleKind, View};
use belfry_dialects::{Module, Operation, SymbolTable, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;
use super::captures::{chapel_name, free_values};
use super::effects::Effects;
use super::layout::{holds_handles, holds_pointers};
use super::nested::reads_inner_array;
use crate::Runtime;
use crate::report::explain::{library_entry, user_location};
use crate::runtime::{TextCall, obstacle_of};

/// Whether `forall` is eligible, and not inside another loop that is.
pub fn becomes_kernel(forall: Forall) -> bool {
    let mut around = forall.ancestors().skip(1).filter_map(Operation::to::<Forall>);
    forall.is_eligible() && !around.any(Forall::is_eligible)
}

pub struct Eligibility {
    pub calls: CallGraph,
    pub recursive: FxHashSet<Function>,
    pub symbols: SymbolTable,
    allows_recursion: bool,
}

pub struct Findings {
    /// What keeps the loop off a GPU, in the order in which execution would meet it.
    pub obstacles: Vec<Obstacle>,
    /// If so, it is eligible only if the host can read them all for the launch.
    pub uses_objects: bool,
}

impl Eligibility {
    pub fn of(module: &Module) -> Self {
        let calls = CallGraph::of(module);
        let allows_recursion = module.target().gpu_recursion;
        Self { recursive: calls.recursive(), allows_recursion, calls, symbols: module.symbols() }
    }

    pub fn examine(&self, forall: Forall) -> Findings {
        let mut search = Search {
            facts: self,
            forall,
            calls: Vec::new(),
            visited: FxHashSet::default(),
            found: Vec::new(),
            first_free: None,
            first_here: None,
            uses_objects: false,
            first_local_array: None,
            asks_sublocale: false,
            stores_strings: forall.results().iter().any(|total| holds_pointers(total.ty())),
        };
        if let Some(parent) = forall.enclosing::<Function>().filter(|parent| parent.is_no_gpu()) {
            search.report(ObstacleKind::NoGpuParent, Some(parent.display_name()), *parent);
        }
        search.scan(*forall);
        for capture in free_values(forall.regions()) {
            search.check_capture(capture, *forall);
        }
        if forall.results().iter().any(|total| holds_handles(total.ty())) {
            search.report(ObstacleKind::IndirectArray, None, *forall);
        }
        // A string that ends in a kernel owns no memory, unless it was swapped with an outer one.
        if let Some(free) = search.first_free.take().filter(|_| search.stores_strings) {
            search.record(free);
        }
        // The host answers for `here`, which it cannot do in a callee that is not inlined.
        let recurses = search.visited.iter().any(|it| self.recursive.contains(it));
        if let Some(here) = search.first_here.take().filter(|_| recurses) {
            search.record(here);
        }
        if let Some(array) = search.first_local_array.filter(|_| search.asks_sublocale) {
            search.report(ObstacleKind::Locale, None, array);
        }
        Findings { obstacles: search.found, uses_objects: search.uses_objects }
    }
}

/// A depth-first walk from one loop through its callees.
struct Search<'a> {
    facts: &'a Eligibility,
    forall: Forall,
    calls: Vec<CallStep>,
    visited: FxHashSet<Function>,
    found: Vec<Obstacle>,
    /// Where a string first ends, and whether the loop may store one that outlives it.
    first_free: Option<Obstacle>,
    stores_strings: bool,
    first_here: Option<Obstacle>,
    uses_objects: bool,
    /// An array on a thread's stack does not know its locale.
    first_local_array: Option<Operation>,
    asks_sublocale: bool,
}

impl Search<'_> {
    fn scan(&mut self, scope: Operation) {
        for operation in scope.descendants() {
            match operation.view() {
                View::Call(call) => self.follow(operation, self.facts.calls.callee(call)),
                View::Alloc(alloc) if alloc.capacity().is_some() => {
                    self.first_local_array.get_or_insert(operation);
                }
                View::Sublocale(_) => self.asks_sublocale = true,
                View::Alloc(alloc) => {
                    let name = Some(alloc.chapel_name()).filter(|name| !name.is_empty());
                    self.report(ObstacleKind::Allocation, name, operation);
                }
                View::Object(_) => self.uses_objects = true,
                View::On(_) => self.report(ObstacleKind::On, None, operation),
                View::ArrayCopy(copy) => {
                    self.stores_strings |= holds_pointers(copy.destination().ty().element());
                }
                View::Launch(_) => self.report(ObstacleKind::Runtime, None, operation),
                View::GlobalRef(reference) => {
                    let global: Global =
                        self.facts.symbols.find(reference.global()).expect("it was verified");
                    if self.calls.is_empty() {
                        self.check_capture(reference.result(), operation);
                    } else if !global.is_constant() {
                        self.report(ObstacleKind::OuterVariable, Some(global.chapel_name()), scope);
                    }
                }
                View::Element(element) => self.check_element(operation, element.writes()),
                View::ElementAt(element) => self.check_element(operation, element.writes()),
                View::Dereference(it) if it.is_reachable() => {
                    self.check_shared_memory(it.result(), operation)
                }
                View::Dereference(_) => self.report(ObstacleKind::HostPointer, None, operation),
                View::Address(address) => self.check_shared_memory(address.reference(), operation),
                _ => {}
            }
        }
    }

    fn follow(&mut self, call: Operation, callee: Function) {
        if let Some(entry) = callee.runtime_entry() {
            return self.check_runtime_call(call, entry);
        }
        if callee.libdevice_twin().is_some() || !self.visited.insert(callee) {
            return;
        }
        let name = callee.display_name();
        self.calls.push(CallStep {
            callee: name,
            declared: callee.location(),
            at: call.location(),
        });
        if callee.is_no_gpu() {
            self.report(ObstacleKind::NoGpuCallee, Some(name), *callee);
        } else if callee.is_extern() {
            self.report(ObstacleKind::Extern, Some(name), *callee);
        } else {
            if self.facts.recursive.contains(&callee) && !self.facts.allows_recursion {
                self.report(ObstacleKind::Recursion, Some(name), *callee);
            }
            self.scan(*callee);
        }
        self.calls.pop();
    }

    fn check_runtime_call(&mut self, call: Operation, entry: Runtime) {
        let obstacle = self.obstacle(obstacle_of(entry), None, call);
        if entry == Runtime::Deallocate {
            self.first_free.get_or_insert(obstacle);
        } else if entry == Runtime::Sublocale {
            self.first_here.get_or_insert(obstacle);
        } else if TextCall::of(entry.symbol()).is_none() && entry != Runtime::Spin {
            self.record(obstacle);
        }
    }

    fn check_element(&mut self, access: Operation, writes: bool) {
        self.stores_strings |= writes && holds_pointers(access.result().ty());
        if !reads_inner_array(access) {
            self.check_shared_memory(access.result(), access);
        }
    }

    /// A kernel gets a snapshot of a variable that holds arrays, so it must not store to one.
    fn check_capture(&mut self, capture: Value, at: Operation) {
        let symbols = &self.facts.symbols;
        let is_stored_to = || Effects::through(capture, *self.forall, symbols).may(Effects::WRITE);
        let is_reference = capture.ty().is_reference();
        self.stores_strings |= is_reference && holds_pointers(capture.ty()) && is_stored_to();
        let is_lost = match capture.ty().kind() {
            TypeKind::Ref(pointee) if holds_handles(pointee) => {
                hides_handles(pointee) || is_stored_to()
            }
            _ => hides_handles(capture.ty()),
        };
        if is_lost {
            self.report(ObstacleKind::IndirectArray, chapel_name(capture, symbols), at);
        }
    }

    /// An array in memory that the host shares is a pointer, which no launch translates.
    fn check_shared_memory(&mut self, reference: Value, at: Operation) {
        if holds_handles(reference.ty().element()) {
            let name = chapel_name(at.operands()[0], &self.facts.symbols);
            self.report(ObstacleKind::IndirectArray, name, at);
        }
    }

    fn report(&mut self, kind: ObstacleKind, name: Option<&'static str>, at: Operation) {
        self.record(self.obstacle(kind, name, at));
    }

    fn obstacle(&self, kind: ObstacleKind, name: Option<&'static str>, at: Operation) -> Obstacle {
        Obstacle { kind, name, at: at.location(), calls: self.calls.clone() }
    }

    /// Records an obstacle, unless the user would see it as one that is already recorded.
    fn record(&mut self, new: Obstacle) {
        let summary = |it: &Obstacle| {
            let cause = library_entry(it).is_none().then_some((it.kind, it.name));
            (cause, user_location(it).site())
        };
        if !self.found.iter().any(|old| summary(old) == summary(&new)) {
            self.found.push(new);
        }
    }
}

/// Whether a value of this type holds a reference to something that holds handles.
fn hides_handles(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Ref(pointee) => holds_handles(pointee),
        TypeKind::Tuple(parts) => parts.into_iter().any(hides_handles),
        _ => false,
    }
}
