use std::cmp::Ordering;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::SourceFile;

/// A range of bytes in the text that was analysed. It keeps that text alive, so it never goes stale.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub range: Range<u32>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn new(file: &Arc<SourceFile>, range: Range<u32>) -> Self {
        Self { file: file.clone(), range }
    }

    /// A whole line, counted from 1, without its indentation.
    pub fn of_line(file: &Arc<SourceFile>, line: u32) -> Option<Self> {
        let whole = Self::new(file, file.line_range(line)?);
        let start = whole.range.end - whole.text().trim_start().len() as u32;
        Some(Self::new(file, start..whole.range.end))
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn text(&self) -> &str {
        self.file.text.get(self.range.start as usize..self.range.end as usize).unwrap_or_default()
    }

    pub fn start(&self) -> Position {
        self.file.position(self.range.start)
    }

    pub fn end(&self) -> Position {
        self.file.position(self.range.end)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.range.start <= other.range.start && other.range.end <= self.range.end && self.path() == other.path()
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        let files = if Arc::ptr_eq(&self.file, &other.file) { Ordering::Equal } else { self.path().cmp(other.path()) };
        files.then((self.range.start, self.range.end).cmp(&(other.range.start, other.range.end)))
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Location {}
