//! The shortest way out for a box that overlaps a triangle.

use glam::{DVec3, Vec3Swizzles};

/// A later axis must be better than an earlier one by this factor. Faces come first, so rounding cannot make a box
/// that lies flat flicker between a face and an edge with the same normal.
pub(crate) const PREFERENCE: f64 = 1.0 - 1e-4;

/// Edges are parallel, and have no axis of their own, if the squared sine between them is less than this.
pub(crate) const PARALLEL_SINE_SQUARED: f64 = 1e-12;

/// An edge leads along an axis unless the third corner is ahead of it by more than this share of the box's reach.
const LEADING: f64 = 1e-9;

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
#[inline]
pub(crate) fn box_penetration(extents: DVec3, corners: &[DVec3; 3]) -> Penetration {
    box_penetration_among(extents, corners, 0b111, |_| true)
}

/// The same over fewer axes: the triangle's normal, those of the edges whose bits are set, and each normal of the box
/// that `admits` allows. The depth is infinite if that leaves none.
#[inline(always)]
pub(crate) fn box_penetration_among(
    extents: DVec3,
    corners: &[DVec3; 3],
    edges: u8,
    admits: impl Fn(DVec3) -> bool,
) -> Penetration {
    let &[a, b, c] = corners;
    let mut best = Penetration { normal: DVec3::Z, depth: f64::INFINITY, axis: BoxAxis::TriangleFace };
    let to_beat = |best: &Penetration| best.depth.min(best.depth * PREFERENCE);
    if let Some(normal) = (b - a).cross(c - a).try_normalize() {
        // All three corners are projected, so that the normal of a sliver, however wrong, is still a valid axis.
        let heights = DVec3::new(a.dot(normal), b.dot(normal), c.dot(normal));
        let (up, down) = (heights.max_element(), -heights.min_element());
        (best.normal, best.depth) =
            (if up <= down { normal } else { -normal }, normal.abs().dot(extents) + up.min(down));
    }

    let (up, down) = (a.max(b).max(c), -a.min(b).min(c));
    let depths = extents + up.min(down);
    for axis in 0..3 {
        if depths[axis] < to_beat(&best) {
            let normal = if up[axis] <= down[axis] { DVec3::AXES[axis] } else { -DVec3::AXES[axis] };
            if admits(normal) {
                best = Penetration { normal, depth: depths[axis], axis: BoxAxis::BoxFace(axis) };
            }
        }
    }

    for (triangle_edge, [start, end, apex]) in [[a, b, c], [b, c, a], [c, a, b]].into_iter().enumerate() {
        if edges >> triangle_edge & 1 == 0 {
            continue;
        }
        // Each coordinate below is for the axis that is square to this edge and to that axis of the box.
        let edge = end - start;
        let (on_edge, on_apex, span, squares) = (edge.cross(start), edge.cross(apex), edge.abs(), edge * edge);
        let reach = extents.yzx() * span.zxy() + extents.zxy() * span.yzx();
        let signs = DVec3::ONE.copysign(-(on_edge + on_apex));
        let (overlaps, lengths_squared) = (reach + on_edge * signs, squares.yzx() + squares.zxy());
        // Comparing squares saves a root and a division on the axes that lose.
        let limit = to_beat(&best);
        let contenders = ((on_apex - on_edge) * signs).cmple(reach * LEADING)
            & lengths_squared.cmpgt(DVec3::splat(squares.element_sum() * PARALLEL_SINE_SQUARED))
            & (overlaps * overlaps.abs()).cmplt(lengths_squared * (limit * limit.abs()));
        for box_axis in crate::simd::each_lane(contenders.bitmask()) {
            let scale = lengths_squared[box_axis].sqrt().recip();
            if overlaps[box_axis] * scale < to_beat(&best) {
                let normal = DVec3::AXES[box_axis].cross(edge) * (scale * signs[box_axis]);
                let axis = BoxAxis::Edges { box_axis, triangle_edge };
                best = Penetration { normal, depth: overlaps[box_axis] * scale, axis };
            }
        }
    }
    best
}
