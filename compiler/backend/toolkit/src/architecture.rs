//! GPU architectures and the versions of PTX that can name them.

use std::fmt;
use std::str::FromStr;

/// A target of `ptxas`, such as `sm_90` or `sm_90a`. Ordered by compute capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Architecture {
    /// Ten times the major compute capability, plus the minor.
    number: u16,
    features: Features,
    lowest_ptx_version: PtxVersion,
}

/// Which features beyond the portable ones the code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Features {
    Portable,
    /// Suffix `f`: those of a family of chips.
    Family,
    /// Suffix `a`: those of one chip.
    Chip,
}

/// Every target of CUDA 12.9 and 13, in order, with the first version of PTX that has it.
const KNOWN: &[Architecture] = {
    use Features::{Chip, Family, Portable};
    const fn sm(number: u16, features: Features, major: u8, minor: u8) -> Architecture {
        Architecture { number, features, lowest_ptx_version: PtxVersion { major, minor } }
    }
    &[
        sm(50, Portable, 4, 0),
        sm(52, Portable, 4, 1),
        sm(53, Portable, 4, 2),
        sm(60, Portable, 5, 0),
        sm(61, Portable, 5, 0),
        sm(62, Portable, 5, 0),
        sm(70, Portable, 6, 0),
        sm(72, Portable, 6, 1),
        sm(75, Portable, 6, 3),
        sm(80, Portable, 7, 0),
        sm(86, Portable, 7, 1),
        sm(87, Portable, 7, 4),
        sm(88, Portable, 9, 0),
        sm(89, Portable, 7, 8),
        sm(90, Portable, 7, 8),
        sm(90, Chip, 8, 0),
        sm(100, Portable, 8, 6),
        sm(100, Family, 8, 8),
        sm(100, Chip, 8, 6),
        sm(101, Portable, 8, 6),
        sm(101, Family, 8, 8),
        sm(101, Chip, 8, 6),
        sm(103, Portable, 8, 8),
        sm(103, Family, 8, 8),
        sm(103, Chip, 8, 8),
        sm(107, Portable, 9, 4),
        sm(107, Family, 9, 4),
        sm(107, Chip, 9, 4),
        sm(110, Portable, 9, 0),
        sm(110, Family, 9, 0),
        sm(110, Chip, 9, 0),
        sm(120, Portable, 8, 7),
        sm(120, Family, 8, 8),
        sm(120, Chip, 8, 7),
        sm(121, Portable, 8, 8),
        sm(121, Family, 8, 8),
        sm(121, Chip, 8, 8),
    ]
};

impl Architecture {
    pub const SM_70: Self = Self::portable(70);
    pub const SM_80: Self = Self::portable(80);
    pub const SM_90: Self = Self::portable(90);

    const fn portable(number: u16) -> Self {
        let mut index = 0;
        while KNOWN[index].number != number {
            index += 1;
        }
        KNOWN[index]
    }

    /// Every architecture that Belfry can name, lowest first. No one `ptxas` has them all.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        KNOWN.iter().copied()
    }

    /// The best architecture for a card: its own, or for a card that is not known, the highest
    /// below it, whose PTX the driver can compile. `None` for a card older than `sm_50`.
    pub fn for_compute_capability(major: u32, minor: u32) -> Option<Self> {
        Self::all()
            .rfind(|known| known.is_portable() && known.compute_capability() <= (major, minor))
    }

    /// The major and minor compute capability: `(9, 0)` for `sm_90` and `sm_90a`.
    pub fn compute_capability(self) -> (u32, u32) {
        (u32::from(self.number / 10), u32::from(self.number % 10))
    }

    /// Whether every later card can run PTX for this target, which an `a` or `f` suffix rules out.
    pub fn is_portable(self) -> bool {
        self.features == Features::Portable
    }

    /// The lowest `.version` that may go with this `.target`.
    pub fn lowest_ptx_version(self) -> PtxVersion {
        self.lowest_ptx_version
    }

    /// The name without `sm_`, as the packers of fatbins take it.
    pub(crate) fn short_name(self) -> String {
        let suffix = match self.features {
            Features::Portable => "",
            Features::Family => "f",
            Features::Chip => "a",
        };
        format!("{}{suffix}", self.number)
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sm_{}", self.short_name())
    }
}

impl FromStr for Architecture {
    type Err = UnknownArchitecture;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        name.strip_prefix("sm_")
            .and_then(|short_name| Self::all().find(|known| known.short_name() == short_name))
            .ok_or_else(|| UnknownArchitecture(name.to_owned()))
    }
}

/// A name that is no [`Architecture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown GPU architecture '{0}'; the known ones are {known}", known = known_names())]
pub struct UnknownArchitecture(pub String);

fn known_names() -> String {
    Architecture::all().map(|known| known.to_string()).collect::<Vec<_>>().join(", ")
}

/// A version of the PTX instruction set, as in `.version 7.8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PtxVersion {
    pub major: u8,
    pub minor: u8,
}

impl PtxVersion {
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn names_read_back() {
        for architecture in Architecture::all() {
            assert_eq!(architecture.to_string().parse(), Ok(architecture));
        }
        assert_eq!(Architecture::SM_90.to_string(), "sm_90");
    }

    #[test]
    fn order_is_by_number_rather_than_by_text() {
        let names = ["sm_52", "sm_90", "sm_90a", "sm_100"];
        assert!(names.map(|name| name.parse::<Architecture>().unwrap()).is_sorted());
        assert!(KNOWN.is_sorted());
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_choices() {
        for name in ["", "90", "sm_", "sm_35", "sm_80a", "sm_090", "gfx90a"] {
            let message = name.parse::<Architecture>().unwrap_err().to_string();
            let start = format!("unknown GPU architecture '{name}'; the known ones are sm_50, ");
            assert!(message.starts_with(&start), "{message}");
        }
    }

    #[test]
    fn a_card_gets_the_highest_portable_architecture_that_it_can_run() {
        let best = |major, minor| Architecture::for_compute_capability(major, minor);
        assert_eq!(best(9, 0), Some(Architecture::SM_90));
        assert_eq!(best(8, 1), Some(Architecture::SM_80));
        assert_eq!(best(99, 0), "sm_121".parse().ok());
        assert_eq!(best(3, 5), None);
    }
}
