//! The C interface: pointer checks, the panic guard and status codes, with a file for each C object.
//!
//! cbindgen turns these files, and no others, into `include/opcode_c.h`. Their doc comments are its comments. The
//! safety rules of every function are at the top of that header, in `cbindgen.toml`.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod abort;
mod allocator;
mod any_shape;
mod batch;
mod box_pruning;
mod classic_tree;
mod collider;
mod contacts;
mod distance;
mod dynamic_tree;
mod dynamic_tree_pairs;
mod dynamic_tree_queries;
mod flat_tree;
mod lists;
mod materials;
mod mesh;
mod model;
mod model_users;
mod pointers;
mod ray_collider;
mod saved;
mod scene;
mod scene_queries;
mod scene_results;
mod shapes;
mod simd;
mod source_builder;
mod source_tree;
mod status;
mod surface_queries;
mod sweep;
mod sweep_and_prune;
mod threads;
mod tree_collider;
mod volume_collider;
mod world_mesh;
