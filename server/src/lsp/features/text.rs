//! Keeps text from sources, logs and file names from acting as anything else in an editor.

/// Control characters are spelt out.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' | '\t' => plain.push(letter),
            _ if letter.is_control() => plain.extend(letter.escape_default()),
            _ => plain.push(letter),
        }
    }
    plain
}

/// VS Code makes a link of `[text](command:…)` in a message.
pub fn without_links(text: &str) -> String {
    plain(text).replace("](", "] (")
}

/// A Markdown code span of one line, whatever the text holds.
pub fn code(text: &str) -> String {
    let text = plain(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_stays_text() {
        assert_eq!(code("a`\n\n# [b](c)``"), "``` a` # [b](c)`` ```");
        assert_eq!(code("n * 2"), "`n * 2`");
        assert_eq!(without_links("\x1b[31m[fix](command:quit)"), "\\u{1b}[31m[fix] (command:quit)");
    }
}
