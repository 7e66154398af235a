//! Bytes that are cut short, altered or forged.

use opcode::glam::Vec3;
use opcode::{Body, Error, List, Model, TreeCollider, WorldMesh};

use crate::common::*;
use crate::forgery::*;
use crate::{MODEL_V1, WORLD_V1};

fn refusal(bytes: &[u8]) -> Error {
    WorldMesh::load(bytes).unwrap_err()
}

#[track_caller]
fn assert_damaged(error: Error, words: &str) {
    assert!(matches!(error, Error::Damaged { why } if why.contains(words)), "{error}, and not {words}");
}

#[test]
fn every_shorter_length_is_truncated() {
    for found in 0..WORLD_V1.len() {
        let expected = if found < HEADER_SIZE { HEADER_SIZE } else { WORLD_V1.len() } as u64;
        assert_eq!(refusal(&WORLD_V1[..found]), Error::Truncated { expected, found: found as u64 });
    }
}

#[test]
fn every_flipped_bit_is_noticed() {
    for bit in 0..8 * WORLD_V1.len() {
        let mut bytes = WORLD_V1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match refusal(&bytes) {
            Error::NotSaved => assert!(bit / 8 < 5),
            error => assert_damaged(error, if bit / 8 < 8 { "signature" } else { "checksum" }),
        }
    }
}

#[test]
fn other_files_and_other_versions_are_told_apart() {
    for other in [&b"v 0 0 0\n"[..], b"OPC\n", b"\x89PNG\r\n\x1a\n", &[0; 99]] {
        assert_eq!(refusal(other), Error::NotSaved);
    }
    assert_eq!(refusal(&sealed(2, b"anything")), Error::NewerVersion { version: 2, newest: 1 });
    assert_damaged(refusal(&sealed(0, &WORLD_V1[HEADER_SIZE..])), "version");
    assert_damaged(refusal(&[WORLD_V1, b"\n"].concat()), "after its end");

    let to_crlf = WORLD_V1.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let to_lf = WORLD_V1.iter().copied().filter(|&byte| byte != b'\r').collect();
    let to_utf8 = String::from_utf8_lossy(WORLD_V1).into_owned().into_bytes();
    for mangled in [to_crlf, to_lf, to_utf8, [b"\xef\xbb\xbf", WORLD_V1].concat()] {
        assert_damaged(refusal(&mangled), "text");
    }
}

#[test]
fn unknown_sections_are_skipped_and_order_does_not_matter() {
    let mut forgery = Forgery::of(WORLD_V1);
    forgery.0.push((*b"NEXT", vec![1, 2, 3]));
    forgery.0.reverse();
    assert_eq!(WorldMesh::load(&forgery.bytes()).unwrap().save().unwrap()[..], *WORLD_V1);
}

#[test]
fn with_its_checksums_repaired_each_altered_byte_is_refused_or_harmless() {
    let (mesh, dice, mut loaded) = (hills(), &mut Dice::new(1), 0);
    for file in [MODEL_V1, WORLD_V1] {
        for place in HEADER_SIZE..file.len() {
            let mut bytes = file.to_vec();
            bytes[place] ^= 1 << dice.below(8);
            loaded += usize::from(refused_or_right(&sealed(1, &bytes[HEADER_SIZE..]), &mesh));
            assert!(!refused_or_right(&sealed(1, &file[HEADER_SIZE..place]), &mesh));
        }
    }
    assert!(loaded > 100, "only {loaded} forgeries were queried, so this proves little");
}

#[test]
fn vertices_of_any_bits_load_and_do_not_affect_the_other_triangles() {
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        let forgery = Forgery::of(WORLD_V1).edited(b"VERT", |vertices| {
            for vertex in vertices.chunks_mut(12).step_by(1 + dice.below(4)) {
                vertex.fill_with(|| dice.bits() as u8);
            }
        });
        let bytes = forgery.bytes();
        WorldMesh::load(&bytes).unwrap();
        assert!(refused_or_right(&bytes, &hills()));
    }
}

