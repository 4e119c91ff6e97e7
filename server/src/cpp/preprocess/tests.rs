use std::io::Write;
use std::process::{Command, Stdio};

use super::*;
use crate::cpp::lexer::Lexer;
use crate::cpp::tests::run;

fn assert_as_compiler(text: &str) {
    let mut compiler = Command::new("c++");
    compiler.args(["-E", "-P", "-undef", "-std=gnu++20", "-x", "c++", "-"]);
    let mut child = compiler.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{text}");
    let theirs: Vec<_> = Lexer::new(&String::from_utf8(output.stdout).unwrap()).map(|it| it.as_str()).collect();
    let ours: Vec<_> = run(text).files[0].tokens.iter().map(Token::as_str).collect();
    assert_eq!(ours.join(" "), theirs.join(" "), "{text}");
}

#[test]
fn replacement_equals_the_compilers() {
    assert_as_compiler(
        r#"
#define self self + 1
#define twice(v) once(v) * once(v)
#define once(v) (v)
#define later once
#define quote(v) #v
#define value(v) quote(v)
#define join(a, b) a ## b
#define three(a, b, c) a ## b ## c
#define ab self
#define log(f, ...) print(f, ## __VA_ARGS__)
#define opt(f, ...) print(f __VA_OPT__(, __VA_ARGS__))
#define named(rest...) list(rest)
#define ping(v) pong(v)
#define pong(v) ping(v)
#define pick(_1, _2, n, ...) n
#define count(...) pick(__VA_ARGS__, 2, 1)
self; twice(twice(self)); later(3); later; quote(a  +"b\n"); value(self); join(a, b); join(, x); join(x, );
three(p, , q); three(, , r); log(1); log(1, self, 3); opt(1); opt(1, 2); named(1, 2); ping(1); count(a); count(a, b);
once(1 +
#ifdef self
2
#else
3
#endif
);
#undef self
ab;
"#,
    );
}

#[test]
fn random_conditions_equal_the_compilers() {
    fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
        let leaves = ["0", "1", "7", "0x10", "'a'", "TWO", "NONE", "defined TWO", "defined(NONE)", "ADD(TWO, 3)"];
        let operators = ["+", "-", "*", "&&", "||", "<", ">=", "==", "!=", "&", "|", "^"];
        let mut operand = || expression(&mut random.fork(), depth.saturating_sub(1));
        if depth == 0 {
            return random.choice(leaves).unwrap().into();
        }
        let (a, b, c) = (operand(), operand(), operand());
        match random.u8(..5) {
            0 => format!("!({a})"),
            1 => format!("({a} ? {b} : - {c})"),
            _ => format!("{a} {} {b}", random.choice(operators).unwrap()),
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("#define TWO 2\n#define ADD(a, b) ((a) + (b))\n");
    for index in 0..300 {
        let (first, second) = (expression(&mut random, 3), expression(&mut random, 2));
        text += &format!("#if {first}\na{index};\n#elif {second}\nb{index};\n#else\nc{index};\n#endif\n");
    }
    assert_as_compiler(&text);
}

#[test]
fn skipped_branches_know_what_turns_them_on() {
    let text =
        "#if MODE == 2\na;\n#endif\n#ifndef FAST\nb;\n#else\nc;\n#endif\n#if 0\nd;\n#endif\n#ifdef _WIN32\ne;\n#endif";
    let assumptions: Vec<_> = run(text).skipped.into_iter().map(|branch| branch.assumption).collect();
    assert_eq!(assumptions, [[("MODE".into(), 2)], [("FAST".into(), 1)]]);
}

#[test]
fn a_doubling_macro_meets_the_limit() {
    let levels: String = (0..60).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    assert_eq!(run(&format!("{levels}M60")).limits[0].1, Limit::Expansion);
}
