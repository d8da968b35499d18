//! The owner of a program's IR.

use std::mem::ManuallyDrop;

use melior::pass::PassManager;
use melior::utility::parse_pass_pipeline;
use mlir_sys::MlirModule;
use rustc_hash::FxHashMap;

use super::context::{self, reporting};
use super::{Block, Key, Location, Operation, Position, intern, printed, string_ref};
use crate::Diagnostic;

pub struct Module(MlirModule);

impl Module {
    pub fn new() -> Self {
        Self(mlir!(mlirModuleCreateEmpty(Location::unknown().0)))
    }

    /// Reads and verifies printed IR. Operations without a location get their place in `file`.
    pub fn parse(text: &str, file: &str) -> Result<Self, Diagnostic> {
        // The parser reads a NUL after the text, and takes no name for it.
        let terminated = format!("{text}\0");
        let name = |at: Position| Position {
            file: if at.file.is_empty() { intern(file) } else { at.file },
            ..at
        };
        let parsed = reporting(|| {
            let source = string_ref(&terminated[..text.len()]);
            let module = mlir!(mlirModuleCreateParse(context::raw(), source));
            (!module.ptr.is_null()).then(|| Self(module))
        });
        let module = parsed.map_err(|mut error| {
            error.position = error.position.map(name);
            error.notes.iter_mut().for_each(|note| note.position = note.position.map(name));
            error
        })?;
        for operation in module.operation().descendants() {
            if let Some(at) = operation.location().site().filter(|at| at.file.is_empty()) {
                operation.set_location(Location::file(file, at.line, at.column));
            }
        }
        Ok(module)
    }

    pub fn operation(&self) -> Operation {
        Operation(mlir!(mlirModuleGetOperation(self.0)))
    }

    pub fn body(&self) -> Block {
        Block(mlir!(mlirModuleGetBody(self.0)))
    }

    pub fn symbols(&self) -> SymbolTable {
        SymbolTable::of(self.body())
    }

    pub fn verify(&self) -> Result<(), Diagnostic> {
        reporting(|| mlir!(mlirOperationVerify(self.operation().0)).then_some(()))
    }

    /// Runs MLIR's own passes, given in its pipeline syntax, without verifying.
    pub fn run_mlir_passes(&self, pipeline: &str) -> Result<(), Diagnostic> {
        context::register_passes();
        let manager = PassManager::new(context::context());
        manager.enable_verifier(false);
        let anchored = format!("builtin.module({pipeline})");
        parse_pass_pipeline(manager.as_operation_pass_manager(), &anchored)
            .map_err(Diagnostic::unlocated)?;
        let run = || mlir!(mlirPassManagerRunOnOp(manager.to_raw(), self.operation().0));
        reporting(|| (run().value != 0).then_some(()))
    }

    /// The IR as text. With `locations`, parsing it gives back exactly this module.
    pub fn print(&self, locations: bool) -> String {
        let flags = mlir!(mlirOpPrintingFlagsCreate());
        mlir!(mlirOpPrintingFlagsEnableDebugInfo(flags, locations, false));
        let module = self.operation().0;
        let text = printed(|sink, to| mlir!(mlirOperationPrintWithFlags(module, flags, sink, to)));
        mlir!(mlirOpPrintingFlagsDestroy(flags));
        text
    }
}

impl Operation {
    /// Runs MLIR's `canonicalize` and `cse` on this function alone.
    pub fn canonicalize(self) {
        thread_local! {
            static MANAGER: ManuallyDrop<PassManager<'static>> = {
                context::register_passes();
                let manager = PassManager::new(context::context());
                manager.enable_verifier(false);
                let pipeline = "func.func(canonicalize,cse,canonicalize)";
                parse_pass_pipeline(manager.as_operation_pass_manager(), pipeline)
                    .expect("MLIR has these passes");
                ManuallyDrop::new(manager)
            };
        }
        let outcome =
            MANAGER.with(|manager| mlir!(mlirPassManagerRunOnOp(manager.to_raw(), self.0)));
        assert!(outcome.value != 0, "{} is not a function", self.name());
    }
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        mlir!(mlirModuleDestroy(self.0));
    }
}

/// The symbols that a block defines, by name.
pub struct SymbolTable(FxHashMap<&'static str, Operation>);

const SYMBOL: Key<Option<&str>> = Key::new(crate::ops::SYMBOL_NAME);

impl SymbolTable {
    pub fn of(block: Block) -> Self {
        let named = |operation: Operation| Some((operation.get(SYMBOL)?, operation));
        Self(block.operations().into_iter().filter_map(named).collect())
    }

    pub fn get(&self, name: &str) -> Option<Operation> {
        self.0.get(name).copied()
    }

    /// Records a symbol that was added to the block.
    pub fn insert(&mut self, operation: Operation) {
        self.0.insert(operation.get(SYMBOL).expect("the operation is a symbol"), operation);
    }

    /// `stem`, followed by a number if that name is taken.
    pub fn unused_name(&self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut candidates = std::iter::once(stem.to_owned()).chain(numbered);
        candidates.find(|name| self.get(name).is_none()).expect("numbers do not run out")
    }
}
