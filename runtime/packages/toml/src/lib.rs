//! The parser behind `TOML.chpl`, which builds its tree from the flat form that is made here.
//!
//! Each value is its `Tag`, and then these numbers:
//!
//! | Value | Numbers |
//! |---|---|
//! | bool, integer | itself |
//! | float | its bits |
//! | string | how many bytes of the text it takes next |
//! | date | the year, the month and the day |
//! | time | the microseconds since midnight |
//! | both | a date, a time, and the offset from UTC as a string |
//! | array | how many values follow |
//! | table | how many pairs of a string and a value follow |

#![allow(unsafe_code, reason = "Chapel calls this by name")]

use belfry_parcel::Parcel;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Returns 0, or else the line of a mistake, which `text` then describes.
#[unsafe(no_mangle)]
pub extern "C" fn chpl_toml_parse(
    source: &Parcel<u8>,
    numbers: &mut Parcel<i64>,
    text: &mut Parcel<u8>,
) -> i64 {
    match flatten(source) {
        Ok(flat) => {
            numbers.set(&flat.numbers);
            text.set(flat.text.as_bytes());
            0
        }
        Err((offset, problem)) => {
            text.set(problem.as_bytes());
            1 + source.iter().take(offset).filter(|&&byte| byte == b'\n').count() as i64
        }
    }
}

/// Its offset, and what is wrong.
type Mistake = (usize, String);

fn flatten(source: &[u8]) -> Result<Flat, Mistake> {
    let source = str::from_utf8(source).map_err(|it| (it.valid_up_to(), "invalid UTF-8".into()))?;
    let root = DeTable::parse(source)
        .map_err(|error| (error.span().unwrap_or_default().start, error.message().into()))?;
    let mut flat = Flat::default();
    flat.table(root.get_ref())?;
    Ok(flat)
}

/// As `fieldtag` orders them.
enum Tag {
    Bool,
    Integer,
    Array,
    Table,
    Float,
    String,
    Date = 7,
    Time,
    DateTime,
}

#[derive(Default)]
struct Flat {
    numbers: Vec<i64>,
    text: String,
}

impl Flat {
    fn add(&mut self, tag: Tag, numbers: &[i64]) {
        self.numbers.push(tag as i64);
        self.numbers.extend(numbers);
    }

    fn string(&mut self, string: &str) {
        self.numbers.push(string.len() as i64);
        self.text.push_str(string);
    }

    fn table(&mut self, table: &DeTable) -> Result<(), Mistake> {
        self.add(Tag::Table, &[table.len() as i64]);
        table.iter().try_for_each(|(key, value)| {
            self.string(key.get_ref());
            self.value(value)
        })
    }

    /// The parser bounds how deeply this recurses.
    fn value(&mut self, value: &Spanned<DeValue>) -> Result<(), Mistake> {
        let out_of_range = |what| (value.span().start, format!("the {what} is out of range"));
        match value.get_ref() {
            DeValue::Boolean(truth) => self.add(Tag::Bool, &[(*truth).into()]),
            DeValue::Integer(digits) => {
                let number = i64::from_str_radix(digits.as_str(), digits.radix());
                self.add(Tag::Integer, &[number.map_err(|_| out_of_range("integer"))?]);
            }
            DeValue::Float(digits) => {
                let fits = |it: &f64| !it.is_infinite() || digits.as_str().ends_with("inf");
                let number = digits.as_str().parse().ok().filter(fits);
                self.add(
                    Tag::Float,
                    &[number.ok_or_else(|| out_of_range("float"))?.to_bits() as i64],
                );
            }
            DeValue::String(string) => {
                self.add(Tag::String, &[]);
                self.string(string);
            }
            DeValue::Datetime(moment) => {
                let date = moment.date.map(|it| [it.year.into(), it.month.into(), it.day.into()]);
                let time = moment.time.map(|it| {
                    let minutes = 60 * i64::from(it.hour) + i64::from(it.minute);
                    let seconds = 60 * minutes + i64::from(it.second.unwrap_or(0));
                    microseconds(seconds, it.nanosecond.unwrap_or(0))
                });
                match (date, time) {
                    (Some([0, ..]), _) => return Err(out_of_range("year")),
                    (Some(date), None) => self.add(Tag::Date, &date),
                    (None, time) => self.add(Tag::Time, &[time.unwrap_or(0)]),
                    (Some([year, month, day]), Some(time)) => {
                        self.add(Tag::DateTime, &[year, month, day, time]);
                        self.string(&moment.offset.map(|it| it.to_string()).unwrap_or_default());
                    }
                }
            }
            DeValue::Array(values) => {
                self.add(Tag::Array, &[values.len() as i64]);
                values.iter().try_for_each(|value| self.value(value))?;
            }
            DeValue::Table(table) => self.table(table)?,
        }
        Ok(())
    }
}

/// The nearest that is still in the same day.
fn microseconds(seconds: i64, nanoseconds: u32) -> i64 {
    (1_000_000 * seconds + (i64::from(nanoseconds) + 500) / 1000).min(86_400_000_000 - 1)
}
