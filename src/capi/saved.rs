//! Saving and loading models.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use super::lists::free_list;
use super::mesh::opc_mesh;
use super::model::{built, opc_model};
use super::pointers::{Mirror, array, create, mirror, output, required};
use super::status::{OPC_OK, guard, name_in_message, opc_status};
use super::world_mesh::World;
use crate::memory::Boxed;
use crate::saved::{self, Sections};
use crate::{Error, List, Result};

/// A growable list of bytes. See `opc_id_list`.
#[repr(C)]
pub struct opc_byte_list {
    pub data: *mut u8,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_byte_list, List<u8>);

/// How to load a model. The options that it was built with are among its bytes.
#[repr(C)]
pub struct opc_load_options {
    /// As in `opc_create`. It is not saved, so programs with either width of index can share a file.
    pub short_lists: bool,
    pub reserved: [usize; 6],
}

/// What kind of model it is. The members are those of `opc_create` and `opc_world_options`.
#[repr(C)]
pub struct opc_model_kind {
    pub rules: u32,
    pub leaf_limit: u32,
    pub no_leaf: bool,
    pub quantized: bool,
    pub keep_original: bool,
    pub packed: bool,
    pub is_world_mesh: bool,
    pub copy_mesh: bool,
    pub reserved: [usize; 4],
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_byte_list_free(list: Option<&mut opc_byte_list>) {
    free_list(list);
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn opc_load_options_init(options: Option<&mut opc_load_options>) {
    if let Some(options) = options {
        *options = opc_load_options { short_lists: false, reserved: [0; 6] };
    }
}

/// Tells the options that a model was built with, which a program that has loaded it may not know.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_kind(model: Option<&opc_model>, kind: Option<&mut opc_model_kind>) -> opc_status {
    guard(|| {
        let opc_model { model, world, .. } = built(model)?;
        let options = model.kind();
        *output(kind)? = opc_model_kind {
            rules: options.source.rules.0,
            leaf_limit: options.source.leaf_limit,
            no_leaf: options.no_leaf,
            quantized: options.quantized,
            keep_original: options.keep_original,
            packed: model.packed_mesh().is_some(),
            is_world_mesh: world.is_some(),
            copy_mesh: world.as_ref().is_some_and(|world| world.copy.is_some()),
            reserved: [0; 4],
        };
        Ok(())
    })
}

/// Saves a model's tree and options, and a world mesh's surface data and its copy of the mesh, if it has one.
///
/// The bytes replace those of the list, which is unchanged on failure, and is the caller's to free. `mesh` is for a
/// model that has forgotten its own, and is otherwise null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_save(
    model: Option<&opc_model>,
    mesh: Option<&opc_mesh>,
    bytes: Option<&mut opc_byte_list>,
) -> opc_status {
    guard(|| {
        let bytes = required(bytes, "the list")?;
        *bytes.native_mut() = save(model, mesh)?;
        Ok(())
    })
}

/// The same, to a file. At every moment the path holds either all of the old file or all of the new.
///
/// On Windows, paths are in UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_save_file(
    model: Option<&opc_model>,
    mesh: Option<&opc_mesh>,
    path: *const c_char,
) -> opc_status {
    // SAFETY: the caller vouches for the string.
    unsafe { guard_path(path, |path| saved::write_file(path?, &save(model, mesh)?)) }
}

/// Loads a model or a world mesh, for the caller to destroy. The bytes need not be aligned, trusted or kept.
///
/// `mesh` must have the corners that it had when the model was saved, however they are stored now, and the model keeps
/// it as a built one does. For a world mesh with its own copy it may be null, and otherwise is only compared with the
/// mesh that the copy was made from. `options` may be null. On failure `*model` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_load(
    bytes: *const c_void,
    size: usize,
    mesh: Option<&opc_mesh>,
    options: Option<&opc_load_options>,
    model: Option<&mut *mut opc_model>,
) -> opc_status {
    // SAFETY: the caller vouches for the array.
    let bytes = || unsafe { array(bytes.cast::<u8>(), size, "the array of bytes") };
    guard(|| create(model, || load(bytes()?, mesh, options)))
}

/// The same, from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_load_file(
    path: *const c_char,
    mesh: Option<&opc_mesh>,
    options: Option<&opc_load_options>,
    model: Option<&mut *mut opc_model>,
) -> opc_status {
    // SAFETY: the caller vouches for the string.
    unsafe { guard_path(path, |path| create(model, || load(&saved::read_file(path?)?, mesh, options))) }
}

fn save(model: Option<&opc_model>, mesh: Option<&opc_mesh>) -> Result<List<u8>> {
    let model = built(model)?;
    let (copy, packed) = (model.world.as_ref().and_then(|world| world.copy.as_ref()), model.model.packed_mesh());
    let mesh = copy.map(|copy| copy.mesh()).or(packed.as_ref()).unwrap_or(model.mesh_or(mesh));
    saved::save(&model.model, mesh, model.surface(), copy)
}

fn load(bytes: &[u8], given: Option<&opc_mesh>, options: Option<&opc_load_options>) -> Result<opc_model> {
    let sections = Sections::open(bytes)?;
    let copy = sections.own_mesh(given.map(opc_mesh::native))?;
    let mesh = match &copy {
        Some(copy) => opc_mesh::from_native(copy.mesh()),
        None => {
            let given = required(given, "the model was saved without its mesh, and the mesh")?;
            sections.check_mesh(given.native()).map(|()| *given)?
        }
    };
    let world = match sections.surface(mesh.native())? {
        Some(surface) => Some(Boxed::new(World { surface, copy })?),
        None => Error::damaged_unless(copy.is_none(), "a section is missing").map(|()| None)?,
    };
    let short_lists = options.is_some_and(|options| options.short_lists);
    let mut model = opc_model::new(sections.model(mesh.native(), short_lists)?, &mesh);
    model.world = world;
    Ok(model)
}

/// Guards a function that takes a path, and names the path in its message.
///
/// # Safety
/// `path` must be null, or a string that ends in a zero.
unsafe fn guard_path(path: *const c_char, body: impl FnOnce(Result<&Path>) -> Result<()>) -> opc_status {
    // SAFETY: the caller vouches for it.
    let text = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) });
    let path = required(text, "the path").and_then(to_path);
    let status = guard(|| body(path));
    if let (true, Ok(path)) = (status != OPC_OK, path) {
        name_in_message(&path.display());
    }
    status
}

#[cfg(unix)]
fn to_path(text: &CStr) -> Result<&Path> {
    Ok(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(text.to_bytes())))
}

#[cfg(not(unix))]
fn to_path(text: &CStr) -> Result<&Path> {
    text.to_str().map(Path::new).map_err(|_| Error::invalid("the path", "is not UTF-8"))
}
