//! Queries across a scene, and between its instances.

use super::any_shape::{opc_shape, shape_of};
use super::collider::{OPC_FLAG_FIRST_CONTACT, opc_collider};
use super::contacts::opc_contact_list;
use super::distance::{opc_nearest, store};
use super::dynamic_tree::opc_handle;
use super::lists::opc_pair_list;
use super::model_users::Lease;
use super::pointers::{Mirror, array, required};
use super::scene::opc_scene;
use super::scene_results::*;
use super::shapes::{opc_bounds, opc_plane, opc_point, opc_ray};
use super::status::{guard, opc_status};
use crate::broadphase::{ALL_CATEGORIES, Handle, PairFilter};
use crate::scene::{Filter, Findings, Scene};
use crate::{Body, ContactCollider, DistanceCollider, RayCollider, RayMode, Report, Result};
use crate::{SweepCollider, SweepMode, Volume};

/// The settings of a scene's queries, and the results of the last one. It owns nothing. Each thread needs its own.
///
/// Shapes and results are in world space. Each query replaces the contents of its list, and empties it if it fails.
#[repr(C)]
pub struct opc_scene_collider {
    /// With first contact, any query but that for contacts stops at whatever it finds first. Its `mesh` and temporal
    /// coherence are ignored.
    pub base: opc_collider,
    /// A setting: an instance must have one of these category bits.
    pub mask: u64,
    /// A setting: an instance to leave out, or 0.
    pub ignored: opc_handle,
    /// A setting: the reach of rays and distance queries. They refuse a negative one.
    pub max_distance: f32,
    /// A setting: rays and sweeps return every hit in order, and not just the closest.
    pub all_hits: bool,
    /// A setting: rays ignore the backs of triangles.
    pub ray_culling: bool,
    /// A setting: triangles are one-sided for sweeps and contacts.
    pub shape_culling: bool,
    /// A setting: each instance's contacts are reduced, as by `opc_contact_collider`.
    pub reduce: bool,
    pub reserved: [usize; 4],
}

impl opc_scene_collider {
    fn takes_any(&self) -> bool {
        self.base.has(OPC_FLAG_FIRST_CONTACT)
    }

    /// Picks the mode of a ray or a sweep.
    fn mode<T>(&self, [any, all, closest]: [T; 3]) -> T {
        match (self.takes_any(), self.all_hits) {
            (true, _) => any,
            (false, true) => all,
            (false, false) => closest,
        }
    }

    fn cap(&self) -> usize {
        self.base.max_results as usize
    }

    fn contact_settings(&self) -> ContactCollider {
        ContactCollider::new().culling(self.shape_culling).reduce(self.reduce).max_results(self.cap())
    }

    fn distance_settings(&self) -> DistanceCollider {
        DistanceCollider::new().max_distance(self.max_distance)
    }
}

/// A query's checked arguments.
struct Call<'a> {
    collider: &'a opc_scene_collider,
    scene: &'a Scene<Lease>,
    filter: Filter<'a>,
}

impl Call<'_> {
    fn body(&self, handle: opc_handle) -> Result<Body<'_>> {
        Ok(Body { filter: self.filter.materials, ..self.scene.body(Handle::from_bits(handle))? })
    }

    fn overlap(&self, volume: Volume, triangles: &mut Findings<u32>) -> Result<Report> {
        self.scene.overlap(&self.collider.base.volume_settings(), volume, self.filter, triangles)
    }
}

/// Runs the body of an exported query, and records its outcome.
fn run(
    collider: Option<&mut opc_scene_collider>,
    scene: Option<&opc_scene>,
    query: impl FnOnce(Call) -> Result<Report>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        // SAFETY: the C caller vouches for the collider's set of materials, as for every pointer that it passes.
        let materials = unsafe { collider.base.material_filter.as_ref() }.map(Mirror::native);
        let filter = Filter { mask: collider.mask, ignored: Some(Handle::from_bits(collider.ignored)), materials };
        let outcome =
            required(scene, "the scene").and_then(|scene| query(Call { collider, scene: &scene.scene, filter }));
        collider.base.record(outcome)
    })
}

