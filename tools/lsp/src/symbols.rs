//! The outline of a file, which needs only its syntax and so is there whatever its mistakes.

use belfry_diagnostics::FileId;
use belfry_syntax::ast::{AggregateKind, Block, Ident, ProcKind, Stmt, StmtKind, VarKind};
use lsp_types::{DocumentSymbol, SymbolKind};

use crate::text::Text;

pub fn outline(text: &Text) -> Vec<DocumentSymbol> {
    of_block(&belfry_syntax::parse(FileId::new(0), &text.content).file, false, text)
}

fn of_block(block: &Block, is_of_type: bool, text: &Text) -> Vec<DocumentSymbol> {
    block.statements.iter().flat_map(|stmt| of_statement(stmt, is_of_type, text)).collect()
}

fn of_statement(stmt: &Stmt, is_of_type: bool, text: &Text) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the protocol's type has such a field")]
    let symbol = |name: Ident, kind, children| DocumentSymbol {
        name: name.name.to_string(),
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: text.range(stmt.span.range()),
        selection_range: text.range(name.span.range()),
        children: Some(children),
    };
    let mut symbols = match &stmt.kind {
        StmtKind::Module(decl) => {
            vec![symbol(decl.name, SymbolKind::MODULE, of_block(&decl.body, false, text))]
        }
        StmtKind::Interface(decl) => {
            vec![symbol(decl.name, SymbolKind::INTERFACE, of_block(&decl.body, true, text))]
        }
        StmtKind::Aggregate(decl) => {
            let kind = if decl.kind == AggregateKind::Class {
                SymbolKind::CLASS
            } else {
                SymbolKind::STRUCT
            };
            vec![symbol(decl.name, kind, of_block(&decl.body, true, text))]
        }
        StmtKind::Enum(decl) => {
            let constants = decl
                .constants
                .iter()
                .map(|it| symbol(it.name, SymbolKind::ENUM_MEMBER, Vec::new()));
            vec![symbol(decl.name, SymbolKind::ENUM, constants.collect())]
        }
        StmtKind::Proc(decl) => {
            let kind = match decl.kind {
                ProcKind::Operator => SymbolKind::OPERATOR,
                _ if is_of_type || decl.receiver.is_some() => SymbolKind::METHOD,
                _ => SymbolKind::FUNCTION,
            };
            vec![symbol(decl.name, kind, Vec::new())]
        }
        StmtKind::Var(decl) => {
            let kind = match decl.kind {
                _ if is_of_type => SymbolKind::FIELD,
                VarKind::Type => SymbolKind::TYPE_PARAMETER,
                VarKind::Const | VarKind::Param => SymbolKind::CONSTANT,
                _ => SymbolKind::VARIABLE,
            };
            let names = decl.declarators.iter().flat_map(|it| it.pattern.names());
            names.map(|name| symbol(name, kind, Vec::new())).collect()
        }
        _ => Vec::new(),
    };
    symbols.retain(|it| !it.name.is_empty());
    symbols
}
