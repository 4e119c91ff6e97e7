//! Finds the names of SYCL 1.2.1. They may stand in any declaration, also one that is never run.

use super::Machine;
use crate::cpp::ir::Loc;
use crate::cpp::{Code, Kind, Parsed, qualify, symbol};
use crate::sema::{Entity, Scope, Unit};
use crate::sycl::api::{self, OldSpelling, Status};
use crate::sycl::facts::{OldForm, OldName};
use crate::sycl::model::Site;

impl<'a> Machine<'a> {
    pub(super) fn find_old_names(&mut self, unit: &'a Unit, file: &'a Parsed) {
        let mut prefixes = Vec::new();
        for code in file.codes() {
            let tokens = code.tokens();
            for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name) {
                if token.text == symbol!("cl") && tokens.get(index + 2).is_some_and(|next| next.is("sycl")) {
                    prefixes.push(Site { code, loc: Loc { first: index as u32, last: index as u32 + 1 }, call: None });
                } else if api::is_old_name(token.as_str()) && unit.chunks_naming(token.text).next().is_none() {
                    self.note_old_path(unit, code, index);
                }
            }
        }
        self.note_old_namespace(unit, file, prefixes);
    }

    fn note_old_path(&mut self, unit: &'a Unit, code: Code<'a>, last: usize) {
        let tokens = code.tokens();
        let text = |index: usize| tokens.get(index).map_or("", |token| token.as_str());
        let mut first = last;
        while first >= 2 && text(first - 1) == "::" && tokens[first - 2].kind == Kind::Name {
            first -= 2;
        }
        let is_type = tokens.get(last + 1).is_some_and(|next| {
            next.kind == Kind::Name
                || matches!(next.as_str(), "<" | "{" | "::")
                || next.is("&") && text(last.wrapping_sub(1)) == "const"
        });
        let is_declared_here = || {
            tokens.windows(2).any(|it| {
                it[1].text == tokens[last].text
                    && it[0].is_word()
                    && !matches!(it[0].as_str(), "const" | "static" | "public" | "return" | "new")
            })
        };
        if matches!(text(first.wrapping_sub(1)), "." | "->") || first == last && (!is_type || is_declared_here()) {
            return;
        }
        let (Entity::External(root) | Entity::Namespace(root)) =
            self.sema().unqualified(tokens[first].text, first < last, &Scope::of(unit, code))
        else {
            return;
        };
        let full = tokens[first..=last]
            .iter()
            .step_by(2)
            .skip(1)
            .fold(api::canonical(root), |outer, it| api::canonical(qualify(outer, it.text)));
        if let Some(spelling) = full.strip_prefix("sycl::").and_then(api::old_name) {
            let first = first - usize::from(text(first.wrapping_sub(1)) == "::");
            let site = Site { code, loc: Loc { first: first as u32, last: last as u32 }, call: None };
            self.facts.old_names.push(OldName { name: full.to_string(), spelling, form: OldForm::Path(site) });
        }
    }

    fn note_old_namespace(&mut self, unit: &'a Unit, file: &'a Parsed, prefixes: Vec<Site<'a>>) {
        let headers = || unit.text.unread.iter().filter(|(_, name, _)| api::is_sycl_header(name));
        let include = headers().find(|(at, name, _)| name == "CL/sycl.hpp" && at.path() == file.sources[0].path);
        let has_only_new = headers().next().is_some() && headers().all(|(_, name, _)| name == "sycl/sycl.hpp");
        let is_own = unit.text.files.iter().any(|it| it.namespaces.contains(&symbol!("cl")));
        let (name, status, advice) = match include {
            Some(_) => ("<CL/sycl.hpp>", Status::Deprecated, "<sycl/sycl.hpp>"),
            None if has_only_new && !is_own && !prefixes.is_empty() && !self.program.is_partial(unit) => {
                ("cl::sycl", Status::Removed, "sycl")
            }
            None => return,
        };
        // Another file's `cl::sycl` may depend on this include.
        let is_alone = unit
            .text
            .files
            .iter()
            .all(|it| std::ptr::eq(&**it, file) || it.tokens.iter().all(|token| token.text != symbol!("cl")));
        let is_drop_in = include.is_none() || is_alone && std::ptr::eq(unit.main(), file);
        let form = OldForm::Namespace { include: include.map(|(at, ..)| at.clone()), prefixes };
        self.facts.old_names.push(OldName {
            name: name.into(),
            spelling: OldSpelling { status, advice, is_drop_in },
            form,
        });
    }
}
