//! The dynamic tree: objects with handles and fat boxes, as the leaves of a [`Tree`].

mod edit;
mod inspect;
mod pairs;
mod queries;
mod shapes;

pub use edit::Rebuild;
pub use inspect::TreeStats;
use pairs::PairScratch;
pub use pairs::{PairChanges, PairFilter};

use std::fmt;

use super::Bounds;
use super::tree::Tree;
use crate::{Aabb, Error, List, Result};

/// Every category bit. As a mask it finds every object, even one that has no bits.
pub const ALL_CATEGORIES: u64 = u64::MAX;

/// Names an object in one tree. Once the object is removed the handle is stale for good, and is refused.
///
/// The default handle names nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Handle(u64);

impl Handle {
    fn new(id: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | u64::from(id))
    }

    /// A small number that no other object in the tree has now, for use as an index. A later object may reuse it.
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }

    /// The handle as a number, which is never 0 for a handle that a tree gave out.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Handle::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// An object that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Object {
    /// Its handle.
    pub handle: Handle,
    /// The number that the caller gave it.
    pub user_data: u64,
}

/// An object to insert.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct NewObject {
    /// Its true box.
    pub bounds: Aabb,
    /// Any number, which comes back with each result.
    pub user_data: u64,
    /// A query finds the object if its mask has one of these bits.
    pub categories: u64,
}

impl NewObject {
    /// An object in every category.
    pub const fn new(bounds: Aabb, user_data: u64) -> Self {
        Self { bounds, user_data, categories: ALL_CATEGORIES }
    }
}

/// How a tree pads its boxes, and which boxes its pairs are of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeSettings {
    /// A length added to each side of a true box to make its fat box. The default is 0.
    pub margin: f32,
    /// The share of the true box's size along each axis that is added too. The default is 0.1.
    pub relative_margin: f32,
    /// Whether pairs are of the true boxes, and not of the fat ones. Every move then counts. The default is false.
    pub exact_pairs: bool,
}

impl Default for TreeSettings {
    fn default() -> Self {
        Self { margin: 0.0, relative_margin: 0.1, exact_pairs: false }
    }
}

/// What moving an object and finding its pairs need, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slot {
    fat: Aabb,
    /// The box that its pairs were of at the last update, or `NOWHERE` if it is newer than that.
    reported: Aabb,
    user_data: u64,
    generation: u32,
    /// How far it has gone since its place in the tree was chosen. At `u16::MAX` it gets a new one.
    travel: u16,
    is_live: bool,
    /// It was removed, or its leaf has left `reported` behind. Otherwise the leaf covers both boxes.
    has_departed: bool,
}

const _: () = assert!(size_of::<Slot>() == 64);

impl Slot {
    fn was_reported(&self) -> bool {
        !self.reported.min.x.is_nan()
    }

    /// The box of its leaf.
    #[inline(always)]
    fn cover(&self, fat: Bounds) -> Bounds {
        if self.was_reported() && !self.has_departed { fat.union((&self.reported).into()) } else { fat }
    }
}

/// A tree of boxes that come, move and go. It answers queries, and tells which boxes overlap.
///
/// Each object has its true box, and a *fat* box around that which is kept while the true one stays inside. Queries are
/// of the true boxes. Pairs are of the fat ones, unless [`TreeSettings::exact_pairs`] is set. A call that fails changes
/// nothing.
///
/// ```
/// use opcode::broadphase::{DynamicTree, NewObject, PairChanges};
/// use opcode::{Aabb, glam::Vec3};
///
/// let cube = |x| Aabb::from_center_extents(Vec3::X * x, Vec3::ONE);
/// let mut tree = DynamicTree::default();
/// let still = tree.insert(&NewObject::new(cube(0.0), 0))?;
/// let moving = tree.insert(&NewObject::new(cube(9.0), 1))?;
/// tree.move_object(moving, &cube(1.5), Vec3::ZERO)?;
///
/// let mut changes = PairChanges::default();
/// tree.update_pairs(usize::MAX, &mut changes)?;
/// assert_eq!(changes.began[0].map(|object| object.handle), [still, moving]);
/// # Ok::<(), opcode::Error>(())
/// ```
#[derive(Default)]
pub struct DynamicTree {
    settings: TreeSettings,
    tree: Tree,
    slots: List<Slot>,
    true_boxes: List<Aabb>,
    /// The slots to reuse. This and `departed` have room for every slot, so moving and removing never allocate.
    free: List<u32>,
    /// The slots that have `has_departed` set. A removed one is not reused until its pairs are reported as ended.
    departed: List<u32>,
    scratch: PairScratch,
}

impl fmt::Debug for DynamicTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicTree")
            .field("settings", &self.settings)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

impl DynamicTree {
    /// An empty tree, which owns no memory yet.
    pub fn new(settings: TreeSettings) -> Result<Self> {
        for (margin, what) in [(settings.margin, "the margin"), (settings.relative_margin, "the relative margin")] {
            Error::unless((0.0..=f32::MAX).contains(&margin), what, "is negative or not finite")?;
        }
        Ok(Self { settings, ..Self::default() })
    }

    /// The slot of a live object.
    #[inline(always)]
    fn id_of(&self, handle: Handle) -> Result<u32> {
        let id = handle.index() as u32;
        match self.slots.get(handle.index()) {
            Some(slot) if slot.is_live && Handle::new(id, slot.generation) == handle => Ok(id),
            _ => Err(Error::StaleHandle),
        }
    }

    #[inline(always)]
    fn object(&self, id: u32) -> Object {
        let Slot { generation, user_data, .. } = self.slots[id as usize];
        Object { handle: Handle::new(id, generation), user_data }
    }

    #[inline(always)]
    fn true_box(&self, id: u32) -> Bounds {
        (&self.true_boxes[id as usize]).into()
    }

    /// The box that an object's pairs are of.
    #[inline(always)]
    fn pair_box(&self, id: u32) -> Bounds {
        if self.settings.exact_pairs { self.true_box(id) } else { (&self.slots[id as usize].fat).into() }
    }
}
