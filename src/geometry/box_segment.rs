//! One box against a segment or a ray, in doubles, for trees whose primitives are boxes.

use glam::DVec3;

use super::{Aabb, Capsule, DOUBLE_SLACK, Ray};

/// Whether a capsule touches a box that is not empty.
///
/// Between two crossings of the planes of the box's faces, the squared distance along the segment is one parabola.
pub(crate) fn box_near_segment(bounds: &Aabb, capsule: &Capsule) -> bool {
    let start = capsule.start.as_dvec3();
    let along = capsule.end.as_dvec3() - start;
    let (min, max) = (bounds.min.as_dvec3() - start, bounds.max.as_dvec3() - start);
    let gap_at = |t: f64| along * t - (along * t).max(min).min(max);
    let radius = f64::from(capsule.radius);
    let reach = radius + (radius + along.abs().max_element()) * DOUBLE_SLACK;
    if along == DVec3::ZERO {
        return gap_at(0.0).length_squared() <= reach * reach;
    }
    let (low, high) = (min / along, max / along);
    let mut cuts =
        [0.0, 1.0, low.x, low.y, low.z, high.x, high.y, high.z].map(|t| if t > 0.0 { t.min(1.0) } else { 0.0 });
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.windows(2).any(|piece| {
        let middle = (piece[0] + piece[1]) * 0.5;
        let gap = gap_at(middle);
        let slope = DVec3::select(gap.cmpeq(DVec3::ZERO), DVec3::ZERO, along);
        let nearest = if slope == DVec3::ZERO { middle } else { middle - gap.dot(slope) / slope.length_squared() };
        gap_at(nearest.clamp(piece[0], piece[1])).length_squared() <= reach * reach
    })
}

/// Whether a ray meets a box that is not empty, within `max_distance`.
pub(crate) fn ray_meets_box(ray: &Ray, max_distance: f32, bounds: &Aabb) -> bool {
    let (mut entry, mut exit) = (0.0, f64::from(max_distance));
    for axis in 0..3 {
        let (origin, direction) = (f64::from(ray.origin[axis]), f64::from(ray.direction[axis]));
        let (min, max) = (f64::from(bounds.min[axis]) - origin, f64::from(bounds.max[axis]) - origin);
        if direction != 0.0 {
            let (first, second) = (min / direction, max / direction);
            (entry, exit) = (first.min(second).max(entry), first.max(second).min(exit));
        } else if min > 0.0 || max < 0.0 {
            return false;
        }
    }
    entry * (1.0 - DOUBLE_SLACK) <= exit
}
