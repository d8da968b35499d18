//! Trees as s-expressions. Blocks are in braces, and what is absent is left out.

use std::fmt::Debug;

use belfry_syntax::ast::*;

pub trait Print {
    fn print(&self) -> String;
}

/// `(a b c)`
macro_rules! node {
    ($($part:expr),*) => { format!("({})", vec![$($part.print()),*].print()) };
}

/// Implements [`Print`] for each type from an expression over its value.
macro_rules! print_as {
    ($($value:ident: $ty:ty => $text:expr;)*) => {$(
        impl Print for $ty {
            fn print(&self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

impl<T: Print> Print for Vec<T> {
    fn print(&self) -> String {
        self.iter().map(T::print).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl<T: Print> Print for Option<T> {
    fn print(&self) -> String {
        self.as_ref().map(T::print).unwrap_or_default()
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    fn print(&self) -> String {
        node!(self.0, self.1)
    }
}

/// The name of a variant, unless it is the default.
fn word(value: impl Debug) -> String {
    format!("{value:?}").to_lowercase().replace("default", "")
}

fn flag(word: &str, is_set: bool) -> Option<String> {
    is_set.then(|| word.into())
}

fn tagged<T: Print>(tag: &str, value: &Option<T>) -> Option<String> {
    value.as_ref().map(|value| format!("{tag}{}", value.print()))
}

print_as! {
    it: str => it.into();
    it: String => it.clone();
    it: Ident => it.name.to_string();
    it: Box<Expr> => (**it).print();
    it: Expr => expression(&it.kind);
    it: Block => format!("{{{}}}", it.statements.print());
    it: Stmt => vec![
        it.attributes.print(),
        it.pragmas.print(),
        it.visibility.map(word).print(),
        statement(&it.kind),
    ].print();
    it: Attribute => format!("@{}", node!(it.name, it.actuals));
    it: Actual => it.name.map(|name| name.print() + "=").print() + &it.value.print();
    it: Pattern => match it {
        Pattern::Name(name) => name.print(),
        Pattern::Ignored(_) => "_".into(),
        Pattern::Tuple(parts, _) => node!(parts),
    };
    it: ReduceOp => match it {
        ReduceOp::Operator(op) => op.symbol().into(),
        ReduceOp::Named(name) => name.print(),
    };
    it: Condition => match it {
        Condition::Expr(value) => value.print(),
        Condition::Binding { name, mutable, value } => node!(flag("var", *mutable), name, value),
    };
    it: LoopHeader =>
        vec![word(it.kind), it.index.print(), it.iterand.print(), it.intents.print()].print();
    it: TaskIntent => match &it.kind {
        TaskIntentKind::Outer(intent) => node!("with", word(intent), it.name),
        TaskIntentKind::Reduce(op) => node!("with", op, it.name),
        TaskIntentKind::Private { kind, ty, init } =>
            node!("own", word(kind), it.name, tagged(":", ty), tagged("=", init)),
    };
    it: When => node!("when", it.values, it.body);
    it: Catch => node!("catch", it.name, it.ty, it.body);
    it: Manager => node!(it.manager, it.kind.map(word), it.resource);
    it: Linkage => match it {
        Linkage::Chapel => String::new(),
        Linkage::Extern(name) => node!("extern", name),
        Linkage::Export(name) => node!("export", name),
    };
    it: VarDecl => node!(it.linkage, flag("config", it.config), word(it.kind), it.declarators);
    it: Declarator => node!(it.pattern, tagged(":", &it.ty), tagged("=", &it.init));
    it: ProcDecl => node!(
        it.linkage, flag("inline", it.inline), flag("override", it.is_override), word(it.kind),
        word(it.this_intent), it.receiver, it.name,
        it.formals.as_ref().map(|formals| node!(formals)),
        word(it.return_intent), tagged(":", &it.return_type), flag("throws", it.throws),
        tagged("where ", &it.where_clause), flag("lifetime", !it.lifetimes.is_empty()), it.body
    );
    it: Formal => node!(
        word(it.intent), it.pattern, tagged(":", &it.ty), tagged("=", &it.default), it.variadic
    );
    it: Variadic => format!("...{}", it.count.print());
    it: EnumConstant => node!(it.name, it.value);
    it: UseClause => node!(it.path, tagged("as ", &it.rename), it.limit);
    it: Renamed => node!(it.name, it.rename);
    it: Limit => match it {
        Limit::None => String::new(),
        Limit::Only(names) => node!("only", names),
        Limit::Except(names) => node!("except", names),
    };
}

fn expression(kind: &ExprKind) -> String {
    use ExprKind as E;
    match kind {
        E::Literal(Literal::Int(value)) => value.to_string(),
        E::Literal(Literal::String(text)) => format!("{text:?}"),
        E::Literal(other) => word(other),
        E::Name(name) => name.to_string(),
        E::Ignored => "_".into(),
        E::Query(name) => format!("?{}", name.print()),
        E::Member { base, member } => node!(".", base, member),
        E::Call { callee, actuals, square: false } => node!("call", callee, actuals),
        E::Call { callee, actuals, square: true } => node!("index", callee, actuals),
        E::Primitive { name, actuals } => node!("primitive", name, actuals),
        E::Unary { op: op @ (UnaryOp::Unwrap | UnaryOp::Nilable), operand } => {
            node!(operand, op.symbol())
        }
        E::Unary { op, operand } => node!(op.symbol(), operand),
        E::Binary { op, left, right } => node!(op.symbol(), left, right),
        E::Cast { value, ty } => node!(":", value, ty),
        E::Range { low, high, open } => node!(low, if *open { "..<" } else { ".." }, high),
        E::Tuple(parts) => node!("tuple", parts),
        E::Expand(tuple) => node!("...", tuple),
        E::Array(elements) => node!("array", elements),
        E::ShapedArray { shape, elements } => node!("array", word(shape), elements),
        E::AssociativeArray(pairs) => node!("map", pairs),
        E::Domain(ranges) => node!("domain", ranges),
        E::ArrayType { domain, element } => node!(format!("[{}]", domain.print()), element),
        E::If { condition, then, otherwise } => node!("if", condition, then, otherwise),
        E::Loop { header, body } => node!(header, body),
        E::Zip(iterands) => node!("zip", iterands),
        E::Reduce { op, operand } => node!("reduce", op, operand),
        E::Scan { op, operand } => node!("scan", op, operand),
        E::New { ty, actuals } => node!("new", ty, actuals),
        E::Decorated { decorator, ty } => node!(word(decorator), ty),
        E::Let { declaration, body } => node!("let", declaration.declarators, body),
        E::Try { operand, halts } => node!("try", flag("!", *halts), operand),
        E::Proc(procedure) => procedure.print(),
        E::Implements { ty, interface } => node!("implements", ty, interface),
        E::Error => "ERROR".into(),
    }
}

fn statement(kind: &StmtKind) -> String {
    use StmtKind as S;
    match kind {
        S::Empty => ";".into(),
        S::Expr(value) => value.print(),
        S::Assign { op: AssignOp::Compound(op), target, value } => {
            node!(format!("{}=", op.symbol()), target, value)
        }
        S::Assign { op: AssignOp::Plain, target, value } => node!("=", target, value),
        S::Assign { op, target, value } => node!(word(op), target, value),
        S::Block(block) => block.print(),
        S::Module(it) => node!(flag("prototype", it.prototype), "module", it.name, it.body),
        S::Include(name) => node!("include", name),
        S::Use(it) => node!(if it.is_import { "import" } else { "use" }, it.clauses),
        S::Require(files) => node!("require", files),
        S::Var(variables) => variables.print(),
        S::Proc(procedure) => procedure.print(),
        S::Aggregate(it) => node!(it.linkage, word(it.kind), it.name, it.parents, it.body),
        S::Enum(it) => node!("enum", it.name, it.constants),
        S::Interface(it) => node!("interface", it.name, it.formals, it.body),
        S::Implements { ty, interface } => node!("implement", ty, interface),
        S::Forwarding(Forwarding::Field(field)) => node!("forwarding", field),
        S::Forwarding(Forwarding::Expr { target, limit }) => node!("forwarding", target, limit),
        S::ExternBlock(code) => node!("extern", code),
        S::If { condition, then, otherwise } => node!("if", condition, then, otherwise),
        S::Select { subject, cases } => node!("select", subject, cases),
        S::While { condition, body } => node!("while", condition, body),
        S::DoWhile { body, condition } => node!("do", body, condition),
        S::Loop { header, body } => node!(header, body),
        S::Labeled { label, body } => node!("label", label, body),
        S::Break(label) => node!("break", label),
        S::Continue(label) => node!("continue", label),
        S::Return(value) => node!("return", value),
        S::Yield(value) => node!("yield", value),
        S::Throw(error) => node!("throw", error),
        S::Try { body, catches, halts } => node!("try", flag("!", *halts), body, catches),
        S::Defer(body) => node!("defer", body),
        S::Delete(objects) => node!("delete", objects),
        S::Manage { managers, body } => node!("manage", managers, body),
        S::InitThis => "(init this)".into(),
        S::On { target, body } => node!("on", target, body),
        S::RemoteVar { target, declaration } => node!("on", target, declaration),
        S::Local { condition, body } => node!("local", condition, body),
        S::Serial { condition, body } => node!("serial", condition, body),
        S::Sync(body) => node!("sync", body),
        S::Begin { intents, body } => node!("begin", intents, body),
        S::Cobegin { intents, body } => node!("cobegin", intents, body),
        S::Error => "ERROR".into(),
    }
}
