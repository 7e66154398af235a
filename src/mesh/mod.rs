//! Reading the caller's triangles, wherever and however they are stored.

mod ask;
mod gather;
mod hint;
mod load;
mod owned;
mod packed;
mod read;

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use glam::{DVec3, Vec3};

use crate::{Error, Result};

/// Writes the three corners of each of some triangles, or returns false to cancel the call that asked for them.
pub(crate) type Callback = unsafe extern "C-unwind" fn(*const u32, usize, *mut Vec3, *mut c_void) -> bool;

/// Values of [`Mesh::index_format`] and [`Mesh::vertex_format`]. They come from C, so they are no enum.
pub(crate) mod format {
    pub const INDEX_U32: u32 = 0;
    pub const INDEX_U16: u32 = 1;
    pub const INDEX_NONE: u32 = 2;
    pub const INDEX_PACKED: u32 = 3;
    pub const VERTEX_F32: u32 = 0;
    pub const VERTEX_F64: u32 = 1;
}

/// A vertex count that says nothing about the length of the array.
pub(crate) const UNKNOWN_COUNT: u32 = u32::MAX;

/// A view of the caller's triangles. It borrows them, and costs nothing to make.
///
/// A [`Model`](crate::Model) stores no vertices, so each query is given the mesh again. Doubles are rounded to floats
/// as they are read. A triangle with a NaN or infinite corner touches nothing.
// The layout is that of the start of `opc_mesh`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Mesh<'a> {
    triangle_count: u32,
    vertex_count: u32,
    triangles: *const u8,
    vertices: *const u8,
    triangle_stride: u32,
    vertex_stride: u32,
    index_format: u32,
    vertex_format: u32,
    /// Used instead of the arrays, if there is one.
    callback: Option<Callback>,
    user_data: *mut c_void,
    borrowed: PhantomData<&'a ()>,
}

// SAFETY: it only reads what it borrows, which its constructors require to be `Sync`. The library calls a C caller's
// callback only on the thread that the caller is on.
unsafe impl Send for Mesh<'_> {}
// SAFETY: as above.
unsafe impl Sync for Mesh<'_> {}

mod sealed {
    pub trait Stored: Sync {
        const FORMAT: u32;
    }
}
use sealed::Stored;

/// `u16` or `u32`.
pub trait VertexIndex: Stored {}
/// `f32` or `f64`.
pub trait Coordinate: Stored {}
/// `Vec3`, `DVec3`, or an array of three coordinates.
pub trait Vertex: Stored {}

macro_rules! stored {
    ($($kind:ident $type:ty = $format:ident),*) => {$(
        impl Stored for $type {
            const FORMAT: u32 = format::$format;
        }
        impl $kind for $type {}
    )*};
}
stored!(VertexIndex u16 = INDEX_U16, VertexIndex u32 = INDEX_U32);
stored!(Coordinate f32 = VERTEX_F32, Coordinate f64 = VERTEX_F64);
stored!(Vertex Vec3 = VERTEX_F32, Vertex [f32; 3] = VERTEX_F32, Vertex DVec3 = VERTEX_F64, Vertex [f64; 3] = VERTEX_F64);

/// A count that does not fit stays too large, to be refused when a model is built.
fn narrow(count: usize) -> u32 {
    count.min(UNKNOWN_COUNT as usize - 1) as u32
}

impl<'a> Mesh<'a> {
    /// No triangles.
    pub(crate) const EMPTY: Self = Self {
        triangle_count: 0,
        vertex_count: 0,
        triangles: ptr::null(),
        vertices: ptr::null(),
        triangle_stride: 12,
        vertex_stride: 12,
        index_format: format::INDEX_U32,
        vertex_format: format::VERTEX_F32,
        callback: None,
        user_data: ptr::null_mut(),
        borrowed: PhantomData,
    };

    /// Vertices, and three indices into them for each triangle.
    #[inline]
    pub fn new<V: Vertex, I: VertexIndex>(vertices: &'a [V], triangles: &'a [[I; 3]]) -> Self {
        Self {
            triangle_count: narrow(triangles.len()),
            triangles: triangles.as_ptr().cast(),
            triangle_stride: size_of::<[I; 3]>() as u32,
            index_format: I::FORMAT,
            ..Self::unindexed(vertices)
        }
    }

    /// Three vertices in a row for each triangle.
    #[inline]
    pub fn unindexed<V: Vertex>(vertices: &'a [V]) -> Self {
        Self {
            triangle_count: narrow(vertices.len()) / 3,
            vertex_count: narrow(vertices.len()),
            vertices: vertices.as_ptr().cast(),
            vertex_stride: size_of::<V>() as u32,
            index_format: format::INDEX_NONE,
            vertex_format: V::FORMAT,
            ..Self::EMPTY
        }
    }

