//! Sifting triangles by a box: the gaps on the separating axes, each held against its own rounding.

use glam::Vec3;

use super::{Doubt, UNDERFLOW, Verdict, Wedge};
use crate::geometry::box_triangle::gap_across_edges;
use crate::simd::*;

/// The box is from `-extents` to `extents`.
#[inline(always)]
pub(crate) fn sift_by_box<S: Simd>(extents: Vec3, wedge: &Wedge<S>, doubt: Doubt) -> Verdict {
    let (&Wedge { a, ab, ac }, triangle) = (wedge, wedge.corners());
    let (ab_size, ac_size) = (ab.abs().sum(), ac.abs().sum());
    let size = a.abs().sum() + ab_size + ac_size + extents.element_sum();
    let (doubt, extents) = (doubt.of(size), V3::splat(size.simd, extents));

    let on_box_axes = (triangle.min().max(-triangle.max()) - extents).max_element();
    let normal = ab.loose_cross(ac);
    let on_normal = normal.loose_dot(a).abs() - normal.abs().loose_dot(extents);
    let normal_doubt = (ab_size * ac_size).mul_add(doubt, UNDERFLOW);
    // The box is shrunk instead of the gap grown, so that an edge along an axis, whose gap is 0, raises no doubt.
    let across_edges = gap_across_edges(extents - V3::diagonal(doubt), a, ab, ac);
    let edge_doubt = (ab_size + ac_size + doubt).mul_add(doubt * 4.0, UNDERFLOW);

    let touching = on_box_axes.simd_lt(-doubt) & on_normal.simd_lt(-normal_doubt) & across_edges.simd_le(0.0);
    let apart = on_box_axes.simd_gt(doubt) | on_normal.simd_gt(normal_doubt) | across_edges.simd_gt(edge_doubt);
    Verdict { touching: bits(touching), apart: bits(apart) }.if_in_range(size)
}
