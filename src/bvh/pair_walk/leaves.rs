//! The second stage of the walk that wants all pairs, which pairs the triangles of leaves.
//!
//! Each of the first leaf is known by its box, and each of the second by its hull, which is far tighter than a turned
//! box. A leaf meets several others within a short while, so its hulls are kept.

use glam::Vec3;

use super::AllPairs;
use crate::bvh::pair_step::{Side, Tree};
use crate::bvh::{Stored, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Boxes, Hulls};
use crate::memory::{Memo, MemoPlaces, Stack, places};
use crate::simd::*;

/// The pairs of leaves that go through each step together.
const GROUP: usize = 24;

/// The fewest hulls that are tested in a row. Each may add a whole batch of triangles, and one more pads them.
const MIN_RUN: usize = 47;
/// The batches of triangles that wait before they are tested.
const WAITING_BATCHES: usize = 32;
const TRIANGLE_ROWS: usize = (WAITING_BATCHES + MIN_RUN + 1) * WIDTH;

type Triangles<'a> = Queue<'a, 2, TRIANGLE_ROWS>;

/// The first sides of some pairs of leaves, and the second.
type Sides<'a> = [&'a [u32]; 2];

pub(super) struct LeafPairer<'a> {
    trees: &'a [Tree<'a>; 2],
    hulls: Memo<'a, Hulls>,
    triangles: Triangles<'a>,
}

/// Two leaves, ready for testing each hull of the second against the boxes of the first.
#[derive(Clone, Copy)]
struct Meeting<'a, S: Simd> {
    boxes: Boxes<S>,
    ids: &'a [u32; WIDTH],
    lanes: LaneMask,
    hulls: &'a Hulls,
}

impl<'a> LeafPairer<'a> {
    #[inline(always)]
    pub fn new(trees: &'a [Tree; 2], triangles: Triangles<'a>, hulls: &'a mut MemoPlaces<Hulls>) -> Self {
        Self { trees, hulls: Memo::new(hulls), triangles }
    }

    /// Pairs the triangles of these leaves. Some are left waiting for [`Self::flush`].
    ///
    /// The triangles for one group's hulls are on their way from memory while the group before is paired.
    #[inline(always)]
    pub fn pair<S: Simd>(&mut self, simd: S, mut rest: Sides, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
        for (tree, sides) in self.trees.iter().zip(rest).filter(|(tree, _)| tree.is_large()) {
            sides.iter().for_each(|&side| prefetch_item(tree.leaves, Side(side).index()));
        }
        let (mut group, mut id_places): (Sides, _) = ([&[], &[]], places());
        while !(rest[1].is_empty() && group[1].is_empty()) {
            let mut unread = Stack::new(&mut id_places);
            if self.trees[1].is_large() {
                self.list_unread(simd, rest[1], &mut unread);
                query.second_reader().prefetch_indices(unread.as_flattened());
            }
            if !group[1].is_empty() {
                outlined!(
                    simd,
                    match self.trees[0].scale {
                        None => self.pair_group(simd, group, None, query, visits),
                        Some(scale) => self.pair_group(simd, group, Some(scale), query, visits),
                    }
                )?;
            }
            if self.trees[1].is_huge() {
                query.second_reader().prefetch_vertices(unread.as_flattened());
            }
            let count = outlined!(simd, self.make_hulls(simd, rest[1], query))?;
            (group, rest) = (rest.map(|sides| &sides[..count]), rest.map(|sides| &sides[count..]));
        }
        Ok(())
    }

    /// The triangles of the next group's second leaves that have no hulls yet.
    #[inline(always)]
    fn list_unread<S: Simd>(&self, simd: S, sides: &[u32], unread: &mut Stack<[u32; WIDTH], GROUP>) {
        let mut listed = 0_u64;
        for &side in sides.iter().take(GROUP) {
            let (index, bit) = (Side(side).index(), 1 << (Side(side).index() as u32 % u64::BITS));
            let is_unread = !self.hulls.has(index as u32) & (listed & bit == 0);
            unread.push_if(is_unread, self.trees[1].leaves[index].view().named(simd));
            listed |= bit;
        }
    }

