//! ld.bfd, gold, lld, mold, the MSVC and Apple linkers, and the dynamic loader.

use super::lines::is_number;
use super::reader::{Hit, QUOTES, Reader, Signature, first_word, last_field, quote, quoted};
use super::{Place, Reporter, Symptom, Undefined};
use crate::toolchain::paths;

const MAX_OBJECTS: usize = 8;

#[derive(Default)]
pub struct State {
    /// From ld.bfd's `in function` line, which comes before the references in that function.
    object: Option<String>,
    in_apple_list: bool,
}

pub const SIGNATURES: &[Signature] = &[
    ("undefined reference to symbol ", undefined_in_gnu),
    ("undefined reference to ", undefined_in_gnu),
    ("undefined reference: ", undefined_in_shared_library),
    ("undefined reference due to --no-allow-shlib-undefined: ", undefined_in_shared_library),
    ("undefined symbol: ", undefined_symbol),
    ("undefined hidden symbol: ", undefined_symbol),
    ("undefined protected symbol: ", undefined_symbol),
    // MSVC's tools speak the language of Windows, and only their codes and quotes stay the same.
    ("LNK2019", undefined_in_msvc),
    ("LNK2001", undefined_in_msvc),
    (", referenced from:", undefined_in_apple),
    ("ymbol not found: ", |reader, hit| {
        hit.before.contains("dyld").then_some(())?;
        undefined(reader, hit, without_underscore(first_word(hit.after)), None, None, Reporter::Loader)
    }),
    ("n function ", |reader, hit| {
        let object = last_field(hit.before.strip_suffix(['i', 'I'])?);
        is_binary(object).then(|| reader.linker.object = Some(quote(object)))
    }),
    ("DSO missing from command line", |reader, hit| {
        let library = last_field(hit.before.split(": error adding").next()?);
        if let Some(Symptom::Undefined(undefined)) = reader.last_symptom() {
            undefined.defined_in = Some(library.into());
        }
        Some(())
    }),
    ("multiple definition of ", |reader, hit| {
        let first = hit.after.split_once("; ").and_then(|(_, rest)| reference(rest.split(": first").next()?).0);
        let objects = reference(site(hit.before)).0.or(reader.linker.object.clone()).into_iter().chain(first).collect();
        duplicate(reader, hit, quoted(hit.after), objects)
    }),
    ("duplicate symbol", duplicate_symbol),
    ("LNK2005: ", |reader, hit| {
        let (symbol, other) = hit.after.split_once(" already defined in ")?;
        duplicate(reader, hit, msvc_symbol(symbol), vec![msvc_object(hit.before).into(), first_word(other).into()])
    }),
    ("Linking globals named ", |reader, hit| {
        let symptom =
            Symptom::Duplicate { symbol: quoted(hit.after).into(), objects: Vec::new(), in_device_code: true };
        reader.record(symptom, hit.line)
    }),
    ("cannot find -l", library_not_found),
    ("unable to find library -l", library_not_found),
    ("library not found: ", library_not_found),
    ("library not found for -l", library_not_found),
    ("ld: library '", library_not_found),
    ("LNK1104", library_not_found_in_msvc),
    ("LNK1181", library_not_found_in_msvc),
    (": cannot find ", library_file_not_found),
    (": cannot open ", library_file_not_found),
    ("error: could not open ", library_file_not_found),
    ("error: no such file or directory: ", library_file_not_found),
    (", needed by ", |reader, hit| {
        let (needed_by, _) = hit.after.split_once(", not found")?;
        let name = hit.before.rsplit(' ').next()?.into();
        reader.record(Symptom::DependencyNotFound { name, needed_by: needed_by.into() }, hit.line)
    }),
    ("LNK2038", msvc_mismatch),
    ("/failifmismatch: ", msvc_mismatch),
    (" not found (required by ", |reader, hit| {
        let (library, version) = hit.before.rsplit_once(": version ")?;
        let (library, version) = (last_field(library).into(), quoted(version).into());
        let required_by = hit.after.split(')').next()?.into();
        reader.record(Symptom::VersionNotFound { library, version, required_by }, hit.line)
    }),
    (" not defined in file ", |reader, hit| {
        let (head, version) = hit.before.rsplit_once(" version ")?;
        let required_by = last_field(head.rsplit_once(": symbol ")?.0).into();
        let (library, version) = (first_word(hit.after).into(), version.into());
        reader.record(Symptom::VersionNotFound { library, version, required_by }, hit.line)
    }),
    (": cannot open shared object file", |reader, hit| {
        let name = hit.before.rsplit([' ', '\'', '"', '(']).next()?;
        if let Some((program, _)) = hit.before.split_once(": error while loading shared libraries") {
            reader.job.program = Some(quote(last_field(program)));
        } else if is_tolerated(hit.before) {
            return Some(());
        }
        reader.record(Symptom::NotLoaded { name: name.into() }, hit.line)
    }),
    ("Library not loaded: ", |reader, hit| {
        reader.record(Symptom::NotLoaded { name: paths::file_name(first_word(hit.after)).into() }, hit.line)
    }),
];

