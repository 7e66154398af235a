//! The broad phase against brute force.

mod brute_force;
mod operations;
mod pruning;
mod queries;
mod shapes_of_tree;
