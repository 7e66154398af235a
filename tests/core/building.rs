//! Builds: on threads, with progress, and of meshes that are made to be slow.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use opcode::glam::{Vec3, vec3};
use opcode::{Aabb, Body, BuildOptions, Error, Mesh, Model, Threads, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

/// A build cuts so many triangles into parts.
const MANY: usize = 40_000;

#[test]
fn the_model_is_the_same_at_every_level_and_on_any_number_of_threads() {
    let dice = &mut Dice::new(1);
    let pools = [1, 2, 5].map(|count| Threads::new(count).unwrap());
    let mut soup = TestMesh::soup(MANY, 0.02, dice);
    soup.vertices.iter_mut().step_by(5003).for_each(|stray| *stray *= 10.0);
    for (mesh, options) in [TestMesh::ball(6), soup].iter().zip(&every_kind()[1..]) {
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
    let threads = Threads::new(2).unwrap();
    for count in [5003, MANY + 3] {
        let mut mesh = TestMesh::soup(count, 0.02, &mut Dice::new(2));
        let vertex_count = mesh.vertices.len() as u32;
        mesh.vertices[0] = Vec3::NAN;
        // No sample can miss the long run of them.
        let faults = [(count - 1..count, vertex_count), (2600..3600, u32::MAX), (9..10, vertex_count + 7)];
        for (run, index) in faults {
            let triangle = run.start as u32;
            mesh.triangles[run].iter_mut().for_each(|indices| indices[1] = index);
            for options in [BuildOptions::default(), BuildOptions::default().threads(&threads)] {
                let refusal = Model::build(&mesh.view(), &options).err();
                assert_eq!(refusal, Some(Error::IndexOutOfRange { triangle, index, vertex_count }));
            }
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
fn a_mesh_function_is_called_once_for_each_triangle_and_gives_the_model_that_arrays_do() {
    let dice = &mut Dice::new(3);
    for count in [1003, MANY + 3] {
        let mut mesh = TestMesh::soup(count, 0.02, dice);
        mesh.vertices[30..33].copy_from_slice(&[Vec3::INFINITY, Vec3::MAX, Vec3::NAN]);
        mesh.vertices[60] = Vec3::MIN;
        let calls = AtomicUsize::new(0);
        let corners = |id| {
            calls.fetch_add(1, Ordering::Relaxed);
            mesh.corners(id)
        };
        let (asked, read) = (Model::new(&Mesh::from_fn(count, &corners)).unwrap(), Model::new(&mesh.view()).unwrap());
        assert_eq!(calls.into_inner(), count);
        assert!(asked.save(&mesh.view()).unwrap()[..] == read.save(&mesh.view()).unwrap()[..]);
    }
}

#[test]
fn progress_climbs_from_0_to_1_and_any_call_can_cancel() {
    let (small, large, threads) = (TestMesh::ball(5), TestMesh::floor(150), Threads::new(3).unwrap());
    let (alone, shared) = (BuildOptions::default(), BuildOptions::default().threads(&threads));
    for (mesh, options) in [(&small, alone), (&small, shared), (&large, alone), (&large, shared)] {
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
fn a_build_can_be_cancelled_while_it_calls_a_mesh_function() {
    let calls = AtomicUsize::new(0);
    let corners = |_| {
        calls.fetch_add(1, Ordering::Relaxed);
        Vec3::AXES
    };
    let cancel = |_| calls.load(Ordering::Relaxed) == 0;
    let model = Model::build(&Mesh::from_fn(MANY, &corners), &BuildOptions::default().progress(&cancel));
    assert!(model.err() == Some(Error::Cancelled) && calls.into_inner() < 1000);
}

#[test]
fn hostile_meshes_give_small_and_shallow_trees() {
    for (name, mesh) in [MANY / 2, MANY].into_iter().flat_map(TestMesh::hostile) {
        let (view, count, mut cache) = (mesh.view(), mesh.triangles.len(), VolumeCache::new());
        for options in &every_kind()[1..3] {
            let model = Model::build(&view, options).unwrap();
            assert_eq!(model.validate(&view), Ok(()), "{name}");
            assert!(model.used_bytes() < 40 * count, "{name} takes {} bytes", model.used_bytes());

            let (body, collider) = (Body::new(&model, &view), VolumeCollider::new());
            collider.collide(&mut cache, Aabb::new(Vec3::MIN, Vec3::MAX), &body).unwrap();
            assert_eq!(sorted(cache.touched().to_vec()), Vec::from_iter(0..count as u32), "{name}");
            for id in (0..count as u32).step_by(997) {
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
