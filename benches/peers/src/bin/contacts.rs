//! Contacts against parry's contact manifolds, and welding against the build of a tree.
//!
//! We look across edges to drop ghost contacts. Parry's repair of inner edges is off, which is its faster way.

use opcode::glam::Affine3A;
use opcode::{Body, Contact, ContactCollider, List, Mesh, Model, Shape, Surface, SurfaceOptions, WorldMesh};
use opcode_peers::queries::Queries;
use opcode_peers::scenes::Scene;
use opcode_peers::{geometric_mean, parry, time_each};
use parry3d::math::Pose;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::{SharedShape, TriMesh};

type Failure = Box<dyn std::error::Error>;

/// The share of the queries on which the two may differ about whether anything touches.
const MAX_DISAGREEMENT: f64 = 0.01;

/// The depth of parry's deepest contact, if it has any.
fn parry_depth(
    mesh: &TriMesh,
    placed: &(Pose, SharedShape),
    manifolds: &mut Vec<ContactManifold<(), ()>>,
) -> Option<f32> {
    manifolds.clear();
    DefaultQueryDispatcher.contact_manifolds(&placed.0, mesh, &*placed.1, 0.0, manifolds, &mut None).ok()?;
    let depths = manifolds.iter().flat_map(|manifold| &manifold.points).map(|point| -point.dist);
    depths.filter(|&depth| depth >= 0.0).reduce(f32::max)
}

fn deepest(contacts: &[Contact]) -> Option<f32> {
    contacts.iter().map(|contact| contact.depth).reduce(f32::max)
}

struct Race<'a> {
    scene: &'a Scene,
    world: WorldMesh,
    theirs: TriMesh,
}

impl Race<'_> {
    /// Checks that the two agree, and returns how many times faster we are.
    fn run<Query>(
        &self,
        name: &str,
        queries: &[Query],
        for_parry: impl Fn(&Query) -> (Pose, SharedShape),
        mut ours: impl FnMut(&Query) -> Option<f32>,
    ) -> Result<f64, Failure> {
        let (placed, mut manifolds): (Vec<_>, _) = (queries.iter().map(for_parry).collect(), Vec::new());
        let (mut touching, mut differing) = (0, 0);
        for (query, placed) in queries.iter().zip(&placed) {
            let depths = [ours(query), parry_depth(&self.theirs, placed, &mut manifolds)];
            touching += usize::from(depths[0].is_some());
            differing += usize::from(match depths {
                // Only a ball has one right depth: the others' depend on which axes may part them.
                [Some(a), Some(b)] => placed.1.as_ball().is_some() && (a - b).abs() > 1e-4 * self.scene.radius,
                [a, b] => a.is_some() != b.is_some(),
            });
        }
        let ours = time_each(queries, ours);
        let theirs = time_each(&placed, |placed| parry_depth(&self.theirs, placed, &mut manifolds));
        let (count, ratio) = (queries.len(), theirs / ours);
        eprintln!(
            "  {name:9}{ours:10.0} ns, parry {theirs:10.0} ns {ratio:6.2}   {touching} of {count} touch, {differing} differ"
        );
        match differing as f64 <= MAX_DISAGREEMENT * count as f64 {
            true => Ok(ratio),
            false => Err(format!("{}: parry disagrees about {differing} {name}", self.scene.name).into()),
        }
    }

    fn shapes(&self, name: &str, shapes: &[Shape]) -> Result<f64, Failure> {
        let (body, mut contacts) = (self.world.body(), List::new());
        self.run(name, shapes, parry::shape, |&shape| {
            ContactCollider::new().collide(shape, &body, &mut contacts).ok().and_then(|_| deepest(&contacts))
        })
    }

    fn meshes(&self, name: &str, other: &Body, theirs: TriMesh, poses: &[Affine3A]) -> Result<f64, Failure> {
        let (body, theirs, mut pairs, mut contacts) =
            (self.world.body(), SharedShape::new(theirs), List::new(), List::new());
        self.run(
            name,
            poses,
            |pose| (parry::pose(pose), theirs.clone()),
            |pose| {
                let report = ContactCollider::new().collide_meshes(&other.at(pose), &body, &mut pairs, &mut contacts);
                report.ok().and_then(|_| deepest(&contacts))
            },
        )
    }
}

/// The time of a build over that of welding: with shared vertices, with split ones, and with those and a tolerance.
fn welding_ratios(scene: &Scene) -> [f64; 3] {
    let corners: Vec<_> = (0..scene.triangles.len()).flat_map(|triangle| scene.corners(triangle)).collect();
    let (shared, split) = (scene.mesh(), Mesh::unindexed(&corners));
    [("shared", shared, 0.0), ("split", split, 0.0), ("tolerant", split, 1e-3)].map(|(name, mesh, tolerance)| {
        let options = SurfaceOptions::default().weld_tolerance(tolerance);
        let times = [time_each(&[mesh], |mesh| Surface::new(mesh, &options)), time_each(&[mesh], Model::new)];
        let [weld, build] = times.map(|time| time / scene.triangles.len() as f64);
        eprintln!("  weld {name:9}{weld:5.0} ns a triangle, build {build:4.0} ns {:6.2}", build / weld);
        build / weld
    })
}

fn main() -> Result<(), Failure> {
    let prop = Scene::prop();
    let (prop_world, mut contacts, mut welding) = (WorldMesh::new(&prop.mesh())?, Vec::new(), Vec::new());
    for scene in &Scene::all()? {
        eprintln!("{}: {} triangles", scene.name, scene.triangles.len());
        let race = Race { scene, world: WorldMesh::new(&scene.mesh())?, theirs: parry::mesh(scene) };
        let queries = Queries::new(scene, 1);
        contacts.extend([
            race.shapes("balls", &queries.balls)?,
            race.shapes("capsules", &queries.capsules)?,
            race.shapes("boxes", &queries.boxes)?,
            race.meshes("props", &prop_world.body(), parry::mesh(&prop), &queries.prop_poses)?,
        ]);
        welding.extend(welding_ratios(scene));
    }
    println!("contacts parry {:.2}", geometric_mean(&contacts));
    println!("weld build {:.2}", geometric_mean(&welding));
    Ok(())
}
