//! Builds: on threads, with progress, and of meshes that are made to be slow.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use opcode::glam::{Vec3, vec3};
use opcode::{Aabb, Body, BuildOptions, Error, Mesh, Model, Threads, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

#[test]
fn the_model_is_the_same_at_every_level_and_on_any_number_of_threads() {
    let dice = &mut Dice::new(1);
    let pools = [1, 2, 5].map(|count| Threads::new(count).unwrap());
    for (mesh, options) in [TestMesh::ball(6), TestMesh::soup(30_000, 0.02, dice)].iter().zip(&every_kind()[1..]) {
        let (view, shapes) = (mesh.view(), Shape::scattered(mesh, 2.0, 1, dice));
        let answers = |options: &BuildOptions| {
            let model = Model::build(&view, options).unwrap();
            (model.used_bytes(), all_answers(&Body::new(&model, &view), &shapes))
        };
        let alone = same_at_every_level(|| answers(options));
        for threads in &pools {
            assert!(answers(&options.threads(threads)) == alone, "{} threads", threads.count());
        }
    }
}

#[test]
fn the_first_bad_index_is_named_on_any_number_of_threads() {
    let (mut mesh, threads) = (TestMesh::soup(5003, 0.02, &mut Dice::new(2)), Threads::new(2).unwrap());
    let vertex_count = mesh.vertices.len() as u32;
    mesh.vertices[0] = Vec3::NAN;
    for (triangle, index) in [(5002, vertex_count), (2600, u32::MAX), (9, vertex_count + 7)] {
        mesh.triangles[triangle as usize][1] = index;
        for options in [BuildOptions::default(), BuildOptions::default().threads(&threads)] {
            let refusal = Model::build(&mesh.view(), &options).err();
            assert_eq!(refusal, Some(Error::IndexOutOfRange { triangle, index, vertex_count }));
        }
    }
}

#[test]
fn a_mesh_function_is_called_only_on_the_callers_thread() {
    let (mesh, threads, caller) = (TestMesh::ball(6), Threads::new(2).unwrap(), std::thread::current().id());
    let corners = |id| {
        assert_eq!(std::thread::current().id(), caller);
        mesh.corners(id)
    };
    let view = Mesh::from_fn(mesh.triangles.len(), &corners);
    for packed in [false, true] {
        let options = BuildOptions::default().threads(&threads).packed(packed);
        assert_eq!(Model::build(&view, &options).unwrap().validate(&view), Ok(()));
    }
}

#[test]
fn progress_climbs_from_0_to_1_and_any_call_can_cancel() {
    let (mesh, threads) = (TestMesh::ball(6), Threads::new(3).unwrap());
    for options in [BuildOptions::default(), BuildOptions::default().threads(&threads)] {
        let shares = Mutex::new(Vec::new());
        let record = |share| shares.try_lock().map(|mut shares| shares.push(share)).is_ok();
        Model::build(&mesh.view(), &options.progress(&record)).unwrap();
        let shares = shares.into_inner().unwrap();
        assert_eq!((shares.first(), shares.last()), (Some(&0.0), Some(&1.0)));
        assert!(shares.windows(2).all(|pair| (0.0..0.35).contains(&(pair[1] - pair[0]))), "{shares:?}");

        for last in [0, 1, shares.len() / 2, shares.len() - 1] {
            let calls = AtomicUsize::new(0);
            let cancel = |_| calls.fetch_add(1, Ordering::Relaxed) < last;
            assert_eq!(Model::build(&mesh.view(), &options.progress(&cancel)).err(), Some(Error::Cancelled));
            assert_eq!(calls.into_inner(), last + 1);
        }
    }
}

#[test]
fn hostile_meshes_give_small_and_shallow_trees() {
    const COUNT: usize = 20_000;
    for (name, mesh) in TestMesh::hostile(COUNT) {
        let (view, mut cache) = (mesh.view(), VolumeCache::new());
        for options in &every_kind()[1..3] {
            let model = Model::build(&view, options).unwrap();
            assert_eq!(model.validate(&view), Ok(()), "{name}");
            assert!(model.used_bytes() < 40 * COUNT, "{name} takes {} bytes", model.used_bytes());

            let (body, collider) = (Body::new(&model, &view), VolumeCollider::new());
            collider.collide(&mut cache, Aabb::new(Vec3::MIN, Vec3::MAX), &body).unwrap();
            assert_eq!(sorted(cache.touched().to_vec()), Vec::from_iter(0..COUNT as u32), "{name}");
            for id in (0..COUNT as u32).step_by(997) {
                let corner = opcode::Sphere::new(mesh.corners(id)[0], 0.0);
                let report = collider.first_contact(true).collide(&mut cache, corner, &body).unwrap();
                assert!(report.contact(), "{name}");
                assert!(name == "nested" || report.box_tests < 2000, "{name}: {report:?}");
            }
        }
    }
}

#[test]
fn neighbours_stay_together_beside_a_distant_outlier() {
    let mut mesh = TestMesh::floor(100);
    mesh.vertices[0] = Vec3::splat(-1e17);
    let (model, view, mut cache) = (Model::new(&mesh.view()).unwrap(), mesh.view(), VolumeCache::new());
    let probe = opcode::Sphere::new(vec3(50.2, 60.7, 0.0), 0.1);
    let report = VolumeCollider::new().collide(&mut cache, probe, &Body::new(&model, &view)).unwrap();
    assert!(report.contact() && report.box_tests < 500, "{report:?}");
}
