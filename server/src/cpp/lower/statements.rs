use super::Lowering;
use crate::cpp::ir::*;
use crate::cpp::tree::Node;

impl Lowering<'_> {
    pub(super) fn statements(&mut self, block: Node) -> Vec<Stmt> {
        let locals = self.locals.len();
        let statements = self.sequence(block.children());
        self.locals.truncate(locals);
        statements
    }

    fn sequence<'n>(&mut self, nodes: impl Iterator<Item = Node<'n>>) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for mut node in nodes {
            while node.kind() == "labeled_statement" {
                statements.push(Stmt { loc: node.loc(), kind: StmtKind::Label(self.name(node.loc())) });
                let Some(labelled) = node.children().last() else { break };
                node = labelled;
            }
            statements.push(self.statement(node));
        }
        statements.shrink_to_fit();
        statements
    }

    pub(super) fn statement(&mut self, node: Node) -> Stmt {
        let kind = self.nested(|it| it.statement_kind(node)).unwrap_or(StmtKind::Block(Vec::new()));
        Stmt { loc: node.loc(), kind }
    }

    fn optional_statement(&mut self, node: Option<Node>) -> Stmt {
        node.map_or(Stmt { loc: Loc::default(), kind: StmtKind::Block(Vec::new()) }, |node| self.statement(node))
    }

    fn statement_kind(&mut self, node: Node) -> StmtKind {
        match node.kind() {
            "compound_statement" | "ERROR" | "else_clause" | "labeled_statement" => {
                StmtKind::Block(self.statements(node))
            }
            "case_statement" => StmtKind::Block(self.sequence(node.children().filter(|it| it.role() != "value"))),
            "expression_statement" | "init_statement" => match node.first() {
                Some(inner) => self.statement_kind(inner),
                None => StmtKind::Block(Vec::new()),
            },
            "if_statement" | "switch_statement" | "while_statement" | "for_statement" | "for_range_loop"
            | "do_statement" => self.control(node),
            "return_statement" => StmtKind::Return(node.first().map(|value| self.expression(value))),
            "break_statement" => StmtKind::Break,
            "continue_statement" => StmtKind::Continue,
            "goto_statement" => StmtKind::Goto(self.token(node.loc().first + 1).text),
            "throw_statement" => {
                let operand = node.first().map(|operand| Box::new(self.expression(operand)));
                StmtKind::Expr(Expr { loc: node.loc(), kind: ExprKind::Throw(operand) })
            }
            "try_statement" => StmtKind::Try(self.sequence(node.children())),
            "catch_clause" => {
                let parameter = node.field("parameters").and_then(Node::first);
                let mut declared = Vec::new();
                parameter.into_iter().for_each(|parameter| self.declarators(parameter, &mut declared));
                let declaration = Stmt { loc: node.loc(), kind: StmtKind::Declare(declared) };
                StmtKind::Block(vec![declaration, self.optional_statement(node.field("body"))])
            }
            kind if ["declaration", "definition", "_specifier"].iter().any(|ending| kind.ends_with(ending)) => {
                let mut declarations = Vec::with_capacity(1);
                self.declaration(node, &mut declarations);
                StmtKind::Declare(declarations)
            }
            _ => StmtKind::Expr(self.expression(node)),
        }
    }

    /// A branch or a loop, inside a block with whatever its head declares.
    fn control(&mut self, node: Node) -> StmtKind {
        let locals = self.locals.len();
        let clause = node.field("condition").filter(|it| it.kind() == "condition_clause");
        let mut block = self.sequence(clause.unwrap_or(node).field("initializer").into_iter());
        let assigned_before = self.assigned.len();
        let condition = match clause.map_or(node.field("condition"), |clause| clause.field("value")) {
            Some(declaration) if declaration.kind() == "declaration" => {
                block.push(self.statement(declaration));
                let name = self.declarator(Type::Unknown, declaration.field("declarator")).name;
                name.map(|name| self.expression(name))
            }
            condition => condition.map(|condition| self.expression(condition)),
        };
        let or_unknown =
            |condition: Option<Expr>| condition.unwrap_or(Expr { loc: node.loc(), kind: ExprKind::Unknown });
        let kind = match node.kind() {
            "if_statement" => StmtKind::If(Box::new(If {
                is_constexpr: self.token(node.loc().first + 1).is("constexpr"),
                condition: or_unknown(condition),
                then: self.optional_statement(node.field("consequence")),
                otherwise: node.field("alternative").map(|clause| self.optional_statement(clause.first())),
            })),
            "switch_statement" => StmtKind::Switch(Box::new(Switch {
                value: or_unknown(condition),
                cases: self.cases(node.field("body")),
            })),
            kind => {
                let each = node.field("right").and_then(|range| {
                    let (range, mut declared) = (self.expression(range), Vec::new());
                    self.declarators(node, &mut declared);
                    Some((declared.pop()?, range))
                });
                let body = self.optional_statement(node.field("body"));
                let step = node.field("update").map(|step| self.expression(step));
                let assigned = self.assigned[assigned_before..].to_vec();
                let tests_first = kind != "do_statement";
                StmtKind::Loop(Box::new(Loop { condition, step, tests_first, each, body, assigned }))
            }
        };
        self.locals.truncate(locals);
        if block.is_empty() {
            return kind;
        }
        block.push(Stmt { loc: node.loc(), kind });
        StmtKind::Block(block)
    }

    fn cases(&mut self, body: Option<Node>) -> Vec<(Option<Expr>, Vec<Stmt>)> {
        let mut cases: Vec<(Option<Expr>, Vec<Stmt>)> = Vec::new();
        for node in body.into_iter().flat_map(Node::children) {
            if node.kind() == "case_statement" {
                let label = node.field("value").map(|label| self.unevaluated(|it| it.expression(label)));
                cases.push((label, self.sequence(node.children().filter(|it| it.role() != "value"))));
            } else if let Some((_, statements)) = cases.last_mut() {
                statements.extend(self.sequence(std::iter::once(node)));
            }
        }
        cases
    }
}
