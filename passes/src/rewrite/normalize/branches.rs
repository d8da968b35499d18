//! Turning early returns, and the branches of a virtual call, into `scf.if`s.

use std::iter::successors;

use belfry_dialects::ops::{ExecuteRegion, Function, Return, ScfYield};
use belfry_dialects::{Block, Builder, Operation, Region, Type, Value};
use rustc_hash::FxHashMap;

/// Beyond this the `scf.if`s would nest too deeply.
const MAX_BLOCKS: usize = 64;

pub fn structure_branches(body: Function) {
    for holder in body.find_all::<ExecuteRegion>().into_iter().rev() {
        if structure(*holder, holder.body()) {
            let (b, entry) = (Builder::before(*holder), holder.body().entry());
            entry.contents().into_iter().for_each(|operation| _ = b.insert(operation));
            holder.replace_with(&end_of(entry).operands());
        }
    }
    if body.body().blocks().count() > 1 {
        structure(*body, body.body());
    }
}

/// Leaves `region` with one block, unless that would take a loop or a second copy of some block.
fn structure(owner: Operation, region: Region) -> bool {
    let (entry, count) = (region.entry(), region.blocks().count());
    let mut flow = Flow::default();
    if count > MAX_BLOCKS || flow.learn(entry, count).is_none() || flow.visits(entry, None) != count
    {
        return false;
    }
    let exit = region.blocks().map(end_of).find(|&it| is_exit(it)).expect("it has no loop");
    let old = Builder::before(owner).execute_region(&[]);
    old.body().take_blocks(region);
    let new = region.add_block(&Value::types(&entry.arguments()));
    let b = Builder::at_end(new, owner.location());
    let values = flow.follow(&b, (entry, new.arguments()), None, &Value::types(&exit.operands()));
    b.insert(exit).set_operands(&values);
    old.erase();
    true
}

/// For each block, the first that every path from it reaches, if any.
#[derive(Default)]
struct Flow(FxHashMap<Block, Option<Block>>);

impl Flow {
    /// `None` if a path is longer than `limit`, which only a loop allows, or ends in a halt.
    fn learn(&mut self, block: Block, limit: usize) -> Option<()> {
        if !self.0.contains_key(&block) {
            let targets = Vec::from_iter(end_of(block).successors());
            targets.iter().try_for_each(|&target| self.learn(target, limit.checked_sub(1)?))?;
            let next = match targets[..] {
                [] if is_exit(end_of(block)) => None,
                [only] => Some(only),
                [one, other] if end_of(block).name() == "cf.cond_br" => {
                    self.path(one).find(|&it| self.path(other).any(|step| step == it))
                }
                _ => return None,
            };
            self.0.insert(block, next);
        }
        Some(())
    }

    fn path(&self, start: Block) -> impl Iterator<Item = Block> {
        successors(Some(start), |block| self.0[block])
    }

    /// How many blocks [`Self::follow`] would move, or else some number that is too large.
    fn visits(&self, start: Block, until: Option<Block>) -> usize {
        let (mut pending, mut count) = (vec![(start, until)], 0);
        while let Some((start, until)) = pending.pop().filter(|_| count <= MAX_BLOCKS) {
            for block in self.path(start).take_while(|&it| Some(it) != until) {
                pending.extend(end_of(block).successors().map(|it| (it, self.0[&block])));
                count += 1;
            }
        }
        count
    }

    /// Moves the blocks from `edge` on. Returns the arguments for `until`, or else the `results`.
    fn follow(
        &self,
        b: &Builder,
        edge: (Block, Vec<Value>),
        until: Option<Block>,
        results: &[Type],
    ) -> Vec<Value> {
        let (start, mut values) = edge;
        for block in self.path(start).take_while(|&it| Some(it) != until) {
            block.bind_arguments(&values);
            block.contents().into_iter().for_each(|operation| _ = b.insert(operation));
            values = end_of(block).operands();
            if let [one, other] = Vec::from_iter(end_of(block).successors())[..] {
                let join = self.0[&block];
                let types = join.map_or(results.to_vec(), |it| Value::types(&it.arguments()));
                let (first, second) = values[1..].split_at(one.arguments().len());
                let arm = |target, values: &[Value], b| {
                    self.follow(&b, (target, values.to_vec()), join, results)
                };
                values =
                    b.if_else(values[0], &types, |b| arm(one, first, b), |b| arm(other, second, b));
            }
        }
        values
    }
}

fn end_of(block: Block) -> Operation {
    block.terminator().expect("it ends")
}

fn is_exit(end: Operation) -> bool {
    end.is::<ScfYield>() || end.is::<Return>()
}
