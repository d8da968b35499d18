//! The atomic operations that a node does for another.

use belfry_abi::Update;
use serde::{Deserialize, Serialize};

use crate::memory::Address;
use crate::pointers;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Atomic {
    pub update: Update,
    /// In bytes.
    pub size: u8,
}

impl Atomic {
    /// Returns the bits that `place` held. Only a comparison has a second operand, which it may store.
    #[inline]
    pub fn apply(self, place: Address, operands: [u64; 2]) -> u64 {
        let turn = pointers::mirror_at(place);
        turn.iter().for_each(|mirror| mirror.begin_atomic(place, self.update != Update::Read));
        let old = place.update(self.size.into(), |old| self.result(old, operands));
        turn.iter().for_each(|mirror| mirror.end_atomic());
        old
    }

    /// Applies it with each of `operands` that is not zero, at the place for that one's offset.
    pub fn apply_all(self, operands: &[u8], place: impl Fn(usize) -> Address) {
        fn each<const SIZE: usize>(operands: &[u8], apply: impl Fn(usize, u64)) {
            for (index, bytes) in operands.as_chunks::<SIZE>().0.iter().enumerate() {
                let mut word = [0; 8];
                word[..SIZE].copy_from_slice(bytes);
                Some(u64::from_le_bytes(word))
                    .filter(|&it| it != 0)
                    .inspect(|&it| apply(index * SIZE, it));
            }
        }
        let apply = |offset, operand| _ = self.apply(place(offset), [operand, 0]);
        match self.size {
            1 => each::<1>(operands, apply),
            2 => each::<2>(operands, apply),
            4 => each::<4>(operands, apply),
            _ => each::<8>(operands, apply),
        }
    }

    #[inline]
    fn result(self, old: u64, [value, desired]: [u64; 2]) -> Option<u64> {
        let signed = |bits: u64| (bits << (64 - 8 * self.size)) as i64;
        let real = |op: fn(f64, f64) -> f64| match self.size {
            4 => (op(f32::from_bits(old as u32).into(), f32::from_bits(value as u32).into())
                as f32)
                .to_bits()
                .into(),
            _ => op(f64::from_bits(old), f64::from_bits(value)).to_bits(),
        };
        Some(match self.update {
            Update::Read => return None,
            Update::CompareExchange => return (old == value).then_some(desired),
            Update::Exchange => value,
            Update::Add => old.wrapping_add(value),
            Update::And => old & value,
            Update::Or => old | value,
            Update::Xor => old ^ value,
            Update::Min => std::cmp::min_by_key(old, value, |&it| signed(it)),
            Update::Max => std::cmp::max_by_key(old, value, |&it| signed(it)),
            Update::MinUnsigned => old.min(value),
            Update::MaxUnsigned => old.max(value),
            Update::Increment => {
                if old >= value {
                    0
                } else {
                    old + 1
                }
            }
            Update::Decrement => {
                if old == 0 || old > value {
                    value
                } else {
                    old - 1
                }
            }
            Update::AddReal => real(|a, b| a + b),
            Update::MinReal => real(f64::min),
            Update::MaxReal => real(f64::max),
        })
    }
}
