//! Drives the C entry points as compiled code would, each program in a process of its own.
#![allow(unsafe_code)]

mod arrays;
mod driver;
mod kernels;
mod loops;
mod mirror;
mod profile;
mod program;
mod support;
