//! What a set of HIP headers declares: each layout and value as the C compiler sees it, and each prototype.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{run, scratch};

const INCLUDES: &str = "#define __HIP_PLATFORM_AMD__ 1
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#if __has_include(<hip/hiprtc.h>)
#include <hip/hiprtc.h>
#endif
#if __has_include(<hip/hip_deprecated.h>)
#include <hip/hip_deprecated.h>
#endif
#if __has_include(<hip/hip_gl_interop.h>)
#include <hip/hip_gl_interop.h>
#endif
#if __has_include(<hip/hiprtc.h>)
#include <hip/hiprtc.h>
#endif
";

#[derive(Default)]
pub struct Declarations {
    /// By `Type`, `Type.field.inner` or `Constant`: a size and an alignment, an offset and a size, or a value.
    pub facts: BTreeMap<String, String>,
    /// The result's type and then the parameters', without what does not change the ABI.
    pub prototypes: BTreeMap<String, Vec<String>>,
    /// How many parameters of a function have a default in C++.
    pub defaults: BTreeMap<String, usize>,
}

impl Declarations {
    pub fn read(name: &str, include: &Path) -> Self {
        let probe = scratch(&format!("declarations-{name}")).join("probe");
        let source = probe.with_extension("c");
        let cc = || {
            let mut command = Command::new("cc");
            command.args(["-w", "-I"]).args([include, &source]);
            command
        };
        fs::write(&source, INCLUDES).unwrap();
        let mut parser = Parser::default();
        parser.file(&run(cc().args(["-E", "-dD"])));

        let mut program = format!("{INCLUDES}#include <stdio.h>\nint main(void) {{\n");
        for (name, [first, second]) in parser.probes() {
            writeln!(program, "printf(\"{name} %lld %lld\\n\", (long long)({first}), (long long)({second}));").unwrap();
        }
        fs::write(&source, program + "}\n").unwrap();
        run(cc().arg("-o").arg(&probe));
        let output = run(&mut Command::new(&probe));
        let facts = output.lines().map(|line| line.split_once(' ').unwrap());
        let facts = facts.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();

        let mut defaults = BTreeMap::new();
        fs::write(&source, INCLUDES).unwrap();
        let cxx = run(Command::new("c++").args(["-E", "-xc++", "-I"]).args([include, &source]));
        for statement in own_lines(&cxx).collect::<String>().split([';', '{', '}']) {
            let Some((_, rest)) = statement.split_once("hipError_t ").filter(|_| !statement.contains('<')) else {
                continue;
            };
            if let Some((name, parameters)) = rest.split_once('(').filter(|(name, _)| !name.contains('=')) {
                defaults.entry(name.trim().to_owned()).or_insert(parameters.matches('=').count());
            }
        }
        let canonical = |types: &Vec<String>| types.iter().map(|each| parser.canonical(each)).collect();
        let prototypes = parser.functions.iter().map(|(name, types)| (name.clone(), canonical(types))).collect();
        Self { facts, prototypes, defaults }
    }
}

/// The lines of preprocessed text that came from a HIP header.
fn own_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut own = false;
    text.split_inclusive('\n').filter(move |line| {
        if line.starts_with("# ") {
            own = line.contains("/hip/");
        }
        own && !line.starts_with("# ") && !line.starts_with("#pragma")
    })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Words and single marks, without strings and attributes.
fn tokens(text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    for mut rest in text.split('"').step_by(2).map(str::trim) {
        while !rest.is_empty() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let (token, after) = rest.split_at(word.max(1));
            all.push(token);
            rest = after.trim_start();
        }
    }
    while let Some(at) = all.iter().position(|token| *token == "__attribute__") {
        all.drain(at..=closing(&all, at + 1));
    }
    all.retain(|token| !["const", "volatile", "extern", "__extension__"].contains(token));
    all
}

/// Where the bracket that opens at `start` closes.
fn closing(tokens: &[&str], start: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &&str| {
        depth += i32::from(["(", "{", "["].contains(token)) - i32::from([")", "}", "]"].contains(token));
        depth == 0
    };
    start + tokens[start..].iter().position(closes).unwrap()
}

