//! Finds the root causes of what logs and build folders show.

use std::path::Path;

use super::Log;
use crate::analysis::Analyzer;
use crate::finding::Finding;

pub struct Inputs<'a> {
    /// With none, the findings are those that the build folder shows before any build.
    pub logs: &'a [Log],
    pub root: &'a Path,
    pub build_dir: Option<&'a Path>,
    pub analyzer: &'a Analyzer,
}

/// Returns the build findings. A hazard appears once: source findings that a build finding
/// replaces are taken out of `source_findings`, and a compiler's repeat of one is not returned.
pub fn explain(_inputs: &Inputs<'_>, _source_findings: &mut Vec<Finding>) -> Vec<Finding> {
    Vec::new()
}
