//! `sycl-analyzer run`: runs a command, passes its output on, then explains it.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Context;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The build or program to run, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    pub command: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let program = &args.command[0];
    let status = Command::new(program).args(&args.command[1..]).status();
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    Ok(ExitCode::from(status.code().unwrap_or(1) as u8))
}
