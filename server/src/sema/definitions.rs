//! Joins a declaration to its other declarations and its definition.

use super::deduce::{Deduction, Fit};
use super::lookup::declarations_under;
use super::{Callee, Declared, Entity, Instance, Meaning, Scope, Sema, Ty, Unit};
use crate::cpp::ir::{Specifiers, Type};
use crate::cpp::symbol;

impl<'a> Sema<'_, 'a> {
    /// Whether two declarations are of one function.
    pub(super) fn redeclares(&mut self, one: &Callee<'a>, other: &Callee<'a>) -> bool {
        let (first, second) = (one.declared.decl, other.declared.decl);
        if std::ptr::eq(first, second) {
            return true;
        }
        let both_defined = one.function.body.is_some() && other.function.body.is_some();
        !both_defined
            && one.function.parameters.len() == other.function.parameters.len()
            && one.arguments.len() == other.arguments.len()
            && first.is(Specifiers::CONST_MEMBER) == second.is(Specifiers::CONST_MEMBER)
            && one.function.parameters.iter().zip(&other.function.parameters).all(|(left, right)| {
                let types = (self.resolve(&left.ty, &one.scope), self.resolve(&right.ty, &other.scope));
                may_be_equal(types.0, types.1)
                    && matches!(left.ty, Type::RvalueReference(_)) == matches!(right.ty, Type::RvalueReference(_))
            })
    }

    /// The namespace-scope declarations of a function in a unit, out-of-line definitions too.
    pub fn redeclarations(&mut self, callee: &Callee<'a>, unit: &'a Unit) -> Vec<Callee<'a>> {
        let mut found = Vec::new();
        let is_member = callee.declared.scope.class.is_some() && !callee.declared.decl.is(Specifiers::FRIEND);
        for candidate in declarations_under(unit, callee.declared.indexed_name(), callee.declared.decl.name) {
            let Some(function) = candidate.decl.function() else { continue };
            let scope = match callee.declared.scope.class.filter(|_| is_member) {
                Some(class) => self.as_member_of(class, &candidate),
                None => self.namespace_scope(&candidate).filter(|it| it.namespace == callee.declared.scope.namespace),
            };
            let Some(outer) = scope else { continue };
            let own = if callee.declared.decl.templates.is_empty() && is_member {
                &[]
            } else {
                candidate.decl.template_parameters()
            };
            let mut scope = outer;
            own.iter()
                .zip(callee.arguments)
                .for_each(|(parameter, ty)| scope.bind_type(self.types, parameter.name, *ty));
            let declared = Declared { decl: candidate.decl, scope: outer };
            let other = Callee { declared, function, arguments: callee.arguments, scope };
            if own.len() == callee.arguments.len() && self.redeclares(callee, &other) {
                found.push(other);
            }
        }
        found
    }

    /// The scope of `void n::f() {}`, and of any unqualified declaration. `None` for a class's member.
    pub fn namespace_scope(&mut self, declared: &Declared<'a>) -> Option<Scope<'a>> {
        match declared.decl.qualifier() {
            [] => Some(declared.scope),
            qualifier => match self.lookup_segments(qualifier, false, &declared.scope) {
                Entity::Namespace(namespace) => Some(Scope { namespace, ..declared.scope }),
                _ => None,
            },
        }
    }

    /// The scope of an out-of-line definition, if it belongs to this instance.
    fn as_member_of(&mut self, class: &'a Instance<'a>, definition: &Declared<'a>) -> Option<Scope<'a>> {
        let qualifier = definition.decl.qualifier();
        let owner = qualifier.last().filter(|owner| owner.name == class.name())?;
        let namespace = class.declared.scope.namespace;
        if !super::unit::encloses(definition.scope.namespace, namespace) && !definition.scope.namespace.is_empty() {
            return None;
        }
        let mut scope = Scope { namespace, bindings: class.declared.scope.bindings, ..definition.scope };
        if let (Some(pattern), Some(parameters)) = (&owner.arguments, definition.decl.templates.first()) {
            let mut deduction = Deduction::new(parameters, scope);
            let fit = self.match_arguments(pattern, class.arguments, &mut deduction);
            (fit == Fit::Exact || fit == Fit::Unknown && !parameters.is_empty()).then_some(())?;
            scope = self.deduced_scope(&deduction).0;
        }
        scope.class = Some(class);
        scope.bind(self.types.arena, symbol!(""), Meaning::Members(class));
        Some(scope)
    }

    /// An out-of-line definition as an entry point: in its class, with all template parameters unknown.
    pub fn generic_definition(&mut self, definition: Declared<'a>) -> Option<Callee<'a>> {
        if let Some(scope) = self.namespace_scope(&definition) {
            return self.generic_callee(Declared { scope, ..definition });
        }
        let mut scope = definition.scope;
        for parameter in definition.decl.templates.iter().flatten() {
            scope.bind_type(
                self.types,
                parameter.name,
                if parameter.is_pack { Ty::UnknownPack } else { Ty::Parameter(parameter.name) },
            );
        }
        let qualifier = definition.decl.qualifier();
        let owner = self.lookup_segments(qualifier, false, &scope);
        if let Some(class) = self.as_type(owner, qualifier.last()?.arguments.as_deref(), &scope).instance() {
            (scope.class, scope.namespace) = (Some(class), class.declared.scope.namespace);
            scope.bind(self.types.arena, symbol!(""), Meaning::Members(class));
        }
        self.generic_callee(Declared { scope, ..definition })
    }
}

fn may_be_equal<'a>(one: Ty<'a>, other: Ty<'a>) -> bool {
    match (one, other) {
        (Ty::Pointer(one), Ty::Pointer(other)) => may_be_equal(*one, *other),
        // Two units give two instances of one class.
        (Ty::Class(one), Ty::Class(other)) => one.0.name() == other.0.name(),
        (Ty::External(one), Ty::External(other)) if one.name == other.name => {
            one.arguments.iter().zip(other.arguments).all(|(one, other)| may_be_equal(one.bare(), other.bare()))
        }
        (Ty::External(external), Ty::Class(class)) | (Ty::Class(class), Ty::External(external)) => {
            external.name.ends_with(class.0.name().as_str())
        }
        _ => one == other || one.is_unknown() || other.is_unknown(),
    }
}
