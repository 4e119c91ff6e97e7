//! Turns fixes into the new bytes of files, keeping every byte that no edit names.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::finding::{Edit, Finding, Fix, Safety};
use crate::source::{SourceFile, read_bytes};

/// What one pass of fixes does.
#[derive(Default)]
pub struct Changes {
    pub files: Vec<Change>,
    /// The findings whose fix is included, by their index.
    pub fixed: Vec<usize>,
    /// Files that cannot be changed, with the reason.
    pub refused: Vec<(PathBuf, anyhow::Error)>,
}

pub struct Change {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

struct Target<'a> {
    source: &'a Arc<SourceFile>,
    bytes: Vec<u8>,
    /// By their start. They never touch.
    edits: BTreeMap<u32, Vec<&'a Edit>>,
}

impl Changes {
    /// Takes each fix that is safe enough, and that touches no earlier one. `permit` may refuse a file.
    pub fn plan(findings: &[Finding], limit: Safety, permit: impl Fn(&SourceFile) -> Result<()>) -> Self {
        let mut changes = Self::default();
        let mut targets: BTreeMap<&Path, Option<Target<'_>>> = BTreeMap::new();
        for (index, finding) in findings.iter().enumerate() {
            let Some(fix) = finding.fix.as_ref().filter(|fix| fix.safety <= limit && !fix.edits.is_empty()) else {
                continue;
            };
            for file in fix.edits.iter().map(|edit| &edit.location.file) {
                targets.entry(&file.path).or_insert_with(|| {
                    let target = permit(file).and_then(|()| Target::open(file));
                    target.map_err(|error| changes.refused.push((file.path.clone(), error))).ok()
                });
            }
            if add(fix, &mut targets) {
                changes.fixed.push(index);
            }
        }
        changes.files =
            targets.into_values().flatten().map(Target::finish).filter(|file| file.old != file.new).collect();
        changes
    }
}

/// All edits of a fix, or none. An edit that another fix made already, such as a new `#include`, is made once.
fn add<'a>(fix: &'a Fix, targets: &mut BTreeMap<&Path, Option<Target<'a>>>) -> bool {
    let mut new = Vec::new();
    for edit in &fix.edits {
        let Some(Some(target)) = targets.get(edit.location.path()) else { return false };
        let source = &edit.location.file;
        let range = &edit.location.range;
        let is_current = Arc::ptr_eq(source, target.source) || source.text == target.source.text;
        if !is_current || source.text.get(range.start as usize..range.end as usize).is_none() {
            return false;
        }
        if target.edits.get(&range.start).is_some_and(|made| made.contains(&edit)) {
            continue;
        }
        let mut nearest = target.edits.range(..=range.end).next_back().into_iter().flat_map(|(_, made)| made);
        if nearest.any(|made| made.location.range.end >= range.start) {
            return false;
        }
        new.push(edit);
    }
    for edit in new {
        if let Some(Some(target)) = targets.get_mut(edit.location.path()) {
            target.edits.entry(edit.location.range.start).or_default().push(edit);
        }
    }
    true
}

impl<'a> Target<'a> {
    fn open(source: &'a Arc<SourceFile>) -> Result<Self> {
        let bytes = read_bytes(&source.path).context("it cannot be read")?;
        let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
        ensure!(text == source.text, "it changed while it was being checked");
        if is_malformed && encoding != UTF_8 {
            bail!("it is not valid {}", encoding.name());
        }
        Ok(Self { source, bytes, edits: BTreeMap::new() })
    }

    fn finish(self) -> Change {
        let (encoding, mark) = Encoding::for_bom(&self.bytes).unwrap_or((UTF_8, 0));
        let mut edits: Vec<&Edit> = self.edits.into_values().flatten().collect();
        edits.sort_by_key(|edit| (edit.location.range.start, edit.location.range.end));
        let edits = edits.iter().map(|edit| {
            (edit.location.range.start as usize..edit.location.range.end as usize, edit.replacement.as_str())
        });
        let mut new = self.bytes[..mark].to_vec();
        if encoding == UTF_8 {
            let old = &self.bytes[mark..];
            let raw = raw_offsets(old);
            new.extend(splice(old, edits.map(|(range, text)| (raw(range.start)..raw(range.end), text))));
        } else {
            let text = splice(self.source.text.as_bytes(), edits);
            let bytes_of = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            new.extend(String::from_utf8_lossy(&text).encode_utf16().flat_map(bytes_of));
        }
        Change { path: self.source.path.clone(), old: self.bytes, new }
    }
}

fn splice<'a>(old: &[u8], edits: impl Iterator<Item = (Range<usize>, &'a str)>) -> Vec<u8> {
    let (mut new, mut copied) = (Vec::with_capacity(old.len()), 0);
    for (range, text) in edits {
        new.extend_from_slice(&old[copied..range.start.max(copied)]);
        new.extend_from_slice(text.as_bytes());
        copied = copied.max(range.end);
    }
    new.extend_from_slice(&old[copied..]);
    new
}

/// Maps offsets in the decoded text to offsets in the bytes. They part at each stretch that is not UTF-8, such as a
/// Latin-1 accent, which was decoded as one U+FFFD.
fn raw_offsets(bytes: &[u8]) -> impl Fn(usize) -> usize {
    let mut starts = vec![(0, 0)];
    for chunk in bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
        let (decoded, raw) = starts[starts.len() - 1];
        let valid = chunk.valid().len();
        starts.push((decoded + valid + char::REPLACEMENT_CHARACTER.len_utf8(), raw + valid + chunk.invalid().len()));
    }
    move |offset| {
        let (decoded, raw) = starts[starts.partition_point(|&(decoded, _)| decoded <= offset) - 1];
        raw + offset - decoded
    }
}
