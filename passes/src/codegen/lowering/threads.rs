//! What is left of a program's own words about its threads.

use belfry_dialects::ops::View;
use belfry_dialects::{Builder, Operation, Value, intern};

use super::{Lowering, Processor};
use crate::Runtime;

impl Lowering {
    /// Returns the results of `operation`.
    pub(super) fn thread_operation(&mut self, b: &Builder, operation: Operation) -> Vec<Value> {
        let name = match (operation.view(), self.processor) {
            (View::Pause(_), Processor::Host) => return self.call(b, Runtime::EmulatedYield, &[]),
            (View::Geometry(_) | View::Pause(_), _) => return Vec::new(),
            (View::Clock(_), Processor::Host) => return self.call(b, Runtime::Nanoseconds, &[]),
            (View::Clock(_), Processor::Nvidia) => return vec![b.nvvm_clock()],
            (View::SyncWarp(sync), Processor::Nvidia) => {
                b.nvvm_sync_warp(sync.mask());
                return Vec::new();
            }
            (View::Shuffle(it), Processor::Nvidia) => return vec![b.nvvm_shuffle(it)],
            (View::Ballot(it), Processor::Nvidia) => return vec![b.nvvm_ballot(it.vote())],
            (View::BlockMemory(memory), Processor::Nvidia) => {
                return vec![self.shared(b, memory.element(), memory.count())];
            }
            (View::BlockMemory(_), _) => "createSharedArray".to_owned(),
            (View::SyncWarp(_) | View::Shuffle(_) | View::Ballot(_), _) => "syncWarp".to_owned(),
            (View::Thread(thread), _) => {
                let (initial, rest) = thread.fact().name().split_at(1);
                format!("get{}{rest}{}", initial.to_uppercase(), ["X", "Y", "Z"][thread.axis()])
            }
            _ => "syncThreads".to_owned(),
        };
        self.fail(b, Some(intern(&format!("operation not allowed outside of GPU: {name}"))), &[]);
        operation.results().into_iter().map(|result| b.poison(result.ty())).collect()
    }
}
