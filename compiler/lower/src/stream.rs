//! Streams: lazy values whose elements come one after the other, in a number that nothing knows.
//! An iterator is one, and so is whatever is computed from one.
//!
//! The first stream of a loop *drives* it: its code goes around the loop's body. Every other iterand
//! follows with a cursor.

use std::rc::Rc;

use belfry_dialects::Value;
use belfry_dialects::ops::IntPredicate;
use belfry_typed::{
    Elemental, Expr, ExprKind, Iterand, Loop, LoopKind, Node, Source, Stmt, VariableId,
};

use crate::body::{Body, Sink};
use crate::fiber::Fiber;
use crate::place::Place;
use crate::scope::Landing;
use crate::space::{Space, UNEQUAL_LENGTHS};

enum Cursor<'p> {
    /// With the number of elements taken so far.
    Counted(Space<'p>, Value),
    /// With whether it has an end.
    Fiber(Fiber, bool),
    Mapped(&'p Elemental, Vec<(VariableId, Cursor<'p>)>),
}

/// What it means if a cursor has no next element.
#[derive(Clone, Copy, PartialEq)]
enum Shortfall {
    EndsTheLoop,
    IsAnError,
}

impl<'p> Body<'_, 'p> {
    /// A loop that is not divided among threads here. An iterator that it inlines may still be.
    pub fn stream_loop(&mut self, whole: &'p Stmt, a_loop: &'p Loop) {
        let targets: Vec<_> = a_loop.reductions.iter().map(|it| self.place(&it.target)).collect();
        for reduction in &a_loop.reductions {
            let identity = self.take(&reduction.identity);
            self.declare(reduction.accumulator, Some(identity));
        }
        let sink = Sink {
            receive: Rc::new(move |body, _| {
                body.show_in_loop(a_loop);
                body.block(&a_loop.body);
            }),
            leaves: self.leaves(whole, Node::Block(&a_loop.body)),
            parallel: Some(a_loop).filter(|it| it.kind != LoopKind::Serial && self.may_divide(it)),
        };
        // This task has variables too, for what is yielded outside any other.
        let is_parallel = sink.parallel.is_some();
        let run = |body: &mut Self| {
            body.scoped(|body| {
                body.statements(&a_loop.privates.statements);
                body.each(&a_loop.iterands, sink);
            })
        };
        if is_parallel {
            let accumulators = a_loop.reductions.iter().map(|it| it.accumulator);
            let shared: Vec<_> = accumulators.chain(a_loop.shared.iter().copied()).collect();
            self.with_captures(&a_loop.task_code(), &shared, run);
        } else {
            run(self);
        }
        for (reduction, target) in a_loop.reductions.iter().zip(targets) {
            let share = self.read(reduction.accumulator);
            self.merge(reduction, &target, share);
        }
    }

    /// Runs `sink` once for each element of `iterands`, with their indices bound.
    fn each(&mut self, iterands: &'p [Iterand], sink: Sink<'p>) {
        let Some(driver) = iterands.iter().position(Iterand::is_stream) else {
            let zip = self.zip(iterands, true);
            let leaves = sink.leaves || iterands.iter().any(|it| self.unwinds_in(it));
            return self.count(zip.extents(), leaves, &mut |body, positions| {
                body.scoped(|body| {
                    body.bind_indices(&zip, positions);
                    (sink.receive)(body, Place::Value(body.b.tuple(&[])));
                })
            });
        };
        let Iterand { source: Source::Elements(stream), index } = &iterands[driver] else {
            unreachable!("a stream has elements")
        };
        if iterands.len() == 1 {
            let rest = sink.receive.clone();
            let receive = move |body: &mut Body<'_, 'p>, element: Place| {
                body.receive(*index, element.clone());
                rest(body, element);
            };
            return self.drive(stream, Sink { receive: Rc::new(receive), ..sink });
        }
        self.branching(|body| body.zip_streams(iterands, driver, stream, sink));
    }

    fn zip_streams(
        &mut self,
        iterands: &'p [Iterand],
        driver: usize,
        stream: &'p Expr,
        sink: Sink<'p>,
    ) {
        let end = self.landing();
        self.scoped(|body| {
            let others = iterands.iter().enumerate().filter(|&(position, _)| position != driver);
            let others: Rc<[_]> = others.map(|(_, it)| (it.index, body.cursor(it))).collect();
            // An endless iterator goes on for as long as the first that has an end.
            let leader = others
                .iter()
                .position(|(_, it)| it.has_end())
                .filter(|_| body.program.is_endless(stream));
            let (index, followers) = (iterands[driver].index, others.clone());
            let receive = move |body: &mut Body<'_, 'p>, element: Place| {
                body.receive(index, element.clone());
                for (position, (index, cursor)) in followers.iter().enumerate() {
                    let shortfall = if Some(position) == leader {
                        Shortfall::EndsTheLoop
                    } else {
                        Shortfall::IsAnError
                    };
                    body.advance(*index, cursor, shortfall, end);
                }
                (sink.receive)(body, element);
            };
            body.drive(stream, Sink { receive: Rc::new(receive), leaves: true, parallel: None });
            others.iter().for_each(|(index, cursor)| body.finish(*index, cursor));
        });
        self.fall_into(end.block);
    }

    /// Runs `sink` on each element of `stream`, in a scope that lasts for that element.
    pub fn drive(&mut self, stream: &'p Expr, sink: Sink<'p>) {
        self.at(stream.span, |body| match &stream.kind {
            ExprKind::Sequence { statements, value } => {
                body.statements(statements);
                body.drive(value, sink);
            }
            ExprKind::IteratorCall(call) => body.run_iterator(call, sink),
            ExprKind::Elemental(elemental) => {
                let (rest, leaves) =
                    (sink.receive.clone(), sink.leaves || body.unwinds(Node::Expr(stream)));
                let receive = move |body: &mut Body<'_, 'p>, _| {
                    let element = body.take(&elemental.value);
                    rest(body, Place::Value(element));
                };
                body.each(
                    &elemental.iterands,
                    Sink { receive: Rc::new(receive), leaves, parallel: None },
                );
            }
            _ => unreachable!("nothing else is a stream"),
        })
    }

    fn cursor(&mut self, iterand: &'p Iterand) -> Cursor<'p> {
        match &iterand.source {
            Source::Elements(stream) if iterand.is_stream() => self.stream_cursor(stream),
            _ => Cursor::Counted(self.space(iterand, true), self.spill(self.b.i64(0))),
        }
    }

    fn stream_cursor(&mut self, stream: &'p Expr) -> Cursor<'p> {
        match &stream.kind {
            ExprKind::Sequence { statements, value } => {
                self.statements(statements);
                self.stream_cursor(value)
            }
            ExprKind::IteratorCall(call) => {
                Cursor::Fiber(self.start_fiber(call), !self.program.is_endless(stream))
            }
            ExprKind::Elemental(elemental) => {
                let parts = elemental.iterands.iter().map(|it| (it.index, self.cursor(it)));
                Cursor::Mapped(elemental, parts.collect())
            }
            _ => unreachable!("nothing else is a stream"),
        }
    }

    /// Binds `index` to the next element, or else goes to `end`.
    fn advance(
        &mut self,
        index: VariableId,
        cursor: &Cursor<'p>,
        shortfall: Shortfall,
        end: Landing,
    ) {
        let go_on_if = |body: &mut Self, has_next| {
            if shortfall == Shortfall::IsAnError {
                body.check_lengths(has_next);
            }
            body.go_on_if(has_next, end);
        };
        match cursor {
            Cursor::Counted(space, counter) => {
                let (b, turn) = (self.b, self.b.load(*counter));
                b.store(b.add(turn, b.i64(1)), *counter);
                if space.bounded {
                    let size = b.product(&space.extents);
                    go_on_if(self, b.compare(IntPredicate::LessUnsigned, turn, size));
                }
                self.bind_index(index, space, self.b.delinearize(turn, &space.extents));
            }
            Cursor::Fiber(fiber, _) => {
                let element = self.resume(fiber, go_on_if);
                self.receive(index, element);
            }
            Cursor::Mapped(elemental, parts) => {
                let element = self.scoped(|body| {
                    parts
                        .iter()
                        .for_each(|(index, part)| body.advance(*index, part, shortfall, end));
                    body.take(&elemental.value)
                });
                self.receive(index, Place::Value(element));
            }
        }
    }

    /// After the driver's last element. An iterator gets to run what follows its own last one.
    fn finish(&mut self, index: VariableId, cursor: &Cursor<'p>) {
        match cursor {
            _ if !self.reachable => {}
            _ if !cursor.has_end() => {}
            Cursor::Counted(space, counter) => {
                let size = self.b.product(&space.extents);
                self.check_lengths(self.b.compare(
                    IntPredicate::Equal,
                    self.b.load(*counter),
                    size,
                ));
            }
            _ => {
                let end = self.landing();
                self.scoped(|body| {
                    body.advance(index, cursor, Shortfall::EndsTheLoop, end);
                    body.check_lengths(body.b.bool(false));
                });
                self.fall_into(end.block);
            }
        }
    }

    /// Even under `--no-checks`: the loop must test for the end of a stream anyway.
    fn check_lengths(&self, are_equal: Value) {
        self.halt_unless(are_equal, UNEQUAL_LENGTHS, &[]);
    }
}

impl Cursor<'_> {
    fn has_end(&self) -> bool {
        match self {
            Cursor::Counted(space, _) => space.bounded,
            Cursor::Fiber(_, has_end) => *has_end,
            Cursor::Mapped(_, parts) => parts.iter().any(|(_, part)| part.has_end()),
        }
    }
}
