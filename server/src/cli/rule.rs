//! `sycl-analyzer rule`: the list of rules, and the page of each.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, printable_lines};
use crate::workspace::{self, Description};

#[derive(clap::Args)]
pub struct Args {
    /// The rule to show
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let folder = std::env::current_dir()?;
    // Broken settings must not keep anyone from looking up the name that would mend them.
    let custom = workspace::custom_rules(&folder).or_else(|error| {
        output::complain(&error);
        workspace::shipped_rules()
    })?;
    let rules = Description::all(&custom);
    let text = match &args.name {
        Some(name) => find(&rules, name)?.page().into_owned(),
        None => list(&rules),
    };
    output::write_out(printable_lines(&text).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn find<'a>(rules: &'a [Description], name: &str) -> Result<&'a Description> {
    let named = |name: &str| rules.iter().find(|rule| rule.name == name);
    if let Some(rule) = named(name).or_else(|| named(name.strip_prefix("sycl-")?)) {
        return Ok(rule);
    }
    match workspace::suggestion(name, rules.iter().map(|rule| rule.name.as_ref())) {
        Some(meant) => bail!("unknown rule `{name}`; did you mean `{meant}`?"),
        None => bail!("unknown rule `{name}`; `sycl-analyzer rule` lists them"),
    }
}

fn list(rules: &[Description]) -> String {
    let width = rules.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    let groups = rules.chunk_by(|left, right| left.group == right.group).map(|group| {
        let mut text = format!("{}\n", group[0].group);
        for rule in group {
            let opt_in = if rule.on_by_default { "" } else { "(opt-in) " };
            let _ = writeln!(text, "  {:width$}  {:7}  {opt_in}{}", rule.name, rule.severity.name(), rule.summary());
        }
        text
    });
    groups.collect::<Vec<_>>().join("\n")
}