/// Splits at each `mark` outside brackets, and after the body of a function.
fn split<'a>(tokens: &'a [&'a str], mark: &str) -> Vec<&'a [&'a str]> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while at < tokens.len() {
        let body = tokens[at] == "{" && at > 0 && tokens[at - 1] == ")";
        if ["(", "{", "["].contains(&tokens[at]) {
            at = closing(tokens, at);
        }
        if body || tokens[at] == mark {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
        at += 1;
    }
    parts.push(&tokens[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

struct Field {
    path: String,
    /// The record that it is, if that is declared elsewhere.
    record: Option<String>,
    is_bits: bool,
}

#[derive(Default)]
struct Parser {
    /// Each type that has a size, and how C spells it.
    types: BTreeMap<String, String>,
    aliases: BTreeMap<String, String>,
    records: BTreeMap<String, Vec<Field>>,
    /// The structs that a typedef names without defining them.
    tags: BTreeSet<String>,
    constants: BTreeSet<String>,
    functions: BTreeMap<String, Vec<String>>,
}

impl Parser {
    fn file(&mut self, text: &str) {
        let (directives, code): (Vec<_>, Vec<_>) = own_lines(text).partition(|line| line.starts_with('#'));
        for declaration in split(&tokens(&code.concat()), ";") {
            self.declaration(declaration);
        }
        for definition in directives.iter().filter_map(|line| line.strip_prefix("#define ")) {
            let (name, value) = definition.trim().split_once(' ').unwrap_or_default();
            if name.contains('(') || !name.to_lowercase().starts_with("hip") || name.starts_with("HIP_VERSION") {
                continue;
            }
            let value = tokens(value);
            let known = |token: &&str| {
                !is_name(token)
                    || *token == "void"
                    || self.constants.contains(*token)
                    || self.types.contains_key(*token)
            };
            match value[..] {
                [other] if self.types.contains_key(other) => self.name_type(name, other.to_owned()),
                [_, ..] if value.iter().all(known) && value != ["="] => _ = self.constants.insert(name.to_owned()),
                _ => {}
            }
        }
    }

    fn name_type(&mut self, name: &str, meaning: String) {
        if meaning != name {
            self.aliases.insert(name.to_owned(), meaning);
        }
        self.types.insert(name.to_owned(), name.to_owned());
    }

    fn declaration(&mut self, all: &[&str]) {
        let rest = all.strip_prefix(&["typedef"]).unwrap_or(all);
        let is_typedef = rest.len() < all.len();
        match (rest.iter().position(|token| ["{", "("].contains(token)), rest) {
            (_, ["static", ..]) => {}
            (Some(open), [kind, ..]) if rest[open] == "{" => {
                let close = closing(rest, open);
                let (tag, names) = (rest[1..open].first(), split(&rest[close + 1..], ","));
                let body = &rest[open + 1..close];
                if *kind == "enum" {
                    self.constants.extend(split(body, ",").iter().map(|constant| constant[0].to_owned()));
                }
                let Some(name) = names.first().map(|name| name[0]).or(tag.copied()) else { return };
                self.types.insert(name.to_owned(), if is_typedef { name.to_owned() } else { format!("{kind} {name}") });
                self.aliases.extend(tag.filter(|tag| **tag != name).map(|tag| (tag.to_string(), name.to_owned())));
                for other in names.iter().skip(1) {
                    self.name_type(other[0], name.to_owned());
                }
                if *kind != "enum" {
                    self.records.insert(name.to_owned(), fields(body));
                }
            }
            (Some(open), _) if is_typedef => self.name_type(rest[open + 2], rest[open + 2].to_owned()),
            (Some(open), _) => {
                let parameters = split(&rest[open + 1..closing(rest, open)], ",");
                let types = [&rest[..open]].into_iter().chain(parameters.into_iter().filter(|each| *each != ["void"]));
                self.functions.insert(rest[open - 1].to_owned(), types.map(type_of).collect());
            }
            (None, ["struct" | "union", _]) => {}
            (None, ["struct" | "union", tag, name]) => {
                self.tags.insert(tag.to_string());
                self.name_type(name, tag.to_string());
            }
            (None, [.., name]) => self.name_type(name, type_of(rest)),
            (None, []) => {}
        }
    }

    fn canonical(&self, spelling: &str) -> String {
        let base = spelling.trim_end_matches('*');
        let stars = &spelling[base.len()..];
        match (self.aliases.get(base), base) {
            (Some(meaning), _) => self.canonical(meaning) + stars,
            (_, "unsigned" | "unsigned int" | "uint32_t") => format!("u32{stars}"),
            (_, "unsigned long long" | "uint64_t" | "size_t") => format!("u64{stars}"),
            (_, "unsigned char" | "uint8_t") => format!("u8{stars}"),
            (_, "unsigned short" | "uint16_t") => format!("u16{stars}"),
            _ => spelling.to_owned(),
        }
    }

    /// The name of each fact, and two C expressions that give it.
    fn probes(&self) -> Vec<(String, [String; 2])> {
        let mut probes: Vec<_> = self.constants.iter().map(|name| (name.clone(), [name.clone(), "0".into()])).collect();
        for (name, spelling) in &self.types {
            let record = self.canonical(name);
            // An opaque struct has no size.
            if self.tags.contains(&record) && !self.records.contains_key(&record) {
                continue;
            }
            probes.push((name.clone(), [format!("sizeof({spelling})"), format!("__alignof__({spelling})")]));
            let mut pending = vec![(String::new(), record)];
            while let Some((prefix, record)) = pending.pop() {
                for field in self.records.get(&record).into_iter().flatten() {
                    let path = format!("{prefix}{}", field.path);
                    let place = match field.is_bits {
                        true if prefix.is_empty() => {
                            [format!("({{ {spelling} v = {{0}}; v.{path} = 1; *(unsigned*)&v; }})"), "0".into()]
                        }
                        true => continue,
                        false => [
                            format!("__builtin_offsetof({spelling}, {path})"),
                            format!("sizeof((({spelling}*)0)->{path})"),
                        ],
                    };
                    pending.extend(field.record.iter().map(|inner| (format!("{path}."), self.canonical(inner))));
                    probes.push((format!("{name}.{path}"), place));
                }
            }
        }
        probes
    }
}

/// The type in a declaration of one name. The name may be missing, and an array is a pointer.
fn type_of(declaration: &[&str]) -> String {
    let bracket = declaration.iter().position(|token| *token == "[");
    let mut words = declaration[..bracket.unwrap_or(declaration.len())].to_vec();
    words.retain(|word| !["struct", "union", "enum"].contains(word));
    if words.len() > 1 && words.last().is_some_and(|last| is_name(last) && !["int", "long", "char"].contains(last)) {
        words.pop();
    }
    words.join(" ").replace(" *", "*") + if bracket.is_some() { "*" } else { "" }
}

/// The fields of a record, and of the records that are declared inside it.
fn fields(body: &[&str]) -> Vec<Field> {
    let mut all = Vec::new();
    for member in split(body, ";") {
        if let Some(open) = member.iter().position(|token| *token == "{") {
            let close = closing(member, open);
            let name = member.get(close + 1);
            all.extend(name.map(|name| Field { path: name.to_string(), record: None, is_bits: false }));
            let prefix = name.map_or(String::new(), |name| format!("{name}."));
            let inner = fields(&member[open + 1..close]).into_iter();
            all.extend(inner.map(|field| Field { path: format!("{prefix}{}", field.path), ..field }));
            continue;
        }
        for declarator in split(member, ",") {
            let end = declarator.iter().position(|token| ["[", ":"].contains(token));
            let path = declarator[end.unwrap_or(declarator.len()) - 1].to_owned();
            let record = end.is_none().then(|| type_of(declarator));
            all.push(Field { path, record, is_bits: declarator.contains(&":") });
        }
    }
    all
}
