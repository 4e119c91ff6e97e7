# The parts of stand-in machines, built under ./root: stubs with real sonames, run paths and symbol versions, and
# no code. Device nodes and sysfs entries are plain files. Needs gcc and coreutils on x86-64 Linux.
set -euo pipefail
mkdir -p root stubs

# elf PATH [KEY=VALUE...] builds a stub library, or a program if there is no soname.
# `needs` links the latest stub of each soname; `defines` takes NAME or NAME@VERSION.
elf() {
  local file=root$1 soname='' needs='' defines='' uses='' strings='' rpath='' runpath='' release=''
  local "${@:2}"
  local flags=(-nostdlib -Wl,--no-as-needed,--allow-shlib-undefined,-z,noexecstack,-rpath-link,stubs) item
  local -A versions=()
  [[ -d ${file%/*} ]] || mkdir -p "${file%/*}"
  {
    [[ -z $release ]] || echo ".ident \"Intel(R) oneAPI DPC++/C++ Compiler ${release%.*} ($release)\""
    [[ -n $soname ]] || defines+=' _start'
    for item in $defines; do
      [[ $item != *@* ]] || versions[${item#*@}]+="${item%@*};"
      echo ".text; .globl ${item%@*}; .type ${item%@*},%function; ${item%@*}: .long 0"
    done
    for item in $uses; do echo ".data; .dc.a $item"; done
    for item in $strings; do echo ".section .rodata; .byte 0; .asciz \"$item\""; done
    if [[ $uses == *__sycl_register_lib* ]]; then
      echo '.section "__CLANG_OFFLOAD_BUNDLE__sycl-spir64","a"; .long 0x07230203'
      echo '.section .tgtimg,"a"; .quad 0, 4'
    fi
  } > stubs/stub.s
  if ((${#versions[@]})); then
    for item in "${!versions[@]}"; do echo "$item { ${versions[$item]} };"; done > stubs/stub.map
    flags+=(-Wl,--version-script,stubs/stub.map)
  fi
  if [[ -n $soname ]]; then flags+=(-shared "-Wl,-soname,$soname"); else flags+=(-rdynamic); fi
  [[ -z $rpath ]] || flags+=("-Wl,--disable-new-dtags,-rpath,$rpath")
  [[ -z $runpath ]] || flags+=("-Wl,--enable-new-dtags,-rpath,$runpath")
  for item in $needs; do flags+=("stubs/$item"); done
  gcc stubs/stub.s "${flags[@]}" -o "$file"
  [[ -z $soname ]] || ln -sf "../$file" "stubs/$soname"
  [[ -z $soname || -e ${file%/*}/$soname ]] || ln -s "${file##*/}" "${file%/*}/$soname"
}

put() { mkdir -p "root${1%/*}" && echo "${2-}" > "root$1"; }

link() { mkdir -p "root${1%/*}" && ln -s "$2" "root$1"; }

# pci ADDRESS VENDOR DEVICE CLASS [DRIVER [DRM_NODE...]]
pci() {
  local device=/sys/devices/pci0000:00/$1 node
  put "$device/vendor" "$2"
  put "$device/device" "$3"
  put "$device/class" "$4"
  link "/sys/bus/pci/devices/$1" "../../../devices/pci0000:00/$1"
  [[ -n ${5-} ]] || return 0
  mkdir -p "root/sys/bus/pci/drivers/$5"
  link "$device/driver" "../../../bus/pci/drivers/$5"
  for node in "${@:6}"; do
    link "$device/drm/$node/device" "../../../$1"
    link "/sys/class/drm/$node" "../../devices/pci0000:00/$1/drm/$node"
  done
}

nodes() { local node; for node; do put "/dev/$node"; done; }

CXX_GCC_11='_Znwm@GLIBCXX_3.4 _ZNSt13runtime_errorC1EPKc@GLIBCXX_3.4.21 _ZNSt6thread6_StateD2Ev@GLIBCXX_3.4.22
  _ZSt28__throw_bad_array_new_lengthv@GLIBCXX_3.4.29'
CXX_WAIT=_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE

SYSTEM=/usr/lib/x86_64-linux-gnu
base_system() {
  link /lib usr/lib
  link /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/ld-linux-x86-64.so.2
  elf $SYSTEM/ld-linux-x86-64.so.2 soname=ld-linux-x86-64.so.2
  elf $SYSTEM/libc.so.6 soname=libc.so.6 needs=ld-linux-x86-64.so.2 defines=malloc@GLIBC_2.2.5
  elf $SYSTEM/libstdc++.so.6.0.30 soname=libstdc++.so.6 needs=libc.so.6 uses=malloc \
    defines="$CXX_GCC_11 $CXX_WAIT@GLIBCXX_3.4.30"
  put /etc/ld.so.conf 'include /etc/ld.so.conf.d/*.conf'
  put /etc/ld.so.conf.d/x86_64-linux-gnu.conf $'/lib/x86_64-linux-gnu\n/usr/lib/x86_64-linux-gnu'
  put /etc/group $'root:x:0:\nvideo:x:44:dev\nrender:x:105:dev'
  nodes null
  pci 0000:00:00.0 0x8086 0x09a2 0x060000
}

GET_DEVICES=_ZN4sycl3_V16device11get_devicesENS0_4info11device_typeE

SINCE_2025_3=_ZN4sycl3_V16detail26createKernelNameBasedCacheEv

OPENCL_3='clGetPlatformIDs@OPENCL_1.0 clCompileProgram@OPENCL_1.2 clSVMAlloc@OPENCL_2.0
  clCreateProgramWithIL@OPENCL_2.1 clCreateBufferWithProperties@OPENCL_3.0'

# intel_math DIR RELEASE
intel_math() {
  elf "$1/libintlc.so.5" soname=libintlc.so.5 release="$2" needs=libc.so.6
  elf "$1/libsvml.so" soname=libsvml.so release="$2" needs=libintlc.so.5
}

# khronos_loader DIR RELEASE
khronos_loader() {
  elf "$1/libOpenCL.so.1" soname=libOpenCL.so.1 release="$2" needs='libsvml.so libintlc.so.5' defines="$OPENCL_3" \
    strings='OCL_ICD_FILENAMES OCL_ICD_VENDORS /etc/OpenCL/vendors'
}

# cpu_driver DIR TBB_DIR RELEASE SONAME_VERSION [KEY=VALUE...]
TBB_BUILT_WITH=2024.2.0.20240602
cpu_driver() {
  elf "$2/libtbb.so.12" soname=libtbb.so.12 release=$TBB_BUILT_WITH needs=libstdc++.so.6 uses=_Znwm
  elf "$1/libintelocl.so.$4" soname="libintelocl.so.$4" release="$3" needs='libtbb.so.12 libsvml.so libintlc.so.5' \
    defines='clGetExtensionFunctionAddress clIcdGetPlatformIDsKHR clGetPlatformInfo' "${@:5}"
  link "$1/libintelocl.so" "libintelocl.so.$4"
}

# umf DIR HWLOC_DIR VERSION RUN_PATH
umf() {
  elf "$2/libhwloc.so.15" soname=libhwloc.so.15 needs=libc.so.6 defines=hwloc_topology_init
  elf "$1/libumf.so.$3" soname="libumf.so.${3%%.*}" needs=libhwloc.so.15 uses=hwloc_topology_init \
    defines=umfPoolCreate@UMF_1.0 "$4"
}

# adapter DIR BACK_END VERSION RELEASE NEEDS USES RUN_PATH
adapter() {
  elf "$1/libur_adapter_$2.so.$3" soname="libur_adapter_$2.so.0" release="$4" "$7" \
    needs="$5 libsvml.so libstdc++.so.6 libintlc.so.5" uses="$6 umfPoolCreate _Znwm" \
    defines="urGetPlatformProcAddrTable@LIBUR_ADAPTER_${2^^}_0.0"
}

# runtime_2025_3 DIR rpath|runpath; the maths libraries, UMF and an OpenCL loader come first.
R2025_3=2025.3.2.20260112
runtime_2025_3() {
  local beside="$2=\$ORIGIN/../lib"
  elf "$1/libur_loader.so.0.12.0" soname=libur_loader.so.0 release=$R2025_3 "$beside" \
    needs='libsvml.so libstdc++.so.6 libintlc.so.5' defines=urAdapterGet@LIBUR_LOADER_0.12
  elf "$1/libsycl.so.8.0.0" soname=libsycl.so.8 release=$R2025_3 "$2=\$ORIGIN" \
    needs='libur_loader.so.0 libstdc++.so.6 libc.so.6' uses='urAdapterGet _ZNSt6thread6_StateD2Ev malloc' \
    defines="__sycl_register_lib $GET_DEVICES $SINCE_2025_3"
  adapter "$1" opencl 0.12.0 $R2025_3 'libOpenCL.so.1 libumf.so.1' 'clGetPlatformIDs clCreateProgramWithIL' "$beside"
  adapter "$1" level_zero 0.12.0 $R2025_3 libumf.so.1 '' "$beside"
  adapter "$1" level_zero_v2 0.12.0 $R2025_3 libumf.so.1 '' "$beside"
}

ONEAPI=/opt/intel/oneapi

toolkit_2025_3() {
  local lib=$ONEAPI/compiler/2025.3/lib
  intel_math $lib $R2025_3
  umf $ONEAPI/umf/1.0/lib $ONEAPI/tcm/1.4/lib 1.0.3 'runpath=$ORIGIN'
  khronos_loader $lib $R2025_3
  cpu_driver $lib $ONEAPI/tbb/2022.3/lib $R2025_3 2026.20.1.0 'runpath=$ORIGIN'
  runtime_2025_3 $lib runpath
  link $lib/libsycl.so libsycl.so.8
  link $ONEAPI/compiler/latest 2025.3
  put $ONEAPI/setvars.sh
}

# program_2025_3 PATH [KEY=VALUE...]
program_2025_3() {
  elf "$1" release=$R2025_3 needs='libstdc++.so.6 libsycl.so.8 libc.so.6' \
    uses="__sycl_register_lib $GET_DEVICES $SINCE_2025_3 _ZNSt13runtime_errorC1EPKc malloc" "${@:2}"
}

# ocl_icd_loader DIR VENDORS_DIR [KEY=VALUE...]
ocl_icd_loader() {
  elf "$1/libOpenCL.so.1.0.0" soname=libOpenCL.so.1 needs=libc.so.6 defines="$OPENCL_3" \
    strings="OCL_ICD_VENDORS OPENCL_VENDOR_PATH $2" "${@:3}"
}

level_zero_loader() {
  elf $SYSTEM/libze_loader.so.1.21.9 soname=libze_loader.so.1 needs=libstdc++.so.6 \
    uses=_ZSt28__throw_bad_array_new_lengthv defines='zeInit zeInitDrivers zeDriverGet' strings=libze_intel_gpu.so.1
}

level_zero_driver() {
  elf $SYSTEM/libigdgmm.so.12 soname=libigdgmm.so.12 needs=libstdc++.so.6
  elf $SYSTEM/libigc.so.1 soname=libigc.so.1 needs=libstdc++.so.6
  elf $SYSTEM/libigdfcl.so.1 soname=libigdfcl.so.1 needs=libstdc++.so.6
  elf $SYSTEM/libze_intel_gpu.so.1 soname=libze_intel_gpu.so.1 needs='libigdgmm.so.12 libstdc++.so.6' \
    uses=$CXX_WAIT defines=zeGetGlobalProcAddrTable strings='libigc.so.1 libigdfcl.so.1'
}

opencl_gpu_driver() {
  elf $SYSTEM/intel-opencl/libigdrcl.so soname=libigdrcl.so needs='libigdgmm.so.12 libstdc++.so.6' \
    uses=$CXX_WAIT defines='clGetExtensionFunctionAddress clIcdGetPlatformIDsKHR clGetPlatformInfo'
  put /etc/OpenCL/vendors/intel.icd $SYSTEM/intel-opencl/libigdrcl.so
}

# python_program PATH [KEY=VALUE...]
python_program() { elf "$1" needs=libc.so.6 uses=malloc defines=PyModule_Create2 "${@:2}"; }

# wheels PREFIX NAME-VERSION...; wheels hold copies where other installs hold links.
wheels() {
  local file package
  for file in "root$1"/lib/lib*.so*; do
    [[ ! -L $file ]] || cp --remove-destination "$(realpath "$file")" "$file"
  done
  put "$1/lib/libintlc.so" 'INPUT (libintlc.so.5)'
  for package in "${@:2}"; do
    put "$1/lib/python3.11/site-packages/$package.dist-info/METADATA" "Name: ${package%-*}"$'\n'"Version: ${package#*-}"
  done
}

# extension PREFIX SYCL_SONAME RELEASE
extension() {
  local name=_kernels.cpython-311-x86_64-linux-gnu.so
  elf "$1/lib/python3.11/site-packages/solver/$name" soname=$name release="$3" 'rpath=$ORIGIN/../../..' \
    needs="libsvml.so libstdc++.so.6 libintlc.so.5 $2 libc.so.6" defines=PyInit__kernels \
    uses="__sycl_register_lib $GET_DEVICES PyModule_Create2"
}

toolkit_2025_1() {
  local lib=$ONEAPI/compiler/2025.1/lib release=2025.1.0.20250317 beside='runpath=$ORIGIN/../lib'
  intel_math $lib $release
  umf $ONEAPI/umf/0.10/lib $ONEAPI/tcm/1.3/lib 0.10.0 'runpath=$ORIGIN'
  khronos_loader $lib $release
  elf $lib/libur_loader.so.0.11.10 soname=libur_loader.so.0 release=$release "$beside" \
    needs='libsvml.so libstdc++.so.6 libintlc.so.5' defines=urAdapterGet@LIBUR_LOADER_0.11
  elf $lib/libsycl.so.8.0.0 soname=libsycl.so.8 release=$release "$beside" \
    needs='libur_loader.so.0 libstdc++.so.6' uses=urAdapterGet defines="__sycl_register_lib $GET_DEVICES"
  adapter $lib opencl 0.11.10 $release 'libOpenCL.so.1 libumf.so.0' 'clGetPlatformIDs clCreateProgramWithIL' "$beside"
  put $ONEAPI/setvars.sh
}

# runtime_2026 DIR; libsycl holds the Unified Runtime loader and the OpenCL adapter.
R2026=2026.2.1.20261118
runtime_2026() {
  elf "$1/libur_loader.so.0.12.0" soname=libur_loader.so.0 release=$R2026 'runpath=$ORIGIN' \
    needs='libstdc++.so.6 libsvml.so libintlc.so.5' defines=urAdapterGet@LIBUR_LOADER_0.12
  elf "$1/libsycl.so.9.0.0" soname=libsycl.so.9 release=$R2026 'runpath=$ORIGIN' \
    needs='libstdc++.so.6 libc.so.6' uses='_ZNSt6thread6_StateD2Ev malloc' defines="__sycl_register_lib $GET_DEVICES" \
    strings='libur_adapter_level_zero.so.0 libur_adapter_level_zero_v2.so.0 libur_adapter_opencl.so.0 libOpenCL.so.1'
  adapter "$1" level_zero 0.12.0 $R2026 libumf.so.1 '' 'runpath=$ORIGIN'
  adapter "$1" level_zero_v2 0.12.0 $R2026 libumf.so.1 '' 'runpath=$ORIGIN'
}

# venv PREFIX
venv() {
  python_program /usr/bin/python3.11
  link "$1/bin/python" /usr/bin/python3.11
  link "$1/lib64" lib
  put "$1/pyvenv.cfg" $'home = /usr/bin\nversion = 3.11.2'
}

# plugin_runtime DIR SYCL_VERSION RELEASE DEFINES [KEY=VALUE...]; an OpenCL loader comes first.
plugin_runtime() {
  elf "$1/libsycl.so.$2" soname="libsycl.so.${2%%.*}" release="$3" needs='libstdc++.so.6 libc.so.6' uses=_Znwm \
    defines="__sycl_register_lib $4" strings='libpi_opencl.so libpi_level_zero.so libpi_cuda.so libpi_hip.so' "${@:5}"
  elf "$1/libpi_opencl.so" soname=libpi_opencl.so release="$3" needs=libOpenCL.so.1 \
    uses='clGetPlatformIDs clCreateProgramWithIL' defines=piPluginInit "${@:5}"
}

# old_opencl_loader DIR DEFINES; as in old CUDA toolkits, it reads no variable.
old_opencl_loader() { elf "$1/libOpenCL.so.1" soname=libOpenCL.so.1 defines="$2" strings=/etc/OpenCL/vendors; }

intel_gpu() {
  pci 0000:03:00.0 0x8086 0x56a0 0x030000 i915 card0 renderD128
  nodes dri/card0 dri/renderD128
}

# wheels_2025_3 PREFIX; without the OpenCL loader and the CPU driver, which are another wheel.
wheels_2025_3() {
  venv "$1"
  intel_math "$1/lib" $R2025_3
  umf "$1/lib" "$1/lib" 1.0.3 'runpath=$ORIGIN'
  runtime_2025_3 "$1/lib" runpath
  extension "$1" libsycl.so.8 $R2025_3
  wheels "$1" intel_sycl_rt-2025.3.2
}
