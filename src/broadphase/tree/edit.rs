//! Inserting, removing and changing one leaf, and refitting after many changes.

use super::{Child, MOVED, Marks, ROOT, Subtree, Tree};
use crate::broadphase::{Bounds, prefetch};

impl Tree {
    /// Adds a leaf, for which there must be room.
    pub fn insert(&mut self, leaf: Subtree) {
        self.leaf_count += 1;
        if self.leaf_count == 1 {
            return self.put(ROOT, leaf);
        }
        let place = self.best_sibling(leaf.child.bounds());
        let node = self.take_free_node();
        self.put(2 * node, self.subtree(place));
        self.put(2 * node + 1, leaf);
        self.node_places[node as usize] = place;
        self.settle_upwards(node);
    }

    /// Takes a leaf out. Its sibling takes their parent's place.
    pub fn remove(&mut self, id: u32) {
        self.leaf_count -= 1;
        let place = self.leaf_places[id as usize];
        if place == ROOT {
            *self.child_mut(ROOT) = Child::VACANT;
            return;
        }
        let parent_place = self.node_places[place as usize / 2];
        self.put(parent_place, self.subtree(place ^ 1));
        self.free_node(place / 2);
        self.settle_upwards(parent_place / 2);
    }

    /// Gives a leaf a new box and more marks where it is. Its ancestors only grow, until a refit.
    #[inline]
    pub fn enlarge(&mut self, id: u32, bounds: Bounds, marks: Marks) {
        let mut place = self.leaf_places[id as usize];
        let leaf = self.child_mut(place);
        *leaf = leaf.with(bounds, leaf.marks() | marks);
        while place != ROOT {
            place = self.node_places[place as usize / 2];
            let ancestor = self.child_mut(place);
            if ancestor.bounds().contains(bounds) & (ancestor.marks() & marks == marks) {
                break;
            }
            *ancestor = ancestor.with(ancestor.bounds().union(bounds), ancestor.marks() | marks);
        }
    }

    pub fn set_categories(&mut self, id: u32, categories: u64) {
        let mut place = self.leaf_places[id as usize];
        let bits = self.categories.as_flattened_mut();
        bits[place as usize] = categories;
        while place != ROOT {
            let both = bits[place as usize] | bits[place as usize ^ 1];
            place = self.node_places[place as usize / 2];
            bits[place as usize] = both;
        }
    }

    /// Unmarks the [`MOVED`] leaves, gives each the box that `bounds_of` returns, and shrinks their ancestors to fit.
    ///
    /// `moved_nodes` is what [`Tree::list_marked`] gave for that mark. `owners` has an element for each leaf's number.
    pub fn refit<T>(&mut self, moved_nodes: &[u32], owners: &mut [T], bounds_of: impl Fn(u32, &mut T) -> Bounds) {
        const BATCH: usize = 32;
        let is_moved_leaf = |child: &Child| child.is_leaf() & (child.marks() & MOVED != 0);
        let refit_leaf = |leaf: &mut Child, owners: &mut [T]| {
            *leaf = leaf.with(bounds_of(leaf.id(), &mut owners[leaf.id() as usize]), leaf.marks() & !MOVED);
        };
        let mut upcoming = moved_nodes.rchunks(BATCH).skip(1);
        for batch in moved_nodes.rchunks(BATCH) {
            let (mut leaves, mut leaf_count) = ([ROOT; 2 * BATCH], 0);
            for place in batch.iter().flat_map(|node| [2 * node, 2 * node + 1]) {
                leaves[leaf_count] = place;
                leaf_count += usize::from(is_moved_leaf(self.child(place)));
            }
            leaves[..leaf_count].iter().for_each(|&place| prefetch(owners, self.child(place).id() as usize));
            upcoming.next().into_iter().flatten().for_each(|&node| prefetch(&self.nodes, node as usize));
            leaves[..leaf_count].iter().for_each(|&place| refit_leaf(self.child_mut(place), owners));
            for &node in batch.iter().rev() {
                *self.child_mut(self.node_places[node as usize]) = Child::parent(node, self.children(node));
            }
        }
        if self.root().is_some_and(is_moved_leaf) {
            refit_leaf(self.child_mut(ROOT), owners);
        }
    }

    fn settle_upwards(&mut self, mut node: u32) {
        while node != ROOT / 2 && self.settle(node) {
            node = self.node_places[node as usize] / 2;
        }
    }

    /// The place whose subtree it costs least to pair with a new leaf, along one path from the root.
    ///
    /// Pairing costs the area of the new parent, plus the growth of every ancestor. So pairing with anything below a
    /// child costs at least that child's growth plus the leaf's own area. Costs are kept relative to the current node,
    /// so that the growth of a vast ancestor does not drown the differences further down.
    fn best_sibling(&self, leaf: Bounds) -> u32 {
        let (leaf_cost, leaf_center) = (leaf.cost(), leaf.center());
        let cost_and_growth = |child: &Child| {
            let cost = child.bounds().union(leaf).cost();
            (cost, if child.is_leaf() { f32::INFINITY } else { cost - child.bounds().cost() })
        };
        let tie_break = |child: &Child| ((child.bounds().center() - leaf_center).abs().max_element(), child.height());

        let (mut current, mut best) = (self.child(ROOT), ROOT);
        let (mut best_cost, mut growth) = cost_and_growth(current);
        // Among equal costs a leaf is the best sibling, or equal boxes would make a chain.
        while growth + leaf_cost < best_cost || growth + leaf_cost == best_cost && !self.child(best).is_leaf() {
            best_cost -= growth;
            let children = self.children(current.node());
            let options = [cost_and_growth(&children[0]), cost_and_growth(&children[1])];
            for (place, (cost, _)) in (2 * current.node()..).zip(options) {
                if cost < best_cost || cost == best_cost && !self.child(best).is_leaf() {
                    (best, best_cost) = (place, cost);
                }
            }
            let [(_, first), (_, second)] = options;
            let side = if first == second { tie_break(&children[1]) < tie_break(&children[0]) } else { second < first };
            (current, growth) = (&children[usize::from(side)], first.min(second));
        }
        best
    }
}
