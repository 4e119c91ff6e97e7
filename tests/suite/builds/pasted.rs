//! A few lines of output, with no project.

use sycl_analyzer::toolchain::Log;

use super::{explained, places, words};
use crate::support::Project;

#[track_caller]
fn gives(log: &str, rules: &[&str], mention: &str) {
    let found = explained(&Project::new(&[]), log);
    assert_eq!(places(&found), rules, "{}", words(&found));
    assert!(words(&found).contains(mention), "{}", words(&found));
}

#[test]
fn every_linker_is_read() {
    for (undefined, duplicate, not_found) in [
        (
            "a.cpp:(.text+0x5): undefined reference to `f(int)'",
            "b.cpp:(.text+0x0): multiple definition of `f(int)'; a.o:a.cpp:(.text+0x0): first defined here",
            "/usr/bin/ld: cannot find -lgrid",
        ),
        (
            "a.o:a.cpp:function main: error: undefined reference to 'f(int)'",
            "/usr/bin/ld.gold: error: b.o: multiple definition of 'f(int)'\n/usr/bin/ld.gold: a.o: previous definition here",
            "/usr/bin/ld.gold: error: cannot find -lgrid",
        ),
        (
            "ld.lld: error: undefined symbol: f(int)\n>>> referenced by a.cpp",
            "ld.lld: error: duplicate symbol: f(int)\n>>> defined at a.cpp",
            "ld.lld: error: unable to find library -lgrid",
        ),
        (
            "mold: error: undefined symbol: _Z1fi\n>>> referenced by a.cpp>>>  a.o:(main)",
            "mold: error: duplicate symbol: b.o: a.o: f(int)",
            "mold: fatal: library not found: grid",
        ),
        (
            "1>a.obj : error LNK2001: unresolved external symbol \"int __cdecl f(int)\" (?f@@YAHH@Z) [C:\\b\\a.vcxproj]",
            "b.obj : error LNK2005: \"int __cdecl f(int)\" (?f@@YAHH@Z) already defined in a.obj",
            "LINK : fatal error LNK1104: cannot open file 'grid.lib'",
        ),
        (
            "a.obj : error LNK2019: Verweis auf nicht aufgelöstes externes Symbol \"int __cdecl f(int)\"",
            "lld-link: error: duplicate symbol: int __cdecl f(int)",
            "LINK : fatal error LNK1181: 无法打开输入文件“grid.lib”",
        ),
        (
            "Undefined symbols for architecture arm64:\n  \"f(int)\", referenced from:\n      _main in a.o\nld: symbol(s) not found for architecture arm64",
            "duplicate symbol '__Z1fi' in:\n    a.o\n    b.o\nld: 1 duplicate symbols",
            "ld: library 'grid' not found",
        ),
    ] {
        gives(undefined, &["undefined-reference"], "`f(int)`");
        gives(duplicate, &["multiple-definition"], "`f(int)`");
        gives(not_found, &["missing-library"], "grid");
    }
}

#[test]
fn the_spelling_of_strings_is_only_a_lead() {
    let new = "f(std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >)";
    gives("a.o: undefined reference to `m::f(std::string const&)'", &["cxx11-abi-mismatch"], "would prove it");
    gives("ImportError: ext.so: undefined symbol: _ZN3c105ErrorC1ESs", &["cxx11-abi-mismatch"], "likely");
    gives(
        "a.o: undefined reference to `m::f(std::string)'\na.o: undefined reference to `m::G::G(int)'",
        &["undefined-reference"],
        "m::G",
    );
    gives(
        "a.o: undefined reference to `m::f(std::string)'\na.o: undefined reference to `m::name()'",
        &["cxx11-abi-mismatch"],
        "m::name",
    );
    gives(
        &format!("a.o: undefined reference to `{new}'\n$ nm -DC libf.so\n0000000000001119 T f(std::string)"),
        &["cxx11-abi-mismatch"],
        "twin",
    );
    gives(&format!("a.o: undefined reference to `{new}'"), &["undefined-reference"], "nm -DC");
    gives(&format!("  \"{new}\", referenced from:"), &["cxx-stdlib-mismatch"], "libc++");
    gives(
        "  \"f(std::__1::vector<int, std::__1::allocator<int>>)\", referenced from:",
        &["undefined-reference"],
        "f(std::vector<int>)",
    );
}

