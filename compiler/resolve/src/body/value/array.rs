//! Making arrays.

use belfry_diagnostics::Span;
use belfry_syntax::ast::AssignOp;
use belfry_typed::{
    Block, Dealing, Expr, ExprKind, Holds, Loop, LoopKind, Management, Name, Node, Primitive, Stmt,
    Type, TypeId,
};

use super::initialize::is_all_zero;
use crate::body::BodyResolver;
use crate::error::{Result, error};
use crate::lang_items::Lang;
use crate::operand::{Operand, Shape, TypeExpr};

/// What the elements of a new array start as.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    ZeroBits,
    Uninitialized,
}

impl BodyResolver<'_, '_> {
    /// `var name: [domain] element;`
    pub fn default_array(
        &mut self,
        ty: TypeId,
        shape: Shape,
        name: Name,
        span: Span,
    ) -> Result<Expr> {
        let element = self.default_value(shape.element.clone(), name, span)?;
        if is_all_zero(&element) {
            return self.allocate(ty, shape, name, Contents::ZeroBits);
        }
        let array = self.allocate(ty, shape, name, Contents::Uninitialized)?;
        self.filled(array, name, |this, array| {
            let iterand = this.iterand(array)?;
            // An element that is an array must follow a domain itself, not the loop's copy.
            let mentioned = Node::Expr(&element).mentions();
            let shared =
                mentioned.filter(|&id| this.types().holds_domain(this.program.type_of(id)));
            let shared = shared.filter(|_| this.types().is_array(element.ty)).collect();
            let store = Expr::store(this.variable(iterand.index, span), element);
            let fill =
                Loop::new(LoopKind::Initializer, vec![iterand], Block::new(vec![store.into()]));
            Ok(vec![Stmt::of_loop(Loop { shared, ..fill }, span)])
        })
    }

    /// Evaluates the domains of an array of arrays in `before`, so that all the elements have the same.
    pub(super) fn fix_domains(&mut self, shape: &mut Shape, before: &mut Vec<Stmt>) {
        let mut level = Some(shape).filter(|shape| shape.element.shape.is_some());
        while let Some(Shape { domain, element }) = level {
            if domain.is_temporary(self.program) && self.followed_by(domain).is_none() {
                *domain = self.hold(domain.clone(), Holds::Value, domain.span, before);
                self.program.set_constant(domain.as_variable().expect("it is held"), true);
            }
            level = element.shape.as_deref_mut();
        }
    }

    /// `var name: [domain] element = value;`
    pub fn array_from(
        &mut self,
        ty: TypeId,
        shape: Shape,
        value: Expr,
        name: Name,
    ) -> Result<Expr> {
        let span = value.span;
        if self.may_take_elements(ty, &value) {
            let array = self.allocate(ty, shape, name, Contents::Uninitialized)?;
            return self.filled(array, name, |this, array| {
                Ok(vec![
                    this.call_library(Lang::TakeElements, [array.into(), value.into()], span)?
                        .into(),
                ])
            });
        }
        let (element, is_lazy) = (
            shape.element.ty,
            self.types().is_lazy(value.ty) && self.promoted_place(&value).is_none(),
        );
        // Assignment does the same if it only stores bits, and an inner array needs its domain first.
        let is_assigned = self.types().is_flat(element) || self.types().is_array(element);
        let array = match self.types().array(element) {
            Some(_) => self.default_array(ty, shape, name, span)?,
            None if is_assigned => self.allocate(ty, shape, name, Contents::Uninitialized)?,
            None => self.allocate(ty, shape, name, Contents::ZeroBits)?,
        };
        self.filled(array, name, |this, array| {
            let fill = match is_assigned {
                true => this.assign(AssignOp::Plain, array, value, span)?,
                false => this.pair_elements(array, value, span, |this, target, value| {
                    let value = if is_lazy { this.taken_index(value) } else { value };
                    Ok(Expr::store(target, this.initialize(element.into(), value, name)?))
                })?,
            };
            Ok(vec![fill.into()])
        })
    }

