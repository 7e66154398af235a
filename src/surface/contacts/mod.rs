//! From triangles that touch to points, normals and depths.

mod boxes;
mod meshes;
mod reduce;
mod round;
mod search;
mod skin;

use glam::{DVec3, Vec3};

use crate::bvh::Visits;
use crate::colliders::Quota;
use crate::error::{Flow, Stop};
use crate::{Body, List, Report, Result, Shape, TreeCollider};
use skin::Skin;

/// A cap on contacts allows at least this many pairs of triangles. Ordinary meshes stay below it, and so keep their
/// deepest contacts, while two piles of triangles do not fill the memory with pairs.
const MIN_PAIR_CAP: usize = 1 << 16;

/// A place where a shape, or another mesh, presses into a mesh. It is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Contact {
    /// On the mesh. The matching point of the other is `point - normal * depth`.
    pub point: Vec3,
    /// Of length 1. It is the way that the other must move to get out.
    pub normal: Vec3,
    /// How far it must move. Zero if they only touch.
    pub depth: f32,
    /// The mesh's triangle.
    pub triangle: u32,
    /// The other mesh's triangle, or `u32::MAX` for a shape.
    pub other_triangle: u32,
    /// The material of `triangle`.
    pub material: u8,
    /// The material of `other_triangle`, or 0 for a shape.
    pub other_material: u8,
}

/// Finds contacts. It holds only settings.
///
/// A body with a [`Surface`](crate::Surface) gives no contact that belongs to an inner edge or vertex. Without one,
/// each triangle is on its own, and all its edges push.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ContactCollider {
    culling: bool,
    reduce: bool,
    pub(crate) max_results: usize,
}

impl Default for ContactCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl ContactCollider {
    /// A collider that returns every contact, from either side of a triangle.
    #[inline]
    pub const fn new() -> Self {
        Self { culling: false, reduce: false, max_results: usize::MAX }
    }

    /// Whether a triangle is ignored when the shape's centre is behind it. Meshes always push along their fronts.
    #[inline]
    pub const fn culling(self, culling: bool) -> Self {
        Self { culling, ..self }
    }

    /// Whether to keep, of contacts whose normals are within 15 degrees, only the deepest and up to three more that
    /// span the widest patch.
    #[inline]
    pub const fn reduce(self, reduce: bool) -> Self {
        Self { reduce, ..self }
    }

    /// Keeps only this many, the deepest. See [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Replaces the contents of `contacts` with those of a shape in world space.
    #[inline]
    pub fn collide(&self, shape: impl Into<Shape>, body: &Body, contacts: &mut List<Contact>) -> Result<Report> {
        self.collide_shape(&shape.into(), body, contacts)
    }

    fn collide_shape(&self, shape: &Shape, body: &Body, contacts: &mut List<Contact>) -> Result<Report> {
        contacts.clear();
        shape.check()?;
        let shape = body.pose.map_or(*shape, |pose| shape.local_to(pose));
        self.gather(body, contacts, |gatherer, visits| search::search(&shape, body.bvh, gatherer, visits))
    }

    /// Replaces the contents of `contacts` with those where `other` presses into `body`, and of `pairs` with the
    /// triangles that touch.
    ///
    /// With a cap, the search stops at 65,536 pairs, or at the cap if that is more, and the report is truncated.
    pub fn collide_meshes(
        &self,
        other: &Body,
        body: &Body,
        pairs: &mut List<[u32; 2]>,
        contacts: &mut List<Contact>,
    ) -> Result<Report> {
        contacts.clear();
        let search = TreeCollider::new().max_results(self.max_results.max(MIN_PAIR_CAP)).collide(other, body, pairs)?;
        let report = self.collide_pairs(other, body, pairs, contacts).inspect_err(|_| pairs.clear())?;
        Ok(Report { results: report.results, truncated: search.truncated || report.truncated, ..search })
    }

    /// The same, from the pairs that a [`TreeCollider`] returned for `other` and `body`, in that order.
    pub fn collide_pairs(
        &self,
        other: &Body,
        body: &Body,
        pairs: &[[u32; 2]],
        contacts: &mut List<Contact>,
    ) -> Result<Report> {
        contacts.clear();
        let intruder = meshes::Intruder::new(other, body, pairs)?;
        let report = self.gather(body, contacts, |gatherer, visits| {
            visits.triangles += pairs.len();
            pairs.iter().try_for_each(|&pair| intruder.touch(pair, gatherer))
        })?;
        contacts.iter_mut().for_each(|contact| contact.other_material = other.material(contact.other_triangle));
        Ok(report)
    }

    /// Runs a search in the body's frame, and finishes what it found.
    fn gather(
        &self,
        body: &Body,
        contacts: &mut List<Contact>,
        search: impl Fn(&mut Gatherer, &mut Visits) -> Flow,
    ) -> Result<Report> {
        body.check_pose()?;
        let (skin, mut visits) = (Skin::new(body)?, Visits::default());
        let mut gatherer = Gatherer { skin, culling: self.culling, strict: true, dropped: false, contacts };
        let mut flow = search(&mut gatherer, &mut visits);
        if flow.is_ok() && gatherer.dropped && gatherer.contacts.is_empty() {
            gatherer.strict = false;
            flow = search(&mut gatherer, &mut visits);
        }
        Stop::settle(flow).inspect_err(|_| contacts.clear())?;

        if self.reduce {
            reduce::reduce(contacts);
        }
        let report = Quota::new(false, self.max_results).report(contacts.len(), visits);
        if report.truncated {
            reduce::keep_deepest(contacts, self.max_results);
        }
        for contact in contacts.iter_mut() {
            contact.material = body.material(contact.triangle);
            if let Some(pose) = body.pose {
                contact.point = pose.transform_point3(contact.point);
                contact.normal = pose.transform_vector3(contact.normal);
            }
        }
        Ok(report)
    }
}

/// Collects contacts in the frame of a mesh.
struct Gatherer<'a> {
    skin: Skin<'a>,
    culling: bool,
    /// Whether a triangle may leave a contact to its neighbours. If then none is left, the search runs again without
    /// this, so that things that overlap are always pushed apart.
    strict: bool,
    /// Whether any triangle did so.
    dropped: bool,
    contacts: &'a mut List<Contact>,
}

impl Gatherer<'_> {
    /// In place of the other triangle, for a shape.
    const SHAPE: u32 = u32::MAX;

    #[inline(always)]
    fn add(&mut self, [other_triangle, triangle]: [u32; 2], point: DVec3, normal: DVec3, depth: f64) -> Flow {
        // Adding zero gives every zero the same sign, whichever one the maximum chose.
        let (point, normal, depth) = (point.as_vec3(), normal.as_vec3(), depth.max(0.0) as f32 + 0.0);
        let contact = Contact { point, normal, depth, triangle, other_triangle, material: 0, other_material: 0 };
        Ok(self.contacts.push(contact)?)
    }

    /// Notes that a triangle that touches gives no contact. With culling that may be right for all of them.
    #[inline(always)]
    fn leave_to_neighbours(&mut self) -> Flow {
        self.dropped |= !self.culling;
        Ok(())
    }

    /// Whether culling hides a triangle from a shape's centre.
    #[inline(always)]
    fn is_culled(&self, &[a, b, c]: &[DVec3; 3], center: DVec3) -> bool {
        self.culling && (b - a).cross(c - a).dot(center - a) * self.skin.handedness < 0.0
    }
}
