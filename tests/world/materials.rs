//! Filtering queries by material.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{
    Body, List, MaterialFilter, Model, Ray, RayCollider, RayMode, Sphere, Surface, SurfaceOptions, TreeCollider,
    VolumeCache, VolumeCollider,
};

use crate::common::{Dice, Shape, TestMesh, same_at_every_level};
use crate::{assert_refused, cube, world};

const SOME: MaterialFilter = MaterialFilter::NONE.with(3).with(255).with(64).without(64);

#[test]
fn a_filter_leaves_out_exactly_the_other_materials() {
    let mut dice = Dice::new(5);
    let mesh = TestMesh::soup(600, 0.2, &mut dice);
    let materials: Vec<u8> = (0..600).map(|_| [0, 3, 64, 255][dice.below(4)]).collect();
    let mut world = world(&mesh);
    world.set_materials(&materials).unwrap();
    let (whole, filtered) = (world.body(), world.body().filtered(&SOME));
    let passes = |id: u32| [3, 255].contains(&materials[id as usize]);
    let sorted = |mut ids: Vec<u32>| {
        ids.sort_unstable();
        ids
    };

    for shape in [0.1, 0.9].into_iter().flat_map(|size| Shape::scattered(&mesh, size, 20, &mut dice)) {
        let expected = sorted(shape.touched(&whole, false).unwrap().into_iter().filter(|&id| passes(id)).collect());
        assert_eq!(sorted(same_at_every_level(|| shape.touched(&filtered, false).unwrap())), expected);
        let first = shape.touched(&filtered, true).unwrap();
        assert!(first.len() == expected.len().min(1) && first.iter().all(|id| expected.contains(id)));
        if let Shape::Ray(ray, _) = shape {
            let mut hits = List::new();
            RayCollider::new(RayMode::All).collide(&ray, &whole, &mut hits).unwrap();
            let nearest =
                hits.iter().filter(|hit| passes(hit.triangle)).min_by(|a, b| a.distance.total_cmp(&b.distance));
            assert_eq!(RayCollider::new(RayMode::Closest).cast(&ray, &filtered).unwrap().as_ref(), nearest);
        }
    }

    let (pose, mut all, mut some) = (dice.pose(0.2), List::new(), List::new());
    TreeCollider::new().collide(&whole, &whole.at(&pose), &mut all).unwrap();
    TreeCollider::new().collide(&filtered, &filtered.at(&pose), &mut some).unwrap();
    assert!(!some.is_empty() && all.iter().filter(|pair| pair.iter().all(|&id| passes(id))).eq(&some));
}

#[test]
fn no_cache_outlives_a_change_of_filter() {
    let floor = world(&TestMesh::floor(2));
    let (whole, none) = (floor.body(), floor.body().filtered(&SOME));
    for first_contact in [false, true] {
        let collider = VolumeCollider::new().temporal_coherence(true).first_contact(first_contact);
        let (mut cache, ball) = (VolumeCache::new(), Sphere::new(vec3(1.0, 1.0, 0.0), 0.5));
        let touches = [whole, none, whole].map(|body| collider.collide(&mut cache, ball, &body).unwrap().contact());
        assert_eq!(touches, [true, false, true]);
    }
    let (ray, mut cache) = (Ray::new(vec3(0.7, 0.2, 1.0), -Vec3::Z), 0);
    let report = RayCollider::new(RayMode::First).collide_with(&ray, &none, Some(&mut cache), &mut |_| Ok(()));
    assert!(!report.unwrap().contact());
}

#[test]
fn a_mesh_without_materials_has_the_default() {
    let mesh = cube(1);
    let (view, ray) = (mesh.view(), Ray::new(vec3(0.3, 0.4, 2.0), -Vec3::Z));
    let model = Model::new(&view).unwrap();
    let surface = Surface::new(&view, &SurfaceOptions::default().default_material(3)).unwrap();
    let plain = Body::new(&model, &view).at(&Affine3A::IDENTITY).filtered(&SOME);
    let cast =
        |body: Body| RayCollider::default().cast(&ray, &body).map(|hit| hit.map(|hit| body.material(hit.triangle)));
    assert_eq!((cast(plain), cast(plain.with_surface(&surface))), (Ok(None), Ok(Some(3))));
    assert_refused(cast(plain.with_surface(world(&cube(2)).surface())), "expected 12 triangles in the surface");
}
