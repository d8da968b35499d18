//! A stream that can hold launches back, and replay a batch that it has seen before as a graph.
//!
//! The driver takes several microseconds for a launch, which is more than a small kernel runs for.
//! Within a graph it takes a fraction of that.

use super::driver::{Graph, KernelCall, Stream};
use crate::gpu::device::Result;
use crate::output::trace;

/// A batch ends at the first launch after this many that repeats its first kernel, so that it holds
/// whole steps and equals the next.
const USUAL_LENGTH: usize = 96;
const MAX_LENGTH: usize = 512;
/// A graph of fewer launches is not worth building.
const MIN_GRAPH_LENGTH: usize = 16;
/// Steps that rotate their arrays make several different batches.
const REMEMBERED: usize = 8;

pub struct BatchingStream {
    stream: Stream,
    /// How many loops that want batches the task is in.
    depth: usize,
    held: Vec<KernelCall>,
    /// The latest last. A batch gets its graph when it is seen for the second time.
    seen: Vec<(Vec<KernelCall>, Option<Graph>)>,
}

impl BatchingStream {
    pub fn new(stream: Stream) -> Self {
        Self { stream, depth: 0, held: Vec::new(), seen: Vec::new() }
    }

    /// The stream itself, once it has been given every launch so far.
    pub fn flushed(&mut self) -> Result<&Stream> {
        if !self.held.is_empty() {
            let batch = std::mem::take(&mut self.held);
            self.send(batch)?;
        }
        Ok(&self.stream)
    }

    pub fn begin(&mut self) {
        self.depth += 1;
    }

    pub fn end(&mut self) -> Result<()> {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 0 { self.flushed().map(drop) } else { Ok(()) }
    }

    pub fn launch(&mut self, call: KernelCall) -> Result<()> {
        if self.depth == 0 {
            return Ok(self.stream.launch(&call)?);
        }
        let length = self.held.len();
        if length >= MAX_LENGTH || length >= USUAL_LENGTH && self.held[0].function == call.function
        {
            self.flushed()?;
        }
        self.held.push(call);
        Ok(())
    }

    fn send(&mut self, batch: Vec<KernelCall>) -> Result<()> {
        if batch.len() < MIN_GRAPH_LENGTH {
            return self.launch_each(&batch);
        }
        let earlier = self.seen.iter().rposition(|(known, _)| *known == batch);
        let graph =
            earlier.and_then(|place| self.seen.remove(place).1.or_else(|| self.build(&batch)));
        match &graph {
            Some(graph) => self.stream.replay(graph)?,
            None => self.launch_each(&batch)?,
        }
        if self.seen.len() == REMEMBERED {
            self.seen.remove(0);
        }
        self.seen.push((batch, graph));
        Ok(())
    }

    fn build(&self, batch: &[KernelCall]) -> Option<Graph> {
        trace!("build a graph of {} launches", batch.len());
        self.stream.build_graph(batch)?.inspect_err(|error| trace!("{error}")).ok()
    }

    fn launch_each(&self, batch: &[KernelCall]) -> Result<()> {
        Ok(batch.iter().try_for_each(|call| self.stream.launch(call))?)
    }
}
