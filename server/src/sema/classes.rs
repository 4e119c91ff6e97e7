//! Instances of classes and aliases, their bases and their special members.

use std::cell::Cell;

use super::deduce::{Deduction, Fit};
use super::lookup::{Found, all_declarations};
use super::{Declared, Entity, Instance, Meaning, Same, Scope, Sema, Ty};
use crate::cpp::ir::{DeclKind, Function, Specifiers, Type};
use crate::cpp::{Symbol, symbol};

impl<'a> Sema<'_, 'a> {
    pub(super) fn instantiate(&mut self, declarations: &'a [Declared<'a>], given: Option<&'a [Ty<'a>]>) -> Ty<'a> {
        let primaries = || declarations.iter().filter(|it| it.decl.specialization().is_none());
        let defined = primaries().find(|it| it.decl.class().is_some_and(|class| class.is_defined));
        let Some(primary) = defined.or_else(|| primaries().next()) else { return Ty::Unknown };
        let key = (Same(primary.decl), given.unwrap_or_default(), primary.scope.bindings.map(Same));
        if let Some(&known) = self.types.instances.borrow().get(&key) {
            return known;
        }
        // An alias that names itself stays unknown.
        self.types.instances.borrow_mut().insert(key, Ty::Unknown);
        let ty = self.make_instance(declarations, primary, given);
        self.types.instances.borrow_mut().insert(key, ty);
        ty
    }

    fn make_instance(
        &mut self,
        declarations: &'a [Declared<'a>],
        primary: &Declared<'a>,
        given: Option<&'a [Ty<'a>]>,
    ) -> Ty<'a> {
        let parameters = primary.decl.template_parameters();
        let has_defaults =
            |it: &&Declared| it.decl.template_parameters().iter().any(|parameter| parameter.default.is_some());
        let with_defaults = declarations.iter().find(has_defaults).unwrap_or(primary);
        let mut scope = with_defaults.scope;
        let bound = self.bind_parameters(
            with_defaults.decl.template_parameters(),
            given.unwrap_or(&[Ty::UnknownPack]),
            &mut scope,
        );
        if let DeclKind::Alias(target) = &primary.decl.kind {
            return self.qualified_type(target, &scope);
        }
        let flat: Vec<Ty> = bound
            .iter()
            .flat_map(|ty| if let Ty::Pack(all) = ty { all } else { std::slice::from_ref(ty) })
            .copied()
            .collect();
        let arguments = self.keep(&flat);
        if !parameters.is_empty() && given != Some(arguments) {
            return self.instantiate(declarations, Some(arguments));
        }
        let outside = defined_outside(primary);
        let mut chosen = *outside.iter().find(|it| it.decl.specialization().is_none()).unwrap_or(primary);
        self.bind_parameters(parameters, arguments, &mut chosen.scope);
        let (mut best, mut is_uncertain) = (None, false);
        for candidate in declarations.iter().chain(&outside).filter(|it| defined(it).is_some()) {
            let Some(pattern) = candidate.decl.specialization() else { continue };
            let mut deduction = Deduction::new(candidate.decl.template_parameters(), candidate.scope);
            let fit = self.match_arguments(pattern, arguments, &mut deduction);
            let rank =
                (fit == Fit::Exact, usize::MAX - candidate.decl.template_parameters().len(), deduction.structure);
            is_uncertain |= fit == Fit::Unknown;
            if (fit == Fit::Exact || fit == Fit::Unknown && defined(&chosen).is_none())
                && best.is_none_or(|best| rank > best)
            {
                (best, chosen) =
                    (Some(rank), Declared { decl: candidate.decl, scope: self.deduced_scope(&deduction).0 });
            }
        }
        let Some(class) = chosen.decl.class() else { return Ty::Unknown };
        if !class.is_defined && primary.scope.bindings.is_none() {
            return self.external(self.evaluator.canonical(primary.qualified_name()), arguments);
        }
        let (inner, bases) = (Cell::new(None), Cell::new(None));
        let instance =
            &*self.types.arena.alloc(Instance { declared: chosen, class, arguments, is_uncertain, inner, bases });
        let mut inner = chosen.scope;
        inner.class = Some(instance);
        inner.bind(self.types.arena, symbol!(""), Meaning::Members(instance));
        instance.inner.set(Some(inner));
        Ty::Class(Same(instance))
    }

    /// A class template, or one of its specialisations, with nothing known of its parameters.
    pub fn generic_instance(&mut self, declared: Declared<'a>) -> Option<&'a Instance<'a>> {
        let parameters = declared.decl.template_parameters().iter();
        let unknown: Vec<Ty> =
            parameters.map(|it| if it.is_pack { Ty::UnknownPack } else { Ty::Parameter(it.name) }).collect();
        self.make_instance(&[], &declared, Some(self.keep(&unknown))).instance()
    }

    /// Class template argument deduction from a constructor, for a template named without arguments.
    /// `None` where constructors disagree, and we cannot tell which is meant.
    pub fn deduce_class(&mut self, class: &'a Instance<'a>, arguments: &[Ty<'a>]) -> Option<&'a Instance<'a>> {
        let parameters = class.declared.decl.template_parameters();
        if class.arguments.is_empty() || !class.arguments.iter().all(|it| matches!(it, Ty::Unknown | Ty::UnknownPack)) {
            return Some(class);
        }
        let takes_them = |it: &&Function| match it.parameters.iter().position(|parameter| parameter.is_pack) {
            Some(pack) => pack <= arguments.len(),
            None => it.parameters.len() == arguments.len(),
        };
        let constructors = self.constructors(class).iter().filter_map(|it| it.decl.function()).filter(takes_them);
        let mut forms: Vec<Vec<&Type>> = constructors
            .map(|it| it.parameters.iter().take_while(|it| !it.is_pack).map(|it| &it.ty).collect())
            .collect();
        if forms.is_empty() {
            forms.push(class.fields().filter_map(|field| Some(&field.decl.variable()?.ty)).collect());
        }
        let deduce = |patterns: Vec<&'a Type>| {
            let mut deduction = Deduction::new(parameters, class.declared.scope);
            let fits =
                patterns.into_iter().zip(arguments).map(|(it, ty)| self.match_parameter(it, *ty, &mut deduction));
            (fits.max() == Some(Fit::No), self.deduced_scope(&deduction).1)
        };
        let mut readings: Vec<_> = forms.into_iter().map(deduce).collect();
        readings.sort_by_key(|(is_refused, _)| *is_refused);
        let (is_refused, deduced) = readings.first()?;
        readings.iter().all(|other| other.0 != *is_refused || other.1 == *deduced).then_some(())?;
        let declarations = self.own_declarations(class);
        self.instantiate(declarations, Some(self.keep(deduced))).instance().or(Some(class))
    }

    /// The declarations of the template that a class is an instance of.
    pub(super) fn own_declarations(&mut self, class: &'a Instance<'a>) -> &'a [Declared<'a>] {
        match self.unqualified(class.name(), true, &class.declared.scope) {
            Entity::TypeName(declarations) => declarations,
            _ => self.keep(&[class.declared]),
        }
    }

    pub fn bases(&mut self, class: &'a Instance<'a>) -> &'a [Ty<'a>] {
        if let Some(bases) = class.bases.get() {
            return bases;
        }
        class.bases.set(Some(&[]));
        let bases: Vec<Ty> = class.class.bases.iter().map(|base| self.resolve(base, &class.declared.scope)).collect();
        let bases = self.keep(&bases);
        class.bases.set(Some(bases));
        bases
    }

    /// A class and all its bases, nearest first.
    pub fn family(&mut self, class: &'a Instance<'a>) -> smallvec::SmallVec<[Ty<'a>; 4]> {
        let mut family = smallvec::smallvec![Ty::Class(Same(class))];
        for index in 0..32 {
            let Some(&member) = <[Ty]>::get(&family, index) else { break };
            if let Some(instance) = member.instance() {
                smallvec::SmallVec::extend_from_slice(&mut family, self.bases(instance));
            }
        }
        family
    }

    /// Members of that name in a class and its bases, hidden ones too.
    pub fn inherited(&mut self, class: &'a Instance<'a>, name: Symbol) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        let members = self.family(class).into_iter().filter_map(Ty::instance).flat_map(Instance::members);
        members.filter(move |member| member.decl.name == name)
    }

    pub fn is_polymorphic(&mut self, class: &'a Instance<'a>) -> bool {
        let mut members = self.family(class).into_iter().filter_map(Ty::instance).flat_map(Instance::members);
        members.any(|member| member.decl.is(Specifiers::VIRTUAL))
    }

    pub fn constructors(&mut self, class: &'a Instance<'a>) -> &'a [Declared<'a>] {
        let mut own: Found =
            class.members().filter(|it| it.decl.name == class.name() && it.decl.function().is_some()).collect();
        for using in class.members().filter(|it| matches!(it.decl.kind, DeclKind::Using)) {
            let names_itself = using.decl.qualifier().last().is_some_and(|owner| owner.name == using.decl.name);
            if let Some(base) = self.bases(class).first().and_then(|base| base.instance()).filter(|_| names_itself) {
                own.extend_from_slice(self.nested(|it| it.constructors(base)));
            }
        }
        self.keep(&own)
    }

    /// Whether a member function is a copy or move constructor, and whether it moves.
    pub fn copies(constructor: &Declared<'a>) -> Option<bool> {
        let [parameter] = &constructor.decl.function()?.parameters[..] else { return None };
        let Type::Named(path) = parameter.ty.bare() else { return None };
        let class = constructor.scope.class?.name();
        (constructor.decl.name == class && path.last().name == class && constructor.decl.templates.is_empty())
            .then_some(matches!(parameter.ty, Type::RvalueReference(_)))
    }
}

/// `struct Outer::Inner { … };` and specialisations in that form, each in the scope of the class around it.
fn defined_outside<'a>(member: &Declared<'a>) -> Found<'a> {
    let Some(owner) = member.scope.class.filter(|_| defined(member).is_none() || !member.decl.templates.is_empty())
    else {
        return Found::new();
    };
    let is_of_owner = |it: &Declared| it.decl.qualifier().last().is_some_and(|last| last.name == owner.name());
    let definitions =
        all_declarations(member.scope.unit, member.decl.name).filter(|it| is_of_owner(it) && defined(it).is_some());
    definitions.map(|it| Declared { decl: it.decl, scope: Scope { code: it.scope.code, ..member.scope } }).collect()
}

fn defined<'a>(declared: &Declared<'a>) -> Option<&'a crate::cpp::ir::Class> {
    declared.decl.class().filter(|class| class.is_defined)
}
