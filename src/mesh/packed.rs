//! A packed model's copy of its triangles, which is laid out for rays: each leaf's are in lanes, ready to test.
//!
//! A triangle's **slot** is its leaf's number times eight, plus its lane. Rays go by slots. Everything else asks for a
//! triangle by its number, and looks its slot up.

use glam::Vec3;

use super::format::INDEX_PACKED;
use super::{Mesh, Reader};
use crate::Result;
use crate::geometry::{ByAxis, Triangle};
use crate::simd::*;

/// The triangles of a leaf. An unused lane holds NaNs.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct PackedLeaf(pub ByAxis);

impl PackedLeaf {
    pub const UNUSED: Self = Self([[[f32::NAN; WIDTH]; 3]; 3]);

    /// Copies the triangles in the given lanes of `ids`. The other lanes must name triangles too.
    #[inline(always)]
    pub fn read<S: Simd>(simd: S, reader: Reader, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Self> {
        let Triangle { a, b, c } = reader.gather(simd, ids, lanes)?;
        let (is_used, unused) = (mask32x8::from_bitmask(simd, lanes.into()), V3::splat(simd, Vec3::NAN));
        let (a, b, c) =
            (V3::select(is_used, a, unused), V3::select(is_used, b, unused), V3::select(is_used, c, unused));
        Ok(Self([
            [a.x.into(), b.x.into(), c.x.into()],
            [a.y.into(), b.y.into(), c.y.into()],
            [a.z.into(), b.z.into(), c.z.into()],
        ]))
    }

    /// The corners of the triangle in a slot.
    #[inline(always)]
    pub fn triangle(leaves: &[Self], slot: u32) -> [Vec3; 3] {
        let (Self([x, y, z]), lane) = Self::locate(leaves, slot);
        let corner = |corner: usize| {
            Vec3::new(load_alone(&x[corner][lane]), load_alone(&y[corner][lane]), load_alone(&z[corner][lane]))
        };
        [corner(0), corner(1), corner(2)]
    }

    /// The leaf and the lane of a slot.
    #[inline(always)]
    fn locate(leaves: &[Self], slot: u32) -> (&Self, usize) {
        (leaves.get(slot as usize / WIDTH).expect("a slot is in a leaf"), slot as usize % WIDTH)
    }

    /// Reads the triangles in eight slots.
    #[inline(always)]
    pub fn gather<S: Simd>(simd: S, leaves: &[Self], slots: &[u32; WIDTH]) -> Triangle<f32x8<S>> {
        let mut places = [(&Self::UNUSED, 0); WIDTH];
        for (place, &slot) in places.iter_mut().zip(slots) {
            *place = Self::locate(leaves, slot);
        }
        let mut rows = [[f32x8::splat(simd, 0.0); 3]; 3];
        for (axis, rows) in rows.iter_mut().enumerate() {
            for (corner, row) in rows.iter_mut().enumerate() {
                *row = f32x8::from_fn(simd, |lane| load_alone(&places[lane].0.0[axis][corner][places[lane].1]));
            }
        }
        let [[ax, bx, cx], [ay, by, cy], [az, bz, cz]] = rows;
        Triangle { a: V3 { x: ax, y: ay, z: az }, b: V3 { x: bx, y: by, z: bz }, c: V3 { x: cx, y: cy, z: cz } }
    }
}

const SLOT_STRIDE: u32 = size_of::<u32>() as u32;
const LEAF_STRIDE: u32 = size_of::<PackedLeaf>() as u32;

/// The copy, as a [`Mesh`] shows it.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    leaves: &'a [PackedLeaf],
    slots: &'a [u32],
}

impl<'a> Mesh<'a> {
    /// `slots` has each triangle's. They stand for the indices, and the leaves for the vertices.
    pub(crate) fn packed(leaves: &'a [PackedLeaf], slots: &'a [u32]) -> Self {
        Self {
            triangle_count: slots.len() as u32,
            vertex_count: leaves.len() as u32,
            triangles: slots.as_ptr().cast(),
            vertices: leaves.as_ptr().cast(),
            triangle_stride: SLOT_STRIDE,
            vertex_stride: LEAF_STRIDE,
            index_format: INDEX_PACKED,
            ..Self::EMPTY
        }
    }

    /// Whether it is as [`Self::packed`] makes them. A caller's own arrays could hardly be taken for that.
    #[inline(always)]
    pub(super) fn is_packed(&self) -> bool {
        let layout = (self.index_format, self.triangle_stride, self.vertex_stride);
        layout == (INDEX_PACKED, SLOT_STRIDE, LEAF_STRIDE)
            && !self.has_callback()
            && self.triangles.cast::<u32>().is_aligned()
            && self.vertices.cast::<PackedLeaf>().is_aligned()
    }

    /// Whether it shows these very leaves.
    pub(crate) fn shows(&self, leaves: &[PackedLeaf]) -> bool {
        self.is_packed() && self.vertices == leaves.as_ptr().cast()
    }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn as_packed(self) -> Option<Packed<'a>> {
        let mesh = self.0;
        // SAFETY: `Mesh::packed` borrows both slices, and a C caller vouches for its copy of that description. The
        // pointers were checked to be aligned, and not null.
        (mesh.is_packed() && mesh.triangle_count > 0).then(|| unsafe {
            Packed {
                leaves: std::slice::from_raw_parts(mesh.vertices.cast(), mesh.vertex_count as usize),
                slots: std::slice::from_raw_parts(mesh.triangles.cast(), mesh.triangle_count as usize),
            }
        })
    }
}

impl Packed<'_> {
    /// Out of line, so that a query of any other mesh holds only a branch.
    #[inline(never)]
    pub fn triangle(self, id: u32) -> [Vec3; 3] {
        PackedLeaf::triangle(self.leaves, self.slots[id as usize])
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, ids: &[u32; WIDTH]) -> Triangle<f32x8<S>> {
        PackedLeaf::gather(simd, self.leaves, &look_up(simd, self.slots, ids).map(|slot| *slot))
    }
}
