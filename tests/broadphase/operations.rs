//! Random sequences of operations on a dynamic tree, beside a plain list of what it should hold.

use std::collections::BTreeSet;

use opcode::broadphase::*;
use opcode::glam::Vec3;
use opcode::{Aabb, Error, List};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::brute_force::*;

#[derive(Clone, Debug)]
enum Operation {
    Insert(Aabb, u64),
    InsertMany(Vec<Aabb>),
    Remove(Index),
    RemoveAllBut(usize),
    Nudge(Index, Vec3, Vec3),
    NudgeAll(Vec3),
    Jump(Index, Aabb),
    SetCategories(Index, u64),
    Rebuild(Rebuild),
    Update { max_pairs: usize },
    Query(Aabb, [u64; 2]),
}

fn operation() -> impl Strategy<Value = Operation> {
    let bits = || prop_oneof![0..8u64, Just(1 << 63), Just(ALL_CATEGORIES)];
    prop_oneof![
        12 => (any_box(), bits()).prop_map(|(bounds, bits)| Operation::Insert(bounds, bits)),
        2 => vec(any_box(), 0..30).prop_map(Operation::InsertMany),
        10 => any::<Index>().prop_map(Operation::Remove),
        1 => (0..3usize).prop_map(Operation::RemoveAllBut),
        16 => (any::<Index>(), quarters(-2..=2), quarters(-2..=2)).prop_map(|(i, a, b)| Operation::Nudge(i, a, b)),
        6 => quarters(-4..=4).prop_map(Operation::NudgeAll),
        8 => (any::<Index>(), any_box()).prop_map(|(index, bounds)| Operation::Jump(index, bounds)),
        3 => (any::<Index>(), bits()).prop_map(|(index, bits)| Operation::SetCategories(index, bits)),
        3 => prop_oneof![Just(Rebuild::Partial), Just(Rebuild::Full)].prop_map(Operation::Rebuild),
        12 => prop_oneof![3 => Just(usize::MAX), 1 => 0..6usize].prop_map(|max_pairs| Operation::Update { max_pairs }),
        6 => (any_box(), [bits(), bits()]).prop_map(|(bounds, masks)| Operation::Query(bounds, masks)),
    ]
}

type Pair = [(Handle, u64); 2];

fn plain(pairs: &[[Object; 2]]) -> Vec<Pair> {
    sorted(pairs.iter().map(|pair| pair.map(|object| (object.handle, object.user_data))))
}

fn matches(object: &NewObject, mask: u64) -> bool {
    mask == ALL_CATEGORIES || object.categories & mask != 0
}

#[derive(Default)]
struct Twins {
    tree: DynamicTree,
    objects: Vec<(Handle, NewObject)>,
    removed: Vec<Handle>,
    reported: BTreeSet<Pair>,
    made: u64,
}

impl Twins {
    fn apply(&mut self, operation: Operation) {
        let count = self.objects.len();
        match operation {
            Operation::Insert(bounds, categories) => {
                let object = NewObject { categories, ..self.new_object(bounds) };
                self.objects.push((self.tree.insert(&object).unwrap(), object));
            }
            Operation::InsertMany(boxes) => {
                let objects: Vec<_> = boxes.into_iter().map(|bounds| self.new_object(bounds)).collect();
                let mut handles = List::new();
                self.tree.insert_many(&objects, &mut handles).unwrap();
                self.objects.extend(handles.iter().copied().zip(objects));
            }
            Operation::Rebuild(how_much) => self.tree.rebuild(how_much).unwrap(),
            Operation::Update { max_pairs } => self.update(max_pairs),
            Operation::Query(bounds, masks) => self.query(&bounds, masks),
            Operation::RemoveAllBut(kept) => (kept..count).for_each(|_| self.remove(0)),
            Operation::NudgeAll(step) => (0..count).for_each(|i| self.nudge(i, step * (i % 3) as f32, Vec3::ZERO)),
            _ if count == 0 => {}
            Operation::Remove(index) => self.remove(index.index(count)),
            Operation::Nudge(index, step, next) => self.nudge(index.index(count), step, next),
            Operation::Jump(index, bounds) => self.move_to(index.index(count), bounds, Vec3::ZERO),
            Operation::SetCategories(index, categories) => {
                let (handle, object) = index.get_mut(&mut self.objects);
                object.categories = categories;
                self.tree.set_categories(*handle, categories).unwrap();
            }
        }
    }

    fn new_object(&mut self, bounds: Aabb) -> NewObject {
        self.made += 1;
        NewObject::new(bounds, self.made)
    }

    fn remove(&mut self, index: usize) {
        let (handle, _) = self.objects.swap_remove(index);
        self.tree.remove(handle).unwrap();
        self.removed.push(handle);
    }

    fn nudge(&mut self, index: usize, step: Vec3, displacement: Vec3) {
        let Aabb { min, max } = self.objects[index].1.bounds;
        self.move_to(index, Aabb::new(min + step, max + step), displacement);
    }

    fn move_to(&mut self, index: usize, bounds: Aabb, displacement: Vec3) {
        let (handle, object) = &mut self.objects[index];
        object.bounds = bounds;
        let old_fat = self.tree.fat_bounds(*handle).unwrap();
        let is_new = self.tree.move_object(*handle, &bounds, displacement).unwrap();
        let fat = self.tree.fat_bounds(*handle).unwrap();
        let predicted = Aabb::new(bounds.min + displacement, bounds.max + displacement);
        assert!(if is_new { fat.contains(&predicted) } else { fat == old_fat });
    }

