//! The contacts of boxes. Each triangle is moved to the box's frame.

use glam::{DMat3, DVec3};

use super::Gatherer;
use super::search::{Part, Presser};
use super::skin::Skin;
use crate::Obb;
use crate::error::{Flow, Stop};
use crate::geometry::{BoxAxis, DOUBLE_SLACK, ObbProbe, Penetration, Probe, box_penetration_among};
use crate::simd::*;
use crate::surface::clip::{HalfSpace, Polygon, nearest_to_line};
use crate::surface::features::{Feature, LEVEL};

pub(super) struct Block {
    probe: ObbProbe,
    center: DVec3,
    extents: DVec3,
    to_mesh: DMat3,
    rounding: f64,
}

impl Presser for Block {
    #[inline(always)]
    fn probe(&self) -> &impl Probe {
        &self.probe
    }

    #[inline(always)]
    fn press<S: Simd>(&self, simd: S, part: &Part<S>, gatherer: &mut Gatherer) -> Flow {
        for lane in each_lane(part.lanes & self.probe.touches(simd, &part.triangles, part.rounding)) {
            self.touch(part.ids[lane], &part.corners(lane), part.rounding[lane] + self.rounding, gatherer)?;
        }
        Ok(())
    }
}

impl Block {
    #[inline(always)]
    pub fn new(probe: ObbProbe, obb: &Obb) -> Self {
        let (center, extents) = (obb.center.as_dvec3(), obb.extents.as_dvec3());
        let rounding = (center.abs() + extents).max_element() * DOUBLE_SLACK;
        Self { probe, center, extents, to_mesh: obb.rotation.as_dmat3(), rounding }
    }

    #[inline(never)]
    fn touch(&self, triangle: u32, in_mesh: &[DVec3; 3], rounding: f64, gatherer: &mut Gatherer) -> Flow {
        if gatherer.is_culled(in_mesh, self.center) {
            return Ok(());
        }
        let (corners, skin) = (in_mesh.map(|corner| self.to_mesh.transpose() * (corner - self.center)), gatherer.skin);
        let joined = skin.body.surface.filter(|_| gatherer.strict);
        let edges = joined.map_or(0b111, |surface| surface.active_edges()[triangle as usize]);
        let admits = |normal: DVec3| {
            joined.is_none_or(|surface| {
                surface.active_vertices()[triangle as usize] != 0
                    && Feature::towards(&corners, normal).is_active(surface, triangle)
            })
        };
        let Penetration { normal, depth, axis } = box_penetration_among(self.extents, &corners, edges, admits);
        let (mut pushes, mut is_turned) = (self.to_mesh * normal, false);
        if !gatherer.strict {
            let corrected = skin.body.corrected_normal(triangle, in_mesh, pushes, self.center);
            (pushes, is_turned) = (corrected, corrected != pushes);
        } else if joined.is_some() && axis != BoxAxis::TriangleFace {
            let feature = match axis {
                BoxAxis::Edges { triangle_edge, .. } => Feature::Edge(triangle_edge),
                _ => Feature::towards(&corners, normal),
            };
            if skin.climbs_beyond(triangle, feature, pushes, LEVEL)? {
                return gatherer.leave_to_neighbours();
            }
        } else if joined.is_some() && self.is_beyond_crease(triangle, in_mesh, pushes, &skin)? {
            return gatherer.leave_to_neighbours();
        }

        let before = gatherer.contacts.len();
        let mut add = |point: DVec3, depth: f64| match depth >= -2.0 * rounding {
            true => gatherer.add([Gatherer::SHAPE, triangle], self.center + self.to_mesh * point, pushes, depth),
            false => Ok(()),
        };
        match axis {
            // The axis was an inactive feature's, so its points and its depth do not go with the face's normal.
            _ if is_turned => {
                let sides = [self.sides_around(0, rounding), self.sides_around(1, rounding)];
                for &point in Polygon::clipped(&corners, sides.as_flattened()).corners() {
                    add(point, self.depth_at(point, self.to_mesh.transpose() * pushes))?;
                }
            }
            BoxAxis::TriangleFace if depth == f64::INFINITY => {}
            BoxAxis::TriangleFace => {
                for &point in Polygon::clipped(&self.face_against(normal), &HalfSpace::prism(&corners)).corners() {
                    let depth = normal.dot(corners[0] - point);
                    add(point + normal * depth, depth)?;
                }
            }
            BoxAxis::BoxFace(axis) => {
                for &point in Polygon::clipped(&corners, &self.sides_around(axis, rounding)).corners() {
                    add(point, self.extents[axis] + normal.dot(point))?;
                }
            }
            BoxAxis::Edges { box_axis, triangle_edge } => {
                let edge = [corners[triangle_edge], corners[(triangle_edge + 1) % 3]];
                let point = nearest_to_line(edge, self.extents.copysign(-normal), DVec3::AXES[box_axis]);
                // When truer axes are inactive, these edges may not cross at all.
                if joined.is_none()
                    || ((point - normal * depth).abs() - self.extents).max_element() <= LEVEL * depth + rounding
                {
                    add(point, depth)?;
                }
            }
        }
        if gatherer.contacts.len() == before { gatherer.leave_to_neighbours() } else { Ok(()) }
    }

    /// Whether a push comes from behind a face only because the box is round a corner from it, as a box on a table is
    /// behind the table's side.
    #[inline(always)]
    fn is_beyond_crease(&self, triangle: u32, &[a, b, c]: &[DVec3; 3], push: DVec3, skin: &Skin) -> Result<bool, Stop> {
        Ok((b - a).cross(c - a).dot(push) * skin.handedness < 0.0 && skin.faces_near(triangle, self.center)?)
    }

    /// How far the box must move along a unit normal to leave behind a point that is in it.
    fn depth_at(&self, point: DVec3, normal: DVec3) -> f64 {
        let room = (self.extents + point * normal.signum()).max(DVec3::ZERO);
        DVec3::select(normal.abs().cmpgt(DVec3::splat(LEVEL)), room / normal.abs(), DVec3::INFINITY).min_element()
    }

    /// The corners of the face that looks most squarely against a normal.
    #[inline(always)]
    fn face_against(&self, normal: DVec3) -> [DVec3; 4] {
        let axis = normal.abs().max_position();
        let [out, u, v] = [axis, (axis + 1) % 3, (axis + 2) % 3].map(|axis| DVec3::AXES[axis] * self.extents);
        let middle = out.copysign(-normal);
        [middle + u + v, middle - u + v, middle - u - v, middle + u - v]
    }

    /// The four faces that are parallel to an axis.
    #[inline(always)]
    fn sides_around(&self, axis: usize, rounding: f64) -> [HalfSpace; 4] {
        let (u, v) = (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]);
        [u, -u, v, -v].map(|normal| HalfSpace { normal, through: normal * (self.extents + 2.0 * rounding) })
    }
}
