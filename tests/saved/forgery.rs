//! The format once more, from its documentation, to make files whose checksums hold and whose contents do not.
//! The loader's fuzz target shares it.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Aabb, Body, BuildOptions, Error, Model, SurfaceOptions, WorldMesh};
use opcode::{ContactCollider, DistanceCollider, FlatTree, Foothold, List, Obb, Sphere, SweepCollider, SweepMode};
use xxhash_rust::xxh3::xxh3_64;

use crate::common::*;

pub const HEADER_SIZE: usize = 32;

/// A file of that version and body.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let mut bytes = b"\x89OPC\r\n\x1a\n".to_vec();
    bytes.extend(version.to_le_bytes());
    bytes.extend(((HEADER_SIZE + body.len()) as u64).to_le_bytes());
    bytes.extend(xxh3_64(body).to_le_bytes());
    bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
    bytes.extend(body);
    bytes
}

/// The sections of a file.
#[derive(Clone)]
pub struct Forgery(pub Vec<([u8; 4], Vec<u8>)>);

impl Forgery {
    pub fn of(bytes: &[u8]) -> Self {
        let (mut rest, mut sections) = (&bytes[HEADER_SIZE..], Vec::new());
        while !rest.is_empty() {
            let end = 12 + u64::from_le_bytes(rest[4..12].try_into().unwrap()) as usize;
            sections.push((rest[..4].try_into().unwrap(), rest[12..end].to_vec()));
            rest = &rest[end..];
        }
        Self(sections)
    }

    pub fn edited(mut self, tag: &[u8; 4], edit: impl FnOnce(&mut Vec<u8>)) -> Self {
        edit(&mut self.0.iter_mut().find(|(name, _)| name == tag).unwrap().1);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let section = |(tag, data): &([u8; 4], Vec<u8>)| [tag, &(data.len() as u64).to_le_bytes()[..], data].concat();
        sealed(1, &self.0.iter().flat_map(section).collect::<Vec<_>>())
    }
}

/// The mesh of the version 1 files: hills of whole eighths, with a repeated triangle and one without area.
///
/// It must never change, so it shares nothing with the other tests.
pub fn hills() -> TestMesh {
    let vertex = |x: u32, y: u32| vec3(x as f32, y as f32, ((x * x + 3 * y + x * y) % 7) as f32 / 8.0);
    let vertices = (0..49).map(|index| vertex(index % 7, index / 7)).collect();
    let squares = (0..36).map(|cell| cell + cell / 6).flat_map(|at| [[at, at + 1, at + 8], [at, at + 8, at + 7]]);
    TestMesh { vertices, triangles: squares.chain([[8, 9, 16], [3, 3, 4]]).collect() }
}

/// The world mesh of the version 1 file, in which no setting has its default.
pub fn world_of(mesh: &TestMesh) -> WorldMesh {
    let transform = Affine3A::from_translation(vec3(1.0, 2.0, 3.0)) * Affine3A::from_scale(vec3(-2.0, 1.0, 0.5));
    let materials: Vec<u8> = (0..mesh.triangles.len()).map(|id| (id % 5) as u8).collect();
    let borders = [Aabb::new(vec3(0.5, 0.0, 0.0), vec3(1.5, 9.0, 9.0))];
    let surface = SurfaceOptions::default().weld_tolerance(0.125).active_angle(0.25).default_material(9);
    let surface = surface.materials(&materials).welded_borders(&borders);
    WorldMesh::build(&mesh.view(), &transform, &BuildOptions::default().quantized(false), &surface).unwrap()
}

/// Loads the bytes in every way. What loads must find what a model that was built does. Returns whether any did.
pub fn refused_or_right(bytes: &[u8], mesh: &TestMesh) -> bool {
    let view = mesh.view();
    let plain = Model::load(bytes, &view).map(|model| check_loaded(&model, Body::new(&model, &view), mesh));
    let welded = Model::load_with_surface(bytes, &view)
        .map(|(model, surface)| check_loaded(&model, Body::new(&model, &view).with_surface(&surface), mesh));
    let world = WorldMesh::load(bytes).map(|mut world| {
        let own = TestMesh { vertices: world.vertices().to_vec(), triangles: world.triangles().to_vec() };
        check_loaded(world.model(), world.body(), &own);
        let saved = world.save().unwrap();
        assert_eq!(WorldMesh::load(&saved).unwrap().save().unwrap()[..], saved[..]);
        world.refit(&own.view()).unwrap();
    });
    let outcomes = [plain, welded, world];
    assert!(!outcomes.contains(&Err(Error::OutOfMemory)), "a few bytes asked for all the memory");
    outcomes.contains(&Ok(()))
}

/// Nothing is promised of such a triangle's own answers. One that is not finite must still touch nothing.
fn is_out_of_range(corners: [Vec3; 3]) -> bool {
    corners.iter().all(|corner| corner.is_finite())
        && corners.iter().any(|corner| corner.abs().max_element() > opcode::MAX_COORDINATE)
}

fn check_loaded(model: &Model, body: Body, mesh: &TestMesh) {
    let (view, dice) = (mesh.view(), &mut Dice::new(1));
    model.validate(&view).unwrap();
    FlatTree::new(model, &view).unwrap();
    let built = Model::new(&view).unwrap();
    let mut contacts = List::new();
    for (kind, triangle) in ShapeKind::ALL.into_iter().zip((0..mesh.triangles.len() as u32).step_by(11).cycle()) {
        let center = mesh.corners(triangle)[0].max(Vec3::splat(-99.0)).min(Vec3::splat(99.0));
        let shape = Shape::around(kind, if center.is_finite() { center } else { Vec3::ZERO }, 1.5, dice);
        let [mut found, mut expected] =
            [body, Body::new(&built, &view)].map(|body| shape.touched(&body, false).unwrap());
        for touched in [&mut found, &mut expected] {
            touched.retain(|&triangle| !is_out_of_range(mesh.corners(triangle)));
            touched.sort();
        }
        assert_eq!(found, expected, "{shape:?}");

        // These trust the welding. If that is forged they may give anything, but they must return.
        let (ball, direction) = (Sphere::new(center + 0.1, 0.6), dice.direction());
        let _ = ContactCollider::new().collide(ball, &body, &mut contacts);
        let _ = ContactCollider::new().collide(Obb::new(center, Vec3::ONE, dice.rotation()), &body, &mut contacts);
        let _ = SweepCollider::new(SweepMode::Closest).cast(ball, 3.0 * direction, &body);
        let _ = DistanceCollider::new().nearest(ball, &body);
        let _ = body.walk(&Foothold { triangle, point: center, direction }, 50.0, 3.0);
    }
    let _ = ContactCollider::new().collide_meshes(&body, &body.at(&dice.pose(0.3)), &mut List::new(), &mut contacts);
}
