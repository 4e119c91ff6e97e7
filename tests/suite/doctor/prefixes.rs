//! Virtual environments and conda environments.

use super::*;

const GPU: &str = "intel_gpu; level_zero_loader; level_zero_driver";

#[test]
fn a_sourced_toolkit_beats_the_run_path_of_a_wheel() {
    let machine = Machine::new(&format!("base_system; toolkit_2025_1; wheels_2025_3 {VENV}; {GPU}"));
    machine.is_healthy("", VENV);
    machine.is_healthy(&format!("VIRTUAL_ENV={VENV}"), "");
    machine.change("cd root/home/dev/venv/lib/python3.11/site-packages; cp -r solver other");
    let diagnosis = machine.examine(SETVARS_2025_1, VENV);
    diagnosis.finds("error shadowed-runtime", &["libur_loader.so.0", "LIBUR_LOADER_0.12", LIB_2025_1]).is_cured();
}

#[test]
fn what_a_package_or_its_host_supplies_is_not_missing() {
    let machine =
        Machine::new(&format!("base_system; ocl_icd_loader $SYSTEM /etc/OpenCL/vendors; wheels_2025_3 {VENV}; {GPU}"));
    machine.change(
        r#"site=/home/dev/venv/lib/python3.11/site-packages
           elf $site/maths/lib/libmaths.so.2 soname=libmaths.so.2 needs=libsycl.so.8 uses=$GET_DEVICES
           elf $site/tensors/_C.so soname=_C.so needs=libmaths.so.2 uses=PyModule_Create2
           elf /gone/libgone.so soname=libgone.so; elf $site/unrelated/_x.so soname=_x.so needs=libgone.so"#,
    );
    machine.is_healthy("", VENV);
    machine.change(
        r#"site=/home/dev/venv/lib/python3.11/site-packages; newer=_ZN3tbb6detail2r15newerEv
           elf $SYSTEM/libtbb.so.12 soname=libtbb.so.12; elf /home/dev/venv/lib/libtbb.so.12 soname=libtbb.so.12 defines=$newer
           elf $site/arrays/libinner.so soname=libinner.so needs='libsycl.so.8 libtbb.so.12' uses=$newer
           elf $site/arrays/_outer.so soname=_outer.so needs=libinner.so 'rpath=$ORIGIN:$ORIGIN/../../..'"#,
    );
    machine.is_healthy("", VENV);
    let alone = "/home/dev/venv/lib/python3.11/site-packages/maths/lib/libmaths.so.2";
    machine.examine("", alone).finds("error runtime-library-not-found", &["/home/dev/venv/lib"]).is_cured();
    machine.change(
        "plugin_runtime /gone 7.2.0 '' $GET_DEVICES
         elf /home/dev/venv/lib/python3.11/site-packages/old/_y.so soname=_y.so needs=libsycl.so.7",
    );
    machine.examine("", VENV).finds("error sycl-runtime-mismatch", &["libsycl.so.7", "libsycl.so.8", "_y.so"]);
}

#[test]
fn the_cxx_library_of_a_conda_environment_can_hide_the_gpu() {
    let machine = Machine::new(&format!(
        r#"base_system; ocl_icd_loader $SYSTEM /etc/OpenCL/vendors; wheels_2025_3 /env; {GPU}; opencl_gpu_driver
           mkdir root/env/conda-meta; elf /env/lib/libstdc++.so.6 soname=libstdc++.so.6 defines="$CXX_GCC_11""#
    ));
    machine
        .examine("", "/env")
        .finds("error libstdcxx-too-old", &["GLIBCXX_3.4.30", "conda install -p /env"])
        .is_cured();
}

#[test]
fn the_cpu_driver_of_a_wheel_needs_registering_and_its_loader_needs_the_maths_libraries() {
    let machine = Machine::new(&format!(
        "base_system; venv {VENV}; lib={VENV}/lib; intel_math $lib $R2026; umf $lib $lib 1.2.0 'runpath=$ORIGIN'; runtime_2026 $lib"
    ));
    machine.examine("", VENV).finds("error no-device", &["intel-opencl-rt"]);
    machine.change(&format!(
        "khronos_loader {VENV}/lib $R2026; cpu_driver {VENV}/lib {VENV}/lib $R2026 2026.22.11.0 'runpath=$ORIGIN'
         put {VENV}/etc/OpenCL/vendors/intel-cpu.icd /opt/anaconda1anaconda2anaconda3/lib/libintelocl.so"
    ));
    let registered = format!("OCL_ICD_FILENAMES={VENV}/lib/libintelocl.so");
    machine.examine("", VENV).finds("error no-device", &[&registered]).is_cured();
    machine
        .examine(&format!("OCL_ICD_VENDORS={VENV}/etc/OpenCL/vendors"), VENV)
        .finds("error no-device", &["anaconda1"])
        .is_cured();
    machine.is_healthy(&registered, VENV);
    let only_cpu = format!("{registered} ONEAPI_DEVICE_SELECTOR=opencl:cpu");
    machine
        .examine(&only_cpu, VENV)
        .finds("error runtime-library-not-found", &["libsvml.so", "libOpenCL.so.1"])
        .is_cured();
    machine
        .change(&format!("python_program /usr/bin/python3.11; extension {VENV} libsycl.so.9 $R2026"))
        .is_healthy(&only_cpu, VENV);
}

#[test]
fn a_whole_toolkit_is_a_prefix() {
    let machine = Machine::new(&format!("{TOOLKIT}; link $ONEAPI/compiler/loop .."));
    machine.is_healthy(SETVARS, "/opt/intel/oneapi");
    machine.is_healthy(SETVARS, "/opt/intel/oneapi/compiler/latest");
    machine.is_healthy(SETVARS, "/etc");
}
