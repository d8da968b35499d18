//! What a merged kernel does in place of each launch, and where its threads meet.

use belfry_dialects::ops::{ArrayCopy, DimField, For, Launch, Meet, ThreadFact, View};
use belfry_dialects::{Block, Builder, Operation, Purpose, SymbolTable, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::owners::Frame;
use super::survey::{MAX_ITERATIONS, MAX_ITERATIONS_UNAWAITED, Phase, Survey, Touch};
use crate::analysis::accesses::{Access, accesses_of};
use crate::analysis::affine::Affine;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Reason;
use crate::rewrite::copier::Copier;
use crate::rewrite::splice::{splice, splice_function};

/// Returns how many threads could be of use.
pub fn expand(draft: &mut Draft, symbols: &SymbolTable) -> Result<Value, Reason> {
    let operations = draft.body.descendants();
    let waits =
        |it: &Operation| !it.results().is_empty() && it.is::<Launch>() || Access::of(*it).is_some();
    let varies = |it: &Operation| {
        it.is::<Launch>() && !it.operands().into_iter().all(|it| draft.is_steady(it))
    };
    let limit = match operations.iter().any(waits) {
        true => MAX_ITERATIONS,
        false if operations.iter().any(|it| varies(it) || it.is::<ArrayCopy>()) => {
            MAX_ITERATIONS_UNAWAITED
        }
        false => return Err("does as well as a graph".into()),
    };
    let threads = draft.guard.b.i64(1);
    let mut survey = Survey { draft, symbols, limit, threads, frames: IndexMap::new() };
    let mut phases = FxHashMap::default();
    for operation in operations {
        phases.extend(survey.phase_of(operation)?.map(|phase| (operation, phase)));
    }
    let partitions = survey.separate(draft_order(&phases, survey.draft));
    let frames = std::mem::take(&mut survey.frames).into_iter().map(|(rank, frame)| {
        survey.allow(&frame.counts);
        (
            rank,
            Frame {
                counts: frame.counts.iter().map(|&it| survey.draft.in_kernel(it)).collect(),
                ..frame
            },
        )
    });
    let (frames, threads) = (frames.collect(), survey.threads);
    let blocks = Vec::from_iter(draft.body.body().blocks());
    let mut expander = Expander {
        draft,
        symbols,
        phases,
        frames,
        framed: Vec::new(),
        offsets: Vec::new(),
        partitions,
    };
    blocks.into_iter().for_each(|block| expander.expand_block(block));
    expander.framed.into_iter().for_each(add_single_trip);
    Ok(threads)
}

fn draft_order(phases: &FxHashMap<Operation, Phase>, draft: &Draft) -> Vec<Touch> {
    draft
        .body
        .descendants()
        .iter()
        .filter_map(|it| phases.get(it))
        .flat_map(|it| it.touches.clone())
        .collect()
}

struct Expander<'a> {
    draft: &'a mut Draft,
    symbols: &'a SymbolTable,
    phases: FxHashMap<Operation, Phase>,
    /// Their counts are the kernel's values.
    frames: IndexMap<usize, Frame>,
    /// The loops over frames.
    framed: Vec<For>,
    offsets: Vec<([Affine; 2], Value)>,
    /// The arrays that are written.
    partitions: IndexSet<Value>,
}

/// What has happened in a block since all its threads could last see each other's work.
#[derive(Default)]
struct Unseen {
    /// The writes before the last meeting, which that can be made to order.
    met: Option<(Meet, Vec<Touch>)>,
    touches: Vec<Touch>,
    may_have_failed: bool,
    /// The loop over a frame that the next phase may join, with this thread's point in that.
    open: Option<(For, Vec<Value>)>,
}

