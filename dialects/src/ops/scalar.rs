//! The operations of `arith` and `math`, which differ only in name.

use crate::ir::Key;
use crate::{Attribute, Operation};

named_enum! {
    /// An operation on two values of one type.
    BinaryOp {
        Add = "arith.addi",
        Subtract = "arith.subi",
        Multiply = "arith.muli",
        DivideSigned = "arith.divsi",
        DivideUnsigned = "arith.divui",
        RemainderSigned = "arith.remsi",
        RemainderUnsigned = "arith.remui",
        And = "arith.andi",
        Or = "arith.ori",
        Xor = "arith.xori",
        ShiftLeft = "arith.shli",
        ShiftRightSigned = "arith.shrsi",
        ShiftRightUnsigned = "arith.shrui",
        MinSigned = "arith.minsi",
        MinUnsigned = "arith.minui",
        MaxSigned = "arith.maxsi",
        MaxUnsigned = "arith.maxui",
        AddFloat = "arith.addf",
        SubtractFloat = "arith.subf",
        MultiplyFloat = "arith.mulf",
        DivideFloat = "arith.divf",
        RemainderFloat = "arith.remf",

        /// The other operand if one is NaN.
        MinNumber = "arith.minnumf",
        MaxNumber = "arith.maxnumf",
    }
}

named_enum! {
    CastOp {
        ExtendSigned = "arith.extsi",
        ExtendUnsigned = "arith.extui",
        Truncate = "arith.trunci",
        ExtendFloat = "arith.extf",
        TruncateFloat = "arith.truncf",
        SignedToFloat = "arith.sitofp",
        UnsignedToFloat = "arith.uitofp",
        FloatToSigned = "arith.fptosi",
        FloatToUnsigned = "arith.fptoui",
        Bitcast = "arith.bitcast",
        Index = "arith.index_castui",
        PointerToInt = "llvm.ptrtoint",
        IntToPointer = "llvm.inttoptr",
        AddressSpace = "llvm.addrspacecast",
    }
}

named_enum! {
    /// A function whose result has the type of its first operand, unless it is a test.
    MathOp {
        AbsFloat = "math.absf",
        AbsInt = "math.absi",
        Acos = "math.acos",
        Acosh = "math.acosh",
        Asin = "math.asin",
        Asinh = "math.asinh",
        Atan = "math.atan",
        Atan2 = "math.atan2",
        Atanh = "math.atanh",
        Cbrt = "math.cbrt",
        Ceil = "math.ceil",
        CopySign = "math.copysign",
        Cos = "math.cos",
        Cosh = "math.cosh",
        CountLeadingZeros = "math.ctlz",
        CountOnes = "math.ctpop",
        CountTrailingZeros = "math.cttz",
        Erf = "math.erf",
        Erfc = "math.erfc",
        Exp = "math.exp",
        Exp2 = "math.exp2",
        ExpM1 = "math.expm1",
        Floor = "math.floor",
        Fma = "math.fma",
        IsFinite = "math.isfinite",
        IsInfinite = "math.isinf",
        IsNan = "math.isnan",
        Log = "math.log",
        Log10 = "math.log10",
        Log1p = "math.log1p",
        Log2 = "math.log2",
        Pow = "math.powf",
        Round = "math.round",
        RoundEven = "math.roundeven",
        Rsqrt = "math.rsqrt",
        Sin = "math.sin",
        Sinh = "math.sinh",
        Sqrt = "math.sqrt",
        Tan = "math.tan",
        Tanh = "math.tanh",
        Trunc = "math.trunc",
    }
}

/// In MLIR's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntPredicate {
    Equal,
    NotEqual,
    LessSigned,
    LessOrEqualSigned,
    GreaterSigned,
    GreaterOrEqualSigned,
    LessUnsigned,
    LessOrEqualUnsigned,
    GreaterUnsigned,
    GreaterOrEqualUnsigned,
}

/// With MLIR's numbers. As in C, only `NotEqual` and `Unordered` hold for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatPredicate {
    Equal = 1,
    Greater = 2,
    GreaterOrEqual = 3,
    Less = 4,
    LessOrEqual = 5,
    NotEqual = 13,
    Unordered = 14,
}

named_enum! {
    /// The liberties that may be taken with a floating-point operation.
    FastMath {
        None = "#arith.fastmath<none>",
        /// On a product, this allows nothing, whatever the program's mode.
        Rounded = "#arith.fastmath<arcp>",
        Fuse = "#arith.fastmath<contract>",
        Reorder = "#arith.fastmath<reassoc,contract>",
        Approximate = "#arith.fastmath<reassoc,nsz,arcp,contract,afn>",
    }
}

const FAST_MATH: Key<Option<Attribute>> = Key::new("fastmath");

impl BinaryOp {
    /// Whether a second operand of 0 is an error.
    pub fn divides_integers(self) -> bool {
        use BinaryOp::{DivideSigned, DivideUnsigned, RemainderSigned, RemainderUnsigned};
        matches!(self, DivideSigned | DivideUnsigned | RemainderSigned | RemainderUnsigned)
    }
}

impl super::Compare {
    pub fn predicate(self) -> IntPredicate {
        use IntPredicate::*;
        const SIGNED: [IntPredicate; 4] =
            [LessSigned, LessOrEqualSigned, GreaterSigned, GreaterOrEqualSigned];
        const UNSIGNED: [IntPredicate; 4] =
            [LessUnsigned, LessOrEqualUnsigned, GreaterUnsigned, GreaterOrEqualUnsigned];
        [&[Equal, NotEqual][..], &SIGNED, &UNSIGNED].concat()
            [self.get::<usize>(Key::new("predicate"))]
    }
}

impl Operation {
    /// Whether this is one of `arith` or `math`, whose result depends only on its operands.
    pub fn is_arithmetic(self) -> bool {
        self.name().starts_with("arith.") || self.name().starts_with("math.")
    }

    /// Whether this is a floating-point operation that has been allowed no liberties.
    pub fn is_strict_float(self) -> bool {
        self.get(FAST_MATH) == Some(Attribute::parse(FastMath::None.name()))
    }

    pub fn set_fast_math(self, liberties: FastMath) {
        self.set(FAST_MATH, Some(Attribute::parse(liberties.name())));
    }
}
