//! Procedures as values.
//!
//! Such a value is a number. Each procedure type has one function that calls the procedure with a
//! given number, and gains an arm for each that becomes a value. So there are no indirect calls,
//! and every pass sees what may be called, in kernels too.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, Intent, ProcKind};
use belfry_typed::{
    Block, Body, Constant, Expr, ExprKind, FunctionId, Holds, Name, Node, Stmt, Type, TypeId,
};
use indexmap::{IndexMap, IndexSet};

use crate::body::BodyResolver;
use crate::body::types::has_named_query;
use crate::declarations::{Formal, FormalType, Visible, formal};
use crate::error::{Result, error, unsupported};
use crate::instances::{ProcType, Signature};
use crate::lang_items::Lang;
use crate::operand::{Actual, Operand, Static};

impl<'a> BodyResolver<'_, 'a> {
    /// `proc(x: int): real`, which with a body is a value.
    pub fn anonymous_proc(&mut self, decl: &'a ast::ProcDecl, span: Span) -> Result<Operand> {
        if decl.body.is_some() {
            let proc = self.loader().declare_anonymous_proc(decl);
            return self.proc_value(&[Visible { proc, depth: 0 }], span).map(Into::into);
        }
        let formals: Vec<_> = decl.formals.iter().flatten().map(formal).collect();
        let result = decl.return_type.as_ref().map(|ty| self.type_expr(ty)).transpose()?;
        let result = result.map_or(TypeId::VOID, |result| result.ty);
        let types = self.formal_types(&formals, span)?;
        Ok(self.proc_type(decl, &formals, &types, result, span)?.0.into())
    }

    /// The one procedure that `visible` holds, as a value.
    pub fn proc_value(&mut self, visible: &[Visible], span: Span) -> Result<Expr> {
        let nearest = visible.iter().map(|it| it.depth).min();
        let nearest: Vec<_> = visible.iter().filter(|it| Some(it.depth) == nearest).collect();
        let [&Visible { proc, .. }] = nearest[..] else {
            return error(span, "a procedure that is overloaded cannot be a value");
        };
        let (decl, formals) = (self.decls.procs[proc].decl, self.decls.procs[proc].formals.clone());
        if decl.kind == ProcKind::Iter || decl.return_intent.is_static() {
            return error(span, format!("'{}' cannot be a value", decl.name.name));
        }
        let types =
            self.in_scope(self.decls.procs[proc].scope, |this| this.formal_types(&formals, span))?;
        let stand_ins = types.iter().map(|&ty| self.stand_in(ty, span)).collect();
        let sample = self.call_proc(proc, stand_ins, span)?;
        let function = sample.callee();
        if let Some(name) = self.outer_variable_of(function) {
            return error(
                span,
                format!("a procedure that uses the outer variable '{name}' cannot be a value"),
            );
        }
        let (ty, index) = self.proc_type(decl, &formals, &types, sample.ty, span)?;
        let (position, known) =
            self.instances.proc_types[index].members.insert_full(function, proc);
        let number = Expr::count(position + 1, span);
        if known.is_none() {
            self.add_member(self.instances.proc_types[index].caller, function, number.clone())?;
            for (fact, table) in self.instances.proc_types[index].tables.clone() {
                self.add_fact(table, fact, proc, number.clone())?;
            }
        }
        Ok(Expr::aggregate(vec![number], ty, span))
    }

    pub(super) fn formal_types(
        &mut self,
        formals: &[Formal<'a>],
        span: Span,
    ) -> Result<Vec<TypeId>> {
        let mut types = Vec::new();
        for formal in formals {
            let Some(ty) = self.concrete_type(formal)? else {
                let name = formal.name.name;
                return error(
                    span,
                    format!("a procedure with the generic formal '{name}' cannot be a value"),
                );
            };
            types.push(ty);
        }
        Ok(types)
    }

    /// `None` if `formal` is generic.
    fn concrete_type(&mut self, formal: &Formal<'a>) -> Result<Option<TypeId>> {
        let ty = match (formal.ty, formal.default) {
            _ if formal.variadic.is_some() || formal.intent.is_static() => return Ok(None),
            (FormalType::Written(ty), _) if !has_named_query(ty) => self.type_expr(ty)?.ty,
            (FormalType::Omitted, Some(default)) => self.value(default)?.ty,
            _ => return Ok(None),
        };
        Ok((!self.types().is_generic(ty)).then_some(ty))
    }

    /// A local of some other procedure that `function` uses, itself or through its callees.
    pub fn outer_variable_of(&self, function: FunctionId) -> Option<Name> {
        let (mut reached, mut used, mut next) = (IndexSet::from([function]), Vec::new(), 0);
        while let Some(&caller) = reached.get_index(next) {
            next += 1;
            let Body::Chapel(body) = &self.program.functions[caller].body else { continue };
            for node in Node::Block(body).descendants() {
                used.extend(node.mentioned_variable());
                if let Node::Expr(Expr { kind: ExprKind::Call { function, .. }, .. }) = node {
                    reached.insert(*function);
                }
            }
        }
        let mut used = used.into_iter().map(|id| &self.program.variables[id]);
        used.find(|it| it.owner.is_some_and(|owner| !reached.contains(&owner))).map(|it| it.name)
    }

    /// The type, and its place among the procedure types.
    fn proc_type(
        &mut self,
        decl: &ast::ProcDecl,
        formals: &[Formal<'a>],
        types: &[TypeId],
        result: TypeId,
        span: Span,
    ) -> Result<(TypeId, usize)> {
        let signature = Signature {
            formals: formals
                .iter()
                .map(|formal| formal.intent)
                .zip(types.iter().copied())
                .collect(),
            result: self.stored_result(decl, result),
            throws: decl.throws,
        };
        if !self.instances.proc_types.contains_key(&signature) {
            let caller = self.new_caller(&signature, formals, span)?;
            let (formals, members, tables) = (formals.to_vec(), IndexMap::new(), Vec::new());
            self.instances
                .proc_types
                .insert(signature.clone(), ProcType { formals, caller, members, tables });
        }
        let index = self.instances.proc_types.get_index_of(&signature).expect("it is there now");
        let ty = self.library_operand(Lang::ProcType, [Expr::count(index, span).into()], span)?;
        if let Type::Record(record) = self.types()[ty.ty()] {
            self.program.types.records[record].name =
                self.signature_name(&signature, &self.instances.proc_types[index].formals);
        }
        Ok((ty.ty(), index))
    }

    fn new_caller(
        &mut self,
        signature: &Signature,
        formals: &[Formal<'a>],
        span: Span,
    ) -> Result<FunctionId> {
        let caller = self.new_function("a procedure value".into(), span);
        let function = &mut self.program.functions[caller];
        function.result = signature.result;
        (function.throws, function.is_declared) = (signature.throws, true);
        self.in_body(caller, self.scope, |this| {
            let mut parameters = vec![this.new_variable("", TypeId::INT, Holds::Borrowed, span)];
            for (formal, &(intent, ty)) in formals.iter().zip(&signature.formals) {
                let parameter = this.parameter(formal, ty);
                let variable = &mut this.program.variables[parameter];
                variable.mutated = intent.changes_actual();
                // What it is given to keep, it hands on.
                if variable.holds == Holds::Value {
                    variable.holds = Holds::MaybeInitialized;
                }
                parameters.push(parameter);
            }
            let halt = this.call_library(Lang::CalledNothing, [], span)?;
            let function = &mut this.program.functions[caller];
            (function.parameters, function.body) =
                (parameters, Body::Chapel(Block::new(vec![halt.into()])));
            Ok(caller)
        })
    }

    /// `if first parameter == number then return member(the others);`
    fn add_member(&mut self, caller: FunctionId, member: FunctionId, number: Expr) -> Result<()> {
        let (span, mut arguments) = (number.span, self.program.forwarded_arguments(caller));
        arguments.remove(0);
        if arguments.len() != self.program.functions[member].parameters.len() {
            return unsupported(span, "a procedure that asks for an argument's locale, as a value");
        }
        let call = self.program.call(member, arguments, span);
        self.add_arm(caller, number, call)
    }

    /// Makes `function` return `result` if its first parameter is `number`.
    pub(super) fn add_arm(
        &mut self,
        function: FunctionId,
        number: Expr,
        result: Expr,
    ) -> Result<()> {
        let span = number.span;
        let given = self.variable(self.program.functions[function].parameters[0], span);
        let chosen = self.binary(ast::BinaryOp::Equal, given.into(), number.into(), span)?;
        let condition = self.expect_value(chosen, span)?;
        let then = self.program.handing_on(function, result);
        if let Body::Chapel(body) = &mut self.program.functions[function].body {
            body.statements.insert(0, Stmt::branch(condition, then, Block::default(), span));
        }
        Ok(())
    }

    pub(super) fn proc_type_index(&self, ty: TypeId) -> usize {
        match self.types().known_arguments(ty)[..] {
            [Some(Static::Param(Constant::Int(index), _))] => index as usize,
            _ => unreachable!("a procedure type has one param"),
        }
    }

    /// `procedure(actuals)`
    pub fn call_value(
        &mut self,
        procedure: Expr,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let (ty, index) = (procedure.ty, self.proc_type_index(procedure.ty));
        let (formals, function) = (
            self.instances.proc_types[index].formals.clone(),
            self.instances.proc_types[index].caller,
        );
        let names: Vec<_> = formals.iter().map(|formal| formal.name.name).collect();
        let given = self.arrange(&names, actuals, self.type_name(ty).as_str().into(), span)?;
        let parameters = self.program.functions[function].parameters.clone();
        let mut arguments = vec![self.field(procedure, 0)];
        for ((formal, actual), &parameter) in formals.iter().zip(given).zip(&parameters[1..]) {
            let Some(actual) = actual else {
                return error(span, format!("too few arguments for '{}'", self.type_name(ty)));
            };
            let (value, wanted) =
                (self.expect_value(actual, span)?, self.program.type_of(parameter));
            if self.program.variables[parameter].mutated && value.ty != wanted {
                return error(
                    value.span,
                    format!("'{}' needs a '{}'", formal.name.name, self.type_name(wanted)),
                );
            }
            let value = self.coerce(value, wanted)?;
            arguments.push(self.passed(value, formal, parameter)?);
        }
        Ok(self.program.call(function, arguments, span))
    }

    fn signature_name(&self, signature: &Signature, formals: &[Formal]) -> String {
        let formals = formals.iter().zip(&signature.formals).map(|(formal, &(intent, ty))| {
            let name = Some(formal.name.name.as_str()).filter(|name| !name.is_empty());
            format!("{}{}: {}", intent_prefix(intent), name.unwrap_or("_"), self.short_name(ty))
        });
        let result = self.types().value_of(signature.result);
        let result = (result != TypeId::VOID).then(|| format!(": {}", self.short_name(result)));
        let throws = if signature.throws { " throws" } else { "" };
        format!(
            "proc({}){}{throws}",
            formals.collect::<Vec<_>>().join(", "),
            result.unwrap_or_default()
        )
    }

    /// A procedure's type gives no default width.
    fn short_name(&self, ty: TypeId) -> String {
        let name = self.type_name(ty);
        match self.types().num_bits(ty) {
            Some(64) if let Some((base, _)) = name.split_once('(') => base.into(),
            _ => name,
        }
    }
}

fn intent_prefix(intent: Intent) -> &'static str {
    match intent {
        Intent::In => "in ",
        Intent::ConstIn => "const in ",
        Intent::Out => "out ",
        Intent::InOut => "inout ",
        Intent::Ref => "ref ",
        Intent::ConstRef => "const ref ",
        Intent::Default | Intent::Const | Intent::Param | Intent::Type => "",
    }
}
