//! Neighbouring loops that meet at one array, on either side of the limits of fusion.
//!
//! Most are bare, and spelled alike, so that a single [`Twist`] decides whether they can be fused.
//! They may also differ in extent, or use two names for the array, and the host may read or write
//! in between.

use super::Generator;
use super::accesses::Aim;
use super::loops::forall;
use super::scope::{Array, Role};
use super::spans::{Linear, Shape, ranges, widened};
use crate::number::Operator::*;
use crate::program::*;

/// What each loop of a chain does to the array.
const ROLES: [&[Role]; 7] = {
    use Role::*;
    [
        &[Write, Read],
        &[Write, Read],
        &[Read, Write],
        &[Write, Write],
        &[Write, Read, Write],
        &[Write, Read, Read],
        &[Read, Read, Write],
    ]
};

/// How an index differs from the one that the other loops use, along one dimension.
#[derive(Clone, Copy, PartialEq)]
enum Twist {
    Straight,
    Offset,
    /// By an offset that only the run knows, and that is often 0.
    Shifted,
    Reversed,
    Doubled,
    Fixed,
    Transposed,
}

impl Generator {
    pub(super) fn chain(&mut self) {
        let Some(array) = self.array_to_contest() else { return };
        let outer = self.scope.contested.replace(array.root);
        if self.depth == 0 && self.chance(25) {
            // The callee gets it twice.
            self.call_with(Self::links);
        } else {
            if self.chance(20) {
                self.offer(|it| it.alias_of(array.clone()));
            }
            self.links();
        }
        self.scope.contested = outer;
    }

    /// Mostly one with room for offsets.
    fn array_to_contest(&mut self) -> Option<Array> {
        let (mut shape, at) = (self.shape.clone(), self.rng.usize(..self.shape.len()));
        match self.rng.u8(..8) {
            0 => shape[at].count = shape[at].count.clone() * 2,
            1 => {}
            _ => shape = widened(&shape, 1),
        }
        let (known, element) = (self.array_to(Role::Write, |it| it.shape == shape), self.element());
        if self.scope.is_repeated {
            // A new one would keep the time loop from being one kernel.
            return known.or_else(|| self.array_to(Role::Write, |_| true));
        } else if known.is_some() && self.chance(70) {
            return known;
        } else if self.chance(75) {
            return self.filled_array(shape, element);
        }
        // Fusion may do without a temporary, and the first loop without its zeros.
        let temporary = self.declare('T', shape, element)?;
        self.scope.arrays.push(temporary.clone());
        Some(temporary)
    }

    fn links(&mut self) {
        let (usual, is_bare) = (self.shape.clone(), self.chance(80));
        let is_named = self.dialect.is_distributed || self.chance(25);
        let named = is_named.then(|| self.loop_domain(&usual));
        for (at, &role) in self.pick(&ROLES).iter().enumerate() {
            if at > 0 && self.chance(18) {
                self.offer(Self::interruption);
            }
            self.shape = if is_named { usual.clone() } else { self.nearly(&usual) };
            self.scope.owed = Some(role);
            let domain = named.clone().unwrap_or(Domain::Literal(ranges(&self.shape)));
            match is_bare {
                true => self.bare_link(role, &domain),
                false => self.any_link(role),
            }
        }
        (self.shape, self.scope.owed) = (usual, None);
    }

    fn nearly(&mut self, usual: &Shape) -> Shape {
        let (mut shape, at) = (usual.clone(), self.rng.usize(..usual.len()));
        match self.rng.u8(..16) {
            0 | 1 if shape[0].count == SIZES[0].into() => shape[0].count = NEAR_SIZE.into(),
            2 => shape[at].first = shape[at].at(SHIFT.into()),
            _ => {}
        }
        shape
    }

    fn any_link(&mut self, role: Role) {
        match self.rng.u8(..9) {
            0..=3 => _ = self.offer(Self::assign_all),
            4 if self.shape.len() == 1 => _ = self.offer(Self::scan),
            5 if role == Role::Read => self.reduce(),
            6 if role == Role::Read => self.loop_with_reduce_intent(),
            _ => self.storing_loop(),
        }
    }

