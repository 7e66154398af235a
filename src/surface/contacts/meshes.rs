//! The contacts of two meshes, a pair of triangles at a time.
//!
//! A pair is parted along whichever of its 11 axes needs the least movement: either face's normal, or the line square
//! to an edge of each. Alone, two triangles can often slip apart sideways where their meshes cannot, so an axis counts
//! only if it leaves by the front of both, and neither mesh carries on in its way.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DAffine3, DVec3};

use super::Gatherer;
use super::skin::Skin;
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, PARALLEL_SINE_SQUARED, PREFERENCE};
use crate::surface::clip::{HalfSpace, Polygon, nearest_to_line};
use crate::surface::features::{Feature, LEVEL, rises};
use crate::{Body, Error, Result};

/// The cosine and the sine of 45 degrees, which parts faces that lie against each other from those that cut across.
const OBLIQUE: f64 = FRAC_1_SQRT_2;

/// A depth beyond this share of the smaller mesh's size is taken for the far end of a large triangle.
const MAX_DEPTH: f64 = 0.25;

/// Without surface data any edge may be an inner one. Edges are then tried only if parting by a face would take more
/// than this share of the smaller triangle's size.
const SHALLOW: f64 = 0.1;

/// A triangle that dives on past the rim of a face, more steeply than this sine, cuts through it and does not rest on it.
const STEEP: f64 = 0.2;

/// The mesh that presses into the gatherer's.
pub(super) struct Intruder<'a> {
    skin: Skin<'a>,
    /// From its own frame to the gatherer's.
    frame: DAffine3,
    /// -1 if that mirrors, which reverses the winding of its triangles, and otherwise 1.
    frame_handedness: f64,
    max_depth: f64,
    both_are_joined: bool,
}

/// One triangle of a pair, in the gatherer's frame.
struct Party<'a> {
    skin: &'a Skin<'a>,
    triangle: u32,
    corners: [DVec3; 3],
    front: DVec3,
    /// Turns a direction back to the mesh's own frame, if that is another.
    frame: Option<&'a DAffine3>,
}

impl Party<'_> {
    fn edge(&self, edge: usize) -> [DVec3; 2] {
        [self.corners[edge], self.corners[(edge + 1) % 3]]
    }

    fn size_squared(&self) -> f64 {
        let [a, b, c] = self.corners;
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
    }

    /// How far the other triangle reaches behind this one's face.
    fn overlap_of(&self, other: &Self) -> f64 {
        let [a, b, c] = other.corners.map(|corner| self.front.dot(self.corners[0] - corner));
        a.max(b).max(c)
    }

    /// The point that is farthest behind this one's face. With no points it is arbitrary.
    fn deepest(&self, points: &[DVec3]) -> DVec3 {
        let lower = |a: &DVec3, b: &DVec3| self.front.dot(*a - *b).total_cmp(&0.0);
        points.iter().copied().min_by(lower).unwrap_or_default()
    }

    fn climbs_beyond(&self, feature: Feature, direction: DVec3, sine: f64) -> Result<bool, Stop> {
        let direction = self.frame.map_or(direction, |frame| frame.matrix3.transpose() * direction);
        self.skin.climbs_beyond(self.triangle, feature, direction, sine)
    }

    /// Whether the mesh ends, more or less, where this triangle does in a direction.
    fn ends_towards(&self, direction: DVec3) -> Result<bool, Stop> {
        let feature = Feature::towards(&self.corners, direction);
        Ok(self.skin.is_active(self.triangle, feature) && !self.climbs_beyond(feature, direction, OBLIQUE)?)
    }
}

#[derive(Clone, Copy)]
enum Axis {
    /// The face of the intruder's triangle, 0, or of the gatherer's, 1.
    Face(usize),
    /// An edge of each, and the way that the intruder must move.
    Edges([usize; 2], DVec3),
}

