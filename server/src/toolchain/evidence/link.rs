//! One link: its command, the files that went into it, and how each source was compiled.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evidence, container};
use crate::source::Location;
use crate::toolchain::command::{Command, Program};
use crate::toolchain::log::Job;
use crate::toolchain::paths::{self, file_name, library_name};
use crate::toolchain::script::{Target, Word};
use crate::toolchain::symbol::Symbol;

const MAX_NAMESAKES: usize = 300;
const MAX_PARTS: usize = 20_000;
const SYSTEM_FOLDERS: [&str; 5] =
    ["/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"];

#[derive(Default)]
pub struct Link<'a> {
    pub target: Option<&'a Target>,
    pub command: Option<Rc<Command>>,
    /// In the order of the command.
    pub inputs: Vec<Input>,
    pub parts: Vec<Part>,
}

pub struct Input {
    /// As on the command line.
    pub word: String,
    pub path: Option<PathBuf>,
    /// Whether this build makes it, as opposed to a library that is installed or prebuilt.
    pub is_built_here: bool,
}

/// A source that is in a link, directly or by way of a library.
pub struct Part {
    pub source: String,
    pub compile: Rc<Command>,
    /// The link that takes its device code in: that of its shared library, or else the whole link.
    pub link: Rc<Command>,
    /// An index into the link's inputs.
    pub input: usize,
}

/// A symbol that a binary defines.
pub struct Definition {
    pub symbol: Symbol,
    pub path: PathBuf,
    pub input: usize,
    pub needs_libcxx: bool,
}

/// The commands that make each file: those of the log first, then those of the build folder, then inferred ones.
#[derive(Default)]
pub struct Producers {
    by_output: FxHashMap<String, Rc<Command>>,
    /// By the name that a source and its object share.
    objects: FxHashMap<String, Vec<Rc<Command>>>,
    /// By the name of the library, the program or the CMake target.
    linked: FxHashMap<String, Vec<Rc<Command>>>,
}