/// The same for a query that fills a list.
fn fill<T>(
    collider: Option<&mut opc_scene_collider>,
    scene: Option<&opc_scene>,
    list: Option<&mut impl Mirror<Native = Findings<T>>>,
    query: impl FnOnce(Call, &mut Findings<T>) -> Result<Report>,
) -> opc_status {
    let mut list = list.map(Mirror::native_mut);
    list.iter_mut().for_each(|list| list.all.clear());
    run(collider, scene, |call| query(call, required(list, "the list of results")?))
}

/// Sets the defaults: every instance, any distance, the closest hit, culling for rays alone, and no reduction.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_collider_init(collider: Option<&mut opc_scene_collider>) {
    if let Some(collider) = collider {
        *collider = opc_scene_collider {
            base: opc_collider::NEW,
            mask: ALL_CATEGORIES,
            ignored: 0,
            max_distance: f32::INFINITY,
            all_hits: false,
            ray_culling: true,
            shape_culling: false,
            reduce: false,
            reserved: [0; 4],
        };
    }
}

/// Casts a ray. A hit at exactly `max_distance` is left out. If `max_results` leaves some out, they need not be the
/// farthest.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_cast_ray(
    collider: Option<&mut opc_scene_collider>,
    ray: Option<&opc_ray>,
    scene: Option<&opc_scene>,
    hits: Option<&mut opc_scene_ray_hit_list>,
) -> opc_status {
    fill(collider, scene, hits, |Call { collider, scene, filter }, hits| {
        let settings = RayCollider::new(collider.mode([RayMode::First, RayMode::All, RayMode::Closest]))
            .culling(collider.ray_culling)
            .max_distance(collider.max_distance)
            .max_results(collider.cap());
        scene.collide_ray(&settings, required(ray, "the ray")?.native(), filter, hits)
    })
}

/// Finds the triangles that a shape touches. Each instance's come together.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_overlap(
    collider: Option<&mut opc_scene_collider>,
    shape: Option<&opc_shape>,
    scene: Option<&opc_scene>,
    triangles: Option<&mut opc_scene_triangle_list>,
) -> opc_status {
    fill(collider, scene, triangles, |call, triangles| call.overlap(shape_of(shape)?.into(), triangles))
}

/// The same for a box along the world's axes, which may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_overlap_box(
    collider: Option<&mut opc_scene_collider>,
    bounds: Option<&opc_bounds>,
    scene: Option<&opc_scene>,
    triangles: Option<&mut opc_scene_triangle_list>,
) -> opc_status {
    fill(collider, scene, triangles, |call, triangles| {
        call.overlap(Volume::Aabb(*required(bounds, "the box")?.native()), triangles)
    })
}

/// The same for a frustum: every triangle but those that are wholly outside one of the planes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_scene_overlap_planes(
    collider: Option<&mut opc_scene_collider>,
    planes: *const opc_plane,
    plane_count: usize,
    scene: Option<&opc_scene>,
    triangles: Option<&mut opc_scene_triangle_list>,
) -> opc_status {
    fill(collider, scene, triangles, |call, triangles| {
        // SAFETY: the caller vouches for the array.
        let planes = unsafe { array(planes, plane_count, "the array of planes") }?;
        call.overlap(Volume::Planes(opc_plane::native_slice(planes)), triangles)
    })
}

/// Moves a shape by `motion`, as `opc_sweep` does, or with `all_hits` as `opc_sweep_all` does.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_sweep(
    collider: Option<&mut opc_scene_collider>,
    shape: Option<&opc_shape>,
    motion: Option<&opc_point>,
    scene: Option<&opc_scene>,
    hits: Option<&mut opc_scene_sweep_hit_list>,
) -> opc_status {
    fill(collider, scene, hits, |Call { collider, scene, filter }, hits| {
        let settings = SweepCollider::new(collider.mode([SweepMode::First, SweepMode::All, SweepMode::Closest]))
            .culling(collider.shape_culling)
            .max_results(collider.cap());
        scene.collide_sweep(&settings, shape_of(shape)?, *required(motion, "the motion")?.native(), filter, hits)
    })
}

