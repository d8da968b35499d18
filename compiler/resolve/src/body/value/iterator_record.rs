//! Iterator records: how a lazy value is passed to a procedure, or returned by `these`.
//!
//! *Closing* the value evaluates what it runs over, and puts that in a record along with the variables
//! that it uses. The rest stays behind as the template of the record's type. A loop over the record
//! *opens* it: it gets a copy of the template that reads the record's fields. So it is the very loop that
//! it would be over the original expression, kernels and all.

use std::mem;
use std::rc::Rc;

use belfry_typed::{
    Expr, ExprKind, Holds, Node, NodeMut, Primitive, Source, Stmt, Type, TypeId, Variable,
    VariableId,
};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::object::is_super;
use super::resizing::is_path;
use crate::body::BodyResolver;
use crate::error::Result;
use crate::instances::IteratorInstance;

impl BodyResolver<'_, '_> {
    pub fn iterator_instance(&mut self, ty: TypeId) -> &mut IteratorInstance {
        let Type::Iterator(id) = self.types()[ty] else { unreachable!("the value is lazy") };
        &mut self.instances.types.iterators[id]
    }

    /// Whether `value` is lazy, and means the same wherever it is opened.
    pub fn may_close(&self, value: &Expr) -> bool {
        let is_of_super = |call: &Expr| match &call.kind {
            ExprKind::Call { arguments, .. } => arguments.first().is_some_and(is_super),
            _ => false,
        };
        self.types().is_lazy(value.ty)
            && !Node::Expr(value.last_value()).may_throw(self.program)
            && !matches!(&value.last_value().kind, ExprKind::IteratorCall(call) if is_of_super(call))
    }

    /// Gives the type of the lazy `value` its fields and its template, unless it has them.
    pub fn describe_record(&mut self, value: &Expr) -> Result<()> {
        match self.iterator_instance(value.ty).template {
            Some(_) => Ok(()),
            None => self.closed(value.clone()).map(drop),
        }
    }

    /// The record of the lazy `value`.
    pub fn closed(&mut self, value: Expr) -> Result<Expr> {
        let (ty, span, mut before) = (value.ty, value.span, Vec::new());
        let (template, captures) = match value.kind {
            ExprKind::Sequence { statements, value } => {
                return Ok(self.closed(*value)?.after(statements));
            }
            ExprKind::IteratorCall(call) => self.closed_call(*call, ty)?,
            ExprKind::Elemental(_) => self.closed_expression(value, &mut before)?,
            _ => return Ok(value),
        };
        let Captures { variables, fields, values } = captures;
        if let (Type::Iterator(id), None) =
            (self.types()[ty].clone(), &self.iterator_instance(ty).template)
        {
            self.program.types.iterators[id].fields = fields;
            self.iterator_instance(ty).template = Some(Rc::new((template, variables)));
        }
        Ok(Expr::new(ExprKind::Referring(values), ty, span).after(before))
    }

    /// The fields are the iterator's arguments, so all calls of it share one template.
    fn closed_call(&mut self, mut call: Expr, ty: TypeId) -> Result<(Expr, Captures)> {
        let (function, span, mut captures) = (call.callee(), call.span, Captures::default());
        let ExprKind::Call { arguments, .. } = &mut call.kind else {
            unreachable!("it has a callee")
        };
        for (argument, parameter) in
            arguments.iter_mut().zip(self.program.functions[function].parameters.clone())
        {
            let Variable { mut stored, holds, .. } = self.program.variables[parameter];
            let field = self.new_reference("", argument.ty, span);
            let mut read = self.variable(field, span);
            // Each loop over the record gives the iterator a copy of its own.
            if holds.owns() && !self.types().is_plain(stored) {
                (read, stored) = (self.owned(read)?, self.program.variables[field].stored);
            }
            captures.add(field, stored, mem::replace(argument, read));
        }
        Ok((Expr::new(ExprKind::IteratorCall(call.into()), ty, span), captures))
    }

    /// The fields are the locals that `value` uses once `before` has evaluated what it runs over.
    fn closed_expression(
        &mut self,
        mut value: Expr,
        before: &mut Vec<Stmt>,
    ) -> Result<(Expr, Captures)> {
        self.evaluate_iterands(&mut value, before)?;
        self.apply_ref_overloads(NodeMut::Expr(&mut value));
        let is_local = |id: &VariableId| self.program.variables[*id].owner.is_some();
        let outer: IndexSet<_> = Node::Expr(&value).outer_mentions().filter(is_local).collect();
        let shared: Vec<_> = Node::Expr(&value).descendants().flat_map(shared_by).collect();

        let mut captures = Captures::default();
        for id in outer {
            let Variable { stored, mutated, .. } = self.program.variables[id];
            let may_change = mutated && (value.is_serial() || shared.contains(&id));
            let stored = match self.types().referring_parts(stored) {
                Some(_) => stored,
                None => self.program.types.reference_to(self.program.type_of(id), !may_change),
            };
            captures.add(id, stored, self.variable(id, value.span));
        }
        Ok((value, captures))
    }

    /// A domain or an array that is only named stays so, for an array that is made later to follow.
    fn evaluate_iterands(&mut self, lazy: &mut Expr, before: &mut Vec<Stmt>) -> Result<()> {
        match &mut lazy.kind {
            ExprKind::Sequence { statements, value } => {
                before.append(statements);
                self.evaluate_iterands(value, before)?;
            }
            ExprKind::Elemental(elemental) => {
                for iterand in &mut elemental.iterands {
                    let is_named = self.followed_by_source(&iterand.source).is_some();
                    let (Source::Indices { axes: source, .. } | Source::Elements(source)) =
                        &mut iterand.source;
                    if self.types().is_lazy(source.ty) {
                        self.evaluate_iterands(source, before)?;
                    } else if !is_named {
                        *source = self.lent(source.clone(), before);
                    }
                }
            }
            _ => {
                let record = self.closed(lazy.clone())?;
                let record = self.lent(record, before);
                *lazy = self.opened(record);
            }
        }
        Ok(())
    }