impl Unseen {
    /// Sees to it that what comes at `b` follows all that it `meets`.
    fn order(&mut self, b: &Builder, may_fail: bool, meets: impl Fn(&Touch) -> bool) {
        if self.touches.iter().any(&meets) || may_fail && self.may_have_failed {
            let nothing = b.tuple(&[]);
            let meet = b.meet(nothing, nothing).set_ordered(true);
            b.in_block(meet.combine().entry()).par_yield(&[nothing]);
            *self = Self::default();
        } else if let Some((meet, _)) = self.met.take_if(|(_, writes)| writes.iter().any(&meets)) {
            meet.set_ordered(true);
        }
    }

    fn note(&mut self, meet: Meet) {
        let earlier = self.met.take().into_iter().flat_map(|it| it.1);
        let writes = earlier.chain(self.touches.drain(..)).filter(|it| it.writes).collect();
        *self = Self { met: Some((meet, writes)), ..Self::default() };
    }
}

impl Expander<'_> {
    /// Every block starts and ends with all threads agreed.
    fn expand_block(&mut self, block: Block) {
        let mut unseen = Unseen::default();
        for operation in block.operations() {
            let b = Builder::before(operation);
            let inside = operation.descendants();
            let nested = Vec::from_iter(
                inside.iter().filter_map(|it| Some(self.phases.get(it)?.touches.len())),
            );
            if let Some(phase) = self.phases.remove(&operation) {
                let meets = |old: &Touch| {
                    phase.touches.iter().any(|new| {
                        old.array == new.array
                            && (old.writes || new.writes)
                            && !(old.is_own && new.is_own)
                    })
                };
                unseen.order(&b, phase.may_fail, meets);
                unseen.touches.extend(&phase.touches);
                unseen.may_have_failed |= phase.may_fail && operation.is::<Launch>();
                self.expand_phase(&b, operation, &phase, &mut unseen);
            } else if operation.next().is_none() || !nested.is_empty() {
                let only_checks =
                    operation.next().is_some() && nested.iter().all(|&touches| touches == 0);
                unseen.order(&b, true, |_| !only_checks);
                unseen.open = None;
                Vec::from_iter(operation.regions().flat_map(|it| it.blocks()))
                    .into_iter()
                    .for_each(|it| self.expand_block(it));
            }
        }
    }

    fn expand_phase(
        &mut self,
        b: &Builder,
        operation: Operation,
        phase: &Phase,
        unseen: &mut Unseen,
    ) {
        let open = unseen.open.take();
        match operation.view() {
            View::Launch(launch) => self.expand_launch(b, launch, phase, open, unseen),
            View::ArrayCopy(copy) => {
                let rank = copy.source().ty().as_array().rank;
                let counts =
                    Vec::from_iter((0..rank).map(|it| b.dim(copy.source(), it, DimField::Count)));
                let (points, positions) = for_each_point(b, &counts);
                let b = Builder::before(points.body().entry().terminator().expect("it yields"));
                let value = b.load(b.element_at(copy.source(), &positions, Purpose::Read));
                b.store(value, b.element_at(copy.destination(), &positions, Purpose::Write));
                operation.erase();
            }
            View::Store(_) => {
                b.if_then(b.equals(thread_number(b).0, 0), |b| _ = b.insert(operation))
            }
            _ => {}
        }
    }

    fn expand_launch(
        &mut self,
        b: &Builder,
        launch: Launch,
        phase: &Phase,
        open: Option<(For, Vec<Value>)>,
        unseen: &mut Unseen,
    ) {
        let site = LaunchSite::of(launch, self.symbols).expect("it has been screened");
        let (extents, identity) = (site.extents(), b.tuple(&launch.identities()));
        let (captures, totals) =
            (Vec::from_iter(site.captures().map(|it| it.0)), b.variable(identity.ty(), None));
        b.store(identity, totals);
        let (points, place) = match (&phase.owned, open) {
            (Some(_), Some((points, place))) if place.len() == extents.len() => {
                b.insert(*points);
                (points, place)
            }
            (Some(_), _) => {
                let (points, place) = for_each_point(b, &self.frames[&extents.len()].counts);
                self.framed.push(points);
                (points, place)
            }
            (None, _) => for_each_point(b, &extents),
        };
        let inside = Builder::before(points.body().entry().terminator().expect("it yields"));
        let mut positions = place.clone();
        if let Some(owned) = &phase.owned {
            let frame = self.frames[&extents.len()].low.clone();
            for ((position, &own), all) in positions.iter_mut().zip(&owned.low).zip(frame) {
                *position = inside.sub(*position, self.offset(own, all));
            }
            unseen.open = Some((points, place));
        }
        let exists = inside.all(
            positions
                .iter()
                .zip(&extents)
                .map(|(&position, &extent)| inside.is_below(position, extent)),
        );
        inside.if_then(exists, |b| {
            let parameters = [positions, b.unpack(b.load(totals)), captures.clone()].concat();
            b.store(b.tuple(&self.splice_iteration(&b, &site, phase, &parameters)), totals);
        });

        let Some(combine) = site.source.combine else { return launch.erase() };
        let meet = b.meet(b.load(totals), identity);
        let inside = b.in_block(meet.combine().entry());
        let [left, right] = [0, 1].map(|side| inside.unpack(inside.block().argument(side)));
        inside.par_yield(&[inside.tuple(&splice_function(
            &inside,
            combine,
            &[&left, &right, &captures],
        ))]);
        launch.replace_with(&b.unpack(meet.result()));
        unseen.note(meet);
    }

    /// The kernel's value for the difference of two of the host's. Loops that start alike get the
    /// same one, so that their iterations join.
    fn offset(&mut self, own: Value, all: Value) -> Value {
        let key = [own, all].map(Affine::of);
        if let Some((_, known)) = self.offsets.iter().find(|it| it.0 == key) {
            return *known;
        }
        let offset = self.draft.in_kernel(self.draft.guard.b.sub(own, all));
        self.offsets.push((key, offset));
        offset
    }

    fn splice_iteration(
        &self,
        b: &Builder,
        site: &LaunchSite,
        phase: &Phase,
        parameters: &[Value],
    ) -> Vec<Value> {
        let (source, copy) = (&site.source, b.clone_op(site.source.body));
        let twins: FxHashMap<_, _> =
            source.body.descendants().into_iter().zip(copy.descendants()).collect();
        let accesses = accesses_of(source).expect("it has been screened");
        for (access, touch) in accesses.iter().zip(&phase.touches) {
            twins[&access.operation]
                .set_partition(self.partitions.get_index_of(&touch.array).map_or(0, |it| it + 1));
        }
        phase.proved.iter().for_each(|check| twins[check].erase());
        let totals = splice(b, copy.body(), parameters, &source.body.outputs());
        copy.erase();
        totals
    }
}

