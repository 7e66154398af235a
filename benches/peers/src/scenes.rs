//! Meshes from OBJ files, or from formulas.

use std::f32::consts::TAU;

use opcode::glam::{Vec3, vec3};

use crate::queries::Random;

/// A mesh that is centred, and scaled to a median triangle area of 1. Query sizes then read as "triangles across", and
/// libraries with absolute tolerances are at their best.
pub struct Scene {
    pub name: String,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// From its middle to a corner of its bounds.
    pub radius: f32,
}

impl Scene {
    /// The scenes that the variable `BENCH_MESHES` names, with blanks between them, or else generated ones.
    pub fn all() -> Result<Vec<Self>, String> {
        let named = std::env::var("BENCH_MESHES").unwrap_or_default();
        if std::path::Path::new(&named).is_file() {
            return Ok(vec![Self::load(&named)?]);
        }
        let names = if named.trim().is_empty() { "blob:70000 level:2400 terrain:1000000" } else { &named };
        names.split_whitespace().map(Self::load).collect()
    }

    /// `blob:TRIANGLES`, `level:TRIANGLES` or `terrain:TRIANGLES`, or else the path of an OBJ file.
    pub fn load(name: &str) -> Result<Self, String> {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let mut scene = Self { name: file_name.into(), vertices: Vec::new(), triangles: Vec::new(), radius: 0.0 };
        match name.split_once(':').and_then(|(shape, count)| Some((shape, count.parse::<u32>().ok()?))) {
            Some(("blob", triangles)) => scene.add_blob(triangles),
            Some(("level", triangles)) => scene.add_level(triangles),
            Some(("terrain", triangles)) => scene.add_terrain(triangles),
            _ => scene.add_obj(name).map_err(|why| format!("{name}: {why}"))?,
        }
        scene.normalised().ok_or_else(|| format!("{name}: no triangle has any area"))
    }

    /// The small mesh that rests on each scene.
    pub fn prop() -> Self {
        Self::load("blob:1000").expect("a blob has area")
    }

    pub fn mesh(&self) -> opcode::Mesh<'_> {
        opcode::Mesh::new(&self.vertices, &self.triangles)
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.vertices[index as usize])
    }

    fn normalised(mut self) -> Option<Self> {
        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let areas = (0..self.triangles.len()).map(|triangle| area(self.corners(triangle)));
        let mut areas: Vec<f32> = areas.filter(|&area| area > 0.0).collect();
        areas.sort_by(f32::total_cmp);
        let scale = areas.get(areas.len() / 2)?.sqrt().recip();
        let vertices = self.vertices.iter().copied();
        let (low, high) = (vertices.clone().reduce(Vec3::min)?, vertices.reduce(Vec3::max)?);
        self.vertices.iter_mut().for_each(|vertex| *vertex = (*vertex - low.midpoint(high)) * scale);
        Some(Self { radius: low.distance(high) / 2.0 * scale, ..self })
    }

    fn add_obj(&mut self, path: &str) -> Result<(), tobj::LoadError> {
        let options = tobj::LoadOptions { single_index: false, ..tobj::GPU_LOAD_OPTIONS };
        for tobj::Model { mesh, .. } in tobj::load_obj(path, &options)?.0 {
            let first = self.vertices.len() as u32;
            self.vertices.extend(mesh.positions.as_chunks().0.iter().copied().map(Vec3::from_array));
            self.triangles.extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|index| first + index)));
        }
        Ok(())
    }

    /// Adds the cells by cells quads between the points `at(column, row)`.
    fn add_grid(&mut self, cells: u32, at: impl Fn(f32, f32) -> Vec3) {
        let (first, across) = (self.vertices.len() as u32, cells + 1);
        self.vertices.extend((0..across * across).map(|index| at((index % across) as f32, (index / across) as f32)));
        for low in (0..cells * cells).map(|cell| first + cell / cells * across + cell % cells) {
            self.triangles.extend([[low, low + 1, low + across + 1], [low, low + across + 1, low + across]]);
        }
    }

    /// Adds the cube from -1 to 1, with each of its points moved by `shape`.
    fn add_cube(&mut self, cells: u32, shape: impl Fn(Vec3) -> Vec3) {
        let coordinate = |step: f32| (2.0 * step - cells as f32) / cells as f32;
        for axis in 0..3 {
            let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            self.add_grid(cells, |column, row| shape(right * coordinate(column) + up * coordinate(row) + out));
            self.add_grid(cells, |column, row| shape(right * coordinate(row) + up * coordinate(column) - out));
        }
    }

    /// Like a scan: a closed, lumpy shape of even triangles.
    fn add_blob(&mut self, triangles: u32) {
        let mut random = Random::new(7);
        let waves: Vec<Vec3> = (0..16).map(|octave| random.direction() * 2.5 * 1.17_f32.powi(octave)).collect();
        self.add_cube((triangles / 12).isqrt().max(1), |point| {
            let outward = (point * (TAU / 8.0)).map(f32::tan).normalize();
            let swell: f32 = waves.iter().map(|wave| 0.42 * (wave.dot(outward) + wave.x).sin() / wave.length()).sum();
            outward * swell.exp() * vec3(1.0, 0.85, 0.7)
        });
    }

    /// Like a game level: walls, pillars and beams, whose long triangles overlap.
    fn add_level(&mut self, triangles: u32) {
        let (mut random, reach) = (Random::new(11), 3.0 * (triangles as f32 / 12.0).sqrt());
        self.add_cube(1, |point| point * vec3(reach + 12.0, reach + 12.0, 0.5));
        for index in 1..triangles as usize / 12 {
            let at = vec3(random.between(-reach, reach), random.between(-reach, reach), random.between(1.0, 7.0));
            let (span, beam) = (random.between(4.0, 20.0), random.pose_at(at));
            match [vec3(span, 0.3, at.z), vec3(0.3, span, at.z), vec3(0.7, 0.7, at.z)].get(index % 4) {
                Some(&extents) => self.add_cube(1, |point| at + point * extents),
                None => self.add_cube(1, |point| beam.transform_point3(point * vec3(0.5, 0.4, span))),
            }
        }
    }

    /// Rolling ground.
    fn add_terrain(&mut self, triangles: u32) {
        self.add_grid((triangles / 2).isqrt().max(1), |x, y| {
            vec3(x, y, 12.0 * (x * 0.021).sin() * (y * 0.017).cos() + 1.5 * (x * 0.23 + y * 0.19).sin())
        });
    }
}
