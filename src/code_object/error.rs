//! Why a fat binary or a code object cannot be used.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the image is not an offload bundle, a compressed bundle or an ELF code object")]
    UnknownFormat,
    #[error("the image is cut short")]
    Truncated,
    #[error("the image is malformed: {0}")]
    Malformed(String),
    #[error("{what} is {bytes} bytes, and hipvk's limit is {limit}; the image may be damaged")]
    PastLimit { what: &'static str, bytes: u64, limit: u64 },
    #[error("{0}")]
    Unsupported(String),
    #[error("the code object has no kernel named {0}")]
    NoSuchKernel(String),
    #[error("the code object uses {0} but does not define it; link its device code first")]
    UndefinedSymbol(String),
    #[error(
        "the device code of {0} is kept in a .kpack archive, and none has it: looked for {1}; \
         install the package of device code for gfx1030 or gfx1100, or name its archive in ROCM_KPACK_PATH"
    )]
    NoArchive(String, String),
    #[error("the archive {path} cannot be used: {1}; install it again", path = .0.display())]
    BadArchive(std::path::PathBuf, String),
    #[error("out of host memory for an image of {0} bytes")]
    OutOfMemory(u64),
}

impl Error {
    pub(super) fn malformed(what: impl ToString) -> Self {
        Self::Malformed(what.to_string())
    }

    pub(super) fn check_limit(what: &'static str, bytes: u64, limit: u64) -> Result<()> {
        if bytes > limit { Err(Self::PastLimit { what, bytes, limit }) } else { Ok(()) }
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::malformed(error)
    }
}