    /// The lazy value that `record` stands for, if it is an iterator record. Otherwise `record`.
    pub fn opened(&mut self, record: Expr) -> Expr {
        let is_open =
            matches!(record.last_value().kind, ExprKind::Elemental(_) | ExprKind::IteratorCall(_));
        if is_open || !self.types().is_lazy(record.ty) {
            return record;
        }
        let template = self.iterator_instance(record.ty).template.clone();
        let (template, captured) = &*template.expect("a record has been closed");
        let (span, mut before) = (record.span, Vec::new());
        let record = if is_path(&record) { record } else { self.lent(record, &mut before) };

        let mut renamed: FxHashMap<_, _> = captured
            .iter()
            .enumerate()
            .map(|(index, &id)| (id, self.field(record.clone(), index)))
            .collect();
        let inner = Node::Expr(template).inner_variables();
        for &id in &inner {
            let copy = Variable { owner: Some(self.id), ..self.program.variables[id] };
            let copy = self.program.variables.push(copy);
            renamed.insert(id, self.variable(copy, span));
        }
        for id in inner {
            if let Some(target) = self.instances.variables.aliases.get(&id) {
                let copy = renamed[&id].root_variable().expect("it is a variable");
                self.instances
                    .variables
                    .aliases
                    .insert(copy, substituted(target.clone(), &renamed));
            }
        }
        substituted(template.clone(), &renamed).after(before)
    }

    /// Notes that `value` is about to be indexed or asked for its shape. A lazy formal is then computed
    /// once, when the procedure starts.
    pub fn note_indexed(&mut self, value: &Expr) {
        let formal = |id| self.function().parameters.iter().position(|&it| it == id);
        let position =
            value.as_variable().filter(|_| self.types().is_lazy(value.ty)).and_then(formal);
        self.indexed_lazies.extend(position);
    }

    /// An array with the elements of the lazy `formal`, which `prologue` declares.
    pub fn keep_as_array(
        &mut self,
        formal: VariableId,
        prologue: &mut Vec<Stmt>,
    ) -> Result<VariableId> {
        let Variable { name, span, .. } = self.program.variables[formal];
        let array = self.materialized_following(self.variable(formal, span), name)?;
        let variable = self.new_variable(name, array.ty, Holds::Value, span);
        prologue.push(Stmt::declare(variable, array));
        Ok(variable)
    }

    /// The record of `value`, if that is the call of an iterator on what outlives the current procedure.
    pub fn returnable_record(&mut self, value: &Expr) -> Result<Option<Expr>> {
        let ExprKind::IteratorCall(call) = &value.kind else { return Ok(None) };
        let ExprKind::Call { function, arguments, .. } = &call.kind else { return Ok(None) };
        let lasts = |(argument, &parameter): (&Expr, &VariableId)| {
            let stored = self.program.variables[parameter].stored;
            let is_copied = stored == argument.ty
                && self.types().is_plain(stored)
                && !self.types().is_lazy(stored);
            is_copied || self.outlives_body(argument)
        };
        let may_return =
            arguments.iter().zip(&self.program.functions[*function].parameters).all(lasts)
                && self.may_close(value)
                && self.outer_variable_of(*function).is_none();
        may_return.then(|| self.closed(value.clone())).transpose()
    }

    fn outlives_body(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Variable(id) => {
                let is_formal = self.function().parameters.contains(id)
                    && !self.program.variables[*id].holds.owns();
                let is_callers = self.program.is_reference(*id)
                    || !self.types().is_plain(place.ty)
                    || self.types().class(place.ty).is_some();
                self.program.variables[*id].owner.is_none() || is_formal && is_callers
            }
            ExprKind::Field(base, _) => self.outlives_body(base),
            ExprKind::Primitive { primitive: Primitive::Object, arguments } => {
                self.outlives_body(&arguments[0])
            }
            _ => false,
        }
    }
}

/// The fields of a record that is being closed.
#[derive(Default)]
struct Captures {
    /// By which the template names them.
    variables: Vec<VariableId>,
    fields: Vec<TypeId>,
    values: Vec<Expr>,
}

impl Captures {
    fn add(&mut self, variable: VariableId, stored: TypeId, value: Expr) {
        self.variables.push(variable);
        self.fields.push(stored);
        self.values.push(value);
    }
}

fn shared_by(node: Node) -> Vec<VariableId> {
    match node {
        Node::Expr(Expr { kind: ExprKind::Elemental(elemental), .. }) => elemental.shared.clone(),
        _ => Vec::new(),
    }
}

/// `code` with each variable that `renamed` has replaced by its place there.
fn substituted(mut code: Expr, renamed: &FxHashMap<VariableId, Expr>) -> Expr {
    let rename =
        |id: &mut VariableId| *id = renamed.get(id).and_then(Expr::root_variable).unwrap_or(*id);
    NodeMut::Expr(&mut code).for_each_binding(&mut &rename);
    NodeMut::Expr(&mut code).for_each_expr(&mut |expr| match &mut expr.kind {
        ExprKind::Move(id) => rename(id),
        ExprKind::Variable(id) if let Some(place) = renamed.get(id) => {
            expr.kind = place.kind.clone()
        }
        _ => {}
    });
    code
}
