//! One invocation of a compiler, a linker or an archiver, and what its flags mean.

use super::paths::{self, file_name};

pub const ABI_MACRO: &str = "_GLIBCXX_USE_CXX11_ABI";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// As the tool knew it, which may be on another machine.
    pub directory: Option<String>,
    /// Read from a build script and not seen to run, so it may lack what packages and the environment add.
    pub is_inferred: bool,
}

/// How `std::string` and its like are spelt in symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Abi {
    Old,
    Cxx11,
    Libcxx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// Knows `-fsycl`.
    Intel,
    /// `dpcpp` implies `-fsycl`.
    Dpcpp,
    /// Intel's open-source builds know `-fsycl`, and others do not.
    Clang,
    /// Compilers of other SYCL implementations, which have no such flag.
    OtherSycl,
    /// GCC, MSVC and wrappers around them.
    Plain,
    Linker,
    Archiver,
}

const LAUNCHERS: [&str; 6] = ["ccache", "sccache", "distcc", "icecc", "time", "nice"];

const TAKES_A_VALUE: [&str; 20] = [
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-I",
    "-isystem",
    "-include",
    "-iquote",
    "-idirafter",
    "-D",
    "-U",
    "-x",
    "-Xs",
    "-Xclang",
    "-Xlinker",
    "-L",
    "-l",
    "-plugin",
    "-dynamic-linker",
    "-soname",
];

impl Program {
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path);
        let name = name.strip_suffix(".exe").or_else(|| name.strip_suffix(".EXE")).unwrap_or(name);
        let name = name.trim_end_matches(|character: char| character.is_ascii_digit() || "-.".contains(character));
        // Cross compilers and conda's start with a triple.
        let name = if name.ends_with("-cl") {
            name
        } else {
            &name[name.bytes().rposition(|byte| byte == b'-').map_or(0, |at| at + 1)..]
        };
        Some(match name {
            "icpx" | "icx" | "icx-cl" | "mpiicpx" | "mpiicx" => Self::Intel,
            "dpcpp" | "dpcpp-cl" => Self::Dpcpp,
            "clang++" | "clang" | "clang-cl" | "dpclang++" | "CC" | "mpicxx" | "mpic++" => Self::Clang,
            "acpp" | "syclcc" | "compute++" => Self::OtherSycl,
            "g++" | "gcc" | "c++" | "cc" | "cl" | "CL" | "icpc" | "icc" | "nvcc" | "hipcc" | "mpicc" | "gfortran" => {
                Self::Plain
            }
            "ld" | "ld.lld" | "ld.gold" | "ld.bfd" | "mold" | "link" => Self::Linker,
            "ar" => Self::Archiver,
            _ => return None,
        })
    }
}

pub fn is_launcher(word: &str) -> bool {
    LAUNCHERS.contains(&file_name(word))
}

impl Command {
    /// Takes the first tool out of a shell line such as `cd build && ccache g++ main.o && :`.
    pub fn parse(line: &str, directory: Option<&str>) -> Option<Self> {
        let words = split(line);
        let mut directory = directory.map(str::to_owned);
        for part in words.split(|word| matches!(word.as_str(), "&&" | ";" | "||" | "|" | "2>&1")) {
            if let [cd, .., folder] = part
                && cd == "cd"
            {
                directory = Some(join(directory.as_deref(), folder));
            } else if let Some(start) = part.iter().position(|word| !is_launcher(word) && !is_assignment(word))
                && Program::of(&part[start]).is_some()
            {
                return Some(Self { words: part[start..].to_vec(), directory, is_inferred: false });
            }
        }
        None
    }

    pub fn driver(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn program(&self) -> Option<Program> {
        Program::of(self.driver())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word == flag)
    }

    /// Whether it holds words that could not be expanded, such as a response file that is gone.
    pub fn is_partial(&self) -> bool {
        let is_unknown = |word: &String| word.starts_with(['$', '`']) && !word.contains('/') || word.contains("::");
        self.words.iter().skip(1).any(|word| word.starts_with('@') || is_unknown(word))
    }

    pub fn links(&self) -> bool {
        let stops_early = ["-c", "/c", "-E", "-S", "-fsyntax-only", "--version"].iter().any(|flag| self.has(flag));
        !stops_early && self.program() != Some(Program::Archiver)
    }

