//! Box pruning: the overlapping pairs of boxes that are given afresh each time.

use std::ops::Deref;

use super::lists::opc_pair_list;
use super::pointers::{Mirror, array, required};
use super::shapes::{opc_aabb, opc_bounds};
use super::status::{guard, opc_status};
use crate::broadphase::{self, Listing, MAX_OBJECTS};
use crate::{Aabb, Error, List, Result};

/// The most boxes in one `opc_box_array`, and the most objects in a dynamic tree.
pub const OPC_MAX_OBJECTS: usize = 100_000_000;
const _: () = assert!(OPC_MAX_OBJECTS == MAX_OBJECTS);

/// The caller's boxes, in one of two forms. The pointer of the other form must be null. This layout will never change.
///
/// A box may be infinite. An inverted one, or one with a NaN, is refused.
#[repr(C)]
pub struct opc_box_array {
    /// `count` boxes.
    pub bounds: *const opc_bounds,
    /// `count` pointers to boxes, as OPCODE takes them.
    pub pointers: *const *const opc_aabb,
    pub count: usize,
}

/// The caller's boxes as one slice.
pub(super) enum Boxes<'a> {
    InPlace(&'a [Aabb]),
    Gathered(List<Aabb>),
}

impl Boxes<'_> {
    /// # Safety
    /// The pointers in `boxes` must be as its comments say.
    pub unsafe fn read(boxes: Option<&opc_box_array>) -> Result<Self> {
        let &opc_box_array { bounds, pointers, count } = required(boxes, "the box array")?;
        Error::unless_within("boxes", count, MAX_OBJECTS)?;
        if pointers.is_null() {
            // SAFETY: the caller vouches for the array.
            return Ok(Self::InPlace(Mirror::native_slice(unsafe { array(bounds, count, "the array of boxes") }?)));
        }
        Error::unless(bounds.is_null(), "the box array", "has both boxes and pointers")?;
        // SAFETY: the caller vouches for the array and for each pointer, and an optional reference is a pointer.
        let pointers = unsafe { array(pointers.cast::<Option<&opc_aabb>>(), count, "the array of pointers") }?;
        let mut gathered = List::with_capacity(count)?;
        for (index, pointer) in pointers.iter().enumerate() {
            gathered.push(corners(pointer.ok_or(Error::InvalidElement {
                what: "box",
                index,
                why: Error::IS_NULL,
            })?))?;
        }
        Ok(Self::Gathered(gathered))
    }
}

impl Deref for Boxes<'_> {
    type Target = [Aabb];

    fn deref(&self) -> &[Aabb] {
        match self {
            Self::InPlace(boxes) => boxes,
            Self::Gathered(boxes) => boxes,
        }
    }
}

fn corners(aabb: &opc_aabb) -> Aabb {
    Aabb::from_center_extents(*aabb.center.native(), *aabb.extents.native())
}

/// Tells a caller who asked whether the cap on pairs was hit.
pub(super) fn tell_truncation(listing: Listing, truncated: Option<&mut bool>) {
    if let Some(truncated) = truncated {
        *truncated = listing == Listing::Truncated;
    }
}

type Complete = fn(&[Aabb], usize, &mut List<[u32; 2]>) -> Result<Listing>;
type Bipartite = fn(&[Aabb], &[Aabb], usize, &mut List<[u32; 2]>) -> Result<Listing>;

/// # Safety
/// As for [`Boxes::read`].
unsafe fn prune(
    (complete, bipartite): (Complete, Bipartite),
    (first, second): (Option<&opc_box_array>, Option<&opc_box_array>),
    max_pairs: usize,
    pairs: Option<&mut opc_pair_list>,
) -> Result<Listing> {
    let pairs = required(pairs, "the list of pairs")?.native_mut();
    // SAFETY: the caller vouches for both.
    let (first, second) = unsafe { (Boxes::read(first)?, second.map(|boxes| Boxes::read(Some(boxes))).transpose()?) };
    match second {
        None => complete(&first, max_pairs, pairs),
        Some(second) => bipartite(&first, &second, max_pairs, pairs),
    }
}

/// Appends the indices of each two boxes that overlap or touch, once. On failure the list is unchanged.
///
/// If `second` is null, the pairs are within `first`, and `id0 < id1`. Otherwise `id0` is of `first` and `id1` of
/// `second`. At most `max_pairs` are appended; SIZE_MAX sets no limit. `truncated`, which may be null, is set to
/// whether there were more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_box_pruning(
    first: Option<&opc_box_array>,
    second: Option<&opc_box_array>,
    max_pairs: usize,
    pairs: Option<&mut opc_pair_list>,
    truncated: Option<&mut bool>,
) -> opc_status {
    let method: (Complete, Bipartite) = (broadphase::complete_box_pruning, broadphase::bipartite_box_pruning);
    // SAFETY: the caller vouches for the boxes.
    guard(|| unsafe { prune(method, (first, second), max_pairs, pairs) }.map(|all| tell_truncation(all, truncated)))
}

/// As `opc_box_pruning`, but by testing every pair. They come in sorted order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_box_pruning_brute_force(
    first: Option<&opc_box_array>,
    second: Option<&opc_box_array>,
    max_pairs: usize,
    pairs: Option<&mut opc_pair_list>,
    truncated: Option<&mut bool>,
) -> opc_status {
    let method: (Complete, Bipartite) = (broadphase::brute_force_complete, broadphase::brute_force_bipartite);
    // SAFETY: the caller vouches for the boxes.
    guard(|| unsafe { prune(method, (first, second), max_pairs, pairs) }.map(|all| tell_truncation(all, truncated)))
}
