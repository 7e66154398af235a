//! The sections of a surface. Normals are left out, and made from the mesh.

use super::container::{Sections, Tag, Writer};
use crate::mesh::Reader;
use crate::model::Welded;
use crate::surface::unit_normal;
use crate::{Aabb, Error, Flaws, List, Mesh, Result, Surface, SurfaceOptions};

/// The weld tolerance and the active angle.
const SETTINGS: Tag<[f32; 2]> = Tag::new(b"WELD");
const BORDERS: Tag<Aabb> = Tag::new(b"BORD");
const FLAWS: Tag<[u32; 5]> = Tag::new(b"FLAW");
/// Three bits for the edges, and above them three for the corners.
const ACTIVE: Tag<u8> = Tag::new(b"ACTV");
const NEIGHBOURS: Tag<u32> = Tag::new(b"NEIG");
const DEFAULT_MATERIAL: Tag<u8> = Tag::new(b"DMAT");
const MATERIALS: Tag<u8> = Tag::new(b"MATL");

impl Writer {
    pub fn surface(&mut self, surface: &Surface) -> Result<()> {
        let Flaws { non_manifold, zero_area, repeated, wrongly_wound, boundary_edges } = surface.flaws();
        let active = surface.active_edges().iter().zip(surface.active_vertices());
        self.slice(SETTINGS, &[[surface.weld_tolerance, surface.active_angle]])?;
        self.slice(BORDERS, &surface.welded_borders)?;
        self.slice(FLAWS, &[[non_manifold, zero_area, repeated, wrongly_wound, boundary_edges]])?;
        self.section(ACTIVE, active.map(|(edges, corners)| edges | corners << 3))?;
        self.slice(NEIGHBOURS, surface.neighbours())?;
        self.slice(DEFAULT_MATERIAL, &[surface.default_material])?;
        self.slice(MATERIALS, &surface.materials)
    }
}

impl Sections<'_> {
    /// The surface, if one was saved, on the mesh that [`Self::model`] takes.
    pub fn surface(self, mesh: &Mesh) -> Result<Option<Surface>> {
        let Some(settings) = self.optional(SETTINGS)? else { return Ok(None) };
        let ([weld_tolerance, active_angle], welded_borders) = (settings.single()?, self.required(BORDERS)?.to_list()?);
        let options = SurfaceOptions::default().weld_tolerance(weld_tolerance).active_angle(active_angle);
        Error::damaged_unless(options.welded_borders(&welded_borders).check().is_ok(), "its welding is out of range")?;

        let (default_material, materials) = (self.required(DEFAULT_MATERIAL)?.single()?, self.required(MATERIALS)?);
        let materials = materials.of_length(if materials.len() == 0 { 0 } else { mesh.triangle_count() })?.to_list()?;
        let welded = self.welded(mesh)?;
        Ok(Some(Surface { welded, materials, default_material, weld_tolerance, active_angle, welded_borders }))
    }

    fn welded(self, mesh: &Mesh) -> Result<Welded> {
        let (reader, count) = (Reader::new(mesh)?, mesh.triangle_count());
        let active = self.required(ACTIVE)?.of_length(count)?;
        Error::damaged_unless(active.iter().fold(0, |all, bits| all | bits) >> 6 == 0, "an active edge is unknown")?;
        let neighbours = self.required(NEIGHBOURS)?.of_length(3 * count)?.to_list()?;
        // `NO_NEIGHBOUR` wraps round to 0.
        let exist = neighbours.iter().fold(true, |all, other| all & (other.wrapping_add(1) <= count as u32));
        Error::damaged_unless(exist, "a triangle's neighbour does not exist")?;

        let mut normals = List::with_capacity(count)?;
        for id in 0..count as u32 {
            normals.push(unit_normal(reader.triangle(id)?))?;
        }
        let [non_manifold, zero_area, repeated, wrongly_wound, boundary_edges] = self.required(FLAWS)?.single()?;
        Ok(Welded {
            normals,
            active_edges: List::from_fn(count, |id| active.get(id) & 7)?,
            active_vertices: List::from_fn(count, |id| active.get(id) >> 3)?,
            neighbours,
            flaws: Flaws { non_manifold, zero_area, repeated, wrongly_wound, boundary_edges },
        })
    }
}
