//! All the memory that the library owns.
//!
//! The standard collections abort when memory runs out, and use the program's global allocator. These types return
//! [`Error::OutOfMemory`](crate::Error) instead, and use the allocator that a C caller may have supplied.

mod apart;
mod block;
mod boxed;
mod list;
mod memo;
mod room;
mod stack;

pub(crate) use apart::store_apart;
#[cfg(feature = "capi")]
pub(crate) use block::{Allocator, set_allocator};
pub(crate) use boxed::Boxed;
pub use list::List;
pub(crate) use memo::{Memo, MemoPlaces};
pub(crate) use room::{Blank, Room, fill, fill_in_runs};
pub(crate) use stack::{Places, Stack, places};
