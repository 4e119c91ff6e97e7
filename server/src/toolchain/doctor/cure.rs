//! Turns faults into findings. A change to the variables is tried before it is given, with whatever it leads to.

use std::path::Path;

use super::Launch;
use super::fault::Fault;
use super::file_names::{directory_of, shell_word};
use crate::finding::{Finding, Severity, distinct, listed};
use crate::toolchain::loader::{Environment, Reason, Sysroot};

pub(super) const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
pub(super) const PRELOAD: &str = "LD_PRELOAD";

/// The longest chain of changes. A toolkit needs five: its compiler, UMF, hwloc, the CPU driver and TBB.
const MAX_CHANGES: usize = 12;
/// How many of the roots that a cause breaks its cure is tried on.
const MAX_TRIED_ROOTS: usize = 3;
const MAX_OTHER_SYMPTOMS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    variable: &'static str,
    action: Action,
    value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    Remove,
    PutFirst,
    PutLast,
    Set,
    Unset,
}

impl Change {
    pub fn new(action: Action, variable: &'static str, value: impl AsRef<Path>) -> Self {
        Self { variable, action, value: value.as_ref().display().to_string() }
    }

    pub fn unset(variable: &'static str) -> Self {
        Self::new(Action::Unset, variable, "")
    }

    /// The ways to have the loader pass over the copy that it picked, and take a better one.
    pub fn displacing(picked: &Path, reason: &Reason, better: &Path) -> Vec<Self> {
        let first = Self::new(Action::PutFirst, LIBRARY_PATH, directory_of(better));
        let preload = Self::new(Action::PutFirst, PRELOAD, better);
        match reason {
            Reason::Preload => vec![Self::new(Action::Remove, PRELOAD, picked)],
            Reason::LibraryPath => vec![Self::new(Action::Remove, LIBRARY_PATH, directory_of(picked)), first, preload],
            Reason::Rpath(_) | Reason::Named | Reason::SystemPreload => vec![preload],
            _ => vec![first, preload],
        }
    }

    fn applied(&self, sysroot: &Sysroot, environment: &Environment) -> Environment {
        let separators: &[char] = match self.variable {
            LIBRARY_PATH => &[':', ';'],
            PRELOAD => &[':', ' '],
            variable if variable.starts_with("UR_") => &[','],
            _ => &[':'],
        };
        let is_named = |entry: &str| {
            let is_bare_name = self.variable == PRELOAD && Path::new(&self.value).ends_with(entry);
            entry == self.value || is_bare_name || sysroot.is_same_file(entry, &self.value)
        };
        let old = environment.get(self.variable).filter(|old| !old.is_empty());
        let mut entries: Vec<&str> =
            old.into_iter().flat_map(|old| old.split(separators)).filter(|entry| !is_named(entry)).collect();
        match self.action {
            Action::Remove => {}
            Action::PutFirst => entries.insert(0, &self.value),
            Action::PutLast => entries.push(&self.value),
            Action::Set => entries = vec![&self.value],
            Action::Unset => entries.clear(),
        }
        let mut changed = environment.clone();
        match entries.join(&separators[0].to_string()) {
            value if value.is_empty() => changed.unset(self.variable),
            value => changed.set(self.variable, value),
        }
        changed
    }
}

struct Cure {
    changes: Vec<Change>,
    environment: Environment,
    /// What it uncovers, and no variable cures.
    remaining: Option<Fault>,
}

pub(super) fn findings(
    faults: Vec<(Fault, Option<Launch>)>,
    sysroot: &Sysroot,
    environment: &Environment,
) -> Vec<Finding> {
    let causes = distinct(faults.iter().map(|(fault, _)| fault.cause()));
    let finding = |&cause: &(&str, &str)| {
        let mut symptoms: Vec<_> = faults.iter().filter(|(fault, _)| fault.cause() == cause).collect();
        symptoms.sort_by_key(|(fault, _)| fault.severity);
        let fault = &symptoms[0].0;
        let mut launches: Vec<Launch> = symptoms.iter().filter_map(|(_, launch)| *launch).collect();
        launches.dedup_by_key(|launch| &launch.root.path);
        launches.truncate(MAX_TRIED_ROOTS);
        let next_fault = |environment: &Environment| {
            let faults = launches.iter().flat_map(|launch| Launch { environment, ..*launch }.examine().1);
            let mut faults = faults.filter(|fault| fault.severity != Severity::Hint);
            faults.find(|fault| fault.cause() == cause || !causes.contains(&fault.cause()))
        };
        let cure = best_cure(fault, sysroot, environment, &next_fault);

        let others = distinct(symptoms.iter().map(|(other, _)| &other.message)).into_iter().skip(1);
        let others = others.take(MAX_OTHER_SYMPTOMS).map(|message| format!("likewise, {message}"));
        let remaining = cure.as_ref().and_then(|cure| cure.remaining.as_ref()).map(|next| {
            let advice = next.advice.as_ref().map(|advice| format!("; {advice}"));
            format!("once that is done, {}{}", next.message, advice.unwrap_or_default())
        });
        let mut finding = Finding::new(fault.rule, None, &fault.message).severity(fault.severity);
        for note in fault.notes.iter().cloned().chain(others).chain(remaining) {
            finding = finding.note(None, one_line(&note));
        }
        let helps: Vec<String> =
            cure.map(|cure| cure.describe(environment)).into_iter().chain(fault.advice.clone()).collect();
        finding.help(one_line(&helps.join("; or ")))
    };
    causes.iter().map(finding).collect()
}

