//! One scene, whose results are the same at every SIMD level and on every platform.

use std::fmt::Debug;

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
    /// Of everything: order, distances, first contacts and the counts of tests. It follows the shape of the tree.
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
}

fn hash_scene() -> Hashes {
    let (dice, start) = (&mut Dice::new(2024), 0xcbf2_9ce4_8422_2325);
    let mut hashes = Hashes { contacts: start, details: start };
    let terrain = TestMesh::terrain(40, 0.8, dice).mapped(|vertex| vertex / 20.0 - glam::vec3(1.0, 1.0, 0.0));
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
