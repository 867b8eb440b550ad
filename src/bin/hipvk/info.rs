//! `hipvk info`: the Vulkan devices, and what becomes of each.

use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use hipvk::tools::{self, AdapterKind, Finding};
use serde_json::{Value, json};

use crate::output::{self, size};
use crate::{Result, options};

pub fn command() -> Command {
    Command::new("info")
        .about("Lists the Vulkan devices, the HIP device that each becomes, and how to mend what is missing")
        .after_help("The exit status is 0 if there is a HIP device, and 1 if not.")
        .arg(options::json())
}

pub fn run(options: &ArgMatches) -> Result<ExitCode> {
    tools::mute_notices();
    let (findings, mut advice) = match tools::survey() {
        Ok(findings) if findings.is_empty() => {
            (findings, vec!["Vulkan lists no device; install your GPU's Vulkan driver, or Mesa's lavapipe".into()])
        }
        Ok(findings) => (findings, Vec::new()),
        Err(cause) => (Vec::new(), vec![cause]),
    };
    // A refused device has no adapter, and is taken for a GPU unless it is lavapipe.
    let gpus = findings.iter().filter_map(|finding| match (&finding.adapter, &finding.ordinals) {
        (Some(adapter), _) => (adapter.kind != AdapterKind::Cpu).then_some(&*adapter.name),
        (None, refusal) => refusal.as_ref().err().map(String::as_str).filter(|text| !text.contains("llvmpipe")),
    });
    let is_chosen = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].into_iter().find(|name| std::env::var_os(name).is_some());
    advice.extend(unseen_gpu(&gpus.collect::<Vec<_>>(), is_chosen, |path| Path::new(path).exists()));

    let (devices, descriptions): (Vec<_>, Vec<_>) = findings.iter().enumerate().map(describe).unzip();
    let is_ok = findings.iter().any(|finding| finding.ordinals.is_ok());
    let mut lines = vec![format!("hipvk {}", env!("CARGO_PKG_VERSION"))];
    lines.extend(descriptions.into_iter().flatten());
    lines.extend((!is_ok).then(|| ["".into(), "There is no HIP device.".into()]).into_iter().flatten());
    lines.extend(advice.iter().flat_map(|text| ["".into(), format!("To mend: {text}")]));
    let data = json!({"ok": is_ok, "version": env!("CARGO_PKG_VERSION"), "devices": devices, "advice": advice});
    output::print(options, &data, &lines)?;
    Ok(ExitCode::from(u8::from(!is_ok)))
}

fn describe((index, finding): (usize, &Finding)) -> (Value, Vec<String>) {
    let ordinals = finding.ordinals.as_deref().unwrap_or_default();
    let mut data = json!({"hip_devices": ordinals, "unused_because": finding.ordinals.as_ref().err()});
    let name = finding.adapter.as_ref().map(|adapter| format!(": {}", adapter.name)).unwrap_or_default();
    let mut lines = vec![String::new(), format!("Vulkan device {index}{name}")];
    let mut line = |key: &str, text: String| lines.push(format!("  {key:11} {text}"));
    match &finding.ordinals {
        Ok(ordinals) => line("HIP device", ordinals.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
        Err(why) => line("not used", why.clone()),
    }
    if let Some(adapter) = &finding.adapter {
        let (limits, abilities) = (&adapter.limits, format!("{:?}", adapter.proven()));
        let kind = format!("{:?}", adapter.kind).to_lowercase();
        line("driver", format!("{} ({kind})", adapter.driver));
        line(
            "memory",
            format!("{}, with {} for a workgroup", size(limits.memory_bytes), size(limits.shared_bytes.into())),
        );
        line("subgroups", format!("{} lanes", limits.subgroup_size));
        let abilities: Vec<_> = abilities.split_terminator(',').collect();
        (0..)
            .zip(abilities.chunks(4))
            .for_each(|(row, names)| line(if row == 0 { "abilities" } else { "" }, names.join(" ")));
        data["name"] = adapter.name.as_str().into();
        data["driver"] = adapter.driver.as_str().into();
        data["kind"] = kind.into();
        data["memory_bytes"] = limits.memory_bytes.into();
        data["shared_bytes"] = limits.shared_bytes.into();
        data["subgroup_size"] = limits.subgroup_size.into();
        data["abilities"] = abilities.into();
    }
    (data, lines)
}

/// Advice on a GPU that the system has and Vulkan does not list. The loader passes over a driver that does not start.
fn unseen_gpu(listed: &[&str], chosen_by: Option<&str>, exists: impl Fn(&str) -> bool) -> Option<String> {
    let is_nvidia =
        |name: &&str| ["NVIDIA", "Tesla", "Quadro", "GeForce", "GRID"].iter().any(|brand| name.contains(brand));
    let (gpu, remedy) = if exists("/dev/nvidiactl") && !listed.iter().any(is_nvidia) {
        (
            "an NVIDIA GPU",
            "install NVIDIA's Vulkan driver and libglvnd (libegl1 and libglvnd0 on Debian); in a container, also set \
             NVIDIA_DRIVER_CAPABILITIES=all",
        )
    } else if exists("/dev/dri/renderD128") && listed.is_empty() {
        (
            "a GPU",
            "install its Vulkan driver (mesa-vulkan-drivers on Debian), and join the group of /dev/dri/renderD128",
        )
    } else {
        return None;
    };
    let remedy = chosen_by.map_or(remedy.into(), |variable| format!("unset {variable}, or {remedy}"));
    Some(format!("this machine has {gpu} that Vulkan does not list; {remedy}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_that_vulkan_does_not_list_gets_advice() {
        let advice =
            |listed, chosen_by, file: &str| unseen_gpu(listed, chosen_by, |path| path == file).unwrap_or_default();
        assert!(advice(&["Intel(R) Graphics"], None, "/dev/nvidiactl").contains("libglvnd"));
        assert!(
            advice(&[], Some("VK_DRIVER_FILES"), "/dev/dri/renderD128").contains("unset VK_DRIVER_FILES, or install")
        );
        assert_eq!(advice(&["NVIDIA H200"], None, "/dev/nvidiactl"), "");
        assert_eq!(advice(&[], None, ""), "");
    }
}
