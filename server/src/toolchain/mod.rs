//! Logs, CMake, compile commands, binaries and the loader, with the build and doctor rules.

pub mod catalogue;
mod causes;
mod command;
pub mod compile_commands;
pub mod doctor;
pub mod elf;
mod evidence;
mod folders;
mod generated;
pub mod loader;
pub mod log;
mod paths;
mod script;
mod symbol;

pub use causes::{Inputs, explain};
pub use folders::{find_build_dir, last_output_path, project_of};
pub use log::Log;

use crate::finding::RuleInfo;

pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    catalogue::ALL.iter()
}
