//! What the library asks about procedures as values: their names, their addresses for C, and which
//! of them are tests.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{Ident, ProcKind};
use belfry_typed::{Block, Body, Constant, Expr, FunctionId, Holds, Stmt, StmtKind, TypeId};

use crate::body::BodyResolver;
use crate::declarations::{Proc, ProcId};
use crate::error::Result;
use crate::instances::ProcFact;
use crate::lang_items::{Builtin, Convention, Item};

impl BodyResolver<'_, '_> {
    /// A C string, or an address. It is null if `procedure` has no value.
    pub fn fact_about(&mut self, procedure: Expr, fact: ProcFact) -> Result<Expr> {
        let (index, span) = (self.proc_type_index(procedure.ty), procedure.span);
        let known = self.instances.proc_types[index].tables.iter().find(|it| it.0 == fact);
        let table = match known {
            Some(&(_, table)) => table,
            None => self.new_table(index, fact, span)?,
        };
        Ok(self.program.call(table, vec![self.field(procedure, 0)], span))
    }

    fn new_table(&mut self, index: usize, fact: ProcFact, span: Span) -> Result<FunctionId> {
        let (table, result) =
            (self.new_function("a procedure value".into(), span), self.c_string_type());
        let number = self.in_body(table, self.scope, |this| {
            Ok(this.new_variable("", TypeId::INT, Holds::Borrowed, span))
        })?;
        let otherwise = Stmt::new(StmtKind::Return(Some(Expr::zero(result, span))), span);
        let function = &mut self.program.functions[table];
        (function.parameters, function.result) = (vec![number], result);
        function.body = Body::Chapel(Block::new(vec![otherwise]));
        self.instances.proc_types[index].tables.push((fact, table));
        let members = self.instances.proc_types[index].members.clone();
        for (position, proc) in members.into_values().enumerate() {
            self.add_fact(table, fact, proc, Expr::count(position + 1, span))?;
        }
        Ok(table)
    }

    pub(super) fn add_fact(
        &mut self,
        table: FunctionId,
        fact: ProcFact,
        proc: ProcId,
        number: Expr,
    ) -> Result<()> {
        let answer = match fact {
            ProcFact::Name => {
                let name = Constant::String(self.decls.procs[proc].decl.name.name);
                Expr::constant(name, self.c_string_type(), number.span)
            }
            ProcFact::Address => self.address_for_c(proc)?,
        };
        self.add_arm(table, number, answer)
    }

    /// `retType` or `argTypes`, if `ty` is that of a procedure.
    pub fn part_of_signature(&mut self, ty: TypeId, member: Ident) -> Result<Option<TypeId>> {
        if self.types().builtin_of(ty) != Some(Builtin::Proc) || self.types().is_generic(ty) {
            return Ok(None);
        }
        let (signature, _) =
            self.instances.proc_types.get_index(self.proc_type_index(ty)).expect("it is made");
        let formals: Vec<_> = signature.formals.iter().map(|&(_, ty)| ty.into()).collect();
        Ok(match Convention::named(&member.name) {
            Some(Convention::ResultType) => Some(self.types().value_of(signature.result)),
            Some(Convention::FormalTypes) if formals.is_empty() => Some(TypeId::NOTHING),
            Some(Convention::FormalTypes) => Some(self.tuple_type(formals, member.span)?),
            _ => None,
        })
    }

    /// The procedures at the top level of the user's modules that take just one `ty`.
    pub fn tests_taking(&mut self, ty: TypeId, span: Span) -> Vec<ProcId> {
        let may_be_test = |proc: &Proc| {
            proc.decl.kind == ProcKind::Proc
                && proc.formals.len() == 1
                && proc.receiver_name.is_none()
                && self.decls.module_at(proc.scope).is_some()
                && !self.in_library(proc.decl.name.span)
        };
        let procs = self.decls.procs.iter_enumerated().filter(|(_, proc)| may_be_test(proc));
        let mut tests: Vec<_> = procs.map(|(id, _)| id).collect();
        tests.retain(|&test| {
            let (scope, formals) =
                (self.decls.procs[test].scope, self.decls.procs[test].formals.clone());
            self.attempt(|this| this.in_scope(scope, |this| this.formal_types(&formals, span)))
                .is_ok_and(|types| types == [ty])
        });
        tests
    }
}
