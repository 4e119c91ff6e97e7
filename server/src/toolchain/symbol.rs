//! Linker symbols: demangled, compared across demanglers and ABIs, and shortened for people.

use super::command::Abi;

/// No real name comes near this, and a hostile one may demangle to gigabytes.
const MAX_DEMANGLED_BYTES: usize = 64 << 10;
const MAX_SHOWN_BYTES: usize = 110;

const SPECIAL: [&str; 6] =
    ["vtable for ", "typeinfo for ", "typeinfo name for ", "VTT for ", "non-virtual thunk to ", "virtual thunk to "];
const DEFAULT_ARGUMENTS: [&str; 6] = [
    ",std::allocator<",
    ",std::char_traits<",
    ",std::less<",
    ",std::default_delete<",
    ",std::hash<",
    ",std::equal_to<",
];
const DECORATIONS: [&str; 14] = [
    "class",
    "struct",
    "enum",
    "union",
    "__ptr64",
    "__cdecl",
    "__thiscall",
    "__stdcall",
    "__vectorcall",
    "public",
    "protected",
    "private",
    "virtual",
    "static",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As the tool printed it, without a version.
    pub printed: String,
    pub version: Option<String>,
    /// The one spelling that all demanglers, ABIs and standard libraries share. Twins have the same.
    pub key: String,
    /// The ABI that its spelling gives away, if any.
    pub abi: Option<Abi>,
    /// Such as `vtable for `.
    pub special: Option<&'static str>,
    /// Qualified, without template arguments.
    pub name: String,
    /// `None` for a variable, and for a C function.
    pub parameters: Option<Vec<String>>,
    pub is_const: bool,
}

impl Symbol {
    pub fn parse(printed: &str) -> Self {
        let (printed, version) = match printed.split_once('@').filter(|_| !printed.contains('?')) {
            Some((name, version)) => (name, Some(version.trim_start_matches('@').to_owned())),
            None => (printed, None),
        };
        let text = demangle(printed);
        let is_msvc = printed.contains('?') || text.contains("__cdecl") || text.contains("class ");
        let special = SPECIAL.into_iter().find(|start| text.starts_with(start));
        let key = simplify(&text[special.map_or(0, str::len)..]);
        let (head, parameters, tail) = split_parameters(&key);
        Self {
            printed: printed.into(),
            version,
            abi: abi_of(&text).filter(|_| !is_msvc),
            special,
            name: without_return_type(&without_template_arguments(head)).into(),
            parameters: parameters.map(split_list),
            is_const: tail.starts_with("const"),
            key,
        }
    }

    pub fn leaf(&self) -> &str {
        let end = self.name.find("operator").unwrap_or(self.name.len());
        &self.name[self.name[..end].rfind("::").map_or(0, |at| at + 2)..]
    }

    /// The outermost namespace or class.
    pub fn owner(&self) -> &str {
        self.name.split_once("::").map_or("", |(owner, _)| owner)
    }

    pub fn is_sycl(&self) -> bool {
        ["sycl::", "cl::sycl::", "__sycl_", "__host_std::"].iter().any(|start| self.name.starts_with(start))
    }

    /// Whether it names the same thing, in any ABI.
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key && self.special == other.special
    }

    /// Text that the mangled name of anything like it holds, to find those without demangling every name.
    pub fn fragment(&self) -> String {
        let is_plain = |part: &&str| !part.starts_with("operator") && !part.is_empty();
        let part = self.name.rsplit("::").map(|part| part.trim_start_matches('~')).find(is_plain);
        part.unwrap_or_default().into()
    }

    /// For a message: without default template arguments, and with fewer details if it is still long.
    pub fn short(&self) -> String {
        let spaced = |text: &str| text.replace("sycl::_V1::", "sycl::").replace(',', ", ").replace(")const", ") const");
        let special = self.special.unwrap_or_default();
        let (head, _, _) = split_parameters(&self.key);
        let whole = spaced(&self.key[head.len() - without_return_type(head).len()..]);
        let parameters = self.parameters.as_ref().map(|list| list.iter().map(|one| without_template_arguments(one)));
        let plain = parameters.map(|list| spaced(&format!("{}({})", self.name, list.collect::<Vec<_>>().join(","))));
        let shown = [Some(whole), plain].into_iter().flatten().find(|text| text.len() <= MAX_SHOWN_BYTES);
        let least = || {
            let name = spaced(&self.name);
            let rest = if self.parameters.is_some() { "(…)" } else { "" };
            format!("{}{rest}", &name[..name.floor_char_boundary(2 * MAX_SHOWN_BYTES)])
        };
        format!("{special}{}", shown.unwrap_or_else(least))
    }
}

