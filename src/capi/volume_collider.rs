//! Spheres, boxes, capsules and planes.

use super::collider::{
    OPC_FLAG_FIRST_CONTACT, OPC_FLAG_NO_PRIMITIVE_TESTS, OPC_FLAG_TEMPORAL_COHERENCE, Placed, opc_collider,
};
use super::lists::{free_list, opc_id_list};
use super::model::opc_model;
use super::pointers::{Mirror, array, mirror, required};
use super::shapes::{opc_aabb, opc_capsule, opc_matrix, opc_obb, opc_plane, opc_sphere};
use super::status::{OPC_OK, attempt, catch_panic, guard, opc_status, status_of};
use crate::simd::dispatch_with;
use crate::{Aabb, Capsule, Obb, Report, Result, Sphere, Volume, VolumeCache, VolumeCollider};

/// What a cache remembers about its list. It holds no pointer.
#[repr(C)]
pub struct opc_cache_state {
    /// A setting, 1.1 at first: with temporal coherence, this multiplies the extents of a box, and the squared radius of
    /// a sphere or a capsule.
    pub fat_coeff: f32,
    /// The enlarged volume, in the model's frame: the fields of an `opc_sphere`, `opc_capsule`, `opc_bounds` or `opc_obb`.
    /// Read only.
    pub fat_volume: [f32; 15],
    pub kind: u32,
    pub count: u32,
    /// Not 0 if `fat_volume` is in use. Setting it to 0 makes the next query search again.
    pub revision: u64,
    pub reserved: [u64; 2],
}

/// The triangles that a volume touched. With temporal coherence, keep one for each couple of volume and model.
///
/// It never loses a contact: it notices another model, a refit, and a volume that has grown. It may be moved with
/// `memcpy`.
#[repr(C)]
pub struct opc_volume_cache {
    pub state: opc_cache_state,
    pub touched: opc_id_list,
}
mirror!(opc_volume_cache, VolumeCache);

/// Makes a cache empty. It owns no memory until a query fills it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_volume_cache_init(cache: Option<&mut opc_volume_cache>) {
    if let Some(cache) = cache {
        *cache = opc_volume_cache::from_native(VolumeCache::new());
    }
}

/// Frees the cache's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_volume_cache_free(cache: Option<&mut opc_volume_cache>) {
    if let Some(cache) = cache {
        cache.native_mut().clear();
        free_list(Some(&mut cache.touched));
    }
}

impl opc_collider {
    #[inline(always)]
    pub(super) fn volume_settings(&self) -> VolumeCollider {
        VolumeCollider::new()
            .first_contact(self.has(OPC_FLAG_FIRST_CONTACT))
            .temporal_coherence(self.has(OPC_FLAG_TEMPORAL_COHERENCE))
            .primitive_tests(!self.has(OPC_FLAG_NO_PRIMITIVE_TESTS))
            .max_results(self.max_results as usize)
    }
}

/// A structure that describes a volume.
pub(super) trait Described {
    const NAME: &'static str;
    /// Whether it keeps its kind in the frame of a posed model.
    const TURNS: bool;
    type Shape: Into<Volume<'static>>;

    fn shape(&self, world: Option<&opc_matrix>) -> Self::Shape;

    /// A search by a plain collider, without temporal coherence. The model is posed only if the shape turns.
    ///
    /// # Safety
    /// The collider's mesh must be null or valid.
    unsafe fn search_plainly(
        collider: &mut opc_collider,
        cache: &mut opc_volume_cache,
        shape: &Self,
        model: &opc_model,
        shape_world: Option<&opc_matrix>,
        model_world: Option<&opc_matrix>,
    ) -> opc_status;
}

macro_rules! described {
    ($c:ty, $name:literal, $shape:ty, $place:expr, turns: $turns:literal) => {
        impl Described for $c {
            const NAME: &'static str = $name;
            const TURNS: bool = $turns;
            type Shape = $shape;

            #[inline(always)]
            fn shape(&self, world: Option<&opc_matrix>) -> $shape {
                if let Some(world) = world { $place(&self.load(), &world.to_pose()) } else { self.load() }
            }

            #[inline(always)]
            unsafe fn search_plainly(
                collider: &mut opc_collider,
                cache: &mut opc_volume_cache,
                shape: &Self,
                model: &opc_model,
                shape_world: Option<&opc_matrix>,
                model_world: Option<&opc_matrix>,
            ) -> opc_status {
                dispatch_with!(
                    simd, collider: &mut opc_collider, cache: &mut opc_volume_cache, shape: &$c, model: &opc_model,
                    shape_world: Option<&opc_matrix>, model_world: Option<&opc_matrix> => {
                        let pose = model_world.map(opc_matrix::to_pose);
                        let settings = collider.volume_settings().temporal_coherence(false).max_results(usize::MAX);
                        // SAFETY: the caller vouches for the mesh.
                        let body = unsafe { collider.plain_body(model, pose.as_ref()) };
                        let outcome = settings.search_solid(simd, cache.native_mut(), &shape.shape(shape_world), &body);
                        status_of(record(collider, Some(cache), outcome))
                    }; -> opc_status
                )
            }
        }
    };
}
described!(opc_sphere, "the sphere", Sphere, Sphere::transformed, turns: true);
described!(opc_capsule, "the capsule", Capsule, Capsule::transformed, turns: true);
described!(opc_obb, "the box", Obb, Obb::transformed, turns: true);
// An aligned box is never given a matrix of its own.
described!(opc_aabb, "the box", Aabb, |bounds: &Aabb, _| *bounds, turns: false);

