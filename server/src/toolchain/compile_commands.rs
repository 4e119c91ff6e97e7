//! Reads `compile_commands.json`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Context;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::command::split;
use crate::analysis::CompileFlags;
use crate::source::{SourceFile, normalize};

const MAX_RESPONSE_FILES: usize = 64;

/// One entry of the database. A source that is in several targets has several.
#[derive(Clone, Debug)]
pub struct Entry {
    pub file: PathBuf,
    pub flags: CompileFlags,
}

#[derive(Deserialize)]
struct RawEntry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The first command of each file, by absolute, normalised path. A folder with no database gives none.
pub fn load(build_dir: &Path) -> anyhow::Result<FxHashMap<PathBuf, CompileFlags>> {
    Ok(entries(build_dir)?.into_iter().rev().map(|entry| (entry.file, entry.flags)).collect())
}

pub fn entries(build_dir: &Path) -> anyhow::Result<Vec<Entry>> {
    let path = build_dir.join("compile_commands.json");
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let read = || -> io::Result<Vec<RawEntry>> {
        Ok(serde_json::from_reader(BufReader::new(encoding_rs_io::DecodeReaderBytes::new(File::open(&path)?)))?)
    };
    let raw = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(raw.into_iter().map(|entry| entry.resolve(build_dir)).collect())
}

impl RawEntry {
    fn resolve(self, build_dir: &Path) -> Entry {
        let directory = normalize(&build_dir.join(self.directory));
        let words = self.arguments.unwrap_or_else(|| split(self.command.as_deref().unwrap_or_default()));
        let arguments = expand_response_files(words, &directory);
        Entry { file: normalize(&directory.join(self.file)), flags: CompileFlags { directory, arguments } }
    }
}

/// Replaces each `@file` by the words in it. One that cannot be read stays as it is.
pub fn expand_response_files(words: Vec<String>, directory: &Path) -> Vec<String> {
    if !words.iter().any(|word| word.starts_with('@')) {
        return words;
    }
    let mut pending: Vec<String> = words.into_iter().rev().collect();
    let (mut expanded, mut opened) = (Vec::new(), Vec::new());
    while let Some(word) = pending.pop() {
        let path = word.strip_prefix('@').map(|name| normalize(&directory.join(name)));
        let path = path.filter(|path| opened.len() < MAX_RESPONSE_FILES && !opened.contains(path));
        match path.and_then(|path| SourceFile::read(&path).ok()) {
            Some(file) => {
                opened.push(file.path.clone());
                pending.extend(split(&file.text).into_iter().rev());
            }
            None => expanded.push(word),
        }
    }
    expanded
}
