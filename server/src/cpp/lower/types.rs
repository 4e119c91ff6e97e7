//! Names, types and declarators.

use std::sync::Arc;

use super::Lowering;
use crate::cpp::ir::*;
use crate::cpp::token::{Kind, Symbol, symbol};
use crate::cpp::tree::Node;
use crate::cpp::{Limit, MAX_NAME_BYTES};

/// What a declarator makes of its base type.
pub(super) struct Declared<'n> {
    pub ty: Type,
    pub name: Option<Node<'n>>,
    /// The parameters and qualifiers, when a function is declared; `ty` is then its result.
    pub function: Option<Node<'n>>,
    pub is_pack: bool,
}

impl Lowering<'_> {
    pub(super) fn name(&self, loc: Loc) -> Symbol {
        let tokens = self.tokens(loc);
        match tokens.first() {
            Some(first)
                if first.is("operator")
                    && tokens.get(1).is_some_and(|it| it.is_word() && !it.is("new") && !it.is("delete")) =>
            {
                symbol!("operator cast")
            }
            Some(first) if first.is("operator") => {
                let length = if tokens.get(1).is_some_and(|it| it.opens()) { 3 } else { 2 };
                tokens.iter().take(length).map(|it| it.as_str()).collect::<String>().as_str().into()
            }
            Some(first) if first.is("~") => symbol!("~"),
            Some(first) => first.text,
            None => symbol!(""),
        }
    }

    pub(super) fn path(&mut self, node: Node) -> Path {
        let mut segments = Vec::with_capacity(1);
        let mut rest = Some(node);
        while let Some(part) = rest {
            rest = match part.kind() {
                "qualified_identifier" => {
                    segments.extend(part.field("scope").map(|scope| self.segment(scope)));
                    part.field("name")
                }
                "nested_namespace_specifier" => {
                    let names = self.tokens(part.loc()).iter().filter(|token| token.kind == Kind::Name);
                    segments.extend(names.map(|token| Segment { name: token.text, arguments: None }));
                    None
                }
                _ => {
                    segments.push(self.segment(part));
                    None
                }
            };
        }
        if segments.iter().map(|segment| segment.name.len() + "::".len()).sum::<usize>() > MAX_NAME_BYTES {
            self.limit = Some(Limit::Nesting);
            segments.clear();
        }
        if segments.is_empty() {
            segments.push(Segment { name: symbol!(""), arguments: None });
        }
        Path { is_global: self.token(node.loc().first).is("::"), segments: segments.into(), loc: node.loc() }
    }

    fn segment(&mut self, node: Node) -> Segment {
        match node.kind() {
            "dependent_name" if let Some(inner) = node.first() => self.segment(inner),
            "template_type" | "template_function" | "template_method" => Segment {
                name: self.name(node.field("name").unwrap_or(node).loc()),
                arguments: node.field("arguments").map(|list| {
                    self.unevaluated(|it| list.children().map(|argument| it.template_argument(argument)).collect())
                }),
            },
            "decltype" => {
                let operand = node.first().map(|operand| self.unevaluated(|it| it.template_argument(operand)));
                Segment { name: symbol!("decltype"), arguments: Some(operand.into_iter().collect()) }
            }
            _ => Segment { name: self.name(node.loc()), arguments: None },
        }
    }

    pub(super) fn template_argument(&mut self, node: Node) -> TemplateArgument {
        let literal = Literal::of(self.token(node.loc().first)).filter(|_| node.loc().first == node.loc().last);
        match (node.kind(), literal) {
            (_, Some(literal)) => TemplateArgument::Value(Expr { loc: node.loc(), kind: ExprKind::Literal(literal) }),
            ("type_descriptor", _) => TemplateArgument::Type(self.type_descriptor(node)),
            ("parameter_pack_expansion", _) if let Some(pattern) = node.child("type_descriptor") => {
                TemplateArgument::Type(Type::Expansion(Arc::new(self.type_descriptor(pattern))))
            }
            _ => TemplateArgument::Value(self.expression(node)),
        }
    }

    pub(super) fn type_descriptor(&mut self, node: Node) -> Type {
        if node.kind() != "type_descriptor" {
            return self.type_specifier(node);
        }
        let base = self.base_type(node, &mut Vec::new());
        let declared = self.declarator(base, node.field("declarator"));
        if declared.function.is_some() { Type::Function } else { declared.ty }
    }

    /// The type before the declarators. A class defined there is added to `defined`.
    pub(super) fn base_type(&mut self, owner: Node, defined: &mut Vec<Decl>) -> Type {
        let Some(node) = owner.field("type") else { return Type::Unknown };
        let ty = match node.field("body") {
            Some(_) => self.class(node, defined),
            None => self.nested(|it| it.type_specifier(node)).unwrap_or_default(),
        };
        if self.has_const(owner) { Type::Const(Arc::new(ty)) } else { ty }
    }

    fn has_const(&self, owner: Node) -> bool {
        owner.children().any(|child| child.kind() == "type_qualifier" && self.token(child.loc().first).is("const"))
    }

    pub(super) fn type_specifier(&mut self, node: Node) -> Type {
        let tokens = self.tokens(node.loc());
        match node.kind() {
            "primitive_type" if self.token(node.loc().first).is("void") => Type::Void,
            "primitive_type" | "sized_type_specifier" => Type::Scalar(Scalar::spelt(tokens)),
            "placeholder_type_specifier" => Type::Auto,
            "decltype" if let Some(operand) = node.first() => {
                Type::Decltype(Arc::new(self.unevaluated(|it| it.expression(operand))))
            }
            "dependent_type" if let Some(inner) = node.first() => self.type_specifier(inner),
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                node.field("name").map_or(Type::Unknown, |name| Type::Elaborated(Arc::new(self.path(name))))
            }
            "type_identifier" | "qualified_identifier" | "template_type" => Type::Named(Arc::new(self.path(node))),
            _ => Type::Unknown,
        }
    }

    pub(super) fn declarator<'n>(&mut self, base: Type, mut next: Option<Node<'n>>) -> Declared<'n> {
        let mut declared = Declared { ty: base, name: None, function: None, is_pack: false };
        for _ in 0..64 {
            let Some(node) = next else { break };
            let kind = node.kind().trim_start_matches("abstract_");
            let mut inner = || {
                let ty = std::mem::take(&mut declared.ty);
                Arc::new(if declared.function.take().is_some() { Type::Function } else { ty })
            };
            next = node.field("declarator");
            match kind {
                "pointer_declarator" | "pointer_type_declarator" => {
                    let pointer = Type::Pointer(inner());
                    declared.ty = if self.has_const(node) { Type::Const(Arc::new(pointer)) } else { pointer };
                }
                "reference_declarator" => {
                    let is_rvalue = self.token(node.loc().first).is("&&");
                    declared.ty = if is_rvalue { Type::RvalueReference(inner()) } else { Type::Reference(inner()) };
                    next = node.first();
                }
                "array_declarator" => {
                    let element = inner();
                    declared.ty = Type::Array(element, node.field("size").map(|size| Arc::new(self.expression(size))));
                }
                "function_declarator" => declared.function = Some(node),
                "parenthesized_declarator" | "attributed_declarator" => next = node.first(),
                "variadic_declarator" => (declared.is_pack, next) = (true, node.first()),
                "init_declarator" => {}
                _ => {
                    declared.name = Some(node);
                    let mut last = node;
                    while let Some(inner) = last.field("name").filter(|_| last.kind() == "qualified_identifier") {
                        last = inner;
                    }
                    if last.kind() == "operator_cast" {
                        declared.ty = self.base_type(last, &mut Vec::new());
                    }
                    next = last.field("declarator");
                }
            }
        }
        declared
    }
}
