//! Matches written types against actual ones, deducing template arguments on the way.

use smallvec::SmallVec;

use super::{Entity, Scope, Sema, Ty};
use crate::cpp::Symbol;
use crate::cpp::ir::{ExprKind, Path, TemplateArgument, TemplateParameter, Type};

/// Ordered from the best to the worst.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    Promotion,
    Conversion,
    /// Only through a constructor or a conversion operator, if at all.
    UserConversion,
    #[default]
    Unknown,
    No,
}

pub(super) struct Deduction<'a> {
    pub parameters: &'a [TemplateParameter],
    pub slots: SmallVec<[Option<Ty<'a>>; 4]>,
    /// How many slots were given explicitly.
    pub explicit: usize,
    pub scope: Scope<'a>,
    /// How much of the pattern was more than a bare parameter, which tells the more specialised one.
    pub structure: u32,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [TemplateParameter], scope: Scope<'a>) -> Self {
        Self { parameters, slots: SmallVec::from_elem(None, parameters.len()), explicit: 0, scope, structure: 0 }
    }

    fn index_of(&self, name: Symbol) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// The template parameter that a type is, and no more than that.
    pub fn parameter(&self, ty: &Type) -> Option<usize> {
        let Type::Named(path) = ty.bare() else { return None };
        self.index_of(path.as_plain_name().filter(|_| path.last().arguments.is_none())?)
    }

    fn is_named_in(&self, path: &Path) -> bool {
        !self.parameters.is_empty() && self.scope.code.slice(path.loc).iter().any(|it| self.index_of(it.text).is_some())
    }

    fn bind(&mut self, index: usize, ty: Ty<'a>) -> Fit {
        match self.slots[index] {
            Some(known) if !known.is_unknown() || index < self.explicit => match equality(known, ty) {
                Fit::No => Fit::Conversion,
                fit => fit,
            },
            _ => {
                self.slots[index] = Some(ty);
                Fit::Exact
            }
        }
    }
}

fn equality<'a>(left: Ty<'a>, right: Ty<'a>) -> Fit {
    match (left, right) {
        (Ty::Unknown, _) | (_, Ty::Unknown) => Fit::Unknown,
        _ if left == right => Fit::Exact,
        (Ty::External(one), Ty::External(other)) if one.name == other.name => all_equal(one.arguments, other.arguments),
        // A name from a header that is not in view may be an alias of anything.
        (Ty::External(one), _) | (_, Ty::External(one))
            if !one.name.starts_with("std::") && one.arguments.is_empty() =>
        {
            Fit::Unknown
        }
        _ if left.is_concrete() && right.is_concrete() => Fit::No,
        _ => Fit::Unknown,
    }
}

/// Library templates have default arguments that we do not see, so the shorter list decides.
fn all_equal<'a>(left: &[Ty<'a>], right: &[Ty<'a>]) -> Fit {
    left.iter().zip(right).map(|(one, other)| equality(one.bare(), other.bare())).max().unwrap_or(Fit::Exact)
}

