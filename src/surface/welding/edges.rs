//! Pairing the edges of triangles whose vertices have been merged.
//!
//! A side is one triangle's use of an edge, numbered `3 * triangle + edge`. Sides are sorted by their lower vertex with
//! a counting sort, and those of one vertex are then grouped through a table indexed by the upper.

use glam::Vec3;

use super::SurfaceOptions;
use crate::model::Welded;
use crate::surface::angle::chord_squared;
use crate::{Aabb, Flaws, List, NO_NEIGHBOUR, Result};

const NONE: u32 = u32::MAX;

/// Faces whose normals are within a degree of opposite are folded flat. Rounding cannot tell which way, so their edge
/// counts as convex.
const FOLDED_COSINE: f32 = -0.999_85;

/// Marks, beside a triangle's three active edges, that it is on an edge where more than two meet.
const NON_MANIFOLD: u8 = 8;

pub(super) fn join(
    points: &[Vec3],
    triangles: &[[u32; 3]],
    normals: List<Vec3>,
    options: &SurfaceOptions,
) -> Result<Welded> {
    let mut joiner = Joiner {
        points,
        triangles,
        normals: &normals,
        borders: options.welded_borders,
        flat_chord_squared: chord_squared(options.active_angle) as f32,
        active_edges: List::filled(triangles.len(), 0)?,
        neighbours: List::filled(3 * triangles.len(), NO_NEIGHBOUR)?,
        active_points: List::filled(points.len(), false)?,
        apex_seen_at: List::new(),
        windings_differ: false,
        flaws: Flaws::default(),
    };
    joiner.join_all()?;
    if joiner.windings_differ {
        joiner.flaws.wrongly_wound = joiner.count_wrongly_wound()?;
    }

    let Joiner { mut active_edges, neighbours, active_points, mut flaws, .. } = joiner;
    let active_vertices = List::from_fn(triangles.len(), |triangle| {
        flaws.non_manifold += u32::from(active_edges[triangle] & NON_MANIFOLD != 0);
        active_edges[triangle] &= !NON_MANIFOLD;
        let has_area = has_area(triangles[triangle], normals[triangle]);
        flaws.zero_area += u32::from(!has_area);
        let [a, b, c] = triangles[triangle].map(|point| u8::from(active_points[point as usize] & has_area));
        a | b << 1 | c << 2
    })?;
    Ok(Welded { normals, active_edges, active_vertices, neighbours, flaws })
}

#[inline(always)]
fn has_area([a, b, c]: [u32; 3], normal: Vec3) -> bool {
    (a != b) & (b != c) & (c != a) & (normal != Vec3::ZERO)
}

struct Joiner<'a> {
    points: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    normals: &'a [Vec3],
    borders: &'a [Aabb],
    flat_chord_squared: f32,
    active_edges: List<u8>,
    neighbours: List<u32>,
    active_points: List<bool>,
    /// For each point, the latest crowded edge that it was the third corner of. Empty until there is such an edge.
    apex_seen_at: List<u32>,
    windings_differ: bool,
    flaws: Flaws,
}

#[derive(Clone, Copy)]
struct SortedSide {
    side: u32,
    upper: u32,
    /// The place of the previous side of the same edge.
    previous: u32,
}

