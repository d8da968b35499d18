//! The typed program to the par dialect.
