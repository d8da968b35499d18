//! A library as a module of Python's. What need not be quick is in `python/support.py`.
#![allow(unsafe_code)]

mod api;
mod arguments;
mod results;
mod tensors;

use std::ffi::CStr;
use std::ops::Range;
use std::sync::OnceLock;
use std::{ptr, slice};

use belfry_abi::library::Slot;

use super::{INTERFACE, arrays};
use crate::system::Channel;
use crate::task::call::Failure;
use crate::{gpu, output};
use api::{Object, Owned, Raised, Raw, Result};
use arguments::{Bound, Given};

struct Module {
    support: Object,
    functions: Vec<Function>,
}

struct Function {
    /// What Python passes as its `self`. It is a module, so that the function can be pickled by name.
    own: Object,
    /// Its overloads.
    exports: Range<usize>,
    /// The most slots that a result of theirs has.
    result_size: usize,
}

static MODULE: OnceLock<Module> = OnceLock::new();

/// A function for Python to call, from one that takes positional arguments.
macro_rules! native {
    ($function:expr) => {{
        unsafe extern "C" fn call(_: Raw, arguments: *const Raw, count: isize, _: Raw) -> Raw {
            // SAFETY: Python has passed that many.
            returned($function(unsafe { objects(arguments, count as usize) }))
        }
        call
    }};
}

/// The linker gives it the name that Python looks for.
#[unsafe(no_mangle)]
pub extern "C" fn belfry_python_module() -> Raw {
    returned(create())
}

fn create() -> Result<Owned> {
    let (module, own) = (
        Owned::extension(&INTERFACE.name, &INTERFACE.documentation)?,
        Owned::module("belfry_support")?,
    );
    if MODULE.get().is_none() {
        let natives: [(_, api::Function); 4] = [
            ("start", native!(start)),
            (
                "finish",
                native!(|_| api::without_lock(super::finish)
                    .map(|()| Owned::none())
                    .map_err(raise)),
            ),
            ("export", native!(results::export)),
            ("copy_to_host", native!(results::copy_to_host)),
        ];
        natives
            .into_iter()
            .try_for_each(|(name, function)| own.define([name, ""], function, *own))?;
        own.execute(include_str!("python/support.py"))?;
        let mut end = 0;
        let functions = INTERFACE.exports.chunk_by(|a, b| a.name == b.name).map(|overloads| {
            end += overloads.len();
            let result_size =
                overloads.iter().map(|it| it.result.leaves().len()).max().unwrap_or(0);
            Ok(Function {
                own: Owned::module(&INTERFACE.name)?.leak(),
                exports: end - overloads.len()..end,
                result_size,
            })
        });
        _ = MODULE
            .set(Module { functions: functions.collect::<Result<_>>()?, support: own.leak() });
        _ = output::SINK.set(|channel, bytes| {
            api::with_lock(|| {
                support(c"write", [Owned::bool(channel == Channel::Error), Owned::bytes(bytes)])
            });
        });
    }
    support(c"complete", [Ok(module.share())])?;
    for Function { own, exports, .. } in MODULE.get().iter().flat_map(|it| &it.functions) {
        let first = &INTERFACE.exports[exports.start];
        module.define([&first.name, &first.documentation], call, *own)?;
    }
    Ok(module)
}

/// Calls a function of `support.py`.
fn support(name: &CStr, arguments: impl IntoIterator<Item = Result<Owned>>) -> Result<Owned> {
    MODULE.get().expect("it has been imported").support.get(name)?.call(arguments)
}

fn returned(outcome: Result<Owned>) -> Raw {
    outcome.map_or(ptr::null_mut(), |it| it.leak().raw())
}

/// # Safety
/// There are that many, which are not null.
unsafe fn objects<'a>(start: *const Raw, count: usize) -> &'a [Object] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start.cast(), count) } }
}

/// Takes the words of a command line.
fn start(words: &[Object]) -> Result<Owned> {
    let words = Vec::from_iter(words.iter().map(|it| it.as_bytes().unwrap_or_default().to_vec()));
    let mut is_first = false;
    api::without_lock(|| super::start(|| (is_first = true, words).1)).map_err(raise)?;
    Owned::bool(is_first)
}

fn raise(failure: Failure) -> Raised {
    let (kind, detail) = match failure {
        Failure::Halt(text) => ("halt", Owned::string(text)),
        Failure::Thrown(text) => ("thrown", Owned::string(text)),
        Failure::Exit(status) => ("exit", Owned::integer(status.into())),
    };
    raise_as(kind, detail)
}

fn raise_as(kind: &str, detail: Result<Owned>) -> Raised {
    support(c"fail", [Owned::string(kind), detail]).err().unwrap_or(Raised)
}

unsafe extern "C" fn call(own: Raw, arguments: *const Raw, count: isize, names: Raw) -> Raw {
    let mut functions = MODULE.get().expect("it has been imported").functions.iter();
    let function = functions.find(|it| it.own.raw() == own).expect("it is one of these");
    let names = Object::at(names).and_then(Object::as_tuple);
    // SAFETY: the values of the named ones follow the others.
    let all = unsafe {
        objects(arguments, count as usize + names.as_ref().map_or(0, ExactSizeIterator::len))
    };
    let (positional, values) = all.split_at(count as usize);
    let named = names
        .into_iter()
        .flatten()
        .map(|it| it.as_string().unwrap_or_default())
        .zip(values.iter().copied());
    returned(function.call(Given { positional, named: named.collect(), lent: Vec::new() }))
}

impl Function {
    #[inline]
    fn call(&self, mut given: Given) -> Result<Owned> {
        let (mut bound, mut number) = (Bound::default(), self.exports.start);
        if self.exports.len() > 1 || given.bind(&INTERFACE.exports[number], &mut bound).is_err() {
            (number, bound) = self.choose(&mut given)?;
        }
        let (Bound { slots, arrays, .. }, mut results) = (&mut bound, arrays::Few::new());
        results.resize(self.result_size, Slot::default());
        let is_quick = super::is_quick(number, arrays);
        let mut work = || {
            given.lent.iter().filter_map(|it| it.1.stream).for_each(gpu::wait_for_stream);
            super::call(number, slots, arrays, &mut results)
        };
        if is_quick { work() } else { api::without_lock(work) }.map_err(raise)?;
        results::object_of(&INTERFACE.exports[number].result, &mut results.iter())
    }

    fn choose(&self, given: &mut Given) -> Result<(usize, Bound)> {
        let (mut best, mut refusals) = (None::<(usize, Bound)>, Vec::new());
        for number in self.exports.clone() {
            let mut bound = Bound::default();
            match given.bind(&INTERFACE.exports[number], &mut bound) {
                Ok(()) if best.as_ref().is_none_or(|it| bound.distance < it.1.distance) => {
                    best = Some((number, bound))
                }
                Ok(()) => {}
                Err(text) if refusals.contains(&text) => {}
                Err(text) => refusals.push(text),
            }
        }
        best.ok_or_else(|| {
            let name = &INTERFACE.exports[self.exports.start].name;
            let text = match &refusals[..] {
                [only] => format!("{name}() {only}"),
                all => format!(
                    "no overload of {name}() takes these arguments:\n  {}",
                    all.join("\n  ")
                ),
            };
            raise_as("type", Owned::string(text))
        })
    }
}
