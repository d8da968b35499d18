//! The private variables of a `par.forall`'s tasks.
//!
//! Their declarations are lowered once, in `init`. What they leave behind there is then carried over to
//! the body and to `deinit`, which runs their clean-ups.

use belfry_dialects::Value;
use belfry_dialects::ops::Forall;
use belfry_typed::{Block, Expr, ExprKind, Node, Stmt, StmtKind, VariableId};
use indexmap::IndexMap;

use crate::body::Body;
use crate::place::Place;
use crate::scope::{Blocks, Cleanup};

/// What `init` has left behind, in terms of its own values.
#[derive(Default)]
pub struct Privates<'p> {
    /// Each becomes one private variable of the operation.
    carried: IndexMap<Value, Carried>,
    variables: Vec<(VariableId, Place)>,
    live_flags: Vec<(VariableId, Value)>,
    /// Each region works these out for itself.
    aliases: Vec<&'p Stmt>,
    cleanups: Vec<Cleanup<'p>>,
}

#[derive(Clone, Copy)]
enum Carried {
    /// The address of one of `init`'s variables, whose contents move.
    Contents,
    Value,
    /// The address of something that outlives the task.
    Address,
}

impl<'p> Body<'_, 'p> {
    /// Fills in the `init` and the `deinit` of `forall`, if `blocks` have any statement.
    pub fn start_tasks(&mut self, forall: Forall, blocks: &[&'p Block]) -> Privates<'p> {
        let statements: Vec<_> = blocks.iter().flat_map(|block| &block.statements).collect();
        let own: Vec<_> = statements.iter().filter_map(|stmt| stmt.declared_variable()).collect();
        let is_repeated = |stmt: &&Stmt| self.is_repeatable_alias(stmt, &own);
        let mut privates = Privates {
            aliases: statements.iter().copied().filter(is_repeated).collect(),
            ..Privates::default()
        };
        if privates.aliases.len() == statements.len() {
            return privates;
        }
        forall.add_privates(&[]);
        self.as_copy(|body| {
            body.in_region(forall.init().entry(), Blocks::Several, |body| {
                privates.cleanups = body.leaving_cleanups(|body| {
                    body.halting(|body| {
                        blocks.iter().for_each(|it| body.statements(&it.statements))
                    })
                });
                let values = body.carry(&own, &mut privates);
                forall.add_privates(&Value::types(&values));
                if body.reachable {
                    body.b.par_yield(&values);
                }
            })
        });
        let start = forall.deinit().entry();
        self.as_copy(|body| {
            body.in_par_region(start, |body| {
                let moved = body.enter_task(&privates, &start.arguments());
                for cleanup in &privates.cleanups {
                    body.add_cleanup(cleanup.clone().map_values(&mut |value| moved[&value]));
                }
                Vec::new()
            })
        });
        privates
    }

    /// Whether `stmt` is a `ref` that is the same however often it is worked out, or else that may name a
    /// part of one of the task's `own` variables, which will have moved.
    fn is_repeatable_alias(&self, stmt: &Stmt, own: &[VariableId]) -> bool {
        let StmtKind::Alias { target, .. } = &stmt.kind else { return false };
        let is_call = |node| matches!(node, Node::Expr(Expr { kind: ExprKind::Call { .. }, .. }));
        let is_place = !target.is_temporary(self.program);
        is_place
            && (!Node::Expr(target).descendants().any(is_call)
                || Node::Expr(target).mentions().any(|id| own.contains(&id)))
    }

    /// Notes all that the variables which `init` has declared need, and returns the values to yield.
    fn carry(&mut self, declared: &[VariableId], privates: &mut Privates<'p>) -> Vec<Value> {
        let Privates { carried, variables, live_flags, aliases, cleanups } = privates;
        let mut note = |value: Value, is_own: bool| {
            carried.entry(value).or_insert(match value.ty().is_reference() {
                true if is_own => Carried::Contents,
                true => Carried::Address,
                false => Carried::Value,
            });
            value
        };
        for cleanup in cleanups {
            cleanup.clone().map_values(&mut |value| note(value, true));
        }
        for &id in declared
            .iter()
            .filter(|&&id| aliases.iter().all(|it| it.declared_variable() != Some(id)))
        {
            let Some(place) = self.variables.get(&id).cloned() else { continue };
            let is_own = !self.program.is_reference(id);
            variables.push((id, place.map_values(&mut |value| note(value, is_own))));
            live_flags.extend(self.live_flags.get(&id).map(|&flag| (id, note(flag, true))));
        }
        if !self.reachable {
            // A `halt` has ended the block, and `init` yields nowhere.
            self.continue_in(self.b.new_block(&[]));
        }
        let first_value = |(&value, how): (&Value, &Carried)| match how {
            Carried::Contents => self.b.load(value),
            Carried::Value => value,
            Carried::Address => self.b.address(value),
        };
        carried.iter().map(first_value).collect()
    }

    /// Binds the task's variables to the `references` that a region is given. Returns what each of
    /// `init`'s values has become.
    pub fn enter_task(
        &mut self,
        privates: &Privates<'p>,
        references: &[Value],
    ) -> IndexMap<Value, Value> {
        let here = |((&value, how), &reference): ((&Value, &Carried), &Value)| {
            (
                value,
                match how {
                    Carried::Contents => reference,
                    Carried::Value => self.b.load(reference),
                    Carried::Address => {
                        self.b.as_reference(self.b.load(reference), value.ty().element())
                    }
                },
            )
        };
        let moved: IndexMap<_, _> = privates.carried.iter().zip(references).map(here).collect();
        for (id, place) in &privates.variables {
            self.variables.insert(*id, place.clone().map_values(&mut |value| moved[&value]));
        }
        self.live_flags.extend(privates.live_flags.iter().map(|(id, flag)| (*id, moved[flag])));
        privates.aliases.iter().for_each(|&alias| self.statements(std::slice::from_ref(alias)));
        moved
    }
}
