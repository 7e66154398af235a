//! Searching a mesh for the hits of one ray.

use glam::{DVec3, Vec3, Vec3A};

use super::ray_hits::{ExactHit, HitRules};
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Bvh, EARLY_BREADTH, Node, Query, Visits, short_walk, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Triangle, cross_triangle};
use crate::mesh::Reader;
use crate::model::Triangles;
use crate::simd::*;
use crate::{Ray, RayHit};

/// Tests one triangle, which must exist. That is too little work to repay a dispatch.
#[inline(always)]
pub(super) fn retest(ray: &Ray, triangles: &Triangles, rules: &HitRules, id: u32) -> Result<Option<RayHit>, Stop> {
    let splat = |point: DVec3| V3::splat(BASELINE, point);
    let [a, b, c] = triangles.corners(id)?;
    let triangle = Triangle { a: splat(a), b: splat(b), c: splat(c) };
    let crossing = cross_triangle::<Baseline>(splat(ray.origin.as_dvec3()), splat(ray.direction.as_dvec3()), &triangle);
    Ok((bits(rules.hits(&crossing)) & triangles.admitted(&[id; WIDTH], 1) != 0)
        .then(|| ExactHit::new(&crossing, 0, id).into()))
}

/// The hits that a search is for.
pub(super) enum Wanted<'a> {
    All(&'a mut dyn FnMut(RayHit) -> Flow),
    Closest,
    First,
}

/// A checked ray in the frame of its mesh, and what it has hit so far.
pub(super) struct Search<'a> {
    origin: Vec3A,
    direction: Vec3A,
    /// Those two in doubles.
    precise: [DVec3; 2],
    triangles: Triangles<'a>,
    rules: HitRules,
    wanted: Wanted<'a>,
    /// The closest hit, or the first.
    pub hit: ExactHit,
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(ray: &Ray, triangles: Triangles<'a>, rules: HitRules, wanted: Wanted<'a>) -> Self {
        Self {
            origin: ray.origin.into(),
            direction: ray.direction.into(),
            precise: [ray.origin.as_dvec3(), ray.direction.as_dvec3()],
            triangles,
            rules,
            wanted,
            hit: ExactHit::MISS,
        }
    }

    #[inline(always)]
    pub fn run(&mut self, bvh: &Bvh, visits: &mut Visits) -> Flow {
        match self.triangles.scale {
            None => dispatch!(simd => short_walk(simd, bvh, self, self.segment(None), visits)),
            Some(_) => walk(bvh, self, visits),
        }
    }

    #[inline(always)]
    fn segment(&self, scale: Option<&Vec3>) -> Segment {
        let slabs = Slabs::new(self.origin, self.direction, scale, Vec3::ZERO);
        Segment { bound: slabs.bound(self.rules.reach(&self.hit)), slabs }
    }
}

impl Query for Search<'_> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        <Doubles<S>>::LEN
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        if matches!(self.wanted, Wanted::All(_)) { usize::MAX } else { EARLY_BREADTH }
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        self.segment(self.triangles.scale)
    }

    #[inline(always)]
    fn reader(&self) -> Option<Reader<'_>> {
        Some(self.triangles.reader)
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        // A triangle that is not finite fails the test by itself.
        let (triangle, lanes) = self.triangles.part(simd, ids, lanes)?;
        let crossing =
            cross_triangle::<S>(V3::splat(simd, self.precise[0]), V3::splat(simd, self.precise[1]), &triangle);
        let hits = bits(self.rules.hits(&crossing)) & lanes;
        if hits == 0 {
            return Ok(());
        }
        let hit_in = |lane: usize| ExactHit::new(&crossing, lane, ids[lane % WIDTH]);
        match &mut self.wanted {
            Wanted::All(on_hit) => each_lane(hits).try_for_each(|lane| on_hit(hit_in(lane).into())),
            Wanted::First => {
                self.hit = hit_in(hits.trailing_zeros() as usize);
                Err(Stop::Satisfied)
            }
            Wanted::Closest => {
                each_lane(hits).for_each(|lane| self.hit.keep_nearer(hit_in(lane)));
                Ok(())
            }
        }
    }
}

/// As much of the ray as could still hold a hit.
struct Segment {
    slabs: Slabs,
    bound: f32,
}

impl BoxTest for Segment {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test(simd, node, self.bound)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