    /// The values of a flag that is written either `-Lvalue` or `-L value`.
    pub fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.words.iter().enumerate().filter_map(move |(index, word)| match word.strip_prefix(flag)? {
            "" => self.words.get(index + 1).map(String::as_str),
            value => Some(value),
        })
    }

    pub fn output(&self) -> Option<&str> {
        if self.program() == Some(Program::Archiver) {
            return self.words.iter().map(String::as_str).find(|word| paths::is_archive(word));
        }
        let msvc = || ["/out:", "/OUT:", "/Fe", "/Fo"].into_iter().find_map(|flag| self.values(flag).next());
        self.values("-o").last().or_else(msvc)
    }

    /// Sources, objects and libraries in their order, with each library named by `-l` as `-lname`.
    pub fn inputs(&self) -> Vec<String> {
        let (mut inputs, mut words) = (Vec::new(), self.words.iter().skip(1));
        let is_binary =
            |word: &str| paths::is_object(word) || paths::is_archive(word) || paths::is_shared_library(word);
        let output = self.output();
        while let Some(word) = words.next() {
            if TAKES_A_VALUE.contains(&word.as_str()) {
                let value = words.next();
                inputs.extend(value.filter(|_| word == "-l").map(|name| format!("-l{name}")));
            } else if let Some(passed) = word.strip_prefix("-Wl,").filter(|passed| !passed.contains("soname")) {
                inputs
                    .extend(passed.split(',').filter(|word| word.starts_with("-l") || is_binary(word)).map(Into::into));
            } else if word.starts_with("-l") && !word.starts_with("-link")
                || !word.starts_with('-')
                    && (is_binary(word) || paths::is_translation_unit(word))
                    && output.is_none_or(|output| word != output && !word.ends_with(&format!(":{output}")))
            {
                inputs.push(word.clone());
            }
        }
        inputs
    }

    pub fn sources(&self) -> impl Iterator<Item = String> {
        self.inputs().into_iter().filter(|input| paths::is_translation_unit(input))
    }

    pub fn has_fsycl(&self) -> bool {
        let last = self.words.iter().rfind(|word| matches!(word.as_str(), "-fsycl" | "/fsycl" | "-fno-sycl"));
        last.map_or(self.program() == Some(Program::Dpcpp), |flag| flag != "-fno-sycl")
    }

    /// As given to `-fsycl-targets`, without the `-unknown-unknown` of a full triple.
    pub fn sycl_targets(&self) -> Vec<&str> {
        let list = self.values("-fsycl-targets=").last().unwrap_or("spir64");
        list.split(',').map(short_triple).collect()
    }

    pub fn definition(&self, name: &str) -> Option<&str> {
        let value = |definition: &'_ str| -> Option<usize> {
            let rest = definition.strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with('=')).then_some(name.len())
        };
        let found = self.values("-D").chain(self.values("/D")).filter(|text| value(text).is_some()).last()?;
        Some(found[name.len()..].strip_prefix('=').unwrap_or("1"))
    }

    pub fn abi(&self) -> Abi {
        match (self.values("-stdlib=").last(), self.definition(ABI_MACRO)) {
            (Some("libc++"), _) => Abi::Libcxx,
            (_, Some("0" | "false")) => Abi::Old,
            _ => Abi::Cxx11,
        }
    }
}

impl Abi {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Old => "the old `std::string` ABI",
            Self::Cxx11 => "the C++11 ABI",
            Self::Libcxx => "libc++",
        }
    }
}

pub fn short_triple(triple: &str) -> &str {
    triple.trim().trim_end_matches("-sycldevice").trim_end_matches("-unknown")
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

pub fn join(directory: Option<&str>, path: &str) -> String {
    match directory {
        Some(directory) if !paths::is_absolute(path) => format!("{directory}/{path}"),
        _ => path.into(),
    }
}

/// Splits a command line as its shell would. One with Windows paths keeps its backslashes.
pub fn split(line: &str) -> Vec<String> {
    let words = if [":\\", ".dir\\", ".\\"].iter().any(|mark| line.contains(mark)) {
        shlex::split(&line.replace('\\', "\\\\").replace("\\\\\"", "\\\"").replace('\'', "\\'"))
    } else {
        shlex::split(line)
    };
    words.unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_wrapped_link_line() {
        let line = "cd sub && ccache /usr/bin/x86_64-linux-gnu-g++-12 a.o -l m -Wl,--whole-archive,libx.a -o app && :";
        let command = Command::parse(line, Some("/b")).unwrap();
        assert_eq!(command.directory.as_deref(), Some("/b/sub"));
        assert_eq!(command.inputs(), ["a.o", "-lm", "libx.a"]);
        assert_eq!((command.output(), command.links()), (Some("app"), true));
    }

    #[test]
    fn the_last_flag_wins() {
        let parse = |line| Command::parse(line, None).unwrap();
        assert_eq!(parse("g++ -D_GLIBCXX_USE_CXX11_ABI=1 -D _GLIBCXX_USE_CXX11_ABI=0").abi(), Abi::Old);
        assert!(parse("dpcpp a.cpp").has_fsycl() && !parse("icpx -fsycl -fno-sycl a.cpp").has_fsycl());
        assert_eq!(parse(r#""C:\Program Files\icx-cl.exe" src\a.cpp"#).inputs(), [r"src\a.cpp"]);
    }
}