/// A name that cannot be demangled stays as it is.
pub fn demangle(name: &str) -> String {
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > MAX_DEMANGLED_BYTES { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let name = name.trim_start_matches("__declspec(dllimport) ").trim_start_matches("__imp_");
    let demangled = if name.starts_with('?') && name.len() < 1024 {
        msvc_demangler::demangle(name, msvc_demangler::DemangleFlags::llvm()).ok()
    } else if name.starts_with("_Z") || name.starts_with("__Z") {
        let mut text = Bounded(String::new());
        let symbol = cpp_demangle::Symbol::new(name).ok();
        symbol.and_then(|symbol| symbol.structured_demangle(&mut text, &Default::default()).ok()).map(|()| text.0)
    } else {
        None
    };
    let text = demangled.unwrap_or_else(|| name[..name.floor_char_boundary(MAX_DEMANGLED_BYTES)].into());
    let braced = [("{vtable(", "vtable for "), ("{vtt(", "VTT for ")]
        .into_iter()
        .find_map(|(start, spelling)| Some(format!("{spelling}{}", text.strip_prefix(start)?.strip_suffix(")}")?)));
    braced.unwrap_or(text)
}

fn abi_of(text: &str) -> Option<Abi> {
    const OLD: [&str; 6] = [
        "std::string",
        "std::basic_string<",
        "std::list<",
        "std::basic_stringstream<",
        "std::basic_ostringstream<",
        "std::basic_istringstream<",
    ];
    let is_old = |name: &&str| {
        let continues = |at: usize| text[at + name.len()..].starts_with('_');
        text.match_indices(name).any(|(at, _)| name.ends_with('<') || !continues(at))
    };
    if text.contains("std::__1::") {
        Some(Abi::Libcxx)
    } else if text.contains("__cxx11::") || text.contains("[abi:cxx11]") {
        Some(Abi::Cxx11)
    } else {
        OLD.iter().any(is_old).then_some(Abi::Old)
    }
}

/// Takes out ABI marks, MSVC's decorations, default template arguments, and all spaces that are not needed.
fn simplify(text: &str) -> String {
    let mut simple = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|character| !is_name_character(character)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length.max(first.len_utf8()));
        rest = match word {
            "__cxx11" | "__1" | "__ndk1" | "__fs" if after.starts_with("::") => &after[2..],
            "[" if after.starts_with("abi:") => after.split_once(']').map_or("", |(_, rest)| rest),
            "public" | "protected" | "private" if after.starts_with(": ") => &after[1..],
            " " => after,
            _ if DECORATIONS.contains(&word) && !after.starts_with("::") => after,
            _ => {
                push_word(&mut simple, word);
                after
            }
        };
    }
    drop_default_arguments(&simple)
        .replace("std::basic_string<char>", "std::string")
        .replace("std::basic_ostream<char>", "std::ostream")
        .replace("std::basic_istream<char>", "std::istream")
        .replace("(void)", "()")
        .replace("__int64", "long long")
}

/// Demanglers write one template argument as `1ul` or `(unsigned long)1`, and another as `true` or `(bool)1`.
fn push_word(simple: &mut String, word: &str) {
    let word = match word {
        "true" => "1",
        "false" => "0",
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => word.trim_end_matches(['u', 'l']),
        _ => word,
    };
    if word.starts_with(|first: char| first.is_ascii_digit()) && simple.ends_with(')') {
        simple.truncate(simple.rfind('(').unwrap_or(simple.len() - 1));
    } else if word.starts_with(is_name_character) && (simple.ends_with(is_name_character) || simple.ends_with('>')) {
        simple.push(' ');
    }
    simple.push_str(word);
}

fn drop_default_arguments(text: &str) -> String {
    let (mut kept, mut depth) = (String::with_capacity(text.len()), 0usize);
    let mut dropping_at = None;
    for (at, character) in text.char_indices() {
        if dropping_at.is_none() && depth > 0 && DEFAULT_ARGUMENTS.iter().any(|start| text[at..].starts_with(start)) {
            dropping_at = Some(depth);
        }
        if dropping_at.is_none() {
            kept.push(character);
        }
        match character {
            '<' => depth += 1,
            '>' => {
                depth = depth.saturating_sub(1);
                dropping_at = dropping_at.filter(|&start| start < depth);
            }
            _ => {}
        }
    }
    kept
}

