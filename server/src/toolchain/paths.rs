//! Paths as tools print them. They may come from another machine or system, so they stay text.

pub fn file_name(path: &str) -> &str {
    path.bytes().rposition(|byte| byte == b'/' || byte == b'\\').map_or(path, |at| &path[at + 1..])
}

pub fn parent(path: &str) -> &str {
    path[..path.len() - file_name(path).len()].trim_end_matches(['/', '\\'])
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

/// A file that is compiled by itself, unlike a header.
pub fn is_translation_unit(path: &str) -> bool {
    matches!(extension(path), "cpp" | "cc" | "cxx" | "c++" | "c" | "C" | "CPP" | "cu" | "hip" | "sycl" | "cppm" | "mm")
}

pub fn is_object(path: &str) -> bool {
    matches!(extension(path), "o" | "obj" | "lo")
}

pub fn is_archive(path: &str) -> bool {
    matches!(extension(path), "a" | "lib")
}

pub fn is_shared_library(path: &str) -> bool {
    matches!(extension(path), "so" | "dylib" | "dll" | "pyd") || file_name(path).contains(".so.")
}

/// `build/libgrid.so.1`, `grid.lib` and `-lgrid` all give `grid`. A program gives its own name.
pub fn library_name(path: &str) -> &str {
    if let Some(name) = path.strip_prefix("-l") {
        return name.strip_prefix(':').map_or(name, library_name);
    }
    let name = file_name(path);
    if !is_archive(name) && !is_shared_library(name) {
        return name.strip_suffix(".exe").unwrap_or(name);
    }
    let stem = name.split_once(".so.").or_else(|| name.rsplit_once('.')).map_or(name, |(stem, _)| stem);
    stem.strip_prefix("lib").unwrap_or(stem)
}

/// What a source and its objects share: `main` for `main.cpp.o`, `main.obj` and icpx's `main-27e51e.o`.
pub fn unit_name(path: &str) -> &str {
    let mut name = file_name(path);
    while is_object(name) || is_translation_unit(name) || extension(name) == "bc" {
        name = &name[..name.len() - extension(name).len() - 1];
    }
    match name.rsplit_once('-') {
        Some((stem, tag)) if tag.len() == 6 && tag.bytes().all(|byte| byte.is_ascii_hexdigit()) => stem,
        _ => name,
    }
}

/// The target in a path such as `CMakeFiles/viewer.dir/main.cpp.o`.
pub fn cmake_target(path: &str) -> Option<&str> {
    let end = path.find(".dir/").or_else(|| path.find(".dir\\"))?;
    Some(file_name(&path[..end])).filter(|name| !name.is_empty())
}

/// Whether it looks like a header of a compiler, a standard library or an installed package.
pub fn is_toolchain_header(path: &str) -> bool {
    const PARENTS: [&str; 9] = ["c++", "sycl", "CL", "oneapi", "hipSYCL", "AdaptiveCpp", "tbb", "SYCL", "boost"];
    let (mut previous, mut in_toolkit) = ("", false);
    let mut folders = parent(path).split(['/', '\\']).filter(|folder| !folder.is_empty());
    path.starts_with('<')
        || folders.any(|folder| {
            let found = match (std::mem::replace(&mut previous, folder), folder) {
                ("usr" | "local", "include") | ("lib" | "lib64", "clang" | "gcc") => true,
                (_, "site-packages" | "dist-packages" | "sysroot" | "Windows Kits" | "Microsoft Visual Studio") => true,
                ("include", _) => PARENTS.contains(&folder),
                _ => in_toolkit && folder == "include" || folder.ends_with(".sdk"),
            };
            in_toolkit |= folder.eq_ignore_ascii_case("oneapi");
            found
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_across_spellings() {
        for path in ["build/libgrid.so.1.2", "C:\\x\\grid.lib", "-lgrid", "-l:libgrid.a", "grid.exe"] {
            assert_eq!(library_name(path), "grid");
        }
        for path in ["CMakeFiles/a.dir/main.cpp.o", "main.obj", "/tmp/icpx-1/main-27e51e.o", "main-e6dd84.cpp"] {
            assert_eq!(unit_name(path), "main");
        }
        assert_eq!(cmake_target("src\\CMakeFiles\\viewer.dir\\main.cpp.obj"), Some("viewer"));
    }
}
