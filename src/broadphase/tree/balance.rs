//! Rotations: for a small area wherever the tree is low, and for a bounded height where it is not.
//!
//! A good tree is often lopsided, with a floor or a stray box beside all the rest. So nodes up to [`FREE_HEIGHT`] take
//! any shape. In a higher one the children's heights differ by at most [`MAX_LEAN`], so the fewest leaves under a
//! height are N(h) = N(h - 1) + N(h - 3), which passes `MAX_OBJECTS` before h reaches `MAX_HEIGHT`.

use super::{MAX_HEIGHT, MAX_OBJECTS, Tree};

const FREE_HEIGHT: u32 = 40;
const MAX_LEAN: u32 = 2;

const _: () = {
    let mut fewest_leaves = [0; MAX_HEIGHT + 1];
    let mut height = 0;
    while height <= MAX_HEIGHT {
        fewest_leaves[height] = if height <= FREE_HEIGHT as usize {
            height + 1
        } else {
            fewest_leaves[height - 1] + fewest_leaves[height - 1 - MAX_LEAN as usize]
        };
        height += 1;
    }
    assert!(fewest_leaves[MAX_HEIGHT] > MAX_OBJECTS);
};

impl Tree {
    /// Improves a node whose children are in order, and brings its place up to date. Returns whether that changed.
    #[inline]
    pub(super) fn settle(&mut self, node: u32) -> bool {
        let [first, second] = self.children(node);
        match first.height().max(second.height()) + 1 {
            1 => {}
            // A rotation adds at most 1 to the height.
            2..FREE_HEIGHT => self.rotate_for_area(node),
            _ => self.rotate_for_height(node),
        }
        let place = self.node_places[node as usize];
        let (old, new) = (self.subtree(place), self.summary(node));
        self.put(place, new);
        old.child != new.child || old.categories != new.categories
    }

    pub(super) fn leans_too_far(&self, node: u32) -> bool {
        let [first, second] = self.children(node).map(|child| child.height());
        first.max(second) >= FREE_HEIGHT && first.abs_diff(second) > MAX_LEAN
    }

    /// Makes the best of the four swaps of a child with a child of its sibling, if that shrinks the sibling.
    #[inline(always)]
    fn rotate_for_area(&mut self, node: u32) {
        let children = self.children(node);
        let (mut best_gain, mut best_swap) = (0.0, None);
        for side in 0..2 {
            let (sinking, sibling) = (children[side].bounds(), &children[1 - side]);
            if sibling.is_leaf() {
                continue;
            }
            let cost = sibling.bounds().cost();
            for (staying_side, staying) in (0..).zip(self.children(sibling.node())) {
                let gain = cost - sinking.union(staying.bounds()).cost();
                if gain > best_gain {
                    best_gain = gain;
                    best_swap = Some((2 * node + side as u32, 2 * sibling.node() + 1 - staying_side));
                }
            }
        }
        if let Some((sinking, rising)) = best_swap {
            self.swap(sinking, rising);
            self.put(sinking ^ 1, self.summary(rising / 2));
        }
    }

    /// Swaps the lower child with the higher child of its sibling, and so on downwards: the join of two AVL trees.
    #[cold]
    fn rotate_for_height(&mut self, node: u32) {
        if self.leans_too_far(node) {
            let higher_place = |node: u32| {
                let [first, second] = self.children(node);
                2 * node + u32::from(second.height() > first.height())
            };
            let higher = higher_place(node);
            let sibling = self.child(higher).node();
            self.swap(higher ^ 1, higher_place(sibling));
            self.rotate_for_height(sibling);
            self.put(higher, self.summary(sibling));
        }
    }

    fn swap(&mut self, first: u32, second: u32) {
        let moving = self.subtree(first);
        self.put(first, self.subtree(second));
        self.put(second, moving);
    }
}
