//! Declarations of variables and types.

use crate::ast::{
    AggregateDecl, AggregateKind, Declarator, EnumConstant, EnumDecl, ExprKind, Forwarding,
    InterfaceDecl, Linkage, Literal, Pattern, Stmt, StmtKind, VarDecl, VarKind,
};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    /// Anything that may follow `public` or `private`.
    pub(super) fn declaration(&mut self) -> Parse<StmtKind> {
        match self.peek() {
            Token::Module | Token::Prototype => self.module().map(StmtKind::Module),
            Token::Use | Token::Import => self.use_or_import().map(StmtKind::Use),
            Token::Enum => self.enumeration().map(StmtKind::Enum),
            Token::Interface => self.interface().map(StmtKind::Interface),
            Token::Forwarding => self.forwarding().map(StmtKind::Forwarding),
            Token::Extern if self.peek_ahead(1) == Token::ForeignCode => {
                self.advance();
                let code = self.spelling();
                self.advance();
                Ok(StmtKind::ExternBlock(code[1..code.len() - 1].into()))
            }
            _ => self.linked_declaration(),
        }
    }

    pub(super) fn at_declaration(&self) -> bool {
        starts_declaration(self.peek())
    }

    /// A declaration that may be `extern` or `export`.
    fn linked_declaration(&mut self) -> Parse<StmtKind> {
        use Token::*;
        let linkage = self.linkage()?;
        let kind = match self.peek() {
            Config | Var | Const | Ref | Param | Type => {
                return self.variables(linkage).map(StmtKind::Var);
            }
            Inline | Override | Proc | Iter | Operator => {
                return Ok(StmtKind::Proc(Box::new(self.procedure(linkage)?)));
            }
            Record => AggregateKind::Record,
            Class => AggregateKind::Class,
            Union => AggregateKind::Union,
            _ => return Err(self.expected("a declaration")),
        };
        if let Linkage::Extern(Some(name)) | Linkage::Export(Some(name)) = &linkage
            && !matches!(name.kind, ExprKind::Literal(Literal::String(_)))
        {
            self.error(name.span, "expected a string literal as the C name of a type");
        }
        self.aggregate(kind, linkage).map(StmtKind::Aggregate)
    }

    fn linkage(&mut self) -> Parse<Linkage> {
        let linkage = match self.peek() {
            Token::Extern => Linkage::Extern,
            Token::Export => Linkage::Export,
            _ => return Ok(Linkage::Chapel),
        };
        self.advance();
        let is_named = self.starts_expression(0) && !self.at_declaration();
        is_named.then(|| self.expression()).transpose().map(linkage)
    }

    /// `config const a, b: int = 1;`
    pub(super) fn variables(&mut self, linkage: Linkage) -> Parse<VarDecl> {
        let config = self.eat(Token::Config);
        let (kind, declarators) = if self.eat(Token::Type) {
            (VarKind::Type, self.list(Self::type_alias)?)
        } else if let Some(kind) = self.variable_kind() {
            (kind, self.list(Self::declarator)?)
        } else {
            return Err(self.expected("'var', 'const', 'param' or 'type'"));
        };
        self.semicolon()?;
        Ok(VarDecl { kind, config, linkage, declarators })
    }

    pub(super) fn variable_kind(&mut self) -> Option<VarKind> {
        let kind = match self.peek() {
            Token::Var => VarKind::Var,
            Token::Const => VarKind::Const,
            Token::Ref => VarKind::Ref,
            Token::Param => VarKind::Param,
            _ => return None,
        };
        self.advance();
        Some(if kind == VarKind::Const && self.eat(Token::Ref) { VarKind::ConstRef } else { kind })
    }

    pub(super) fn declarator(&mut self) -> Parse<Declarator> {
        if self.at(Token::Underscore) {
            return Err(self.expected("a name"));
        }
        Ok(Declarator {
            pattern: self.pattern()?,
            ty: self.after(Token::Colon, Self::expression)?,
            init: self.after(Token::Assign, Self::initializer)?,
        })
    }

    fn type_alias(&mut self) -> Parse<Declarator> {
        let pattern = Pattern::Name(self.variable_name()?);
        Ok(Declarator { pattern, ty: None, init: self.after(Token::Assign, Self::expression)? })
    }

    /// `class C: Parent { ... }`, and likewise `record` and `union`.
    fn aggregate(&mut self, kind: AggregateKind, linkage: Linkage) -> Parse<AggregateDecl> {
        self.advance();
        let name = self.name()?;
        let parents = self.after(Token::Colon, |it| it.list(Self::expression))?.unwrap_or_default();
        Ok(AggregateDecl {
            kind,
            name,
            linkage,
            parents,
            body: self.block_of(Self::member_declaration)?,
        })
    }

    fn member_declaration(&mut self) -> Parse<Stmt> {
        use StmtKind::*;
        let start = self.span();
        let member = self.statement()?;
        let is_member = matches!(
            member.kind,
            Empty | Var(_) | Proc(_) | Aggregate(_) | Enum(_) | Forwarding(_)
        );
        // Where a `}` is missing, that is the mistake, and this statement is not meant to be here.
        if !is_member && self.braces_balance() {
            let found = self.source(start);
            self.error(start, format!("expected a field, a method or a type, found '{found}'"));
        }
        Ok(member)
    }

    /// `enum E { a, b = 2 }`
    fn enumeration(&mut self) -> Parse<EnumDecl> {
        self.advance();
        let name = self.name()?;
        let constants =
            self.enclosed(Token::OpenBrace, |it| it.list_with_trailing_comma(Self::enum_constant))?;
        Ok(EnumDecl { name, constants })
    }

    fn enum_constant(&mut self) -> Parse<EnumConstant> {
        self.annotations()?;
        Ok(EnumConstant { name: self.name()?, value: self.after(Token::Assign, Self::expression)? })
    }

    /// `interface I(T, U) { ... }`
    fn interface(&mut self) -> Parse<InterfaceDecl> {
        self.advance();
        let name = self.name()?;
        let formals = match self.peek() {
            Token::OpenParen => self.enclosed(Token::OpenParen, |it| it.list(Self::name))?,
            _ => Vec::new(),
        };
        Ok(InterfaceDecl { name, formals, body: self.block()? })
    }

    fn forwarding(&mut self) -> Parse<Forwarding> {
        self.advance();
        if matches!(self.peek(), Token::Var | Token::Const | Token::Ref | Token::Param) {
            return self.variables(Linkage::Chapel).map(Forwarding::Field);
        }
        let forwarding = Forwarding::Expr { target: self.expression()?, limit: self.limit()? };
        self.semicolon()?;
        Ok(forwarding)
    }
}

pub(super) fn starts_declaration(token: Token) -> bool {
    use Token::*;
    [
        Module, Prototype, Use, Import, Enum, Interface, Forwarding, Extern, Export, Config, Var,
        Const, Ref, Param, Type, Inline, Override, Proc, Iter, Operator, Record, Class, Union,
    ]
    .contains(&token)
}
