//! Valid C++, and common uses of undefined macros, that the grammar alone rejects or misreads.

use std::path::Path;
use std::sync::Arc;

use super::Code;
use super::ir::{Decl, ExprKind, StmtKind};
use super::preprocess::{Header, Headers, Lexed, Preprocessed, preprocess};
use crate::source::SourceFile;

struct NoHeaders;

impl Headers for NoHeaders {
    fn find(&self, _: &Path, _: &str, _: bool) -> Header {
        Header::Missing
    }
}

pub(super) fn run(text: &str) -> Preprocessed {
    preprocess(&Arc::new(Lexed::new(SourceFile::new("a.cpp", text.into()), None)), &[], &NoHeaders)
}

fn is_damaged(text: &str) -> bool {
    let has_damage = |code: Code| {
        let mut bodies = code.declarations().iter().filter_map(Decl::function).filter_map(|it| code.body(it));
        code.syntax().is_damaged || bodies.any(|body| body.is_damaged)
    };
    let file = &run(text).files[0];
    file.chunks.is_empty() || file.codes().any(has_damage)
}

#[test]
fn statements_parse() {
    let statements = [
        "memcpy(&scale, (const float *) NODE->parameters + 2, 4);",
        "SWITCH(type, CASE(Half, [&] { f(); }) CASE(Float, [&] { g(); }) CASE(Int, h));",
        "CHECK(n > 0, \"empty\") const int half = n / 2;",
        "s = va_arg(list, char *); n = va_arg(list, unsigned int); EXPECT(f(a, b), const T &);",
        "n = offsetof(struct S, m);",
        "switch (n) { case 1 ... 3: break; }",
        "auto one = [=] -> int { return 1; };",
        "f({.a = 1, .b{2}});",
        "Rank<4>(memory).template rank(item);",
        "float *RESTRICT p = a, *RESTRICT const q = a; const float **rows = new const float *[n]; printf(RF \" \", x);",
        "check((p = (float *)allocate(n), 0));",
    ];
    let damaged: Vec<_> = statements.iter().filter(|it| is_damaged(&format!("void f() {{ {it} }}"))).collect();
    assert!(damaged.is_empty(), "{damaged:#?}");
    assert!(is_damaged("void f() { a = ; }"));
}

#[test]
fn declarations_parse() {
    let declarations = [
        "sycl::float2 __inline__ widen(sycl::half2 &h) {}",
        "template <class P = size_t *, class C = const int, class F = void(int), class = T &> struct A;",
        "struct A { HOST_DEVICE A(int n) : n(n) {} };",
        "struct A { void f() const override final; using B<T>::operator()...; };",
        "auto f() NOEXCEPT -> int { return 1; }",
    ];
    let damaged: Vec<_> = declarations.iter().filter(|it| is_damaged(it)).collect();
    assert!(damaged.is_empty(), "{damaged:#?}");
}

#[test]
fn a_member_template_is_located_at_its_name() {
    let text = run("void f() { v.select<16, 1>(0); }");
    let code = text.files[0].code(0);
    let body = code.body(code.declarations()[0].function().unwrap()).unwrap();
    let StmtKind::Expr(call) = &body.statements[0].kind else { panic!("{body:?}") };
    let ExprKind::Call(callee, _) = &call.kind else { panic!("{call:?}") };
    let ExprKind::Member(member) = &callee.kind else { panic!("{callee:?}") };
    assert_eq!(code.spell(member.path.loc), "select<16, 1>");
}
