//! `extern`, `export` and `require`.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::{self, AssignOp, Ident, Intent, Linkage, Pattern, VarKind};
use belfry_typed::{
    Access, Block, Body, CArgument, CType, Constant, Expr, Foreign, Function, FunctionId, Link,
    Name, Primitive, Stmt, Type, TypeId,
};

use super::BodyResolver;
use crate::declarations::{
    Binding, Declarator, FormalType, ModuleId, ProcId, RecordDecl, RecordDeclId, declarators,
};
use crate::error::{Failure, Result, error, unsupported};
use crate::lang_items::Builtin;
use crate::operand::{Operand, Static};

const TWICE: &str = "is exported twice";

impl<'a> BodyResolver<'_, 'a> {
    pub fn require(&mut self, written: &'a [ast::Expr]) -> Result<()> {
        for expr in written {
            let text = self.param_string(expr, "what is required")?;
            // A Chapel file was loaded with the declarations around it.
            if !text.ends_with(".chpl") {
                self.program.foreign.requirements.push((text, expr.span));
            }
        }
        Ok(())
    }

    /// The name that C has for a declaration.
    pub fn c_name(&mut self, linkage: &'a Linkage, name: Ident) -> Result<Name> {
        match linkage {
            Linkage::Extern(Some(given)) | Linkage::Export(Some(given)) => {
                self.param_string(given, "a name in C")
            }
            _ => Ok(name.name),
        }
    }

    fn param_string(&mut self, expr: &'a ast::Expr, what: &str) -> Result<Name> {
        match self.value(expr)?.as_constant() {
            Some(Constant::String(text)) => Ok(text),
            _ => error(expr.span, format!("{what} must be a param string")),
        }
    }

    /// The body of the current function, an instance of an extern procedure. `statics` has the
    /// `type` and `param` arguments of each formal, and a `None` for each that is a parameter.
    pub fn extern_body(&mut self, proc: ProcId, statics: &[Vec<Option<Static>>]) -> Result<Body> {
        let (decl, function) = (self.decls.procs[proc].decl, self.id);
        let (name, span) = (self.c_name(&decl.linkage, decl.name)?, decl.name.span);
        let marks = ["codegen for CPU and GPU", "codegen for GPU"];
        let is_marked = marks.iter().any(|mark| self.decls.procs[proc].has_pragma(mark));
        let has_twin = is_marked && (self.in_library(span) || is_in_libdevice(&name));
        // The library declares just what the C library and the runtime define.
        if has_twin || self.in_library(span) {
            let libdevice_symbol = has_twin.then(|| format!("__nv_{name}").as_str().into());
            return Ok(Body::Extern { symbol: name, libdevice_symbol });
        }
        if decl.throws {
            return unsupported(span, "an extern procedure that throws");
        }
        let mut parameters = self.program.functions[function].parameters.clone().into_iter();
        let (mut arguments, mut variadic) = (Vec::new(), None);
        for (formal, statics) in self.decls.procs[proc].formals.clone().iter().zip(statics) {
            variadic = variadic.or(formal.variadic.map(|_| arguments.len()));
            for known in statics {
                arguments.push(match *known {
                    Some(Static::Type(ty)) => CArgument::Type(self.c_type(ty, span)?),
                    Some(Static::Param(value, ty)) => {
                        CArgument::Param(value, self.c_type(ty, span)?)
                    }
                    None => {
                        let parameter = parameters.next().expect("each value has a parameter");
                        self.program.variables[parameter].mutated = formal.intent.changes_actual();
                        self.c_argument(formal.intent, self.program.type_of(parameter), span)?
                    }
                });
            }
        }
        self.program.foreign.on_device.extend(is_marked.then_some(function));
        self.import(function, name, Access::Call { arguments, variadic })
    }

    fn import(&mut self, function: FunctionId, name: Name, access: Access) -> Result<Body> {
        let Function { result, span, .. } = self.program.functions[function];
        let result = if self.program.returns_reference(function) {
            Some(CType::Pointer)
        } else {
            self.c_result(result, span)?
        };
        self.program.foreign.imports.insert(function, Link { name, access, result });
        Ok(Body::Extern {
            symbol: Foreign::symbol(function).as_str().into(),
            libdevice_symbol: None,
        })
    }

    /// `extern const`, `extern var` and `extern type`. Each use of a name is a use of C's.
    pub fn extern_declaration(&mut self, decl: &'a ast::VarDecl, span: Span) -> Result<Vec<Stmt>> {
        if matches!(decl.linkage, Linkage::Export(_)) {
            return error(span, "only a procedure can be exported");
        }
        let mut assignments = Vec::new();
        for Declarator { pattern, ty, init } in declarators(decl) {
            let &Pattern::Name(name) = pattern else {
                return error(pattern.span(), "an extern declaration cannot be a tuple of names");
            };
            let c_name = self.c_name(&decl.linkage, name)?;
            let meaning: Operand = match (decl.kind, ty, init) {
                (VarKind::Type, _, Some(alias)) => Operand::Type(self.type_expr(alias)?),
                (VarKind::Type, ..) => self.opaque_type(name, c_name)?.into(),
                (VarKind::Var, Some(ty), _) | (VarKind::Const, Some(ty), None) => {
                    let ty = self.type_expr(ty)?.ty;
                    let variable = self.extern_variable(decl.kind, name, c_name, ty)?;
                    if let Some(init) = init {
                        let value = self.value(init)?;
                        assignments.push(
                            self.assign(AssignOp::Plain, variable.clone(), value, span)?.into(),
                        );
                    }
                    variable.into()
                }
                _ => {
                    return error(
                        name.span,
                        "an extern variable needs a type, and only a 'var' takes a value",
                    );
                }
            };
            self.bind(name, Binding::Known(meaning));
        }
        Ok(assignments)
    }

    fn extern_variable(
        &mut self,
        kind: VarKind,
        name: Ident,
        c_name: Name,
        ty: TypeId,
    ) -> Result<Expr> {
        let (span, function) = (name.span, self.new_function(name.name, name.span));
        let (access, result) = match kind {
            VarKind::Const => (Access::Read, ty),
            _ => (Access::Address(self.c_type(ty, span)?), self.intern(Type::Pointer(ty))),
        };
        self.program.functions[function].result = result;
        self.program.functions[function].body = self.import(function, c_name, access)?;
        let call = Expr::call(function, Vec::new(), result, span);
        Ok(match kind {
            VarKind::Const => call,
            _ => Expr::primitive(Primitive::Dereference, vec![call, Expr::int(0, span)], ty, span),
        })
    }

    fn opaque_type(&mut self, name: Ident, c_name: Name) -> Result<TypeId> {
        let (decl, span) = (self.builtin_decl(Builtin::Opaque), name.span);
        let argument = Static::Param(Constant::String(c_name), self.string_type(span)?);
        let ty = self.record_type(decl, vec![argument], span)?;
        if let Type::Record(record) = self.types()[ty] {
            self.program.types.records[record].name = name.name.to_string();
        }
        self.program.foreign.records.push((ty, c_name, span));
        Ok(ty)
    }

    /// Records that C lays out `ty`, if its declaration is an `extern record`.
    pub fn note_if_extern(&mut self, decl: RecordDeclId, ty: TypeId) -> Result<()> {
        let RecordDecl { linkage, name, span, scope, .. } = self.decls.records[decl];
        if matches!(linkage, Linkage::Extern(_)) {
            let name = self.in_scope(scope, |this| this.c_name(linkage, Ident { name, span }))?;
            self.program.foreign.records.push((ty, name, span));
        }
        Ok(())
    }

    /// Makes each `export proc` of `module` callable from C.
    pub fn resolve_exports(&mut self, module: ModuleId) -> Result<()> {
        let scope = self.decls.modules[module].scope;
        let mut procs: Vec<_> =
            self.decls.scopes[scope].procs.values().flatten().copied().collect();
        procs.retain(|&proc| matches!(self.decls.procs[proc].decl.linkage, Linkage::Export(_)));
        procs.sort();
        procs.into_iter().try_for_each(|proc| {
            let in_library =
                |this: &mut Self| this.in_scope(scope, |this| this.export_from_library(proc));
            if self.request.caller.is_some() {
                return in_library(self);
            }
            let name = self.decls.procs[proc].decl.name;
            let function = self.new_function(name.name, name.span);
            // What only a library can export is just checked, so that one file can be both.
            let outcome = self.attempt(|this| {
                this.in_body(function, scope, |this| {
                    let name = this.c_name(&this.decls.procs[proc].decl.linkage, name)?;
                    this.export(proc, name)
                })
            });
            let is_repeated =
                |it: &Failure| it.mistakes.iter().any(|it| it.message.ends_with(TWICE));
            outcome.or_else(
                |failure| if is_repeated(&failure) { Err(failure) } else { in_library(self) },
            )
        })
    }

    /// That of a function which calls `proc`, as a C string.
    pub fn address_for_c(&mut self, proc: ProcId) -> Result<Expr> {
        let (scope, written) = (self.decls.procs[proc].scope, self.decls.procs[proc].decl.name);
        if self.decls.procs[proc].decl.throws {
            return error(written.span, "C cannot call a procedure that throws");
        }
        let function = self.new_function(written.name, written.span);
        let name = format!("{}_for_c", Foreign::symbol(function)).as_str().into();
        self.in_body(function, scope, |this| this.export(proc, name))?;
        let (getter, ty) = (self.new_function(written.name, written.span), self.c_string_type());
        self.program.functions[getter].result = ty;
        let access = Access::Address(CType::Named("char".into()));
        self.program.functions[getter].body = self.import(getter, name, access)?;
        Ok(Expr::call(getter, Vec::new(), ty, written.span))
    }

    /// Makes the current function C's `name`, which passes what its references name to `proc`.
    fn export(&mut self, proc: ProcId, name: Name) -> Result<()> {
        let (function, span) = (self.id, self.decls.procs[proc].decl.name.span);
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for formal in self.decls.procs[proc].formals.clone().iter() {
            let ty = match formal.ty {
                FormalType::Written(ty) if formal.variadic.is_none() => self.type_expr(ty)?.ty,
                _ => return error(span, "an exported procedure cannot be generic"),
            };
            if self.types().is_text(ty) || self.types().is_generic(ty) || self.types().is_array(ty)
            {
                return unsupported(
                    span,
                    format!("exporting a formal of type '{}'", self.type_name(ty)),
                );
            }
            arguments.push(self.c_argument(formal.intent, ty, span)?);
            parameters.push(self.new_reference("", ty, span));
        }
        let values = parameters.iter().map(|&it| self.variable(it, span)).collect();
        let mut call = self.call_proc(proc, values, span)?;
        let result = self.c_result(call.ty, span)?;
        if result.is_some() {
            parameters.insert(0, self.new_reference("", call.ty, span));
            call = Expr::store(self.variable(parameters[0], span), call);
        }
        let access = Access::Call { arguments, variadic: None };
        if let Some(&(first, _)) =
            self.program.foreign.exports.iter().find(|(_, link)| link.name == name)
        {
            let mistake = Diagnostic::error(span, format!("'{name}' {TWICE}"));
            return Err(mistake
                .with_note(self.program.functions[first].span, "the first time is here")
                .into());
        }
        self.program.foreign.exports.push((function, Link { name, access, result }));
        let entry = &mut self.program.functions[function];
        (entry.parameters, entry.body) = (parameters, Body::Chapel(Block::new(vec![call.into()])));
        Ok(())
    }

    fn c_argument(&mut self, intent: Intent, ty: TypeId, span: Span) -> Result<CArgument> {
        let by_reference = intent.is_reference() || intent.changes_actual();
        match by_reference && !self.types().is_text(ty) || self.types().is_array(ty) {
            true => Ok(CArgument::Reference),
            false => self.c_type(ty, span).map(CArgument::Value),
        }
    }

    fn c_result(&mut self, ty: TypeId, span: Span) -> Result<Option<CType>> {
        match ty {
            TypeId::VOID => Ok(None),
            _ if self.types().is_text(ty) => {
                error(span, "a C string is a 'c_ptrConst(c_char)', not a 'string'")
            }
            _ => self.c_type(ty, span).map(Some),
        }
    }

    pub(super) fn c_type(&mut self, ty: TypeId, span: Span) -> Result<CType> {
        let float = |bits| if bits == Some(32) { "float" } else { "double" };
        let record = self.program.foreign.records.iter().find(|record| record.0 == ty);
        let name = match (&self.types()[ty], self.types().builtin_of(ty)) {
            _ if let Some(&(_, name, _)) = record => name.to_string(),
            (Type::Pointer(_) | Type::Nil, _) => return Ok(CType::Pointer),
            (Type::Class(class), _) if !class.management.is_managed() => return Ok(CType::Pointer),
            (_, Some(Builtin::Pointer | Builtin::ConstPointer | Builtin::FunctionPointer)) => {
                return Ok(CType::Pointer);
            }
            (_, Some(Builtin::String | Builtin::Bytes)) => return Ok(CType::Text),
            (Type::Void, _) => "void".into(),
            (Type::Bool, _) => "bool".into(),
            (Type::Int(int), _) => {
                format!("{}int{}_t", if int.signed { "" } else { "u" }, int.bits)
            }
            (Type::Real(16), _) => "_Float16".into(),
            (Type::Real(_), _) | (_, Some(Builtin::Imag)) => {
                float(self.types().num_bits(ty)).into()
            }
            (_, Some(Builtin::Complex)) => format!("{} _Complex", float(self.types().num_bits(ty))),
            _ => {
                let name = self.type_name(ty);
                return unsupported(
                    span,
                    format!("passing a '{name}' by value between Chapel and C"),
                );
            }
        };
        Ok(CType::Named(name.as_str().into()))
    }
}

/// Whether it is one of C's mathematical functions, which a kernel has without a CUDA compiler.
fn is_in_libdevice(name: &str) -> bool {
    const FUNCTIONS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf \
        erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp lgamma \
        llrint llround log log10 log1p log2 logb nearbyint nextafter pow remainder rint round scalbn \
        sin sinh sqrt tan tanh tgamma trunc y0 y1 yn";
    FUNCTIONS
        .split(' ')
        .any(|it| name.strip_prefix(it).is_some_and(|rest| matches!(rest, "" | "f")))
}
