//! Splitting sorted primitives in two, again and again, while keeping them sorted.

use super::collapse::Binary;
use super::progress::PASSES_TO_SPLIT;
use super::split::{Split, Splitter};
use super::{Bounds, GRAIN, Plan, Progress};
use crate::simd::WIDTH;
use crate::threads::join;
use crate::{List, Result};

/// From this depth on, every split is in the middle. That bounds the depth, and the time, on any input.
const MAX_CHOSEN_DEPTH: usize = 40;
const _: () = assert!(MAX_CHOSEN_DEPTH + (crate::MAX_TRIANGLES.ilog2() as usize) < crate::bvh::MAX_DEPTH);

/// The binary tree in post-order: a branch comes straight after its second child.
pub(super) fn binary_tree(
    bounds: &[Bounds],
    mut orders: [List<u32>; 3],
    plan: &Plan,
    progress: &Progress,
) -> Result<List<Binary>> {
    let mut spare = List::filled(bounds.len(), 0)?;
    let set = Set { orders: orders.each_mut().map(|order| &mut order[..]), spare: &mut spare };
    let tasks = plan.threads.map_or(1, |threads| 4 * threads.count());
    let mut builder = Builder::new(bounds, plan, progress, (bounds.len() / tasks).max(GRAIN), set.len())?;
    builder.subdivide(set, 0, false)?;
    Ok(builder.nodes)
}

/// Some primitives, in order along each axis, and as much working room.
struct Set<'a> {
    orders: [&'a mut [u32]; 3],
    spare: &'a mut [u32],
}

impl<'a> Set<'a> {
    fn len(&self) -> usize {
        self.spare.len()
    }

    /// `goes_first` is working room, with an entry for every primitive of the mesh.
    #[inline(never)]
    fn divide(mut self, Split { axis, at }: Split, goes_first: &mut [bool]) -> (Self, Self) {
        // A leaf needs only the first order.
        self.orders.swap(0, axis);
        if at.max(self.len() - at) > WIDTH {
            let [sorted, others @ ..] = &mut self.orders;
            sorted[..at].iter().for_each(|&id| goes_first[id as usize] = true);
            sorted[at..].iter().for_each(|&id| goes_first[id as usize] = false);
            for order in others {
                partition(order, self.spare, goes_first);
            }
        }
        let ([x, y, z], spare) = (self.orders.map(|order| order.split_at_mut(at)), self.spare.split_at_mut(at));
        (Self { orders: [x.0, y.0, z.0], spare: spare.0 }, Self { orders: [x.1, y.1, z.1], spare: spare.1 })
    }
}

/// Moves some ids to the front, keeping the order on each side. Writing each to both sides saves a branch.
#[inline(always)]
fn partition(order: &mut [u32], spare: &mut [u32], goes_first: &[bool]) {
    let mut firsts = 0;
    for index in 0..order.len() {
        let id = order[index];
        order[firsts] = id;
        spare[index - firsts] = id;
        firsts += usize::from(goes_first[id as usize]);
    }
    let rest = &mut order[firsts..];
    rest.copy_from_slice(&spare[..rest.len()]);
}

/// Builds one subtree, on one thread at a time.
struct Builder<'a> {
    bounds: &'a [Bounds],
    plan: &'a Plan<'a>,
    progress: &'a Progress<'a>,
    /// A larger set gives one of its sides to a builder of its own.
    task_size: usize,
    splitter: Splitter,
    goes_first: List<bool>,
    nodes: List<Binary>,
}

impl<'a> Builder<'a> {
    fn new(
        bounds: &'a [Bounds],
        plan: &'a Plan,
        progress: &'a Progress,
        task_size: usize,
        count: usize,
    ) -> Result<Self> {
        let (goes_first, nodes) = (List::filled(bounds.len(), false)?, List::with_capacity(count / 3 + 1)?);
        Ok(Self { bounds, plan, progress, task_size, splitter: Splitter::NEW, goes_first, nodes })
    }

    /// Appends the set's subtree, and returns its box. `counted` says that the set's progress is reported further up.
    fn subdivide(&mut self, set: Set, depth: usize, counted: bool) -> Result<Bounds> {
        let count = set.len();
        if !counted && count <= GRAIN {
            self.progress.advance(count * PASSES_TO_SPLIT)?;
        }
        if count <= WIDTH {
            self.nodes.push(Binary::leaf(set.orders[0]))?;
            return Ok(Bounds::around(self.bounds, set.orders[0].iter()));
        }

        let split = match depth < MAX_CHOSEN_DEPTH {
            true => self.splitter.choose(self.bounds, set.orders.each_ref().map(|order| &order[..]), self.plan.packing),
            false => Split::middle(count),
        };
        let (first, second) = set.divide(split, &mut self.goes_first);
        let (bounds, second_start) = if count > self.task_size && first.len().min(second.len()) > GRAIN {
            self.subdivide_side_by_side(first, second, depth + 1)?
        } else {
            let first = self.subdivide(first, depth + 1, count <= GRAIN)?;
            let second_start = self.nodes.len();
            (first.with(&self.subdivide(second, depth + 1, count <= GRAIN)?), second_start)
        };
        self.nodes.push(Binary::branch(&self.nodes, second_start, bounds.area()))?;
        Ok(bounds)
    }

    /// Returns the box around both sets, and where the second's nodes start.
    #[inline(never)]
    fn subdivide_side_by_side(&mut self, first: Set, second: Set, depth: usize) -> Result<(Bounds, usize)> {
        let Self { bounds, plan, progress, task_size, .. } = *self;
        let (first, second) = join(
            plan.threads,
            || self.subdivide(first, depth, false),
            || -> Result<_> {
                let mut builder = Builder::new(bounds, plan, progress, task_size, second.len())?;
                Ok((builder.subdivide(second, depth, false)?, builder.nodes))
            },
        );
        let (first, (second, nodes), second_start) = (first?, second?, self.nodes.len());
        self.nodes.extend_from_slice(&nodes)?;
        Ok((first.with(&second), second_start))
    }
}
