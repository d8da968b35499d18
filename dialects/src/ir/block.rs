//! Blocks and regions.

use std::iter::successors;
use std::ptr;

use super::{Location, Operation, Type, Value};

handle!(Block(MlirBlock), nullable);
handle!(Region(MlirRegion));

impl Block {
    pub fn arguments(self) -> Vec<Value> {
        (0..mlir!(mlirBlockGetNumArguments(self.0)))
            .map(|index| Value(mlir!(mlirBlockGetArgument(self.0, index))))
            .collect()
    }

    pub fn argument(self, index: usize) -> Value {
        self.arguments()[index]
    }

    pub fn add_argument(self, ty: Type) -> Value {
        Value(mlir!(mlirBlockAddArgument(self.0, ty.0, Location::unknown().0)))
    }

    pub fn insert_argument(self, index: usize, ty: Type) -> Value {
        assert!(index <= self.arguments().len(), "the place is among the arguments");
        Value(mlir!(mlirBlockInsertArgument(self.0, index as isize, ty.0, Location::unknown().0)))
    }

    /// Puts `values` in place of the arguments, which the block then no longer takes.
    pub fn bind_arguments(self, values: &[Value]) {
        let arguments = self.arguments();
        assert_eq!(arguments.len(), values.len(), "one value for each argument");
        arguments.iter().zip(values).rev().for_each(|(old, &new)| old.replace_uses_with(new));
        self.truncate_arguments(0);
    }

    /// Keeps only the first `count` arguments. The others must be unused.
    pub fn truncate_arguments(self, count: usize) {
        for (index, argument) in self.arguments().into_iter().enumerate().skip(count).rev() {
            assert!(!argument.is_used(), "argument {index} is in use");
            mlir!(mlirBlockEraseArgument(self.0, index as u32));
        }
    }

    pub fn first(self) -> Option<Operation> {
        Operation::non_null(mlir!(mlirBlockGetFirstOperation(self.0)))
    }

    /// The operations as they are now, so that the caller may move or erase them.
    pub fn operations(self) -> Vec<Operation> {
        successors(self.first(), |operation| operation.next()).collect()
    }

    /// As [`Block::operations`], without the terminator.
    pub fn contents(self) -> Vec<Operation> {
        let mut operations = self.operations();
        operations.truncate(operations.len() - usize::from(self.terminator().is_some()));
        operations
    }

    pub fn terminator(self) -> Option<Operation> {
        Operation::non_null(mlir!(mlirBlockGetTerminator(self.0)))
    }

    pub fn region(self) -> Region {
        Region(mlir!(mlirBlockGetParentRegion(self.0)))
    }

    pub fn parent(self) -> Operation {
        Operation(mlir!(mlirBlockGetParentOperation(self.0)))
    }

    /// The operation of this block that is `nested`, or holds it at any depth.
    pub fn ancestor_of(self, nested: Operation) -> Option<Operation> {
        nested.ancestors().find(|it| it.parent().is_some() && it.block() == self)
    }

    /// Puts `operation` before `anchor`, or else at the end, taking it from wherever it was.
    pub(crate) fn insert(self, operation: Operation, anchor: Option<Operation>) {
        if operation.parent().is_some() {
            mlir!(mlirOperationRemoveFromParent(operation.0));
        }
        match anchor {
            Some(anchor) => {
                mlir!(mlirBlockInsertOwnedOperationBefore(self.0, anchor.0, operation.0))
            }
            None => mlir!(mlirBlockAppendOwnedOperation(self.0, operation.0)),
        }
    }
}

impl Region {
    /// Adds an empty block at the end.
    pub fn add_block(self, arguments: &[Type]) -> Block {
        let block = Block(mlir!(mlirBlockCreate(0, ptr::null(), ptr::null())));
        mlir!(mlirRegionAppendOwnedBlock(self.0, block.0));
        for &ty in arguments {
            block.add_argument(ty);
        }
        block
    }

    fn first(self) -> Option<Block> {
        Block::non_null(mlir!(mlirRegionGetFirstBlock(self.0)))
    }

    pub fn is_empty(self) -> bool {
        self.first().is_none()
    }

    pub fn entry(self) -> Block {
        self.first().expect("the region has a block")
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        successors(self.first(), |block| Block::non_null(mlir!(mlirBlockGetNextInRegion(block.0))))
    }

    /// Every operation in this region, at any depth, in the order in which they are printed.
    pub fn descendants(self) -> Vec<Operation> {
        let mut found = Vec::new();
        self.collect_descendants(&mut found);
        found
    }

    pub(super) fn collect_descendants(self, found: &mut Vec<Operation>) {
        for block in self.blocks() {
            for operation in successors(block.first(), |operation| operation.next()) {
                found.push(operation);
                operation.regions().for_each(|region| region.collect_descendants(found));
            }
        }
    }

    /// Whether `operation` is in this region, at any depth.
    pub fn contains(self, operation: Operation) -> bool {
        let nested = operation.ancestors().filter(|ancestor| ancestor.parent().is_some());
        nested.map(|ancestor| ancestor.block().region()).any(|region| region == self)
    }

    /// Destroys all its blocks.
    pub fn clear(self) {
        let empty = Region(mlir!(mlirRegionCreate()));
        self.take_blocks(empty);
        mlir!(mlirRegionDestroy(empty.0));
    }

    /// Replaces this region's blocks by those of `source`, which is left empty.
    pub fn take_blocks(self, source: Region) {
        mlir!(mlirRegionTakeBody(self.0, source.0));
    }
}
