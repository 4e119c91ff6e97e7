//! Places and fixes in CMake files and makefiles, and what a build folder shows before any build.

use serde_json::json;

use super::{explained, places, words};
use crate::support::Project;

const OLD_STRING: &str =
    "CMakeFiles/app.dir/main.cpp.o:main.cpp:function main: error: undefined reference to 'm::f(std::string)'";
const KERNEL: &str = "#include <sycl/sycl.hpp>\nint main() { sycl::queue().single_task([] {}); }\n";

fn fixed(project: &Project, file: &str) -> String {
    project.run(&["check", "--build-log", "output.log", "--fix", "--unsafe-fixes"]);
    project.read(file)
}

/// A build folder as CMake's makefile generator writes it. Each target has its flags, its source and its link line.
fn configure(project: &Project, cache: &str, targets: &[(&str, &str, &str, &str)]) {
    let build = project.root.join("build");
    let command = |&(name, flags, source, _): &(&str, &str, &str, &str)| {
        let file = project.root.join(source);
        let mut arguments: Vec<String> = flags.split(' ').map(Into::into).collect();
        arguments.extend([
            "-o".into(),
            format!("CMakeFiles/{name}.dir/{source}.o"),
            "-c".into(),
            file.display().to_string(),
        ]);
        json!({"directory": build, "file": file, "arguments": arguments})
    };
    project.write("build/compile_commands.json", json!(targets.iter().map(command).collect::<Vec<_>>()).to_string());
    project.write("build/CMakeCache.txt", format!("CMAKE_CACHEFILE_DIR:INTERNAL=/b\n{cache}\n"));
    project.write(
        "build/CMakeFiles/TargetDirectories.txt",
        targets.iter().map(|(name, ..)| format!("/b/CMakeFiles/{name}.dir\n")).collect::<String>(),
    );
    targets.iter().for_each(|(name, _, _, link)| project.write(&format!("build/CMakeFiles/{name}.dir/link.txt"), link));
}

#[test]
fn a_flag_is_followed_through_includes_variables_and_functions() {
    let project = Project::new(&[
        ("CMakeLists.txt", "project(p)\ninclude(cmake/flags.cmake)\nadd_subdirectory(src)\n"),
        (
            "cmake/flags.cmake",
            "set(COMMON -O2\r\n  $<$<COMPILE_LANGUAGE:CXX>:-D_GLIBCXX_USE_CXX11_ABI=0>)\r\nfunction(tool name)\r\n  add_executable(${name} ${ARGN})\r\n  target_compile_options(${name} PRIVATE ${COMMON})\r\n  target_link_libraries(${name} m2)\r\nendfunction()\r\n",
        ),
        ("src/CMakeLists.txt", "tool(app main.cpp)\n"),
    ]);
    assert_eq!(places(&explained(&project, OLD_STRING)), ["cmake/flags.cmake:2 cxx11-abi-mismatch"]);
    let found = explained(&project, OLD_STRING.replace("m::f(std::string)", "zeInit"));
    assert_eq!(places(&found), ["src/CMakeLists.txt:1 missing-library"]);
    assert_eq!(fixed(&project, "src/CMakeLists.txt"), "tool(app main.cpp)\ntarget_link_libraries(app -lze_loader)\n");
}

#[test]
fn the_definition_suits_the_oldest_cmake_of_the_project() {
    for (version, line) in [
        ("3.10", "add_definitions(-D_GLIBCXX_USE_CXX11_ABI=0)"),
        ("3.12...3.30", "add_compile_definitions(_GLIBCXX_USE_CXX11_ABI=0)"),
    ] {
        let start = format!("cmake_minimum_required(VERSION {version})\nproject(p)\n");
        let targets = "if(APP)\n  add_executable(app main.cpp)\nendif()\n";
        let project = Project::new(&[("CMakeLists.txt", &format!("{start}{targets}"))]);
        explained(
            &project,
            "  Manually-specified variables were not used by the project:\n\n    _GLIBCXX_USE_CXX11_ABI\n",
        );
        assert_eq!(fixed(&project, "CMakeLists.txt"), format!("{start}{line}\n{targets}"));
    }
}

#[test]
fn the_log_finds_its_project_among_others() {
    let project = Project::new(&[
        ("one/Makefile", "app: a.o\n\tg++ $^ -o $@\n"),
        ("two/Makefile", "tool: a.o\n\tg++ $^ -o $@\n"),
        (".git/HEAD", ""),
    ]);
    let log = "a.o: undefined reference to `zeInit'\nmake: *** [Makefile:2: tool] Error 1";
    assert_eq!(places(&explained(&project, log)), ["two/Makefile:2 missing-library"]);
    project.write("one/Makefile", project.read("two/Makefile"));
    assert_eq!(places(&explained(&project, log)), ["missing-library"]);
    assert_eq!(project.found(&["one", "--build-log", "output.log"]), ["one/Makefile:2 missing-library"]);
}

