//! What a source tree is built over.

use glam::Vec3;

use super::CenteredBox;
use crate::mesh::Reader;
use crate::{Aabb, List, Mesh, Result};

/// Tells a [`SourceTree`](super::SourceTree) where its primitives are: OPCODE's `AABBTreeBuilder`.
///
/// An error from any method ends the build or the refit with that error.
pub trait SourceBuilder {
    /// The number of primitives. They are numbered from 0.
    fn primitive_count(&self) -> usize;

    /// The box around some of them.
    fn bounds(&mut self, primitives: &[u32]) -> Result<CenteredBox>;

    /// The point that decides on which side of a split a primitive goes.
    fn center(&mut self, primitive: u32) -> Result<Vec3>;

    /// One coordinate of that point.
    fn coordinate(&mut self, primitive: u32, axis: usize) -> Result<f32> {
        Ok(self.center(primitive)?[axis])
    }

    /// Where along an axis to split a node, or `None` to leave that to the rules.
    fn split_value(&mut self, _primitives: &[u32], _bounds: &CenteredBox, _axis: usize) -> Result<Option<f32>> {
        Ok(None)
    }

    /// Whether to split a node that is over the leaf limit.
    fn should_split(&mut self, _primitives: &[u32], _bounds: &CenteredBox) -> Result<bool> {
        Ok(true)
    }
}

/// A builder that holds the boxes and centres of triangles, boxes or points. One that has a NaN is in no node's box.
#[derive(Debug)]
pub struct PrimitiveBoxes {
    boxes: List<Aabb>,
    centers: List<Vec3>,
}

impl PrimitiveBoxes {
    /// Reads a mesh's triangles as they are now.
    pub fn of_triangles(mesh: &Mesh) -> Result<Self> {
        let (reader, count) = (Reader::new(mesh)?, mesh.triangle_count());
        let mut all = Self { boxes: List::filled(count, Aabb::EMPTY)?, centers: List::filled(count, Vec3::NAN)? };
        for id in 0..count {
            let [a, b, c] = reader.triangle(id as u32)?;
            if a.is_finite() && b.is_finite() && c.is_finite() {
                all.boxes[id] = Aabb::new(a.min(b).min(c), a.max(b).max(c));
                all.centers[id] = (a + b + c) / 3.0;
            }
        }
        Ok(all)
    }

    /// Copies boxes.
    pub fn of_boxes(boxes: &[Aabb]) -> Result<Self> {
        Self::from_fn(boxes.len(), |index| boxes[index])
    }

    /// Copies points.
    pub fn of_points(points: &[Vec3]) -> Result<Self> {
        let bounds = |point: Vec3| if point.is_finite() { Aabb::new(point, point) } else { Aabb::EMPTY };
        Self::from_fn(points.len(), |index| bounds(points[index]))
    }

    fn from_fn(count: usize, bounds: impl Fn(usize) -> Aabb) -> Result<Self> {
        let boxes = List::from_fn(count, |index| Some(bounds(index)).filter(|b| !b.is_empty()).unwrap_or(Aabb::EMPTY))?;
        Ok(Self { centers: List::from_fn(count, |index| boxes[index].center())?, boxes })
    }

    pub(crate) fn boxes(&self) -> &[Aabb] {
        &self.boxes
    }
}

/// The box around the listed boxes.
pub(super) fn union_of(boxes: &[Aabb], listed: &[u32]) -> Aabb {
    listed.iter().fold(Aabb::EMPTY, |union, &id| union.union(&boxes[id as usize]))
}

impl SourceBuilder for PrimitiveBoxes {
    fn primitive_count(&self) -> usize {
        self.boxes.len()
    }

    fn bounds(&mut self, primitives: &[u32]) -> Result<CenteredBox> {
        Ok(CenteredBox::around(&union_of(&self.boxes, primitives)))
    }

    #[inline]
    fn center(&mut self, primitive: u32) -> Result<Vec3> {
        Ok(self.centers[primitive as usize])
    }
}
