//! The envelope: a header that every version shares, and then tagged sections, each an array of one type.

use std::marker::PhantomData;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::VERSION;
use super::words::Encoded;
use crate::{Error, List, Result};

/// As in PNG, whatever treats the file as text changes one of these.
const SIGNATURE: &[u8; 8] = b"\x89OPC\r\n\x1a\n";

const VERSION_FIELD: Range<usize> = 8..12;
const LENGTH_FIELD: Range<usize> = 12..20;
const BODY_CHECKSUM_FIELD: Range<usize> = 20..28;
/// The header has a checksum of its own, so that damage to it is not taken for a newer version or a short file.
const HEADER_CHECKSUM_FIELD: Range<usize> = 28..32;
pub(super) const HEADER_SIZE: usize = 32;

/// The name of a section, and the type of its elements.
pub(super) struct Tag<T>(&'static [u8; 4], PhantomData<T>);

impl<T> Tag<T> {
    pub const fn new(name: &'static [u8; 4]) -> Self {
        Self(name, PhantomData)
    }
}

pub(super) struct Writer(List<u8>);

impl Writer {
    pub fn new() -> Result<Self> {
        List::filled(HEADER_SIZE, 0).map(Self)
    }

    pub fn section<T: Encoded>(&mut self, tag: Tag<T>, elements: impl ExactSizeIterator<Item = T>) -> Result<()> {
        let size = elements.len().checked_mul(T::SIZE).ok_or(Error::OutOfMemory)?;
        self.0.extend_from_slice(tag.0)?;
        self.0.extend_from_slice(&(size as u64).to_le_bytes())?;
        let places = self.0.extend_filled(size, 0)?.chunks_exact_mut(T::SIZE);
        elements.zip(places).for_each(|(element, place)| element.encode(place));
        Ok(())
    }

    pub fn slice<T: Encoded>(&mut self, tag: Tag<T>, elements: &[T]) -> Result<()> {
        self.section(tag, elements.iter().copied())
    }

    pub fn finish(mut self) -> List<u8> {
        let length = self.0.len() as u64;
        let (header, body) = self.0.split_at_mut(HEADER_SIZE);
        header[..SIGNATURE.len()].copy_from_slice(SIGNATURE);
        VERSION.encode(&mut header[VERSION_FIELD]);
        length.encode(&mut header[LENGTH_FIELD]);
        xxh3_64(body).encode(&mut header[BODY_CHECKSUM_FIELD]);
        header_checksum(header).encode(&mut header[HEADER_CHECKSUM_FIELD]);
        self.0
    }
}

fn header_checksum(header: &[u8]) -> u32 {
    xxh3_64(&header[..HEADER_CHECKSUM_FIELD.start]) as u32
}

/// Checks the header, which is all that `start` need hold of the `length` bytes.
pub(super) fn check_header(start: &[u8], length: u64) -> Result<()> {
    if !start.iter().zip(SIGNATURE).all(|(found, expected)| found == expected) {
        // A byte order mark, or a first byte turned into UTF-8, moves the name along by a few bytes.
        let has_name = start.windows(4).take(8).any(|word| word == b"OPC\r" || word == b"OPC\n");
        let why = "its signature has been altered, as by a tool that took it for text";
        return Err(if has_name && !start[0].is_ascii() { Error::Damaged { why } } else { Error::NotSaved });
    }
    let header = start.get(..HEADER_SIZE).ok_or(Error::Truncated { expected: HEADER_SIZE as u64, found: length })?;
    let is_intact = u32::decode(&header[HEADER_CHECKSUM_FIELD]) == header_checksum(header);
    Error::damaged_unless(is_intact, "its header's checksum is wrong")?;
    match (u32::decode(&header[VERSION_FIELD]), u64::decode(&header[LENGTH_FIELD])) {
        (0, _) => Err(Error::Damaged { why: "its version is 0" }),
        (version, _) if version > VERSION => Err(Error::NewerVersion { version, newest: VERSION }),
        (_, expected) if expected > length => Err(Error::Truncated { expected, found: length }),
        (_, expected) => Error::damaged_unless(expected == length, "it has bytes after its end"),
    }
}

/// The body of a saved model whose checksums hold.
#[derive(Clone, Copy)]
pub(crate) struct Sections<'a>(&'a [u8]);

impl<'a> Sections<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        check_header(bytes, bytes.len() as u64)?;
        let (header, body) = bytes.split_at(HEADER_SIZE);
        Error::damaged_unless(u64::decode(&header[BODY_CHECKSUM_FIELD]) == xxh3_64(body), "its checksum is wrong")?;
        Ok(Self(body))
    }

    /// The section with that tag, if there is one. Sections that nothing asks for are a later release's.
    pub(super) fn optional<T: Encoded>(self, tag: Tag<T>) -> Result<Option<Array<'a, T>>> {
        let (mut rest, mut found) = (self.0, None);
        while !rest.is_empty() {
            let (name, bytes);
            (name, bytes, rest) = split_section(rest).ok_or(Error::Damaged { why: "a section runs past its end" })?;
            if name == tag.0 {
                Error::damaged_unless(found.is_none(), "it has a section twice")?;
                Error::damaged_unless(bytes.len() % T::SIZE == 0, WRONG_SIZE)?;
                found = Some(Array(bytes, PhantomData));
            }
        }
        Ok(found)
    }

    pub(super) fn required<T: Encoded>(self, tag: Tag<T>) -> Result<Array<'a, T>> {
        self.optional(tag)?.ok_or(Error::Damaged { why: "a section is missing" })
    }
}

const WRONG_SIZE: &str = "a section has the wrong size";

/// The first section's tag and contents, and what follows it.
fn split_section(bytes: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
    let (tag, rest) = bytes.split_first_chunk()?;
    let (size, rest) = rest.split_first_chunk()?;
    let (contents, rest) = rest.split_at_checked(u64::from_le_bytes(*size).try_into().ok()?)?;
    Some((tag, contents, rest))
}

/// The elements of a section, still as bytes.
#[derive(Clone, Copy)]
pub(super) struct Array<'a, T>(&'a [u8], PhantomData<T>);

impl<'a, T: Encoded> Array<'a, T> {
    pub fn len(self) -> usize {
        self.0.len() / T::SIZE
    }

    pub fn of_length(self, len: usize) -> Result<Self> {
        Error::damaged_unless(self.len() == len, WRONG_SIZE).map(|()| self)
    }

    pub fn single(self) -> Result<T> {
        Ok(T::decode(self.of_length(1)?.0))
    }

    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        (0..self.len()).map(move |index| self.get(index))
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> T {
        T::decode(&self.0[index * T::SIZE..][..T::SIZE])
    }

    #[inline]
    pub fn to_list(self) -> Result<List<T>> {
        List::from_fn(self.len(), |index| self.get(index))
    }
}
