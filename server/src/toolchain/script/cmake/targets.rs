//! CMake's targets, and the flags and libraries that reach them from directories and from other targets.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Directory, Evaluator};
use crate::source::{Location, normalize};
use crate::toolchain::paths;
use crate::toolchain::script::{MAX_WORDS, Statement, Step, Target, Unit, Word};

#[derive(Clone, Default)]
pub struct Usage {
    compile: Vec<Word>,
    link: Vec<Word>,
    libraries: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Program,
    Static,
    Shared,
    /// An interface library, an imported one or an alias: it only passes things on.
    Abstract,
}

pub struct Draft {
    name: String,
    output_name: Option<String>,
    kind: Kind,
    location: Location,
    sources: Vec<PathBuf>,
    links_plainly: bool,
    own: Usage,
    /// What its users get.
    interface: Usage,
    /// The compiler, and what its directory adds. Known when the directory ends.
    compiler: Option<Word>,
}

/// `None` for a command that is not known.
pub fn command(evaluator: &mut Evaluator, statement: &Statement, words: &[Word]) -> Option<()> {
    let name = statement.name.as_str();
    let usage = &mut evaluator.directory.usage;
    match name {
        "add_compile_options" | "add_definitions" => usage.compile.extend_from_slice(words),
        "add_compile_definitions" => usage.compile.extend(words.iter().map(definition)),
        "add_link_options" => usage.link.extend_from_slice(words),
        "link_directories" => usage.link.extend(words.iter().map(|word| word.with_text(format!("-L{}", word.text)))),
        "link_libraries" => usage.libraries.extend_from_slice(words),
        "set_property" if words.first()?.text == "TARGET" => set_properties(evaluator, &words[1..], "PROPERTY")?,
        // Of Intel's package. Those of AdaptiveCpp and ComputeCpp have no flag to add.
        "add_sycl_to_target" if evaluator.script.package("Intel").is_some() => {
            let draft =
                evaluator.drafts.iter_mut().rfind(|draft| words.get(1).is_some_and(|word| word.text == draft.name))?;
            let flag = Word { text: "-fsycl".into(), location: statement.location.clone() };
            draft.own.compile.push(flag.clone());
            draft.own.link.push(flag);
        }
        "find_package" if words.first()?.text == "IntelDPCPP" => {
            usage.compile.push(words[0].with_text("-fsycl"));
            usage.link.push(words[0].with_text("-fsycl"));
        }
        "set_target_properties" => set_properties(evaluator, words, "PROPERTIES")?,
        "add_executable" | "add_library" | "pybind11_add_module" | "cuda_add_executable" => {
            declare(evaluator, statement, words)?
        }
        _ => {
            let draft =
                evaluator.drafts.iter_mut().rfind(|draft| words.first().is_some_and(|word| word.text == draft.name))?;
            let (mut is_own, mut is_passed_on) = (true, name == "target_link_libraries");
            draft.links_plainly |= is_passed_on && !matches!(&*words.get(1)?.text, "PRIVATE" | "PUBLIC" | "INTERFACE");
            for word in &words[1..] {
                match word.text.as_str() {
                    "PRIVATE" | "PUBLIC" | "INTERFACE" => {
                        (is_own, is_passed_on) = (word.text != "INTERFACE", word.text != "PRIVATE")
                    }
                    "BEFORE" | "debug" | "optimized" | "general" => {}
                    _ if name == "target_sources" => draft.add_source(word, &evaluator.directory),
                    _ => {
                        let usages = [(is_own, &mut draft.own), (is_passed_on, &mut draft.interface)];
                        usages
                            .into_iter()
                            .filter(|(applies, _)| *applies)
                            .try_for_each(|(_, usage)| usage.add(name, word))?;
                    }
                }
            }
        }
    }
    Some(())
}

