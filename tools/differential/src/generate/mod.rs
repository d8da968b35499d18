//! Makes a program from a seed.
//!
//! The generator proposes one statement at a time, and keeps it if the interpreter still finds the
//! program valid. So a proposal need only be well typed, and *likely* to be in bounds and free of
//! races. Most have a form that some pass looks for; the rest just miss what it requires.

mod accesses;
mod aliases;
mod calls;
mod chains;
mod collectives;
mod control;
mod declarations;
mod expressions;
mod inputs;
mod loops;
mod nests;
mod rows;
mod scope;
mod shapes;
mod spans;
mod statements;
mod themes;
mod time_loops;

use fastrand::Rng;

use self::scope::Scope;
use self::spans::{Shape, Span};
use self::themes::Theme;
use crate::interpret::interpret;
use crate::number::Scalar::{self, Int, Real, Uint};
use crate::program::*;

/// What the programs of one executable have in common, since it changes how they are built or run.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub is_distributed: bool,
    /// Whether kernels may follow pointers, which puts the heap in unified memory.
    pub has_pointers: bool,
    /// Whether time loops should be long enough to be replayed, which only a real card does.
    pub has_graphs: bool,
}

pub fn generate(seed: u64, dialect: Dialect) -> Program {
    let mut generator = Generator::new(seed, dialect);
    generator.program();
    generator.finish(seed)
}

struct Generator {
    rng: Rng,
    dialect: Dialect,
    theme: Theme,
    /// Whether it does without most slices, strides and irregular indices, which stop passes.
    is_regular: bool,
    names: usize,
    /// Small ones, with which every proposal is tried.
    inputs: Vec<Input>,
    /// The sizes at which its loops get other versions.
    wanted_sizes: Vec<[i64; 3]>,
    has_time_loop: bool,
    /// Whether it may still ask for an input that takes as long as many programs together.
    may_be_huge: bool,
    /// If it does, what it prints before a halt is not defined.
    prints_in_parallel: bool,
    body: Vec<Statement>,
    /// How many nests at the end of the body are still open.
    depth: usize,
    /// One for each of the [`SIZES`].
    axes: [Span; 3],
    /// The indices that most arrays and loops have: the first few axes.
    shape: Shape,
    /// The usual type, and another.
    types: [Scalar; 2],
    /// The usual one, if it has any.
    distribution: Distribution,
    scope: Scope,
}

const ATTEMPTS: usize = 20;
const MAX_DEPTH: usize = 4;

impl Generator {
    fn new(seed: u64, dialect: Dialect) -> Self {
        let mut rng = Rng::with_seed(seed);
        let theme = Theme::choose(&mut rng, dialect);
        let mut generator = Self {
            dialect,
            theme,
            is_regular: theme != Theme::Mixture && rng.u8(..5) > 0,
            rng,
            names: PARAMETERS.len(),
            inputs: Vec::new(),
            wanted_sizes: Vec::new(),
            has_time_loop: false,
            may_be_huge: !dialect.is_distributed,
            prints_in_parallel: false,
            body: Vec::new(),
            depth: 0,
            axes: SIZES.map(|size| Span::new(0, size)),
            shape: Shape::new(),
            types: [Int(64); 2],
            distribution: Distribution::Block,
            scope: Scope::default(),
        };
        generator.choose_types();
        generator.choose_axes();
        generator.choose_small_inputs();
        generator
    }

    fn choose_types(&mut self) {
        let usual = self.pick(&[Int(64), Int(64), Int(32), Real(64), Real(64), Real(32), Uint(32)]);
        let integers = [8, 16, 32, 64].into_iter().flat_map(|bits| [Int(bits), Uint(bits)]);
        let other = self.pick(&Vec::from_iter(integers.chain([Real(32), Real(64)])));
        // Long sums would overflow a narrow type, and lose the program its large inputs.
        let is_uniform = self.theme.has_long_sums() && self.chance(80);
        self.types = [usual, if is_uniform { usual } else { other }];
    }

    /// Appends the first valid proposal to the innermost open nest, and says whether there was one.
    fn offer(&mut self, propose: impl Fn(&mut Self) -> Option<Statement>) -> bool {
        let is_kept = self.append_first_valid(propose);
        self.update_fluff();
        is_kept
    }

    fn append_first_valid(&mut self, propose: impl Fn(&mut Self) -> Option<Statement>) -> bool {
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
        let is_valid = self.inputs.iter().all(|input| interpret(&self.body, *input).1.is_ok());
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
        let outer = self.scope.clone();
        if self.depth < MAX_DEPTH
            && self.append_first_valid(|it| Some(Statement::Nest(propose(it)?, Vec::new())))
        {
            self.depth += 1;
            fill(self);
            self.depth -= 1;
        }
        self.scope.leave(outer);
        self.update_fluff();
    }

    /// Makes part of a proposal, whose names end with it.
    fn scoped<T>(&mut self, propose: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let proposal = propose(self);
        self.scope.leave(outer);
        proposal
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
        self.chance(match self.scope.contested {
            Some(_) => percent / 12,
            None if self.is_regular => percent / 4,
            None => percent,
        })
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Prefers the last.
    fn recent<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        if self.chance(35) { choices.last() } else { self.rng.choice(choices) }.cloned()
    }

    fn scalar_type(&mut self) -> Scalar {
        self.types[usize::from(self.chance(25))]
    }

    /// One in which a sum is likely to fit.
    fn total_type(&mut self) -> Scalar {
        match self.scalar_type() {
            Int(bits) => Int(bits.max(32)),
            ty => ty,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::print::source;

    #[test]
    fn a_seed_always_gives_the_same_valid_program() {
        for seed in 0..10 {
            let dialect = Dialect {
                is_distributed: seed % 3 == 0,
                has_pointers: seed % 2 == 0,
                has_graphs: false,
            };
            let program = generate(seed, dialect);
            assert!(program.runs.iter().all(|it| interpret(&program.body, it.input).1.is_ok()));
            assert_eq!(source(&[program]), source(&[generate(seed, dialect)]));
        }
    }
}