#[test]
fn the_line_that_uses_a_package_is_blamed_for_its_abi() {
    let project = Project::new(&[
        (
            "CMakeLists.txt",
            "find_package(Tensor)\nadd_executable(app main.cpp)\ntarget_link_libraries(app Tensor::core m2)\n",
        ),
        ("third/TensorConfig.cmake", "target_compile_definitions(Tensor::core INTERFACE _GLIBCXX_USE_CXX11_ABI=0)\n"),
    ]);
    assert_eq!(places(&explained(&project, OLD_STRING)), ["CMakeLists.txt:3 cxx11-abi-mismatch"]);
}

#[test]
fn a_shared_library_is_blamed_for_its_own_link() {
    let script = "add_library(k SHARED k.cpp)\ntarget_compile_options(k PRIVATE -fsycl)\nadd_executable(app main.cpp)\ntarget_link_libraries(app k)\n";
    let log = "ld: libk.so: undefined reference to `sycl::_V1::event::wait()'\nmake: *** [CMakeFiles/app.dir/build.make:9: app] Error 1";
    assert_eq!(
        places(&explained(&Project::new(&[("CMakeLists.txt", script)]), log)),
        ["CMakeLists.txt:2 missing-fsycl"]
    );
}

#[test]
fn two_libraries_missing_from_one_target_are_two_causes() {
    let project = Project::new(&[("Makefile", "app: main.o\n\t$(CXX) $^ -o $@\n")]);
    let found = explained(
        &project,
        "main.o: undefined reference to `zeInit'\nmain.o: undefined reference to `GOMP_parallel'\nmake: *** [Makefile:2: app] Error 1",
    );
    assert_eq!(places(&found), ["Makefile:2 missing-library"; 2]);
}

#[test]
fn targets_that_disagree_are_reported_before_a_build() {
    let script = "add_library(units units.cpp)\ntarget_compile_definitions(units PRIVATE _GLIBCXX_USE_CXX11_ABI=0)\nadd_executable(app main.cpp)\ntarget_link_libraries(app units)\n";
    let project = Project::new(&[("CMakeLists.txt", script), ("main.cpp", ""), ("units.cpp", "")]);
    let units =
        ("units", "g++ -D_GLIBCXX_USE_CXX11_ABI=0", "units.cpp", "ar qc libunits.a CMakeFiles/units.dir/units.cpp.o");
    configure(
        &project,
        "",
        &[units, ("app", "g++", "main.cpp", "g++ CMakeFiles/app.dir/main.cpp.o -o app libunits.a")],
    );
    assert_eq!(project.found(&[]), ["CMakeLists.txt:2 cxx11-abi-mismatch"]);
    configure(&project, "", &[units, ("app", "g++", "main.cpp", "g++ CMakeFiles/app.dir/main.cpp.o -o app")]);
    assert_eq!(project.found(&[]), [""; 0]);
}

#[test]
fn the_old_abi_is_only_a_fault_before_2025() {
    let project = Project::new(&[
        ("CMakeLists.txt", "add_definitions(-D_GLIBCXX_USE_CXX11_ABI=0)\nadd_executable(app main.cpp)\n"),
        ("main.cpp", KERNEL),
    ]);
    for (release, expected) in [("2024.2", vec!["CMakeLists.txt:1 cxx11-abi-mismatch"]), ("2025.3", vec![])] {
        let compiler = format!("/nowhere/compiler/{release}/bin/icpx -fsycl");
        let link = format!("{compiler} CMakeFiles/app.dir/main.cpp.o -o app");
        configure(&project, "", &[("app", &format!("{compiler} -D_GLIBCXX_USE_CXX11_ABI=0"), "main.cpp", &link)]);
        assert_eq!(project.found(&[]), expected);
    }
}

#[test]
fn the_cache_shows_a_macro_that_was_given_to_cmake() {
    let project = Project::new(&[("CMakeLists.txt", "project(p)\nadd_executable(app main.cpp)\n"), ("main.cpp", "")]);
    let cache = "_GLIBCXX_USE_CXX11_ABI:UNINITIALIZED=0\nMY_OPTION:UNINITIALIZED=ON";
    configure(&project, cache, &[("app", "g++", "main.cpp", "g++ CMakeFiles/app.dir/main.cpp.o -o app")]);
    assert_eq!(project.found(&[]), ["CMakeLists.txt:2 macro-passed-to-cmake"]);
    project
        .write("CMakeLists.txt", "project(p)\nadd_definitions(-D_GLIBCXX_USE_CXX11_ABI=${_GLIBCXX_USE_CXX11_ABI})\n");
    assert_eq!(project.found(&[]), [""; 0]);
}

#[test]
fn fsycl_at_one_step_needs_a_kernel_to_be_a_fault() {
    let project = Project::new(&[
        (
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nadd_executable(app main.cpp)\ntarget_compile_options(app PRIVATE -fsycl)\n",
        ),
        ("main.cpp", KERNEL),
    ]);
    configure(&project, "", &[("app", "icpx -fsycl", "main.cpp", "icpx CMakeFiles/app.dir/main.cpp.o -o app")]);
    let found = project.check(&[]);
    assert_eq!(places(&found), ["CMakeLists.txt:3 missing-fsycl"]);
    assert!(words(&found).contains("target_link_options(app PRIVATE -fsycl)"));
    project.write("main.cpp", "#include <sycl/sycl.hpp>\nint main() { sycl::queue q; }\n");
    assert_eq!(project.found(&[]), [""; 0]);
}
