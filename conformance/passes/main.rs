//! Each `.ir` file here names passes, gives a function, and after a line of dashes what they make of it.
//!
//! `HIPVK_REFRESH=1 cargo test --test passes` rewrites the expected parts.

use std::path::Path;

use hipvk::ir::{self, Features, Function};
use hipvk::passes::*;
use libtest_mimic::{Arguments, Failed, Trial};

const DIVIDER: &str = "----\n";

fn main() -> std::io::Result<()> {
    let mut trials = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/passes").read_dir()? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ir")) {
            trials.push(Trial::test(name.to_owned(), move || check(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn check(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let (input, expected) = text.split_once(DIVIDER).unwrap_or((&text, ""));
    let names = input.lines().find_map(|line| line.strip_prefix("; passes:")).ok_or("no `; passes:` line")?;
    let mut function = ir::parse(input)?;
    ir::verify(&function)?;
    for name in names.split_whitespace() {
        run(name, &mut function)?;
        ir::verify(&function).map_err(|fault| format!("after {name}: {fault}"))?;
    }
    let output = function.to_string();
    if ir::parse(&output)?.to_string() != output {
        return Err("the text form does not read back".into());
    }
    if std::env::var_os("HIPVK_REFRESH").is_some() {
        return Ok(std::fs::write(path, [input, DIVIDER, &output].concat())?);
    }
    if output == expected { Ok(()) } else { Err(format!("expected:\n{expected}\ngot:\n{output}").into()) }
}

fn run(pass: &str, function: &mut Function) -> Result<(), Failed> {
    let features = Features { subgroups_progress: false, max_push_constant_bytes: 16, ..Features::generic(8) };
    match pass {
        "align_accesses" => align_accesses(function, &[(32, 4)], None, &features),
        "bound_waits" => bound_waits(function, Some(32), &features),
        "cancel_ballots" => cancel_ballots(function),
        "drop_selects" => drop_selects(function),
        "drop_skips" => drop_skips(function),
        "fold_known" => fold_known(function, &[]),
        "forward_spills" => forward_spills(function),
        "group_guards" => group_guards(function),
        "hide_narrowing" => hide_narrowing(function),
        "join_merges" => join_merges(function),
        "keep_arranged" => keep_arranged(function),
        "load_arranged" => load_arranged(function),
        "overlap_loads" => overlap_loads(function),
        "part_lanes" => part_lanes(function, &Features::generic(32)),
        "place_arrangements" => place_arrangements(function),
        "rescale_residuals" => rescale_residuals(function),
        "make_reducible" => make_reducible(function),
        "mark_polling" => mark_polling(function, Some(32), &features),
        "infer_fences" => infer_fences(function),
        "order_memory" => order_memory(function),
        "place_words" => place_words(function, &features),
        "promote_scratch" => drop(promote_scratch(function)),
        "promote_variables" => promote_variables(function),
        "reduce_masks" => reduce_masks(function),
        "resolve_flat" => resolve_flat(function),
        "share_barrier" => share_barrier(function, &features),
        "simplify" => simplify(function),
        "split_flat" => split_flat(function),
        _ => return Err(format!("no pass named {pass}").into()),
    }
    Ok(())
}
