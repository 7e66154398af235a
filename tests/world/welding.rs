//! Neighbours, active edges and flaws.

use opcode::glam::{Vec3, vec3};
use opcode::{Aabb, Mesh, NO_NEIGHBOUR, Surface, SurfaceOptions};

use crate::common::{Dice, TestMesh, reference};
use crate::{SCALES, assert_near, assert_refused, corners_of, cube, split};

fn weld(mesh: &TestMesh) -> Surface {
    Surface::new(&mesh.view(), &SurfaceOptions::default()).unwrap()
}

fn counts(surface: &Surface) -> [u32; 5] {
    let flaws = surface.flaws();
    [flaws.non_manifold, flaws.zero_area, flaws.repeated, flaws.wrongly_wound, flaws.boundary_edges]
}

fn active_count(surface: &Surface) -> u32 {
    surface.active_edges().iter().map(|bits| bits.count_ones()).sum()
}

/// Compares every edge of a well-wound mesh with every other.
fn check_against_brute_force(mesh: &TestMesh, surface: &Surface, angle: f32) {
    let (triangles, mut active_points) = (mesh.placed(None), Vec::new());
    for (id, &triangle) in triangles.iter().enumerate() {
        let normal = reference::normal(triangle);
        assert_near(surface.normals()[id], normal.as_vec3(), 1e-6);
        for (edge, [start, end]) in reference::edges(triangle).into_iter().enumerate() {
            let across = triangles.iter().position(|&other| reference::edges(other).contains(&[end, start]));
            assert_eq!(surface.neighbours()[3 * id + edge], across.map_or(NO_NEIGHBOUR, |other| other as u32));
            let bend = across.map_or(f64::INFINITY, |other| {
                let falls = triangles[other].iter().map(|&corner| normal.dot(start - corner)).sum::<f64>();
                normal.angle_between(reference::normal(triangles[other])).copysign(falls)
            });
            let is_active = surface.active_edges()[id] >> edge & 1 != 0;
            assert!(is_active == (bend > angle.into()) || (bend - f64::from(angle)).abs() < 1e-5, "a bend of {bend}");
            active_points.extend([start, end].into_iter().filter(|_| is_active));
        }
    }
    for (triangle, bits) in triangles.iter().zip(surface.active_vertices()) {
        assert_eq!(triangle.map(|corner| active_points.contains(&corner)), [1, 2, 4].map(|bit| bits & bit != 0));
    }
}

#[test]
fn surfaces_match_brute_force_however_the_mesh_is_given() {
    let mut dice = Dice::new(1);
    for (scale, angle) in SCALES.into_iter().zip([0.09, 0.3, 0.02, 2.0]) {
        for mesh in
            [TestMesh::terrain(7, 0.2, &mut dice), TestMesh::ball(2), cube(2), TestMesh::soup(9, 0.5, &mut dice)]
        {
            let mesh = mesh.mapped(|vertex| vertex * scale);
            let (apart, corners) = (split(&mesh), |id| mesh.corners(id));
            for view in [mesh.view(), apart.view(), Mesh::from_fn(mesh.triangles.len(), &corners)] {
                let surface = Surface::new(&view, &SurfaceOptions::default().active_angle(angle)).unwrap();
                check_against_brute_force(&mesh, &surface, angle);
                assert_eq!(counts(&surface)[..4], [0; 4]);
            }
        }
    }
}

#[test]
fn a_tolerance_joins_vertices_that_nearly_meet() {
    let mut dice = Dice::new(2);
    for scale in SCALES {
        let whole = TestMesh::ball(4).mapped(|vertex| vertex * scale);
        let cracked = split(&whole).mapped(|vertex| vertex + dice.direction() * 0.49e-3 * scale);
        let tolerant = |tolerance| Surface::new(&cracked.view(), &SurfaceOptions::default().weld_tolerance(tolerance));
        assert_eq!(tolerant(1e-3 * scale).unwrap().neighbours(), weld(&whole).neighbours());
        assert_eq!(tolerant(1e-40).unwrap().flaws().boundary_edges, 3 * 2048);
        assert_eq!(tolerant(f32::MAX).unwrap().flaws().zero_area, 2048);
    }
}

#[test]
fn zeros_of_either_sign_are_one_position() {
    let mut dice = Dice::new(3);
    let floor = split(&TestMesh::floor(3)).mapped(|vertex| vertex.with_z(if dice.flip() { 0.0 } else { -0.0 }));
    assert_eq!(counts(&weld(&floor)), [0, 0, 0, 0, 12]);
}

