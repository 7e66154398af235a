//! Checking a tree against its primitives.

use super::{Bvh, Link, Primitives};
use crate::simd::*;
use crate::{Aabb, Error, List, Result};

impl Bvh {
    /// Checks that each primitive is in exactly one leaf, and inside every box above it.
    pub fn validate(&self, primitives: impl Primitives) -> Result<()> {
        let mut seen = List::filled(self.primitive_count(), false)?;
        let mut pending = List::from_slice(&[(self.root, Aabb::new(glam::Vec3::MIN, glam::Vec3::MAX))])?;
        while let Some((link, above)) = pending.pop() {
            let node = self.node(link);
            let boxes: [Aabb; WIDTH] = dispatch!(simd => node.boxes(simd).to_array());
            let within = |lane: usize| Aabb::new(above.min.max(boxes[lane].min), above.max.min(boxes[lane].max));
            if !link.is_leaf() {
                node.children()
                    .enumerate()
                    .try_for_each(|(lane, child): (_, Link)| pending.push((child, within(lane))))?;
                continue;
            }
            for (lane, id) in node.primitives().enumerate() {
                let fault = |why| Err(Error::InvalidElement { what: "triangle", index: id as usize, why });
                let bounds = dispatch!(simd => primitives.boxes(simd, &[id; WIDTH], 1).map(|(boxes, _)| boxes.get(0)))?;
                if std::mem::replace(&mut seen[id as usize], true) {
                    return fault("is in the tree twice");
                }
                let enclosed = node.words()[lane] == id && within(lane).contains(&bounds);
                if !enclosed && !bounds.is_empty() {
                    return fault("is outside its box: it has moved since the model was built or refitted");
                }
            }
        }
        match seen.iter().position(|&seen| !seen) {
            Some(index) => Err(Error::InvalidElement { what: "triangle", index, why: "is not in the tree" }),
            None => Ok(()),
        }
    }
}
