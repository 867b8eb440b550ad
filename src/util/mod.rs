//! Helpers that any module may use.
