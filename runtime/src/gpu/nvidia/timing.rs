//! A stream that times its work for a profile, with an event before and after each piece.
//!
//! The events are read when the stream has passed them anyway, so timing adds no wait.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use super::driver::{Event, Stream};
use crate::gpu::device::Result;
use crate::profile::{self, Activity, Track};

/// Beyond this many, those that are done are read without a wait, so that their events are reused.
const USUAL_PENDING: usize = 64;

pub struct TimedStream {
    stream: Stream,
    /// `None` without a profile.
    timer: Option<Timer>,
}

struct Timer {
    track: Track,
    pending: VecDeque<Timed>,
    spare: Vec<Event>,
    /// The last event that was read, and when it happened. The driver measures in 32-bit reals,
    /// which are fine enough only from one event to the next.
    latest: (Event, Duration),
}

struct Timed {
    activities: Vec<Activity>,
    start: Event,
    end: Event,
}

impl TimedStream {
    pub fn new(stream: Stream, track: Option<Track>) -> Result<Self> {
        let timer = track.map(|track| Timer::new(&stream, track)).transpose()?;
        Ok(Self { stream, timer })
    }

    /// Does `work`, whose time goes to `activities` if there are any.
    #[inline]
    pub fn run<T, E>(
        &mut self,
        activities: &[Activity],
        work: impl FnOnce(&Stream) -> std::result::Result<T, E>,
    ) -> Result<T>
    where
        String: From<E>,
    {
        let Some(timer) = self.timer.as_mut().filter(|_| !activities.is_empty()) else {
            return Ok(work(&self.stream)?);
        };
        let start = timer.mark(&self.stream)?;
        let outcome = work(&self.stream)?;
        timer.end(&self.stream, activities, start).map(|()| outcome)
    }

    pub fn untimed(&self) -> &Stream {
        &self.stream
    }

    pub fn wait(&mut self) -> Result<()> {
        self.stream.wait()?;
        self.timer.as_mut().map_or(Ok(()), |timer| timer.report_while(&self.stream, |_| true))
    }
}

impl Timer {
    /// The stream is new, so this wait is short. It ties the card's clock to the host's.
    fn new(stream: &Stream, track: Track) -> Result<Self> {
        let origin = stream.mark(None)?;
        stream.wait()?;
        let latest = (origin, profile::now());
        Ok(Self { track, pending: VecDeque::new(), spare: Vec::new(), latest })
    }

    fn mark(&mut self, stream: &Stream) -> Result<Event> {
        Ok(stream.mark(self.spare.pop())?)
    }

    fn end(&mut self, stream: &Stream, activities: &[Activity], start: Event) -> Result<()> {
        let end = self.mark(stream)?;
        self.pending.push_back(Timed { activities: activities.to_vec(), start, end });
        if self.pending.len() > USUAL_PENDING {
            self.report_while(stream, |end| stream.has_reached(end))?;
        }
        Ok(())
    }

    fn report_while(&mut self, stream: &Stream, is_done: impl Fn(&Event) -> bool) -> Result<()> {
        while let Some(timed) = self.pending.pop_front_if(|timed| is_done(&timed.end)) {
            let start = self.latest.1 + stream.time_between(&self.latest.0, &timed.start)?;
            let end = start + stream.time_between(&timed.start, &timed.end)?;
            self.track.record(&timed.activities, start..end);
            let (earlier, _) = mem::replace(&mut self.latest, (timed.end, end));
            self.spare.extend([earlier, timed.start]);
        }
        Ok(())
    }
}
