//! Our additions to the protocol; `docs/editors.md` describes them.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Location, Position, Range, Url};

pub const OPEN_RULE: &str = "sycl-analyzer.openRule";
pub const GO_TO_KERNEL: &str = "sycl-analyzer.goToKernel";

/// The editor's settings. Those that `check` shares are in the project's settings file.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    pub code_lens: bool,
    pub inlay_hints: bool,
    /// Relative to each workspace folder.
    pub build_logs: Vec<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { code_lens: true, inlay_hints: false, build_logs: Vec::new() }
    }
}

/// With both fields, only the kernels that reach the function there.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct KernelsParams {
    pub uri: Option<Url>,
    pub position: Option<Position>,
}

#[derive(Debug, Serialize)]
pub struct Kernel {
    pub name: String,
    pub function: String,
    pub location: Location,
}

/// Either `text` that was captured from a command, or the `uri` of a log file.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BuildOutput {
    pub text: Option<String>,
    pub uri: Option<Url>,
    pub command: Option<String>,
    pub exit_code: Option<i64>,
    /// Where the command ran, which chooses among several projects.
    pub cwd: Option<Url>,
}

#[derive(Debug, Serialize)]
pub struct Explained {
    pub findings: usize,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Status {
    pub kernels: usize,
    /// Findings that have no file, and settings that cannot be read.
    pub problems: Vec<String>,
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "sycl/status";
}

#[derive(Debug, Deserialize, Serialize)]
pub struct DeviceCode {
    pub uri: Url,
    pub ranges: Vec<Range>,
}

impl Notification for DeviceCode {
    type Params = Self;
    const METHOD: &'static str = "sycl/deviceCode";
}
