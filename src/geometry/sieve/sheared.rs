//! Sifting triangles by how they look along a ray. It is the quickest way where one ray meets eight in memory.
//!
//! Space is sheared so that the ray runs along an axis, as in Woop, Benthin and Wald, "Watertight ray/triangle
//! intersection" (2013). Choosing that axis only chooses which rows are loaded.

use glam::Vec3Swizzles;

use super::UNDERFLOW;
use crate::geometry::Line;
use crate::simd::*;

/// Eight triangles: by axis, and then by corner.
pub(crate) type ByAxis = [[[f32; WIDTH]; 3]; 3];

/// A sheared corner at depth `z` and width `w` is wrong by two float steps of `z` and one of `w`. So an area is wrong by
/// less than this times `z w`, and a few steps of `w²`. That leaves room for the margin of the test in doubles.
const SHEAR_SLACK: f32 = 8.0 * f32::EPSILON;

/// The `k` of `z w <= (k w² + z² / k) / 2`. Squares take fewer instructions than maxima, and the bound is tight for a
/// triangle that is `k` times as far away as it is wide.
const USUAL_DEPTH: f32 = 1024.0;

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

/// A ray's line, with its axes turned so that it follows the last most nearly.
#[derive(Clone, Copy)]
pub(crate) struct ShearedRay {
    axes: [Axis; 3],
    origin: [f32; 3],
    /// How far the line moves back along the other two, for each unit along the last.
    slopes: [f32; 2],
}

impl ShearedRay {
    /// Fills a place that is never read.
    pub const UNUSED: Self = Self { axes: [Axis::X; 3], origin: [f32::NAN; 3], slopes: [0.0; 2] };

    #[inline(always)]
    pub fn new(Line { origin, direction }: Line) -> Self {
        use Axis::*;
        /// By which of x and y are longest.
        const TURNS: [[Axis; 3]; 4] = [[X, Y, Z], [Y, Z, X], [Z, X, Y], [Y, Z, X]];
        let size = direction.abs();
        let axes = TURNS[size.cmpge(size.yzx().max(size.zxy())).bitmask() as usize % 4];
        let (origin, direction) = (origin.to_array(), direction.to_array());
        let [x, y, z] = axes.map(|axis| direction[axis as usize]);
        Self { axes, origin: axes.map(|axis| origin[axis as usize]), slopes: [x / -z, y / -z] }
    }

    /// The lanes in which the line does not plainly go to opposite sides of two edges, and those of them whose triangles
    /// may be edge-on. Lanes that hold NaNs are left out.
    #[inline(always)]
    pub fn sift<S: Simd>(&self, simd: S, triangles: &ByAxis) -> (LaneMask, LaneMask) {
        let (a, b, c) =
            (self.shear(simd, triangles, 0), self.shear(simd, triangles, 1), self.shear(simd, triangles, 2));
        let areas = V3 { x: area(a, b), y: area(b, c), z: area(c, a) };
        let squares = (a * a).loose_add(b, b).loose_add(c, c);
        let doubt = (squares.x + squares.y).mul_add(SHEAR_SLACK * USUAL_DEPTH / 2.0, UNDERFLOW);
        let doubt = squares.z.mul_add(SHEAR_SLACK / USUAL_DEPTH / 2.0, doubt);
        // If an area overflows, the doubt is infinite.
        let (left, right) = (areas.max_element().simd_gt(doubt), areas.min_element().simd_lt(-doubt));
        let is_number = doubt.simd_eq(doubt);
        (bits(is_number & !(left & right)), bits(is_number & !(left | right)))
    }

    /// Where a corner of each triangle seems to be, and its depth.
    #[inline(always)]
    fn shear<S: Simd>(&self, simd: S, triangles: &ByAxis, corner: usize) -> V3<f32x8<S>> {
        let V3 { x, y, z } =
            V3::splat(simd, self.origin) - V3::load(simd, self.axes.map(|axis| &triangles[axis as usize][corner]));
        V3 { x: z.mul_add(self.slopes[0], x), y: z.mul_add(self.slopes[1], y), z }
    }
}

/// Twice the area between the line and an edge, with a sign for its side.
#[inline(always)]
fn area<S: Simd>(from: V3<f32x8<S>>, to: V3<f32x8<S>>) -> f32x8<S> {
    from.x.mul_sub(to.y, from.y * to.x)
}
