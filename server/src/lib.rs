//! Finds SYCL hazards in source code, and explains build, link and run-time failures.
//!
//! The modules are layers, and each uses only those before it in `docs/architecture.md`.

pub mod analysis;
pub mod cli;
pub mod cpp;
pub mod finding;
pub mod lsp;
pub mod rules;
pub mod sema;
pub mod source;
pub mod sycl;
pub mod toolchain;
pub mod workspace;
