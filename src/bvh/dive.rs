//! The walk's first stage for a query that goes depth first. It stops at the first leaves that it meets.

use super::walk::reach_branch;
use super::{BoxTest, MAX_DEPTH, Node, Stored};
use crate::simd::*;

/// The branches of a dive, deepest on top. Its finds are leaves.
pub(super) type Pending<'a> = Pile<'a, PENDING_ROWS>;

/// No depth ever has more than the children of two branches.
pub(super) const PENDING_ROWS: usize = 2 * WIDTH * (MAX_DEPTH + 1);

/// Goes on until it has found leaves, or nothing is pending. Returns the number of branches that it opened.
///
/// They are opened two at a time, since the processor tests the second while it waits for the first.
#[inline(always)]
pub(super) fn dive<S: Simd>(simd: S, nodes: &[impl Stored], pending: &mut Pending, test: &impl BoxTest) -> usize {
    let mut opened = 0;
    while pending.advance(
        #[inline(always)]
        |link| {
            opened += 1;
            open(simd, &reach_branch(nodes, link), test)
        },
    ) {}
    opened
}

/// The same from the root, when nothing is pending yet.
#[inline(always)]
pub(super) fn dive_from_root<S: Simd>(
    simd: S,
    nodes: &[impl Stored],
    pending: &mut Pending,
    test: &impl BoxTest,
) -> usize {
    pending.begin(open(simd, &nodes[0].view(), test));
    1 + dive(simd, nodes, pending, test)
}

#[inline(always)]
fn open<S: Simd>(simd: S, branch: &Node, test: &impl BoxTest) -> Fork<S> {
    branch.fork(simd, test.test_boxes(simd, branch).0)
}
