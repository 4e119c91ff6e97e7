//! Replaces a file so that a crash or a full disk leaves it whole, old or new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Keeps the file's permissions and owner, and any symbolic link to it.
/// With `expected`, refuses unless the file still holds those bytes.
pub fn replace_file(path: &Path, bytes: &[u8], expected: Option<&[u8]>) -> io::Result<()> {
    let target = if path.exists() { dunce::canonicalize(path)? } else { path.into() };
    ensure_replaceable(&target)?;
    let mut builder = tempfile::Builder::new();
    // A new file gets the usual permissions, which the umask narrows.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if path.exists() { 0o600 } else { 0o666 }));
    let mut new = builder.prefix(".sycl-analyzer-").tempfile_in(target.parent().unwrap_or(&target))?;
    if let Ok(old) = fs::metadata(&target) {
        take_over(new.as_file(), &old)?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    if let Some(expected) = expected
        && crate::source::read_bytes(&target)? != expected
    {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    new.persist(&target)?;
    Ok(())
}

/// Says why `replace_file` would refuse a file that has not changed.
pub fn ensure_replaceable(path: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    if old.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&old) > 1 {
        return Err(io::Error::other("it has several hard links, which an atomic write would part"));
    }
    Ok(())
}

fn take_over(new: &fs::File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; others can still keep its group.
        let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}
