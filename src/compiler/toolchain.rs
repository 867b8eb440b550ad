//! Finds clang, HIP's device headers and AMD's device libraries.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Error, Result};

const WAY_OUT: &str = "run scripts/install and scripts/build in hipvk's source folder, or set ROCM_PATH to an installation \
    of ROCm 6 or later (it needs no AMD GPU)";

/// Where the device libraries lie under a root or clang's resource folder: in ROCm, and in conda-forge's packages.
const DEVICE_LIBRARIES: [&str; 2] = ["amdgcn/bitcode", "lib/amdgcn/bitcode"];

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub clang: PathBuf,
    /// The folder that holds `include/hip`.
    pub root: PathBuf,
    pub device_libraries: PathBuf,
    /// The headers' major, minor and patch version.
    pub version: [u32; 3],
    home: Option<PathBuf>,
}

impl Toolchain {
    /// `home` is hipvk's own folder, which holds `bin` and `lib`. Its `sdk` leads to what scripts/install fetched.
    pub fn find(home: Option<&Path>) -> Result<Self> {
        let mut roots: Vec<_> = ["HIP_PATH", "ROCM_PATH"].into_iter().filter_map(folder_from).collect();
        roots.extend(home.map(|home| home.join("sdk")));
        roots
            .extend([Some("/opt/rocm".into()), folder_from("CONDA_PREFIX"), Some("/usr".into())].into_iter().flatten());

        let mut nearest = None;
        for root in &roots {
            match Self::at(root) {
                Some(Ok(toolchain)) => return Ok(Self { home: home.map(Path::to_owned), ..toolchain }),
                Some(Err(lack)) => _ = nearest.get_or_insert(lack),
                None => {}
            }
        }
        let lack = nearest.unwrap_or_else(|| {
            let places: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
            format!("AMD's include/hip/hip_runtime.h is in none of {}", places.join(", "))
        });
        Err(Error::NoToolchain(format!("no HIP compiler was found ({lack}); {WAY_OUT}")))
    }

    /// `None` if the root has no device headers; else the toolchain, or what it lacks.
    fn at(root: &Path) -> Option<Result<Self, String>> {
        // hipvk's own hip_runtime.h has no kernel language, and ROCM_PATH may name its tree.
        let version = version(root).filter(|_| root.join("include/hip/amd_detail").is_dir())?;
        if version[0] < 6 {
            return Some(Err(format!("the headers in {} are older than HIP 6", root.display())));
        }
        Some(clang(root).and_then(|clang| {
            let lack = || format!("{} has no amdgcn/bitcode, and HIP_DEVICE_LIB_PATH names none", root.display());
            let device_libraries = device_libraries(root, &clang).ok_or_else(lack)?;
            Ok(Self { clang, root: root.to_owned(), device_libraries, version, home: None })
        }))
    }

    /// clang, told where the headers and libraries are.
    pub fn command(&self) -> Command {
        let [major, minor, patch] = self.version;
        let mut command = Command::new(&self.clang);
        // A default configuration can add an RPATH that leads to AMD's runtime.
        command.args(["--driver-mode=g++", "--no-default-config", "--start-no-unused-arguments"]);
        command.arg(joined("--rocm-path=", &self.root));
        command.arg(joined("--rocm-device-lib-path=", &self.device_libraries));
        command.args([format!("--hip-version={major}.{minor}.{patch}"), "-D__HIP_PLATFORM_AMD__".into()]);
        // Searching /usr/include early would break the C++ library's `#include_next`.
        if self.root != Path::new("/usr") {
            command.arg("-isystem").arg(self.root.join("include"));
        }
        // hipvk's own headers are for host compilers. Listed here, an -I of the program's cannot put them first.
        command.args(self.home.iter().map(|home| joined("-idirafter", &home.join("include"))));
        command.arg("--end-no-unused-arguments");
        command
    }
}

pub(super) fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

fn folder_from(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn version(root: &Path) -> Option<[u32; 3]> {
    let header = fs::read_to_string(root.join("include/hip/hip_version.h")).ok()?;
    let part = |name| header.split_once(&format!("#define HIP_VERSION_{name} "))?.1.lines().next()?.trim().parse().ok();
    Some([part("MAJOR")?, part("MINOR")?, part("PATCH")?])
}

fn clang(root: &Path) -> Result<PathBuf, String> {
    if let Some(folder) = folder_from("HIP_CLANG_PATH") {
        return clang_in(&folder).ok_or_else(|| format!("HIP_CLANG_PATH, {}, holds no clang", folder.display()));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let own = ["llvm/bin", "lib/llvm/bin", "bin"].map(|folder| root.join(folder));
    let mut folders = own.into_iter().chain(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    let lack = || format!("no clang is in {} or on the PATH, and HIP_CLANG_PATH is not set", root.display());
    folders.find_map(|folder| clang_in(&folder)).ok_or_else(lack)
}

/// The plain name, or else the newest of those with a version in their name.
fn clang_in(folder: &Path) -> Option<PathBuf> {
    let plain = folder.join("clang").with_extension(env::consts::EXE_EXTENSION);
    if plain.is_file() {
        return Some(plain);
    }
    let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix("clang-")?.parse::<u32>().ok();
    entries(folder).filter_map(|path| Some((number(&path)?, path))).max().map(|(_, path)| path)
}

fn device_libraries(root: &Path, clang: &Path) -> Option<PathBuf> {
    let llvm = fs::canonicalize(clang).ok().and_then(|clang| Some(clang.parent()?.parent()?.to_owned()));
    let resources = llvm.into_iter().flat_map(|llvm| entries(&llvm.join("lib/clang")).collect::<Vec<_>>());
    let folders = [root.to_owned()].into_iter().chain(resources);
    let usual = folders.flat_map(|folder| DEVICE_LIBRARIES.map(|inside| folder.join(inside)));
    folder_from("HIP_DEVICE_LIB_PATH").into_iter().chain(usual).find(|folder| folder.join("ocml.bc").is_file())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
