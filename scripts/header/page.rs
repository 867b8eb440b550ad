//! docs/api.md and hsa-api.md: whether each export works, from exports.txt, limits.txt and the functions' doc comments.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::{Result, path};

/// A folder of exported functions, and what its page says before those that do not work and before those that do.
pub struct Library(&'static str, &'static str, &'static str);

pub const HIP: Library = Library("src/api", INTRODUCTION, WORKING);
pub const HSA: Library = Library("src/hsa", HSA_INTRODUCTION, HSA_WORKING);

const INTRODUCTION: &str = "\
<!-- Generated from src/api by `cargo run -p hipvk-header`. On a merge conflict, take either side and run that. -->
# The functions

Every function of AMD's libamdhip64 from ROCm 5.2 to 7.1. HIP's own documentation says what each does; the notes here add
hipvk's details and limits. [abi.md](abi.md) has what differs between HIP 5, 6 and 7.

## Not supported

These return `hipErrorNotSupported`, except where the reason says otherwise.

| function | AMD's runtime supports it | reason |
|---|---|---|
";

const WORKING: &str = "
## Working

A conformance case calls each of these and checks its effect; `scripts/conformance --coverage` checks the calls from a trace.

| function | symbol version | notes and limits |
|---|---|---|
";

const HSA_INTRODUCTION: &str = "\
<!-- Generated from src/hsa by `cargo run -p hipvk-header`. On a merge conflict, take either side and run that. -->
# HSA's functions

Every function of AMD's libhsa-runtime64 from ROCm 5.2 to 7.1, with those that are reached only through a table. HSA's own
documentation says what each does. [hsa.md](hsa.md) has the rules and limits that span several.

## Not supported

These print a line and return `HSA_STATUS_ERROR_NOT_SUPPORTED`, which is 47.

| function | AMD's runtime supports it | reason |
|---|---|---|
";

const HSA_WORKING: &str = "
## Working

A conformance case calls each of these and checks its effect. Every memory order acts as the strongest.

| function | table | notes and limits |
|---|---|---|
";

/// The reason that stands in where limits.txt has none.
const NO_REASON: &str = "It is not written yet.";

/// A paragraph of limits.txt.
struct Limit<'a> {
    patterns: Vec<&'a str>,
    /// For a function that does not work, whether it works on AMD's runtime.
    refusal: Option<bool>,
    text: String,
}

impl<'a> Limit<'a> {
    fn parse(paragraph: &'a str) -> Result<Self> {
        let (patterns, text) = paragraph.split_once(':').ok_or_else(|| format!("no colon in {paragraph}"))?;
        let (patterns, kind) = patterns.rsplit_once('\n').ok_or_else(|| format!("no names in {paragraph}"))?;
        let refusal = match kind {
            "limit" => None,
            "refused" => Some(true),
            "refused by AMD too" => Some(false),
            _ => return Err(format!("limits.txt has a paragraph of the unknown kind `{kind}`").into()),
        };
        Ok(Self { patterns: patterns.split_whitespace().collect(), refusal, text: text.trim().replace('\n', " ") })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
}

pub fn generate(&Library(folder, refused, working): &Library) -> Result<String> {
    let mut comments = BTreeMap::new();
    scan(&path(folder), &mut comments)?;
    let list = fs::read_to_string(path(folder).join("exports.txt"))?;
    let rows = list.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace);
    let exports: BTreeMap<_, _> = rows.filter_map(|mut row| Some((row.next()?, (row.next()?, row.next())))).collect();
    let table = fs::read_to_string(path(folder).join("limits.txt"))?;
    let paragraphs = table.split("\n\n").filter(|paragraph| !paragraph.starts_with('#'));
    let limits = paragraphs.map(Limit::parse).collect::<Result<Vec<_>>>()?;
    let mut patterns = limits.iter().flat_map(|limit| &limit.patterns);
    if let Some(pattern) = patterns.find(|pattern| !exports.keys().any(|name| matches(pattern, name))) {
        return Err(format!("{pattern} in limits.txt matches no export").into());
    }

    let (mut refused, mut working) = (refused.to_owned(), working.to_owned());
    for (&name, &(version, note)) in &exports {
        let (body, lead) = match (name.strip_suffix("_spt"), note.and_then(|note| note.strip_prefix('='))) {
            _ if comments.contains_key(name) => (name, None),
            (Some(plain), _) => (plain, Some(format!("`{plain}`, where the null stream is the thread's own."))),
            (_, Some(other)) => {
                let other = exports.get(other).and_then(|(_, note)| note.as_ref()?.strip_prefix('=')).unwrap_or(other);
                (other, Some(format!("Another name for `{other}`.")))
            }
            _ => (name, None),
        };
        let applying = limits.iter().filter(|limit| limit.patterns.iter().any(|pattern| matches(pattern, body)));
        let refusal = applying.clone().find_map(|limit| Some((limit.refusal?, limit.text.as_str())));
        match (comments.get(body), refusal) {
            (Some(comment), None) => {
                let notes = [comment.as_str()].into_iter().chain(applying.map(|limit| limit.text.as_str()));
                let notes = lead.unwrap_or_else(|| notes.collect::<Vec<_>>().join(" "));
                writeln!(working, "| `{name}` | {version} | {} |", notes.trim().replace('|', "\\|"))?;
            }
            (comment, refusal) => {
                let (on_amd, reason) = refusal.unwrap_or((true, NO_REASON));
                let absent = if comment.is_none() && note == Some("!") { " It is not exported." } else { "" };
                writeln!(refused, "| `{name}` | {} | {reason}{absent} |", if on_amd { "yes" } else { "no" })?;
            }
        }
    }
    Ok(refused + &working)
}

/// Finds each exported function, with the first paragraph of its doc comment.
fn scan(folder: &Path, comments: &mut BTreeMap<String, String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if file.is_dir() {
            scan(&file, comments)?;
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&file)?.replace("\npub unsafe extern", "\npub extern");
            let mut comment = Vec::new();
            for line in source.lines().filter(|line| !line.starts_with("#[")) {
                if let Some(text) = line.strip_prefix("///") {
                    comment.push(text.trim());
                    continue;
                }
                if let Some((name, _)) = line.strip_prefix("pub extern \"C\" fn ").and_then(|rest| rest.split_once('('))
                {
                    let paragraph = comment.iter().take_while(|text| !text.is_empty() && !text.starts_with('#'));
                    comments.insert(name.to_owned(), paragraph.copied().collect::<Vec<_>>().join(" "));
                }
                comment.clear();
            }
        }
    }
    Ok(())
}

#[test]
fn few_functions_are_refused_and_each_has_a_reason() -> Result<()> {
    assert!(
        !generate(&HSA)?.contains(NO_REASON),
        "give each function that does not work a reason in src/hsa/limits.txt"
    );
    let page = generate(&HIP)?;
    assert!(!page.contains(NO_REASON), "give each function that does not work a reason in src/api/limits.txt");
    let refused = page.lines().filter(|line| line.contains("` | yes | "));
    assert!((1..=10).contains(&refused.count()));
    Ok(())
}