/// The thread's number in the grid, and how many there are.
fn thread_number(b: &Builder) -> (Value, Value) {
    use ThreadFact::*;
    let [thread, block, size, blocks] =
        [ThreadIndex, BlockIndex, BlockSize, GridSize].map(|it| b.thread(it, 0));
    (b.add(b.mul(block, size), thread), b.mul(blocks, size))
}

/// An empty loop over this thread's points of a box, and the positions of one.
fn for_each_point(b: &Builder, counts: &[Value]) -> (For, Vec<Value>) {
    let ((thread, threads), mut positions) = (thread_number(b), Vec::new());
    // With divisors that cannot be 0, the division may leave the time loop.
    let divisors = Vec::from_iter(counts.iter().map(|&it| b.max(it, b.i64(1))));
    let points = b.for_each([thread, b.product(counts), threads], |b, number| {
        positions = b.delinearize(number, &divisors);
    });
    points.keep_rolled();
    (points, positions)
}

/// Most often a thread has one point. Without the loop, its addresses leave the time loop too.
fn add_single_trip(points: For) {
    let once = |b: Builder| {
        b.if_then(b.is_below(points.start(), points.end()), |b| {
            Copier::binding(&[points.counter()], &[points.start()]).copy_all(&b, &points.trip());
        });
    };
    let b = Builder::before(*points);
    b.either(b.is_below(points.step(), points.end()), |b| _ = b.insert(*points), once);
}
