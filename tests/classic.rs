//! The classic and source trees, against boxes worked out from the triangles.

use opcode::classic::{ClassicChild, ClassicTree, PrimitiveBoxes, SourceOptions, SourceTree};
use opcode::glam::{DVec3, Vec3, vec3};
use opcode::{Aabb, BuildOptions, Capsule, LeafCollider, List, Mesh, Model, Ray, Report, Sphere, SplittingRules};

struct Dice(u32);

impl Dice {
    /// A point with coordinates from -1 to 1.
    fn point(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (self.0 >> 8) as f32 / (1 << 23) as f32 - 1.0
        }))
    }

    /// The corners of small triangles.
    fn soup(&mut self, count: usize) -> Vec<Vec3> {
        let mut triangle = |_| [self.point(); 3].map(|center| center + self.point() * 0.05);
        (0..count).flat_map(&mut triangle).collect()
    }
}

/// Ordinary, tiny, vast, distant, flat, broken, identical and exponentially spaced triangles.
fn soups() -> Vec<Vec<Vec3>> {
    let soup = Dice(1).soup(200);
    let moved = |to: &dyn Fn(usize, Vec3) -> Vec3| soup.iter().enumerate().map(|(i, &p)| to(i, p)).collect();
    vec![
        soup[..6].to_vec(),
        moved(&|_, p| p),
        moved(&|_, p| p * 1e-38),
        moved(&|_, p| p * 1e37),
        moved(&|_, p| p + vec3(1e5, -7e4, 0.0)),
        moved(&|_, p| p.with_z(0.0)),
        moved(&|i, p| [p.with_x(f32::NAN), p.with_y(f32::INFINITY)].get(i % 20).copied().unwrap_or(p)),
        moved(&|i, _| soup[i % 3]),
        moved(&|i, p| (p * 0.01 + 1.0) * 2_f32.powi(i as i32 / 3 - 100)),
    ]
}

fn bounds_of(corners: &[Vec3], triangles: &[u32]) -> Aabb {
    let each = triangles.iter().map(|&id| &corners[3 * id as usize..][..3]);
    let finite = each.filter(|triangle| triangle.iter().all(|corner| corner.is_finite()));
    finite.flatten().fold(Aabb::EMPTY, |union, &corner| union.union(&Aabb::new(corner, corner)))
}

/// Requires a box to hold the triangles, and to exceed them by at most `slack` of the mesh's largest coordinate.
fn check_box(stored: Aabb, corners: &[Vec3], triangles: &[u32], slack: f32) {
    let exact = bounds_of(corners, triangles);
    let reach = corners.iter().filter(|p| p.is_finite()).fold(0.0_f32, |reach, p| reach.max(p.abs().max_element()));
    let room = reach * slack + 1e-39;
    let allowed = Aabb::new(exact.min - room, exact.max + room);
    assert!(exact.is_empty() || stored.contains(&exact) && allowed.contains(&stored), "{stored:?} around {exact:?}");
}

fn check_classic(tree: &ClassicTree, node: usize, corners: &[Vec3], slack: f32) -> Vec<u32> {
    let below = |child| match child {
        ClassicChild::Leaf(leaf) => tree.leaf_triangles(leaf).unwrap_or(&[leaf]).to_vec(),
        ClassicChild::Node(child) => {
            assert!(child > node);
            check_classic(tree, child, corners, slack)
        }
    };
    let mut triangles: Vec<_> = tree.children(node).flat_map(below).collect();
    check_box(tree.bounds(node).to_aabb(), corners, &triangles, slack);
    triangles.sort_unstable();
    triangles
}

/// Returns the depth.
fn check_source(tree: &SourceTree, index: usize, corners: &[Vec3], limit: usize) -> usize {
    let node = &tree.nodes()[index];
    check_box(node.bounds.to_aabb(), corners, tree.primitives(node), 1e-6);
    assert_eq!(node.is_leaf(), tree.primitives(node).len() <= limit);
    let Some(children) = tree.children(node) else { return 1 };
    assert_eq!(children.map(|child| tree.primitives(&tree.nodes()[child])).concat(), tree.primitives(node));
    1 + children.map(|child| check_source(tree, child, corners, limit)).into_iter().max().unwrap()
}

#[test]
fn every_layout_is_tight_and_follows_a_refit() {
    for (corners, kind) in soups().iter().flat_map(|corners| (0..8).map(move |kind| (corners, kind))) {
        let (no_leaf, quantized, count) = (kind & 1 != 0, kind & 2 != 0, corners.len() / 3);
        let limit = if kind & 4 != 0 && count > 16 { 16 } else { 1 };
        let options = BuildOptions::default().no_leaf(no_leaf).quantized(quantized).leaf_limit(limit);
        let mut model = Model::build(&Mesh::unindexed(corners), &options.keep_original(no_leaf == quantized)).unwrap();
        let check = |model: &Model, corners: &[Vec3]| {
            let tree = model.classic_tree(&Mesh::unindexed(corners)).unwrap();
            let triangles = check_classic(tree, 0, corners, if quantized { 1e-4 } else { 1e-6 });
            assert!(triangles.into_iter().eq(0..count as u32));
            assert!(limit > 1 || tree.node_count() == if no_leaf { count - 1 } else { 2 * count - 1 });
            assert_eq!(
                model.source_tree().map(|tree| check_source(tree, 0, corners, limit as usize)).is_some(),
                no_leaf == quantized
            );
        };
        check(&model, corners);
        let moved: Vec<_> = corners.iter().map(|p| vec3(p.y * 3.0, p.z, p.x - p.y)).collect();
        model.refit(&Mesh::unindexed(&moved)).unwrap();
        check(&model.try_clone().unwrap(), &moved);
    }
}