impl<'a> Evidence<'a> {
    /// The link that failed in a job, or that made the program which ran in it. `user` is an object in it.
    pub fn link(&self, job: &Job, user: Option<&str>) -> Link<'_> {
        let own_object = user.filter(|&user| container(user) == user).and_then(paths::cmake_target);
        let output = job.output.as_deref().map(|output| paths::cmake_target(output).unwrap_or(output));
        let mut names = [output, own_object, job.program.as_deref()].into_iter().flatten();
        // In a parallel make, the line that ends a job may be that of another.
        let named = own_object.and_then(|name| self.linker_of(name)).filter(|found| {
            output.and_then(|name| self.linker_of(name)).is_none_or(|other| {
                Rc::ptr_eq(found, &other) || !other.inputs().iter().any(|input| Some(input.as_str()) == user)
            })
        });
        let named = named.or_else(|| names.find_map(|name| self.linker_of(name)));
        let command = named.or_else(|| self.last_link(job, user)).or_else(|| self.only_link(user));
        command.map(|command| self.link_of(command, job)).unwrap_or_default()
    }

    pub fn link_of(&self, command: Rc<Command>, job: &Job) -> Link<'_> {
        let words = command.inputs();
        let by_object =
            || words.iter().find_map(|word| paths::cmake_target(word)).and_then(|name| self.script().target(name));
        let target = command.output().and_then(|output| self.script().target(output)).or_else(by_object);
        let mut link = Link { target, command: Some(command.clone()), ..Link::default() };
        let mut visited = FxHashSet::default();
        for (index, word) in words.into_iter().enumerate() {
            let count = link.parts.len();
            self.add_parts(&word, &command, &command, index, &mut link.parts, &mut visited);
            let is_built_here =
                link.parts.len() > count || paths::is_object(&word) || self.library_maker(&word).is_some();
            link.inputs.push(Input { path: self.input_path(&word, &command, job), word, is_built_here });
        }
        link
    }

    fn add_parts(
        &self,
        word: &str,
        user: &Rc<Command>,
        link: &Rc<Command>,
        input: usize,
        parts: &mut Vec<Part>,
        visited: &mut FxHashSet<String>,
    ) {
        if parts.len() > MAX_PARTS || visited.len() > MAX_PARTS || !visited.insert(word.into()) {
            return;
        }
        let part = |source, compile: &Rc<Command>| Part { source, compile: compile.clone(), link: link.clone(), input };
        if paths::is_translation_unit(word) {
            parts.push(part(word.into(), user));
        } else if paths::is_object(word) {
            parts.extend(self.compiler_of(word).and_then(|compile| Some(part(compile.sources().next()?, &compile))));
        } else if let Some(maker) = self.library_maker(word) {
            let link = if maker.links() { &maker } else { link };
            let own =
                maker.inputs().into_iter().filter(|inner| paths::is_object(inner) || paths::is_translation_unit(inner));
            own.for_each(|inner| self.add_parts(&inner, &maker, link, input, parts, visited));
        }
    }

    fn library_maker(&self, word: &str) -> Option<Rc<Command>> {
        let makes_library = |command: &&Rc<Command>| {
            command.output().is_some_and(|output| paths::is_archive(output) || paths::is_shared_library(output))
        };
        self.producers().linked.get(library_name(word))?.iter().find(makes_library).cloned()
    }

    pub fn linker_of(&self, name: &str) -> Option<Rc<Command>> {
        let candidates = self.producers().linked.get(library_name(name))?;
        let is_exact =
            |command: &&Rc<Command>| command.output().is_some_and(|output| file_name(output) == file_name(name));
        candidates.iter().find(is_exact).or(candidates.first()).cloned()
    }

    /// The command that compiles an object, or with the name of a source, that source.
    pub fn compiler_of(&self, path: &str) -> Option<Rc<Command>> {
        if let Some(exact) = self.producers().by_output.get(path).filter(|command| !command.is_inferred) {
            return Some(exact.clone());
        }
        let candidates = self.producers().objects.get(paths::unit_name(path))?.iter().take(MAX_NAMESAKES).rev();
        let shared = |other: &str| {
            path.rsplit(['/', '\\']).zip(other.rsplit(['/', '\\'])).take_while(|(one, other)| one == other).count()
        };
        let likeness = |command: &&Rc<Command>| {
            let output = command.output().unwrap_or_default();
            let same_target =
                paths::cmake_target(path).is_none_or(|target| paths::cmake_target(output) == Some(target));
            let source = command.sources().map(|source| shared(&source)).max().unwrap_or(0);
            (same_target, !command.is_inferred, if paths::is_object(path) { shared(output) } else { source })
        };
        candidates.max_by_key(likeness).cloned()
    }

    fn last_link(&self, job: &Job, user: Option<&str>) -> Option<Rc<Command>> {
        let links = || self.log.commands(job.commands_before).take(1000).filter(Command::links);
        let user = user.map(|user| paths::unit_name(container(user)));
        let has_user = |command: &Command| command.inputs().iter().any(|input| Some(paths::unit_name(input)) == user);
        links().find(has_user).or_else(|| links().next()).map(|command| Rc::new(self.with_response_files(command)))
    }

    fn only_link(&self, user: Option<&str>) -> Option<Rc<Command>> {
        let targets = &self.script().targets;
        let has_user = |target: &&Target| {
            let mut units = target.units.iter().map(|unit| unit.source.to_string_lossy());
            units.any(|source| user.is_some_and(|user| paths::unit_name(user) == paths::unit_name(&source)))
        };
        let only = |mut matching: Vec<&Target>| {
            matching.pop().filter(|_| matching.is_empty()).map(|target| target.output.clone())
        };
        let output = only(targets.iter().filter(has_user).collect());
        self.linker_of(&output.or_else(|| only(targets.iter().filter(|target| !target.is_library()).collect()))?)
    }

    fn with_response_files(&self, mut command: Command) -> Command {
        if command.is_partial() {
            let directory = command.directory.as_deref().and_then(|directory| self.local(directory, None));
            let directory = directory.as_deref().or(self.build_dir).unwrap_or(self.root);
            command.words = crate::toolchain::compile_commands::expand_response_files(command.words, directory);
        }
        command
    }

    fn producers(&self) -> &Producers {
        self.producers.get_or_init(|| {
            let logged = self.log.commands(usize::MAX).map(|command| Rc::new(self.with_response_files(command)));
            let mut producers = Producers::default();
            for command in logged.chain(self.generated().iter().cloned()).chain(self.script().commands().map(Rc::new)) {
                let inputs = command.inputs();
                let is_compile = !command.links() && command.program() != Some(Program::Archiver);
                let sources = inputs
                    .iter()
                    .filter(|input| paths::is_translation_unit(input))
                    .map(|source| paths::unit_name(source));
                let mut units: Vec<&str> =
                    sources.chain(command.output().filter(|_| is_compile).map(paths::unit_name)).collect();
                units.dedup();
                units
                    .into_iter()
                    .for_each(|name| producers.objects.entry(name.into()).or_default().push(command.clone()));
                if let Some(output) = command.output().filter(|_| is_compile) {
                    producers.by_output.entry(output.into()).or_insert_with(|| command.clone());
                } else if !is_compile {
                    let target = inputs.first().and_then(|input| paths::cmake_target(input));
                    let output = library_name(command.output().unwrap_or("a.out"));
                    let names = [output].into_iter().chain(target.filter(|&target| target != output));
                    names.for_each(|name| producers.linked.entry(name.into()).or_default().push(command.clone()));
                }
            }
            producers
        })
    }

    fn input_path(&self, word: &str, command: &Command, job: &Job) -> Option<PathBuf> {
        let Some(name) = word.strip_prefix("-l") else {
            return self.local(word, command.directory.as_deref()).filter(|path| path.is_file());
        };
        let names = match name.strip_prefix(':') {
            Some(exact) => vec![exact.to_owned()],
            None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
        };
        let folders = self.library_folders(command, job).into_iter().chain(SYSTEM_FOLDERS.map(PathBuf::from));
        folders.flat_map(|folder| names.iter().map(move |name| folder.join(name))).find(|path| path.is_file())
    }

    /// Where a command looks for libraries, besides the system's folders.
    pub fn library_folders(&self, command: &Command, job: &Job) -> Vec<PathBuf> {
        let listed = command.values("-L").chain(job.list("LIBRARY_PATH")).take(200);
        let folders = listed.filter_map(|folder| self.local(folder, command.directory.as_deref()));
        folders
            .chain(self.driver_path(command, job).and_then(|driver| Some(driver.parent()?.with_file_name("lib"))))
            .collect()
    }

    /// The compiler of a command on this machine, if the evidence says which it is.
    pub fn driver_path(&self, command: &Command, job: &Job) -> Option<PathBuf> {
        let driver = Some(command.driver()).filter(|driver| !driver.starts_with('$')).or(self.compiler())?;
        let on_path = job.list("PATH").map(|folder| Path::new(folder).join(driver));
        [PathBuf::from(driver)].into_iter().chain(on_path).find(|path| path.is_absolute() && path.is_file())
    }

    /// What a binary defines that is like a symbol, in any ABI.
    pub fn definitions_in(&self, path: &Path, input: usize, wanted: &Symbol) -> Vec<Definition> {
        let fragment = wanted.fragment();
        let is_plain = wanted.parameters.is_none() && !wanted.key.contains("::") && wanted.special.is_none();
        let mangled = format!("{}{fragment}", fragment.len());
        let finder = memchr::memmem::Finder::new(&mangled);
        let mut found = Vec::new();
        for elf in self.binaries(path).iter() {
            let candidates = elf
                .defined()
                .filter(|symbol| is_plain && symbol.name == fragment || finder.find(symbol.name.as_bytes()).is_some());
            let like =
                candidates.take(2000).map(|symbol| Symbol::parse(symbol.name)).filter(|symbol| symbol.is_like(wanted));
            let needs_libcxx = elf.needed.iter().any(|name| name.starts_with("libc++."));
            found.extend(like.map(|symbol| Definition { symbol, path: path.into(), input, needs_libcxx }));
        }
        found
    }
}

