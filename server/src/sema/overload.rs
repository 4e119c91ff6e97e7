//! Chooses among the functions of one name. Where it cannot tell, it keeps every candidate.

use smallvec::SmallVec;

use super::deduce::{Deduction, Fit};
use super::{Declared, Scope, Sema, Ty};
use crate::cpp::ir::{Function, Specifiers, Type};

/// A function with its template arguments.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub declared: Declared<'a>,
    pub function: &'a Function,
    /// One for each template parameter.
    pub arguments: &'a [Ty<'a>],
    /// Binds the template parameters.
    pub scope: Scope<'a>,
}

#[derive(Default)]
pub struct Overloads<'a> {
    pub best: SmallVec<[Callee<'a>; 1]>,
    /// Every argument is known to have its parameter's type, and no `const` twin competes.
    pub is_exact: bool,
    /// Only the number of arguments fits; a function that is not in view may fit better.
    pub is_doubtful: bool,
}

struct Viable<'a> {
    callee: Callee<'a>,
    fits: SmallVec<[Fit; 8]>,
    /// Breaks a tie: a plain function, then no pack, then the more specialised.
    preference: (bool, bool, u32),
    /// A constraint that could not be evaluated may remove it.
    is_constrained: bool,
    /// The positions at which its pack takes an `int`. A template's value has that type here, whatever was declared.
    packed_ints: SmallVec<[usize; 2]>,
}

impl Viable<'_> {
    fn beats(&self, other: &Self) -> bool {
        let pairs = || self.fits.iter().zip(&other.fits);
        let is_no_worse = pairs()
            .all(|(own, its)| own <= its && (*its != Fit::Unknown || *own == Fit::Unknown || *own == Fit::Exact));
        let may_be_level = |index, its: Fit| its < Fit::UserConversion && self.packed_ints.contains(&index);
        let is_better = pairs()
            .enumerate()
            .any(|(index, (own, its))| own < its && *its != Fit::Unknown && !may_be_level(index, *its));
        let is_tie = self.fits == other.fits && !self.fits.contains(&Fit::Unknown);
        !self.is_constrained && is_no_worse && (is_better || is_tie && self.preference > other.preference)
    }
}

