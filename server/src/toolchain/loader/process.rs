use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Environment, Failure, Library, Problem, Reason, Sysroot, system};
use crate::toolchain::elf::{Architecture, Elf, Kind, Symbol};

/// Far more than any real process loads. It bounds the length of a chain of requesters.
const MAX_LIBRARIES: usize = 4096;

/// The libraries of one process, in the order of loading. Clone it to try something out.
#[derive(Clone, Debug)]
pub struct Process<'a> {
    pub sysroot: &'a Sysroot,
    pub(super) library_path: Option<String>,
    libraries: Vec<Arc<Library>>,
    /// Every name, soname and path that a loaded library answers to.
    names: FxHashMap<String, usize>,
    failures: Vec<Failure>,
}

impl<'a> Process<'a> {
    /// Loads a program or a library with all that it needs. Like `ldd`, it goes on past what it cannot find.
    pub fn start(sysroot: &'a Sysroot, environment: &Environment, root: &Path) -> io::Result<Self> {
        let path = sysroot.absolute(root);
        let elf = sysroot.elf(&path)?;
        let environment = if is_privileged(&elf) { &Environment::default() } else { environment };
        let library_path = environment.get("LD_LIBRARY_PATH").map(str::to_owned);
        let mut process =
            Self { sysroot, library_path, libraries: Vec::new(), names: FxHashMap::default(), failures: Vec::new() };
        let name = path.display().to_string();
        let root = process.add(Library { name, path, elf, reason: Reason::Named, requester: None, is_opened: false });

        let interpreter = root.elf.interpreter.as_deref();
        if let Some(name) = interpreter.or_else(|| system::usual_interpreter(root.elf.architecture)) {
            let loaded = process.load(name, &root, false, Some(Reason::Interpreter));
            process.failures.extend(loaded.err().filter(|_| interpreter.is_some()));
        }
        let system_preloads = sysroot.text("/etc/ld.so.preload").unwrap_or_default();
        let preloads = environment.get("LD_PRELOAD").unwrap_or_default();
        for (list, reason) in [(preloads, Reason::Preload), (&system_preloads, Reason::SystemPreload)] {
            for name in list.split([' ', ':', '\n', '\t']).filter(|name| !name.is_empty()) {
                // The loader only warns of one that it cannot load.
                drop(process.load(name, &root, false, Some(reason.clone())));
            }
        }
        let failures = process.load_needs(0);
        process.failures.extend(failures);
        Ok(process)
    }

    /// `dlopen`, called from `caller`. After a failure the process is as it was.
    pub fn open(&mut self, name: &str, caller: &Arc<Library>) -> Result<Arc<Library>, Vec<Failure>> {
        let before = self.libraries.len();
        let (library, failures) = self.open_partly(name, caller);
        if failures.is_empty() {
            return library.ok_or(failures);
        }
        self.unload_from(before);
        Err(failures)
    }

    /// Forgets the libraries from this place in the order of loading on. The root stays.
    pub fn unload_from(&mut self, first: usize) {
        self.libraries.truncate(first.max(1));
        self.names.retain(|_, index| *index < first.max(1));
    }

    /// Like `open`, but keeps what could be loaded, to be examined.
    pub fn open_partly(&mut self, name: &str, caller: &Arc<Library>) -> (Option<Arc<Library>>, Vec<Failure>) {
        let before = self.libraries.len();
        match self.load(name, caller, true, None) {
            Ok(library) => (Some(library), self.load_needs(before)),
            Err(failure) => (None, vec![failure]),
        }
    }

    pub fn root(&self) -> &Arc<Library> {
        &self.libraries[0]
    }

    /// The root first.
    pub fn libraries(&self) -> &[Arc<Library>] {
        &self.libraries
    }

    /// Why it does not start.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The loaded library that answers to a name.
    pub fn library(&self, name: &str) -> Option<&Arc<Library>> {
        self.names.get(name).map(|&index| &self.libraries[index])
    }

