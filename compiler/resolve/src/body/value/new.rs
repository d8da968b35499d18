//! `new`: choosing an initializer and calling it.
//!
//! A record's initializer returns the record. A class's is passed the memory of the whole object,
//! which it hands on to its parent's, and returns that as a pointer to its own class.

use belfry_diagnostics::Span;
use belfry_syntax::ast::{self, VarKind};
use belfry_typed::{
    Expr, ExprKind, FunctionId, Holds, Management, Name, Node, Primitive, Stmt, TypeId, VariableId,
};

use crate::body::BodyResolver;
use crate::body::call::{Call, Callee, Outcome, assign_fields};
use crate::declarations::{FieldDecl, RecordDeclId};
use crate::error::{Result, error, unsupported};
use crate::instances::Class;
use crate::lang_items::Lang;
use crate::operand::{Actual, Operand};

impl<'a> BodyResolver<'_, 'a> {
    /// `new written(actuals)`
    pub fn new_expression(
        &mut self,
        written: &'a ast::Expr,
        actuals: Vec<Actual>,
        span: Span,
    ) -> Result<Expr> {
        let ty = self.open_type(written)?;
        let Some(promoted) = self.promoted_by_new(ty, &actuals, span)? else {
            return self.new_value(ty, actuals, span);
        };
        let each = self.promote(actuals, &promoted, span, |this, actuals| {
            this.new_value(ty, actuals, span).map(Operand::from)
        })?;
        self.expect_value(each, span)
    }

    /// Which of `actuals` are promoted, if any is.
    fn promoted_by_new(
        &mut self,
        ty: TypeId,
        actuals: &[Actual],
        span: Span,
    ) -> Result<Option<Vec<bool>>> {
        let (Some(decl), Some(all)) = (self.types().users_decl_of(ty), self.promotable(actuals))
        else {
            return Ok(None);
        };
        let object = self.types().open_class(ty).map_or(ty, |class| class.object);
        if self.has_initializer(decl) {
            let actuals = [actuals.to_vec(), self.static_actuals(decl, object, span)].concat();
            return self.promoted_by(Call {
                callee: Callee::Initializer(object),
                ..Call::new("init", actuals, span)
            });
        }
        let elements = actuals.iter().map(|actual| {
            match actual.operand.as_value().and_then(|it| self.element_type(it.ty)) {
                Some(element) => Actual { operand: self.stand_in(element, span).into(), ..*actual },
                None => actual.clone(),
            }
        });
        let elements = elements.collect();
        let mut fits = |actuals| self.attempt(|this| this.new_value(ty, actuals, span)).is_ok();
        let is_promoted = !fits(actuals.to_vec()) && fits(elements);
        Ok(is_promoted.then_some(all))
    }

    fn new_value(&mut self, ty: TypeId, mut actuals: Vec<Actual>, span: Span) -> Result<Expr> {
        let before = self.evaluate_if_any_throws(&mut actuals);
        let made = match self
            .types()
            .open_class(ty)
            .filter(|class| self.types().decl_of(class.object).is_some())
        {
            Some(class) => self.new_object(class, actuals, span)?,
            None => self.construct(ty, actuals, span)?,
        };
        Ok(made.after(before))
    }

    /// Nothing could destroy a value that is half made, so it begins only once the `actuals` are in.
    fn evaluate_if_any_throws(&mut self, actuals: &mut [Actual]) -> Vec<Stmt> {
        let mut before = Vec::new();
        let mut values = actuals.iter().filter_map(|it| it.operand.as_value());
        if !values.any(|value| Node::Expr(value).may_throw(self.program)) {
            return before;
        }
        for actual in actuals {
            if let Operand::Value(value) = &mut actual.operand
                && value.is_temporary(self.program)
                && value.as_constant().is_none()
                && !self.types().is_lazy(value.ty)
                && !self.types().is_domain(value.ty)
            {
                let (variable, span) = (
                    self.new_variable("", value.ty, Holds::MaybeInitialized, value.span),
                    value.span,
                );
                before.push(Stmt::declare(
                    variable,
                    std::mem::replace(value, self.program.moved(variable, span)),
                ));
            }
        }
        before
    }

    pub fn construct(&mut self, ty: TypeId, mut actuals: Vec<Actual>, span: Span) -> Result<Expr> {
        let Some(decl) = self.types().decl_of(ty) else {
            let ty = self.type_name(ty);
            return error(span, format!("'new' needs a record or a class, not '{ty}'"));
        };
        actuals.extend(self.static_actuals(decl, ty, span));
        let value = self.initialized(ty, actuals, None, span)?;
        self.with_postinit(decl, value)
    }

    fn new_object(&mut self, class: Class, mut actuals: Vec<Actual>, span: Span) -> Result<Expr> {
        let decl = self.types().decl_of(class.object).expect("the class is named");
        actuals.extend(self.static_actuals(decl, class.object, span));
        self.object_by(class, span, |this, memory| {
            this.initialized(class.object, actuals, Some(memory), span)
        })
    }

    /// A new object, which `make` initialises in its memory.
    pub(super) fn object_by(
        &mut self,
        class: Class,
        span: Span,
        make: impl FnOnce(&mut Self, VariableId) -> Result<Expr>,
    ) -> Result<Expr> {
        let decl = self.types().decl_of(class.object).expect("the class is named");
        let memory = self.new_variable("", TypeId::ADDRESS, Holds::Borrowed, span);
        let made = make(self, memory)?;
        let object =
            self.types().open_class(made.ty).expect("an initializer returns its object").object;
        self.complete_fields(object)?;
        let size = Expr::primitive(Primitive::SizeOf(object), vec![], TypeId::INT, span);
        let allocation = self.call_library(Lang::AllocateObject, [size.into()], span)?;
        let made = self.with_postinit(decl, made)?.after(vec![Stmt::declare(memory, allocation)]);
        // `new borrowed C()` borrows from an owner that the compiler keeps.
        let owner = class.management.filter(|&it| it != Management::Borrowed);
        let nilable = class.nilable.or(Some(false));
        let owner = Class { object, management: owner.or(Some(Management::Owned)), nilable };
        let made = Expr::primitive(Primitive::Borrow, vec![made], self.class_type(owner), span);
        let wanted = Class { management: class.management.or(owner.management), ..owner };
        let wanted = self.class_type(wanted);
        self.coerce(made, wanted)
    }

    /// The `type` and `param` fields that `ty` fixes, as named arguments.
    pub fn static_actuals(&self, decl: RecordDeclId, ty: TypeId, span: Span) -> Vec<Actual> {
        let fields =
            self.decls.records[decl].generic_fields().zip(self.types().known_arguments(ty));
        let known =
            fields.filter(|(field, _)| field.is_static()).filter_map(|(field, argument)| {
                Some(Actual { name: Some(field.name.name), operand: argument?.at(span) })
            });
        known.collect()
    }

    /// A call of the initializer of `ty`, its own or the default one. An object has its `memory`.
    pub(super) fn initialized(
        &mut self,
        ty: TypeId,
        actuals: Vec<Actual>,
        memory: Option<VariableId>,
        span: Span,
    ) -> Result<Expr> {
        let decl = self.types().decl_of(ty).expect("only a record or a class has initializers");
        self.link(decl)?;
        if !self.has_initializer(decl) && self.types().is_union(ty) {
            let empty = self.default_initializer(decl, ty, Vec::new(), None, span)?;
            return self.default_union(empty, actuals);
        }
        if !self.has_initializer(decl) {
            return self.default_initializer(decl, ty, actuals, memory, span);
        }
        let call = Call { callee: Callee::Initializer(ty), ..Call::new("init", actuals, span) };
        let mut made = self.call_for_value(call)?;
        if self.types().is_lazy(made.ty) {
            return unsupported(span, "promoting this initializer");
        }
        if made.ty == TypeId::VOID {
            return unsupported(span, "a generic initializer that calls itself before 'init this'");
        }
        if let Some(memory) = memory {
            let (function, arguments) =
                call_in(&mut made).expect("it is the call of an initializer");
            let is_address =
                |&parameter: &VariableId| self.program.type_of(parameter) == TypeId::ADDRESS;
            let position = self.program.functions[function].parameters.iter().rposition(is_address);
            arguments.insert(position.expect("it takes the memory"), self.variable(memory, span));
        }
        Ok(made)
    }

    fn has_initializer(&self, decl: RecordDeclId) -> bool {
        !self.decls.initializers(decl, "init".into(), self.scope).is_empty()
    }

    /// A `ty` made from `source` by the record's own `init=`, if one applies.
    pub fn copy_initialize(&mut self, ty: TypeId, source: Expr) -> Result<Option<Expr>> {
        let span = source.span;
        let Some(decl) = self.types().decl_of(ty).filter(|&decl| !self.decls.is_class(decl)) else {
            return Ok(None);
        };
        let call = Call {
            callee: Callee::Initializer(ty),
            ..Call::new("init=", vec![Actual::positional(source)], span)
        };
        match self.try_call(call)? {
            Outcome::Resolved(made) if !self.types().is_instance(made.ty(), ty) => error(
                span,
                format!(
                    "'init=' makes a '{}', not a '{}'",
                    self.type_name(made.ty()),
                    self.type_name(ty)
                ),
            ),
            Outcome::Resolved(made) => self
                .expect_value(made, span)
                .and_then(|made| self.with_postinit(decl, made))
                .map(Some),
            Outcome::NoMatch(_) => Ok(None),
        }
    }

    /// Whether `decl` or an ancestor has a `postinit` that does something.
    pub fn has_postinit(&self, decl: RecordDeclId) -> bool {
        self.decls.decl_lineage(decl).any(|decl| {
            self.decls.records[decl].builtin.is_none()
                && !self.decls.methods_of(decl, "postinit".into()).is_empty()
        })
    }

    pub(super) fn with_postinit(&mut self, decl: RecordDeclId, value: Expr) -> Result<Expr> {
        if !self.has_postinit(decl) {
            return Ok(value);
        }
        self.filled(value, Name::default(), |this, record| {
            let span = record.span;
            let call = Call::method(record.into(), "postinit", Vec::new(), span);
            Ok(vec![this.call_for_value(call)?.into()])
        })
    }

    /// What a type with no `init` has: one optional argument for each field, in order.
    fn default_initializer(
        &mut self,
        decl: RecordDeclId,
        ty: TypeId,
        actuals: Vec<Actual>,
        memory: Option<VariableId>,
        span: Span,
    ) -> Result<Expr> {
        let names = self.default_formals(decl);
        let mut given = self.arrange(&names, actuals, self.decls.records[decl].name, span)?;
        let own = given.split_off(names.len() - self.decls.records[decl].fields.len());
        let fields = &self.decls.records[decl].fields;
        let is_unset = |(field, value): &(&FieldDecl, &Option<Operand>)| {
            field.kind == VarKind::Param
                && value.is_none()
                && field.init.is_none()
                && self.types().static_field(ty, field.name.name).is_none()
        };
        if let Some((field, _)) = fields.iter().zip(&own).find(is_unset) {
            return error(span, format!("the param field '{}' is given no value", field.name.name));
        }
        let mut construction = self.begin_construction(decl, ty, memory);
        let inherited = names
            .into_iter()
            .zip(given)
            .filter_map(|(name, operand)| Some(Actual { name: Some(name), operand: operand? }));
        self.initialize_parent(&mut construction, inherited.collect(), span)?;
        for value in own {
            self.initialize_next_field(&mut construction, value, span)?;
        }
        let value = self.finish_construction(&mut construction, span)?;
        Ok(value.after(construction.statements))
    }

    /// Those of the parent's default initializer come first, but for what inheriting has fixed.
    fn default_formals(&self, decl: RecordDeclId) -> Vec<Name> {
        let record = &self.decls.records[decl];
        let mut names = Vec::new();
        if let Some(parent) = record.parent
            && let Some(decl) =
                self.types().decl_of(parent).filter(|&decl| !self.has_initializer(decl))
        {
            names = self.default_formals(decl);
            names.retain(|&name| self.types().static_field(parent, name).is_none());
        }
        names.extend(record.fields.iter().map(|field| field.name.name));
        names
    }

    /// For each of `fields`, the actual that names it or stands in its place.
    pub fn arrange(
        &self,
        fields: &[Name],
        actuals: Vec<Actual>,
        record: Name,
        span: Span,
    ) -> Result<Vec<Option<Operand>>> {
        let mut given = vec![None; fields.len()];
        let names: Vec<_> = actuals.iter().map(|actual| actual.name).collect();
        for (Actual { name, operand }, field) in
            actuals.into_iter().zip(assign_fields(fields, &names))
        {
            match (field, name) {
                (Some(index), _) => given[index] = Some(operand),
                (None, Some(name)) => {
                    return error(
                        span,
                        format!("'{record}' has no field '{name}' left to take this argument"),
                    );
                }
                (None, None) => return error(span, format!("too many arguments for '{record}'")),
            }
        }
        Ok(given)
    }
}

fn call_in(call: &mut Expr) -> Option<(FunctionId, &mut Vec<Expr>)> {
    match &mut call.kind {
        ExprKind::Sequence { value, .. } => call_in(value),
        ExprKind::Call { function, arguments, .. } => Some((*function, arguments)),
        _ => None,
    }
}
