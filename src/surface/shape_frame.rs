//! Going between the world, a mesh and a shape in doubles, which loses nothing that a float could hold.

use glam::{DMat3, DVec3, Mat3A, Vec3};

use crate::error::Stop;
use crate::geometry::{Triangle, is_orthonormal};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, Result, Shape};

impl Body<'_> {
    #[inline(always)]
    fn point_from_world(&self, point: Vec3) -> DVec3 {
        let point = point.as_dvec3();
        self.pose.map_or(point, |pose| self.vector_from_world(point - pose.translation.as_dvec3()))
    }

    #[inline(always)]
    pub(super) fn vector_from_world(&self, vector: DVec3) -> DVec3 {
        #[cold]
        fn undo_drifted(rotation: &Mat3A, vector: DVec3) -> DVec3 {
            rotation.as_dmat3().inverse() * vector
        }
        match self.pose {
            Some(pose) if !is_orthonormal(&pose.matrix3) => undo_drifted(&pose.matrix3, vector),
            _ => self.normal_from_world(vector),
        }
    }

    /// For the normal of a plane, such as a face of a box, the transpose is right whatever the drift.
    #[inline(always)]
    fn normal_from_world(&self, normal: DVec3) -> DVec3 {
        self.pose.map_or(normal, |pose| pose.matrix3.as_dmat3().transpose() * normal)
    }

    /// Adding zero gives every zero the same sign, whichever one a minimum chose.
    #[inline(always)]
    pub(super) fn point_to_world(&self, point: DVec3) -> Vec3 {
        self.pose.map_or(point, |pose| pose.as_daffine3().transform_point3(point)).as_vec3() + 0.0
    }
}

/// A frame with its origin at the centre of a sphere or a box, or at the start of a capsule. It has a box's axes, and
/// otherwise the mesh's.
pub(super) struct ShapeFrame<'a> {
    pub body: &'a Body<'a>,
    pub triangles: Triangles<'a>,
    /// Where it is in the mesh's frame.
    origin: DVec3,
    /// For a box, the matrices that turn the mesh's vectors into its own, and back.
    pub turns: Option<[DMat3; 2]>,
    /// A capsule's axis, or zero.
    pub axis: DVec3,
    /// Of a sphere or a capsule, or zero.
    pub radius: f64,
    /// Of a box, or zero.
    pub extents: DVec3,
    /// The largest coordinate of the origin, in the world or in the mesh's frame.
    pub magnitude: f64,
}

impl<'a> ShapeFrame<'a> {
    /// Checks the shape and the body.
    #[inline(always)]
    pub fn new(shape: &Shape, body: &'a Body<'a>) -> Result<Self> {
        shape.check()?;
        body.check_pose()?;
        let (start, axis, radius, extents, turns) = match *shape {
            Shape::Sphere(sphere) => (sphere.center, DVec3::ZERO, sphere.radius, Vec3::ZERO, None),
            Shape::Capsule(capsule) => {
                let axis = body.vector_from_world(capsule.end.as_dvec3() - capsule.start.as_dvec3());
                (capsule.start, axis, capsule.radius, Vec3::ZERO, None)
            }
            Shape::Obb(obb) => {
                let [x, y, z] = [0, 1, 2].map(|axis| body.normal_from_world(obb.rotation.col(axis).as_dvec3()));
                let into_box = DMat3::from_cols(x, y, z).transpose();
                (obb.center, DVec3::ZERO, 0.0, obb.extents, Some([into_box, into_box.inverse()]))
            }
        };
        let (origin, triangles) = (body.point_from_world(start), body.triangles()?);
        let magnitude = origin.abs().max(start.abs().as_dvec3()).max_element();
        Ok(Self { body, triangles, origin, turns, axis, radius: radius.into(), extents: extents.into(), magnitude })
    }

    /// The middle of the shape, in the mesh's frame.
    #[inline(always)]
    pub fn middle(&self) -> DVec3 {
        self.origin + self.axis * 0.5
    }

    /// Half of its size along each of the mesh's axes, less the radius.
    #[inline(always)]
    pub fn core_half_size(&self) -> DVec3 {
        self.turns.map_or(self.axis.abs() * 0.5, |[_, back]| back.abs() * self.extents)
    }

    #[inline(always)]
    pub fn vector_from_mesh(&self, vector: DVec3) -> DVec3 {
        self.turns.map_or(vector, |[into_box, _]| into_box * vector)
    }

    /// The mesh's triangles in this frame.
    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>) -> Triangle<Doubles<S>> {
        let triangle = triangle.relative_to(V3::splat(simd, self.origin));
        match &self.turns {
            Some([into_box, _]) => triangle.transformed(&into_box.to_cols_array_2d()),
            None => triangle,
        }
    }

    /// The same for one triangle.
    pub fn corners(&self, triangle: u32) -> Result<[DVec3; 3], Stop> {
        Ok(self.triangles.corners(triangle)?.map(|corner| self.vector_from_mesh(corner - self.origin)))
    }

    /// Whether a triangle's front is its clockwise side in this frame.
    pub fn is_mirrored(&self) -> bool {
        self.body.is_mirrored() != self.turns.is_some_and(|[into_box, _]| into_box.determinant() < 0.0)
    }

    #[inline(always)]
    pub fn point_to_world(&self, point: DVec3) -> Vec3 {
        self.body.point_to_world(self.origin + self.turns.map_or(point, |[_, back]| back * point))
    }

    #[inline(always)]
    pub fn normal_to_world(&self, normal: DVec3) -> Vec3 {
        let normal = self.turns.map_or(normal, |[into_box, _]| into_box.transpose() * normal);
        self.body.pose.map_or(normal, |pose| pose.matrix3.as_dmat3() * normal).normalize().as_vec3() + 0.0
    }
}
