//! Each node's copies of the program's module-level constants, which it fetches when it first needs one.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::{Constant, Manner, Message, here, parent, request};
use crate::compiled::Shape;
use crate::lock::lock;
use crate::memory::Address;

static COPIED: Mutex<BTreeSet<Address>> = Mutex::new(BTreeSet::new());

/// Gives this node's `global` the value that it has on node 0.
pub fn replicate(global: Address, shape: Shape) {
    if here() == 0 || lock(&COPIED).contains(&global) {
        return;
    }
    let answer = |mut message: Message| {
        let (Constant(global), shape): (Constant<Address>, Shape) = message.pop();
        replicate(global, shape);
        Message(shape.packed(global))
    };
    let manner = if parent() == 0 { Manner::Quick } else { Manner::Task };
    let mut value =
        request(parent(), manner, answer, Message::of(&(Constant(global), shape))).wait();
    let mut copied = lock(&COPIED);
    if copied.insert(global) {
        shape.unpack(&mut value.0, global);
    }
}
