//! What a host program may do around the library: share a model, give it little stack, and flush denormals.

use std::thread;

use opcode::glam::{Vec3, vec3};
use opcode::{Body, Mesh, Model, Ray};

use crate::checks::*;
use crate::common::*;

#[test]
fn many_threads_share_one_model() {
    let mesh = TestMesh::ball(3);
    let doubles: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
    let (view, shapes) = (Mesh::new(&doubles, &mesh.triangles), Shape::scattered(&mesh, 0.3, 20, &mut Dice::new(1)));
    let model = Model::new(&view).unwrap();
    let body = Body::new(&model, &view);
    let alone = all_answers(&body, &shapes);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| assert!(all_answers(&body, &shapes) == alone)));
        }
    });
}

/// The mode in which denormal inputs and results count as zero.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod flushing {
    use std::arch::asm;

    use opcode::{Plane, VolumeCache, VolumeCollider};

    use super::*;

    /// Flush-to-zero, and on x86 denormals-are-zero too.
    const FLUSH: u64 = if cfg!(target_arch = "x86_64") { 0x8040 } else { 1 << 24 };

    /// Without the flags that record exceptions.
    fn mode() -> u64 {
        let mut mode = 0_u64;
        // SAFETY: it only reads the control register, into `mode`.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("stmxcsr [{}]", in(reg) &raw mut mode);
            #[cfg(target_arch = "aarch64")]
            asm!("mrs {}, fpcr", inout(reg) mode);
        }
        mode & !0x3f
    }

    fn set_mode(mode: u64) {
        // SAFETY: this changes only how denormals round on this thread, as a host written in C would.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("ldmxcsr [{}]", in(reg) &raw const mode);
            #[cfg(target_arch = "aarch64")]
            asm!("msr fpcr, {}", in(reg) mode);
        }
    }

    fn flushed<T>(work: impl FnOnce() -> T) -> T {
        let before = mode();
        set_mode(before | FLUSH);
        assert_eq!((std::hint::black_box(f32::MIN_POSITIVE) / 2.0).to_bits(), 0);
        let result = std::hint::black_box(work());
        assert_eq!(mode(), before | FLUSH, "the host's setting was changed");
        set_mode(before);
        result
    }

    #[test]
    fn a_host_that_flushes_denormals_gets_the_same_answers() {
        let dice = &mut Dice::new(2);
        for scale in [1e-12, 1e-6, 1.0, 1e12] {
            for mesh in [TestMesh::ball(3), TestMesh::floor(6)].map(|mesh| mesh.mapped(|vertex| vertex * scale)) {
                let mut shapes = Shape::scattered(&mesh, 0.3 * scale, 10, dice);
                shapes.extend(ShapeKind::VOLUMES.map(|kind| Shape::around(kind, mesh.vertices[0], 0.0, dice)));
                shapes.push(Shape::Ray(Ray::new(Vec3::Z * scale, vec3(1e-41, 0.0, -1.0)), f32::MAX));
                let view = mesh.view();
                let answers = || all_answers(&Body::new(&Model::new(&view).unwrap(), &view), &shapes);
                assert!(same_at_every_level(|| flushed(answers)) == answers(), "at a scale of {scale}");
            }
        }
    }

    #[test]
    fn a_plane_whose_products_underflow_still_tells_its_sides_apart() {
        let vertices = [vec3(2.0, 2.0, 2.0), vec3(4.0, 4.0, 2.0), vec3(2.0, 4.0, 4.0)].map(|vertex| vertex * 1e-12);
        let view = Mesh::new(&vertices, &[[0_u32, 1, 2]]);
        let model = Model::new(&view).unwrap();
        for (offset, expected) in [(-7e-38, 1), (-5e-38, 0)] {
            let planes = [Plane::new(Vec3::splat(1e-26), offset)];
            let collide =
                || VolumeCollider::new().collide(&mut VolumeCache::new(), &planes[..], &Body::new(&model, &view));
            assert_eq!(flushed(collide).unwrap().results, expected);
        }
    }
}
