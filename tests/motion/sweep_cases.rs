//! Sweeps whose answers are known.

use opcode::glam::{Affine3A, Mat3, Vec3, vec3};
use opcode::{
    Aabb, Body, BuildOptions, Capsule, MaterialFilter, Model, Obb, Shape, Sphere, SurfaceOptions, SweepCollider,
    SweepHit, WorldMesh,
};

use crate::common::{Dice, TestMesh};
use crate::solids::SCALES;
use crate::sweeps::{ALL, all_hits};

fn world(mesh: &TestMesh, options: &SurfaceOptions) -> WorldMesh {
    WorldMesh::build(&mesh.view(), &Affine3A::IDENTITY, &BuildOptions::default(), options).unwrap()
}

fn cast(shape: impl Into<Shape>, motion: Vec3, body: &Body) -> Option<SweepHit> {
    SweepCollider::default().cast(shape, motion, body).unwrap()
}

/// A sphere, an upright capsule and a box, each `radius` to either side of `foot`, where its lowest point is.
fn standing_at(foot: Vec3, radius: f32) -> [Shape; 3] {
    let center = foot + Vec3::Z * radius;
    let capsule = Capsule::new(center, center + Vec3::Z * (2.0 * radius), radius);
    [Sphere::new(center, radius).into(), capsule.into(), Obb::new(center, Vec3::splat(radius), Mat3::IDENTITY).into()]
}

#[test]
fn a_capsule_hits_an_edge_near_a_corner() {
    let corners =
        [vec3(7.33294, 79.6109, -26.9338), vec3(7.61456, 80.2574, -27.3009), vec3(7.33294, 80.2574, -26.9338)];
    let (center, half_axis) = (vec3(7.7411, 80.85432, -27.25955), Vec3::Y * 0.340351);
    let triangle = world(&TestMesh::from_corners([corners]), &SurfaceOptions::default());
    let capsule = Capsule::new(center - half_axis, center + half_axis, 0.265351);
    let hit = cast(capsule, vec3(-0.929565, -0.028112, 0.367585) * 0.1495, &triangle.body()).unwrap();
    assert!((hit.time * 0.1495 - 0.0944).abs() < 2e-4, "{hit:?}");
}

#[test]
fn a_shape_that_touches_can_slide_or_leave() {
    let floor = TestMesh::floor(8).mapped(|vertex| vertex - vec3(4.0, 4.0, 0.0));
    let wall = [vec3(3.0, -9.0, -1.0), vec3(3.0, 0.0, 9.0), vec3(3.0, 9.0, -1.0)];
    let room = TestMesh::from_corners((0..128).map(|id| floor.corners(id)).chain([wall]));
    let room = world(&room, &SurfaceOptions::default());
    let view = opcode::Mesh::new(room.vertices(), room.triangles());
    for body in [room.body(), Body::new(room.model(), &view)] {
        for shape in standing_at(Vec3::ZERO, 0.5) {
            let outcome = |motion| cast(shape, motion, &body).map(|hit| (hit.time, hit.depth, hit.normal));
            assert_eq!(outcome(Vec3::Z), None);
            assert_eq!(outcome(Vec3::ZERO), None);
            assert_eq!(outcome(-Vec3::Z), Some((0.0, 0.0, Vec3::Z)));
            assert_eq!(outcome(Vec3::Z * -1e-9), Some((0.0, 0.0, Vec3::Z)));
            let (time, depth, normal) = outcome(Vec3::X * 4.0).unwrap();
            assert!((time * 4.0 - 2.5).abs() < 1e-6 && depth == 0.0 && normal.abs_diff_eq(-Vec3::X, 1e-6), "{shape:?}");
        }
    }
}

/// Even without surface data, at any scale and on any slope.
#[test]
fn a_shape_slides_from_where_it_landed() {
    let mut dice = Dice::new(5);
    for scale in SCALES {
        for _ in 0..20 {
            let tilt = dice.pose(30.0 * scale);
            let floor = TestMesh::floor(8).mapped(|vertex| tilt.transform_point3(vertex * scale));
            let (view, up) = (floor.view(), Vec3::from(tilt.matrix3.z_axis));
            let model = Model::new(&view).unwrap();
            for shape in standing_at(vec3(4.0, 4.0, 1.0) * scale, 0.5 * scale).map(|shape| shape.transformed(&tilt)) {
                let (body, fall) = (Body::new(&model, &view), (dice.in_cube() * 0.3 - up * 2.0) * scale);
                let landed =
                    shape.transformed(&Affine3A::from_translation(fall * cast(shape, fall, &body).unwrap().time));
                let slide = tilt.transform_vector3(dice.in_cube().with_z(0.0) * 2.5 * scale);
                assert_eq!(cast(landed, slide, &body), None, "{landed:?} by {slide}");
                assert_eq!(cast(landed, up * scale, &body), None);
                assert!(cast(landed, fall, &body).is_some_and(|hit| hit.time < 1e-4 && hit.depth == 0.0));
            }
        }
    }
}

