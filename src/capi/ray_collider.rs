//! Rays and segments.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use super::collider::{OPC_FLAG_FIRST_CONTACT, OPC_FLAG_TEMPORAL_COHERENCE, Placed, opc_collider};
use super::lists::free_list;
use super::model::opc_model;
use super::pointers::{Mirror, mirror, required};
use super::shapes::{opc_matrix, opc_ray};
use super::status::{attempt, catch_panic, guard, opc_status, status_of};
use crate::colliders::ray_way::{self, by_packing, by_way};
use crate::error::{Flow, Stop};
use crate::simd::{Simd, dispatch_with, load_alone, unlikely};
use crate::{Body, List, RayCollider, RayHit, RayMode, Report, Result};

/// Where a ray meets a triangle: OPCODE's CollisionFace. The point is `(1 - u - v) a + u b + v c` of its corners.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_hit {
    pub triangle: u32,
    /// How far along the ray, in units of its direction.
    pub distance: f32,
    pub u: f32,
    pub v: f32,
}
mirror!(opc_hit, RayHit);

/// A growable list of hits. See `opc_id_list`.
#[repr(C)]
pub struct opc_hit_list {
    pub data: *mut opc_hit,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_hit_list, List<RayHit>);

/// Is shown a hit, and returns true, or false to cancel the query. It must not throw.
pub type opc_hit_callback = Option<unsafe extern "C" fn(hit: *const opc_hit, user_data: *mut c_void) -> bool>;

/// The settings of ray queries, and the results of the last one. It owns nothing.
#[repr(C)]
pub struct opc_ray_collider {
    pub base: opc_collider,
    /// This and the rest are settings, which their `opc_ray_collider_set_` functions describe.
    pub closest_hit: bool,
    pub culling: bool,
    pub max_dist: f32,
    /// The caller's list, or null.
    pub destination: *mut opc_hit_list,
    /// May be null.
    pub hit_callback: opc_hit_callback,
    pub user_data: *mut c_void,
    pub reserved: [usize; 4],
}

impl opc_ray_collider {
    #[inline(always)]
    pub(super) fn settings(&self) -> RayCollider {
        // The compiler would otherwise load its neighbours too, and wait for their stores.
        let is_closest = || load_alone(&self.closest_hit);
        let mode = match self.base.has(OPC_FLAG_FIRST_CONTACT) {
            true => RayMode::First,
            false if is_closest() => RayMode::Closest,
            false => RayMode::All,
        };
        self.uncapped(mode).max_results(self.base.max_results as usize)
    }

    #[inline(always)]
    fn uncapped(&self, mode: RayMode) -> RayCollider {
        RayCollider::new(mode).culling(self.culling).max_distance(self.max_dist)
    }
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_hit_list_free(list: Option<&mut opc_hit_list>) {
    free_list(list);
}

/// Sets OPCODE's defaults: all hits, culling, no maximum distance, and neither a destination nor a callback.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_init(collider: Option<&mut opc_ray_collider>) {
    if let Some(collider) = collider {
        *collider = opc_ray_collider {
            base: opc_collider::NEW,
            closest_hit: false,
            culling: true,
            max_dist: f32::MAX,
            destination: ptr::null_mut(),
            hit_callback: None,
            user_data: ptr::null_mut(),
            reserved: [0; 4],
        };
    }
}

/// Whether to report only the nearest hit. First contact overrides it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_set_closest_hit(collider: Option<&mut opc_ray_collider>, on: bool) {
    if let Some(collider) = collider {
        collider.closest_hit = on;
    }
}

/// Whether to ignore triangles that look clockwise.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_set_culling(collider: Option<&mut opc_ray_collider>, on: bool) {
    if let Some(collider) = collider {
        collider.culling = on;
    }
}

/// Makes the ray a segment. A hit at exactly this distance is left out.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_set_max_dist(collider: Option<&mut opc_ray_collider>, max_dist: f32) {
    if let Some(collider) = collider {
        collider.max_dist = max_dist;
    }
}

/// The caller's list, which each query empties and fills, or null. The collider keeps the pointer.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_set_destination(collider: Option<&mut opc_ray_collider>, hits: *mut opc_hit_list) {
    if let Some(collider) = collider {
        collider.destination = hits;
    }
}

/// A function that is shown each hit, with or without a destination, or null. The collider keeps `user_data`.
#[unsafe(no_mangle)]
pub extern "C" fn opc_ray_collider_set_hit_callback(
    collider: Option<&mut opc_ray_collider>,
    callback: opc_hit_callback,
    user_data: *mut c_void,
) {
    if let Some(collider) = collider {
        (collider.hit_callback, collider.user_data) = (callback, user_data);
    }
}

