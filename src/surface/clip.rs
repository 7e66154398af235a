//! Cutting segments and small polygons by planes.

use glam::DVec3;

use crate::geometry::DOUBLE_SLACK;

/// The points where `normal.dot(point - through) <= 0`.
#[derive(Clone, Copy)]
pub(super) struct HalfSpace {
    pub normal: DVec3,
    pub through: DVec3,
}

impl HalfSpace {
    #[inline(always)]
    fn excess(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.through)
    }

    /// The three that stand on a triangle's edges, and hold all that is straight over or under it.
    #[inline(always)]
    pub fn prism(&[a, b, c]: &[DVec3; 3]) -> [Self; 3] {
        let normal = (b - a).cross(c - a);
        [(a, b), (b, c), (c, a)].map(|(start, end)| Self { normal: (end - start).cross(normal), through: start })
    }
}

/// The part of a segment that is inside all of the half-spaces.
#[inline(always)]
pub(super) fn clip_segment([mut start, mut end]: [DVec3; 2], sides: &[HalfSpace]) -> Option<[DVec3; 2]> {
    for side in sides {
        let (from, to) = (side.excess(start), side.excess(end));
        match (from > 0.0, to > 0.0) {
            (true, true) => return None,
            (true, false) => start += (end - start) * (from / (from - to)),
            (false, true) => end += (start - end) * (to / (to - from)),
            (false, false) => {}
        }
    }
    Some([start, end])
}

/// Each cut adds at most one corner to a convex polygon, and no polygon here gets more than nine.
const MAX_CORNERS: usize = 9;

/// A convex polygon.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [DVec3; MAX_CORNERS],
    len: usize,
}

impl Polygon {
    /// The part of a triangle or a quadrilateral that is inside all of the half-spaces.
    #[inline]
    pub fn clipped(corners: &[DVec3], sides: &[HalfSpace]) -> Self {
        let mut polygon = Self { corners: [DVec3::ZERO; MAX_CORNERS], len: corners.len() };
        polygon.corners[..corners.len()].copy_from_slice(corners);
        for side in sides {
            if polygon.corners().iter().any(|&corner| side.excess(corner) > 0.0) {
                polygon.cut(side);
            }
        }
        polygon
    }

    #[inline(always)]
    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.len]
    }

    #[inline(always)]
    fn cut(&mut self, side: &HalfSpace) {
        let whole = *self;
        let mut start = whole.corners[whole.len - 1];
        let mut from = side.excess(start);
        self.len = 0;
        for &end in whole.corners() {
            let to = side.excess(end);
            if from.min(to) < 0.0 && from.max(to) > 0.0 {
                self.push(start + (end - start) * (from / (from - to)));
            }
            if to <= 0.0 {
                self.push(end);
            }
            (start, from) = (end, to);
        }
    }

    /// Rounding can make a polygon that lies in a plane cross it many times. Such extra corners are left out.
    #[inline(always)]
    fn push(&mut self, corner: DVec3) {
        if let Some(place) = self.corners.get_mut(self.len) {
            *place = corner;
            self.len += 1;
        }
    }
}

/// The point of an edge that is nearest to a line, which is not parallel to it.
#[inline(always)]
pub(super) fn nearest_to_line([start, end]: [DVec3; 2], through: DVec3, direction: DVec3) -> DVec3 {
    let (along, across) = (end - start, (end - start).cross(direction));
    let share = (through - start).cross(direction).dot(across) / across.length_squared();
    start + along * share.clamp(0.0, 1.0)
}

/// The middle of the part of a triangle that is in a box along the axes, which it is known to touch.
pub(super) fn middle_in_box(corners: &[DVec3; 3], center: DVec3, extents: DVec3) -> DVec3 {
    let magnitude = corners.iter().fold(center.abs() + extents, |largest, corner| largest.max(corner.abs()));
    // Rounding may have left a gap, so the box grows until it takes in something.
    let mut growth = magnitude.max_element() * DOUBLE_SLACK;
    loop {
        growth *= 64.0;
        let sides: [HalfSpace; 6] = std::array::from_fn(|side| {
            let normal = DVec3::AXES[side / 2] * [1.0, -1.0][side % 2];
            HalfSpace { normal, through: center + normal * (extents + growth) }
        });
        let inside = Polygon::clipped(corners, &sides);
        if inside.len > 0 {
            return inside.corners().iter().sum::<DVec3>() / inside.len as f64;
        }
        if !growth.is_normal() {
            return center;
        }
    }
}
