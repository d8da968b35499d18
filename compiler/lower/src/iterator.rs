//! Inlining an iterator: its body goes where the loop is, and the loop's body at each `yield`.
//!
//! Under a parallel loop, the iterator's own parallel loops and tasks stay parallel, and take on
//! that loop's intents. Under any other they run in order.

use std::mem;
use std::rc::Rc;

use belfry_typed::{
    self as typed, Expr, ExprKind, FunctionId, Loop, Node, Reduction, Stmt, StmtKind,
};

use crate::body::{Body, Consumer, Sink, Surroundings};
use crate::place::Place;
use crate::scope::{Cleanup, Handler, Landing};

/// Beyond this many copies of a loop's body, a fiber is the better bargain.
const MOST_YIELDS: usize = 32;

impl<'p> Body<'_, 'p> {
    pub fn run_iterator(&mut self, call: &'p Expr, sink: Sink<'p>) {
        let (id, arguments) = iterator_call(call);
        let (function, code) = (&self.program.functions[id], self.code_of(id));
        let is_recursive = self.consumers.iter().any(|consumer| consumer.iterator == id);
        let copies = Node::Block(code).descendants().filter(|&node| is_yield(node)).count();
        let leaves = sink.leaves || self.unwinds(Node::Expr(call));
        if is_recursive || copies > MOST_YIELDS || leaves && yields_under_on(code) {
            return self.drive_fiber(call, sink);
        }
        let places = self.arguments(id, arguments);
        let source_line = self.unit.implicit[id].source_line.then(|| self.source_line());
        let handler = if function.throws { self.handler() } else { Handler::Halt };
        let inner = Surroundings { handler, source_line, inlined_at: Some(self.b.location) };

        // The loop's body may inline this very iterator again.
        let bindings = Rc::new(self.bindings());
        self.scoped(|body| {
            body.add_cleanup(Cleanup::Restore(bindings.clone()));
            for (&parameter, place) in function.parameters.iter().zip(places) {
                body.receive(parameter, place);
            }
            let outer = body.exchange(inner);
            body.iterate(id, sink, outer);
            body.exchange(outer);
        });
        self.restore(&bindings);
    }

    /// The body of the iterator `id`, as that of a function of its own.
    pub fn iterate_here(&mut self, id: FunctionId, sink: Sink<'p>) {
        let outer = Surroundings {
            handler: Handler::Halt,
            source_line: self.source_line,
            inlined_at: None,
        };
        self.iterate(id, sink, outer);
    }

    fn iterate(&mut self, iterator: FunctionId, sink: Sink<'p>, outer: Surroundings) {
        let location = self.b.location;
        self.branching(|body| {
            let end = body.landing();
            body.consumers.push(Consumer { iterator, sink, end, outer, location });
            body.block(body.code_of(iterator));
            body.consumers.pop();
            body.fall_into(end.block);
        });
    }

    pub fn code_of(&self, iterator: FunctionId) -> &'p typed::Block {
        let typed::Body::Chapel(code) = &self.program.functions[iterator].body else {
            unreachable!("an iterator has a body")
        };
        code
    }

    fn exchange(&mut self, new: Surroundings) -> Surroundings {
        let old = Surroundings {
            handler: self.handler(),
            source_line: self.source_line,
            inlined_at: self.inlined_at,
        };
        self.handlers.pop();
        self.handlers.push(new.handler);
        (self.source_line, self.inlined_at) = (new.source_line, new.inlined_at);
        old
    }

    pub fn yield_statement(&mut self, element: &'p Expr) {
        let consumer = self.consumers.last().expect("only an iterator yields");
        let element = match self.program.returns_reference(consumer.iterator) {
            true => self.place(element),
            false => Place::Value(self.take(element)),
        };
        let consumer = self.consumers.pop().expect("it was there");
        let own = self.exchange(consumer.outer);
        let location = mem::replace(&mut self.b.location, consumer.location);
        self.as_copy(|body| body.scoped(|body| (consumer.sink.receive)(body, element)));
        self.b.location = location;
        self.exchange(own);
        self.consumers.push(consumer);
    }

    /// Where a `return` goes, if an iterator is being lowered.
    pub fn end_of_iterator(&self) -> Option<Landing> {
        self.consumers.last().map(|consumer| consumer.end)
    }

    /// Whether `code` yields to a loop that may leave its body early.
    pub fn yields_to_leaver(&self, code: Node) -> bool {
        self.consumers.last().is_some_and(|consumer| consumer.sink.leaves) && yields(code)
    }

    /// Whether `a_loop` may run in parallel, given what it yields to.
    pub fn may_divide(&self, a_loop: &Loop) -> bool {
        !yields(Node::Block(&a_loop.body)) || !self.served(Node::Block(&a_loop.body)).is_empty()
    }

    /// The parallel loops whose bodies `code` runs by yielding, the nearest first.
    pub fn served(&self, code: Node) -> Vec<&'p Loop> {
        let mut loops: Vec<&Loop> = Vec::new();
        for consumer in self.consumers.iter().rev() {
            if !yields(loops.last().map_or(code, |last| Node::Block(&last.body))) {
                break;
            }
            loops.extend(consumer.sink.parallel);
            if consumer.sink.parallel.is_none() {
                break;
            }
        }
        loops
    }

    /// The reductions that `code` takes part in by yielding.
    pub fn served_reductions(&self, code: Node) -> Vec<&'p Reduction> {
        self.served(code).into_iter().flat_map(|served| &served.reductions).collect()
    }
}

pub fn iterator_call(call: &Expr) -> (FunctionId, &[Expr]) {
    let ExprKind::Call { function, arguments, .. } = &call.kind else {
        unreachable!("a stream holds the call of an iterator")
    };
    (*function, arguments)
}

fn is_yield(node: Node) -> bool {
    matches!(node, Node::Stmt(Stmt { kind: StmtKind::Yield(_), .. }))
}

pub fn yields(code: Node) -> bool {
    code.descendants().any(is_yield)
}

/// No jump can leave an `on` statement.
pub fn yields_under_on(code: &typed::Block) -> bool {
    Node::Block(code).descendants().any(|node| {
        matches!(node, Node::Stmt(Stmt { kind: StmtKind::On { .. }, .. })) && yields(node)
    })
}
