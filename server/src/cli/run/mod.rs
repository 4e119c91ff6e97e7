//! `sycl-analyzer run`: runs a command, passes its output on, then explains it.

mod relay;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use tempfile::NamedTempFile;

use super::output::{self, Format};
use crate::toolchain::{self, Log, log};
use crate::workspace::{self, Flags, Workspace};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// How to print the findings
    #[arg(long, value_name = "FORMAT", default_value = "full")]
    pub format: Format,
    /// The build or program to run, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    pub command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let folder = workspace::absolute(Path::new("."));
    let root = toolchain::project_of(&folder, workspace::find_root(&folder));
    let kept = toolchain::last_output_path(&root);
    let mut transcript = new_transcript(&kept).context("cannot make a file for the command's output")?;
    transcript.write_all(log::transcript_start(&folder, &args.command).as_bytes())?;

    let (ending, transcribed) = match relay::run(&args.command, transcript.as_file().try_clone()?) {
        Ok(ended) => ended,
        Err(error) => {
            // As a shell does.
            let status = if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 };
            output::complain(&anyhow!(error).context(format!("cannot run {}", args.command[0].display())));
            return Ok(ExitCode::from(status));
        }
    };
    // Half a build says nothing, so the last whole one stays.
    if ending.was_interrupted {
        drop(transcript);
        return Ok(ending.pass_on());
    }
    let explained = transcribed.context("cannot keep the command's output").and_then(|()| {
        transcript.write_all(log::transcript_end(ending.status, ending.signal).as_bytes())?;
        let mut file = transcript.as_file().try_clone()?;
        let is_beside = transcript.path().parent() == kept.parent();
        if !is_beside || transcript.persist(&kept).is_err() {
            output::tell(&format!("The output is not kept for editors: cannot write {}.", kept.display()));
        }
        file.rewind()?;
        explain(&root, file, args.format)
    });
    // Whatever goes wrong here, the status is the command's.
    explained.unwrap_or_else(|error| output::complain(&error));
    Ok(ending.exit_code())
}

/// Beside the place where it will be kept, in a folder that hides itself from git; or else among the temporary files.
fn new_transcript(kept: &Path) -> io::Result<NamedTempFile> {
    let beside =
        kept.parent().filter(|folder| !folder.is_symlink()).ok_or(io::ErrorKind::InvalidInput.into()).and_then(
            |folder| {
                fs::create_dir_all(folder)?;
                if let Ok(mut ignore) = File::create_new(folder.join(".gitignore")) {
                    ignore.write_all(b"*\n")?;
                }
                NamedTempFile::new_in(folder)
            },
        );
    beside.or_else(|_| NamedTempFile::new())
}

fn explain(root: &Path, transcript: File, format: Format) -> Result<()> {
    let log = Log::read(transcript)?;
    let is_for_people = matches!(format, Format::Full | Format::Concise);
    let findings = match log.has_symptoms() {
        true => Workspace::load(root, &Flags::default())?.explain(&[log], &mut Vec::new()).findings,
        false => Vec::new(),
    };
    // The compiler's own warnings have just gone by.
    let findings: Vec<_> =
        findings.into_iter().filter(|found| !is_for_people || found.rule != "compiler-warning").collect();
    if is_for_people && !findings.is_empty() {
        output::tell("");
    }
    Ok(output::print(&findings, format)?)
}
