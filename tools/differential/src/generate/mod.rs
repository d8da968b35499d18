//! Makes a program from a seed.
//!
//! The generator proposes one statement at a time, and keeps it if the interpreter still finds the
//! program valid. So a proposal need only be well typed, and *likely* to be in bounds and free of
//! races. Most loops have the same extents and use the latest arrays, as fusion likes; the rest
//! just miss what some pass requires.

mod arrays;
mod expressions;
mod loops;
mod spans;
mod statements;

use fastrand::Rng;

use self::spans::{Shape, Span};
use crate::interpret::{Invalid, interpret};
use crate::number::Scalar::{self, Int, Real, Uint};
use crate::program::*;

pub fn generate(seed: u64) -> Program {
    let mut generator = Generator::new(seed);
    generator.program();
    generator.finish(seed)
}

struct Generator {
    rng: Rng,
    theme: Theme,
    /// Whether it does without most slices, strides and irregular indices, which stop passes.
    is_regular: bool,
    names: usize,
    /// Small ones, with which every proposal is tried.
    inputs: Vec<Input>,
    body: Vec<Statement>,
    /// How many nests at the end of the body are still open.
    depth: usize,
    /// The indices that most arrays and loops have.
    shape: Shape,
    types: [Scalar; 2],
    scope: Scope,
}

/// What a program has most of.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Mixture,
    Chains,
    Transposes,
    Calls,
    Histograms,
    TimeLoops,
}

/// What the next statement can name.
#[derive(Clone, Default)]
struct Scope {
    domains: Vec<(Name, Shape)>,
    /// The latest to be written is last.
    arrays: Vec<Array>,
    constants: Vec<(Name, Scalar)>,
    /// Variables and references, which only the host assigns.
    variables: Vec<Place>,
    /// Those of the enclosing parallel loop, and of serial loops inside it.
    indices: Vec<(Name, Span)>,
    /// The elements that the enclosing loop zips.
    elements: Vec<Place>,
    /// Whether a time loop encloses it, in which values must not grow.
    is_repeated: bool,
}

#[derive(Clone)]
struct Array {
    name: Name,
    shape: Shape,
    element: Element,
}

const ATTEMPTS: usize = 20;
const MAX_DEPTH: usize = 3;

impl Generator {
    fn new(seed: u64) -> Self {
        use Theme::*;
        let themes = [
            Mixture, Chains, Transposes, Calls, Chains, Mixture, Histograms, Transposes, Calls,
            TimeLoops,
        ];
        let (mut rng, theme) = (Rng::with_seed(seed), themes[seed as usize % themes.len()]);
        let mut generator = Self {
            theme,
            is_regular: theme != Mixture && rng.u8(..4) > 0,
            rng,
            names: PARAMETERS.len(),
            inputs: Vec::new(),
            body: Vec::new(),
            depth: 0,
            shape: Shape::new(),
            types: [Int(64); 2],
            scope: Scope::default(),
        };
        let usual =
            generator.pick(&[Int(64), Int(64), Int(32), Real(64), Real(64), Real(32), Uint(32)]);
        let integers = [8, 16, 32, 64].into_iter().flat_map(|bits| [Int(bits), Uint(bits)]);
        generator.types =
            [usual, generator.pick(&Vec::from_iter(integers.chain([Real(32), Real(64)])))];
        let rank =
            generator.pick(if theme == Transposes { &[2, 2, 3] } else { &[1, 1, 1, 2, 2, 3] });
        generator.shape = (0..rank).map(|dimension| generator.main_span(dimension)).collect();
        generator.inputs = vec![generator.input([5, 3, 4], 0, 3), generator.input([4, 4, 4], 1, 2)];
        if generator.chance(40) {
            let sizes = generator.pick(&[[0, 0, 0], [0, 2, 1], [1, 0, 2], [1, 1, 1], [2, 1, 0]]);
            let input = generator.input(sizes, 0, 1);
            generator.inputs.push(input);
        }
        generator
    }

    fn input(&mut self, [n0, n1, n2]: [i64; 3], shift: i64, steps: i64) -> Input {
        let [o0, o1, o2] = [(); 3].map(|()| self.pick(&[0, 0, 1, 1, -3, 7, -1000, 1 << 33]));
        [n0, n1, n2, o0, o1, o2, shift, steps]
    }

