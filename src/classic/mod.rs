//! OPCODE's own binary trees, for callers who walk them: the source tree, and the four layouts made from it.
//!
//! No query of this library walks them. Their nodes link by address, as C++ callers expect.

mod boxes;
mod builder;
mod layouts;
mod rules;
mod source;
mod split;
mod tree;

pub use boxes::CenteredBox;
pub use builder::{PrimitiveBoxes, SourceBuilder};
pub use layouts::ClassicChild;
pub use rules::SplittingRules;
pub use source::{SourceNode, SourceOptions, SourceTree};
pub use tree::{ClassicTree, MAX_HYBRID_LEAF};