#[test]
fn three_triangles_on_an_edge_leave_it_active_and_without_neighbours() {
    let fins = [Vec3::Y, -Vec3::Y, vec3(0.5, 2.0, 0.0)].map(|tip| [Vec3::ZERO, Vec3::X, tip]);
    let surface = weld(&TestMesh::from_corners(fins));
    assert_eq!((surface.active_edges(), surface.neighbours()), (&[7; 3][..], &[NO_NEIGHBOUR; 9][..]));
    assert_eq!(counts(&surface), [3, 0, 0, 0, 6]);
}

#[test]
fn triangles_without_area_are_counted_and_change_nothing_else() {
    let mut floor = TestMesh::floor(2);
    let clean = weld(&floor);
    floor.vertices.push(Vec3::NAN);
    floor.triangles.extend([[0, 4, 4], [3, 4, 5], [4, 4, 4], [0, 4, 9]]);
    let surface = weld(&floor);
    assert_eq!(counts(&surface), [0, 4, 0, 0, 8]);
    assert_eq!(surface.neighbours(), [clean.neighbours(), &[NO_NEIGHBOUR; 12]].concat());
    assert_eq!(surface.active_edges(), [clean.active_edges(), &[0; 4]].concat());
    assert_eq!(surface.active_vertices(), [clean.active_vertices(), &[0; 4]].concat());
    assert_eq!(surface.normals()[8..], [Vec3::ZERO; 4]);
}

#[test]
fn repeats_are_counted_in_any_order_of_corners() {
    let mut mesh = cube(1);
    let [a, b, c] = mesh.triangles[0];
    mesh.triangles.extend([[b, c, a], [a, c, b]]);
    let surface = weld(&mesh);
    assert_eq!((counts(&surface), surface.active_edges()[0]), ([6, 0, 2, 0, 0], 7));

    for twin in [[a, b, c], [c, b, a]] {
        let surface = weld(&TestMesh { triangles: vec![[a, b, c], twin], ..mesh.clone() });
        assert_eq!((counts(&surface), surface.active_edges()), ([0, 0, 1, 0, 0], &[7, 7][..]));
    }
}

#[test]
fn wrongly_wound_triangles_are_counted_and_leave_flat_edges_inactive() {
    let mut mesh = cube(3);
    let clean = weld(&mesh);
    [4, 5, 40, 77].into_iter().for_each(|id| mesh.triangles[id].swap(0, 1));
    let surface = weld(&mesh);
    assert_eq!((counts(&surface), active_count(&surface)), ([0, 0, 0, 4, 0], active_count(&clean)));
    assert_eq!(surface.normals()[40], -clean.normals()[40]);
    assert!(!surface.neighbours().contains(&NO_NEIGHBOUR));
}

/// Comparing the edges of one vertex with each other would take minutes here.
#[test]
fn a_vertex_may_have_any_number_of_triangles() {
    let rim = |step: u32| vec3(step as f32, 1.0, 0.0);
    let fan = TestMesh::from_corners((0..200_000).map(|step| [Vec3::ZERO, rim(step + 1), rim(step)]));
    assert_eq!(counts(&weld(&fan)), [0, 0, 0, 0, 200_002]);
    let book = TestMesh::from_corners((0..200_000).map(|step| [Vec3::ZERO, Vec3::Z, rim(step / 2)]));
    assert_eq!(counts(&weld(&book))[..3], [200_000, 0, 100_000]);
}

#[test]
fn a_refit_welds_again_and_keeps_the_welded_borders() {
    let (floor, border) = (TestMesh::floor(4), [Aabb::new(vec3(0.0, -9.0, -9.0), vec3(0.0, 9.0, 9.0))]);
    let mut surface = Surface::new(&floor.view(), &SurfaceOptions::default().welded_borders(&border)).unwrap();
    assert_eq!(active_count(&surface), 12);
    let roof = floor.mapped(|vertex| vertex.with_z(-(vertex.x - 2.0).abs()));
    surface.refit(&roof.view()).unwrap();
    assert_eq!(active_count(&surface), 12 + 2 * 4);
    surface.set_welded_borders(&roof.view(), &[]).unwrap();
    check_against_brute_force(&roof, &surface, SurfaceOptions::DEFAULT_ACTIVE_ANGLE);
}

#[test]
fn bad_input_is_refused_by_name() {
    let (mesh, options) = (cube(1), SurfaceOptions::default());
    let with = |options: SurfaceOptions| Surface::new(&mesh.view(), &options);
    assert_refused(with(options.materials(&[1; 11])), "expected 12 materials, but got 11");
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_refused(with(options.weld_tolerance(bad)), "weld tolerance");
        assert_refused(with(options.active_angle(bad)), "active angle");
    }
    assert_refused(with(options.welded_borders(&[Aabb::EMPTY])), "welded border 0");
    assert_refused(Surface::new(&Mesh::new(&mesh.vertices[..5], &mesh.triangles), &options), "names vertex");
    assert_refused(weld(&mesh).refit(&Mesh::unindexed(&corners_of(&mesh)[0])), "expected 12 triangles");
}