impl<'a> Sema<'_, 'a> {
    /// An unknown pack in `arguments` stands for any number of them.
    pub fn overloads(
        &mut self,
        candidates: &[Declared<'a>],
        explicit: &'a [Ty<'a>],
        arguments: &[Ty<'a>],
    ) -> Overloads<'a> {
        let mut viable: SmallVec<[Viable; 2]> = SmallVec::new();
        for candidate in candidates {
            let Some(next) = self.nested(|it| it.viable(candidate, explicit, arguments, candidates.len() > 1)) else {
                continue;
            };
            if !viable.iter().any(|known| self.redeclares(&known.callee, &next.callee)) {
                viable.push(next);
            }
        }
        let is_doubtful = viable.iter().all(|it| it.fits.contains(&Fit::No));
        viable.retain(|it| is_doubtful || !it.fits.contains(&Fit::No));
        let mut best: SmallVec<[&Viable; 2]> =
            viable.iter().filter(|it| !viable.iter().any(|rival| rival.beats(it))).collect();
        let is_const = |it: &Viable| it.callee.declared.decl.is(Specifiers::CONST_MEMBER);
        let has_twin = best.len() == 2 && is_const(best[0]) != is_const(best[1]);
        best.retain(|it| !has_twin || !is_const(it));
        let is_exact = !has_twin && best.len() == 1 && best[0].fits.iter().all(|fit| *fit == Fit::Exact);
        Overloads { best: best.iter().map(|it| it.callee).collect(), is_exact, is_doubtful }
    }

    fn viable(
        &mut self,
        candidate: &Declared<'a>,
        explicit: &'a [Ty<'a>],
        arguments: &[Ty<'a>],
        competes: bool,
    ) -> Option<Viable<'a>> {
        let (decl, function) = (candidate.decl, candidate.decl.function()?);
        let parameters = &function.parameters;
        let pack = parameters.iter().position(|parameter| parameter.is_pack);
        let required = parameters.iter().filter(|it| it.default.is_none() && !it.is_pack).count();
        let known = arguments.iter().position(|ty| *ty == Ty::UnknownPack);
        let given = &arguments[..known.unwrap_or(arguments.len())];
        let has_room = given.len() <= parameters.len() || pack.is_some() || function.is_variadic;
        if !has_room || given.len() < required && known.is_none() {
            return None;
        }
        let mut deduction = Deduction::new(decl.template_parameters(), candidate.scope);
        let mut is_constrained = decl.is(Specifiers::CONSTRAINED);
        if let Some(pattern) = decl.specialization() {
            let fit = self.match_arguments(&pattern[..pattern.len().min(explicit.len())], explicit, &mut deduction);
            is_constrained |= (fit != Fit::No).then_some(fit != Fit::Exact)?;
        } else {
            self.take_explicit(explicit, &mut deduction).then_some(())?;
        }
        let mut fits: SmallVec<[Fit; 8]> = SmallVec::new();
        for (index, &argument) in given.iter().enumerate() {
            fits.push(match parameters.get(index) {
                _ if pack.is_some_and(|pack| index >= pack) => Fit::Exact,
                Some(parameter) => self.match_parameter(&parameter.ty, argument, &mut deduction),
                None => Fit::UserConversion,
            });
        }
        if let Some((pack, index)) = pack.and_then(|pack| Some((pack, deduction.parameter(&parameters[pack].ty)?))) {
            let rest = self.keep(given.get(pack..).unwrap_or_default());
            deduction.slots[index] =
                Some(if known.is_some() { Ty::UnknownPack } else { Ty::Pack(self.types.arena.alloc(rest)) });
        }
        let (scope, deduced) = self.deduced_scope(&deduction);
        if competes && !deduction.parameters.is_empty() {
            let conditions = deduction.parameters.iter().filter_map(|it| it.ty.as_ref()).chain([&function.result]);
            for condition in conditions.filter(|ty| is_condition(ty, &scope)) {
                let resolved = self.resolve(condition, &scope);
                is_constrained |=
                    (resolved.pointee().unwrap_or(resolved) != Ty::Invalid).then_some(!resolved.is_concrete())?;
            }
            for (parameter, ty) in deduction.parameters.iter().zip(&deduced) {
                is_constrained |= (*ty != Ty::Invalid).then_some(parameter.default.is_some() && ty.is_unknown())?;
            }
        }
        let callee = Callee { declared: *candidate, function, arguments: self.keep(&deduced), scope };
        let preference = (deduction.parameters.is_empty(), pack.is_none(), deduction.structure);
        let packed_ints = (pack.unwrap_or(given.len())..given.len()).filter(|&index| given[index] == Ty::INT).collect();
        Some(Viable { callee, fits, preference, packed_ints, is_constrained: is_constrained || known.is_some() })
    }

    /// False when the explicit arguments cannot be this template's.
    fn take_explicit(&mut self, mut explicit: &'a [Ty<'a>], deduction: &mut Deduction<'a>) -> bool {
        for (parameter, slot) in deduction.parameters.iter().zip(&mut deduction.slots) {
            let Some((&first, rest)) = explicit.split_first() else { break };
            if first == Ty::UnknownPack {
                return true;
            }
            let is_value = matches!(first, Ty::Value(_) | Ty::Tag(_));
            let is_type = matches!(first, Ty::Scalar(_) | Ty::Class(_) | Ty::Pointer(_));
            if is_value && parameter.ty.is_none()
                || is_type && parameter.ty.as_ref().is_some_and(|ty| matches!(ty, Type::Scalar(_)))
            {
                return false;
            }
            *slot = Some(if parameter.is_pack { Ty::Pack(self.types.arena.alloc(explicit)) } else { first });
            explicit = if parameter.is_pack { &[] } else { rest };
            deduction.explicit += 1;
        }
        explicit.is_empty()
    }

    /// A function examined without a caller: nothing is known of its template parameters.
    pub fn generic_callee(&mut self, declared: Declared<'a>) -> Option<Callee<'a>> {
        let mut scope = declared.scope;
        let own = declared.decl.template_parameters();
        let arguments: Vec<Ty> =
            own.iter().map(|it| if it.is_pack { Ty::UnknownPack } else { Ty::Parameter(it.name) }).collect();
        own.iter().zip(&arguments).for_each(|(parameter, ty)| scope.bind_type(self.types, parameter.name, *ty));
        Some(Callee { declared, function: declared.decl.function()?, arguments: self.keep(&arguments), scope })
    }
}

fn is_condition(ty: &Type, scope: &Scope) -> bool {
    match ty.bare() {
        Type::Pointer(inner) => is_condition(inner, scope),
        Type::Named(path) => scope.code.slice(path.loc).iter().any(|token| token.as_str().contains("enable_if")),
        Type::Decltype(_) => true,
        _ => false,
    }
}
