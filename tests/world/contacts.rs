//! Contacts against brute force.

use opcode::glam::{DVec3, Vec3, vec3};
use opcode::{Body, Capsule, Contact, ContactCollider, List, MaterialFilter, Obb, Shape, Sphere, TreeCollider};

use crate::common::reference::{Corners, point_to_segment, point_to_triangle, segment_to_triangle};
use crate::common::{self, Dice, TestMesh, Verdict, judge_all, judge_pairs, same_at_every_level};
use crate::{SCALES, assert_near, assert_refused, cube, world};

pub fn contacts(collider: ContactCollider, shape: impl Into<Shape>, body: &Body) -> Vec<Contact> {
    let mut contacts = List::new();
    let report = collider.collide(shape, body, &mut contacts).unwrap();
    assert_eq!(report.results, contacts.len());
    contacts.to_vec()
}

pub fn mesh_contacts(collider: ContactCollider, other: &Body, body: &Body) -> Vec<Contact> {
    let mut contacts = List::new();
    collider.collide_meshes(other, body, &mut List::new(), &mut contacts).unwrap();
    contacts.to_vec()
}

pub fn deepest(contacts: &[Contact]) -> f32 {
    contacts.iter().map(|contact| contact.depth).fold(0.0, f32::max)
}

fn inner_point(contact: &Contact) -> DVec3 {
    contact.point.as_dvec3() - contact.normal.as_dvec3() * f64::from(contact.depth)
}

/// Shows `check` shapes near meshes at every scale, with what the library finds with and without surface data.
fn for_random_shapes(
    make: impl Fn(Vec3, f32, &mut Dice) -> (Shape, common::Shape),
    mut check: impl FnMut(&Shape, &[Corners], [&[Contact]; 2], f64),
) {
    let (mut dice, mut touching) = (Dice::new(9), 0);
    for scale in SCALES {
        let meshes =
            [TestMesh::terrain(5, 0.4, &mut dice), TestMesh::ball(2), cube(2), TestMesh::soup(40, 0.5, &mut dice)];
        for mesh in meshes.map(|mesh| mesh.mapped(|vertex| vertex * scale)) {
            let (world, view, pose) = (world(&mesh), mesh.view(), dice.pose(scale));
            let (triangles, margin) = (mesh.placed(Some(&pose)), 2e-5 * f64::from(scale));
            for _ in 0..100 {
                let center = pose.transform_point3(mesh.point_on_surface(&mut dice)) + dice.in_cube() * 0.4 * scale;
                let (shape, judged) = make(center, 0.3 * scale, &mut dice);
                let verdicts = judge_all(&judged, &triangles, margin);
                let [plain, joined] = [Body::new(world.model(), &view), world.body()]
                    .map(|body| same_at_every_level(|| contacts(ContactCollider::new(), shape, &body.at(&pose))));
                for contact in plain.iter().chain(&joined) {
                    assert_ne!(verdicts[contact.triangle as usize], Verdict::MustNot);
                    assert!(point_to_triangle(contact.point.as_dvec3(), triangles[contact.triangle as usize]) < margin);
                    assert!(contact.normal.is_normalized() && contact.depth >= 0.0, "{contact:?}");
                }
                for id in (0..verdicts.len()).filter(|&id| verdicts[id] == Verdict::Must) {
                    assert!(plain.iter().any(|contact| contact.triangle as usize == id), "{shape:?} misses {id}");
                    assert!(!joined.is_empty(), "{shape:?} has no contact");
                }
                touching += usize::from(!joined.is_empty());
                check(&shape, &triangles, [&plain, &joined], margin);
            }
        }
    }
    assert!(touching > 600);
}

/// The deepest contact is the radius less the least distance, and no contact reaches beyond the shape.
fn check_round(axis: [Vec3; 2], radius: f32, triangles: &[Corners], found: [&[Contact]; 2], margin: f64) {
    let axis = axis.map(Vec3::as_dvec3);
    let gap = triangles.iter().map(|&corners| segment_to_triangle(axis, corners)).fold(f64::INFINITY, f64::min);
    for contacts in found {
        let excess = f64::from(deepest(contacts)) - (f64::from(radius) - gap).max(0.0);
        assert!(excess > -margin && (excess < margin || gap < margin), "{axis:?} is {excess} too deep");
        assert!(
            contacts.iter().all(|contact| point_to_segment(inner_point(contact), axis) < f64::from(radius) + margin)
        );
    }
}

