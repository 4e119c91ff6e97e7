//! Logs, CMake, compile commands, binaries and the loader, with the build and doctor rules.

pub mod catalogue;
mod causes;
pub mod compile_commands;
pub mod doctor;
pub mod elf;
mod folders;
pub mod loader;
pub mod log;

pub use causes::{Inputs, explain};
pub use folders::{find_build_dir, last_output_path};
pub use log::Log;

use crate::finding::RuleInfo;

pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    catalogue::ALL.iter()
}
