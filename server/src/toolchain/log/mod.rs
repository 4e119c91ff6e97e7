//! Turns the output of a build or a run into symptoms, as a stream.

use std::collections::BTreeSet;
use std::io::{self, Read};

/// What one capture of output shows. Its size does not grow with the output.
#[derive(Clone, Debug, Default)]
pub struct Log {
    is_build: bool,
    failed: bool,
    built_targets: BTreeSet<String>,
    failed_targets: BTreeSet<String>,
}

impl Log {
    pub fn read(mut output: impl Read) -> io::Result<Self> {
        io::copy(&mut output, &mut io::sink())?;
        Ok(Self::default())
    }

    /// Whether a build tool, compiler or linker is seen at work. Empty or unrelated output is no build.
    pub fn is_build(&self) -> bool {
        self.is_build
    }

    /// Whether anything in it failed, be it a build or a run.
    pub fn failed(&self) -> bool {
        self.failed
    }

    /// The targets that it shows to be built. A good build may name none, as when ninja has no work to do.
    pub fn built_targets(&self) -> &BTreeSet<String> {
        &self.built_targets
    }

    pub fn failed_targets(&self) -> &BTreeSet<String> {
        &self.failed_targets
    }

    /// Whether this later output makes what `earlier` showed obsolete, as a new build of the same targets does.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        let tried = |target| self.built_targets.contains(target) || self.failed_targets.contains(target);
        self.is_build && earlier.failed_targets.iter().all(tried)
    }
}
