use super::Severity;

/// One entry feeds `sycl-analyzer rule`, the rule pages, SARIF and the settings schema.
#[derive(Clone, Copy, Debug)]
pub struct RuleInfo {
    pub name: &'static str,
    pub group: Group,
    /// The usual severity. A finding that holds only on some paths or devices may be milder.
    pub severity: Severity,
    pub on_by_default: bool,
    /// Markdown: `# name`, a blank line, a one-line summary, then sections.
    pub page: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Device,
    Memory,
    Build,
    /// About the analysis itself.
    Tool,
}

impl RuleInfo {
    pub const fn new(name: &'static str, group: Group, severity: Severity, page: &'static str) -> Self {
        Self { name, group, severity, on_by_default: true, page }
    }

    pub const fn opt_in(self) -> Self {
        Self { on_by_default: false, ..self }
    }

    pub fn summary(&self) -> &'static str {
        self.page.lines().nth(2).unwrap_or_default()
    }
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Memory => "memory",
            Self::Build => "build",
            Self::Tool => "tool",
        }
    }
}