#[test]
fn each_rule_of_the_contents_is_checked() {
    type Edit = fn(&mut Vec<u8>);
    let forgeries: [(&[u8; 4], Edit, &str); 17] = [
        (b"ORDR", |ids| ids.copy_within(0..4, 4), "each triangle once"),
        (b"ORDR", |ids| ids[3] = 0x80, "each triangle once"),
        (b"ORDR", Vec::clear, "no triangles"),
        (b"NODE", Vec::clear, "too few nodes"),
        (b"NODE", |nodes| nodes.push(0x81), "not in its tree"),
        (b"NODE", |nodes| nodes.resize(9999, 2), "too many nodes"),
        (b"NODE", |nodes| *nodes = vec![0x88], "in no leaf"),
        (b"NODE", |nodes| *nodes = [&[2, 8, 8][..], &[0x88; 16]].concat(), "more triangles than it has"),
        (b"NODE", |nodes| nodes[0] = 1, "too few or too many children"),
        (b"NODE", |nodes| nodes[0] = 0x89, "too few or too many children"),
        (b"OPTS", |options| options[8] = 0, "options"),
        (b"NEIG", |neighbours| neighbours[..4].copy_from_slice(&74_u32.to_le_bytes()), "neighbour"),
        (b"ACTV", |bits| bits[7] = 64, "active edge"),
        (b"MATL", |materials| materials.push(0), "wrong size"),
        (b"WELD", |settings| settings[3] |= 0x80, "welding"),
        (b"XFRM", |transform| transform.fill(0), "transform"),
        (b"VERT", |vertices| vertices.truncate(12 * 48), "vertex"),
    ];
    for (tag, edit, words) in forgeries {
        assert_damaged(refusal(&Forgery::of(WORLD_V1).edited(tag, edit).bytes()), words);
    }
    let mut doubled = Forgery::of(WORLD_V1);
    doubled.0.extend_from_within(..1);
    assert_damaged(refusal(&doubled.bytes()), "twice");
}

/// A saved model in which each branch has one triangle, and the next branch.
fn comb(mesh: &TestMesh) -> Vec<u8> {
    let saved = Model::new(&mesh.view()).unwrap().save(&mesh.view()).unwrap();
    let comb = [[2, 0x81].repeat(mesh.triangles.len() - 1), vec![0x81]].concat();
    Forgery::of(&saved).edited(b"NODE", |nodes| *nodes = comb).bytes()
}

/// The triangles are parallel and all their boxes overlap, so pairs wait at every depth.
#[test]
fn the_one_contact_of_two_of_the_deepest_trees_is_found() {
    let sheets = |offset: &dyn Fn(u32) -> f32| {
        TestMesh::from_corners((0..81).map(|id| Vec3::AXES.map(|axis| axis * (100.0 + id as f32 + offset(id)))))
    };
    for shared in [0, 17, 40, 63, 80] {
        let meshes = [sheets(&|_| 0.0), sheets(&|id| if id == shared { 0.0 } else { 0.5 })];
        let views = meshes.each_ref().map(TestMesh::view);
        let models = [0, 1].map(|side| Model::load(&comb(&meshes[side]), &views[side]).unwrap());
        let [first, second] = [0, 1].map(|side| Body::new(&models[side], &views[side]));
        for only_one in [false, true] {
            let mut pairs = List::new();
            TreeCollider::new().first_contact(only_one).collide(&first, &second, &mut pairs).unwrap();
            assert_eq!(pairs[..], [[shared; 2]]);
        }
    }
}

#[test]
fn a_tree_may_be_80_branches_deep_and_no_more() {
    let load_comb = |depth: usize| {
        let mesh = TestMesh::soup(depth + 1, 0.5, &mut Dice::new(1));
        let bytes = comb(&mesh);
        Model::load(&bytes, &mesh.view()).map(|_| refused_or_right(&bytes, &mesh))
    };
    assert_eq!(load_comb(80), Ok(true));
    assert_damaged(load_comb(81).unwrap_err(), "too deep");
    assert_damaged(load_comb(50_000).unwrap_err(), "too deep");
}
