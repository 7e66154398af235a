//! The sections that every saved model has: its options, its mesh's fingerprint and its tree.

use super::container::{Sections, Tag, Writer};
use super::fingerprint::fingerprint;
use crate::bvh::{Bvh, Outlined};
use crate::classic::{MAX_HYBRID_LEAF, SplittingRules};
use crate::{BuildOptions, Error, MAX_TRIANGLES, Mesh, Model, Result};

/// The flags, the splitting rules and the leaf limit.
const OPTIONS: Tag<[u32; 3]> = Tag::new(b"OPTS");
const FINGERPRINT: Tag<u64> = Tag::new(b"FING");
const NODES: Tag<u8> = Tag::new(b"NODE");
const ORDER: Tag<u32> = Tag::new(b"ORDR");

/// Marks a node as a leaf. The other bits are its count.
const LEAF: u8 = 0x80;

impl Writer {
    pub fn model(&mut self, model: &Model, mesh: &Mesh) -> Result<()> {
        model.same_size(mesh)?;
        let kind = model.kind();
        let switches = [kind.no_leaf, kind.quantized, kind.keep_original, model.packed_mesh().is_some()];
        let flags = switches.into_iter().rfold(0, |flags, on| flags << 1 | u32::from(on));
        self.slice(OPTIONS, &[[flags, kind.source.rules.0, kind.source.leaf_limit]])?;
        self.slice(FINGERPRINT, &[fingerprint(mesh)?])?;
        let (nodes, order) = model.bvh().outline()?;
        self.section(NODES, nodes.iter().copied().map(encode_node))?;
        self.slice(ORDER, &order)
    }
}

fn encode_node(node: Outlined) -> u8 {
    match node {
        Outlined::Branch(children) => children as u8,
        Outlined::Leaf(triangles) => LEAF | triangles as u8,
    }
}

fn decode_node(byte: u8) -> Outlined {
    if byte & LEAF == 0 { Outlined::Branch(byte.into()) } else { Outlined::Leaf((byte & !LEAF).into()) }
}

impl Sections<'_> {
    pub(super) fn triangle_count(self) -> Result<usize> {
        let count = self.required(ORDER)?.len();
        Error::damaged_unless((1..=MAX_TRIANGLES).contains(&count), "it has no triangles, or too many").map(|()| count)
    }

    pub(super) fn check_count(self, mesh: &Mesh) -> Result<()> {
        let (saved, given) = (self.triangle_count()?, mesh.triangle_count());
        if saved == given { Ok(()) } else { Err(Error::OtherMesh { saved, given }) }
    }

    /// Refuses any mesh but the one that the model was saved with.
    pub fn check_mesh(self, mesh: &Mesh) -> Result<()> {
        self.check_count(mesh)?;
        let (is_same, count) = (self.required(FINGERPRINT)?.single()? == fingerprint(mesh)?, mesh.triangle_count());
        if is_same { Ok(()) } else { Err(Error::OtherMesh { saved: count, given: count }) }
    }

    /// The model, on a mesh that has passed [`Self::check_mesh`] or came from [`Self::own_mesh`].
    ///
    /// `short_lists` is the loading program's choice, as it follows from how its headers were compiled.
    pub fn model(self, mesh: &Mesh, short_lists: bool) -> Result<Model> {
        let [flags, rules, leaf_limit] = self.required(OPTIONS)?.single()?;
        let [no_leaf, quantized, keep_original, packed] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 != 0);
        let are_known = flags >> 4 == 0 && (1..=MAX_HYBRID_LEAF).contains(&leaf_limit);
        Error::damaged_unless(are_known, "its options are out of range")?;
        let options = BuildOptions::default()
            .no_leaf(no_leaf)
            .quantized(quantized)
            .keep_original(keep_original)
            .packed(packed)
            .rules(SplittingRules(rules))
            .leaf_limit(leaf_limit)
            .short_lists(short_lists);
        let (nodes, order) = (self.required(NODES)?.iter().map(decode_node), self.required(ORDER)?.iter());
        Model::around_tree(mesh, &options, |reader, packing| Bvh::from_outline(nodes, order, reader, packing))
    }
}
