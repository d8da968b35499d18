//! A task's work on another node.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::headers::{self, Image, Loan};
use super::traffic::{self, Kind};
use super::{Constant, Manner, Message, Node, ask, here, request};
use crate::compiled::{Shape, SourceLine};
use crate::memory::{Address, HostMemory};
use crate::task::{self, Group, Token};

/// What a task takes along: the arguments of its code, and the headers of the arrays among those.
#[derive(Clone, Serialize, Deserialize)]
pub struct Errand {
    pub line: SourceLine,
    shape: Shape,
    arguments: Vec<u8>,
    images: Vec<Image>,
    is_serial: bool,
    /// Who waits for the tasks that it begins, and on which node.
    group: (Node, Token),
}

impl Errand {
    /// Lets `send` have it run, any number of times, and returns what that does.
    pub fn prepare<T>(
        line: SourceLine,
        arguments: Address,
        shape: Shape,
        send: impl FnOnce(Errand) -> T,
    ) -> T {
        task::wait();
        let loans = Vec::from_iter(shape.arrays(arguments).map(Loan::of));
        let (images, group) =
            (loans.iter().map(Loan::image).collect(), Token::of(task::sync_group()));
        let errand = Errand {
            line,
            shape,
            arguments: shape.packed(arguments),
            images,
            is_serial: task::is_serial(),
            group: (here(), group),
        };
        let result = send(errand);
        group.release();
        result
    }

    pub fn size(&self) -> usize {
        self.arguments.len()
    }

    /// Calls `work` on `sublocale` of this node, with the address of the arguments.
    pub fn run<T>(mut self, sublocale: i64, work: impl FnOnce(Address) -> T) -> T {
        let arguments = HostMemory::scratch(self.line, self.shape.size());
        self.shape.unpack(&mut self.arguments, arguments.start());
        let (begun, locale) = (Arc::<Group>::default(), task::find_locale(self.line, sublocale));
        let was_serial = task::set_serial(self.is_serial);
        let result = headers::with_loans(self.images, || {
            task::within(locale, Arc::clone(&begun), || work(arguments.start()))
        });
        task::set_serial(was_serial);
        if !begun.is_empty() {
            let (node, group) = self.group;
            let token = ask(node, Manner::Quick, Token::enlist, group);
            Group::start_alone(self.line, move || {
                begun.join();
                ask(node, Manner::Quick, Token::discharge, token);
            });
        }
        result
    }
}

/// `body` takes the address of its arguments.
pub fn run_on(
    line: SourceLine,
    (node, sublocale): (Node, i64),
    body: extern "C-unwind" fn(*mut u8),
    arguments: Address,
    shape: Shape,
) {
    let run = |mut message: Message| {
        let (errand, sublocale, Constant(body)): (
            Errand,
            i64,
            Constant<extern "C-unwind" fn(*mut u8)>,
        ) = message.pop();
        errand.run(sublocale, |arguments| body(arguments.pointer()));
        Message::default()
    };
    Errand::prepare(line, arguments, shape, |errand| {
        traffic::count(line, Kind::On, errand.size());
        task::count_as_running(false);
        request(node, Manner::Task, run, Message::of(&(errand, sublocale, Constant(body)))).wait();
        task::count_as_running(true);
    });
}
