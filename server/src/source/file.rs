use std::io::{self, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use super::Position;

/// Larger files are refused, which also lets every offset fit a `u32`.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// The text of one file, without its byte-order mark and with its own line ends.
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text, line_starts: OnceLock::new() })
    }

    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        let bytes = read_bytes(path)?;
        Ok(Self::new(path, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.line_starts().partition_point(|&start| start as usize <= offset);
        let before = &self.text[self.line_starts()[line - 1] as usize..offset];
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: u32) -> Option<Range<u32>> {
        let start = *self.line_starts().get((line as usize).checked_sub(1)?)?;
        let next = self.line_starts().get(line as usize).map_or(self.text.len(), |&next| next as usize);
        Some(start..start + self.text[start as usize..next].trim_end_matches(['\r', '\n']).len() as u32)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// Reads a regular file of bounded size. A FIFO or a device would block or never end.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let message = format!("larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Removes `.` and `..` without asking the file system, so that one file has one key.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_every_line_end() {
        let file = SourceFile::new("a.cpp", "a\r\né😀x\rb\n".into());
        assert_eq!(file.position(9), Position { line: 2, column: 3 });
        assert_eq!(file.position(11), Position { line: 3, column: 1 });
        assert_eq!(file.line_range(1), Some(0..1));
        assert_eq!(file.line_range(5), None);
    }

    #[test]
    fn normalize_folds_dots() {
        assert_eq!(normalize(Path::new("/a/./b/../../../c")), Path::new("/c"));
        assert_eq!(normalize(Path::new("../a/../b")), Path::new("../b"));
    }
}
