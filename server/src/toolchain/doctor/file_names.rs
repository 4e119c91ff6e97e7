//! Paths of this machine, taken apart and put into commands.

use std::path::Path;

/// One word of a shell command.
pub(super) fn shell_word(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy().replace('\0', "");
    if word.contains(char::is_control) {
        // A terminal is never sent the character itself, so only an escape survives being copied from it.
        return format!("$'{}'", word.as_bytes().escape_ascii());
    }
    shlex::try_quote(&word).unwrap_or_default().into_owned()
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub(super) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
