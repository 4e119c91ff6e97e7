//! Findings that a team has accepted for now. They are known by rule, file and code, so moved lines do not matter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::finding::Finding;
use crate::source::{Location, SourceFile, normalize};

pub const FILE: &str = "sycl-analyzer-baseline.json";

/// Raise this when the meaning of an entry changes, and keep reading the older ones.
const VERSION: u32 = 1;

/// Enough to tell lines apart, and a bound on the work for a very long one.
const CODE_CHARACTERS: usize = 200;

#[derive(Debug, Default, Deserialize)]
pub struct Baseline {
    /// By path from the baseline's folder, with `/` between its parts.
    files: BTreeMap<String, Vec<Entry>>,
}

#[derive(Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    rule: String,
    /// The finding's line, without its comment.
    code: String,
    /// A hash of the code around it. It only tells which of several equal lines is the new one.
    #[serde(default)]
    near: String,
}

/// The nearest baseline at or above the root, or else where a new one belongs.
pub fn nearest(root: &Path, settings_folder: &Path) -> PathBuf {
    let mut candidates = root.ancestors().map(|folder| folder.join(FILE));
    candidates.find(|path| path.is_file()).unwrap_or_else(|| settings_folder.join(FILE))
}

impl Baseline {
    /// A file that does not exist yet is an empty baseline.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = || {
            let file = SourceFile::read(path)?;
            let Header { version } = serde_json::from_str(&file.text)?;
            ensure!(version <= VERSION, "its format, version {version}, needs a newer sycl-analyzer");
            Ok(serde_json::from_str(&file.text)?)
        };
        read().with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    /// Takes out one finding for each entry, and returns how many. `findings` must be sorted.
    pub fn remove_known(&self, own_path: &Path, findings: &mut Vec<Finding>) -> usize {
        if self.files.is_empty() {
            return 0;
        }
        let mut is_known = Vec::with_capacity(findings.len());
        for in_file in findings.chunk_by(|left, right| path_of(left) == path_of(right)) {
            let entries = path_of(&in_file[0]).and_then(|path| self.files.get(&key(own_path, path)));
            is_known.extend(pair_up(entries.map_or(&[], Vec::as_slice), in_file));
        }
        let mut flags = is_known.iter();
        findings.retain(|_| flags.next() != Some(&true));
        is_known.len() - findings.len()
    }

    /// Drops the entries for which `was_checked(file, rule)` holds, and records `findings`. Returns how many.
    pub fn replace(
        &mut self,
        own_path: &Path,
        findings: &[Finding],
        was_checked: impl Fn(&Path, &str) -> bool,
    ) -> usize {
        let mut new: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for (finding, location) in findings.iter().filter_map(|found| Some((found, found.location.as_ref()?))) {
            new.entry(key(own_path, location.path())).or_default().push(Entry::new(&finding.rule, location));
        }
        let recorded = new.values().map(Vec::len).sum();
        for (file, entries) in std::mem::take(&mut self.files) {
            let path = normalize(&own_path.with_file_name(&file));
            let found = new.entry(file).or_default();
            let kept: Vec<Entry> =
                entries.into_iter().filter(|old| !was_checked(&path, &old.rule) && !found.contains(old)).collect();
            found.extend(kept);
        }
        new.retain(|_, entries| !entries.is_empty());
        new.values_mut().for_each(|entries| entries.sort());
        self.files = new;
        recorded
    }

    /// One entry a line, so that changes merge well.
    pub fn to_json(&self) -> String {
        let files = self.files.iter().map(|(file, entries)| {
            let lines = entries.iter().filter_map(|entry| serde_json::to_string(entry).ok());
            let lines: Vec<String> = lines.map(|line| format!("\n      {line}")).collect();
            format!("\n    {}: [{}\n    ]", serde_json::json!(file), lines.join(","))
        });
        format!("{{\n  \"version\": {VERSION},\n  \"files\": {{{}\n  }}\n}}\n", files.collect::<Vec<_>>().join(","))
    }
}

impl Entry {
    fn new(rule: &str, location: &Location) -> Self {
        const LINES_AROUND: u32 = 20;
        let line = location.start().line;
        let code_of = |line| code(&location.file, line);
        let above = (line.saturating_sub(LINES_AROUND)..line).rev().map(code_of).filter(|code| !code.is_empty());
        let below = (line + 1..line + LINES_AROUND).map(code_of).filter(|code| !code.is_empty());
        let around: String = above.take(2).chain(below.take(2)).collect();
        Self { rule: rule.into(), code: code_of(line), near: format!("{:08x}", stable_hash(&around) as u32) }
    }

    /// With `near`, also the place among equal lines.
    fn identity(&self, near: bool) -> (&str, String, &str) {
        (&self.rule, self.code.replace(' ', ""), if near { &self.near } else { "" })
    }
}

/// Says for each finding of one file whether an entry is left for it. Those in unchanged surroundings are served first.
fn pair_up(entries: &[Entry], findings: &[Finding]) -> Vec<bool> {
    let mut is_known = vec![false; findings.len()];
    if entries.is_empty() {
        return is_known;
    }
    let found: Vec<Entry> =
        findings.iter().filter_map(|found| Some(Entry::new(&found.rule, found.location.as_ref()?))).collect();
    let mut unclaimed: Vec<&Entry> = entries.iter().collect();
    for near in [true, false] {
        let mut by_identity: FxHashMap<_, Vec<&Entry>> = FxHashMap::default();
        unclaimed.iter().for_each(|entry| by_identity.entry(entry.identity(near)).or_default().push(entry));
        for (entry, is_known) in found.iter().zip(&mut is_known).filter(|(_, is_known)| !**is_known) {
            *is_known = by_identity.get_mut(&entry.identity(near)).and_then(Vec::pop).is_some();
        }
        unclaimed = by_identity.into_values().flatten().collect();
    }
    is_known
}

fn path_of(finding: &Finding) -> Option<&Path> {
    finding.location.as_ref().map(Location::path)
}

fn key(baseline: &Path, path: &Path) -> String {
    let mut above = baseline.ancestors().skip(1).enumerate();
    let (levels, rest) =
        above.find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?))).unwrap_or((0, path));
    let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
    "../".repeat(levels) + &parts.join("/")
}

/// A line without its comment, with single spaces, and cut short if it is very long.
fn code(file: &Arc<SourceFile>, line: u32) -> String {
    let Some(location) = Location::of_line(file, line) else { return String::new() };
    let start = &location.text()[..location.text().floor_char_boundary(CODE_CHARACTERS * 8)];
    let mut code = String::new();
    let mut characters = 0;
    for word in start.split("//").next().unwrap_or_default().split_whitespace() {
        code.extend(word.chars().take(CODE_CHARACTERS.saturating_sub(characters)).chain([' ']));
        characters += word.chars().count();
    }
    code.trim_end().into()
}

/// FNV-1a over all but spaces. Users store its results, so it must never change.
fn stable_hash(text: &str) -> u64 {
    let bytes = text.bytes().filter(|&byte| byte != b' ');
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// Names a finding in a way that survives moved lines. Equal lines of one file share it.
pub fn fingerprint(finding: &Finding, file: &str) -> u64 {
    let what = finding.location.as_ref().map_or_else(|| finding.message.clone(), |at| code(&at.file, at.start().line));
    stable_hash(&format!("{}\n{file}\n{what}", finding.rule))
}
