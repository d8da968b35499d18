//! The symbols that generated code refers to: declarations, strings and the runtime's tables.

use belfry_abi as abi;
use belfry_dialects::ops::{Function, KernelCheck, LlvmGlobal};
use belfry_dialects::{Block, Builder, Linkage, Location, SymbolTable, Type, Value};
use rustc_hash::FxHashMap;

use crate::Runtime;

type Symbol = &'static str;

/// The body of a `module` or a `gpu.module`.
pub struct Scope {
    pub block: Block,
    pub symbols: SymbolTable,
    strings: FxHashMap<Vec<u8>, Symbol>,
    constants: FxHashMap<Vec<Word>, Symbol>,
}

/// One field of one of the runtime's structures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Number(usize),
    Address(Symbol),
}

/// The words of a `belfry_abi` structure. The fields that are not given are zero.
macro_rules! record {
    ($type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        use $crate::analysis::layout::WORD;
        let mut words = vec![Word::Number(0); size_of::<$type>() / WORD];
        $(words[std::mem::offset_of!($type, $field) / WORD] = Word::from($value);)*
        words
    }};
}
pub(crate) use record;

impl Scope {
    pub fn of(block: Block) -> Self {
        let (strings, constants) = Default::default();
        Self { block, symbols: SymbolTable::of(block), strings, constants }
    }

    pub fn top(&self) -> Builder {
        Builder::at_end(self.block, Location::unknown())
    }

    /// The function of that name, which is declared if there is none.
    pub fn function(&mut self, symbol: &str, inputs: &[Type], outputs: &[Type]) -> Function {
        self.symbols.find(symbol).unwrap_or_else(|| {
            let function = self.top().function(symbol, inputs, outputs);
            self.symbols.insert(*function);
            function
        })
    }

    /// Asks the runtime where the task is.
    pub fn current_sublocale(&mut self, b: &Builder) -> Value {
        b.call(self.runtime(Runtime::Sublocale), &[]).expect("it has a result")
    }

    pub fn runtime(&mut self, entry: Runtime) -> Function {
        let (inputs, outputs) = Type::signature_of(entry);
        self.function(entry.symbol(), &inputs, &outputs)
    }

    /// A global that holds `bytes` and a NUL.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> Symbol {
        let (top, number) = (self.top(), self.strings.len());
        self.strings.entry([bytes.as_ref(), &[0]].concat()).or_insert_with_key(|bytes| {
            top.llvm_bytes(&format!("belfry.string.{number}"), bytes, Linkage::Private).symbol()
        })
    }

    /// The string `file:line`.
    pub fn site(&mut self, location: Location) -> Symbol {
        self.string(location.site().map_or("<unknown>".into(), |site| site.to_string()))
    }

    pub fn check(&mut self, check: &KernelCheck) -> Vec<Word> {
        record!(abi::Check {
            line: self.site(check.at),
            message: check.message.map(|message| self.string(message)),
            value_count: check.values,
        })
    }

    /// A constant global that holds `words`, unless there are none.
    pub fn constant(&mut self, role: &str, words: &[Word]) -> Option<Symbol> {
        if !words.is_empty() && !self.constants.contains_key(words) {
            let name = format!("belfry.{role}.{}", self.constants.len());
            let symbol = self.define_words(&name, words).set_constant(true).symbol();
            self.constants.insert(words.to_vec(), symbol);
        }
        self.constants.get(words).copied()
    }

    pub fn define_words(&self, symbol: &str, words: &[Word]) -> LlvmGlobal {
        self.define_words_as(Linkage::Internal, symbol, words)
    }

    pub fn define_words_as(&self, linkage: Linkage, symbol: &str, words: &[Word]) -> LlvmGlobal {
        let type_of = |word: &Word| match word {
            Word::Number(_) => Type::i64(),
            Word::Address(_) => Type::pointer(),
        };
        let ty = Type::llvm_struct(&words.iter().map(type_of).collect::<Vec<_>>());
        let global = self.top().llvm_global(symbol, ty, linkage, 0);
        let b = self.top().in_block(global.initializer().add_block(&[]));
        let value_of = |word: &Word| match *word {
            Word::Number(number) => b.llvm_i64(number as i64),
            Word::Address(symbol) => b.address_of(symbol, 0),
        };
        b.llvm_return(&[b.aggregate(ty, &words.iter().map(value_of).collect::<Vec<_>>())]);
        global
    }
}

impl From<usize> for Word {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Word {
    fn from(flag: bool) -> Self {
        Self::Number(flag.into())
    }
}

impl From<Symbol> for Word {
    fn from(symbol: Symbol) -> Self {
        Self::Address(symbol)
    }
}

impl From<Option<Symbol>> for Word {
    fn from(symbol: Option<Symbol>) -> Self {
        symbol.map_or(Self::Number(0), Self::Address)
    }
}