/// The lines that say more about the symptom before them.
pub fn read_continuation(reader: &mut Reader, line: &str) -> Option<()> {
    if line.starts_with(">>>") {
        line.split(">>>").for_each(|part| _ = read_lld_detail(reader, part.trim()));
        return Some(());
    }
    if !reader.linker.in_apple_list {
        return None;
    }
    let object = line.rsplit(" in ").next().filter(|object| is_binary(object));
    reader.linker.in_apple_list = object.is_some();
    add_object(reader, object?);
    Some(())
}

fn read_lld_detail(reader: &mut Reader, detail: &str) -> Option<()> {
    let site = ["referenced by ", "defined at ", "defined in "].iter().find_map(|start| detail.strip_prefix(start));
    let site = site.unwrap_or(detail).trim_end_matches(" (disallowed by --no-allow-shlib-undefined)");
    // `main.cpp:3 (/full/main.cpp:3)`, `main.o:(main)`, or `grid.o:(f) in archive libgrid.a`.
    let site = site
        .strip_suffix(')')
        .and_then(|site| site.rsplit_once(" ("))
        .filter(|(short, _)| !short.contains('('))
        .map_or(site, |(_, full)| full);
    let (object, source) = reference(site);
    match (object, site.rsplit_once(" in archive ")) {
        (Some(member), Some((_, archive))) => add_object(reader, &format!("{archive}({member})")),
        (Some(object), None) => add_object(reader, &object),
        (None, _) => {}
    }
    if let Symptom::Undefined(undefined) = reader.last_symptom()?
        && undefined.source.is_none()
    {
        undefined.source = source;
    }
    Some(())
}

fn add_object(reader: &mut Reader, object: &str) {
    match reader.last_symptom() {
        Some(Symptom::Undefined(undefined)) => _ = undefined.user.get_or_insert_with(|| quote(object)),
        Some(Symptom::Duplicate { objects, .. }) if objects.len() < MAX_OBJECTS => objects.push(quote(object)),
        _ => {}
    }
}

fn undefined_in_gnu(reader: &mut Reader, hit: Hit) -> Option<()> {
    // A linker always says where. Only the start of a pasted line may have been lost.
    (hit.before.is_empty() || hit.before.trim_end().ends_with([':', ')'])).then_some(())?;
    if hit.before.ends_with("warning: ") || reader.is_flooded() {
        return Some(());
    }
    let (object, source) = reference(site(hit.before));
    let (symbol, version) = (
        quoted(hit.after),
        hit.after.contains("', version '").then(|| hit.after.rsplit(' ').next().map_or("", quoted)),
    );
    let symbol = version.map_or_else(|| symbol.into(), |version| format!("{symbol}@{version}"));
    let symbol = symbol.trim_end_matches(" [--no-allow-shlib-undefined]");
    let user = object.or_else(|| reader.linker.object.clone());
    undefined(reader, hit, symbol, user, source, Reporter::Gnu)
}

fn undefined_in_shared_library(reader: &mut Reader, hit: Hit) -> Option<()> {
    hit.before.contains("error").then_some(())?;
    undefined(reader, hit, hit.after, None, None, Reporter::Lld)
}

