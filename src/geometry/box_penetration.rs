//! The shortest way out for a box that overlaps a triangle.

use glam::DVec3;

/// A later axis must be better than an earlier one by this factor. Faces come first, so rounding cannot make a box
/// that lies flat flicker between a face and an edge with the same normal.
pub(crate) const PREFERENCE: f64 = 1.0 - 1e-4;

/// Edges are parallel, and have no axis of their own, if the squared sine between them is less than this.
pub(crate) const PARALLEL_SINE_SQUARED: f64 = 1e-12;

/// The parts of a box and a triangle that an axis comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoxAxis {
    TriangleFace,
    BoxFace(usize),
    Edges { box_axis: usize, triangle_edge: usize },
}

/// A box is clear of a triangle once it has moved by `depth` along `normal`. A negative depth is a gap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penetration {
    pub normal: DVec3,
    pub depth: f64,
    pub axis: BoxAxis,
}

/// The least overlap of the box from `-extents` to `extents` with a triangle, over the 13 separating axes.
///
/// The face's normal always counts. Any other counts only if `admits` it, so the depth is infinite if that refuses
/// everything and the triangle has no area.
#[inline]
pub(crate) fn box_penetration(extents: DVec3, corners: &[DVec3; 3], admits: impl Fn(DVec3) -> bool) -> Penetration {
    let mut best = Penetration { normal: DVec3::Z, depth: f64::INFINITY, axis: BoxAxis::TriangleFace };
    let mut consider = |direction: DVec3, shortest_squared: f64, axis: BoxAxis| {
        let length_squared = direction.length_squared();
        let [a, b, c] = corners.map(|corner| corner.dot(direction));
        let (up, down) = (a.max(b).max(c), -a.min(b).min(c));
        let overlap = direction.abs().dot(extents) + up.min(down);
        let to_beat = best.depth.min(best.depth * PREFERENCE);
        // Comparing squares saves a root and a division on the axes that lose.
        if length_squared > shortest_squared && overlap * overlap.abs() < to_beat * to_beat.abs() * length_squared {
            let scale = length_squared.sqrt().recip();
            let normal = direction * if up <= down { scale } else { -scale };
            if axis == BoxAxis::TriangleFace || admits(normal) {
                best = Penetration { normal, depth: overlap * scale, axis };
            }
        }
    };

    let edges = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
    consider(edges[0].cross(edges[1]), 0.0, BoxAxis::TriangleFace);
    for (box_axis, direction) in DVec3::AXES.into_iter().enumerate() {
        consider(direction, 0.0, BoxAxis::BoxFace(box_axis));
    }
    for (triangle_edge, edge) in edges.into_iter().enumerate() {
        let shortest_squared = edge.length_squared() * PARALLEL_SINE_SQUARED;
        for (box_axis, direction) in DVec3::AXES.into_iter().enumerate() {
            consider(direction.cross(edge), shortest_squared, BoxAxis::Edges { box_axis, triangle_edge });
        }
    }
    best
}