#[test]
fn spheres_match_brute_force() {
    let make = |center, size, dice: &mut Dice| {
        let sphere = Sphere::new(center, size * dice.between(0.5, 1.5));
        (sphere.into(), common::Shape::Sphere(sphere))
    };
    for_random_shapes(make, |shape, triangles, found @ [plain, _], margin| {
        let &Shape::Sphere(Sphere { center, radius }) = shape else { unreachable!() };
        check_round([center; 2], radius, triangles, found, margin);
        for contact in plain {
            let gap = point_to_triangle(center.as_dvec3(), triangles[contact.triangle as usize]);
            assert!((f64::from(radius - contact.depth) - gap).abs() < margin);
            assert_near(contact.point + contact.normal * gap as f32, center, margin as f32);
        }
    });
}

#[test]
fn capsules_match_brute_force() {
    let make = |center: Vec3, size: f32, dice: &mut Dice| {
        let half = dice.direction() * size * dice.below(3) as f32 * 0.5;
        let capsule = Capsule::new(center - half, center + half, size * dice.between(0.5, 1.0));
        (capsule.into(), common::Shape::Capsule(capsule))
    };
    for_random_shapes(make, |shape, triangles, found, margin| {
        let &Shape::Capsule(Capsule { start, end, radius }) = shape else { unreachable!() };
        check_round([start, end], radius, triangles, found, margin);
    });
}

#[test]
fn boxes_match_brute_force() {
    let make = |center, size: f32, dice: &mut Dice| {
        let obb = Obb::new(center, (dice.in_cube() * 0.5 + 0.8) * size, dice.rotation());
        (obb.into(), common::Shape::Obb(obb))
    };
    let mut dice = Dice::new(10);
    for_random_shapes(make, |shape, triangles, [plain, joined], margin| {
        let &Shape::Obb(obb) = shape else { unreachable!() };
        for contact in plain.iter().chain(joined) {
            let local = obb.rotation.as_dmat3().transpose() * (inner_point(contact) - obb.center.as_dvec3());
            assert!((local.abs() - obb.extents.as_dvec3()).max_element() < margin, "{contact:?} is outside {obb:?}");
        }
        // A triangle's deepest contact is the way out, and no shorter move is.
        for on_one in plain.chunk_by(|a, b| a.triangle == b.triangle) {
            let after = |step: Vec3| {
                common::Shape::Obb(Obb { center: obb.center + step, ..obb })
                    .judge(triangles[on_one[0].triangle as usize], margin)
            };
            assert_ne!(after(on_one[0].normal * deepest(on_one)), Verdict::Must);
            for direction in [on_one[0].normal, dice.direction(), dice.direction()] {
                assert_ne!(after(direction * deepest(on_one) * 0.99), Verdict::MustNot);
            }
        }
    });
}

#[test]
fn meshes_match_brute_force() {
    let (mut dice, mut touching) = (Dice::new(11), 0);
    for scale in SCALES {
        let meshes = [cube(1), TestMesh::ball(1), cube(2), TestMesh::terrain(2, 0.3, &mut dice)];
        let meshes = meshes.map(|mesh| mesh.mapped(|vertex| vertex * scale));
        let (worlds, views) = (meshes.each_ref().map(world), meshes.each_ref().map(TestMesh::view));
        for trial in 0..120 {
            let (picks, poses) = ([dice.below(4), dice.below(4)], [dice.pose(0.7 * scale), dice.pose(0.7 * scale)]);
            let [other, body] = [0, 1].map(|side| {
                let world = &worlds[picks[side]];
                (if trial % 2 == 0 { world.body() } else { Body::new(world.model(), &views[picks[side]]) })
                    .at(&poses[side])
            });
            let [moved, fixed] = [0, 1].map(|side| meshes[picks[side]].placed(Some(&poses[side])));
            let margin = 2e-5 * f64::from(scale);
            let verdicts = judge_pairs(&moved, &fixed, margin);
            let found = same_at_every_level(|| mesh_contacts(ContactCollider::new(), &other, &body));
            assert!(!found.is_empty() || !verdicts.contains(&Verdict::Must));
            for contact in &found {
                let (a, b) = (contact.other_triangle as usize, contact.triangle as usize);
                assert!(verdicts[a * fixed.len() + b] != Verdict::MustNot && contact.normal.is_normalized());
                assert!(point_to_triangle(contact.point.as_dvec3(), fixed[b]) < margin, "{contact:?}");
                assert!(point_to_triangle(inner_point(contact), moved[a]) < margin, "{contact:?}");
            }
            let swapped = mesh_contacts(ContactCollider::new(), &body, &other);
            assert!((deepest(&swapped) - deepest(&found)).abs() < 1e-3 * scale);
            touching += usize::from(!found.is_empty());
        }
    }
    assert!(touching > 200);
}

