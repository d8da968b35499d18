//! A library, as Python and its tools see it.

use belfry_abi::library::{Export, Interface, Kind, Number, Parameter};

const KEYWORDS: &str = "False None True and as assert async await def del elif except finally from global is \
                        lambda nonlocal not or pass raise";

const STUB_START: &str = "from typing import Any, overload

import numpy
from numpy.typing import NDArray

from belfry import ChapelError as ChapelError
from belfry import HaltError as HaltError

def chpl_setup(**configs: object) -> None: ...
def chpl_cleanup() -> None: ...
";

/// Gives an underscore to each name that Python reserves.
pub fn rename(interface: &mut Interface) {
    for Export { name, parameters, .. } in &mut interface.exports {
        let names = parameters.iter_mut().map(|it| &mut it.name).chain([name]);
        names
            .filter(|name| KEYWORDS.split(' ').any(|it| it == *name))
            .for_each(|name| name.push('_'));
    }
}

/// Gives the first overload of each name the docstring of all, which starts with the signature for `inspect`.
pub fn with_docstrings(mut interface: Interface) -> Interface {
    for overloads in interface.exports.chunk_by_mut(|a, b| a.name == b.name) {
        let signature = |it: &Export| format!("{}({})", it.name, parameters(it, |_| String::new()));
        let is_shared = overloads.iter().all(|it| signature(it) == signature(&overloads[0]));
        let mut comments = Vec::from_iter(
            overloads.iter().map(|it| &*it.documentation).filter(|it| !it.is_empty()),
        );
        comments.dedup();
        let start = if is_shared { signature(&overloads[0]) + "\n--\n\n" } else { String::new() };
        overloads[0].documentation = start + &comments.join("\n\n");
    }
    interface
}

/// The text of its `.pyi` file.
pub fn stub(interface: &Interface) -> String {
    let mut text =
        docstring(&interface.documentation).map_or(String::new(), |it| it + "\n\n") + STUB_START;
    for overloads in interface.exports.chunk_by(|a, b| a.name == b.name) {
        let mut all = Vec::<String>::new();
        for export in overloads {
            let typed = parameters(export, |it| format!(": {}", type_of(&it.kind)));
            let header = format!("def {}({typed}) -> {}:", export.name, type_of(&export.result));
            // Its types do not tell all overloads apart.
            if !all.iter().any(|it| it.starts_with(&format!("def {}({typed})", export.name))) {
                all.push(
                    header
                        + &docstring(&export.documentation)
                            .map_or(" ...".to_owned(), |it| format!("\n    {it}")),
                );
            }
        }
        let mark = if all.len() > 1 { "@overload\n" } else { "" };
        text.extend(all.iter().map(|it| format!("\n{mark}{it}\n")));
    }
    text
}

fn docstring(text: &str) -> Option<String> {
    (!text.is_empty())
        .then(|| format!("\"\"\"{}\"\"\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

fn parameters(export: &Export, annotation: impl Fn(&Parameter) -> String) -> String {
    // Python's signatures have no default before a parameter that lacks one.
    let first =
        export.parameters.iter().rposition(|it| it.default.is_none()).map_or(0, |it| it + 1);
    let each = export.parameters.iter().enumerate().map(|(place, it)| {
        let default = it.default.as_deref().filter(|_| place >= first).map(literal);
        format!(
            "{}{}{}",
            it.name,
            annotation(it),
            default.map_or(String::new(), |it| format!("={it}"))
        )
    });
    Vec::from_iter(each).join(", ")
}

/// `written` as Python writes it, if it is a simple literal.
fn literal(written: &str) -> &str {
    let is_number =
        written.replace('_', "").parse::<f64>().is_ok() && !written.contains(['n', 'N']);
    let inner = written.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    match written {
        "true" => "True",
        "false" => "False",
        _ if is_number
            || inner.is_some_and(|it| it.is_ascii() && !it.contains(['"', '\\', '\n'])) =>
        {
            written
        }
        _ => "...",
    }
}

fn type_of(kind: &Kind) -> String {
    match kind {
        Kind::Nothing => "None".to_owned(),
        Kind::Number(number) => match number.class {
            Number::BOOL => "bool",
            Number::REAL => "float",
            Number::COMPLEX => "complex",
            _ => "int",
        }
        .to_owned(),
        Kind::String => "str".to_owned(),
        Kind::Bytes => "bytes".to_owned(),
        Kind::Tuple(parts) => {
            format!("tuple[{}]", Vec::from_iter(parts.iter().map(type_of)).join(", "))
        }
        // One on a GPU is of another type.
        Kind::Array { element, .. } => {
            format!(
                "NDArray[numpy.{element}{}] | Any",
                if element.class == Number::BOOL { "_" } else { "" }
            )
        }
        Kind::Value(_) | Kind::Reference(_) => "Any".to_owned(),
    }
}
