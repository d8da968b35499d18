//! Making arrays.

use belfry_diagnostics::{Diagnostic, Span};
use belfry_syntax::ast::AssignOp;
use belfry_typed::{
    Block, Expr, ExprKind, Holds, Loop, LoopKind, Name, Primitive, Stmt, StmtKind, TypeId,
};

use super::initialize::is_all_zero;
use crate::error::Result;
use crate::operand::Shape;
use crate::resolver::Resolver;

/// What the program does with domains of one type.
#[derive(Default)]
pub struct DomainUse {
    /// An array that would have to follow such a domain if it changed.
    followed: Option<Span>,
    assigned: Option<Span>,
}

impl Resolver<'_> {
    /// `var name: [domain] element;`
    pub fn default_array(
        &mut self,
        ty: TypeId,
        shape: Shape,
        name: Name,
        span: Span,
    ) -> Result<Expr> {
        let element = self.default_value(shape.element, name, span)?;
        if is_all_zero(&element) {
            return self.allocate(ty, shape.domain, name, true);
        }
        let array = self.allocate(ty, shape.domain, name, false)?;
        self.filled(array, name, |this, array| {
            let iterand = this.iterand(array)?;
            let store = Expr::store(this.variable(iterand.index, span), element);
            let fill =
                Loop::new(LoopKind::Initializer, vec![iterand], Block::new(vec![store.into()]));
            Ok(vec![Stmt::new(StmtKind::Loop(fill.into()), span)])
        })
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
        // Assignment may read what it replaces, unless it only stores bits.
        let array = match self.is_flat(shape.element.ty) {
            true => self.allocate(ty, shape.domain, name, false)?,
            false if self.class(shape.element.ty).is_some() => {
                self.allocate(ty, shape.domain, name, true)?
            }
            false => self.default_array(ty, shape, name, span)?,
        };
        self.filled(array, name, |this, array| {
            Ok(vec![this.assign(AssignOp::Plain, array, value, span)?.into()])
        })
    }

    /// An array whose elements are all zero bits, or not initialised at all.
    pub fn allocate(&mut self, ty: TypeId, domain: Expr, name: Name, zeroed: bool) -> Result<Expr> {
        let span = domain.span;
        if self.may_change(&domain) {
            self.domain_uses.entry(domain.ty).or_default().followed.get_or_insert(span);
        }
        let axes = self.call_library("chpl_axes", [domain.into()], span)?;
        Ok(Expr::primitive(Primitive::ArrayAllocate { name, zeroed }, vec![axes], ty, span))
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
        Ok(Expr::new(ExprKind::Move(variable), ty, span).after(statements))
    }

    fn may_change(&self, domain: &Expr) -> bool {
        match domain.kind {
            _ if self.in_library(domain.span) => false,
            ExprKind::Variable(id) => {
                let variable = &self.program.variables[id];
                !(variable.constant && variable.holds == Holds::Value)
            }
            _ => !domain.is_temporary(&self.program),
        }
    }

    pub fn note_domain_assignment(&mut self, ty: TypeId, span: Span) {
        self.domain_uses.entry(ty).or_default().assigned.get_or_insert(span);
    }

    /// Arrays do not yet follow their domain, so refuse any program in which one might have to.
    pub fn check_no_array_is_resized(&self) -> Result<()> {
        let conflicts =
            self.domain_uses.values().filter_map(|used| used.assigned.zip(used.followed));
        match conflicts.min_by_key(|(assigned, _)| (assigned.file, assigned.start)) {
            None => Ok(()),
            Some((assigned, followed)) => Err(Diagnostic::unsupported(
                assigned,
                "resizing arrays by assigning to their domain",
            )
            .with_note(
                followed,
                "this array is declared over a domain of the same type that is not 'const'",
            )
            .into()),
        }
    }
}
