//! Shows the names that come from a program's files.

/// A name comes from the file under study, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

/// A C++ name as its source spells it, and any other as it is.
pub fn demangled(name: &str) -> String {
    /// A short name can stand for a text that grows exponentially.
    const LONGEST: usize = 16 << 10;
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > LONGEST { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mut text = Bounded(String::new());
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    let written = symbol.is_some_and(|symbol| symbol.structured_demangle(&mut text, &Default::default()).is_ok());
    if written { text.0 } else { name.to_owned() }
}
