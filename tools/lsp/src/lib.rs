//! `belfry lsp`: the compiler behind the Language Server Protocol.
//!
//! The [`server`] compiles nothing. After each edit it starts a [`worker`] process on the file's [`program`], and
//! ends any that is still at an older text. So no half-typed file can bring it down or keep it waiting. Requests are
//! [`answers`] from the last [`analysis`] that parsed, whose positions are carried over to the present [`text`].

mod analysis;
mod answers;
mod completion;
mod loops;
mod program;
mod server;
mod symbols;
mod text;
mod worker;

pub use server::serve;
pub use worker::work;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
