//! One scene, whose results are the same at every SIMD level and on every platform.

use std::fmt::Debug;

use opcode::broadphase::{DynamicTree, NewObject, PairFilter};
use opcode::glam::Vec3;
use opcode::{
    Aabb, Capsule, ContactCollider, DistanceCollider, FlatTree, Foothold, Obb, Sphere, SweepCollider, SweepMode,
    WorldMesh,
};
use opcode::{Body, List, Model, RayCollider, RayMode, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

/// What touches what. No change to the trees or the kernels may alter it.
const CONTACTS: u64 = 0x36a2_b091_4e1f_6913;

/// Two FNV-1a hashes of the results, as they print.
#[derive(Debug, PartialEq)]
struct Hashes {
    /// Of the sorted numbers of the triangles.
    contacts: u64,
    /// Of every query's order, floats and counts of tests. It follows the shape of the tree.
    details: u64,
}

fn mix(hash: &mut u64, value: impl Debug) {
    *hash =
        format!("{value:?}").bytes().fold(*hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
}

impl Hashes {
    fn add_contacts<T: Ord + Debug>(&mut self, found: Vec<T>) {
        mix(&mut self.contacts, sorted(found));
    }

    fn add_details(&mut self, results: impl Debug) {
        mix(&mut self.details, results);
    }

    fn add_shape(&mut self, shape: &Shape, body: &Body) {
        self.add_contacts(shape.touched(body, false).unwrap());
        let (mut hits, mut cache) = (List::new(), VolumeCache::new());
        for mode in [RayMode::All, RayMode::Closest, RayMode::First] {
            let volumes = VolumeCollider::new().first_contact(mode == RayMode::First);
            let report = match shape {
                Shape::Ray(ray, _) => RayCollider::new(mode).culling(false).collide(ray, body, &mut hits),
                _ => {
                    volumes.temporal_coherence(mode != RayMode::All).collide(&mut cache, shape.volume().unwrap(), body)
                }
            };
            self.add_details((report, &hits, cache.touched()));
        }
    }

    fn add_pairs(&mut self, first: &Body, second: &Body) {
        self.add_contacts(touching_pairs(first, second, false));
        self.add_details([false, true].map(|first_contact| touching_pairs(first, second, first_contact)));
    }

    fn add_surface_queries(&mut self, mesh: &TestMesh, other: &Body) {
        let (world, dice) = (WorldMesh::new(&mesh.view()).unwrap(), &mut Dice::new(7));
        let (body, mut hits, mut contacts) = (world.body(), List::new(), List::new());
        self.add_details((world.surface(), FlatTree::new(world.model(), &mesh.view())));
        for _ in 0..30 {
            let (center, motion) = (mesh.point_on_surface(dice) + dice.in_cube() * 0.2, dice.in_cube());
            let solids: [opcode::Shape; 3] = [
                Sphere::new(center, 0.1).into(),
                Capsule::new(center, center + dice.in_cube() * 0.2, 0.05).into(),
                Obb::new(center, Vec3::new(0.15, 0.1, 0.05), dice.rotation()).into(),
            ];
            for solid in solids {
                self.add_details((SweepCollider::new(SweepMode::All).collide(solid, motion, &body, &mut hits), &hits));
                self.add_details((ContactCollider::new().reduce(true).collide(solid, &body, &mut contacts), &contacts));
                self.add_details(DistanceCollider::new().nearest(solid, &body));
            }
            let start = Foothold { triangle: 5, point: center, direction: motion };
            self.add_details((body.contains(center), body.walk(&start, 2.0, 1.0)));
        }
        self.add_details((
            ContactCollider::new().collide_meshes(other, &body, &mut List::new(), &mut contacts),
            &contacts,
        ));
        self.add_details(DistanceCollider::new().nearest_between(&other.at(&dice.pose(9.0)), &body));
    }

    fn add_broad_phase(&mut self, mesh: &TestMesh) {
        let (mut tree, mut pairs) = (DynamicTree::default(), List::new());
        for &vertex in mesh.vertices.iter().step_by(3) {
            tree.insert(&NewObject::new(Aabb::new(vertex, vertex + 0.1), 0)).unwrap();
        }
        self.add_details((tree.pairs(&PairFilter::default(), &mut pairs), &pairs));
    }
}

fn hash_scene() -> Hashes {
    let (dice, start) = (&mut Dice::new(2024), 0xcbf2_9ce4_8422_2325);
    let mut hashes = Hashes { contacts: start, details: start };
    let terrain = TestMesh::terrain(40, 0.8, dice).mapped(|vertex| vertex / 20.0 - Vec3::ONE.with_z(0.0));
    let rock = TestMesh::ball(4);
    let (rock_model, rock_view) = (Model::new(&rock.view()).unwrap(), rock.view());
    for mesh in [terrain, TestMesh::soup(2000, 0.1, dice), TestMesh::floor(12), rock.clone()] {
        let (view, poses) = (mesh.view(), [dice.pose(0.2), dice.pose(0.2)]);
        for (model, pose) in mesh.models().iter().zip([None, Some(&poses[0]), None, Some(&poses[0])]) {
            let body = body(model, &view, pose);
            for shape in [0.05, 0.4].map(|size| Shape::scattered(&mesh, size, 10, dice)).concat() {
                hashes.add_shape(&shape, &body);
            }
            hashes.add_pairs(&body, &Body::new(&rock_model, &rock_view).at(&poses[1]));
        }
        hashes.add_surface_queries(&mesh, &Body::new(&rock_model, &rock_view).at(&poses[0]));
        hashes.add_broad_phase(&mesh);
    }
    hashes
}

#[test]
fn the_fixed_scene_has_one_hash() {
    let Hashes { contacts, details } = same_at_every_level(hash_scene);
    // `make test-arm` compares this line between processors.
    println!("fixed scene: contacts {contacts:#018x}, details {details:#018x}");
    assert_eq!(contacts, CONTACTS);
}