/// Casts a ray in world space. Hits are unsorted, and one on an edge is reported for each triangle there.
///
/// `world` places the model, and may be null. So may `cache`: with first contact and temporal coherence, the triangle
/// in it is tried first, and the one that is hit is stored there. Any number will do to begin with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_ray_collide(
    collider: *mut opc_ray_collider,
    ray: Option<&opc_ray>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    cache: Option<&mut u32>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    match (NonNull::new(collider).map(Caller), ray, model) {
        (Some(caller), Some(ray), Some(model)) if caller.is_plain(cache.is_some()) => catch_panic(move || {
            let body = Body::new(&model.model, model.queried.native());
            by_packing!(body, PACKED => by_way!(ray_way::choose(&caller.collider().settings(), body.bvh), WAY => {
                dispatch_with!(simd, caller: Caller, ray: &opc_ray, model: &opc_model, world: Option<&opc_matrix> => {
                    status_of(caller.record(caller.search_plainly::<_, WAY, PACKED>(simd, ray, model, world)))
                }; -> opc_status)
            }))
        }),
        (caller, ..) => {
            unlikely();
            collide_in_general(caller, ray, model, world, cache)
        }
    }
}

/// It is `extern "C"` so that it is reached by a jump.
#[inline(never)]
extern "C" fn collide_in_general(
    caller: Option<Caller>,
    ray: Option<&opc_ray>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    cache: Option<&mut u32>,
) -> opc_status {
    guard(|| {
        let caller = required(caller, "the collider")?;
        caller.clear_destination();
        caller.record(attempt(|| {
            let before = caller.collider();
            let cache = cache.filter(|_| before.base.has(OPC_FLAG_TEMPORAL_COHERENCE));
            // SAFETY: the caller vouches for the collider's pointers.
            let placed = unsafe { Placed::for_collider(&before.base, model, before.base.mesh, world) }?;
            let (settings, ray) = (before.settings(), required(ray, "the ray")?.load());
            settings.collide_inline(ray, &placed.body(), cache, &mut |hit| caller.deliver(hit))
        }))
    })
}

/// The caller's collider, whose pointers it vouches for. It is only borrowed for moments, so callbacks may use it too.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Caller(NonNull<opc_ray_collider>);

impl Caller {
    #[inline(always)]
    fn collider(&self) -> &opc_ray_collider {
        // SAFETY: it is a collider, and the reference is not used once a callback has run.
        unsafe { self.0.as_ref() }
    }

    /// Whether the query needs no cache, no hit callback, and none of the settings that OPCODE lacks.
    #[inline(always)]
    fn is_plain(self, has_cache: bool) -> bool {
        let opc_ray_collider { base, hit_callback, .. } = self.collider();
        base.is_plain() && hit_callback.is_none() && !(has_cache && base.has(OPC_FLAG_TEMPORAL_COHERENCE))
    }

    #[inline(always)]
    fn search_plainly<S: Simd, const WAY: u8, const PACKED: bool>(
        self,
        simd: S,
        ray: &opc_ray,
        model: &opc_model,
        world: Option<&opc_matrix>,
    ) -> Result<Report> {
        let (pose, settings) = (world.map(opc_matrix::to_pose), self.collider().uncapped(ray_way::mode(WAY)));
        // SAFETY: the caller vouches for the collider's mesh.
        let body = unsafe { self.collider().base.plain_body(model, pose.as_ref()) };
        self.clear_destination();
        let (report, _) = settings.search::<S, WAY, PACKED>(
            simd,
            ray.load(),
            &body,
            #[inline(always)]
            move |hit| self.list(hit),
        )?;
        Ok(report)
    }

    /// Stores a query's outcome, and empties the destination if it failed.
    #[inline(always)]
    fn record(mut self, outcome: Result<Report>) -> Result<()> {
        // SAFETY: it is a collider, and no callback is running.
        unsafe { self.0.as_mut() }.base.record(outcome).inspect_err(|_| self.clear_destination())
    }

    #[inline(always)]
    fn clear_destination(self) {
        // SAFETY: it is null or a list, and no callback is running.
        if let Some(list) = unsafe { self.collider().destination.as_mut() } {
            list.native_mut().clear();
        }
    }

    #[inline(always)]
    fn list(self, hit: RayHit) -> Flow {
        // SAFETY: it is null or a list, which is no longer borrowed when the callback runs.
        if let Some(list) = unsafe { self.collider().destination.as_mut() } {
            list.native_mut().push(hit)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn deliver(self, hit: RayHit) -> Flow {
        self.list(hit)?;
        let opc_ray_collider { hit_callback, user_data, .. } = *self.collider();
        // SAFETY: the caller vouches for its callback.
        let goes_on = hit_callback.is_none_or(|callback| unsafe { callback(&opc_hit::from_native(hit), user_data) });
        if goes_on { Ok(()) } else { Err(Stop::Cancelled) }
    }
}
