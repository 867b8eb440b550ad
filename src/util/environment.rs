//! The environment variables that set something. An empty one counts as unset.

use super::log;

pub fn text(name: &str) -> Option<String> {
    std::env::var_os(name).filter(|text| !text.is_empty()).map(|text| text.to_string_lossy().into_owned())
}

/// A variable's value. One that does not parse counts as unset, and the user is told what it `takes`.
pub fn setting<T>(name: &str, takes: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let text = text(name)?;
    let value = parse(text.trim());
    if value.is_none() {
        log::notice(&format!("{name}={text} is ignored; it takes {takes}"));
    }
    value
}
