//! One type for every query against a single mesh.

use opcode::glam::{DVec3, Vec3, vec3};
use opcode::{
    Aabb, Body, Capsule, List, Obb, Plane, Ray, RayCollider, RayMode, Result, Sphere, Volume, VolumeCache,
    VolumeCollider,
};

use super::reference::HalfSpace;
use super::{Dice, TestMesh};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    Ray,
    Sphere,
    Capsule,
    Aabb,
    Obb,
    Planes,
}

impl ShapeKind {
    pub const ALL: [Self; 6] = [Self::Ray, Self::Sphere, Self::Capsule, Self::Aabb, Self::Obb, Self::Planes];
    pub const VOLUMES: [Self; 5] = [Self::Sphere, Self::Capsule, Self::Aabb, Self::Obb, Self::Planes];
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// With its maximum distance. It hits both sides of a triangle.
    Ray(Ray, f32),
    Sphere(Sphere),
    Capsule(Capsule),
    Aabb(Aabb),
    Obb(Obb),
    Planes(Vec<Plane>),
}

impl Shape {
    /// A shape of about that size, in any attitude, that contains `center`.
    pub fn around(kind: ShapeKind, center: Vec3, size: f32, dice: &mut Dice) -> Self {
        let (rotation, radius) = (dice.rotation(), size * dice.between(0.4, 1.0));
        let (half, obb) = (rotation.x_axis * size, Obb::new(center, vec3(radius, 0.7 * size, 0.5 * size), rotation));
        match kind {
            ShapeKind::Ray => Self::Ray(
                Ray::new(center - 2.0 * half, rotation.x_axis),
                if dice.flip() { 3.0 * size } else { f32::MAX },
            ),
            ShapeKind::Sphere => Self::Sphere(Sphere::new(center, radius)),
            ShapeKind::Capsule => Self::Capsule(Capsule::new(center - half, center + half, radius / 2.0)),
            ShapeKind::Aabb => Self::Aabb(Aabb::from_center_extents(center, obb.extents)),
            ShapeKind::Obb => Self::Obb(obb),
            ShapeKind::Planes => {
                let narrow = |side: HalfSpace| Plane::new(side.normal.as_vec3(), side.offset as f32);
                Self::Planes(Self::Obb(obb).sides().into_iter().map(narrow).collect())
            }
        }
    }

    /// `count` shapes of each kind near the surface. Some touch it, and some do not.
    pub fn scattered(mesh: &TestMesh, size: f32, count: usize, dice: &mut Dice) -> Vec<Self> {
        let near = |kind| Self::around(kind, mesh.point_on_surface(dice) + dice.in_cube() * size, size, dice);
        ShapeKind::ALL.repeat(count).into_iter().map(near).collect()
    }

    /// None for a ray.
    pub fn volume(&self) -> Option<Volume<'_>> {
        Some(match self {
            Self::Ray(..) => return None,
            Self::Sphere(sphere) => Volume::Sphere(*sphere),
            Self::Capsule(capsule) => Volume::Capsule(*capsule),
            Self::Aabb(bounds) => Volume::Aabb(*bounds),
            Self::Obb(obb) => Volume::Obb(*obb),
            Self::Planes(planes) => Volume::Planes(planes),
        })
    }

    /// What the library says that it touches, in the library's order.
    pub fn touched(&self, body: &Body, first_contact: bool) -> Result<Vec<u32>> {
        let (mut cache, mut hits) = (VolumeCache::new(), List::new());
        let (report, ids) = if let Self::Ray(ray, length) = self {
            let collider = RayCollider::new(if first_contact { RayMode::First } else { RayMode::All });
            let report = collider.culling(false).max_distance(*length).collide(ray, body, &mut hits)?;
            (report, hits.iter().map(|hit| hit.triangle).collect())
        } else {
            let collider = VolumeCollider::new().first_contact(first_contact);
            (collider.collide(&mut cache, self.volume().unwrap(), body)?, cache.touched().to_vec())
        };
        assert_eq!((report.results, report.contact(), report.truncated), (ids.len(), !ids.is_empty(), false));
        Ok(ids)
    }

    /// The half-spaces that bound a box or planes. Other shapes have none.
    pub fn sides(&self) -> Vec<HalfSpace> {
        let slab = |normal: DVec3, low: f64, high: f64| {
            [HalfSpace { normal: -normal, offset: low }, HalfSpace { normal, offset: -high }]
        };
        let widen = |plane: &Plane| HalfSpace { normal: plane.normal.as_dvec3(), offset: plane.offset.into() };
        match self {
            Self::Aabb(Aabb { min, max }) => {
                (0..3).flat_map(|axis| slab(DVec3::AXES[axis], min[axis].into(), max[axis].into())).collect()
            }
            Self::Obb(Obb { center, extents, rotation }) => (0..3)
                .flat_map(|axis| {
                    let (normal, extent) = (rotation.col(axis).as_dvec3(), f64::from(extents[axis]));
                    let middle = normal.dot(center.as_dvec3());
                    slab(normal, middle - extent, middle + extent)
                })
                .collect(),
            Self::Planes(planes) => planes.iter().map(widen).collect(),
            _ => Vec::new(),
        }
    }
}
