//! The spellings that depend on nothing around them.

use std::fmt::{self, Display, Formatter};

use crate::number::{Operator, Scalar};
use crate::program::{Element, Intent, Name, Site};

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase().replace("(64)", ""))
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Plain(ty) => write!(f, "{ty}"),
            Self::Atomic(ty) => write!(f, "atomic {ty}"),
            Self::Tuple(types) => write!(f, "({})", list(types)),
            Self::Record(types) => write!(f, "Pair({})", list(types)),
            Self::TupleOfRecords([first, second]) => write!(f, "(Cell({first}), Cell({second}))"),
            Self::Vector(ty, count) => write!(f, "{count}*{ty}"),
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Min => "min",
            Self::Max => "max",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
        })
    }
}

impl Display for Intent {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Ref => "ref",
            Self::ConstRef => "const ref",
            Self::Const => "const",
            Self::ConstIn => "const in",
            Self::In => "in",
            Self::InOut => "inout",
            Self::Out => "out",
        })
    }
}

impl Display for Site {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Host => "host",
            Self::FirstCard => "firstCard",
            Self::LastCard => "lastCard",
        })
    }
}