impl<'a> Sema<'_, 'a> {
    /// The scope with what was deduced, and the arguments. The rest take their defaults, or are unknown.
    pub(super) fn deduced_scope(&mut self, deduction: &Deduction<'a>) -> (Scope<'a>, SmallVec<[Ty<'a>; 4]>) {
        let mut scope = deduction.scope;
        let mut arguments = SmallVec::new();
        for (parameter, slot) in deduction.parameters.iter().zip(&deduction.slots) {
            let ty = match (slot, &parameter.default) {
                (Some(ty), _) => *ty,
                (None, Some(default)) => self.argument(default, &scope),
                (None, None) if parameter.is_pack => Ty::UnknownPack,
                (None, None) => Ty::Unknown,
            };
            scope.bind_type(self.types, parameter.name, ty);
            arguments.push(ty);
        }
        (scope, arguments)
    }

    fn resolve_so_far(
        &mut self,
        deduction: &Deduction<'a>,
        resolve: impl FnOnce(&mut Self, &Scope<'a>) -> Ty<'a>,
    ) -> Ty<'a> {
        let mut scope = deduction.scope;
        for (parameter, slot) in deduction.parameters.iter().zip(&deduction.slots) {
            scope.bind_type(self.types, parameter.name, slot.unwrap_or_default());
        }
        resolve(self, &scope)
    }

    /// How well an argument fits a function's parameter.
    pub(super) fn match_parameter(&mut self, pattern: &'a Type, actual: Ty<'a>, deduction: &mut Deduction<'a>) -> Fit {
        if let Some(index) = deduction.parameter(pattern) {
            let decayed = match actual {
                Ty::Array(element, _) if !pattern.is_reference() => Ty::Pointer(element),
                _ => actual,
            };
            return match deduction.slots[index].filter(|_| index < deduction.explicit) {
                Some(given) => self.conversion(given.bare(), actual),
                None => deduction.bind(index, decayed),
            };
        }
        match (pattern.bare(), actual) {
            (Type::Auto, _) => Fit::Exact,
            (Type::Pointer(inner), Ty::Pointer(pointee) | Ty::Array(pointee, _))
                if deduction.parameter(inner).is_some() =>
            {
                self.match_type(pattern.bare(), Ty::Pointer(pointee), deduction).min(Fit::Unknown)
            }
            (Type::Array(..), Ty::Array(..)) | (Type::Pointer(_), Ty::Pointer(_))
                if !deduction.parameters.is_empty() =>
            {
                self.match_type(pattern.bare(), actual, deduction).min(Fit::Unknown)
            }
            (Type::Named(path), Ty::Class(_) | Ty::External(_)) if deduction.is_named_in(path) => {
                let family = actual.instance().map_or(smallvec::smallvec![actual], |class| self.family(class));
                let mut fits = family.iter().map(|&ty| self.match_type(pattern.bare(), ty, deduction));
                fits.find(|fit| *fit != Fit::No).unwrap_or(if deduction.explicit > 0 {
                    Fit::UserConversion
                } else {
                    Fit::No
                })
            }
            _ => {
                deduction.structure += 1;
                let wanted = self.resolve_so_far(deduction, |it, scope| it.resolve(pattern, scope));
                self.conversion(wanted, actual)
            }
        }
    }

    fn match_type(&mut self, pattern: &'a Type, actual: Ty<'a>, deduction: &mut Deduction<'a>) -> Fit {
        if let Some(index) = deduction.parameter(pattern) {
            return deduction.bind(index, if pattern.is_const() { actual.bare() } else { actual });
        }
        deduction.structure += 1;
        match (pattern.bare(), actual.bare()) {
            (_, actual) if actual.is_unknown() => Fit::Unknown,
            (Type::Pointer(inner), Ty::Pointer(pointee)) => self.match_type(inner, *pointee, deduction),
            (Type::Array(inner, written), Ty::Array(element, length)) => {
                if let Some(ExprKind::Name(path)) = written.as_ref().map(|length| &length.kind)
                    && let Some(index) = path.as_plain_name().and_then(|name| deduction.index_of(name))
                {
                    deduction.bind(index, length.map_or(Ty::Unknown, |length| Ty::Value(length.into())));
                }
                self.match_type(inner, *element, deduction)
            }
            (Type::Pointer(_) | Type::Array(..), _) => Fit::No,
            (Type::Named(path), actual)
                if deduction.is_named_in(path)
                    && let Some(written) = &path.last().arguments =>
            {
                let is_parameter = deduction.index_of(path.segments[0].name).is_some();
                let same_template =
                    match if is_parameter { Entity::Unknown } else { self.lookup(path, &deduction.scope) } {
                        Entity::TypeName([first, ..]) if first.decl.class().is_some() => match actual {
                            Ty::External(external) => external.name == first.qualified_name(),
                            _ => actual.instance().is_some_and(|class| class.name() == first.decl.name),
                        },
                        Entity::External(name) if !name.ends_with("_t") => actual.library_name() == name.as_str(),
                        _ => return self.match_resolved(pattern, actual, deduction),
                    };
                if same_template { self.match_arguments(written, actual.arguments(), deduction) } else { Fit::No }
            }
            _ => self.match_resolved(pattern, actual, deduction),
        }
    }

    fn match_resolved(&mut self, pattern: &'a Type, actual: Ty<'a>, deduction: &Deduction<'a>) -> Fit {
        match self.resolve_so_far(deduction, |it, scope| it.resolve(pattern, scope)) {
            Ty::Invalid => Fit::No,
            wanted => equality(wanted, actual.bare()),
        }
    }

    pub(super) fn match_arguments(
        &mut self,
        patterns: &'a [TemplateArgument],
        actual: &'a [Ty<'a>],
        deduction: &mut Deduction<'a>,
    ) -> Fit {
        let mut worst = Fit::Exact;
        for (position, pattern) in patterns.iter().enumerate() {
            let rest = actual.get(position..).unwrap_or_default();
            let is_open_ended = rest.contains(&Ty::UnknownPack);
            let fit = match (pattern, rest.first()) {
                (TemplateArgument::Type(Type::Expansion(inner)), _) => {
                    let pack = if is_open_ended { Ty::UnknownPack } else { Ty::Pack(self.types.arena.alloc(rest)) };
                    return worst
                        .max(deduction.parameter(inner).map_or(Fit::Unknown, |index| deduction.bind(index, pack)));
                }
                (_, Some(Ty::UnknownPack)) => return worst.max(Fit::Unknown),
                (_, None) if patterns.iter().any(|it| matches!(it, TemplateArgument::Type(Type::Expansion(_)))) => {
                    Fit::No
                }
                (_, None) => Fit::Unknown,
                (TemplateArgument::Type(ty), Some(&given)) if deduction.parameter(ty).is_some() => {
                    let repeats = deduction.parameter(ty).and_then(|index| deduction.slots[index]);
                    repeats.map_or_else(|| self.match_type(ty, given, deduction), |first| equality(first, given))
                }
                (TemplateArgument::Type(ty), Some(given)) if !matches!(given, Ty::Value(_) | Ty::Tag(_)) => {
                    self.nested(|it| it.match_type(ty, *given, deduction))
                }
                (_, Some(&given)) => {
                    deduction.structure += 1;
                    equality(self.resolve_so_far(deduction, |it, scope| it.argument(pattern, scope)), given)
                }
            };
            worst = worst.max(fit);
        }
        worst
    }

    /// Whether a type is an instance of a library's class template, and the other a number or another instance of it.
    fn are_unrelated(&self, one: Ty<'a>, other: Ty<'a>) -> bool {
        let Ty::External(one) = one.bare() else { return false };
        let is_instance = !one.arguments.is_empty() && !one.name.ends_with("_t") && self.evaluator.is_library(one.name);
        is_instance
            && match other.bare() {
                Ty::External(other) => one.name == other.name && all_equal(one.arguments, other.arguments) == Fit::No,
                other => other.scalar().is_some(),
            }
    }

    pub(super) fn conversion(&mut self, to: Ty<'a>, from: Ty<'a>) -> Fit {
        use crate::cpp::ir::Scalar::{Double, Float, Int};
        let from = if let Ty::Array(element, _) = from { Ty::Pointer(element) } else { from };
        match (to, from) {
            (Ty::Invalid, _) => Fit::No,
            _ if to.is_unknown() || from.is_unknown() => Fit::Unknown,
            _ if to == from => Fit::Exact,
            (Ty::Scalar(to), Ty::Scalar(from)) if (to, from) == (Double, Float) || to == Int && from < Int => {
                Fit::Promotion
            }
            (Ty::Scalar(_), _) if from.scalar().is_some() => Fit::Conversion,
            (Ty::Pointer(_), Ty::Null) | (Ty::Pointer(Ty::Void) | Ty::BOOL, Ty::Pointer(_)) => Fit::Conversion,
            (Ty::Pointer(to), Ty::Pointer(from)) => match (to.scalar(), from.scalar()) {
                (Some(to), Some(from)) if to.bytes() != from.bytes() || to.is_floating() != from.is_floating() => {
                    Fit::No
                }
                _ if self.are_unrelated(*to, *from) || self.are_unrelated(*from, *to) => Fit::No,
                _ => self.conversion(*to, *from).min(Fit::Unknown),
            },
            (Ty::Pointer(_), Ty::INT) => Fit::UserConversion,
            (Ty::Pointer(_), Ty::Scalar(_)) | (Ty::Scalar(_), Ty::Pointer(_) | Ty::Closure(..)) => Fit::No,
            (Ty::External(one), Ty::External(other)) if one.name == other.name => {
                let fit = all_equal(one.arguments, other.arguments);
                // A class that stands for a pointer converts to its `void` form.
                if one.arguments.first() == Some(&Ty::Void) { fit.min(Fit::UserConversion) } else { fit }
            }
            (Ty::External(external), _) | (_, Ty::External(external)) if !self.evaluator.is_library(external.name) => {
                Fit::Unknown
            }
            (Ty::External(external), Ty::Scalar(_) | Ty::Pointer(_) | Ty::Closure(..))
                if self.evaluator.is_handle(external.name) =>
            {
                Fit::No
            }
            (Ty::Class(to), Ty::Class(from)) if to.0.name() == from.0.name() => {
                all_equal(to.0.arguments, from.0.arguments).min(Fit::UserConversion)
            }
            (_, Ty::Class(from)) if self.family(from.0).contains(&to) => Fit::Conversion,
            (_, Ty::Class(from)) if self.inherited(from.0, crate::symbol!("operator cast")).next().is_some() => {
                Fit::UserConversion
            }
            (Ty::External(external), Ty::Class(from))
                if self.evaluator.is_handle(external.name) && from.0.class.bases.is_empty() && !from.0.is_uncertain =>
            {
                Fit::No
            }
            (Ty::Class(to), _)
                if self.constructors(to.0).is_empty()
                    && !matches!(from, Ty::Class(it) if !it.0.class.bases.is_empty()) =>
            {
                Fit::No
            }
            (Ty::Scalar(_) | Ty::Pointer(_), Ty::Class(from)) if from.0.class.bases.is_empty() => Fit::No,
            _ => Fit::UserConversion,
        }
    }
}
