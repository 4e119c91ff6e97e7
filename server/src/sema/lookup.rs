//! From a name to what it means.

use smallvec::SmallVec;

use super::unit::{encloses, enclosing};
use super::{Declared, Entity, GlobalKey, Instance, Meaning, Same, Scope, Sema, Ty, Unit};
use crate::cpp::ir::{Decl, DeclKind, Path, Segment, Specifiers, TemplateArgument};
use crate::cpp::{Symbol, qualify, symbol};

pub(super) type Found<'a> = SmallVec<[Declared<'a>; 4]>;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Search {
    Inside,
    /// `opened` is the namespace of a local using-directive.
    Outwards {
        is_qualifier: bool,
        opened: Option<Symbol>,
    },
}

/// What a class and its bases say of a name.
#[derive(Clone, Copy, Default)]
pub(super) enum Member<'a> {
    Found(Entity<'a>),
    Absent,
    /// From a base that the project does not define.
    MayBeInherited,
    /// The search hit a limit.
    #[default]
    Unsettled,
}

impl<'a> Sema<'_, 'a> {
    /// The template arguments of the last segment are left to the caller.
    pub fn lookup(&mut self, path: &'a Path, scope: &Scope<'a>) -> Entity<'a> {
        self.lookup_segments(&path.segments, path.is_global, scope)
    }

    pub(super) fn lookup_segments(
        &mut self,
        segments: &'a [Segment],
        is_global: bool,
        scope: &Scope<'a>,
    ) -> Entity<'a> {
        let Some(first) = segments.first() else { return Entity::Unknown };
        let mut entity = match first.arguments.as_deref() {
            Some([TemplateArgument::Value(operand)]) if first.name == symbol!("decltype") => {
                Entity::Type(self.decltype(operand, scope))
            }
            _ if is_global => self.in_namespace(symbol!(""), first.name, scope),
            _ => self.unqualified(first.name, segments.len() > 1, scope),
        };
        for pair in segments.windows(2) {
            entity = match entity {
                Entity::Namespace(namespace) => self.in_namespace(namespace, pair[1].name, scope),
                Entity::External(outer) if pair[0].arguments.is_none() => self.in_namespace(outer, pair[1].name, scope),
                _ => {
                    let owner = self.as_type(entity, pair[0].arguments.as_deref(), scope).bare();
                    self.member(owner, pair[1].name)
                }
            };
        }
        entity
    }

    /// `is_qualifier` passes over variables and functions, as lookup does before `::`.
    pub fn unqualified(&mut self, name: Symbol, is_qualifier: bool, scope: &Scope<'a>) -> Entity<'a> {
        let fits = |entity: &Entity| {
            !is_qualifier || !matches!(entity, Entity::Local(_) | Entity::Value(_) | Entity::Functions(_))
        };
        let mut opened: SmallVec<[Symbol; 2]> = SmallVec::new();
        let mut may_be_inherited = false;
        for binding in scope.bindings() {
            match binding.meaning {
                Meaning::Entity(entity) if binding.name == name && fits(&entity) => return entity,
                Meaning::Entity(_) => {}
                Meaning::UsingNamespace(namespace) => opened.push(namespace),
                Meaning::Members(class) => match self.class_member(class, name) {
                    Member::Found(entity) if fits(&entity) => return entity,
                    member => may_be_inherited |= matches!(member, Member::MayBeInherited),
                },
            }
        }
        let search = |it: &mut Self| it.nested(|it| it.at_namespace_scope(name, is_qualifier, &opened, scope));
        let entity = if opened.len() <= 1 {
            let how = Search::Outwards { is_qualifier, opened: opened.first().copied() };
            self.remembered((Same(scope.unit), scope.namespace, name, how), search)
        } else {
            search(self)
        };
        if may_be_inherited && matches!(entity, Entity::Value(_)) { Entity::Unknown } else { entity }
    }

    fn remembered(&mut self, key: GlobalKey<'a>, search: impl FnOnce(&mut Self) -> Entity<'a>) -> Entity<'a> {
        if let Some(known) = self.types.globals.borrow().get(&key) {
            return *known;
        }
        let entity = search(self);
        // A search that hit the limit of nesting may do better from elsewhere.
        if !matches!(entity, Entity::Unknown) {
            self.types.globals.borrow_mut().insert(key, entity);
        }
        entity
    }

    fn at_namespace_scope(
        &mut self,
        name: Symbol,
        is_qualifier: bool,
        local: &[Symbol],
        scope: &Scope<'a>,
    ) -> Entity<'a> {
        let (unit, here) = (scope.unit, scope.namespace);
        let mut opened: Vec<(Symbol, Symbol)> = local.iter().map(|&target| (here, target)).collect();
        opened.extend(unit.directives.iter().filter(|(at, _)| encloses(*at, here)));
        for index in 0..64 {
            let Some(&(at, through)) = opened.get(index) else { break };
            opened
                .extend(unit.directives.iter().filter(|(inner, _)| *inner == through).map(|&(_, target)| (at, target)));
        }
        let all = declarations(unit, name);
        for level in enclosing(here) {
            // A using-directive's names appear in the nearest namespace around both it and them.
            let appears = opened.iter().filter(|(at, target)| encloses(level, *at) && encloses(level, *target));
            let visible: SmallVec<[Symbol; 4]> =
                std::iter::once(level).chain(appears.map(|(_, target)| *target)).collect();
            let names_scope = |decl: &Decl| decl.function().is_none() && decl.variable().is_none();
            let is_visible =
                |it: &&Declared| visible.contains(&it.scope.namespace) && (!is_qualifier || names_scope(it.decl));
            if let Some(entity) = self.entity_of(all.iter().filter(is_visible).copied().collect()) {
                return entity;
            }
            if let Some(namespace) = visible.iter().find_map(|&outer| unit.namespace(self.join(outer, name))) {
                return Entity::Namespace(namespace);
            }
        }
        let open: Vec<Symbol> = opened
            .iter()
            .map(|(_, target)| *target)
            .chain(enclosing(here))
            .map(|it| self.evaluator.canonical(it))
            .collect();
        Entity::External(self.evaluator.library_name(name, &open))
    }

    pub(super) fn join(&self, namespace: Symbol, name: Symbol) -> Symbol {
        *self.types.joined.borrow_mut().entry((namespace, name)).or_insert_with(|| qualify(namespace, name))
    }

    fn in_namespace(&mut self, namespace: Symbol, name: Symbol, scope: &Scope<'a>) -> Entity<'a> {
        self.remembered((Same(scope.unit), namespace, name, Search::Inside), |it| {
            it.search_namespace(namespace, name, scope)
        })
    }

    fn search_namespace(&mut self, namespace: Symbol, name: Symbol, scope: &Scope<'a>) -> Entity<'a> {
        let unit = scope.unit;
        let opened = || unit.directives.iter().filter(|(at, _)| *at == namespace).map(|(_, target)| *target);
        if namespace.is_empty() || unit.namespaces.contains(&namespace) {
            let all = declarations(unit, name);
            for place in std::iter::once(namespace).chain(opened()) {
                if let Some(entity) =
                    self.entity_of(all.iter().filter(|it| it.scope.namespace == place).copied().collect())
                {
                    return entity;
                }
                if let Some(inner) = unit.namespace(self.join(place, name)) {
                    return Entity::Namespace(inner);
                }
            }
        }
        if namespace.is_empty() {
            let open: Vec<Symbol> = opened().map(|it| self.evaluator.canonical(it)).collect();
            return Entity::External(self.evaluator.library_name(name, &open));
        }
        Entity::External(self.evaluator.canonical(self.join(namespace, name)))
    }

    /// What a set of declarations with one name stands for. Functions and variables hide a class.
    pub(super) fn entity_of(&mut self, found: Found<'a>) -> Option<Entity<'a>> {
        let mut functions: Found = found.iter().filter(|it| it.decl.function().is_some()).copied().collect();
        let mut brought_in = None;
        for using in found.iter().filter(|it| matches!(it.decl.kind, DeclKind::Using)) {
            let Some(path) = &using.decl.path else { continue };
            match self.nested(|it| it.lookup(path, &using.scope)) {
                Entity::Functions(more) => functions.extend_from_slice(more),
                other => brought_in = Some(other),
            }
        }
        // Beside a class template, a function of the same name is a deduction guide.
        if !functions.is_empty() && found.iter().all(|it| it.decl.class().is_none() || it.decl.templates.is_empty()) {
            return Some(Entity::Functions(self.keep(&functions)));
        }
        let values = found.iter().filter(|it| matches!(it.decl.kind, DeclKind::Variable(_) | DeclKind::Enumerator(..)));
        if values.clone().any(|it| it.decl.specialization().is_some()) {
            return Some(Entity::Unknown);
        }
        if let Some(value) = values.max_by_key(|it| it.decl.variable().is_some_and(|variable| variable.value.is_some()))
        {
            return Some(Entity::Value(self.types.arena.alloc(*value)));
        }
        let types: Found =
            found.into_iter().filter(|it| matches!(it.decl.kind, DeclKind::Class(_) | DeclKind::Alias(_))).collect();
        // A specialisation alone is of a library's template.
        let has_primary = types.iter().any(|it| it.decl.specialization().is_none());
        has_primary.then(|| Entity::TypeName(self.keep(&types))).or(brought_in)
    }

    pub fn member(&mut self, owner: Ty<'a>, name: Symbol) -> Entity<'a> {
        match owner {
            Ty::Class(instance) if let Member::Found(entity) = self.class_member(instance.0, name) => entity,
            Ty::Class(instance) => {
                let library = self.bases(instance.0).iter().find(|base| matches!(base, Ty::External(_)));
                library.map_or(Entity::Unknown, |base| Entity::ExternalMember(base, name))
            }
            Ty::External(_) => Entity::ExternalMember(self.types.arena.alloc(owner), name),
            _ => Entity::Unknown,
        }
    }

    fn class_member(&mut self, class: &'a Instance<'a>, name: Symbol) -> Member<'a> {
        if let Some(&known) = self.types.members.borrow().get(&(Same(class), name)) {
            return known;
        }
        let member = self.search_class(class, name);
        let is_resolving_bases = class.bases.get().is_some_and(|bases| bases.len() < class.class.bases.len());
        if !is_resolving_bases && !matches!(member, Member::Unsettled) {
            self.types.members.borrow_mut().insert((Same(class), name), member);
        }
        member
    }

    fn search_class(&mut self, class: &'a Instance<'a>, name: Symbol) -> Member<'a> {
        if name == class.name() {
            return Member::Found(Entity::TypeName(self.own_declarations(class)));
        }
        let found: Found =
            class.members().filter(|it| it.decl.name == name && !it.decl.is(Specifiers::FRIEND)).collect();
        if !found.is_empty() {
            let is_callable = found[0].decl.function().is_some() || found[0].needs_object();
            let entity = if class.is_uncertain && !is_callable { Some(Entity::Unknown) } else { self.entity_of(found) };
            return entity.map_or(Member::Absent, Member::Found);
        }
        let mut outcome = Member::Absent;
        for base in self.bases(class) {
            match base.instance() {
                Some(base) if name == base.name() => return Member::Found(Entity::Type(Ty::Class(Same(base)))),
                Some(base) => match self.nested(|it| it.class_member(base, name)) {
                    found @ Member::Found(_) => return found,
                    Member::Absent => {}
                    Member::MayBeInherited => outcome = Member::MayBeInherited,
                    Member::Unsettled => return Member::Unsettled,
                },
                None if base.is_unknown() => {}
                None => outcome = Member::MayBeInherited,
            }
        }
        outcome
    }

    /// Functions that the types of the arguments bring into view.
    pub fn associated_functions(&mut self, name: Symbol, arguments: &[Ty<'a>], unit: &'a Unit) -> Vec<Declared<'a>> {
        let mut functions = Vec::new();
        let declared = std::cell::LazyCell::new(|| declarations(unit, name));
        for class in arguments.iter().filter_map(|ty| ty.pointee().unwrap_or(*ty).instance()) {
            let friends = class.members().filter(|it| it.decl.name == name && it.decl.is(Specifiers::FRIEND));
            let beside = declared.iter().copied().filter(|it| it.scope.namespace == class.declared.scope.namespace);
            functions.extend(friends.chain(beside).filter(|it| it.decl.function().is_some()));
        }
        functions
    }

    /// Brings a block's own type, alias, function declaration or using-directive into scope.
    pub fn declare(&mut self, decl: &'a Decl, scope: &mut Scope<'a>) {
        let target = decl.path.as_ref().map(|path| self.lookup(path, scope));
        let namespace = match target {
            Some(Entity::Namespace(name) | Entity::External(name)) => name,
            _ => symbol!("?"),
        };
        let meaning = match &decl.kind {
            DeclKind::UsingNamespace => Meaning::UsingNamespace(namespace),
            DeclKind::NamespaceAlias => Meaning::Entity(Entity::Namespace(namespace)),
            DeclKind::Alias(ty) => Meaning::Entity(Entity::Type(self.qualified_type(ty, scope))),
            DeclKind::Function(_) => return,
            _ => Meaning::Entity(
                self.entity_of(Found::from_slice(&[Declared { decl, scope: *scope }])).unwrap_or_default(),
            ),
        };
        let name = if matches!(meaning, Meaning::UsingNamespace(_)) { symbol!("") } else { decl.name };
        scope.bind(self.types.arena, name, meaning);
    }
}

/// Every namespace-scope declaration of a name, out-of-line definitions too.
pub(super) fn all_declarations(unit: &Unit, name: Symbol) -> impl Iterator<Item = Declared<'_>> {
    declarations_under(unit, name, name)
}

/// A destructor is indexed under the name of its class.
pub(super) fn declarations_under(unit: &Unit, key: Symbol, name: Symbol) -> impl Iterator<Item = Declared<'_>> {
    unit.chunks_naming(key).flat_map(move |code| {
        let named = code.declarations().iter().filter(move |decl| decl.name == name);
        named.map(move |decl| Declared { decl, scope: Scope::of(unit, code) })
    })
}

fn declarations(unit: &Unit, name: Symbol) -> Found<'_> {
    all_declarations(unit, name)
        .filter(|it| it.decl.qualifier().is_empty() || matches!(it.decl.kind, DeclKind::Using))
        .collect()
}
