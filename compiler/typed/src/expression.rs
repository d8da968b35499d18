//! Expressions.

use belfry_diagnostics::Span;

use crate::{Assertion, Block, FunctionId, Iterand, Name, Program, Stmt, TypeId, VariableId};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Constant),
    Variable(VariableId),
    /// The value of a variable that will not be used again, and so is not destroyed.
    Move(VariableId),
    /// A field of a record or of an iterator record, or a component of a tuple.
    Field(Box<Expr>, usize),
    /// A component of a homogeneous tuple, chosen at run time.
    Component {
        tuple: Box<Expr>,
        index: Box<Expr>,
    },
    /// An array element, with an `int` index for each dimension.
    Element {
        array: Box<Expr>,
        indices: Vec<Expr>,
    },
    /// A tuple or a record, from a temporary for each part.
    Aggregate(Vec<Expr>),
    /// A tuple or an iterator record that is a place, since its parts stay where they are. It is only
    /// passed or returned.
    Referring(Vec<Expr>),
    /// A new value like `source`, made by `function`.
    Copy {
        source: Box<Expr>,
        function: FunctionId,
    },
    Call {
        function: FunctionId,
        arguments: Vec<Expr>,
        dispatch: Dispatch,
    },
    Primitive {
        primitive: Primitive,
        arguments: Vec<Expr>,
    },
    Unary(UnaryOp, Box<Expr>),
    /// Both sides have one scalar type, except that the amount of a shift is an `int`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// From one scalar type to another.
    Convert(Box<Expr>),
    /// A place if both arms are. Otherwise an arm that is a place has a plain type.
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// Overwrites `target` without destroying what was there.
    Store {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `target op= value` on scalars, which evaluates `target` once.
    Update {
        op: BinaryOp,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// Runs `statements`, whose variables live as long as temporaries do, then gives `value`.
    Sequence {
        statements: Vec<Stmt>,
        value: Box<Expr>,
    },
    /// `try! operand`
    OrHalt(Box<Expr>),
    /// A value of lazy type: nothing is computed until a loop or `Materialize` asks for elements.
    Elemental(Box<Elemental>),
    /// A value of lazy type: what this call of an iterator yields.
    IteratorCall(Box<Expr>),
    /// A new array with the elements and the indices of a lazy value.
    Materialize {
        lazy: Box<Expr>,
        name: Name,
        assertion: Option<Assertion>,
    },
    /// The same, but each element is combined with all before it, in parallel. The elements, and so
    /// the `identity`, have a plain type.
    Scan {
        lazy: Box<Expr>,
        identity: Box<Expr>,
        combine: FunctionId,
        assertion: Option<Assertion>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    Direct,
    /// To the override that the receiver's class has, if any. None is left for lowering.
    Virtual,
}

/// A value known at compile time. Its type says how wide it is; an enum constant is its ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    None,
    Bool(bool),
    Int(i128),
    /// The bits of an `f64`, so that constants can key a table.
    Real(u64),
    /// The two parts of a `complex`, or zero and an `imag`, each as a `Real` holds it.
    Complex(u64, u64),
    /// A `string`, or with a pointer type, a C string.
    String(Name),
    /// A `bytes`, with a character below 256 for each byte.
    Bytes(Name),
}

impl Constant {
    pub fn real(value: f64) -> Self {
        Self::Real(value.to_bits())
    }
}

/// `[indices in iterands] value`
#[derive(Clone, Debug)]
pub struct Elemental {
    pub iterands: Vec<Iterand>,
    /// As a loop's. One that has any is parallel, and is the operand of a `Materialize`.
    pub privates: Block,
    /// A temporary.
    pub value: Expr,
    /// Outer variables that `value` may store to.
    pub shared: Vec<VariableId>,
    /// Whether elements must be computed one by one, in order.
    pub serial: bool,
    /// Whether that is only for the iterators that it runs over, whose parallel overloads would do too.
    pub is_divisible: bool,
}

impl Elemental {
    pub fn new(iterands: Vec<Iterand>, value: Expr) -> Self {
        Self {
            iterands,
            privates: Block::default(),
            value,
            shared: Vec::new(),
            serial: false,
            is_divisible: false,
        }
    }

    /// The place that each element is read from, as in `A[Indices]` or `Points.x`.
    pub fn place(&self, program: &Program) -> Option<&Expr> {
        let value = match &self.value.kind {
            ExprKind::Copy { source, .. } => source,
            _ => &self.value,
        };
        (!value.is_temporary(program)).then_some(value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// Flips every bit, of a `bool` too.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Compare(Comparison),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// What the standard library cannot say in Chapel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// A function of MLIR's `math` dialect, by its name there.
    Math(Name),
    /// The value with no bit set.
    Zero,
    /// The same bits as another scalar type.
    Reinterpret,
    /// The C string `file:line` of the user's code that led here.
    SourceLine,
    /// Stops the program unless the first argument holds; the rest fill the message's `{}`s.
    Check(Name),
    Unreachable,
    AssertOnGpu,
    Gpu(crate::GpuPrimitive),
    /// Reads and updates the place that is its first argument, and gives the old value. The names
    /// are those of `par.atomic`.
    Atomic {
        update: Name,
        order: Name,
    },
    /// With its memory order.
    Fence(Name),
    /// Marks the array that is its argument as a task's share of a reduction by this update.
    Share(Name),
    /// The place that is so many elements after a pointer to the host's memory.
    Dereference,
    /// The same after one of the program's own pointers, which kernels follow too.
    Pointee,
    /// A pointer to a place. If it `escapes`, kernels and C code may use it at any later time.
    Address {
        escapes: bool,
    },
    /// The bytes that a value of this type takes.
    SizeOf(TypeId),
    /// The object that a class value points to.
    Object,
    /// The same pointer, without its ownership.
    Borrow,
    /// The same pointer as `super`, on which calls are direct.
    Upcast,
    /// The same pointer, where only a test at run time has shown its object to be of this class.
    Downcast,
    /// The second value if the first is true, and else the third. Both are computed.
    Select,
    /// An array on the current locale, from its axes.
    ArrayAllocate {
        name: Name,
        zeroed: bool,
    },
    /// A view of an array, from an offset in elements and its axes, each with a pitch added. A distribution may follow.
    ArrayView,
    ArrayFree,
    /// Copies the second array's elements over the first's, wherever either lives.
    ArrayCopy,
    ArrayAxis {
        dimension: usize,
        field: AxisField,
    },
    ArraySublocale,
    /// The number of the domain that resizes an array, or 0.
    ArrayDomain,
    /// The number of an array's distribution.
    ArrayMap,
    /// The task's node, and that of an array or of what a pointer leads to.
    Node,
    NodeOf,
    /// Turns the bits of a pointer into a number that is the same on every node, or back.
    ToggleOwnTag,
    /// Whether the program could tell that there are several nodes.
    NamesNodes,
    ShapeOf(TypeId),
    /// Where a sparse array keeps the value of the indices that it lacks.
    ArraySpare,
    /// The position of a key in an array over a table, if that is known without a search, or else -1.
    Listed,
    /// An array as a pointer, for the runtime.
    ArrayHeader,
    FunctionAddress(FunctionId),
}

/// The parts of an *axis*, in order: the tuple of `int`s in which the library describes one
/// dimension of an index set to the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisField {
    First,
    Step,
    Count,
    Low,
    High,
    /// Only in an array: how many elements apart two neighbours are.
    Pitch,
}

impl AxisField {
    pub const ALL: [Self; 6] =
        [Self::First, Self::Step, Self::Count, Self::Low, Self::High, Self::Pitch];
}

impl Expr {
    pub fn new(kind: ExprKind, ty: TypeId, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn constant(constant: Constant, ty: TypeId, span: Span) -> Self {
        Self::new(ExprKind::Constant(constant), ty, span)
    }

    pub fn int(value: impl Into<i128>, span: Span) -> Self {
        Self::constant(Constant::Int(value.into()), TypeId::INT, span)
    }

    /// A size or a position, as an `int`.
    pub fn count(count: usize, span: Span) -> Self {
        Self::int(count as i128, span)
    }

    pub fn bool(value: bool, span: Span) -> Self {
        Self::constant(Constant::Bool(value), TypeId::BOOL, span)
    }

    /// What an expression that is run only for its effects gives.
    pub fn void(span: Span) -> Self {
        Self::constant(Constant::None, TypeId::VOID, span)
    }

    pub fn primitive(primitive: Primitive, arguments: Vec<Expr>, ty: TypeId, span: Span) -> Self {
        Self::new(ExprKind::Primitive { primitive, arguments }, ty, span)
    }

    /// The value of type `ty` with no bit set.
    pub fn zero(ty: TypeId, span: Span) -> Self {
        Self::primitive(Primitive::Zero, Vec::new(), ty, span)
    }

    pub fn aggregate(parts: Vec<Expr>, ty: TypeId, span: Span) -> Self {
        Self::new(ExprKind::Aggregate(parts), ty, span)
    }

    pub fn call(function: FunctionId, arguments: Vec<Expr>, ty: TypeId, span: Span) -> Self {
        Self::new(ExprKind::Call { function, arguments, dispatch: Dispatch::Direct }, ty, span)
    }

    /// Both arms have one type.
    pub fn conditional(condition: Expr, then: Expr, otherwise: Expr, span: Span) -> Self {
        let ty = then.ty;
        let [condition, then, otherwise] = [condition, then, otherwise].map(Box::new);
        Self::new(ExprKind::If { condition, then, otherwise }, ty, span)
    }

    pub fn store(target: Expr, value: Expr) -> Self {
        let span = target.span;
        let kind = ExprKind::Store { target: target.into(), value: value.into() };
        Self::new(kind, TypeId::VOID, span)
    }

    /// `self`, evaluated after `statements`.
    pub fn after(self, statements: Vec<Stmt>) -> Self {
        if statements.is_empty() {
            return self;
        }
        let (ty, span) = (self.ty, self.span);
        Self::new(ExprKind::Sequence { statements, value: self.into() }, ty, span)
    }

    pub fn as_constant(&self) -> Option<Constant> {
        match self.kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        match self.kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The variable that this place is, or is a part of.
    pub fn root_variable(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(variable) => Some(*variable),
            ExprKind::Field(base, _)
            | ExprKind::Component { tuple: base, .. }
            | ExprKind::Element { array: base, .. } => base.root_variable(),
            _ => None,
        }
    }

    /// Whether this is a lazy value that comes from a `for` expression or an iterator.
    pub fn is_serial(&self) -> bool {
        match &self.kind {
            ExprKind::IteratorCall(_) => true,
            ExprKind::Elemental(elemental) => elemental.serial,
            ExprKind::Sequence { value, .. } => value.is_serial(),
            _ => false,
        }
    }

    /// What this gives, after the statements of any sequences.
    pub fn last_value(&self) -> &Expr {
        match &self.kind {
            ExprKind::Sequence { value, .. } => value.last_value(),
            _ => self,
        }
    }

    /// The procedure or the iterator that this calls. Panics unless it is a call.
    pub fn callee(&self) -> FunctionId {
        match &self.last_value().kind {
            ExprKind::Call { function, .. } => *function,
            ExprKind::IteratorCall(call) => call.callee(),
            _ => panic!("only a call has a callee"),
        }
    }

    /// Whether this is a lazy value whose size only computing it can tell.
    pub fn is_stream(&self) -> bool {
        match &self.kind {
            ExprKind::IteratorCall(_) => true,
            ExprKind::Elemental(elemental) => elemental.iterands.iter().any(Iterand::is_stream),
            ExprKind::Sequence { value, .. } => value.is_stream(),
            _ => false,
        }
    }

    /// Whether this makes a new value, rather than naming one that exists.
    pub fn is_temporary(&self, program: &Program) -> bool {
        match &self.kind {
            ExprKind::Variable(_)
            | ExprKind::Referring(_)
            | ExprKind::Field(..)
            | ExprKind::Component { .. }
            | ExprKind::Element { .. }
            | ExprKind::Primitive {
                primitive: Primitive::Dereference | Primitive::Pointee | Primitive::Object,
                ..
            } => false,
            ExprKind::Call { function, .. } => !program.returns_reference(*function),
            ExprKind::If { then, otherwise, .. } => {
                then.is_temporary(program) || otherwise.is_temporary(program)
            }
            ExprKind::Sequence { value, .. } | ExprKind::OrHalt(value) => {
                value.is_temporary(program)
            }
            _ => true,
        }
    }
}
