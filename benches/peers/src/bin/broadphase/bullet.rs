//! Bullet's `btDbvtBroadphase`, which keeps its pairs in a hash table.

use std::collections::HashSet;
use std::ffi::c_void;
use std::ptr;

use opcode::Aabb;
// The bridge is linked into the package's library.
use opcode_peers as _;

use crate::{Contender, MARGIN, ordered};

unsafe extern "C" {
    fn bullet_create(boxes: *const Aabb, count: usize, margin: f32, deferred: bool) -> *mut c_void;
    fn bullet_step(bridge: *mut c_void, boxes: *const Aabb, count: usize);
    fn bullet_pairs(bridge: *mut c_void, pairs: *mut [u32; 2], room: usize) -> usize;
    fn bullet_destroy(bridge: *mut c_void);
}

/// If `DEFERRED` it looks for pairs once a frame, tree against tree, and otherwise at each move.
pub struct Bullet<const DEFERRED: bool> {
    bridge: *mut c_void,
    count: usize,
}

impl<const DEFERRED: bool> Contender for Bullet<DEFERRED> {
    fn new(boxes: &[Aabb]) -> Self {
        // SAFETY: the pointer and the count are a slice's.
        Self { bridge: unsafe { bullet_create(boxes.as_ptr(), boxes.len(), MARGIN, DEFERRED) }, count: boxes.len() }
    }

    fn step(&mut self, moving: &[Aabb]) {
        assert!(moving.len() <= self.count);
        // SAFETY: the bridge is alive, and has a proxy for each box.
        unsafe { bullet_step(self.bridge, moving.as_ptr(), moving.len()) }
    }

    fn pairs(&self) -> HashSet<[u32; 2]> {
        // SAFETY: the bridge is alive, and writes no more than there is room for.
        unsafe {
            let mut pairs = vec![[0; 2]; bullet_pairs(self.bridge, ptr::null_mut(), 0)];
            bullet_pairs(self.bridge, pairs.as_mut_ptr(), pairs.len());
            pairs.into_iter().map(ordered).collect()
        }
    }
}

impl<const DEFERRED: bool> Drop for Bullet<DEFERRED> {
    fn drop(&mut self) {
        // SAFETY: the bridge is alive, and is not used again.
        unsafe { bullet_destroy(self.bridge) }
    }
}