fn undefined_symbol(reader: &mut Reader, hit: Hit) -> Option<()> {
    let file = last_field(hit.before);
    if file == "error" {
        let (symbol, details) = hit.after.split_at(hit.after.find(">>> referenced").unwrap_or(hit.after.len()));
        // Older versions of mold name the object first.
        let (user, symbol) = match symbol.split_once(": ") {
            Some((object, symbol)) if is_binary(object) => (Some(object.to_owned()), symbol),
            _ => (None, symbol),
        };
        let reporter = if hit.before.contains("lld-link") { Reporter::Msvc } else { Reporter::Lld };
        undefined(reader, hit, symbol.trim(), user, None, reporter);
        read_continuation(reader, details);
        return Some(());
    }
    if file == "warning" || is_tolerated(hit.before) {
        return Some(());
    }
    (hit.before.is_empty() || hit.before.ends_with(": ")).then_some(())?;
    if let Some((program, _)) = hit.before.split_once(": symbol lookup error") {
        reader.job.program = Some(quote(last_field(program)));
    }
    let symbol = first_word(hit.after).trim_end_matches(')');
    let version = hit.after.split_once(", version ").map(|(_, version)| first_word(version));
    let symbol = version.map_or_else(|| symbol.into(), |version| format!("{symbol}@{version}"));
    let user = file.rsplit(['\'', '"']).next().filter(|file| !file.is_empty()).map(str::to_owned);
    undefined(reader, hit, &symbol, user, None, Reporter::Loader)
}

fn undefined_in_msvc(reader: &mut Reader, hit: Hit) -> Option<()> {
    let text = hit.after.split_once("external symbol ").map(|(_, text)| text);
    let text = text.or_else(|| Some(&hit.after[hit.after.find(['"', '“'])?..]));
    let text = text.or_else(|| hit.after.split([' ', '\t']).find(|word| word.contains('_')))?;
    let object = Some(msvc_object(hit.before).to_owned()).filter(|object| !object.is_empty());
    undefined(reader, hit, msvc_symbol(text), object, None, Reporter::Msvc)
}

fn undefined_in_apple(reader: &mut Reader, hit: Hit) -> Option<()> {
    reader.linker.in_apple_list = true;
    let symbol = hit.before.split_once('"').map_or(hit.before, |(_, rest)| rest).trim_end_matches('"');
    undefined(reader, hit, without_underscore(symbol), None, None, Reporter::Apple)
}

fn undefined(
    reader: &mut Reader,
    hit: Hit,
    symbol: &str,
    user: Option<String>,
    source: Option<Place>,
    reporter: Reporter,
) -> Option<()> {
    (!symbol.is_empty()).then_some(())?;
    if symbol.starts_with("__ockl_") || symbol.starts_with("__ocml_") {
        return reader.record(Symptom::OffloadToolMissing(super::OffloadTool::RocmDeviceLibrary), hit.line);
    }
    reader.log.is_build |= reporter != Reporter::Loader;
    reader.record(
        Symptom::Undefined(Undefined { symbol: symbol.into(), user, source, defined_in: None, reporter }),
        hit.line,
    )
}

fn duplicate_symbol(reader: &mut Reader, hit: Hit) -> Option<()> {
    if let Some(rest) = hit.after.strip_prefix(": ").filter(|_| hit.before.ends_with("error: ")) {
        // mold puts both objects before the symbol.
        let (objects, symbol) = rest.rsplit_once(": ").unwrap_or(("", rest));
        let objects = objects.split(": ").filter(|object| !object.is_empty()).take(MAX_OBJECTS);
        return duplicate(reader, hit, symbol, objects.map(str::to_owned).collect());
    }
    let symbol = hit.after.strip_suffix(" in:")?;
    reader.linker.in_apple_list = true;
    duplicate(reader, hit, without_underscore(quoted(symbol)), Vec::new())
}

fn duplicate(reader: &mut Reader, hit: Hit, symbol: &str, objects: Vec<String>) -> Option<()> {
    (hit.before.is_empty() || hit.before.contains(':')).then_some(())?;
    reader.record(Symptom::Duplicate { symbol: symbol.into(), objects, in_device_code: false }, hit.line)
}

fn library_not_found(reader: &mut Reader, hit: Hit) -> Option<()> {
    (hit.before.is_empty() || hit.before.ends_with(": ")).then_some(())?;
    reader.record(Symptom::LibraryNotFound { name: format!("-l{}", first_word(hit.after)) }, hit.line)
}

