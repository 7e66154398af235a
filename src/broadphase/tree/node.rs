//! A node: the boxes of two children, in one cache line.

use glam::{Vec3A, Vec4};

use crate::broadphase::Bounds;

/// Flags on a leaf. A parent has those of both its children.
pub(in crate::broadphase) type Marks = u32;

/// The leaf's pairs may have changed since they were last reported.
pub(in crate::broadphase) const MOVED: Marks = 1;
/// The leaf was inserted or given a new box since the last rebuild.
pub(in crate::broadphase) const DISTURBED: Marks = 2;

const MARK_BITS: u32 = 8;
const ALL_MARKS: Marks = (1 << MARK_BITS) - 1;

/// Makes a number below 2²⁹ an ordinary float, on which arithmetic is never slow, as it is on a denormal.
const FLOAT_TAG: u32 = 1 << 30;

/// Hides a number in the fourth lane of a vector.
#[inline(always)]
pub(super) fn pack(vector: Vec3A, number: u32) -> Vec4 {
    vector.extend(f32::from_bits(number | FLOAT_TAG))
}

#[inline(always)]
pub(super) fn unpack(packed: Vec4) -> u32 {
    packed.w.to_bits() & !FLOAT_TAG
}

/// All that a walk needs to know about a leaf or a subtree before it goes there.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::broadphase) struct Child {
    /// The lowest corner, and the link: `id << 1 | 1` for a leaf, or else `node << 2`.
    low: Vec4,
    /// The highest corner, and the height above the marks.
    high: Vec4,
}

impl Child {
    /// No child. Its box overlaps nothing.
    pub(super) const VACANT: Self = Self { low: Self::NO_CORNER, high: Self::NO_CORNER };
    const NO_CORNER: Vec4 = Vec4::new(f32::NAN, f32::NAN, f32::NAN, f32::from_bits(FLOAT_TAG));

    #[inline(always)]
    pub fn leaf(id: u32, bounds: Bounds, marks: Marks) -> Self {
        Self { low: pack(bounds.min, id << 1 | 1), high: pack(bounds.max, marks) }
    }

    /// Stands for `node`, whose children these are.
    #[inline(always)]
    pub(super) fn parent(node: u32, [first, second]: &[Self; 2]) -> Self {
        let bounds = first.bounds().union(second.bounds());
        let height = first.height().max(second.height()) + 1;
        let marks = first.marks() | second.marks();
        Self { low: pack(bounds.min, node << 2), high: pack(bounds.max, height << MARK_BITS | marks) }
    }

    /// The same child with another box and other marks.
    #[inline(always)]
    pub(super) fn with(&self, bounds: Bounds, marks: Marks) -> Self {
        Self { low: pack(bounds.min, self.link()), high: pack(bounds.max, self.height() << MARK_BITS | marks) }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: Vec3A::from_vec4(self.low), max: Vec3A::from_vec4(self.high) }
    }

    #[inline(always)]
    pub(super) fn link(&self) -> u32 {
        unpack(self.low)
    }

    #[inline(always)]
    pub(super) fn is_leaf(&self) -> bool {
        self.link() & 1 != 0
    }

    /// The number of a leaf.
    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.link() >> 1
    }

    /// The node of a child that is no leaf.
    #[inline(always)]
    pub(super) fn node(&self) -> u32 {
        self.link() >> 2
    }

    /// The number of steps down to the farthest leaf.
    #[inline(always)]
    pub(super) fn height(&self) -> u32 {
        unpack(self.high) >> MARK_BITS
    }

    #[inline(always)]
    pub fn marks(&self) -> Marks {
        unpack(self.high) & ALL_MARKS
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Node(pub [Child; 2]);

const _: () = assert!(size_of::<Node>() == 64);