    fn expected_pairs(&self, [first, second]: [u64; 2]) -> BTreeSet<Pair> {
        let pair_box = |(handle, object): &(Handle, NewObject)| {
            if self.tree.settings().exact_pairs { object.bounds } else { self.tree.fat_bounds(*handle).unwrap() }
        };
        let boxes: Vec<_> = self.objects.iter().map(pair_box).collect();
        let pairs = pairs_within(&boxes).into_iter().map(|pair| pair.map(|index| self.objects[index as usize]));
        pairs
            .filter(|[(_, a), (_, b)]| {
                matches(a, first) && matches(b, second) || matches(b, first) && matches(a, second)
            })
            .map(|[a, b]| if a.0.index() < b.0.index() { [a, b] } else { [b, a] })
            .map(|pair| pair.map(|(handle, object)| (handle, object.user_data)))
            .collect()
    }

    fn update(&mut self, max_pairs: usize) {
        let now = self.expected_pairs([ALL_CATEGORIES; 2]);
        let (began, ended) = (&now - &self.reported, &self.reported - &now);
        let mut changes = PairChanges::default();
        let listing = self.tree.update_pairs(max_pairs, &mut changes).unwrap();
        if began.len() + ended.len() > max_pairs {
            assert_eq!((listing, changes.began.len() + changes.ended.len()), (Listing::Truncated, max_pairs));
        } else {
            assert_eq!(listing, Listing::Complete);
            assert_eq!((plain(&changes.began), plain(&changes.ended)), (sorted(began), sorted(ended)));
            self.reported = now;
        }
    }

    fn check_pairs(&self, masks: [u64; 2]) {
        let mut pairs = List::new();
        assert_eq!(self.tree.pairs(&PairFilter { masks, ..PairFilter::default() }, &mut pairs), Ok(Listing::Complete));
        assert_eq!(plain(&pairs), sorted(self.expected_pairs(masks)));
    }

    fn query(&self, bounds: &Aabb, masks: [u64; 2]) {
        let objects = self.objects.iter().map(|(_, object)| object);
        let expected = objects.filter(|object| matches(object, masks[0]) && touch(&object.bounds, bounds));
        let found = found(|visit| self.tree.overlap_box(bounds, masks[0], visit));
        assert_eq!(found, sorted(expected.map(|object| object.user_data)));
        self.check_pairs(masks);
    }

    fn check(&mut self) {
        assert_eq!((self.tree.validate(), self.tree.len()), (Ok(()), self.objects.len()));
        for &(handle, NewObject { bounds, user_data, categories }) in &self.objects {
            assert_eq!(self.tree.bounds(handle), Ok(bounds));
            assert_eq!((self.tree.user_data(handle), self.tree.categories(handle)), (Ok(user_data), Ok(categories)));
            assert!(self.tree.fat_bounds(handle).unwrap().contains(&bounds));
        }
        for &stale in self.removed.iter().chain([&Handle::default()]) {
            assert_eq!(self.tree.remove(stale), Err(Error::StaleHandle));
            assert_eq!(self.tree.move_object(stale, &cube(0.0, 0.0, 0.0), Vec3::ZERO), Err(Error::StaleHandle));
        }
        self.check_pairs([ALL_CATEGORIES; 2]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_sequence_of_operations_agrees_with_brute_force(
        margins in (0..3u8, 0..3u8),
        exact_pairs in any::<bool>(),
        operations in vec(operation(), 1..200),
    ) {
        let [margin, relative_margin] = [margins.0, margins.1].map(|eighths| f32::from(eighths) / 8.0);
        let tree = DynamicTree::new(TreeSettings { margin, relative_margin, exact_pairs }).unwrap();
        let mut twins = Twins { tree, ..Twins::default() };
        for operation in operations {
            twins.apply(operation);
            twins.check();
        }
    }
}

#[test]
fn a_nearly_empty_tree_can_be_rebuilt_emptied_and_refilled() {
    for (how_much, updates) in [(Rebuild::Partial, false), (Rebuild::Full, false), (Rebuild::Full, true)] {
        let fill = || (0..10).map(|i| Operation::Insert(cube(i as f32 * 0.75, 0.0, 0.0), 1));
        let drain = |from: usize, to: usize| (to..from).rev().map(Operation::RemoveAllBut);
        let rebuild = || [Operation::Rebuild(how_much)];
        let mut twins = Twins::default();
        for operation in fill().chain(drain(10, 1)).chain(rebuild()).chain(drain(1, 0)).chain(rebuild()).chain(fill()) {
            twins.apply(operation);
            twins.check();
            if updates {
                twins.update(usize::MAX);
            }
        }
        assert_eq!(listed_pairs(&twins.tree).len(), 9);
    }
}

#[test]
fn a_small_move_keeps_the_fat_box_and_a_shrunken_object_loses_it() {
    let mut tree = DynamicTree::new(TreeSettings { margin: 0.25, relative_margin: 0.0, exact_pairs: false }).unwrap();
    let handle = tree.insert(&NewObject::new(cube(0.0, 0.0, 0.0), 0)).unwrap();
    let mut move_to = |x: f32, next: f32| tree.move_object(handle, &cube(x, 0.0, 0.0), Vec3::X * next).unwrap();
    assert_eq!(
        [move_to(0.25, 0.0), move_to(0.5, 8.0), move_to(5.0, 8.0), move_to(5.0, 0.0)],
        [false, true, false, true]
    );
    assert_eq!(tree.fat_bounds(handle), Ok(Aabb::from_center_extents(Vec3::X * 5.0, Vec3::splat(0.75))));
}
