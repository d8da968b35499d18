//! Temporary folders that go away even if the user interrupts the compiler.

use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io, mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A fresh folder, which is removed with its contents when this is dropped or a signal ends the process.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Among the system's temporary files.
    pub fn new() -> io::Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> io::Result<Self> {
        static WATCHING: Once = Once::new();
        // If the system refuses, the one loss is a folder that an interruption leaves behind.
        WATCHING.call_once(|| _ = watch_for_signals());
        let mut folders = folders();
        let path = TempDir::with_prefix_in(".belfry-", parent)?.keep();
        folders.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// For a process that is about to end without running its destructors.
    pub fn remove_all() {
        FOLDERS.try_lock().iter().for_each(|folders| remove(folders));
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = folders();
        _ = fs::remove_dir_all(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}

fn watch_for_signals() -> io::Result<()> {
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&it| !is_ignored(it));
    let mut signals = Signals::new(wanted)?;
    let watcher = thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Held to the end, so that no further folder is made.
            let folders = folders();
            remove(&folders);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    watcher.map(drop)
}

/// As `nohup` arranges.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid action, and without a new one the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn remove(folders: &[PathBuf]) {
    for folder in folders {
        // A child process may add a file while the folder is being emptied.
        _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
}

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}
