//! Finds declarations by name across a project, for explaining link errors.

use rayon::prelude::*;

use super::units::Assumed;
use super::{Analyzer, Declaration};
use crate::cpp::ir::{Decl, DeclKind, Parameter, Specifiers};
use crate::cpp::{Code, Symbol, spell};
use crate::sema::{Declared, Scope, Unit};
use crate::sycl::engine::has_attribute;

impl Analyzer {
    /// Every declaration and definition with this unqualified name, in C and C++ files, SYCL or not.
    pub fn declarations(&self, name: &str) -> Vec<Declaration> {
        let word = name.trim_start_matches('~');
        let word = if word.starts_with("operator") { "operator" } else { word };
        let in_file = |path: &std::path::PathBuf| {
            let mut found = Vec::new();
            let is_candidate = self.files.source(path).is_ok_and(|source| source.text.contains(word));
            if let Some(Ok(unit)) = is_candidate.then(|| self.unit(path, &Assumed::new())) {
                for code in unit.main().codes().filter(|code| code.tokens().iter().any(|token| token.is(word))) {
                    let search = Search { unit: &unit, code, name };
                    code.declarations()
                        .iter()
                        .for_each(|decl| search.visit(decl, code.chunk.namespace.as_str(), None, &mut found));
                }
            }
            found
        };
        let mut found: Vec<Declaration> = self.listing().files.par_iter().flat_map_iter(in_file).collect();
        found.sort();
        found.dedup();
        found
    }
}

struct Search<'s> {
    unit: &'s Unit,
    code: Code<'s>,
    name: &'s str,
}

impl<'s> Search<'s> {
    fn visit(&self, decl: &'s Decl, outer: &str, class: Option<&Decl>, found: &mut Vec<Declaration>) {
        let owner: Option<Symbol> = decl.qualifier().last().map(|owner| owner.name).or(class.map(|class| class.name));
        let own = if decl.name == "~" { format!("~{}", owner.unwrap_or_default()) } else { decl.name.to_string() };
        let parts =
            std::iter::once(outer).chain(decl.qualifier().iter().map(|it| it.name.as_str())).chain([own.as_str()]);
        let qualified_name = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::");
        let (parameters, is_definition) = match &decl.kind {
            DeclKind::Class(inner) => {
                return inner.members.iter().for_each(|member| self.visit(member, &qualified_name, Some(decl), found));
            }
            _ if own != self.name => return,
            DeclKind::Function(function) => {
                let parameters = function.parameters.iter().map(|parameter| self.type_of(parameter)).collect();
                (Some(parameters), function.body.is_some() || decl.is(Specifiers::DEFAULTED))
            }
            DeclKind::Variable(_) if class.is_some() => (None, decl.is(Specifiers::INLINE | Specifiers::CONSTEXPR)),
            DeclKind::Variable(variable) => (None, variable.value.is_some() || !decl.is(Specifiers::EXTERN)),
            _ => return,
        };
        let is_c = self.code.file.sources[0].path.extension().is_some_and(|extension| extension == "c");
        found.push(Declaration {
            location: self.code.location(decl.name_loc),
            start: self.code.location(crate::cpp::ir::Loc::at(decl.loc.first)),
            qualified_name,
            parameters,
            is_definition,
            is_const_member: decl.is(Specifiers::CONST_MEMBER),
            is_template: !decl.templates.is_empty() || class.is_some_and(|class| !class.templates.is_empty()),
            is_inline: decl.is(Specifiers::INLINE | Specifiers::CONSTEXPR) || class.is_some() && is_definition,
            is_static: decl.is(Specifiers::STATIC) || self.code.chunk.is_in_unnamed_namespace,
            is_virtual: decl.is(Specifiers::VIRTUAL),
            is_extern_c: self.code.chunk.is_extern_c || is_c,
            is_sycl_external: has_attribute(&Declared { decl, scope: Scope::of(self.unit, self.code) }, "sycl_device"),
        });
    }

    fn type_of(&self, parameter: &Parameter) -> String {
        let end =
            parameter.default.as_ref().map_or(parameter.loc.last + 1, |default| default.loc.first.saturating_sub(1));
        let kept =
            (parameter.loc.first..end).filter(|&index| parameter.name.is_empty() || index != parameter.name_loc.first);
        spell(&kept.filter_map(|index| self.code.tokens().get(index as usize).copied()).collect::<Vec<_>>())
    }
}