fn declare(evaluator: &mut Evaluator, statement: &Statement, words: &[Word]) -> Option<()> {
    let (name, rest) = words.split_first()?;
    let has = |keyword: &str| rest.iter().take(2).any(|word| word.text == keyword);
    let kind = match statement.name.as_str() {
        _ if has("INTERFACE") || has("IMPORTED") || has("ALIAS") => Kind::Abstract,
        "add_library" if has("SHARED") || has("MODULE") => Kind::Shared,
        "add_library" => Kind::Static,
        "pybind11_add_module" => Kind::Shared,
        _ => Kind::Program,
    };
    let location = evaluator.call.clone().unwrap_or_else(|| statement.location.clone());
    let (output_name, sources, own, interface, compiler) = Default::default();
    let mut draft = Draft {
        name: name.text.clone(),
        output_name,
        kind,
        location,
        sources,
        links_plainly: false,
        own,
        interface,
        compiler,
    };
    rest.iter().for_each(|word| draft.add_source(word, &evaluator.directory));
    draft.interface.libraries.extend(rest.last().filter(|_| has("ALIAS")).cloned());
    evaluator.budget = evaluator.budget.saturating_sub(20);
    evaluator.drafts.push(draft);
    Some(())
}

fn set_properties(evaluator: &mut Evaluator, words: &[Word], keyword: &str) -> Option<()> {
    let (names, properties) = words.split_at(words.iter().position(|word| word.text == keyword)?);
    for draft in evaluator.drafts.iter_mut().filter(|draft| names.iter().take(64).any(|name| name.text == draft.name)) {
        let mut property = "";
        for word in &properties[1..] {
            let is_name =
                word.text.len() > 2 && word.text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
            match property {
                _ if is_name => property = &word.text,
                "COMPILE_FLAGS" | "COMPILE_OPTIONS" => draft.own.compile.push(word.clone()),
                "COMPILE_DEFINITIONS" => draft.own.compile.push(definition(word)),
                "INTERFACE_COMPILE_OPTIONS" => draft.interface.compile.push(word.clone()),
                "INTERFACE_COMPILE_DEFINITIONS" => draft.interface.compile.push(definition(word)),
                "LINK_FLAGS" | "LINK_OPTIONS" => draft.own.link.push(word.clone()),
                "INTERFACE_LINK_OPTIONS" => draft.interface.link.push(word.clone()),
                "IMPORTED_LOCATION" | "INTERFACE_LINK_LIBRARIES" => draft.interface.libraries.push(word.clone()),
                "OUTPUT_NAME" => draft.output_name = Some(word.text.clone()),
                _ => {}
            }
        }
    }
    Some(())
}

fn definition(word: &Word) -> Word {
    word.with_text(format!("-D{}", word.text.trim_start_matches("-D")))
}

impl Usage {
    fn add(&mut self, command: &str, word: &Word) -> Option<()> {
        match command {
            "target_compile_options" => self.compile.push(word.clone()),
            "target_compile_definitions" => self.compile.push(definition(word)),
            "target_link_options" => self.link.push(word.clone()),
            "target_link_directories" => self.link.push(word.with_text(format!("-L{}", word.text))),
            "target_link_libraries" => self.libraries.push(word.clone()),
            _ => return None,
        }
        Some(())
    }
}

impl Draft {
    fn add_source(&mut self, word: &Word, directory: &Directory) {
        if let Some(objects) = word.text.strip_prefix("$<TARGET_OBJECTS:") {
            self.own.libraries.push(word.with_text(objects.trim_end_matches('>')));
        } else if paths::is_translation_unit(&word.text) || word.text.contains("${") {
            self.sources.push(normalize(&directory.path.join(&word.text)));
        }
    }

    /// A directory's flags apply as they are at its end, wherever its targets were made.
    pub fn end_directory(&mut self, directory: &Directory) {
        if self.compiler.is_some() {
            return;
        }
        let variable = |name: &str| directory.variables.get(name).into_iter().flat_map(|words| words.iter().cloned());
        let default = Word { text: "${CMAKE_CXX_COMPILER}".into(), location: self.location.clone() };
        self.compiler = Some(variable("CMAKE_CXX_COMPILER").next().unwrap_or(default));
        let flags = || variable("CMAKE_CXX_FLAGS").chain(variable("CMAKE_CXX_FLAGS_RELEASE"));
        let linker =
            variable(if self.kind == Kind::Program { "CMAKE_EXE_LINKER_FLAGS" } else { "CMAKE_SHARED_LINKER_FLAGS" });
        self.own.compile.splice(..0, flags().chain(directory.usage.compile.iter().cloned()).take(1000));
        self.own.link.splice(..0, flags().chain(linker).chain(directory.usage.link.iter().cloned()).take(1000));
        self.own.libraries.extend(directory.usage.libraries.iter().take(1000).cloned());
    }