    /// Makes sure of the hulls of the first few of these leaves, and returns their number.
    #[inline(always)]
    fn make_hulls<S: Simd>(&mut self, simd: S, sides: &[u32], query: &impl AllPairs) -> Result<usize, Stop> {
        let leaves = self.trees[1].leaves;
        self.hulls.cover(
            sides.iter().take(GROUP).map(|&side| Side(side).index() as u32),
            #[inline(always)]
            |index| {
                let leaf = leaves[index as usize].view();
                query.hulls(simd, &leaf.named(simd), leaf.present_lanes(simd))
            },
        )
    }

    /// `scale` is the first tree's. It is an argument so that the usual lack of one can be a constant.
    #[inline(always)]
    fn pair_group<S: Simd>(
        &mut self,
        simd: S,
        sides: Sides,
        scale: Option<&Vec3>,
        query: &mut impl AllPairs,
        visits: &mut Visits,
    ) -> Flow {
        let (mut meeting_places, mut near_rows) = (places::<_, GROUP>(), storage::<1, { GROUP * WIDTH }>());
        let (mut meetings, mut near) = (Stack::new(&mut meeting_places), Queue::new(&mut near_rows));
        let (leaves, hulls, mut numbers) =
            (self.trees[0].leaves, &self.hulls, u32x8::from_fn(simd, |lane| lane as u32));
        for (&first, &second) in sides[0].iter().zip(sides[1]).take(GROUP) {
            let (first, second) = (Side(first), Side(second));
            let (leaf, hulls) = (leaves[first.index()].view(), hulls.get(second.index() as u32));
            let around = leaf.scaled_bounds(simd, scale);
            let (boxes, lanes) = (leaf.scaled_boxes(simd, scale), leaf.present_lanes(simd) & first.lanes());
            meetings.push(Meeting { boxes, ids: leaf.words(), lanes, hulls });
            near.push_lanes([numbers], hulls.near_any(simd, &around) & second.lanes());
            numbers += WIDTH as u32;
        }
        visits.boxes += WIDTH * (meetings.len() + near.len());

        let mut triangles = self.triangles.lend();
        let mut rest = near.column(0);
        while !rest.is_empty() {
            if !triangles.has_room_for(MIN_RUN + 1) {
                flush(simd, &mut triangles, query, visits)?;
            }
            let numbers;
            (numbers, rest) = rest.split_at(rest.len().min(triangles.room() / WIDTH - 1));
            a_turn_apart(
                numbers,
                (u32x8::splat(simd, 0), 0, 0),
                #[inline(always)]
                |&number| {
                    let (Meeting { boxes, lanes, hulls, ids }, lane) =
                        (&meetings[number as usize / WIDTH], number as usize % WIDTH);
                    (u32x8::load_array_ref(simd, ids), hulls.ids[lane], hulls.near(simd, lane, boxes) & lanes)
                },
                #[inline(always)]
                |(firsts, second, lanes)| triangles.push_tagged(firsts, second, lanes),
            );
        }
        Ok(())
    }

    /// Shows the query the pairs of triangles that wait.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
        flush(simd, &mut self.triangles, query, visits)
    }
}

#[inline(always)]
fn flush<S: Simd, Q: AllPairs>(simd: S, triangles: &mut Triangles, query: &mut Q, visits: &mut Visits) -> Flow {
    let (count, [firsts, seconds]) = (triangles.len(), triangles.padded());
    visits.triangles += count;
    outlined!(simd, move {
        for (index, (firsts, seconds)) in firsts.chunks(Q::BATCHES).zip(seconds.chunks(Q::BATCHES)).enumerate() {
            query.test_batches(simd, [firsts, seconds], count - index * Q::BATCHES * WIDTH)?;
        }
        Flow::Ok(())
    })?;
    triangles.clear();
    Ok(())
}