fn library_not_found_in_msvc(reader: &mut Reader, hit: Hit) -> Option<()> {
    library_file_not_found(reader, Hit { after: hit.after.split(QUOTES).find(|part| paths::is_archive(part))?, ..hit })
}

fn library_file_not_found(reader: &mut Reader, hit: Hit) -> Option<()> {
    let name = quoted(hit.after).split(": ").next()?;
    let is_library = paths::is_archive(name) || paths::is_shared_library(name) && paths::extension(name) != "dll";
    is_library.then(|| reader.record(Symptom::LibraryNotFound { name: name.into() }, hit.line))?
}

fn msvc_mismatch(reader: &mut Reader, hit: Hit) -> Option<()> {
    let key = hit.after.split(QUOTES).find(|part| matches!(*part, "RuntimeLibrary" | "_ITERATOR_DEBUG_LEVEL"))?;
    // lld-link gives the objects and values on lines of their own.
    let mut values =
        hit.after.split(QUOTES).filter(|part| is_number(part) || part.starts_with("MT") || part.starts_with("MD"));
    let (first, second) = (values.next().unwrap_or_default(), values.next().unwrap_or_default());
    let other = hit.after.split([' ', '\t']).find(|word| is_binary(word)).unwrap_or_default();
    let sides = [(msvc_object(hit.before).into(), first.into()), (other.into(), second.into())];
    reader.record(Symptom::MsvcMismatch { key: key.into(), sides }, hit.line)
}

/// A program that probes for an optional library says so in a warning.
fn is_tolerated(prefix: &str) -> bool {
    let prefix = prefix.to_ascii_lowercase();
    ["warn", "info", "debug", "optional", "skipping", "ignored"].iter().any(|word| {
        prefix
            .split(|character: char| !character.is_ascii_alphabetic() && character != '/')
            .any(|part| part.starts_with(word) && !part.contains('/') || part.ends_with("warning"))
    })
}

fn site(prefix: &str) -> &str {
    last_field(prefix.strip_suffix("error: ").unwrap_or(prefix))
}

/// Reads `main.o:main.cpp:function main`, `main.cpp:(.text+0x43)`, `/src/main.cpp:3` and their like.
fn reference(site: &str) -> (Option<String>, Option<Place>) {
    let is_end = |&at: &usize| site[at..].starts_with(":(") || site[at..].starts_with(":function ");
    let site = &site[..memchr::memchr_iter(b':', site.as_bytes()).find(is_end).unwrap_or(site.len())];
    let (drive, rest) = site.split_at(if paths::is_absolute(site) && !site.starts_with(['/', '\\']) { 2 } else { 0 });
    let (mut object, mut source) = (None, None::<Place>);
    for (index, field) in rest.split(':').enumerate().take(8) {
        let whole = || quote(&format!("{}{field}", if index == 0 { drive } else { "" }));
        match (field.split(' ').next().and_then(|number| number.parse().ok()), &mut source) {
            (Some(line), Some(source)) if source.line == 0 => source.line = line,
            _ if is_binary(field) => object = Some(whole()),
            (_, None) if !paths::extension(field).is_empty() && !field.starts_with('(') && !field.contains("ld.") => {
                source = Some(Place { file: whole(), ..Place::default() });
            }
            _ => {}
        }
    }
    (object, source)
}

fn is_binary(name: &str) -> bool {
    let name = name.strip_suffix(')').unwrap_or(name);
    paths::is_object(name) || paths::is_shared_library(name) || paths::is_archive(name)
}

fn msvc_object(prefix: &str) -> &str {
    prefix.rsplit(" : ").map(str::trim).find(|field| is_binary(field)).unwrap_or_default()
}

/// The readable name in `"int __cdecl f(int)" (?f@@YAHH@Z)`, or else the bare one.
fn msvc_symbol(text: &str) -> &str {
    match text.strip_prefix(['"', '“']) {
        Some(rest) => rest.split(['"', '”']).next().unwrap_or(rest),
        None => text.split(' ').next().unwrap_or(text),
    }
}

/// Mach-O adds an underscore to every name.
fn without_underscore(symbol: &str) -> &str {
    symbol.strip_prefix('_').filter(|rest| !rest.starts_with('Z') && !rest.contains('(')).unwrap_or(symbol)
}
