//! A stream that can hold launches back, and replay a batch that it has seen before as a graph.
//!
//! The driver takes several microseconds for a launch, which is more than a small kernel runs for.
//! Within a graph it takes a fraction of that.

use std::mem;

use super::driver::{Graph, KernelCall};
use super::timing::TimedStream;
use crate::gpu::device::Result;
use crate::output::trace;
use crate::profile::Activity;

/// A batch ends at the first launch after this many that repeats its first kernel, so that it holds
/// whole steps and equals the next.
const USUAL_LENGTH: usize = 96;
const MAX_LENGTH: usize = 512;
/// A graph of fewer launches is not worth building.
const MIN_GRAPH_LENGTH: usize = 16;
/// Steps that rotate their arrays make several different batches.
const REMEMBERED: usize = 8;

pub struct BatchingStream {
    stream: TimedStream,
    /// How many loops that want batches the task is in.
    depth: usize,
    held: Vec<KernelCall>,
    /// One for each of those if there is a profile, and otherwise none.
    activities: Vec<Activity>,
    /// The latest last. A batch gets its graph when it is seen for the second time.
    seen: Vec<(Vec<KernelCall>, Option<Graph>)>,
}

impl BatchingStream {
    pub fn new(stream: TimedStream) -> Self {
        Self { stream, depth: 0, held: Vec::new(), activities: Vec::new(), seen: Vec::new() }
    }

    /// The stream itself, once it has been given every launch so far.
    pub fn flushed(&mut self) -> Result<&mut TimedStream> {
        if !self.held.is_empty() {
            let (batch, activities) = (mem::take(&mut self.held), mem::take(&mut self.activities));
            self.send(batch, &activities)?;
        }
        Ok(&mut self.stream)
    }

    pub fn begin(&mut self) {
        self.depth += 1;
    }

    pub fn end(&mut self) -> Result<()> {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 0 { self.flushed().map(drop) } else { Ok(()) }
    }

    pub fn leave(&mut self) -> Result<()> {
        self.depth = 0;
        self.end()
    }

    pub fn launch(&mut self, call: KernelCall, activity: Option<Activity>) -> Result<()> {
        if self.depth == 0 {
            return self.stream.run(activity.as_slice(), |stream| stream.launch(&call));
        }
        let length = self.held.len();
        if length >= MAX_LENGTH || length >= USUAL_LENGTH && self.held[0].function == call.function
        {
            self.flushed()?;
        }
        self.held.push(call);
        self.activities.extend(activity);
        Ok(())
    }

    fn send(&mut self, batch: Vec<KernelCall>, activities: &[Activity]) -> Result<()> {
        if batch.len() < MIN_GRAPH_LENGTH {
            return self.launch_each(&batch, activities);
        }
        let earlier = self.seen.iter().rposition(|(known, _)| *known == batch);
        let graph =
            earlier.and_then(|place| self.seen.remove(place).1.or_else(|| self.build(&batch)));
        match &graph {
            // Events between its kernels would slow them, and keep them from overlapping.
            Some(graph) => self.stream.run(activities, |stream| stream.replay(graph))?,
            None => self.launch_each(&batch, activities)?,
        }
        if self.seen.len() == REMEMBERED {
            self.seen.remove(0);
        }
        self.seen.push((batch, graph));
        Ok(())
    }

    fn build(&self, batch: &[KernelCall]) -> Option<Graph> {
        trace!("build a graph of {} launches", batch.len());
        self.stream.untimed().build_graph(batch)?.inspect_err(|error| trace!("{error}")).ok()
    }

    fn launch_each(&mut self, batch: &[KernelCall], activities: &[Activity]) -> Result<()> {
        let mut each = activities.chunks(1);
        batch.iter().try_for_each(|call| {
            self.stream.run(each.next().unwrap_or_default(), |stream| stream.launch(call))
        })
    }
}
