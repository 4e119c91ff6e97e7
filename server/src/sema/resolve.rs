//! From a written type to a `Ty`.

use smallvec::SmallVec;

use super::{Entity, External, Meaning, Same, Scope, Sema, Ty};
use crate::cpp::Symbol;
use crate::cpp::ir::{DeclKind, Expr, ExprKind, Loc, Scalar, TemplateArgument, TemplateParameter, Type};

const MAX_ARGUMENTS: usize = 128;

impl<'a> Sema<'_, 'a> {
    pub fn resolve(&mut self, ty: &'a Type, scope: &Scope<'a>) -> Ty<'a> {
        self.qualified_type(ty, scope).bare()
    }

    /// Keeps a `const` at the top.
    pub fn qualified_type(&mut self, ty: &'a Type, scope: &Scope<'a>) -> Ty<'a> {
        let arena = self.types.arena;
        match ty {
            Type::Unknown | Type::Auto | Type::Expansion(_) => Ty::Unknown,
            Type::Void => Ty::Void,
            Type::Function => Ty::Function,
            Type::Scalar(scalar) => Ty::Scalar(*scalar),
            Type::Decltype(operand) => self.decltype(operand, scope),
            Type::Const(inner) => match self.resolve(inner, scope) {
                Ty::Unknown => Ty::Unknown,
                inner => Ty::Const(arena.alloc(inner)),
            },
            Type::Reference(inner) | Type::RvalueReference(inner) => self.qualified_type(inner, scope),
            Type::Pointer(inner) => Ty::Pointer(arena.alloc(self.resolve(inner, scope))),
            Type::Array(inner, length) => {
                let length = length.as_ref().and_then(|length| self.evaluator.constant(length, scope).value());
                Ty::Array(arena.alloc(self.resolve(inner, scope)), length.and_then(|length| length.try_into().ok()))
            }
            Type::Named(path) => {
                let entity = self.lookup(path, scope);
                self.as_type(entity, path.last().arguments.as_deref(), scope)
            }
            Type::Elaborated(path) => match (self.lookup(path, scope), path.as_plain_name()) {
                (Entity::External(_), Some(name)) => self.external(self.join(scope.namespace, name), &[]),
                (entity, _) => self.as_type(entity, path.last().arguments.as_deref(), scope),
            },
        }
    }

    pub(super) fn decltype(&mut self, operand: &'a Expr, scope: &Scope<'a>) -> Ty<'a> {
        let (key, decltypes) = ((Same(operand), Same(scope.unit), scope.bindings.map(Same)), &self.types.decltypes);
        if let Some(&known) = decltypes.borrow().get(&key) {
            return known;
        }
        // A result type that recurs on unknown arguments comes back to itself, and stays unknown.
        decltypes.borrow_mut().insert(key, Ty::Unknown);
        let ty = self.evaluator.type_of(operand, scope);
        match self.evaluator.step() {
            true => decltypes.borrow_mut().insert(key, ty),
            false => decltypes.borrow_mut().remove(&key),
        };
        ty
    }

    /// Whether an alias or a trait such as `enable_if` may stand for a reference, which a `Ty` does not show.
    pub fn hides_reference(&mut self, ty: &'a Type, scope: &Scope<'a>) -> bool {
        let Type::Named(path) = ty else { return ty.is_reference() };
        match self.lookup(path, scope) {
            Entity::TypeName([alias, ..]) if let DeclKind::Alias(target) = &alias.decl.kind => {
                self.nested(|it| it.hides_reference(target, &alias.scope))
            }
            Entity::External(_) | Entity::ExternalMember(..) => {
                let mut arguments = path.segments.iter().flat_map(|segment| segment.arguments.iter().flatten());
                let is_trait = scope
                    .code
                    .slice(path.loc)
                    .iter()
                    .any(|it| it.as_str().starts_with("enable_if") || it.as_str().starts_with("conditional"));
                path.last().name == "reference"
                    || is_trait
                        && arguments
                            .any(|it| matches!(it, TemplateArgument::Type(ty) if self.hides_reference(ty, scope)))
            }
            _ => false,
        }
    }

    pub fn as_type(
        &mut self,
        entity: Entity<'a>,
        written: Option<&'a [TemplateArgument]>,
        scope: &Scope<'a>,
    ) -> Ty<'a> {
        let arguments = written.map(|written| self.arguments(written, scope));
        self.apply(entity, arguments, scope)
    }

    pub fn apply(&mut self, entity: Entity<'a>, arguments: Option<&'a [Ty<'a>]>, scope: &Scope<'a>) -> Ty<'a> {
        match entity {
            Entity::Type(Ty::Name(template)) if arguments.is_some() => self.apply(*template.0, arguments, scope),
            Entity::Type(Ty::External(external)) if let Some(arguments) = arguments => {
                self.external(external.name, arguments)
            }
            Entity::Type(Ty::Parameter(_)) if arguments.is_some() => Ty::Unknown,
            Entity::Type(ty) => ty,
            Entity::TypeName(declarations) => {
                // Inside a class template, its bare name means the current instance.
                let classes = std::iter::successors(scope.class, |class| class.declared.scope.class);
                let mut current =
                    classes.filter(|class| arguments.is_none() && class.declared.has_name_of(&declarations[0]));
                match current.next() {
                    Some(class) => Ty::Class(Same(class)),
                    None => self.nested(|it| it.instantiate(declarations, arguments)),
                }
            }
            Entity::External(name) => self.external(name, arguments.unwrap_or_default()),
            Entity::ExternalMember(owner, name) => self.standard_member_type(*owner, name),
            _ => Ty::Unknown,
        }
    }

    pub fn external(&mut self, name: Symbol, arguments: &'a [Ty<'a>]) -> Ty<'a> {
        let bare_name = name.strip_prefix("std::").unwrap_or(&name);
        Scalar::named(bare_name)
            .map(Ty::Scalar)
            .or_else(|| self.evaluator.library_type(name, arguments))
            .or_else(|| self.standard_type(name.strip_prefix("std::")?, arguments))
            .unwrap_or_else(|| Ty::External(self.types.arena.alloc(External { name, arguments })))
    }

    /// Template arguments, with packs spread out.
    pub fn arguments(&mut self, written: &'a [TemplateArgument], scope: &Scope<'a>) -> &'a [Ty<'a>] {
        let mut arguments: SmallVec<[Ty; 4]> = SmallVec::new();
        for argument in written {
            match argument {
                TemplateArgument::Type(Type::Expansion(pattern)) => match self.resolve(pattern, scope) {
                    Ty::Pack(elements) => arguments.extend_from_slice(elements),
                    _ => arguments.push(Ty::UnknownPack),
                },
                TemplateArgument::Value(value) if let ExprKind::Expansion(pattern) = &value.kind => {
                    match self.evaluator.constant(pattern, scope) {
                        Ty::Pack(elements) => arguments.extend_from_slice(elements),
                        _ => arguments.push(Ty::UnknownPack),
                    }
                }
                _ => arguments.push(self.argument(argument, scope)),
            }
        }
        self.keep(if arguments.len() > MAX_ARGUMENTS { &[Ty::UnknownPack] } else { &arguments })
    }

    pub fn argument(&mut self, argument: &'a TemplateArgument, scope: &Scope<'a>) -> Ty<'a> {
        let path = match argument {
            TemplateArgument::Type(Type::Named(path)) => &**path,
            TemplateArgument::Type(ty) => return self.qualified_type(ty, scope),
            TemplateArgument::Value(value) if let ExprKind::Name(path) = &value.kind => path,
            TemplateArgument::Value(value) => return self.evaluator.constant(value, scope),
        };
        let entity = self.lookup(path, scope);
        let arguments = path.last().arguments.as_deref().map(|written| self.arguments(written, scope));
        match entity {
            Entity::Functions(_) => Ty::Name(Same(self.types.arena.alloc(entity))),
            Entity::TypeName([first, ..])
                if arguments.is_none()
                    && !first.decl.templates.is_empty()
                    && scope.class.is_none_or(|class| class.name() != first.decl.name) =>
            {
                Ty::Name(Same(self.types.arena.alloc(entity)))
            }
            Entity::Type(_) | Entity::TypeName(_) => self.apply(entity, arguments, scope),
            _ => match self.nested(|it| it.evaluator.constant_of(entity, arguments.unwrap_or_default())) {
                Ty::Unknown => self.apply(entity, arguments, scope),
                constant => constant,
            },
        }
    }

    /// Binds template parameters in order, filling in defaults. Gives one argument for each parameter.
    pub fn bind_parameters(
        &mut self,
        parameters: &'a [TemplateParameter],
        mut given: &'a [Ty<'a>],
        scope: &mut Scope<'a>,
    ) -> SmallVec<[Ty<'a>; 4]> {
        let is_open_ended = given.contains(&Ty::UnknownPack);
        let bind = |parameter: &'a TemplateParameter| {
            let ty = match (given.split_first(), &parameter.default) {
                _ if parameter.is_pack && is_open_ended => Ty::UnknownPack,
                _ if parameter.is_pack => Ty::Pack(self.types.arena.alloc(std::mem::take(&mut given))),
                (Some((Ty::UnknownPack, _)), _) => Ty::Unknown,
                (Some((first, rest)), _) => {
                    given = rest;
                    *first
                }
                (None, Some(default)) => self.argument(default, scope),
                (None, None) => Ty::Unknown,
            };
            scope.bind_type(self.types, parameter.name, ty);
            ty
        };
        parameters.iter().map(bind).collect()
    }

    /// The packs that a pattern names, as the bindings that hold them.
    pub fn packs_in(&self, pattern: Loc, scope: &Scope<'a>) -> Vec<(Symbol, Entity<'a>)> {
        let tokens = scope.code.slice(pattern);
        let bound = |name: Symbol| match scope.bindings().find(|binding| binding.name == name)?.meaning {
            Meaning::Entity(entity @ (Entity::Local(_) | Entity::Type(Ty::Pack(_) | Ty::UnknownPack))) => {
                Some((name, entity))
            }
            _ => None,
        };
        // A name that is expanded inside the pattern is not expanded again.
        let is_free =
            |index: usize| tokens[index].is_word() && tokens.get(index + 1).is_none_or(|next| !next.is("..."));
        (0..tokens.len()).filter(|&index| is_free(index)).filter_map(|index| bound(tokens[index].text)).collect()
    }

    /// The size in bytes, where every ABI agrees with 64-bit Linux.
    pub fn size_of(&mut self, ty: Ty<'a>) -> Option<i64> {
        self.layout(ty).map(|(size, _)| size)
    }

    fn layout(&mut self, ty: Ty<'a>) -> Option<(i64, i64)> {
        match ty.bare() {
            Ty::Scalar(scalar) => Some((scalar.bytes(), scalar.bytes())),
            Ty::Pointer(_) => Some((8, 8)),
            Ty::Array(element, length) => {
                self.layout(*element).and_then(|(size, align)| Some((size.checked_mul(length?.into())?, align)))
            }
            Ty::External(external) => {
                let (size, align) = self.layout(ty.argument(0))?;
                match (external.name.as_str(), ty.argument(1).value()) {
                    ("std::array", Some(count)) => Some((size.checked_mul(count)?, align)),
                    ("std::complex", _) => Some((2 * size, align)),
                    (name, Some(count @ 1..=16)) if name.ends_with("::vec") => {
                        let size = size * (count as u64).next_power_of_two() as i64;
                        Some((size, size))
                    }
                    _ => None,
                }
            }
            Ty::Class(Same(instance)) => {
                let (class, declared) = (instance.class, instance.declared);
                let is_plain = class.is_defined && class.bases.is_empty() && !class.is_union && !instance.is_uncertain;
                let has_bit_fields = || {
                    declared.scope.code.slice(declared.decl.loc).windows(2).any(|it| it[0].is(":") && !it[1].is_word())
                };
                if !is_plain || class.enumeration.is_some() || self.is_polymorphic(instance) {
                    return None;
                }
                if !declared.scope.code.attributes(declared.decl.loc).is_empty() || has_bit_fields() {
                    return None;
                }
                let (mut size, mut align) = (0i64, 1);
                for field in instance.fields() {
                    let DeclKind::Variable(variable) = &field.decl.kind else { continue };
                    let ty =
                        if variable.ty.is_reference() { Ty::SIZE } else { self.resolve(&variable.ty, &field.scope) };
                    let (field_size, field_align) = self.nested(|it| it.layout(ty))?;
                    size = ((size + field_align - 1) / field_align * field_align)
                        .checked_add(field_size)
                        .filter(|it| *it < 1 << 48)?;
                    align = align.max(field_align);
                }
                Some((((size + align - 1) / align * align).max(1), align))
            }
            _ => None,
        }
    }
}
