//! `range`, `id` and `nd_range`.

use super::Machine;
use super::library::LibraryCall;
use crate::cpp::ir::Loc;
use crate::cpp::{Symbol, symbol};
use crate::sema::Ty;
use crate::sycl::api::Class;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    /// An operand as a range: one already, a number, or a braced list of numbers.
    pub(super) fn dimensions_of(&mut self, operand: &Operand<'a>) -> Option<&'a [Int<'a>]> {
        match self.peek(operand) {
            Value::List(all @ [_, _, ..]) if all.len() <= 3 => {
                let all: Vec<Int> = all.iter().map(|length| self.integer(length)).collect();
                Some(self.keep(&all))
            }
            _ => match self.number(operand) {
                Value::Dimensions(all) => Some(all),
                Value::Int(only) => Some(self.keep(&[only])),
                _ => None,
            },
        }
    }

    pub(super) fn with_dimensions(
        &mut self,
        name: Symbol,
        dimensions: Option<&'a [Int<'a>]>,
        vary: Vary,
        loc: Loc,
    ) -> Operand<'a> {
        let count = self.keep(&[dimensions.map_or(Ty::Unknown, |all| Ty::Value(all.len() as i64))]);
        Operand::new(self.sema().external(name, count), dimensions.map_or(Value::Unknown(vary), Value::Dimensions), loc)
    }

    pub(super) fn range_of(&mut self, dimensions: Option<&'a [Int<'a>]>, loc: Loc) -> Operand<'a> {
        self.with_dimensions(symbol!("sycl::range"), dimensions.filter(|all| !all.is_empty()), Vary::empty(), loc)
    }

    pub(super) fn construct_dimensions(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let count = ty.argument(0).value();
        let dimensions = match arguments {
            [] => count.filter(|count| (1..=3).contains(count)).map(|count| &[Int::ZERO; 3][..count as usize]),
            [only] if count == Some(1) && only.ty.instance().is_none() => {
                let only = self.integer(only);
                Some(self.keep(&[only]))
            }
            [only] => self.dimensions_of(only).filter(|all| {
                count.is_none_or(|count| count == all.len() as i64) && (count.is_some() || !only.ty.is_unknown())
            }),
            _ => {
                let all: Vec<Int> = arguments.iter().take(3).map(|length| self.integer(length)).collect();
                Some(self.keep(&all))
            }
        };
        match dimensions {
            Some(_) => self.with_dimensions(ty.library_name().into(), dimensions, Vary::empty(), loc),
            None => self.unknown_result(ty, Vary::UNKNOWN, loc),
        }
    }

    pub(super) fn construct_nd_range(&mut self, ty: Ty<'a>, arguments: &[Operand<'a>], loc: Loc) -> Operand<'a> {
        let ranges = match arguments {
            [global, local] => self.dimensions_of(global).zip(self.dimensions_of(local)),
            _ => None,
        };
        let fits = |(global, local): &(&[Int], &[Int])| {
            global.len() == local.len() && ty.argument(0).value().is_none_or(|count| count == global.len() as i64)
        };
        let Some((global, local)) = ranges.filter(fits) else {
            let known = arguments.iter().find(|it| Class::of(it.ty) == Class::Range).map(|range| range.ty.arguments());
            let ty = self.sema().external(
                symbol!("sycl::nd_range"),
                known.filter(|_| ty.arguments().is_empty()).unwrap_or(ty.arguments()),
            );
            return self.unknown_result(ty, Vary::empty(), loc);
        };
        if self.is_live() {
            self.facts.nd_ranges.push((self.site(loc), [global, local]));
        }
        let ty = self.with_dimensions(symbol!("sycl::nd_range"), Some(global), Vary::empty(), loc).ty;
        Operand::new(ty, Value::NdRange(self.arena.alloc([global, local])), loc)
    }

    pub(super) fn geometry_member(&mut self, object: &Operand<'a>, call: &LibraryCall<'a, '_>) -> Option<Operand<'a>> {
        matches!(Class::of(object.ty), Class::Range | Class::Id | Class::NdRange).then_some(())?;
        Some(match (self.read(object), call.name, call.arguments) {
            (_, "get", [index]) => self.index(object, index, call.loc),
            (Value::Dimensions(all), "size", _) => Operand::new(
                Ty::SIZE,
                Value::Int(all.iter().fold(Int::ONE, |size, it| self.numbers.multiply(size, *it))),
                call.loc,
            ),
            (Value::NdRange([global, _]), "get_global_range", _) => self.range_of(Some(global), call.loc),
            (Value::NdRange([_, local]), "get_local_range", _) => self.range_of(Some(local), call.loc),
            (value, ..) => Operand::new(Ty::Unknown, Value::Unknown(value.vary()), call.loc),
        })
    }
}
