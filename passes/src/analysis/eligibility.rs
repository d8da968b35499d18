//! Whether a parallel loop can run on a GPU, and every reason why not.

use belfry_dialects::ops::{
    Call, CallStep, Forall, Function, Global, If, Obstacle, ObstacleKind, Store, View,
};
use belfry_dialects::{Module, Operation, SymbolTable, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::arrays::LocalArray;
use super::call_graph::CallGraph;
use super::captures::{chapel_name, free_values};
use super::delegation::Delegation;
use super::effects::Effects;
use super::layout::{holds_handles, holds_pointers};
use super::references::{final_uses, frees_through};
use super::slices::is_inside;
use super::weight::long_formulas;
use crate::Runtime;
use crate::report::explain::{library_entry, user_location};
use crate::runtime::obstacle_of;

/// Whether `forall` is eligible, and not inside another loop that is.
pub fn becomes_kernel(forall: Forall) -> bool {
    let mut around = forall.ancestors().skip(1).filter_map(Operation::to::<Forall>);
    forall.is_eligible() && !around.any(Forall::is_eligible)
}

pub struct Eligibility {
    pub calls: CallGraph,
    pub recursive: FxHashSet<Function>,
    pub long_formulas: FxHashSet<Function>,
    pub symbols: SymbolTable,
    pub delegation: Delegation,
    allows_recursion: bool,
}

pub struct Findings {
    /// What keeps the loop off a GPU, in the order in which execution would meet it.
    pub obstacles: Vec<Obstacle>,
    /// Its arrays that have no room yet. Each is an obstacle, unless the host can bound its size.
    pub arrays: Vec<Obstacle>,
}

impl Eligibility {
    pub fn of(module: &Module) -> Self {
        let (calls, symbols) = (CallGraph::of(module), module.symbols());
        let (recursive, delegation) = (calls.recursive(), Delegation::of(&calls));
        Self {
            long_formulas: long_formulas(&calls),
            calls,
            recursive,
            symbols,
            delegation,
            allows_recursion: module.target().gpu_recursion,
        }
    }

    pub fn examine(&self, forall: Forall) -> Findings {
        let mut search = Search {
            facts: self,
            forall,
            calls: Vec::new(),
            is_rare: false,
            visited: FxHashSet::default(),
            found: Vec::new(),
            arrays: Vec::new(),
            first_here: None,
            strings: Strings::default(),
        };
        search.strings.are_stored = forall.results().iter().any(|it| holds_pointers(it.ty()));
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
        if let Some(obstacle) = std::mem::take(&mut search.strings).obstacle() {
            search.record(obstacle);
        }
        // The host answers for `here` and finds room, which it cannot in a callee that is not inlined.
        if search.visited.iter().any(|(callee, _)| self.recursive.contains(callee)) {
            let left =
                std::mem::take(&mut search.arrays).into_iter().chain(search.first_here.take());
            left.for_each(|obstacle| search.record(obstacle));
        }
        Findings { obstacles: search.found, arrays: search.arrays }
    }
}

/// Whether the host makes this call before a loop, for all its iterations.
pub fn is_asked_once(entry: Runtime) -> bool {
    matches!(entry, Runtime::Sublocale | Runtime::Node | Runtime::NodeCount | Runtime::Locales)
}

/// Whether `choice` asks if it is in an eligible loop. If so, such a loop has only its first arm.
pub fn asks_if_eligible(choice: If) -> bool {
    let test = choice.condition().definition().map(Operation::operands).unwrap_or_default();
    let call = test.first().and_then(|it| it.defined_by::<Call>());
    call.is_some_and(|it| it.callee() == Runtime::IsInEligibleLoop.symbol())
}

/// A kernel's copy of a string shares the bytes of the original, and owns none.
#[derive(Default)]
struct Strings {
    first_copy: Option<Obstacle>,
    first_end: Option<Obstacle>,
    /// Whether the loop may store one where it outlives the loop, or have the host keep one.
    are_stored: bool,
    are_kept: bool,
}

impl Strings {
    fn obstacle(self) -> Option<Obstacle> {
        let copy = self.first_copy.filter(|_| self.are_stored || self.are_kept);
        copy.or(self.first_end.filter(|_| self.are_stored))
    }
}

/// A depth-first walk from one loop through its callees.
struct Search<'a> {
    facts: &'a Eligibility,
    forall: Forall,
    calls: Vec<CallStep>,
    /// Whether one of those calls is on a rare path.
    is_rare: bool,
    /// Each callee, and whether it was on a rare path.
    visited: FxHashSet<(Function, bool)>,
    found: Vec<Obstacle>,
    arrays: Vec<Obstacle>,
    first_here: Option<Obstacle>,
    strings: Strings,
}

