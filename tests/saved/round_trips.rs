//! A loaded model is the one that was saved.

use opcode::glam::{DVec3, Vec3, vec3};
use opcode::{Body, BuildOptions, Error, Mesh, Model, Surface, SurfaceOptions, WorldMesh};

use crate::common::*;
use crate::forgery::*;
use crate::{MODEL_V1, WORLD_V1};

/// Every result in its order, first contacts included.
fn answers(body: Body, mesh: &TestMesh) -> Vec<Vec<u32>> {
    let shapes = Shape::scattered(mesh, 0.2 * mesh.reach(), 4, &mut Dice::new(3));
    let touched = shapes.iter().flat_map(|shape| [false, true].map(|first| shape.touched(&body, first).unwrap()));
    let touched: Vec<_> = touched.collect();
    assert!(touched.iter().any(|found| !found.is_empty()));
    touched
}

fn own_mesh(world: &WorldMesh) -> TestMesh {
    TestMesh { vertices: world.vertices().to_vec(), triangles: world.triangles().to_vec() }
}

/// The same whatever the tree: vertices, indices, and everything about the surface.
fn describe(world: &WorldMesh) -> String {
    format!("{:?}", (world.vertices(), world.triangles(), world.surface(), world.bounds()))
}

#[test]
fn every_level_saves_the_same_bytes_and_loads_the_same_answers() {
    let dice = &mut Dice::new(1);
    let ordinary = [1, 2, 8, 9, 700].map(|count| TestMesh::soup(count, 0.3, dice));
    for mesh in ordinary.into_iter().chain([TestMesh::ball(3), TestMesh::terrain(30, 1.0, dice)]) {
        let bent = mesh.clone().mapped(|vertex| vertex + 0.2 * vertex.z * vec3(vertex.y, 1.0, 0.0));
        let (view, bent_view) = (mesh.view(), bent.view());
        let unusual = BuildOptions::default().packed(true).keep_original(true).leaf_limit(4);
        for options in every_kind().into_iter().chain([unusual]) {
            let bytes = same_at_every_level(|| Model::build(&view, &options).unwrap().save(&view).unwrap().to_vec());
            at_every_level(|_| {
                let mut models = [Model::build(&view, &options).unwrap(), Model::load(&bytes, &view).unwrap()];
                let [built, loaded] = models.each_ref().map(|model| {
                    let kind = (model.is_no_leaf(), model.is_quantized(), model.source_tree().is_some());
                    (kind, model.packed_mesh().is_some(), model.bounds(), answers(Body::new(model, &view), &mesh))
                });
                assert_eq!(built, loaded);
                assert_eq!(models[1].save(&view).unwrap()[..], bytes);
                assert!(models[1].used_bytes() <= models[0].used_bytes());

                models.iter_mut().for_each(|model| model.refit(&bent_view).unwrap());
                let [built, loaded] = models.each_ref().map(|model| answers(Body::new(model, &bent_view), &bent));
                assert_eq!(built, loaded);
            });
        }
    }
}

#[test]
fn the_deepest_trees_and_triangles_that_are_not_finite_load() {
    let mut holed = TestMesh::floor(9);
    (holed.vertices[13].x, holed.vertices[40].z) = (-f32::NAN, f32::INFINITY);
    for (name, mesh) in TestMesh::hostile(20_000).into_iter().chain([("holed", holed)]) {
        let (view, world) = (mesh.view(), WorldMesh::new(&mesh.view()).unwrap());
        Model::load(&world.model().save(&view).unwrap(), &view).unwrap().validate(&view).unwrap();
        assert!(describe(&WorldMesh::load(&world.save().unwrap()).unwrap()) == describe(&world), "{name}");
    }
}

#[test]
fn a_world_mesh_keeps_its_welding_and_its_settings() {
    let mesh = hills();
    let bytes = same_at_every_level(|| world_of(&mesh).save().unwrap().to_vec());
    let (mut built, mut loaded) = (world_of(&mesh), WorldMesh::load(&bytes).unwrap());
    for scale in [1.0, 0.1] {
        assert_eq!(describe(&loaded), describe(&built));
        assert_eq!(answers(loaded.body(), &own_mesh(&loaded)), answers(built.body(), &own_mesh(&built)));
        // A refit uses the transform, the tolerance, the angle and the borders.
        let moved = mesh.clone().mapped(|vertex| vertex * vec3(1.0, scale, 3.0));
        [&mut built, &mut loaded].into_iter().for_each(|world| world.refit(&moved.view()).unwrap());
    }
    assert_eq!(describe(&loaded), describe(&built));
}