#[test]
fn every_rule_gives_a_tree_of_bounded_depth() {
    for corners in soups() {
        let mut triangles = PrimitiveBoxes::of_triangles(&Mesh::unindexed(&corners)).unwrap();
        for (rules, limit) in [0, 1, 2, 4, 8, 16, 33, 34, 36, 40].into_iter().flat_map(|rules| [(rules, 1), (rules, 5)])
        {
            let options = SourceOptions::new(SplittingRules(rules)).leaf_limit(limit);
            let mut tree = SourceTree::build(&mut triangles, &options).unwrap();
            tree.refit(&mut triangles).unwrap();
            assert!(check_source(&tree, 0, &corners, limit as usize) <= 48 + 8);
            assert_eq!(tree.is_complete(), limit == 1);
        }
    }
}

#[test]
fn each_rule_makes_its_own_first_split() {
    // Longest along x through one outlier, most varied along y, and evenly divided only along z.
    let point =
        |i: u32| vec3(if i == 0 { 12.0 } else { 0.0 }, if i.is_multiple_of(4) { 10.0 } else { 0.0 }, (i % 2) as f32);
    let mut points = PrimitiveBoxes::of_points(&(0..16).map(point).collect::<Vec<_>>()).unwrap();
    for (rules, positive) in [
        (SplittingRules::LARGEST_AXIS, &[0][..]),
        (SplittingRules::BEST_AXIS, &[0]),
        (SplittingRules::SPLATTER_POINTS, &[0, 4, 8, 12]),
        (SplittingRules::BALANCED, &[1, 3, 5, 7, 9, 11, 13, 15]),
        (SplittingRules::FIFTY, &[0, 1, 2, 3, 4, 5, 6, 7]),
    ] {
        let tree = SourceTree::build(&mut points, &SourceOptions::new(rules).leaf_limit(15)).unwrap();
        let mut found = tree.primitives(&tree.nodes()[1]).to_vec();
        found.sort_unstable();
        assert_eq!(found, positive, "{rules:?}");
    }
    let mut line = PrimitiveBoxes::of_points(&[0.0, 0.0, 0.0, 4.0, 10.0].map(|x| Vec3::X * x)).unwrap();
    let tree = SourceTree::build(&mut line, &SourceOptions::new(SplittingRules::GEOM_CENTER).leaf_limit(4)).unwrap();
    assert_eq!(tree.primitives(&tree.nodes()[1]), [3, 4]);
}

/// The distance from a segment to a box, by ternary search.
fn distance(start: Vec3, end: Vec3, bounds: &Aabb) -> f64 {
    let at = |t: f64| {
        let point = DVec3::lerp(start.into(), end.into(), t);
        point.distance(point.clamp(bounds.min.into(), bounds.max.into()))
    };
    let narrow = |(low, high): (f64, f64), _| {
        let (first, second) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        if at(first) < at(second) { (low, second) } else { (first, high) }
    };
    at((0..50).fold((0.0, 1.0), narrow).0)
}

#[test]
fn queries_return_the_leaves_that_they_touch() {
    let mut dice = Dice(2);
    let mut triangles = |count| PrimitiveBoxes::of_triangles(&Mesh::unindexed(&dice.soup(count))).unwrap();
    let mut tree = SourceTree::build(&mut triangles(300), &SourceOptions::default().leaf_limit(3)).unwrap();
    assert!(tree.refit(&mut triangles(299)).is_err());
    let (mut moved, collider, mut required) = (triangles(300), LeafCollider::new(), 0);
    for round in 0..60 {
        if round == 30 {
            tree.refit_from_leaves(&mut moved).unwrap();
        }
        let (start, end, radius) = (dice.point(), dice.point(), dice.point().x.abs() * 0.3);
        let mut check = |query: &dyn Fn(&mut List<u32>) -> Report, gap: &dyn Fn(&Aabb) -> f64| {
            let mut found = List::new();
            assert_eq!(query(&mut found).results, found.len());
            for leaf in tree.nodes().iter().filter(|node| node.is_leaf()) {
                let gap = gap(&leaf.bounds.to_aabb());
                for id in tree.primitives(leaf) {
                    let times = found.iter().filter(|&found| found == id).count();
                    assert!(if gap <= 0.0 { times == 1 } else { times == 0 || gap < 1e-6 });
                    required += usize::from(gap <= 0.0);
                }
            }
        };
        let (sphere, capsule) = (Sphere::new(start, radius), Capsule::new(start, end, radius));
        let (aabb, ray) = (Aabb::from_center_extents(start, end.abs() * 0.3), Ray::new(start, (end - start) * 0.5));
        let radius = f64::from(radius);
        check(&|found| collider.collide_sphere(&sphere, &tree, found).unwrap(), &|b| {
            distance(start, start, b) - radius
        });
        check(&|found| collider.collide_capsule(&capsule, &tree, found).unwrap(), &|b| {
            distance(start, end, b) - radius
        });
        check(&|found| collider.collide_aabb(&aabb, &tree, found).unwrap(), &|b| {
            f64::from(u8::from(!b.overlaps(&aabb)))
        });
        check(&|found| collider.collide_ray(&ray, 2.0, &tree, found).unwrap(), &|b| distance(start, end, b));
    }
    assert!(required > 1000);

    let (everything, mut found) = (Sphere::new(Vec3::ZERO, f32::INFINITY), List::new());
    assert_eq!(collider.collide_sphere(&everything, &tree, &mut found).unwrap().results, 300);
    assert!(
        (1..=3).contains(&collider.first_contact(true).collide_sphere(&everything, &tree, &mut found).unwrap().results)
    );
    let capped = collider.max_results(10).collide_sphere(&everything, &tree, &mut found).unwrap();
    assert!(capped.truncated && capped.results == 10);
}