impl<'a> Intruder<'a> {
    pub fn new(other: &'a Body<'a>, body: &Body, pairs: &[[u32; 2]]) -> Result<Self> {
        other.check_pose()?;
        let counts = [other, body].map(|body| body.bvh.primitive_count() as u32);
        if let Some(index) = pairs.iter().position(|pair| pair[0] >= counts[0] || pair[1] >= counts[1]) {
            return Err(Error::InvalidElement { what: "pair", index, why: "names a triangle that does not exist" });
        }
        let size = |body: &Body| {
            let diagonal = 2.0 * body.bvh.bounds().extents().as_dvec3();
            body.scale.map_or(diagonal, |scale| diagonal * scale.as_dvec3()).length()
        };
        let frame = body.frame_of(other);
        Ok(Self {
            skin: Skin::new(other)?,
            frame,
            frame_handedness: frame.matrix3.determinant().signum(),
            max_depth: MAX_DEPTH * size(other).min(size(body)),
            both_are_joined: other.surface.is_some() && body.surface.is_some(),
        })
    }

    pub fn touch(&self, ids: [u32; 2], gatherer: &mut Gatherer) -> Flow {
        let skin = gatherer.skin;
        if !self.skin.is_admitted(ids[0]) || !skin.is_admitted(ids[1]) {
            return Ok(());
        }
        let moved = self.skin.triangles.corners(ids[0])?.map(|corner| self.frame.transform_point3(corner));
        let fixed = skin.triangles.corners(ids[1])?;
        let (Some(moved_front), Some(fixed_front)) = (self.skin.front(&moved), skin.front(&fixed)) else {
            return Ok(());
        };
        let moved_front = moved_front * self.frame_handedness;
        let pair = [
            Party { skin: &self.skin, triangle: ids[0], corners: moved, front: moved_front, frame: Some(&self.frame) },
            Party { skin: &skin, triangle: ids[1], corners: fixed, front: fixed_front, frame: None },
        ];
        let before = gatherer.contacts.len();
        match if gatherer.strict { self.strict_axis(&pair)? } else { Some(Self::plain_axis(&pair)) } {
            None => {}
            Some((Axis::Face(side), _)) => self.press_on_face(&pair, side, gatherer)?,
            Some((Axis::Edges(edges, normal), depth)) => {
                let [start, end] = pair[0].edge(edges[0]);
                gatherer.add(ids, nearest_to_line(pair[1].edge(edges[1]), start, end - start), normal, depth)?;
            }
        }
        gatherer.dropped |= gatherer.contacts.len() == before;
        Ok(())
    }

    /// The faces with their overlaps, the shallower first.
    fn faces(pair: &[Party; 2]) -> [(usize, f64); 2] {
        let [own, fixed] = [(0, pair[0].overlap_of(&pair[1])), (1, pair[1].overlap_of(&pair[0]))];
        if own.1 < fixed.1 * PREFERENCE { [own, fixed] } else { [fixed, own] }
    }

    /// The shallower face, which parts any two triangles.
    fn plain_axis(pair: &[Party; 2]) -> (Axis, f64) {
        let [(side, depth), _] = Self::faces(pair);
        (Axis::Face(side), depth)
    }

    /// The shallowest axis that would part the meshes too, unless other pairs know better.
    fn strict_axis(&self, pair: &[Party; 2]) -> Result<Option<(Axis, f64)>, Stop> {
        let facing = pair[0].front.dot(pair[1].front);
        if facing > OBLIQUE {
            return Ok(None);
        }
        let mut best = None;
        for (side, depth) in Self::faces(pair) {
            if depth <= self.max_depth && (facing < -OBLIQUE || pair[1 - side].ends_towards(-pair[side].front)?) {
                best = Some((Axis::Face(side), depth));
                break;
            }
        }
        let to_beat = best.map_or(self.max_depth, |(_, depth)| depth * PREFERENCE);
        let is_shallow = || to_beat * to_beat <= SHALLOW * SHALLOW * pair[0].size_squared().min(pair[1].size_squared());
        if best.is_some() && !self.both_are_joined && is_shallow() {
            return Ok(best);
        }
        let Some((edges, normal, depth)) = Self::crossing_edges(pair, to_beat) else { return Ok(best) };
        let is_hidden = !Self::edges_cross([pair[0].edge(edges[0]), pair[1].edge(edges[1])])
            || pair[0].climbs_beyond(Feature::Edge(edges[0]), -normal, LEVEL)?
            || pair[1].climbs_beyond(Feature::Edge(edges[1]), normal, LEVEL)?;
        Ok((!is_hidden).then_some((Axis::Edges(edges, normal), depth)))
    }

