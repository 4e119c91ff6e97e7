//! `sycl-analyzer doctor`: shows the stack that a program would load, and what is wrong with it.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::output::{self, Format, Printer, count, printable};
use crate::finding::Severity;
use crate::toolchain::doctor::{self, Examination, Layer, Stack, clangd};
use crate::toolchain::loader::{Environment, Sysroot};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// Programs, shared libraries, or virtualenv or conda prefixes [default: the current shell]
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// Examine an unpacked container image; every path, in targets and variables too, is inside it
    #[arg(long, value_name = "DIR")]
    sysroot: Option<PathBuf>,
    /// Write the `.clangd` that this project needs in the working folder, unless there is one
    #[arg(long, conflicts_with = "sysroot")]
    write_clangd: bool,
    /// How to print the findings; only `full` shows the stack
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let folder = std::env::current_dir().context("cannot find the working folder")?;
    let sysroot = match &args.sysroot {
        Some(image) => {
            ensure!(cfg!(unix), "`doctor` cannot examine an image on {}", std::env::consts::OS);
            ensure!(image.is_dir(), "the sysroot {} is not a folder", image.display());
            Sysroot::image(image)
        }
        None if cfg!(target_os = "linux") => Sysroot::host(&folder),
        None => bail!("`doctor` examines only Linux systems, and this is {}", std::env::consts::OS),
    };
    let environment = Environment::current();
    let examination = doctor::examine(&sysroot, &environment, &args.targets)?;

    let printer = Printer { all_hints: true, ..Printer::new(args.format) };
    if args.format == Format::Full {
        output::write_out(examination.stacks.iter().map(draw).collect::<String>().as_bytes())?;
    }
    printer.print(&examination.findings)?;
    if args.format == Format::Full {
        output::tell(&summary(&examination));
    }
    if args.write_clangd || (args.sysroot.is_none() && clangd::needs_settings(&folder, &environment)) {
        let runtimes: Vec<&Path> = examination.stacks.iter().filter_map(|stack| stack.runtime.as_deref()).collect();
        let settings = clangd::settings(&folder, &sysroot, &environment, &runtimes);
        if args.write_clangd { write_clangd(&folder, settings)? } else { suggest_clangd(&folder, settings) }
    }
    Ok(output::exit_status(&examination.findings))
}

fn summary(examination: &Examination) -> String {
    let of = |severity| examination.findings.iter().filter(|finding| finding.severity == severity).count();
    match (of(Severity::Error), of(Severity::Warning)) {
        (0, 0) if examination.stacks.is_empty() => "nothing to examine".into(),
        (0, 0) => "all clear".into(),
        (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    }
}

fn draw(stack: &Stack) -> String {
    let mut lines = Vec::new();
    flatten(&stack.layers, "", &mut lines);
    let mut text = printable(&stack.roots[0].to_string_lossy()).into_owned();
    if let Some(release) = stack.built_with {
        let _ = write!(text, ", built with {release}");
    }
    if stack.roots.len() > 1 {
        let _ = write!(text, ", and {} more with the same stack", stack.roots.len() - 1);
    }
    text.push('\n');
    let width = |cell: &dyn Fn(&(String, &Layer)) -> usize| lines.iter().map(cell).max().unwrap_or_default();
    let name_width = width(&|(name, _)| name.chars().count());
    let release_width = width(&|(_, layer)| layer.release.as_ref().map_or(0, String::len));
    for (name, layer) in &lines {
        let directory = layer.directory.as_ref().map(|directory| directory.display().to_string());
        let facts = [
            directory,
            layer.chosen_by.as_ref().map(|why| format!("({why})")),
            layer.remark.map(|remark| format!("[{remark}]")),
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let line =
            format!("{name:name_width$}  {:release_width$}  {facts}", layer.release.as_deref().unwrap_or_default());
        let _ = writeln!(text, "{}", printable(line.trim_end()));
    }
    text + &match &stack.devices[..] {
        [] if stack.layers.is_empty() => "loads no SYCL runtime\n\n".into(),
        [] => "devices: none\n\n".into(),
        devices => format!("devices: {}\n\n", devices.join(", ")),
    }
}

/// Each layer's name behind its branch of the tree.
fn flatten<'a>(layers: &'a [Layer], indent: &str, lines: &mut Vec<(String, &'a Layer)>) {
    for (index, layer) in layers.iter().enumerate() {
        let (branch, trunk) = if index + 1 == layers.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        // A format's width cannot pass 65535.
        let name: String = layer.name.chars().take(255).collect();
        lines.push((format!("{indent}{branch}{name}"), layer));
        flatten(&layer.below, &format!("{indent}{trunk}"), lines);
    }
}

fn suggest_clangd(folder: &Path, settings: Option<String>) {
    let action = match folder.join(clangd::FILE_NAME).exists() {
        true => "Add this to `.clangd`",
        false => "`sycl-analyzer doctor --write-clangd` writes this `.clangd`",
    };
    output::tell(&match settings {
        Some(settings) => format!("\nclangd is not set up for this project's SYCL headers. {action}:\n\n{}", settings.trim_end()),
        None => "\nclangd is not set up for this project's SYCL headers, and none are found. Load the compiler's environment, and run this again.".into(),
    });
}

fn write_clangd(folder: &Path, settings: Option<String>) -> Result<()> {
    let settings =
        settings.context("no SYCL headers are found, so `.clangd` was not written; load the compiler's environment")?;
    let path = folder.join(clangd::FILE_NAME);
    match std::fs::File::create_new(&path) {
        Ok(mut file) => {
            file.write_all(settings.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            output::tell(&format!("\n{settings}"));
            bail!("{} exists, and was left as it is; merge the settings above into it", path.display());
        }
        Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
    output::tell(&format!("wrote {}", path.display()));
    Ok(())
}