#[test]
fn runtimes_and_drivers_are_read() {
    for (log, rule, mention) in [
        (
            "ld: k.a(k.o): undefined reference to symbol '_ZN4sycl3_V15queue6memsetEPvim'\nld: /x/libsycl.so.7: error adding symbols: DSO missing from command line",
            "missing-fsycl",
            "-fsycl",
        ),
        (
            "ld: a.o: undefined reference to symbol 'pthread_create@@GLIBC_2.2.5'\nld: /lib/libpthread.so.0: error adding symbols: DSO missing from command line",
            "missing-library",
            "-lpthread",
        ),
        (
            "ld: libx.so: undefined reference to `std::ios_base_library_init()@GLIBCXX_3.4.32'",
            "libstdcxx-too-old",
            "GCC 13",
        ),
        ("./a: /lib/libc.so.6: version `GLIBC_2.38' not found (required by ./a)", "libstdcxx-too-old", "rebuild"),
        (
            "./a: /cuda/lib64/libOpenCL.so.1: version `OPENCL_2.1' not found (required by libx.so)",
            "opencl-loader-too-old",
            "/cuda/lib64",
        ),
        ("a.c:3: undefined reference to `clCreateProgramWithIL'", "opencl-loader-too-old", "loader"),
        (
            "a.c:3: undefined reference to `clCreateProgramWithIL'\na.c:4: undefined reference to `clFinish'",
            "missing-library",
            "-lOpenCL",
        ),
        (
            "ImportError: /o/libur_loader.so.0: version `LIBUR_LOADER_0.12' not found (required by libsycl.so.8)",
            "shadowed-runtime",
            "`/o`",
        ),
        (
            "$ export LD_LIBRARY_PATH=/o/compiler/2025.3/lib\n$ ./a\n./a: error while loading shared libraries: libsycl.so.7: cannot open shared object file",
            "sycl-runtime-mismatch",
            "2024",
        ),
        (
            "Linking started\nerror: Never resolved value found in function (Producer: 'LLVM21' Reader: 'LLVM 14')",
            "mixed-toolchains",
            "older",
        ),
        ("icpx: error: cannot find libdevice for sm_80; provide path", "missing-offload-tool", "sm_80"),
        ("icpx: error: missing AMDGPU architecture for SYCL offloading", "missing-offload-tool", "--offload-arch"),
        ("ld.lld: error: undefined hidden symbol: __ockl_get_group_id", "missing-offload-tool", "ROCm"),
        (
            "lld: error: undefined hidden symbol: drag(float)\nicpx: error: amdgcn-link command failed with exit code 1",
            "undefined-device-symbol",
            "drag",
        ),
        (
            "error: undefined reference to `_Z4dragf'\nerror: backend compiler failed build.",
            "undefined-device-symbol",
            "drag",
        ),
        ("Module <0x1>:  Unresolved Symbol <_Z4dragf>", "undefined-device-symbol", "drag(float)"),
        (
            "  what():  zeKernelCreate failed, ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED",
            "undefined-device-symbol",
            "SYCL_EXTERNAL",
        ),
        (
            "hipErrorNoBinaryForGpu: Unable to find code object for all current devices!",
            "no-device-image",
            "--offload-arch",
        ),
        (
            "[AdaptiveCpp Error] from x: No kernel launcher is present for requested backend",
            "no-device-image",
            "ACPP_TARGETS",
        ),
        (
            "error: Double type is not supported on this platform.\nin kernel: 'k'\nerror: backend compiler failed build.",
            "unsupported-aspect",
            "fp64",
        ),
        (
            "$ ONEAPI_DEVICE_SELECTOR=cuda:gpu ./a\n  what():  No device of requested type available.",
            "no-device",
            "cuda:gpu",
        ),
        (
            "Errore\tLNK2038\trilevata errata corrispondenza per 'RuntimeLibrary': il valore 'MD_DynamicRelease' non corrisponde al valore 'MDd_DynamicDebug' in a.obj",
            "msvc-runtime-mismatch",
            "/MDd",
        ),
        ("C:\\src\\a.cpp(7,3): error C2065: 'n': undeclared identifier [C:\\b\\a.vcxproj]", "compiler-error", "C2065"),
    ] {
        gives(log, &[rule], mention);
    }
}

