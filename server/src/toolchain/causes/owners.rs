//! The libraries that are known by the names of their symbols.

use super::undefined::Case;
use crate::toolchain::evidence::Link;
use crate::toolchain::paths::{self, file_name};

pub struct Owner {
    pub title: &'static str,
    prefixes: &'static [&'static str],
    /// What shows on a link line that it is there already.
    marks: &'static [&'static str],
    pub flags: &'static str,
    /// The package to find, and its target.
    pub cmake: Option<(&'static str, &'static str)>,
}

const OWNERS: [Owner; 17] = [
    Owner {
        title: "oneMKL",
        prefixes: &["oneapi::mkl::", "mkl::"],
        marks: &["mkl_sycl", "-qmkl", "MKL_SYCL", "MKL_DPCPP", "onemkl"],
        flags: "-qmkl",
        cmake: Some(("MKL", "MKL::MKL_SYCL")),
    },
    Owner {
        title: "oneMKL",
        prefixes: &["mkl_", "MKL_", "Dfti", "vsl^"],
        marks: &["mkl_core", "mkl_rt", "-qmkl", "MKL::"],
        flags: "-qmkl",
        cmake: Some(("MKL", "MKL::MKL")),
    },
    Owner {
        title: "oneMath",
        prefixes: &["oneapi::math::"],
        marks: &["onemath"],
        flags: "-lonemath",
        cmake: Some(("oneMath", "ONEMATH::onemath")),
    },
    Owner {
        title: "oneTBB",
        prefixes: &["tbb::"],
        marks: &["tbb", "TBB::"],
        flags: "-ltbb",
        cmake: Some(("TBB", "TBB::tbb")),
    },
    Owner {
        title: "oneDNN",
        prefixes: &["dnnl_"],
        marks: &["dnnl"],
        flags: "-ldnnl",
        cmake: Some(("dnnl", "DNNL::dnnl")),
    },
    Owner {
        title: INTEL_RUNTIME,
        prefixes: &["__svml_", "_intel_fast_", "__intel_", "__libm_"],
        marks: &["svml", "icpx"],
        flags: "-lsvml -lirc -limf",
        cmake: None,
    },
    Owner {
        title: "the OpenMP runtime",
        prefixes: &["GOMP_", "omp_", "__kmpc_"],
        marks: &["openmp", "gomp", "iomp5", "-lomp", "OpenMP::"],
        flags: "-fopenmp",
        cmake: Some(("OpenMP", "OpenMP::OpenMP_CXX")),
    },
    Owner {
        title: "the OpenCL loader",
        prefixes: &["cl^"],
        marks: &["OpenCL"],
        flags: "-lOpenCL",
        cmake: Some(("OpenCL", "OpenCL::OpenCL")),
    },
    Owner {
        title: "the Level Zero loader",
        prefixes: &["ze^", "zes^", "zet^"],
        marks: &["ze_loader"],
        flags: "-lze_loader",
        cmake: None,
    },
    Owner {
        title: "the AdaptiveCpp runtime",
        prefixes: &["hipsycl::rt::", "hipsycl::common::", "acpp::rt::"],
        marks: &["acpp", "hipSYCL", "syclcc"],
        flags: "-lacpp-rt",
        cmake: Some(("AdaptiveCpp", "AdaptiveCpp::acpp-rt")),
    },
    Owner {
        title: "the ComputeCpp runtime",
        prefixes: &["cl::sycl::"],
        marks: &["ComputeCpp", "sycl"],
        flags: "-lComputeCpp",
        cmake: Some(("ComputeCpp", "ComputeCpp::ComputeCpp")),
    },
    Owner {
        title: "the CUDA runtime",
        prefixes: &["cuda^", "__cuda^"],
        marks: &["cudart", "nvcc"],
        flags: "-lcudart",
        cmake: Some(("CUDAToolkit", "CUDA::cudart")),
    },
    Owner {
        title: "MPI",
        prefixes: &["MPI_", "ompi_"],
        marks: &["mpi", "MPI::"],
        flags: "-lmpi",
        cmake: Some(("MPI", "MPI::MPI_CXX")),
    },
    Owner {
        title: "the threads library",
        prefixes: &["pthread_"],
        marks: &["pthread"],
        flags: "-pthread",
        cmake: Some(("Threads", "Threads::Threads")),
    },
    Owner {
        title: "libdl",
        prefixes: &["dlopen", "dlsym", "dlclose", "dlerror", "dladdr"],
        marks: &["-ldl"],
        flags: "-ldl",
        cmake: None,
    },
    Owner {
        title: "the filesystem library of GCC 8 and earlier",
        prefixes: &["std::filesystem::", "std::experimental::filesystem::"],
        marks: &["stdc++fs"],
        flags: "-lstdc++fs",
        cmake: None,
    },
    Owner {
        title: STANDARD_LIBRARY,
        prefixes: &["std::", "__cxa_", "__gxx_", "__cxxabiv1::", "operator new", "operator delete"],
        marks: &["++", "icpx", "dpcpp", "cxx"],
        flags: "-lstdc++",
        cmake: None,
    },
];
pub const INTEL_RUNTIME: &str = "the support libraries of Intel's compiler";
pub const STANDARD_LIBRARY: &str = "the C++ standard library";

/// `^` in a prefix stands for a capital letter.
pub fn known_owner(case: &Case) -> Option<&'static Owner> {
    let name = &case.symbol.name;
    let matches = |prefix: &&str| match prefix.strip_suffix('^') {
        Some(start) => {
            case.symbol.parameters.is_none()
                && name.strip_prefix(start).is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_uppercase()))
        }
        None => name.starts_with(prefix),
    };
    let lacks_standard_library =
        || case.all.iter().any(|symbol| symbol.name.starts_with("__gxx_") || symbol.name.starts_with("operator "));
    let mut owners = OWNERS.iter().filter(|owner| owner.flags != "-lstdc++fs" || !lacks_standard_library());
    owners
        .find(|owner| owner.prefixes.iter().any(matches))
        .filter(|_| case.declarations.iter().all(|declared| !declared.is_definition))
}

/// The word of the link line that brings an owner in.
pub fn mark<'a>(link: &'a Link, owner: &Owner) -> Option<&'a str> {
    let words = link
        .command
        .as_ref()?
        .words
        .iter()
        .filter(|word| !word.starts_with("-L") && !word.starts_with("-I") && !word.contains("rpath"));
    let candidates = words.filter(|word| {
        !paths::is_object(word)
            && !paths::is_translation_unit(word)
            && link.command.as_ref().and_then(|command| command.output()) != Some(word)
    });
    candidates.map(String::as_str).find(|word| owner.marks.iter().any(|mark| file_name(word).contains(mark)))
}

pub fn lacks_known_owner(case: &Case) -> bool {
    !case.symbol.is_sycl()
        && case.link.command.is_some()
        && known_owner(case).is_some_and(|owner| mark(case.link, owner).is_none())
}
