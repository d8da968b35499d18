//! Loops over iterands, and the lazy values that loops consume.

use belfry_dialects::Value;
use belfry_dialects::ops::{self, Forall};
use belfry_typed::{
    Assertion, Block, Elemental, FunctionId, Loop, LoopKind, Node, Reduction, Stmt, TypeId,
    VariableId,
};

use crate::body::Body;
use crate::implicit::Uses;
use crate::place::Place;
use crate::space::{Space, Zip};
use crate::spread::Dealt;

/// All of a `par.forall` but its iteration.
pub struct Header<'v, 'p> {
    pub kind: ops::LoopKind,
    pub extents: &'v [Value],
    pub identities: &'v [Value],
    pub privates: Vec<&'p Block>,
    pub assertion: Option<Assertion>,
    pub dealt: Option<Dealt>,
    /// Whether it names a distributed array.
    pub is_distant: bool,
}

/// A `par.forall`, with any `par.spread` around it.
pub struct Parallel {
    pub totals: Vec<Value>,
    /// The blocks that merge two sets of totals, for the caller to fill.
    pub combiners: Vec<belfry_dialects::Block>,
}

impl<'p> Body<'_, 'p> {
    pub fn for_loop(&mut self, whole: &'p Stmt, a_loop: &'p Loop) {
        let is_divided = a_loop.kind != LoopKind::Serial;
        if a_loop.iterands.iter().any(|it| it.is_stream() || self.unwinds_in(it))
            || is_divided && !self.may_divide(a_loop)
        {
            return self.stream_loop(whole, a_loop);
        }
        let zip = self.zip(&a_loop.iterands, a_loop.kind == LoopKind::Serial);
        let kind = match a_loop.kind {
            LoopKind::Foreach => ops::LoopKind::Foreach,
            LoopKind::Forall => ops::LoopKind::Forall,
            LoopKind::Expression => ops::LoopKind::Expression,
            LoopKind::Initializer => ops::LoopKind::Initializer,
            LoopKind::Serial => {
                self.statements(&a_loop.privates.statements);
                let mut iteration =
                    |body: &mut Self, positions: &[Value]| body.iteration(&zip, positions, a_loop);
                return self.count(zip.extents(), self.is_left_early(whole), &mut iteration);
            }
        };
        self.parallel_loop(kind, &zip, a_loop);
    }

    fn parallel_loop(&mut self, kind: ops::LoopKind, zip: &Zip<'p>, a_loop: &'p Loop) {
        // A loop in an iterator stands for the loop that it yields to.
        let code = Node::Block(&a_loop.body);
        let (served, shares) = (self.served(code), self.served_reductions(code));
        let assertion = served.iter().fold(a_loop.assertion, |it, served| it.or(served.assertion));
        if let Some(consumer) = self.consumers.iter().rev().take(served.len()).next_back() {
            self.b.location = consumer.location;
        }
        let mut targets: Vec<_> =
            a_loop.reductions.iter().map(|it| self.place(&it.target)).collect();
        targets.extend(shares.iter().map(|it| self.variable(it.accumulator)));
        let reductions: Vec<_> = a_loop.reductions.iter().chain(shares).collect();
        let identities: Vec<_> = reductions.iter().map(|it| self.take(&it.identity)).collect();
        let iteration = |body: &mut Self, positions: &[Value], accumulators: &[Value]| {
            for (reduction, &accumulator) in reductions.iter().zip(accumulators) {
                body.declare(reduction.accumulator, Some(accumulator));
            }
            body.iteration(zip, positions, a_loop);
            let reached = if body.reachable { &reductions[..] } else { &[] };
            reached.iter().map(|reduction| body.read(reduction.accumulator)).collect()
        };
        let privates = served.iter().rev().chain([&a_loop]).map(|it| &it.privates).collect();
        let dealt = self.dealt(zip.leader()).filter(|_| kind != ops::LoopKind::Foreach);
        let iterated = a_loop.iterands.iter().map(|it| Node::Expr(it.source.expression()));
        let is_distant = self.meets_distribution(&Vec::from_iter(iterated.chain([code])));
        let header = Header {
            kind,
            extents: zip.extents(),
            identities: &identities,
            privates,
            assertion,
            dealt,
            is_distant,
        };
        let forall = self.with_captures(&a_loop.task_code(), &a_loop.shared, |body| {
            body.forall(header, iteration)
        });
        if !reductions.is_empty() {
            self.finish_reductions(forall, &reductions, targets);
        }
    }

    fn iteration(&mut self, zip: &Zip<'p>, positions: &[Value], a_loop: &'p Loop) {
        self.scoped(|body| {
            body.bind_indices(zip, positions);
            body.show_in_loop(a_loop);
            body.block(&a_loop.body);
        });
    }

    /// `iteration` takes the positions and the accumulators, and returns the new accumulators.
    pub fn forall(
        &mut self,
        mut header: Header<'_, 'p>,
        iteration: impl FnOnce(&mut Self, &[Value], &[Value]) -> Vec<Value>,
    ) -> Parallel {
        let Some(dealt) = header.dealt.take() else {
            let forall = self.forall_here(header, iteration);
            return Parallel {
                totals: forall.results(),
                combiners: forall.combine().blocks().collect(),
            };
        };
        let piece = self.spread(dealt, header.identities);
        let mut combiners = Vec::from_iter(piece.op.combine().blocks());
        self.in_par_region(piece.op.body().entry(), |body| {
            let header = Header { extents: &piece.extents, is_distant: true, ..header };
            let forall = body.forall_here(header, |body, own, totals| {
                iteration(body, &piece.positions(body, own), totals)
            });
            combiners.extend(forall.combine().blocks());
            forall.results()
        });
        Parallel { totals: piece.op.results(), combiners }
    }

    fn forall_here(
        &mut self,
        Header { kind, extents, identities, privates, assertion, is_distant, .. }: Header<'_, 'p>,
        iteration: impl FnOnce(&mut Self, &[Value], &[Value]) -> Vec<Value>,
    ) -> Forall {
        let lowered = assertion.map(|assertion| match assertion {
            Assertion::OnGpu => ops::Assertion::OnGpu,
            Assertion::Eligible => ops::Assertion::Eligible,
        });
        let forall =
            self.b.forall(kind, extents, identities).set_assertion(lowered).set_distant(is_distant);
        let (privates, start) = (self.start_tasks(forall, &privates), forall.body().entry());
        self.in_par_region(start, |body| {
            if assertion == Some(Assertion::OnGpu) {
                body.b.assert_on_gpu();
            }
            let arguments = start.arguments();
            body.enter_task(&privates, &forall.privates());
            iteration(
                body,
                &arguments[..extents.len()],
                &arguments[extents.len()..][..identities.len()],
            )
        });
        forall
    }

    /// Fills in how accumulators merge, and merges each total into its target.
    fn finish_reductions(
        &mut self,
        forall: Parallel,
        reductions: &[&Reduction],
        targets: Vec<Place>,
    ) {
        for start in forall.combiners {
            self.in_par_region(start, |body| {
                let sides =
                    |index| [start.argument(index), start.argument(reductions.len() + index)];
                let each = reductions.iter().enumerate();
                each.map(|(index, reduction)| body.combine(reduction.combine, sides(index)))
                    .collect()
            });
        }
        for ((reduction, target), total) in reductions.iter().zip(targets).zip(forall.totals) {
            self.merge(reduction, &target, total);
        }
    }

    pub fn merge(&mut self, reduction: &Reduction, target: &Place, share: Value) {
        let before = self.load(target);
        let after = self.combine(reduction.combine, [before, share]);
        self.store(after, target);
    }

    pub fn combine(&mut self, function: FunctionId, sides: [Value; 2]) -> Value {
        let combined = self.call_with(function, sides.map(Place::Value).to_vec());
        combined.expect("it returns the combination")
    }

    /// Runs `emit` with each outer variable that `code` uses read once, here, as Chapel's default
    /// intent says. A kernel then captures values, and an address only for what is `shared`.
    pub fn with_captures<T>(
        &mut self,
        code: &[Node],
        shared: &[VariableId],
        emit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let uses = Uses::of(code, self.program);
        let outside = self.variables.clone();
        for id in uses.with_callees(&self.unit.implicit) {
            let variable = &self.program.variables[id];
            if variable.owner.is_none() || outside.contains_key(&id) {
                // A nested procedure reaches the variable itself, whatever the loop's intents.
                let by_reference = shared.contains(&id)
                    || self.program.types.holds_synchronizer(self.program.type_of(id))
                    || variable.mutated && !uses.variables.contains(&id);
                let captured = match self.variable(id) {
                    parts @ Place::Parts(_) => self.settled(parts, variable.stored, true),
                    place if by_reference => {
                        Place::passed(self.passable(&place, self.program.type_of(id)))
                    }
                    place => Place::Value(self.load(&place)),
                };
                self.variables.insert(id, captured);
            }
        }
        let result = emit(self);
        self.variables = outside;
        result
    }

    pub fn elemental(&mut self, elemental: &'p Elemental, element: TypeId) -> Space<'p> {
        let zip = self.zip(&elemental.iterands, elemental.serial);
        let emit = |body: &mut Self| {
            let op = body.b.elemental(zip.extents(), body.unit.ty(element));
            let start = op.body().entry();
            body.in_par_region(start, |body| {
                body.bind_indices(&zip, &start.arguments());
                for iterand in &elemental.iterands {
                    body.show(iterand.index, Some(elemental.value.span));
                }
                vec![body.take(&elemental.value)]
            });
            op.result()
        };
        let expr = if elemental.serial {
            emit(self)
        } else {
            self.with_captures(&[Node::Expr(&elemental.value)], &elemental.shared, emit)
        };
        Space::lazy(expr, zip.into_leader())
    }
}
