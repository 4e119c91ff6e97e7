//! The command line. Each subcommand has a module with its `Args` and a `run` function.

mod check;
mod doctor;
pub mod output;
mod rule;
mod run;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

const COULD_NOT_RUN: u8 = 2;

#[derive(Parser)]
#[command(name = "sycl-analyzer", version, about, arg_required_else_help = true)]
#[command(after_help = "Exit status: 0 with no error or warning, 1 with any, 2 if it could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` obeys NO_COLOR and FORCE_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: clap::ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Check sources and the build folder, and explain build logs
    Check(Box<check::Args>),
    /// Run a build or a program, pass its output on, then explain it
    Run(run::Args),
    /// Say why a SYCL program will not load, crashes at start-up or sees no device
    Doctor(doctor::Args),
    /// List the rules, or show one rule's page
    Rule(rule::Args),
    /// Run the language server on standard input and output
    Server {
        /// Accepted because some editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::set_colour(cli.color);
    let status = match cli.command {
        Command::Check(args) => check::run(&args),
        Command::Run(args) => run::run(args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Rule(args) => rule::run(&args),
        Command::Server { .. } => crate::lsp::serve(),
        Command::Completions { shell } => completions(shell),
    };
    status.unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sycl-analyzer", &mut script);
    output::write_out(&script)?;
    Ok(ExitCode::SUCCESS)
}