/// Passes a call on to one of three functions, so that a cache hit pays for no registers that only a search needs.
///
/// # Safety
/// The collider's pointers must be null or valid.
#[inline(always)]
unsafe fn collide<T: Described>(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    shape: Option<&T>,
    model: Option<&opc_model>,
    shape_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    let has = |flag: u32| collider.as_ref().is_some_and(|collider| collider.has(flag));
    // SAFETY: the caller vouches for the collider.
    unsafe {
        match (has(OPC_FLAG_TEMPORAL_COHERENCE), has(OPC_FLAG_FIRST_CONTACT)) {
            (true, false) => recall::<T, false>(collider, cache, shape, model, shape_world, model_world),
            (true, true) => recall::<T, true>(collider, cache, shape, model, shape_world, model_world),
            (false, _) => match (collider, cache, shape, model) {
                (Some(collider), Some(cache), Some(shape), Some(model))
                    if collider.is_plain() && (T::TURNS || model_world.is_none()) =>
                {
                    catch_panic(move || T::search_plainly(collider, cache, shape, model, shape_world, model_world))
                }
                (collider, cache, ..) => search_for(collider, cache, shape, model, shape_world, model_world),
            },
        }
    }
}

/// Answers from the cache if it can, and otherwise searches. It is `extern "C"` so that it is reached by a jump.
#[inline(never)]
unsafe extern "C" fn recall<T: Described, const FIRST_CONTACT: bool>(
    mut collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    shape: Option<&T>,
    model: Option<&opc_model>,
    shape_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    if let (Some(collider), Some(cache), Some(shape)) = (&mut collider, &cache, shape)
        // SAFETY: the caller vouches for the collider.
        && let Ok(placed) = unsafe { Placed::for_collider(collider, model, collider.mesh, model_world) }
        && let settings = collider.volume_settings().temporal_coherence(true).first_contact(FIRST_CONTACT)
        && let Some(report) = settings.recall(cache.native(), shape.shape(shape_world).into(), &placed.body())
    {
        collider.store(report);
        return OPC_OK;
    }
    // SAFETY: as above.
    unsafe { search_for(collider, cache, shape, model, shape_world, model_world) }
}

#[inline(never)]
unsafe extern "C" fn search_for<T: Described>(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    shape: Option<&T>,
    model: Option<&opc_model>,
    shape_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    unsafe { search(collider, cache, model, model_world, || Ok(required(shape, T::NAME)?.shape(shape_world).into())) }
}

/// # Safety
/// The collider's pointers must be null or valid.
#[inline(always)]
unsafe fn search<'a>(
    collider: Option<&mut opc_collider>,
    mut cache: Option<&mut opc_volume_cache>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    volume: impl FnOnce() -> Result<Volume<'a>>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        let outcome = attempt(|| {
            let cache = required(cache.as_deref_mut(), "the cache")?.native_mut();
            // SAFETY: the caller vouches for the collider.
            let placed = unsafe { Placed::for_collider(collider, model, collider.mesh, world) }?;
            collider.volume_settings().search_any(cache, &volume()?, &placed.body())
        });
        record(collider, cache, outcome)
    })
}

/// Stores a query's outcome, and empties the cache if it failed.
#[inline(always)]
fn record(collider: &mut opc_collider, cache: Option<&mut opc_volume_cache>, outcome: Result<Report>) -> Result<()> {
    collider.record(outcome).inspect_err(|_| cache.into_iter().for_each(|cache| cache.native_mut().clear()))
}

/// Leaves the triangles that a sphere touches in `cache->touched`. The matrices place the two, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sphere_collide(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    sphere: Option<&opc_sphere>,
    model: Option<&opc_model>,
    sphere_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    unsafe { collide(collider, cache, sphere, model, sphere_world, model_world) }
}

/// Leaves the triangles that a box along the world's axes touches in `cache->touched`. The matrix may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_aabb_collide(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    aabb: Option<&opc_aabb>,
    model: Option<&opc_model>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    unsafe { collide(collider, cache, aabb, model, None, model_world) }
}

/// Leaves the triangles that a box touches in `cache->touched`. The matrices place the two, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_obb_collide(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    obb: Option<&opc_obb>,
    model: Option<&opc_model>,
    obb_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    unsafe { collide(collider, cache, obb, model, obb_world, model_world) }
}

/// Leaves the triangles that a capsule touches in `cache->touched`: OPCODE's LSSCollider. The matrices place the two,
/// and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_capsule_collide(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    capsule: Option<&opc_capsule>,
    model: Option<&opc_model>,
    capsule_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the collider.
    unsafe { collide(collider, cache, capsule, model, capsule_world, model_world) }
}

/// Leaves in `cache->touched` the triangles that no one plane excludes by itself. The planes are in world space, and
/// there may be any number of them. The matrix may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_planes_collide(
    collider: Option<&mut opc_collider>,
    cache: Option<&mut opc_volume_cache>,
    planes: *const opc_plane,
    plane_count: usize,
    model: Option<&opc_model>,
    model_world: Option<&opc_matrix>,
) -> opc_status {
    // SAFETY: the caller vouches for the planes and the collider.
    unsafe {
        let planes = || Ok(opc_plane::native_slice(array(planes, plane_count, "the array of planes")?).into());
        search(collider, cache, model, model_world, planes)
    }
}
