//! Name expressions. Each initialises a pointer, and the front end's output shows which symbol that names.

use std::ffi::CString;

const POINTER: &str = "__hiprtc_name_";

/// The source that follows the program's.
pub fn definitions(expressions: &[String]) -> String {
    let mut text = String::from("\n\n");
    for (index, expression) in expressions.iter().enumerate() {
        let name = expression.trim_start().trim_start_matches('&');
        // The label keeps the name plain, and `static` lets programs be linked together.
        text += &format!(
            "#line 1 \"name expression\"\n__attribute__((device, used)) static const void* {POINTER}{index} \
             __asm__(\"{POINTER}{index}\") = (const void*)&{name};\n"
        );
    }
    text
}

/// Reads lines of LLVM's text such as `@__hiprtc_name_0 = internal addrspace(1) global ptr @_Z1fv, align 8`.
pub fn symbols(text: &str, count: usize) -> Vec<Option<CString>> {
    let mut symbols = vec![None; count];
    for line in text.lines().filter_map(|line| line.strip_prefix('@')?.strip_prefix(POINTER)) {
        let index = line.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse::<usize>().ok());
        if let Some(symbol) = index.and_then(|index| symbols.get_mut(index)) {
            *symbol = line.split_once('@').and_then(|(_, rest)| identifier(rest));
        }
    }
    symbols
}

fn identifier(text: &str) -> Option<CString> {
    let Some(quoted) = text.strip_prefix('"') else {
        return text.split([',', ' ', ')']).next().and_then(|name| CString::new(name).ok());
    };
    let mut parts = quoted.split('"').next()?.split('\\');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    CString::new(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_read_through_casts_and_quotes() {
        let text = "@__hiprtc_name_2 = internal global ptr @\"gr\\C3\\BCn\", align 8\n\
            @__hiprtc_name_0 = internal global ptr addrspacecast (ptr addrspace(1) @v to ptr), align 8\n\
            @__hiprtc_name_1 = internal global ptr null\n@llvm.used = [ptr @__hiprtc_name_1]";
        assert_eq!(symbols(text, 3), [Some(c"v".into()), None, Some(c"grün".into())]);
    }
}