impl Joiner<'_> {
    /// A side's start, its end, and its triangle's third corner.
    #[inline(always)]
    fn corners(&self, side: u32) -> [u32; 3] {
        let [a, b, c] = self.triangles[side as usize / 3];
        let ring = [a, b, c, a, b];
        let edge = side as usize % 3;
        [ring[edge], ring[edge + 1], ring[edge + 2]]
    }

    /// Shows `visit` the number, the lower point and the upper point of each side that takes part.
    #[inline(always)]
    fn each_side(&self, mut visit: impl FnMut(u32, usize, u32)) {
        for (triangle, (&[a, b, c], &normal)) in self.triangles.iter().zip(self.normals).enumerate() {
            if has_area([a, b, c], normal) {
                for (edge, (start, end)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                    visit((3 * triangle + edge) as u32, start.min(end) as usize, start.max(end));
                }
            }
        }
    }

    /// The sides in order of their lower point, and where those of each point end.
    fn sorted_sides(&self) -> Result<(List<SortedSide>, List<u32>)> {
        let mut places = List::filled(self.points.len(), 0)?;
        self.each_side(|_, lower, _| places[lower] += 1);
        let total = places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        let mut sides = List::filled(total as usize, SortedSide { side: 0, upper: 0, previous: NONE })?;
        self.each_side(|side, lower, upper| {
            sides[places[lower] as usize] = SortedSide { side, upper, previous: NONE };
            places[lower] += 1;
        });
        Ok((sides, places))
    }

    fn join_all(&mut self) -> Result<()> {
        let (mut sides, ends) = self.sorted_sides()?;
        let mut latest = List::filled(self.points.len(), NONE)?;
        let mut start = 0;
        for &end in &ends {
            let sides = &mut sides[std::mem::replace(&mut start, end as usize)..end as usize];
            for (place, side) in sides.iter_mut().enumerate() {
                side.previous = std::mem::replace(&mut latest[side.upper as usize], place as u32);
            }
            for side in &*sides {
                let Some(last) = sides.get(std::mem::replace(&mut latest[side.upper as usize], NONE) as usize) else {
                    continue;
                };
                match sides.get(last.previous as usize) {
                    None => self.leave_open(last.side),
                    Some(first) if first.previous == NONE => self.pair(first.side, last.side),
                    Some(_) => self.crowd(sides, last)?,
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn activate(&mut self, side: u32, [start, end]: [u32; 2], active: bool) {
        self.active_edges[side as usize / 3] |= u8::from(active) << (side % 3);
        self.active_points[start as usize] |= active;
        self.active_points[end as usize] |= active;
    }

    fn leave_open(&mut self, side: u32) {
        let [start, end, _] = self.corners(side);
        let [from, to] = [start, end].map(|point| self.points[point as usize]);
        let span = Aabb::new(from.min(to), from.max(to));
        self.flaws.boundary_edges += 1;
        self.activate(side, [start, end], !self.borders.iter().any(|border| border.contains(&span)));
    }

    #[inline(always)]
    fn pair(&mut self, first: u32, second: u32) {
        let ([start, end, apex], [other_start, _, other_apex]) = (self.corners(first), self.corners(second));
        (self.neighbours[first as usize], self.neighbours[second as usize]) = (second / 3, first / 3);
        let (normal, other) = (self.normals[first as usize / 3], self.normals[second as usize / 3]);
        let active = if apex == other_apex {
            // Of the three edges that the copies share, only one has the highest corner opposite.
            self.flaws.repeated += u32::from(apex > start.max(end));
            true
        } else if start == other_start {
            self.windings_differ = true;
            normal.distance_squared(-other) > self.flat_chord_squared
        } else {
            let along = self.points[end as usize] - self.points[start as usize];
            let convex = (normal.cross(other).dot(along) > 0.0) | (normal.dot(other) < FOLDED_COSINE);
            convex & (normal.distance_squared(other) > self.flat_chord_squared)
        };
        self.activate(first, [start, end], active);
        self.active_edges[second as usize / 3] |= u8::from(active) << (second % 3);
    }

    /// Handles an edge with three or more sides.
    #[cold]
    fn crowd(&mut self, sides: &[SortedSide], last: &SortedSide) -> Result<()> {
        if self.apex_seen_at.is_empty() {
            self.apex_seen_at = List::filled(self.points.len(), NONE)?;
        }
        for sorted in std::iter::successors(Some(last), |sorted| sides.get(sorted.previous as usize)) {
            let [start, end, apex] = self.corners(sorted.side);
            self.activate(sorted.side, [start, end], true);
            self.active_edges[sorted.side as usize / 3] |= NON_MANIFOLD;
            let seen = std::mem::replace(&mut self.apex_seen_at[apex as usize], last.side) == last.side;
            self.flaws.repeated += u32::from(seen && apex > sorted.upper);
        }
        Ok(())
    }

    /// Floods each patch of neighbours, sorting its triangles by winding, and counts the smaller share.
    #[cold]
    fn count_wrongly_wound(&self) -> Result<u32> {
        let mut reached = List::filled(self.triangles.len(), false)?;
        let (mut waiting, mut wrong) = (List::new(), 0);
        for seed in 0..self.triangles.len() {
            let mut counts = [0; 2];
            if !std::mem::replace(&mut reached[seed], true) {
                waiting.push((seed as u32, false))?;
            }
            while let Some((triangle, flipped)) = waiting.pop() {
                counts[usize::from(flipped)] += 1;
                for side in 3 * triangle..3 * triangle + 3 {
                    let neighbour = self.neighbours[side as usize];
                    if neighbour != NO_NEIGHBOUR && !std::mem::replace(&mut reached[neighbour as usize], true) {
                        let runs_alike = |other: u32| self.corners(other)[..2] == self.corners(side)[..2];
                        waiting.push((neighbour, flipped != (3 * neighbour..3 * neighbour + 3).any(runs_alike)))?;
                    }
                }
            }
            wrong += counts[0].min(counts[1]);
        }
        Ok(wrong)
    }
}
