//! The kinds of token.

use logos::Logos;

use super::{LexError, block_comment, number, quoted};

/// Defines [`Token`] from the tokens that have a single spelling.
macro_rules! tokens {
    ($($name:ident = $spelling:tt,)*) => {
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
        #[logos(error = LexError, skip r"[ \t\r\n\f]+", skip r"//[^\n]*")]
        pub enum Token {
            /// An identifier, a reserved name such as `int` or `this`, or a word such as `lambda`
            /// that is a keyword only in some places.
            #[regex(r"[_\p{XID_Start}][$\p{XID_Continue}]*", priority = 1)]
            Name,
            /// `?t`
            #[regex(r"\?[_\p{XID_Start}][$\p{XID_Continue}]*")]
            Query,
            #[regex(r"\.?[0-9]", number::scan)]
            Number,
            /// A string, `bytes` or C string literal.
            #[regex(r#"[bc]?["']"#, quoted::scan)]
            Quoted,
            /// The `{ ... }` after `extern`.
            ForeignCode,
            /// Never produced: comments are skipped.
            #[token("/*", block_comment)]
            Comment,
            /// Text that the lexer has reported.
            Invalid,
            End,
            $(#[token($spelling)] $name,)*
        }

        impl Token {
            /// How a message names a token that it expected.
            pub fn describe(self) -> &'static str {
                match self {
                    Self::Name => "a name",
                    Self::Query => "a query",
                    Self::Number => "a number",
                    Self::Quoted => "a string",
                    Self::ForeignCode => "C code",
                    Self::Comment => "a comment",
                    Self::Invalid => "invalid text",
                    Self::End => "the end of the file",
                    $(Self::$name => concat!("'", $spelling, "'"),)*
                }
            }
        }
    };
}

tokens! {
    Align = "align", As = "as", Atomic = "atomic", Begin = "begin", Borrowed = "borrowed",
    Break = "break", By = "by", Catch = "catch", Class = "class", Cobegin = "cobegin",
    Coforall = "coforall", Config = "config", Const = "const", Continue = "continue",
    Defer = "defer", Delete = "delete", Dmapped = "dmapped", Do = "do", Else = "else",
    Enum = "enum", Except = "except", Export = "export", Extern = "extern", False = "false",
    For = "for", Forall = "forall", Foreach = "foreach", Forwarding = "forwarding", If = "if",
    Implements = "implements", Import = "import", In = "in", Include = "include", Inline = "inline",
    InOut = "inout", Interface = "interface", Iter = "iter", Label = "label", Let = "let",
    Lifetime = "lifetime", Local = "local", Manage = "manage", Module = "module", New = "new",
    Noinit = "noinit", On = "on", Only = "only", Operator = "operator", Otherwise = "otherwise",
    Out = "out", Override = "override", Owned = "owned", Param = "param", Pragma = "pragma",
    Private = "private", Proc = "proc", Prototype = "prototype", Public = "public",
    Record = "record", Reduce = "reduce", Ref = "ref", Require = "require", Return = "return",
    Scan = "scan", Select = "select", Serial = "serial", Shared = "shared", Sparse = "sparse",
    Sync = "sync", Then = "then", Throw = "throw", Throws = "throws", True = "true", Try = "try",
    Type = "type", Union = "union", Unmanaged = "unmanaged", Use = "use", Var = "var",
    When = "when", Where = "where", While = "while", With = "with", Yield = "yield", Zip = "zip",
    Primitive = "__primitive", TryBang = "try!",

    OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{",
    CloseBrace = "}", Comma = ",", Semicolon = ";", Colon = ":", Dot = ".", DotDot = "..",
    DotDotLess = "..<", Ellipsis = "...", Question = "?", At = "@", Underscore = "_", Arrow = "=>",

    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", StarStar = "**",
    ShiftLeft = "<<", ShiftRight = ">>", Ampersand = "&", Bar = "|", Caret = "^", Tilde = "~",
    Bang = "!", AndAnd = "&&", OrOr = "||", Equal = "==", NotEqual = "!=", Less = "<",
    LessEqual = "<=", Greater = ">", GreaterEqual = ">=", Hash = "#", PlusPlus = "++",
    MinusMinus = "--",

    Assign = "=", PlusAssign = "+=", MinusAssign = "-=", StarAssign = "*=", SlashAssign = "/=",
    PercentAssign = "%=", StarStarAssign = "**=", ShiftLeftAssign = "<<=", ShiftRightAssign = ">>=",
    AmpersandAssign = "&=", BarAssign = "|=", CaretAssign = "^=", AndAndAssign = "&&=",
    OrOrAssign = "||=", ReduceAssign = "reduce=", Swap = "<=>",
}
