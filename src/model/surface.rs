//! What is known about a mesh beyond its triangles. Welding, a layer above, works it out.

use glam::Vec3;

use crate::{Aabb, Error, List, Result};

/// In [`Surface::neighbours`], an edge that leads nowhere.
pub const NO_NEIGHBOUR: u32 = u32::MAX;

/// How a mesh's triangles join, and what they are made of. Give it to queries with
/// [`Body::with_surface`](crate::Body::with_surface), or let a [`WorldMesh`](crate::WorldMesh) hold it.
///
/// Edge `e` of a triangle runs from its corner `e` to the next.
#[derive(Debug)]
pub struct Surface {
    pub(crate) welded: Welded,
    /// A byte for each triangle, or none at all.
    pub(crate) materials: List<u8>,
    pub(crate) default_material: u8,
    pub(crate) weld_tolerance: f32,
    pub(crate) active_angle: f32,
    pub(crate) welded_borders: List<Aabb>,
}

/// All that follows from a mesh's vertices, and that a refit replaces.
#[derive(Debug)]
pub(crate) struct Welded {
    pub normals: List<Vec3>,
    pub active_edges: List<u8>,
    pub active_vertices: List<u8>,
    pub neighbours: List<u32>,
    pub flaws: Flaws,
}

/// Counts of what keeps a mesh from being a clean, closed surface. None of them is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Flaws {
    /// Triangles on an edge where more than two meet. Such an edge is active, and has no neighbour.
    pub non_manifold: u32,
    /// Triangles that have no area, two corners welded together, or a corner that is not finite. They are joined to
    /// nothing, and have nothing active.
    pub zero_area: u32,
    /// Triangles with the same corners as an earlier one, in any order. Their edges are active.
    pub repeated: u32,
    /// Triangles wound against most of those that they are joined to. They keep their own normals and their
    /// neighbours. A crease between the two windings is active whichever way it bends.
    pub wrongly_wound: u32,
    /// Edges with only one triangle, welded borders included.
    pub boundary_edges: u32,
}

impl Error {
    pub(crate) fn no_surface() -> Self {
        Self::invalid("the model", "has no surface data: build it as a world mesh")
    }
}

impl Surface {
    /// The number of triangles.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.welded.normals.len()
    }

    /// Each triangle's counter-clockwise unit normal, or zero if it has no area.
    #[inline]
    pub fn normals(&self) -> &[Vec3] {
        &self.welded.normals
    }

    /// For each triangle, bit `e` is set if edge `e` is on a boundary, or is convex by more than the active angle.
    #[inline]
    pub fn active_edges(&self) -> &[u8] {
        &self.welded.active_edges
    }

    /// For each triangle, bit `c` is set if an active edge of any triangle ends at corner `c`.
    #[inline]
    pub fn active_vertices(&self) -> &[u8] {
        &self.welded.active_vertices
    }

    /// Entry `3 * t + e` is the triangle across edge `e` of triangle `t`, or [`NO_NEIGHBOUR`] at a boundary and where
    /// more than two triangles meet.
    #[inline]
    pub fn neighbours(&self) -> &[u32] {
        &self.welded.neighbours
    }

    /// The neighbour across an edge, and which of its own edges that is. A repeat of the triangle is no way across.
    #[inline(always)]
    pub(crate) fn across(&self, triangle: u32, edge: usize) -> Option<(u32, usize)> {
        let neighbours = self.neighbours().as_chunks::<3>().0;
        let next = neighbours[triangle as usize][edge];
        let [a, b, c] = neighbours.get(next as usize)?.map(|back| usize::from(back == triangle));
        (a + b + c == 1).then_some((next, b + 2 * c))
    }

    /// What is wrong with the mesh.
    #[inline]
    pub fn flaws(&self) -> Flaws {
        self.welded.flaws
    }

    /// A triangle's material: the default if the mesh has none, or has no such triangle.
    #[inline]
    pub fn material(&self, triangle: u32) -> u8 {
        self.materials.get(triangle as usize).copied().unwrap_or(self.default_material)
    }

    /// Copies a material for each triangle. An empty slice gives them all the default.
    pub fn set_materials(&mut self, materials: &[u8]) -> Result<()> {
        if !materials.is_empty() {
            Error::unless_count("materials", self.triangle_count(), materials.len())?;
        }
        self.materials = List::from_slice(materials)?;
        Ok(())
    }

    /// The memory that it holds.
    pub fn used_bytes(&self) -> usize {
        let Welded { normals, active_edges, active_vertices, neighbours, .. } = &self.welded;
        let welded = normals.used_bytes() + active_edges.used_bytes() + active_vertices.used_bytes();
        let given = self.materials.used_bytes() + self.welded_borders.used_bytes();
        size_of::<Self>() + welded + neighbours.used_bytes() + given
    }

    /// An independent copy.
    pub fn try_clone(&self) -> Result<Self> {
        let welded = Welded {
            normals: List::from_slice(self.normals())?,
            active_edges: List::from_slice(self.active_edges())?,
            active_vertices: List::from_slice(self.active_vertices())?,
            neighbours: List::from_slice(self.neighbours())?,
            flaws: self.flaws(),
        };
        let (materials, welded_borders) = (List::from_slice(&self.materials)?, List::from_slice(&self.welded_borders)?);
        Ok(Self { welded, materials, welded_borders, ..*self })
    }
}
