use crate::source::Location;

/// Edits that remove a finding. They apply together or not at all, and never overlap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

/// An unsafe fix may change what a working program does, or needs a person's judgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    Safe,
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub location: Location,
    /// New lines in it use the line end of the file.
    pub replacement: String,
}

impl Fix {
    pub fn new(title: impl Into<String>, safety: Safety, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title: title.into(), safety, edits: edits.into_iter().collect() }
    }
}

impl Edit {
    pub fn replace(location: Location, replacement: impl Into<String>) -> Self {
        let mut replacement: String = replacement.into();
        if replacement.contains('\n') && location.file.text.contains("\r\n") {
            replacement = replacement.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Self { location, replacement }
    }

    pub fn before(location: &Location, text: impl Into<String>) -> Self {
        Self::replace(Location::new(&location.file, location.range.start..location.range.start), text)
    }

    pub fn after(location: &Location, text: impl Into<String>) -> Self {
        Self::replace(Location::new(&location.file, location.range.end..location.range.end), text)
    }
}
