//! Running a parallel loop where the task's locale says.

mod host;
mod kernel;
mod remote;
mod variables;

use crate::array::{Storage, Turn, Turns, User};
use crate::compiled::{Arguments, Header, Label, Program};
use crate::memory::Address;
use crate::task::{self, Locale};
use crate::{gpu, heap, output, pointers, profile};

/// One run of a parallel loop.
pub struct Launch<'a> {
    pub arguments: Arguments,
    pub extents: &'a [i64],
    /// False if the host must keep to one thread.
    pub is_parallel: bool,
    /// A reduction's identity, which becomes its total.
    pub result: Address,
    /// The name of a capture that is on other locales, and could not be brought here.
    pub absent: Option<Label>,
}

impl Launch<'_> {
    pub fn run(&self) {
        if self.extents.iter().any(|&extent| extent <= 0) {
            return;
        }
        let source = self.arguments.of;
        for array in self.arguments.arrays() {
            array.header.require_elements(source.line());
        }
        match Program::get().names_nodes().then(|| remote::bring_near(self)).flatten() {
            Some(near) => {
                Launch { arguments: near.arguments.share(), absent: near.absent, ..*self }
                    .run_in_reach()
            }
            None => self.run_in_reach(),
        }
    }

    fn run_in_reach(&self) {
        let source = self.arguments.of;
        let Locale::Gpu(gpu) = task::locale() else { return host::run(self) };
        if source.kernel_name().is_none() {
            return self.fall_back(source.reason().map(Label::text).as_deref());
        }
        match self.hindrance(gpu) {
            None => {
                let _turns = self.take_turns(User::Kernel);
                pointers::around_kernel(source.follows_pointers(), || kernel::run(self, gpu))
            }
            Some(reason) if source.asserts() => {
                task::fail(source.line(), format_args!("assertOnGpu() failed: {reason}"))
            }
            Some(reason) => self.fall_back(Some(&reason)),
        }
    }

    /// Waits until other tasks leave it the device arrays that it may use atomically.
    fn take_turns(&self, user: User) -> Vec<Turn> {
        if !task::has_siblings() {
            return Vec::new();
        }
        let arrays = self.arguments.arrays().filter(|it| it.is_atomic).map(|it| it.header);
        let arrays = arrays.flat_map(|array| match array.storage() {
            Storage::Distributed(it) => {
                it.tiles_on_cards().map(|it| Header::of_site(it.header)).collect()
            }
            _ => vec![array],
        });
        let source = self.arguments.of;
        let others = Turns::of_all().filter(|_| source.follows_pointers() && source.has_atomics());
        Turns::take_all(
            arrays.filter_map(Header::device_storage).map(|it| &it.turns).chain(others),
            user,
        )
    }

    /// Runs on the host what the program put on a GPU, and warns once if there is a `reason`.
    fn fall_back(&self, reason: Option<&str>) {
        let source = self.arguments.of;
        if let Some(reason) = reason.filter(|_| source.is_first_warning()) {
            task::wait();
            output::advise(source.line(), format_args!("this loop runs on the CPU: {reason}"));
        }
        if !profile::is_on() {
            return host::run(self);
        }
        let reason = reason.unwrap_or("it is not eligible for a GPU");
        profile::time_fallback(source.line(), reason, || host::run(self));
    }

    /// Why the loop's kernel cannot run this time.
    fn hindrance(&self, gpu: usize) -> Option<String> {
        if let Some(name) = self.absent {
            return Some(format!("it uses '{name}', which is on other locales"));
        }
        if let Some(name) = self.arguments.of.contended().filter(|_| task::has_siblings()) {
            return Some(format!("other tasks may be using the atomic variable '{name}' too"));
        }
        if self.arguments.of.follows_pointers() {
            if heap::has_foreign_bytes() {
                return Some("it may read a string that has been made of a buffer of C's".into());
            }
            if let Err(peer) = gpu::reach_all_peers(self.arguments.of.line(), gpu) {
                return Some(format!(
                    "it may come upon an array on GPU {peer}, which GPU {gpu} cannot reach"
                ));
            }
        }
        let mut elsewhere =
            self.arguments.arrays().filter(|it| it.header.locale != Locale::Gpu(gpu));
        let array = elsewhere.find(|it| it.is_written || self.writes_by_reference(it.header))?;
        let (name, home) = (array.name, array.header.locale);
        Some(format!("it writes '{name}', which is on {home} and not on GPU {gpu}"))
    }

    /// Whether a variable that the loop writes is in `array`.
    fn writes_by_reference(&self, array: Header) -> bool {
        let written = self.arguments.variables().filter(|it| it.is_written);
        let mut homes = written.map(|it| pointers::home_of(it.address));
        homes.any(|(locale, at)| locale == array.locale && array.region().span().contains(&at))
    }
}
