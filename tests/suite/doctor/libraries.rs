//! Libraries that are missing, shadowed or too old.

use super::*;

const NOT_FOUND: &str = "error runtime-library-not-found";
const SHADOWED: &str = "error shadowed-runtime";
const MISMATCH: &str = "error sycl-runtime-mismatch";

#[test]
fn a_toolkit_that_is_partly_loaded_is_cured_in_one_step() {
    let machine = Machine::new(TOOLKIT);
    machine.is_healthy(SETVARS, APP);
    machine.is_healthy(SETVARS, "");
    machine.examine("", APP).finds(NOT_FOUND, &["libsycl.so.8", LIB_2025_3, "setvars.sh"]).is_cured();
    machine.examine("", "").finds(NOT_FOUND, &["source /opt/intel/oneapi/setvars.sh"]);
    for (component, library) in
        [("umf/1.0", "libumf.so.1"), ("tcm/1.4", "libhwloc.so.15"), ("tbb/2022.3", "libtbb.so.12")]
    {
        let shell = setvars(&format!(
            "LD_LIBRARY_PATH=${{LD_LIBRARY_PATH/$ONEAPI\\/{}\\/lib:/}}",
            component.replace('/', "\\/")
        ));
        machine.examine(&shell, APP).finds(NOT_FOUND, &[library, component]).is_cured();
    }
    let compiler_only = setvars(&format!("LD_LIBRARY_PATH={LIB_2025_3}"));
    machine.change("level_zero_loader; level_zero_driver; intel_gpu; program_2025_3 /home/dev/other");
    machine
        .examine(&compiler_only, "/home/dev/app /home/dev/other")
        .finds(NOT_FOUND, &["umf/1.0", "tcm/1.4", "tbb/"])
        .is_cured();
}

#[test]
fn a_library_that_is_nowhere_gets_its_package_and_its_other_sonames() {
    let machine = Machine::new(TOOLKIT);
    machine.change("rm root$ONEAPI/umf/1.0/lib/*; umf $ONEAPI/umf/0.10/lib $ONEAPI/tcm/1.3/lib 0.10.0 runpath=");
    machine.examine(SETVARS, APP).finds(NOT_FOUND, &["libumf.so.1", "libumf.so.0", "install UMF"]);
    machine.change("rm root$ONEAPI/compiler/2025.3/lib/libur_adapter*");
    machine.examine(SETVARS, APP).finds(NOT_FOUND, &["no back end", "libur_adapter_opencl.so.0"]);
    machine.change("rm -r root/opt");
    machine.examine("", APP).finds(NOT_FOUND, &["libsycl.so.8", "intel-sycl-rt==2025.*"]);
    machine.examine("", "").finds(NOT_FOUND, &["no SYCL runtime"]);
}

#[test]
fn an_older_runtime_is_a_shadow_only_if_a_better_one_is_installed() {
    let machine = Machine::new(&format!("{TOOLKIT}; toolkit_2025_1"));
    let in_front = setvars(&format!("LD_LIBRARY_PATH={LIB_2025_1}:$LD_LIBRARY_PATH"));
    machine
        .examine(&in_front, APP)
        .finds(SHADOWED, &[LIB_2025_1, "LD_LIBRARY_PATH", "createKernelNameBasedCache"])
        .is_cured();
    machine.examine(SETVARS_2025_1, APP).finds(SHADOWED, &[LIB_2025_1, LIB_2025_3]).is_cured();
    for library in ["libsycl.so.8", "libur_loader.so.0"] {
        let preloaded = setvars(&format!("LD_PRELOAD={LIB_2025_1}/{library}"));
        machine.examine(&preloaded, APP).finds(SHADOWED, &["LD_PRELOAD", LIB_2025_1]).is_cured();
    }
    let adapters = setvars(&format!("LD_LIBRARY_PATH+=:$ONEAPI/umf/0.10/lib UR_ADAPTERS_SEARCH_PATH={LIB_2025_1}"));
    machine.examine(&adapters, APP).finds(SHADOWED, &["UR_ADAPTERS_SEARCH_PATH"]).is_cured();
    machine.change("rm -r root$ONEAPI/compiler/2025.3");
    machine.examine(SETVARS_2025_1, APP).finds(MISMATCH, &["2025.1.0", "2025.3.2", "rebuild"]);
}

