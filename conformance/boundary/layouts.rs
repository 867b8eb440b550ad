//! Every public type, constant and prototype of AMD's 5.2, 6.2 and 7.1 headers, against the generated header.

use std::fs;
use std::sync::LazyLock;

use crate::declarations::Declarations;
use crate::support::root;
use crate::{amd_headers, amd_majors};

pub static OURS: LazyLock<Declarations> = LazyLock::new(|| Declarations::read("ours", &root("headers")));

pub static AMDS: LazyLock<Vec<(u32, Declarations)>> = LazyLock::new(|| {
    amd_majors().map(|major| (major, Declarations::read(&major.to_string(), &amd_headers(major)))).collect()
});

/// A line of differences.txt.
struct Difference {
    major: u32,
    name: String,
    /// What hipvk's header calls it. With none, the line only excuses it.
    ours: Option<String>,
    used: bool,
}

struct Differences(Vec<Difference>);

impl Differences {
    fn read(section: &str) -> Self {
        let text = fs::read_to_string(root("conformance/boundary/differences.txt")).unwrap();
        let (_, rest) = text.split_once(&format!("\n[{section}]\n")).unwrap();
        let lines = rest.lines().take_while(|line| !line.starts_with('['));
        let rows = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        let entries = rows.flat_map(|(major, names)| {
            names.split_whitespace().map(|entry| {
                let (name, ours) =
                    entry.split_once('=').map_or((entry, None), |(name, ours)| (name, Some(ours.into())));
                Difference { major: major.parse().unwrap(), name: name.to_owned(), ours, used: false }
            })
        });
        Self(entries.collect())
    }

    /// Whether `name` is excused, or `same` holds for what hipvk's header calls it. A type's line covers its fields.
    fn allow(&mut self, major: u32, name: &str, same: impl Fn(&str) -> bool) -> bool {
        same(name)
            || self.0.iter_mut().filter(|line| line.major == major).any(|line| {
                let allowed = match (&line.ours, name.strip_prefix(&line.name)) {
                    (None, _) => line.name.strip_suffix('*').map_or(line.name == name, |start| name.starts_with(start)),
                    (Some(ours), Some(field)) if field.is_empty() || field.starts_with('.') => {
                        same(&format!("{ours}{field}"))
                    }
                    _ => false,
                };
                line.used |= allowed;
                allowed
            })
    }

    fn finish(self, mut faults: Vec<String>) {
        let unused = self.0.iter().filter(|line| !line.used && amd_majors().any(|major| major == line.major));
        faults.extend(unused.map(|line| format!("HIP {}: {} no longer differs", line.major, line.name)));
        assert!(faults.is_empty(), "see conformance/boundary/differences.txt:\n{}", faults.join("\n"));
    }
}

#[test]
fn sizes_offsets_and_values_are_each_majors() {
    let (mut differences, mut faults) = (Differences::read("facts"), Vec::new());
    for (major, amd) in AMDS.iter() {
        assert!(amd.facts.len() > 1000 && amd.facts["hipMemsetParams.width"] == "40 8");
        println!("HIP {major}: {} types, fields and constants", amd.facts.len());
        for (name, value) in &amd.facts {
            if !differences.allow(*major, name, |ours| OURS.facts.get(ours) == Some(value)) {
                faults.push(format!("HIP {major}: {name} is {value}, and ours {:?}", OURS.facts.get(name)));
            }
        }
    }
    differences.finish(faults);
}

#[test]
fn prototypes_are_each_majors() {
    let (mut differences, mut faults) = (Differences::read("prototypes"), Vec::new());
    for (major, amd) in AMDS.iter() {
        assert_eq!(amd.prototypes["hipMalloc"], ["hipError_t", "void**", "u64"]);
        for (name, types) in &amd.prototypes {
            // The header leaves out what does not work.
            let Some(ours) = OURS.prototypes.get(name) else { continue };
            if !differences.allow(*major, name, |ours| OURS.prototypes.get(ours) == Some(types)) {
                faults.push(format!("HIP {major}: {name} is {types:?}, and ours {ours:?}"));
            }
        }
    }
    differences.finish(faults);
}

#[test]
fn cpp_has_amds_default_arguments() {
    for (major, amd) in AMDS.iter() {
        assert_eq!(amd.defaults["hipMemcpyToSymbol"], 2);
        let fewer = |(name, count): &(&String, &usize)| OURS.defaults.get(*name).is_some_and(|ours| ours < count);
        // `_spt` variants get the defaults of their plain functions.
        let lacking: Vec<_> = amd.defaults.iter().filter(|(name, _)| !name.ends_with("_spt")).filter(fewer).collect();
        assert!(lacking.is_empty(), "HIP {major} has more defaults than scripts/header/defaults.rs: {lacking:?}");
    }
}
