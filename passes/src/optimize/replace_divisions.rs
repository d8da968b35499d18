//! `replace-divisions`: multiplies where a loop divides an index by a number that does not change.
//!
//! ```mlir
//! %q = arith.divsi %k, %n     =>     %q = ((%k * %multiplier) >> %shift) - (%k >> 63)
//! ```
//!
//! Such are `(i + 1) % n` and `(i + n - 1) % n` on a periodic grid. A GPU has no instruction that
//! divides, and the routine branches, so the loads behind it start one by one.
//!
//! The host works out the multiplier and the shift, as Granlund and Montgomery do for 32 bits, and
//! tests that both operands stay within those. It skips an index that has no bounds before the loop
//! runs, and a constant divisor, for which LLVM does the same. It also skips a loop that divides just
//! one index by each divisor, which gains too little to be compiled twice.

use belfry_dialects::ops::{BinaryOp, CastOp, MathOp};
use belfry_dialects::{Builder, Module, Operation, SymbolTable, Type, Value};
use indexmap::IndexMap;

use crate::analysis::indices::{Indices, Term};
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::Recorder;
use crate::rewrite::guard::Guard;
use crate::rewrite::outline::add_capture;
use crate::rewrite::versions::assume;

/// The operands must lie in `-2^BITS..2^BITS`, so that a product with the multiplier fits.
const BITS: u32 = 31;

pub fn run(module: &Module, remarks: &mut Recorder) {
    let mut symbols = module.symbols();
    for site in LaunchSite::all(module, &symbols) {
        let indices = Indices::of(&site.source);
        let operations = site.source.body.descendants().into_iter();
        let divisions: Vec<_> = operations.filter_map(|it| Division::of(it, &indices)).collect();
        if divisions.iter().any(|one| divisions.iter().any(|other| one.has_twin(other))) {
            replace_all(&site, &indices, &divisions, &mut symbols);
            remarks.applied(site.source.op, "it multiplies instead of dividing its indices");
        }
    }
}

fn replace_all(
    site: &LaunchSite,
    indices: &Indices,
    divisions: &[Division],
    symbols: &mut SymbolTable,
) {
    let (mut guard, mut reciprocals) = (Guard::before(*site.launch), IndexMap::new());
    for division in divisions {
        let (b, mut tests) = (guard.b, guard.of_loop(site, indices));
        // Bounds on the result need a positive divisor, and an unsigned dividend that is not huge.
        for value in [division.operation.result(), division.dividend, division.divisor] {
            tests.require_bits(value, BITS);
        }
        let divisor = tests.repeat(division.divisor);
        reciprocals.entry(division.divisor).or_insert_with(|| reciprocal(&b, divisor));
    }
    assume(site, guard.finish().expect("a divisor is tested"), "dividing", symbols);
    for parts in reciprocals.values_mut() {
        *parts = parts.map(|part| add_capture(site, part));
    }
    // Last first, since one's result may be the next one's dividend.
    divisions.iter().rev().for_each(|it| it.replace(reciprocals[&it.divisor]));
}

/// The multiplier and the shift. They mean nothing unless the divisor is in range.
fn reciprocal(b: &Builder, divisor: Value) -> [Value; 2] {
    let (divisor, one) = (widen(b, divisor), b.i64(1));
    let divisor = b.binary(BinaryOp::MaxSigned, b.and(divisor, b.i64((1 << BITS) - 1)), one);
    let unused_bits = b.math(MathOp::CountLeadingZeros, &[b.sub(divisor, one)]);
    let shift = b.sub(b.i64((BITS + i64::BITS).into()), unused_bits);
    let power = b.binary(BinaryOp::ShiftLeft, one, shift);
    [b.add(b.binary(BinaryOp::DivideUnsigned, power, divisor), one), shift]
}

struct Division {
    operation: Operation,
    dividend: Value,
    divisor: Value,
    is_remainder: bool,
}

impl Division {
    fn of(operation: Operation, indices: &Indices) -> Option<Self> {
        let is_remainder = match BinaryOp::from_name(operation.name())? {
            BinaryOp::DivideSigned | BinaryOp::DivideUnsigned => false,
            BinaryOp::RemainderSigned | BinaryOp::RemainderUnsigned => true,
            _ => return None,
        };
        let Term::Binary(_, dividend, divisor) = indices.term(operation.result())? else {
            return None;
        };
        divisor.as_constant().is_none().then_some(Self {
            operation,
            dividend,
            divisor,
            is_remainder,
        })
    }

    /// A quotient and a remainder of one dividend are one division to LLVM.
    fn has_twin(&self, other: &Self) -> bool {
        self.divisor == other.divisor && self.dividend != other.dividend
    }

    fn replace(&self, [multiplier, shift]: [Value; 2]) {
        let b = Builder::before(self.operation);
        let shifted = |value, by| b.binary(BinaryOp::ShiftRightSigned, value, by);
        let dividend = widen(&b, self.dividend);
        let quotient =
            b.sub(shifted(b.mul(dividend, multiplier), shift), shifted(dividend, b.i64(63)));
        let result = match self.is_remainder {
            true => b.sub(dividend, b.mul(quotient, widen(&b, self.divisor))),
            false => quotient,
        };
        self.operation.replace_with(&[b.cast(CastOp::Truncate, result, self.dividend.ty())]);
    }
}

fn widen(b: &Builder, value: Value) -> Value {
    b.cast(CastOp::ExtendSigned, value, Type::i64())
}
