//! The type traits of the standard library that code branches and overloads on.

use super::{Same, Sema, Ty};
use crate::cpp::Symbol;
use crate::cpp::ir::Scalar;

impl<'a> Sema<'_, 'a> {
    /// `name` is without `std::`.
    pub(super) fn standard_type(&mut self, name: &str, arguments: &'a [Ty<'a>]) -> Option<Ty<'a>> {
        let argument = |index: usize| arguments.get(index).copied();
        let constant =
            |it: &mut Self, value: Ty<'a>| it.external("std::integral_constant".into(), it.keep(&[Ty::BOOL, value]));
        Some(match name {
            "true_type" => constant(self, Ty::Value(1)),
            "false_type" => constant(self, Ty::Value(0)),
            "bool_constant" => constant(self, argument(0)?),
            "enable_if_t" => match argument(0)? {
                Ty::Value(0) => Ty::Invalid,
                Ty::Value(_) => argument(1).unwrap_or(Ty::Void),
                _ => Ty::Unknown,
            },
            "conditional_t" => {
                argument(0)?.value().and_then(|holds| argument(if holds != 0 { 1 } else { 2 })).unwrap_or_default()
            }
            "decay_t" | "remove_cv_t" | "remove_const_t" | "remove_cvref_t" => argument(0)?.bare(),
            "remove_reference_t" | "type_identity_t" => argument(0)?,
            "remove_pointer_t" => argument(0)?.pointee().or(argument(0))?,
            _ if name.ends_with("_t") && !arguments.is_empty() => Ty::Unknown,
            _ => return None,
        })
    }

    pub(super) fn standard_member_type(&mut self, owner: Ty<'a>, member: Symbol) -> Ty<'a> {
        let Some(name) = owner.library_name().strip_prefix("std::") else { return Ty::Unknown };
        match member.as_str() {
            "type" => self.standard_type(&format!("{name}_t"), owner.arguments()).unwrap_or_default(),
            "value_type" if matches!(name, "vector" | "array" | "complex") => owner.argument(0),
            "size_type" => Ty::SIZE,
            _ => Ty::Unknown,
        }
    }

    /// The `value` of a trait such as `std::is_same` or `std::is_same_v`.
    pub fn trait_value(&mut self, name: &str, arguments: &'a [Ty<'a>]) -> Option<i64> {
        let name = name.strip_prefix("std::")?;
        let (first, second) = (*arguments.first()?, arguments.get(1).copied());
        // A name from a header that is not in view may be an alias of anything.
        let is_settled =
            |ty: Ty| ty.is_concrete() && !matches!(ty.bare(), Ty::External(it) if !self.evaluator.is_library(it.name));
        let scalar = is_settled(first).then(|| if let Ty::Scalar(scalar) = first.bare() { Some(scalar) } else { None });
        let holds = match name.strip_suffix("_v").unwrap_or(name) {
            "integral_constant" => return second?.value(),
            "is_same" if first == second? && (first.is_concrete() || matches!(first, Ty::Parameter(_))) => true,
            "is_same" => {
                let both_library = matches!((first, second?), (Ty::External(_), Ty::External(_)));
                (is_settled(first) && is_settled(second?) && !both_library).then_some(false)?
            }
            "is_floating_point" => scalar?.is_some_and(|it| it > Scalar::Half),
            "is_integral" => scalar?.is_some_and(|it| !it.is_floating()),
            "is_arithmetic" => scalar?.is_some_and(|it| it != Scalar::Half),
            "is_unsigned" => scalar?.is_some_and(Scalar::is_unsigned),
            "is_pointer" => scalar.map(|_| matches!(first.bare(), Ty::Pointer(_)))?,
            "is_base_of" => {
                let (Ty::Class(base), Ty::Class(Same(derived))) = (first, second?) else { return None };
                let family = self.family(derived);
                family.contains(&Ty::Class(base)) || family.iter().all(|it| it.instance().is_some()).then_some(false)?
            }
            _ => return None,
        };
        Some(holds.into())
    }
}
