//! A scene, beside a plain list of what should be in it.

use opcode::broadphase::{ALL_CATEGORIES, Handle, Object};
use opcode::glam::Vec3;
use opcode::scene::{Filter, ModelId, NewInstance, Scene};
use opcode::{AsBody, Body, OwnedModel, WorldMesh};

use crate::common::TestMesh;

pub type AnyModel = Box<dyn AsBody>;

/// A model's triangles, and whether it is a world mesh.
#[derive(Clone)]
pub struct Source {
    pub mesh: TestMesh,
    pub is_welded: bool,
}

impl Source {
    /// A model of the scaled vertices. A mirror image is wound the other way, to keep its outside outside.
    pub fn build(&self, scale: Vec3) -> AnyModel {
        let mut mesh = self.mesh.clone().mapped(|vertex| vertex * scale);
        if scale.signum().element_product() < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        if !self.is_welded {
            return Box::new(OwnedModel::new(&mesh.view()).unwrap());
        }
        let mut world = WorldMesh::new(&mesh.view()).unwrap();
        world.set_materials(&(0..mesh.triangles.len()).map(|id| (id % 3) as u8).collect::<Vec<_>>()).unwrap();
        Box::new(world)
    }
}

pub struct Record {
    pub handle: Handle,
    pub instance: NewInstance,
    pub scaled: AnyModel,
}

impl Record {
    pub fn object(&self) -> Object {
        Object { handle: self.handle, user_data: self.instance.user_data }
    }

    pub fn body(&self) -> Body<'_> {
        self.scaled.as_body().at(&self.instance.pose)
    }

    pub fn matches(&self, mask: u64) -> bool {
        mask == ALL_CATEGORIES || self.instance.categories & mask != 0
    }
}

#[derive(Default)]
pub struct Twin {
    pub scene: Scene<AnyModel>,
    pub sources: Vec<(ModelId, Source)>,
    pub records: Vec<Record>,
}

impl Twin {
    pub fn add_model(&mut self, source: Source) {
        self.sources.push((self.scene.add_model(source.build(Vec3::ONE)).unwrap(), source));
    }

    pub fn record(&self, handle: Handle, instance: NewInstance) -> Record {
        let (_, source) = self.sources.iter().find(|(id, _)| *id == instance.model).unwrap();
        Record { handle, instance, scaled: source.build(instance.scale) }
    }

    /// Asks every instance that the filter lets through.
    pub fn ask_each<T>(&self, filter: Filter, mut ask: impl FnMut(&Body) -> Vec<T>) -> Vec<(Object, T)> {
        let seen = self.records.iter().filter(|it| it.matches(filter.mask) && filter.ignored != Some(it.handle));
        let answers = seen.flat_map(|record| {
            let body = filter.materials.map_or(record.body(), |set| record.body().filtered(set));
            ask(&body).into_iter().map(|answer| (record.object(), answer))
        });
        answers.collect()
    }
}
