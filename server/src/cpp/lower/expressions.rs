use std::sync::{Arc, OnceLock};

use super::{Lowering, OpenLambda};
use crate::cpp::ir::*;
use crate::cpp::token::{Kind, symbol};
use crate::cpp::tree::Node;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Expr {
        let kind = self.nested(|it| it.expression_kind(node)).flatten();
        Expr { loc: node.loc(), kind: kind.unwrap_or(ExprKind::Unknown) }
    }

    fn operand(&mut self, node: Node, field: &str) -> Option<Expr> {
        node.field(field).map(|operand| self.expression(operand))
    }

    fn list(&mut self, list: Option<Node>) -> Box<[Expr]> {
        list.into_iter().flat_map(Node::children).map(|element| self.expression(element)).collect()
    }

    fn expression_kind(&mut self, node: Node) -> Option<ExprKind> {
        let first = self.token(node.loc().first);
        Some(match node.kind() {
            "number_literal" => ExprKind::Literal(Literal::of(first)?),
            "identifier" if let Some(literal) = Literal::of(first) => ExprKind::Literal(literal),
            "identifier" if first.is("typeid") => ExprKind::TypeId,
            "identifier" if first.kind == Kind::OpenBrace => ExprKind::List(Box::new([])),
            "identifier" | "qualified_identifier" | "template_function" => {
                let path = self.path(node);
                if let Some(name) = path.as_plain_name() {
                    self.note_use(name, node.loc());
                }
                ExprKind::Name(path)
            }
            "this" => {
                self.note_use(first.text, node.loc());
                ExprKind::This
            }
            "parenthesized_expression" => self.expression(node.first()?).kind,
            "compound_statement" => ExprKind::Statements(Box::new(self.statement(node))),
            "initializer_list" | "argument_list" => ExprKind::List(self.list(Some(node))),
            "initializer_pair" => ExprKind::Designated(
                self.token(node.field("designator")?.loc().last).text,
                Box::new(self.operand(node, "value")?),
            ),
            "call_expression" => self.call(node)?,
            "field_expression" => {
                let (object, field) = (self.operand(node, "argument")?, node.field("field")?);
                match self.token(object.loc.last + 1).as_str() {
                    ".*" | "->*" => {
                        self.note_use(self.name(field.loc()), field.loc());
                        ExprKind::PointerToMember(Box::new(object))
                    }
                    access => {
                        ExprKind::Member(Box::new(Member { is_arrow: access == "->", object, path: self.path(field) }))
                    }
                }
            }
            "subscript_expression" => {
                let array = self.operand(node, "argument")?;
                ExprKind::Index(Box::new([array, self.expression(node.field("indices")?.first()?)]))
            }
            "unary_expression" | "pointer_expression" | "update_expression" => self.unary(node)?,
            "binary_expression" | "comma_expression" => {
                let operands = [self.operand(node, "left")?, self.operand(node, "right")?];
                let is_comma = node.kind() == "comma_expression";
                let op = BinaryOp::parse(if is_comma { "," } else { self.token(operands[0].loc.last + 1).as_str() });
                ExprKind::Binary(op.unwrap_or(BinaryOp::BitXor), Box::new(operands))
            }
            "assignment_expression" => {
                let operands = [self.operand(node, "left")?, self.operand(node, "right")?];
                self.note_assigned(&operands[0]);
                let op = self.token(operands[0].loc.last + 1).as_str().strip_suffix('=').and_then(BinaryOp::parse);
                ExprKind::Assign(op, Box::new(operands))
            }
            "conditional_expression" => {
                let (condition, then) = (self.operand(node, "condition")?, self.operand(node, "consequence")?);
                ExprKind::Conditional(Box::new([condition, then, self.operand(node, "alternative")?]))
            }
            "cast_expression" => {
                ExprKind::Cast(Box::new((self.type_descriptor(node.field("type")?), self.operand(node, "value")?)))
            }
            "compound_literal_expression" => {
                ExprKind::Construct(Box::new(self.type_descriptor(node.field("type")?)), self.list(node.field("value")))
            }
            "sizeof_expression" if self.token(node.loc().first + 1).is("...") => {
                ExprKind::SizeOfPack(self.name(node.first()?.loc()))
            }
            "sizeof_expression" => {
                let operand = node.first()?;
                ExprKind::SizeOf(Box::new(self.unevaluated(|it| it.template_argument(operand))))
            }
            "new_expression" => self.new_expression(node)?,
            "delete_expression" => ExprKind::Delete(Box::new(self.expression(node.first()?))),
            "co_await_expression" => ExprKind::Throw(self.operand(node, "argument").map(Box::new)),
            "lambda_expression" => ExprKind::Lambda(Box::new(self.lambda(node)?)),
            "parameter_pack_expansion" => ExprKind::Expansion(Box::new(self.operand(node, "pattern")?)),
            "fold_expression" => {
                let operands = self.list(Some(node));
                let only = operands.first()?.loc;
                let op =
                    if self.token(node.loc().first + 1).is("...") { only.first.checked_sub(1)? } else { only.last + 1 };
                ExprKind::Fold(BinaryOp::parse(self.token(op).as_str())?, operands)
            }
            _ => return None,
        })
    }

    fn note_assigned(&mut self, target: &Expr) {
        if let ExprKind::Name(path) = &target.kind {
            self.assigned.extend(path.as_plain_name());
        }
    }

    fn unary(&mut self, node: Node) -> Option<ExprKind> {
        let operand = self.operand(node, "argument")?;
        let is_postfix = operand.loc.first == node.loc().first;
        let op = match self.token(if is_postfix { node.loc().last } else { node.loc().first }).as_str() {
            "+" => UnaryOp::Plus,
            "-" => UnaryOp::Minus,
            "!" | "not" => UnaryOp::Not,
            "*" => UnaryOp::Dereference,
            "&" => UnaryOp::AddressOf,
            "++" => UnaryOp::Step { by: 1, is_postfix },
            "--" => UnaryOp::Step { by: -1, is_postfix },
            _ => UnaryOp::Complement,
        };
        if matches!(op, UnaryOp::Step { .. }) {
            self.note_assigned(&operand);
        }
        Some(ExprKind::Unary(op, Box::new(operand)))
    }

    fn call(&mut self, node: Node) -> Option<ExprKind> {
        let (callee, arguments) = (node.field("function")?, node.field("arguments"));
        let word = self.token(callee.loc().first).as_str();
        Some(match callee.kind() {
            "primitive_type" => ExprKind::Construct(Box::new(self.type_specifier(callee)), self.list(arguments)),
            "template_function"
                if matches!(word, "static_cast" | "reinterpret_cast" | "const_cast" | "dynamic_cast") =>
            {
                let ty = callee.field("arguments")?.first().map(|ty| self.type_descriptor(ty))?;
                let cast = Box::new((ty, self.expression(arguments?.first()?)));
                if word == "dynamic_cast" { ExprKind::DynamicCast(cast) } else { ExprKind::Cast(cast) }
            }
            _ => ExprKind::Call(Box::new(self.expression(callee)), self.list(arguments)),
        })
    }

    fn new_expression(&mut self, node: Node) -> Option<ExprKind> {
        let written = node.field("type")?;
        let mut ty = self.type_specifier(written);
        for _ in (written.loc().last as usize + 1..).take(8).take_while(|&at| self.text.text(at) == "*") {
            ty = Type::Pointer(Arc::new(ty));
        }
        let dimensions = node.field("declarator");
        if dimensions.is_some_and(|outer| outer.child("new_declarator").is_some()) {
            ty = Type::Array(Arc::new(ty), None);
        }
        let placement = self.list(node.field("placement"));
        let count = dimensions.and_then(|outer| self.operand(outer, "length"));
        Some(ExprKind::New(Box::new(New { ty, placement, count, arguments: self.list(node.field("arguments")) })))
    }

    fn lambda(&mut self, node: Node) -> Option<Lambda> {
        let (introducer, body) = (node.field("captures")?, node.field("body")?);
        let mode_of = |text: &str| if text == "&" { CaptureMode::Reference } else { CaptureMode::Value };
        let default_capture =
            introducer.child("lambda_default_capture").map(|it| mode_of(self.token(it.loc().first).as_str()));
        let captures: Vec<Capture> = introducer.children().filter_map(|capture| self.capture(capture)).collect();

        let (locals, assigned) = (self.locals.len(), self.assigned.len());
        let unevaluated = std::mem::take(&mut self.unevaluated);
        self.lambdas.push(OpenLambda { first_local: locals, uses: Vec::new(), seen: Default::default() });
        let mut specifiers = Specifiers::empty();
        let mut function = match node.field("declarator") {
            Some(signature) => self.function(node, signature, Type::Auto, &mut specifiers),
            None => Function { result: Type::Auto, parameters_end: introducer.loc().last, ..Function::default() },
        };
        function.parameters.iter().for_each(|parameter| self.declare(parameter.name));
        let statements = self.statements(body);
        let parsed = OnceLock::from(Body { statements, is_damaged: self.has_error && !self.in_body, limit: None });
        function.body = Some(LazyBody { loc: body.loc(), parsed });
        let uses = self.lambdas.pop()?.uses;
        self.locals.truncate(locals);
        self.unevaluated = unevaluated;

        let mut decl = Decl { specifiers, ..self.decl(node, None, DeclKind::Function(Box::new(function))) };
        (decl.name, decl.name_loc) = (symbol!("operator()"), introducer.loc());
        decl.templates.extend(node.field("template_parameters").map(|list| self.template_parameters(list)));
        let assigned = self.assigned[assigned..].to_vec();
        Some(Lambda { decl, introducer: introducer.loc(), default_capture, captures, uses, assigned })
    }

    fn capture(&mut self, node: Node) -> Option<Capture> {
        if node.kind() == "lambda_default_capture" {
            return None;
        }
        let written = node.field("left").unwrap_or(node).loc().first;
        let (name, prefix) = (self.token(written).text, self.token(written.saturating_sub(1)).as_str());
        let value = self.operand(node, "right");
        if value.is_none() {
            self.note_use(name, Loc::at(written));
        }
        let is_reference = prefix == "&" || name == "this" && prefix != "*";
        let mode = if is_reference { CaptureMode::Reference } else { CaptureMode::Value };
        Some(Capture {
            name,
            loc: Loc { first: written - u32::from(matches!(prefix, "&" | "*")), last: written },
            mode,
            value,
        })
    }
}