    /// Whether the lines of two edges come nearest within both.
    fn edges_cross([[p, q], [a, b]]: [[DVec3; 2]; 2]) -> bool {
        let across = (q - p).cross(b - a);
        let shares = [b - a, q - p].map(|other| (a - p).cross(other).dot(across) / across.length_squared());
        shares.iter().all(|share| (-LEVEL..=1.0 + LEVEL).contains(share))
    }

    /// The two active edges that have passed each other by the least, if that is less than `to_beat`.
    fn crossing_edges([moved, fixed]: &[Party; 2], mut to_beat: f64) -> Option<([usize; 2], DVec3, f64)> {
        let active = |party: &Party, edge: usize| party.skin.is_active(party.triangle, Feature::Edge(edge));
        let mut best = None;
        for moved_edge in (0..3).filter(|&edge| active(moved, edge)) {
            for fixed_edge in (0..3).filter(|&edge| active(fixed, edge)) {
                let ([p, q], [a, b]) = (moved.edge(moved_edge), fixed.edge(fixed_edge));
                let across = (q - p).cross(b - a);
                let (length_squared, overlap) = (across.length_squared(), across.dot(a - p));
                if length_squared <= PARALLEL_SINE_SQUARED * p.distance_squared(q) * a.distance_squared(b)
                    || overlap * overlap >= to_beat * to_beat.abs() * length_squared
                {
                    continue;
                }
                // The fronts choose the way, since the overlap of edges that only touch has no sign.
                let scale = length_squared.sqrt().recip();
                let rests = |normal: DVec3| {
                    !rises(fixed.corners[(fixed_edge + 2) % 3] - a, normal)
                        && !rises(p - moved.corners[(moved_edge + 2) % 3], normal)
                        && normal.dot(fixed.front - moved.front) >= -LEVEL
                };
                if let Some(normal) = [across * scale, across * -scale].into_iter().find(|&normal| rests(normal)) {
                    to_beat = normal.dot(a - p);
                    best = Some(([moved_edge, fixed_edge], normal, to_beat));
                }
            }
        }
        best
    }

    /// Adds the corners of the part of one triangle that is straight behind the other's face.
    fn press_on_face(&self, pair: &[Party; 2], side: usize, gatherer: &mut Gatherer) -> Flow {
        let (face, pressed) = (&pair[side], &pair[1 - side]);
        let corners = pair.iter().flat_map(|party| party.corners);
        let rounding = corners.fold(DVec3::ZERO, |most, corner| most.max(corner.abs())).max_element() * DOUBLE_SLACK;
        let behind = Polygon::clipped(&pressed.corners, &HalfSpace::prism(&face.corners));
        if gatherer.strict && self.both_are_joined && face.front.dot(pressed.front) >= -OBLIQUE {
            let (tip, end) = (face.deepest(&pressed.corners), face.deepest(behind.corners()));
            if face.front.dot(end - tip) > STEEP * end.distance(tip) + rounding {
                return Ok(());
            }
        }
        for &point in behind.corners() {
            let depth = face.front.dot(face.corners[0] - point);
            if depth >= -2.0 * rounding {
                let (point, normal) =
                    if side == 0 { (point, -face.front) } else { (point + face.front * depth, face.front) };
                gatherer.add([pair[0].triangle, pair[1].triangle], point, normal, depth)?;
            }
        }
        Ok(())
    }
}
