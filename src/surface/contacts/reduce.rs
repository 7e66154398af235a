//! Choosing the few contacts that hold a body as steadily as all of them would.

use glam::{DVec3, Vec3};

use super::Contact;
use crate::List;
use crate::geometry::FLOAT_SLACK;

/// Contacts are one patch if their normals are within 15 degrees of its deepest's.
const PATCH_COSINE: f32 = 0.965_925_8;

/// Depths within this share of each other are equal, so that rounding does not choose among them.
const SAME_DEPTH: f32 = 1e-4;

/// A point widens a patch if it is off the line of the first two by more than this share of their distance.
const MIN_WIDTH: f64 = 1e-3;

/// Keeps up to four contacts of each patch. Deeper patches come first.
pub(super) fn reduce(contacts: &mut List<Contact>) {
    let (mut kept, mut done) = (0, 0);
    while done < contacts.len() {
        let rest = &mut contacts[done..];
        rest.swap(0, best(rest, |contact| contact.depth.into()).0);
        let (normal, mut size) = (rest[0].normal, 1);
        for index in 1..rest.len() {
            if rest[index].normal.dot(normal) >= PATCH_COSINE {
                rest.swap(size, index);
                size += 1;
            }
        }
        let chosen = choose(&mut rest[..size], normal);
        contacts.copy_within(done..done + chosen, kept);
        (kept, done) = (kept + chosen, done + size);
    }
    contacts.truncate(kept);
}

/// The place and the score of the first contact with the highest score.
#[inline(always)]
fn best(contacts: &[Contact], score: impl Fn(&Contact) -> f64) -> (usize, f64) {
    let scores = contacts.iter().map(score).enumerate();
    scores.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Moves the contacts to keep to the front of a patch that starts with its deepest, and returns their number.
///
/// They are the outermost of the deepest, the farthest from that, and the farthest on each side of those two.
fn choose(patch: &mut [Contact], normal: Vec3) -> usize {
    let at = |contact: &Contact| contact.point.as_dvec3();
    let middle = patch.iter().map(at).sum::<DVec3>() / patch.len() as f64;
    let deep = patch[0].depth * (1.0 - SAME_DEPTH);
    let outermost =
        best(patch, |contact| if contact.depth >= deep { at(contact).distance_squared(middle) } else { -1.0 });
    patch.swap(0, outermost.0);

    let (first, normal) = (at(&patch[0]), normal.as_dvec3());
    let (farthest, span_squared) = best(patch, |contact| (at(contact) - first).cross(normal).length_squared());
    let rounding = first.abs().max_element() * f64::from(FLOAT_SLACK);
    if span_squared <= rounding * rounding {
        return 1;
    }
    patch.swap(1, farthest);

    let (across, mut chosen) = ((at(&patch[1]) - first).cross(normal), 2);
    for side in [across, -across] {
        let (widest, area) = best(&patch[chosen..], |contact| side.dot(at(contact) - first));
        if area > MIN_WIDTH * span_squared {
            patch.swap(chosen, chosen + widest);
            chosen += 1;
        }
    }
    chosen
}

/// Keeps that many, deepest first.
pub(super) fn keep_deepest(contacts: &mut List<Contact>, count: usize) {
    contacts.sort_unstable_by_key(Contact::rank);
    contacts.truncate(count);
}

impl Contact {
    /// Puts the deepest first. It has every field, so an order does not depend on the sort.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let vectors = [self.point, self.normal].map(|vector| vector.to_array().map(f32::to_bits));
        (!self.depth.to_bits(), self.triangle, self.other_triangle, vectors)
    }
}
