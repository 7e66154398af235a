//! Slow geometry in doubles. It measures distances and clips polygons, where the library mostly separates by axes.

use opcode::glam::DVec3;

pub type Corners = [DVec3; 3];
pub type Segment = [DVec3; 2];

pub fn edges([a, b, c]: Corners) -> [Segment; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Of length 1, or zero if the triangle has no area.
pub fn normal([a, b, c]: Corners) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

pub fn point_to_segment(point: DVec3, [start, end]: Segment) -> f64 {
    let along = end - start;
    let share = if along == DVec3::ZERO { 0.0 } else { (point - start).dot(along) / along.length_squared() };
    (start - point + along * share.clamp(0.0, 1.0)).length()
}

pub fn segment_to_segment(first @ [p, q]: Segment, second @ [a, b]: Segment) -> f64 {
    let across = (q - p).cross(b - a);
    let share = (a - p).cross(b - a).dot(across) / across.length_squared();
    let nearest = if share.is_finite() { p + (q - p) * share.clamp(0.0, 1.0) } else { p };
    let candidates = [(p, second), (q, second), (nearest, second), (a, first), (b, first)];
    least(candidates.map(|(point, segment)| point_to_segment(point, segment)))
}

fn segment_to_edges(segment: Segment, triangle: Corners) -> f64 {
    least(edges(triangle).map(|edge| segment_to_segment(segment, edge)))
}

fn height(point: DVec3, triangle: Corners) -> f64 {
    (point - triangle[0]).dot(normal(triangle))
}

fn is_over_face(point: DVec3, triangle: Corners) -> bool {
    edges(triangle).iter().all(|&[start, end]| (end - start).cross(point - start).dot(normal(triangle)) > 0.0)
}

/// Whether the segment passes through the face, with its ends and the face's edges more than `clearance` away.
pub fn pierces(segment @ [p, q]: Segment, triangle: Corners, clearance: f64) -> bool {
    let (from, to) = (height(p, triangle), height(q, triangle));
    from.min(to) < -clearance
        && from.max(to) > clearance
        && is_over_face(p + (q - p) * (from / (from - to)), triangle)
        && segment_to_edges(segment, triangle) > clearance
}

pub fn point_to_triangle(point: DVec3, triangle: Corners) -> f64 {
    let to_face = is_over_face(point, triangle).then(|| height(point, triangle).abs());
    least(edges(triangle).map(|edge| point_to_segment(point, edge)).into_iter().chain(to_face))
}

pub fn segment_to_triangle(segment: Segment, triangle: Corners) -> f64 {
    if pierces(segment, triangle, 0.0) {
        return 0.0;
    }
    least(segment.map(|end| point_to_triangle(end, triangle))).min(segment_to_edges(segment, triangle))
}

pub fn triangle_to_triangle(first: Corners, second: Corners) -> f64 {
    let one_way = |from, to| least(edges(from).map(|edge| segment_to_triangle(edge, to)));
    one_way(first, second).min(one_way(second, first))
}

/// The points where `normal.dot(point) + offset <= 0`.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

/// Whether any of the triangle is inside all of the half-spaces, once each is moved outwards by `growth`.
pub fn survives_clipping(triangle: Corners, sides: &[HalfSpace], growth: f64) -> bool {
    let mut polygon = triangle.to_vec();
    for side in sides {
        let excess = |point: DVec3| side.normal.dot(point) + side.offset - growth * side.normal.length();
        let mut kept = Vec::new();
        for (&start, &end) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (from, to) = (excess(start), excess(end));
            kept.extend((from <= 0.0).then_some(start));
            kept.extend(((from <= 0.0) != (to <= 0.0)).then(|| start + (end - start) * (from / (from - to))));
        }
        polygon = kept;
    }
    !polygon.is_empty()
}
