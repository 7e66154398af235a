//! Sifting triangles by a sphere or a capsule.
//!
//! It guesses the shortest way from the shape's core to the triangle. However bad the guess, that way joins a point of
//! each, so its length bounds the distance from above; and the gap along it bounds the distance from below.

use super::{Doubt, Verdict, Wedge};
use crate::simd::*;

type Vector<S> = V3<f32x8<S>>;

/// The core is the origin, or the segment from there to `axis`.
#[inline(always)]
pub(crate) fn sift_by_round<S: Simd>(axis: Option<Vector<S>>, radius: f32, wedge: &Wedge<S>, doubt: Doubt) -> Verdict {
    let &Wedge { a, ab, ac } = wedge;
    let dots = Dots::new(axis, wedge);
    let Guess { u, v, along } = dots.on_face(axis, wedge, dots.on_rim());
    let mut way = a.loose_step(ab, u).loose_step(ac, v);
    if let Some(axis) = axis {
        way = way.loose_step(axis, -along);
    }

    let mut size_squared = a.loose_dot(a) + dots.ab.squared + dots.ac.squared;
    let mut gap = way.loose_dot(a) + way.loose_dot(ab).min(way.loose_dot(ac)).min(0.0);
    if let Some(axis) = axis {
        size_squared += axis.loose_dot(axis);
        gap -= way.loose_dot(axis).max(0.0);
    }
    let (size, length) = (size_squared.sqrt(), (way.loose_dot(way) + f32::MIN_POSITIVE).sqrt());
    let doubt = doubt.of(size);
    let (touching, apart) = ((length + doubt).simd_lt(radius), gap.simd_gt((doubt + radius) * length));
    Verdict { touching: bits(touching), apart: bits(apart) }.if_in_range(size)
}

/// The point `a + u ab + v ac` of the triangle, and the point `along * axis` of the core.
#[derive(Clone, Copy)]
struct Guess<S: Simd> {
    u: f32x8<S>,
    v: f32x8<S>,
    along: f32x8<S>,
}

impl<S: Simd> Guess<S> {
    #[inline(always)]
    fn unless(self, mask: mask32x8<S>, other: Self) -> Self {
        let (u, v) = (mask.select(other.u, self.u), mask.select(other.v, self.v));
        Self { u, v, along: mask.select(other.along, self.along) }
    }
}

/// An edge's dot products: with itself, with the way from its start to the origin, and with the core's axis.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    squared: f32x8<S>,
    to_origin: f32x8<S>,
    with_axis: f32x8<S>,
}

/// The guess needs little but these dot products, which are few enough to stay in registers.
struct Dots<S: Simd> {
    ab: Edge<S>,
    ac: Edge<S>,
    ab_ac: f32x8<S>,
    /// The axis with itself, and with the first corner.
    axis: Option<[f32x8<S>; 2]>,
}

impl<S: Simd> Dots<S> {
    #[inline(always)]
    fn new(axis: Option<Vector<S>>, &Wedge { a, ab, ac }: &Wedge<S>) -> Self {
        let zero = f32x8::splat(a.x.simd, 0.0);
        let (mut with_axis, mut of_axis) = ([zero; 2], None);
        if let Some(axis) = axis {
            with_axis = [ab.loose_dot(axis), ac.loose_dot(axis)];
            of_axis = Some([axis.loose_dot(axis), a.loose_dot(axis)]);
        }
        Self {
            ab: Edge { squared: ab.loose_dot(ab), to_origin: -ab.loose_dot(a), with_axis: with_axis[0] },
            ac: Edge { squared: ac.loose_dot(ac), to_origin: -ac.loose_dot(a), with_axis: with_axis[1] },
            ab_ac: ab.loose_dot(ac),
            axis: of_axis,
        }
    }

    /// The best guess on any edge.
    #[inline(always)]
    fn on_rim(&self) -> Guess<S> {
        let Self { ab, ac, ab_ac, axis } = *self;
        let bc = Edge {
            squared: (ab.squared - ab_ac) + (ac.squared - ab_ac),
            to_origin: (ab.squared - ab_ac) + (ac.to_origin - ab.to_origin),
            with_axis: ac.with_axis - ab.with_axis,
        };
        let from_b = if let Some([squared, start]) = axis { Some([squared, start + ab.with_axis]) } else { None };
        let [[on_ab, along_ab, by_ab], [on_ac, along_ac, by_ac]] = [ab.nearest(axis), ac.nearest(axis)];
        let [on_bc, along_bc, by_bc] = bc.nearest(from_b);
        let (zero, by_bc) = (f32x8::splat(ab_ac.simd, 0.0), by_bc + ab.to_origin.mul_add(-2.0, ab.squared));
        Guess { u: on_ab, v: zero, along: along_ab }
            .unless(by_ac.simd_lt(by_ab), Guess { u: zero, v: on_ac, along: along_ac })
            .unless(by_bc.simd_lt(by_ab.min(by_ac)), Guess { u: zero + 1.0 - on_bc, v: on_bc, along: along_bc })
    }

    /// The way straight down to the triangle's plane from the core's nearest point, if it lands on the triangle.
    #[inline(always)]
    fn on_face(&self, axis: Option<Vector<S>>, wedge: &Wedge<S>, otherwise: Guess<S>) -> Guess<S> {
        let Self { ab, ac, ab_ac, .. } = *self;
        let (mut along, mut to_core) = (otherwise.along, [ab.to_origin, ac.to_origin]);
        if let Some(axis) = axis {
            let normal = wedge.ab.loose_cross(wedge.ac);
            along = clamped(normal.loose_dot(wedge.a) / normal.loose_dot(axis));
            to_core = [along.mul_add(ab.with_axis, ab.to_origin), along.mul_add(ac.with_axis, ac.to_origin)];
        }
        let scale = ab.squared.mul_sub(ac.squared, ab_ac * ab_ac).recip();
        let u = to_core[0].mul_sub(ac.squared, to_core[1] * ab_ac) * scale;
        let v = to_core[1].mul_sub(ab.squared, to_core[0] * ab_ac) * scale;
        otherwise.unless(u.min(v).simd_ge(0.0) & (u + v).simd_le(1.0), Guess { u, v, along })
    }
}

impl<S: Simd> Edge<S> {
    /// How far along the edge and the axis their nearest points are, and how much the squared distance between those
    /// differs from that between their starts. `axis` has its dot products with itself and with the edge's start.
    #[inline(always)]
    fn nearest(&self, axis: Option<[f32x8<S>; 2]>) -> [f32x8<S>; 3] {
        let Self { squared, to_origin, with_axis } = *self;
        let Some([axis_squared, start]) = axis else {
            let share = clamped(to_origin / squared);
            return [share, f32x8::splat(share.simd, 0.0), share * share.mul_sub(squared, to_origin + to_origin)];
        };
        let between_lines =
            start.mul_add(squared, with_axis * to_origin) / axis_squared.mul_sub(squared, with_axis * with_axis);
        let share = clamped(clamped(between_lines).mul_add(with_axis, to_origin) / squared);
        let toward = share.mul_add(with_axis, start);
        let along = clamped(toward / axis_squared);
        let by_edge = share * share.mul_sub(squared, to_origin + to_origin);
        [share, along, along.mul_add(along.mul_sub(axis_squared, toward + toward), by_edge)]
    }
}

/// A NaN stays one, or becomes 0 or 1.
#[inline(always)]
fn clamped<S: Simd>(share: f32x8<S>) -> f32x8<S> {
    least(most(share, f32x8::splat(share.simd, 0.0)), f32x8::splat(share.simd, 1.0))
}