#[test]
fn a_surface_can_be_saved_without_its_mesh() {
    let mesh = hills();
    let (view, options) = (mesh.view(), SurfaceOptions::default().default_material(4));
    let (model, surface) = (Model::new(&view).unwrap(), Surface::new(&view, &options).unwrap());
    let bytes = model.save_with_surface(&view, &surface).unwrap();
    assert_eq!(format!("{:?}", Model::load_with_surface(&bytes, &view).unwrap().1), format!("{surface:?}"));
    assert!(WorldMesh::load(&bytes).unwrap_err().to_string().contains("own copy of the mesh"));
    assert!(Model::load_with_surface(MODEL_V1, &view).unwrap_err().to_string().contains("no surface data"));

    let other = TestMesh::floor(2);
    assert!(matches!(model.save(&other.view()), Err(Error::WrongCount { .. })));
    let other_surface = Surface::new(&other.view(), &options).unwrap();
    assert!(matches!(model.save_with_surface(&view, &other_surface), Err(Error::WrongCount { .. })));
}

#[test]
fn version_1_files_load() {
    let mesh = hills();
    assert!(refused_or_right(MODEL_V1, &mesh) && refused_or_right(WORLD_V1, &mesh));
    let world = WorldMesh::load_checked(WORLD_V1, &mesh.view()).unwrap();
    assert_eq!(describe(&world), describe(&world_of(&mesh)));
    assert!(!world.model().is_quantized());
    // While the version is 1, what is written is these very bytes, on every platform.
    assert_eq!(world.save().unwrap()[..], *WORLD_V1);
    assert_eq!(Model::load(MODEL_V1, &mesh.view()).unwrap().save(&mesh.view()).unwrap()[..], *MODEL_V1);
}

#[test]
fn the_fingerprint_is_of_the_corners_however_they_are_stored() {
    let mesh = hills();
    let short: Vec<_> = mesh.triangles.iter().map(|indices| indices.map(|index| index as u16)).collect();
    let doubles: Vec<DVec3> = mesh.vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
    let padded: Vec<f32> = mesh.vertices.iter().flat_map(|vertex| vertex.extend(7.0).to_array()).collect();
    let corners = |id: u32| mesh.corners(id);
    let loose: Vec<Vec3> = (0..short.len() as u32).flat_map(corners).collect();
    let other_zeros = mesh.clone().mapped(|vertex| vertex.map(|value| if value == 0.0 { -0.0 } else { value }));
    for view in [
        Mesh::new(&doubles, &short),
        Mesh::strided(&padded, 4, short.as_flattened(), 3).unwrap(),
        Mesh::unindexed(&loose),
        Mesh::from_fn(short.len(), &corners),
        other_zeros.view(),
    ] {
        assert_eq!(Model::load(MODEL_V1, &view).unwrap().save(&view).unwrap()[..], *MODEL_V1);
    }

    let documented: Vec<u8> = loose.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
    let expected = xxhash_rust::xxh3::xxh3_64(&documented).to_le_bytes();
    Forgery::of(MODEL_V1).edited(b"FING", |saved| assert_eq!(*saved, expected));
}

#[test]
fn another_mesh_is_refused() {
    let changes: [fn(&mut TestMesh); 4] = [
        |mesh| mesh.vertices[48].x = mesh.vertices[48].x.next_up(),
        |mesh| mesh.triangles.swap(0, 1),
        |mesh| mesh.triangles[70].swap(1, 2),
        |mesh| mesh.triangles.truncate(73),
    ];
    for change in changes {
        let mut mesh = hills();
        change(&mut mesh);
        let expected = Error::OtherMesh { saved: 74, given: mesh.triangles.len() };
        assert_eq!(Model::load(MODEL_V1, &mesh.view()).unwrap_err(), expected);
        assert_eq!(WorldMesh::load_checked(WORLD_V1, &mesh.view()).unwrap_err(), expected);
    }
    let mut broken = hills();
    broken.triangles[5][1] = 49;
    assert!(matches!(Model::load(MODEL_V1, &broken.view()), Err(Error::IndexOutOfRange { triangle: 5, .. })));
}