    /// Whether a new array of type `ty` can take the very elements of `value`, or of its copy, and a
    /// program could tell that from copying them.
    fn may_take_elements(&self, ty: TypeId, value: &Expr) -> bool {
        let types = self.types();
        let (Some(to), Some(from)) = (types.array(ty), types.array(value.ty)) else { return false };
        (to.element, to.rank) == (from.element, from.rank)
            && !from.view
            && !types.is_irregular(ty)
            && !types.is_irregular(value.ty)
            && (types.observes_initialization(to.element)
                || types.class(to.element).is_some_and(|it| it.management == Management::Owned))
    }

    /// A new array, which follows its domain if that may change.
    pub fn allocate(
        &mut self,
        ty: TypeId,
        shape: Shape,
        name: Name,
        contents: Contents,
    ) -> Result<Expr> {
        let zeroed = contents == Contents::ZeroBits;
        let (span, mut before) = (shape.domain.span, Vec::new());
        let (domain, followed) = self.domain_and_followed(shape.domain, &mut before);
        let axes = self.call_library(Lang::Axes, [domain.into()], span)?;
        let made = Expr::primitive(Primitive::ArrayAllocate { name, zeroed }, vec![axes], ty, span);
        let model = |this: &mut Self| {
            let inner = Some(shape.element.clone()).filter(|it| it.shape.is_some());
            inner.map(|ty| this.default_value(ty, name, span)).transpose()
        };
        let made = self.with_replicas(made, name, model)?;
        let Some(followed) = followed else { return Ok(made) };
        let model = model(self)?;
        Ok(self.following(made, name, followed, model)?.after(before))
    }

    /// The new `array`, with elements in any replicands but this locale's. Those that are arrays copy the `model`.
    pub fn with_replicas(
        &mut self,
        array: Expr,
        name: Name,
        model: impl FnOnce(&mut Self) -> Result<Option<Expr>>,
    ) -> Result<Expr> {
        if self.types().array(array.ty).is_none_or(|it| it.dealing != Dealing::Copies) {
            return Ok(array);
        }
        self.filled(array, name, |this, array| {
            let (span, operands) = (array.span, [array].into_iter().chain(model(this)?));
            Ok(vec![
                this.call_library(Lang::StartReplicas, operands.map(Operand::from), span)?.into(),
            ])
        })
    }

    /// The new `array`, after the statements that `fill` makes for it.
    pub fn filled(
        &mut self,
        array: Expr,
        name: Name,
        fill: impl FnOnce(&mut Self, Expr) -> Result<Vec<Stmt>>,
    ) -> Result<Expr> {
        let (ty, span) = (array.ty, array.span);
        let variable = self.new_variable(name, ty, Holds::Borrowed, span);
        let mut statements = vec![Stmt::declare(variable, array)];
        statements.extend(fill(self, self.variable(variable, span))?);
        Ok(self.program.moved(variable, span).after(statements))
    }

    pub fn defaults_to_zero(&mut self, ty: TypeId, span: Span) -> bool {
        self.try_default_value(ty.into(), Name::default(), span)
            .is_ok_and(|value| is_all_zero(&value))
    }

    /// The value of `noinit`, whose type nothing else has.
    pub fn no_init(&mut self, span: Span) -> Expr {
        Expr::aggregate(Vec::new(), self.intern(Type::Tuple(Vec::new())), span)
    }

    pub fn is_no_init(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::Aggregate(_))
            && self.types()[value.ty] == Type::Tuple(Vec::new())
    }

    /// `var name: declared = noinit`. What will be destroyed gets its default value all the same.
    pub fn uninitialized(&mut self, declared: TypeExpr, name: Name, span: Span) -> Result<Expr> {
        match declared.shape {
            None if !self.in_library(span) => error(
                span,
                format!("'noinit' is only for arrays, not for '{}'", self.type_name(declared.ty)),
            ),
            Some(shape) if !self.types().needs_destructor(shape.element.ty) => {
                self.allocate(declared.ty, *shape, name, Contents::Uninitialized)
            }
            _ => self.default_value(declared, name, span),
        }
    }
}