    /// Sizes that need several blocks, whole tiles and their edges, and bins.
    fn large_input(&mut self) -> Input {
        let mut size = |least: i64, most| self.rng.i64(least..=most);
        let sizes = match self.shape.len() {
            1 => [size(1, 5) * 1024 + size(-2, 2) * size(0, 150), size(1, 4), 2],
            2 => [size(63, 70), size(63, 135), 2],
            _ => [size(1, 3), size(63, 68), size(63, 68)],
        };
        let shift = self.rng.i64(0..=1);
        self.input(sizes, shift, 2)
    }

    /// Adds the inputs that would have been too slow to try each proposal with.
    fn finish(mut self, seed: u64) -> Program {
        let mut inputs = self.inputs.clone();
        // A graph is replayed only after several batches of launches.
        let steps = self.rng.i64(300..450);
        let long = self.input([3, 2, 3], 1, steps);
        let large = [(); 3].map(|()| self.large_input());
        let others = [3, 3, 9, 20].map(|most| {
            let (sizes, shift) = ([(); 3].map(|()| self.rng.i64(0..=most)), self.rng.i64(0..=1));
            self.input(sizes, shift, 5)
        });
        let strays = [2, -1, 3].map(|shift| self.input([5, 3, 4], shift, 2));
        let outcome = |input: &Input| interpret(&self.body, input).1;
        let is_time_loop = |it: &Statement| matches!(it, Statement::Nest(Header::For(..), _));
        inputs.extend(
            Some(long).filter(|it| self.body.iter().any(is_time_loop) && outcome(it).is_ok()),
        );
        inputs.extend(others.into_iter().chain(large).filter(|it| outcome(it).is_ok()));
        let mut stray = strays.into_iter().find(|it| outcome(it) == Err(Invalid::Index));
        let is_constant = self.chance(15);
        if is_constant {
            (inputs, stray) = (vec![self.recent(&inputs)], None);
        }
        Program { seed, body: self.body, inputs, stray, is_constant }
    }

    /// Appends the first valid proposal to the innermost open nest, and says whether there was one.
    fn offer(&mut self, propose: impl Fn(&mut Self) -> Option<Statement>) -> bool {
        (0..ATTEMPTS).any(|_| {
            let scope = self.scope.clone();
            let is_kept = propose(self).is_some_and(|statement| self.append(statement));
            if !is_kept {
                self.scope = scope;
            }
            is_kept
        })
    }

    fn append(&mut self, statement: Statement) -> bool {
        self.open_block().push(statement);
        let is_valid = self.inputs.iter().all(|input| interpret(&self.body, input).1.is_ok());
        if !is_valid {
            self.open_block().pop();
        }
        is_valid
    }

    /// Appends a nest, whose body `fill` makes with further offers.
    fn nest(
        &mut self,
        propose: impl Fn(&mut Self) -> Option<Header>,
        fill: impl FnOnce(&mut Self),
    ) {
        let scope = self.scope.clone();
        if self.depth < MAX_DEPTH
            && self.offer(|it| Some(Statement::Nest(propose(it)?, Vec::new())))
        {
            self.depth += 1;
            fill(self);
            self.depth -= 1;
        }
        self.scope = scope;
    }

    fn open_block(&mut self) -> &mut Vec<Statement> {
        (0..self.depth).fold(&mut self.body, |block, _| match block.last_mut() {
            Some(Statement::Nest(_, inner)) => inner,
            _ => unreachable!("an open nest is last in its block"),
        })
    }

    fn name(&mut self, letter: char) -> Name {
        self.names += 1;
        Name(letter, self.names - 1)
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Whether to do something irregular.
    fn deviates(&mut self, percent: u8) -> bool {
        self.chance(if self.is_regular { percent / 4 } else { percent })
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Prefers the last.
    fn recent<T: Clone>(&mut self, choices: &[T]) -> T {
        if self.chance(35) { choices[choices.len() - 1].clone() } else { self.pick(choices) }
    }

    fn scalar_type(&mut self) -> Scalar {
        self.types[usize::from(self.chance(25))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::print::source;

    #[test]
    fn a_seed_always_gives_the_same_valid_program() {
        for seed in 0..10 {
            let program = generate(seed);
            assert!(program.inputs.iter().all(|it| interpret(&program.body, it).1.is_ok()));
            assert_eq!(source(&[program]), source(&[generate(seed)]));
        }
    }
}