/// Finds a shape's contacts. `max_results` keeps the deepest.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_contacts(
    collider: Option<&mut opc_scene_collider>,
    shape: Option<&opc_shape>,
    scene: Option<&opc_scene>,
    contacts: Option<&mut opc_scene_contact_list>,
) -> opc_status {
    fill(collider, scene, contacts, |Call { collider, scene, filter }, contacts| {
        scene.contacts(&collider.contact_settings(), shape_of(shape)?, filter, contacts)
    })
}

/// Finds the instance that is nearest to a shape. `nearest` may be null, and is written only if the contact status is
/// true: if one is within `max_distance`.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_find_nearest(
    collider: Option<&mut opc_scene_collider>,
    shape: Option<&opc_shape>,
    scene: Option<&opc_scene>,
    nearest: Option<&mut opc_scene_nearest>,
) -> opc_status {
    run(collider, scene, |Call { collider, scene, filter }| {
        let measured = scene.measure(&collider.distance_settings(), &shape_of(shape)?, filter, collider.takes_any());
        measured.map(|measured| store(measured, nearest))
    })
}

/// Finds the nearest points of two instances, as `opc_mesh_distance` does, whatever `mask` and `ignored` are.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_pair_distance(
    collider: Option<&mut opc_scene_collider>,
    first: opc_handle,
    second: opc_handle,
    scene: Option<&opc_scene>,
    nearest: Option<&mut opc_nearest>,
) -> opc_status {
    run(collider, scene, |call| {
        let (settings, takes_any) = (call.collider.distance_settings(), call.collider.takes_any());
        Ok(store(settings.measure_meshes(&call.body(first)?, &call.body(second)?, takes_any)?, nearest))
    })
}

/// Finds the contacts where `other` presses into `instance`, and all their triangles that touch, as `opc_mesh_contacts`
/// does, whatever `mask` and `ignored` are.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_pair_contacts(
    collider: Option<&mut opc_scene_collider>,
    other: opc_handle,
    instance: opc_handle,
    scene: Option<&opc_scene>,
    pairs: Option<&mut opc_pair_list>,
    contacts: Option<&mut opc_contact_list>,
) -> opc_status {
    let (mut pairs, mut contacts) = (pairs.map(Mirror::native_mut), contacts.map(Mirror::native_mut));
    pairs.iter_mut().for_each(|list| list.clear());
    contacts.iter_mut().for_each(|list| list.clear());
    run(collider, scene, |call| {
        let (pairs, contacts) = (required(pairs, "the list of pairs")?, required(contacts, "the list of contacts")?);
        let (other, body) = (call.body(other)?, call.body(instance)?);
        call.collider.contact_settings().collide_meshes(&other, &body, pairs, contacts)
    })
}

/// Replaces the contents of `touches` with the pairs of instances whose triangles touch, of which one matches each
/// mask, sorted by their indices. If it fails the list is left empty.
///
/// The scene remembers each couple whose boxes overlap, and does not test it again until one of the two changes. At most
/// `max_pairs` are listed; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were more.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_touching_pairs(
    scene: Option<&mut opc_scene>,
    mask0: u64,
    mask1: u64,
    max_pairs: usize,
    touches: Option<&mut opc_touch_list>,
    truncated: Option<&mut bool>,
) -> opc_status {
    guard(|| {
        let (touches, filter) =
            (required(touches, "the list of pairs")?.native_mut(), PairFilter { masks: [mask0, mask1], max_pairs });
        touches.clear();
        let report = required(scene, "the scene")?.scene.touching_pairs(&filter, touches)?;
        if let Some(truncated) = truncated {
            *truncated = report.truncated;
        }
        Ok(())
    })
}
