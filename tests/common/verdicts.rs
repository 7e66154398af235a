//! The brute force's opinion of each triangle, and the grading of an answer by it.

use std::fmt::Debug;

use opcode::glam::DVec3;

use super::Shape;
use super::reference::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    MustNot,
    /// It is within the margin of touching, so rounding may decide.
    Either,
    Must,
}

impl Verdict {
    pub fn new(must: bool, may: bool) -> Self {
        match (must, may) {
            (true, _) => Self::Must,
            (_, true) => Self::Either,
            _ => Self::MustNot,
        }
    }

    /// For a gap that is negative where things overlap.
    pub fn of_gap(gap: f64, margin: f64) -> Self {
        Self::new(gap < -margin, gap <= margin)
    }
}

fn is_finite(triangle: Corners) -> bool {
    triangle.iter().all(|corner| corner.is_finite())
}

impl Shape {
    pub fn judge(&self, triangle: Corners, margin: f64) -> Verdict {
        if !is_finite(triangle) {
            return Verdict::MustNot;
        }
        let survives = |sides: &[HalfSpace], growth| survives_clipping(triangle, sides, growth);
        match self {
            Self::Ray(ray, length) => {
                let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
                let farthest = triangle.iter().map(|corner| corner.distance(origin)).fold(0.0, f64::max);
                let end = origin + direction * (2.0 * farthest / direction.length()).min((*length).into());
                Verdict::new(
                    pierces([origin, end], triangle, margin),
                    segment_to_triangle([origin, end], triangle) <= margin,
                )
            }
            Self::Sphere(sphere) => Verdict::of_gap(
                point_to_triangle(sphere.center.as_dvec3(), triangle) - f64::from(sphere.radius),
                margin,
            ),
            Self::Capsule(capsule) => {
                let distance = segment_to_triangle([capsule.start.as_dvec3(), capsule.end.as_dvec3()], triangle);
                Verdict::of_gap(distance - f64::from(capsule.radius), margin)
            }
            Self::Aabb(_) | Self::Obb(_) => {
                let sides = self.sides();
                let may = survives(&sides, margin);
                Verdict::new(may && survives(&sides, -margin), may)
            }
            // The library leaves out just what one plane excludes by itself.
            Self::Planes(_) => {
                let sides = self.sides();
                let passes_each = |growth| sides.iter().all(|side| survives(&[*side], growth));
                Verdict::new(passes_each(-margin), passes_each(margin))
            }
        }
    }
}

pub fn judge_all(shape: &Shape, triangles: &[Corners], margin: f64) -> Vec<Verdict> {
    triangles.iter().map(|&triangle| shape.judge(triangle, margin)).collect()
}

pub fn judge_pair(first: Corners, second: Corners, margin: f64) -> Verdict {
    let gap = |[a, b, c]: Corners, [d, e, f]: Corners| DVec3::max_element(a.min(b).min(c) - d.max(e).max(f));
    if !is_finite(first) || !is_finite(second) || gap(first, second).max(gap(second, first)) > margin {
        return Verdict::MustNot;
    }
    let stabs = |from, to| edges(from).into_iter().any(|edge| pierces(edge, to, margin));
    Verdict::new(stabs(first, second) || stabs(second, first), triangle_to_triangle(first, second) <= margin)
}

/// The verdict on the pair `[a, b]` is at `a * second.len() + b`.
pub fn judge_pairs(first: &[Corners], second: &[Corners], margin: f64) -> Vec<Verdict> {
    first.iter().flat_map(|&a| second.iter().map(move |&b| judge_pair(a, b, margin))).collect()
}

/// Everything that must be there is, and nothing is there twice.
#[track_caller]
pub fn assert_no_misses(found: &[u32], verdicts: &[Verdict], query: &dyn Debug) {
    let mut seen = vec![false; verdicts.len()];
    for &id in found {
        assert!(!std::mem::replace(&mut seen[id as usize], true), "{id} is reported twice for {query:?}");
    }
    let missed = (0..verdicts.len()).find(|&id| verdicts[id] == Verdict::Must && !seen[id]);
    assert_eq!(missed, None, "missed by {query:?}");
}

#[track_caller]
fn assert_no_inventions(found: &[u32], verdicts: &[Verdict], query: &dyn Debug) {
    let invented = found.iter().find(|&&id| verdicts[id as usize] == Verdict::MustNot);
    assert_eq!(invented, None, "does not touch {query:?}");
}

/// Everything that touches, and nothing else.
#[track_caller]
pub fn assert_exact(found: &[u32], verdicts: &[Verdict], query: &dyn Debug) {
    assert_no_misses(found, verdicts, query);
    assert_no_inventions(found, verdicts, query);
}

/// One thing that touches, if anything does.
#[track_caller]
pub fn assert_first(found: &[u32], verdicts: &[Verdict], query: &dyn Debug) {
    assert!(found.len() <= 1, "{found:?} are all the first contact of {query:?}");
    assert_no_inventions(found, verdicts, query);
    if found.is_empty() {
        assert_no_misses(found, verdicts, query);
    }
}
