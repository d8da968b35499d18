//! Expressions that start with `[`: array literals, array types and loops.
//!
//! The token after the first expression tells them apart, except that `[a, b]` is a literal only
//! if no element type follows.

use belfry_diagnostics::Span;

use crate::ast::{Expr, ExprKind, LoopKind};
use crate::lexer::Token;
use crate::parser::{Parse, Parser};

impl Parser<'_> {
    pub(super) fn bracket_expression(&mut self) -> Parse<ExprKind> {
        let opener = self.advance();
        if self.eat(Token::CloseBracket) {
            return Ok(ExprKind::ArrayType { domain: Vec::new(), element: self.element_type()? });
        }
        let first = if self.at(Token::Proc) { self.value()? } else { self.iterand()? };
        if matches!(self.peek(), Token::In | Token::With) || matches!(first.kind, ExprKind::Zip(_))
        {
            let header = self.loop_header_from(LoopKind::Bracket, first)?;
            self.close(opener, Token::CloseBracket)?;
            return Ok(ExprKind::Loop { header, body: self.loop_value()? });
        }
        let literal = if self.at(Token::Arrow) {
            self.associative_array(first)?
        } else {
            let row = self.first_row(first)?;
            if self.at(Token::Semicolon) {
                self.shaped_array(opener, row)?
            } else {
                ExprKind::Array(row)
            }
        };
        self.close(opener, Token::CloseBracket)?;
        let ExprKind::Array(items) = literal else { return Ok(literal) };
        let element = self.element_type()?;
        if element.is_some() || items.iter().any(|item| matches!(item.kind, ExprKind::Query(_))) {
            return Ok(ExprKind::ArrayType { domain: items, element });
        }
        Ok(ExprKind::Array(items))
    }

    fn element_type(&mut self) -> Parse<Option<Box<Expr>>> {
        self.starts_element(0).then(|| self.expression().map(Box::new)).transpose()
    }

    /// Takes a comma, and tells whether more of the row follows it.
    fn row_continues(&mut self) -> bool {
        self.eat(Token::Comma) && !matches!(self.peek(), Token::CloseBracket | Token::Semicolon)
    }

    fn first_row(&mut self, first: Expr) -> Parse<Vec<Expr>> {
        let mut row = vec![first];
        while self.row_continues() {
            row.push(self.value()?);
        }
        Ok(row)
    }

    /// `=> value, key => value`
    fn associative_array(&mut self, mut key: Expr) -> Parse<ExprKind> {
        let mut pairs = Vec::new();
        loop {
            self.expect(Token::Arrow)?;
            pairs.push((key, self.value()?));
            if !self.row_continues() {
                return Ok(ExprKind::AssociativeArray(pairs));
            }
            key = self.expression()?;
        }
    }

    /// `; c, d ;; e, f; g, h`, where a run of n semicolons ends the n innermost dimensions.
    fn shaped_array(&mut self, opener: Span, mut elements: Vec<Expr>) -> Parse<ExprKind> {
        // The semicolon may be that of a statement in which the `]` was forgotten.
        if !self.is_closed(opener) {
            self.close(opener, Token::CloseBracket)?;
        }
        let mut shape = Shape { extents: Vec::new(), counts: vec![elements.len()], ragged: false };
        loop {
            let mut semicolons = 0;
            while self.eat(Token::Semicolon) {
                semicolons += 1;
            }
            if semicolons == 0 || (semicolons == 1 && self.at(Token::CloseBracket)) {
                break;
            }
            shape.end_dimensions(semicolons);
            let row = self.list_with_trailing_comma(Self::expression)?;
            shape.counts[0] = row.len();
            elements.extend(row);
        }
        shape.end_dimensions(shape.counts.len().max(2));
        if shape.ragged {
            self.error(self.since(opener), "the rows or planes of this array differ in size");
        }
        Ok(ExprKind::ShapedArray { shape: shape.extents.into_iter().rev().collect(), elements })
    }
}

/// The shape of an array literal so far, innermost dimension first.
struct Shape {
    extents: Vec<usize>,
    /// The items in the unfinished row, plane and so on.
    counts: Vec<usize>,
    ragged: bool,
}

impl Shape {
    fn end_dimensions(&mut self, dimensions: usize) {
        self.counts.resize(self.counts.len().max(dimensions + 1), 0);
        for dimension in 0..dimensions {
            let count = std::mem::take(&mut self.counts[dimension]);
            match self.extents.get(dimension) {
                Some(&extent) => self.ragged |= extent != count,
                None => self.extents.push(count),
            }
            self.counts[dimension + 1] += 1;
        }
    }
}

/// Reads `[D]` again as an array type, for a formal or a result, where the element is optional.
pub(super) fn as_array_type(Expr { kind, span }: Expr) -> Expr {
    let kind = match kind {
        ExprKind::Array(domain) => ExprKind::ArrayType { domain, element: None },
        ExprKind::ArrayType { domain, element } => {
            ExprKind::ArrayType { domain, element: element.map(|it| Box::new(as_array_type(*it))) }
        }
        other => other,
    };
    Expr { kind, span }
}
