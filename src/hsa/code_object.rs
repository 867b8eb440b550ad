//! Readers of code objects, and the code objects of HSA 1.0. Each has its own copy of the bytes.

use std::ffi::{c_char, c_int};
use std::sync::Arc;

use super::agent::ROUND_TO_NEAREST;
use super::boundary::*;
use super::{isa, symbol, system};
use crate::code_object::{self, CodeObject};
use crate::runtime::handles::Handles;
use crate::runtime::hsa::executable::{Origin, Source, Symbol};
use crate::util::os_descriptor::Descriptor;

static READERS: Handles<Arc<Source>> = Handles::new();
static OBJECTS: Handles<Arc<Object>> = Handles::new();

type Allocate = Option<extern "C" fn(usize, Handle, &mut Answer) -> Status>;
pub type VisitInside = Option<extern "C" fn(Handle, Handle, Address) -> Status>;

struct Object {
    source: Arc<Source>,
    isa: Handle,
    version: u8,
    symbols: Vec<(Handle, Arc<Symbol>)>,
}

impl Drop for Object {
    fn drop(&mut self) {
        self.symbols.iter().for_each(|(handle, _)| Symbol::withdraw(*handle));
    }
}

pub fn destroy_all() {
    READERS.remove_where(|_| true);
    OBJECTS.remove_where(|_| true);
}

pub fn of_reader(reader: Handle) -> Result<Arc<Source>> {
    Ok(READERS.get(reader).ok_or(INVALID_CODE_OBJECT_READER)?)
}

pub fn of_object(object: Handle) -> Result<Arc<Source>> {
    find(object).map(|object| object.source.clone())
}

fn find(object: Handle) -> Result<Arc<Object>> {
    Ok(OBJECTS.get(object).ok_or(INVALID_CODE_OBJECT)?)
}

fn in_memory(bytes: In<u8>, size: usize) -> Result<Arc<Source>> {
    require(size > 0)?;
    let uri = format!("memory://{}#offset={:#x}&size={size}", std::process::id(), bytes.address());
    Ok(Arc::new(Source { bytes: bytes.list(size)?.to_vec(), origin: Origin::Memory(bytes.address()), uri }))
}

/// Makes a reader of a part of a file, or of all of it.
pub fn read_file(file: c_int, part: Option<[u64; 2]>, reader: Out<Handle>) -> Result<()> {
    reader.checked()?;
    let (path, bytes) = Descriptor::copy_of(file).and_then(|file| file.read(part)).map_err(|_| INVALID_FILE)?;
    let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/_.~-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02x}"),
    };
    let path: String = path.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let uri = format!("file://{path}#offset={}&size={}", part.map_or(0, |[offset, _]| offset), bytes.len());
    reader.set(READERS.insert(Arc::new(Source { bytes, origin: Origin::File(file), uri })))
}

/// It takes offload bundles too.
pub extern "C" fn hsa_code_object_reader_create_from_file(file: c_int, reader: Out<Handle>) -> Status {
    hsa!(hsa_code_object_reader_create_from_file(file, reader), read_file(file, None, reader))
}

/// It takes offload bundles too.
pub extern "C" fn hsa_code_object_reader_create_from_memory(bytes: In<u8>, size: usize, reader: Out<Handle>) -> Status {
    hsa!(hsa_code_object_reader_create_from_memory(bytes, size, reader), {
        reader.checked()?.set(READERS.insert(in_memory(bytes, size)?))
    })
}

pub extern "C" fn hsa_code_object_reader_destroy(reader: Handle) -> Status {
    hsa!(hsa_code_object_reader_destroy(reader), {
        READERS.remove(reader).map(drop).ok_or(Error::new(INVALID_CODE_OBJECT_READER))
    })
}

pub extern "C" fn hsa_code_object_deserialize(
    bytes: In<u8>,
    size: usize,
    options: In<c_char>,
    object: Out<Handle>,
) -> Status {
    hsa!(hsa_code_object_deserialize(bytes, size, options, object), {
        let source = object.checked().and(in_memory(bytes, size))?;
        let mut file = source.bytes.clone();
        code_object::define_externals(&mut file, |_| Some(0));
        let parsed = CodeObject::parse(file)?;
        let symbols = Symbol::all_of(&parsed, None, 0)?.into_iter().map(Symbol::publish).collect();
        let (isa, version) = (isa::handle_of(parsed.target()), parsed.version());
        object.set(OBJECTS.insert(Arc::new(Object { source, isa, version, symbols })))
    })
}

pub extern "C" fn hsa_code_object_serialize(
    object: Handle,
    allocate: Allocate,
    data: Handle,
    options: In<c_char>,
    bytes: Out<Answer>,
    size: Out<usize>,
) -> Status {
    hsa!(hsa_code_object_serialize(object, allocate, data, options, bytes, size), {
        let (source, mut place) = (of_object(object)?, Answer::NULL);
        bytes.checked().and(size.checked())?;
        let status = allocate.ok_or(INVALID_ARGUMENT)?(source.bytes.len(), data, &mut place);
        if status == SUCCESS {
            place.set_all(&source.bytes).and(bytes.set(place)).and(size.set(source.bytes.len()))?;
        }
        Ok(status)
    })
}

pub extern "C" fn hsa_code_object_destroy(object: Handle) -> Status {
    hsa!(hsa_code_object_destroy(object), OBJECTS.remove(object).map(drop).ok_or(Error::new(INVALID_CODE_OBJECT)))
}

pub extern "C" fn hsa_code_object_get_info(object: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_code_object_get_info(object, attribute, value), {
        let object = find(object)?;
        match attribute {
            /* VERSION */ 0 => value.give_text(&format!("{}.0", object.version), 64),
            /* TYPE, PROFILE */ 1 | 4 => value.give(0u32),
            /* ISA */ 2 => value.give(object.isa),
            /* MACHINE_MODEL */ 3 => value.give(system::LARGE_MODEL),
            /* DEFAULT_FLOAT_ROUNDING_MODE */ 5 => value.give(ROUND_TO_NEAREST),
            _ => require(false),
        }
    })
}

fn look_up(object: Handle, name: &str, symbol: Out<Handle>) -> Result<()> {
    symbol.set(find(object)?.symbols.iter().find(|(_, symbol)| symbol.name == name).ok_or(INVALID_SYMBOL_NAME)?.0)
}

pub extern "C" fn hsa_code_object_get_symbol(object: Handle, name: In<c_char>, symbol: Out<Handle>) -> Status {
    hsa!(hsa_code_object_get_symbol(object, name, symbol), look_up(object, &name.text()?, symbol))
}

pub extern "C" fn hsa_code_object_get_symbol_from_name(
    object: Handle,
    module: In<c_char>,
    name: In<c_char>,
    symbol: Out<Handle>,
) -> Status {
    hsa!(hsa_code_object_get_symbol_from_name(object, module, name, symbol), {
        look_up(object, &symbol::full_name(module, name)?, symbol)
    })
}

pub extern "C" fn hsa_code_object_iterate_symbols(object: Handle, callback: VisitInside, data: Address) -> Status {
    hsa!(hsa_code_object_iterate_symbols(object, callback, data), {
        let (handles, callback) =
            (find(object)?.symbols.iter().map(|(handle, _)| *handle).collect(), callback.ok_or(INVALID_ARGUMENT)?);
        iterate(handles, &|symbol| callback(object, symbol, data))
    })
}
