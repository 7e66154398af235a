//! Going between the world and a body's own frame in doubles, which loses nothing that a float could hold.

use glam::{DVec3, Vec3};

use crate::Body;

impl Body<'_> {
    #[inline(always)]
    pub(super) fn point_from_world(&self, point: Vec3) -> DVec3 {
        let point = point.as_dvec3();
        self.pose.map_or(point, |pose| self.vector_from_world(point - pose.translation.as_dvec3()))
    }

    #[inline(always)]
    pub(super) fn vector_from_world(&self, vector: DVec3) -> DVec3 {
        self.pose.map_or(vector, |pose| pose.matrix3.as_dmat3().transpose() * vector)
    }

    /// Adding zero, here and below, gives every zero the same sign, whichever one a minimum chose.
    #[inline(always)]
    pub(super) fn point_to_world(&self, point: DVec3) -> Vec3 {
        self.pose.map_or(point, |pose| pose.as_daffine3().transform_point3(point)).as_vec3() + 0.0
    }

    #[inline(always)]
    pub(super) fn normal_to_world(&self, normal: DVec3) -> Vec3 {
        self.pose.map_or(normal, |pose| (pose.matrix3.as_dmat3() * normal).normalize()).as_vec3() + 0.0
    }
}
