//! A model's tree as plain binary nodes, for engines that walk it themselves or upload it.

use glam::Vec3;

use crate::bvh::{Bvh, Link};
use crate::geometry::Boxes;
use crate::mesh::Reader;
use crate::simd::*;
use crate::{Aabb, Body, List, Mesh, Model, Result};

/// A node of a [`FlatTree`], in 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct FlatNode {
    /// The tight box around its finite triangles. It is empty if it has none.
    pub bounds: Aabb,
    /// For a branch, the first of its two children, which are side by side and after it. For a leaf, where its
    /// triangles start in [`FlatTree::triangles`].
    pub first: u32,
    /// The number of a leaf's triangles, from 1 to 4, or 0 for a branch.
    pub count: u32,
}

/// A binary tree with the shape of a model's own. It is a copy, so make another after a refit.
#[derive(Debug, Default)]
#[repr(C)]
#[non_exhaustive]
pub struct FlatTree {
    /// The root is the first.
    pub nodes: List<FlatNode>,
    /// Each triangle's number once, in the order of the leaves.
    pub triangles: List<u32>,
}

const MAX_LEAF: usize = 4;

/// Some of the children of one wide node, which a binary node is yet to be made of.
#[derive(Clone, Copy)]
struct Group {
    node: usize,
    link: Link,
    lanes: LaneMask,
}

impl FlatTree {
    /// Flattens the tree of a model, whose mesh this must be.
    pub fn new(model: &Model, mesh: &Mesh) -> Result<Self> {
        Body::new(model, mesh).triangles()?;
        let mut tree = Self { nodes: List::new(), triangles: List::with_capacity(model.triangle_count())? };
        tree.lay_out(model.bvh())?;
        tree.fit(Reader::new(mesh)?)?;
        Ok(tree)
    }

    fn lay_out(&mut self, bvh: &Bvh) -> Result<()> {
        const BLANK: FlatNode = FlatNode { bounds: Aabb::EMPTY, first: 0, count: 0 };
        let whole = |node: usize, link: Link| {
            let wide = bvh.node(link);
            let count = if link.is_leaf() { wide.primitives().count() } else { wide.children().count() };
            Group { node, link, lanes: first_lanes(count) }
        };
        let mut waiting = List::from_slice(&[whole(0, bvh.root())])?;
        self.nodes.push(BLANK)?;
        while let Some(Group { node, link, lanes }) = waiting.pop() {
            let (wide, count) = (bvh.node(link), lanes.count_ones());
            if link.is_leaf() && count as usize <= MAX_LEAF {
                self.nodes[node] = FlatNode { first: self.triangles.len() as u32, count, ..BLANK };
                for (_, triangle) in wide.primitives().enumerate().filter(|(lane, _)| lanes >> lane & 1 != 0) {
                    self.triangles.push(triangle)?;
                }
            } else if count == 1 {
                let child = wide.children().nth(lanes.trailing_zeros() as usize);
                child.map_or(Ok(()), |child| waiting.push(whole(node, child)))?;
            } else {
                let boxes = dispatch!(simd => Boxes::to_array(wide.boxes(simd)));
                let lower = split(&boxes, lanes, if link.is_leaf() { MAX_LEAF } else { WIDTH });
                let first = self.nodes.len();
                self.nodes[node].first = first as u32;
                self.nodes.extend_from_slice(&[BLANK; 2])?;
                waiting.push(Group { node: first + 1, link, lanes: lanes & !lower })?;
                waiting.push(Group { node: first, link, lanes: lower })?;
            }
        }
        Ok(())
    }

    fn fit(&mut self, reader: Reader) -> Result<()> {
        for index in (0..self.nodes.len()).rev() {
            let (first, count) = (self.nodes[index].first as usize, self.nodes[index].count as usize);
            let mut bounds = Aabb::EMPTY;
            if count == 0 {
                bounds = self.nodes[first].bounds.union(&self.nodes[first + 1].bounds);
            }
            for place in first..first + count {
                // Adding zero gives every zero the same sign, whichever one a minimum chooses.
                let [a, b, c] = reader.triangle(self.triangles[place])?.map(|corner| corner + 0.0);
                if [a, b, c].into_iter().all(Vec3::is_finite) {
                    bounds = bounds.union(&Aabb::new(a.min(b).min(c), a.max(b).max(c)));
                }
            }
            self.nodes[index].bounds = bounds;
        }
        Ok(())
    }
}

/// Parts two or more boxes along an axis, with at most `most` on a side, for the least area. Returns the lower side.
fn split(boxes: &[Aabb; WIDTH], lanes: LaneMask, most: usize) -> LaneMask {
    let cost = |side: LaneMask| {
        let size = each_lane(side).fold(Aabb::EMPTY, |all, lane| all.union(&boxes[lane])).extents().as_dvec3();
        (size.x * size.y + size.y * size.z + size.z * size.x) * f64::from(side.count_ones())
    };
    let (count, mut best) = (lanes.count_ones() as usize, (0, f64::INFINITY));
    for axis in 0..3 {
        let mut order = [0; WIDTH];
        order.iter_mut().zip(each_lane(lanes)).for_each(|(place, lane)| *place = lane);
        let center = |lane: usize| boxes[lane].center()[axis];
        order[..count].sort_unstable_by(|&a, &b| center(a).total_cmp(&center(b)).then(a.cmp(&b)));
        let mut lower = 0;
        for size in 1..count {
            lower |= 1 << order[size - 1];
            let total = cost(lower) + cost(lanes & !lower);
            if size.max(count - size) <= most && (best.0 == 0 || total < best.1) {
                best = (lower, total);
            }
        }
    }
    best.0
}
