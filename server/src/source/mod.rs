//! Files, places in them, and the conversion of byte offsets to lines and columns. Knows no C++.

mod file;
mod location;

pub use file::{MAX_FILE_BYTES, SourceFile, normalize, read_bytes};
pub use location::{Location, Position};
