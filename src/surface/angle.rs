//! Comparing angles without the platform's trigonometry, whose last digits vary.

/// The squared distance between unit vectors at an angle from 0 to pi, with room for the rounding of float normals.
///
/// Unlike a cosine it keeps its precision at small angles.
pub(super) fn chord_squared(angle: f32) -> f64 {
    let half = f64::from(angle) / 2.0;
    let series = (1..10).rev().fold(1.0, |rest, term| 1.0 - rest * half * half / f64::from(2 * term * (2 * term + 1)));
    let chord = 2.0 * half * series + 4.0 * f64::from(f32::EPSILON);
    chord * chord
}
