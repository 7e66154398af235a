//! The ways to search for a ray's hits. They are numbers, so that each can have a kernel of its own.

use super::leg::Leg;
use crate::bvh::Bvh;
use crate::{RayCollider, RayMode};

pub(crate) const ALL: u8 = 0;
pub(crate) const FIRST: u8 = 1;
pub(crate) const CLOSEST: u8 = 2;
/// In two [`Leg`]s. Preparing for a second would slow a short ray by 5%.
pub(crate) const CLOSEST_IN_HALVES: u8 = 3;

/// In a smaller tree, a second walk for some rays costs as much as the others save.
const MIN_TRIANGLES_FOR_HALVES: usize = 4096;

/// It rules out halves cheaply, taking the direction to be a unit long, as OPCODE's is. [`Leg`] has the last word.
#[inline(always)]
pub(crate) fn choose(collider: &RayCollider, tree: &Bvh) -> u8 {
    match collider.mode {
        RayMode::All => ALL,
        RayMode::First => FIRST,
        RayMode::Closest if collider.max_distance <= Leg::shortest_halved(tree) => CLOSEST,
        RayMode::Closest if tree.primitive_count() < MIN_TRIANGLES_FOR_HALVES => CLOSEST,
        RayMode::Closest => CLOSEST_IN_HALVES,
    }
}

/// The mode that a way serves.
#[cfg(feature = "capi")]
#[inline(always)]
pub(crate) const fn mode(way: u8) -> RayMode {
    match way {
        ALL => RayMode::All,
        FIRST => RayMode::First,
        CLOSEST | CLOSEST_IN_HALVES => RayMode::Closest,
        _ => unreachable!(),
    }
}

/// `by_way!(way, WAY => expression)` compiles the expression with each way as the constant, and runs the given one's.
macro_rules! by_way {
    ($way:expr, $name:ident => $search:expr) => {
        by_way!($way, $name in [ALL, FIRST, CLOSEST, CLOSEST_IN_HALVES] => $search)
    };
    ($way:expr, $name:ident in [$($value:ident),+] => $search:expr) => {
        match $way {
            $($crate::colliders::ray_way::$value => {
                const $name: u8 = $crate::colliders::ray_way::$value;
                $search
            })+
            _ => unreachable!("every way is listed"),
        }
    };
}
pub(crate) use by_way;

/// `by_packing!(body, PACKED => expression)` does the same for whether the body's rays read a packed model's leaves.
macro_rules! by_packing {
    ($body:expr, $name:ident => $search:expr) => {
        if $body.shows_packed_leaves() {
            const $name: bool = true;
            $search
        } else {
            const $name: bool = false;
            $search
        }
    };
}
pub(crate) use by_packing;
