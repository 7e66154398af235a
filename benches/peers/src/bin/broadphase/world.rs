//! Boxes of about a metre that drift at walking speed in a closed room, at 60 frames a second.

use std::collections::HashMap;

use opcode::Aabb;
use opcode::glam::{IVec3, Vec3};

/// Gives each box about two neighbours.
const VOLUME_PER_BOX: f32 = 4.0;
const SMALLEST_SIDE: f32 = 0.5;
const LARGEST_SIDE: f32 = 1.5;
/// Along each axis, in a frame. A moving box leaves its margin about every third frame.
const TOP_SPEED: f32 = 0.03;

pub struct World {
    pub boxes: Vec<Aabb>,
    /// Of the first boxes. The rest stand still.
    velocities: Vec<Vec3>,
    width: f32,
}

impl World {
    pub fn new(count: usize, moving: usize) -> Self {
        let mut state = 1u64;
        let mut random = || {
            Vec3::from([(); 3].map(|()| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
                (state >> 40) as f32 / (1 << 24) as f32
            }))
        };
        let width = (count as f32 * VOLUME_PER_BOX).cbrt();
        let random_box = |_| {
            let min = random() * width;
            Aabb::new(min, min + SMALLEST_SIDE + random() * (LARGEST_SIDE - SMALLEST_SIDE))
        };
        let boxes = (0..count).map(random_box).collect();
        Self { boxes, velocities: (0..moving).map(|_| (random() * 2.0 - 1.0) * TOP_SPEED).collect(), width }
    }

    /// Moves on by a frame, and returns the boxes that move.
    pub fn advance(&mut self) -> &[Aabb] {
        for (bounds, velocity) in self.boxes.iter_mut().zip(&mut self.velocities) {
            let next = bounds.min + *velocity;
            let leaves_room = next.cmplt(Vec3::ZERO) | next.cmpgt(Vec3::splat(self.width));
            *velocity = Vec3::select(leaves_room, -*velocity, *velocity);
            *bounds = Aabb::new(bounds.min + *velocity, bounds.max + *velocity);
        }
        &self.boxes[..self.velocities.len()]
    }

    /// Found with a grid, which shares nothing with any of the trees.
    pub fn true_overlaps(&self) -> Vec<[u32; 2]> {
        let mut cells: HashMap<IVec3, Vec<u32>> = HashMap::new();
        let mut pairs = Vec::new();
        for (id, bounds) in (0..).zip(&self.boxes) {
            let cell = (bounds.min / (LARGEST_SIDE * 1.01)).floor().as_ivec3();
            let around = (0..27).map(|i| cell + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1);
            let earlier = around.filter_map(|cell| cells.get(&cell)).flatten();
            pairs.extend(
                earlier.filter(|&&other| self.boxes[other as usize].overlaps(bounds)).map(|&other| [other, id]),
            );
            cells.entry(cell).or_default().push(id);
        }
        pairs
    }
}