/// A line end in a file's name must not start a line of the report.
fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

/// The first change that leaves nothing wrong, else the first that leaves only what no variable cures.
/// A fault with no other advice gets its first change even so.
fn best_cure(
    fault: &Fault,
    sysroot: &Sysroot,
    environment: &Environment,
    next_fault: &dyn Fn(&Environment) -> Option<Fault>,
) -> Option<Cure> {
    let mut partial = None;
    for change in &fault.changes {
        let cure = follow(change, sysroot, environment, next_fault);
        match &cure.remaining {
            None => return Some(cure),
            Some(next)
                if next.changes.is_empty() && next.message != fault.message && cure.environment != *environment =>
            {
                partial = partial.or(Some(cure))
            }
            Some(_) => {}
        }
    }
    let untried = |change: &Change| Cure {
        changes: vec![change.clone()],
        environment: change.applied(sysroot, environment),
        remaining: None,
    };
    partial.or_else(|| fault.changes.first().filter(|_| fault.advice.is_none()).map(untried))
}

/// Makes one change, then one for each fault that comes to light.
fn follow(
    first: &Change,
    sysroot: &Sysroot,
    environment: &Environment,
    next_fault: &dyn Fn(&Environment) -> Option<Fault>,
) -> Cure {
    let mut tried = vec![environment.clone()];
    let mut cure =
        Cure { changes: vec![first.clone()], environment: first.applied(sysroot, environment), remaining: None };
    loop {
        cure.remaining = next_fault(&cure.environment);
        tried.push(cure.environment.clone());
        // A change that takes back an earlier one would make the advice contradict itself.
        let is_new = |change: &&Change| {
            cure.changes.iter().all(|made| (made.variable, &made.value) != (change.variable, &change.value))
        };
        let changes = cure.remaining.iter().flat_map(|fault| &fault.changes).filter(is_new);
        let mut outcomes = changes.map(|change| (change.clone(), change.applied(sysroot, &cure.environment)));
        match outcomes.find(|(_, changed)| !tried.contains(changed)) {
            Some((change, changed)) if cure.changes.len() < MAX_CHANGES => {
                cure.changes.push(change);
                cure.environment = changed;
            }
            _ => return cure,
        }
    }
}

impl Cure {
    /// In words, and then as commands.
    fn describe(&self, before: &Environment) -> String {
        let kinds = distinct(self.changes.iter().map(|change| (change.variable, change.action)));
        let words = kinds.into_iter().map(|(variable, action)| {
            let alike = self.changes.iter().filter(|change| (change.variable, change.action) == (variable, action));
            let values = listed(alike.map(|change| &change.value));
            match action {
                Action::Remove => format!("take {values} off {variable}"),
                Action::PutFirst if variable == PRELOAD => format!("preload {values}"),
                Action::PutFirst => format!("put {values} first on {variable}"),
                Action::PutLast if before.list(variable).any(|entry| entry == values) => {
                    format!("move {values} to the end of {variable}")
                }
                Action::PutLast => format!("add {values} to {variable}"),
                Action::Set => format!("set {variable}"),
                Action::Unset => format!("unset {variable}"),
            }
        });
        let variables = distinct(self.changes.iter().map(|change| change.variable));
        let commands = variables.into_iter().map(|variable| {
            let is_replaced =
                self.changes.iter().any(|change| change.variable == variable && change.action == Action::Set);
            command(variable, before.get(variable).filter(|_| !is_replaced), self.environment.get(variable))
        });
        format!("{}: `{}`", words.collect::<Vec<_>>().join(", and "), commands.collect::<Vec<_>>().join("; "))
    }
}

/// An addition keeps the old value by name, so that it is short and goes well with other cures.
fn command(variable: &str, old: Option<&str>, new: Option<&str>) -> String {
    let Some(new) = new else { return format!("unset {variable}") };
    let old = old.filter(|old| !old.is_empty());
    if let Some(end) = old.and_then(|old| new.strip_prefix(old)).filter(|end| end.starts_with(':')) {
        return format!("export {variable}=\"${variable}\"{}", shell_word(end));
    }
    if let Some(start) = old.and_then(|old| new.strip_suffix(old)).filter(|start| start.ends_with(':')) {
        return format!("export {variable}={}\"${variable}\"", shell_word(start));
    }
    format!("export {variable}={}", shell_word(new))
}