    fn bare_link(&mut self, role: Role, domain: &Domain) {
        let (total, ty) = (self.name('r'), self.total_type());
        let reduces = role == Role::Read && self.chance(12);
        let link = |it: &mut Self| {
            let (shape, contested) = (it.shape.clone(), it.scope.contested);
            let names = Vec::from_iter(shape.iter().map(|_| it.name('i')));
            it.scope.indices.extend(names.iter().copied().zip(shape.clone()));
            let iterands = vec![Iterand::Indices(names.clone(), domain.clone())];
            let array = it.array_to(role, |it| it.has_room_for(&shape))?;
            let place =
                it.twisted(&array, &names).unwrap_or_else(|| it.element_of(&array, Aim::Own));
            if role == Role::Write {
                let mut body = vec![it.store_to(place)];
                if it.chance(if it.depth > 0 { 40 } else { 10 }) {
                    // It loads what it has just stored, perhaps by another name.
                    let again =
                        it.array(|it| Some(it.root) == contested && it.has_room_for(&shape))?;
                    let place = it.twisted(&again, &names)?;
                    let value = Expr::Read(it.part(place));
                    body.push(it.store_aside(value)?);
                }
                return Some(forall(iterands, None, body));
            }
            let value = Expr::Read(it.part(place)).to(ty).with(Add, it.expr(ty, 0));
            if reduces {
                // A plain sum would not notice which iteration saw which value.
                let weight = shape[0].position_of(names[0]).with(And, Expr::int(3)).to(ty);
                let terms = Elemental::looped(iterands, value.with(Multiply, weight));
                return Some(Statement::Reduce(total, Add, terms));
            }
            Some(forall(iterands, None, vec![it.store_aside(value)?]))
        };
        if self.offer(|it| it.scoped(link)) && reduces {
            self.show(Expr::variable(total, ty));
        }
    }

    /// In an array other than the contested one.
    fn store_aside(&mut self, value: Expr) -> Option<Statement> {
        let (shape, contested) = (self.shape.clone(), self.scope.contested);
        let result =
            self.array_to(Role::Write, |it| Some(it.root) != contested && it.has_room_for(&shape))?;
        Some(self.store_in(&result, value))
    }

    /// The element in the middle of the array's room for the loop, but for one twist.
    fn twisted(&mut self, array: &Array, indices: &[Name]) -> Option<Place> {
        use Twist::*;
        let (shape, mut indices) = (self.shape.clone(), indices.to_vec());
        let (rank, twisted) = (shape.len(), self.rng.usize(..shape.len()));
        let is_square = rank > 1 && shape[rank - 1].count == shape[rank - 2].count;
        let has_twice_the_room = array.shape[twisted].room_for(&shape[twisted].count)?.0 == 2;
        let twist = match self.rng.u8(..16) {
            0..=6 if has_twice_the_room => Doubled,
            0..=2 if is_square => Transposed,
            0..=6 => Straight,
            7..=9 => Offset,
            10..=13 => Shifted,
            14 => Reversed,
            _ => Fixed,
        };
        let mut loops = shape.clone();
        if twist == Transposed {
            indices.swap(rank - 1, rank - 2);
            loops.swap(rank - 1, rank - 2);
        }
        let mut all = Vec::new();
        for (at, ((index, own), span)) in
            indices.into_iter().zip(loops).zip(&array.shape).enumerate()
        {
            let (_, room) = span.room_for(&own.count).filter(|_| span.stride == own.stride)?;
            let (middle, distance) = (Linear::from(room / 2), Linear::from(index) - own.first);
            let (start, pace) = match if at == twisted { twist } else { Straight } {
                Straight | Transposed => (middle, 1),
                Offset => (self.pick(&[0, room]).into(), 1),
                Shifted if self.rng.bool() => (middle + SHIFT, 1),
                Shifted => (middle - SHIFT, 1),
                Reversed => (middle + own.count - 1, -1),
                Doubled => (middle, 2),
                Fixed => (middle + SHIFT, 0),
            };
            all.push((span.at(start) + distance * pace).expr());
        }
        Some(array.at(all))
    }

    /// Work of the host's, which the earlier loop may have to come before.
    fn interruption(&mut self) -> Option<Statement> {
        let contested = self.scope.contested;
        let array = self.array(|it| Some(it.root) == contested)?;
        let (element, ty) = (self.element_of(&array, Aim::Any), self.scalar_type());
        let element = self.part(element);
        match self.rng.u8(..6) {
            0 | 1 if array.access == Access::Mutable => Some(self.store_to(element)),
            2 | 3 => {
                let name = self.name('c');
                self.scope.constants.push((name, ty));
                Some(Statement::Constant(name, Expr::Read(element).to(ty)))
            }
            4 => self.store(),
            _ => self.mutable_variable().map(|place| self.store_to(place)),
        }
    }
}
