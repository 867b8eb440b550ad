//! The options that several commands share.

use std::path::PathBuf;

use clap::{Arg, ArgAction, value_parser};

pub const NO_SUCH_DEVICE: &str = "there is no such HIP device; `hipvk info` lists them, and says what is missing";

pub fn device(help: &'static str) -> Arg {
    Arg::new("device").long("device").value_name("N").value_parser(value_parser!(u16)).help(help)
}

pub fn arch(help: &'static str) -> Arg {
    let known = |name: &str| match hipvk::translate::preference(&hipvk::code_object::Target::parse(name).processor) {
        Some(_) => Ok(name.to_owned()),
        None => Err("hipvk does not translate this processor; try gfx1030 or gfx1100"),
    };
    Arg::new("arch").long("arch").value_name("TARGET").value_parser(known).help(help)
}

pub fn file() -> Arg {
    let help = "A program, a library, an offload bundle or a code object";
    Arg::new("file").value_name("FILE").required(true).value_parser(value_parser!(PathBuf)).help(help)
}

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

pub fn json() -> Arg {
    flag("json", "Print JSON")
}
