//! The `belfry` command as a user meets it. These need NVIDIA's pieces, gdb and valgrind, but no GPU.

mod architectures;
mod chpl_flags;
mod debugger;
mod doctor;
mod editor;
mod fatbin;
mod faults;
mod files;
mod leaks;
mod limits;
mod manners;
mod manual;
mod mason;
mod mutants;
mod profile;
mod reference;
mod report;
mod reuse;
mod support;
