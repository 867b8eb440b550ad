//! Where the cache is and how large, from the environment.

use std::path::PathBuf;

use crate::util::{environment, os_private};

const DEFAULT_LIMIT: u64 = 1 << 30;

/// The cache's folder, or why there is none.
pub fn folder() -> Result<PathBuf, &'static str> {
    if os_private::is_privileged() {
        return Err("the program has more rights than its user");
    }
    // Made absolute, because the program may change its folder.
    let chosen = std::env::var_os("HIPVK_CACHE_DIR").and_then(|folder| std::path::absolute(folder).ok());
    let usual = || Some(os_private::user_cache_folder()?.join("hipvk"));
    chosen.or_else(usual).ok_or("none of HIPVK_CACHE_DIR, XDG_CACHE_HOME and HOME is set")
}

/// The most bytes to keep. With 0 the cache is off.
pub fn limit() -> u64 {
    environment::setting("HIPVK_CACHE_SIZE", "a size such as 500M or 4G, or 0", parse_size).unwrap_or(DEFAULT_LIMIT)
}

fn parse_size(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    let power = ["", "K", "M", "G", "T"].iter().position(|known| unit.eq_ignore_ascii_case(known))?;
    digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_a_whole_number_with_a_unit() {
        assert_eq!(["0", "4096", "8k", "500M", "2G"].map(parse_size), [0, 4096, 8 << 10, 500 << 20, 2 << 30].map(Some));
        assert_eq!(["G", "-1", "1.5G", "2 G", "99999999999T"].map(parse_size), [None; 5]);
    }
}
