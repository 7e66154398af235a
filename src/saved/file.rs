//! Reading a saved model from a file, and replacing a file all at once.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::container::{HEADER_SIZE, check_header};
use crate::{Error, List, Result};

/// Reads a saved model. A file that is something else, or is cut short, is refused before it is read in.
pub fn read_file(path: impl AsRef<Path>) -> Result<List<u8>> {
    let (path, failed) = (path.as_ref(), failure("read"));
    // Opening a pipe could wait for ever.
    fs::metadata(path).and_then(regular).map_err(failed)?;
    let mut file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();

    let mut bytes = List::filled(length.min(HEADER_SIZE as u64) as usize, 0)?;
    file.read_exact(&mut bytes).map_err(failed)?;
    check_header(&bytes, length)?;
    let rest = usize::try_from(length).map_err(|_| Error::OutOfMemory)? - HEADER_SIZE;
    file.read_exact(bytes.extend_filled(rest, 0)?).map_err(failed)?;
    Ok(bytes)
}

/// Writes a file, so that at every moment the path holds either all of the old contents or all of the new.
///
/// The bytes go to a temporary file in the same folder, which is flushed to the disk and then renamed. A file that is
/// replaced keeps its permissions, and a symbolic link is followed. A read-only file, or a device, is refused.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let (path, failed) = (path.as_ref(), failure("write"));
    let linked = path.is_symlink().then(|| fs::canonicalize(path)).transpose().map_err(failed)?;
    let path = linked.as_deref().unwrap_or(path);
    let permissions = match fs::metadata(path).and_then(regular) {
        Ok(old) if old.permissions().readonly() => return Err(failed(ErrorKind::PermissionDenied.into())),
        Ok(old) => Some(old.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(failed(error)),
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));

    let (temporary, mut file) = loop {
        let name = TemporaryName::new(folder)?;
        match File::create_new(name.path()) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => break (name, created.map_err(failed)?),
        }
    };
    // Some file systems have no permissions to set.
    let _ = permissions.map(|permissions| file.set_permissions(permissions));
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    if let Err(error) = written.and_then(|()| fs::rename(temporary.path(), path)) {
        let _ = fs::remove_file(temporary.path());
        return Err(failed(error));
    }
    // This makes the new name last through a power cut. Not every system can do it, and the file is whole regardless.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn regular(metadata: Metadata) -> io::Result<Metadata> {
    match metadata.file_type() {
        kind if kind.is_file() => Ok(metadata),
        kind if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(ErrorKind::NotSeekable.into()),
    }
}

fn failure(action: &'static str) -> impl Fn(io::Error) -> Error + Copy {
    move |error| Error::File { action, kind: error.kind(), os_code: error.raw_os_error() }
}

/// A path that this process has not used before. It is no `PathBuf`, which would abort if memory ran out.
struct TemporaryName(List<u8>);

impl TemporaryName {
    fn new(folder: &Path) -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let mut name = io::Cursor::new([0; 64]);
        let (process, number) = (std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        write!(name, "{}.opcode-{process}-{number}.tmp", std::path::MAIN_SEPARATOR).expect("the numbers fit");
        let mut path = List::from_slice(folder.as_os_str().as_encoded_bytes())?;
        path.extend_from_slice(&name.get_ref()[..name.position() as usize])?;
        Ok(Self(path))
    }

    fn path(&self) -> &Path {
        // SAFETY: these are the encoded bytes of a whole `OsStr`, followed by ASCII.
        Path::new(unsafe { OsStr::from_encoded_bytes_unchecked(&self.0) })
    }
}
