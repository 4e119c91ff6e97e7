//! The options of `check`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cli::output::Format;
use crate::workspace::{Choice, Flags, absolute};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub struct Args {
    /// Files and folders to report on; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also explain this build or program output; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub build_log: Vec<PathBuf>,
    /// The folder with compile_commands.json, CMakeCache.txt and binaries [default: look for one]
    #[arg(short = 'p', long, value_name = "DIR")]
    pub build_dir: Option<PathBuf>,
    /// Check standard input as if it were this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff", "write_baseline"])]
    pub stdin_filename: Option<PathBuf>,
    /// Skip excluded, vendored and generated files even if they are named
    #[arg(long)]
    force_exclude: bool,

    /// Use only these rules or groups
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    select: Option<Vec<String>>,
    /// Add these rules or groups
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<String>,
    /// Leave out these rules or groups
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<String>,
    /// Use this settings file [default: the nearest sycl-analyzer.toml]
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    config: Option<PathBuf>,
    /// Use no settings file
    #[arg(long, conflicts_with = "config", help_heading = "Rules")]
    isolated: bool,
    /// Print the root, settings file, build folder, baseline and rules that would be used
    #[arg(long, help_heading = "Rules")]
    pub show_settings: bool,

    /// Accept all present findings, so that later runs report only new ones
    #[arg(long, conflicts_with_all = ["fix", "diff", "build_log"], help_heading = "Baseline")]
    pub write_baseline: bool,
    /// The baseline file [default: the nearest sycl-analyzer-baseline.json]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Report the findings in the baseline too
    #[arg(long, conflicts_with = "baseline", help_heading = "Baseline")]
    no_baseline: bool,

    /// Apply safe fixes, then report what is left
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// Print the fixes as a patch, and change nothing
    #[arg(long, conflicts_with = "format", help_heading = "Fixes")]
    pub diff: bool,
    /// With --fix or --diff, also use fixes that need a person's review
    #[arg(long, requires = "fixing", help_heading = "Fixes")]
    pub unsafe_fixes: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
    /// Show every hint, not only the first few of each rule
    #[arg(long, help_heading = "Output")]
    pub all_hints: bool,
    /// Also say what could not be followed
    #[arg(long, help_heading = "Output")]
    pub statistics: bool,
    /// Print no summary and no progress
    #[arg(short, long, conflicts_with = "statistics", help_heading = "Output")]
    pub quiet: bool,
    /// The mildest finding that gives exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "warning", help_heading = "Output")]
    pub fail_on: Threshold,
    /// Exit with 0 whatever is found
    #[arg(long, help_heading = "Output")]
    pub exit_zero: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Threshold {
    Error,
    Warning,
}

impl Args {
    /// The absolute paths to report on.
    pub fn checked_paths(&self) -> Result<Vec<PathBuf>> {
        let is_stdin = |path: &&PathBuf| path.as_os_str() == "-";
        let readers = self.build_log.iter().filter(is_stdin).count() + usize::from(self.stdin_filename.is_some());
        ensure!(readers <= 1, "standard input can be read only once");
        if let Some(name) = &self.stdin_filename {
            ensure!(self.paths.iter().all(|path| is_stdin(&path)), "with --stdin-filename, the only PATH is `-`");
            return Ok(vec![absolute(name)]);
        }
        for path in &self.paths {
            ensure!(!is_stdin(&path), "to check standard input, name it with --stdin-filename FILE");
            std::fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        let default = self.paths.is_empty().then(|| PathBuf::from("."));
        Ok(self.paths.iter().chain(&default).map(|path| absolute(path)).collect())
    }

    pub fn flags(&self, paths: &[PathBuf]) -> Result<Flags> {
        let mut build_dir = self.build_dir.as_deref().map(absolute);
        if let Some(folder) = &mut build_dir {
            // clang's tools take the database itself as well.
            if folder.ends_with("compile_commands.json") && folder.is_file() {
                folder.pop();
            }
            ensure!(folder.is_dir(), "the build folder {} is not a folder, or does not exist", folder.display());
        }
        if let Some(file) = self.baseline.as_ref().filter(|_| !self.write_baseline) {
            ensure!(file.exists(), "the baseline {} does not exist; --write-baseline makes it", file.display());
        }
        let names = |names: &Vec<String>| {
            names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
        };
        Ok(Flags {
            config: self.config.as_deref().map(absolute),
            isolated: self.isolated,
            choice: Choice {
                select: self.select.as_ref().map(names),
                extend_select: names(&self.extend_select),
                ignore: names(&self.ignore),
            },
            build_dir,
            baseline: self.baseline.as_deref().map(absolute),
            no_baseline: self.no_baseline || self.write_baseline,
            named: if self.force_exclude { Vec::new() } else { paths.into() },
            insight: false,
        })
    }
}
