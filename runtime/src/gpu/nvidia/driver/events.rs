//! Points in a stream's work, at which the card notes the time.

use std::ptr;
use std::time::Duration;

use cudarc::driver::sys;

use super::{Error, Result, Status, Stream};

/// It is reused, and never destroyed.
pub struct Event(sys::CUevent);

impl Stream {
    /// Puts an event behind all the work so far: `spare`, or else a new one.
    pub fn mark(&self, spare: Option<Event>) -> Result<Event> {
        self.context.make_current()?;
        let mut event = spare.unwrap_or(Event(ptr::null_mut()));
        if event.0.is_null() {
            call!(cuEventCreate(&mut event.0, sys::CUevent_flags::CU_EVENT_DEFAULT as u32))?;
        }
        call!(cuEventRecord(event.0, self.handle)).map(|()| event)
    }

    /// False too if the card has failed, which the next wait will report.
    pub fn has_reached(&self, event: &Event) -> bool {
        self.context.make_current().and_then(|()| call!(cuEventQuery(event.0))).is_ok()
    }

    /// The stream must have reached both.
    pub fn time_between(&self, earlier: &Event, later: &Event) -> Result<Duration> {
        let mut milliseconds = 0.0;
        self.context.make_current()?;
        call!(cuEventElapsedTime_v2 or cuEventElapsedTime(&mut milliseconds, earlier.0, later.0))?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}
