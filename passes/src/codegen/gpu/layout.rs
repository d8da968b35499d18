//! A thread's share of one side of a square of iterations.

use belfry_dialects::{Builder, Value};

/// Which rows or columns a thread has: runs of them, at equal distances.
#[derive(Clone, Copy)]
pub struct Layout {
    first: Value,
    /// Within a run, and of the runs.
    counts: [i32; 2],
    distances: [i32; 2],
}

impl Layout {
    pub fn new(first: Value, counts: [i32; 2], distances: [i32; 2]) -> Self {
        Self { first, counts, distances }
    }

    pub fn run(self) -> i32 {
        self.counts[0]
    }

    pub fn count(self) -> i32 {
        self.counts[0] * self.counts[1]
    }

    pub fn place(self, b: &Builder, point: Value) -> Value {
        let (run, [near, far]) = (b.i32(self.run()), self.distances.map(|it| b.i32(it)));
        b.add(self.first, b.add(b.mul(b.div(point, run), far), b.mul(b.rem(point, run), near)))
    }

    pub fn known_place(self, b: &Builder, point: i32) -> Value {
        let [near, far] = self.distances;
        b.add(self.first, b.i32(point / self.run() * far + point % self.run() * near))
    }
}