/// What comes before the last list of parameters, that list, and the qualifiers after it.
fn split_parameters(key: &str) -> (&str, Option<&str>, &str) {
    let Some(close) = key.rfind(')').filter(|&at| !key[at..].contains([':', '>'])) else { return (key, None, "") };
    let mut depth = 0;
    for (at, byte) in key[..=close].bytes().enumerate().rev() {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        if depth == 0 {
            return (&key[..at], Some(&key[at + 1..close]), &key[close + 1..]);
        }
    }
    (key, None, "")
}

fn split_list(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |character: char| {
        depth += i32::from("<(".contains(character)) - i32::from(">)".contains(character));
        character == ',' && depth == 0
    };
    list.split(is_separator).filter(|parameter| !parameter.is_empty()).map(str::to_owned).collect()
}

pub fn without_template_arguments(name: &str) -> String {
    let (name, operator) = name.split_at(operator_start(name));
    let mut depth = 0usize;
    let is_outside = |&character: &char| {
        let before = depth;
        depth = (depth + usize::from(character == '<')).saturating_sub(usize::from(character == '>'));
        before == 0 && depth == 0
    };
    name.chars().filter(is_outside).chain(operator.chars()).collect()
}

fn without_return_type(head: &str) -> &str {
    let (mut depth, mut start) = (0, 0);
    let bytes = &head.as_bytes()[..operator_start(head)];
    for (at, &byte) in bytes.iter().enumerate() {
        depth += i32::from(b"<({".contains(&byte)) - i32::from(b">)}".contains(&byte));
        let ends_type = b" *&".contains(&byte) || byte == b'>' && bytes.get(at + 1).is_some_and(|&next| next != b':');
        if depth == 0 && ends_type {
            start = at + 1;
        }
    }
    &head[start..]
}

fn operator_start(name: &str) -> usize {
    let is_whole = |&(at, word): &(usize, &str)| {
        !name[..at].ends_with(is_name_character) && !name[at + word.len()..].starts_with(is_name_character)
    };
    let (mut depth, mut scanned) = (0, 0);
    let is_outside = |&(at, _): &(usize, &str)| {
        let nesting = |byte: u8| i32::from(b"<({".contains(&byte)) - i32::from(b">)}".contains(&byte));
        depth += name[std::mem::replace(&mut scanned, at)..at].bytes().map(nesting).sum::<i32>();
        depth == 0
    };
    name.match_indices("operator").filter(is_whole).find(is_outside).map_or(name.len(), |(at, _)| at)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_share_a_key_across_abis_and_demanglers() {
        let spellings = [
            ("_ZN6meshio5countERKSsm", Some(Abi::Old)),
            ("meshio::count(std::string const&, unsigned long)", Some(Abi::Old)),
            ("_ZN6meshio5countERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEm", Some(Abi::Cxx11)),
            (
                "meshio::count(std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char>> const&, unsigned long)",
                Some(Abi::Libcxx),
            ),
        ];
        for (printed, abi) in spellings {
            let symbol = Symbol::parse(printed);
            assert_eq!(
                (symbol.short().as_str(), symbol.abi),
                ("meshio::count(std::string const&, unsigned long)", abi)
            );
        }
        assert!(Symbol::parse("_Z4nameB5cxx11i").is_like(&Symbol::parse("name(int)")));
        assert!(Symbol::parse("_Z1fSt5arrayIiLm3EE").is_like(&Symbol::parse("f(std::array<int, 3ul>)")));
        assert!(Symbol::parse("_ZTV5Shape").is_like(&Symbol::parse("vtable for Shape")));
        assert_eq!(Symbol::parse("f(std::string_view)").abi, None);
    }

    #[test]
    fn names_are_taken_apart() {
        let symbol = Symbol::parse(
            "public: class std::vector<int,class std::allocator<int> > __cdecl a::Box<int>::get(void)const ",
        );
        assert_eq!((symbol.name.as_str(), symbol.leaf(), symbol.is_const), ("a::Box::get", "get", true));
        assert_eq!(symbol.parameters, Some(vec![]));
        let symbol = Symbol::parse("float twice<float>(std::map<int, float>, float (*)(int, int))@V_1");
        assert_eq!((symbol.name.as_str(), symbol.version.as_deref()), ("twice", Some("V_1")));
        assert_eq!(symbol.parameters.unwrap().len(), 2);
        assert_eq!(Symbol::parse("a::operator<<(std::ostream&, a::B const&)").leaf(), "operator<<");
        assert_eq!(Symbol::parse("?count@mesh@@YAHH@Z").name, "mesh::count");
    }
}
