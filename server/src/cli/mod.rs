//! The command line.

pub mod run;

use std::process::ExitCode;

pub fn main() -> ExitCode {
    ExitCode::from(2)
}
