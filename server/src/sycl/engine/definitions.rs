//! Finding a function's body, in this unit or in another.

use super::Machine;
use crate::cpp::ir::{Decl, Loc, Specifiers, Type};
use crate::cpp::preprocess::SkippedBranch;
use crate::cpp::symbol;
use crate::sema::{Callee, Declared, Instance, Same, Ty, Unit};
use crate::sycl::api::{self, Class};
use crate::sycl::facts::Device;
use crate::sycl::model::*;

pub(super) type DefinitionKey<'a> = (Same<'a, Decl>, Option<Same<'a, Instance<'a>>>, &'a [Ty<'a>], Same<'a, Unit>);

/// What one unit says of a function.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub body: Option<Callee<'a>>,
    pub is_defaulted: bool,
    pub is_external: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn is_marked_external(&self, declared: &Declared<'a>) -> bool {
        has_attribute(declared, "sycl_device")
    }

    pub(super) fn definition(&mut self, callee: &Callee<'a>) -> Definition<'a> {
        match callee.function.body {
            Some(_) => Definition { body: Some(*callee), is_defaulted: false, is_external: false },
            None => self.definition_in(callee, self.scope.unit),
        }
    }

    pub(super) fn definition_in(&mut self, callee: &Callee<'a>, unit: &'a Unit) -> Definition<'a> {
        let key = (Same(callee.declared.decl), callee.declared.scope.class.map(Same), callee.arguments, Same(unit));
        if let Some(known) = self.definitions.get(&key) {
            return *known;
        }
        let all = self.sema().redeclarations(callee, unit);
        let sees_declaration = callee.declared.scope.class.is_some() || std::ptr::eq(unit, callee.declared.scope.unit);
        let is_external =
            all.iter().chain(sees_declaration.then_some(callee)).any(|it| self.is_marked_external(&it.declared));
        let is_defaulted = all.iter().any(|it| it.declared.decl.is(Specifiers::DEFAULTED));
        let definition =
            Definition { is_defaulted, body: all.into_iter().find(|it| it.function.body.is_some()), is_external };
        self.definitions.insert(key, definition);
        definition
    }

    /// The definitions in the nearest other units that have any.
    fn definitions_elsewhere(&mut self, callee: &Callee<'a>) -> Vec<Definition<'a>> {
        let name = callee.declared.indexed_name();
        let is_internal = |it: &Callee| {
            it.declared.decl.is(Specifiers::STATIC) || it.declared.scope.code.chunk.is_in_unnamed_namespace
        };
        let (program, unit) = (self.program, self.scope.unit);
        for group in [false, true]
            .into_iter()
            .flat_map(|is_wide| program.units_defining(name, callee.declared.scope.code, unit, is_wide))
        {
            let mut found: Vec<Definition> = group.into_iter().map(|unit| self.definition_in(callee, unit)).collect();
            found.retain(|it| it.body.is_some_and(|body| !is_internal(&body)));
            found.dedup_by_key(|it| it.body.map(|body| Same(body.declared.decl)));
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    pub(super) fn body_of(
        &mut self,
        callee: &Callee<'a>,
        this: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
    ) -> Option<Callee<'a>> {
        let (declared, decl) = (callee.declared, callee.declared.decl);
        let here = self.definition(callee);
        if here.body.is_some()
            || here.is_defaulted
            || decl.is(Specifiers::DEFAULTED | Specifiers::DELETED | Specifiers::PURE)
            || self.mode.is_quiet
        {
            return here.body;
        }
        if !self.on_device() {
            let returns_handle = !matches!(callee.function.result.bare(), Type::Void | Type::Scalar(_))
                && self.returns_memory_or_queue(callee);
            let is_worth_a_look = self.is_live() && (returns_handle || self.is_informative(this, arguments))
                || arguments.iter().any(|it| self.takes_work_item(it));
            // Another unit's functions are entry points of their own, so they are the first to be saved on.
            self.run.was_cut_short |= is_worth_a_look && self.is_thrifty() && self.is_live();
            return match &(is_worth_a_look && !self.is_thrifty()).then(|| self.definitions_elsewhere(callee))?[..] {
                [only] => only.body,
                _ => None,
            };
        }
        if decl.name.starts_with("__") || api::is_pure(&decl.name) && declared.scope.namespace.is_empty() {
            return None;
        }
        self.note_external_call(declared.qualified_name(), name_loc);
        if !here.is_external {
            if !self.program.is_partial(self.scope.unit) && !self.may_be_defined_unseen(&declared) {
                self.note_device(name_loc, Device::Undefined(declared));
            }
            return None;
        }
        let elsewhere = self.definitions_elsewhere(callee);
        let linked = elsewhere.iter().find(|it| it.is_external).and_then(|it| it.body);
        // The other unit may define a template by specialisations, which we do not match.
        if linked.is_none()
            && decl.templates.is_empty()
            && self.program.is_whole()
            && !self.may_be_defined_unseen(&declared)
            && (!elsewhere.is_empty() || !self.may_be_defined_under_macros(&declared))
        {
            let host_only = elsewhere.first().and_then(|it| it.body).map(|body| body.declared);
            let may_be_elsewhere = host_only.is_none()
                && (self.program.is_partial(self.scope.unit)
                    || self.scope.unit.chunks_naming(symbol!("main")).next().is_none());
            self.note_device(name_loc, Device::Unlinked { declared, host_only, may_be_elsewhere });
        }
        linked.filter(|_| elsewhere.len() == 1)
    }

    /// Whether another unit may paste the name, or skips a branch that spells it or may add to its overloads.
    fn may_be_defined_under_macros(&self, declared: &Declared<'a>) -> bool {
        let (name, program) = (declared.indexed_name(), self.program);
        let groups = [false, true]
            .into_iter()
            .flat_map(|is_wide| program.units_defining(name, declared.scope.code, self.scope.unit, is_wide));
        program.may_paste(name, declared.scope.code, self.scope.unit)
            || groups.flatten().any(|unit| {
                let is_own = |branch: &SkippedBranch| branch.location.path() == unit.main().sources[0].path;
                let overloads = || unit.main().codes().any(|code| code.declared_names().any(|it| it == name));
                program.skipped_code_mentions(unit, &name) || unit.text.skipped.iter().any(is_own) && overloads()
            })
    }

    /// Whether the body may be in code that did not parse, was skipped, or that we failed to match.
    fn may_be_defined_unseen(&mut self, declared: &Declared<'a>) -> bool {
        let (name, unit) = (declared.decl.name, self.scope.unit);
        let count = declared.decl.function().map(|function| function.parameters.len());
        let is_template = !declared.decl.templates.is_empty()
            || declared.scope.class.is_some_and(|class| !class.arguments.is_empty());
        let has_like_body = |it: &Decl| {
            it.name == name && it.function().is_some_and(|it| it.body.is_some() && Some(it.parameters.len()) == count)
        };
        let is_loosely_typed = is_template
            || declared.decl.function().is_some_and(|it| {
                it.parameters.iter().any(|it| super::escape::is_opaque(self.sema().resolve(&it.ty, &declared.scope)))
            });
        // With an unknown argument, a specialisation of the class may be the one that is meant.
        let may_be_specialized =
            declared.scope.class.is_some_and(|class| class.arguments.iter().any(|it| super::escape::is_opaque(*it)));
        may_be_specialized
            || declared.scope.code.syntax().is_damaged
            || declared.decl.is(Specifiers::FRIEND)
            || self.program.skipped_code_mentions(unit, &name)
            || unit.chunks_naming(name).any(|code| {
                code.syntax().is_damaged || is_loosely_typed && code.declarations().iter().any(has_like_body)
            })
    }

    fn returns_memory_or_queue(&mut self, callee: &Callee<'a>) -> bool {
        let result = self.sema().resolve(&callee.function.result, &callee.scope);
        matches!(result, Ty::Pointer(inner) if inner.instance().is_none()) || Class::of(result) == Class::Queue
    }

    /// Whether a callee could do anything that matters with these arguments.
    pub(super) fn is_informative(&mut self, this: Option<&Operand<'a>>, arguments: &[Operand<'a>]) -> bool {
        let mut is_informative = false;
        for argument in arguments.iter().chain(this) {
            let value = argument.slot().map_or_else(
                || if let Place::Temporary(value) = argument.place { value } else { argument.address() },
                |slot| self.store.get(slot),
            );
            is_informative |= Class::of(argument.ty).is_work_item_handle();
            for value in [value, argument.address()] {
                self.reach(value, 3, &mut |it, value| {
                    is_informative |= match value {
                        Value::Pointer(Pointer { block, .. }) if it.on_device() => block.0.origin != Origin::Private,
                        Value::Pointer(Pointer { block, .. }) => {
                            block.0.origin != Origin::Unknown || block.0.is_in_use.get()
                        }
                        Value::Queue(queue) => queue.0.construction.is_some(),
                        Value::Object(object) => object.0.is_constructed && !it.on_device(),
                        Value::Closure(_) | Value::Handler(_) | Value::Buffer(_) | Value::Event(_) => true,
                        _ => false,
                    }
                });
            }
        }
        is_informative
    }
}

/// Whether an attribute before a declaration's name, or after its parameters, spells a word.
pub fn has_attribute(declared: &Declared, word: &str) -> bool {
    let decl = declared.decl;
    let end = decl.function().map_or(decl.name_loc.last, |function| function.parameters_end + 1);
    let attributes = declared.scope.code.attributes(Loc { first: decl.loc.first, last: end.min(decl.loc.last) });
    attributes.iter().any(|attribute| attribute.tokens.iter().any(|token| token.is(word)))
}