    /// The imports of a library, among those wanted, that nothing in the process defines. Weak ones do not count.
    pub fn unresolved<'b>(&self, library: &'b Library, wanted: impl Fn(&str) -> bool) -> Vec<Symbol<'b>> {
        // Trying what it names first spares reading the symbols of most other libraries.
        let named = library.elf.needed.iter().filter_map(|name| self.library(name));
        let mut scope: Vec<&Arc<Library>> = named.chain(&self.libraries).collect();
        let mut imports: Vec<Symbol> =
            library.elf.undefined().filter(|import| !import.is_weak && wanted(import.name)).collect();
        imports.retain(|import| {
            let found =
                scope.iter().position(|other| other.elf.symbols().is_none_or(|symbols| symbols.satisfies(import)));
            found.map(|at| scope.swap(0, at)).is_none()
        });
        imports
    }

    pub fn architecture(&self) -> Architecture {
        self.root().elf.architecture
    }

    /// Loads, breadth first, what the libraries from `first` on need, and then checks their versions.
    fn load_needs(&mut self, first: usize) -> Vec<Failure> {
        let mut failures = Vec::new();
        let mut next = first;
        while let Some(requester) = self.libraries.get(next).filter(|_| next < MAX_LIBRARIES).cloned() {
            for name in &requester.elf.needed {
                failures.extend(self.load(name, &requester, false, None).err());
            }
            next += 1;
        }
        failures.extend(self.missing_versions(first));
        failures
    }

    /// The symbol versions that the libraries from `first` on need in vain.
    pub fn missing_versions(&self, first: usize) -> Vec<Failure> {
        let mut failures = Vec::new();
        for requester in self.libraries.iter().skip(first) {
            for need in requester.elf.needed_versions.iter().filter(|need| !need.is_weak) {
                let Some(library) = self.library(&need.library) else { continue };
                if !library.elf.has_version(&need.name) {
                    let problem = Problem::MissingVersion { library: library.clone(), version: need.name.clone() };
                    failures.push(Failure { requester: requester.clone(), name: need.library.clone(), problem });
                }
            }
        }
        failures
    }

    fn load(
        &mut self,
        name: &str,
        requester: &Arc<Library>,
        is_opened: bool,
        given_reason: Option<Reason>,
    ) -> Result<Arc<Library>, Failure> {
        // `$ORIGIN/libx.so` is another file for each requester.
        if let Some(loaded) = self.library(name).filter(|_| !name.contains('$')) {
            return Ok(loaded.clone());
        }
        let failure = |problem| Failure { requester: requester.clone(), name: name.into(), problem };
        let first = self.candidates(name, requester).find_map(|(path, reason)| match self.sysroot.elf(&path) {
            Ok(elf) if elf.architecture != self.architecture() => None,
            Ok(elf) if elf.kind == Kind::SharedLibrary => Some(Ok((path, reason, elf))),
            Ok(_) => Some(Err(Problem::Unloadable { path, reason, why: "not a shared library".into() })),
            Err(error) if error.kind() != io::ErrorKind::InvalidData => None,
            Err(error) => Some(Err(Problem::Unloadable { path, reason, why: error.to_string() })),
        });
        let (path, reason, elf) = first.unwrap_or(Err(Problem::NotFound)).map_err(failure)?;
        if let Some(index) = self.libraries.iter().position(|loaded| is_same_file(&loaded.elf, &elf)) {
            self.names.insert(name.into(), index);
            return Ok(self.libraries[index].clone());
        }
        let (reason, requester) = (given_reason.unwrap_or(reason), Some(requester.clone()));
        Ok(self.add(Library { name: name.into(), path, elf, reason, requester, is_opened }))
    }

    fn add(&mut self, library: Library) -> Arc<Library> {
        for name in
            [library.name.clone(), library.path.display().to_string()].into_iter().chain(library.elf.soname.clone())
        {
            self.names.entry(name).or_insert(self.libraries.len());
        }
        let library = Arc::new(library);
        self.libraries.push(library.clone());
        library
    }
}

/// The loader knows a file by its inode, and conda installs hard links.
fn is_same_file(one: &Arc<Elf>, other: &Arc<Elf>) -> bool {
    #[cfg(unix)]
    if one.soname == other.soname && one.needed == other.needed {
        use std::os::unix::fs::MetadataExt;
        let inode = |elf: &Elf| elf.path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
        return inode(one) == inode(other);
    }
    Arc::ptr_eq(one, other)
}

/// A program that changes its user ignores `LD_LIBRARY_PATH` and `LD_PRELOAD`.
#[cfg(unix)]
fn is_privileged(program: &Elf) -> bool {
    use std::os::unix::fs::MetadataExt;
    const SET_USER_ID: u32 = 0o4000;
    let owner = program.path.metadata().ok().filter(|file| file.mode() & SET_USER_ID != 0).map(|file| file.uid());
    owner.is_some_and(|owner| Path::new("/proc/self").metadata().is_ok_and(|user| user.uid() != owner))
}

#[cfg(not(unix))]
fn is_privileged(_program: &Elf) -> bool {
    false
}
