//! Serial control flow: `scf` where control enters at the top and leaves at the bottom, and `cf`
//! blocks where a `break`, a `continue` or a `return` passes through.

use std::iter::successors;

use belfry_diagnostics::Span;
use belfry_dialects::ops::IntPredicate;
use belfry_dialects::{Block, Type, Value};
use belfry_typed::{self as typed, Expr, LabelId, Node, Stmt, StmtKind};

use crate::body::Body;
use crate::scope::{Blocks, Landing};

/// A longer chain of `else if`s or `when`s gets blocks side by side, since MLIR's cost for an
/// operation grows with its depth.
const LONGEST_NESTED_CHAIN: usize = 32;

/// One test of such a chain.
#[derive(Clone, Copy)]
struct Link<'p> {
    span: Span,
    condition: &'p Expr,
    then: &'p typed::Block,
    otherwise: &'p typed::Block,
}

impl<'p> Link<'p> {
    fn next(&self) -> Option<Link<'p>> {
        match (&self.otherwise.statements[..], self.otherwise.label) {
            ([Stmt { kind: StmtKind::If { condition, then, otherwise }, span }], None) => {
                Some(Link { span: *span, condition, then, otherwise })
            }
            _ => None,
        }
    }
}

impl<'p> Body<'_, 'p> {
    pub fn block(&mut self, block: &'p typed::Block) {
        match block.label {
            None => self.scoped(|body| body.statements_of(block)),
            Some(label) => self.branching(|body| body.labelled_block(block, label)),
        }
    }

    /// Runs `emit` where it may add blocks. It must leave control at its end.
    pub fn branching(&mut self, emit: impl FnOnce(&mut Self)) {
        if self.blocks == Blocks::Several {
            return emit(self);
        }
        let region = self.b.execute_region(&[]);
        self.in_region(region.body().entry(), Blocks::Several, |body| {
            emit(body);
            body.b.scf_yield(&[]);
        });
    }

    fn labelled_block(&mut self, block: &'p typed::Block, label: LabelId) {
        let end = self.b.new_block(&[]);
        self.scoped(|body| {
            body.scopes.last_mut().expect("a scope has just begun").exit = Some((label, end));
            body.statements_of(block);
        });
        self.fall_into(end);
    }

    pub fn exit(&mut self, label: LabelId) {
        let target = self.scopes.iter().enumerate().rev().find_map(|(depth, scope)| {
            let (_, block) = scope.exit.filter(|&(own, _)| own == label)?;
            Some(Landing { depth, block })
        });
        self.land(target.expect("a jump is inside the block that it names"));
    }

    pub fn if_statement(
        &mut self,
        whole: &Stmt,
        condition: &'p Expr,
        then: &'p typed::Block,
        otherwise: &'p typed::Block,
    ) {
        let first = Link { span: whole.span, condition, then, otherwise };
        let chain: Vec<_> = successors(Some(first), Link::next).collect();
        if chain.len() > LONGEST_NESTED_CHAIN {
            return self.branching(|body| body.flat_chain(&chain));
        }
        if self.is_left_early(whole) {
            return self.flat_chain(&[first]);
        }
        let condition = self.scoped(|body| body.value(condition));
        self.either(condition, |body| body.branch(then), |body| body.branch(otherwise));
    }

    fn flat_chain(&mut self, chain: &[Link<'p>]) {
        let mut end = None;
        let mut arm = |body: &mut Self, arm| {
            body.branch(arm);
            if body.reachable {
                let end = *end.get_or_insert_with(|| body.b.new_block(&[]));
                body.jump(end, &[]);
            }
        };
        for link in chain {
            self.at(link.span, |body| {
                let condition = body.scoped(|body| body.value(link.condition));
                let [then, otherwise] = [(); 2].map(|()| body.b.new_block(&[]));
                body.b.branch_if(condition, then, otherwise);
                body.continue_in(then);
                arm(body, link.then);
                body.continue_in(otherwise);
            });
        }
        arm(self, chain.last().expect("a chain has a link").otherwise);
        if let Some(end) = end {
            self.continue_in(end);
        }
    }

    fn branch(&mut self, arm: &'p typed::Block) {
        self.rare_if(arm.always_fails(self.program), |body| body.block(arm));
    }

    /// The conditional expression `whole`, whose arms yield what the closures return.
    pub fn select(
        &mut self,
        whole: &Expr,
        condition: Value,
        results: &[Type],
        then: impl FnOnce(&mut Self) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        if !self.unwinds(Node::Expr(whole)) {
            return self.choose(condition, results, then, otherwise);
        }
        let (first, second, end) =
            (self.b.new_block(&[]), self.b.new_block(&[]), self.b.new_block(results));
        self.b.branch_if(condition, first, second);
        self.arm(first, then, end);
        self.arm(second, otherwise, end);
        self.continue_in(end);
        end.arguments()
    }

    fn arm(&mut self, start: Block, emit: impl FnOnce(&mut Self) -> Vec<Value>, end: Block) {
        self.continue_in(start);
        let values = self.scoped(emit);
        self.jump(end, &values);
    }

    /// An `scf.if` whose arms yield what the closures return.
    pub fn choose(
        &mut self,
        condition: Value,
        results: &[Type],
        then: impl FnOnce(&mut Self) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let choice = self.b.scf_if(condition, results);
        self.in_scf_region(choice.then_region().entry(), then);
        self.in_scf_region(choice.else_region().entry(), otherwise);
        choice.results()
    }

    /// An `scf.if` without results.
    pub fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.choose(condition, &[], yielding_nothing(then), yielding_nothing(otherwise));
    }

    pub fn while_loop(&mut self, whole: &Stmt, condition: &'p Expr, repeated: &'p typed::Block) {
        if !self.is_left_early(whole) {
            let repeat = self.b.scf_while(&[]);
            self.in_region(repeat.before().entry(), Blocks::One, |body| {
                let holds = body.scoped(|body| body.value(condition));
                body.b.scf_condition(holds, &[]);
            });
            return self.in_scf_region(
                repeat.after().entry(),
                yielding_nothing(|body: &mut Self| body.block(repeated)),
            );
        }
        let [test, start, end] = [(); 3].map(|()| self.b.new_block(&[]));
        self.fall_into(test);
        let holds = self.scoped(|body| body.value(condition));
        self.b.branch_if(holds, start, end);
        self.continue_in(start);
        self.block(repeated);
        self.jump(test, &[]);
        self.continue_in(end);
    }

    /// Runs `iteration` for each position in a box of these `extents`, in row-major order.
    pub fn count(
        &mut self,
        extents: &[Value],
        left_early: bool,
        iteration: &mut dyn FnMut(&mut Self, &[Value]),
    ) {
        self.count_within(&[], extents, left_early, iteration);
    }

    /// The loops over `extents`, inside those that have reached the `outer` positions.
    fn count_within(
        &mut self,
        outer: &[Value],
        extents: &[Value],
        left_early: bool,
        iteration: &mut dyn FnMut(&mut Self, &[Value]),
    ) {
        let Some((&extent, inner)) = extents.split_first() else { return iteration(self, outer) };
        let mut nested = |body: &mut Self, position| {
            body.count_within(&[outer, &[position]].concat(), inner, left_early, iteration)
        };
        let (zero, one) = (self.b.i64(0), self.b.i64(1));
        if !left_early {
            let start = self.b.scf_for(zero, extent, one, &[]).body().entry();
            return self
                .in_scf_region(start, yielding_nothing(|body| nested(body, start.argument(0))));
        }
        let (test, start, end) =
            (self.b.new_block(&[Type::i64()]), self.b.new_block(&[]), self.b.new_block(&[]));
        let position = test.argument(0);
        self.jump(test, &[zero]);
        self.continue_in(test);
        self.b.branch_if(self.b.compare(IntPredicate::LessUnsigned, position, extent), start, end);
        self.continue_in(start);
        nested(self, position);
        if self.reachable {
            self.jump(test, &[self.b.add(position, one)]);
        }
        self.continue_in(end);
    }

    pub fn in_par_region(&mut self, start: Block, emit: impl FnOnce(&mut Self) -> Vec<Value>) {
        self.in_region(start, Blocks::Several, |body| {
            let results = body.halting(|body| body.scoped(emit));
            if body.reachable {
                body.b.par_yield(&results);
            }
        });
    }

    fn in_scf_region(&mut self, start: Block, emit: impl FnOnce(&mut Self) -> Vec<Value>) {
        self.in_region(start, Blocks::One, |body| {
            let results = body.scoped(emit);
            body.b.scf_yield(&results);
        });
    }

    pub fn in_region(&mut self, start: Block, blocks: Blocks, emit: impl FnOnce(&mut Self)) {
        let outer = (self.b, self.blocks, self.reachable);
        (self.b, self.blocks) = (self.b.in_block(start), blocks);
        emit(self);
        (self.b, self.blocks, self.reachable) = outer;
    }

    pub fn jump(&mut self, to: Block, arguments: &[Value]) {
        if std::mem::take(&mut self.reachable) {
            self.b.branch(to, arguments);
        }
    }

    pub fn continue_in(&mut self, block: Block) {
        (self.b, self.reachable) = (self.b.in_block(block), true);
    }

    /// Goes on in `block`, which other code may jump to as well.
    pub fn fall_into(&mut self, block: Block) {
        self.jump(block, &[]);
        self.continue_in(block);
    }

    /// A new block outside every scope that begins from here on.
    pub fn landing(&self) -> Landing {
        Landing { depth: self.scopes.len(), block: self.b.new_block(&[]) }
    }

    pub fn land(&mut self, landing: Landing) {
        self.clean_up_to(landing.depth, None);
        self.jump(landing.block, &[]);
    }

    pub fn go_on_if(&mut self, holds: Value, otherwise: Landing) {
        let (go_on, leave) = (self.b.new_block(&[]), self.b.new_block(&[]));
        self.b.branch_if(holds, go_on, leave);
        self.continue_in(leave);
        self.land(otherwise);
        self.continue_in(go_on);
    }

    /// Whether control may leave `stmt` other than at its end.
    pub fn is_left_early(&self, stmt: &Stmt) -> bool {
        self.leaves(stmt, Node::Stmt(stmt))
    }

    /// As [`Self::is_left_early`], counting only the errors and the yields of `part`.
    pub fn leaves(&self, stmt: &Stmt, part: Node) -> bool {
        jumps_out(stmt) || self.unwinds(part) || self.yields_to_leaver(part)
    }
}

pub fn yielding_nothing<B>(emit: impl FnOnce(&mut B)) -> impl FnOnce(&mut B) -> Vec<Value> {
    |body| {
        emit(body);
        Vec::new()
    }
}

fn jumps_out(stmt: &Stmt) -> bool {
    let mut inner_labels = Vec::new();
    Node::Stmt(stmt).descendants().any(|node| match node {
        Node::Block(block) => {
            inner_labels.extend(block.label);
            false
        }
        Node::Stmt(Stmt { kind: StmtKind::Return(_), .. }) => true,
        Node::Stmt(Stmt { kind: StmtKind::Exit(label), .. }) => !inner_labels.contains(label),
        _ => false,
    })
}
