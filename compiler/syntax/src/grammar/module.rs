//! Modules, and the statements that reach into them.

use super::operator;
use crate::ast::{Ident, Limit, ModuleDecl, Renamed, StmtKind, UseClause, UseDecl, Visibility};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    /// `prototype module M { ... }`
    pub(super) fn module(&mut self) -> Parse<ModuleDecl> {
        let prototype = self.eat(Token::Prototype);
        self.expect(Token::Module)?;
        Ok(ModuleDecl { name: self.name()?, prototype, body: self.block()? })
    }

    /// `include private module M;`, whose visibility comes after the keyword.
    pub(super) fn include(&mut self) -> Parse<(Option<Visibility>, StmtKind)> {
        self.advance();
        let visibility = self.visibility();
        self.eat(Token::Prototype);
        self.expect(Token::Module)?;
        let name = self.name()?;
        self.semicolon()?;
        Ok((visibility, StmtKind::Include(name)))
    }

    pub(super) fn use_or_import(&mut self) -> Parse<UseDecl> {
        let is_import = self.at(Token::Import);
        self.advance();
        let mut clauses =
            self.list(if is_import { Self::import_clause } else { Self::use_clause })?;
        // The commas of a limit would be ambiguous among several modules.
        if !is_import && let [clause] = clauses.as_mut_slice() {
            clause.limit = self.limit()?;
        }
        self.semicolon()?;
        Ok(UseDecl { is_import, clauses })
    }

    /// `A.B as C` or `A.B as _`
    fn use_clause(&mut self) -> Parse<UseClause> {
        let path = self.path()?;
        let rename = self.after(Token::As, |it| match it.peek() {
            Token::Underscore => Ok(it.advance_as_name()),
            _ => it.name(),
        })?;
        Ok(UseClause { path, rename, limit: Limit::None })
    }

    /// `A.b as c`, `A.+` or `A.{b, c as d}`
    fn import_clause(&mut self) -> Parse<UseClause> {
        let mut path = vec![self.name()?];
        while self.eat(Token::Dot) {
            if self.at(Token::OpenBrace) {
                let names = self.enclosed(Token::OpenBrace, |it| it.list(Self::renamed))?;
                return Ok(UseClause { path, rename: None, limit: Limit::Only(names) });
            }
            path.push(self.symbol_name()?);
        }
        Ok(UseClause { path, rename: self.rename()?, limit: Limit::None })
    }

    /// `a.b.c`
    pub(super) fn path(&mut self) -> Parse<Vec<Ident>> {
        let mut path = vec![self.name()?];
        while self.eat(Token::Dot) {
            path.push(self.name()?);
        }
        Ok(path)
    }

    /// `only a, b as c`, `except a, b`, or nothing.
    pub(super) fn limit(&mut self) -> Parse<Limit> {
        if self.eat(Token::Except) {
            self.list(Self::excepted).map(Limit::Except)
        } else if !self.eat(Token::Only) {
            Ok(Limit::None)
        } else if self.at(Token::Semicolon) {
            Ok(Limit::Only(Vec::new()))
        } else {
            self.list(Self::renamed).map(Limit::Only)
        }
    }

    fn excepted(&mut self) -> Parse<Ident> {
        let Renamed { name, rename } = self.renamed()?;
        if let Some(rename) = rename {
            self.forbid(rename.span, "cannot rename in 'except' list");
        }
        Ok(name)
    }

    fn renamed(&mut self) -> Parse<Renamed> {
        Ok(Renamed { name: self.symbol_name()?, rename: self.rename()? })
    }

    fn rename(&mut self) -> Parse<Option<Ident>> {
        self.after(Token::As, Self::name)
    }

    /// A name, an operator, `init=` or `postfix!`.
    pub(super) fn symbol_name(&mut self) -> Parse<Ident> {
        if operator::is_overloadable(self.peek()) {
            return Ok(self.advance_as_name());
        }
        let name = self.name()?;
        let joined = match name.name.as_str() {
            "init" if self.eat(Token::Assign) => "init=",
            "postfix" if self.eat(Token::Bang) => "postfix!",
            _ => return Ok(name),
        };
        Ok(Ident { name: joined.into(), span: self.since(name.span) })
    }
}
