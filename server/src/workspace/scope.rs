//! Which files are reported on. All others are still read for facts.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::gitignore::Gitignore;
use rustc_hash::FxHashSet;

use super::settings::Settings;
use crate::source::SourceFile;

/// `external`, `extern` and `lib` are missing on purpose: projects keep their own code there too.
const VENDORED: [&str; 13] = [
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
    "3rd_party",
    "3rd-party",
    "vendor",
    "vendored",
    "_deps",
    "CMakeFiles",
    "node_modules",
    "site-packages",
    "vcpkg_installed",
];

/// A marker further down is more likely to be a string in the generator.
const HEADER_LINES: usize = 30;

pub struct Scope {
    root: PathBuf,
    settings_folder: PathBuf,
    named: FxHashSet<PathBuf>,
    exclude: Gitignore,
    vendored: Vec<String>,
    report_generated: bool,
}

impl Scope {
    pub fn new(root: &Path, settings: &Settings, named: &[PathBuf]) -> Result<Self> {
        Ok(Self {
            root: root.into(),
            settings_folder: settings.folder.clone(),
            named: named.iter().cloned().collect(),
            exclude: settings.patterns(&settings.exclude)?,
            vendored: settings.vendored.clone().unwrap_or_else(|| VENDORED.map(String::from).into()),
            report_generated: settings.report_generated,
        })
    }

    /// Only the part of a path below what the user named, or else below the project, can rule it out.
    pub fn includes(&self, path: &Path) -> bool {
        let mut is_put_back = false;
        for part in path.ancestors() {
            let is_top = part == self.settings_folder || part == self.root && !part.starts_with(&self.settings_folder);
            if is_top || self.named.contains(part) {
                return true;
            }
            let is_folder = part != path;
            let matched = self.exclude.matched(part, is_folder);
            is_put_back |= matched.is_whitelist();
            if !is_put_back && (matched.is_ignore() || is_folder && self.is_vendored(part)) {
                return false;
            }
        }
        false
    }

    pub fn shows(&self, file: &SourceFile) -> bool {
        self.includes(&file.path) && (self.report_generated || self.is_named(&file.path) || !is_generated(&file.text))
    }

    pub fn is_named(&self, path: &Path) -> bool {
        self.named.contains(path)
    }

    fn is_vendored(&self, folder: &Path) -> bool {
        folder.file_name().is_some_and(|name| self.vendored.iter().any(|known| name.eq_ignore_ascii_case(known)))
    }
}

/// Whether the opening comments say `@generated`, or both that the file is generated and that it is not to be edited.
fn is_generated(text: &str) -> bool {
    let lines = text[..text.floor_char_boundary(4096)].lines().map(str::trim_start).take(HEADER_LINES);
    let opening = lines.take_while(|line| line.is_empty() || line.starts_with(['/', '*', '#']));
    let header = opening.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    header.contains("@generated")
        || header.contains("generated") && ["do not edit", "do not modify"].iter().any(|words| header.contains(words))
}
