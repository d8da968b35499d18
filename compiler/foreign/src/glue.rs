//! One C function for each import and export. For `extern proc ldexp(x: real, n: int): real`:
//!
//! ```c
//! void chpl_c_link7(void *result, void *a0, void *a1) {
//!   *(double *)result = ldexp(*(double *)a0, *(int64_t *)a1);
//! }
//! ```
//!
//! A name that no header has is declared as Chapel says that it is.

use std::fs;
use std::path::PathBuf;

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
        let origin = match (compiler.knows(&link.name), foreign.on_device.contains(&id)) {
            (true, _) => Origin::Header,
            (false, false) => Origin::Linker,
            (false, true) => {
                Origin::Uncertain(sources.position(program.functions[id].span).to_string())
            }
        };
        Some((id, import(&Foreign::symbol(id), link, &origin)))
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

/// The same functions for the device, of the imports that are marked for it. It has the `sources` in
/// line, since no linker will see it.
pub fn device_text(
    program: &Program,
    (sources, map): (&[PathBuf], &SourceMap),
    compiler: &Compiler,
    used: impl Fn(FunctionId) -> bool,
) -> Option<String> {
    let imports = program
        .functions
        .indices()
        .filter(|&id| program.foreign.on_device.contains(&id) && used(id));
    let located = |id| {
        let code = import(&Foreign::symbol(id), &program.foreign.imports[&id], &Origin::Cuda);
        format!("{}extern \"C\" __device__ {code}\n", line_of(program.functions[id].span, map))
    };
    let code = Some(String::from_iter(imports.map(located))).filter(|it| !it.is_empty())?;
    let has_device_code = |path: &&PathBuf| {
        fs::read(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains("__device__"))
    };
    let sources =
        sources.iter().filter(has_device_code).map(|it| format!("#include \"{}\"\n", it.display()));
    // The sources come first, so that a header's declaration takes its linkage from their `extern "C"`.
    Some(format!("{}{}{ANY_POINTER}{code}", String::from_iter(sources), compiler.prelude()))
}

/// CUDA does not convert a `void *` by itself.
const ANY_POINTER: &str = "struct chpl_any { void *it; template <class T> __device__ operator T *() { return (T *)it; } };\n";

/// Where an imported name comes from.
#[derive(PartialEq)]
enum Origin {
    Header,
    Cuda,
    Linker,
    /// It may have code only for the device. The program declares it at this position.
    Uncertain(String),
}

fn import(symbol: &str, Link { name, access, result }: &Link, origin: &Origin) -> String {
    let is_declared = matches!(origin, Origin::Header | Origin::Cuda);
    let target = if is_declared { name.to_string() } else { format!("{symbol}_target") };
    let (mut parameters, mut checks) = (Vec::new(), String::new());
    parameters.extend(result.map(|_| "void *result".to_owned()));
    let (declaration, value) = match access {
        Access::Read => (format!("{} {target}", spelling(*result)), target),
        // The name may be an array's, which is its own address.
        Access::Address(CType::Pointer) if *origin == Origin::Header => {
            checks = format!(
                "static_assert(__builtin_classify_type({target}) == __builtin_classify_type((void *)0), \
                 \"its type in C is not a pointer\"); static __thread void *array; array = (void *)&{target}; "
            );
            (String::new(), format!("((void *){target} == array ? (void *)&array : array)"))
        }
        Access::Address(ty) => {
            let ty = spelling(Some(*ty));
            checks = format!(
                "static_assert(sizeof({target}) == sizeof({ty}), \"its type in Chapel has another size\"); "
            );
            (format!("{ty} {target}"), format!("&{target}"))
        }
        Access::Call { arguments, variadic } => {
            let actuals =
                Vec::from_iter(arguments.iter().map(|&it| match actual(it, &mut parameters) {
                    text if *origin == Origin::Cuda && formal_type(it) == "void *" => {
                        format!("chpl_any{{{text}}}")
                    }
                    text => text,
                }));
            let mut formals: Vec<_> = arguments.iter().map(|&it| formal_type(it)).collect();
            if let Some(first) = *variadic {
                formals.splice(first.., ["..."]);
            }
            let prototype = format!("{} {target}({})", spelling(*result), list(&formals));
            (prototype, format!("{target}({})", actuals.join(", ")))
        }
    };
    let declaration = match origin {
        Origin::Header | Origin::Cuda => String::new(),
        Origin::Linker => format!("extern {declaration} __asm__(\"{name}\"); "),
        Origin::Uncertain(place) => {
            let message =
                quoted(format!("{place}: error: '{name}' has code only for NVIDIA GPUs\n").bytes());
            checks = format!("if (!{symbol}_target) {{ fputs({message}, stderr); _exit(1); }} ");
            format!("extern {declaration} __asm__(\"{name}\") __attribute__((weak)); ")
        }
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