    /// Interleaved buffers. A vertex starts every `vertex_stride` coordinates, and a triangle every `triangle_stride`
    /// indices. Fails if a stride is less than 3.
    pub fn strided<C: Coordinate, I: VertexIndex>(
        coordinates: &'a [C],
        vertex_stride: u16,
        indices: &'a [I],
        triangle_stride: u16,
    ) -> Result<Self> {
        Error::unless(vertex_stride >= 3 && triangle_stride >= 3, "a stride of the mesh", "is less than 3")?;
        let count =
            |len: usize, stride: u16| narrow(len.checked_sub(3).map_or(0, |rest| rest / usize::from(stride) + 1));
        Ok(Self {
            triangle_count: count(indices.len(), triangle_stride),
            vertex_count: count(coordinates.len(), vertex_stride),
            triangles: indices.as_ptr().cast(),
            vertices: coordinates.as_ptr().cast(),
            triangle_stride: u32::from(triangle_stride) * size_of::<I>() as u32,
            vertex_stride: u32::from(vertex_stride) * size_of::<C>() as u32,
            index_format: I::FORMAT,
            vertex_format: C::FORMAT,
            ..Self::EMPTY
        })
    }

    /// A function from a triangle's number to its corners. It is called only on the thread that uses the mesh.
    pub fn from_fn<F: Fn(u32) -> [Vec3; 3] + Sync>(triangle_count: usize, corners: &'a F) -> Self {
        unsafe extern "C-unwind" fn call<F: Fn(u32) -> [Vec3; 3]>(
            ids: *const u32,
            count: usize,
            corners: *mut Vec3,
            function: *mut c_void,
        ) -> bool {
            for index in 0..count {
                // SAFETY: `function` is the `&'a F` below, and the reader passes room for the corners of its triangles.
                unsafe { corners.cast::<[Vec3; 3]>().add(index).write((*function.cast::<F>())(*ids.add(index))) };
            }
            true
        }
        let user_data = ptr::from_ref(corners).cast_mut().cast();
        Self { triangle_count: narrow(triangle_count), callback: Some(call::<F>), user_data, ..Self::EMPTY }
    }

    /// The number of triangles.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.triangle_count as usize
    }

    /// A triangle's corners, as queries read them. A vertex that does not exist is NaN.
    pub fn triangle(&self, number: u32) -> Result<[Vec3; 3]> {
        Error::unless(number < self.triangle_count, "the triangle", "is not in the mesh")?;
        Ok(Reader::new(self)?.triangle(number)?)
    }

    /// Whether reading it runs the caller's code, which must stay on the caller's thread.
    pub(crate) fn has_callback(&self) -> bool {
        self.callback.is_some()
    }

    /// Whether its corners are in an array of vertices.
    #[inline(always)]
    fn has_vertices(&self) -> bool {
        !self.has_callback() && self.index_format != format::INDEX_PACKED
    }

    /// Refuses a description that cannot be read. Only one from C can be wrong.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_usual() || self.has_callback() { Ok(()) } else { self.check_unusual() }
    }

    /// Whether it has valid arrays of 32-bit indices and of floats.
    #[inline(always)]
    fn is_usual(&self) -> bool {
        self.index_format == format::INDEX_U32
            && self.vertex_format == format::VERTEX_F32
            && self.triangle_stride.min(self.vertex_stride) >= 12
            && !self.triangles.is_null()
            && !self.vertices.is_null()
    }

    #[inline(never)]
    fn check_unusual(&self) -> Result<()> {
        if self.triangle_count == 0 {
            return Ok(());
        }
        Error::unless(!self.vertices.is_null(), "the mesh's vertex array", Error::IS_NULL)?;
        Error::unless(self.vertex_format <= format::VERTEX_F64, "the mesh's vertex format", "is unknown")?;
        Error::unless(
            self.vertex_stride >= 12 << self.vertex_format,
            "the mesh's vertex stride",
            "is less than a vertex",
        )?;
        if self.index_format == format::INDEX_NONE {
            return Ok(());
        }
        Error::unless(!self.triangles.is_null(), "the mesh's triangle array", Error::IS_NULL)?;
        if self.is_packed() {
            return Ok(());
        }
        Error::unless(self.index_format <= format::INDEX_U16, "the mesh's index format", "is unknown")?;
        let holds_indices = self.triangle_stride >= 12 >> self.index_format;
        Error::unless(holds_indices, "the mesh's triangle stride", "is less than three indices")
    }
}

pub(crate) use hint::Hint;
pub(crate) use owned::OwnedMesh;
pub(crate) use packed::PackedLeaf;
pub(crate) use read::Reader;
