//! The conditions of `.skipif` and `.suppressif` files.

use std::path::Path;

use crate::companion::{is_executable, statements};
use crate::outcome::Failure;
use crate::process::Context;

/// Whether a script prints `True`, or any line of a plain file is true.
pub(crate) fn holds(file: &Path, context: &Context) -> Result<bool, Failure> {
    let lines = statements(file, context)?;
    if is_executable(file) {
        return match lines.join("\n").as_str() {
            "True" | "1" => Ok(true),
            "False" | "0" => Ok(false),
            other => Err(Failure::bad_companion(file, format!("'{other}' is not True or False"))),
        };
    }
    lines.iter().try_fold(false, |any, line| {
        let problem = || format!("'{line}' is not of the form VARIABLE == VALUE (or !=, <=, >=)");
        let truth =
            compare(line, context).ok_or_else(|| Failure::bad_companion(file, problem()))?;
        Ok(any || truth)
    })
}

fn compare(line: &str, context: &Context) -> Option<bool> {
    let line = line.split('#').next()?;
    let (name, rest) = line.split_at(line.find(['=', '!', '<', '>'])?);
    let (operator, wanted) = rest.split_at_checked(2)?;
    let (value, wanted) = (context.variable(name.trim()).unwrap_or_default(), wanted.trim());
    match operator {
        "==" => Some(value == wanted),
        "!=" => Some(value != wanted),
        "<=" => Some(value.contains(wanted)),
        ">=" => Some(!value.contains(wanted)),
        _ => None,
    }
}