#[test]
fn reducing_and_capping_keep_the_deepest() {
    let mut dice = Dice::new(12);
    let mesh = TestMesh::terrain(12, 0.02, &mut dice);
    let (world, mut capped) = (world(&mesh), List::new());
    for _ in 0..100 {
        let slab = Obb::new(vec3(6.0, 6.0, 2.0) + dice.in_cube() * 0.5, Vec3::splat(3.0), dice.rotation());
        let all = contacts(ContactCollider::new(), slab, &world.body());
        let few = contacts(ContactCollider::new().reduce(true), slab, &world.body());
        assert!(few.iter().all(|contact| all.contains(contact)) && deepest(&few) >= deepest(&all) * 0.999);
        assert!(few.iter().filter(|contact| contact.normal.z > 0.99).count() <= 4);
        assert!(all.iter().all(|contact| few.iter().any(|kept| kept.normal.dot(contact.normal) > 0.86)));

        let report = ContactCollider::new().max_results(3).collide(slab, &world.body(), &mut capped).unwrap();
        assert!(report.truncated && capped.len() == 3);
        assert!(all.iter().all(|contact| capped.contains(contact) || contact.depth <= capped[2].depth));
    }
}

#[test]
fn contacts_carry_materials_and_honour_filters_and_culling() {
    let (mut floor, mut block) = (world(&TestMesh::floor(1)), world(&cube(1).mapped(|vertex| vertex * 0.1 + 0.45)));
    floor.set_materials(&[7, 9]).unwrap();
    block.set_materials(&[2; 12]).unwrap();
    let (collider, ball) = (ContactCollider::new(), Sphere::new(vec3(0.6, 0.5, -0.4), 0.5));
    let summary = |found: Vec<Contact>| found.iter().map(|it| (it.material, it.normal)).collect::<Vec<_>>();
    assert_eq!(summary(contacts(collider, ball, &floor.body())), [(7, -Vec3::Z)]);
    assert_eq!(
        summary(contacts(collider, ball, &floor.body().filtered(&MaterialFilter::NONE.with(9)))),
        [(9, -Vec3::Z)]
    );
    assert_eq!(contacts(collider.culling(true), ball, &floor.body()), []);

    let (lowered, mut pairs, mut found) =
        (opcode::glam::Affine3A::from_translation(Vec3::Z * -0.46), List::new(), List::new());
    TreeCollider::new().collide(&block.body().at(&lowered), &floor.body(), &mut pairs).unwrap();
    let only_first = MaterialFilter::NONE.with(7);
    collider
        .collide_pairs(&block.body().at(&lowered), &floor.body().filtered(&only_first), &pairs, &mut found)
        .unwrap();
    assert!(!found.is_empty() && found.iter().all(|contact| (contact.material, contact.other_material) == (7, 2)));

    assert_refused(collider.collide_pairs(&block.body(), &floor.body(), &[[0, 0], [0, 2]], &mut found), "pair 1");
    assert!(found.is_empty());
    assert_refused(collider.collide(Sphere::new(Vec3::ZERO, -1.0), &floor.body(), &mut found), "radius");
    assert_refused(
        collider.collide(Capsule::new(Vec3::NAN, Vec3::X, 1.0), &floor.body(), &mut found),
        "capsule's start",
    );
}