impl Search<'_> {
    fn scan(&mut self, scope: Operation) {
        let choices = scope.find_all::<If>().into_iter().filter(|&it| asks_if_eligible(it));
        let skipped: FxHashSet<_> = choices.flat_map(|it| it.else_region().descendants()).collect();
        for operation in scope.descendants().into_iter().filter(|it| !skipped.contains(it)) {
            match operation.view() {
                View::Call(call) => self.follow(call),
                View::Alloc(alloc) if alloc.capacity().is_some() => {}
                View::Scratch(it) if self.calls.is_empty() && !is_inside(it.room(), scope) => {}
                _ if let Some(array) = LocalArray::of(operation) => {
                    self.note_array(array.name, operation)
                }
                View::On(_) | View::Spread(_) => self.report(ObstacleKind::On, None, operation),
                View::ArrayCopy(copy) => {
                    self.strings.are_stored |= holds_pointers(copy.destination().ty().element());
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
                View::Element(_) | View::ElementAt(_) | View::Object(_) | View::Dereference(_) => {
                    self.check_stores(operation.result(), scope, operation);
                }
                _ => {}
            }
        }
    }

    fn follow(&mut self, call: Call) {
        let Eligibility { calls, delegation, symbols, recursive, .. } = self.facts;
        let callee = calls.callee(call);
        if call.is_rare() && !self.is_rare {
            // A tuple that is passed by value may be a string that is given away.
            let is_given =
                |it: Value| matches!(it.ty().kind(), TypeKind::Tuple(_)) && holds_pointers(it.ty());
            self.strings.are_kept |=
                call.arguments().into_iter().any(|it| is_given(it) && !is_hosts(it));
        }
        let is_rare = self.is_rare || call.is_rare();
        if delegation.takes(call, callee, is_rare, *self.forall, symbols) {
            // C's strings end in a NUL, which a part of another lacks.
            self.strings.are_kept |= callee.runtime_entry() == Some(Runtime::TextPrintf);
            return;
        }
        if let Some(entry) = callee.runtime_entry() {
            return self.check_runtime_call(*call, entry);
        }
        // It may be to an element or an object, which only the callee shows.
        for result in call.results().into_iter().filter(|it| it.ty().is_reference()) {
            self.check_stores(result, call.block().parent(), *call);
        }
        let is_rare = is_rare && !recursive.contains(&callee);
        let has_device_code = callee.libdevice_twin().is_some() || callee.is_on_device();
        if has_device_code || !self.visited.insert((callee, is_rare)) {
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
            if recursive.contains(&callee) && !self.facts.allows_recursion {
                self.report(ObstacleKind::Recursion, Some(name), *callee);
            }
            let was_rare = std::mem::replace(&mut self.is_rare, is_rare);
            self.scan(*callee);
            self.is_rare = was_rare;
        }
        self.calls.pop();
    }

    fn check_runtime_call(&mut self, call: Operation, entry: Runtime) {
        let obstacle = self.obstacle(obstacle_of(entry), None, call);
        match entry {
            Runtime::Duplicate => _ = self.strings.first_copy.get_or_insert(obstacle),
            Runtime::Deallocate => _ = self.strings.first_end.get_or_insert(obstacle),
            _ if is_asked_once(entry) => _ = self.first_here.get_or_insert(obstacle),
            Runtime::Spin | Runtime::IsInEligibleLoop => {}
            _ => self.record(obstacle),
        }
    }

    fn note_array(&mut self, name: &'static str, at: Operation) {
        let name = Some(name).filter(|name| !name.is_empty());
        self.arrays.push(self.obstacle(ObstacleKind::Allocation, name, at));
    }

    /// A reference in an outer variable leads to the host's stack.
    fn check_capture(&mut self, capture: Value, at: Operation) {
        let is_lost = match capture.ty().kind() {
            TypeKind::Ref(pointee) => hides_handles(pointee),
            _ => hides_handles(capture.ty()),
        };
        if is_lost {
            self.report(ObstacleKind::IndirectArray, chapel_name(capture, &self.facts.symbols), at);
        } else if capture.ty().is_reference() {
            self.check_stores(capture, *self.forall, at);
        }
    }

    /// Looks at what `scope` may store through a `reference` to memory that outlives an iteration.
    fn check_stores(&mut self, reference: Value, scope: Operation, at: Operation) {
        let (symbols, pointee) = (&self.facts.symbols, reference.ty().element());
        // A kernel frees nothing, since its own arrays are on its stack.
        if holds_handles(pointee) && frees_through(reference, scope, symbols) {
            return self.report(ObstacleKind::IndirectArray, None, at);
        }
        let is_read_only = match reference.definition().map(Operation::view) {
            Some(View::Element(it)) => !it.writes(),
            Some(View::ElementAt(it)) => !it.writes(),
            _ => false,
        };
        if is_read_only || !holds_handles(pointee) && !holds_pointers(pointee) {
            return;
        }
        for (user, part) in final_uses(reference, scope, symbols) {
            let is_store = match user.view() {
                View::Address(it) => it.escapes(),
                View::Pin(_) | View::Unpin(_) => false,
                _ => Effects::on(user, part).may(Effects::WRITE),
            };
            let is_made_by_host =
                self.is_rare || user.to::<Store>().is_some_and(|it| is_hosts(it.value()));
            self.strings.are_stored |= is_store && holds_pointers(part.ty()) && !is_made_by_host;
            if is_store && holds_handles(part.ty().element()) {
                let holder =
                    if at.results() == [reference] { at.operands().first().copied() } else { None };
                let name = chapel_name(holder.unwrap_or(reference), symbols);
                self.report(ObstacleKind::IndirectArray, name, at);
            }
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
        match self.found.iter_mut().find(|old| summary(old) == summary(&new)) {
            None => self.found.push(new),
            // A writer takes a lock first, which is beside the point.
            Some(old) if new.kind == ObstacleKind::Output => *old = new,
            Some(_) => {}
        }
    }
}

/// Whether any string in `value` has been made on a rare path, so that it has bytes of its own.
fn is_hosts(value: Value) -> bool {
    value.defined_by::<Call>().is_some_and(Call::is_rare)
}

/// Whether a value of this type holds a reference to something that holds handles.
fn hides_handles(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Ref(pointee) => holds_handles(pointee),
        TypeKind::Tuple(parts) => parts.into_iter().any(hides_handles),
        _ => false,
    }
}
