//! The `belfry` command as a user meets it. These need NVIDIA's pieces, gdb and valgrind, but no GPU.

mod architectures;
mod debugger;
mod doctor;
mod fatbin;
mod faults;
mod files;
mod leaks;
mod limits;
mod manners;
mod manual;
mod mutants;
mod profile;
mod reference;
mod report;
mod reuse;
mod support;
