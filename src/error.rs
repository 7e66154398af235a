//! Why a call was refused. Errors own no memory, so that running out of it can be reported.

use std::fmt;
use std::io::ErrorKind;

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
// With a narrower tag, every query packs and unpacks the bytes beside it, even when it succeeds.
#[repr(usize)]
pub enum Error {
    /// An argument cannot be used.
    Invalid {
        /// The argument, such as "the sphere's radius".
        what: &'static str,
        /// What is wrong with it, such as "is negative or NaN".
        why: &'static str,
    },
    /// One element of an array cannot be used.
    InvalidElement {
        /// The kind of element, such as "plane".
        what: &'static str,
        /// Its position in the array.
        index: usize,
        /// What is wrong with it.
        why: &'static str,
    },
    /// One query of a batch cannot be used.
    InBatch {
        /// Its position in the batch.
        index: u32,
        /// The part of it that is at fault.
        what: &'static str,
        /// What is wrong with that.
        why: &'static str,
    },
    /// A triangle names a vertex that the mesh does not have.
    IndexOutOfRange {
        /// The triangle's number.
        triangle: u32,
        /// The index that it holds.
        index: u32,
        /// The number of vertices.
        vertex_count: u32,
    },
    /// An array or a mesh has the wrong number of elements.
    WrongCount {
        /// What was counted, such as "triangles".
        what: &'static str,
        /// The number needed.
        expected: usize,
        /// The number given.
        found: usize,
    },
    /// There are more of something than the library supports.
    TooMany {
        /// What was counted, such as "triangles".
        what: &'static str,
        /// The number given.
        count: usize,
        /// The largest number supported.
        limit: usize,
    },
    /// A handle names an object that has been removed, or never existed.
    StaleHandle,
    /// The allocator returned nothing.
    OutOfMemory,
    /// A callback of the caller's asked to abandon the call.
    Cancelled,
    /// The bytes to load are some other kind of file.
    NotSaved,
    /// A saved model ends early.
    Truncated {
        /// The bytes that it should have, or those of a header if even that is incomplete.
        expected: u64,
        /// The bytes that it has.
        found: u64,
    },
    /// A saved model has been altered.
    Damaged {
        /// How that shows, such as "its checksum is wrong".
        why: &'static str,
    },
    /// A later release saved the model, in a version of the format that this one cannot read.
    NewerVersion {
        /// Its version.
        version: u32,
        /// The newest that this release reads.
        newest: u32,
    },
    /// A model was saved with another mesh. If the counts are equal, it is their corners that differ.
    OtherMesh {
        /// The triangles of the saved model.
        saved: usize,
        /// The triangles of the mesh.
        given: usize,
    },
    /// A file cannot be read or written.
    File {
        /// "read" or "write".
        action: &'static str,
        /// Why not. A device or a pipe is [`ErrorKind::NotSeekable`].
        kind: ErrorKind,
        /// The system's own code, if it was the system that refused.
        os_code: Option<i32>,
    },
}

impl Error {
    /// The reason that marks an invalid argument as a null pointer.
    pub(crate) const IS_NULL: &'static str = "is null";

    /// Succeeds if `holds`, and otherwise says that `what` is invalid, and `why`.
    #[inline(always)]
    pub(crate) fn unless(holds: bool, what: &'static str, why: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::invalid(what, why)) }
    }

    #[cold]
    #[inline]
    pub(crate) fn invalid(what: &'static str, why: &'static str) -> Self {
        Self::Invalid { what, why }
    }

    /// The same error, as that of one query of a batch.
    #[cold]
    pub(crate) fn in_batch(self, index: usize) -> Self {
        if let Self::Invalid { what, why } = self { Self::InBatch { index: index as u32, what, why } } else { self }
    }

    /// Succeeds if there are as many of something as expected.
    pub(crate) fn unless_count(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::WrongCount { what, expected, found }) }
    }

    /// Succeeds if `holds`, and otherwise says that a saved model is damaged, and `why`.
    #[inline(always)]
    pub(crate) fn damaged_unless(holds: bool, why: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::Damaged { why }) }
    }

    /// Succeeds if `count` is within `limit`.
    pub(crate) fn unless_within(what: &'static str, count: usize, limit: usize) -> Result<()> {
        if count <= limit { Ok(()) } else { Err(Self::TooMany { what, count, limit }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Invalid { what, why } => write!(f, "{what} {why}"),
            Self::InvalidElement { what, index, why } => write!(f, "{what} {index} {why}"),
            Self::InBatch { index, what, why } => write!(f, "query {index} of the batch: {what} {why}"),
            Self::IndexOutOfRange { triangle, index, vertex_count } => {
                write!(f, "triangle {triangle} names vertex {index}, but the mesh has {vertex_count} vertices")
            }
            Self::WrongCount { what, expected, found } => write!(f, "expected {expected} {what}, but got {found}"),
            Self::TooMany { what, count, limit } => write!(f, "{count} {what} are more than the limit of {limit}"),
            Self::StaleHandle => f.write_str("the handle is stale: its object was removed, or never existed"),
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Cancelled => f.write_str("a callback cancelled the call"),
            Self::NotSaved => f.write_str("this is not a saved model: it does not start with the format's signature"),
            Self::Truncated { found: 0, .. } => f.write_str("the saved model is empty"),
            Self::Truncated { expected, found } => {
                write!(f, "the saved model is truncated: it has {found} bytes, and needs at least {expected}")
            }
            Self::Damaged { why } => write!(f, "the saved model is damaged: {why}"),
            Self::NewerVersion { version, newest } => {
                write!(f, "the saved model is of version {version}, and this release reads up to version {newest}")
            }
            Self::OtherMesh { saved, given } if saved == given => {
                f.write_str("the model was saved with another mesh: the corners of their triangles differ")
            }
            Self::OtherMesh { saved, given } => {
                write!(f, "the model was saved with another mesh, which had {saved} triangles and not {given}")
            }
            Self::File { action, kind, os_code } => {
                write!(f, "cannot {action} the file: ")?;
                match kind {
                    ErrorKind::NotFound => f.write_str("no such file or directory"),
                    ErrorKind::NotSeekable => f.write_str("it is not a regular file"),
                    _ => write!(f, "{kind}"),
                }?;
                os_code.map_or(Ok(()), |code| write!(f, " (os error {code})"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// Why a search ends before it has seen everything. It is one byte, so that hot loops return it in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It has found all that was asked for.
    Satisfied,
    OutOfMemory,
    Cancelled,
}

/// Whether a search goes on.
pub(crate) type Flow = Result<(), Stop>;

impl Stop {
    /// What a search's outcome means to its caller.
    #[inline(always)]
    pub(crate) fn settle(flow: Flow) -> Result<()> {
        match flow {
            Ok(()) | Err(Self::Satisfied) => Ok(()),
            Err(failure) => {
                crate::simd::unlikely();
                Err(failure.into())
            }
        }
    }
}

impl From<Error> for Stop {
    #[inline(always)]
    fn from(error: Error) -> Self {
        if matches!(error, Error::OutOfMemory) { Self::OutOfMemory } else { Self::Cancelled }
    }
}

impl From<Stop> for Error {
    #[inline(always)]
    fn from(stop: Stop) -> Self {
        if stop == Stop::OutOfMemory { Self::OutOfMemory } else { Self::Cancelled }
    }
}
