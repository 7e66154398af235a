//! Saved models that are edited and given right checksums. Each is refused, or answers as a model that was built.

#![no_main]

#[path = "../../tests/common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../../tests/saved/forgery.rs"]
mod forgery;

use std::sync::LazyLock;

use opcode::{Model, Surface, SurfaceOptions};

use common::TestMesh;
use forgery::*;

/// Meshes of one leaf, of one branch and of several, each saved in three ways.
static ORIGINALS: LazyLock<Vec<(TestMesh, Forgery)>> = LazyLock::new(|| {
    let saved = |mesh: TestMesh| {
        let view = mesh.view();
        let model = Model::new(&view).unwrap();
        let surface = Surface::new(&view, &SurfaceOptions::default()).unwrap();
        let files = [model.save(&view), model.save_with_surface(&view, &surface), world_of(&mesh).save()];
        files.map(|bytes| (mesh.clone(), Forgery::of(&bytes.unwrap())))
    };
    [TestMesh::floor(1), TestMesh::ball(1), hills()].into_iter().flat_map(saved).collect()
});

/// Makes the edit that the input starts with, and returns the rest of the input.
fn edit<'a>(Forgery(sections): &mut Forgery, input: &'a [u8]) -> Option<&'a [u8]> {
    let (&[how, section, low, high, length], rest) = input.split_first_chunk()?;
    let (data, rest) = rest.split_at(rest.len().min(usize::from(length) % 64));
    let section = usize::from(section).checked_rem(sections.len())?;
    let bytes = &mut sections[section].1;
    let start = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
    let end = bytes.len().min(start + data.len());
    match how % 8 {
        0 => drop(bytes.splice(start..start, data.iter().copied())),
        1 => drop(bytes.drain(start..end)),
        2 => bytes[start..].rotate_left(end - start),
        3 => *bytes = data.to_vec(),
        4 => drop(sections.remove(section)),
        5 => sections.push((*data.first_chunk()?, data[4..].to_vec())),
        _ => bytes[start..end].copy_from_slice(&data[..end - start]),
    }
    Some(rest)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, mut rest)) = input.split_first() else { return };
    let (mesh, original) = &ORIGINALS[usize::from(choice) % ORIGINALS.len()];
    refused_or_right(rest, mesh);
    refused_or_right(&sealed(1, rest), mesh);

    let mut forgery = original.clone();
    while let Some(remaining) = edit(&mut forgery, rest) {
        rest = remaining;
    }
    refused_or_right(&forgery.bytes(), mesh);
});