impl Link<'_> {
    /// The target line.
    pub fn location(&self) -> Option<Location> {
        self.target.map(|target| target.link.location.clone())
    }

    /// What a message calls it.
    pub fn name(&self) -> String {
        let output = self.command.as_ref().and_then(|command| command.output()).map(file_name);
        let name = self.target.map(|target| target.name.as_str()).or(output);
        name.map_or_else(|| "the program".into(), |name| format!("`{name}`"))
    }

    /// The command, if it was seen or generated, and holds all its words.
    pub fn real_command(&self) -> Option<&Command> {
        self.command.as_deref().filter(|command| !command.is_inferred && !command.is_partial())
    }

    /// The first input that is this object, source or library. A compiler's temporaries go by their sources.
    pub fn position(&self, file: &str) -> Option<usize> {
        let file = container(file);
        let is_library = |word: &str| !paths::is_object(word) && !paths::is_translation_unit(word);
        let name = |word| if is_library(word) { library_name(word) } else { paths::unit_name(word) };
        let exact = self.inputs.iter().position(|input| input.word == file);
        exact.or_else(|| {
            self.inputs
                .iter()
                .position(|input| is_library(&input.word) == is_library(file) && name(&input.word) == name(file))
        })
    }

    /// The part that an object, or the member of an archive, was compiled from.
    pub fn part_of(&self, user: &str) -> Option<&Part> {
        let input = self.position(user)?;
        let member =
            user.strip_suffix(')').and_then(|user| user.rsplit_once('(')).map(|(_, member)| paths::unit_name(member));
        self.parts
            .iter()
            .find(|part| part.input == input && member.is_none_or(|member| member == paths::unit_name(&part.source)))
    }

    /// Where the script names a library of this link.
    pub fn written(&self, library: &str) -> Option<&Word> {
        let words = self.target?.link.words.iter().skip(1);
        words
            .filter(|word| word.text != self.target.map_or("", |target| &target.output))
            .find(|word| library_name(&word.text) == library_name(container(library)))
    }
}

impl Part {
    pub fn is_source(&self, path: &Path) -> bool {
        let source = self.source.replace('\\', "/");
        let mut names =
            source.rsplit('/').take_while(|name| !matches!(*name, "." | ".." | "__" | "")).zip(path.iter().rev());
        // A path from another machine can only agree at its end.
        match paths::is_absolute(&source) && !Path::new(&source).exists() {
            true => names.next().is_some_and(|(one, other)| one == other),
            false => names.all(|(one, other)| one == other),
        }
    }
}
