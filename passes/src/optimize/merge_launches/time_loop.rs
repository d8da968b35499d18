//! A serial loop of the host's: an `scf` operation, or the blocks of one that may be left early.

use belfry_dialects::ops::Forall;
use belfry_dialects::{Block, Builder, Location, Operation, Region, Value};
use indexmap::IndexSet;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use crate::analysis::slices::inputs;
use crate::rewrite::copier::Copier;

pub enum TimeLoop {
    Structured(Operation),
    Cycle(Cycle),
}

pub struct Cycle {
    /// The first is the one that is entered.
    blocks: Vec<Block>,
    /// The one branch into them, and the one block that they lead to.
    way_in: Operation,
    exit: Block,
}

impl TimeLoop {
    pub fn outermost_in(region: Region) -> Vec<Self> {
        Self::among(&Vec::from_iter(region.blocks()))
    }

    pub fn inner_loops(&self) -> Vec<Self> {
        match self {
            Self::Structured(operation) => {
                operation.regions().flat_map(Self::outermost_in).collect()
            }
            Self::Cycle(cycle) => Self::among(&cycle.blocks[1..])
                .into_iter()
                .chain(Self::inside(cycle.blocks[0]))
                .collect(),
        }
    }

    fn among(blocks: &[Block]) -> Vec<Self> {
        let (blocks, mut graph) =
            (IndexSet::<Block>::from_iter(blocks.iter().copied()), DiGraph::<_, ()>::new());
        let nodes = Vec::from_iter(blocks.iter().map(|&block| graph.add_node(block)));
        for (&block, &from) in blocks.iter().zip(&nodes) {
            for to in successors(block).filter_map(|it| blocks.get_index_of(&it)) {
                graph.add_edge(from, nodes[to], ());
            }
        }
        let mut found = Vec::new();
        for mut group in tarjan_scc(&graph) {
            group.sort();
            let is_cycle = group.len() > 1 || graph.contains_edge(group[0], group[0]);
            let group = Vec::from_iter(group.into_iter().map(|it| graph[it]));
            match is_cycle.then(|| Cycle::of(group.clone())).flatten() {
                Some(cycle) => found.push(Self::Cycle(cycle)),
                None => found.extend(group.into_iter().flat_map(Self::inside)),
            }
        }
        found
    }

    fn inside(block: Block) -> Vec<Self> {
        let within = |operation: Operation| match operation.is_serial_loop()
            && operation.results().is_empty()
        {
            true => vec![Self::Structured(operation)],
            false => operation.regions().flat_map(Self::outermost_in).collect(),
        };
        block.operations().into_iter().filter(|it| !it.is::<Forall>()).flat_map(within).collect()
    }

    pub fn location(&self) -> Location {
        self.start().location()
    }

    /// What runs first.
    pub fn start(&self) -> Operation {
        match self {
            Self::Structured(operation) => *operation,
            Self::Cycle(cycle) => cycle.way_in,
        }
    }

    pub fn operations(&self) -> Vec<Operation> {
        let Self::Cycle(cycle) = self else { return vec![self.start()] };
        cycle.blocks.iter().flat_map(|block| block.operations()).collect()
    }

    /// What it uses from outside.
    pub fn inputs(&self) -> IndexSet<Value> {
        let used = self.operations().into_iter().chain([self.start()]).flat_map(inputs);
        used.filter(|it| !matches!(self, Self::Cycle(cycle) if cycle.blocks.contains(&it.block())))
            .collect()
    }

    /// Copies it to the end of a function, which then returns.
    pub fn copy(&self, b: &Builder, mut copier: Copier) {
        let Self::Cycle(Cycle { blocks, way_in, .. }) = self else {
            copier.copy(b, self.start());
            return b.ret(&[]);
        };
        let twins =
            Vec::from_iter(blocks.iter().map(|it| b.new_block(&Value::types(&it.arguments()))));
        let exit = b.new_block(&[]);
        b.in_block(exit).ret(&[]);
        let mut copies = vec![copier.copy(b, *way_in)];
        for (block, &twin) in blocks.iter().zip(&twins) {
            copier.bind(&block.arguments(), &twin.arguments());
            copies.extend(
                block.operations().into_iter().map(|it| copier.copy(&b.in_block(twin), it)),
            );
        }
        // A block may use what one that is listed after it defines.
        for copy in copies.into_iter().flat_map(Operation::descendants_and_self) {
            copy.set_operands(&copier.get_all(&copy.operands()));
            for (place, target) in
                copy.successors().enumerate().filter(|it| it.1.region() == way_in.block().region())
            {
                copy.set_successor(
                    place,
                    blocks.iter().position(|&it| it == target).map_or(exit, |it| twins[it]),
                );
            }
        }
    }

    /// Has the host go past it if it `is_done`.
    pub fn skip_if(&self, is_done: Value) {
        let b = Builder::before(self.start());
        match self {
            Self::Structured(operation) => b.if_then(b.not(is_done), |b| _ = b.insert(*operation)),
            Self::Cycle(Cycle { way_in, exit, .. }) => {
                let as_before = b.new_block(&[]);
                b.branch_if(is_done, *exit, as_before);
                b.in_block(as_before).insert(*way_in);
            }
        }
    }
}

impl Cycle {
    fn of(mut blocks: Vec<Block>) -> Option<Self> {
        let others = blocks[0].region().blocks().filter(|it| !blocks.contains(it));
        let ways_in =
            Vec::from_iter(others.filter(|&it| successors(it).any(|to| blocks.contains(&to))));
        let exits: IndexSet<_> = blocks
            .iter()
            .flat_map(|&it| successors(it))
            .filter(|it| !blocks.contains(it))
            .collect();
        let (&[before], 1) = (&ways_in[..], exits.len()) else { return None };
        let [first] = Vec::from_iter(successors(before))[..] else { return None };
        blocks.sort_by_key(|&it| it != first);

        let is_inside =
            |user: &Operation| blocks.iter().any(|block| block.ancestor_of(*user).is_some());
        let defined = |block: &Block| {
            block.operations().into_iter().flat_map(Operation::results).chain(block.arguments())
        };
        let leaves_nothing =
            blocks.iter().flat_map(defined).all(|it| it.users().iter().all(is_inside));
        let way_in = before.terminator()?;
        (leaves_nothing && exits[0].arguments().is_empty()).then(|| Self {
            blocks,
            way_in,
            exit: exits[0],
        })
    }
}

fn successors(block: Block) -> impl Iterator<Item = Block> {
    block.terminator().into_iter().flat_map(Operation::successors)
}
