//! What output can show, whichever tool spelt it.

use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symptom {
    Undefined(Undefined),
    Duplicate {
        symbol: String,
        objects: Vec<String>,
        in_device_code: bool,
    },
    /// The linker cannot find a library that its command names.
    LibraryNotFound {
        name: String,
    },
    /// The linker cannot find what a shared library needs.
    DependencyNotFound {
        name: String,
        needed_by: String,
    },
    /// Each side is an object and its value.
    MsvcMismatch {
        key: String,
        sides: [(String, String); 2],
    },
    VersionNotFound {
        library: String,
        version: String,
        required_by: String,
    },
    /// The dynamic loader cannot find a library.
    NotLoaded {
        name: String,
    },
    UnusedCmakeVariable(String),
    FsyclRejected {
        compiler: String,
    },
    OffloadToolMissing(OffloadTool),
    /// `symbol` is `None` when the driver names none.
    DeviceSymbol {
        symbol: Option<String>,
        is_fatal: bool,
    },
    NoKernel {
        name: String,
    },
    TargetsDiffer {
        expected: String,
        found: String,
    },
    NoImage,
    Aspect(String),
    SubGroupSize(u32),
    Intrinsic {
        name: String,
        function: String,
    },
    /// The type that was asked for, or nothing.
    NoDevice {
        kind: String,
    },
    BadSelector,
    /// Device code that is too new for the driver that reads it.
    UnreadableBitcode,
    /// A back-trace through the code that opens back ends.
    CrashInPluginLoading,
    Failure {
        kind: Failure,
        place: Option<Place>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Undefined {
    /// As printed, mangled or not.
    pub symbol: String,
    /// The object, `archive(member)` or shared library that uses it.
    pub user: Option<String>,
    pub source: Option<Place>,
    /// The library that has it, and is missing from the command line.
    pub defined_in: Option<String>,
    pub reporter: Reporter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reporter {
    /// ld.bfd and gold, for which the order of libraries matters.
    Gnu,
    /// lld and mold.
    Lld,
    Msvc,
    Apple,
    Loader,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OffloadTool {
    Ocloc,
    CpuCompiler,
    Libdevice { architecture: String },
    Cuda,
    RocmDeviceLibrary,
    AmdArchitecture,
    GpuDevice,
}

/// Ordered from the most to the least telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Failure {
    /// An error of a build tool.
    Tool,
    /// The text of an uncaught exception.
    Exception,
    /// A signal, or an abort.
    Crash,
    /// Only says that something before it failed, as `make: ***` does.
    Echo,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    /// Counted from 1. Zero is unknown.
    pub line: u32,
    pub column: u32,
}

/// A compiler's error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub is_error: bool,
    pub place: Place,
    pub text: String,
    /// With the innermost first.
    pub notes: Vec<(Place, String)>,
    pub included_from: Vec<Place>,
}

/// Something that was seen, with the line that showed it.
#[derive(Clone, Debug)]
pub struct Seen<T> {
    pub what: T,
    pub line: String,
    /// An index into the log's jobs.
    pub job: usize,
}

/// The circumstances of a stretch of output that ends in one failure, at most.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The file or target that was being made.
    pub output: Option<String>,
    pub directory: Option<Arc<str>>,
    /// The program that was started, if it is no build tool.
    pub program: Option<String>,
    pub variables: Arc<Variables>,
    /// How many commands of the log came before its end.
    pub commands_before: usize,
}

/// The environment as far as the output shows it. `None` is a variable that is known to be unset.
pub type Variables = BTreeMap<String, Option<String>>;

impl Job {
    /// The entries of a search path, as far as the output shows it.
    pub fn list(&self, variable: &str) -> impl Iterator<Item = &str> {
        let value = self.variables.get(variable).and_then(Option::as_deref).unwrap_or_default();
        value.split(if value.contains(":\\") { ';' } else { ':' }).filter(|entry| !entry.is_empty())
    }
}

impl Symptom {
    /// Whether it is the text of an exception, or of something else that a program may deal with.
    pub fn can_be_caught(&self) -> bool {
        match self {
            Self::NoDevice { .. } | Self::BadSelector | Self::NoKernel { .. } | Self::NoImage => true,
            Self::Aspect(_) | Self::SubGroupSize(_) | Self::NotLoaded { .. } => true,
            Self::Failure { kind, .. } => *kind == Failure::Exception,
            _ => false,
        }
    }

    /// Whether the build or the run went on after it.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::DependencyNotFound { .. }
                | Self::UnusedCmakeVariable(_)
                | Self::DeviceSymbol { is_fatal: false, .. }
                | Self::TargetsDiffer { .. }
                | Self::Intrinsic { .. }
        )
    }
}
