//! The resolver against glibc's own loader, and the reader against what gcc makes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sycl_analyzer::toolchain::elf::{Elf, Kind};
use sycl_analyzer::toolchain::loader::{Environment, Process, Sysroot};

use super::*;

/// The files that the real loader maps, or `None` if it could not start the program.
fn really_loaded(program: &Path, environment: &Environment, folder: &Path) -> Option<BTreeSet<PathBuf>> {
    let mut command = Command::new(program);
    command.env_clear().envs(environment.iter()).env("LD_TRACE_LOADED_OBJECTS", "1").current_dir(folder);
    let run = Run::of(&mut command, b"");
    let paths = run.stdout.lines().filter_map(|line| line.rsplit_once(" (0x")?.0.trim().rsplit(" => ").next());
    let paths = paths.filter_map(|path| folder.join(path).canonicalize().ok());
    (run.status == 0 && !(run.stdout.clone() + &run.stderr).contains("not found")).then(|| paths.collect())
}

#[test]
fn random_run_paths_and_variables_resolve_as_in_glibc() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut list = |entries: &[&str]| {
        (0..random.usize(..4)).map(|_| entries[random.usize(..entries.len())]).collect::<Vec<_>>().join(":")
    };
    let run_paths =
        ["$ORIGIN", "$ORIGIN/../a", "${ORIGIN}/../b", "root/c", "$ORIGIN/../link/../a", "", "$ORIGIN/../$LIB"];
    let mut script = String::from("link /link b/glibc-hwcaps; mkdir root/hard\n");
    let mut turn = 0;
    let mut run_path = |list: String| {
        turn += 1;
        format!("'{}={list}'", if turn % 3 == 0 { "runpath" } else { "rpath" })
    };
    for directory in ["a", "b", "c", "b/glibc-hwcaps/x86-64-v2", "lib/x86_64-linux-gnu"] {
        let version = if directory == "c" { "V0" } else { "V1" };
        script += &format!("elf /{directory}/lib3.so soname=lib3.so defines=f@{version}\n");
        script +=
            &format!("elf /{directory}/lib2.so soname=lib2.so needs=lib3.so uses=f {}\n", run_path(list(&run_paths)));
        script += &format!("elf /{directory}/lib1.so soname=lib1.so needs=lib2.so {}\n", run_path(list(&run_paths)));
    }
    for index in 0..6 {
        script += &format!(
            "elf /bin/{index} needs=lib1.so {}; link /deep/er/{index} ../../bin/{index}\n",
            run_path(list(&run_paths))
        );
    }
    let machine = Machine::new(&(script + "rm root/a/lib2.so; put /hard/lib3.so text; ln root/c/lib1.so root/hard"));
    let folder = &machine.project.root;

    let mut started = 0;
    for index in 0..300 {
        let mut environment = Environment::default();
        environment.set(
            "LD_LIBRARY_PATH",
            list(&["root/a", "root/b;root/c", "root/c/", "", "$ORIGIN/../b", "root/hard", "gone/../root/c"]),
        );
        environment.set("LD_PRELOAD", list(&["", "", "", "root/c/lib3.so", "root/b/lib2.so"]));
        let program = folder.join(format!("root/deep/er/{}", index % 6));
        let sysroot = Sysroot::host(folder);
        let process = Process::start(&sysroot, &environment, &program).unwrap();
        // The real loader lists itself only if a library needs it.
        let own =
            |paths: BTreeSet<PathBuf>| paths.into_iter().filter(|path| path.starts_with(folder)).collect::<Vec<_>>();
        let paths = process.libraries()[1..].iter().map(|library| library.path.canonicalize().unwrap());
        let resolved = process.failures().is_empty().then(|| own(paths.collect()));
        started += usize::from(resolved.is_some());
        assert_eq!(resolved, really_loaded(&program, &environment, folder).map(own), "{program:?} in {environment:?}");
    }
    assert!((50..280).contains(&started), "{started} of 300 started, so one side is hardly tried");
}

#[test]
fn system_programs_resolve_through_the_cache_as_in_glibc() {
    let sysroot = Sysroot::host("/");
    for program in ["/bin/bash", "/bin/ls", "/usr/bin/env"].map(Path::new) {
        let process = Process::start(&sysroot, &Environment::default(), program).unwrap();
        let resolved = process.libraries()[1..].iter().map(|library| library.path.canonicalize().unwrap()).collect();
        assert_eq!(Some(resolved), really_loaded(program, &Environment::default(), Path::new("/")));
    }
}

#[test]
fn an_opened_library_does_not_inherit_the_run_path_of_a_library_that_opens_it() {
    let machine = Machine::new(
        "elf /own/libneeded.so soname=libneeded.so; elf /own/libplugin.so soname=libplugin.so needs=libneeded.so
         elf /lib/libhost.so soname=libhost.so rpath=/own; elf /plain needs=libhost.so; elf /helpful needs=libhost.so rpath=/own",
    );
    let sysroot = Sysroot::image(machine.project.root.join("root"));
    for (program, opens) in [("/plain", false), ("/helpful", true)] {
        let mut process = Process::start(&sysroot, &Environment::default(), Path::new(program)).unwrap();
        let host = process.library("libhost.so").unwrap().clone();
        assert_eq!(process.open("libplugin.so", &host).is_ok(), opens);
        assert_eq!(process.library("libplugin.so").is_some(), opens);
    }
}

#[test]
fn objects_and_archives_give_their_symbols_and_sections() {
    let machine = Machine::new(
        r#"echo 'int wanted(); static int own() { return 1; } int given() { return wanted() + own(); }' > a.c
           echo '__attribute__((section(".extra"), weak)) int other = 1;' > b.c
           gcc -c a.c b.c; ar rcs full.a a.o b.o; ar rcsT thin.a a.o b.o"#,
    );
    for archive in ["full.a", "thin.a"].map(|name| machine.project.root.join(name)) {
        let members = Elf::read_all(&archive).unwrap();
        assert_eq!(members.iter().map(|member| member.member.as_deref().unwrap()).collect::<Vec<_>>(), ["a.o", "b.o"]);
        assert_eq!(members[0].kind, Kind::Object);
        assert_eq!(members[0].defined().map(|symbol| symbol.name).collect::<Vec<_>>(), ["given"]);
        assert!(members[0].undefined().any(|symbol| symbol.name == "wanted"));
        assert!(members[1].defined().all(|symbol| symbol.is_weak));
        assert_eq!(members[1].section_bytes(".extra").unwrap(), [1, 0, 0, 0]);
    }
}