    fn output(&self) -> String {
        let name = self.output_name.as_ref().unwrap_or(&self.name);
        match self.kind {
            Kind::Static => format!("lib{name}.a"),
            Kind::Shared => format!("lib{name}.so"),
            Kind::Program | Kind::Abstract => name.clone(),
        }
    }
}

pub fn finish(drafts: &[Draft]) -> Vec<Target> {
    let by_name: FxHashMap<&str, &Draft> = drafts.iter().map(|draft| (draft.name.as_str(), draft)).collect();
    let mut words = 0;
    let targets =
        drafts.iter().filter(|draft| draft.kind != Kind::Abstract).filter_map(|draft| target(draft, &by_name));
    let fits = |target: &Target| {
        let compile = target.units.first().map_or(0, |unit| unit.compile.words.len());
        words += target.link.words.len() + compile * target.units.len();
        words < 2 * MAX_WORDS
    };
    targets.take_while(fits).collect()
}

fn target(draft: &Draft, by_name: &FxHashMap<&str, &Draft>) -> Option<Target> {
    let compiler = draft.compiler.clone()?;
    let mut usage = Usage { libraries: Vec::new(), ..draft.own.clone() };
    let mut pending: Vec<(&Word, bool)> = draft.own.libraries.iter().rev().map(|word| (word, true)).collect();
    let mut seen = FxHashSet::from_iter([draft.name.as_str()]);
    while let Some((word, is_public)) = pending.pop() {
        let Some(library) = by_name.get(word.text.as_str()) else {
            let is_bare = !word.text.starts_with(['-', '$']) && !word.text.contains(['/', '.']);
            usage.libraries.push(if is_bare { word.with_text(format!("-l{}", word.text)) } else { word.clone() });
            continue;
        };
        if !seen.insert(&library.name) {
            continue;
        }
        if is_public {
            usage.compile.extend_from_slice(&library.interface.compile);
        }
        usage.link.extend_from_slice(&library.interface.link);
        usage.libraries.extend((library.kind != Kind::Abstract).then(|| word.with_text(library.output())));
        // What a static library links privately has to be linked by its users.
        let private = library.own.libraries.iter().filter(|_| library.kind == Kind::Static);
        pending.extend(private.rev().map(|word| (word, false)));
        pending.extend(library.interface.libraries.iter().rev().map(|word| (word, is_public)));
    }

    let step = |words: Arc<[Word]>| Step { words, location: draft.location.clone(), flags_line: None };
    let made = |text: &str| Word { text: text.into(), location: draft.location.clone() };
    let compile = step([compiler.clone()].into_iter().chain(usage.compile).collect());
    let unit = |source: &PathBuf| {
        let object = format!("CMakeFiles/{}.dir/{}.o", draft.name, paths::file_name(&source.to_string_lossy()));
        Unit { source: source.clone(), object: Some(object), compile: compile.clone() }
    };
    let units: Vec<Unit> = draft.sources.iter().map(unit).collect();
    let objects = units.iter().filter_map(|unit| unit.object.as_deref()).map(made);
    let output = draft.output();
    let link = match draft.kind {
        Kind::Static => [made("ar"), made(&output)].into_iter().chain(objects).collect(),
        _ => [compiler, made("-o"), made(&output)]
            .into_iter()
            .chain(usage.link)
            .chain(objects)
            .chain(usage.libraries)
            .collect(),
    };
    Some(Target { name: draft.name.clone(), output, link: step(link), units, links_plainly: draft.links_plainly })
}
