//! The options that several commands share.

use clap::{Arg, value_parser};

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
