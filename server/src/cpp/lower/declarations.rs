use std::sync::{Arc, OnceLock};

use super::Lowering;
use crate::cpp::ir::*;
use crate::cpp::token::{Kind, Symbol, symbol};
use crate::cpp::tree::Node;

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, node: Node, output: &mut Vec<Decl>) {
        let first = output.len();
        self.nested(|it| match node.kind() {
            "declaration" | "field_declaration" | "function_definition" | "type_definition" => {
                it.declarators(node, output)
            }
            "template_declaration" => it.template(node, output),
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                drop(it.class(node, output))
            }
            "alias_declaration" => {
                let ty = node.field("type").map(|ty| it.type_descriptor(ty)).unwrap_or_default();
                output.push(it.decl(node, node.field("name"), DeclKind::Alias(ty)));
            }
            "using_declaration" | "namespace_alias_definition" => {
                let kind = match (it.token(node.loc().first).as_str(), it.token(node.loc().first + 1).as_str()) {
                    ("namespace", _) => DeclKind::NamespaceAlias,
                    (_, "namespace") => DeclKind::UsingNamespace,
                    _ => DeclKind::Using,
                };
                let target = node.children().last();
                let mut decl = it.decl(node, node.field("name").or(target), kind);
                decl.path = target.map(|target| it.path(target));
                output.push(decl);
            }
            "friend_declaration"
                if let Some(function) = node.child("function_definition").or(node.child("declaration")) =>
            {
                it.declarators(function, output);
                output[first..].iter_mut().for_each(|decl| decl.specifiers |= Specifiers::FRIEND);
            }
            "ERROR" | "linkage_specification" => node.children().for_each(|child| it.declaration(child, output)),
            _ => {}
        });
    }

    pub(super) fn decl(&mut self, node: Node, name: Option<Node>, kind: DeclKind) -> Decl {
        let is_plain =
            |name: &Node| name.first().is_none() || matches!(name.kind(), "destructor_name" | "operator_cast");
        let path = name.filter(|name| !is_plain(name)).map(|name| self.path(name));
        let mut name_loc = name.unwrap_or(node).loc();
        let mut last = name;
        while let Some(inner) = last.and_then(|node| node.field("name")) {
            (name_loc, last) = (inner.loc(), Some(inner));
        }
        let name = if name.is_some() { self.name(name_loc) } else { symbol!("") };
        Decl { name, name_loc, loc: node.loc(), path, templates: Vec::new(), specifiers: Specifiers::empty(), kind }
    }

    fn template(&mut self, node: Node, output: &mut Vec<Decl>) {
        let first = output.len();
        node.children().for_each(|child| self.declaration(child, output));
        let parameters = node.field("parameters").map(|list| self.template_parameters(list)).unwrap_or_default();
        if let Some(decl) = output[first..].last_mut() {
            decl.templates.insert(0, parameters);
            if node.child("requires_clause").is_some() {
                decl.specifiers |= Specifiers::CONSTRAINED;
            }
        }
    }

    pub(super) fn template_parameters(&mut self, list: Node) -> Vec<TemplateParameter> {
        self.unevaluated(|it| list.children().map(|parameter| it.template_parameter(parameter)).collect())
    }

    fn template_parameter(&mut self, mut node: Node) -> TemplateParameter {
        if node.kind() == "template_template_parameter_declaration" {
            node = node.children().last().unwrap_or(node);
        }
        if node.kind().contains("type_parameter") {
            let name = node.child("type_identifier").filter(|name| name.role() != "default_type");
            return TemplateParameter {
                name: name.map_or(symbol!(""), |name| self.name(name.loc())),
                ty: None,
                default: node.field("default_type").map(|ty| TemplateArgument::Type(self.type_specifier(ty))),
                is_pack: node.kind().starts_with("variadic"),
            };
        }
        let Parameter { name, ty, default, is_pack, .. } = self.parameter(node);
        TemplateParameter { name, ty: Some(ty), default: default.map(TemplateArgument::Value), is_pack }
    }

    pub(super) fn parameter(&mut self, node: Node) -> Parameter {
        let base = self.base_type(node, &mut Vec::new());
        let declared = self.declarator(base, node.field("declarator"));
        let name = declared.name.filter(|name| self.token(name.loc().first).kind == Kind::Name);
        Parameter {
            name: name.map_or(symbol!(""), |name| self.name(name.loc())),
            name_loc: name.unwrap_or(node).loc(),
            loc: node.loc(),
            ty: match declared.ty {
                _ if declared.function.is_some() => Type::Pointer(Arc::new(Type::Function)),
                Type::Array(element, _) => Type::Pointer(element),
                ty => ty,
            },
            default: node.field("default_value").map(|value| self.expression(value)),
            is_pack: declared.is_pack,
        }
    }

    fn specifiers(&self, node: Node) -> Specifiers {
        let mut specifiers = Specifiers::empty();
        let type_start = node.field("type").or(node.field("declarator")).map_or(node.loc().last, |it| it.loc().first);
        let before_type = self.tokens(Loc { first: node.loc().first, last: type_start });
        let keywords =
            node.children().filter(|child| matches!(child.kind(), "storage_class_specifier" | "type_qualifier"));
        for token in before_type.iter().chain(keywords.map(|keyword| self.token(keyword.loc().first))) {
            specifiers |= match token.as_str() {
                "static" => Specifiers::STATIC,
                "extern" => Specifiers::EXTERN,
                "inline" => Specifiers::INLINE,
                "constexpr" => Specifiers::CONSTEXPR,
                "consteval" => Specifiers::CONSTEVAL,
                "thread_local" => Specifiers::THREAD_LOCAL,
                "virtual" => Specifiers::VIRTUAL,
                "mutable" => Specifiers::MUTABLE,
                _ => continue,
            };
        }
        specifiers
    }

    pub(super) fn declarators(&mut self, node: Node, output: &mut Vec<Decl>) {
        let base = self.base_type(node, output);
        let specifiers = self.specifiers(node);
        let type_loc = node.field("type").unwrap_or(node).loc();
        let mut children = node.children().peekable();
        let mut declares = false;
        while let Some(declarator) = children.next() {
            if declarator.role() != "declarator" {
                continue;
            }
            declares = true;
            children.next_if(|next| next.kind() == "bitfield_clause");
            let follows = children.next_if(|next| matches!(next.role(), "default_value" | "value"));
            let value = declarator.field("value").or(follows);
            let declared = self.declarator(base.clone(), Some(declarator));
            let mut specifiers = specifiers;
            let kind = match (declared.function, declared.name) {
                (function, _) if node.kind() == "type_definition" => {
                    DeclKind::Alias(if function.is_some() { Type::Function } else { declared.ty })
                }
                (Some(signature), _) => {
                    DeclKind::Function(Box::new(self.function(node, signature, declared.ty, &mut specifiers)))
                }
                (_, Some(names)) if names.kind() == "structured_binding_declarator" => {
                    let names: Vec<Symbol> = names.children().map(|name| self.name(name.loc())).collect();
                    let value = value.map(|value| self.expression(value));
                    names.iter().for_each(|&name| self.declare(name));
                    specifiers.set(Specifiers::BINDS_REFERENCE, declared.ty.is_reference());
                    DeclKind::Bindings(names, value)
                }
                _ => DeclKind::Variable(Variable {
                    ty: declared.ty,
                    type_loc,
                    value: value.map(|it| self.expression(it)),
                }),
            };
            let name = declared.name.filter(|name| name.kind() != "structured_binding_declarator");
            let decl = Decl { specifiers, ..self.decl(node, name, kind) };
            self.declare(decl.name);
            output.push(decl);
        }
        match (declares, node.field("type")) {
            (false, Some(class)) if class.field("body").is_none() && class.kind().ends_with("_specifier") => {
                self.class(class, output);
            }
            (false, Some(class)) if class.field("name").is_none() => {
                // The members of an anonymous struct or union belong to the class around it.
                if let Some(Decl { kind: DeclKind::Class(class), .. }) = output.last_mut()
                    && class.enumeration.is_none()
                {
                    let members = std::mem::take(&mut class.members);
                    class.is_union = true;
                    output.extend(members);
                }
            }
            _ => {}
        }
    }

    pub(super) fn function(
        &mut self,
        owner: Node,
        signature: Node,
        result: Type,
        specifiers: &mut Specifiers,
    ) -> Function {
        let mut function = Function { result, ..Function::default() };
        for child in signature.children() {
            let word = self.token(child.loc().first).as_str();
            match child.kind() {
                "parameter_list" => {
                    function.parameters = child.children().map(|parameter| self.parameter(parameter)).collect();
                    function.parameters.retain(|parameter| !matches!(parameter.ty, Type::Void));
                    function.parameters_end = child.loc().last;
                    function.is_variadic = self.token(child.loc().last.saturating_sub(1)).is("...")
                        && function.parameters.last().is_none_or(|last| !last.is_pack);
                }
                "trailing_return_type" if let Some(ty) = child.first() => function.result = self.type_descriptor(ty),
                "type_qualifier" if word == "const" => *specifiers |= Specifiers::CONST_MEMBER,
                "type_qualifier" if word == "mutable" => *specifiers |= Specifiers::MUTABLE,
                "virtual_specifier" => *specifiers |= Specifiers::VIRTUAL,
                "requires_clause" => *specifiers |= Specifiers::CONSTRAINED,
                _ => {}
            }
        }
        let after = signature.loc().last as usize + 1;
        *specifiers |= match (self.text.text(after), self.text.text(after + 1)) {
            ("=", "default") => Specifiers::DEFAULTED,
            ("=", "delete") => Specifiers::DELETED,
            ("=", _) => Specifiers::PURE,
            _ => Specifiers::empty(),
        };
        for initializer in owner.child("field_initializer_list").iter().flat_map(|list| list.children()) {
            let mut parts = initializer.children();
            if let (Some(name), Some(arguments)) = (parts.next(), parts.next()) {
                function.initializers.push((self.path(name), self.expression(arguments)));
            }
        }
        // In a class, `f() {};` reads as a declaration with an initialiser.
        let value = owner.field("default_value").or_else(|| owner.field("declarator")?.field("value"));
        let braces = value.filter(|value| value.kind() == "initializer_list");
        let body = owner.field("body").filter(|_| owner.kind() == "function_definition").or(braces);
        function.body =
            body.map(|body| LazyBody { loc: body.field("body").unwrap_or(body).loc(), parsed: OnceLock::new() });
        function
    }

    /// Adds the class to `output`, and gives a type that names it.
    pub(super) fn class(&mut self, node: Node, output: &mut Vec<Decl>) -> Type {
        let body = node.field("body");
        let is_union = node.kind() == "union_specifier";
        let mut class = Class { is_defined: body.is_some(), is_union, ..Class::default() };
        for base in node.child("base_class_clause").iter().flat_map(|clause| clause.children()) {
            if base.kind() != "access_specifier" {
                class.bases.push(self.type_specifier(base));
            }
        }
        let locals = self.locals.len();
        if node.kind() == "enum_specifier" {
            let is_scoped = matches!(self.token(node.loc().first + 1).as_str(), "class" | "struct");
            let is_fixed = is_scoped || node.field("base").is_some();
            class.enumeration = Some(if is_fixed { Enumeration::Fixed } else { Enumeration::Plain });
            class.members = self.enumerators(body);
            if !is_scoped {
                output.extend(self.enumerators(body));
            }
        } else {
            for member in body.iter().flat_map(|body| body.children()) {
                self.unevaluated(|it| it.declaration(member, &mut class.members));
            }
            class.is_union |= class.members.iter().any(|it| it.class().is_some_and(|inner| inner.is_union));
        }
        self.locals.truncate(locals);
        let mut decl = self.decl(node, node.field("name"), DeclKind::Class(Box::new(class)));
        if decl.name.is_empty() {
            // `typedef struct {…} name` is found under that name.
            let after = self.text.tokens.get(node.loc().last as usize + 1..).unwrap_or_default();
            let declared =
                after.iter().take(3).find(|token| token.kind == Kind::Name).map_or("", |token| token.as_str());
            let is_typedef = self.text.text((node.loc().first as usize).wrapping_sub(1)) == "typedef";
            decl.name = if is_typedef { declared.into() } else { format!("(type of {declared})").as_str().into() };
        }
        let segments = Box::new([Segment { name: decl.name, arguments: None }]);
        let path = Path { is_global: false, segments, loc: decl.name_loc };
        output.push(decl);
        Type::Elaborated(Arc::new(path))
    }

    fn enumerators(&mut self, list: Option<Node>) -> Vec<Decl> {
        let (mut value, mut offset) = (None, -1);
        let enumerators = list.into_iter().flat_map(|list| list.children()).filter(|node| node.kind() == "enumerator");
        let lower = |node: Node| {
            offset += 1;
            if let Some(explicit) = node.field("value") {
                (value, offset) = (Some(Arc::new(self.unevaluated(|it| it.expression(explicit)))), 0);
            }
            self.decl(node, node.field("name"), DeclKind::Enumerator(value.clone(), offset))
        };
        enumerators.map(lower).collect()
    }
}
