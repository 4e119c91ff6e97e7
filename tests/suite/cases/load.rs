//! Reads the cases and the rule pages. `tests/cases/README.md` gives the format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fmt, fs};

use regex::Regex;
use sycl_analyzer::analysis;

use crate::support::repository;

const GROUPS: [&str; 2] = ["device", "memory"];

static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"//\s*(expect|allow):\s*([a-z0-9, -]+?)\s*$").unwrap());

/// Texts by their path in the case.
pub type Files = BTreeMap<String, String>;

#[derive(Default)]
pub struct Case {
    pub name: String,
    /// The rule whose folder or page holds it.
    pub rule: String,
    /// Without markers, so that they cannot give the answer away.
    pub files: Files,
    pub expected: BTreeSet<Mark>,
    pub allowed: BTreeSet<Mark>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub file: String,
    pub line: u32,
    pub rule: String,
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {}:{}", self.rule, self.file, self.line)
    }
}

/// Everything that should draw findings: the cases, and the pages' bad code.
pub fn programs() -> Vec<Case> {
    cases().into_iter().chain(examples("Bad code")).collect()
}

pub fn cases() -> Vec<Case> {
    let rules = GROUPS.iter().flat_map(|group| children(&repository("tests/cases").join(group)));
    rules.flat_map(|rule| children(&rule)).map(|path| Case::read(&path)).collect()
}

/// The page of each rule, by the rule's name.
pub fn pages() -> BTreeMap<String, String> {
    let files = GROUPS.iter().flat_map(|group| children(&repository("server/src/rules").join(group)));
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.file_stem().unwrap().to_string_lossy().replace('_', "-"), read(&path))).collect()
}

/// The code under one heading of every page.
pub fn examples(heading: &str) -> Vec<Case> {
    let block = Regex::new(&format!(r"(?s)\n## {heading}\n+```cpp\n(.*?)```")).unwrap();
    let examples = pages().into_iter().map(|(rule, page)| {
        let code = block.captures(&page).unwrap_or_else(|| panic!("the page of {rule} has no {heading}"));
        let files = Files::from([("main.cpp".into(), code[1].into())]);
        Case { name: format!("{heading} of {rule}"), rule, files, ..Case::default() }
    });
    examples.collect()
}

impl Case {
    fn read(path: &Path) -> Self {
        let rule = path.parent().unwrap().file_name().unwrap().to_string_lossy().into_owned();
        let name = format!("{rule}/{}", path.file_name().unwrap().display());
        let mut case = Self { name, rule, ..Self::default() };
        if path.is_dir() {
            analysis::source_files(path).iter().for_each(|file| case.add(relative_name(file, path), &read(file)));
        } else {
            case.add("main.cpp".into(), &read(path));
        }
        assert!(!case.files.is_empty(), "{} has no source", case.name);
        let is_named_well = case.name.contains("/hint_") || case.name.contains("/ok_") == case.expected.is_empty();
        assert!(is_named_well, "{}: only `ok_*` and `hint_*` expect nothing", case.name);
        case
    }

    fn add(&mut self, file: String, marked: &str) {
        let mut text = String::new();
        for (mut code, line) in marked.lines().zip(1..) {
            while let Some(marker) = MARKER.captures(code) {
                let marks = if &marker[1] == "expect" { &mut self.expected } else { &mut self.allowed };
                let rules = marker[2].split(',');
                marks.extend(rules.map(|rule| Mark { file: file.clone(), line, rule: rule.trim().into() }));
                code = &code[..marker.get(0).unwrap().start()];
            }
            if !code.starts_with("// oracle:") {
                text.push_str(code);
            }
            text.push('\n');
        }
        self.files.insert(file, text);
    }
}

pub fn relative_name(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")
}

/// With plain line ends, whatever git checked out.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).max_depth(Some(1)).sort_by_file_name(Ord::cmp).build();
    entries.skip(1).map(|entry| entry.unwrap().into_path()).collect()
}