#[test]
fn other_releases_that_are_not_loaded_are_normal() {
    let machine = Machine::new(&format!("base_system; toolkit_2025_1; toolkit_2025_3; program_2025_3 {APP}"));
    machine.change(r#"elf /home/dev/old release=2025.1.0.1 needs=libsycl.so.8 uses="$GET_DEVICES""#);
    machine.is_healthy(SETVARS, "/home/dev/old /home/dev/app");
    machine.is_healthy(
        &setvars("LD_LIBRARY_PATH=/gone:$LD_LIBRARY_PATH:$ONEAPI/compiler/2024.0/lib LD_PRELOAD=/gone.so"),
        APP,
    );
    machine.is_healthy(&setvars("LD_LIBRARY_PATH+=:$ONEAPI/umf/0.10/lib CPATH=$ONEAPI/compiler/latest/lib"), APP);
    let mixed = machine.examine(&setvars("LIBRARY_PATH=$ONEAPI/compiler/2025.1/opt/lib"), APP);
    mixed.finds("warning mixed-toolchains", &["2025.1", "2025.3", "LIBRARY_PATH"]);

    machine.change(
        "intel_math /env/lib $R2025_3; umf /env/lib /env/lib 1.0.3 'rpath=$ORIGIN'; runtime_2025_3 /env/lib rpath
         ocl_icd_loader /env/lib /env/etc/OpenCL/vendors; put /env/etc/OpenCL/vendors/cpu.icd /env/lib/libintelocl.so
         cpu_driver /env/lib /env/lib $R2025_3 2026.20.1.0 'rpath=$ORIGIN'; program_2025_3 /env/bin/app 'rpath=$ORIGIN/../lib'",
    );
    machine.is_healthy(SETVARS_2025_1, "/env/bin/app");
    machine.change("rm -r root/opt; put /home/dev/.conda/environments.txt /env");
    machine.examine("HOME=/home/dev", APP).finds(NOT_FOUND, &["/env/lib"]).is_cured();
}

#[test]
fn another_soname_is_a_mismatch_and_two_of_them_crash() {
    let machine = Machine::new(TOOLKIT);
    machine.change(
        r#"plugin_runtime $ONEAPI/compiler/2024.2/lib 7.2.0 2024.2.1.20240711 $GET_DEVICES
           elf /home/dev/libold.so soname=libold.so release=2024.2.1.20240711 needs=libsycl.so.7 uses=$GET_DEVICES \
             runpath=$ONEAPI/compiler/2024.2/lib
           program_2025_3 /home/dev/both needs='libsycl.so.8 libold.so libstdc++.so.6 libc.so.6' 'runpath=$ORIGIN'"#,
    );
    let both = machine.examine(SETVARS, "/home/dev/both");
    both.finds(SHADOWED, &["libsycl.so.7", "libsycl.so.8", "rebuild /home/dev/libold.so"]);
    machine
        .examine(&setvars("LD_PRELOAD=$ONEAPI/compiler/2024.2/lib/libsycl.so.7"), APP)
        .finds(SHADOWED, &["LD_PRELOAD"])
        .is_cured();
    machine.change("elf /home/dev/libold.so soname=libold.so needs=libsycl.so.7");
    machine.examine(SETVARS, "/home/dev/both").finds(MISMATCH, &["\"help\": \"rebuild /home/dev/libold.so"]);
    let older = "LD_LIBRARY_PATH=$ONEAPI/compiler/2024.2/lib";
    machine.examine(older, APP).finds(MISMATCH, &["libsycl.so.7", "libsycl.so.8", "2024.2.1", "2025.3.2"]).is_cured();
    machine.change("rm -r root$ONEAPI/compiler/2025.3");
    machine.examine("", APP).finds(MISMATCH, &["libsycl.so.7", "intel-sycl-rt==2025.3.*"]);
}

#[test]
fn plugins_are_found_by_name_only_in_2022() {
    let machine = Machine::new(
        r#"base_system; intel_math /oneapi/lib ''; khronos_loader /oneapi/lib ''; cpu_driver /oneapi/lib /oneapi/lib '' 1.0
           plugin_runtime /oneapi/lib 5.7.0 2022.2.0.20220730 _ZN2cl4sycl1fEv; elf /old needs=libsycl.so.5
           plugin_runtime /opt/llvm/lib 7.1.0 '' $GET_DEVICES; elf /new needs=libsycl.so.7
           put /etc/OpenCL/vendors/cpu.icd libintelocl.so"#,
    );
    let (old_first, new_first) =
        ("LD_LIBRARY_PATH=/oneapi/lib:/opt/llvm/lib", "LD_LIBRARY_PATH=/opt/llvm/lib:/oneapi/lib");
    machine.examine(new_first, "/old").finds(SHADOWED, &["/opt/llvm/lib/libpi_opencl.so"]).is_cured();
    machine.is_healthy(old_first, "/old /new");

    let with = |more: &str| format!("{old_first} {more}");
    machine.is_healthy(&with("ONEAPI_DEVICE_SELECTOR=gpu"), "/old");
    machine.is_healthy(&with("SYCL_DEVICE_FILTER=host"), "/old");
    machine.is_healthy(&with("SYCL_DEVICE_FILTER=opencl:cpu"), "/old /new");
    machine
        .examine(&with("SYCL_DEVICE_FILTER=gpu"), "/old /new")
        .finds("error no-device", &["SYCL_DEVICE_FILTER"])
        .is_cured();
    let both = with("SYCL_DEVICE_FILTER=cpu ONEAPI_DEVICE_SELECTOR='*:cpu'");
    machine
        .examine(&both, "/new")
        .finds("error no-device", &["SYCL_DEVICE_FILTER", "ONEAPI_DEVICE_SELECTOR"])
        .is_cured();
}

#[test]
fn an_old_cxx_or_c_library_is_named_with_its_version() {
    let machine = Machine::new(TOOLKIT);
    machine.change(
        r#"program_2025_3 /home/dev/waits uses="$GET_DEVICES $CXX_WAIT"
           elf /old/libstdc++.so.6 soname=libstdc++.so.6 defines="$CXX_GCC_11"
           elf /new/libc.so.6 soname=libc.so.6 defines='malloc@GLIBC_2.2.5 strlcpy@GLIBC_2.38'
           program_2025_3 /home/dev/modern uses=strlcpy; rm -r root/new"#,
    );
    let shell = setvars("LD_LIBRARY_PATH+=:/old");
    machine.is_healthy(&shell, APP);
    machine
        .examine(&shell, "/home/dev/waits")
        .finds("error libstdcxx-too-old", &["GLIBCXX_3.4.30", "/old/"])
        .is_cured();
    machine.examine(SETVARS, "/home/dev/modern").finds("error libstdcxx-too-old", &["GLIBC_2.38", "rebuild"]);
}

#[test]
fn the_first_opencl_loader_decides() {
    let machine = Machine::new(TOOLKIT);
    machine.change(
        "old_opencl_loader /usr/local/cuda/lib64 'clGetPlatformIDs@OPENCL_1.0 clCompileProgram@OPENCL_1.2'
         old_opencl_loader /unversioned clGetPlatformIDs
         ocl_icd_loader /conda/lib /conda/etc/OpenCL/vendors",
    );
    let first = |directory: &str| setvars(&format!("LD_LIBRARY_PATH={directory}:$LD_LIBRARY_PATH"));
    let too_old = "error opencl-loader-too-old";
    machine
        .examine(&first("/usr/local/cuda/lib64"), APP)
        .finds(too_old, &["OPENCL_2.1", "move /usr/local/cuda/lib64"])
        .is_cured();
    machine.examine(&first("/unversioned"), APP).finds(too_old, &["clCreateProgramWithIL"]).is_cured();
    machine.examine(&first("/conda/lib"), APP).finds(SHADOWED, &["/conda/lib", "ignores OCL_ICD_FILENAMES"]).is_cured();
    machine.is_healthy(&setvars("LD_LIBRARY_PATH+=:/usr/local/cuda/lib64:/conda/lib"), APP);

    let driver = format!("{LIB_2025_3}/libintelocl.so");
    machine.change(&format!("put /vendors/cpu.icd {driver}"));
    for setting in [
        &format!("OCL_ICD_VENDORS={driver}"),
        "OCL_ICD_VENDORS=/vendors/cpu.icd",
        "OCL_ICD_VENDORS=/vendors",
        "OPENCL_VENDOR_PATH=/vendors",
    ] {
        machine.is_healthy(&format!("{} {setting}", first("/conda/lib")), APP);
    }
    machine.change(&format!("rm root{LIB_2025_3}/libOpenCL.so.1"));
    machine
        .examine(&first("/conda/lib"), APP)
        .finds("error no-device", &["/conda/etc/OpenCL/vendors", "ignores"])
        .is_cured();
    machine.change("rm -r root/conda root/usr/local");
    machine.examine(SETVARS, APP).finds("error no-device", &["libOpenCL.so.1", "install"]);
}

#[test]
fn a_foreign_file_on_the_path_is_skipped_and_a_damaged_one_is_not() {
    let machine = Machine::new(TOOLKIT);
    machine.change(&format!(
        r"mkdir root/arm root/cut; cp root{LIB_2025_3}/libsycl.so.8 root/arm; head -c 900 root/arm/libsycl.so.8 > root/cut/libsycl.so.8
          printf '\xb7' | dd of=root/arm/libsycl.so.8 bs=1 seek=18 conv=notrunc status=none"
    ));
    machine.is_healthy(&setvars("LD_LIBRARY_PATH=/arm:$LD_LIBRARY_PATH"), APP);
    machine
        .examine(&setvars("LD_LIBRARY_PATH=/cut:$LD_LIBRARY_PATH"), APP)
        .finds(SHADOWED, &["/cut/", "truncated"])
        .is_cured();
    machine.change(&format!("truncate -s 900 root{LIB_2025_3}/libintelocl.so"));
    machine.examine(SETVARS, APP).finds(NOT_FOUND, &["libintelocl.so", "truncated"]);
}

#[test]
fn a_cure_survives_any_directory_name() {
    let machine = Machine::new(TOOLKIT);
    machine.change(r#"mkdir -p "root/it's \$HOME é/intel"; mv root$ONEAPI "root/it's \$HOME é/intel""#);
    machine.examine(r#"HOME="/it's \$HOME é""#, APP).finds(NOT_FOUND, &["libsycl.so.8"]).is_cured();
    machine.change(r#"mv "root/it's \$HOME é" root/$'two\nlines é\e\''"#);
    machine.examine(r"HOME=$'/two\nlines é\e\''", APP).finds(NOT_FOUND, &["libsycl.so.8"]).is_cured();
}

#[test]
fn the_cpu_driver_needs_a_tbb_and_a_release_that_are_recent_enough() {
    let machine = Machine::new(&format!(
        r#"{TOOLKIT}; TBB_BUILT_WITH=''; cpu_driver /old /old 2022.2.0.20220730 2022.14.7.0
           newer=_ZN3tbb6detail2r127get_thread_reference_vertexEv
           elf $ONEAPI/tbb/2022.3/lib/libtbb.so.12 soname=libtbb.so.12 defines=$newer
           elf {LIB_2025_3}/libintelocl.so.2026.20.1.0 soname=libintelocl.so needs=libtbb.so.12 uses=$newer"#
    ));
    machine.is_healthy(SETVARS, APP);
    machine
        .examine(&setvars("OCL_ICD_FILENAMES=/old/libintelocl.so"), APP)
        .finds("warning mixed-toolchains", &["2022.2"])
        .is_cured();
    machine
        .examine(&setvars("LD_LIBRARY_PATH=/old:$LD_LIBRARY_PATH"), APP)
        .finds(SHADOWED, &["/old/libtbb.so.12"])
        .is_cured();
}