#[test]
fn many_errors_inside_toolchain_headers_are_one_finding() {
    let errors = "icpx -fsycl k.cpp -o app\nIn file included from k.cpp:1:\n\
                  /o/compiler/2024.2/include/sycl/a.hpp:4:7: error: no matching function\n\
                  /o/compiler/2024.2/include/sycl/a.hpp:9:7: error: redefinition of 'Scope'";
    gives(errors, &["compiler-error"], "no matching function");
    gives(&format!("$ export CPATH=/o/compiler/2024.2/include\n{errors}"), &["mixed-toolchains"], "2024.2");
}

#[test]
fn powershell_records_are_unwrapped() {
    let log = "cmake : CMakeFiles/a.dir/a.cpp.obj:a.cpp:(.text+0x43): undefined reference \r\nto `m::f(std::string const&, \r\nint)'\r\n\
               At line:1 char:1\r\n+ cmake --build build 2>&1 > log\r\n+ ~~~~\r\n    + FullyQualifiedErrorId : NativeCommandError\r\n";
    gives(log, &["cxx11-abi-mismatch"], "m::f(std::string const&, int)");
}

#[test]
fn a_failure_never_reads_as_success() {
    for log in [
        "make: *** [Makefile:3: docs] Error 2",
        "/usr/bin/ld: a.o: relocation R_X86_64_32 against `n' can not be used when making a shared object",
        "CMake Error at CMakeLists.txt:4 (find_package):\n  Could not find a package configuration file.",
        "terminate called after throwing an instance of 'std::bad_alloc'\n  what():  std::bad_alloc",
        "1/1 Test #1: t ....***Failed    0.01 sec",
        "/bin/sh: 1: icpx: not found",
        "Traceback (most recent call last):\n  File \"a.py\", line 1\nRuntimeError: UR error",
        "##[error]Process completed with exit code 2.",
    ] {
        gives(log, &["unrecognised-failure"], log.lines().last().unwrap().rsplit(['*', ']', ' ']).next().unwrap());
    }
    let two = "a.o: undefined reference to `f()'\nmake: *** [Makefile:1: a] Error 1\nar: error: disk full\nmake: *** [Makefile:2: b] Error 1";
    gives(two, &["undefined-reference", "unrecognised-failure"], "disk full");
}

#[test]
fn alarming_words_are_no_failure() {
    for log in [
        "Change Dir: /b/CMakeFiles/CMakeScratch/TryCompile-x\nsrc.c:(.text+0x1): undefined reference to `pthread_create'\ngmake: *** [Makefile:1: cmTC_1/fast] Error 2\n-- Configuring done",
        "<LOADER>[INFO]: failed to load adapter with error: libur_adapter_cuda.so.0: cannot open shared object file",
        "make: [Makefile:9: clean] Error 1 (ignored)",
        "gpu_selector()          : No device of requested type available. Please chec...",
        "    7 | puts(\"undefined reference to `f'\");",
        "[ RUN      ] Errors.Thrown\nNo kernel named k was found\n[       OK ] Errors.Thrown (1 ms)",
        "$ ./a\nNo device of requested type 'info::device_type::gpu' available.\nFalling back to the CPU",
        "$ ./a\nerror: 0.001\n0 errors generated",
        "CMake Warning:\n  Manually-specified variables were not used by the project:\n\n    USE_FAST_PATH",
    ] {
        gives(log, &[], "");
    }
}

#[test]
fn only_a_build_of_the_same_target_supersedes_a_failure() {
    let read = |text: &str| Log::read(text.as_bytes()).unwrap();
    let failed = read(
        "[1/2] Building CXX object CMakeFiles/app.dir/a.cpp.o\nFAILED: CMakeFiles/app.dir/a.cpp.o\na.cpp:1:1: error: no",
    );
    assert!(failed.failed() && failed.failed_targets().contains("app"));
    assert!(read("[2/2] Linking CXX executable bin/app").supersedes(&failed));
    for unrelated in ["", "total 0", "[2/2] Linking CXX executable other"] {
        assert!(!read(unrelated).supersedes(&failed), "{unrelated}");
    }
}
