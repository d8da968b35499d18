//! From the arguments of a call in Python to the slots of the overload that they suit best.

use belfry_abi::library::{Export, Kind, Number, Slot};
use smallvec::SmallVec;

use super::api::{self, API, Object, Owned};
use super::support;
use super::tensors::{self, Lent};
use crate::library::arrays::{self, Few, Tensor};
use crate::memory::Address;

pub struct Given<'a> {
    pub positional: &'a [Object],
    pub named: Vec<(&'a [u8], Object)>,
    /// Each is borrowed once, however many overloads are tried.
    pub lent: Vec<(Object, Lent)>,
}

#[derive(Default)]
pub struct Bound {
    pub slots: SmallVec<[Slot; 8]>,
    pub arrays: Few<(usize, Tensor)>,
    /// How far numbers have had to be converted.
    pub distance: usize,
}

impl Given<'_> {
    /// An error is the message of a `TypeError`, after the function's name.
    pub fn bind(&mut self, export: &Export, bound: &mut Bound) -> Result<(), String> {
        let parameters = &export.parameters;
        if self.positional.len() > parameters.len() {
            let (most, given) = (parameters.len(), self.positional.len());
            return Err(format!(
                "takes {most} argument{}, not {given}",
                if most == 1 { "" } else { "s" }
            ));
        }
        for &(name, _) in &self.named {
            let shown = || String::from_utf8_lossy(name);
            match parameters.iter().position(|it| it.name.as_bytes() == name) {
                None => return Err(format!("has no argument '{}'", shown())),
                Some(place) if place < self.positional.len() => {
                    return Err(format!("got argument '{}' twice", shown()));
                }
                Some(_) => {}
            }
        }
        for (place, parameter) in parameters.iter().enumerate() {
            let named =
                || self.named.iter().find(|it| it.0 == parameter.name.as_bytes()).map(|it| it.1);
            let outcome = match self.positional.get(place).copied().or_else(named) {
                Some(object) => self.add(object, &parameter.kind, parameter.is_changed, bound),
                None if parameter.default.is_none() => Err("is missing".to_owned()),
                None => {
                    bound.slots.extend(parameter.kind.leaves().iter().map(|_| Slot::default()));
                    Ok(())
                }
            };
            outcome.map_err(|text| format!("argument '{}' {text}", parameter.name))?;
        }
        arrays::stray(&bound.arrays)
            .map_or(Ok(()), |_| Err("has arrays on different GPUs".to_owned()))
    }

    fn add(
        &mut self,
        object: Object,
        kind: &Kind,
        is_changed: bool,
        bound: &mut Bound,
    ) -> Result<(), String> {
        let text = |it: &[u8]| [Address::of(it.as_ptr()).0 as u64, it.len() as u64];
        let value = match *kind {
            Kind::Number(number) => bits_of(object, number, &mut bound.distance)?,
            Kind::String => {
                text(object.as_string().ok_or_else(|| instead(object, "a str of valid Unicode"))?)
            }
            Kind::Bytes => text(object.as_bytes().ok_or_else(|| instead(object, "bytes"))?),
            Kind::Array { element, rank } => {
                let tensor = self.tensor_of(object)?;
                tensor.check(element, rank, is_changed)?;
                bound.arrays.push((bound.slots.len(), tensor));
                [0; 2]
            }
            Kind::Tuple(ref kinds) => {
                let parts = object.as_tuple().filter(|it| it.len() == kinds.len());
                let parts =
                    parts.ok_or_else(|| format!("must be a tuple of {} parts", kinds.len()))?;
                return parts
                    .zip(kinds)
                    .try_for_each(|(part, kind)| self.add(part, kind, is_changed, bound));
            }
            Kind::Nothing | Kind::Value(_) | Kind::Reference(_) => {
                unreachable!("the compiler refuses these")
            }
        };
        bound.slots.push(Slot { value, is_given: 1 });
        Ok(())
    }

    #[inline]
    fn tensor_of(&mut self, object: Object) -> Result<Tensor, String> {
        if let Some(tensor) = tensors::of_numpy(object) {
            return Ok(tensor);
        }
        match self.lent.iter().find(|it| it.0 == object) {
            Some(known) => Ok(known.1.tensor),
            None => Ok(self.lent.push_mut((object, tensors::borrow(object)?)).1.tensor),
        }
    }
}

fn instead(object: Object, wanted: &str) -> String {
    format!("must be {wanted}, not {}", object.class().as_type_name().to_string_lossy())
}

/// Each of Python's types of number converts to those after it.
const LADDER: [&str; 4] = ["a bool", "an int", "a float", "a complex"];

fn rung_of(object: Object) -> Option<usize> {
    let types = [API.PyBool_Type, API.PyLong_Type, API.PyFloat_Type, API.PyComplex_Type];
    types.iter().position(|&it| object.class().is(it))
}

fn bits_of(given: Object, number: Number, distance: &mut usize) -> Result<[u64; 2], String> {
    let wanted = match number.class {
        Number::BOOL => 0,
        Number::INT | Number::UINT => 1,
        Number::REAL => 2,
        _ => 3,
    };
    let plain: Option<Owned> = match rung_of(given) {
        Some(_) => None,
        None => support(c"plain_number", [Ok(given.share())])
            .inspect_err(|_| api::forget_exception())
            .ok(),
    };
    let object = plain.as_deref().copied().unwrap_or(given);
    let own =
        rung_of(object).filter(|&it| it <= wanted).ok_or_else(|| instead(given, LADDER[wanted]))?;
    let is_narrow = number.size() < [1, 8, 8, 16][wanted];
    *distance +=
        4 * (wanted - own) + 2 * usize::from(is_narrow) + usize::from(number.class == Number::UINT);
    let too_large = || format!("is outside the range of {number}");
    if wanted <= 1 {
        let half = 1_i128 << (number.bits - 1);
        let range = if number.class == Number::INT { -half..half } else { 0..2 * half };
        return Ok([
            object.as_integer().filter(|it| range.contains(it)).ok_or_else(too_large)? as u64,
            0,
        ]);
    }
    let parts =
        if own == 3 { object.as_complex() } else { [object.as_real().ok_or_else(too_large)?, 0.0] };
    let [low, high] = parts.map(|it| u64::from((it as f32).to_bits()));
    Ok(if is_narrow { [low | high << 32, 0] } else { parts.map(f64::to_bits) })
}