#[test]
fn a_sunken_shape_feels_no_seams() {
    let mut dice = Dice::new(6);
    for (tilt, split) in [Affine3A::IDENTITY, dice.pose(3.0)].into_iter().flat_map(|tilt| [(tilt, false), (tilt, true)])
    {
        let mut floor = TestMesh::floor(8).mapped(|vertex| tilt.transform_point3(vertex));
        if split {
            let vertices = (0..128).flat_map(|id| floor.corners(id)).collect();
            floor = TestMesh { vertices, triangles: (0..128).map(|id| [3 * id, 3 * id + 1, 3 * id + 2]).collect() };
        }
        let (floor, up) = (world(&floor, &SurfaceOptions::default()), Vec3::from(tilt.matrix3.z_axis));
        for turn in 0..60 {
            // Half of the paths run along edges, and through vertices.
            let [from, to] =
                [(); 2].map(|()| 4.0 + dice.in_cube() * 3.0).map(|at| if turn % 2 == 0 { at.round() } else { at });
            let motion = tilt.transform_vector3((to - from).with_z(if turn % 3 == 0 { -0.02 } else { 0.0 }));
            for shape in standing_at(from.with_z(-0.01), 0.5) {
                let hits = all_hits(ALL, shape.transformed(&tilt), motion, &floor.body());
                assert!((hits[0].depth - 0.01).abs() < 1e-5, "{:?}", hits[0]);
                assert!(hits.iter().all(|hit| hit.normal.abs_diff_eq(up, 1e-4)), "{shape:?}: {hits:?}");
            }
        }
    }
}

#[test]
fn tiles_do_not_bump_at_a_welded_border() {
    let mesh = TestMesh::floor(4);
    let mut tile = world(&mesh, &SurfaceOptions::default());
    let slants = |tile: &WorldMesh, x: f32, by: f32| {
        standing_at(vec3(x, 2.2, -0.01), 0.5).map(|shape| {
            all_hits(ALL, shape, vec3(by, 0.0, -0.01), &tile.body()).iter().any(|hit| hit.normal != Vec3::Z)
        })
    };
    assert_eq!(slants(&tile, -1.0, 2.0), [true; 3]);
    tile.set_welded_borders(&[Aabb::new(Vec3::ZERO, vec3(0.0, 4.0, 0.0))]).unwrap();
    assert_eq!(slants(&tile, -1.0, 2.0), [false; 3]);
    assert_eq!(slants(&tile, 5.0, -2.0), [true; 3]);
}

#[test]
fn a_filter_makes_an_inner_edge_solid() {
    let materials: Vec<u8> = (0..32).map(|id| u8::from(id % 8 >= 4)).collect();
    let (floor, dry) =
        (world(&TestMesh::floor(4), &SurfaceOptions::default().materials(&materials)), MaterialFilter::NONE.with(1));
    for shape in standing_at(vec3(1.0, 1.5, -0.5), 0.5) {
        let hit = cast(shape, Vec3::X, &floor.body().filtered(&dry)).unwrap();
        assert!(
            (hit.time - 0.5).abs() < 1e-6 && hit.normal.abs_diff_eq(-Vec3::X, 1e-6) && hit.material == 1,
            "{hit:?}"
        );
    }
}

#[test]
fn an_overlap_shows_the_way_out_of_the_deepest() {
    let floors = [0.1, 0.3, 0.2].map(|z| [vec3(-9.0, -9.0, z), vec3(9.0, -9.0, z), vec3(0.0, 9.0, z)]);
    let floors = world(&TestMesh::from_corners(floors), &SurfaceOptions::default());
    for shape in standing_at(Vec3::ZERO, 0.5) {
        let hit = cast(shape, Vec3::Z, &floors.body()).unwrap();
        assert!(hit.triangle == 1 && hit.time == 0.0 && (hit.depth - 0.3).abs() < 1e-6 && hit.normal == Vec3::Z);
    }
    let impaled = cast(Capsule::new(Vec3::ZERO, Vec3::Z, 0.5), Vec3::X, &floors.body()).unwrap();
    assert!((impaled.depth - 0.8).abs() < 1e-6 && impaled.normal == Vec3::Z, "{impaled:?}");
    for shape in standing_at(Vec3::Z * -1.7, 1.0).into_iter().step_by(2) {
        assert_eq!(cast(shape, Vec3::X, &floors.body()).unwrap().normal, -Vec3::Z);
        assert_eq!(SweepCollider::default().culling(true).cast(shape, Vec3::Z * 5.0, &floors.body()), Ok(None));
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let (floor, ball) = (world(&TestMesh::floor(1), &SurfaceOptions::default()), Sphere::new(Vec3::Z, 0.5));
    let refusal = |collider: SweepCollider, shape: Shape, motion| {
        collider.cast(shape, motion, &floor.body()).unwrap_err().to_string()
    };
    let stretched = Obb::new(Vec3::ZERO, Vec3::ONE, Mat3::IDENTITY * 2.0);
    for (message, names) in [
        (refusal(ALL, Sphere::new(Vec3::Z, -1.0).into(), Vec3::X), "the sphere's radius"),
        (refusal(ALL, Sphere::new(Vec3::Z, f32::INFINITY).into(), Vec3::X), "the sphere's radius"),
        (refusal(ALL, Capsule::new(Vec3::Z, Vec3::NAN, 1.0).into(), Vec3::X), "the capsule's end"),
        (refusal(ALL, stretched.into(), Vec3::X), "the box's matrix"),
        (refusal(ALL, ball.into(), Vec3::INFINITY), "the motion"),
        (refusal(ALL.max_time(f32::NAN), ball.into(), Vec3::X), "the sweep's maximum time"),
    ] {
        assert!(message.starts_with(names), "{message}");
    }
}
