//! What the settings and a compile command say about how one file is built.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::Analyzer;
use crate::source::normalize;
use crate::sycl::{Dialect, Implementation};

/// GPUs that lack `aspect::fp64`, as `-fsycl-targets` and `ocloc` name them.
const WITHOUT_DOUBLES: [&str; 10] = ["icllp", "ehl", "jsl", "tgl", "rkl", "adl", "rpl", "dg1", "dg2", "acm"];

#[derive(Default)]
pub(super) struct SearchPaths {
    pub folders: Vec<PathBuf>,
    pub identity: u64,
}

#[derive(Default)]
pub(super) struct Configuration {
    pub paths: SearchPaths,
    /// Directives to read before the file.
    pub prelude: String,
    /// A compile command settles every macro, so no other configuration is tried.
    pub is_exact: bool,
    pub is_sycl: bool,
    pub dialect: Dialect,
    pub allows_function_pointers: bool,
    pub allows_virtual_functions: bool,
}

impl Configuration {
    fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.prelude += &format!("#define {name} {}\n", value.replace(['\n', '\r'], " "));
    }

    fn read(&mut self, directory: &Path, arguments: &[String]) {
        let compiler = arguments
            .first()
            .and_then(|compiler| Path::new(compiler).file_stem())
            .unwrap_or_default()
            .to_string_lossy();
        let is_adaptive_cpp = ["acpp", "syclcc"].iter().any(|name| compiler.starts_with(name));
        self.dialect.implementation =
            self.dialect.implementation.or(is_adaptive_cpp.then_some(Implementation::AdaptiveCpp));
        let mut arguments = arguments.iter().skip(1).map(String::as_str);
        while let Some(argument) = arguments.next() {
            let mut operand = |flag: &str| {
                argument
                    .strip_prefix(flag)
                    .map(|joined| if joined.is_empty() { arguments.next().unwrap_or_default() } else { joined })
            };
            if let Some(folder) = operand("-I")
                .or_else(|| operand("-iquote"))
                .or_else(|| operand("/I").filter(|_| compiler.ends_with("cl")))
            {
                self.paths.folders.push(normalize(&directory.join(folder)));
            } else if let Some(definition) =
                operand("-D").or_else(|| operand("/D").filter(|_| compiler.ends_with("cl")))
            {
                self.define(definition);
            } else if let Some(name) = operand("-U") {
                self.prelude += &format!("#undef {name}\n");
            } else if let Some(targets) =
                argument.strip_prefix("-fsycl-targets=").or(argument.strip_prefix("--offload-arch="))
            {
                self.dialect.targets.extend(targets.split(',').map(String::from));
            } else if let Some((_, device)) = argument.split_once("-device ") {
                self.dialect.targets.extend(device.split([',', ' ']).map(String::from));
            }
            self.is_sycl |= is_adaptive_cpp || argument == "-fsycl";
            self.allows_function_pointers |= argument == "-fsycl-allow-func-ptr";
            self.allows_virtual_functions |= argument == "-fsycl-allow-virtual-functions";
            if argument.starts_with("--acpp-") || argument.starts_with("-D__ACPP__") {
                self.dialect.implementation.get_or_insert(Implementation::AdaptiveCpp);
            }
        }
    }

    pub fn lacks_doubles(&self) -> bool {
        self.dialect
            .targets
            .iter()
            .any(|target| WITHOUT_DOUBLES.iter().any(|name| target.trim_start_matches("intel_gpu_").starts_with(name)))
    }
}

impl Analyzer {
    /// `None` gives what holds for a file without a compile command.
    pub(super) fn configuration(&self, path: Option<&Path>) -> Configuration {
        let command = path.and_then(|path| self.options.commands.get(path));
        let mut configuration = Configuration {
            dialect: self.options.dialect.clone(),
            is_exact: command.is_some(),
            ..Configuration::default()
        };
        configuration.paths.folders.clone_from(&self.options.include_paths);
        command.inspect(|command| configuration.read(&command.directory, &command.arguments));
        self.options.defines.iter().for_each(|definition| configuration.define(definition));
        let implementation = match configuration.dialect.implementation {
            Some(Implementation::AdaptiveCpp) => ["__ACPP__", "__ADAPTIVECPP__", "SYCL_IMPLEMENTATION_ACPP"],
            _ => ["__INTEL_LLVM_COMPILER=20250300", "__SYCL_COMPILER_VERSION=20251010", "SYCL_IMPLEMENTATION_ONEAPI"],
        };
        implementation.into_iter().for_each(|definition| configuration.define(definition));
        configuration.paths.identity = FxBuildHasher.hash_one(&configuration.paths.folders) << 1;
        configuration
    }

    /// Whether the build names a GPU without doubles, which turns `implicit-fp64` on.
    pub fn targets_lack_doubles(&self) -> bool {
        let commands = self.options.commands.iter().filter(|(_, command)| {
            command
                .arguments
                .iter()
                .any(|it| it.contains("targets=") || it.contains("-device") || it.contains("-arch="))
        });
        std::iter::once(None)
            .chain(commands.map(|(path, _)| Some(path.as_path())))
            .any(|path| self.configuration(path).lacks_doubles())
    }
}
