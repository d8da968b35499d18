//! A parallel loop whose iterations run where their indices are owned.

use serde::{Deserialize, Serialize};

use super::Map;
use super::spans::{self, Span, Spans};
use crate::cluster::{self, Constant, Errand, Message};
use crate::compiled::{Shape, SourceLine};
use crate::memory::{Address, HostMemory};
use crate::task;

#[derive(Serialize, Deserialize)]
pub struct Spread {
    /// The number of the distribution. With 0 the loop stays here.
    pub map: i64,
    pub indices: Spans,
    /// Takes the arguments and some positions, runs those iterations, and adds to the totals.
    pub piece: Constant<extern "C-unwind" fn(*mut u8, *const Span, *mut u8)>,
    /// Takes the arguments, and merges into one set of totals another.
    pub combine: Constant<extern "C-unwind" fn(*mut u8, *mut u8, *mut u8)>,
    pub totals: Shape,
}

impl Spread {
    /// `totals` hold the identities of any reductions, and then their results.
    pub fn run(self, line: SourceLine, (arguments, shape): (Address, Shape), totals: Address) {
        if spans::size(&self.indices) == 0 {
            return;
        }
        let run_here = || {
            self.run_piece(
                arguments,
                &Vec::from_iter(self.indices.iter().map(|it| spans::whole(it.count))),
                totals,
            )
        };
        let Some(targets) = (self.map != 0)
            .then(|| &Map::numbered(self.map).targets)
            .filter(|it| !it.are_just_here())
        else {
            return run_here();
        };
        if targets.count() == 1 && targets.get(0).node == cluster::here() {
            return task::visit(task::find_locale(line, targets.get(0).sublocale), run_here);
        }
        let send = |errand| {
            targets.visit_all(
                line,
                relay,
                Message::of(&(&self, errand, self.totals.packed(totals))),
            )
        };
        self.totals.unpack(&mut Errand::prepare(line, arguments, shape, send).0, totals);
    }

    fn run_piece(&self, arguments: Address, positions: &[Span], totals: Address) {
        self.piece.0(arguments.pointer(), positions.as_ptr(), totals.pointer());
    }
}

fn relay(mut message: Message) -> Message {
    let range @ [first, _] = message.pop::<[usize; 2]>();
    let (spread, errand, mut identity): (Spread, Errand, Vec<u8>) =
        Message(message.0.clone()).pop();
    let (map, line) = (Map::numbered(spread.map), errand.line);
    let [totals, more] = [(); 2].map(|()| HostMemory::scratch(line, spread.totals.size()));
    spread.totals.unpack(&mut identity, totals.start());
    errand.run(map.targets.get(first).sublocale, |arguments| {
        let work = |target| {
            map.boxes(line, &spread.indices, target)
                .iter()
                .for_each(|it| spread.run_piece(arguments, it, totals.start()));
            task::wait();
        };
        for mut theirs in map.targets.visit(line, range, relay, &message, work) {
            spread.totals.unpack(&mut theirs.0, more.start());
            spread.combine.0(arguments.pointer(), totals.start().pointer(), more.start().pointer());
        }
    });
    Message(spread.totals.packed(totals.start()))
}
