//! The walk that every query of one shape makes.

use super::{MAX_HEIGHT, ROOT, Tree};
use crate::broadphase::{Bounds, prefetch};

/// How a query that goes by distance continues after an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    /// Goes on as before.
    Continue,
    /// Goes on, but only to objects whose boxes are within this distance. The range never grows.
    Clip(f32),
    /// Ends the query.
    Stop,
}

impl Tree {
    /// Visits the leaves that share a bit with `mask` and are within `limit`, entering the nearer child first.
    ///
    /// `distance` gives nothing for a box that the query misses, and never less for a box than for one around it.
    /// `visit` is given a leaf's number and the current limit.
    #[inline(always)]
    pub fn walk(
        &self,
        mask: u64,
        mut limit: f32,
        distance: impl Fn(Bounds) -> Option<f32>,
        mut visit: impl FnMut(u32, f32) -> Search,
    ) {
        // Category bits are in an array of their own, which a query for everything need not fetch.
        let reach = |place: u32| {
            let is_wanted = || mask == u64::MAX || self.categories.as_flattened()[place as usize] & mask != 0;
            distance(self.child(place).bounds()).filter(|_| is_wanted()).map(|distance| (place, distance))
        };
        let mut postponed = [(ROOT, 0.0); MAX_HEIGHT];
        let mut postponed_count = 0;
        let mut next = self.root().and_then(|_| reach(ROOT));
        loop {
            let Some((place, _)) = next.filter(|&(_, distance)| distance <= limit) else {
                if postponed_count == 0 {
                    return;
                }
                postponed_count -= 1;
                next = Some(postponed[postponed_count]);
                continue;
            };
            let child = self.child(place);
            if child.is_leaf() {
                match visit(child.id(), limit) {
                    Search::Continue => {}
                    Search::Clip(distance) => limit = limit.min(distance),
                    Search::Stop => return,
                }
                next = None;
                continue;
            }
            next = match (reach(2 * child.node()), reach(2 * child.node() + 1)) {
                (Some(first), Some(second)) => {
                    let (near, far) = if second.1 < first.1 { (second, first) } else { (first, second) };
                    prefetch(&self.nodes, self.child(far.0).node() as usize);
                    postponed[postponed_count] = far;
                    postponed_count += 1;
                    Some(near)
                }
                (first, second) => first.or(second),
            };
        }
    }
}
