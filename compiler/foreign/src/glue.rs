//! One C function for each import and export. For `extern proc ldexp(x: real, n: int): real`:
//!
//! ```c
//! void chpl_c_link7(void *result, void *a0, void *a1) {
//!   *(double *)result = ldexp(*(double *)a0, *(int64_t *)a1);
//! }
//! ```
//!
//! A name that no header has is declared as Chapel says that it is.

use belfry_diagnostics::SourceMap;
use belfry_typed::{Access, CArgument, CType, Constant, Foreign, FunctionId, Link, Program};

use crate::compiler::Compiler;
use crate::text::{line_of, quoted};

pub fn text(
    program: &Program,
    sources: &SourceMap,
    compiler: &Compiler,
    used: impl Fn(FunctionId) -> bool,
) -> String {
    let foreign = &program.foreign;
    let imports = program.functions.indices().filter(|&id| used(id)).filter_map(|id| {
        let link = foreign.imports.get(&id)?;
        Some((id, import(&Foreign::symbol(id), link, compiler.knows(&link.name))))
    });
    let exports =
        foreign.exports.iter().map(|(id, link)| (*id, export(&Foreign::symbol(*id), link)));
    let located = |(id, code): (FunctionId, String)| {
        format!("{}{code}\n", line_of(program.functions[id].span, sources))
    };
    let code: String = imports.chain(exports).map(located).collect();
    match compiler.is_cpp() {
        true => format!("{}extern \"C\" {{\n{code}}}\n", compiler.prelude()),
        false => format!("{}{code}", compiler.prelude()),
    }
}

fn import(symbol: &str, Link { name, access, result }: &Link, is_declared: bool) -> String {
    let target = if is_declared { name.to_string() } else { format!("{symbol}_target") };
    let (mut parameters, mut checks) = (Vec::new(), String::new());
    parameters.extend(result.map(|_| "void *result".to_owned()));
    let (declaration, value) = match access {
        Access::Read => (format!("{} {target}", spelling(*result)), target),
        Access::Address(ty) => {
            let ty = spelling(Some(*ty));
            checks = format!(
                "static_assert(sizeof({target}) == sizeof({ty}), \"its type in Chapel has another size\"); "
            );
            (format!("{ty} {target}"), format!("&{target}"))
        }
        Access::Call { arguments, variadic } => {
            let actuals: Vec<_> = arguments.iter().map(|&it| actual(it, &mut parameters)).collect();
            let mut formals: Vec<_> = arguments.iter().map(|&it| formal_type(it)).collect();
            if let Some(first) = *variadic {
                formals.splice(first.., ["..."]);
            }
            let prototype = format!("{} {target}({})", spelling(*result), list(&formals));
            (prototype, format!("{target}({})", actuals.join(", ")))
        }
    };
    let declaration = match is_declared {
        true => String::new(),
        false => format!("extern {declaration} __asm__(\"{name}\"); "),
    };
    let store = match result {
        None => String::new(),
        Some(CType::Named(ty)) => format!("*({ty} *)result = "),
        Some(_) => "*(void **)result = (void *)".to_owned(),
    };
    format!("{declaration}void {symbol}({}) {{ {checks}{store}{value}; }}", list(&parameters))
}

/// The argument as C is given it. Adds the parameter that it comes from, if any.
fn actual(argument: CArgument, parameters: &mut Vec<String>) -> String {
    let mut parameter = || {
        let name = format!("a{}", parameters.len());
        parameters.push(format!("void *{name}"));
        name
    };
    match argument {
        CArgument::Reference => parameter(),
        CArgument::Value(CType::Text) => format!("*(const char **){} ?: \"\"", parameter()),
        CArgument::Value(ty) => format!("*({} *){}", spelling(Some(ty)), parameter()),
        CArgument::Type(ty) => spelling(Some(ty)).to_owned(),
        CArgument::Param(constant, ty) => literal(constant, spelling(Some(ty))),
    }
}

/// The label keeps a header's own prototype of the name from clashing with ours.
fn export(symbol: &str, Link { name, access, result }: &Link) -> String {
    let Access::Call { arguments, .. } = access else {
        unreachable!("only procedures are exported")
    };
    let numbered = || arguments.iter().enumerate();
    let formals: Vec<_> = numbered().map(|(n, &it)| format!("{} a{n}", formal_type(it))).collect();
    let addresses = numbered().map(|(n, argument)| match argument {
        CArgument::Reference => format!("a{n}"),
        _ => format!("&a{n}"),
    });
    let addresses: Vec<_> =
        result.map(|_| "&result".to_owned()).into_iter().chain(addresses).collect();
    let (ty, call) = (spelling(*result), format!("{symbol}({});", addresses.join(", ")));
    let header = format!("{ty} {symbol}_export({})", list(&formals));
    let body = if result.is_some() { format!("{ty} result; {call} return result;") } else { call };
    let inputs = list(&vec!["void *"; addresses.len()]);
    format!("void {symbol}({inputs}); {header} __asm__(\"{name}\"); {header} {{ {body} }}")
}

fn formal_type(argument: CArgument) -> &'static str {
    match argument {
        CArgument::Reference => "void *",
        CArgument::Value(ty) | CArgument::Type(ty) | CArgument::Param(_, ty) => spelling(Some(ty)),
    }
}

fn spelling(ty: Option<CType>) -> &'static str {
    match ty {
        None => "void",
        Some(CType::Named(name)) => name.as_str(),
        Some(CType::Pointer) => "void *",
        Some(CType::Text) => "const char *",
    }
}

fn list(items: &[impl std::borrow::Borrow<str>]) -> String {
    if items.is_empty() { "void".to_owned() } else { items.join(", ") }
}

fn literal(constant: Constant, ty: &str) -> String {
    let real = |bits| match f64::from_bits(bits) {
        value if value.is_nan() => "NAN".to_owned(),
        value => format!("{value:e}").replace("inf", "INFINITY"),
    };
    let value = match constant {
        Constant::String(text) => return quoted(text.bytes()),
        Constant::Bytes(text) => return quoted(text.chars().map(|byte| byte as u8)),
        Constant::None => "0".to_owned(),
        Constant::Bool(value) => value.to_string(),
        Constant::Int(value) => format!("{}ull", value as u64),
        Constant::Real(bits) => real(bits),
        Constant::Complex(_, im) if !ty.ends_with("_Complex") => real(im),
        Constant::Complex(re, im) => format!("({} + {} * 1.0i)", real(re), real(im)),
    };
    format!("({ty}){value}")
}
